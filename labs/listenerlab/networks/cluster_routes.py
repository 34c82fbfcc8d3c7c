"""Where a connection goes once it has reached a Service, a node, a balancer or a forward."""

from collections.abc import Callable, Iterator

from listenerlab.catalogue import manifests as words
from listenerlab.catalogue.text import listed
from listenerlab.networks.cluster import (
    NODE_PORTS,
    PODS,
    Cluster,
    KubeService,
    Pod,
    Route,
    ServicePort,
)
from listenerlab.networks.cluster_dns import ClusterDns
from listenerlab.networks.host import LOOPBACK
from listenerlab.networks.network import Dial, End
from listenerlab.trace import Address, Unknown
from listenerlab.trace.unknown import MACHINE_ADDRESS, Gap, balancer_of, node_of

OUTSIDE_NAME = "outside"
_TLS_PORT = 443

Front = tuple[KubeService, ServicePort]


class Routing:
    """`in_pod` says who answers on a port of a pod's interface on some subnet."""

    def __init__(
        self,
        cluster: Cluster,
        dns: ClusterDns,
        in_pod: Callable[[str, str, int], Dial],
    ) -> None:
        self._cluster, self._selected = cluster, dns.selected
        self._in_pod = in_pod
        self._pods = {pod.name: pod for pod in cluster.pods}
        self.services = {service.key: service for service in cluster.services}
        self._open = [(s, port) for s in cluster.services if s.has_node_ports for port in s.ports]

    # Inside the cluster

    def at_pod(self, name: str, port: int) -> Dial:
        return self._in_pod(name, PODS, port)

    def at_named_pod(self, name: str, port: int) -> Dial:
        """At the address that DNS gives for the pod, which it may do only once that is ready."""
        pod = self._pods[name]
        service = self.services[f"{pod.subdomain}.{pod.namespace}"]
        return self.at_pod(name, port)._replace(needs_ready=not service.publishes_not_ready)

    def at_each_pod(self, key: str, port: int) -> Dial:
        """A headless Service hands out its pods' addresses, and so maps no port."""
        service = self.services[key]
        if not service.selector:
            return _by_hand(service)
        dials = [self.at_pod(pod.name, port) for pod in self._selected[key]]
        dial = _one_of(service, dials, client_tries_all=True)
        if dial.end is End.REFUSED and any(e.port == port != e.target for e in service.ports):
            return dial._replace(remedy=words.HEADLESS_MAPS_NOTHING_REMEDY)
        return dial._replace(needs_ready=not service.publishes_not_ready)

    def at_cluster_ip(self, key: str, port: int) -> Dial:
        service = self.services[key]
        if entry := next((each for each in service.ports if each.port == port), None):
            return self._through(service, entry)
        return Dial(End.NO_ROUTE, words.NO_SUCH_PORT.format(service=service.name, port=port))

    def _through(self, service: KubeService, entry: ServicePort, on_node_of: str = "") -> Dial:
        if not service.selector:
            return _by_hand(service)
        pods = self._selected[service.key]
        if not pods:
            detail = words.NO_PODS.format(service=service.name)
            return Dial(End.REFUSED, detail, remedy=words.NO_PODS_REMEDY)
        ends = [(pod, port) for pod in pods if (port := target_in(pod, entry))]
        if not ends:
            detail = words.NO_SUCH_PORT_NAME.format(service=service.name, name=entry.target)
            return Dial(End.REFUSED, detail, pods[0].name)
        near = [each for each in ends if service.local and each[0].name == on_node_of]
        dial = _one_of(service, [self.at_pod(pod.name, port) for pod, port in near or ends])
        if near and len(ends) > 1 and not near[0][0].alone:
            dial = dial._replace(doubt=words.MAY_SHARE_A_NODE, remedy=words.SHARE_A_NODE_REMEDY)
        return dial._replace(needs_ready=not service.publishes_not_ready)

    # From outside

    def at_node(self, pod: str, port: int) -> Dial:
        """At the node of `pod`, or at any node if that is empty."""
        for service, entry in self._open:
            if entry.node_port == port:
                return self._through(service, entry, pod)
        hosted = [(each, self._host_port(each, port)) for each in self._cluster.pods]
        hosted = [(each, inner) for each, inner in hosted if inner]
        near = [pair for pair in hosted if pair[0].name == pod]
        if dials := [self.at_pod(each.name, inner) for each, inner in near or hosted]:
            return dials[0]._replace(rivals=tuple(dials[1:]))
        maybe = self._may_have(port) if not pod else self._picked(port)
        return maybe or Dial(End.REFUSED, words.NO_NODE_PORT.format(port=port))

    def _host_port(self, pod: Pod, port: int) -> int:
        if pod.host_network and self._in_pod(pod.name, PODS, port).socket:
            return port
        return pod.host_ports.get(port, 0)

    def _picked(self, port: int) -> Dial | None:
        fronts = [each for each in self._open if not each[1].node_port and port in NODE_PORTS]
        fronts = [each for each in fronts if each[0].type == "NodePort"] or fronts
        return self._guess(fronts, words.PICKED_PORT, words.PICKED_PORT_REMEDY)

    def _may_have(self, port: int) -> Dial | None:
        """An address that was taken for a node's may be a balancer's, and in k3s it is both."""
        balanced = (each for each in self._open if each[0].type == "LoadBalancer")
        fronts = [each for each in balanced if each[1].port == port]
        return self._guess(fronts, words.MAY_BE_BALANCER, words.BALANCER_REMEDY) or self._picked(
            port
        )

    def _guess(self, fronts: list[Front], doubt: str, remedy: str) -> Dial | None:
        """Of several that it may be, the Service for most pods is the one to bootstrap at."""
        dials = [(service, self._through(service, entry)) for service, entry in fronts]
        dials.sort(key=lambda each: (not each[1].socket, -len(each[1].rivals)))
        if not dials:
            return None
        service, dial = dials[0]
        facts = {"service": service.name, "namespace": service.namespace}
        dial = dial._replace(doubt=doubt.format(**facts), remedy=remedy.format(**facts))
        ends = {each.socket.name for _, each in dials if each.socket}
        return dial._replace(is_guess=True) if len(ends) == 1 else dial.undecided()

    def at_balancer(self, key: str, port: int) -> Dial:
        return _doubted(self.at_cluster_ip(key, port), self.services[key])

    def is_named(self, host: str) -> bool:
        """Whether the manifests give a balancer or a route this name or address."""
        named = any(host in (*each.given, *each.wanted) for each in self._cluster.services)
        return named or any(each.host == host for each in self._cluster.routes)

    def at_outside_name(self, host: str, port: int) -> Dial:
        owners = [each for each in self._cluster.services if host in (*each.given, *each.wanted)]
        # Balancers may share an address.
        for service in sorted(owners, key=lambda e: all(p.port != port for p in e.ports)):
            dial = self.at_cluster_ip(service.key, port)
            return dial if host in service.given else _doubted(dial, service)
        if route := next((each for each in self._cluster.routes if each.host == host), None):
            return self._routed(route, port)
        remedy = words.WHOSE_REMEDY.format(host=host)
        dial = self.at_node("", port)
        if dial.is_guess or (dial.end is End.UNKNOWN and dial.remedy):
            return dial
        dial = dial._replace(doubt=words.WHOSE.format(host=host), remedy=remedy)
        return dial._replace(is_guess=True) if dial.socket else dial.undecided()

    def _routed(self, route: Route, port: int) -> Dial:
        service, entry = self._behind(route) or (None, None)
        doubt = words.ROUTE_OPEN.format(host=route.host)
        remedy = words.ROUTE_REMEDY.format(namespace=route.service.partition(".")[2])
        if port not in (80, _TLS_PORT) or not (service and entry):
            return Dial(End.UNKNOWN, doubt, remedy=remedy)
        if port != _TLS_PORT or not route.passes_through:
            return Dial(End.OTHER, words.SPEAKS_HTTP, remedy=words.SPEAKS_HTTP_REMEDY)
        return self._through(service, entry)._replace(doubt=doubt, remedy=remedy)

    def _behind(self, route: Route) -> Front | None:
        service = self.services.get(route.service)
        for entry in service.ports if service else ():
            if service and route.port in (0, entry.port, entry.name, entry.target):
                return service, entry
        return None

    def on_the_laptop(self, ip: str, port: int) -> Dial:
        at_the_port = [each for each in self._cluster.forwards if each.local == port]
        for forward in at_the_port:
            if forward.takes(ip):
                # The runtime dials the pod's own loopback, and no Service or policy has a say.
                dials = [self._in_pod(pod, LOOPBACK, inner) for pod, inner in forward.ends]
                text = words.FORWARDED_TO_ONE if len(dials) > 1 else words.FORWARDED
                dials = [
                    each._replace(detail=text.format(target=forward.target, detail=each.detail))
                    for each in dials
                ]
                return _any_of(dials, words.FORWARD_MAY_MISS.format(target=forward.target))
        dial = self.at_node("", port)
        if dial.socket and not (self._cluster.forwards and dial.is_guess):
            return dial._replace(doubt=words.ON_LOCALHOST, remedy=words.ON_LOCALHOST_REMEDY)
        if at_the_port:
            hosts = listed([each.host for each in at_the_port])
            detail = words.FORWARDED_ELSEWHERE.format(port=port, hosts=hosts)
            return Dial(End.REFUSED, detail, remedy=words.FORWARDED_ELSEWHERE_REMEDY)
        detail = words.NOTHING_FORWARDED.format(port=port)
        return Dial(End.REFUSED, detail, remedy=words.NOTHING_FORWARDED_REMEDY)

    # The other way round

    def fronts(self, pod: Pod, port: int) -> Iterator[Front]:
        """The ports of Services that lead to a port of a pod."""
        for service in self._cluster.services:
            if service.selects(pod) and service.type == "Headless":
                yield service, ServicePort(port, port, service.origin)
            elif service.selects(pod):
                yield from ((service, e) for e in service.ports if target_in(pod, e) == port)

    def doors(self, pod: Pod, port: int, node: str) -> Iterator[Address]:
        """The addresses that lead there from outside."""
        node = node_of(pod.name) if node == str(MACHINE_ADDRESS) else node
        fronts = sorted(self.fronts(pod, port), key=lambda e: -len(self._selected[e[0].key]))
        for service, entry in fronts:
            hosts = [*service.given, *service.wanted]
            if service.type == "LoadBalancer" and not hosts:
                hosts.append(balancer_of(service.key))
            if entry.node_port:
                yield Address(node, entry.node_port)
            elif service.type == "NodePort":
                yield Address(str(Unknown(Gap.NODE_PORT, service.key)), entry.port)
            yield from (Address(host, entry.port) for host in hosts)
        for route in self._cluster.routes:
            if self._behind(route) in fronts:
                yield Address(route.host, _TLS_PORT)
        outer = [port] if pod.host_network else [n for n, e in pod.host_ports.items() if e == port]
        yield from (Address(node, number) for number in outer)


