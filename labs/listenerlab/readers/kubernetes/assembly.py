"""Puts a cluster together from its manifests."""

from dataclasses import replace

from listenerlab.deployment import Deployment, Inputs, Service
from listenerlab.errors import BadInput, NotKafka
from listenerlab.networks.cluster import Cluster, Forward
from listenerlab.networks.layout import Layout
from listenerlab.readers.kubernetes.containers import Reading, describe
from listenerlab.readers.kubernetes.made import FORMAT, Made
from listenerlab.readers.kubernetes.objects import WORKLOADS, Object, Objects, flag, text
from listenerlab.readers.kubernetes.policies import confined
from listenerlab.readers.kubernetes.services import read_routes, read_services
from listenerlab.readers.kubernetes.workloads import Replica, host_aliases, replica, replica_names
from listenerlab.readers.sources import Sources
from listenerlab.trace import Place

_MOST_CONTAINERS = 1000
_MOST_BROKERS = 200


def assemble(inputs: Inputs, sources: Sources) -> Deployment:
    objects = Objects({e: sources.texts[e] for e in inputs.names}, inputs.namespace, sources.notes)
    made = Made(services=read_services(objects.of("Service")))
    made.routes += read_routes(objects.of("Ingress", "Route"))
    reading = Reading(objects, inputs._replace(texts=sources.texts), sources.notes)
    if objects.of("Kafka", "KafkaConnect", "KafkaBridge", "KafkaMirrorMaker", "KafkaMirrorMaker2"):
        from listenerlab.readers.kubernetes import strimzi  # Most manifests have none of these.

        strimzi.operate(objects, made, inputs, sources.notes)
    for workload in objects.of(*WORKLOADS):
        # `kubectl get all` lists a Deployment's ReplicaSets and pods beside it.
        owners = workload.tree.get("metadata").get("ownerReferences").items
        kinds = {text(each.get("kind")) for each in owners}
        if not objects.of(*kinds, *(["Deployment"] if "ReplicaSet" in kinds else [])):
            _run(workload, made, reading)
    if not any(each.broker for each in made.containers.values()):
        raise _no_broker(objects, inputs.names[0])
    forwards: tuple[Forward, ...] = ()
    if inputs.port_forwards:
        from listenerlab.readers.kubernetes.forwards import read_forwards

        forwards = read_forwards(inputs.port_forwards, made)
    parts = tuple(made.pods), tuple(made.services), tuple(made.routes)
    cluster = Cluster(*parts, forwards, tuple(confined(objects)))
    return Deployment(made.containers, Layout(FORMAT, whole=False, cluster=cluster), (), inputs)


def _no_broker(objects: Objects, name: str) -> NotKafka:
    for found in objects.of("Kafka", "KafkaCluster", "Redpanda"):
        if not found.api.startswith("kafka.strimzi.io/"):
            return NotKafka(
                f"{found.origin}: an operator makes the brokers of this {found.kind}, and only "
                "Strimzi's is known.",
                f"Run `listenerlab doctor --from pod:{found.namespace}/POD ADDRESS` on the running "
                "cluster.",
            )
    return NotKafka(
        f"{name}:1: none of the pods in these manifests is a Kafka broker.",
        "Add the file that defines the broker to the command line, or give its folder.",
    )


def _run(workload: Object, made: Made, reading: Reading) -> None:
    in_turn = workload.kind == "StatefulSet"
    in_turn &= text(workload.spec.get("podManagementPolicy")) != "Parallel"
    earlier: list[str] = []
    for name, ordinal in replica_names(workload):
        name = made.free_name(name, workload.namespace)
        containers = _start(replica(workload, name, ordinal, reading.objects), made, reading)
        brokers = [each for each in containers if each.broker]
        for each in brokers if in_turn else ():
            made.containers[each.name] = replace(each, depends_on=tuple(earlier))
        earlier += (each.name for each in brokers)
        if len(made.containers) > _MOST_CONTAINERS or len(earlier) > _MOST_BROKERS:
            cause = f"{workload.origin}: too many pods to check."
            raise BadInput(cause, f"Check at most {_MOST_BROKERS} brokers, and few other pods.")
        # One pod stands for an application's replicas, unless each has a name that others dial.
        if not brokers and (ordinal is None or ordinal >= 20):
            break


def _start(one: Replica, made: Made, reading: Reading) -> list[Service]:
    pod, spec = one.who.pod, one.spec
    links = (
        made.links_in(pod.namespace) if flag(spec.get("enableServiceLinks"), default=True) else {}
    )
    first = replace(made.add(pod, one.workload.origin), extra_hosts=host_aliases(spec))
    trees = [*spec.get("containers").items, *spec.get("initContainers").items]
    found = []
    for tree in trees:
        empty = first
        if tree is not trees[0]:
            name = made.free_name(f"{pod.name}.{text(tree.get('name'))}", pod.namespace)
            empty = Service(name, tree.origin, shares=Place.service(pod.name), format=FORMAT)
        found.append(describe(empty, tree, one, links, reading))
    # A sidecar that dials no broker and is none matters only for the ports that it takes.
    kept = [e for e in found if not e.shares or e.broker or e.clients or e.serves or e.is_proxy]
    made.containers |= {each.name: each for each in kept}
    return kept
