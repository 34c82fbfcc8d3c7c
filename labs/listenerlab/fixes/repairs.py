"""Guesses at how to get a refused broker started. Each is tried before anyone hears of it."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress

from listenerlab.catalogue import fixes as words
from listenerlab.catalogue import start_up, validation
from listenerlab.catalogue.problem import Problem, Rule
from listenerlab.catalogue.text import shown
from listenerlab.fixes import cluster_repairs
from listenerlab.fixes.changes import Add, Plan, Remove, Replace, assign, extend, remove, swap
from listenerlab.kafka import keys
from listenerlab.kafka.config import Stopped
from listenerlab.kafka.keys import ADVERTISED, CONTROLLER_NAMES, LISTENERS, MAP
from listenerlab.kafka.listener import PROTOCOLS, names_in, split_entry
from listenerlab.prediction.misspellings import misspellings
from listenerlab.prediction.node import Node
from listenerlab.prediction.world import World
from listenerlab.readers.images import ZOOKEEPER_TAGS, parse_image

Repair = Callable[[World, Node, Problem], Iterator[Plan]]


def repairs(world: World, node: Node) -> Iterator[Plan]:
    if node.broker.dialect == "strimzi":  # Its settings are the operator's, and stand in no file.
        return
    yield from renames(node)
    if node.refusal and node.refusal.rule in _REPAIRS:
        with suppress(Stopped):  # Some other part of the configuration cannot be parsed.
            yield from _REPAIRS[node.refusal.rule](world, node, node.refusal)


def renames(node: Node) -> Iterator[Plan]:
    # Renaming a slip to a key that is set already would only make a second copy of it.
    broker = node.broker
    slips = [(at, broker.spell(key)) for key, at in misspellings(broker) if not broker.origin(key)]
    if slips:
        renamings = (words.RENAMING.format(old=at.name, new=name) for at, name in slips)
        summary = words.RENAME.format(renamings=" and ".join(renamings))
        yield Plan(summary, [Replace(at, at.name, name) for at, name in slips])


def _own_names(world: World, node: Node) -> list[str]:
    names = [node.service.dns_name] if node.service.networks else []
    return [*names, *filter(None, [world.host_address]), "localhost"]


def _map_name(world: World, node: Node, problem: Problem) -> Iterator[Plan]:
    if "://" in problem.subject:  # A comma is missing, or a quote has strayed in.
        yield from _respell_listener(world, node, problem)
        return
    lists = ",".join(node.config.raw(key) or "" for key in (LISTENERS, ADVERTISED))
    names = dict.fromkeys([problem.subject, *names_in(lists.upper())])
    entries = [
        f"{name}:{name if name in PROTOCOLS else 'SSL' if 'SSL' in name else 'PLAINTEXT'}"
        for name in names
        if name not in node.config.protocols
    ]
    yield Plan(words.MAP.format(entries=", ".join(entries)), extend(node, MAP, ",".join(entries)))


def _respell_listener(world: World, node: Node, problem: Problem) -> Iterator[Plan]:
    entry = problem.subject
    if not problem.origin or shown(entry) != entry:
        return
    whole = next(
        (v for v in (node.config.raw(k) or "" for k in (LISTENERS, ADVERTISED)) if entry in v), ""
    )
    if re.fullmatch(r"""(["'])[\w:/.,\[\] -]+\1""", whole):
        yield Plan(
            words.DROP_QUOTES,
            [Replace(problem.origin, whole, whole[1:-1])],
        )
    bare = entry if entry.endswith("://") else entry.strip("\"'/; ")
    tidy = re.sub(r"\s+(?=[\w-]+://)", ",", bare.replace(";", ","))
    tidy = re.sub(
        r":/{0,3}(?=[\w.\[:-]*:[0-9]+$)|://(?=[0-9]+$)", "://", tidy.replace(" ", ""), count=1
    )
    tidy = re.sub(r"://([0-9]+)$", r"://:\1", tidy)
    tidy = tidy if "://" in tidy else f"PLAINTEXT://{tidy}"
    tidy = tidy if re.search(r":[0-9]+$", tidy) else f"{tidy.rstrip(':')}:9092"
    yield Plan(words.WRITE.format(entry=tidy), [Replace(problem.origin, entry, tidy)])


def _drop_empty_entry(world: World, node: Node, problem: Problem) -> Iterator[Plan]:
    value = ",".join(filter(None, node.config.entries(problem.subject)))
    key = problem.subject
    yield Plan(words.DROP_EMPTY_ENTRY, assign(node, key, value) if value else remove(node, key))


def _choose_inter_broker(world: World, node: Node, problem: Problem) -> Iterator[Plan]:
    # A listener that advertises loopback is the last that other brokers could use.
    for each in sorted(node.config.advertised_to_clients, key=lambda e: e.address.is_loopback):
        changes = assign(node, keys.INTER_BROKER, each.name) + remove(node, keys.INTER_PROTOCOL)
        yield Plan(words.BETWEEN_BROKERS.format(name=each.name), changes)


def _bind_advertised(world: World, node: Node, problem: Problem) -> Iterator[Plan]:
    told = node.config.advertised_as(problem.subject)
    assert told
    port = next((p.target for p in node.service.ports if told.port in p.published), told.port)
    entry = f"{told.name}://:{port}"
    yield Plan(words.BIND.format(entry=entry), extend(node, LISTENERS, entry))
    advertised = {each.name for each in node.config.advertised} | set(node.config.controller_names)
    for spare in (each for each in node.config.listeners if each.name not in advertised):
        entry = f"{told.name}://{split_entry(spare.text)[1]}"
        yield Plan(
            words.SAME_NAME.format(old=spare.name, new=told.name),
            swap(node, LISTENERS, spare.text, entry),
        )


def _replace_wildcard(world: World, node: Node, problem: Problem) -> Iterator[Plan]:
    config, name = node.config, problem.subject
    told = config.advertised_as(name)
    if name in config.controller_names:
        key = ADVERTISED if told and config.raw(ADVERTISED) else LISTENERS
        each = told or next(each for each in config.listeners if each.name == name)
        yield Plan(
            words.EMPTY_HOST.format(name=name),
            swap(node, key, each.text, each.moved("", each.port)),
        )
    elif told:
        published = any(told.port in port.published for port in node.service.ports)
        for host in sorted(_own_names(world, node), key=lambda h: published and h == node.name):
            entry = told.moved(host, told.port)
            yield Plan(
                words.ADVERTISE.format(entry=entry), swap(node, ADVERTISED, told.text, entry)
            )


def _bind_everywhere(world: World, node: Node, problem: Problem) -> Iterator[Plan]:
    if each := node.listener(problem.subject):
        entry = each.moved(
            "" if each.name in node.config.controller_names else "0.0.0.0", each.port
        )
        yield Plan(words.BIND.format(entry=entry), swap(node, LISTENERS, each.text, entry))
        yield Plan(
            words.BIND_EVERYWHERE, swap(node, LISTENERS, each.text, each.moved("", each.port))
        )


def _drop_listener(key: str) -> Repair:
    def repair(world: World, node: Node, problem: Problem) -> Iterator[Plan]:
        entries = node.config.entries(key)
        entry = next(e for e in entries if e.upper().startswith(f"{problem.subject}:"))
        changes = swap(node, key, entry, "") if len(entries) > 1 else remove(node, key)
        yield Plan(words.TAKE_OUT.format(name=problem.subject, key=key), changes)

    return repair


def _drop_setting(world: World, node: Node, problem: Problem) -> Iterator[Plan]:
    if problem.origin:
        yield Plan(words.REMOVE.format(setting=problem.origin.name), [Remove(problem.origin)])


def _bind_controller(world: World, node: Node, problem: Problem) -> Iterator[Plan]:
    config, name = node.config, problem.subject.strip().upper()
    bound = [each.name for each in config.listeners]
    if not name or name in bound:
        name = name or next((n for n in bound if "CONTROLLER" in n), bound[-1])
        yield Plan(
            words.CONTROLLER_LISTENER.format(name=name), assign(node, CONTROLLER_NAMES, name)
        )
    elif node.id in config.voters or config.id in config.voters:
        entry = f"{name}://:{config.voters[config.id].port}"
        yield Plan(words.BIND.format(entry=entry), extend(node, LISTENERS, entry))


def _list_voters(world: World, node: Node, problem: Problem) -> Iterator[Plan]:
    peers = [n for n in world.nodes.values() if "controller" in n.config.roles]
    for group in ([n for n in peers if n in world.cluster_of[node.name]], peers):
        voters = ",".join(
            f"{peer.config.id}@{peer.service.dns_name if peer.service.networks else 'localhost'}"
            f":{each.port}"
            for peer in group
            for each in peer.config.listeners
            if [each.name] == peer.config.controller_names[:1]
        )
        if voters and len(group) >= len(node.config.voters):
            members = dict.fromkeys([node, *group, *world.cluster_of[node.name]])
            changes = [c for n in members for c in assign(n, keys.VOTERS, voters)]
            yield Plan(words.VOTERS.format(voters=voters), changes)
            if world.deployment.layout.cluster and len(members) == 1:  # It needs no Service.
                own = re.sub("@.*:", "@localhost:", voters)
                yield Plan(words.VOTERS.format(voters=own), assign(node, keys.VOTERS, own))


def _point_at_zookeeper(world: World, node: Node, problem: Problem) -> Iterator[Plan]:
    for service in world.deployment.services.values():
        for port in sorted(service.serves or ()):
            if port % 10000 == 2181:
                address = f"{service.dns_name}:{port}"
                yield Plan(
                    words.ZOOKEEPER.format(address=address), assign(node, keys.ZOOKEEPER, address)
                )


def _own_endpoint(world: World, node: Node, problem: Problem) -> Iterator[Plan]:
    bound = node.listener(problem.subject)
    told = node.config.advertised_as(problem.subject)
    assert told
    ports = [
        p.published[0]
        for p in node.service.ports
        if bound and p.target == bound.port and p.published
    ]
    for host, port in [*((told.host, port) for port in ports), (node.name, told.port)]:
        entry = told.moved(host, port)
        yield Plan(words.ADVERTISE.format(entry=entry), swap(node, ADVERTISED, told.text, entry))


def _own_id(world: World, node: Node, problem: Problem) -> Iterator[Plan]:
    dial = world.network.dial
    voters = [n for n, a in node.config.voters.items() if dial(node.place, a).service == node.name]
    number = voters[0] if voters else max(each.id for each in world.nodes.values()) + 1
    key = "node.id" if node.config.raw("node.id") else "broker.id"
    yield Plan(words.OWN_ID.format(service=node.name, id=number), assign(node, key, str(number)))


def _join_voters(world: World, node: Node, problem: Problem) -> Iterator[Plan]:
    yield from _own_id(world, node, problem)
    yield from _list_voters(world, node, problem)


def _back_to_zookeeper(world: World, node: Node, problem: Problem) -> Iterator[Plan]:
    """Only a tag that floats is pinned. Going back from a chosen version is for its owner."""
    written, at = node.service.image
    tag = ZOOKEEPER_TAGS.get(node.broker.dialect)
    if tag and at and node.uses_zookeeper and parse_image(written).is_latest:
        pinned = f"{written.partition(':latest')[0]}:{tag}"
        yield Plan(words.PIN.format(tag=tag), [Replace(at, written, pinned)])


def _please_image(world: World, node: Node, problem: Problem) -> Iterator[Plan]:
    if problem.subject == keys.ZOOKEEPER:
        yield from _back_to_zookeeper(world, node, problem)
        return
    value = {
        "ALLOW_PLAINTEXT_LISTENER": "yes",
        "CLUSTER_ID": "bGlzdGVuZXJsYWItMDAwMQ",
        "KAFKA_LISTENERS": re.sub(r"://[^:]*:", "://:", node.config.raw(ADVERTISED) or ""),
    }.get(problem.subject)
    if value:
        yield Plan(
            words.SET.format(setting=problem.subject), [Add(node.name, problem.subject, value)]
        )
    elif problem.origin:
        yield from _drop_setting(world, node, problem)
    elif problem.subject.endswith("_LISTENERS") and not node.config.raw(ADVERTISED):
        port = next((p for p in node.service.ports if p.published), None)
        bound, told = (
            (port.target, f"localhost:{port.published[0]}") if port else (9092, f"{node.name}:9092")
        )
        changes = (
            [] if node.config.raw(LISTENERS) else assign(node, LISTENERS, f"PLAINTEXT://:{bound}")
        )
        yield Plan(
            words.ADVERTISE.format(entry=told),
            changes + assign(node, ADVERTISED, f"PLAINTEXT://{told}"),
        )


_REPAIRS: dict[Rule, Repair] = {
    validation.MISSING_SETTING: _back_to_zookeeper,
    validation.IDS_DIFFER: _drop_setting,
    validation.EMPTY_ENTRY: _drop_empty_entry,
    validation.BAD_LISTENER: _respell_listener,
    validation.NO_PROTOCOL: _map_name,
    validation.BAD_VOTER: _list_voters,
    validation.NO_QUORUM_SETTING: _list_voters,
    validation.CONTROLLER_NOT_VOTER: _join_voters,
    validation.BROKER_BINDS_CONTROLLER: _drop_listener(LISTENERS),
    validation.CONTROLLER_NAME_UNMAPPED: _map_name,
    validation.CONTROLLER_NOT_BOUND: _bind_controller,
    validation.CONTROLLER_ADVERTISED: _drop_listener(ADVERTISED),
    validation.CONTROLLER_IS_INTER_BROKER: _drop_setting,
    validation.CONTROLLER_NAME_WITHOUT_KRAFT: _drop_setting,
    validation.TWO_INTER_BROKER_SETTINGS: _drop_setting,
    validation.INTER_BROKER_UNMAPPED: _choose_inter_broker,
    validation.INTER_BROKER_NOT_ADVERTISED: _choose_inter_broker,
    validation.ADVERTISED_NOT_BOUND: _bind_advertised,
    validation.ADVERTISES_WILDCARD: _replace_wildcard,
    start_up.IMAGE_REFUSES: _please_image,
    start_up.SERVICE_LINK: cluster_repairs.unlink,
    start_up.UNEXPANDED: cluster_repairs.expand,
    start_up.NEVER_READY: cluster_repairs.let_in_early,
    start_up.UNFORMATTED: _list_voters,
    start_up.CANNOT_BIND: _bind_everywhere,
    start_up.NO_QUORUM: _list_voters,
    start_up.NO_ZOOKEEPER: _point_at_zookeeper,
    start_up.REPEATED_ID: _own_id,
    start_up.REPEATED_ENDPOINT: _own_endpoint,
}
