"""A Trace as a picture: the networks, the first connection, the metadata and the second.

Time runs downward. Colours come from the page, so it suits light and dark themes, and nothing
depends on colour alone: a failed connection is dashed, crossed and says so.
"""

import textwrap
from dataclasses import dataclass, field
from html import escape

from listenerlab.catalogue.text import printable
from listenerlab.trace import HOST_MACHINE, Connection, Machine, Stage, Trace
from listenerlab.views.text import heading

_WIDTH = 360  # narrow, so that the words can still be read on a phone
_CLIENT, _BROKERS = 16, _WIDTH - 16  # where the two lifelines run
_MIDDLE = _WIDTH // 2
_COLUMNS = 37  # bold characters that fit between the lifelines
_ITALIC_COLUMNS = 40
_MOST_BROKERS = 6

GOOD, BAD = "#1a9457", "#e0483e"
_PLAIN = "currentColor"


@dataclass
class _Canvas:
    """Collects shapes from top to bottom. `y` is how far down it has got."""

    y: int = 92
    shapes: list[str] = field(default_factory=list)

    def text(self, x: float, y: float, words: str, style: str = "") -> None:
        self.shapes.append(f'<text x="{x}" y="{y}" {style}>{escape(printable(words))}</text>')

    def lines(self, words: str, style: str = "", most: int = 4) -> None:
        for line in _wrapped(words, _COLUMNS, most):
            self.y += 18
            self.text(_CLIENT + 12, self.y, line, style)

    def path(self, d: str, colour: str, style: str = "") -> None:
        self.shapes.append(
            f'<path d="{d}" fill="none" stroke="{colour}" stroke-width="2" '
            f'stroke-linecap="round" stroke-linejoin="round" {style}/>'
        )

    def head(self, x: int, facing: int, colour: str) -> None:
        self.path(f"M{x - 9 * facing} {self.y - 5} l{9 * facing} 5 l{-9 * facing} 5", colour)

    def cross(self, x: int) -> None:
        self.path(f"M{x - 6} {self.y - 6} l12 12 m0 -12 l-12 12", BAD)

    def box(self, x: int, y: int, width: int, height: int, shade: float, edge: float = 0) -> None:
        self.shapes.append(
            f'<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="8" '
            f'fill-opacity="{shade}" stroke="{_PLAIN}" stroke-opacity="{edge}"/>'
        )


def render(trace: Trace) -> str:
    """An `<svg>` element, ready to stand in a page."""
    arrows = _Canvas()
    second = [c for c in trace.connections if c.broker is not None]
    for connection in trace.connections:
        if connection.broker is None:
            _connection(arrows, trace, connection)
    if trace.metadata:
        _metadata(arrows, trace)
    # In a large cluster, the brokers that fail are the ones worth the room.
    shown = sorted(second, key=lambda c: c.failure is None)[:_MOST_BROKERS]
    for connection in second:
        if connection in shown:
            _connection(arrows, trace, connection)
    if len(second) > len(shown):
        arrows.lines(f"and {len(second) - len(shown)} more brokers")

    height = arrows.y + 16
    shapes = "".join(_background(trace, height).shapes + arrows.shapes)
    label = escape(printable(f"{heading(trace)}: {trace.outcome}. {trace.verdict}"))
    return (
        f'<svg viewBox="0 0 {_WIDTH} {height}" role="img" aria-label="{label}" fill="{_PLAIN}" '
        f'font-size="14" style="width:100%;max-width:{_WIDTH + 25}px;display:block">{shapes}</svg>'
    )


def _background(trace: Trace, height: int) -> _Canvas:
    canvas = _Canvas()
    client = next((m for m in trace.machines if m.name == trace.place), None)
    ids = {broker.id for broker in trace.metadata.brokers} if trace.metadata else set()
    nodes = [m for m in trace.machines if m.node_id is not None]
    brokers = [m for m in nodes if m.node_id in ids] or nodes
    left, right = _networks(client, brokers)
    if left == right:
        canvas.box(0, 0, _WIDTH, height, 0.05)
    else:
        # Shade and no edge, since labels run across from one network to the other.
        canvas.box(0, 0, _MIDDLE - 5, height, 0.05)
        canvas.box(_MIDDLE + 5, 0, _MIDDLE - 5, height, 0.1)
        canvas.text(_WIDTH - 12, 22, right, 'text-anchor="end" font-size="13" opacity=".8"')
    canvas.text(12, 22, left, 'font-size="13" opacity=".8"')

    names = ", ".join(m.name for m in brokers) or "Kafka"
    role = "brokers" if max(len(brokers), len(ids)) > 1 else "broker"
    for x, name, caption in ((4, trace.place, "client"), (_WIDTH - 172, names, role)):
        canvas.box(x, 34, 168, 46, 0.06, edge=0.35)
        style = 'font-weight="700"' if len(name) <= 17 else 'font-size="13"'
        canvas.text(x + 84, 53, _short(name, 22), f'text-anchor="middle" {style}')
        canvas.text(x + 84, 71, caption, 'text-anchor="middle" font-size="13" opacity=".8"')
    for x in (_CLIENT, _BROKERS):
        canvas.path(f"M{x} 81 V{height - 10}", _PLAIN, 'opacity=".3"')
    return canvas


