"""Two pytest workers, so that one has the processor while the other waits for a broker.

An engine runs one stack at a time. With the private engine, the second worker gets another of its
own. With the reader's engine, the second worker takes only what needs no container.
"""

import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from listenerlab.stack import engine, image, namespace, private_engine, progress
from listenerlab.stack.process import call

SHARED_ENGINE = "LISTENERLAB_LANES_SHARE_AN_ENGINE"
"""Tells tests/conftest.py to give every test that starts containers to the same worker."""

_IN_ORDER = ["--dist=loadgroup", "--no-loadscope-reorder"]


@contextmanager
def two(first: engine.Engine | None) -> Iterator[tuple[list[str], dict[str, str]]]:
    """Yield pytest's options and variables. `first` is None for tests that need no engine."""
    if not (first and first.is_private):
        yield [*_IN_ORDER, "--numprocesses=2"], {SHARED_ENGINE: "1"}
        return
    name = f"{namespace.ASKED_FOR}-second".lstrip("-")
    variables = {"LISTENERLAB_ENGINE": name}
    there = [sys.executable, "-m", "listenerlab", "exec"]
    try:
        with progress.step("Starting a second engine for the tests"), engine.translated():
            url = call([*there, "printenv", "DOCKER_HOST"], timeout=300, env=variables).strip()
            second = engine.at(url)
            second.client.images.load(image.saved(first))  # type: ignore[arg-type]
        python = shlex.join(["nsenter", f"--net=/run/netns/listenerlab-{name}", sys.executable])
        workers = ["--tx=popen", f"--tx=popen//env:LISTENERLAB_ENGINE={name}//python={python}"]
        yield [*_IN_ORDER, *workers], {}
    finally:
        call([sys.executable, "-m", private_engine.__name__], timeout=300, env=variables)
