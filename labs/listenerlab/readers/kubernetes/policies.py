"""Which of a pod's ports its NetworkPolicies leave open to everybody."""

from collections.abc import Iterator, Mapping

from listenerlab.readers.kubernetes.objects import Objects, number, port, strings, text
from listenerlab.readers.yaml_tree import Tree

_ALL = range(65536)


def open_ports(
    objects: Objects, namespace: str, labels: Mapping[str, str], ports: list[Tree]
) -> tuple[range, ...] | None:
    """None if no policy applies. `ports` are those of the pod's containers."""
    named = {text(each.get("name")): number(each.get("containerPort")) for each in ports}
    policies = [
        each.spec
        for each in objects.of("NetworkPolicy")
        if each.namespace == namespace and each.api.startswith("networking.k8s.io")
        if "Ingress" in (list(map(text, each.spec.get("policyTypes").items)) or ["Ingress"])
        if _selects(each.spec.get("podSelector"), labels)
    ]
    rules = (rule for each in policies for rule in each.get("ingress").items)
    opened = (span for rule in rules if not rule.get("from").items for span in _spans(rule, named))
    return tuple(opened) if policies else None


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
