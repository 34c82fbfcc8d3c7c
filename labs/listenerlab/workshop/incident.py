"""An incident as a reader works on it, in a notebook or from the command line."""

import hashlib
import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from listenerlab.errors import BadInput, BrokerWontStart
from listenerlab.stack.lifecycle import Stack
from listenerlab.stack.paths import WORKSPACE
from listenerlab.workshop import grading, progress_file
from listenerlab.workshop.cases import TEAM, Case, entries, find, read, team_entries
from listenerlab.workshop.page import Page as Page
from listenerlab.workshop.stacks import stack_for

_ON_KUBERNETES = (
    "The place laptop is outside the cluster, and has kubectl. A pod is the place "
    "pod:NAMESPACE/NAME, and pod:NAMESPACE gives you a client in that namespace."
)


def own_folder(folder: str | Path | None = None) -> Path:
    """Where a reader's copies and progress are."""
    return Path(folder or os.environ.get("LISTENERLAB_INCIDENTS") or WORKSPACE / "my-incidents")


def _team(team: str | Path | None, progress: dict[str, Any]) -> Path | None:
    """The folder that is named, or else the one that was used last, if it can still be."""
    if named := team or os.environ.get("LISTENERLAB_TEAM_INCIDENTS"):
        return Path(named).expanduser().absolute()
    if isinstance(last := progress.get("team"), str):
        with suppress(BadInput, OSError):
            team_entries(Path(last))
            return Path(last)
    return None


def _identity(case: Case) -> dict[str, str]:
    """Two teams may choose one name, and an author may edit an incident that has been started."""
    digest = hashlib.sha256(b"".join(case.files().values())).hexdigest()
    return {"copied_from": digest} if case.name.startswith(TEAM) else {}


def _is_about(done: dict[str, Any], case: Case) -> bool:
    return all(done.get(key, value) == value for key, value in _identity(case).items())


def _shown(folder: Path) -> str:
    """Away from a clone or a copy of the book, only the whole path leads the reader there."""
    return (
        str(folder)
        if folder.parent == WORKSPACE and not Path.cwd().is_relative_to(WORKSPACE)
        else folder.name
    )


class Incident:
    """A broken stack for you to repair. Give its name or number, or none for the last you used.

    `start()` makes your own copy of its Compose file or manifest, at `path`. Investigate through
    `stack`, edit that file, and call `verify()`. Your copies and progress are kept in `folder`,
    which is my-incidents/ beside the book unless you or LISTENERLAB_INCIDENTS say otherwise.

    `team`, or LISTENERLAB_TEAM_INCIDENTS, is a folder of your team's own incidents. Their numbers
    are `"T1"`, `"T2"` and so on.
    """

    def __init__(
        self,
        name: str | int | None = None,
        folder: str | Path | None = None,
        *,
        team: str | Path | None = None,
    ) -> None:
        self.folder = own_folder(folder)
        self._progress = self.folder / progress_file.NAME
        progress = progress_file.read(self._progress)
        name = progress.get("current") if name is None else name
        if name is None:
            raise BadInput("No incident has been started.", "Name one: `incident start 1`.")
        self._team = _team(team, progress)
        self._case = find(name, self._team)
        self.path = self.folder / next(iter(self._case.files()))
        self._stack: Stack | None = None

    @staticmethod
    def list(folder: str | Path | None = None, *, team: str | Path | None = None) -> Page:
        """Every incident, and how far you have got with it."""
        progress = progress_file.read(own_folder(folder) / progress_file.NAME)
        theirs = team_entries(found) if (found := _team(team, progress)) else []
        rows = []
        for entry in (*entries(), *theirs):
            try:
                case = read(entry)
            except BadInput as error:
                rows.append(f"{entry.label:>2} cannot be used: {error.cause}")
                continue
            done = progress["incidents"].get(case.name)
            if done and not _is_about(done, case):
                done = None
            state = "" if done is None else "  [solved]" if done.get("solved") else "  [started]"
            rows.append(f"{case.label:>2} {case.level:<6} {case.area:<10} {case.title}{state}")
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
        where = Path(_shown(self.folder), self.path.parent.relative_to(self.folder))
        edit = f"Edit {self.path.name}, in the folder {where}."
        paragraphs = (case.story, case.task, *([_ON_KUBERNETES] if case.is_manifest else []), edit)
        return Page(f"{case.label}. {case.title}", paragraphs, file=self.path)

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
        return replace(grade, file=self.path)

    def solution(self) -> Page:
        """The cause, and one fix. Your file is not touched."""
        self._record(saw_solution=True)
        return Page("Solution", (self._case.explanation,), self._case.diff)

    @property
    def is_edited(self) -> bool:
        copies = ((self.folder / name, data) for name, data in self._case.files().items())
        return any(path.exists() and path.read_bytes() != data for path, data in copies)

    def reset(self, *, discard_my_edits: bool = False) -> None:
        """Put the broken file back, and forget this incident's hints and result."""
        if self.is_edited and not discard_my_edits:
            raise BadInput(
                f"You have edited {self.path}.", "To lose that, call reset(discard_my_edits=True)."
            )
        self._record(hints=0, solved=False, saw_solution=False, **_identity(self._case))
        self._case.copy_to(self.folder, replace=True)

    def _make_copy(self) -> None:
        if not _is_about(self._done(), self._case):
            raise BadInput(
                f"{self.path} was copied from another incident of this name, or from an earlier "
                "version of this one.",
                "Keep what you need of it, and then reset the incident.",
            )
        self._record(**_identity(self._case))
        self._case.copy_to(self.folder)

    def _fresh_stack(self) -> Stack:
        self._stack = stack_for(self._case, self.path)
        return self._stack

    def _done(self) -> dict[str, Any]:
        return dict(progress_file.read(self._progress)["incidents"].get(self._case.name, {}))

    def _record(self, **facts: object) -> None:
        team = self._team if self._case.name.startswith(TEAM) else None
        progress_file.record(self._progress, self._case.name, team, **facts)
