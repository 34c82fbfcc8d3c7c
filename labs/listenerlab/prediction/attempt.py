"""One client's two kinds of connection, played out in a World and put to the judge."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import NamedTuple

from listenerlab.catalogue import predicted as words
from listenerlab.catalogue import strimzi
from listenerlab.catalogue.causes import OF_A_CONNECTION, OF_AN_ATTEMPT
from listenerlab.catalogue.text import counted
from listenerlab.networks.network import Dial, End
from listenerlab.prediction.node import Node
from listenerlab.prediction.world import World
from listenerlab.trace import Address, Cause, Outcome, Place, Ruling, Stage, Step, Unknown, judge
from listenerlab.trace.ruling import UNDECIDED, gravest
from listenerlab.trace.unknown import NODE_PORT

# Where a connection stops when it reaches no listener, and why.
_DEAD_ENDS = {
    End.UNRESOLVED: (Stage.RESOLVE, Cause.UNKNOWN_NAME),
    End.NO_ROUTE: (Stage.CONNECT, Cause.NO_ROUTE),
    End.REFUSED: (Stage.CONNECT, Cause.REFUSED),
    End.OTHER: (Stage.API_VERSIONS, Cause.NOT_KAFKA),
}


class Leg(NamedTuple):
    """One connection, and its `last` step. `node` is None for a bootstrap address."""

    node: Node | None
    dial: Dial
    last: Step

    @property
    def address(self) -> Address:
        return self.last.address

    @property
    def works(self) -> bool:
        return self.last.ok is True

    @property
    def doubtful_step(self) -> Step | None:
        """The connection itself, where it may be refused and the leg goes on past it."""
        if not self.dial.doubt or self.last.stage in (Stage.RESOLVE, Stage.CONNECT):
            return None
        why, broker = self.dial.doubt, self.last.broker
        return Step(Stage.CONNECT, self.address, None, why, broker, Cause.MAY_BE_REFUSED)


class Attempt(NamedTuple):
    """`why` is one sentence. `culprit` is the node whose start-up or settings decide the outcome.

    `entry` is the bootstrap connection that got metadata, and `failed` the one to blame.
    """

    ruling: Ruling
    why: str
    legs: tuple[Leg, ...] = ()
    entry: Leg | None = None
    failed: Leg | None = None
    culprit: Node | None = None
    remedy: str = ""

    @property
    def outcome(self) -> Outcome:
        return self.ruling.outcome

    @property
    def listener(self) -> str | None:
        """The name of the listener that the client came in on."""
        socket = self.entry and self.entry.dial.socket
        return socket.name if socket else None

    @property
    def crossed(self) -> Leg | None:
        """A connection to the right broker, but to another of its listeners."""
        for leg in self.legs:
            if leg.node and leg.works and leg.dial.socket and leg.dial.socket.name != self.listener:
                return leg
        return None


class _Suspect(NamedTuple):
    """A node that may let the client down although every connection works."""

    node: Node
    problem: str = ""
    remedy: str = ""


class _Round(NamedTuple):
    """The connections to every broker on one listener, and the steps of them that could decide."""

    legs: tuple[Leg, ...]
    suspects: dict[Cause, _Suspect]
    decisive: tuple[Step, ...]


def attempt(
    world: World,
    place: Place,
    bootstrap: tuple[Address, ...],
    protocol: str | None,
    exact: bool = False,
) -> Attempt:
    """With no `protocol`, the client speaks whatever the listener that it bootstraps on does.

    Unless `exact`, the legs to the brokers may be those of another place that fares alike.
    """
    legs = [
        _leg(world, world.network.dial(place, each), each, None, protocol) for each in bootstrap
    ]
    reached = [world.nodes[leg.dial.service] for leg in legs if leg.dial.service in world.nodes]
    troubled = [n for each in reached for n in world.troubled[world.cluster_of[each.name][0].name]]
    involved = troubled if reached else [n for each in world.troubled.values() for n in each]
    if down := next((node for node in (*reached, *involved) if node.refusal), None):
        return _not_started(down, bootstrap[0])
    blank = next((node for node in involved if not node.valid), None)
    if blank and (reached or blank.broker.opaque):
        return _not_started(blank, bootstrap[0])

    entry, visits = next((leg for leg in legs if leg.works), None), _Round((), {}, ())
    if entry:
        node, listener = world.reached(entry.dial)
        vantage = place if exact else world.network.vantage(place)
        key = vantage, world.cluster_of[node.name][0].name, listener.name, listener.protocol
        if key not in world.rounds:
            world.rounds[key] = _round(world, place, entry, node, listener.name)
        visits = world.rounds[key]
        # What the broker list hides, or rests on, is recorded on the step that brought it.
        if visits.suspects:
            index, cause = legs.index(entry), gravest(visits.suspects)
            entry = legs[index] = entry._replace(last=replace(entry.last, cause=cause))
    ruling = judge([*_steps(legs), *visits.decisive])
    result = _worded(Attempt(ruling, "", (*legs, *visits.legs), entry), visits.suspects)
    if ruling.cause in (Cause.SHARED_ADDRESS, Cause.OTHER_BROKER) and world.network.sharing_remedy:
        return result._replace(remedy=world.network.sharing_remedy)
    return result


def _round(world: World, place: Place, entry: Leg, node: Node, listener: str) -> _Round:
    brokers = sorted(world.brokers_with(node), key=lambda each: each.id)
    protocol = world.reached(entry.dial)[1].protocol
    legs = [
        _leg(
            world,
            _to_broker(world, place, each, listener),
            each.advertised[listener],
            each,
            protocol,
        )
        for each in brokers
        if listener in each.advertised
    ]
    suspects = dict(_suspects(world, brokers, world.cluster_of[node.name], listener))
    steps = judge([entry.last, *_steps(legs)]).steps
    if len(steps) > 3:  # Many brokers share an address. Every client of theirs is judged again.
        failed = next((each for each in steps[1:-1] if not each.ok), steps[1])
        steps = steps[0], failed, steps[-1]
    return _Round(tuple(legs), suspects, steps)


def _steps(legs: list[Leg]) -> list[Step]:
    """Steps that simply pass tell the judge nothing, and a survey makes thousands of attempts."""
    doubts = [step for leg in legs if leg.dial.doubt and (step := leg.doubtful_step)]
    return [*doubts, *(leg.last for leg in legs)]


def _not_started(node: Node, address: Address) -> Attempt:
    problem = node.refusal or node.doubt
    assert problem
    cause, ok = (Cause.WONT_START, False) if node.refusal else (Cause.SETTINGS_OPEN, None)
    why = OF_AN_ATTEMPT[cause].predicted.format(broker=node.name, problem=problem.message)
    ruling = judge([Step(Stage.START, address, ok, why, cause=cause)])
    return Attempt(ruling, why, culprit=node, remedy="" if node.refusal else problem.remedy)


def _suspects(
    world: World, brokers: list[Node], involved: Collection[Node], listener: str
) -> Iterator[tuple[Cause, _Suspect]]:
    if node := next((each for each in brokers if listener not in each.advertised), None):
        yield Cause.LEFT_OUT, _Suspect(node)
    # In ZooKeeper mode a broker knows only what the controller brings to its inter-broker address.
    if node := next((n for n in brokers if n.uses_zookeeper and n.name in world.cut_off), None):
        yield Cause.CUT_OFF, _Suspect(node, world.cut_off[node.name][1])
    if (node := next((each for each in involved if each.doubt), None)) and node.doubt:
        yield Cause.MAY_NOT_START, _Suspect(node, node.doubt.message, node.doubt.remedy)


def _worded(result: Attempt, suspects: dict[Cause, _Suspect]) -> Attempt:
    """Adds the catalogue's sentence for the ruling, and the leg and the node that it blames."""
    _, cause, steps = result.ruling
    if cause is None:
        return result._replace(why=words.ALL_WELL.format(listener=result.listener))
    if cause in suspects:
        node, problem, remedy = suspects[cause]
        facts = {"broker": node.name, "listener": result.listener, "problem": problem}
        why = OF_AN_ATTEMPT[cause].predicted.format_map(facts)
        return result._replace(why=why, culprit=node, remedy=remedy)
    # Of the brokers that share an address, one that fails there is blamed.
    step = next((each for each in steps if not each.ok), steps[-1])
    leg = next(e for e in result.legs if (e.last.broker, e.address) == (step.broker, step.address))
    if cause is Cause.TWO_CLUSTERS:
        facts = {"address": str(steps[0].address), "other": str(steps[1].address)}
        return result._replace(why=OF_AN_ATTEMPT[cause].predicted.format_map(facts))
    if cause is Cause.MAY_BE_REFUSED:
        why = OF_AN_ATTEMPT[cause].predicted.format(address=step.address, doubt=step.detail)
        return result._replace(why=why, remedy=leg.dial.remedy)
    if cause is Cause.SHARED_ADDRESS:
        why = OF_AN_ATTEMPT[cause].predicted.format(address=step.address)
    else:
        verdict = words.AT_BROKER if leg.node else words.AT_BOOTSTRAP
        why = verdict.format(address=step.address, detail=step.detail)
    # Only Strimzi's certificates are known, so only they can fail.
    remedy = strimzi.NAME_REMEDY if cause is Cause.WRONG_NAME else leg.dial.remedy
    return result._replace(why=why, failed=leg, culprit=leg.node, remedy=remedy)


