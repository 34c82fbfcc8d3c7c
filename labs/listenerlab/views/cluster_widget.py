"""Stop, kill and start real brokers, and watch a topic's leaders and ISR follow."""

import threading
import time
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import ipywidgets as widgets

from listenerlab.errors import BadInput, LabError
from listenerlab.trace import HOST_MACHINE
from listenerlab.views import cluster_table, notebook
from listenerlab.views.cluster_table import Reading
from listenerlab.views.live import LiveWidget

if TYPE_CHECKING:
    from listenerlab.stack.lifecycle import Stack

_EVERY = 1.0  # seconds between two readings
_HISTORY = 9  # lines


class ClusterWidget(LiveWidget):
    """Buttons for each broker of a running stack, above a live table of one topic's replicas.

    `bootstrap` is dialled from the host. Name every broker in it, because any may be down::

        ClusterWidget(stack, "orders", bootstrap="localhost:9101,localhost:9102,localhost:9103")

    The table also follows what other cells do to the cluster. It stops by itself when the stack
    goes down or the widget is closed.
    """

    def __init__(self, stack: "Stack", topic: str, *, bootstrap: str) -> None:
        self._ended = threading.Event()
        self._buttons: dict[tuple[int, str], widgets.Button] = {}
        super().__init__()
        self._stack, self._topic, self._bootstrap = stack, topic, bootstrap
        self._brokers = _brokers_of(stack)
        self._orders: deque[tuple[str, Callable[[], None]]] = deque()
        self._history: deque[str] = deque(maxlen=_HISTORY)
        # Only down() replaces this container, so its id tells this run of the stack from the next.
        self._run = stack.container(HOST_MACHINE, running=True).id
        self.children = (*map(self._controls, self._brokers), self.status, self.view)
        self._known = self._read()
        self._show(self._known)
        self._watcher = threading.Thread(target=self._watch, name="listenerlab-watch", daemon=True)
        self._watcher.start()

    def close(self) -> None:
        self._ended.set()
        super().close()

    def _controls(self, node: int) -> widgets.HBox:
        name, stack = self._brokers[node], self._stack
        row = [widgets.Label(name, layout={"min_width": "5em"})]
        for verb, doing, act in (
            ("Stop", "Stopping", stack.stop),
            ("Kill", "Killing", stack.kill),
            ("Start", "Starting", stack.start),
        ):
            button = widgets.Button(
                description=verb, tooltip=f"{verb} {name}", layout={"width": "6em"}
            )
            button.on_click(partial(self._order, f"{doing} {name}", partial(act, name)))
            self._buttons[node, verb] = button
            row.append(button)
        return widgets.HBox(row)

    def _order(self, doing: str, act: Callable[[], None], _: widgets.Button) -> None:
        # `submit` keeps only the last request, but here every click counts.
        self._orders.append((doing, act))
        self.submit(self._obey)

    def _obey(self) -> None:
        try:
            while self._orders and self._is_live():
                doing, act = self._orders.popleft()
                self.progress(doing)
                act()
        except Exception:
            self._orders.clear()
            raise

    def _is_live(self) -> bool:
        try:
            return not self._ended.is_set() and (
                self._stack.container(HOST_MACHINE, running=True).id == self._run
            )
        except LabError:
            return False

    def _is_running(self, service: str) -> bool:
        try:
            return self._stack.container(service).status == "running"
        except LabError:  # Stack.set is replacing its container.
            return False

    def _read(self) -> Reading:
        running = frozenset(n for n, name in self._brokers.items() if self._is_running(name))
        trace = self._stack.probe(HOST_MACHINE, self._bootstrap, timeout=3)
        return Reading(self._topic, self._brokers, running, trace.metadata)

    def _show(self, reading: Reading) -> None:
        now = time.strftime("%H:%M:%S")
        self._history.extend(f"{now}  {x}" for x in cluster_table.changes(self._known, reading))
        if reading.partitions:
            self._known = reading
        self.view.value = cluster_table.render(reading, self._history)
        for (node, verb), button in self._buttons.items():
            button.disabled = (verb == "Start") == (node in reading.running)

    def _watch(self) -> None:
        ending = "The stack is down. Start it and run this cell again."
        try:
            while not self._ended.wait(_EVERY) and self._is_live():
                self._show(self._read())
        except Exception as error:
            if self._is_live():
                self._errors.append(error)
                ending = f"The table has stopped: {error} Run this cell again."
        self._ended.set()
        self.status.value = notebook.paragraph(ending)
        for button in self._buttons.values():
            button.disabled = True


def _brokers_of(stack: "Stack") -> dict[int, str]:
    services = stack.config["services"]
    brokers = {
        machine.node_id: machine.name
        for machine in stack.machines
        if machine.node_id is not None
        and services[machine.name]["environment"].get("KAFKA_PROCESS_ROLES") != "controller"
    }
    if not brokers:
        raise BadInput(
            f"The stack {stack.name!r} has no broker with an id.",
            "Set KAFKA_NODE_ID on each broker, or use Stack('three-brokers').",
        )
    return dict(sorted(brokers.items()))
