"""What can be told from a host name or an IP address alone."""

import re
from ipaddress import ip_address, ip_network

from listenerlab.trace.address import ip_version

DOCKER_POOL = "172.16.0.0/12"
PRIVATE = ("10.0.0.0/8", DOCKER_POOL, "192.168.0.0/16", "169.254.0.0/16", "fc00::/7")
LOCALHOST = ("localhost", "localhost.localdomain")
LOCALHOST_IPS = ("127.0.0.1", "::1")
ANY = ("", "0.0.0.0", "::")

DESKTOP_HOST = "host.docker.internal"
# The endings of names that only Docker Desktop, nobody, Kubernetes and no public DNS resolve.
DESKTOP = (".docker.internal", "docker.for.mac.localhost", "docker.for.win.localhost")
NOWHERE = (".invalid", ".test", *DESKTOP)
KUBERNETES = (".svc", ".cluster.local")
NOT_PUBLIC = (".internal", ".internal.cloudapp.net", ".localdomain", *KUBERNETES)


def in_range(host: str, *ranges: str) -> bool:
    return bool(ip_version(host)) and any(ip_address(host) in ip_network(r, False) for r in ranges)


def overlap(one: str, other: str) -> bool:
    """Whether two addresses to listen on have any in common. A wildcard covers one IP version."""
    if one == other or "" in (one, other):
        return True
    return (one in ANY or other in ANY) and (":" in one) == (":" in other)


def is_private_name(host: str) -> bool:
    return "." not in host or host.endswith((*NOWHERE, *NOT_PUBLIC, ".local", ".lan"))


def is_public(host: str) -> bool:
    if ip_version(host):
        return not in_range(host, "127.0.0.0/8", "::1", *PRIVATE)
    return not is_private_name(host.lower())


def is_namespace(name: str) -> bool:
    return bool(re.fullmatch(r"[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?", name))
