"""Two deadlocks of Kubernetes. A broker is ready only with a quorum, which waits for it in turn."""

from typing import TYPE_CHECKING

from listenerlab.catalogue import start_up
from listenerlab.deployment import Need
from listenerlab.kafka.keys import VOTERS
from listenerlab.prediction.node import Node
from listenerlab.trace import Origin

if TYPE_CHECKING:
    from listenerlab.prediction.world import World


def find_deadlocks(world: "World", nodes: list[Node]) -> None:
    """Refuses each node that would wait for ever."""
    probes = {node.name: probe for node in nodes if (probe := _waits_at(node))}
    for node in (each for each in nodes if each.name in probes and each.config.voters):
        dials = [world.network.dial(node.place, each) for each in node.config.voters.values()]
        peers = [(dial, world.nodes[dial.service]) for dial in dials if dial.service in world.nodes]
        hidden = sum(dial.needs_ready and peer.name in probes for dial, peer in peers)
        later = sum(node.name in peer.service.depends_on for _, peer in peers)
        if 2 * later >= len(dials):
            problem = start_up.WAITS_FOR_LATER_PODS.format()
            node.refusal = node.refusal or problem.at(probes[node.name], "order")
        elif 2 * hidden >= len(dials):
            problem = start_up.VOTERS_HIDDEN.format(key=node.broker.spell(VOTERS))
            node.refusal = node.refusal or problem.at(probes[node.name], "addresses")


def _waits_at(node: Node) -> Origin | None:
    """The probe that passes only once the broker serves clients."""
    if node.broker.guessed or not node.is_broker:
        return None
    ports = {str(each.port) for each in node.client_listeners}
    for client in node.service.clients:
        # Before 3.5, a port was open before the broker had registered.
        needs_quorum = client.needs is not Need.SOCKET or node.config.version >= (3, 5)
        if client.is_health_check and needs_quorum and client.bootstrap.rpartition(":")[2] in ports:
            return client.origin
    return None
