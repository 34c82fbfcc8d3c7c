"""A line that a program prints, and the section of the error index that holds it."""

import re
from typing import NamedTuple

from listenerlab.catalogue.problem import Rule
from listenerlab.trace import Cause


class Chapter(NamedTuple):
    """`file` is its name in the folder `book`."""

    title: str
    file: str


class LogLine(NamedTuple):
    """The `text` as it is printed, with `…` for what varies. `fix` and `explanation` are Markdown.

    `runs` names the commands in tests/book/error_runs.py that bring it about. `causes` and `rules`
    are what is wrong in those runs. Other faults may print the same line, a timeout above all.
    """

    text: str
    fix: str
    explanation: str
    chapter: Chapter
    runs: tuple[str, ...]
    causes: tuple[Cause, ...] = ()
    rules: tuple[Rule, ...] = ()

    def is_in(self, log: str) -> bool:
        """Whether one line of `log` holds the text. Only `…` is a wildcard."""
        pattern = r"[^\r\n]*".join(map(re.escape, self.text.split("…")))
        return re.search(pattern, log) is not None


class Section(NamedTuple):
    """The lines of one program. `label` is its name in the list at the top of the index."""

    title: str
    label: str
    intro: str
    lines: tuple[LogLine, ...]
