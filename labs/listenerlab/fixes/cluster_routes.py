"""Guesses at how to open a way to brokers in Kubernetes, where all of them share one template."""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from listenerlab.catalogue import fixes as words
from listenerlab.catalogue.text import label
from listenerlab.fixes.changes import (
    AddObject,
    Change,
    Expose,
    Plan,
    Put,
    Reword,
    extend,
    swap,
    written_at,
)
from listenerlab.fixes.routes import Router
from listenerlab.kafka.keys import ADVERTISED, LISTENERS, MAP
from listenerlab.networks.cluster import NODE_PORTS, KubeService, Pod, ServicePort
from listenerlab.networks.kubernetes import KubernetesNetwork
from listenerlab.prediction.node import Node
from listenerlab.prediction.world import World
from listenerlab.readers.kubernetes.objects import objects_in
from listenerlab.readers.kubernetes.workloads import POD_INDEX_LABEL, POD_NAME_LABEL
from listenerlab.trace import HOST, REMOTE, Place
from listenerlab.trace.unknown import node_of

_SERVICE = """\
apiVersion: v1
kind: Service
metadata:
  name: {name}
  namespace: {namespace}
spec:
  {kind}
  selector:
    {selector}
  ports:
    - {port}"""


class _Address(NamedTuple):
    """As it is written in the template, and what has to be added for it to hold."""

    host: str
    port: str
    changes: list[Change]


