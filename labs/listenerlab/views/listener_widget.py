"""Switch listeners on a real broker, and see what a client makes of it."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

import ipywidgets as widgets

from listenerlab.errors import BadInput, BrokerWontStart, LabError
from listenerlab.trace import HOST_MACHINE, Address, Cause, Outcome, Stage, Step, Trace, judge
from listenerlab.views import notebook
from listenerlab.views.live import LiveWidget, Trouble, taken_by
from listenerlab.views.site.board import carrier
from listenerlab.views.switchboard import Choice, Switch, Switchboard

if TYPE_CHECKING:
    from listenerlab.stack.lifecycle import Stack
    from listenerlab.stack.round_trip import RoundTrip

STALE = "<b>Not applied yet:</b> what was observed is for the earlier choice."
WRAP = {"flex_flow": "row wrap"}

# For each stack: the configuration that a widget has left in it, and the one that it opened with.
_LEFT: "WeakKeyDictionary[Stack, tuple[dict[str, Any], str]]" = WeakKeyDictionary()


def dropdown(label: str, options: Sequence[Any], value: object) -> widgets.Dropdown:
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
        self.host = dropdown("advertises", hosts, switch.advertised.host)
        self.port = dropdown("port", board.ports, switch.advertised.port)
        for control in (self.host, self.port):
            widgets.dlink((self.on, "value"), (control, "disabled"), lambda on: not on)
        super().__init__([self.on, self.host, self.port], layout=WRAP)

    @property
    def switch(self) -> Switch:
        advertised = Address(self.host.value, self.port.value)
        return replace(self._switch, on=self.on.value, advertised=advertised)


class ListenerWidget(LiveWidget):
    """Controls for the listeners of the broker `service`, and for one client.

    `hosts` are the names that a listener may advertise, and `ports` adds to the ports on offer.
    `places` maps each place where the client may stand to the name that it bootstraps with.

    Each change is answered at once by the model, in `predicted`. Apply starts exactly what was
    predicted: the whole stack as it was when the widget was made, with the chosen listeners. It
    then probes, produces and consumes. After `wait()`, `trace` and `trip` hold what happened.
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
        super().__init__()
        if not places:
            raise BadInput("The client has nowhere to stand.", 'Give places={"host": "localhost"}.')
        for name in (service, *places):
            if name not in (HOST_MACHINE, *stack.config["services"]):
                stack.container(name)  # It raises, and suggests a name.
        self._stack, self._service = stack, service
        self._board_for = partial(Switchboard.of, service, hosts=hosts, places=places, ports=ports)
        self.trace: Trace | None = None
        self.trip: RoundTrip | None = None
        self._shown: Choice | None = None
        self.apply = widgets.Button(description="Apply", button_style="primary")
        self.apply.on_click(self._apply)
        self.preview, self.prediction, self._note = (widgets.HTML() for _ in range(3))
        for half in (self.prediction, self.view):
            half.layout = {"flex": "1 1 28em"}

        # What an earlier widget applied is a reader's experiment, so this one opens as that did.
        left, opening = _LEFT.get(stack, (None, ""))
        self._lay_out(opening if left == stack.config else json.dumps(stack.config))
        self._say(self._attempt(self._open) or self._standing)

    @property
    def choice(self) -> Choice:
        switches = [row.switch for row in self.listeners.values()]
        return self._board.choice(switches, self.place.value, self.bootstrap.value)

    def recording(self) -> str:
        return carrier(self._board, self._compose_text) + super().recording()

    def trouble(self, error: Exception) -> Trouble:
        title = "The lab itself has a problem"
        return Trouble(title, str(error), "Start the lab afresh and apply", self._try_afresh)

    def _lay_out(self, compose_text: str) -> None:
        environment = json.loads(compose_text)["services"].get(self._service, {}).get("environment")
        board = self._board_for(environment or {})
        if not (environment and board.switches):
            raise BadInput(
                f"{self._service} has no listener for clients.",
                "Name a broker, and give it one in KAFKA_LISTENERS. stack.reset() undoes changes.",
            )
        self._compose_text, self._board = compose_text, board
        first = next(iter(board.places))
        self.listeners = {switch.name: ListenerRow(board, switch) for switch in board.switches}
        self.place = dropdown("The client stands on", list(board.places), first)
        self.bootstrap = dropdown("and bootstraps at", self._addresses(), board.port_for(first))
        rows = self.listeners.values()
        self.children = [
            *rows,
            widgets.HBox([self.place, self.bootstrap], layout=WRAP),
            self.preview,
            widgets.HBox([self.apply, self._note], layout=WRAP),
            self.status,
            self.mend,
            widgets.HBox([self.prediction, self.view], layout=WRAP),
        ]
        self.place.observe(self._move, "value")
        for control in (self.bootstrap, *(child for row in rows for child in row.children)):
            control.observe(self._refresh, "value")
        self._refresh()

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
        self._note.value = "" if self._shown in (None, self.choice) else STALE

    def _open(self) -> None:
        """Show a first result, and disturb a stack that already runs as little as may be."""
        choice = self.choice
        config = self._board.configured(self._compose_text, choice.switches)
        if config == self._stack.config and self._runs(self._service, choice.place):
            self._observe(choice)
            self._check_the_model(choice, is_fresh=False)
        else:
            self._try(choice)
        as_written = self._stack.as_written
        if self.trip is None and json.loads(self._compose_text) != as_written:
            self.notice(
                Trouble(
                    f"An earlier cell has left {self._service} with settings that it refuses",
                    "These controls change only two of its settings, so they may not be enough.",
                    "Go back to the Compose file",
                    partial(self._open_with, json.dumps(as_written)),
                )
            )

    def _open_with(self, compose_text: str) -> None:
        self._lay_out(compose_text)
        self._try(self.choice)

    def _runs(self, *names: str) -> bool:
        with suppress(LabError):
            return self._stack.is_up() and all(
                self._stack.container(name, running=True) for name in names
            )
        return False

    def _apply(self, _: object) -> None:
        self.submit(partial(self._try, self.choice))

    def _try_afresh(self) -> None:
        self._try(self.choice, afresh=True)

    def _try(self, choice: Choice, *, afresh: bool = False) -> None:
        stack, service = self._stack, self._service
        self.trip = None
        self.notice(None)
        if not afresh and (rival := stack.rival()):
            raise taken_by(rival, "Take the lab back and apply", self._try_afresh)
        config = self._board.configured(self._compose_text, choice.switches)
        if afresh or not stack.is_up():
            self.progress(f"Starting the stack {stack.name!r} with these listeners …")
        elif config != stack.config:
            self.progress(f"Restarting {service} with these listeners …")
        else:
            self.progress("Making sure that the stack runs as predicted …")
        if afresh:
            stack.down()
        try:
            _LEFT[stack] = (config, self._compose_text)
            stack.restore(config)
        except BrokerWontStart as refusal:
            # The next cell that changes one setting must not inherit those that were refused.
            stack.restore(json.loads(self._compose_text), start=False)
            self._refused(choice, refusal)
        else:
            self._observe(choice)
        self._check_the_model(choice, is_fresh=afresh)

    def _refused(self, choice: Choice, refusal: BrokerWontStart) -> None:
        address, reason = choice.bootstrap, refusal.reason
        steps = (Step(Stage.START, address, False, reason, cause=Cause.WONT_START),)
        self.trace = Trace(choice.place, (address,), judge(steps).outcome, reason, steps)
        body = notebook.pre(reason) + notebook.paragraph("Change that and apply again.")
        title = f"Observed from {choice.place}: {self.trace.outcome}"
        lead = notebook.paragraph(f"{refusal.service} refused to start, and gave this reason:")
        self._show(choice, notebook.verdict_card(False, title, lead + body))

    def _observe(self, choice: Choice) -> None:
        bootstrap = str(choice.bootstrap)
        with self._stack.only_looking():
            self.progress(f"Asking for metadata from {choice.place} …")
            self.trace = self._stack.probe(choice.place, bootstrap)
            self._show(choice, html := notebook.trace_html(self.trace, open_listing=True))
            self.progress(f"Producing and consuming from {choice.place} …")
            self.trip = trip = self._stack.round_trip(choice.place, bootstrap)
        title = f"A real produce and consume {'worked' if trip.ok else 'failed'}"
        self.view.value = html + notebook.verdict_card(
            trip.ok, title, notebook.paragraph(trip.detail)
        )

    def _show(self, choice: Choice, html: str) -> None:
        self.view.value, self._shown = html, choice
        self._refresh()

    def _check_the_model(self, choice: Choice, *, is_fresh: bool) -> None:
        """A terminal, for one, can change the lab without the Stack's knowledge."""
        assert self.trace
        expected = self._board.predict(self._compose_text, choice).outcome
        if expected in (self.trace.outcome, Outcome.CANNOT_TELL):
            return
        title = f"The model predicted {expected}, but the real client found {self.trace.outcome}"
        if is_fresh:
            self.notice(Trouble(title, "The lab was new, so believe the real client."))
        else:
            why = "Something that no setting shows may have changed, such as a firewall rule."
            self.notice(Trouble(title, why, "Start the lab afresh and apply", self._try_afresh))
