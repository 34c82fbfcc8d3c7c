"""The rows of a Report: the nodes, where to bootstrap, and the clients in the input."""

from collections.abc import Iterator

from listenerlab.catalogue import predicted as words
from listenerlab.catalogue.text import shown
from listenerlab.check.report import Access, ClientStatus, NodeStatus
from listenerlab.kafka.broker import LATEST_PATCH
from listenerlab.kafka.keys import ROLES
from listenerlab.prediction.dockers import is_undecided
from listenerlab.prediction.survey import Cell, Survey, cell_at
from listenerlab.trace import Outcome, Place


class Both:
    """The rows for Docker Engine. What fails there and may work on `desktop` is left open.

    Once the table has been read, `differ` says whether the two disagree anywhere in it.
    """

    def __init__(self, engine: Survey, desktop: Survey | None) -> None:
        self.engine, self.desktop, self.differ = engine, desktop, False

    def nodes(self) -> Iterator[NodeStatus]:
        for node in self.engine.world.nodes.values():
            numbers = [n for n in node.config.version if n != LATEST_PATCH]
            version = None if node.broker.is_redpanda else ".".join(map(str, numbers))
            role = "broker" if node.is_broker else node.config.raw(ROLES) or ""
            starts = False if node.refusal else None if node.doubt else True
            if self.desktop and node.refusal and not self.desktop.world.nodes[node.name].refusal:
                starts, self.differ = None, True
            yield NodeStatus(node.name, role, node.broker.dialect, version, starts)

    def table(self, protocol: str | None) -> Iterator[Access]:
        theirs = {
            (e.node.name, e.listener.name): e
            for e in (self.desktop.columns if self.desktop else ())
        }
        for cluster, node, listener, cells, _ in self.engine.columns:
            other = theirs.get((node.name, listener.name))
            for place, cell in cells.items():
                cell = _speaking(self.engine, place, cell, protocol)
                if self.desktop and other:
                    cell = self._joined(
                        cell, _speaking(self.desktop, place, other.cells[place], protocol)
                    )
                bootstrap = str(cell.address) if cell.address else None
                named = cluster[0].name, listener.name, listener.protocol
                yield Access(str(place), *named, cell.outcome, bootstrap, cell.why)

    def _joined(self, engine: Cell, desktop: Cell) -> Cell:
        self.differ |= (engine.outcome is Outcome.OK) != (desktop.outcome is Outcome.OK)
        if not is_undecided(engine.outcome, desktop.outcome):
            return engine
        why = words.DEPENDS.format(engine=engine.why, desktop=desktop.why)
        return Cell(Outcome.CANNOT_TELL, desktop.address, why)

    def clients(self) -> Iterator[ClientStatus]:
        theirs = {
            (e.service.name, e.client): e.outcome
            for e in (self.desktop.trials if self.desktop else ())
        }
        for trial in self.engine.trials:
            service, client, outcome = trial.service.name, trial.client, trial.outcome
            if theirs and is_undecided(outcome, theirs.get((service, client), outcome)):
                outcome = Outcome.CANNOT_TELL
            yield ClientStatus(service, client.origin.name, shown(client.bootstrap), outcome)


def _speaking(found: Survey, place: Place, cell: Cell, protocol: str | None) -> Cell:
    return (
        cell_at(found.world, place, cell.address, protocol) if protocol and cell.address else cell
    )
