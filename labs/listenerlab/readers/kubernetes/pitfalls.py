"""The two ways in which Kubernetes itself spoils a broker's variables."""

import re
from dataclasses import replace

from listenerlab.catalogue import start_up
from listenerlab.catalogue.problem import Problem
from listenerlab.kafka import keys
from listenerlab.kafka.broker import Broker
from listenerlab.readers.container import Container
from listenerlab.readers.kubernetes.environment import prefix_of
from listenerlab.readers.kubernetes.objects import Objects

_PARSED = (keys.LISTENERS, keys.ADVERTISED, keys.VOTERS, "node.id", "broker.id")
_LEFT = re.compile(r"(?<!<)\$(?:\((\w+)\)|\{(\w+)[^}]*\}|(\w+))")


def considered(broker: Broker, container: Container, objects: Objects, namespace: str) -> Broker:
    """The same broker, refused for the real cause if it is one of these."""
    if broker.opaque or broker.guessed:
        return broker
    problem = _linked(broker, container, objects, namespace) or _unexpanded(broker, container)
    return replace(broker, refusal=problem) if problem else broker


def _linked(
    broker: Broker, container: Container, objects: Objects, namespace: str
) -> Problem | None:
    """A variable that nobody wrote, because it comes from a Service."""
    linked = {name for name, each in container.environment.items() if not each.origin}
    fatal = {}
    if broker.dialect in ("apache", "confluent", "confluent-local"):
        fatal["KAFKA_JMX_PORT"] = start_up.LINK_IS_NO_PORT
    if broker.dialect.startswith("confluent"):
        fatal["KAFKA_PORT"] = start_up.LINK_REFUSED
    elif broker.version and broker.version < (3, 0) and "port" in broker.settings:
        fatal["KAFKA_PORT"] = start_up.LINK_IS_NO_PORT
    elif broker.dialect == "apache" and not broker.origin(*broker.settings):
        ports = (each for each in linked if re.fullmatch(r"KAFKA_(\w+_)?PORT", each))
        fatal |= dict.fromkeys(ports, start_up.LINK_DROPS_DEFAULTS)
    for service in objects.of("Service"):
        variable = f"{prefix_of(service.name)}_PORT"
        if service.namespace == namespace and variable in linked and variable in fatal:
            problem = fatal[variable].format(service=service.name, variable=variable)
            return problem.at(service.tree.get("metadata").get("name").origin, variable)
    return None


def _unexpanded(broker: Broker, container: Container) -> Problem | None:
    for key in _PARSED:
        value, origin = broker.settings.get(key, ("", None))
        if not (origin and origin.name in container.environment and (left := _LEFT.search(value))):
            continue
        name = left[1] or left[2] or left[3]
        message = start_up.NOT_A_SHELL
        if left[1]:
            message = (
                start_up.DEFINED_LATER if name in container.environment else start_up.UNDEFINED
            )
        return message.format(setting=origin.name, written=left[0], name=name).at(origin, left[0])
    return None
