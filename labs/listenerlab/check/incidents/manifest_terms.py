"""The terms of `terms.py` that are about Compose's services, as they hold for pods."""

from collections.abc import Iterator

from listenerlab.catalogue import incidents as words
from listenerlab.check.incidents.manifest import Manifest, pod_spec
from listenerlab.check.incidents.ticket import Allowance, Ticket
from listenerlab.check.incidents.written import follow
from listenerlab.readers.kubernetes.objects import Object, text

_WIRING = ("hostNetwork", "dnsPolicy", "dnsConfig")


def broken_terms(ticket: Ticket, before: Manifest, after: Manifest) -> Iterator[str]:
    places = {*(each.place for each in ticket.requirements), *(c.place for c in ticket.checks)}
    needed = {
        (pod.namespace, pod.workload): place in places
        for place, pod in before.pods.items()
        if place in places or pod.name in before.brokers
    }
    for key, was in before.workloads.items():
        is_client = needed.get(key[1:])
        if now := after.workloads.get(key):
            yield from _same_pods(ticket, was, now, is_client=bool(is_client))
        elif any((kind, name) == (was.kind, was.name) for kind, _, name in after.workloads):
            yield words.OTHER_NAMESPACE.format(name=was.name, namespace=was.namespace)
        elif is_client:
            yield words.CLIENT_GONE.format(name=was.name)
    for place in sorted(places & before.pods.keys() - after.pods.keys()):  # as with no replicas
        if (pod := before.pods[place]).workload in {name for *_, name in after.workloads}:
            yield words.CLIENT_GONE.format(name=pod.workload)
    if Allowance.NEW_SERVICES not in ticket.allow:
        known = {name for *_, name in before.workloads}
        yield from (words.POD_ADDED.format(name=n) for *_, n in after.workloads if n not in known)
    yield from _ports_left_free(ticket, after)


def _same_pods(ticket: Ticket, was: Object, now: Object, *, is_client: bool) -> Iterator[str]:
    old, new = _commands(was), _commands(now)
    if Allowance.NEW_SERVICES not in ticket.allow and len(new) > len(old):
        yield words.CONTAINER_ADDED.format(name=was.name)
    if (
        is_client
        and Allowance.CLIENT_COMMANDS not in ticket.allow
        and any(e not in new for e in old)
    ):
        yield words.CLIENT_COMMAND.format(name=was.name)
    if is_client and Allowance.NETWORK_MOVES not in ticket.allow:
        for key in _WIRING:
            if follow(pod_spec(was), [key], text) != follow(pod_spec(now), [key], text):
                yield words.REWIRED.format(name=was.name, key=key)


def _commands(workload: Object) -> list[list[str | None]]:
    """What each of its containers runs."""
    spec = pod_spec(workload)
    containers = (*spec.get("containers").items, *spec.get("initContainers").items)
    return [
        [follow(e, [key], text) for key in ("command", "args", "lifecycle")] for e in containers
    ]


def _ports_left_free(ticket: Ticket, after: Manifest) -> Iterator[str]:
    opened = [(s.name, port.node_port) for s in after.cluster.services for port in s.ports]
    opened += [(pod.workload, port) for pod in after.cluster.pods for port in pod.host_ports]
    for name, port in opened:
        if port in ticket.taken_ports:
            yield words.PORT_PUBLISHED.format(name=name, port=port)
