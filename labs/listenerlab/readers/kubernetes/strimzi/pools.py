"""Which nodes a Kafka resource has, and the id that the operator gives to each."""

import re
from collections.abc import Iterator
from itertools import chain, count, islice

from listenerlab.catalogue import strimzi as words
from listenerlab.catalogue.problem import Problem
from listenerlab.catalogue.text import listed
from listenerlab.kafka.broker import LATEST_PATCH, Version
from listenerlab.readers.kubernetes.objects import Object, Objects, number, text
from listenerlab.readers.kubernetes.strimzi.resources import (
    CLUSTER_LABEL,
    Kafka,
    Member,
    entries_of,
    of_strimzi,
)
from listenerlab.readers.yaml_tree import Tree

_ROLES = ("broker", "controller")
_MOST_REPLICAS = 200
_NEXT_IDS = "strimzi.io/next-node-ids"
_RANGE = r" *[0-9]{1,9}(?: *- *[0-9]{1,9})? *"


def staffed(found: Object, objects: Objects, version: Version | None, notes: list[str]) -> Kafka:
    version = version or _version(found)
    everyone = of_strimzi(objects, "KafkaNodePool")
    pools = sorted((each for each in everyone if _belongs(each, found)), key=lambda e: e.name)
    kafka = Kafka(found, version, entries_of(found), [], _uses_zookeeper(found, version))
    if kafka.uses_zookeeper and not _enables(found, "node-pools"):
        replicas = _replicas(found.spec.get("kafka"))
        members = [Member(n, f"{found.name}-kafka", ("broker",), found) for n in range(replicas)]
        return kafka._replace(members=members)
    members = list(_members(found, pools))
    if kafka.uses_zookeeper:  # Its controllers wait for a migration.
        members = [each for each in members if each.roles == ("broker",)]
    clusters = of_strimzi(objects, "Kafka")
    strays = [e for e in everyone if not any(_belongs(e, cluster) for cluster in clusters)]
    kafka = kafka._replace(members=members, refusal=_refusal(kafka, pools))
    wanted = _ROLES[:1] if kafka.uses_zookeeper else _ROLES
    if lacking := [role for role in wanted if not any(role in each.roles for each in members)]:
        return _with_stand_ins(kafka, lacking, pools, strays)
    notes += (words.STRAY_POOL.format(origin=each.origin, pool=each.name) for each in strays)
    if sum(not (_held_ids(each) or _NEXT_IDS in each.annotations) for each in pools) > 1:
        ids = listed([each.pod for each in members])
        notes.append(words.IDS_TAKEN.format(cluster=found.name, pods=ids))
    return kafka


def _version(found: Object) -> Version | None:
    written = text(found.spec.get("kafka").get("version"))
    match = re.fullmatch(r"([0-9]{1,2})\.([0-9]{1,2})(?:\.([0-9]{1,2}))?", written)
    return match and (int(match[1]), int(match[2]), int(match[3] or LATEST_PATCH))


def _belongs(pool: Object, kafka: Object) -> bool:
    return (pool.labels.get(CLUSTER_LABEL), pool.namespace) == (kafka.name, kafka.namespace)


def _enables(found: Object, feature: str) -> bool:
    return found.annotations.get(f"strimzi.io/{feature}", "").lower() == "enabled"


def _uses_zookeeper(found: Object, version: Version | None) -> bool:
    is_too_new = found.api.endswith("/v1") or (version and version >= (4, 0))
    return "zookeeper" in found.spec.mapping and not (is_too_new or _enables(found, "kraft"))


def _replicas(spec: Tree) -> int:
    return number(spec.get("replicas"), most=_MOST_REPLICAS)


def _roles(pool: Object) -> list[str]:
    return [text(each) for each in pool.spec.get("roles").items]


def _held_ids(pool: Object) -> list[int]:
    """Only a pool that was saved from a running cluster has any."""
    held = pool.tree.get("status").get("nodeIds").items
    return sorted({number(each, most=999_999_999) for each in held})


def _members(found: Object, pools: list[Object]) -> Iterator[Member]:
    used = {each for pool in pools for each in _held_ids(pool)}
    for pool in pools:
        replicas = _replicas(pool.spec)
        roles = tuple(each for each in _ROLES if each in _roles(pool))
        free = (each for each in chain(_asked_ids(pool), count()) if each not in used)
        for each in islice(chain(_held_ids(pool), free), replicas if roles else 0):
            used.add(each)
            yield Member(each, f"{found.name}-{pool.name}", roles, pool)


def _asked_ids(pool: Object) -> Iterator[int]:
    """A list such as `[3, 10-19]`. The operator passes over one that it cannot read."""
    written = pool.annotations.get(_NEXT_IDS, "").strip()
    if re.fullmatch(rf"\[{_RANGE}(?:,{_RANGE})*\]", written):
        for each in written[1:-1].split(","):
            first, last = int(each.split("-")[0]), int(each.split("-")[-1])
            yield from range(first, last + 1) if first <= last else range(first, last - 1, -1)


def _refusal(kafka: Kafka, pools: list[Object]) -> Problem | None:
    found = kafka.found
    for pool in pools:
        if not _roles(pool) or not set(_roles(pool)) <= set(_ROLES):
            return words.NO_ROLES.format(pool=pool.name).at(pool.spec.get("roles").origin)
    if kafka.uses_zookeeper:
        return None
    if not pools and "zookeeper" in found.spec.mapping and not _enables(found, "kraft"):
        return words.ZOOKEEPER_IS_GONE.format().at(found.spec.get("zookeeper").origin)
    # Strimzi 0.48 did away with these annotations, and with Kafka 3.
    is_old = kafka.version and kafka.version < (4, 0)
    if is_old and not (_enables(found, "kraft") and _enables(found, "node-pools")):
        return words.NOT_ANNOTATED.format().at(found.tree.get("metadata").origin)
    return None


def _with_stand_ins(
    kafka: Kafka, lacking: list[str], pools: list[Object], strays: list[Object]
) -> Kafka:
    """The missing pool is a fault if the input shows what became of it. It may be elsewhere."""
    found, role = kafka.found, lacking[0]
    facts = {"cluster": found.name, "namespace": found.namespace, "role": role}
    refusal, doubt = kafka.refusal, None
    if stray := next((each for each in strays if role in _roles(each)), None):
        is_labelled = stray.labels.get(CLUSTER_LABEL) == found.name
        message = words.POOL_ELSEWHERE if is_labelled else words.POOL_MISLABELLED
        at = stray.tree.get("metadata").get("namespace" if is_labelled else "labels").origin
        refusal = refusal or message.format(pool=stray.name, **facts).at(at)
    elif empty := next((e for e in pools if role in _roles(e) and not _replicas(e.spec)), None):
        at = empty.spec.get("replicas").origin
        refusal = refusal or words.POOL_EMPTY.format(pool=empty.name, **facts).at(at)
    elif not refusal:
        doubt = words.POOL_UNSEEN.format(**facts).at(found.origin)
    taken = {each.id for each in kafka.members}
    named = (each.get("broker") for e in kafka.entries for each in e.options.get("brokers").items)
    ids = sorted({number(each, 0) for each in named} - taken) if role == "broker" else []
    ids = ids[:_MOST_REPLICAS] or [max(taken, default=-1) + 1]
    stand_ins = [Member(each, f"{found.name}-kafka", tuple(lacking), found) for each in ids]
    return kafka._replace(members=[*kafka.members, *stand_ins], refusal=refusal, doubt=doubt)
