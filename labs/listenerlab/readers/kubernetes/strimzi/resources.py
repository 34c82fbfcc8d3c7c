"""A Kafka resource as the operator sees it, and the names that it gives to things."""

from typing import NamedTuple

from listenerlab.catalogue.problem import Problem
from listenerlab.kafka.broker import Version
from listenerlab.networks.cluster import DOMAIN
from listenerlab.readers.kubernetes.objects import Object, Objects, flag, number, text
from listenerlab.readers.yaml_tree import Tree

CLUSTER_LABEL = "strimzi.io/cluster"
CONTROL_PLANE_PORT = 9090
REPLICATION_PORT = 9091
ROUTED = ("route", "tlsroute", "ingress")
INSIDE = ("internal", "cluster-ip")
TYPES = (*INSIDE, "nodeport", "loadbalancer", *ROUTED)
_FIRST_PORTS = {"plain": 9092, "tls": 9093, "external": 9094}


class Member(NamedTuple):
    """A Kafka node, which `pool` asks for. `group` is the cluster's name and the pool's."""

    id: int
    group: str
    roles: tuple[str, ...]
    pool: Object

    @property
    def pod(self) -> str:
        return f"{self.group}-{self.id}"


class Entry(NamedTuple):
    """One of `spec.kafka.listeners`. `options` is its `configuration`."""

    name: str
    port: int
    type: str
    tls: bool
    options: Tree
    tree: Tree

    @property
    def listener(self) -> str:
        """Its name in the broker's settings."""
        return f"{self.name}-{self.port}".upper()

    @property
    def bootstrap(self) -> Tree:
        return self.options.get("bootstrap")

    @property
    def port_name(self) -> str:
        kept = {("plain", 9092, "internal"): "clients", ("tls", 9093, "internal"): "clientstls"}
        return f"tcp-{kept.get((self.name, self.port, self.type), self.name)}"

    def own(self, member: Member, key: str) -> Tree:
        """What `configuration.brokers` sets for one broker."""
        listed = self.options.get("brokers").items
        values = (each.get(key) for each in listed if text(each.get("broker")) == str(member.id))
        absent = Tree(None, self.tree.origin)
        return next((each for each in values if each.value is not None), absent)

    def host(self, member: Member, key: str) -> str:
        """A broker's `host` or `advertisedHost`, or else what the template for it gives."""
        template = text(self.options.get(f"{key}Template"))
        filled = template.replace("{nodeId}", str(member.id)).replace("{nodePodName}", member.pod)
        return text(self.own(member, key)) or filled

    def service_of(self, member: Member) -> str:
        is_the_first_kind = (self.name, self.port) == ("external", 9094)
        return member.pod if is_the_first_kind else f"{member.group}-{self.name}-{member.id}"


class Kafka(NamedTuple):
    """With a `refusal` or a `doubt` about its pools, its `members` only stand in for them."""

    found: Object
    version: Version | None
    entries: list[Entry]
    members: list[Member]
    uses_zookeeper: bool
    refusal: Problem | None = None
    doubt: Problem | None = None

    @property
    def brokers(self) -> list[Member]:
        return [each for each in self.members if "broker" in each.roles]

    @property
    def headless(self) -> str:
        return f"{self.found.name}-kafka-brokers"

    @property
    def selector(self) -> dict[str, str]:
        name = self.found.name
        return {CLUSTER_LABEL: name, "strimzi.io/kind": "Kafka", "strimzi.io/name": f"{name}-kafka"}

    def bootstrap_service(self, entry: Entry | None = None) -> str:
        """All internal listeners share one."""
        own = f"-{entry.name}" if entry and entry.type != "internal" else ""
        return f"{self.found.name}-kafka{own}-bootstrap"

    def dns_name(self, service: str, whole: bool = False) -> str:
        return f"{service}.{self.found.namespace}.svc" + (f".{DOMAIN}" if whole else "")


def of_strimzi(objects: Objects, *kinds: str) -> list[Object]:
    """Other operators have kinds of the same names."""
    return [each for each in objects.of(*kinds) if each.api.startswith("kafka.strimzi.io/")]


def entries_of(found: Object) -> list[Entry]:
    listeners = found.spec.get("kafka").get("listeners")
    if isinstance(listeners.value, dict) and found.api.endswith(("v1alpha1", "v1beta1")):
        written = listeners.mapping.items()
        return [_of_old(name, tree) for name, tree in written if name in _FIRST_PORTS]
    return [
        Entry(
            text(each.get("name")),
            number(each.get("port")),
            text(each.get("type")),
            flag(each.get("tls")),
            each.get("configuration"),
            each,
        )
        for each in listeners.items
    ]


def _of_old(name: str, tree: Tree) -> Entry:
    """Before Strimzi 0.20 there were three listeners, each with a fixed name and port."""
    options = Tree(tree.get("overrides").mapping | tree.get("configuration").mapping, tree.origin)
    if name == "external":
        return Entry(name, 9094, text(tree.get("type")), flag(tree.get("tls"), True), options, tree)
    return Entry(name, _FIRST_PORTS[name], "internal", name == "tls", options, tree)


def protocol(tls: bool, authentication: Tree) -> str:
    """A listener and a client say how they log in with the same words."""
    kind = text(authentication.get("type"))
    sasl = flag(authentication.get("sasl")) if kind == "custom" else kind not in ("", "tls")
    return ("SASL_" if sasl else "") + ("SSL" if tls else "PLAINTEXT")
