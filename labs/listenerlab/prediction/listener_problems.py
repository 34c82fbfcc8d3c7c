"""What is wrong with a listener, and whether anybody in the input is the worse for it."""

from collections.abc import Iterator

from listenerlab.catalogue import connections, unknowns, warnings
from listenerlab.catalogue.problem import Problem
from listenerlab.catalogue.text import label
from listenerlab.kafka import keys
from listenerlab.kafka.bootstrap import DEFAULT_PORT
from listenerlab.networks.layout import Resolver
from listenerlab.networks.names import is_public
from listenerlab.prediction import cluster_problems
from listenerlab.prediction.node import Node
from listenerlab.prediction.survey import HOPEFUL, Column, Survey
from listenerlab.prediction.world import World
from listenerlab.trace import HOST, REMOTE, Outcome, Place


def meant_for(world: World, column: Column) -> Place:
    """The place whose clients a listener seems to be there for."""
    service, programs = column.node.service, world.network.programs
    if audience := world.network.audience(service, column.listener.port or 0):
        return audience
    address = column.node.advertised.get(column.listener.name)
    if address and address.host == world.network.host_address:
        return REMOTE
    named = address and any(address.host in each.names for each in service.networks.values())
    if (_is_published(column) and not named) or not service.networks:
        return HOST
    if address and address.is_loopback:
        return HOST
    beside = [p for p in column.outside if p in programs and programs[p].is_beside(service)]
    services = world.deployment.services
    beside.sort(key=lambda p: p.name in services and not services[p.name].may_be_client)
    return next(iter(beside), HOST)


def _is_published(column: Column) -> bool:
    return any(port.target == column.listener.port for port in column.node.service.ports)


def listener_problems(found: Survey, column: Column) -> Iterator[Problem]:
    node, name, cells = column.node, column.listener.name, column.cells
    users = found.users.get((column.cluster[0].name, name), ())
    working = next((cell for cell in column.outside.values() if cell.outcome is Outcome.OK), None)
    in_cluster = found.world.deployment.layout.cluster is not None
    if in_cluster:
        yield from cluster_problems.across_namespaces(found, column)
    if in_cluster and (outside := cluster_problems.outside_place(found, column)):
        yield from cluster_problems.from_outside(found, column, outside)
    elif working or any(trial.outcome is Outcome.OK for trial in users):
        if working and working.attempt and (leg := working.attempt.crossed):
            facts = {"name": name, "address": leg.address, "detail": leg.dial.detail}
            yield _at(warnings.CROSSED.format(**facts), column, leg.node).of(node.name, "warning")
        port = next((p for p in node.service.ports if p.target == column.listener.port), None)
        host = cells[HOST]
        failing = host.address and host.outcome not in HOPEFUL
        useless = failing and cells[REMOTE].outcome is not Outcome.OK
        # Publishing every port is a habit, and harmless while the host has a way in.
        if port and useless and not _has_way_in(found, column, [HOST], HOPEFUL):
            problem = warnings.PORT_FAILS.format(address=host.address, name=name, why=host.why)
            yield problem.at(port.origin, name).of(node.name, "warning")
    elif not users:  # A client that fails on it has a finding of its own.
        yield from _unused(found, column)
    address = node.advertised.get(name)
    exposed = cells[REMOTE].outcome in HOPEFUL and column.listener.protocol == "PLAINTEXT"
    if exposed and address and not address.unknown and is_public(address.host):
        problem = warnings.OPEN_TO_ALL.format(name=name, address=address)
        yield _at(problem, column).of(node.name, "warning")