def target_in(pod: Pod, entry: ServicePort) -> int | None:
    """A pod that lacks a port of the name is no endpoint."""
    return entry.target if isinstance(entry.target, int) else pod.ports.get(entry.target)


def _one_of(service: KubeService, dials: list[Dial], client_tries_all: bool = False) -> Dial:
    text = words.THROUGH_ANY if sum(bool(e.socket) for e in dials) > 1 else words.THROUGH
    told = [e._replace(detail=text.format(service=service.name, detail=e.detail)) for e in dials]
    if client_tries_all:
        told = [each for each in told if each.end is not End.REFUSED] or told
    return _any_of(told, words.MAY_MISS.format(service=service.name))


def _any_of(dials: list[Dial], if_they_differ: str) -> Dial:
    first, *others = sorted(dials, key=lambda each: (not each.socket, each.end is not End.UNKNOWN))
    listeners = {each.socket and each.socket.name for each in dials}
    if len(listeners) > 1:
        first = first._replace(doubt=if_they_differ, remedy=words.MAY_MISS_REMEDY)
    return first._replace(rivals=tuple(others))


def _by_hand(service: KubeService) -> Dial:
    facts = {"service": service.name, "namespace": service.namespace}
    remedy = words.NO_SELECTOR_REMEDY.format(**facts)
    return Dial(End.UNKNOWN, words.NO_SELECTOR.format(**facts), remedy=remedy)


def _doubted(dial: Dial, balancer: KubeService) -> Dial:
    facts = {"service": balancer.name, "namespace": balancer.namespace}
    doubt, remedy = words.BALANCER_OPEN.format(**facts), words.BALANCER_REMEDY.format(**facts)
    return dial._replace(doubt=doubt, remedy=remedy) if dial.socket else dial
