"""The playground's controls, and the form that the site shows them in."""

import json
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from typing import NamedTuple

from listenerlab.deployment import DOCKERS
from listenerlab.kafka.listener import PROTOCOLS
from listenerlab.readers.images import DIALECTS
from listenerlab.views.site import incident, playground
from listenerlab.views.site.answer import Answer


class Start(NamedTuple):
    """A file to start from. An incident has its `files`, and a `ticket` in HTML."""

    key: str
    group: str
    title: str
    text: str
    files: incident.Files | None = None
    ticket: str = ""

    def answer(self, values: Mapping[str, str]) -> Answer:
        if self.files:
            return incident.answer(self.files, values["text"])
        return playground.answer(values)


class Control(NamedTuple):
    """A list of `choices`, each a value and its words, or else a line of text with a `hint`."""

    name: str
    label: str
    hint: str = ""
    choices: Sequence[tuple[str, str]] | None = None


def _choice(name: str, label: str, unchosen: str, values: Iterable[str]) -> Control:
    return Control(name, label, choices=[("", unchosen), *((each, each) for each in values)])


FILE_LABEL = "Compose file, Kubernetes manifests, server.properties or env file"
ENV_LABEL = "Variables, as in .env"
CLIENT = (
    Control("place", "The client stands on", choices=()),
    Control("bootstrap", "bootstraps at", "empty: our guess"),
    _choice("protocol", "and speaks", "as the listener does", PROTOCOLS),
    Control("address", "The broker's machine or node (--host-address)", "empty: from the file"),
)
MORE_LABEL = "What the file does not say"
MORE = (
    Control("version", "Kafka's version (--kafka-version)", "such as 3.9"),
    Control("profiles", "Compose profiles (--profile)", "one, another"),
    _choice("dialect", "What the image is built on (--dialect)", "go by its name", DIALECTS),
    _choice("docker", "What runs the containers (--docker)", "either", DOCKERS),
    Control("forwards", "Forwards on the host (--port-forward)", "svc/kafka 9092:9092, ..."),
    Control("namespace", "Where manifests are applied (--namespace)", "such as default"),
)

# A spelling checker may send what it checks to a server.
_AS_TYPED = 'spellcheck="false" autocapitalize="off" autocorrect="off"'
_ACTIONS = {
    "undo": "Undo",
    "redo": "Redo",
    "share": "Make a link",
    "restart": "Start again",
    "delete": "Delete this file",
}
_SHARING = (
    '<div class="lab-share" hidden><p><b>The link holds the whole file and its variables, '
    "passwords included.</b> Anyone who gets the link can read them, so take out the secrets "
    'first.</p><div class="lab-row"><input readonly aria-label="Link to this work">'
    '<button type="button" data-action="copy">Copy the link</button></div></div>'
)


def form(starts: Sequence[Start]) -> str:
    """Open on the first of `starts`. Each brings its own answer, so none waits for Python."""
    answers = [each.answer({"text": each.text}) for each in starts]
    data = {
        "blank": playground.BLANK,
        "starts": {
            each.key: {**each._asdict(), "answer": vars(answer)}
            for each, answer in zip(starts, answers, strict=True)
        },
    }
    inert = json.dumps(data).replace("<", r"\u003c")  # Nothing in it can end the element.
    # A link to an incident has somewhere to scroll to.
    targets = "".join(f'<span id="{escape(each.key)}"></span>' for each in starts if each.files)
    return (
        f'{targets}<form class="lab-form" aria-label="Playground" autocomplete="off">'
        f'<script type="application/json">{inert}</script>'
        f'<fieldset class="lab-controls" disabled>{_controls(starts[0])}</fieldset>'
        '<noscript><p class="lab-note">These controls need JavaScript.</p></noscript>'
        '<p class="lab-status" role="status"></p>'
        f'<div data-region="result">{answers[0].html}</div></form>'
    )


def _controls(first: Start) -> str:
    buttons = (
        f'<button type="button" data-action="{name}">{words}</button>'
        for name, words in _ACTIONS.items()
    )
    return (
        _row([Control("source", "Start from", choices=[(first.key, first.title)])])
        + '<div data-region="ticket"></div>'
        + f'<div class="lab-editor-title" id="lab-file-label">{FILE_LABEL}</div>'
        + f'<div class="lab-editor"><pre>{escape(first.text)}</pre></div>'
        + f'<div class="lab-row lab-actions">{"".join(buttons)}</div>{_SHARING}'
        + '<p class="lab-notice" role="status" tabindex="-1"></p>'
        + f'<div class="lab-client">{_row(CLIENT)}<details><summary>{MORE_LABEL}</summary>'
        + f'<label><span>{ENV_LABEL}</span><textarea name="env" rows="3" wrap="off" '
        + f'aria-label="{ENV_LABEL}" {_AS_TYPED}></textarea></label>{_row(MORE)}</details></div>'
    )


def _row(controls: Iterable[Control]) -> str:
    labels = (f"<label><span>{escape(e.label)}</span>{_field(e)}</label>" for e in controls)
    return f'<div class="lab-row">{"".join(labels)}</div>'


def _field(control: Control) -> str:
    named = f'name="{control.name}" aria-label="{escape(control.label)}"'
    if control.choices is None:
        return f'<input {named} placeholder="{control.hint}" {_AS_TYPED}>'
    options = (f'<option value="{escape(v)}">{escape(w)}</option>' for v, w in control.choices)
    return f"<select {named}>{''.join(options)}</select>"
