"""Runs the relay through a command that leads to another place, such as `kubectl exec`."""

import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from listenerlab.catalogue.text import quoted
from listenerlab.probe.relay.relayed import Relayed

IMAGE_VARIABLE = "LISTENERLAB_PYTHON_IMAGE"
STOCK_IMAGE = "python:3.13-slim"
_PATIENCE = 30


@contextmanager
def started(python: Sequence[str], errors: IO[bytes]) -> Iterator[Relayed | None]:
    """`python` is a command that starts a Python there. Gives None if the relay does not start."""
    source = Path(__file__).with_name("program.py").read_text(encoding="utf-8")
    command, pipe = [*python, "-S", "-c", source], subprocess.PIPE
    child = subprocess.Popen(
        command, stdin=pipe, stdout=pipe, stderr=errors, start_new_session=True
    )
    assert child.stdin and child.stdout
    relayed = Relayed(child.stdin, child.stdout)
    try:
        yield relayed if _is_ready(relayed) else None
    finally:
        relayed.close()
        try:
            child.wait(_PATIENCE)
        except subprocess.TimeoutExpired:
            child.kill()


def complaint(stderr: bytes) -> str:
    return quoted(" ".join(stderr.decode(errors="replace").split()), 400)


def _is_ready(relayed: Relayed) -> bool:
    with suppress(TimeoutError):
        return relayed.is_ready.result(_PATIENCE)
    return False
