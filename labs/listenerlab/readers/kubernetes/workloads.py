"""The pods that StatefulSets, Deployments and their like would run."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from listenerlab.networks.cluster import Pod, searches_in
from listenerlab.readers.kubernetes.environment import Identity
from listenerlab.readers.kubernetes.objects import (
    Object,
    Objects,
    flag,
    number,
    service_name,
    strings,
    text,
)
from listenerlab.readers.kubernetes.policies import guarded
from listenerlab.readers.yaml_tree import Tree
from listenerlab.trace import Unknown
from listenerlab.trace.unknown import Gap, computed

POD_NAME_LABEL = "statefulset.kubernetes.io/pod-name"
POD_INDEX_LABEL = "apps.kubernetes.io/pod-index"


class Replica(NamedTuple):
    """One pod of a workload, with the `spec` of its template."""

    workload: Object
    spec: Tree
    who: Identity


def template_of(workload: Object) -> Tree:
    if workload.kind == "Pod":
        return workload.tree
    job = workload.spec.get("jobTemplate").get("spec")
    return (job if workload.kind == "CronJob" else workload.spec).get("template")


def replica_names(workload: Object) -> Iterator[tuple[str, int | None]]:
    """Each pod's name in a report, and its ordinal if it has one."""
    count = number(workload.spec.get("replicas"), 1, most=10**9)
    if workload.kind == "StatefulSet":
        start = number(workload.spec.get("ordinals").get("start"), 0, most=10**9)
        yield from ((f"{workload.name}-{n}", n) for n in range(start, start + count))
    else:
        yield from ((workload.name + (f".{n + 1}" if n else ""), None) for n in range(count))


def replica(workload: Object, name: str, ordinal: int | None, objects: Objects) -> Replica:
    template = template_of(workload)
    spec, labels = template.get("spec"), strings(template.get("metadata").get("labels"))
    own, subdomain = workload.name, service_name(spec.get("subdomain"))
    if ordinal is not None:
        own, subdomain = f"{own}-{ordinal}", service_name(workload.spec.get("serviceName"))
        labels |= {POD_NAME_LABEL: own, POD_INDEX_LABEL: str(ordinal)}
    elif workload.kind != "Pod":
        own = str(Unknown(Gap.POD_NAME, name))
    hostname = own if ordinal is not None else text(spec.get("hostname")) or own
    if ordinal is None and not text(spec.get("hostname")):
        subdomain = ""  # DNS lists only a pod that has both.
    on_the_node = flag(spec.get("hostNetwork"))
    ports = [port for each in spec.get("containers").items for port in each.get("ports").items]
    pod = Pod(
        name,
        workload.namespace,
        labels,
        hostname,
        subdomain,
        workload.name,
        ordinal,
        {text(each.get("name")): number(each.get("containerPort")) for each in ports},
        _host_ports(ports),
        on_the_node,
        _searches(spec, workload.namespace, on_the_node),
        alone=_keeps_apart(spec) or workload.kind == "DaemonSet",
        handle=own if ordinal is not None or workload.kind == "Pod" else _handle(workload),
    )
    annotations = strings(template.get("metadata").get("annotations"))
    return Replica(workload, spec, Identity(guarded(pod, objects), own, annotations))


def _handle(workload: Object) -> str:
    return f"{workload.kind.lower()}/{workload.name}"


def hostname_of(pod: Pod) -> str:
    """The variable HOSTNAME. On its node's network, a pod has the node's name."""
    return computed("spec.nodeName") if pod.host_network else pod.hostname


def _host_ports(ports: list[Tree]) -> dict[int, int]:
    pairs = ((number(each.get("hostPort"), 0), number(each.get("containerPort"))) for each in ports)
    return {outer: inner for outer, inner in pairs if outer}


def _searches(spec: Tree, namespace: str, on_the_node: bool) -> tuple[str, ...] | None:
    policy = text(spec.get("dnsPolicy")) or "ClusterFirst"
    if policy == "None":
        return None
    if policy == "Default" or (on_the_node and policy == "ClusterFirst"):
        return ()
    return *searches_in(namespace), *map(text, spec.get("dnsConfig").get("searches").items)


def _keeps_apart(spec: Tree) -> bool:
    rules = spec.get("affinity").get("podAntiAffinity")
    return bool(rules.get("requiredDuringSchedulingIgnoredDuringExecution").value)


def host_aliases(spec: Tree) -> Mapping[str, tuple[str, ...]]:
    return {
        text(name).lower(): (text(each.get("ip")),)
        for each in spec.get("hostAliases").items
        for name in each.get("hostnames").items
    }
