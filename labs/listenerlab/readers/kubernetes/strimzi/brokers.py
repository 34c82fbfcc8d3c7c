"""The pods of a Kafka resource, each with the settings that the operator writes for it."""

from dataclasses import replace

from listenerlab.kafka import keys
from listenerlab.kafka.broker import NEWEST, Broker, Setting
from listenerlab.networks.cluster import Admission, KubeService, Pod, ServicePort, searches_in
from listenerlab.readers.kubernetes.made import Made
from listenerlab.readers.kubernetes.objects import strings, text
from listenerlab.readers.kubernetes.policies import admissions
from listenerlab.readers.kubernetes.strimzi import addresses
from listenerlab.readers.kubernetes.strimzi.refusals import refusals
from listenerlab.readers.kubernetes.strimzi.resources import (
    CONTROL_PLANE_PORT,
    REPLICATION_PORT,
    Entry,
    Kafka,
    Member,
    protocol,
)
from listenerlab.readers.kubernetes.workloads import POD_NAME_LABEL

_CONTROL_PLANE = f"CONTROLPLANE-{CONTROL_PLANE_PORT}"
_REPLICATION = f"REPLICATION-{REPLICATION_PORT}"
_ZOOKEEPER_PORT = 2181
_BETWEEN_NODES = range(CONTROL_PLANE_PORT, REPLICATION_PORT + 1)


def add(kafka: Kafka, made: Made) -> None:
    refusal = kafka.refusal or next(refusals(kafka), None)
    if kafka.uses_zookeeper:
        _add_zookeeper(kafka, made)
    for member in kafka.members:
        name = made.free_name(member.pod, kafka.found.namespace)
        entries = kafka.entries if "broker" in member.roles else []
        names = addresses.certified(kafka, member)
        broker = Broker(
            "strimzi",
            kafka.version,
            _quorum(kafka, member) | _listeners(kafka, member, name, entries),
            refusal=refusal,
            doubt=kafka.doubt,
            certified={e.listener: names for e in entries if _has_the_operators_certificate(e)},
            entries={each.listener: each.tree.origin for each in kafka.entries},
        )
        container = made.add(_pod(kafka, member, name), member.pool.origin)
        made.containers[name] = replace(container, broker=broker)


def _has_the_operators_certificate(entry: Entry) -> bool:
    return entry.tls and entry.options.get("brokerCertChainAndKey").value is None


def _pod(kafka: Kafka, member: Member, name: str) -> Pod:
    cluster, namespace = kafka.found.name, kafka.found.namespace
    templates = kafka.found.spec.get("kafka").get("template"), member.pool.spec.get("template")
    shared, own = (strings(each.get("pod").get("metadata").get("labels")) for each in templates)
    labels = {
        **member.pool.labels,
        **(own or shared),
        **kafka.selector,
        "app.kubernetes.io/name": "kafka",
        "app.kubernetes.io/instance": cluster,
        "app.kubernetes.io/part-of": f"strimzi-{cluster}",
        "app.kubernetes.io/managed-by": "strimzi-cluster-operator",
        "strimzi.io/component-type": "kafka",
        "strimzi.io/pool-name": member.group.removeprefix(f"{cluster}-"),
        "strimzi.io/broker-role": str("broker" in member.roles).lower(),
        "strimzi.io/controller-role": str("controller" in member.roles).lower(),
        "strimzi.io/pod-name": member.pod,
        POD_NAME_LABEL: member.pod,
    }
    unguarded = (e.port for e in kafka.entries if not e.tree.get("networkPolicyPeers").value)
    admitted = [Admission(_BETWEEN_NODES, namespace, kafka.selector)]
    for each in kafka.entries:
        peers = each.tree.get("networkPolicyPeers").items
        admitted += admissions(range(each.port, each.port + 1), peers, namespace)
    return Pod(
        name,
        namespace,
        labels,
        member.pod,
        kafka.headless,
        member.group,
        ports={each.port_name: each.port for each in kafka.entries},
        searches=searches_in(namespace),
        open_ports=tuple(range(port, port + 1) for port in unguarded),
        handle=member.pod,
        admitted=tuple(admitted),
    )


def _own_name(kafka: Kafka, member: Member) -> str:
    return kafka.dns_name(f"{member.pod}.{kafka.headless}")


def _quorum(kafka: Kafka, member: Member) -> dict[str, Setting]:
    if kafka.uses_zookeeper:
        address = f"{kafka.found.name}-zookeeper-client:{_ZOOKEEPER_PORT}"
        values = {"broker.id": str(member.id), keys.ZOOKEEPER: address}
    else:
        voters = (each for each in kafka.members if "controller" in each.roles)
        values = {
            "node.id": str(member.id),
            keys.ROLES: ",".join(member.roles),
            keys.CONTROLLER_NAMES: _CONTROL_PLANE,
            keys.VOTERS: ",".join(
                f"{each.id}@{_own_name(kafka, each)}:{CONTROL_PLANE_PORT}" for each in voters
            ),
        }
    settings = {key: Setting(value) for key, value in values.items()}
    factor = kafka.found.spec.get("kafka").get("config").get(keys.OFFSETS_FACTOR)
    if factor.value:
        settings[keys.OFFSETS_FACTOR] = Setting(text(factor), factor.origin)
    return settings


def _listeners(kafka: Kafka, member: Member, pod: str, entries: list[Entry]) -> dict[str, Setting]:
    ports = {each.listener: each.port for each in entries}
    protocols = {e.listener: protocol(e.tls, e.tree.get("authentication")) for e in entries}
    told = {each.listener: addresses.advertised(kafka, each, member, pod) for each in entries}
    values = {}
    if "controller" in member.roles:
        ports[_CONTROL_PLANE] = CONTROL_PLANE_PORT
    if "broker" in member.roles:
        ports[_REPLICATION] = REPLICATION_PORT
        told[_REPLICATION] = f"{_own_name(kafka, member)}:{REPLICATION_PORT}"
        values[keys.INTER_BROKER] = _REPLICATION
    # Before 3.9, Kafka refuses to advertise a controller's listener.
    if "controller" in member.roles and (kafka.version or NEWEST) >= (3, 9):
        told[_CONTROL_PLANE] = f"{_own_name(kafka, member)}:{CONTROL_PLANE_PORT}"
    if told:
        values[keys.ADVERTISED] = ",".join(f"{name}://{each}" for name, each in told.items())
    protocols |= {_CONTROL_PLANE: "SSL", _REPLICATION: "SSL"}
    values[keys.LISTENERS] = ",".join(f"{name}://0.0.0.0:{port}" for name, port in ports.items())
    values[keys.MAP] = ",".join(f"{name}:{each}" for name, each in protocols.items())
    at = kafka.found.spec.get("kafka").get("listeners").origin
    return {key: Setting(value, at) for key, value in values.items()}


def _add_zookeeper(kafka: Kafka, made: Made) -> None:
    """One pod stands for the ensemble, which the operator keeps in order."""
    group, namespace = f"{kafka.found.name}-zookeeper", kafka.found.namespace
    at, labels = kafka.found.spec.get("zookeeper").origin, {"strimzi.io/name": group}
    ports = (ServicePort(_ZOOKEEPER_PORT, _ZOOKEEPER_PORT, at),)
    made.services.append(KubeService(f"{group}-client", namespace, "ClusterIP", labels, ports, at))
    name = made.free_name(f"{group}-0", namespace)
    pod = Pod(
        name, namespace, labels, f"{group}-0", workload=group, searches=searches_in(namespace)
    )
    made.containers[name] = replace(made.add(pod, at), serves=frozenset({_ZOOKEEPER_PORT}))
