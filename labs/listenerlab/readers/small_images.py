"""Images whose scripts read only a few variables. Several run ZooKeeper in the same container."""

from collections.abc import Callable

from listenerlab.kafka import keys
from listenerlab.kafka.broker import Broker, Setting, Version
from listenerlab.readers.container import Container
from listenerlab.readers.dialects import KRAFT_SAMPLE, Settings, defaults, mapped
from listenerlab.trace.unknown import address_of

_WITH_ZOOKEEPER = {"broker.id": "0", keys.ZOOKEEPER: "localhost:2181", keys.OFFSETS_FACTOR: "1"}
_ZOOKEEPER_PORT = frozenset({2181})


def _taken(container: Container, variables: dict[str, str]) -> Settings:
    return {key: container.first(name) for key, name in variables.items() if container.value(name)}


def _advertised(host: Setting, port: str) -> Settings:
    entry = host._replace(value=f"PLAINTEXT://{host.value}:{port}")
    return {keys.ADVERTISED: entry} if host.value else {}


def _spotify(container: Container, version: Version | None) -> Broker:
    own = {"advertised.host.name": "ADVERTISED_HOST", "advertised.port": "ADVERTISED_PORT"}
    settings = defaults(_WITH_ZOOKEEPER) | _taken(container, own)
    return Broker("spotify", (0, 10, 1), settings, beside=_ZOOKEEPER_PORT)


def _johnnypark(container: Container, version: Version | None) -> Broker:
    settings = defaults(_WITH_ZOOKEEPER) | _advertised(container.first("ADVERTISED_HOST"), "9092")
    return Broker("johnnypark", version or (2, 7, 0), settings, beside=_ZOOKEEPER_PORT)


def _fast_data_dev(container: Container, version: Version | None) -> Broker:
    """Its later tags use KRaft, with the same listener for clients."""
    port = container.value("BROKER_PORT") or "9092"
    settings = defaults(_WITH_ZOOKEEPER | {keys.LISTENERS: f"PLAINTEXT://:{port}"})
    settings |= _advertised(container.first("ADV_HOST"), port) | mapped(container)[0]
    # ZooKeeper, its web page, Schema Registry, the REST proxy, Connect and JMX.
    beside = frozenset({2181, 3030, 8081, 8082, 8083, *range(9581, 9586)})
    return Broker("fast-data-dev", None, settings, "KAFKA_", beside=beside)


def _ches(container: Container, version: Version | None) -> Broker:
    link = next((name for name in container.linked if "z" in name), "localhost")
    host, port = container.value("ZOOKEEPER_IP") or link, container.value("ZOOKEEPER_PORT") or 2181
    settings = {
        "broker.id": container.first("KAFKA_BROKER_ID", default="0"),
        "port": container.first("KAFKA_PORT", default="9092"),
        "advertised.port": container.first("KAFKA_ADVERTISED_PORT", default="9092"),
        "advertised.host.name": container.first(
            "KAFKA_ADVERTISED_HOST_NAME", default=address_of(container.name)
        ),
        keys.ZOOKEEPER: container.first("ZOOKEEPER_CONNECTION_STRING", default=f"{host}:{port}"),
        keys.OFFSETS_FACTOR: Setting("1"),
    }
    return Broker("ches", (0, 10, 2), settings, "KAFKA_")


def _bashj79(container: Container, version: Version | None) -> Broker:
    read = (keys.LISTENERS, keys.ADVERTISED, keys.MAP, keys.INTER_BROKER)
    own = {key: each for key, each in mapped(container)[0].items() if key in read}
    return Broker("bashj79", None, defaults(KRAFT_SAMPLE) | own, "KAFKA_")


def _moeenz(container: Container, version: Version | None) -> Broker:
    name = container.first("KRAFT_CONTAINER_HOST_NAME")
    bound, told = "CONTROLLER://:19092,EXTERNAL://:9093", "EXTERNAL://localhost:9093"
    if name.value:
        bound, told = f"{bound},INTERNAL://:9092", f"{told},INTERNAL://{name.value}:9092"
    own = {
        keys.VOTERS: "1@localhost:19092",
        keys.LISTENERS: bound,
        keys.INTER_BROKER: "EXTERNAL",
        keys.MAP: "CONTROLLER:PLAINTEXT,EXTERNAL:PLAINTEXT,INTERNAL:PLAINTEXT",
    }
    settings = defaults(KRAFT_SAMPLE | own) | {keys.ADVERTISED: name._replace(value=told)}
    return Broker("moeenz", (3, 6, 1), settings)


READERS: dict[str, Callable[[Container, Version | None], Broker]] = {
    "spotify": _spotify,
    "johnnypark": _johnnypark,
    "fast-data-dev": _fast_data_dev,
    "ches": _ches,
    "bashj79": _bashj79,
    "moeenz": _moeenz,
}
