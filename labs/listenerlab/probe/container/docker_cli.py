"""The `docker` command. It knows the user's context, so we need no client library."""

import shutil
import subprocess

from listenerlab.errors import BadInput
from listenerlab.probe.relay.running import complaint


def program() -> str:
    if found := shutil.which("docker") or shutil.which("podman"):
        return found
    raise BadInput(
        "--from container: needs the docker or podman command, and neither is on PATH.",
        "Run doctor on the machine that runs the container.",
    )


def docker(*arguments: str, stdin: bytes = b"", timeout: float = 20) -> bytes:
    try:
        done = subprocess.run(
            [program(), *arguments], input=stdin, capture_output=True, timeout=timeout
        )
    except subprocess.TimeoutExpired:
        raise BadInput(
            f"`docker {arguments[0]}` did not finish within {timeout:g} s.",
            "Check that the engine is well, then run doctor again.",
        ) from None
    if done.returncode:
        raise BadInput(
            f"`docker {arguments[0]}` failed: {complaint(done.stderr)}",
            "Check that `docker ps` works here, and lists the container.",
        )
    return done.stdout
