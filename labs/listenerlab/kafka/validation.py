"""The checks that Kafka makes on its configuration, in Kafka's order, as it stops at the first."""

from listenerlab.catalogue import validation as rules
from listenerlab.catalogue.text import shown
from listenerlab.kafka.config import Config
from listenerlab.kafka.keys import (
    ADVERTISED,
    CONTROLLER_NAMES,
    INTER_BROKER,
    INTER_PROTOCOL,
    LISTENERS,
    MAP,
    ROLES,
    VOTERS,
    ZOOKEEPER,
)
from listenerlab.kafka.listener import PROTOCOLS


def validate(config: Config) -> None:
    """Raises Stopped unless this version of Kafka accepts the configuration."""
    _types(config)
    config.listeners  # noqa: B018 (parsing is the check)
    _identity(config)
    config.advertised  # noqa: B018
    roles = set(config.roles)
    if roles:
        _quorum(config)
    if roles == {"broker"}:
        _broker_only(config)
    elif roles:
        _controller(config, alone=roles == {"controller"})
    else:
        _zookeeper_mode(config)
    if roles != {"controller"}:
        _advertising(config)
    _wildcards(config)
    _sasl(config)


def _require(config: Config, key: str) -> None:
    if config.raw(key) is None:
        gone = config.version >= (4, 0) and config.raw(ZOOKEEPER) is not None
        problem = (rules.NO_ZOOKEEPER_MODE if gone else rules.NOT_SET).format(key=key)
        raise config.refuse(problem, ZOOKEEPER, ROLES, subject=key)


def _no_empty_entry(config: Config, key: str) -> None:
    if config.version >= (4, 2) and config.raw(key) is not None:
        entries = config.entries(key)
        if not entries or "" in entries:
            raise config.refuse(rules.HAS_EMPTY_ENTRY.format(key=key), key, subject=key)


def _types(config: Config) -> None:
    """What Kafka checks for each key by itself."""
    config.number("broker.id" if config.raw("broker.id") is not None else "node.id", -1)
    if config.version >= (4, 0):
        _require(config, ROLES)
        _no_empty_entry(config, ROLES)
    bad_role = config.refuse(rules.ROLES_ARE.format(value=shown(config.raw(ROLES) or "")), ROLES)
    if set(config.roles) - {"broker", "controller"}:
        raise bad_role
    if config.version >= (4, 0) and config.raw("broker.id") is None:
        _require(config, "node.id")
    if config.id < 0 and config.version >= (4, 0):
        raise config.refuse(rules.NEGATIVE_ID.format(), "node.id", "broker.id")
    if config.version >= (4, 2):
        _require(config, CONTROLLER_NAMES)
    for key in (CONTROLLER_NAMES, LISTENERS, ADVERTISED):
        _no_empty_entry(config, key)
    protocol = config.get(INTER_PROTOCOL)
    if protocol is not None and protocol not in PROTOCOLS:
        problem = rules.NOT_A_PROTOCOL.format(protocol=shown(protocol))
        raise config.refuse(problem, INTER_PROTOCOL, subject=protocol)
    config.voters, config.quorum_servers  # noqa: B018
    if len(set(config.roles)) < len(config.roles):
        raise bad_role


def _identity(config: Config) -> None:
    if config.number("broker.id", config.id) != config.id:
        raise config.refuse(rules.TWO_IDS.format(), "broker.id")
    if config.roles:
        if config.id < 0:
            raise config.refuse(rules.NOT_SET.format(key="node.id"), ROLES, subject="node.id")
        return
    if config.raw(ZOOKEEPER) is None:
        problem = rules.NO_MODE.format()
        raise config.refuse(problem, LISTENERS, ADVERTISED, subject=ZOOKEEPER)
    generated = (config.raw("broker.id.generation.enable") or "true").lower() == "true"
    most = config.number("reserved.broker.max.id", 1000)
    if not (-1 <= config.id <= most if generated else config.id >= 0):
        problem = rules.ID_OUT_OF_RANGE.format(id=config.id)
        raise config.refuse(problem, "broker.id", "node.id")


def _quorum(config: Config) -> None:
    if not config.voters and not config.quorum_servers:
        raise config.refuse(rules.NO_VOTERS.format(), VOTERS, ROLES)
    if config.version < (3, 9) and config.raw(ADVERTISED) is not None:
        for listener in config.advertised:
            if listener.name in config.controller_names or config.roles == ["controller"]:
                problem = rules.TOO_EARLY_TO_ADVERTISE.format(name=listener.name)
                raise config.refuse(problem, ADVERTISED, subject=listener.name)


