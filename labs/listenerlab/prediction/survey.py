"""Every place against every listener, and every client that the file configures."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from listenerlab.catalogue import predicted as words
from listenerlab.deployment import Need
from listenerlab.kafka.listener import Listener
from listenerlab.networks.network import End
from listenerlab.prediction.attempt import Attempt, attempt
from listenerlab.prediction.node import Node
from listenerlab.prediction.trials import Trial, trials
from listenerlab.prediction.world import World
from listenerlab.trace import Address, Cause, Outcome, Place, Stage, Step, judge

HOPEFUL = (Outcome.OK, Outcome.CANNOT_TELL)
"""The outcomes of a client that works, or may."""


class Cell(NamedTuple):
    """`address` is where to bootstrap, or None if nothing leads from this place to the listener."""

    outcome: Outcome
    address: Address | None
    why: str
    attempt: Attempt | None = None


class Column(NamedTuple):
    """One listener name of one cluster. `node` is the first broker that binds it.

    `outside` has the cells of the places other than brokers, with one for all that fare alike.
    """

    cluster: list[Node]
    node: Node
    listener: Listener
    cells: dict[Place, Cell]
    outside: dict[Place, Cell]


class Survey(NamedTuple):
    """`users` has the trials by the cluster and the listener that they come in on."""

    world: World
    columns: list[Column]
    trials: list[Trial]
    by_service: dict[str, list[Trial]]
    users: dict[tuple[str, str], list[Trial]]


def survey(world: World, from_brokers: bool = True) -> Survey:
    """The cells from the brokers' own containers decide nothing, and are only for a table."""
    brokers = {node.place for node in world.nodes.values()}
    first: dict[Hashable, Place] = {}
    alike = {
        place: first.setdefault(world.network.vantage(place), place)
        for place in world.network.likely_places()
        if from_brokers or place not in brokers
    }
    columns = []
    for cluster in world.clusters:
        if world.troubled[cluster[0].name]:
            continue
        firsts = {e.name: (n, e) for n in reversed(cluster) for e in n.client_listeners}
        names = dict.fromkeys(e.name for n in cluster for e in n.client_listeners)
        for name in cluster[0].broker.entries or names:
            few = {place: cell(world, place, cluster, name) for place in first.values()}
            cells = {place: few[like] for place, like in alike.items()}
            outside = {place: each for place, each in few.items() if place not in brokers}
            columns.append(Column(cluster, *firsts[name], cells, outside))
    tried = list(trials(world))
    by_service, users = defaultdict(list), defaultdict(list)
    for trial in tried:
        by_service[trial.service.name].append(trial)
        if (entry := trial.attempt.entry) and trial.client.needs is Need.EVERY_BROKER:
            node, listener = world.reached(entry.dial)
            users[world.cluster_of[node.name][0].name, listener.name].append(trial)
    return Survey(world, columns, tried, dict(by_service), dict(users))


def cell(world: World, place: Place, cluster: list[Node], name: str) -> Cell:
    # A few brokers are enough to find a way in. From there the attempt visits them all.
    holders = list(islice(((n, each) for n in cluster if (each := n.listener(name))), 3))
    unsure = None
    for node, listener in holders:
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
    own = [advertised] if advertised and not advertised.unknown else []
    others = world.network.ways_in(place, node.service, listener.port) if listener.port else ()
    return chain(others, own) if world.network.has_front_doors else chain(own, others)
