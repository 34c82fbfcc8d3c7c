"""What manifests say about a Kubernetes cluster's network: its pods, and the ways to them."""

from collections.abc import Mapping
from ipaddress import ip_address
from typing import NamedTuple

from listenerlab.networks.names import LOCALHOST_IPS, overlap
from listenerlab.trace import Origin

DOMAIN = "cluster.local"
NODE_PORTS = range(30000, 32768)
PODS = "cluster"
"""The one subnet that every pod is on."""


class Admission(NamedTuple):
    """Pods that a NetworkPolicy lets in: those with these `labels`, in one namespace or in any."""

    ports: range
    namespace: str | None
    labels: Mapping[str, str]


class Pod(NamedTuple):
    """`name` is that of the Program whose interfaces the pod's other containers share.

    `hostname` is what the pod calls itself. With a `subdomain`, the Service of that name gives it a
    name in DNS. `ports` are its containers' named ports, and `host_ports` lead from its node to it.
    `searches` end a short name in turn; with none, it has no cluster DNS, and with None, DNS that
    the manifest does not show. A pod that stands `alone` shares no node with its like. `handle` is
    what kubectl finds it by, if that is not its `hostname`.

    `open_ports` are those that its NetworkPolicies leave open to all, and None if it has no such
    policy. `admitted` are the clients that they let in besides.
    """

    name: str
    namespace: str
    labels: Mapping[str, str]
    hostname: str
    subdomain: str = ""
    workload: str = ""
    ordinal: int | None = None
    ports: Mapping[str, int] = {}
    host_ports: Mapping[int, int] = {}
    host_network: bool = False
    searches: tuple[str, ...] | None = ()
    open_ports: tuple[range, ...] | None = None
    alone: bool = False
    handle: str = ""
    admitted: tuple[Admission, ...] = ()

    def lets_in(self, port: int, namespace: str | None, labels: Mapping[str, str]) -> bool:
        """Whether its policies certainly admit a client. One from outside has no `namespace`."""
        if self.open_ports is None or any(port in each for each in self.open_ports):
            return True
        rules = (e for e in self.admitted if port in e.ports and e.namespace in (None, namespace))
        return namespace is not None and any(e.labels.items() <= labels.items() for e in rules)

    @property
    def full_name(self) -> str:
        """What Java takes for the machine's name, and so what an empty host advertises."""
        tail = f".{self.subdomain}.{self.namespace}.svc.{DOMAIN}" if self.subdomain else ""
        return self.hostname + tail


class ServicePort(NamedTuple):
    """`target` is a number, or a container port's name. Kubernetes picks a missing `node_port`."""

    port: int
    target: int | str
    origin: Origin
    node_port: int | None = None
    name: str = ""


class KubeService(NamedTuple):
    """A Kubernetes Service. `type` is as in the manifest, or `Headless`.

    With no `selector`, somebody else lists its endpoints. Of a balancer's addresses, some are
    `given` to it already, and others only `wanted`. A `local` one leads only to pods on the node
    that is dialled.
    """

    name: str
    namespace: str
    type: str
    selector: Mapping[str, str]
    ports: tuple[ServicePort, ...]
    origin: Origin
    cluster_ip: str = ""
    external_name: str = ""
    given: tuple[str, ...] = ()
    wanted: tuple[str, ...] = ()
    publishes_not_ready: bool = False
    local: bool = False

    @property
    def key(self) -> str:
        """`balancer_of(key)` stands for its balancer's address."""
        return f"{self.name}.{self.namespace}"

    @property
    def full_name(self) -> str:
        return f"{self.key}.svc.{DOMAIN}"

    @property
    def has_node_ports(self) -> bool:
        return self.type in ("NodePort", "LoadBalancer")

    def selects(self, pod: Pod) -> bool:
        return (
            pod.namespace == self.namespace
            and bool(self.selector)
            and self.selector.items() <= pod.labels.items()
        )


class Route(NamedTuple):
    """A host name that an Ingress or the like sends to the port of a Service, known by its key.

    Unless TLS `passes_through` on port 443, the controller speaks HTTP.
    """

    host: str
    service: str
    port: int | str
    passes_through: bool
    origin: Origin


class Forward(NamedTuple):
    """`kubectl port-forward`, from a `local` port to one of these pods, each with its port.

    `addresses` are the IP addresses on which it opens that port.
    """

    local: int
    target: str
    ends: tuple[tuple[str, int], ...]
    addresses: tuple[str, ...] = LOCALHOST_IPS

    def takes(self, ip: str) -> bool:
        """Whether a connection to `ip` arrives here. An empty one stands for localhost."""
        if not ip:
            return any(map(self.takes, LOCALHOST_IPS))
        return any(overlap(each, str(ip_address(ip))) for each in self.addresses)

    @property
    def host(self) -> str:
        """What a client on the same machine dials."""
        return "localhost" if self.takes("") else self.addresses[0]


class Cluster(NamedTuple):
    """`confined` has the namespace and the labels of pods whose egress a NetworkPolicy limits."""

    pods: tuple[Pod, ...] = ()
    services: tuple[KubeService, ...] = ()
    routes: tuple[Route, ...] = ()
    forwards: tuple[Forward, ...] = ()
    confined: tuple[tuple[str, Mapping[str, str]], ...] = ()


def searches_in(namespace: str) -> tuple[str, ...]:
    """The `search` line of a pod's resolv.conf."""
    return f"{namespace}.svc.{DOMAIN}", f"svc.{DOMAIN}", DOMAIN
