"""Services, and the Ingresses and Routes that lead to them."""

from collections.abc import Iterator

from listenerlab.errors import BadInput
from listenerlab.networks.cluster import KubeService, Route, ServicePort
from listenerlab.readers.kubernetes.objects import Object, flag, number, port, strings, text
from listenerlab.readers.yaml_tree import Tree

_TYPES = ("ClusterIP", "NodePort", "LoadBalancer", "ExternalName")
EXTERNAL_DNS = "external-dns.alpha.kubernetes.io/hostname"


def read_services(objects: list[Object]) -> list[KubeService]:
    # Knative has a kind of the same name.
    services = [_service(each) for each in objects if "/" not in each.api]
    holders: dict[int, KubeService] = {}
    for service in services:
        for each in service.ports:
            if each.node_port and holders.setdefault(each.node_port, service) is not service:
                raise BadInput(
                    f"{each.origin}: Service {holders[each.node_port].name} has node port "
                    f"{each.node_port} already, so Kubernetes refuses this one.",
                    "Give each Service a nodePort of its own.",
                )
    return services


def _service(found: Object) -> KubeService:
    spec = found.spec
    kind, ip = text(spec.get("type")) or "ClusterIP", text(spec.get("clusterIP"))
    if kind not in _TYPES:
        cause = f"{spec.get('type').origin}: Kubernetes has no such type of Service."
        raise BadInput(cause, f"Choose from {', '.join(_TYPES)}.")
    if ip == "None" and kind in ("NodePort", "LoadBalancer"):
        cause = f"{spec.get('clusterIP').origin}: Kubernetes refuses a headless {kind} Service."
        raise BadInput(cause, "Make two Services: a headless one, and one for outside.")
    over_tcp = (e for e in spec.get("ports").items if text(e.get("protocol")) in ("", "TCP"))
    balancers = found.tree.get("status").get("loadBalancer").get("ingress").items
    given = [text(each.get(key)) for each in balancers for key in ("ip", "hostname")]
    wanted = [
        text(spec.get("loadBalancerIP")),
        *found.annotations.get(EXTERNAL_DNS, "").split(","),
    ]
    return KubeService(
        found.name,
        found.namespace,
        "Headless" if ip == "None" else kind,
        strings(spec.get("selector")),
        tuple(_port(each, kind) for each in over_tcp),
        found.origin,
        "" if ip == "None" else ip,
        text(spec.get("externalName")),
        hosts([*given, *map(text, spec.get("externalIPs").items)]),
        hosts(wanted) if kind == "LoadBalancer" else (),
        flag(spec.get("publishNotReadyAddresses")),
        text(spec.get("externalTrafficPolicy")) == "Local",
    )


def hosts(written: list[str]) -> tuple[str, ...]:
    return tuple(each.strip().lower().rstrip(".") for each in written if each.strip())


def _port(tree: Tree, kind: str) -> ServicePort:
    own, node_port = number(tree.get("port")), number(tree.get("nodePort"), 0)
    if node_port and kind == "ClusterIP":
        cause = (
            f"{tree.get('nodePort').origin}: Kubernetes refuses nodePort in a ClusterIP Service."
        )
        raise BadInput(cause, "Add `type: NodePort` to the Service.")
    target = port(tree.get("targetPort"), own) or own
    return ServicePort(own, target, tree.origin, node_port or None, text(tree.get("name")))


def read_routes(objects: list[Object]) -> Iterator[Route]:
    for found in objects:
        if found.kind == "Ingress":
            yield from _ingress(found)
        elif "openshift" in found.api and (host := text(found.spec.get("host"))):
            service = f"{text(found.spec.get('to').get('name'))}.{found.namespace}"
            target = port(found.spec.get("port").get("targetPort"), 0)
            passes = text(found.spec.get("tls").get("termination")) == "passthrough"
            yield Route(host.lower(), service, target, passes, found.origin)


def _ingress(found: Object) -> Iterator[Route]:
    notes = found.annotations.items()
    passes = any("passthrough" in key and value.lower() == "true" for key, value in notes)
    for rule in found.spec.get("rules").items:
        for path in rule.get("http").get("paths").items[:1]:
            backend = path.get("backend").get("service")
            target = text(backend.get("port").get("name")) or number(
                backend.get("port").get("number"), 0
            )
            if host := text(rule.get("host")):
                service = f"{text(backend.get('name'))}.{found.namespace}"
                yield Route(host.lower(), service, target, passes, rule.origin)
