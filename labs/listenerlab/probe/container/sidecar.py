"""The second container, in which the relay runs. It needs a Python, and the first may have none."""

import io
import os
import sys
import tarfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple

from listenerlab.catalogue import observed as words
from listenerlab.errors import BadInput
from listenerlab.probe.container.docker_cli import docker, program
from listenerlab.probe.relay.relayed import Relayed
from listenerlab.probe.relay.running import IMAGE_VARIABLE, STOCK_IMAGE, complaint, started

_LABEL = "listenerlab.relay"
_OPTIONS = (
    *("--rm", "--interactive", "--pull=never", "--read-only", "--no-healthcheck"),
    *("--cap-drop=ALL", "--log-driver=none", f"--label={_LABEL}"),
)
_LIBRARIES = ("/usr", "/lib", "/lib64", "/nix/store", "/etc/ld.so.cache")


class _Python(NamedTuple):
    """How to run one. An image that `is_ours` was made for this run, and is removed after it."""

    image: str
    options: tuple[str, ...] = ("--entrypoint=python3",)
    is_ours: bool = False


@contextmanager
def relay(container_id: str) -> Iterator[Relayed]:
    said = ""
    for python in _pythons():
        with TemporaryFile() as errors:
            with started(_command(container_id, python), errors) as relayed:
                if relayed:
                    yield relayed
                    return
            errors.seek(0)
            said = complaint(errors.read(4000))
    raise BadInput(
        f"Docker could not start a relay on the container's network: {said or 'no answer'}",
        f"To run the relay from an image of your own that has python3, set {IMAGE_VARIABLE}.",
    )


def _pythons() -> Iterator[_Python]:
    named = os.environ.get(IMAGE_VARIABLE)
    # This fails at once if the engine is in a virtual machine or on another machine.
    if sys.platform == "linux" and not named:
        yield _our_own()
    image = named or STOCK_IMAGE
    try:
        docker("image", "inspect", "--", image)
    except BadInput:
        print(words.PULLING.format(image=image), file=sys.stderr)
        try:
            docker("pull", "--quiet", "--", image, timeout=600)
        except BadInput as failure:
            raise BadInput(
                failure.cause,
                f"Load {image}, or name another image that has python3 in {IMAGE_VARIABLE}.",
            ) from None
    yield _Python(image)


def _our_own() -> _Python:
    """This very Python, mounted into an image that holds one line. Nothing has to be pulled."""
    archive, line = io.BytesIO(), b"hosts: files dns\n"
    with tarfile.open(fileobj=archive, mode="w") as image:
        entry = tarfile.TarInfo("etc/nsswitch.conf")
        entry.size = len(line)
        image.addfile(entry, io.BytesIO(line))
    made = docker("import", f"--change=LABEL {_LABEL}=", "-", stdin=archive.getvalue())
    executable = Path(sys.executable).resolve()
    shown: list[Path] = []
    for path in (*map(Path, _LIBRARIES), Path(sys.base_prefix), executable):
        if path.exists() and not any(map(path.is_relative_to, shown)):
            shown.append(path)
    options = (
        *(f"--mount=type=bind,source={path},target={path},readonly" for path in shown),
        "--security-opt=label=disable",  # SELinux would hide a Python under /home.
        "--cap-add=DAC_OVERRIDE",  # So would its owner's umask.
        f"--env=PYTHONHOME={sys.base_prefix}",
        f"--entrypoint={executable}",
    )
    return _Python(made.decode().split()[-1], options, is_ours=True)


def _command(container_id: str, python: _Python) -> list[str]:
    command = [program(), "run", *_OPTIONS, f"--network=container:{container_id}", *python.options]
    command += ["--", python.image]
    if python.is_ours:
        # A shell of its own removes the image, so that this happens even if we are killed.
        return ["/bin/sh", "-c", '"$@"; "$1" rmi --force "$0" >&2', python.image, *command]
    return command
