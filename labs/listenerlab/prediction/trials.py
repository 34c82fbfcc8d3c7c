"""How each client in the input fares with its own settings."""

from collections.abc import Iterator
from typing import NamedTuple

from listenerlab.catalogue import predicted as words
from listenerlab.catalogue.unknowns import explained
from listenerlab.deployment import Client, Evidence, Need, Service
from listenerlab.kafka.bootstrap import DEFAULT_PORT, parse_bootstrap
from listenerlab.networks.network import End
from listenerlab.prediction.attempt import Attempt, Leg, attempt
from listenerlab.prediction.world import World
from listenerlab.trace import Address, Cause, Outcome, Ruling, Unknown, judge


class Trial(NamedTuple):
    service: Service
    client: Client
    attempt: Attempt

    @property
    def is_refused(self) -> bool:
        """Whether it has no address, or drops every one for what stands before `://`."""
        if not self.client.bootstrap:
            return True
        entries = (each.strip().rpartition("://")[0] for each in self.client.bootstrap.split(","))
        known = not Unknown.within(self.client.bootstrap)
        return bool(self.client.schemes) and known and not set(entries) & set(self.client.schemes)

    @property
    def outcome(self) -> Outcome:
        return Outcome.BOOTSTRAP_UNREACHABLE if self.is_refused else self.attempt.outcome


def trials(world: World) -> Iterator[Trial]:
    targets = _Targets(world)
    for service in world.deployment.services.values():
        for client in service.clients if service.active else ():
            runs_in = _worker(world, service, client.posted_to) if client.posted_to else service
            if runs_in and targets.include(runs_in, client):
                yield Trial(runs_in, client, _as_configured(world, runs_in, client))


def _worker(world: World, sender: Service, address: Address) -> Service | None:
    return world.deployment.services.get(world.network.dial(sender.place, address).service or "")


class _Targets:
    """Tells a bootstrap address from any other HOST:PORT, by where it aims."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.names: set[str] = set()
        self.ports = {DEFAULT_PORT}
        for node in world.nodes.values():
            bound = {each.port for each in node.client_listeners if each.port}
            self.names.update(
                [node.name.lower()], *(e.names for e in node.service.networks.values())
            )
            self.ports |= bound | {address.port for address in node.advertised.values()}
            self.ports.update(*(p.published[:1] for p in node.service.ports if p.target in bound))

    def include(self, service: Service, client: Client) -> bool:
        if client.evidence in (Evidence.NAME, Evidence.DEFAULT):
            return True
        if Unknown.within(client.bootstrap):
            return False
        return all(self._aims(service, client, each) for each in parse_bootstrap(client.bootstrap))

    def _aims(self, service: Service, client: Client, address: Address) -> bool:
        dial = self.world.network.dial(service.place, address)
        if dial.end in (End.OTHER, End.UNKNOWN) or address.is_wildcard:
            return False
        if address.port not in self.ports:
            return client.evidence is Evidence.HINT and address.host.lower() in self.names
        # On its own loopback, an application may be naming a port that it serves itself.
        its_own = not service.broker and any(p.target == address.port for p in service.ports)
        # A broker's own health check counts, but not that of an application with such a port.
        probes_itself = (
            client.needs is Need.SOCKET and client.is_health_check and not service.broker
        )
        return not (address.is_loopback and (its_own or probes_itself))


def _as_configured(world: World, service: Service, client: Client) -> Attempt:
    if not client.bootstrap:
        return Attempt(judge(()), "")
    if unknown := Unknown.within(client.bootstrap):
        why, remedy = explained(unknown)
        return Attempt(judge(()), f"{why}.", remedy=remedy)  # It has no address to take a step to.
    protocol = client.settings.security_protocol if client.settings.protocol_known else None
    result = attempt(world, service.place, parse_bootstrap(client.bootstrap), protocol)
    if result.outcome is not Outcome.OK and _is_enough(world, result, client.needs):
        return Attempt(Ruling(Outcome.OK), words.ENOUGH, result.legs, result.entry)
    return result


def _is_enough(world: World, result: Attempt, needs: Need) -> bool:
    if needs is Need.SOCKET:
        return any(leg.dial.socket and not leg.node for leg in result.legs)
    if needs is Need.METADATA:
        return bool(result.entry)
    return needs is Need.ONE_BROKER and any(_answers(world, leg) for leg in result.legs)


def _answers(world: World, leg: Leg) -> bool:
    """Before Kafka 4.4, a broker also answers a request that was meant for another (KIP-1242)."""
    if leg.last.cause is Cause.OTHER_BROKER:
        return world.reached(leg.dial)[0].config.version < (4, 4)
    return bool(leg.node and leg.works)
