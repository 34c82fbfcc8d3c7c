"""How the apache, Confluent and wurstmeister images turn variables into server.properties."""

import re
from collections.abc import Mapping
from dataclasses import replace

from listenerlab.catalogue import start_up, unknowns
from listenerlab.catalogue.problem import Message, Problem
from listenerlab.kafka import keys
from listenerlab.kafka.broker import Broker, Setting, Version
from listenerlab.kafka.listener import PROTOCOLS
from listenerlab.readers.container import Container, Mounted
from listenerlab.readers.decoding import as_properties, as_script
from listenerlab.readers.images import ZOOKEEPER_TAGS
from listenerlab.trace import Origin
from listenerlab.trace.unknown import computed

Settings = dict[str, Setting]

_NOT_SETTINGS = re.compile(
    r"KAFKA_(VERSION|HOME|DATA|URL_PATH|\w*OPTS|\w*LOG4J_\w+|JMX_\w+|CREATE_TOPICS)"
)
KRAFT_SAMPLE = {
    keys.ROLES: "broker,controller",
    "node.id": "1",
    keys.VOTERS: "1@localhost:9093",
    keys.LISTENERS: "PLAINTEXT://:9092,CONTROLLER://:9093",
    keys.ADVERTISED: "PLAINTEXT://localhost:9092",
    keys.INTER_BROKER: "PLAINTEXT",
    keys.CONTROLLER_NAMES: "CONTROLLER",
    keys.MAP: ",".join(["CONTROLLER:PLAINTEXT", *(f"{name}:{name}" for name in PROTOCOLS)]),
    keys.OFFSETS_FACTOR: "1",
}
_ZOOKEEPER_SAMPLE = {"broker.id": "0", keys.ZOOKEEPER: "localhost:2181", keys.OFFSETS_FACTOR: "1"}
_CONFLUENT_LOCAL = {
    "CLUSTER_ID": "4L6g3nShT-eMCtK--X86sw",
    "KAFKA_NODE_ID": "1",
    "KAFKA_PROCESS_ROLES": "broker,controller",
    "KAFKA_CONTROLLER_QUORUM_VOTERS": "1@localhost:29093",
    "KAFKA_CONTROLLER_LISTENER_NAMES": "CONTROLLER",
    "KAFKA_INTER_BROKER_LISTENER_NAME": "PLAINTEXT",
    "KAFKA_LISTENERS": "PLAINTEXT://localhost:29092,CONTROLLER://localhost:29093,"
    "PLAINTEXT_HOST://0.0.0.0:9092",
    "KAFKA_ADVERTISED_LISTENERS": "PLAINTEXT://localhost:29092,PLAINTEXT_HOST://localhost:9092",
    "KAFKA_LISTENER_SECURITY_PROTOCOL_MAP": "CONTROLLER:PLAINTEXT,PLAINTEXT:PLAINTEXT,"
    "PLAINTEXT_HOST:PLAINTEXT",
    "KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR": "1",
}


def defaults(values: Mapping[str, str]) -> Settings:
    return {key: Setting(value) for key, value in values.items()}


def properties(file: Mounted | None, providers: bool = True) -> Settings:
    if not (file and file.text):
        return {}
    from listenerlab.readers.properties import parse_properties
    from listenerlab.readers.variables import check_line_based

    check_line_based(file.text, file.name)
    return {
        key: Setting(
            # A config provider fills these in as Kafka starts.
            re.sub(r"\$\{(\w+):[^{}]*\}", lambda match: computed(f"{match[1]}-provider"), value)
            if providers
            else value,
            Origin(file.name, line + file.offset, key, last_line=last + file.offset),
        )
        for key, value, line, last in parse_properties(file.text, file.name)
    }


def with_file(broker: Broker, file: Mounted | None, at: Origin) -> Broker:
    """Nothing can be said of a broker without the file that is mounted into it."""
    if not file or file.text is not None:
        return broker
    doubt = unknowns.FILE_UNREAD.format(file=file.name).at(at)
    return replace(broker, refusal=None, doubt=doubt, opaque=True)


