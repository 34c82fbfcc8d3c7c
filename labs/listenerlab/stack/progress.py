"""Shows which parts of set-up are at work, in a terminal, a notebook or a log.

Parts that are already done say nothing. Several may be at work at once.
"""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from html import escape

from rich.console import Console
from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

Advance = Callable[[float], None]
"""Moves a bar to a fraction between 0 and 1. Until it is called, the bar only shows activity."""

_turn = threading.Lock()


@contextmanager
def step(title: str) -> Iterator[Advance]:
    started = time.monotonic()
    show = _in_a_notebook if "ipykernel" in sys.modules and _shell() else _in_a_terminal
    with show(title, lambda: f"{title} ({time.monotonic() - started:.0f} s)") as advance:
        yield advance


def notice(text: str) -> None:
    """Say something without breaking a bar that is on the screen."""
    _bars().console.print(text, soft_wrap=True)


def _shell() -> object:
    return sys.modules["IPython"].get_ipython()


@cache
def _bars() -> Progress:
    # A kernel asks for colour, which rich would take for a terminal and fill with spinner frames.
    terminal = sys.stderr.isatty()
    console = Console(
        stderr=True, force_terminal=terminal, force_jupyter=False, highlight=False, markup=False
    )
    title = TextColumn("{task.description}", markup=False)
    columns = (SpinnerColumn(), title, BarColumn(20), TimeElapsedColumn())
    return Progress(*columns, console=console, transient=True, disable=not terminal)


@contextmanager
def _in_a_terminal(title: str, finished: Callable[[], str]) -> Iterator[Advance]:
    bars = _bars()
    with _turn:
        if bars.disable:
            notice(f"{title} ...")
        bars.start()
        task = bars.add_task(title, total=None)
    try:
        yield lambda done: bars.update(task, completed=done, total=1.001)
    finally:
        with _turn:
            bars.remove_task(task)
            if not (bars.tasks or bars.disable):
                bars.stop()
    notice(f"Done: {finished()}")


@contextmanager
def _in_a_notebook(title: str, finished: Callable[[], str]) -> Iterator[Advance]:
    from IPython.display import display

    def line(text: str, bar: str) -> dict[str, str]:
        return {"text/plain": text, "text/html": f"<progress {bar}></progress> {escape(text)}"}

    working = f"{title}. This happens only once."
    shown = display(line(working, ""), raw=True, display_id=True)  # type: ignore[no-untyped-call]
    try:
        yield lambda done: shown.update(line(working, f'value="{done:.2f}"'), raw=True)
    except BaseException:
        shown.update(line(f"Stopped: {title}", 'value="0"'), raw=True)
        raise
    shown.update(line(f"Done: {finished()}", 'value="1"'), raw=True)