def _to_broker(world: World, place: Place, node: Node, listener: str) -> Dial:
    address = node.advertised[listener]
    dial = world.network.dial(place, address)
    if not address.port:
        told, bound = node.config.advertised_as(listener), node.listener(listener)
        if told and bound and bound.port and told.unknown_port == NODE_PORT:
            dial = world.network.looked_up(place, address.host, node.service, bound.port) or dial
    return dial.at_worst(node.name) if dial.rivals or dial.is_guess else dial


def _leg(
    world: World, dial: Dial, address: Address, node: Node | None, protocol: str | None
) -> Leg:
    return Leg(node, dial, _last_step(world, dial, address, node, protocol))


def _last_step(
    world: World, dial: Dial, address: Address, node: Node | None, protocol: str | None
) -> Step:
    broker = node.id if node else None
    if dial.end is not End.SOCKET:
        unknown = Stage.CONNECT if dial.resolved else Stage.RESOLVE, Cause.LEFT_OPEN
        stage, cause = _DEAD_ENDS.get(dial.end, unknown)
        ok = None if cause in UNDECIDED else False
        return Step(stage, address, ok, dial.detail, broker, cause)
    answering, listener = world.reached(dial)
    protocol = protocol or listener.protocol
    if answering.broker.is_redpanda:  # It turns SASL on in cluster settings, which no file shows.
        protocol = protocol.removeprefix("SASL_")
    for_controllers = listener.name in answering.config.controller_names
    stop = _mismatch(listener.protocol, protocol, for_controllers)
    names = answering.broker.certified.get(listener.name)
    shakes_hands = protocol.endswith("SSL") and listener.protocol.endswith("SSL")
    if shakes_hands and names and (step := _name_check(names, address, answering, broker)):
        return step
    if not stop and node and answering is not node:
        stop = Stage.IDENTITY, Cause.OTHER_BROKER
    if stop:
        by_chance = stop[1] is Cause.OTHER_BROKER and dial.rivals
        detail = (words.ANY_OF_SEVERAL if by_chance else OF_A_CONNECTION[stop[1]].predicted).format(
            listener=listener.name,
            broker=answering.name,
            speaks=listener.protocol,
            protocol=protocol,
            expected=node.name if node else "",
        )
        return Step(stop[0], address, False, detail, broker, stop[1])
    if node:
        return Step(Stage.IDENTITY, address, True, words.RIGHT_BROKER.format(id=broker), broker)
    cluster = world.cluster_of[answering.name]
    brokers = counted(sum(listener.name in each.advertised for each in cluster), "broker")
    detail = words.BROKER_LIST.format(brokers=brokers, listener=listener.name)
    return Step(Stage.METADATA, address, True, detail, cluster=cluster[0].name)