def mapped(
    container: Container, prefix: str = "KAFKA_", escapes: bool = True
) -> tuple[Settings, Settings]:
    """The variables that become settings, and those that only look as if they would."""
    settings, ignored = {}, {}
    for name, setting in container.environment.items():
        if _NOT_SETTINGS.fullmatch(name):
            continue
        if name.startswith(prefix) and not name.removeprefix(prefix).startswith("CFG_"):
            key = name.removeprefix(prefix).lower().replace("_", ".")
            key = key.replace("...", "-").replace("..", "_") if escapes else key
            # The value is written into the file as it is, so a line break ends it.
            settings[key.strip()] = setting._replace(
                value=setting.value.strip(" ").partition("\n")[0]
            )
        else:
            ignored[re.sub(r"^kafka\.(cfg\.)?", "", name.lower().replace("_", "."))] = setting
    return settings, ignored


def refusal(container: Container, message: Message, variable: str) -> Problem:
    """The image's own script stops at `variable`."""
    setting = container.environment.get(variable)
    return message.format(variable=variable).at(setting.origin if setting else None, variable)


def needs(
    container: Container, *variables: str, message: Message = start_up.NEEDS
) -> Problem | None:
    missing = next((name for name in variables if not container.value(name)), None)
    return refusal(container, message, missing) if missing else None


def generic(container: Container, version: Version | None) -> Broker:
    """What the apache and Confluent images have in common."""
    settings, ignored = mapped(container)
    advertised = settings.get(keys.ADVERTISED)
    if container.value("KAFKA_PROCESS_ROLES") == "controller":
        if advertised and not advertised.value:
            del settings[keys.ADVERTISED]
    elif advertised and advertised.value and not container.value("KAFKA_LISTENERS"):
        everywhere = re.sub(r"://[^:]*:", "://0.0.0.0:", advertised.value)
        settings[keys.LISTENERS] = Setting(everywhere, advertised.origin)
    return Broker(
        "generic", version, settings, "KAFKA_", container.value("CLUSTER_ID") or None, ignored
    )


def _script_refusal(container: Container, settings: Settings) -> Problem | None:
    variable = "KAFKA_ADVERTISED_LISTENERS"
    advertised = container.value(variable)
    if advertised and container.value("KAFKA_PROCESS_ROLES") == "controller":
        return refusal(container, start_up.REFUSES_ON_CONTROLLER, variable)
    stores = ["KEYSTORE_FILENAME", "KEY_CREDENTIALS", "KEYSTORE_CREDENTIALS"]
    if container.value("KAFKA_SSL_CLIENT_AUTH") in ("required", "requested"):
        stores += ["TRUSTSTORE_FILENAME", "TRUSTSTORE_CREDENTIALS"]
    problem = None
    if "SSL://" in advertised:
        variables = (f"KAFKA_SSL_{name}" for name in stores)
        problem = needs(container, *variables, message=start_up.NEEDS_FOR_SSL)
    if "SASL_" in advertised.rpartition("://")[0]:
        problem = problem or needs(container, "KAFKA_OPTS", message=start_up.NEEDS_FOR_SASL)
    roles, voters = (settings.get(key, Setting("")) for key in (keys.ROLES, keys.VOTERS))
    if not problem and "controller" in roles.value and not voters.value:
        return start_up.CANNOT_FORMAT.format().at(settings.get(keys.QUORUM_SERVERS, roles).origin)
    return problem


def apache(container: Container, version: Version | None) -> Broker:
    broker = generic(container, version)
    file = container.mounted("/mnt/shared/config/server.properties", as_properties)
    settings = properties(file) | dict(broker.settings)
    if not settings and not file and not broker.ignored.keys() & KRAFT_SAMPLE.keys():
        file = container.mounted("/etc/kafka/docker/server.properties", as_properties)
        settings = properties(file) or defaults(KRAFT_SAMPLE)
    broker = replace(
        broker,
        dialect="apache",
        settings=settings,
        cluster_id=broker.cluster_id or "5L6g3nShT-eMCtK--X86sw",
        # The lab's own image has none of that script.
        refusal=None
        if container.image.name == "listenerlab"
        else _script_refusal(container, settings),
    )
    return with_file(broker, file, container.origin)


def unknown_image(container: Container, version: Version | None) -> Broker:
    """Its variables at their face value. Whatever else its script does is not known."""
    if not any(name.startswith("KAFKA_CFG_") for name in container.environment):
        return replace(generic(container, version), cluster_id=None)
    return Broker("generic", version, mapped(container, "KAFKA_CFG_", False)[0], "KAFKA_CFG_")


