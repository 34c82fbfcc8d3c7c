"""The ports that a stack publishes on this machine."""

import socket
import time
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

Port = tuple[str, int]

LAG = 10
"""Seconds that a virtual machine's ports may take to open or close here. Colima takes three."""


def is_taken(host: str, port: int) -> bool:
    # Dialling as well as binding: macOS lets us bind loopback under another's wildcard.
    if _answers(host, port):
        return True
    try:
        socket.create_server((host, port), family=_family(host)).close()
    except OSError:
        return True
    return False


def published(services: Iterable[Mapping[str, Any]]) -> Iterator[Port]:
    """The fixed TCP ports of these services, as the lab runs them."""
    for service in services:
        for port in service.get("ports", ()):
            if port.get("published", "").isdigit() and port.get("protocol") != "udp":
                yield port["host_ip"], int(port["published"])


def still_taken(ports: Iterable[Port], patience: float) -> Port | None:
    """A port that has not come free within `patience` seconds, if there is one."""
    deadline = time.monotonic() + patience
    for port in ports:
        while is_taken(*port):
            if time.monotonic() >= deadline:
                return port
            time.sleep(0.1)
    return None


def wait_until_open(ports: Iterable[Port], patience: float) -> None:
    """One that stays closed is no error: a broken stack may be the lesson."""
    deadline = time.monotonic() + patience
    for port in ports:
        while not _answers(*port) and time.monotonic() < deadline:
            time.sleep(0.1)


def _answers(host: str, port: int) -> bool:
    with socket.socket(_family(host)) as client:
        client.settimeout(1)
        return client.connect_ex((host, port)) == 0


def _family(host: str) -> socket.AddressFamily:
    return socket.AF_INET6 if ":" in host else socket.AF_INET
