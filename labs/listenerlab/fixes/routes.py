"""Guesses at how to open a way from a place to running brokers. Each is tried before it is told."""

from collections.abc import Callable, Iterator

from listenerlab.catalogue import fixes as words
from listenerlab.catalogue.text import label
from listenerlab.fixes.changes import (
    Append,
    Change,
    Plan,
    Replace,
    assign,
    extend,
    swap,
    written_at,
)
from listenerlab.kafka import keys
from listenerlab.kafka.keys import ADVERTISED, LISTENERS, MAP
from listenerlab.prediction.node import Node
from listenerlab.prediction.world import World
from listenerlab.trace import HOST, REMOTE, Address, Place, Unknown


class Router:
    """Plans for one place and one cluster."""

    def __init__(self, world: World, place: Place, cluster: list[Node]) -> None:
        self.world = world
        self.place = place
        self.brokers = [node for node in cluster if node.is_broker]
        self.owner = world.network.owner(place)
        self.container = world.network.programs.get(self.owner)
        ports = (port for each in world.deployment.services.values() for port in each.ports)
        self.taken = {number for port in ports for number in port.published}
        self.taken |= {
            each.port or 0
            for node in world.nodes.values()
            for each in node.listeners
            if not node.service.networks
        }

    def mend(self, name: str) -> Iterator[Plan]:
        """Ways to make an existing listener work from the place."""

        def plan(summary: str, *steps: Callable[[Node, str], list[Change]]) -> Plan:
            holders = (node for node in self.brokers if node.listener(name))
            return Plan(
                summary, [c for node in holders for step in steps for c in step(node, name)]
            )

        publish = words.PUBLISH.format(name=name)
        advertise = words.READVERTISE.format(name=name, place=label(self.place))
        yield plan(advertise, self._advertise)
        yield plan(publish, self._publish)
        yield plan(words.UNBIND.format(name=name), self._unbind)
        for summary, step in ((publish, self._publish), (advertise, self._advertise)):
            yield plan(words.AND_UNBIND.format(summary=summary, name=name), step, self._unbind)
        lacking = [node for node in self.brokers if not node.listener(name)]
        if like := next(filter(None, (node.listener(name) for node in self.brokers)), None):
            changes = [
                c for n in lacking for c in self._add(n, name, like.port or 0, like.protocol)[0]
            ]
            yield Plan(words.ON_EVERY_BROKER.format(name=name), changes)

    def new_listener(self) -> Iterator[Plan]:
        first = self.brokers[0]
        if not (
            self._host(first) and all(e.protocol == "PLAINTEXT" for e in first.client_listeners)
        ):
            return  # We would not put a plaintext listener beside secured ones.
        used = [each for node in self.brokers for each in node.listeners]
        base = {HOST: "HOST", REMOTE: "EXTERNAL"}.get(self.owner, "DOCKER")
        name = next(
            n
            for n in (base, *(f"{base}{i}" for i in range(2, 999)))
            if all(e.name != n for e in used)
        )
        port = next(
            p
            for p in range(19092, 65000, 100)
            if p not in self.taken and all(e.port != p for e in used)
        )
        # A broker that was closed to other machines stays so, if that can be done.
        closed = all(e.address.is_loopback for e in first.client_listeners) and self.owner != REMOTE
        taken = set(self.taken)
        for host in ("localhost", "") if closed and not first.service.networks else ("",):
            self.taken = set(taken)
            added = [self._add(node, name, port, "PLAINTEXT", host) for node in self.brokers]
            summary = words.NEW_LISTENER.format(place=label(self.place), address=added[0][1])
            yield Plan(summary, [c for changes, _ in added for c in changes], str(added[0][1]))

    def _add(
        self, node: Node, name: str, port: int, protocol: str, host: str = ""
    ) -> tuple[list[Change], Address]:
        if not node.service.networks:
            port = self._free(port)
        address, changes = self._way(node, port)
        if (
            written_at(node, LISTENERS)
            or not node.config.raw(LISTENERS)
            or not written_at(node, ADVERTISED)
        ):
            host = "0.0.0.0" if node.broker.is_redpanda else host
            changes += extend(node, LISTENERS, f"{name}://{host}:{port}")
        changes += extend(node, ADVERTISED, f"{name}://{address}")
        if name not in node.config.protocols:
            changes += extend(node, MAP, f"{name}:{protocol}")
        return changes, address

    def _free(self, port: int) -> int:
        while port in self.taken:
            port += 1
        self.taken.add(port)
        return port

    def _beside(self, node: Node) -> bool:
        return bool(self.container and self.container.is_beside(node.service))

    def _host(self, node: Node) -> str | None:
        """How the place would name the broker's container, or else its machine."""
        if self._beside(node):
            return node.service.dns_name
        if self.owner == HOST:
            return "localhost"
        network = self.world.network
        names = network.names_for_host(self.container) if self.container else ()
        host = next(iter(names), network.host_address)
        return None if Unknown.as_host(host) else host

    def _way(self, node: Node, port: int) -> tuple[Address, list[Change]]:
        """The place's address for a bound port, and what it takes to open it."""
        host = self._host(node) or "localhost"
        if self._beside(node) or not node.service.networks:
            return Address(host, port), []
        for each in node.service.ports:
            if each.target == port and len(each.published) == 1:
                return Address(host, each.published[0]), []
        outer = self._free(port)
        return Address(host, outer), [self._port(node, outer, port)]

    def _port(self, node: Node, outer: int, inner: int) -> Append:
        # The host alone is to be let in, unless the client is elsewhere.
        only_on = "127.0.0.1:" if self.owner == HOST else ""
        return Append(node.name, "ports", f"{only_on}{outer}:{inner}")

    def _advertise(self, node: Node, name: str) -> list[Change]:
        bound = node.listener(name)
        if not (bound and bound.port and self._host(node)) or self._arrives(node, name):
            return []
        address, changes = self._way(node, bound.port)
        told = node.config.advertised_as(name)
        if not told:
            return changes + extend(node, ADVERTISED, f"{name}://{address}")
        if self._arrives(node, name, Address(told.host, address.port)):
            address = Address(told.host, address.port)
        if not node.config.raw(ADVERTISED) and node.config.raw(keys.LEGACY[0]):
            if address.host != told.host:
                changes += assign(node, keys.LEGACY[0], address.host)
            if address.port != told.port:
                changes += assign(node, keys.LEGACY[1], str(address.port))
            return changes
        return changes + swap(node, ADVERTISED, told.text, told.moved(address.host, address.port))

    def _arrives(self, node: Node, name: str, address: Address | None = None) -> bool:
        address = address or node.advertised.get(name)
        dial = self.world.network.dial(self.place, address) if address and address.host else None
        return bool(
            dial and dial.socket and (dial.socket.service, dial.socket.name) == (node.name, name)
        )

    def _publish(self, node: Node, name: str) -> list[Change]:
        bound, told = node.listener(name), node.advertised.get(name)
        if not (bound and bound.port and told and node.service.networks) or self._arrives(
            node, name
        ):
            return []
        for each in node.service.ports:
            if told.port in each.published and each.target != bound.port:
                return [Replace(each.origin, str(each.target), str(bound.port))]
            if each.target == bound.port and not each.published:
                return [Replace(each.origin, str(each.target), f"{told.port}:{bound.port}")]
            if told.port in each.published:
                return []
        return [self._port(node, told.port, bound.port)]

    def _unbind(self, node: Node, name: str) -> list[Change]:
        bound = node.listener(name)
        if not bound or bound.host in ("", "0.0.0.0"):
            return []
        changes = swap(node, LISTENERS, bound.text, bound.moved("0.0.0.0", bound.port))
        if not node.config.raw(ADVERTISED):
            changes += swap(node, ADVERTISED, bound.text, bound.text)
        return changes
