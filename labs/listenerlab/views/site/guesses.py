"""What the playground fills in for the controls that the reader has left empty."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from listenerlab.errors import BadInput
from listenerlab.kafka.bootstrap import DEFAULT_PORT, parse_bootstrap
from listenerlab.kafka.listener import PROTOCOLS
from listenerlab.networks import names
from listenerlab.networks.network import End
from listenerlab.prediction.cluster_problems import outside_place
from listenerlab.prediction.survey import Survey
from listenerlab.prediction.survey import cell as cell_for
from listenerlab.prediction.world import World
from listenerlab.trace import HOST, REMOTE, Address, Outcome, Place

_CLIENT_LIKE = tuple(map(Place.service, ("app", "client", "driver")))


def machine(world: World) -> str | None:
    """The one advertised host that can only be the broker's machine, if there is just one."""
    hosts = set(_unaccounted(world))
    # A machine in a cloud has a private address too, and remote clients know the public one.
    found = set(filter(names.is_public, hosts)) or hosts
    return found.pop() if len(found) == 1 else None


def _unaccounted(world: World) -> Iterator[str]:
    cluster = world.deployment.layout.cluster
    node_ports = {p.node_port for each in cluster.services for p in each.ports} if cluster else ()
    for node in world.nodes.values():
        for address in node.advertised.values():
            if address.port in node_ports and world.network.dial(REMOTE, address).is_guess:
                yield address.host.lower()
            if cluster:
                continue
            may_be_dockers = names.in_range(address.host, names.DOCKER_POOL)
            if address.unknown or (may_be_dockers and node.service.networks):
                continue
            if world.network.resolve(REMOTE, address.host).end is End.UNKNOWN:
                yield address.host.lower()


def place(found: Survey, places: Sequence[Place]) -> Place:
    """A client in the file that fails, or the host if a broker is published, or a neighbour."""
    failing = [each.service.place for each in found.trials if each.outcome != Outcome.OK]
    brokers = {e.place: e for e in found.world.deployment.services.values() if e.broker}
    published = [HOST for each in brokers.values() if each.ports or each.shares == HOST]
    for column in found.columns if found.world.deployment.layout.cluster else ():
        opened = outside_place(found, column)
        published += (
            [HOST if found.world.deployment.inputs.port_forwards else opened] if opened else []
        )
    cells = (pair for column in found.columns for pair in column.cells.items())
    admitted = [where for where, cell in cells if cell.address and where not in brokers]
    admitted.sort(key=lambda where: where not in _CLIENT_LIKE)
    admitted += (where for where in places if where.is_pod)
    return next((where for where in (*failing, *published, *admitted) if where in places), HOST)


def bootstrap(found: Survey, where: Place) -> tuple[Address, ...]:
    """What the file gives this client, or else an address that leads to a listener."""
    for trial in found.trials:
        if trial.service.place == where:
            with suppress(BadInput):  # It holds a variable that is not set.
                return parse_bootstrap(trial.client.bootstrap)
    world = found.world
    cells = [column.cells[where] for column in found.columns if where in column.cells]
    in_cluster = world.deployment.layout.cluster is not None
    if in_cluster and not cells:  # The table has rows for only some namespaces.
        cells = [cell_for(world, where, e.cluster, e.listener.name) for e in found.columns]
    for cell in sorted(cells, key=lambda each: each.outcome != Outcome.OK):
        address = cell.address
        if address and (
            in_cluster or not address.unknown or address.host == world.network.host_address
        ):
            return (address,)
    broker = next((node for node in world.nodes.values() if node.is_broker), None)
    if not broker:
        return (Address("localhost", DEFAULT_PORT),)
    port = next(iter(each.port for each in broker.client_listeners if each.port), DEFAULT_PORT)
    if where not in (HOST, REMOTE):
        return (Address(broker.service.dns_name, port),)
    published = (n for each in broker.service.ports if each.target == port for n in each.published)
    host = "localhost" if where == HOST else world.network.host_address
    told = next(iter(each.port for each in broker.advertised.values() if each.is_loopback), port)
    return (Address(host, next(published, told or port)),)


def protocol(found: Survey, where: Place, addresses: Sequence[Address]) -> str:
    """That of the listener which the client comes in on."""
    world = found.world
    dials = (world.network.dial(where, address) for address in addresses)
    reached = [world.reached(dial)[1] for dial in dials if dial.socket]
    listeners = (*reached, *(column.listener for column in found.columns))
    return next((each.protocol for each in listeners if each.protocol in PROTOCOLS), "PLAINTEXT")