def _broker_only(config: Config) -> None:
    if config.id in config.voters:
        problem = rules.VOTER_WITHOUT_ROLE.format(id=config.id)
        raise config.refuse(problem, VOTERS)
    if not config.controller_names:
        raise config.refuse(rules.BROKER_LACKS_NAMES.format(), ROLES)
    for name, *_ in config.listeners:
        if name in config.controller_names:
            problem = rules.BINDS_WITHOUT_ROLE.format(name=name)
            raise config.refuse(problem, LISTENERS, subject=name)
    for name in config.controller_names:
        if name.upper() not in config.protocols:
            problem = rules.CONTROLLERS_UNMAPPED.format(name=shown(name))
            keys = (MAP, CONTROLLER_NAMES)
            raise config.refuse(problem, *keys, subject=name.upper())


def _controller(config: Config, alone: bool) -> None:
    names = config.controller_names
    if alone:
        if len(_controller_hosts(config)) != len(config.listeners):
            problem = rules.ONLY_A_CONTROLLER.format()
            raise config.refuse(problem, LISTENERS, ROLES)
        explicit = config.version >= (4, 0) and config.raw(INTER_BROKER) is not None
        if explicit and config.inter_broker[0] in names:
            problem = rules.IS_FOR_CONTROLLERS.format(name=config.inter_broker[0])
            raise config.refuse(problem, INTER_BROKER)
    if config.voters and config.id not in config.voters:
        problem = rules.NOT_AMONG_VOTERS.format(id=config.id)
        raise config.refuse(problem, VOTERS)
    bound = {listener.name for listener in config.listeners}
    if not names:
        problem = rules.CONTROLLER_LACKS_NAMES.format()
        raise config.refuse(problem, CONTROLLER_NAMES, ROLES)
    for name in names:
        if name not in bound:
            problem = rules.CONTROLLER_UNBOUND.format(name=shown(name))
            keys = (CONTROLLER_NAMES,) if name.strip().upper() in bound else (LISTENERS, ADVERTISED)
            raise config.refuse(problem, *keys, subject=name)


def _controller_hosts(config: Config) -> list[tuple[str, str]]:
    """Each controller listener's name, and the host that it advertises."""
    names = config.controller_names
    # 3.9.0 alone passes a controller's 0.0.0.0 on as if it had been advertised (KAFKA-18281).
    hosts = {
        each.name: each.host if config.version == (3, 9, 0) else ""
        for each in config.listeners
        if each.name in names
    }
    if config.raw(ADVERTISED) is not None:
        hosts |= {each.name: each.host for each in config.advertised if each.name in names}
    return [(name.upper(), hosts[name.upper()]) for name in names if name.upper() in hosts]


def _zookeeper_mode(config: Config) -> None:
    migrating = (config.raw("zookeeper.metadata.migration.enable") or "").lower() == "true"
    if config.controller_names and not migrating and config.version >= (3, 1):
        problem = rules.NAMES_WITHOUT_ROLES.format()
        raise config.refuse(problem, CONTROLLER_NAMES)


def _advertising(config: Config) -> None:
    names = [listener.name for listener in config.advertised_to_clients]
    if not names:
        problem = rules.NOTHING_FOR_CLIENTS.format()
        raise config.refuse(problem, ADVERTISED, LISTENERS)
    if (name := config.inter_broker[0]) not in names:
        problem = rules.BROKERS_UNADVERTISED.format(name=name, advertised=", ".join(names))
        keys = (INTER_BROKER, INTER_PROTOCOL, ADVERTISED, LISTENERS)
        raise config.refuse(problem, *keys, subject=name)
    bound = {listener.name for listener in config.listeners}
    for name in names:
        if name not in bound:
            problem = rules.UNBOUND.format(name=name)
            raise config.refuse(problem, ADVERTISED, subject=name)


def _wildcards(config: Config) -> None:
    hosts = [(each.name, each.host) for each in config.advertised_to_clients]
    for name, host in hosts + _controller_hosts(config):
        if host == "0.0.0.0":
            own = config.raw(ADVERTISED) is not None and name in {e.name for e in config.advertised}
            keys = (ADVERTISED,) if own else (LISTENERS, "advertised.host.name", "host.name")
            problem = (rules.WILDCARD_WRITTEN if own else rules.WILDCARD_INHERITED).format(
                name=name
            )
            raise config.refuse(problem, *keys, subject=name)


def _sasl(config: Config) -> None:
    name, protocol = config.inter_broker
    if protocol.startswith("SASL"):
        own = f"listener.name.{name.lower()}.sasl.enabled.mechanisms"
        key = own if config.raw(own) is not None else "sasl.enabled.mechanisms"
        chosen = "sasl.mechanism.inter.broker.protocol"
        mechanism = config.get(chosen) or "GSSAPI"
        if config.get(key) == "" or mechanism not in config.entries(key, "GSSAPI"):
            problem = rules.MECHANISM_NOT_ENABLED.format(mechanism=shown(mechanism), name=name)
            raise config.refuse(problem, chosen, key)