def _networks(client: Machine | None, brokers: list[Machine]) -> tuple[str, str]:
    """Captions for the client's side and the brokers'. They are equal if there is one side."""
    if client is None or not brokers:
        return "where the client runs", "where Kafka runs"
    shared = tuple(n for n in client.networks if n in brokers[0].networks)
    return _caption(shared or client.networks), _caption(shared or brokers[0].networks)


def _caption(networks: tuple[str, ...]) -> str:
    special: dict[tuple[str, ...], str]
    special = {(HOST_MACHINE,): "the host's network", ("default",): "the Compose network"}
    named = ", ".join(networks)
    kind = "" if named.startswith("namespace ") else "network: "
    return special.get(networks) or _short(kind + named, 23)


def _wrapped(words: str, columns: int, most: int) -> list[str]:
    # A hyphen is part of a host's name.
    return textwrap.wrap(words, columns, max_lines=most, placeholder=" …", break_on_hyphens=False)


def _short(words: str, most: int) -> str:
    return words if len(words) <= most else words[: most - 1] + "…"


def _connection(canvas: _Canvas, trace: Trace, connection: Connection) -> None:
    failure = connection.failure
    purpose = "1. Bootstrap" if connection.broker is None else f"2. Broker {connection.broker}"
    canvas.lines(f"{purpose}: dial {connection.address}", 'font-weight="700"')
    canvas.y += 12
    dashed = 'stroke-dasharray="5 6"'
    if failure is None:
        arrived = any(step.ok and step.stage != Stage.RESOLVE for step in connection.steps)
        colour = GOOD if arrived else _PLAIN
        canvas.path(f"M{_CLIENT} {canvas.y} H{_BROKERS - 2}", colour, "" if arrived else dashed)
        canvas.head(_BROKERS - 2, 1, colour)
        if not arrived:
            canvas.lines(f"? {connection.steps[-1].detail}")
    elif failure.stage == Stage.CONNECT and _dials_itself(trace, connection):
        canvas.path(f"M{_CLIENT} {canvas.y} h70 a9 9 0 0 1 0 18 h-52", BAD, dashed)
        canvas.y += 18
        canvas.cross(_CLIENT + 10)
        canvas.text(_CLIENT + 92, canvas.y - 4, f"{connection.address.host} is the client itself")
    else:
        # How far it got: no address to dial, no one to answer, or an answer that was wrong.
        reach = {Stage.RESOLVE: _CLIENT + 70, Stage.CONNECT: _MIDDLE, Stage.START: _MIDDLE}
        end = reach.get(failure.stage, _BROKERS - 12)
        canvas.path(f"M{_CLIENT} {canvas.y} H{end - 8}", BAD, dashed)
        canvas.cross(end)
    if failure:
        canvas.y += 5
        canvas.lines(f"Failed: {failure.detail}")
    canvas.y += 12


def _dials_itself(trace: Trace, connection: Connection) -> bool:
    # On the host, loopback is the way to a published port, so it is not the mistake.
    return connection.address.is_loopback and trace.place != HOST_MACHINE


def _metadata(canvas: _Canvas, trace: Trace) -> None:
    brokers = trace.metadata.brokers if trace.metadata else ()
    said = [f"broker {broker.id} is at {broker.address}" for broker in brokers]
    for number, line in enumerate(said[:_MOST_BROKERS] or ["no brokers"]):
        for part in _wrapped(("" if number else "Metadata: ") + line, _ITALIC_COLUMNS, 3):
            canvas.y += 18
            canvas.text(_BROKERS - 12, canvas.y, part, 'text-anchor="end" font-style="italic"')
    canvas.y += 12
    canvas.path(f"M{_BROKERS} {canvas.y} H{_CLIENT + 2}", _PLAIN, 'opacity=".7"')
    canvas.head(_CLIENT + 2, -1, _PLAIN)
    canvas.y += 12
