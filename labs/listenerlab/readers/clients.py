"""Finds the clients among an application's settings, with the protocol that each speaks."""

import re
from collections.abc import Iterator, Sequence

from listenerlab.catalogue import warnings
from listenerlab.catalogue.problem import Problem
from listenerlab.catalogue.text import shown
from listenerlab.deployment import Client, Evidence, Need
from listenerlab.kafka.listener import PROTOCOLS
from listenerlab.readers.mentions import Entry, bootstrap_in, evidence
from listenerlab.trace import Origin, Unknown

_PROTOCOL_KEY = re.compile(r"(.*?)(?:properties|configuration|config|props)?securityprotocol")
_HOST_KEY = re.compile(r"(.*(?:kafka|broker|bootstrap).*?)(?:host(?:name)?|server|addr(?:ess)?|ip)")
_HOST = re.compile(r"[\w.-]{1,253}")


def client(bootstrap: str, protocol: str | None, origin: Origin) -> Client:
    """With no `protocol`, it is taken to speak whatever the listener does."""
    from listenerlab.kafka.client import ClientSettings  # Many files have no client.

    settings = ClientSettings(bootstrap, protocol or "PLAINTEXT", protocol_known=bool(protocol))
    return Client(settings, origin)


def among(entries: Sequence[Entry], usual: str | None = None) -> Iterator[Client | Problem]:
    """Each client, or why it cannot be tried. `usual` is the protocol where none is set at all."""
    values = {each.plain: each.value.strip() for each in entries}
    found = []
    for entry in entries:
        if (strength := evidence(entry.key)) is None:
            continue
        value = _with_port(entry, values)
        if bootstrap := bootstrap_in(value):
            found.append((entry, bootstrap, strength))
        elif strength is not Evidence.NAME or not value or value.startswith("http"):
            continue
        elif Unknown.within(value) and "@" not in value:
            found.append((entry, value, strength))
        elif not _HOST_KEY.fullmatch(entry.plain) or "bootstrap" in entry.plain:
            problem = warnings.NOT_AN_ADDRESS.format(setting=entry.key, value=shown(value))
            yield problem.at(entry.origin, entry.key)
    protocols = {
        match[1]: value.upper()
        for key, value in values.items()
        if (match := _PROTOCOL_KEY.fullmatch(key))
    }
    named = [entry.plain for entry, *_ in found]
    alone = len({bootstrap for _, bootstrap, strength in found if strength is Evidence.NAME}) < 2
    loose = {p for stem, p in protocols.items() if not any(k.startswith(stem) for k in named)}
    for entry, bootstrap, strength in found:
        stems = [stem for stem in protocols if entry.plain.startswith(stem)]
        protocol = None if protocols else usual
        if stems:
            protocol = protocols[max(stems, key=len)]
        elif alone and len(loose) == 1:
            (protocol,) = loose
        made = client(bootstrap, protocol if protocol in PROTOCOLS else None, entry.origin)
        made = made._replace(evidence=strength)
        if entry.plain.endswith("kafkastorebootstrapservers"):
            made = _schema_registry(made, values.get(_beside(entry), "PLAINTEXT").upper())
        yield made._replace(needs=Need.SOCKET) if "wait" in entry.plain else made


def _with_port(entry: Entry, values: dict[str, str]) -> str:
    """KAFKA_HOST and KAFKA_PORT make one address."""
    value = entry.value.strip()
    if not _HOST.fullmatch(value) or evidence(entry.key) is Evidence.FORM:
        return value
    stem = match[1] if (match := _HOST_KEY.fullmatch(entry.plain)) else entry.plain
    port = values.get(f"{stem}port")
    if stem.endswith("binderbrokers"):  # Spring Cloud Stream has a setting for a missing port.
        port = values.get(stem.removesuffix("brokers") + "defaultbrokerport", "9092")
    return f"{value}:{port}" if port and not value.isdigit() else value


def _beside(entry: Entry) -> str:
    return entry.plain.replace("bootstrapservers", "securityprotocol")


def _schema_registry(made: Client, protocol: str) -> Client:
    if protocol not in PROTOCOLS:
        return made
    known = client(made.bootstrap, protocol, made.origin)
    return known._replace(schemes=(protocol, ""))
