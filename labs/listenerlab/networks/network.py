"""The interface of every kind of network: what does a name lead to, and who answers there?"""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator, Sequence
from enum import Enum, auto
from typing import ClassVar, NamedTuple

from listenerlab.catalogue import assumptions, unknowns
from listenerlab.catalogue import networks as words
from listenerlab.networks.layout import Layout, Port, Program
from listenerlab.trace import HOST, HOST_MACHINE, REMOTE, Address, Place, Unknown
from listenerlab.trace.address import ip_version
from listenerlab.trace.unknown import MACHINE_ADDRESS, MACHINE_NAME


class End(Enum):
    """Where a connection ends up."""

    SOCKET = auto()  # at a socket that was opened with `listen`
    OTHER = auto()  # at some other server
    REFUSED = auto()
    NO_ROUTE = auto()
    UNRESOLVED = auto()
    UNKNOWN = auto()


class Interface(NamedTuple):
    """One network interface of the place `owner`. `ip` is empty if it is not known."""

    owner: Place
    subnet: str
    ip: str = ""


class Socket(NamedTuple):
    """What a program binds, under a `name` of its own choosing. An unknown port is None."""

    service: str
    name: str
    host: str
    port: int | None


class Resolution(NamedTuple):
    """The `interfaces` that a host may stand for. With none, `end` and `detail` say why."""

    detail: str
    interfaces: tuple[Interface, ...] = ()
    end: End = End.UNRESOLVED
    remedy: str = ""


class Binding(NamedTuple):
    """Whether a socket `opens`, which is None if the file does not say, and if not then `why`."""

    opens: bool | None
    why: str = ""


class Dial(NamedTuple):
    """The end of one connection attempt.

    `service` is whoever is at the far end, if anyone. With a `doubt`, the connection either ends as
    described or is refused. `resolved` says what the name stood for, if a name was resolved.

    A balancer may as well choose one of the `rivals`. An end that `is_guess` holds only if the
    address is what it seems to be. One that `needs_ready` is open only once its server is ready.
    One that `is_guarded` may be stopped by a firewall's rule that is in the input.
    """

    end: End
    detail: str
    service: str | None = None
    socket: Socket | None = None
    remedy: str = ""
    doubt: str = ""
    resolved: str = ""
    rivals: tuple["Dial", ...] = ()
    is_guess: bool = False
    needs_ready: bool = False
    is_guarded: bool = False

    def undecided(self) -> "Dial":
        return Dial(End.UNKNOWN, self.doubt, remedy=self.remedy, resolved=self.resolved)

    def at_worst(self, wanted: str) -> "Dial":
        """The end to reckon with, for a caller to whom only the service `wanted` is of use."""
        if self.is_guess:
            return self.undecided()
        wrong = (each for each in (self, *self.rivals) if each.socket and each.service != wanted)
        return next(wrong, self)._replace(resolved=self.resolved, rivals=self.rivals)


