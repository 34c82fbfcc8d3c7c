"""The Trace that a client would leave, worked out from the file alone."""

from collections.abc import Iterator
from dataclasses import replace

from listenerlab.catalogue import predicted as words
from listenerlab.catalogue.text import label
from listenerlab.catalogue.unknowns import ASK_DOCTOR
from listenerlab.catalogue.warnings import CROSSED_LISTENERS, DEPENDS_ON_DOCKER
from listenerlab.deployment import Deployment
from listenerlab.kafka.bootstrap import parse_bootstrap
from listenerlab.kafka.keys import ADVERTISED, LISTENERS
from listenerlab.prediction.attempt import Attempt, Leg, attempt
from listenerlab.prediction.dockers import is_undecided, on_desktop
from listenerlab.prediction.node import Node
from listenerlab.prediction.question import known_place, known_protocol, machine_address
from listenerlab.prediction.survey import cell
from listenerlab.prediction.world import World
from listenerlab.trace import (
    HOST_MACHINE,
    REMOTE,
    Address,
    AdvertisedBroker,
    Cause,
    Machine,
    Metadata,
    Origin,
    Outcome,
    Place,
    Stage,
    Step,
    Trace,
)

_STAGES = list(Stage)


def predict(
    deployment: Deployment,
    place: str,
    bootstrap: str,
    *,
    host_address: str | None = None,
    security_protocol: str = "PLAINTEXT",
) -> Trace:
    """The fate of a client at `place` (`host`, `remote`, `service:NAME` or `pod:NAMESPACE`).

    `host_address` is the broker's machine as `remote` sees it. If it is not given, a remote client
    is taken to have the right machine in its `bootstrap`.
    """
    addresses = parse_bootstrap(bootstrap)
    world = World(deployment.holding(place), machine_address(host_address, place, addresses))
    where = known_place(world.network, place)
    return on_either_docker(world, where, addresses, known_protocol(security_protocol))


def on_either_docker(
    world: World, place: Place, bootstrap: tuple[Address, ...], protocol: str
) -> Trace:
    """The Trace on Docker Engine, which says so if Docker Desktop would differ."""
    engine = trace(world, place, bootstrap, protocol)
    if not (other := on_desktop(world)):
        return engine
    desktop = trace(other, place, bootstrap, protocol)
    if is_undecided(engine.outcome, desktop.outcome):
        steps = (
            replace(s, ok=None, cause=Cause.LEFT_OPEN) if s.ok is False else s for s in engine.steps
        )
        return replace(
            engine,
            outcome=Outcome.CANNOT_TELL,
            verdict=words.DEPENDS.format(engine=engine.verdict, desktop=desktop.verdict),
            steps=tuple(steps),
            advice=(DEPENDS_ON_DOCKER.remedy, *engine.advice),
        )
    if engine.outcome == desktop.outcome:
        return engine
    remark = words.ON_DESKTOP.format(desktop=desktop.verdict)
    return replace(engine, advice=(*engine.advice, remark))


def trace(world: World, place: Place, bootstrap: tuple[Address, ...], protocol: str) -> Trace:
    result = attempt(world, place, bootstrap, protocol, exact=True)
    brokers = tuple(AdvertisedBroker(leg.node.id, leg.address) for leg in result.legs if leg.node)
    steps = tuple(step for leg in result.legs for step in _steps(leg, protocol, result))
    return Trace(
        place=place.short,
        bootstrap=bootstrap,
        outcome=result.outcome,
        verdict=result.why,
        steps=steps or result.ruling.steps,
        advice=tuple(dict.fromkeys(filter(None, _advice(world, place, protocol, result)))),
        metadata=Metadata(brokers) if result.entry else None,
        predicted=True,
        machines=_machines(world, place),
    )


def _steps(leg: Leg, protocol: str, result: Attempt) -> list[Step]:
    """A leg's last step, after those that it passes on the way."""
    last, dial = leg.last, leg.dial

    def passed(stage: Stage, ok: bool | None, detail: str) -> Step:
        return Step(stage, leg.address, ok, detail, last.broker)

    steps = [passed(Stage.RESOLVE, True, dial.resolved)] if dial.resolved else []
    steps.append(leg.doubtful_step or passed(Stage.CONNECT, True, dial.detail))
    if protocol.endswith("SSL"):
        steps.append(passed(Stage.TLS, None, words.CERTIFICATES_UNCHECKED))
    if protocol.startswith("SASL"):
        steps.append(passed(Stage.SASL, None, words.CREDENTIALS_UNCHECKED))
    if last.stage is Stage.METADATA and result.outcome is Outcome.LISTENER_MISSING:
        last = replace(last, ok=False, cause=result.ruling.cause)
    return [*(s for s in steps if _STAGES.index(s.stage) < _STAGES.index(last.stage)), last]


def _advice(world: World, place: Place, protocol: str, result: Attempt) -> Iterator[str]:
    node = result.culprit
    if node and (refusal := node.refusal):
        origin, remedy = refusal.origin or node.service.origin, refusal.remedy
        yield words.REMEDY_AT.format(origin=origin, remedy=remedy or refusal.rule.remedy)
        return
    yield result.remedy
    if result.outcome is Outcome.CANNOT_TELL and "kubectl" not in result.remedy:
        yield world.network.would_tell((node or next(iter(world.nodes.values()))).service)
    if result.outcome is Outcome.OK:
        yield from _cautions(world, protocol, result)
        return
    if node and result.listener and (at := _entry(node, result.listener)):
        yield words.DECIDED_AT.format(
            origin=at, setting=at.name or words.THIS_ENTRY, listener=result.listener
        )
    if alternatives := list(_alternatives(world, place, protocol)):
        yield from alternatives
    elif result.outcome is not Outcome.CANNOT_TELL:
        yield words.NOTHING_WORKS.format(place=label(place))
    elif not result.remedy:
        yield ASK_DOCTOR


def _entry(node: Node, listener: str) -> Origin | None:
    return node.broker.entries.get(listener) or node.broker.origin(ADVERTISED, LISTENERS)


def _cautions(world: World, protocol: str, result: Attempt) -> Iterator[str]:
    if leg := result.crossed:
        remedy = CROSSED_LISTENERS.remedy
        yield words.CROSSED.format(address=leg.address, detail=leg.dial.detail, remedy=remedy)
    used = (leg.node.name for leg in result.legs if leg.node)
    if cut := next((name for name in used if name in world.cut_off), None):
        yield words.CUT_OFF.format(broker=cut, why=world.cut_off[cut][1])
    if protocol != "PLAINTEXT":
        yield words.DOCTOR_CHECKS


def _alternatives(world: World, place: Place, protocol: str) -> Iterator[str]:
    for cluster in world.clusters:
        for name, listener in {e.name: e for n in cluster for e in n.client_listeners}.items():
            found, theirs = cell(world, place, cluster, name), listener.protocol
            if found.outcome is Outcome.OK:
                works = words.WORKS if theirs == protocol else words.WORKS_WITH
                yield works.format(place=label(place), address=found.address, protocol=theirs)


def _machines(world: World, place: Place) -> tuple[Machine, ...]:
    machines = [Machine(HOST_MACHINE, (HOST_MACHINE,))]
    if place == REMOTE:
        machines.append(Machine(REMOTE.short, ("outside",)))
    if place.is_pod:
        machines.append(Machine(place.short, world.network.subnets(place)))
    for service in world.deployment.services.values():
        if service.active or place == service.place:
            node = world.nodes.get(service.name)
            node_id = node.id if node and node.valid else None
            machines.append(Machine(service.name, world.network.subnets(service.place), node_id))
    return tuple(machines)
