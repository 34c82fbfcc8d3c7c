"""What the machine must have. `run` calls this before any library is installed, so it uses none."""

import os
import shlex
import shutil
import socket
import sys
from contextlib import suppress
from pathlib import Path

from listenerlab.errors import LabError
from listenerlab.stack import java, namespace
from listenerlab.stack.paths import IS_CLONE, ROOT, RUN
from listenerlab.stack.process import answer

GIB = 2**30
MEMORY = 3.5 * GIB  # what an engine that is given 4 GiB has left to report
_DEFAULT_SOCKET = Path("/var/run/docker.sock")


def check_java() -> int:
    """PySpark runs in the notebook's own process, so it needs Java here. Returns its version."""
    return java.ensure().version


def check_clone(command: str) -> None:
    if not IS_CLONE:
        raise LabError(
            f"`{command}` needs the book's whole source, which an installed listenerlab lacks.",
            f"Clone the repository, and run `./run {command}` there.",
        )


def check_disk(folder: Path, gibibytes: int) -> None:
    existing = next(path for path in (folder, *folder.parents) if os.access(path, os.F_OK))
    free = shutil.disk_usage(existing).free
    if free < gibibytes * GIB:
        raise LabError(
            f"Set-up needs {gibibytes} GiB in {folder}, and only {free / GIB:.1f} GiB is free.",
            "Make room there, then run the same command again.",
        )


def check_memory(total: int) -> None:
    if total < MEMORY:
        raise LabError(
            f"The labs need 4 GiB of memory, and Docker has {total / GIB:.1f} GiB.",
            "In Docker Desktop, raise it under Settings, Resources. With Colima: "
            "colima start --memory 6. On Linux, use a larger machine.",
        )


def no_engine(socket: Path = _DEFAULT_SOCKET) -> LabError:
    """Why no engine answers someone who is not root, and what they can do."""
    if os.access(socket, os.F_OK) and not os.access(socket, os.W_OK):
        return LabError(
            f"Docker is there, but you may not use its socket, {socket}.",
            'Run `sudo usermod -aG docker "$USER"`, then log in again.',
        )
    if socket != _DEFAULT_SOCKET and not namespace.ASKED_FOR:
        return LabError(
            f"No Docker engine answers at {socket}, where DOCKER_HOST or Docker's context points.",
            "Start that engine. If you have left it for another, unset DOCKER_HOST, or choose from "
            "`docker context ls` with `docker context use NAME`.",
        )
    if os.uname().sysname != "Linux":
        return LabError("No Docker engine answers.", "Install or start Docker Desktop or Colima.")
    run = RUN if IS_CLONE else f"{shlex.quote(sys.executable)} -m listenerlab"  # sudo resets PATH.
    if shutil.which("dockerd"):
        remedy = f"Start Docker with `sudo systemctl start docker`, or use `sudo {run} start`."
    else:
        install = 'sudo apt-get install docker.io && sudo usermod -aG docker "$USER"'
        remedy = f"Install Docker (on Debian or Ubuntu: `{install}`), then log in again."
        if shutil.which("docker"):
            remedy = f"If you have Docker Desktop, start it. Otherwise: {remedy}"
    return LabError("No Docker engine answers, and starting a private one needs root.", remedy)


def _before_installing(arguments: list[str]) -> None:
    check_disk(ROOT, 1)
    command = arguments[0] if arguments else ""
    needs_docker = command in ("start", "test", "site", "setup", "preflight")
    may_start_its_own = os.geteuid() == 0 and os.uname().sysname == "Linux"
    if needs_docker and not may_start_its_own and not {"--help", "--quick"} & set(arguments):
        url = engine_url()
        if url.startswith("unix://") and not _accepts(url.removeprefix("unix://")):
            raise no_engine(Path(url.removeprefix("unix://")))


def engine_url() -> str:
    """Where the reader's own engine is meant to be."""
    # Desktop and Colima rely on contexts, which the SDK ignores before 7.2. So ask the CLI.
    return (
        os.environ.get("DOCKER_HOST")
        or answer(["docker", "context", "inspect", "--format", "{{.Endpoints.docker.Host}}"])
        or f"unix://{_DEFAULT_SOCKET}"
    )


def _accepts(path: str) -> bool:
    with socket.socket(socket.AF_UNIX) as client, suppress(OSError):
        client.settimeout(10)
        return client.connect_ex(path) == 0
    return False


if __name__ == "__main__":
    try:
        _before_installing(sys.argv[1:])
    except LabError as error:
        sys.exit(f"run: {error}")
