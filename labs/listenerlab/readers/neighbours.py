"""Services that are not brokers: what they dial, and what they may answer."""

import re
from collections.abc import Iterator
from dataclasses import replace

from listenerlab.deployment import Client, Service
from listenerlab.errors import BadInput
from listenerlab.kafka.bootstrap import parse_bootstrap
from listenerlab.kafka.broker import Broker
from listenerlab.kafka.listener import PROTOCOLS
from listenerlab.readers.container import Container
from listenerlab.trace import Address, Origin, Unknown

_BOOTSTRAP_VARIABLE = re.compile(
    r"BOOTSTRAP_?(SERVERS?|ADDRESS(ES)?|BROKERS?|HOSTS?|URLS?)$"
    r"|(KAFKA|REDPANDA)\w*_(BROKERS?(_?(CONNECT|LIST|URLS?|ADDR(ESS)?))?|BOOTSTRAP)$"
    r"|KAFKA_(SERVERS?|HOSTS?|URLS?|ADDR(ESS)?|SEEDS)$|^RPK_BROKERS$|BROKER_LIST$"
)
_BOOTSTRAP_FLAG = re.compile(
    r"(--bootstrap-servers?|--broker-list|--brokers|--kafka\.server|-X brokers)"
    r"[= ]+[\"']?([^\s\"';&|]+)"
    r"|\b(?:kcat|kafkacat)\b[^;&|\n]{0,200}?\s(-b) ?[\"']?([^\s\"';&|]+)"
)
# Such as `bootstrap.servers: "kafka:9092"` in a configuration file held in a variable.
_EMBEDDED = re.compile(r"""(?m)^\s{0,80}bootstrap\.servers\s?[:=]\s?["']?([\w.:,-]+)""")
_PROXY = re.compile(r"proxy|nginx|socat|envoy|traefik|caddy|gateway|ngrok|ssh|tunnel|kroxy")
_IDLE = re.compile(r"(\S*sh -c )?(sleep|tail) [^;&|]*")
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
    script, image = container.script[:50_000], container.image
    service = replace(service, clients=tuple(dict.fromkeys(_clients(container, script))))
    if image.name == "listenerlab" and container.words[:1] == ("forward",):
        return replace(service, forwards=_forwards(container))
    known = next((ports for name, ports in _SERVERS.items() if re.search(name, image.name)), None)
    if "zookeeper-server-start" in script:
        return replace(service, serves=None)
    if known is not None:
        return replace(service, serves=_serves(container, known))
    if _PROXY.search(f"{image.name} {script.partition(' ')[0]}") or "socat " in script:
        return replace(service, serves=None, is_proxy=True)
    tools = image.dialect and image.name != "listenerlab"
    return service if tools or _IDLE.fullmatch(script) else replace(service, serves=None)


def beside_kafka(container: Container, broker: Broker) -> frozenset[int]:
    """The ports on which a broker's container speaks something else."""
    if broker.is_redpanda:  # The admin API, schema registry, HTTP proxy and RPC.
        return frozenset({9644, 8081, 8082, 33145})
    jmx = container.value("KAFKA_JMX_PORT") or container.value("JMX_PORT")
    return frozenset({int(jmx)} if re.fullmatch("[0-9]{1,5}", jmx) else ())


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


def _clients(container: Container, script: str) -> Iterator[Client]:
    names = {name: re.sub(r"[.-]", "_", name).upper() for name in container.environment}
    protocols = {
        container.value(name).strip().upper()
        for name, plain in names.items()
        if re.search(r"SECURITY_?PROTOCOL$", plain)
    }
    protocol = protocols.pop() if len(protocols) == 1 and protocols <= set(PROTOCOLS) else None

    def client(bootstrap: str, origin: Origin) -> Client:
        from listenerlab.kafka.client import ClientSettings  # Many files have no client.

        settings = ClientSettings(bootstrap, protocol or "PLAINTEXT", protocol_known=bool(protocol))
        return Client(settings, origin)

    for name, (value, origin) in container.environment.items():
        bootstrap = _BOOTSTRAP_VARIABLE.search(names[name][:200]) and "QUORUM" not in names[name]
        for each in [value.strip()] if bootstrap else _EMBEDDED.findall(value):
            if origin and _is_bootstrap(each, open_too=bool(bootstrap)):
                yield client(each, origin)
    for match in _BOOTSTRAP_FLAG.finditer(f"{container.image.name} {script}"):
        flag, value = match[1] or match[3], match[2] or match[4]
        if _is_bootstrap(value, open_too=False):
            yield client(value, container.command_at._replace(name=flag))


def _is_bootstrap(value: str, open_too: bool) -> bool:
    """Only what is plainly HOST:PORT, because other values under such names may be anything."""
    if Unknown.within(value):
        return open_too and "@" not in value
    if not re.search(r":[0-9]+[\"']?$", value) or value.startswith("http"):
        return False
    try:
        parse_bootstrap(value)
    except BadInput:
        return False
    return True
