"""Services that are not brokers: what they dial, and what they may answer."""

import re
from dataclasses import replace

from listenerlab.catalogue.problem import Problem
from listenerlab.deployment import Client, Service
from listenerlab.kafka.broker import Broker
from listenerlab.readers import client_images, dialling
from listenerlab.readers.container import Container
from listenerlab.readers.images import Image
from listenerlab.trace import Address, Unknown

_PROXY = re.compile(r"proxy|nginx|socat|envoy|traefik|caddy|gateway|ngrok|ssh|tunnel|kroxy")
_IDLE = re.compile(r"(\S*sh -c )?(sleep|tail) [^;&|]*")
_OPENS_PORTS = re.compile(r"compose\b.*\bup\b|port-forward|kafka-server-start|\bssh\b.* -L")
# These have no use for a broker, though an env file that every service shares may give them one.
_NO_CLIENT = re.compile(
    r"zookeeper|^(postgres(ql)?|postgis|timescaledb|pgvector|mysql|mariadb|redis|valkey|mongo(db)?"
    r"|cassandra|elasticsearch|opensearch|kibana|grafana|prometheus|minio|rabbitmq|pgadmin4|adminer"
    r"|nginx|mailhog|keycloak|mongo-express|memcached)$"
)
# Software that we know to be no proxy, and its usual ports.
_SERVERS = {
    r"zookeeper": (2181, 8080),
    r"schema-registry": (8081,),
    r"kafka-rest": (8082,),
    r"connect(-base)?$": (8083,),
    r"ksql": (8088,),
    r"control-center": (9021,),
    r"kafka-ui|akhq|^console$": (8080,),
    r"kafdrop": (9000,),
    r"^(postgres|mysql|mariadb|redis|mongo)$": (5432, 3306, 6379, 27017),
    r"kcat|kafkacat": (),
}


def describe(service: Service, container: Container) -> Service:
    """Adds what a service that is no broker dials, and what it may answer."""
    script, image = container.script[:50_000], container.image
    if image.name == "listenerlab" and container.words[:1] == ("forward",):
        return replace(service, forwards=_forwards(container))
    if "zookeeper-server-start" in script:
        return replace(service, serves=None)
    if not has_no_use_for_kafka(image):
        found = dialling.of_an_application(container, bool(_PROXY.search(image.name)))
        service = replace(
            service,
            clients=tuple(each for each in found if isinstance(each, Client)),
            unused=tuple(each for each in found if isinstance(each, Problem)),
            may_be_client=True,
        )
    if implied := tuple(client_images.implied(container, bool(service.clients))):
        service = replace(service, clients=implied)
    if (known := usual_ports(image)) is not None:
        return replace(service, serves=_serves(container, known))
    if _PROXY.search(f"{image.name} {script.partition(' ')[0]}") or "socat " in script:
        return replace(service, serves=None, is_proxy=True)
    if any(_OPENS_PORTS.search(each.text) for each in container.later):
        return replace(service, serves=None, is_proxy=True)
    tools = image.dialect and image.name != "listenerlab"
    return service if tools or _IDLE.fullmatch(script) else replace(service, serves=None)


def describe_broker(service: Service, container: Container, broker: Broker) -> Service:
    own = dialling.of_a_broker(container)
    return replace(service, clients=own, serves=_beside_kafka(container, broker))


def has_no_use_for_kafka(image: Image) -> bool:
    return bool(_NO_CLIENT.search(image.name))


def usual_ports(image: Image) -> tuple[int, ...] | None:
    """None unless the image is known to be neither a broker nor a proxy."""
    return next((ports for name, ports in _SERVERS.items() if re.search(name, image.name)), None)


def _beside_kafka(container: Container, broker: Broker) -> frozenset[int]:
    """The ports on which a broker's container speaks something else."""
    if broker.is_redpanda:  # The admin API, schema registry, HTTP proxy and RPC.
        return frozenset({9644, 8081, 8082, 33145})
    jmx = container.value("KAFKA_JMX_PORT") or container.value("JMX_PORT")
    return broker.beside | ({int(jmx)} if re.fullmatch("[0-9]{1,5}", jmx) else set())


def _serves(container: Container, usual: tuple[int, ...]) -> frozenset[int] | None:
    if not usual:
        return frozenset()
    moved = container.value("ZOOKEEPER_CLIENT_PORT") and "cp-" in container.image.name
    ports = set() if moved else {*usual, *(port.target for port in container.ports)}
    for name, (value, _) in container.environment.items():
        if re.search(r"PORT|LISTENERS|^ZOO_(SERVERS|CFG)", name):
            if Unknown.within(value):
                return None
            ports |= {int(number) for number in re.findall(r"\b[0-9]{4,5}\b", value)}
    return frozenset(ports)


def _forwards(container: Container) -> dict[int, Address]:
    """The lab image's `forward PORT=HOST:PORT ...`."""
    routes = (re.fullmatch(r"([0-9]{1,5})=(.+):([0-9]{1,5})", word) for word in container.words[1:])
    return {int(route[1]): Address(route[2], int(route[3])) for route in routes if route}
