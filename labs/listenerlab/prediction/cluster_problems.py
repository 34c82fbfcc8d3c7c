"""What goes wrong only in Kubernetes: with clients outside it, or in another namespace."""

from collections.abc import Iterator

from listenerlab.catalogue import connections, unknowns, warnings
from listenerlab.catalogue.problem import Problem
from listenerlab.catalogue.text import label
from listenerlab.kafka.bootstrap import DEFAULT_PORT
from listenerlab.networks.cluster import KubeService, ServicePort
from listenerlab.networks.kubernetes import KubernetesNetwork
from listenerlab.networks.network import End
from listenerlab.prediction.node import Node
from listenerlab.prediction.survey import HOPEFUL, Cell, Column, Survey
from listenerlab.trace import HOST, REMOTE, Outcome, Place


def outside_place(found: Survey, column: Column) -> Place | None:
    """A NodePort, a balancer, an Ingress or a port-forward stands for a client at this place."""
    holders = (
        (node, each) for node in column.cluster if (each := node.listener(column.listener.name))
    )
    places = {found.world.network.audience(node.service, each.port or 0) for node, each in holders}
    return next((each for each in (REMOTE, HOST) if each in places), None)


def from_outside(found: Survey, column: Column, place: Place) -> Iterator[Problem]:
    """For a listener that is opened to that place."""
    cell, name = _best(column, place), column.listener.name
    if cell.outcome is Outcome.OK or any(each.doubt for each in column.cluster):
        return
    others = [e for e in found.columns if e.cluster is column.cluster and e is not column]
    good = (Outcome.OK,) if cell.outcome is Outcome.CANNOT_TELL else HOPEFUL
    # Every port of a NodePort Service is opened, also those that are meant for the pods.
    is_inner = name == column.node.config.inter_broker[0]
    if is_inner and any(outside_place(found, each) for each in others):
        return
    users = found.users.get((column.cluster[0].name, name), ())
    served = any(trial.outcome is Outcome.OK for trial in users) and place == REMOTE
    spare = served or any(_best(each, place).outcome in good for each in others)
    result = cell.attempt
    blamed = (result and result.culprit) or column.node
    facts = {"name": name, "place": label(place), "why": cell.why}
    if spare:
        problem = warnings.OPENED_IN_VAIN.format(**facts).of(column.node.name, "warning")
    elif cell.outcome is Outcome.CANNOT_TELL:
        problem = unknowns.OPENED_UNSURE.format(**facts).of(column.node.name, "cannot-tell")
    else:
        problem = connections.OPENED_AND_FAILS.format(**facts).of(column.node.name, "fault")
    remedy = (result.remedy if result else "") or problem.remedy
    yield problem.at(blamed.entry_of(name), name)._replace(remedy=remedy)


def _best(column: Column, place: Place) -> Cell:
    """A listener that advertises localhost is for the host, even behind a NodePort."""
    cells = (column.cells[each] for each in dict.fromkeys((place, HOST)))
    return min(
        cells, key=lambda each: (each.outcome is not Outcome.OK, each.outcome not in HOPEFUL)
    )


def across_namespaces(found: Survey, column: Column) -> Iterator[Problem]:
    """For a listener that works somewhere in the cluster."""
    cells = [(place, cell) for place, cell in column.outside.items() if place.is_pod]
    working = next((place for place, cell in cells if cell.outcome is Outcome.OK), None)
    failing = next((e for _, e in cells if e.outcome is Outcome.ADVERTISED_UNRESOLVABLE), None)
    name, node = column.listener.name, column.node
    users = found.users.get((column.cluster[0].name, name), ())
    # If the input has its clients, then they work or have findings of their own.
    if working and failing and failing.attempt and not users:
        problem = warnings.SHORT_NAME.format(name=name, namespace=working.name, why=failing.why)
        at = (failing.attempt.culprit or node).entry_of(name)
        yield problem.at(at, name).of(node.name, "warning")


def is_for_forwarding(column: Column) -> bool:
    """Whether each broker advertises a port of its own on localhost, as port-forwards need."""
    told = [node.advertised.get(column.listener.name) for node in column.cluster if node.is_broker]
    return all(each and each.is_loopback for each in told) and len(set(told)) == len(told)


def idle_ports(found: Survey) -> Iterator[Problem]:
    """Ports of Services that seem to be there for Kafka, and lead to no listener."""
    network = found.world.network
    assert isinstance(network, KubernetesNetwork)
    running = (each for each in found.world.nodes.values() if not (each.doubt or each.refusal))
    nodes = [each for each in running if each.advertised]
    for service in network.cluster.services:
        # A headless Service's ports mean nothing, as long as it has pods.
        if service.type == "Headless" and network.dns.selected[service.key]:
            continue
        for entry in service.ports:
            node = next((each for each in nodes if _is_for(network, service, entry, each)), None)
            dial = node and network.routing.at_cluster_ip(service.key, entry.port)
            if node and dial and dial.end is End.REFUSED:
                facts = {"service": service.name, "port": entry.port, "detail": dial.detail}
                problem = warnings.SERVICE_LEADS_NOWHERE.format(**facts)
                problem = problem._replace(remedy=dial.remedy or problem.remedy)
                yield problem.at(entry.origin, service.key).of(node.name, "warning")
                break


def _is_for(
    network: KubernetesNetwork, service: KubeService, entry: ServicePort, node: Node
) -> bool:
    pod = network.pod_of(node.place)
    if not pod or pod.namespace != service.namespace:
        return False
    ports = {DEFAULT_PORT, *(each.port for each in node.client_listeners)}
    ports |= {each.port for each in node.advertised.values()}
    near = service.selects(pod) or not network.dns.selected[service.key]
    return near and not ports.isdisjoint({entry.port, entry.target, entry.node_port} - {None})
