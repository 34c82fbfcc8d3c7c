"""Containers on a host, by the rules of Docker Engine on Linux."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence

from listenerlab.catalogue import assumptions, unknowns
from listenerlab.catalogue import networks as words
from listenerlab.catalogue.text import label
from listenerlab.networks import names
from listenerlab.networks.host import LOOPBACK, OUTSIDE, HostNetwork
from listenerlab.networks.layout import Attachment, Layout, Port, Program, Resolver
from listenerlab.networks.network import Binding, Dial, End, Interface, Resolution
from listenerlab.trace import HOST, REMOTE, Address, Place, Unknown
from listenerlab.trace.address import ip_version
from listenerlab.trace.unknown import Gap, address_of

BRIDGE = ":bridge"
"""Docker's own default network, as opposed to the one that Compose calls `default`."""

_BRIDGE_GATEWAY = "172.17.0.1"
_MOST_HOPS = 8


class DockerNetwork(HostNetwork):
    assumption = assumptions.DOCKER_ENGINE

    def __init__(
        self, programs: Sequence[Program], layout: Layout, host_address: str | None
    ) -> None:
        super().__init__(programs, layout, host_address)
        self.shows_everything = layout.whole
        self.is_particular = any(each.in_container and each.shares == HOST for each in programs)
        self._subnets = layout.subnets
        self._containers = list(programs)
        self._active = [program for program in programs if program.active]
        self._forwarders = [program for program in self._active if program.forwards]
        self._hops = 0
        self._published: dict[int, list[tuple[Program, Port]]] = defaultdict(list)
        for program in self._active:
            for port in self._in_effect(program):
                for number in port.published or [0]:
                    self._published[number].append((program, port))
        for subnet in self._subnets.keys() - {BRIDGE}:
            place, joined = Place.network(subnet), {subnet: Attachment(frozenset())}
            self.programs[place] = Program(str(place), programs[0].origin, joined)
        self._holders: dict[str, list[Interface]] = defaultdict(list)
        for place, program in self.programs.items():
            for subnet, attachment in program.networks.items() if program.active else ():
                ip = next(iter(attachment.addresses), "")
                # Docker's DNS knows a container's id and its hostname, but not its domainname.
                own = () if program.hostname else (self.hostname(place).lower(),)
                unknown_ip = address_of(program.name).lower()
                for name in {*attachment.names, *attachment.addresses, *own, unknown_ip}:
                    self._holders[name].append(Interface(place, subnet, ip))
        self._outlooks = {place: self._outlook(each) for place, each in self.programs.items()}
        self._shared: dict[tuple[Hashable, Address], Dial] = {}

    def _outlook(self, program: Program) -> Hashable:
        """All that decides what the names of other containers lead to, from this one."""
        if all(self._subnets[name].internal for name in program.networks):
            return program.place
        return repr((list(program.networks), program.extra_hosts, program.links, program.resolver))

    def vantage(self, place: Place) -> Hashable:
        program = self.programs.get(place)
        if not program or len(self._tenants.get(place, ())) > 1:
            return place
        answers = program.listens or program.serves or program.is_proxy or program.forwards
        return place if answers or program.hostname else self._outlooks[place]

    def _follow(self, place: Place, address: Address) -> Dial:
        # Every broker dials every other, and nearly all of them get the same answer.
        holders = self._holders.get(address.host)
        if not holders or place not in self.programs or self._is_own_name(place, address.host):
            return super()._follow(place, address)
        if (key := (self._outlooks[place], address)) not in self._shared:
            self._shared[key] = super()._follow(place, address)
        return self._shared[key]

    def may_be_unseen(self, host: str) -> bool:
        return not self.shows_everything and host.lower() not in self._holders

    def _joined(self, owner: Place) -> list[str]:
        return list(self.programs[owner].networks) if owner in self.programs else []

    def _in_effect(self, program: Program) -> tuple[Port, ...]:
        """Docker publishes no port from an internal network."""
        return () if all(self._subnets[n].internal for n in program.networks) else program.ports

    # Binding

    def _foreign_binding(self, owner: Place, host: str, found: Resolution) -> Binding | None:
        if not found.interfaces and found.end is End.UNRESOLVED:
            return Binding(False, words.UNRESOLVED_THERE.format(host=host))
        if owner == HOST and found.end is End.UNKNOWN:
            return None
        for subnet, attachment in self.programs[owner].networks.items() if owner != HOST else ():
            pool = self._subnets[subnet].ranges or (names.DOCKER_POOL,)
            if not attachment.addresses and not found.interfaces and names.in_range(host, *pool):
                return Binding(None, words.DOCKER_CHOOSES)
        return Binding(False, words.NOT_ITS_ADDRESS.format(host=host))

    # Names and addresses

    def _name(self, place: Place, name: str) -> Resolution | None:
        owner = self.owner(place)
        if (unknown := Unknown.as_host(name)) and unknown.gap is Gap.CONTAINER_ADDRESS:
            return self._address(owner, name)
        for each in (place, owner):
            if each in self.programs and (written := self.programs[each].extra_hosts.get(name)):
                return self._extra_host(place, written)
        inside = owner in self.programs and name not in names.LOCALHOST
        return (self._container_name(owner, name) if inside else None) or super()._name(place, name)

    def _extra_host(self, place: Place, addresses: tuple[str, ...]) -> Resolution:
        written, *others = addresses
        if others:
            remedy = words.SEVERAL_EXTRA_HOSTS_REMEDY
            return Resolution(words.SEVERAL_EXTRA_HOSTS, (), End.UNKNOWN, remedy)
        if written == "host-gateway":
            return self._host_gateway(self.owner(place))
        if ip_version(written) or Unknown.within(written):
            return self._look_up(place, written)
        return Resolution(words.EXTRA_HOST_NOT_IP)

    def _host_gateway(self, owner: Place) -> Resolution:
        self.is_particular = True
        return self._the_host(owner, BRIDGE, _BRIDGE_GATEWAY)

    def _is_own_name(self, owner: Place, name: str) -> bool:
        hostname = self.hostname(owner).lower()
        return name in (hostname, hostname.partition(".")[0])  # Its hosts file has both.

    def _container_name(self, owner: Place, name: str) -> Resolution | None:
        program = self.programs[owner]
        if self._is_own_name(owner, name):
            own = tuple(Interface(owner, subnet) for subnet in program.networks or [LOOPBACK])
            return Resolution(words.ITSELF.format(place=program.name), own)
        if program.resolver is Resolver.PRIVATE:
            return None
        if (
            name in program.links
            and (target := Place.service(program.links[name])) in self.programs
        ):
            found = [Interface(target, subnet) for subnet in self._joined(target)]
        else:
            # Docker's own default bridge has no DNS. There, a link brings a container's names.
            linked = set(map(Place.service, program.links.values()))
            holders = self._holders.get(name, ())
            found = [each for each in holders if each.subnet != BRIDGE or each.owner in linked]
        shared = tuple(each for each in found if each.subnet in program.networks)
        if not shared:
            return None
        there, subnet, _ = shared[0]
        detail = words.ON_NETWORK.format(place=label(there), network=subnet.lstrip(":"))
        return Resolution(detail, shared)

    def _foreign_name(self, owner: Place, host: str, name: str) -> Resolution:
        if name.endswith(names.DESKTOP):
            self.is_particular = self.wants_desktop = True
            return super()._foreign_name(owner, host, name)
        resolver = self.programs[owner].resolver if owner in self.programs else Resolver.DOCKER
        if resolver is Resolver.PRIVATE or (resolver is not Resolver.DOCKER and "." in name):
            detail = words.OWN_RESOLVER.format(place=label(owner))
            return Resolution(detail, (), End.UNKNOWN, unknowns.ASK_DOCTOR)
        if (holders := self._holders.get(name)) and names.is_private_name(name):
            if BRIDGE in self._joined(owner) and any(each.subnet == BRIDGE for each in holders):
                return Resolution(words.NO_DNS_ON_BRIDGE, remedy=words.NO_DNS_ON_BRIDGE_REMEDY)
            where = " and ".join(sorted({each.subnet for each in holders})).lstrip(":")
            return Resolution(words.ONLY_INSIDE.format(networks=where))
        if outer := next((n for n in self._joined(owner) if self._subnets[n].external), None):
            detail = words.EXTERNAL_NETWORK.format(network=outer)
            return Resolution(detail, (), End.UNKNOWN, words.EXTERNAL_NETWORK_REMEDY)
        if "." not in name or name.endswith(names.KUBERNETES):
            return Resolution(words.NO_SUCH_NAME)
        return super()._foreign_name(owner, host, name)

    def _address(self, owner: Place, ip: str) -> Resolution:
        joined = self._joined(owner)
        if holders := self._holders.get(ip):
            if owner == HOST:
                return self._from_the_host(holders[0])
            shared = tuple(each for each in holders if each.subnet in joined)
            return Resolution("", shared) if shared else _no_route(holders[0].subnet)
        if Unknown.as_host(ip):  # Its container has none of its own.
            return self._the_host(owner, OUTSIDE, "")
        if owner != REMOTE and not self._is_the_host(owner, ip):
            if ip == _BRIDGE_GATEWAY or any(ip in s.gateways for s in self._subnets.values()):
                return self._the_host(owner, BRIDGE, ip)
            for name, subnet in self._subnets.items():
                if owner != HOST and name not in joined and names.in_range(ip, *subnet.ranges):
                    return _no_route(name)
        return super()._address(owner, ip)

    def _from_the_host(self, container: Interface) -> Resolution:
        self.is_particular = True
        return Resolution("", (container,))

    def _the_host(self, owner: Place, subnet: str, ip: str) -> Resolution:
        joined = [self._subnets[name] for name in self._joined(owner)]
        if owner not in self.programs or not all(each.internal for each in joined):
            return super()._the_host(owner, subnet, ip)
        if any(ip in each.gateways for each in joined):
            return Resolution(words.INTERNAL_GATEWAY, (), End.UNKNOWN, unknowns.ASK_DOCTOR)
        return Resolution(words.NO_ROUTE_TO_HOST.format(place=label(owner)), (), End.NO_ROUTE)

    # Ports

    def answer(self, interface: Interface, port: int) -> Dial:
        published = self._through_docker(interface, port) if interface.owner == HOST else None
        return published or super().answer(interface, port)

    def _through_docker(self, at: Interface, number: int) -> Dial | None:
        missed = None
        for program, port in self._published.get(number, ()):
            opens = _open_at(port.host_ip, at)
            if opens is False:
                detail = words.PUBLISHED_ELSEWHERE.format(port=number, ip=port.host_ip)
                missed = Dial(End.REFUSED, detail)
                continue
            dial = self.answer(Interface(program.place, next(iter(program.networks))), port.target)
            detail = words.PUBLISHED.format(outer=number, inner=port.target, detail=dial.detail)
            if len(port.published) > 1 or opens is None:
                doubt = words.PUBLISHING_OPEN.format(service=program.name)
                dial = dial._replace(doubt=doubt, remedy=words.PUBLISHING_OPEN_REMEDY)
            return dial._replace(detail=detail)
        return missed

    def _tenant(self, tenant: Program, at: Interface, port: int) -> Dial | None:
        if port not in tenant.forwards or self._hops == _MOST_HOPS:
            return super()._tenant(tenant, at, port)
        self._hops += 1
        onward = self._follow(tenant.place, tenant.forwards[port])
        self._hops -= 1
        detail = words.FORWARDED.format(service=tenant.name, detail=onward.detail)
        end = End.REFUSED if onward.end is End.UNRESOLVED else onward.end
        return onward._replace(end=end, detail=detail)

    def _nobody(self, at: Interface, port: int) -> Dial:
        if at.owner != HOST:
            return super()._nobody(at, port)
        for program in self._active:
            if program.unknown_port and (program.listens or program.is_proxy):
                why, remedy = unknowns.explained(program.unknown_port)
                detail = words.PUBLISHED_PORTS_OPEN.format(service=program.name, why=why)
                return Dial(End.UNKNOWN, detail, remedy=remedy)
        if port >= 32768 and any(program.listens for program, _ in self._published.get(0, ())):
            return Dial(End.UNKNOWN, words.PICKED_PORT, remedy=words.PICKED_PORT_REMEDY)
        if any(each.listens and each.shares == HOST for each in self._active):
            return Dial(End.REFUSED, words.NOTHING_LISTENS.format(port=port, place=label(HOST)))
        return Dial(End.REFUSED, words.UNPUBLISHED.format(port=port))

    # For a report

    def places(self) -> list[Place]:
        return [HOST, REMOTE, *(program.place for program in self._containers)]

    def likely_places(self) -> list[Place]:
        """A server's network that has no client yet gets an imaginary one."""
        used = {BRIDGE}.union(*(each.networks for each in self._active if not each.listens))
        empty = dict.fromkeys(n for each in self._active for n in each.networks if n not in used)
        return [HOST, REMOTE, *(each.place for each in self._active), *map(Place.network, empty)]

    def subnets(self, place: Place) -> tuple[str, ...]:
        return tuple(name.lstrip(":") for name in super().subnets(place))

    def hostname(self, place: Place) -> str:
        owner = self.owner(place)
        if owner == HOST:
            return self.programs[place].hostname or super().hostname(place)
        written = self.programs[place].hostname or self.programs[owner].hostname
        return written or str(Unknown(Gap.CONTAINER_ID, label(owner)))

    def ways_in(self, place: Place, server: Program, port: int) -> Iterator[Address]:
        owner, client = self.programs.get(self.owner(server.place)), self.programs.get(place)
        hosts = ["localhost", *(self.names_for_host(client) if client else ()), self.host_address]
        ports = [port]
        if owner:
            ports = [p.published[0] for p in owner.ports if p.target == port and p.published]
            if self.owner(place) not in (HOST, REMOTE):
                yield Address(owner.dns_name, port)
        yield from (Address(host, number) for number in ports for host in hosts)
        for forwarder in self._forwarders:
            aliases = {name for each in forwarder.networks.values() for name in each.names}
            for number in forwarder.forwards:
                yield from (Address(name, number) for name in sorted(sorted(aliases), key=len))
            for each in forwarder.ports:
                yield from (Address(host, n) for n in each.published[:1] for host in hosts)

    def names_for_host(self, program: Program) -> list[str]:
        return list(program.extra_hosts)

    def why_closed(self, place: Place, server: Program, port: int) -> str:
        owner, client = (self.programs.get(self.owner(each)) for each in (server.place, place))
        if not owner:
            return super().why_closed(place, server, port)
        if client and client.is_beside(owner):
            return self.dial(place, Address(owner.dns_name, port)).detail
        mapped = next((each for each in self._in_effect(owner) if each.target == port), None)
        if mapped and mapped.published:
            return super().why_closed(place, server, mapped.published[0])
        detail = (words.NEW_NUMBER_EACH_TIME if mapped else words.NOT_PUBLISHED).format(port=port)
        return words.APART.format(service=owner.name, detail=detail) if client else detail

    def rival(self, program: Program) -> tuple[Program, Port] | None:
        for port in self._in_effect(program):
            for other, theirs in self._published[port.published[0]] if port.published else ():
                fixed = len(port.published) == len(theirs.published) == 1
                if other is not program and fixed and names.overlap(port.host_ip, theirs.host_ip):
                    return other, port
        return None


def _no_route(subnet: str) -> Resolution:
    return Resolution(
        words.NO_ROUTE_TO_NETWORK.format(network=subnet.lstrip(":")), end=End.NO_ROUTE
    )


def _open_at(host_ip: str, at: Interface) -> bool | None:
    """Whether a port that is published on `host_ip` can be reached at this interface."""
    if host_ip in names.ANY:
        return not ip_version(at.ip) or names.overlap(host_ip, at.ip)
    if Unknown.within(host_ip):
        return None
    if at.subnet == LOOPBACK:
        return host_ip == at.ip or (not at.ip and host_ip in names.LOCALHOST_IPS)
    if host_ip == at.ip or Address(host_ip, 0).is_loopback:
        return host_ip == at.ip
    return None
