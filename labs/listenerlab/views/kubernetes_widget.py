"""Change what the brokers of a real Kubernetes cluster advertise, and see what a client does."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from functools import partial
from typing import TYPE_CHECKING

import ipywidgets as widgets

from listenerlab.errors import BadInput
from listenerlab.trace import Outcome, Trace
from listenerlab.views import notebook
from listenerlab.views.listener_widget import STALE, WRAP, dropdown
from listenerlab.views.live import LiveWidget, Trouble, taken_by
from listenerlab.views.pod_board import PodBoard
from listenerlab.views.site import carried

if TYPE_CHECKING:
    from listenerlab import Kubernetes
    from listenerlab.stack.round_trip import RoundTrip


class KubernetesWidget(LiveWidget):
    """Controls for what one `listener` of a StatefulSet advertises, and for one client.

    `manifests` are the texts of everything that the brokers need. `addresses` are those on offer,
    as a manifest would write them. `places` maps `laptop` or `pod:NAMESPACE` to the bootstrap
    address of the client there. The widget opens by applying the first of each.

    Each change is answered at once by the model, in `predicted`. Apply gives the cluster exactly
    the manifests that were predicted. After `wait()`, `trace` and `trip` hold what happened.
    """

    def __init__(
        self,
        cluster: "Kubernetes",
        manifests: Sequence[str],
        listener: str,
        *,
        addresses: Sequence[str],
        places: Mapping[str, str],
    ) -> None:
        super().__init__()
        if not (addresses and places):
            raise BadInput("There is nothing to choose.", "Give at least one address and place.")
        self._cluster = cluster
        self._board = board = PodBoard(
            "\n---\n".join(manifests),
            listener,
            list(addresses),
            dict(places),
            cluster.NODE_NAME,
        )
        self.trace: Trace | None = None
        self.trip: RoundTrip | None = None
        self._shown: tuple[str, str] | None = None
        clients = [(board.client(place), place) for place in places]
        self.address = dropdown(f"{listener} advertises", board.addresses, addresses[0])
        self.place = dropdown("The client stands on", clients, next(iter(places)))
        self.apply = widgets.Button(description="Apply", button_style="primary")
        self.apply.on_click(lambda _: self.submit(partial(self._try, *self.choice)))
        self.preview, self.prediction, self._note = (widgets.HTML() for _ in range(3))
        for half in (self.prediction, self.view):
            half.layout = {"flex": "1 1 28em"}
        self.children = [
            widgets.HBox([self.address, self.place], layout=WRAP),
            self.preview,
            widgets.HBox([self.apply, self._note], layout=WRAP),
            self.status,
            self.mend,
            widgets.HBox([self.prediction, self.view], layout=WRAP),
        ]
        for control in (self.address, self.place):
            control.observe(self._refresh, "value")
        self._refresh()
        self._say(self._attempt(partial(self._try, *self.choice)) or self._standing)

    @property
    def choice(self) -> tuple[str, str]:
        return self.address.value, self.place.value

    def recording(self) -> str:
        return carried.element("pods", asdict(self._board)) + super().recording()

    def trouble(self, error: Exception) -> Trouble:
        title = "The lab itself has a problem"
        return Trouble(title, str(error), "Start the cluster afresh and apply", self._try_afresh)

    def _refresh(self, _: object = None) -> None:
        self.preview.value = self._board.lines_html(self.address.value)
        self.predicted = self._board.predict(*self.choice)
        self.prediction.value = notebook.trace_html(self.predicted, open_listing=True)
        self._note.value = "" if self._shown in (None, self.choice) else STALE

    def _try_afresh(self) -> None:
        self._try(*self.choice, afresh=True)

    def _try(self, address: str, place: str, *, afresh: bool = False) -> None:
        cluster = self._cluster
        self.trip = None
        self.notice(None)
        if afresh:
            cluster.down()
        elif rival := cluster.rival():
            raise taken_by(rival, "Take the lab back and apply", self._try_afresh)
        if not cluster.is_up():
            self.progress("Starting the cluster …")
            cluster.up()
        self.progress("Applying the manifests, and waiting for the brokers …")
        cluster.apply(self._board.configured(address), name="widget.yaml")
        self._observe(address, place)

    def _observe(self, address: str, place: str) -> None:
        bootstrap = self._board.places[place]
        self.progress(f"Asking for metadata from {place} …")
        self.trace = trace = self._cluster.probe(place, bootstrap)
        self.view.value = html = notebook.trace_html(trace, open_listing=True)
        self._shown = address, place
        self._refresh()
        self.progress(f"Producing and consuming from {place} …")
        self.trip = trip = self._cluster.round_trip(place, bootstrap)
        title = f"A real produce and consume {'worked' if trip.ok else 'failed'}"
        detail = notebook.paragraph(trip.detail)
        self.view.value = html + notebook.verdict_card(trip.ok, title, detail)
        expected = self._board.predict(address, place).outcome
        if expected not in (trace.outcome, Outcome.CANNOT_TELL):
            self.notice(
                Trouble(
                    f"The model predicted {expected}, but the real client found {trace.outcome}",
                    "Something that these manifests do not show may have changed in the cluster.",
                    "Start the cluster afresh and apply",
                    self._try_afresh,
                )
            )
