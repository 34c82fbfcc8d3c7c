"""The engines, and the registry, that a test can start on a reader's machine."""

import shutil
from pathlib import Path

from listenerlab.stack import downloads, engine, image
from readers_machine import ADDRESS, UID

DOCKER = "unix:///run/their-docker.sock"
REGISTRY = f"{ADDRESS}:5000"
BASE = f"{REGISTRY}/library/debian:bookworm-slim"


def _bootstrap(folder):
    sources = [p for p in [Path("/etc/apt/sources.list.d/debian.sources")] if p.exists()]
    ours = [p for p in sources if "bookworm" in p.read_text()]
    command = ["mmdebstrap", "--variant=apt", "bookworm", folder / "debian.tar", *ours]
    downloads.online(command, timeout=900)


DEBIAN = downloads.Download("test-debian", "a bare Debian for the tests", ("apt",), _bootstrap)
"""What debian:bookworm-slim holds, near enough: the essential packages, and apt."""


def start_docker(machine, **configuration):
    """Docker as a system service, in a group that has the reader. Returns its URL."""
    url = DOCKER
    command = ["dockerd", *_docker_options(machine, url, configuration), "--group=reader"]
    log = machine.start("docker", *command, f"--data-root={machine.folder}/docker", root=True)
    machine.wait_for("docker", "-H", url, "info", log=log)
    return url


def start_rootless_docker(machine):
    url = f"unix:///run/user/{UID}/docker.sock"
    script = "/usr/share/docker.io/contrib/dockerd-rootless.sh"
    _open_devices(machine)
    log = machine.start("docker", script, *_docker_options(machine, url, {}))
    machine.wait_for("docker", "-H", url, "info", log=log)
    return url


def start_podman(machine):
    """Podman's socket as `systemctl --user start podman.socket` gives it."""
    url = f"unix:///run/user/{UID}/podman.sock"
    insecure = f'[[registry]]\nlocation = "{REGISTRY}"\ninsecure = true\n'
    machine.write(".config/containers/registries.conf", insecure)
    _open_devices(machine)
    # crun, the usual choice, refuses a machine that mixes both versions of cgroups.
    machine.write(".config/containers/containers.conf", '[engine]\nruntime = "runc"\n')
    # Debian's default, vfs, copies every layer whole.
    machine.write(".config/containers/storage.conf", '[storage]\ndriver = "overlay"\n')
    service = ["podman", "system", "service", "--time=0", url]
    log = machine.start("podman", *service, TMPDIR=machine.home)
    machine.wait_for("docker", "-H", url, "version", log=log)
    return url


def _open_devices(machine):
    """A desktop's udev opens these to everyone. These copies exist only in this machine."""
    for name, numbers in (("net/tun", (10, 200)), ("fuse", (10, 229))):
        copy = f"/run/{Path(name).name}"
        machine.run("mknod", "-m", "666", copy, "c", *numbers, root=True)
        machine.run("mount", "--bind", copy, f"/dev/{name}", root=True)


def _docker_options(machine, url, configuration):
    file = machine.write("daemon.json", {"insecure-registries": [REGISTRY], **configuration})
    return [f"--config-file={file}", f"--host={url}"]


def start_registry(machine, url):
    """A registry that serves BASE, which the engine at `url` then no longer has."""
    storage = {"filesystem": {"rootdirectory": f"{machine.folder}/registry"}}
    settings = {"version": "0.1", "storage": storage, "http": {"addr": REGISTRY}}
    file = machine.write("registry.yaml", settings)
    log = machine.start("registry", "docker-registry", "serve", file, root=True)
    machine.wait_for("socat", "/dev/null", f"TCP:{REGISTRY}", log=log)
    archive = shutil.copy(DEBIAN.fetch() / "debian.tar", machine.folder)
    for words in (["import", "-c", 'CMD ["bash"]', archive], ["push"], ["rmi"]):
        machine.run("docker", "-H", url, *words, BASE)


def load_our_image(machine):
    """Spares the machine's engine a build. test_own_docker.py and test_podman.py make one."""
    ours = engine.require()
    layers = (f"{image.REPOSITORY}:{layer}{image.DEFAULT}" for layer in ("runtime-", "tuned-", ""))
    with (machine.folder / "images.tar").open("wb") as archive:
        archive.writelines(image.saved(ours, layers))
    machine.run("docker", "load", "--input", archive.name)
    machine.take_our_downloads("docker-compose-*")
