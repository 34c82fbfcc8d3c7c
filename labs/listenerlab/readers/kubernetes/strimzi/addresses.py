"""The address that the operator has each broker advertise, and the names in its certificate."""

import re

from listenerlab.networks.cluster import DOMAIN
from listenerlab.readers.kubernetes.objects import flag, number, text
from listenerlab.readers.kubernetes.strimzi.resources import ROUTED, Entry, Kafka, Member
from listenerlab.readers.kubernetes.text_tools import calculated
from listenerlab.trace.unknown import balancer_of, computed, node_of

_ROUTER_PORT = 443


def advertised(kafka: Kafka, entry: Entry, member: Member, pod: str) -> str:
    """`pod` is the name by which the rest of `check` knows the member."""
    usual = node_of(pod) if entry.type == "nodeport" else _usual_host(kafka, entry, member)
    host = _filled(entry.host(member, "advertisedHost")) or usual
    port: int | str | None = number(entry.own(member, "advertisedPort"), 0)
    port = port or port_by_template(entry, member)
    if not port and entry.type == "nodeport":
        port = number(entry.own(member, "nodePort"), 0) or computed("nodePort")
    return f"{host}:{port or (_ROUTER_PORT if entry.type in ROUTED else entry.port)}"


def _filled(host: str) -> str:
    """A config provider or a later Strimzi fills these in, or the user before applying the file."""
    gaps = r"\$?\{(?:\w+:)?(\w+)\}|(?<!<)\$(\w+)"
    return re.sub(gaps, lambda match: computed(match[1] or match[2]), host)


def _usual_host(kafka: Kafka, entry: Entry, member: Member) -> str:
    service = entry.service_of(member)
    if entry.type in ROUTED:
        return routed_host(entry.host(member, "host"), service)
    if entry.type == "loadbalancer":
        return balancer_of(f"{service}.{kafka.found.namespace}")
    name = f"{member.pod}.{kafka.headless}" if entry.type == "internal" else service
    return kafka.dns_name(name, flag(entry.options.get("useServiceDnsDomain")))


def routed_host(written: str, service: str) -> str:
    """OpenShift makes up the host of a Route that names none."""
    return _filled(written) or computed(f"route-{service}")


def port_by_template(entry: Entry, member: Member) -> int | None:
    """None if there is no template, or if it is more than sums and products of whole numbers."""
    formula = text(entry.options.get("advertisedPortTemplate")).replace("{nodeId}", str(member.id))
    port = calculated(re.sub(r"\b0+(?=[0-9])", "", formula))
    return int(port) if port else None


def certified(kafka: Kafka, member: Member) -> frozenset[str]:
    """One certificate serves all of a broker's listeners. No node's address is ever in it."""
    namespace = kafka.found.namespace
    own = kafka.dns_name(f"{member.pod}.{kafka.headless}")
    services, names = [kafka.bootstrap_service(), kafka.headless], [own, f"{own}.{DOMAIN}"]
    for entry in kafka.entries:
        bootstrap = kafka.bootstrap_service(entry)
        names += map(text, entry.bootstrap.get("alternativeNames").items)
        names.append(text(entry.bootstrap.get("address")))  # Its name before Strimzi 0.20.
        if entry.type in ("internal", "cluster-ip") and not entry.tls:
            continue
        names.append(entry.host(member, "advertisedHost"))
        if entry.type != "nodeport":
            names.append(_usual_host(kafka, entry, member))
        if entry.type == "cluster-ip":
            services.append(bootstrap)
        elif entry.type == "loadbalancer":
            names.append(balancer_of(f"{bootstrap}.{namespace}"))
            wanted = entry.bootstrap.get("loadBalancerIP"), entry.own(member, "loadBalancerIP")
            names += map(text, wanted)
        elif entry.type in ROUTED:
            names.append(routed_host(text(entry.bootstrap.get("host")), bootstrap))
    for each in services:
        names += each, f"{each}.{namespace}", kafka.dns_name(each), kafka.dns_name(each, True)
    return frozenset(each if "<" in each else _filled(each.lower()) for each in names if each)
