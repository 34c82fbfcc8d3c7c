"""The listener widget's controls, and the settings that they stand for. No widget code is here,
so the published site can run it too."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from listenerlab.kafka.listener import parse_listeners
from listenerlab.prediction.predict import predict
from listenerlab.readers.files import read_text
from listenerlab.trace import Address, Trace


@dataclass(frozen=True)
class Switch:
    """One client listener: whether it is on, what it binds and what it advertises."""

    name: str
    on: bool
    bound: Address
    advertised: Address


@dataclass(frozen=True)
class Choice:
    """The position of every control."""

    switches: tuple[Switch, ...]
    place: str
    bootstrap: Address


@dataclass(frozen=True)
class Switchboard:
    """The controls for one broker. `places` maps each place to the name it bootstraps with."""

    service: str
    switches: tuple[Switch, ...]
    controllers: tuple[str, ...]
    hosts: tuple[str, ...]
    ports: tuple[int, ...]
    places: Mapping[str, str]

    @classmethod
    def of(
        cls,
        service: str,
        environment: Mapping[str, str],
        hosts: Sequence[str],
        places: Mapping[str, str],
        ports: Sequence[int] = (),
    ) -> "Switchboard":
        """Controls that start as the broker's variables have them."""
        bound = _entries(environment.get("KAFKA_LISTENERS", "PLAINTEXT://:9092"))
        advertised = _entries(environment.get("KAFKA_ADVERTISED_LISTENERS", ""))
        quorum = environment.get("KAFKA_CONTROLLER_LISTENER_NAMES", "").split(",")
        switches = tuple(
            Switch(name, True, address, advertised.get(name, address))
            for name, address in bound.items()
            if name not in quorum
        )
        in_use = [address.port for s in switches for address in (s.bound, s.advertised)]
        return cls(
            service,
            switches,
            tuple(f"{name}://{address}" for name, address in bound.items() if name in quorum),
            tuple(dict.fromkeys([*hosts, *(s.advertised.host for s in switches)])),
            tuple(sorted({*ports, *in_use})),
            dict(places),
        )

    def port_for(self, place: str) -> int:
        """The port that a client at `place` would try first: that of the listener meant for it."""
        meant = (s for s in self.switches if s.advertised.host == self.places[place])
        return next(meant, self.switches[0]).advertised.port

    def choice(self, switches: Sequence[Switch], place: str, port: int) -> Choice:
        return Choice(tuple(switches), place, Address(self.places[place], port))

    def settings(self, switches: Sequence[Switch]) -> dict[str, str | None]:
        """The broker's variables for these switches. None means that one is unset."""
        on = [switch for switch in switches if switch.on]
        bound = [*(f"{s.name}://{s.bound}" for s in on), *self.controllers]
        advertised = [f"{s.name}://{s.advertised}" for s in on]
        return {
            "KAFKA_LISTENERS": ",".join(bound) or None,
            "KAFKA_ADVERTISED_LISTENERS": ",".join(advertised) or None,
        }

    def configured(self, compose_text: str, switches: Sequence[Switch]) -> dict[str, Any]:
        """The whole stack with these switches: what `predict` reads, and what Apply starts."""
        config: dict[str, Any] = json.loads(compose_text)
        service = config["services"][self.service]
        merged = {**service.get("environment", {}), **self.settings(switches)}
        service["environment"] = {key: value for key, value in merged.items() if value is not None}
        return config

    def predict(self, compose_text: str, choice: Choice) -> Trace:
        """What the model expects of `choice`. `compose_text` is `json.dumps(stack.config)`."""
        config = self.configured(compose_text, choice.switches)
        deployment = read_text(json.dumps(config, indent=1), environ={}, docker="engine")
        return replace(predict(deployment, choice.place, str(choice.bootstrap)), place=choice.place)

    def compose_lines(self, switches: Sequence[Switch]) -> str:
        lines = (f"    {k}: {v}" for k, v in self.settings(switches).items() if v is not None)
        return "\n".join([f"{self.service}:", "  environment:", *lines])


def _entries(value: str) -> dict[str, Address]:
    return {each.written_name: each.address for each in parse_listeners(value)}
