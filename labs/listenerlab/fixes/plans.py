"""Which plans are worth a try for a problem with running brokers, or for one client."""

from collections.abc import Iterable, Iterator

from listenerlab.catalogue import connections, warnings
from listenerlab.catalogue import fixes as words
from listenerlab.catalogue.problem import Problem
from listenerlab.deployment import Evidence
from listenerlab.fixes.changes import Add, Append, Change, Plan, Replace, assign, swap
from listenerlab.fixes.repairs import renames
from listenerlab.fixes.routes import Router
from listenerlab.kafka import keys
from listenerlab.kafka.bootstrap import schemes
from listenerlab.networks.names import DESKTOP_HOST
from listenerlab.prediction.attempt import Attempt
from listenerlab.prediction.listener_problems import meant_for
from listenerlab.prediction.node import Node
from listenerlab.prediction.survey import Column, Survey
from listenerlab.prediction.survey import cell as cell_for
from listenerlab.prediction.trials import Trial
from listenerlab.trace import Outcome, Place


class Planner:
    """Each method gives its plans with the likeliest first."""

    def __init__(self, found: Survey) -> None:
        self.world, self.columns = found.world, found.columns

    def _router(self, place: Place, cluster: list[Node]) -> Router:
        if not self.world.deployment.layout.cluster:
            return Router(self.world, place, cluster)
        from listenerlab.fixes.cluster_routes import ClusterRouter

        return ClusterRouter(self.world, place, cluster)

    def for_problem(self, problem: Problem) -> Iterator[Plan]:
        node, rule = self.world.nodes.get(problem.service), problem.rule
        if not node:
            return
        if rule is warnings.OFFSETS_REPLICATION:
            brokers = self.world.brokers_with(node)
            factor = str(len(brokers))
            changes = [c for each in brokers for c in assign(each, keys.OFFSETS_FACTOR, factor)]
            yield Plan(words.LOWER_FACTOR.format(factor=factor), changes)
        elif rule is connections.INTER_BROKER_FAILS:
            yield from self._between_brokers(node, self.world.nodes[problem.subject])
        elif rule is warnings.IGNORED_SETTING:
            yield from renames(node)
        # A lone properties file does not show the port mappings that would explain a crossing.
        elif rule in (connections.LISTENER_UNUSABLE, warnings.ONE_NAMESPACE) or (
            rule is warnings.CROSSED_LISTENERS and node.service.in_container
        ):
            for column in self.columns:
                if column.node is node and column.listener.name == problem.subject:
                    pods = (e for e in column.cells if e.is_pod and rule is warnings.ONE_NAMESPACE)
                    yield from self._for_listener(column, next(pods, None))

    def _between_brokers(self, node: Node, peer: Node) -> Iterator[Plan]:
        cluster = self.world.cluster_of[node.name]
        yield from self._router(peer.place, cluster).mend(peer.config.inter_broker[0])
        for name in node.advertised:
            changes = [c for each in cluster for c in assign(each, keys.INTER_BROKER, name)]
            yield Plan(words.BETWEEN_BROKERS.format(name=name), changes)

    def _for_listener(self, column: Column, place: Place | None) -> Iterator[Plan]:
        yield from renames(column.node)
        told = column.node.advertised.get(column.listener.name)
        if told and told.host == DESKTOP_HOST and self.world.deployment.inputs.docker != "engine":
            return  # It works on Docker Desktop, so it is not taken away.
        router = self._router(place or meant_for(self.world, column), column.cluster)
        yield from _by_size(router.mend(column.listener.name))

    def for_trial(self, trial: Trial) -> Iterator[Plan]:
        place, client, old = trial.service.place, trial.client, trial.client.bootstrap
        scheme = next((f"{each}://" for each in schemes(old)), "")
        if trial.is_refused and old:
            scheme = f"{client.schemes[0]}://"
            new = ",".join(scheme + each.strip().rpartition("://")[2] for each in old.split(","))
            yield Plan(words.SCHEME.format(protocol=client.schemes[0]), [_readdress(trial, new)])
        for column in self.columns:
            cell, name = column.cells.get(place), column.listener.name
            cell = cell or cell_for(self.world, place, column.cluster, name)
            # Another protocol would take more than another address.
            same_protocol = column.listener.protocol == client.settings.security_protocol
            if cell.outcome is Outcome.OK and same_protocol and self._is_its_cluster(trial, column):
                told = [node.advertised[name] for node in column.cluster if node.is_broker]
                if trial.service.broker:  # A health check is about its own broker.
                    told = [self.world.nodes[trial.service.name].advertised.get(name) or told[0]]
                many = "," in old or trial.service.broker
                new = ",".join(f"{scheme}{a}" for a in (told if many else [cell.address]))
                yield Plan(words.BOOTSTRAP.format(addresses=new), [_readdress(trial, new)])
        yield from self.mending(place, trial.attempt)
        for plan in self.opening(place, trial.attempt):
            change = _readdress(trial, f"{scheme}{plan.bootstrap}")
            yield plan._replace(changes=[*plan.changes, change])

    def _is_its_cluster(self, trial: Trial, column: Column) -> bool:
        """A client must not be sent to another cluster, where its topics are not."""
        if len(self.world.clusters) == 1:
            return True
        names = {leg.dial.service or leg.address.host for leg in trial.attempt.legs if not leg.node}
        return any(node.name in names for node in column.cluster)

    def mending(self, place: Place, tried: Attempt) -> Iterator[Plan]:
        """Plans that would make the same bootstrap address work."""
        if tried.failed and tried.failed.address.host == DESKTOP_HOST and place.is_service:
            yield self._defining([place])
        for column in self._near(tried):
            if tried.listener in (None, column.listener.name):
                yield from renames(column.node)
                router = self._router(place, column.cluster)
                yield from _by_size(router.mend(column.listener.name))
        if not tried.entry:
            return
        # A gateway or an alias may lead in by a name that only the client's own address shows.
        node, _ = self.world.reached(tried.entry.dial)
        told = node.config.advertised_as(tried.listener)
        if told and not self.world.deployment.layout.cluster:
            entry = told.moved(tried.entry.address.host, tried.entry.address.port)
            changes = swap(node, keys.ADVERTISED, told.text, entry)
            yield Plan(words.ADVERTISE.format(entry=entry), changes)
        # The published port may be leading to the wrong listener.
        for column in self._near(tried):
            if tried.listener != column.listener.name:
                yield from self._router(place, column.cluster).mend(column.listener.name)

    def _near(self, tried: Attempt) -> list[Column]:
        """The listeners of the cluster that the client reached, or else all of them."""
        cluster = (
            tried.entry and self.world.cluster_of[self.world.reached(tried.entry.dial)[0].name]
        )
        return [each for each in self.columns if not cluster or each.cluster is cluster]

    def opening(self, place: Place, tried: Attempt) -> Iterator[Plan]:
        """Plans that would give the place a listener of its own."""
        clusters = self.world.clusters if len(self.world.clusters) == 1 and self.columns else []
        if tried.entry:
            clusters = [self.world.cluster_of[self.world.reached(tried.entry.dial)[0].name]]
        for cluster in clusters:
            yield from self._router(place, cluster).new_listener()

    def _defining(self, places: Iterable[Place]) -> Plan:
        # A container that shares another's network shares its hosts file, and may not add to it.
        owners = dict.fromkeys(self.world.network.owner(each).name or each.name for each in places)
        item = f"{DESKTOP_HOST}:host-gateway"
        changes: list[Change] = [Append(name, "extra_hosts", item) for name in owners]
        return Plan(words.DEFINE.format(host=DESKTOP_HOST), changes)


def _readdress(trial: Trial, new: str) -> Change:
    client = trial.client
    if client.evidence is Evidence.DEFAULT:
        return Add(trial.service.name, client.variable, new)
    return Replace(client.origin, client.bootstrap, new)


def _by_size(plans: Iterable[Plan]) -> list[Plan]:
    return sorted(plans, key=lambda plan: len(plan.changes))
