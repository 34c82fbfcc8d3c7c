"""Is this container a broker, and what does its command do before Kafka starts?

Commands are only searched for familiar shapes. Nothing is run.
"""

import re
from collections.abc import Mapping
from dataclasses import replace

from listenerlab.catalogue import assumptions, unknowns
from listenerlab.catalogue.problem import Problem
from listenerlab.catalogue.start_up import UNFORMATTED
from listenerlab.deployment import Inputs, Service
from listenerlab.errors import BadInput
from listenerlab.kafka.broker import NEWEST, Broker, Setting, Version
from listenerlab.readers import bitnami, debezium, dialects, neighbours, redpanda, small_images
from listenerlab.readers.container import Container
from listenerlab.readers.decoding import as_script
from listenerlab.readers.images import ZOOKEEPER_TAGS, Image, parse_image
from listenerlab.trace import Origin, Unknown
from listenerlab.trace.unknown import computed

_IMAGE_SCRIPT = re.compile(
    r"/etc/(?:confluent|kafka)/docker/run\b|(?:/opt/bitnami/scripts/kafka)?(?<![\w-])/(?:run|entrypoint)\.sh"
    r"|/opt/bitnami/scripts/kafka/\w+\.sh|\bstart-kafka\.sh|\bkafka-run(?:-with-zookeeper)?(?![\w-])"
)
_SERVER_START = re.compile(r"kafka-server-start(?:\.sh)?[\"']?\s+(?:-daemon\s+)?([^\s;&]+)")
_TOOL = re.compile(
    r"\bkafka-(?:topics|configs|acls|console-|consumer-|producer-|broker-api|mirror-|reassign-)"
    r"|\b(?:cub|kcat|kafkacat|connect-\w+|zookeeper-\S+)\b"
)
_IDLE = re.compile(r"(\S*sh -c )?(sleep|tail) [^;&|]*|(\S*/)?(sh|bash|true|cat)")
_ECHO = re.compile(r"""\becho (?:"[^"]*"|'[^']*')(?!\s*[>|])""")
_EDITS = re.compile(
    r"\b(?:sed|awk|perl|envsubst|source|eval|unset|cp|mv|tee)\b|(?:^|[;&\n])\s?\. "
    r"|>\s?\S{0,200}(?:properties|/docker/\w+)"
    r"|(?<![\w-])(?!kafka-|wait|create-topics)[\w-]+\.sh\b"
)
_VALUE = r"""((?:"[^"]*"|'[^']*'|\$\([^()]*(?:\([^()]*\)[^()]*)*\)|`[^`]*`|[^\s;&|"'`])*)"""
_ASSIGNMENT = re.compile(rf"(?<![\w$-])(KAFKA_\w+|CLUSTER_ID)={_VALUE}")
_OVERRIDE = re.compile(rf"--override\s+[\"']?([\w.]+)={_VALUE}")
_EXPANSION = re.compile(
    r"(?<!<)\$(?:\([^()]*(?:\([^()]*\)[^()]*)*\)|\{(\w+)[^{}]*\}|(\w+))|`[^`]*`"
)
_SCRIPT_NAME = re.compile(r"(?:^|(?<=sh -c ))[\w/-]+$|(?<![\w./-])[\w./-]+\.sh\b")
_LISTENING = re.compile(r"KAFKA_(CFG_)?(ADVERTISED_(LISTENERS|HOST_NAME)|LISTENERS|PROCESS_ROLES)")
_JOINING = re.compile(r"KAFKA_(CFG_)?(PROCESS_ROLES|ZOOKEEPER_CONNECT)")
_BROKERS_NAME = re.compile(
    r"(cp-|apache-|bitnami-)?(kafka|redpanda)([-_]?(broker|server|node|kraft|native))?[-_]?[0-9]*"
)
# What a known image runs anyway. `docker inspect` spells it out.
_USUAL = re.compile(r"start|supervisord -n|/start\.sh|/bin/start_kafka\.sh|.*/setup-and-run\.sh")
# A widespread recipe that lets Confluent's images from before 7.4 start without ZooKeeper.
_WITHOUT_ZOOKEEPER = re.compile(
    r"sed -i .{0,3}/(?:KAFKA_ZOOKEEPER_CONNECT/d|cub zk-ready/).{0,40} /etc/confluent/docker/\w+"
    r"|echo .kafka-storage format.{0,300}>> ?/etc/confluent/docker/ensure"
)

