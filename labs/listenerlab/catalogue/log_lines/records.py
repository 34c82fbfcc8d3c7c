"""A line that a program prints, and the section of the error index that holds it."""

import re
from typing import NamedTuple

from listenerlab.catalogue.log_lines.signs import Sign
from listenerlab.catalogue.problem import Rule
from listenerlab.trace import Cause


class Chapter(NamedTuple):
    """`file` is its name in the folder `book`."""

    title: str
    file: str


class LogLine(NamedTuple):
    """The `text` as it is printed, with `…` for what varies. `fix` and `explanation` are Markdown.

    `runs` bring it about: each is a client and a fault from tests/book/faults.py, or a command in
    tests/book/error_runs.py, or for Kubernetes a cell of that chapter. `causes` and `rules` are
    what is wrong in those runs. Other faults may print the same line, a timeout above all.

    Where the fix holds only for some node ids or addresses, `only` is the pattern that such a line
    has. The site's search runs it too, so it must mean the same in JavaScript.
    """

    text: str
    fix: str
    explanation: str
    chapter: Chapter
    runs: tuple[str, ...]
    causes: tuple[Cause, ...] = ()
    rules: tuple[Rule, ...] = ()
    only: str = ""

    def is_in(self, log: str) -> bool:
        """Whether one line of `log` holds the text. Only `…` is a wildcard."""
        if self.text.partition("…")[0] not in log:
            return False
        pattern = r"[^\r\n]*".join(map(re.escape, self.text.split("…")))
        lines = (line for line in log.splitlines() if re.search(self.only, line))
        return any(re.search(pattern, line) for line in lines)

    @property
    def anchor(self) -> str:
        """The id that the site gives its heading."""
        return "-".join(re.findall(r"[a-z0-9]+", self.text.lower())).lstrip("-0123456789")


class Section(NamedTuple):
    """The lines of one program. `label` is its name in the list at the top of the index.

    The index shows the `lines`. `explain` reads a log by the `signs`, which also cover the wordings
    of other releases, and the lines that show a client working.
    """

    title: str
    label: str
    intro: str
    lines: tuple[LogLine, ...]
    signs: tuple[Sign, ...] = ()
