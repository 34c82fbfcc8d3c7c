"""Whether each Service leads to its pods yet."""

import re
from collections.abc import Iterator, Mapping

from listenerlab.stack.kubernetes.node import Node, Resource


def missing(node: Node, by_kind: Mapping[str, list[Resource]]) -> Iterator[str]:
    """What is still to come, in words."""
    rules = node.call("iptables-save", "-t", "nat")
    for service in by_kind["Service"]:
        about, spec = service["metadata"], service["spec"]
        name = f"{about['namespace']}/{about['name']}"
        if not spec.get("selector") or spec["type"] == "ExternalName":
            continue
        slices = [
            each
            for each in by_kind["EndpointSlice"]
            if [o["uid"] for o in each["metadata"].get("ownerReferences", ())] == [about["uid"]]
        ]
        # A pod that lacks a named port is listed too, in a slice with no ports.
        listed = {ip for each in slices for ip in _addresses(each)}
        if listed != {pod["status"]["podIP"] for pod in by_kind["Pod"] if _selects(service, pod)}:
            yield f"the endpoints of the Service {name}"
        if spec["clusterIP"] != "None" and not _is_routed(service, slices, rules):
            yield f"kube-proxy's rules for the Service {name}"


def _selects(service: Resource, pod: Resource) -> bool:
    return bool(
        pod["metadata"]["namespace"] == service["metadata"]["namespace"]
        and pod["metadata"].get("labels", {}).items() >= service["spec"]["selector"].items()
        and pod["status"]["phase"] == "Running"
    )


def _addresses(endpoint_slice: Resource) -> list[str]:
    ready = (e for e in endpoint_slice["endpoints"] or () if e["conditions"].get("ready"))
    return [endpoint["addresses"][0] for endpoint in ready]


def _is_routed(service: Resource, slices: list[Resource], rules: str) -> bool:
    """kube-proxy labels each rule with its Service's port, and each choice with its endpoint."""
    about = service["metadata"]
    for port in service["spec"]["ports"]:
        label = f"{about['namespace']}/{about['name']}:{port.get('name', '')}".rstrip(":")
        wanted = {
            f"{address}:{target['port']}"
            for each in slices
            for target in each["ports"] or ()
            if target.get("name", "") == port.get("name", "")
            for address in _addresses(each)
        }
        own = [line for line in rules.splitlines() if label in line]
        if wanted != {end for line in own for end in re.findall(rf'"{label} -> (\S+)"', line)}:
            return False
        entrances = filter(None, (port["port"], port.get("nodePort")))
        if wanted and not all(any(f"--dport {n} " in line for line in own) for n in entrances):
            return False
    return True
