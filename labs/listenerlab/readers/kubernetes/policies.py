"""Whom a pod's NetworkPolicies let in, and on which ports."""

from collections.abc import Iterator, Mapping

from listenerlab.networks.cluster import Admission, Pod
from listenerlab.readers.kubernetes.objects import Objects, number, port, strings, text
from listenerlab.readers.yaml_tree import Tree

_ALL = range(65536)
_NAMESPACE_LABEL = "kubernetes.io/metadata.name"


def guarded(pod: Pod, objects: Objects) -> Pod:
    """The same pod, with what its policies let in if it has any."""
    policies = [
        each.spec
        for each in objects.of("NetworkPolicy")
        if each.namespace == pod.namespace and each.api.startswith("networking.k8s.io")
        if "Ingress" in (list(map(text, each.spec.get("policyTypes").items)) or ["Ingress"])
        if _selects(each.spec.get("podSelector"), pod.labels)
    ]
    opened: list[range] = []
    admitted: list[Admission] = []
    for rule in (rule for each in policies for rule in each.get("ingress").items):
        for span in _spans(rule, pod.ports):
            opened += [] if rule.get("from").items else [span]
            admitted += admissions(span, rule.get("from").items, pod.namespace)
    return pod._replace(open_ports=tuple(opened), admitted=tuple(admitted)) if policies else pod


def confined(objects: Objects) -> Iterator[tuple[str, dict[str, str]]]:
    """The namespace and the labels of the pods that may not dial whatever they like."""
    for each in objects.of("NetworkPolicy"):
        spec, rules = each.spec, each.spec.get("egress").items
        kinds = list(map(text, spec.get("policyTypes").items)) or ["Egress"] * bool(rules)
        limited = all(rule.get("to").items or rule.get("ports").items for rule in rules)
        if each.api.startswith("networking.k8s.io") and "Egress" in kinds and limited:
            yield each.namespace, strings(spec.get("podSelector").get("matchLabels"))


def admissions(ports: range, peers: list[Tree], home: str) -> Iterator[Admission]:
    """For the peers that the input decides. It has no pod's address, and no namespace's labels."""
    for peer in peers:
        pods, namespaces = peer.get("podSelector"), peer.get("namespaceSelector")
        wanted = strings(namespaces.get("matchLabels"))
        namespace = wanted.pop(_NAMESPACE_LABEL, home if namespaces.value is None else None)
        expressions = any(each.get("matchExpressions").value for each in (pods, namespaces))
        if not (wanted or expressions or peer.get("ipBlock").value):
            yield Admission(ports, namespace, strings(pods.get("matchLabels")))


def _selects(selector: Tree, labels: Mapping[str, str]) -> bool:
    for each in selector.get("matchExpressions").items:
        key, operator = text(each.get("key")), text(each.get("operator"))
        holds = key in labels
        if operator in ("In", "NotIn"):
            holds = holds and labels[key] in map(text, each.get("values").items)
        if holds != (operator in ("In", "Exists")):
            return False
    return strings(selector.get("matchLabels")).items() <= labels.items()


def _spans(rule: Tree, named: Mapping[str, int]) -> Iterator[range]:
    entries = rule.get("ports").items
    if not entries:
        yield _ALL
    for each in (entry for entry in entries if text(entry.get("protocol")) in ("", "TCP")):
        written = port(each.get("port"), 0)
        first = named.get(written, -1) if isinstance(written, str) else written
        yield range(first, number(each.get("endPort"), first) + 1) if first else _ALL
