"""What the site's forms share: their parts, and the shape of an answer.

The page's script knows nothing of Kafka. It sends a form's values to `entry.answer`, and puts each
piece of HTML that comes back into the element with that `data-region`.
"""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from html import escape

from listenerlab.errors import LabError
from listenerlab.views import notebook


@dataclass(frozen=True)
class Question:
    """`data` is fixed when the page is built. `changed` names controls, the latest last."""

    data: str
    values: Mapping[str, str]
    changed: tuple[str, ...] = ()


@dataclass(frozen=True)
class Answer:
    """HTML by region, the controls to set and to disable, and one line for a screen reader."""

    summary: str
    regions: Mapping[str, str]
    values: Mapping[str, str] = field(default_factory=dict)
    disabled: tuple[str, ...] = ()


def refusal(error: LabError) -> Answer:
    body = "".join(notebook.paragraph(line) for line in str(error).splitlines())
    title = "No prediction"
    return Answer(f"{title}: {error.cause}", {"result": notebook.verdict_card(None, title, body)})


def form(view: str, data: object, title: str, body_html: str, result_html: str) -> str:
    return (
        f'<form class="lab-form" data-view="{view}" data-data="{escape(json.dumps(data))}" '
        f'aria-label="{escape(title)}" autocomplete="off">{body_html}'
        '<noscript><p class="lab-note">These controls need JavaScript.</p></noscript>'
        '<p class="lab-status" role="status"></p>'
        f'<div data-region="result">{result_html}</div></form>'
    )


def options(choices: Iterable[tuple[object, object]], chosen: object) -> str:
    """`choices` are pairs of a value and the words shown for it."""
    return "".join(
        f'<option value="{escape(str(value))}"{" selected" if value == chosen else ""}>'
        f"{escape(str(words))}</option>"
        for value, words in choices
    )


def select(name: str, label: str, options_html: str, spoken: str = "") -> str:
    """`spoken` is the label in full, where the visible one leans on its neighbours."""
    return (
        f'<label><span>{escape(label)}</span><select name="{name}" data-region="{name}" '
        f'aria-label="{escape(spoken or label)}">{options_html}</select></label>'
    )


def row(*controls_html: str) -> str:
    return f'<div class="lab-row">{"".join(controls_html)}</div>'
