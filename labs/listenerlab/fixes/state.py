"""A deployment before or after an edit, and what it means for an edit to do no harm."""

from collections.abc import Iterator
from functools import cached_property

from listenerlab.catalogue.problem import Problem
from listenerlab.prediction.attempt import attempt
from listenerlab.prediction.problems import problems
from listenerlab.prediction.survey import HOPEFUL, Survey
from listenerlab.prediction.trials import Trial
from listenerlab.trace import HOST, Address, Outcome, Place


class State:
    def __init__(self, found: Survey) -> None:
        self.found, self.world = found, found.world

    @cached_property
    def problems(self) -> list[Problem]:
        return problems(self.found)

    @property
    def refusals(self) -> set[tuple[str, str, str]]:
        nodes = self.world.nodes.values()
        return {(n.name, n.refusal.rule.name, n.refusal.subject) for n in nodes if n.refusal}

    @cached_property
    def troubles(self) -> set[tuple[str, str, str]]:
        return {each.key for each in self.problems if each.severity != "warning"}

    def cells(self, *outcomes: Outcome) -> set[tuple[Place, str, str]]:
        """From places other than brokers, whose needs are judged as `inter-broker-fails`."""
        brokers = {node.place for node in self.world.nodes.values()}
        return {
            (place, column.cluster[0].name, column.listener.name)
            for column in self.found.columns
            for place, cell in column.cells.items()
            if cell.outcome in outcomes and place not in brokers
        }

    def outcome_of(self, before: "State", trial: Trial) -> Outcome | None:
        """How a client of the earlier state fares now. None if it is no longer there."""
        name = trial.service.name
        theirs, ours = (
            [e for e in each.found.by_service.get(name, ()) if _is_like(e, trial)]
            for each in (before, self)
        )
        position = next(number for number, each in enumerate(theirs) if each is trial)
        if len(ours) == len(theirs):
            return ours[position].outcome
        # Two settings with one name and one value count as one client.
        return ours[0].outcome if len({each.outcome for each in ours}) == 1 else None

    def keeps(self, before: "State") -> bool:
        """Whether every broker, client, address and port that worked, or might have, still does."""
        return all(self._kept(before))

    def _kept(self, before: "State") -> Iterator[bool]:
        for name, node in before.world.nodes.items():
            now = self.world.nodes.get(name)
            yield bool(now and (node.refusal or not now.refusal) and (node.doubt or not now.doubt))
        for good in ((Outcome.OK,), HOPEFUL):
            yield before.cells(*good) <= self.cells(*good)
            for trial in before.found.trials:
                yield trial.outcome not in good or self.outcome_of(before, trial) in good
        # Clients outside the input have their addresses already.
        for column in before.found.columns:
            for place, cell in column.outside.items():
                if cell.outcome is Outcome.OK and cell.address:
                    yield attempt(self.world, place, (cell.address,), None).outcome is Outcome.OK
        for node in before.world.nodes.values():
            for number in (n for port in node.service.ports for n in port.published[:1]):
                old, new = (
                    s.world.network.dial(HOST, Address("localhost", number)) for s in (before, self)
                )
                yield not old.socket or bool(new.socket and new.service == old.service)


def _is_like(one: Trial, other: Trial) -> bool:
    """The same setting, which may have been written down in place of its default."""
    return one.client.variable == other.client.variable
