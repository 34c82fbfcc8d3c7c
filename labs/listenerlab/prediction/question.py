"""Checks what a user asks about a deployment: a place, a protocol and the host's address."""

import re

from listenerlab.errors import BadInput
from listenerlab.kafka.listener import PROTOCOLS
from listenerlab.networks.names import is_private_name
from listenerlab.networks.network import Network
from listenerlab.trace import REMOTE, Address, Place
from listenerlab.trace.address import ip_version


def known_place(network: Network, text: str) -> Place:
    """A service may be given by its name alone."""
    places = network.places()
    for place in (Place.parse(text), Place.service(text)):
        if place in places:
            return place
    if unlisted := network.place_called(Place.parse(text)):
        return unlisted
    # `docker inspect` names a container, which people know by its Compose service.
    alias = (Place.parse(text).name or text).lower()
    known = [
        p for p, e in network.programs.items() if any(alias in a.names for a in e.networks.values())
    ]
    if len(known) == 1:
        return known[0]
    choices = ", ".join(map(str, places[:12]))
    if Place.parse(text).is_pod and not network.layout.cluster:
        raise BadInput(f"{text!r} is a place in Kubernetes manifests.", f"Choose from {choices}.")
    raise BadInput(f"There is no place called {text!r}.", f"Choose from {choices}.")


def known_protocol(protocol: str) -> str:
    if protocol.upper() not in PROTOCOLS:
        raise BadInput(f"{protocol!r} is not a security protocol.", f"Use {', '.join(PROTOCOLS)}.")
    return protocol.upper()


def machine_address(
    given: str | None, place: str | None, bootstrap: tuple[Address, ...]
) -> str | None:
    """The host as others see it. Unless it is given, a remote client is taken to have it right."""
    if given is None:
        if Place.parse(place or "") != REMOTE:
            return None
        outward = (a.host for a in bootstrap if not a.is_loopback)
        return next((h for h in outward if ip_version(h) or not is_private_name(h)), None)
    host = given.strip().strip("[]").lower()
    if not (ip_version(host) or re.fullmatch(r"[\w.-]+", host)) or (
        Address(host, 0).is_loopback or host in ("0.0.0.0", "::")
    ):
        raise BadInput(
            f"{given!r} cannot be a machine's address as others see it.",
            "Give a name or an IP address, without a port, such as 203.0.113.10.",
        )
    return host