def unbound_ports(found: Survey) -> Iterator[Problem]:
    """Ports that seem to be published for Kafka, where no listener leads in from the host."""
    for cluster in found.world.clusters:
        columns = [each for each in found.columns if each.cluster is cluster]
        if not columns or any(each.cells[HOST].address for each in columns):
            continue
        for node in (each for each in cluster if not each.doubt):
            bound = {each.port for each in node.listeners}
            for port in node.service.ports:
                for_kafka = port.target == DEFAULT_PORT or bound & set(port.published[:1])
                if for_kafka and port.published and bound.isdisjoint({port.target, None}):
                    problem = warnings.PORT_UNBOUND.format(
                        outer=port.published[0], inner=port.target
                    )
                    yield problem.at(port.origin).of(node.name, "warning")


def _at(problem: Problem, column: Column, blamed: Node | None = None, remedy: str = "") -> Problem:
    origin = (blamed or column.node).entry_of(column.listener.name)
    return problem.at(origin, column.listener.name)._replace(remedy=remedy)


def _unused(found: Survey, column: Column) -> Iterator[Problem]:
    node, name, place = column.node, column.listener.name, meant_for(found.world, column)
    unsure = next((e for e in column.outside.values() if e.outcome is Outcome.CANNOT_TELL), None)
    if unsure and (not unsure.attempt or any(each.doubt for each in column.cluster)):
        return  # The broker's own open question says it all.
    if not unsure and not _is_published(column) and _only_for_brokers(column):
        return
    cell = unsure or column.cells[place]
    blamed, remedy = (cell.attempt.culprit, cell.attempt.remedy) if cell.attempt else (None, "")
    if not _is_needed(found, column, place, bool(unsure)):
        if place.is_pod and cluster_problems.is_for_forwarding(column):
            return
        problem = warnings.SPARE.format(name=name, place=label(place), why=column.cells[place].why)
        yield _at(problem, column, blamed, remedy if unsure else "").of(node.name, "warning")
    elif unsure:
        problem = unknowns.LISTENER_OPEN.format(name=name, why=cell.why)
        yield _at(problem, column, blamed, remedy).of(node.name, "cannot-tell")
    else:
        problem = connections.WORKS_NOWHERE.format(name=name, place=label(place), why=cell.why)
        problem = _at(problem, column, blamed, remedy)
        if not cell.attempt and node.service.networks and column.listener.address.is_loopback:
            problem = problem.at(node.broker.origin(keys.LISTENERS) or problem.origin, name)
        yield problem.of(node.name, "fault")


def _is_needed(found: Survey, column: Column, place: Place, unsure: bool) -> bool:
    """A published port stands for a client outside. So does a file with no client inside."""
    good = (Outcome.OK,) if unsure else HOPEFUL
    if not _has_way_in(found, column, list(column.outside), good):
        return True
    if any(not _has_way_in(found, column, [each], good) for each in _left_to_dns(found, column)):
        return True
    if place not in (HOST, REMOTE) or _has_way_in(found, column, [place], good):
        return False
    told = column.node.advertised.get(column.listener.name)
    if not told:
        return _is_published(column)
    service, services = column.node.service, found.world.deployment.services.values()
    published = _is_published(column) or any(told.port in p.published for p in service.ports)
    alone = not any(each.may_be_client and each.active for each in services)
    return published and alone if unsure else published or (told.is_loopback and alone)


def _left_to_dns(found: Survey, column: Column) -> Iterator[Place]:
    """The places whose own DNS server may lead them to the listener."""
    programs = found.world.network.programs
    for place, cell in column.outside.items():
        private = place in programs and programs[place].resolver is not Resolver.DOCKER
        if private and cell.outcome is Outcome.CANNOT_TELL:
            yield place


def _has_way_in(
    found: Survey, column: Column, places: list[Place], good: tuple[Outcome, ...]
) -> bool:
    """By another listener of the same cluster."""
    others = (e for e in found.columns if e.cluster is column.cluster and e is not column)
    return any(each.cells[place].outcome in good for each in others for place in places)


def _only_for_brokers(column: Column) -> bool:
    node = column.node
    if node.broker.is_redpanda or len(node.advertised) < 2:
        return False
    private = (node.config.inter_broker[0], node.config.raw("control.plane.listener.name"))
    return column.listener.name in private
