"""Debian's packages as files, for an image that needs more of them than the base has."""

import io
import os
import shlex
import tarfile
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from docker.models.images import Image

from listenerlab.stack import base_image, cleanup, proxy
from listenerlab.stack.downloads import Download, NotDownloaded, online
from listenerlab.stack.engine import TRIAL, Engine, translated
from listenerlab.stack.process import last_lines

_NO_APT = 127
_WITH_APT = f"""
command -v apt-get || exit {_NO_APT}
if [ -n "$MIRROR" ]; then
  rm -f /etc/apt/sources.list.d/*; echo "deb $MIRROR bookworm main" > /etc/apt/sources.list
fi
mkdir -m 777 /debs && cd /debs && apt-get update --error-on=any && timeout 900 apt-get download "$@"
"""


def download(
    engine: Engine, base: Callable[[], Image], name: str, title: str, packages: Sequence[str]
) -> Download:
    """Exactly these packages, without what they depend on. They come the way that `base` did."""

    def fill(folder: Path) -> None:
        if engine.is_private or not _in_a_container(engine, base(), packages, folder):
            _on_this_machine(packages, folder)

    return Download(name, title, (engine.machine, *packages), fill)


def _in_a_container(engine: Engine, base: Image, packages: Sequence[str], folder: Path) -> bool:
    """False if the base has no apt, as when it was built on this machine."""
    variables, network = base_image.through_the_proxy(engine)
    with translated():
        container = engine.client.containers.create(
            base,
            entrypoint=["sh", "-c", _WITH_APT, "-", *packages],
            environment={**variables, "MIRROR": os.environ.get(base_image.DEBIAN_MIRROR, "")},
            network_mode=network,
            labels={TRIAL: ""},
            use_config_proxy=False,
        )
        try:
            container.start()
            if (status := container.wait(timeout=1200)["StatusCode"]) == _NO_APT:
                return False
            if status:
                said = last_lines(container.logs().decode(errors="replace"))
                raise NotDownloaded(f"apt-get failed:\n{said}", base_image.NO_APT)
            buffer = io.BytesIO(b"".join(container.get_archive("/debs")[0]))
        finally:
            cleanup.remove_container(container)
    with tarfile.open(fileobj=buffer) as archive:
        for entry in archive:
            if file := archive.extractfile(entry):
                (folder / Path(entry.name).name).write_bytes(file.read())
    return True


def _on_this_machine(packages: Sequence[str], folder: Path) -> None:
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        options = [
            "--variant=extract",
            f"--include={','.join(packages)}",
            f"--extract-hook=sync-out /var/cache/apt/archives {shlex.quote(scratch)}",
        ]
        command = base_image.mmdebstrap(options, Path(os.devnull), "to download Debian's packages")
        online(command, timeout=1800, env=proxy.from_the_environment())
        for package in packages:
            for file in Path(scratch).glob(f"{package}_*.deb"):
                file.rename(folder / file.name)