_READERS = {
    "apache": dialects.apache,
    "confluent": dialects.confluent,
    "confluent-local": dialects.confluent_local,
    "bitnami": bitnami.read,
    "wurstmeister": dialects.wurstmeister,
    "debezium": debezium.read,
    **small_images.READERS,
}


def read_broker(container: Container, inputs: Inputs, notes: list[str]) -> Broker | None:
    image = container.image
    dialect = image.dialect or inputs.dialect
    if image.dialect and image.dialect != "redpanda" and _USUAL.fullmatch(container.script):
        container = container._replace(words=())
    # Whoever names the dialect of a build vouches for the script that it copies.
    vouched = container.is_built and inputs.dialect and _IMAGE_SCRIPT.fullmatch(container.script)
    script = (container.script if vouched else _with_scripts(container))[:50_000]
    starts_redpanda = re.search(r"\bredpanda\s+start\b|--advertise-kafka-addr", script)
    if (
        starts_redpanda
        or image.dialect == "redpanda"
        or (dialect == "redpanda" and "kafka-addr" in script)
    ):
        return redpanda.read(container._replace(words=(script.replace("\\\n", " "),)))
    if not _starts_kafka(container, script):
        return None
    direct = _SERVER_START.search(script)
    version = inputs.kafka_version or _tagged_version(image, notes)
    container = _after_assignments(container, script)
    if direct:
        overrides = {key: _expanded(value, container) for key, value in _OVERRIDE.findall(script)}
        path = _expanded(direct[1], container).value
        broker = dialects.started_directly(container, path, overrides, version)
    else:
        broker = _READERS.get(dialect or "", dialects.unknown_image)(container, version)
    script, patched = _WITHOUT_ZOOKEEPER.subn("", script)
    rest = _ASSIGNMENT.sub("", _OVERRIDE.sub("", _IMAGE_SCRIPT.sub("", _ECHO.sub("", script))))
    if container.unread:
        return _opaque(broker, container.unread[0])
    if not direct and dialect not in _READERS and not _is_configured(container):
        if own := next((e for e in container.targets if e.endswith("/server.properties")), None):
            broker = dialects.started_directly(container, own, {}, version)
            doubt = broker.doubt or unknowns.IMAGE_UNKNOWN.format().at(container.origin)
            return replace(broker, doubt=doubt, guessed=True)
        return _opaque(broker, unknowns.IMAGE_CLOSED.format().at(container.origin))
    if _EDITS.search(rest) or (script and not direct and not _IMAGE_SCRIPT.search(script)):
        return _opaque(broker, unknowns.COMMAND_EDITS.format().at(container.command_at))
    if (refusal := broker.refusal) and (
        ("kafka-storage" in script and refusal.rule is UNFORMATTED)
        or (patched and refusal.subject in ("KAFKA_ZOOKEEPER_CONNECT", "CLUSTER_ID"))
    ):
        broker = replace(broker, refusal=None)
    if not direct and dialect not in _READERS:
        doubt = unknowns.IMAGE_UNKNOWN.format().at(container.origin)
        return replace(broker, refusal=None, doubt=doubt, guessed=True)
    return broker


def lookalikes(services: Mapping[str, Service]) -> list[str]:
    """Applications that pass for brokers only because they share a known broker's env file."""
    known, doubtful = set(), {}
    for name, service in services.items():
        if service.broker:
            written = {e.origin for k, e in service.environment.items() if _LISTENING.fullmatch(k)}
            if parse_image(service.image.value).dialect:
                known |= written
            elif written and (service.broker.guessed or service.broker.opaque):
                doubtful[name] = written
    return [name for name, written in doubtful.items() if written <= known]


