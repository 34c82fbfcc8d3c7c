"""A broker's listener settings, parsed as Kafka parses them."""

import re
from collections import defaultdict
from functools import cached_property

from listenerlab.catalogue import unknowns
from listenerlab.catalogue import validation as rules
from listenerlab.catalogue.problem import Problem
from listenerlab.catalogue.text import shown
from listenerlab.kafka.broker import Broker, Version
from listenerlab.kafka.keys import (
    ADVERTISED,
    CONTROLLER_NAMES,
    INTER_BROKER,
    INTER_PROTOCOL,
    LEGACY,
    LISTENERS,
    MAP,
    QUORUM_SERVERS,
    ROLES,
    VOTERS,
)
from listenerlab.kafka.listener import PROTOCOLS, Listener, parse_endpoint, parse_listener
from listenerlab.trace import Address, Unknown
from listenerlab.trace.address import ip_version


class Stopped(Exception):
    """Kafka would stop here or, if not `certain`, the file does not say what it would do."""

    def __init__(self, problem: Problem, certain: bool = True) -> None:
        self.problem = problem
        self.certain = certain


class Config:
    """Each property raises Stopped where Kafka's would throw."""

    def __init__(self, broker: Broker, version: Version) -> None:
        self.broker = broker
        self.version = version

    def blame(self, problem: Problem, *keys: str, subject: str = "") -> Problem:
        """Puts the problem at the first of `keys` that is written in the file."""
        return problem.at(self.broker.origin(*keys), subject)

    def refuse(self, problem: Problem, *keys: str, subject: str = "") -> Stopped:
        return Stopped(self.blame(problem, *keys, subject=subject))

    def undecided(self, key: str, unknown: Unknown) -> Stopped:
        why, remedy = unknowns.explained(unknown)
        problem = unknowns.SETTING_OPEN.format(key=key, why=why, remedy=remedy)
        return Stopped(self.blame(problem, key, subject=key), certain=False)

    def raw(self, key: str) -> str | None:
        setting = self.broker.settings.get(key)
        return setting.value.strip() if setting else None

    def get(self, key: str) -> str | None:
        """A value that has to be known in full."""
        value = self.raw(key)
        if value and (unknown := Unknown.within(value)):
            raise self.undecided(key, unknown)
        return value

    def entries(self, key: str, default: str = "") -> list[str]:
        """A setting that Kafka types as a list."""
        value = self.raw(key)
        value = default if value is None else value
        entries = [entry.strip() for entry in value.split(",")] if value else []
        return list(dict.fromkeys(entries)) if self.version >= (4, 2) else entries

    @cached_property
    def roles(self) -> list[str]:
        return self.entries(ROLES) if self.get(ROLES) else []

    @cached_property
    def id(self) -> int:
        """-1 when ZooKeeper is to choose."""
        return self.number("node.id", self.number("broker.id", -1))

    def number(self, key: str, default: int) -> int:
        value = self.get(key)
        if value is None:
            return default
        if not re.fullmatch(r"[+-]?[0-9]{1,10}", value) or abs(int(value)) >= 2**31:
            raise self.refuse(rules.NOT_A_NUMBER.format(key=key, value=shown(value)), key)
        return int(value)

    @cached_property
    def controller_names(self) -> list[str]:
        """As written: Kafka compares them with names that it has put in capitals."""
        value = self.get(CONTROLLER_NAMES)
        if self.version >= (4, 2):
            return self.entries(CONTROLLER_NAMES)
        return value.rstrip(",").split(",") if value and value.strip(",") else []

    @cached_property
    def protocols(self) -> dict[str, str]:
        written = self.get(MAP)
        if written is None:
            return {name: name for name in PROTOCOLS} | self._implied_protocols()
        pairs = [entry.strip().rpartition(":") for entry in written.rstrip(",").split(",")]
        pairs = pairs if written.strip(",") else []
        for _, colon, rest in pairs:
            if not colon:
                raise self.refuse(rules.NOT_A_MAP_ENTRY.format(entry=shown(rest)), MAP)
        protocols = {name.strip().upper(): protocol.strip() for name, _, protocol in pairs}
        for name, protocol in protocols.items():
            if not name:
                raise self.refuse(rules.NAMELESS_MAP_ENTRY.format(), MAP)
            if protocol.upper() not in PROTOCOLS:
                problem = rules.NOT_A_PROTOCOL.format(protocol=shown(protocol))
                raise self.refuse(problem, MAP, subject=protocol)
        return {name: protocol.upper() for name, protocol in protocols.items()}

    def _implied_protocols(self) -> dict[str, str]:
        secure = set(PROTOCOLS[1:])
        if not self.roles or self.version < (3, 1) or secure & set(self.controller_names):
            return {}
        for entry in self._listed(LISTENERS):
            if ":" not in entry:
                raise self._malformed(LISTENERS, entry)
            if entry.partition(":")[0].upper() in secure:
                return {}
        return dict.fromkeys(self.controller_names, "PLAINTEXT")

    @cached_property
    def listeners(self) -> list[Listener]:
        return self._parse(LISTENERS, distinct_ports=True)

    @cached_property
    def advertised(self) -> list[Listener]:
        """With any controller listeners still among them."""
        if self._value(ADVERTISED) is None:
            return self.listeners
        return self._parse(ADVERTISED, distinct_ports=self.version < (2, 7))

    def advertised_as(self, name: str | None) -> Listener | None:
        """The entry of `advertised` for the listener `name`."""
        return next((each for each in self.advertised if each.name == name), None)

    @cached_property
    def advertised_to_clients(self) -> list[Listener]:
        return [each for each in self.advertised if each.name not in self.controller_names]

    @cached_property
    def inter_broker(self) -> tuple[str, str]:
        """The listener's name and its protocol."""
        name, protocol = self.get(INTER_BROKER), self.get(INTER_PROTOCOL)
        if name is None:
            return ((protocol or "PLAINTEXT").upper(),) * 2
        if protocol is not None:
            raise self.refuse(rules.BOTH_SET.format(), INTER_PROTOCOL, INTER_BROKER)
        if not name:
            raise self.refuse(rules.INTER_BROKER_EMPTY.format(), INTER_BROKER)
        if name.upper() not in self.protocols:
            problem = rules.BROKERS_UNMAPPED.format(name=shown(name))
            raise self.refuse(problem, INTER_BROKER, subject=name.upper())
        return name.upper(), self.protocols[name.upper()]

    @cached_property
    def voters(self) -> dict[int, Address]:
        voters = {}
        for entry in self.entries(VOTERS):
            number, _, address = entry.partition("@")
            if not re.fullmatch(r"[+-]?[0-9]{1,9}", number):
                raise self._bad_voter(VOTERS, entry)
            voters[int(number)] = self._controller(VOTERS, address)
        return voters

    @cached_property
    def quorum_servers(self) -> list[Address]:
        entries = self.entries(QUORUM_SERVERS) if self.version >= (3, 9) else []
        return [self._controller(QUORUM_SERVERS, entry) for entry in entries]

    def _controller(self, key: str, text: str) -> Address:
        # Before 4.0, whatever stands before the host is passed over.
        before = r"^[\w%.-]*://" if self.version >= (4, 0) else r"^[^<]*[^\w%.:\[\]<>-]"
        host, port = parse_endpoint(re.sub(before, "", text)) or ("", None)
        if port is None or port < 0:
            raise self._bad_voter(key, text)
        return Address(host, port)

    def _bad_voter(self, key: str, entry: str) -> Stopped:
        if unknown := Unknown.within(entry):
            return self.undecided(key, unknown)
        return self.refuse(rules.NOT_A_VOTER.format(key=key, entry=shown(entry)), key)

    def _value(self, key: str) -> str | None:
        if (value := self.raw(key)) is not None:
            return value
        old = {name: self.raw(name) for name in LEGACY if self.version < (3, 0)}
        host, port = old.get("host.name") or "", old.get("port") or "9092"
        if key == LISTENERS:
            return f"PLAINTEXT://{host}:{port}"
        new_host, new_port = old.get("advertised.host.name"), old.get("advertised.port")
        if new_host is None and new_port is None:
            return None
        return f"PLAINTEXT://{new_host or host}:{new_port or port}"

    def _listed(self, key: str) -> list[str]:
        entries = self.entries(key, self._value(key) or "")
        return [entry for entry in entries if entry]

    def _malformed(self, key: str, entry: str) -> Stopped:
        if unknown := Unknown.within(entry):
            return self.undecided(key, unknown)
        problem = rules.NOT_A_LISTENER.format(entry=shown(entry), key=key)
        return self.refuse(problem, key, *LEGACY, subject=entry)

    def _parse(self, key: str, distinct_ports: bool) -> list[Listener]:
        protocols, listeners = self.protocols, []
        for entry in self._listed(key):
            listener = parse_listener(entry)
            if not listener:
                raise self._malformed(key, entry)
            name = listener.name
            if name not in protocols:
                if not re.fullmatch(r"[\w.-]+", name):
                    problem = rules.ODD_NAME.format(name=shown(name))
                    raise self.refuse(problem, key, subject=entry)
                problem = rules.UNMAPPED.format(name=name)
                raise self.refuse(problem, MAP, key, subject=name)
            listeners.append(listener._replace(protocol=protocols[name]))
        seen = set()
        for name, *_ in listeners:
            if name in seen:
                problem = rules.SAME_NAME.format(key=key, name=name)
                raise self.refuse(problem, key, subject=name)
            seen.add(name)
        if distinct_ports:
            self._check_ports(key, listeners)
        return listeners

    def _check_ports(self, key: str, listeners: list[Listener]) -> None:
        by_port = defaultdict(list)
        for listener in listeners:
            by_port[listener.port].append(listener)
        for port, group in by_port.items():
            if not port or len(group) == 1:
                continue
            families = sorted(ip_version(each.host) or 0 for each in group)
            if families != [4, 6] or self.version < (3, 6):
                problem = rules.SAME_PORT.format(
                    first=group[0].name, second=group[1].name, port=port
                )
                raise self.refuse(problem, key, subject=group[1].name)
