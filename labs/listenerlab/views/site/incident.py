"""An incident in the playground: its ticket, and the verdict on the reader's repair."""

from dataclasses import replace
from functools import lru_cache
from html import escape
from typing import TypedDict

from listenerlab.check.incidents import Mark, Ticket, predicted_marks, read_ticket
from listenerlab.check.incidents.files import written
from listenerlab.deployment import Deployment
from listenerlab.errors import LabError
from listenerlab.views import notebook
from listenerlab.views.site import pasted
from listenerlab.views.site.answer import Answer, refusal

_NO_SHELL = (
    "Nothing runs here. Where a hint says to run a command, read the diagram under the file, and "
    "open its metadata and its steps."
)


class Files(TypedDict):
    """The texts of an incident's `incident.yaml`, and of its broken file."""

    ticket: str
    starter: str


def ticket_html(number: int, ticket: Ticket) -> str:
    """The story and the task. Each hint is folded inside the one before it."""
    hints = ""
    for count, hint in reversed(list(enumerate(ticket.hints, 1))):
        words = notebook.paragraph(hint) + (
            f"<i>{notebook.paragraph(_NO_SHELL)}</i>" if count == 1 else ""
        )
        hints = notebook.folded(f"Hint {count} of {len(ticket.hints)}", words + hints)
    body = notebook.paragraph(ticket.story) + f"<b>{notebook.paragraph(ticket.task)}</b>" + hints
    return notebook.card(f"<b>Incident {number}: {escape(ticket.title)}</b>", body)


def answer(files: Files, text: str) -> Answer:
    ticket, starter = _read(files["ticket"], files["starter"])
    try:
        repaired = pasted.read(text).deployment
        marks = predicted_marks(ticket, starter, repaired)
    except LabError as error:
        return refusal(error, "Not solved yet")
    failed = next((mark for mark in marks if not mark.ok), None)
    body = "".join(notebook.paragraph(f"{'✓' if e.ok else '✗'} {e.said}") for e in marks)
    if failed:
        html = notebook.verdict_card(False, "Not solved yet", body)
        return Answer(f"Not solved yet. {failed.said}", html + _symptom(ticket, repaired, marks))
    why = notebook.card("<b>What was wrong</b>", notebook.paragraph(ticket.explanation))
    return Answer("Solved.", notebook.verdict_card(True, "Solved", body) + why, solved=True)


@lru_cache(maxsize=1)
def _read(ticket: str, starter: str) -> tuple[Ticket, Deployment]:
    deployment = pasted.read(starter).deployment
    return read_ticket(ticket, "incident.yaml", deployment), deployment


def _symptom(ticket: Ticket, repaired: Deployment, marks: list[Mark]) -> str:
    """What the first client that cannot connect would see. Advice would give the repair away."""
    file = written(repaired)
    for wanted, mark in zip(ticket.requirements, marks, strict=False):
        if mark.outcome and (bootstrap := file.bootstrap(wanted)):
            trace = file.predict(wanted, bootstrap)
            if trace.outcome == mark.outcome:
                return notebook.trace_html(replace(trace, advice=()))
    return ""