def _is_configured(container: Container) -> bool:
    return any(
        _LISTENING.fullmatch(name) and not setting.value.startswith("http")
        for name, setting in container.environment.items()
    )


def _starts_kafka(container: Container, script: str) -> bool:
    image = container.image
    if _SERVER_START.search(script) or (image.dialect and _IMAGE_SCRIPT.search(script)):
        return True
    # A Kafka image with a command of its own is most often a client, or an init container.
    if _TOOL.search(container.script if container.is_built else script) or _IDLE.fullmatch(script):
        return False
    if image.dialect:
        return _is_configured(container) or not (script or image.name == "listenerlab")
    if neighbours.usual_ports(image) is not None:
        return False
    # A name shows that this is a broker, though never how its image configures one.
    names = (image.name, container.name) if container.is_built else (image.name,)
    joins = any(_JOINING.fullmatch(name) for name in container.environment)
    if any(map(_BROKERS_NAME.fullmatch, names)):
        return _is_configured(container) or joins or container.is_built or not script
    # An application's variables are often copied from its broker's, but only in part.
    return _is_configured(container) and (joins or "kafka" in f"{image.name} {container.name}")


def _tagged_version(image: Image, notes: list[str]) -> Version | None:
    """The tag of an image that we do not know may count anything."""
    if not (image.dialect or "kafka-" in image.tag):
        return None
    if unknown := Unknown.within(image.tag):
        notes.append(assumptions.TAG_UNSET.format(variable=unknown.name.upper(), image=image.name))
    if not image.is_latest:
        own = debezium.kafka_version(image)
        return own if image.dialect == "debezium" else image.kafka_version(image.dialect or "")
    if image.is_retired:
        notes.append(assumptions.RETIRED.format(image=image.repository))
    elif image.dialect in (*ZOOKEEPER_TAGS, "confluent-local") and image.name != "listenerlab":
        notes.append(assumptions.LATEST.format(image=image.name, major=NEWEST[0], minor=NEWEST[1]))
        return NEWEST
    return None


def _with_scripts(container: Container) -> str:
    """The command, with each script that the file mounts written out in place of its name."""

    def written_out(match: re.Match[str]) -> str:
        paths = [match[0]] if "/" in match[0] else [f"/usr/local/bin/{match[0]}", match[0]]
        try:
            file = next(filter(None, (container.mounted(path, as_script) for path in paths)), None)
        except BadInput:  # A program, and no script.
            file = None
        return re.sub(r"(?m)^[ \t]*#.*", "", file.text) if file and file.text else match[0]

    return _SCRIPT_NAME.sub(written_out, container.script[:50_000], count=20)


def read_environment(environment: dict[str, Setting], at: Origin, inputs: Inputs) -> Broker:
    """A bare env file. Unless the image is named, only Kafka's own rules can refuse it."""
    container = Container("broker", at, Image("", ""), environment, (), at)
    prefixed = any(name.startswith("KAFKA_CFG_") for name in environment)
    reader = _READERS.get(inputs.dialect or "", bitnami.read if prefixed else dialects.generic)
    broker = reader(container, inputs.kafka_version)
    return broker if inputs.dialect else replace(broker, refusal=None)


def _opaque(broker: Broker, doubt: Problem) -> Broker:
    return replace(broker, refusal=None, doubt=doubt, opaque=True)


def _after_assignments(container: Container, script: str) -> Container:
    for name, value in _ASSIGNMENT.findall(script):
        setting = _expanded(value, container, name)
        container = container._replace(environment={**container.environment, name: setting})
    return container


def _expanded(word: str, container: Container, name: str = "command") -> Setting:
    """A shell word's value. What only the shell could know is marked as computed."""
    whole = _EXPANSION.fullmatch(word.strip('"'))
    if whole and (variable := whole[1] or whole[2]) in container.environment:
        return container.environment[variable]

    def expand(match: re.Match[str]) -> str:
        variable = match[1] or match[2]
        return container.value(variable) or computed(variable or "command")

    value = word if word.startswith("'") else _EXPANSION.sub(expand, word)
    return Setting(re.sub("[\"']", "", value), container.command_at._replace(name=name))
