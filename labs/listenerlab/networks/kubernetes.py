"""Pods in a cluster, by the rules of CoreDNS and kube-proxy.

`host` and `remote` are both outside the cluster. Only `host` has the port-forwards.
"""

from collections.abc import Hashable, Iterator, Sequence

from listenerlab.catalogue import manifests as words
from listenerlab.catalogue import networks as plain
from listenerlab.networks import names
from listenerlab.networks.cluster import PODS, Cluster, KubeService, Pod, searches_in
from listenerlab.networks.cluster_dns import ClusterDns
from listenerlab.networks.cluster_routes import OUTSIDE_NAME, Routing
from listenerlab.networks.host import OUTSIDE, HostNetwork
from listenerlab.networks.layout import Layout, Program
from listenerlab.networks.network import Binding, Dial, End, Interface, Resolution
from listenerlab.trace import HOST, REMOTE, Address, Place, Unknown
from listenerlab.trace.address import ip_version
from listenerlab.trace.unknown import Gap, address_of

# Besides a program, these can own an interface. `Routing` has a method for each.
_SERVICE, _HEADLESS, _BY_NAME = "service's address", "service's pods", "pod's record"
_NODE, _BALANCER, _NODE_PORT = "node", "balancer", "picked port"
_FROM_OUTSIDE = {
    Gap.NODE_ADDRESS: (_NODE, words.A_NODE),
    Gap.BALANCER: (_BALANCER, words.A_BALANCER),
    Gap.NODE_PORT: (_NODE_PORT, words.A_NODE),
}
_FRONTS = ("ClusterIP", "Headless", "NodePort", "LoadBalancer", "ExternalName")  # for a pod to dial
_MOST_ALIASES = 8


