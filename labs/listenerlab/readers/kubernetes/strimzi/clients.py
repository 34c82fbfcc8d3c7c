"""Strimzi's resources that are clients of a Kafka cluster."""

from dataclasses import replace

from listenerlab.networks.cluster import Pod, searches_in
from listenerlab.readers import clients
from listenerlab.readers.kubernetes.made import Made
from listenerlab.readers.kubernetes.objects import Object, text
from listenerlab.readers.kubernetes.strimzi.resources import CLUSTER_LABEL, protocol
from listenerlab.readers.yaml_tree import Tree

KINDS = {
    "KafkaConnect": "connect",
    "KafkaBridge": "bridge",
    "KafkaMirrorMaker2": "mirrormaker2",
    "KafkaMirrorMaker": "mirror-maker",
}
"""Each kind, and the end of its workload's name."""


def add(found: Object, made: Made) -> None:
    if text(found.spec.get("replicas")) == "0":
        return
    own = []
    for each in _connections(found.spec):
        if address := text(each.get("bootstrapServers")).strip():
            speaks = protocol(each.get("tls").value is not None, each.get("authentication"))
            own.append(clients.client(address, speaks, each.get("bootstrapServers").origin))
    workload, namespace = f"{found.name}-{KINDS[found.kind]}", found.namespace
    labels = {CLUSTER_LABEL: found.name, "strimzi.io/kind": found.kind, "strimzi.io/name": workload}
    name = made.free_name(workload, namespace)
    pod = Pod(name, namespace, labels, workload, workload=workload, searches=searches_in(namespace))
    container = made.add(pod, found.origin)
    made.containers[name] = replace(container, clients=tuple(own), may_be_client=True)


def _connections(spec: Tree) -> list[Tree]:
    """Wherever one of these kinds may have `bootstrapServers`, with its `tls` beside it."""
    sources = (each.get("source") for each in spec.get("mirrors").items)
    ends = (spec.get(key) for key in ("target", "consumer", "producer"))
    return [spec, *spec.get("clusters").items, *ends, *sources]