class Network(ABC):
    """Servers `listen` first, and then anybody can `dial`.

    A kind of network implements `listen`, `resolve` and `answer`. The other methods describe it to
    a report, and their defaults suit programs that run directly on the host.
    """

    assumption: ClassVar[str]
    """What this kind takes for granted, for the list at the end of a report."""

    host_assumption = assumptions.HOST_ADDRESS
    """What it makes of `host_address`, for the same list."""

    sharing_remedy = ""
    """What to do here when one address leads to several servers, if that needs saying."""

    has_front_doors = False
    """Whether the `ways_in` are better to bootstrap at than a server's own address."""

    shows_everything = False
    """Whether the input names all that runs there, as a Compose file does."""

    is_particular = False
    """Turns true once an answer has been given that Docker Desktop would give differently."""

    wants_desktop = False
    """Turns true once a name has been looked up that only Docker Desktop defines."""

    def __init__(
        self, programs: Sequence[Program], layout: Layout, host_address: str | None
    ) -> None:
        """`host_address` is the host as a remote machine knows it, if the user has said."""
        self.layout = layout
        self.programs = {program.place: program for program in programs}
        self.host_address = host_address or str(MACHINE_ADDRESS)
        self._dialled: dict[tuple[Place, Address], Dial] = {}

    @abstractmethod
    def listen(self, socket: Socket) -> Binding:
        """Open a socket for a program, if it can be opened."""

    @abstractmethod
    def resolve(self, place: Place, host: str) -> Resolution:
        """What a name or an IP address leads to from `place`. It has no Unknown of a setting."""

    @abstractmethod
    def answer(self, interface: Interface, port: int) -> Dial:
        """Who answers a connection that arrives there."""

    def dial(self, place: Place, address: Address) -> Dial:
        if (key := (place, address)) not in self._dialled:
            self._dialled[key] = self._follow(place, address)
        return self._dialled[key]

    def _look_up(self, place: Place, host: str) -> Resolution:
        if unknown := Unknown.within(host):
            why, remedy = unknowns.explained(unknown)
            return Resolution(why, end=End.UNKNOWN, remedy=remedy)
        return self.resolve(place, host)

    def _follow(self, place: Place, address: Address) -> Dial:
        found = self._look_up(place, address.host)
        if not found.interfaces:
            return Dial(found.end, found.detail, remedy=found.remedy)
        resolved = "" if ip_version(address.host) else found.detail
        if not address.port:
            return Dial(End.UNKNOWN, words.PORT_OPEN, remedy=unknowns.ASK_DOCTOR, resolved=resolved)
        dial, *others = (self.answer(each, address.port) for each in found.interfaces)
        if rival := next((other for other in others if other[:3] != dial[:3]), None):
            dial, rival = sorted((dial, rival), key=lambda each: each.end is not End.SOCKET)
            if rival.service != dial.service:
                doubt = words.SHARED_NAME.format(host=address.host, service=rival.service)
                dial = dial._replace(doubt=doubt)
            elif (dial.end, rival.end) == (End.SOCKET, End.REFUSED):  # DNS gives one subnet.
                doubt = words.NAME_ON_SEVERAL.format(host=address.host)
                dial = dial._replace(doubt=doubt, remedy=words.BINDING_REMEDY)
        return dial._replace(resolved=resolved)

    def places(self) -> list[Place]:
        """The places that a user can ask about."""
        return [HOST, REMOTE]

    def place_called(self, place: Place) -> Place | None:
        """A place that is not listed among the `places`, but that a user can ask about too."""
        return None

    def audience(self, server: Program, port: int) -> Place | None:
        """The place that a server's port is there for, if the network itself shows that."""
        return None

    def looked_up(self, place: Place, host: str, server: Program, port: int) -> Dial | None:
        """For a server that advertises whichever outer port the network has given its `port`."""
        return None

    def would_tell(self, server: Program) -> str:
        """A sentence on how to learn what the input leaves open about a server."""
        return ""

    def likely_places(self) -> list[Place]:
        """The places where clients are to be expected. Each gets a row in a report's table."""
        return self.places()

    def vantage(self, place: Place) -> Hashable:
        """Equal for places from which every address leads to the same end, to save work."""
        return place

    def may_be_unseen(self, host: str) -> bool:
        """Whether a name that leads nowhere may belong to a server that the input leaves out."""
        return not self.shows_everything

    def owner(self, place: Place) -> Place:
        """The place whose interfaces this one uses."""
        while place in self.programs and (shared := self.programs[place].shares):
            place = shared
        return place

    def subnets(self, place: Place) -> tuple[str, ...]:
        """The subnets that a program is on, as a diagram names them."""
        owner = self.programs.get(self.owner(place))
        return tuple(owner.networks) if owner else (HOST_MACHINE,)

    def hostname(self, place: Place) -> str:
        """What a program there takes its own name to be."""
        return str(MACHINE_NAME)

    def ways_in(self, place: Place, server: Program, port: int) -> Iterator[Address]:
        """Addresses that may lead from `place` to a server's port, the most natural first."""
        yield from (Address(host, port) for host in ("localhost", self.host_address))

    def names_for_host(self, program: Program) -> list[str]:
        """Names by which a program may reach the host from inside its container."""
        return []

    def why_closed(self, place: Place, server: Program, port: int) -> str:
        """What stands in the way when none of the `ways_in` leads there."""
        host = "localhost" if self.owner(place) == HOST else self.host_address
        return self.dial(place, Address(host, port)).detail

    def rival(self, program: Program) -> tuple[Program, Port] | None:
        """Another program that publishes one of this one's ports, and that port of ours."""
        return None
