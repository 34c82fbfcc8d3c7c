"""The lowest layer of the lab's images: Debian 12 and the packages in packages.txt."""

import hashlib
import os
import shutil
from pathlib import Path

from docker.models.images import Image

from listenerlab.errors import BadInput, LabError, full_disk
from listenerlab.stack import debian, layers, progress, proxy, registry, trial
from listenerlab.stack.downloads import online
from listenerlab.stack.engine import Engine
from listenerlab.stack.paths import CACHE, RUN
from listenerlab.trace import Address

BASE_IMAGE = "LISTENERLAB_BASE_IMAGE"
DEBIAN_MIRROR = "LISTENERLAB_DEBIAN_MIRROR"

_SUITE = "bookworm"
_PACKAGES = layers.RECIPES / "packages.txt"
# As in Debian's slim image. Java's package makes links in the manual's folders, so those stay.
_LEAN = (
    "'path-exclude=/usr/share/doc/*' 'path-exclude=/usr/share/locale/*' "
    "'path-exclude=/usr/share/man/*' 'path-include=/usr/share/man/man[1-9]'"
)
NO_APT = (
    "apt needs the network from inside a container. Behind a proxy, set HTTP_PROXY and "
    f"HTTPS_PROXY, or `proxies` in Docker's config.json. For a mirror, set {DEBIAN_MIRROR}. "
    f"With no network, use `{RUN} kit load`."
)


def existing(engine: Engine) -> Image | None:
    return layers.existing(engine, _tag())


def ensure(engine: Engine) -> Image:
    if built := existing(engine):
        return built
    if not (pulled := _debian(engine)):
        return _bootstrap(engine)
    trial.check(engine, pulled)  # before the minutes that a build takes, not after them
    variables, network = through_the_proxy(engine)
    return layers.build(
        engine,
        _tag(),
        pulled,
        "base.Dockerfile",
        {"packages.txt": _PACKAGES},
        title="Adding Debian's packages to the base image",
        variables={**variables, "MIRROR": os.environ.get(DEBIAN_MIRROR, "")},
        network=network,
        remedy=NO_APT,
    )


def _tag() -> str:
    return f"base-{hashlib.sha256(_PACKAGES.read_bytes()).hexdigest()[:10]}"


def _debian(engine: Engine) -> Image | None:
    """Debian's image, or None if it cannot be had and this machine can build one instead."""
    chosen = os.environ.get(BASE_IMAGE)
    name = chosen or f"debian:{_SUITE}-slim"
    try:
        return registry.pull(engine, name)
    except registry.NotPulled as error:
        if engine.is_private:
            return None
        if loaded := registry.existing(engine, name):
            return loaded
        if not chosen and (shutil.which("mmdebstrap") or debian.can_install()):
            progress.notice(f"Docker could not pull {name}, so it is built here: {error.cause}")
            return None
        raise LabError(
            f"Docker could not pull {name}: {error.cause}",
            "Check the network, the engine's own proxy and `docker login`, then run the same "
            f"command again. To use a mirror, set {BASE_IMAGE} to its copy of "
            f"debian:{_SUITE}-slim. With no network, use `{RUN} kit load`.",
        ) from error


def through_the_proxy(engine: Engine) -> tuple[dict[str, str], str | None]:
    """The variables and the network with which apt, in a build, reaches the reader's proxy."""
    configured = engine.configured_proxy
    variables = dict(configured or proxy.from_the_environment())
    network = None
    for name, url in variables.items():
        if name.lower() == "no_proxy":
            continue
        address = proxy.address(url)
        # In a container, loopback is the container: this book's own lesson.
        if Address(address.hostname or "", 0).is_loopback:
            if engine.is_desktop:
                login, at, _ = address.netloc.rpartition("@")
                host = f"{login}{at}host.docker.internal:{address.port or 80}"
                address = address._replace(netloc=host)
            else:
                network = "host"
        variables[name] = address.geturl()
    return variables, network


def mmdebstrap(options: list[str], target: Path, purpose: str) -> list[str | Path]:
    """The command that takes Debian's packages from a mirror, with no image to start from."""
    needed = {"mmdebstrap": "mmdebstrap debian-archive-keyring"}
    debian.install(needed, f"{purpose}, since no image registry answers")
    # On a Debian of the same release, use the mirror that the machine uses.
    sources = Path("/etc/apt/sources.list.d/debian.sources")
    own = str(sources) if sources.exists() and _SUITE in sources.read_text() else ""
    mirror = os.environ.get(DEBIAN_MIRROR) or own
    return ["mmdebstrap", *options, _SUITE, target, *filter(None, [mirror])]


def _bootstrap(engine: Engine) -> Image:
    if os.environ.get(BASE_IMAGE):
        raise BadInput(
            f"{BASE_IMAGE} is set, but the private engine has no route to any registry.",
            f"Unset it. The base is built from Debian's packages, whose mirror is {DEBIAN_MIRROR}.",
        )
    options = [
        "--variant=essential",
        f"--include={','.join(_PACKAGES.read_text().split())}",
        # Not --dpkgopt, with which mmdebstrap filters each package itself, and slowly.
        f'--extract-hook=printf "%s\\n" {_LEAN} > "$1/etc/dpkg/dpkg.cfg.d/lean"',
    ]
    archive = CACHE / "base.tar"  # The images' lock makes it ours, whatever was killed before.
    command = mmdebstrap(options, archive, "to build the base image")
    try:
        with progress.step("Building the base image from Debian's packages"):
            online(command, timeout=1800, env=proxy.from_the_environment(), nice=0)
            said = engine.client.api.import_image_from_file(str(archive), layers.REPOSITORY, _tag())
    finally:
        archive.unlink(missing_ok=True)
    if built := existing(engine):
        return built
    raise full_disk(said) or LabError(f"Docker did not take the base image: {said}")