def confluent(container: Container, version: Version | None) -> Broker:
    broker, roles = generic(container, version), container.value("KAFKA_PROCESS_ROLES")
    wanted = [] if roles == "controller" else ["KAFKA_ADVERTISED_LISTENERS"]
    if version and version >= (4, 0):
        wanted.insert(0, "KAFKA_PROCESS_ROLES")
    # KRaft came to these scripts in 7.4.
    kraft = roles and (not version or version >= (3, 4))
    problem = needs(container, *wanted, "CLUSTER_ID" if kraft else "KAFKA_ZOOKEEPER_CONNECT")
    if version and version >= (4, 0) and not roles and container.value("KAFKA_ZOOKEEPER_CONNECT"):
        gone = start_up.ZOOKEEPER_IS_GONE.format(
            variable=wanted[0], tag=ZOOKEEPER_TAGS["confluent"]
        )
        problem = gone.at(container.first("KAFKA_ZOOKEEPER_CONNECT").origin, keys.ZOOKEEPER)
    for old in ("KAFKA_ADVERTISED_PORT", "KAFKA_ADVERTISED_HOST", "KAFKA_HOST", "KAFKA_PORT"):
        if container.value(old):
            problem = problem or refusal(container, start_up.REFUSES, old)
    problem = problem or _script_refusal(container, dict(broker.settings))
    return replace(broker, dialect="confluent", refusal=problem)


def confluent_local(container: Container, version: Version | None) -> Broker:
    given = {name: each for name, each in container.environment.items() if each.value}
    container = container._replace(environment=defaults(_CONFLUENT_LOCAL) | given)
    return replace(confluent(container, version), dialect="confluent-local")


def wurstmeister(container: Container, version: Version | None) -> Broker:
    settings, ignored = mapped(container, escapes=False)
    for key, (value, origin) in settings.items():
        for command in ("HOSTNAME_COMMAND", "PORT_COMMAND"):
            if container.value(command):
                value = value.replace(f"_{{{command}}}", computed(command))
        settings[key] = Setting(value, origin)
    problem = needs(container, "KAFKA_ZOOKEEPER_CONNECT")
    if problem and version and version < (1, 0):  # Its first scripts found ZooKeeper by a link.
        doubt = unknowns.IMAGE_UNKNOWN.format().at(container.origin)
        return Broker("wurstmeister", version, settings, "KAFKA_", doubt=doubt, opaque=True)
    if not container.value("KAFKA_LISTENERS"):
        if container.value("KAFKA_ADVERTISED_HOST_NAME"):
            pass
        elif container.value("HOSTNAME_COMMAND") and keys.ADVERTISED not in settings:
            at = container.environment["HOSTNAME_COMMAND"].origin
            settings["advertised.host.name"] = Setting(computed("HOSTNAME_COMMAND"), at)
        else:
            problem = problem or needs(container, "KAFKA_LISTENERS")
        if keys.ADVERTISED not in settings and container.mounted("/var/run/docker.sock", as_script):
            settings.setdefault("advertised.port", _asked_of_docker(container))
    file = container.mounted("/opt/kafka/config/server.properties", as_properties)
    base = properties(file) or defaults(_ZOOKEEPER_SAMPLE)
    settings = base | {"broker.id": Setting("-1")} | settings
    broker = Broker(
        "wurstmeister", version or (2, 8, 1), settings, "KAFKA_", None, ignored, problem
    )
    return with_file(broker, file, container.origin)


def _asked_of_docker(container: Container) -> Setting:
    port = container.value("KAFKA_PORT") or "9092"
    outer = next((each.published for each in container.ports if str(each.target) == port), None)
    if outer is None:
        return Setting(port)
    return Setting(str(outer[0]) if len(outer) == 1 else computed("docker-port"))


def started_directly(
    container: Container, path: str, overrides: Settings, version: Version | None
) -> Broker:
    """`kafka-server-start.sh PATH --override ...`, which no image's script has a hand in."""
    file = container.mounted(path, as_properties)
    if not file and not path.startswith("/"):
        file = container.mounted(f"/opt/kafka/{path.removeprefix('./')}", as_properties)
    sample = {}
    if not file and path.endswith("config/kraft/server.properties"):
        sample = KRAFT_SAMPLE
    elif not file and path.endswith("config/server.properties") and version:
        sample = _ZOOKEEPER_SAMPLE if version < (4, 0) else KRAFT_SAMPLE
    elif not file:
        file = Mounted(unknowns.INSIDE_THE_CONTAINER.format(path=path), None)
    broker = Broker("properties", version, defaults(sample) | properties(file) | overrides)
    return with_file(broker, file, container.command_at)
