"""What a file says about where its programs run and how they are joined."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from listenerlab.networks.cluster import Cluster
from listenerlab.trace import Address, Origin, Place, Unknown


class Port(NamedTuple):
    """A published port. Its number is one of `published`, or any at all if that is empty."""

    published: range
    target: int
    host_ip: str
    origin: Origin


class Attachment(NamedTuple):
    """A program's presence on one subnet: the names that it answers to, and fixed addresses."""

    names: frozenset[str]
    addresses: tuple[str, ...] = ()


class Subnet(NamedTuple):
    """An external one may hold programs that the file does not show."""

    ranges: tuple[str, ...] = ()
    gateways: tuple[str, ...] = ()
    internal: bool = False
    external: bool = False


class Resolver(Enum):
    """Who answers a container's look-ups. What a private resolver knows is not in the file."""

    DOCKER = auto()
    DOCKER_THEN_PRIVATE = auto()
    PRIVATE = auto()


@dataclass(frozen=True, eq=False, repr=False)
class Program:
    """A container or a process, as a network sees it. A kind of network reads the fields it needs.

    `shares` is the place whose interfaces it uses, if it has none of its own. `networks` starts
    with the subnet that published ports lead to. A program that `listens` opens its sockets through
    `Network.listen`. `serves` holds any other ports on which it answers, and is None if it could be
    anything, a proxy included. A program that is not `active` belongs to a profile that is off, or
    has been stopped.
    """

    name: str
    origin: Origin
    networks: Mapping[str, Attachment] = field(default_factory=dict)
    shares: Place | None = None
    hostname: str | None = None
    ports: tuple[Port, ...] = ()
    unknown_port: Unknown | None = None
    extra_hosts: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    links: Mapping[str, str] = field(default_factory=dict)
    forwards: Mapping[int, Address] = field(default_factory=dict)
    serves: frozenset[int] | None = frozenset()
    is_proxy: bool = False
    active: bool = True
    in_container: bool = True
    resolver: Resolver = Resolver.DOCKER

    @property
    def place(self) -> Place:
        return Place.service(self.name)

    @property
    def listens(self) -> bool:
        return False

    @property
    def dns_name(self) -> str:
        """What a neighbour would call it. That is its name, except in a CI job."""
        names = {name for each in self.networks.values() for name in each.names}
        if not names or self.name.lower() in names:
            return self.name
        return min(sorted(names), key=len)

    def is_beside(self, other: "Program") -> bool:
        """Whether the two are on one subnet."""
        return not self.networks.keys().isdisjoint(other.networks)


class Layout(NamedTuple):
    """`kind` is a key of `networks.KINDS`. `subnets` are by name, for a kind that has them.

    Unless it is `whole`, servers may run there that the input does not show. Only Kubernetes
    has a `cluster`.
    """

    kind: str
    subnets: Mapping[str, Subnet] = {}
    whole: bool = True
    cluster: Cluster | None = None
