"""Programs that run directly on one machine, with no firewall and no hosts-file entries."""

from collections import defaultdict
from collections.abc import Sequence
from ipaddress import ip_address

from listenerlab.catalogue import assumptions, unknowns
from listenerlab.catalogue import networks as words
from listenerlab.catalogue.text import label
from listenerlab.networks import names
from listenerlab.networks.layout import Layout, Program
from listenerlab.networks.network import Binding, Dial, End, Interface, Network, Resolution, Socket
from listenerlab.trace import HOST, REMOTE, Place, Unknown
from listenerlab.trace.address import ip_version
from listenerlab.trace.unknown import MACHINE_NAME

# The subnets that every machine has. A colon keeps them apart from those that a file names.
LOOPBACK, OUTSIDE = ":loopback", ":outside"

Bound = tuple[Interface, ...] | None
"""The interfaces that a socket is on. None is all of them, and several mean one of those."""


class HostNetwork(Network):
    """A kind of network that runs on a host, as Docker does, can extend this one."""

    assumption = assumptions.PLAIN_HOST

    def __init__(
        self, programs: Sequence[Program], layout: Layout, host_address: str | None
    ) -> None:
        super().__init__(programs, layout, host_address)
        # A server on the host that binds a name or an address claims that the host has it.
        self._claimed: set[str] = set()
        self._sockets: dict[tuple[Place, int | None], list[tuple[Socket, Bound]]]
        self._sockets = defaultdict(list)
        self._tenants: dict[Place, list[Program]] = defaultdict(list)
        for program in programs:
            if program.active:
                self._tenants[self.owner(program.place)].append(program)

    def listen(self, socket: Socket) -> Binding:
        place = Place.service(socket.service)
        if socket.port is not None and not 0 <= socket.port < 65536:
            return Binding(False, words.NOT_A_PORT)
        bound, binding = None, Binding(True)
        if socket.host not in names.ANY:
            bound, binding = self._bind(place, socket.host)
        sockets = self._sockets[self.owner(place), socket.port or None]
        for other, theirs in sockets if socket.port else ():
            if other.service != socket.service and (None in (bound, theirs) or bound == theirs):
                return Binding(False, words.PORT_IN_USE.format(service=other.service))
        if binding.opens is not False:
            sockets.append((socket, bound))
        return binding

    def _bind(self, place: Place, host: str) -> tuple[Bound, Binding]:
        owner, found = self.owner(place), self._look_up(place, host)
        own = tuple(each for each in found.interfaces if each.owner == owner)
        if own and own[0].subnet == LOOPBACK:
            own = (Interface(owner, LOOPBACK, own[0].ip or "127.0.0.1"),)
        if own:
            return own, Binding(True)
        if Unknown.within(host):
            return None, Binding(None, found.detail)
        if refusal := self._foreign_binding(owner, host, found):
            return None, refusal
        self._claimed.add(host.lower())
        return (Interface(HOST, OUTSIDE, host.lower()),), Binding(True)

    def _foreign_binding(self, owner: Place, host: str, found: Resolution) -> Binding | None:
        """For a host that is not known to be the owner's. None takes it on trust that it is."""
        return None

    def resolve(self, place: Place, host: str) -> Resolution:
        owner, name = self.owner(place), host.lower().rstrip(".")
        if not ip_version(name):
            return self._name(place, name) or self._foreign_name(owner, host, name)
        ip = ip_address(name)
        if ip.is_loopback or ip.is_unspecified:
            return Resolution("", (Interface(owner, LOOPBACK, name if ip.is_loopback else ""),))
        return self._address(owner, name)

    def _is_the_host(self, owner: Place, host: str) -> bool:
        return host == self.host_address.lower() or (owner == HOST and host in self._claimed)

    def _the_host(self, owner: Place, subnet: str, ip: str) -> Resolution:
        return Resolution(words.THE_HOST, (Interface(HOST, subnet, ip),))

    def _name(self, place: Place, name: str) -> Resolution | None:
        """A name that the file accounts for."""
        owner = self.owner(place)
        if name in names.LOCALHOST:
            return Resolution(
                words.ITSELF.format(place=label(owner)), (Interface(owner, LOOPBACK),)
            )
        if self._is_the_host(owner, name):
            return self._the_host(owner, OUTSIDE, name)
        if Unknown.as_host(name) == MACHINE_NAME:
            if owner != HOST:
                return Resolution(words.MACHINE_NAME, (), End.UNKNOWN, words.MACHINE_NAME_REMEDY)
            itself = words.ITSELF.format(place=label(HOST))
            return Resolution(itself, (Interface(HOST, OUTSIDE, name),))
        return None

    def _foreign_name(self, owner: Place, host: str, name: str) -> Resolution:
        if name.endswith(names.DESKTOP):
            return Resolution(words.DESKTOP_ONLY, remedy=words.DESKTOP_ONLY_REMEDY)
        if name.endswith(names.NOWHERE) or (owner == REMOTE and name.endswith(names.NOT_PUBLIC)):
            return Resolution(words.NO_SUCH_NAME)
        remedy = words.OUTSIDE_DNS_REMEDY.format(host=host)
        return Resolution(words.OUTSIDE_DNS, (), End.UNKNOWN, remedy)

    def _address(self, owner: Place, ip: str) -> Resolution:
        if self._is_the_host(owner, ip):
            return self._the_host(owner, OUTSIDE, ip)
        private = names.PRIVATE
        public = ip_version(self.host_address) and not names.in_range(self.host_address, *private)
        if owner == REMOTE and public and names.in_range(ip, *private):
            return Resolution(words.PRIVATE_ADDRESS, (), End.NO_ROUTE, words.PRIVATE_ADDRESS_REMEDY)
        remedy = words.WHOSE_ADDRESS_REMEDY.format(ip=ip)
        return Resolution(words.WHOSE_ADDRESS.format(ip=ip), (), End.UNKNOWN, remedy)

    def answer(self, interface: Interface, port: int) -> Dial:
        if dial := self._accept(interface, port):
            return dial
        for tenant in self._tenants.get(interface.owner, ()):
            if dial := self._tenant(tenant, interface, port):
                return dial
        return self._nobody(interface, port)

    def _accept(self, at: Interface, port: int) -> Dial | None:
        missed = None
        for socket, bound in self._sockets.get((at.owner, port), ()):
            service, host = socket.service, socket.host
            detail = words.LISTENER.format(name=socket.name, service=service)
            reached = Dial(End.SOCKET, detail, service, socket)
            if bound is None:
                return reached
            same = [each for each in bound if each.subnet == at.subnet]
            if same and len(bound) > 1:
                doubt = words.BOUND_ON_ONE.format(service=service, host=host)
                return reached._replace(doubt=doubt, remedy=words.BINDING_REMEDY)
            if same and (at.ip in ("", same[0].ip) or at.subnet not in (LOOPBACK, OUTSIDE)):
                return reached
            if same and at.subnet == OUTSIDE:
                doubt = words.MAY_BE_ANOTHER_ADDRESS.format(ip=at.ip, host=host, service=service)
                return reached._replace(doubt=doubt, remedy=words.BINDING_REMEDY)
            detail = words.BOUND_ELSEWHERE.format(service=service, port=port, host=host)
            missed = Dial(End.REFUSED, detail, service)
        return missed

    def _tenant(self, tenant: Program, at: Interface, port: int) -> Dial | None:
        """What a program at the interface may do with a port that no known socket has."""
        if tenant.serves and port in tenant.serves:
            return Dial(End.OTHER, words.NOT_KAFKA.format(service=tenant.name), tenant.name)
        # An application is taken not to answer on its own loopback, or on the host's ports.
        visited = at.owner != HOST and at.subnet != LOOPBACK
        if tenant.listens and self._sockets.get((at.owner, None)):
            detail = words.SOCKETS_OPEN.format(service=tenant.name)
        elif tenant.serves is None and (tenant.is_proxy or visited):
            detail = words.MAY_BE_A_PROXY.format(service=tenant.name)
        else:
            return None
        return Dial(End.UNKNOWN, detail, tenant.name, remedy=unknowns.ASK_DOCTOR)

    def _nobody(self, at: Interface, port: int) -> Dial:
        detail = words.NOTHING_LISTENS.format(port=port, place=label(at.owner))
        if at.subnet == LOOPBACK:
            detail = words.NOTHING_ON_LOOPBACK.format(port=port)
        program = self.programs.get(at.owner)
        return Dial(End.REFUSED, detail, program.name if program else None)
