"""For the author of a team's incident: a template to start from, and a check of the result."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from listenerlab.catalogue.text import printable
from listenerlab.check.incidents import Mark, predicted_marks
from listenerlab.errors import BadInput
from listenerlab.stack.atomic import write_atomically
from listenerlab.trace import Outcome
from listenerlab.workshop import grading
from listenerlab.workshop.cases import FOLDER, Case, deployment
from listenerlab.workshop.stacks import stack_for

TEMPLATE = FOLDER / "template"


def create(folder: Path) -> None:
    """Make `folder`, with an incident in it that works as it is."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        cause = printable(f"{folder} is already there, and has been left as it is.")
        raise BadInput(cause, "Name a new folder, such as our-incidents/01-stale-name.")
    for source in TEMPLATE.glob("*.yaml"):
        write_atomically(folder / source.name, source.read_bytes())


def verdict(case: Case, *, run: bool) -> tuple[int, list[str]]:
    """Whether an incident fails as it says and its own fix passes, as an exit status and in words.

    Real brokers decide if `run` is true, and otherwise the prediction does.
    """
    before, after = (
        [mark for mark in _marks(case, solved=solved, run=run) if not mark.ok]
        for solved in (False, True)
    )
    if not run:
        doubts = any(mark.outcome == Outcome.CANNOT_TELL for mark in before + after)
        has_job = any(wanted.command for wanted in case.requirements)
        if doubts or not case.file_decides or (has_job and not before):
            return 3, ["Its files can be read, but only real brokers can grade it. Add --run."]
    if faults := list(_faults(case, before, after)):
        return 1, faults
    how = "On real brokers" if run else "By the prediction"
    return 0, [f"{how}, it fails before the repair and passes after it."]


def _faults(case: Case, before: list[Mark], after: list[Mark]) -> Iterator[str]:
    if not before:
        yield "The stack passes before any repair. Break it, or add the client that fails."
    elif case.outcome and (first := before[0]).outcome != case.outcome:
        found = first.outcome or "another"
        yield f"`outcome` is {case.outcome}, but the first failure is {found}. {first.said}"
    for mark in after:
        yield f"With `edits` made, it still fails. {mark.said}"


def _marks(case: Case, *, solved: bool, run: bool) -> list[Mark]:
    with TemporaryDirectory() as scratch:
        path = case.copy_to(Path(scratch), solved=solved)
        if not run:
            return predicted_marks(case, deployment(case.path), deployment(path))
        stack = stack_for(case, path)
        try:
            return list(grading.grade(case, stack).marks)
        finally:
            stack.down()
