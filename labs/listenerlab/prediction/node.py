"""A broker or a controller, in the course of starting."""

from listenerlab.catalogue.problem import Problem
from listenerlab.deployment import Service
from listenerlab.kafka.broker import Broker
from listenerlab.kafka.keys import ADVERTISED, LEGACY, LISTENERS, ROLES
from listenerlab.kafka.launch import launch
from listenerlab.kafka.listener import Listener
from listenerlab.trace import Address, Origin


class Node:
    """With neither a `refusal` nor a `doubt`, it starts.

    The listeners are empty unless the configuration is `valid`. `advertised` maps each client
    listener's name to the address that metadata would hold. The World fills it in.
    """

    def __init__(self, service: Service, broker: Broker) -> None:
        self.service, self.name, self.place = service, service.name, service.place
        self.config, self.refusal, self.doubt, self.valid = launch(broker)
        self.broker = self.config.broker
        self.id = self.config.id if self.valid else -1
        self.listeners = self.config.listeners if self.valid else []
        self.advertised: dict[str, Address] = {}
        self.is_broker = self.config.raw(ROLES) != "controller"
        self.uses_zookeeper = not broker.is_redpanda and not self.config.raw(ROLES)
        self._by_name = {each.name: each for each in self.listeners}

    @property
    def client_listeners(self) -> list[Listener]:
        return [each for each in self.listeners if each.name not in self.config.controller_names]

    @property
    def advertised_at(self) -> Origin | None:
        """The entry that decides what it advertises."""
        return self.broker.origin(ADVERTISED, *LEGACY[:2], LISTENERS)

    def entry_of(self, listener: str) -> Origin | None:
        """The same for one listener."""
        return self.broker.entries.get(listener) or self.advertised_at

    def listener(self, name: str) -> Listener | None:
        return self._by_name.get(name)

    def refuse(self, problem: Problem, *keys: str, subject: str = "") -> None:
        """It stops at the first refusal, so a later one changes nothing."""
        if self.broker.guessed:  # Its image may well set this differently.
            return
        self.refusal = self.refusal or self.config.blame(problem, *keys, subject=subject)
