"""The Bitnami image, whose scripts were rewritten in mid-2023 and again for Kafka 4."""

import re
from dataclasses import replace

from listenerlab.catalogue import start_up, unknowns
from listenerlab.catalogue.problem import Problem
from listenerlab.kafka import keys
from listenerlab.kafka.broker import Broker, Setting, Version
from listenerlab.readers.container import Container
from listenerlab.readers.decoding import as_properties
from listenerlab.readers.dialects import defaults, mapped, needs, properties, refusal, with_file
from listenerlab.readers.images import ZOOKEEPER_TAGS
from listenerlab.trace import Unknown

_ALIASES = (keys.LISTENERS, keys.ADVERTISED, keys.MAP, keys.INTER_BROKER, keys.OFFSETS_FACTOR)
_ALIASES_BY_ERA = {
    "old": (keys.ZOOKEEPER, "broker.id"),
    "3": (keys.ZOOKEEPER, "broker.id", "node.id", keys.ROLES, keys.VOTERS),
    "4": ("node.id", keys.ROLES, keys.QUORUM_SERVERS),
}
# For a few months, 3.4.0 and 3.5.0 were a KRaft node unless told otherwise.
_KRAFT_BY_DEFAULT = {
    keys.ROLES: "broker,controller",
    keys.VOTERS: "1@localhost:9093",
    keys.LISTENERS: "PLAINTEXT://:9092,CONTROLLER://:9093",
    keys.CONTROLLER_NAMES: "CONTROLLER",
}


def _era(version: Version) -> str:
    # Each series' last release was rebuilt with the new scripts.
    rebuilt = {(3, 2): 3, (3, 3): 2, (3, 4): 1, (3, 5): 1}.get(version[:2], 0)
    return "old" if version < (3, 2) or version[2] < rebuilt else "3" if version < (4, 0) else "4"


def read(container: Container, version: Version | None) -> Broker:
    """With no version, the newest script that accepts the variables is taken."""
    if version:
        return _read(container, version, _era(version))
    newest, middle, oldest = (_read(container, None, era) for era in ("4", "3", "old"))
    broker = next((each for each in (newest, middle, oldest) if not each.refusal), middle)
    if broker is newest or broker.refusal or container.image.tag != "latest":
        return broker
    doubt = unknowns.LAST_RELEASE_REFUSES.format(problem=newest.refusal and newest.refusal.message)
    return replace(broker, doubt=broker.doubt or doubt.at(container.origin))


def _read(container: Container, version: Version | None, era: str) -> Broker:
    settings, ignored = mapped(container, "KAFKA_CFG_", escapes=False)
    for key in (*_ALIASES, *_ALIASES_BY_ERA[era]):
        if setting := container.environment.get("KAFKA_" + key.upper().replace(".", "_")):
            settings[key] = setting
            ignored.pop(key, None)
    # Old scripts want the id under its old name too, and that is no slip.
    ignored.pop("broker.id", None)
    base = {keys.OFFSETS_FACTOR: "1"}
    if era == "old":
        base[keys.ADVERTISED] = "PLAINTEXT://:9092"
        switch = container.value("KAFKA_ENABLE_KRAFT").lower()
        zookeeper = keys.ZOOKEEPER in settings and keys.ROLES not in settings
        if version and version >= (3, 4) and switch not in ("no", "false") and not zookeeper:
            base |= _KRAFT_BY_DEFAULT | ({} if "broker.id" in settings else {"node.id": "1"})
        else:
            base |= {keys.ZOOKEEPER: "localhost:2181"}
    if era == "4" and keys.VOTERS not in settings:
        base[keys.QUORUM_SERVERS] = "localhost:9093"
    problem = (
        _old_refusal(container, settings) if era == "old" else _refusal(container, settings, era)
    )
    file = container.mounted("/bitnami/kafka/config/server.properties", as_properties)
    prefix = "" if file else "KAFKA_CFG_"
    if file:
        settings, ignored, problem = properties(file), settings | ignored, None
    else:
        file = container.mounted("/opt/bitnami/kafka/config/server.properties", as_properties)
        settings = (properties(file) or defaults(base)) | settings
    named = container.value("KAFKA_KRAFT_CLUSTER_ID") or container.value("KAFKA_CLUSTER_ID")
    cluster_id = named or f"random for {container.name}"
    broker = Broker("bitnami", version, settings, prefix, cluster_id, ignored, problem)
    return with_file(broker, file, container.origin)


def _old_refusal(container: Container, settings: dict[str, Setting]) -> Problem | None:
    listeners = "".join(
        settings[key].value for key in (keys.LISTENERS, keys.MAP) if key in settings
    )
    variable = "ALLOW_PLAINTEXT_LISTENER"
    value = container.value(variable)
    allowed = value.lower() in ("yes", "true", "1") or Unknown.within(value)
    if allowed or re.search("SSL|SASL", listeners):
        return None
    message = start_up.PLAINTEXT_NOT_ALLOWED if value else start_up.NEEDS_PLAINTEXT_ALLOWED
    return refusal(container, message, variable)


def _refusal(container: Container, settings: dict[str, Setting], era: str) -> Problem | None:
    def missing(*wanted: str) -> Problem | None:
        absent = [key for key in wanted if not settings.get(key, Setting("")).value]
        return needs(container, *("KAFKA_CFG_" + key.upper().replace(".", "_") for key in absent))

    if era == "3" and missing(keys.ROLES) and not missing(keys.ZOOKEEPER):
        return None
    if era == "4" and missing(keys.ROLES) and not missing(keys.ZOOKEEPER):
        variable, tag = "KAFKA_CFG_PROCESS_ROLES", ZOOKEEPER_TAGS["bitnami"]
        gone = start_up.ZOOKEEPER_IS_GONE.format(variable=variable, tag=tag)
        return gone.at(settings[keys.ZOOKEEPER].origin, keys.ZOOKEEPER)
    if problem := missing(keys.ROLES, "node.id"):
        return problem
    migrating = "zookeeper.metadata.migration.enable" in settings
    if era == "3" and not missing(keys.ZOOKEEPER) and not migrating:
        origin = settings[keys.ZOOKEEPER].origin
        return refusal(container, start_up.REFUSES_BOTH_MODES, origin.name if origin else "")
    if "controller" in settings[keys.ROLES].value:
        return missing(keys.CONTROLLER_NAMES, keys.LISTENERS)
    return None
