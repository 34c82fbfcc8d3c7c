"""The listeners that the operator turns down, in which case it starts no broker."""

import re
from collections.abc import Iterator

from listenerlab.catalogue import strimzi as words
from listenerlab.catalogue.problem import Problem
from listenerlab.catalogue.text import listed, shown
from listenerlab.readers.kubernetes.objects import flag, text
from listenerlab.readers.kubernetes.strimzi.addresses import port_by_template
from listenerlab.readers.kubernetes.strimzi.resources import INSIDE, ROUTED, TYPES, Entry, Kafka
from listenerlab.readers.yaml_tree import Tree

_WITH_NODE_PORTS = ("nodeport", "loadbalancer")
_WITH_SERVICES = TYPES[1:]
# The types of listener that may have each key of `configuration`.
_OPTIONS = {
    "useServiceDnsDomain": INSIDE,
    "class": ("ingress", "loadbalancer"),
    "preferredNodePortAddressType": ("nodeport",),
    "externalTrafficPolicy": _WITH_NODE_PORTS,
    "loadBalancerSourceRanges": ("loadbalancer",),
    "allocateLoadBalancerNodePorts": ("loadbalancer",),
    "finalizers": ("loadbalancer",),
    "hostTemplate": ROUTED,
    "parentRefs": ("tlsroute",),
    "ipFamilyPolicy": _WITH_SERVICES,
    "ipFamilies": _WITH_SERVICES,
    "publishNotReadyAddresses": _WITH_SERVICES,
    "perBrokerLabelsTemplate": _WITH_SERVICES,
    "perBrokerAnnotationsTemplate": _WITH_SERVICES,
}
# The same for the keys of its `bootstrap`, and of each of its `brokers`.
_OF_A_SERVICE = {
    "host": ROUTED,
    "nodePort": _WITH_NODE_PORTS,
    "loadBalancerIP": ("loadbalancer",),
    "externalIPs": ("nodeport",),
    "labels": _WITH_SERVICES,
    "annotations": _WITH_SERVICES,
}


def refusals(kafka: Kafka) -> Iterator[Problem]:
    if not kafka.entries:
        yield words.NO_LISTENERS.format().at(kafka.found.spec.get("kafka").origin)
    names, ports, node_ports = set(), set(), set()
    for entry in kafka.entries:
        yield from _by_itself(entry)
        if entry.name in names or entry.port in ports:
            key = "name" if entry.name in names else "port"
            yield words.REPEATED.format(key=key).at(entry.tree.get(key).origin)
        names.add(entry.name)
        ports.add(entry.port)
        yield from _misplaced(entry)
        yield from _missing(kafka, entry)
        own = (entry.own(member, "nodePort") for member in kafka.brokers)
        for each in (e for e in (entry.bootstrap.get("nodePort"), *own) if e.value):
            if text(each) in node_ports:
                yield words.NODE_PORT_TWICE.format(port=text(each)).at(each.origin)
            node_ports.add(text(each))


def _by_itself(entry: Entry) -> Iterator[Problem]:
    tree, name = entry.tree, shown(entry.name)
    if not re.fullmatch("[a-z0-9]{1,11}", entry.name):
        yield words.BAD_NAME.format(name=name).at(tree.get("name").origin)
    if entry.type not in TYPES:
        yield words.BAD_TYPE.format(name=name, types=", ".join(TYPES)).at(tree.get("type").origin)
    if entry.port < 9092 or entry.port in (9404, 9999):
        yield words.BAD_PORT.format(port=entry.port).at(tree.get("port").origin)
    at = tree.get("tls").origin
    if "name" in tree.mapping and tree.get("tls").value is None:
        yield words.NEEDS.format(name=name, key="tls").at(at)
    reasons = {
        f"type: {entry.type}": entry.type in ("route", "ingress"),
        "authentication of type tls": text(tree.get("authentication").get("type")) == "tls",
        "brokerCertChainAndKey": "brokerCertChainAndKey" in entry.options.mapping,
    }
    for reason in (each for each, holds in reasons.items() if holds and not entry.tls):
        yield words.NEEDS_TLS.format(name=name, reason=reason).at(at)


def _misplaced(entry: Entry) -> Iterator[Problem]:
    tables = [(each, _OF_A_SERVICE) for each in entry.options.get("brokers").items]
    tables += [(entry.bootstrap, _OF_A_SERVICE), (entry.options, _OPTIONS)]
    if not flag(entry.options.get("createBootstrapService"), True):
        tables.append((entry.options, {"createBootstrapService": ("loadbalancer",)}))
    for tree, table in tables:
        for key, types in table.items():
            if tree.get(key).value and entry.type not in types:
                facts = {"key": key, "type": entry.type, "types": listed(list(types))}
                yield words.MISPLACED.format(**facts).at(tree.get(key).origin)


def _missing(kafka: Kafka, entry: Entry) -> Iterator[Problem]:
    name, options = entry.name, entry.options
    needed: dict[str, Tree] = {}
    if (certificate := options.get("brokerCertChainAndKey")).value is not None:
        keys = ("secretName", "certificate", "key")
        needed = {f"brokerCertChainAndKey.{key}": certificate.get(key) for key in keys}
    if entry.type in ("ingress", "tlsroute"):
        needed["bootstrap.host"] = entry.bootstrap.get("host")
    if entry.type == "tlsroute":
        needed["parentRefs"] = options.get("parentRefs")
    for key in (key for key, tree in needed.items() if not tree.value):
        yield words.NEEDS.format(name=name, key=f"configuration.{key}").at(options.origin)
    template = options.get("advertisedPortTemplate")
    for member in kafka.brokers:
        if entry.type in ("ingress", "tlsroute") and not entry.host(member, "host"):
            problem = words.NO_HOST.format(name=name, id=member.id, pod=member.pod)
            yield problem.at(options.get("brokers").origin)
        if template.value and port_by_template(entry, member) is None:
            yield words.BAD_TEMPLATE.format().at(template.origin)
