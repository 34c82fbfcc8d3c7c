"""Addresses as logs write them, and whether two of them are one."""

import re
from collections.abc import Iterable
from functools import lru_cache

from listenerlab.networks.names import KUBERNETES
from listenerlab.trace import Address
from listenerlab.trace.address import ip_version

# Java writes `name/ip:port`, and leaves out either half that it lacks.
_ADDRESS = re.compile(
    r"(?:\w+://|ipv[46]#)?(?:(?P<name>\w[\w.-]{0,252})?/)?"
    r"(?:<unresolved>|\[(?P<v6>[0-9a-f:.]+)(?:%\w+)?\]|(?P<host>\w[\w.-]{0,252}|[0-9a-f]*:[0-9a-f:.]+?))"
    r"(?::(?P<port>\d{1,5}))?",
    re.ASCII,
)
_IN_A_REASON = re.compile(
    r"dial tcp[46]? (\S+):\s|lookup ([\w.-]+)|(?:read|write) tcp \S+->(\S+):\s"
    r"|connect E[A-Z]+ ([\w.:]+:\d+)|getaddrinfo E[A-Z_]+ ([\w.-]+)"
    r"|Connect call failed \('([^']+)', (\d+)|UnknownHostException: ([\w.-]+)"
    r"|not valid for '([\w.-]+)'|, not ([\w.-]+)|name matching ([\w.-]+) found"
)
# What Java and kafka-python write after a name that has resolved to a loopback address.
_RESOLVED_TO_LOOPBACK = re.compile(
    r"(?:\w/\[?| \[IPv[46] \(')(127(?:\.\d{1,3}){3}|::1|0:0:0:0:0:0:0:1)(?:\]?:|', )(\d{1,5})\b"
)
_KAFKAS_PORT = re.compile(r"\d?909[23468]|6667")
_KAFKAS_NAME = re.compile(r"kafka|broker|redpanda", re.I)
_NEIGHBOURS = re.compile(r"zookeeper|registry|connect|exporter|rest|ui\b|mqtt|rabbit|redis", re.I)
_OTHERS_PORTS = {
    80,
    443,
    1883,
    2181,
    3306,
    5432,
    5672,
    6379,
    8080,
    8081,
    8082,
    8083,
    8883,
    9200,
    27017,
}
# Names that a hosts file, or a public DNS server, often gives a loopback address.
_OFTEN_LOOPBACK = re.compile(
    r"(?:^|\.)(?:(?:docker|containers|minikube)\.internal|localhost|localtest\.me|lvh\.me"
    r"|(?:nip|sslip)\.io|localstack\.cloud|local\.gd)\.?$",
    re.I,
)
_OWN_NAMES_ADDRESS = "127.0.1.1"  # Debian and Ubuntu give it to the machine's name.
_CONTAINER_ID = re.compile(r"[0-9a-f]{12}")
# POD.SERVICE, where the Service is named as charts and operators name their headless ones.
_SHORT_POD_NAME = re.compile(r"[\w-]+-\d+\.(?:[\w-]+-)?(?:headless|brokers)")


def parsed(text: str) -> Address | None:
    found = _ADDRESS.fullmatch(text.strip())
    host = found and (found["name"] or found["v6"] or found["host"])
    if not found or not host or int(found["port"] or 0) > 65535:
        return None
    return Address(host, int(found["port"] or 0))


def listed_in(text: str) -> tuple[Address, ...]:
    found = map(parsed, re.split(r"[,\s]+", text))
    return tuple(address for address in found if address and address.port)


def named_in(reason: str) -> Address | None:
    found = _IN_A_REASON.search(reason)
    return parsed(":".join(filter(None, found.groups()))) if found else None


def loopback_in(line: str) -> Address | None:
    found = _RESOLVED_TO_LOOPBACK.search(line)
    return Address(found[1], int(found[2])) if found else None


def is_alias(name: Address | None, dialled: Address | None) -> bool:
    """Whether a name other than localhost led to a loopback address, as a hosts entry makes it."""
    if not (name and dialled) or name.is_loopback or ip_version(name.host):
        return False
    return name.port == dialled.port and dialled.is_loopback and bool(ip_version(dialled.host))


@lru_cache(maxsize=4096)
def same(one: Address, other: Address) -> bool | None:
    """None if one is a name and the other an IP address that it may resolve to."""
    if one.port and other.port and one.port != other.port:
        return False
    if one.is_loopback or other.is_loopback:
        return one.is_loopback == other.is_loopback
    if bool(ip_version(one.host)) != bool(ip_version(other.host)):
        # An error that gives no port is about a name, and an IP address is never looked up.
        return None if one.port and other.port else False
    return one.host.lower().rstrip(".") == other.host.lower().rstrip(".")


def among(address: Address, others: Iterable[Address]) -> bool | None:
    answers = {same(address, other) for other in others}
    return True if True in answers else None if None in answers else False


def may_resolve_to_loopback(name: Address, dialled: Address) -> bool:
    """Whether a client that was given `name` might well have dialled this loopback address."""
    if ip_version(name.host) or not (ip_version(dialled.host) and dialled.is_loopback):
        return False
    is_likely = dialled.host == _OWN_NAMES_ADDRESS or bool(_OFTEN_LOOPBACK.search(name.host))
    return is_likely and name.port == dialled.port


def is_container_id(address: Address) -> bool:
    return bool(_CONTAINER_ID.fullmatch(address.host))


def is_in_kubernetes(address: Address | None) -> bool:
    return bool(address and address.host.lower().rstrip(".").endswith(KUBERNETES))


def is_short_pod_name(address: Address | None) -> bool:
    return bool(address and _SHORT_POD_NAME.fullmatch(address.host))


def is_another_services(address: Address) -> bool:
    return address.port in _OTHERS_PORTS


def looks_like_kafka(address: Address) -> bool:
    if address.port:
        return bool(_KAFKAS_PORT.fullmatch(str(address.port)))
    name = address.host.partition(".")[0]
    return is_container_id(address) or bool(
        _KAFKAS_NAME.search(address.host) and not _NEIGHBOURS.search(name)
    )
