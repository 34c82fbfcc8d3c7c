"""Which plans are worth a try for a problem with running brokers, or for one client."""

from collections.abc import Iterable, Iterator

from listenerlab.catalogue import connections, warnings
from listenerlab.catalogue import fixes as words
from listenerlab.catalogue.problem import Problem
from listenerlab.fixes.changes import Append, Change, Plan, Replace, assign, swap
from listenerlab.fixes.repairs import renames
from listenerlab.fixes.routes import Router
from listenerlab.kafka import keys
from listenerlab.kafka.bootstrap import schemes
from listenerlab.networks.names import DESKTOP_HOST
from listenerlab.prediction.attempt import Attempt
from listenerlab.prediction.node import Node
from listenerlab.prediction.problems import client_problem, meant_for
from listenerlab.prediction.survey import Column, Survey, Trial
from listenerlab.trace import HOST, Outcome, Place


class Planner:
    """Each method gives its plans with the likeliest first."""

    def __init__(self, found: Survey) -> None:
        self.world, self.columns = found.world, found.columns
        self._trials = {client_problem(trial): trial for trial in found.trials}

    def for_problem(self, problem: Problem) -> Iterator[Plan]:
        if problem in self._trials:
            yield from self._for_trial(self._trials[problem])
            return
        node, rule = self.world.nodes[problem.service], problem.rule
        if rule is warnings.OFFSETS_REPLICATION:
            brokers = self.world.brokers_with(node)
            factor = str(len(brokers))
            changes = [c for each in brokers for c in assign(each, keys.OFFSETS_FACTOR, factor)]
            yield Plan(words.LOWER_FACTOR.format(factor=factor), changes)
        elif rule is connections.INTER_BROKER_FAILS:
            yield from self._between_brokers(node, self.world.nodes[problem.subject])
        elif rule is warnings.IGNORED_SETTING:
            yield from renames(node)
        elif rule in (connections.LISTENER_UNUSABLE, warnings.CROSSED_LISTENERS):
            for column in self.columns:
                if column.node is node and column.listener.name == problem.subject:
                    yield from self._for_listener(column)

    def _between_brokers(self, node: Node, peer: Node) -> Iterator[Plan]:
        cluster = self.world.cluster_of[node.name]
        yield from Router(self.world, peer.place, cluster).mend(peer.config.inter_broker[0])
        for name in node.advertised:
            changes = [c for each in cluster for c in assign(each, keys.INTER_BROKER, name)]
            yield Plan(words.BETWEEN_BROKERS.format(name=name), changes)

    def _for_listener(self, column: Column) -> Iterator[Plan]:
        yield from renames(column.node)
        told = column.node.advertised.get(column.listener.name)
        if told and told.host == DESKTOP_HOST:
            # It works on Docker Desktop, so it is kept unless the host has no other way in.
            services = self.world.deployment.services.values()
            yield self._defining(
                each.place for each in services if each.clients and not each.shares
            )
            if any(each.cells[HOST].outcome is Outcome.OK for each in self.columns):
                return
        router = Router(self.world, meant_for(self.world, column), column.cluster)
        yield from _by_size(router.mend(column.listener.name))

    def _for_trial(self, trial: Trial) -> Iterator[Plan]:
        place, client, old = trial.service.place, trial.client, trial.client.bootstrap
        for column in self.columns:
            cell, name = column.cells[place], column.listener.name
            # Another protocol would take more than another address.
            same_protocol = column.listener.protocol == client.settings.security_protocol
            if cell.outcome is Outcome.OK and same_protocol:
                told = [node.advertised[name] for node in column.cluster if node.is_broker]
                scheme = next((f"{each}://" for each in schemes(old)), "")
                new = ",".join(f"{scheme}{a}" for a in (told if "," in old else [cell.address]))
                yield Plan(
                    words.BOOTSTRAP.format(addresses=new), [Replace(client.origin, old, new)]
                )
        yield from self.mending(place, trial.attempt)
        for plan in self.opening(place, trial.attempt):
            change = Replace(client.origin, old, plan.bootstrap or old)
            yield plan._replace(changes=[*plan.changes, change])

    def mending(self, place: Place, tried: Attempt) -> Iterator[Plan]:
        """Plans that would make the same bootstrap address work."""
        if tried.failed and tried.failed.address.host == DESKTOP_HOST and place.is_service:
            yield self._defining([place])
        for column in self.columns:
            if tried.listener in (None, column.listener.name):
                yield from renames(column.node)
                router = Router(self.world, place, column.cluster)
                yield from _by_size(router.mend(column.listener.name))
        if not tried.entry:
            return
        # A gateway or an alias may lead in by a name that only the client's own address shows.
        node, _ = self.world.reached(tried.entry.dial)
        if told := node.config.advertised_as(tried.listener):
            entry = told.moved(tried.entry.address.host, tried.entry.address.port)
            changes = swap(node, keys.ADVERTISED, told.text, entry)
            yield Plan(words.ADVERTISE.format(entry=entry), changes)
        # The published port may be leading to the wrong listener.
        for column in self.columns:
            if tried.listener != column.listener.name:
                yield from Router(self.world, place, column.cluster).mend(column.listener.name)

    def opening(self, place: Place, tried: Attempt) -> Iterator[Plan]:
        """Plans that would give the place a listener of its own."""
        clusters = [column.cluster for column in self.columns[:1]]
        if tried.entry:
            clusters = [self.world.cluster_of[self.world.reached(tried.entry.dial)[0].name]]
        for cluster in clusters:
            yield from Router(self.world, place, cluster).new_listener()

    def _defining(self, places: Iterable[Place]) -> Plan:
        # A container that shares another's network shares its hosts file, and may not add to it.
        owners = dict.fromkeys(self.world.network.owner(each).name or each.name for each in places)
        item = f"{DESKTOP_HOST}:host-gateway"
        changes: list[Change] = [Append(name, "extra_hosts", item) for name in owners]
        return Plan(words.DEFINE.format(host=DESKTOP_HOST), changes)


def _by_size(plans: Iterable[Plan]) -> list[Plan]:
    return sorted(plans, key=lambda plan: len(plan.changes))
