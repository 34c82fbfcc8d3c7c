"""Docker Desktop, which runs its containers in a virtual machine. From its documentation."""

from listenerlab.catalogue import assumptions
from listenerlab.catalogue import networks as words
from listenerlab.networks import names
from listenerlab.networks.docker import DockerNetwork
from listenerlab.networks.host import LOOPBACK
from listenerlab.networks.layout import Program
from listenerlab.networks.network import Dial, End, Interface, Resolution
from listenerlab.trace import HOST, Address, Place


class DesktopNetwork(DockerNetwork):
    assumption = assumptions.DOCKER_DESKTOP

    def _in_container(self, place: Place) -> bool:
        return place in self.programs and self.programs[place].in_container

    def _name(self, place: Place, name: str) -> Resolution | None:
        found = super()._name(place, name)
        if found or not name.endswith(names.DESKTOP):
            return found
        if self._in_container(place):
            return self._host_gateway(self.owner(place))
        if self.owner(place) == HOST:
            remedy = words.DESKTOP_NAME_ON_HOST_REMEDY
            return Resolution(words.DESKTOP_NAME_ON_HOST, (), End.UNKNOWN, remedy)
        return Resolution(words.NO_SUCH_NAME)

    def _host_gateway(self, owner: Place) -> Resolution:
        """Desktop passes the connection on from the host itself, so it reaches loopback too."""
        return self._the_host(owner, LOOPBACK, "")

    def _from_the_host(self, container: Interface) -> Resolution:
        return Resolution(words.NO_ROUTE_FROM_DESKTOP, end=End.NO_ROUTE)

    def _follow(self, place: Place, address: Address) -> Dial:
        dial = super()._follow(place, address)
        if not dial.socket or dial.doubt or self.owner(Place.service(dial.socket.service)) != HOST:
            return dial
        # The server is either on the real host, or on the network of the virtual machine.
        in_machine = self._in_container(place) and not address.host.endswith(names.DESKTOP)
        if in_machine == self._in_container(Place.service(dial.socket.service)):
            return dial
        return dial._replace(doubt=words.HOST_NETWORKING, remedy=words.HOST_NETWORKING_REMEDY)

    def names_for_host(self, program: Program) -> list[str]:
        own = [names.DESKTOP_HOST] if program.in_container else []
        return [*super().names_for_host(program), *own]
