"""Services that are not brokers: what they dial, and what they may answer."""

import re
from collections.abc import Iterator
from dataclasses import replace

from listenerlab.catalogue.problem import Problem
from listenerlab.deployment import Client, Evidence, Service
from listenerlab.kafka.broker import Broker
from listenerlab.readers import clients, commands
from listenerlab.readers.container import Container, Word
from listenerlab.readers.images import Image
from listenerlab.readers.mentions import Entry, bootstrap_in, nested
from listenerlab.trace import Address, Origin, Unknown

_PROXY = re.compile(r"proxy|nginx|socat|envoy|traefik|caddy|gateway|ngrok|ssh|tunnel|kroxy")
_IDLE = re.compile(r"(\S*sh -c )?(sleep|tail) [^;&|]*")
_OPENS_PORTS = re.compile(r"compose\b.*\bup\b|port-forward|kafka-server-start|\bssh\b.* -L")
_TOOL_FLAGS = ("--bootstrap-server", "--broker-list", "--brokers", "-b")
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
    if not _NO_CLIENT.search(image.name):
        found = dict.fromkeys([*_in_variables(container), *_in_commands(container)])
        service = replace(
            service,
            clients=tuple(each for each in found if isinstance(each, Client)),
            unused=tuple(each for each in found if isinstance(each, Problem)),
            may_be_client=True,
        )
    if not service.clients and re.search("debezium/connect(-base)?$", image.repository):
        service = replace(service, clients=tuple(_debeziums_default(container)))
    if (known := usual_ports(image)) is not None:
        return replace(service, serves=_serves(container, known))
    if _PROXY.search(f"{image.name} {script.partition(' ')[0]}") or "socat " in script:
        return replace(service, serves=None, is_proxy=True)
    if any(_OPENS_PORTS.search(each.text) for each in container.later):
        return replace(service, serves=None, is_proxy=True)
    tools = image.dialect and image.name != "listenerlab"
    return service if tools or _IDLE.fullmatch(script) else replace(service, serves=None)


def describe_broker(service: Service, container: Container, broker: Broker) -> Service:
    """A broker's container may run clients too. Its own settings hold addresses that are none."""
    found = dict.fromkeys(_in_commands(container))
    own = (each for each in found if each.is_health_check or each.origin.name in _TOOL_FLAGS)
    return replace(service, clients=tuple(own), serves=_beside_kafka(container, broker))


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


def _in_variables(container: Container) -> Iterator[Client | Problem]:
    flat: list[Entry] = []
    found: list[Client | Problem] = []
    for name, (value, origin) in container.environment.items():
        if not origin:
            continue
        entry = Entry(name, value, origin)
        if (inner := nested(entry)) is not None:
            found += clients.among(inner)
        elif re.search(r"[\s=]", value.strip()) and not bootstrap_in(value):  # such as JAVA_OPTS
            inside = commands.in_command(Word(value.replace("\n", " "), origin), container)
            found += (each._replace(origin=origin) for each in inside)
        else:
            flat.append(entry)
    for each in (*clients.among(flat), *found):
        if isinstance(each, Client):
            each = each._replace(inherited=_is_inherited(each.origin, container))
            # Before 5.3, Schema Registry drops an address with no scheme too.
            old = "schema-registry" in container.image.name and _is_before(container.image, 5, 3)
            each = each._replace(schemes=each.schemes[:1]) if old else each
        yield each


def _is_inherited(origin: Origin, container: Container) -> bool:
    """From an env file or a Dockerfile, and not from the definition of this one service."""
    return origin.file != container.origin.file and not origin.file.endswith((".yml", ".yaml"))


def _is_before(image: Image, major: int, minor: int) -> bool:
    numbers = image.numbers if image.repository.endswith("confluentinc/" + image.name) else None
    return bool(numbers and (numbers[0], numbers[1] or 0) < (major, minor))


def _in_commands(container: Container) -> Iterator[Client]:
    if container.words:
        # In kcat's own image, the command is only the arguments.
        program = (
            "kcat " if container.script.startswith("-") and "cat" in container.image.name else ""
        )
        command = Word(program + container.script, container.command_at)
        inherited = _is_inherited(command.origin, container)
        yield from (
            e._replace(inherited=inherited) for e in commands.in_command(command, container)
        )
    for command in container.later:
        yield from commands.in_command(command, container)
    if container.health_check:
        yield from commands.in_health_check(container.health_check, container)


def _debeziums_default(container: Container) -> Iterator[Client]:
    """A link used to give it the address in a variable. Docker Engine 29 stopped setting those."""
    if container.script in ("", "start") and not container.unread:
        at = container.origin._replace(name="BOOTSTRAP_SERVERS")
        made = clients.client("0.0.0.0:9092", None, at)
        yield made._replace(evidence=Evidence.DEFAULT, optional=bool(container.linked))
