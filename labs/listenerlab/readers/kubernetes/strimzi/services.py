"""The Services, Ingresses and Routes that the operator makes for a Kafka resource."""

from listenerlab.networks.cluster import KubeService, Route, ServicePort
from listenerlab.readers.kubernetes.made import Made
from listenerlab.readers.kubernetes.objects import flag, number, strings, text
from listenerlab.readers.kubernetes.services import EXTERNAL_DNS, hosts
from listenerlab.readers.kubernetes.strimzi.addresses import routed_host
from listenerlab.readers.kubernetes.strimzi.resources import (
    CONTROL_PLANE_PORT,
    REPLICATION_PORT,
    ROUTED,
    Entry,
    Kafka,
)
from listenerlab.readers.yaml_tree import Tree

_TYPES = {"nodeport": "NodePort", "loadbalancer": "LoadBalancer"}
_OF_A_SERVICE = ("nodePort", "loadBalancerIP", "externalIPs", "annotations")


def add(kafka: Kafka, made: Made) -> None:
    namespace, at = kafka.found.namespace, kafka.found.origin
    brokers = kafka.selector | {"strimzi.io/broker-role": "true"}
    # The operator's own port comes last, so that it is never taken for the usual one.
    ports = (
        *(_port(each) for each in kafka.entries if each.type == "internal"),
        ServicePort(REPLICATION_PORT, REPLICATION_PORT, at, name="tcp-replication"),
    )
    shared = KubeService(kafka.bootstrap_service(), namespace, "ClusterIP", brokers, ports, at)
    control = ServicePort(CONTROL_PLANE_PORT, CONTROL_PLANE_PORT, at, name="tcp-ctrlplane")
    headless = KubeService(kafka.headless, namespace, "Headless", kafka.selector, (), at)
    made.services += shared, headless._replace(ports=(*ports, control), publishes_not_ready=True)
    for entry in (each for each in kafka.entries if each.type != "internal"):
        if flag(entry.options.get("createBootstrapService"), True):
            name = kafka.bootstrap_service(entry)
            _expose(entry, name, namespace, brokers, entry.bootstrap, made)
        for member in kafka.brokers:
            own = {key: entry.own(member, key) for key in _OF_A_SERVICE}
            own["host"] = Tree(entry.host(member, "host"), entry.tree.origin)
            selector = kafka.selector | {"strimzi.io/pod-name": member.pod}
            options = Tree(own, entry.tree.origin)
            _expose(entry, entry.service_of(member), namespace, selector, options, made)


def _port(entry: Entry) -> ServicePort:
    return ServicePort(entry.port, entry.port, entry.tree.origin, name=entry.port_name)


def _expose(
    entry: Entry, name: str, namespace: str, selector: dict[str, str], own: Tree, made: Made
) -> None:
    """`own` is the entry's `bootstrap`, or what it says of one broker."""
    kind = _TYPES.get(entry.type, "ClusterIP")
    names = strings(own.get("annotations")).get(EXTERNAL_DNS, "").split(",")
    service = KubeService(
        name,
        namespace,
        kind,
        selector,
        (_port(entry)._replace(node_port=number(own.get("nodePort"), 0) or None),),
        entry.tree.origin,
        given=hosts([text(each) for each in own.get("externalIPs").items]),
        wanted=hosts([text(own.get("loadBalancerIP")), *names]) if kind == "LoadBalancer" else (),
        publishes_not_ready=flag(entry.options.get("publishNotReadyAddresses")),
        local=text(entry.options.get("externalTrafficPolicy")) == "Local",
    )
    made.services.append(service)
    # Without TLS of its own, a tlsroute relies on a Gateway to end it, which we do not follow.
    if entry.type in ROUTED and entry.tls:
        host = routed_host(text(own.get("host")).lower(), name)
        made.routes.append(Route(host, service.key, entry.port, True, entry.tree.origin))