def _name_check(
    names: frozenset[str], address: Address, answering: Node, broker: int | None
) -> Step | None:
    """The step at which a client stops, if the certificate does not cover the host or may not."""
    host = address.host.lower().rstrip(".")
    if not names.isdisjoint({host, address.host, f"*.{host.partition('.')[2]}"}):
        return None
    facts = {"host": address.host, "broker": answering.name}
    if any(map(Unknown.as_host, names)):  # One that is added later may be this very host.
        detail = words.NAME_MAY_BE_MISSING.format_map(facts)
        return Step(Stage.TLS, address, None, detail, broker, Cause.LEFT_OPEN)
    detail = OF_A_CONNECTION[Cause.WRONG_NAME].predicted.format_map(facts)
    return Step(Stage.TLS, address, False, detail, broker, Cause.WRONG_NAME)


def _mismatch(theirs: str, ours: str, for_controllers: bool) -> tuple[Stage, Cause] | None:
    """Where a client that speaks the security protocol `ours` is stopped by a listener."""
    if theirs.endswith("SSL") and not ours.endswith("SSL"):
        return Stage.API_VERSIONS, Cause.WANTS_TLS
    if ours.endswith("SSL") and not theirs.endswith("SSL"):
        return Stage.TLS, Cause.NO_TLS
    if for_controllers:
        return Stage.API_VERSIONS, Cause.CONTROLLER
    if theirs != ours:
        return Stage.SASL, Cause.WANTS_SASL if theirs.startswith("SASL") else Cause.NO_SASL
    return None
