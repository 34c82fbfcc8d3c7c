"""Every place against every listener, and every client that the file configures."""

from collections.abc import Iterator
from typing import NamedTuple

from listenerlab.catalogue import predicted as words
from listenerlab.catalogue.unknowns import explained
from listenerlab.deployment import Client, Service
from listenerlab.kafka.bootstrap import parse_bootstrap
from listenerlab.kafka.listener import Listener
from listenerlab.networks.network import End
from listenerlab.prediction.attempt import Attempt, attempt
from listenerlab.prediction.node import Node
from listenerlab.prediction.world import World
from listenerlab.trace import Address, Cause, Outcome, Place, Stage, Step, Unknown, judge


class Cell(NamedTuple):
    """`address` is where to bootstrap, or None if nothing leads from this place to the listener."""

    outcome: Outcome
    address: Address | None
    why: str
    attempt: Attempt | None = None


class Column(NamedTuple):
    """One listener name of one cluster. `node` is the first broker that binds it."""

    cluster: list[Node]
    node: Node
    listener: Listener
    cells: dict[Place, Cell]


class Trial(NamedTuple):
    """How a client in one of the services fares with its own settings."""

    service: Service
    client: Client
    attempt: Attempt


class Survey(NamedTuple):
    world: World
    columns: list[Column]
    trials: list[Trial]


def survey(world: World) -> Survey:
    everywhere, columns = world.network.likely_places(), []
    for cluster in world.clusters:
        if any(node.refusal or not node.valid for node in cluster):
            continue
        firsts = {e.name: (n, e) for n in reversed(cluster) for e in n.client_listeners}
        for name in dict.fromkeys(e.name for n in cluster for e in n.client_listeners):
            cells = {place: cell(world, place, cluster, name) for place in everywhere}
            columns.append(Column(cluster, *firsts[name], cells))
    trials = [
        Trial(service, client, _as_configured(world, service.place, client))
        for service in world.deployment.services.values()
        for client in (service.clients if service.active else ())
    ]
    return Survey(world, columns, trials)


def cell(world: World, place: Place, cluster: list[Node], name: str) -> Cell:
    holders = [(node, listener) for node in cluster if (listener := node.listener(name))]
    unsure = None
    # A few brokers are enough to find a way in. From there the attempt visits them all.
    for node, listener in holders[:3]:
        for address in _ways_in(world, place, node, listener):
            dial = world.network.dial(place, address)
            if dial.socket and dial.socket.name == name and dial.service == node.name:
                return cell_at(world, place, address)
            if dial.end is End.UNKNOWN and address == node.advertised.get(name):
                unsure = unsure or address
    if unsure:
        return cell_at(world, place, unsure)
    node, listener = holders[0]
    detail = world.network.why_closed(place, node.service, listener.port or 0)
    step = Step(Stage.CONNECT, listener.address, False, detail, cause=Cause.NO_ROUTE)
    return Cell(judge([step]).outcome, None, words.NO_WAY_IN.format(detail=detail))


def cell_at(world: World, place: Place, address: Address, protocol: str | None = None) -> Cell:
    result = attempt(world, place, (address,), protocol)
    return Cell(result.outcome, address, result.why, result)


def _ways_in(world: World, place: Place, node: Node, listener: Listener) -> Iterator[Address]:
    advertised = node.advertised.get(listener.name)
    if advertised and not advertised.unknown:
        yield advertised
    if listener.port:
        yield from world.network.ways_in(place, node.service, listener.port)


def _as_configured(world: World, place: Place, client: Client) -> Attempt:
    if unknown := Unknown.within(client.bootstrap):
        why, remedy = explained(unknown)
        return Attempt(judge(()), f"{why}.", remedy=remedy)  # It has no address to take a step to.
    protocol = client.settings.security_protocol if client.settings.protocol_known else None
    return attempt(world, place, parse_bootstrap(client.bootstrap), protocol)
