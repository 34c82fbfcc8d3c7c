"""The listener widget on the site: the same controls, with every state predicted beforehand."""

import itertools
import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from html import escape

from listenerlab.errors import BadInput
from listenerlab.prediction import predict
from listenerlab.prediction.question import known_place
from listenerlab.prediction.world import World
from listenerlab.readers.files import read_text
from listenerlab.trace import Address, Trace
from listenerlab.views import notebook, text
from listenerlab.views.site.control import Control, Pieces, hint, line
from listenerlab.views.switchboard import Choice, Switch, Switchboard

MOST_STATES = 100_000  # which take about a minute to predict
_NOTE = (
    "No broker stands behind this page, so there is no Apply: a model has predicted the result of "
    "each choice. In JupyterLab, the same controls restart a real broker."
)


def build(board: Switchboard, compose_text: str) -> Control:
    place = next(iter(board.places))
    choice = board.choice(board.switches, place, board.port_for(place))
    _, first = predicted(board, compose_text, choice)
    rows = [_listener(board, number) for number in range(len(board.switches))]
    panel = hint(_NOTE) + "".join(rows) + _client(board)
    title = f"The listeners of {board.service}"
    return Control.of("listeners", title, panel, first, _answers(board, compose_text))


def predicted(board: Switchboard, compose_text: str, choice: Choice) -> tuple[str, str]:
    """One line for a screen reader, and the HTML under the controls."""
    trace = board.predict(compose_text, choice)
    return summary(trace), _result(trace) + _file(board, choice.switches)


def _answers(board: Switchboard, compose_text: str) -> dict[str, object]:
    """`files` has an entry for each setting of the switches, and `states` one for each client of
    each. Both count through the controls in the page's order, the last control fastest."""
    positions = 1 + len(board.hosts) * len(board.ports)
    count = positions ** len(board.switches) * len(board.places) * len(board.ports)
    if count > MOST_STATES:
        raise BadInput(
            f"The widget for {board.service} has {count:,} states, and the site predicts at most "
            f"{MOST_STATES:,}.",
            "Offer fewer hosts, ports or places.",
        )
    pieces, files, states = Pieces(), [], []
    numbers: dict[Trace, int] = {}
    for switches in itertools.product(*(_positions(board, each) for each in board.switches)):
        files.append(pieces.add(_file(board, switches)))
        for trace in _traces(board, compose_text, switches):
            states.append(numbers.setdefault(trace, len(numbers)))
    results = [[pieces.add(summary(trace)), pieces.add(_result(trace))] for trace in numbers]
    return {"pieces": pieces.stored, "files": files, "states": states, "results": results}


def _positions(board: Switchboard, switch: Switch) -> list[Switch]:
    addresses = itertools.starmap(Address, itertools.product(board.hosts, board.ports))
    return [replace(switch, on=False), *(replace(switch, on=True, advertised=a) for a in addresses)]


def _traces(board: Switchboard, compose_text: str, switches: Sequence[Switch]) -> Iterator[Trace]:
    """`board.predict` for every client. They share one World, which is several times as quick."""
    config = board.configured(compose_text, switches)
    world = World(read_text(json.dumps(config, indent=1), environ={}))
    for name, host in board.places.items():
        place = known_place(world.network, name)
        for port in board.ports:
            found = predict.trace(world, place, (Address(host, port),), "PLAINTEXT")
            yield replace(found, place=name)


def summary(trace: Trace) -> str:
    return f"{text.heading(trace)}: {trace.outcome}. {trace.verdict}"


def _result(trace: Trace) -> str:
    return notebook.trace_html(trace, open_listing=True)


def _file(board: Switchboard, switches: Sequence[Switch]) -> str:
    return notebook.Code(board.compose_lines(switches), "yaml", "In the Compose file")._repr_html_()


def _listener(board: Switchboard, number: int) -> str:
    switch = board.switches[number]
    name, advertised = switch.name, switch.advertised
    hosts = (option(host, host or "(empty)", host == advertised.host) for host in board.hosts)
    ports = (option(port, port, port == advertised.port) for port in board.ports)
    return line(
        f'<label class="lab-name"><input type="checkbox" name="on-{number}" checked>'
        f"<span><b>{escape(name)}</b> on port {switch.bound.port}</span></label>",
        select(f"host-{number}", "advertises", hosts, f"{name} advertises"),
        select(f"port-{number}", "port", ports, f"{name}'s advertised port"),
    )


def _client(board: Switchboard) -> str:
    """Each place has a list of addresses, which opens on the port that is meant for that place."""

    def addresses(place: str) -> list[str]:
        host, meant = board.places[place], board.port_for(place)
        return [option(port, Address(host, port), port == meant) for port in board.ports]

    first = next(iter(board.places))
    places = (option(place, place, place == first) for place in board.places)
    return line(
        select("place", "The client stands on", places),
        select("bootstrap", "and bootstraps at", addresses(first)),
        *(f"<template>{''.join(addresses(place))}</template>" for place in board.places),
    )


def option(value: object, words: object, chosen: bool) -> str:
    selected = " selected" if chosen else ""
    return f'<option value="{escape(str(value))}"{selected}>{escape(str(words))}</option>'


def select(name: str, label: str, options: Iterable[str], spoken: str = "") -> str:
    """`spoken` is the label in full, where the visible one leans on its neighbours."""
    return (
        f'<label><span>{label}</span><select name="{name}" '
        f'aria-label="{escape(spoken or label)}">{"".join(options)}</select></label>'
    )
