"""An application's own files: Spring's properties and YAML, client properties, JSON and .env."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from listenerlab.catalogue import warnings
from listenerlab.catalogue.problem import Problem
from listenerlab.deployment import Client, Evidence, Service
from listenerlab.errors import BadInput
from listenerlab.kafka.listener import PROTOCOLS
from listenerlab.readers import clients, dialects
from listenerlab.readers.container import Mounted
from listenerlab.readers.decoding import as_env, as_properties
from listenerlab.readers.mentions import Entry, evidence, flattened, plain
from listenerlab.readers.sources import Sources
from listenerlab.readers.variables import parse_env
from listenerlab.readers.yaml_tree import as_yaml, parse_yaml
from listenerlab.trace import Origin
from listenerlab.trace.unknown import unset

_PLACEHOLDER = re.compile(r"\$\{([\w.-]+)(?::-?([^{}]*))?\}")
_ON_PROFILE = ("springconfigactivateonprofile", "springprofiles")
_SPRINGS_BOOTSTRAP = "spring.kafka.bootstrap-servers"

Document = list[Entry]


def with_files(service: Service, names: Sequence[str], sources: Sources) -> Service:
    """The service, with the clients in these files. A later file overrides an earlier one."""
    variables = {
        plain(name): Entry(name, value, origin)
        for name, (value, origin) in service.environment.items()
        if origin
    }
    documents = [document for name in names for document in _documents(name, sources)]
    chosen: dict[str, Entry] = {}
    unused: list[Problem] = []
    for entry, profile in _with_profiles(documents, variables):
        # Only Spring and its like let the variable of the same name override a setting.
        outranked = entry.plain.startswith(("spring", "kafka", "quarkus", "micronaut", "mp"))
        winner = variables.get(entry.plain) if outranked else None
        if profile:
            unused += _named(
                entry, warnings.OTHER_PROFILE.format(setting=entry.key, profile=profile)
            )
        elif winner and entry.plain.endswith("securityprotocol"):
            chosen[entry.plain] = entry._replace(value=winner.value)
        elif winner:
            unused += _named(
                entry, warnings.OVERRIDDEN.format(setting=entry.key, winner=winner.key)
            )
        else:
            chosen[entry.plain] = entry
    known = {key: each.value for key, each in (chosen | variables).items()}
    entries = [each._replace(value=_filled_in(each.value, known)) for each in chosen.values()]
    elsewhere = any(key.endswith("securityprotocol") for key in variables)
    is_connector = any(key.endswith("connectorclass") for key in chosen)
    found = list(clients.among(entries, None if elsewhere or is_connector else "PLAINTEXT"))
    own = [each for each in found if isinstance(each, Client)]
    unused += [each for each in found if isinstance(each, Problem)]
    if not (own or unused or service.clients):
        own = _springs_default(entries)
    others = tuple(_speaking(each, entries) for each in service.clients)
    used = {e.origin.file for e in own} | {e.origin.file for e in unused if e.origin}
    used |= {
        e.origin.file for e in entries if e.plain.endswith("securityprotocol") and (own or others)
    }
    for name in names:
        if name not in used and not (own and len(names) > 1):
            unused.append(warnings.NO_CLIENT_IN_FILE.format().at(Origin(name, 1), name))
    return replace(service, clients=(*others, *own), unused=(*service.unused, *unused))


def _named(entry: Entry, problem: Problem) -> list[Problem]:
    return [problem.at(entry.origin, entry.key)] if evidence(entry.key) is Evidence.NAME else []


def _documents(name: str, sources: Sources) -> list[Document]:
    """These files have no mark of their own, so they go by their names, as they do for Spring."""
    base = Path(name).name
    is_env = base.endswith(".env") or base.startswith(".env")
    is_tree = base.endswith((".yml", ".yaml", ".json"))
    text = sources.read(name, as_yaml if is_tree else as_env if is_env else as_properties)
    if text is None:
        raise BadInput(f"Cannot read {name}.", "Check the path after --client.")
    if is_tree:
        return [list(flattened(tree)) for tree in parse_yaml(text, name)]
    if is_env:
        return [[Entry(k, v, at) for k, (v, at) in parse_env(text, name, {}).items() if at]]
    documents, offset = [], 0
    for part in re.split(r"(?m)^[#!]---$", text):
        settings = dialects.properties(Mounted(name, part, offset), providers=False)
        documents.append([Entry(key, value, at) for key, (value, at) in settings.items() if at])
        offset += part.count("\n")
    return documents


def _with_profiles(
    documents: list[Document], variables: Mapping[str, Entry]
) -> Iterator[tuple[Entry, str]]:
    """Each entry, with the profile that keeps it from being used, if there is one."""
    everything = {each.plain: each for document in documents for each in document} | {**variables}
    known = {key: each.value for key, each in everything.items()}
    written = known.get("springprofilesactive") or known.get("quarkusprofile") or "default,prod"
    active = {each.strip() for each in _filled_in(written, known).split(",")}
    for document in documents:
        wanted = next((each.value for each in document if each.plain in _ON_PROFILE), "")
        # Quarkus puts the profile in front of the key, and that entry beats the plain one.
        for entry in sorted(document, key=lambda each: each.key.startswith("%")):
            profile = wanted
            if entry.key.startswith("%"):
                profile, _, key = entry.key[1:].partition(".")
                entry = entry._replace(key=key)
            yield entry, "" if _holds(profile, active) else profile


def _holds(expression: str, active: set[str]) -> bool:
    def holds(term: str) -> bool:
        return (term.strip("!() ") in active) != ("!" in term)

    options = re.split("[,|]", expression)
    return not expression or any(all(map(holds, each.split("&"))) for each in options)


def _filled_in(value: str, known: Mapping[str, str]) -> str:
    """Spring's `${NAME:default}`, from the inside out."""

    def filled(match: re.Match[str]) -> str:
        default = unset(match[1]) if match[2] is None else match[2]
        return known.get(plain(match[1]), default)[:2000]

    for _ in range(4):
        value = _PLACEHOLDER.sub(filled, value[:10_000], count=20)
    return value


def _springs_default(entries: list[Entry]) -> list[Client]:
    """An application that uses spring.kafka.* and names no broker dials its own localhost."""
    first = next((each for each in entries if each.plain.startswith("springkafka")), None)
    if not first:
        return []
    made = clients.client("localhost:9092", None, first.origin._replace(name=_SPRINGS_BOOTSTRAP))
    return [made._replace(evidence=Evidence.DEFAULT)]


def _speaking(client: Client, entries: list[Entry]) -> Client:
    """A file may give the protocol of a client whose address is in a variable."""
    protocols = {e.value.upper() for e in entries if e.plain.endswith("securityprotocol")}
    if client.settings.protocol_known or len(protocols) != 1 or not protocols <= set(PROTOCOLS):
        return client
    settings = replace(client.settings, security_protocol=protocols.pop(), protocol_known=True)
    return client._replace(settings=settings) if client.evidence is Evidence.NAME else client