class KubernetesNetwork(HostNetwork):
    assumption = words.ASSUMPTION
    host_assumption = words.NODE_ADDRESS
    sharing_remedy = words.SHARING_REMEDY
    has_front_doors = True

    def __init__(
        self, programs: Sequence[Program], layout: Layout, host_address: str | None
    ) -> None:
        super().__init__(programs, layout, host_address)
        self.cluster = layout.cluster or Cluster()
        self.dns = ClusterDns(self.cluster)
        self.pods = {Place.service(pod.name): pod for pod in self.cluster.pods}
        self.routing = Routing(self.cluster, self.dns, self._in_pod)
        self._has_policies = any(pod.admitted for pod in self.cluster.pods) or self.cluster.confined
        homes = (self.pod_of(each.place) for each in programs if each.listens)
        self._homes = list(dict.fromkeys(pod.namespace for pod in homes if pod))

    def pod_of(self, place: Place) -> Pod | None:
        return self.pods.get(self.owner(place))

    def _in_pod(self, pod: str, subnet: str, port: int) -> Dial:
        return super().answer(Interface(Place.service(pod), subnet), port)

    # Binding

    def _bind(self, place: Place, host: str) -> tuple[tuple[Interface, ...] | None, Binding]:
        pod = self.pods[self.owner(place)]
        own = {Place(_BY_NAME, pod.name), *([Place(_NODE, pod.name)] if pod.host_network else [])}
        own |= {Place(_HEADLESS, key) for key, pods in self.dns.selected.items() if pods == [pod]}
        if any(each.owner in own for each in self._look_up(place, host).interfaces):
            return (Interface(self.owner(place), PODS),), Binding(True)
        return super()._bind(place, host)

    def _foreign_binding(self, owner: Place, host: str, found: Resolution) -> Binding | None:
        if found.end is End.UNRESOLVED and not found.interfaces:
            return Binding(False, plain.UNRESOLVED_THERE.format(host=host))
        if self.pods[owner].host_network or (found.end is End.UNKNOWN and "." not in host):
            return Binding(None, words.MAY_BE_ITS_OWN)
        return Binding(False, words.NOT_THE_PODS.format(host=host))

    # Names and addresses

    def resolve(self, place: Place, host: str) -> Resolution:
        name, owner = host.lower(), self.owner(place)
        if name.rstrip(".") in names.LOCALHOST or ip_version(name):
            return super().resolve(place, host)
        unknown = Unknown.as_host(name)
        if name == self.host_address.lower():
            return self._the_host(owner, OUTSIDE, name)
        if unknown and str(unknown) == name and unknown.gap is not Gap.POD_NAME:
            return self._given_later(owner, unknown)
        if owner in (HOST, REMOTE):
            return self._from_outside(owner, name.rstrip("."))
        pod = self.pods.get(owner)
        if pod and (aliases := self.programs[owner].extra_hosts.get(name)):
            return self._look_up(place, aliases[0])
        if pod and name in (pod.hostname.lower(), pod.full_name.lower()):  # in its hosts file
            return Resolution(plain.ITSELF.format(place=pod.name), (Interface(owner, PODS),))
        searches = pod.searches if pod else searches_in(place.name)
        if searches is None:
            return Resolution(plain.OWN_RESOLVER.format(place=owner.name), (), End.UNKNOWN)
        if not searches and self.dns.is_internal(name):
            return Resolution(words.NO_CLUSTER_DNS, remedy=words.NO_CLUSTER_DNS_REMEDY)
        return self._in_dns(name, searches)

    def _in_dns(self, name: str, searches: tuple[str, ...]) -> Resolution:
        found = self.dns.look_up(name, searches)
        for _ in range(_MOST_ALIASES):
            if isinstance(found, KubeService) and found.type == "ExternalName":
                name = found.external_name.lower().rstrip(".") + "."
                found = self.dns.look_up(name, ())
        if isinstance(found, Pod):
            there = Interface(Place(_BY_NAME, found.name), PODS)
            return Resolution(words.POD.format(pod=found.name), (there,))
        if found:
            return self._service(found)
        whole, name = name.endswith("."), name.rstrip(".")
        if not self.dns.is_internal(name):
            return self._elsewhere(name)
        if other := self.dns.anywhere(name):
            why = words.NOT_WHOLE if whole else words.OTHER_NAMESPACE
            remedy = words.FULL_NAME_REMEDY.format(name=other.full_name)
            return Resolution(why.format(namespace=other.namespace), remedy=remedy)
        if self.dns.is_left_out(name):
            return Resolution(words.LEFT_OUT, (), End.UNKNOWN, words.LEFT_OUT_REMEDY)
        return Resolution(self.dns.why_not(name))

    def _service(self, service: KubeService) -> Resolution:
        facts = {"service": service.name, "namespace": service.namespace}
        if service.type != "Headless":
            there = Interface(Place(_SERVICE, service.key), PODS)
            return Resolution(words.SERVICE.format(**facts), (there,))
        if service.selector and not self.dns.selected[service.key]:
            return Resolution(words.NO_PODS.format(**facts), remedy=words.NO_PODS_REMEDY)
        there = Interface(Place(_HEADLESS, service.key), PODS)
        return Resolution(words.HEADLESS.format(**facts), (there,))

    def _from_outside(self, owner: Place, name: str) -> Resolution:
        # A node's own name often has no dot, as `minikube` has none.
        may_be_node = "." not in name and not self.dns.is_of_the_input(name)
        if self.dns.is_internal(name) and (Unknown.as_host(name) or not may_be_node):
            return Resolution(words.ONLY_INSIDE, remedy=self._way_in(owner))
        return self._elsewhere(name)

    def _way_in(self, owner: Place) -> str:
        forwarded = owner == HOST and self.cluster.forwards
        return words.FORWARD_EACH_REMEDY if forwarded else words.ONLY_INSIDE_REMEDY

    def _elsewhere(self, name: str) -> Resolution:
        if name.endswith(".invalid"):
            return Resolution(plain.NO_SUCH_NAME)
        return Resolution(words.OUTSIDE_DNS, (Interface(Place(OUTSIDE_NAME, name), OUTSIDE),))

    def _given_later(self, owner: Place, unknown: Unknown) -> Resolution:
        if unknown.gap in _FROM_OUTSIDE:
            kind, detail = _FROM_OUTSIDE[unknown.gap]
            return Resolution(detail, (Interface(Place(kind, unknown.name), OUTSIDE),))
        if owner in (HOST, REMOTE):
            return Resolution(words.NO_ROUTE_IN, (), End.NO_ROUTE, self._way_in(owner))
        if service := self.routing.services.get(unknown.name.removesuffix(".svc")):
            return self._service(service)
        there = Interface(Place.service(unknown.name), PODS)
        return Resolution(words.POD.format(pod=unknown.name), (there,))

    def _the_host(self, owner: Place, subnet: str, ip: str) -> Resolution:
        if self.routing.is_named(ip):  # The manifests know better.
            return self._elsewhere(ip)
        return Resolution(words.A_NODE, (Interface(Place(_NODE), OUTSIDE),))

    def _address(self, owner: Place, ip: str) -> Resolution:
        if service := next((e for e in self.cluster.services if e.cluster_ip == ip), None):
            return self._given_later(owner, Unknown(Gap.CONTAINER_ADDRESS, f"{service.key}.svc"))
        found = super()._address(owner, ip)
        if found.interfaces or (found.end is End.NO_ROUTE and not self.routing.is_named(ip)):
            return found
        return self._elsewhere(ip)

    # Ports

    def answer(self, interface: Interface, port: int) -> Dial:
        owner, routing = interface.owner, self.routing
        if owner == HOST:
            return routing.on_the_laptop(interface.ip, port)
        follow = {
            _BY_NAME: routing.at_named_pod,
            _NODE: routing.at_node,
            _SERVICE: routing.at_cluster_ip,
            _HEADLESS: routing.at_each_pod,
            _BALANCER: routing.at_balancer,
            _NODE_PORT: routing.at_cluster_ip,
            OUTSIDE_NAME: routing.at_outside_name,
        }.get(owner.kind)
        return follow(owner.name, port) if follow else super().answer(interface, port)

    def _follow(self, place: Place, address: Address) -> Dial:
        if place == HOST and self._is_forwarded(address):  # even at an address of its LAN
            return self.routing.on_the_laptop(address.host, address.port)
        dial = super()._follow(place, address)
        if dial.is_guess and place not in (HOST, REMOTE):  # A pod has other things to dial.
            return dial.undecided()
        return dial if address.is_loopback else self._past_policies(place, dial)

    def _is_forwarded(self, address: Address) -> bool:
        forwards = (each for each in self.cluster.forwards if each.local == address.port)
        return not address.is_loopback and any(address.host in each.addresses for each in forwards)

    def _past_policies(self, place: Place, dial: Dial) -> Dial:
        """Whether a policy is enforced at all depends on the cluster's network plugin."""
        server = dial.socket and self.pod_of(Place.service(dial.socket.service))
        client, port = self.pod_of(place), (dial.socket and dial.socket.port) or 0
        namespace = client.namespace if client else place.name or None
        if not server or server is client or dial.doubt:
            return dial
        labels = client.labels if client else {}
        confined = any(
            where == namespace and wanted.items() <= labels.items()
            for where, wanted in self.cluster.confined
        )
        if server.lets_in(port, namespace, labels) and not confined:
            return dial
        doubt = words.POLICY.format(pod=server.name, port=port)
        remedy = words.POLICY_REMEDY.format(namespace=namespace if confined else server.namespace)
        return dial._replace(doubt=doubt, remedy=remedy, is_guarded=True)

    def vantage(self, place: Place) -> Hashable:
        """A Deployment's pod that answers nothing on its loopback is like any in its namespace."""
        pod, tenants = self.pods.get(place), self._tenants.get(place, ())
        answers = any(each.listens or each.serves or each.is_proxy for each in tenants)
        if not pod or answers or self.programs[place].extra_hosts or pod.hostname[0] != "<":
            return place
        return place if self._has_policies or not pod.searches else pod.searches

    def looked_up(self, place: Place, host: str, server: Program, port: int) -> Dial | None:
        pod, found = self.pod_of(server.place), self._look_up(place, host)
        if not pod or [each.owner.kind for each in found.interfaces] != [_NODE]:
            return None
        for service, entry in self.routing.fronts(pod, port):
            if service.has_node_ports and self.dns.selected[service.key] == [pod]:
                dial = self.routing.at_cluster_ip(service.key, entry.port)
                return dial._replace(resolved=found.detail)
        return None

    def may_be_unseen(self, host: str) -> bool:
        return not self.dns.is_of_the_input(host.lower())

    # For a report

    def places(self) -> list[Place]:
        namespaces = dict.fromkeys([*self._homes, *sorted(self.dns.namespaces), self._other()])
        return [HOST, REMOTE, *map(Place.pod, namespaces), *self.programs]

    def _other(self) -> str:
        """A namespace that the input has nothing in."""
        numbered = (f"other{number or ''}" for number in range(len(self.dns.namespaces) + 1))
        return next(each for each in numbered if each not in self.dns.namespaces)

    def likely_places(self) -> list[Place]:
        return [HOST, REMOTE, *map(Place.pod, [*self._homes, self._other()]), *self.programs]

    def place_called(self, place: Place) -> Place | None:
        namespace, _, name = place.name.partition("/")
        if not place.is_pod or not names.is_namespace(namespace):
            return None
        if not name:
            return place
        pods = ((at, pod) for at, pod in self.pods.items() if pod.namespace == namespace)
        return next((at for at, pod in pods if name in (pod.hostname, pod.workload)), None)

    def subnets(self, place: Place) -> tuple[str, ...]:
        pod = self.pod_of(place)
        return (f"namespace {pod.namespace if pod else place.name}",)

    def hostname(self, place: Place) -> str:
        pod = self.pod_of(place)
        return pod.full_name if pod else super().hostname(place)

    def audience(self, server: Program, port: int) -> Place | None:
        pod = self.pod_of(server.place)
        if not pod:
            return None
        if any(self.routing.doors(pod, port, self.host_address)):
            return REMOTE
        ends = (end for each in self.cluster.forwards for end in each.ends)
        return HOST if (pod.name, port) in ends else Place.pod(pod.namespace)

    def ways_in(self, place: Place, server: Program, port: int) -> Iterator[Address]:
        pod = self.pod_of(server.place)
        assert pod
        if place in (HOST, REMOTE):
            for forward in self.cluster.forwards if place == HOST else ():
                if (pod.name, port) in forward.ends:
                    yield Address(forward.host, forward.local)
            yield from self.routing.doors(pod, port, self.host_address)
            return
        # A Service for all the brokers comes before one for this pod alone.
        fronts = sorted(self.routing.fronts(pod, port), key=lambda e: _FRONTS.index(e[0].type))
        fronts.sort(key=lambda each: -len(self.dns.selected[each[0].key]))
        client = self.pod_of(place)
        searches = client.searches if client else searches_in(place.name)
        for service, entry in fronts:
            is_near = self.dns.look_up(service.name, searches or ()) is service
            yield Address(service.name if is_near else service.full_name, entry.port)
        if pod.subdomain:
            yield Address(pod.full_name, port)
        yield Address(address_of(pod.name), port)

    def why_closed(self, place: Place, server: Program, port: int) -> str:
        for address in self.ways_in(place, server, port):
            return self.dial(place, address).detail
        return (words.NOT_FORWARDED if place == HOST else words.NOT_OPENED).format(port=port)

    def would_tell(self, server: Program) -> str:
        pod = self.pod_of(server.place)
        if not (pod and server.listens):
            return words.ASK_THE_CLUSTER
        return words.ASK_THE_POD.format(namespace=pod.namespace, pod=pod.handle or pod.hostname)
