"""The incidents as HTML that needs no kernel, for the site and for people without Docker."""

from html import escape

from listenerlab.views import notebook
from listenerlab.views.notebook import in_jupyter
from listenerlab.workshop.cases import Case, cases
from listenerlab.workshop.page import link


def all_incidents() -> str:
    """Each incident's story, with its file, its hints and its solution folded away."""
    cards = []
    for case in cases():
        body = notebook.paragraph(case.story) + notebook.paragraph(case.task)
        body += _to_the_playground(case)
        file = notebook.Code(case.starter, "yaml", f"{case.name}.yaml")
        title = "The manifest" if case.is_manifest else "The Compose file"
        body += notebook.folded(title, file._repr_html_())
        for number, hint in enumerate(case.hints, 1):
            body += notebook.folded(f"Hint {number}", notebook.paragraph(hint))
        cards.append(_card(case, body + notebook.folded("Solution", _solution(case))))
    return "".join(cards)


def answer_key() -> str:
    """Each solution is folded, since this page may be on a projector."""
    return "".join(_card(case, notebook.folded("Solution", _solution(case))) for case in cases())


def _to_the_playground(case: Case) -> str:
    if in_jupyter() or not case.file_decides:  # The address is the site's.
        return ""
    return link(f"playground.html#incident={case.number}", "Repair it in the playground")


def _solution(case: Case) -> str:
    fix = notebook.Code(case.diff, "diff", f"The outcome was {case.outcome}. One fix:")
    return notebook.paragraph(case.explanation) + fix._repr_html_()


def _card(case: Case, body: str) -> str:
    title = f"<b>{case.number}. {escape(case.title)}</b> ({case.level}, {case.area})"
    return notebook.card(title, body)
