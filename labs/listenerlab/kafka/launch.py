"""One Kafka process by itself: does its image accept its settings, and does Kafka?"""

from dataclasses import replace
from typing import NamedTuple

from listenerlab.catalogue.problem import Problem
from listenerlab.catalogue.start_up import NOT_RUNNING, UNFORMATTED
from listenerlab.kafka.broker import LAST_WITH_ZOOKEEPER, NEWEST, Broker, Version
from listenerlab.kafka.config import Config, Stopped
from listenerlab.kafka.keys import ADVERTISED, LEGACY, LISTENERS, ROLES
from listenerlab.kafka.validation import validate
from listenerlab.trace.unknown import Gap


class Launch(NamedTuple):
    """With neither a `refusal` nor a `doubt`, it goes on to bind its listeners.

    Unless it is `valid`, reading the listeners of `config` may raise Stopped.
    """

    config: Config
    refusal: Problem | None = None
    doubt: Problem | None = None
    valid: bool = False


def launch(broker: Broker) -> Launch:
    """With no version given, the newest that accepts the configuration is taken."""
    tries = (_launch(Config(broker, version)) for version in _versions(broker))
    first = next(tries)
    result = next((each for each in tries if not each.refusal), first) if first.refusal else first
    if result.refusal and broker.guessed:
        # Such an image may supply what is missing, so a refusal proves nothing.
        return launch(replace(broker, opaque=True))
    return result


def _versions(broker: Broker) -> list[Version]:
    if broker.version:
        return [broker.version]
    if ROLES in broker.settings:
        return [NEWEST, LAST_WITH_ZOOKEEPER]
    return [(2, 8, 2) if any(key in broker.settings for key in LEGACY) else LAST_WITH_ZOOKEEPER]


def _launch(config: Config) -> Launch:
    broker = config.broker
    if broker.opaque:
        return Launch(config, doubt=broker.doubt)
    try:
        if broker.refusal and broker.refusal.rule not in (UNFORMATTED, NOT_RUNNING):
            raise Stopped(broker.refusal)
        if not broker.is_redpanda:
            validate(config)
        if broker.refusal:  # These come to light only once Kafka has accepted the settings.
            raise Stopped(broker.refusal)
        unset = _unset_port(config)
    except Stopped as stopped:
        if stopped.certain:
            return Launch(config, stopped.problem, broker.doubt)
        return Launch(config, doubt=stopped.problem)
    return Launch(config, doubt=broker.doubt or unset, valid=True)


def _unset_port(config: Config) -> Problem | None:
    """Left unset, a port would be empty, and Kafka would refuse the listener."""
    for key, listeners in ((LISTENERS, config.listeners), (ADVERTISED, config.advertised)):
        for listener in listeners:
            if (unknown := listener.unknown_port) and unknown.gap is Gap.UNSET:
                return config.undecided(key, unknown).problem
    return None
