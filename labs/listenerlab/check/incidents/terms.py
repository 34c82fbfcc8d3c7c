"""Changes that may make a client work in the lab, and that are no answer to the ticket."""

import re
from collections.abc import Iterator

from listenerlab.catalogue import incidents as words
from listenerlab.check.incidents.compose_file import ComposeFile
from listenerlab.check.incidents.ticket import Allowance, Ticket
from listenerlab.check.incidents.written import Written
from listenerlab.deployment import Service
from listenerlab.errors import BadInput
from listenerlab.kafka.broker import Broker

_NAME_CHECK = "SSL_ENDPOINT_IDENTIFICATION_ALGORITHM"


def broken_terms(ticket: Ticket, before: Written, after: Written) -> list[str]:
    """A sentence for each term that the change from `before` to `after` breaks."""
    terms = [
        *_of_its_kind(ticket, before, after),
        *_same_brokers(before, after),
        *_names_checked(before, after),
        *_kept(ticket, before, after),
    ]
    return list(dict.fromkeys(terms))


def _of_its_kind(ticket: Ticket, before: Written, after: Written) -> Iterator[str]:
    if isinstance(before, ComposeFile) and isinstance(after, ComposeFile):
        yield from _same_clients(ticket, before, after)
        yield from _same_networks(ticket, before, after)
        yield from _ports_left_free(ticket, after)
        return
    from listenerlab.check.incidents import manifest_terms  # Most incidents do without.
    from listenerlab.check.incidents.manifest import Manifest

    if not (isinstance(before, Manifest) and isinstance(after, Manifest)):
        cause = f"{after.deployment.inputs.names[0]} is not a {before.noun}."
        raise BadInput(cause, "This incident needs one. Start again from its own file.")
    yield from manifest_terms.broken_terms(ticket, before, after)


def set_aside(ticket: Ticket, before: Written, after: Written) -> list[str]:
    """The services that the reader added. A tool is welcome, but no client may depend on one."""
    if Allowance.NEW_SERVICES in ticket.allow or not isinstance(after, ComposeFile):
        return []
    added = (each for name, each in after.services.items() if name not in before.services)
    return [each.name for each in added if not each.broker]


def _same_clients(ticket: Ticket, before: ComposeFile, after: ComposeFile) -> Iterator[str]:
    places = [*(each.place for each in ticket.requirements), *(c.place for c in ticket.checks)]
    for name in (name for name in before.services if name in places):
        if name not in after.services:
            yield words.CLIENT_GONE.format(name=name)
        elif Allowance.CLIENT_COMMANDS not in ticket.allow and any(
            before.field(name, key).split() != after.field(name, key).split()
            for key in ("entrypoint", "command", "post_start")
        ):
            yield words.CLIENT_COMMAND.format(name=name)


def _same_brokers(before: Written, after: Written) -> Iterator[str]:
    for name in before.brokers:
        if name not in after.brokers:
            yield words.BROKER_GONE.format(name=name)
    for name, broker in after.brokers.items():
        if name not in before.brokers or _copies(after, name) != _copies(before, name):
            yield words.BROKER_ADDED.format(name=name)
            continue
        # Where brokers share an id, that may be the incident.
        ids = [_id(each) for each in before.brokers.values()]
        was = _id(before.brokers[name])
        if was and ids.count(was) == 1 and _id(broker) != was:
            yield words.BROKER_REPLACED.format(name=name)


def _copies(file: Written, name: str) -> str:
    if not isinstance(file, ComposeFile):  # Each replica in a manifest is a service already.
        return "1"
    return file.field(name, "deploy", "replicas") or file.field(name, "scale") or "1"


def _id(broker: Broker) -> str:
    written = broker.settings.get("node.id") or broker.settings.get("broker.id")
    return written.value.strip() if written else ""


def _same_networks(ticket: Ticket, before: Written, after: Written) -> Iterator[str]:
    def wiring(service: Service) -> object:
        return service.shares, set(service.networks)

    if Allowance.NETWORK_MOVES not in ticket.allow:
        for name, was in before.services.items():
            if name in after.services and wiring(after.services[name]) != wiring(was):
                yield words.MOVED.format(name=name)


def _names_checked(before: Written, after: Written) -> Iterator[str]:
    for name in after.services:
        was = before.environment(name) if name in before.services else {}
        for key, value in after.environment(name).items():
            if key.endswith(_NAME_CHECK) and value.lower() != "https" and value != was.get(key):
                yield words.NAME_CHECK_OFF.format(name=name, key=key)


def _ports_left_free(ticket: Ticket, after: Written) -> Iterator[str]:
    for name, service in after.services.items():
        for port in ticket.taken_ports:
            if any(port in each.published for each in service.ports):
                yield words.PORT_PUBLISHED.format(name=name, port=port)


def _kept(ticket: Ticket, before: Written, after: Written) -> Iterator[str]:
    for keep in ticket.keep:
        texts = (file.at(keep.path) for file in (before, after))
        old, new = (text and re.sub(keep.ignoring, "", text).split() for text in texts)
        if old != new:
            yield words.CHANGED.format(path=keep.path, rule=keep.rule)
