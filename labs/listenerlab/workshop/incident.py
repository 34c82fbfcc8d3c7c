"""An incident as a reader works on it, in a notebook or from the command line."""

import os
import textwrap
from contextlib import suppress
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

from listenerlab.errors import BadInput, BrokerWontStart
from listenerlab.stack.atomic import write_atomically
from listenerlab.stack.lifecycle import Stack
from listenerlab.stack.paths import WORKSPACE
from listenerlab.views import notebook
from listenerlab.workshop import grading, progress_file
from listenerlab.workshop.cases import cases, find

_PROGRESS = "progress.json"


def _folder(folder: str | Path | None) -> Path:
    return Path(folder or os.environ.get("LISTENERLAB_INCIDENTS") or WORKSPACE / "my-incidents")


def _shown(folder: Path) -> str:
    """Away from a clone or a copy of the book, only the whole path leads the reader there."""
    return (
        str(folder)
        if folder.parent == WORKSPACE and not Path.cwd().is_relative_to(WORKSPACE)
        else folder.name
    )


@dataclass(frozen=True, repr=False)
class Page:
    """Paragraphs under a title, and perhaps some fixed-width lines."""

    title: str
    paragraphs: tuple[str, ...] = ()
    lines: str = ""

    def __repr__(self) -> str:
        wrapped = (
            textwrap.fill(p, 88, break_on_hyphens=False, break_long_words=False)
            for p in self.paragraphs
        )
        return "\n\n".join(filter(None, [self.title, *wrapped, self.lines]))

    def _repr_html_(self) -> str:
        body = "".join(map(notebook.paragraph, self.paragraphs))
        lines = notebook.marked_up(escape(self.lines), wrap=False) if self.lines else ""
        return notebook.card(f"<b>{escape(self.title)}</b>", body + lines)


class Incident:
    """A broken stack for you to repair. Give its name or number, or none for the last you used.

    `start()` makes your own copy of its Compose file, at `path`. Investigate through `stack`, edit
    that file, and call `verify()`. Your copies and your progress are kept in `folder`, which is
    my-incidents/ beside the book unless you or LISTENERLAB_INCIDENTS say otherwise.
    """

    def __init__(self, name: str | int | None = None, folder: str | Path | None = None) -> None:
        self.folder = _folder(folder)
        self._progress = self.folder / _PROGRESS
        name = progress_file.read(self._progress).get("current") if name is None else name
        if name is None:
            raise BadInput("No incident has been started.", "Name one: `incident start 1`.")
        self._case = find(name)
        self.path = self.folder / f"{self._case.name}.yaml"
        self._stack: Stack | None = None

    @staticmethod
    def list(folder: str | Path | None = None) -> Page:
        """Every incident, and how far you have got with it."""
        progress = progress_file.read(_folder(folder) / _PROGRESS)["incidents"]
        rows = []
        for case in cases():
            done = progress.get(case.name)
            state = "" if done is None else "  [solved]" if done.get("solved") else "  [started]"
            rows.append(f"{case.number:>2} {case.level:<6} {case.area:<10} {case.title}{state}")
        return Page("Incidents", lines="\n".join(rows))

    @property
    def stack(self) -> Stack:
        """The running stack, for `run`, `probe` and `logs`."""
        if self._stack is None:
            raise BadInput("This incident's stack is not up.", "Call start() first.")
        return self._stack

    def start(self) -> Page:
        """Bring the stack up from your copy, which is made if there is none, and tell the story."""
        self._make_copy()
        with suppress(BrokerWontStart):  # That may be the incident.
            self._fresh_stack().up()
        case = self._case
        edit = f"Edit {self.path.name}, in the folder {_shown(self.folder)}."
        return Page(f"{case.number}. {case.title}", (case.story, case.task, edit))

    def hint(self) -> Page:
        """One more hint than last time."""
        hints = self._case.hints
        shown = min(self._done().get("hints", 0) + 1, len(hints))
        self._record(hints=shown)
        numbered = tuple(f"{n}. {hint}" for n, hint in enumerate(hints[:shown], 1))
        return Page(f"Hint {shown} of {len(hints)}", numbered)

    def verify(self) -> grading.Grade:
        """Start your file afresh, and try it from every place that must work."""
        self._make_copy()
        grade = grading.grade(self._case, self._fresh_stack())
        if grade.passed:
            self._record(solved=True)
        return grade

    def solution(self) -> Page:
        """The cause, and one fix. Your file is not touched."""
        self._record(saw_solution=True)
        return Page("Solution", (self._case.explanation,), self._case.diff)

    @property
    def is_edited(self) -> bool:
        return self.path.exists() and self.path.read_bytes() != self._case.starter.encode()

    def reset(self, *, discard_my_edits: bool = False) -> None:
        """Put the broken file back, and forget this incident's hints and result."""
        if self.is_edited and not discard_my_edits:
            raise BadInput(
                f"You have edited {self.path}.", "To lose that, call reset(discard_my_edits=True)."
            )
        self._record(hints=0, solved=False, saw_solution=False)
        write_atomically(self.path, self._case.starter)

    def _make_copy(self) -> None:
        self._record()
        if not self.path.exists():
            write_atomically(self.path, self._case.starter)

    def _fresh_stack(self) -> Stack:
        self._stack = Stack(self.path)
        return self._stack

    def _done(self) -> dict[str, Any]:
        return dict(progress_file.read(self._progress)["incidents"].get(self._case.name, {}))

    def _record(self, **facts: object) -> None:
        progress_file.record(self._progress, self._case.name, **facts)