class ClusterRouter(Router):
    def __init__(self, world: World, place: Place, cluster: list[Node]) -> None:
        super().__init__(world, place, cluster)
        assert isinstance(world.network, KubernetesNetwork)
        self.network = world.network
        # An operator writes its brokers' settings itself.
        self.brokers = [each for each in self.brokers if each.broker.dialect != "strimzi"]

    def _pod(self, node: Node) -> Pod:
        return self.network.pods[self.network.owner(node.place)]

    def mend(self, name: str) -> Iterator[Plan]:
        holders = [node for node in self.brokers if node.listener(name) and name in node.advertised]
        if not holders:
            return
        unbinding = [change for node in holders for change in self._unbind(node, name)]
        outside = self.place in (HOST, REMOTE)
        for plan in self._to_outside(holders, name) if outside else self._to_pods(holders, name):
            yield plan
            if unbinding:
                summary = words.AND_UNBIND.format(summary=plan.summary, name=name)
                yield Plan(summary, plan.changes + unbinding, plan.bootstrap)
        yield Plan(words.UNBIND.format(name=name), unbinding)

    def new_listener(self) -> Iterator[Plan]:
        """Opening a cluster to the outside is for its owner to decide."""
        return iter(())

    # For pods

    def _to_pods(self, holders: list[Node], name: str) -> Iterator[Plan]:
        completed: list[Change] = []
        for node in holders:
            host, at = node.advertised[name].host.lower(), written_at(node, ADVERTISED)
            if at and (meant := self.network.dns.anywhere(host)):
                suffix, added = self._portable(node, meant.full_name.removeprefix(host))
                completed += [*added, Reword(at, name, suffix=suffix)]
        yield Plan(words.FULL_NAME.format(name=name), completed)
        own = [(node, self._own_name(node, name, len(holders) == 1)) for node in holders]
        changes: list[Change] = []
        for node, address in ((node, address) for node, address in own if address):
            host, added = self._portable(node, address.host)
            changes += added + self._advertising(node, name, address._replace(host=host))
        yield Plan(words.READVERTISE.format(name=name, place=label(self.place)), changes)

    def _own_name(self, node: Node, name: str, alone: bool) -> _Address | None:
        pod, port = self._pod(node), _port(node, name)
        fronts = self.network.routing.fronts(pod, port) if alone else ()
        through = next((_Address(each.full_name, str(e.port), []) for each, e in fronts), None)
        is_named = f"{pod.subdomain}.{pod.namespace}" in self.network.routing.services
        if pod.subdomain and pod.ordinal is not None and (is_named or not through):
            reference, changes = self._reference(node, pod.hostname, "POD_NAME", "metadata.name")
            if not is_named:
                shared = {k: v for k, v in pod.labels.items() if v not in (pod.hostname, "")}
                shared.pop(POD_INDEX_LABEL, None)
                text = _service(pod, pod.subdomain, "clusterIP: None", shared, f"port: {port}")
                changes.append(AddObject(node.service.origin, text))
            return _Address(
                reference + pod.full_name.removeprefix(pod.hostname), str(port), changes
            )
        return through

    # For clients outside

    def _to_outside(self, holders: list[Node], name: str) -> Iterator[Plan]:
        """Only through a NodePort Service that is there already. Others keep their way in."""
        first = holders[0]
        fronts = (
            e for n in holders for e in self.network.routing.fronts(self._pod(n), _port(n, name))
        )
        opened = list({e[1].origin: e for e in fronts if e[0].type == "NodePort"}.values())
        if not opened:
            return
        if name != first.config.inter_broker[0]:
            changes = [
                change
                for node, address in self._node_ports(holders, opened, _port(first, name))
                for change in self._advertising(node, name, address)
            ]
            yield Plan(words.AT_NODE_PORTS.format(name=name), changes)
        elif all(node.config.protocols[name] == "PLAINTEXT" for node in holders):
            yield from self._apart(holders, name, opened)

    def _apart(
        self, holders: list[Node], name: str, opened: list[tuple[KubeService, ServicePort]]
    ) -> Iterator[Plan]:
        """The brokers keep their listener, and the NodePort leads to a new one."""
        used = [each for node in self.brokers for each in node.listeners]
        new = next(
            n for n in ("EXTERNAL", "OUTSIDE", "NODEPORT", "") if all(e.name != n for e in used)
        )
        port = next(p for p in count(9094) if all(each.port != p for each in used))
        changes: list[Change] = [_put(*each, "targetPort", port) for each in opened]
        for node, (host, outer, more) in self._node_ports(holders, opened, port):
            changes += more + _beside(node, ADVERTISED, name, f"{new}://{host}:{outer}")
            if written_at(node, LISTENERS) or not node.config.raw(LISTENERS):
                changes += _beside(node, LISTENERS, name, f"{new}://:{port}")
            changes += extend(node, MAP, f"{new}:PLAINTEXT")
        if new:
            yield Plan(words.LISTENER_FOR_NODE_PORT.format(name=new), changes)

    def _node_ports(
        self, holders: list[Node], opened: list[tuple[KubeService, ServicePort]], port: int
    ) -> Iterator[tuple[Node, _Address]]:
        """Each broker's own node port, from a Service that is made for it if it has none."""
        taken = {e.node_port for each in self.network.cluster.services for e in each.ports}
        tens = next(n for n in range(3010, 3276) if taken.isdisjoint(range(n * 10, n * 10 + 10)))
        own: dict[Node, int] = {}
        changes: list[Change] = []
        for node in holders:
            pod = self._pod(node)
            number = tens * 10 + (pod.ordinal or 0)
            front = next((e for e in opened if self.network.dns.selected[e[0].key] == [pod]), None)
            own[node] = (front and front[1].node_port) or number
            if front and not front[1].node_port:
                changes.append(_put(*front, "nodePort", number))
            elif not front and pod.ordinal is not None and number in NODE_PORTS:
                ports, selector = (
                    f"port: {port}\n      nodePort: {number}",
                    {POD_NAME_LABEL: pod.hostname},
                )
                text = _service(pod, f"{pod.hostname}-outside", "type: NodePort", selector, ports)
                changes.append(AddObject(node.service.origin, text))
        for node, number in own.items():
            pod, host, more = self._pod(node), self.world.host_address, list(changes)
            if not host:
                host, added = self._reference(node, node_of(pod.name), "HOST_IP", "status.hostIP")
                more += added
            written = str(number)
            if sum(self._pod(each).workload == pod.workload for each in holders) > 1:
                field = f"\"metadata.labels['{POD_INDEX_LABEL}']\""
                index, added = self._reference(node, str(pod.ordinal), "POD_INDEX", field)
                written, more = written.removesuffix(str(pod.ordinal)) + index, more + added
            yield node, _Address(host, written, more)

    # In the template

    def _reference(self, node: Node, value: str, name: str, field: str) -> tuple[str, list[Change]]:
        """How to write a variable that has this value, and what it takes to define one."""
        at = written_at(node, ADVERTISED)
        line = self.world.deployment.inputs.texts[at.file].split("\n")[at.line - 1] if at else ""
        in_shell = bool(at and line.startswith(f"{at.name}=", at.column))
        kin = [e for e in self.brokers if self._pod(e).workload == self._pod(node).workload]
        for key, (known, origin) in node.service.environment.items():
            # A value that every replica has may be the same only by chance.
            varies = len({each.service.environment.get(key) for each in kin}) == len(kin)
            above = origin and (
                not at or origin[:2] < at[:2] or (in_shell and origin.file != at.file)
            )
            if known == value and above and (varies or not value.isdigit()):
                return f"${{{key}}}" if in_shell else f"$({key})", []
        name = name if name not in node.service.environment else f"THIS_{name}"
        return f"${{{name}}}" if in_shell else f"$({name})", [Expose(node.name, name, field)]

    def _portable(self, node: Node, host: str) -> tuple[str, list[Change]]:
        """A manifest that names no namespace may be applied in any, so none is written into it."""
        at, namespace = node.service.origin, self._pod(node).namespace
        objects = objects_in(self.world.deployment.inputs.texts[at.file], at.file)
        if f".{namespace}.svc" not in host or any(e.namespace for e in objects):
            return host, []
        reference, added = self._reference(node, namespace, "POD_NAMESPACE", "metadata.namespace")
        return host.replace(f".{namespace}.svc", f".{reference}.svc"), added

    def _advertising(self, node: Node, name: str, address: _Address) -> list[Change]:
        host, port, changes = address
        told = node.config.advertised_as(name)
        if at := written_at(node, ADVERTISED):
            return [*changes, Reword(at, name, host=host, port=port)]
        return changes + (
            swap(node, ADVERTISED, told.text, f"{name}://{host}:{port}") if told else []
        )


def _port(node: Node, name: str) -> int:
    listener = node.listener(name)
    return (listener and listener.port) or 0


def _beside(node: Node, key: str, name: str, entry: str) -> list[Change]:
    """A new entry after that of the listener `name`, which stays as it is written."""
    if at := written_at(node, key):
        return [Reword(at, name, after=f",{entry}")]
    return extend(node, key, entry)


def _put(service: KubeService, entry: ServicePort, key: str, value: int) -> Put:
    return Put(service.origin, ("spec", "ports", service.ports.index(entry), key), str(value))


def _service(pod: Pod, name: str, kind: str, selector: dict[str, str], port: str) -> str:
    labels = "\n    ".join(f'{key}: "{value}"' for key, value in selector.items())
    return _SERVICE.format(
        name=name, namespace=pod.namespace, kind=kind, selector=labels, port=port
    )
