"""Debezium's image of Kafka, whose tags are Debezium's own versions."""

from listenerlab.kafka import keys
from listenerlab.kafka.broker import Broker, Setting, Version
from listenerlab.readers.container import Container
from listenerlab.readers.decoding import as_properties
from listenerlab.readers.dialects import (
    KRAFT_SAMPLE,
    Settings,
    defaults,
    mapped,
    properties,
    with_file,
)
from listenerlab.readers.images import Image
from listenerlab.trace.unknown import address_of

# Each release of Debezium that moved to another Kafka.
_KAFKA: dict[tuple[int, int], Version] = {
    (0, 0): (1, 1, 0),
    (0, 9): (2, 2, 0),
    (1, 0): (2, 4, 0),
    (1, 3): (2, 6, 0),
    (1, 5): (2, 7, 0),
    (1, 7): (2, 8, 1),
    (1, 8): (3, 0, 0),
    (1, 9): (3, 2, 0),
    (2, 0): (3, 3, 1),
    (2, 2): (3, 4, 0),
    (2, 4): (3, 5, 1),
    (2, 5): (3, 6, 1),
    (2, 6): (3, 7, 0),
    (3, 0): (3, 9, 0),
    (3, 2): (4, 0, 0),
    (3, 3): (4, 1, 0),
    (3, 5): (4, 2, 0),
    (3, 6): (4, 3, 0),
}
_LAST_WITH_ZOOKEEPER = (3, 1)
# The script reads these itself, or overwrites them.
_CONSUMED = (*keys.LEGACY, keys.ZOOKEEPER, keys.LISTENERS, keys.ADVERTISED, "broker.id", "node.id")


def release(image: Image) -> tuple[int, int] | None:
    if image.dialect == "debezium" and image.numbers:
        return image.numbers[0], image.numbers[1] or 0
    return None


def kafka_version(image: Image) -> Version | None:
    found = release(image)
    return found and _KAFKA[max(each for each in _KAFKA if each <= found)]


def read(container: Container, version: Version | None) -> Broker:
    wants_zookeeper = container.first("ZOOKEEPER_CONNECT", "KAFKA_ZOOKEEPER_CONNECT").value
    zookeeper_era = version < (4, 0) if version else bool(wants_zookeeper)
    tag = release(container.image) or (_LAST_WITH_ZOOKEEPER if zookeeper_era else max(_KAFKA))
    kraft = tag > _LAST_WITH_ZOOKEEPER or (tag >= (1, 7) and bool(container.value("CLUSTER_ID")))
    role = container.value("NODE_ROLE") if kraft else "broker"
    own, ignored = mapped(container, escapes=False)
    settings = {key: each for key, each in own.items() if key not in _CONSUMED}
    settings |= _listeners(container, role, "KAFKA_" if tag >= (1, 3) else "")
    ids = ("NODE_ID", "BROKER_ID") if tag >= (1, 7) else ("BROKER_ID",)
    settings["node.id" if kraft else "broker.id"] = container.first(*ids, default="1")
    if not kraft:
        link = next((name for name in container.linked if "z" in name), "0.0.0.0")
        settings[keys.ZOOKEEPER] = container.first("ZOOKEEPER_CONNECT", default=f"{link}:2181")
    for key in _CONSUMED:  # Without the prefix, these are the script's own names.
        ignored.pop(key, None)

    folder = "/kafka/config/kraft" if kraft and tag <= _LAST_WITH_ZOOKEEPER else "/kafka/config"
    stem = role if kraft and role in ("broker", "controller") else "server"
    file = container.mounted(f"{folder}/{stem}.properties", as_properties)
    base = properties(file) or _sample(kraft, role, settings, tag)
    broker = Broker("debezium", version, base | settings, "KAFKA_", None, ignored)
    return with_file(broker, file, container.origin)


def _listeners(container: Container, role: str, prefix: str) -> Settings:
    def given(*names: str, default: str) -> Setting:
        return container.first(
            *(start + n for n in names for start in (prefix, "")), default=default
        )

    # It binds the container's one address, so localhost does not lead to it.
    own = address_of(container.name)
    host, port = given("HOST_NAME", default=own), given("PORT", default="9092")
    for_controllers = f"{host.value}:{container.value('CONTROLLER_PORT') or 9093}"
    bound = {
        "broker": f"PLAINTEXT://{host.value}:{port.value}",
        "controller": f"PLAINTEXT://{for_controllers}",
    }.get(role, f"PLAINTEXT://{host.value}:{port.value},CONTROLLER://{for_controllers}")
    found = {keys.LISTENERS: container.first(f"{prefix}LISTENERS", default=bound)}
    if role != "controller":
        name = given("ADVERTISED_HOST_NAME", default=container.value("HOST_NAME") or own)
        told = f"PLAINTEXT://{name.value}:{given('ADVERTISED_PORT', default='9092').value}"
        written = container.first(f"{prefix}ADVERTISED_LISTENERS")
        found[keys.ADVERTISED] = written if written.value else Setting(told, name.origin)
    return found


def _sample(kraft: bool, role: str, settings: Settings, tag: tuple[int, int]) -> Settings:
    """Kafka's own sample file, which the script edits."""
    if not kraft:
        return defaults({keys.OFFSETS_FACTOR: "1"})
    sample = dict(KRAFT_SAMPLE)
    if role in ("broker", "controller"):
        sample[keys.ROLES] = role
    if role == "controller":
        del sample[keys.ADVERTISED], sample[keys.INTER_BROKER]
    if tag > _LAST_WITH_ZOOKEEPER and keys.VOTERS not in settings:
        sample[keys.QUORUM_SERVERS] = sample.pop(keys.VOTERS).partition("@")[2]
    return defaults(sample)
