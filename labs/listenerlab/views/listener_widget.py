"""Switch listeners on a real broker, and see what a client makes of it."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import ipywidgets as widgets

from listenerlab.errors import BadInput, BrokerWontStart
from listenerlab.trace import Address, Cause, Stage, Step, Trace, judge
from listenerlab.views import notebook
from listenerlab.views.live import LiveWidget
from listenerlab.views.site.board import carrier
from listenerlab.views.switchboard import Choice, Switch, Switchboard

if TYPE_CHECKING:
    from listenerlab.stack.lifecycle import Stack
    from listenerlab.stack.round_trip import RoundTrip

_STALE = "<b>Not applied yet:</b> what was observed is for the earlier choice."


def _dropdown(label: str, options: Sequence[Any], value: object) -> widgets.Dropdown:
    return widgets.Dropdown(
        description=label,
        options=options,
        value=value,
        style={"description_width": "initial"},
        layout={"width": "auto"},
    )


class ListenerRow(widgets.HBox):  # type: ignore[misc]
    """The controls of one listener: `on`, `host` and `port`."""

    def __init__(self, board: Switchboard, switch: Switch) -> None:
        self._switch = switch
        label = f"{switch.name} on port {switch.bound.port}"
        self.on = widgets.Checkbox(True, description=label, indent=False, layout={"width": "15em"})
        hosts = [(host or "(empty)", host) for host in board.hosts]
        self.host = _dropdown("advertises", hosts, switch.advertised.host)
        self.port = _dropdown("port", board.ports, switch.advertised.port)
        for control in (self.host, self.port):
            widgets.dlink((self.on, "value"), (control, "disabled"), lambda on: not on)
        super().__init__([self.on, self.host, self.port], layout={"flex_flow": "row wrap"})

    @property
    def switch(self) -> Switch:
        advertised = Address(self.host.value, self.port.value)
        return replace(self._switch, on=self.on.value, advertised=advertised)


class ListenerWidget(LiveWidget):
    """Controls for the listeners of the broker `service`, and for one client.

    `hosts` are the names that a listener may advertise, and `ports` adds to the ports on offer.
    `places` maps each place where the client may stand to the name that it bootstraps with.

    Each change is answered at once by the model, in `predicted`. Apply restarts the real broker if
    a listener has changed, then probes, produces and consumes. After `wait()`, `trace` and `trip`
    hold what happened.
    """

    def __init__(
        self,
        stack: "Stack",
        service: str,
        *,
        hosts: Sequence[str],
        places: Mapping[str, str],
        ports: Sequence[int] = (),
    ) -> None:
        if not places:
            raise BadInput("The client has nowhere to stand.", 'Give places={"host": "localhost"}.')
        for name in (service, *places):
            stack.container(name)
        self._stack = stack
        self._compose_text = json.dumps(stack.config)
        environment = stack.config["services"][service].get("environment", {})
        self._board = board = Switchboard.of(service, environment, hosts, places, ports)
        self.trace: Trace | None = None
        self.trip: RoundTrip | None = None

        first = next(iter(places))
        self.listeners = {switch.name: ListenerRow(board, switch) for switch in board.switches}
        self.place = _dropdown("The client stands on", list(places), first)
        self.bootstrap = _dropdown("and bootstraps at", self._addresses(), board.port_for(first))
        self.apply = widgets.Button(description="Apply", button_style="primary")
        self.preview, self.prediction, self._note = (widgets.HTML() for _ in range(3))
        client = widgets.HBox([self.place, self.bootstrap], layout={"flex_flow": "row wrap"})
        super().__init__()
        for half in (self.prediction, self.view):
            half.layout = {"flex": "1 1 24em"}
        self.children = [
            *self.listeners.values(),
            client,
            self.preview,
            widgets.HBox([self.apply, self._note], layout={"flex_flow": "row wrap"}),
            self.status,
            widgets.HBox([self.prediction, self.view], layout={"flex_flow": "row wrap"}),
        ]

        self.place.observe(self._move, "value")
        rows = self.listeners.values()
        for control in (self.bootstrap, *(child for row in rows for child in row.children)):
            control.observe(self._refresh, "value")
        self.apply.on_click(self._apply)
        self._shown = self.choice
        self._try(self.choice)
        self.status.value = ""

    @property
    def choice(self) -> Choice:
        switches = [row.switch for row in self.listeners.values()]
        return self._board.choice(switches, self.place.value, self.bootstrap.value)

    def recording(self) -> str:
        return carrier(self._board, self._compose_text) + super().recording()

    def _addresses(self) -> list[tuple[str, int]]:
        host = self._board.places[self.place.value]
        return [(str(Address(host, port)), port) for port in self._board.ports]

    def _move(self, _: object) -> None:
        self.bootstrap.options = self._addresses()
        self.bootstrap.value = self._board.port_for(self.place.value)
        self._refresh()

    def _refresh(self, _: object = None) -> None:
        if self.bootstrap.value is None:  # for an instant, while its options are replaced
            return
        lines = self._board.compose_lines(self.choice.switches)
        html = notebook.Code(lines, "yaml", "In the Compose file")._repr_html_()
        self.preview.value = html
        self.predicted = self._board.predict(self._compose_text, self.choice)
        self.prediction.value = notebook.trace_html(self.predicted, open_listing=True)
        self._note.value = "" if self.choice == self._shown else _STALE

    def _apply(self, _: object) -> None:
        choice = self.choice
        self.submit(lambda: self._try(choice))

    def _try(self, choice: Choice) -> None:
        service, bootstrap = self._board.service, str(choice.bootstrap)
        settings = self._board.settings(choice.switches)
        running = self._stack.config["services"][service].get("environment", {})
        self.trip = None
        try:
            changed = any(running.get(key) != value for key, value in settings.items())
            if changed or self._stack.container(service).status != "running":
                self.progress(f"Restarting {service} with these listeners …")
                self._stack.set(service, ports=None, restart=False, **settings)
                self._stack.up()
        except BrokerWontStart as refusal:
            address, reason = choice.bootstrap, refusal.reason
            steps = (Step(Stage.START, address, False, reason, cause=Cause.WONT_START),)
            self.trace = Trace(choice.place, (address,), judge(steps).outcome, reason, steps)
            body = notebook.pre(refusal.reason) + notebook.paragraph("Change that and apply again.")
            html = notebook.verdict_card(False, f"{service} refused to start", body)
        else:
            self.progress(f"Asking for metadata from {choice.place} …")
            self.trace = self._stack.probe(choice.place, bootstrap)
            self.view.value = html = notebook.trace_html(self.trace, open_listing=True)
            self.progress(f"Producing and consuming from {choice.place} …")
            self.trip = trip = self._stack.round_trip(choice.place, bootstrap)
            title = f"A real produce and consume {'worked' if trip.ok else 'failed'}"
            html += notebook.verdict_card(trip.ok, title, notebook.paragraph(trip.detail))
        self.view.value, self._shown = html, choice
        self._refresh()
