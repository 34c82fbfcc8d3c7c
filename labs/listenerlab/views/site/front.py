"""The front page's toggle. Every state is predicted when the site is built, and CSS shows one."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import replace
from html import escape

import yaml

from listenerlab.trace import Address, Outcome, Trace
from listenerlab.views import diagram, notebook, text
from listenerlab.views.switchboard import Switchboard

_BROKER = "kafka0"
_ADVERTISES = {"localhost": "localhost", _BROKER: "its own name", "both": "both"}
_PLACES = {"host": "on the host", "app": "in a container"}


def states(compose_yaml: str) -> Iterator[tuple[str, str, Trace]]:
    """What is advertised, where the client stands, and the result, for compose/docker.yaml."""
    config = yaml.safe_load(compose_yaml)
    environment = config["services"][_BROKER]["environment"]
    board = Switchboard.of(_BROKER, environment, (), {"host": "localhost", "app": _BROKER})
    inside, published = board.switches
    for name in _ADVERTISES:
        # With one name on offer, every client comes in by the published listener.
        single = replace(published, advertised=Address(name, published.advertised.port))
        for place in _PLACES:
            if name == "both":
                choice = board.choice(board.switches, place, board.port_for(place))
            else:
                choice = board.choice([inside, single], place, single.bound.port)
            yield name, place, board.predict(json.dumps(config), choice)


def toggle(compose_yaml: str) -> str:
    panels, rules = "", []
    for name, place, trace in states(compose_yaml):
        panels += f'<div class="lab-state" id="state-{name}-{place}">{_card(trace)}</div>'
        checked = "".join(f':has([value="{value}"]:checked)' for value in (name, place))
        rules.append(f".lab-front{checked} #state-{name}-{place}")
    return (
        f"<style>{','.join(rules)}{{display:block}}</style>"
        '<div class="lab-front"><div class="lab-choices">'
        + _radios("advertises", "A broker in Docker advertises", _ADVERTISES)
        + _radios("place", "Its client runs", _PLACES, "app")
        + f'</div><div aria-live="polite">{panels}</div></div>'
    )


def _card(trace: Trace) -> str:
    body = f'<div class="lab-diagram">{diagram.render(trace)}</div>'
    title = f"{text.heading(trace)}: {trace.outcome}"
    return notebook.verdict_card(
        trace.outcome is Outcome.OK, title, body + notebook.paragraph(trace.verdict)
    )


def _radios(name: str, legend: str, choices: Mapping[str, str], chosen: str = "localhost") -> str:
    radios = "".join(
        f'<label><input type="radio" name="{name}" value="{value}"'
        f"{' checked' if value == chosen else ''}>"
        f"{escape(words)}</label>"
        for value, words in choices.items()
    )
    return f"<fieldset><legend>{escape(legend)}</legend>{radios}</fieldset>"
