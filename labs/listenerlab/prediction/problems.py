"""From a Survey to what is wrong, what is undecided, and what people come to regret."""

from collections.abc import Iterator

from listenerlab.catalogue import connections, warnings
from listenerlab.catalogue.problem import SEVERITIES, Problem
from listenerlab.catalogue.text import counted
from listenerlab.kafka import keys
from listenerlab.kafka.broker import Setting
from listenerlab.prediction.client_problems import client_problem, stranded
from listenerlab.prediction.cluster_problems import idle_ports
from listenerlab.prediction.listener_problems import listener_problems, unbound_ports
from listenerlab.prediction.misspellings import misspellings
from listenerlab.prediction.node import Node
from listenerlab.prediction.survey import Survey
from listenerlab.prediction.world import World


def problems(found: Survey) -> list[Problem]:
    """Faults first."""
    world = found.world
    result: list[Problem] = []
    for node in world.nodes.values():
        result += filter(None, [start_up_problem(node)])
        result += _ignored(node)
    for column in found.columns:
        result += listener_problems(found, column)
    if world.deployment.layout.cluster:
        result += idle_ports(found)
    elif not any(each.rule is connections.LISTENER_UNUSABLE for each in result):
        result += unbound_ports(found)
    for cluster in world.clusters:
        brokers = [node for node in cluster if node.is_broker]
        if brokers and all(node.valid and not node.refusal for node in cluster):
            result += _between_brokers(world, brokers)
            result += _offsets(world, cluster, brokers)
    result += filter(None, (client_problem(found, trial) for trial in found.trials))
    result += stranded(found)
    for service in world.deployment.services.values():
        result += (each.of(service.name, "warning") for each in service.unused if service.active)
    return sorted(dict.fromkeys(result), key=lambda problem: SEVERITIES.index(problem.severity))


def start_up_problem(node: Node) -> Problem | None:
    if node.refusal:
        return node.refusal.of(node.name, "fault")
    return node.doubt and node.doubt.of(node.name, "cannot-tell")


def _between_brokers(world: World, brokers: list[Node]) -> Iterator[Problem]:
    for node in brokers:
        if node.name in world.cut_off:
            peer, why = world.cut_off[node.name]
            problem = connections.CANNOT_REACH_PEER.format(
                peer=peer.name, target=node.name, why=why
            )
            if peer is node:
                problem = connections.CANNOT_REACH_ITSELF.format(peer=peer.name, why=why)
            harmless = (len(brokers) == 1 and not node.uses_zookeeper) or node.broker.guessed
            problem = problem.at(node.advertised_at, peer.name)
            yield problem.of(node.name, "warning" if harmless else "fault")


def _offsets(world: World, cluster: list[Node], brokers: list[Node]) -> Iterator[Problem]:
    node, broker = brokers[0], brokers[0].broker
    setting = broker.settings.get(keys.OFFSETS_FACTOR, Setting("3"))
    value = setting.value.strip()
    if broker.is_redpanda or node.doubt or not value.isdecimal() or int(value[:9]) <= len(brokers):
        return
    whole = world.network.shows_everything and not any(n.name in world.partial for n in cluster)
    peers = node.config.raw(keys.ZOOKEEPER if node.uses_zookeeper else keys.VOTERS) or ","
    if whole or "," not in peers:
        written = keys.OFFSETS_FACTOR in broker.settings
        problem = (warnings.FACTOR_WRITTEN if written else warnings.FACTOR_BY_DEFAULT).format(
            key=broker.spell(keys.OFFSETS_FACTOR),
            factor=value[:9],
            brokers=counted(len(brokers), "broker"),
        )
        yield problem.at(setting.origin).of(node.name, "warning")


def _ignored(node: Node) -> Iterator[Problem]:
    broker = node.broker
    for meant, origin in misspellings(broker):
        problem = warnings.MISSPELT.format(written=origin.name, meant=broker.spell(meant))
        if not broker.prefix and origin.name.isupper():
            problem = warnings.FILE_WINS.format(written=origin.name)
        yield problem.at(origin, meant).of(node.name, "warning")
    for key in keys.LEGACY[:3] if node.config.version >= (3, 0) and not node.refusal else ():
        if at := broker.origin(key):
            problem = warnings.REMOVED.format(key=key, successor=broker.spell(keys.ADVERTISED))
            yield problem.at(at, key).of(node.name, "warning")
