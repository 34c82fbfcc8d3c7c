"""A listener, and the one parser of `NAME://HOST:PORT`."""

import re
from typing import NamedTuple

from listenerlab.trace import Address, Unknown
from listenerlab.trace.unknown import MARK, OWN_ADDRESS

PROTOCOLS = ("PLAINTEXT", "SSL", "SASL_PLAINTEXT", "SASL_SSL")

_ENDPOINT = re.compile(
    rf"\[?(?P<host>(?:[0-9a-zA-Z%._:-]|{MARK}|{OWN_ADDRESS})*)\]?"
    rf":(?P<port>-?[0-9]{{1,10}}|[0-9]*{MARK}[0-9]*)"
)


class Listener(NamedTuple):
    """An entry of `listeners` or `advertised.listeners`. A port that is unknown is None.

    `name` is in capitals, as Kafka has it, and `text` is the entry as written. The entry does not
    hold the `protocol`, which a broker's Config looks up in its protocol map.
    """

    name: str
    host: str
    port: int | None
    protocol: str
    text: str

    @property
    def address(self) -> Address:
        return Address(self.host, self.port or 0)

    @property
    def written_name(self) -> str:
        return split_entry(self.text)[0]

    @property
    def unknown_port(self) -> Unknown | None:
        return Unknown.within(self.text.rpartition(":")[2])

    def moved(self, host: str, port: int | None) -> str:
        """The entry with another address."""
        return f"{self.written_name}://{f'[{host}]' if ':' in host else host}:{port}"


def split_entry(entry: str) -> tuple[str, str]:
    """The name, or "" if there is none, and the address as written. Neither has to be valid."""
    name, _, address = entry.rpartition("://")
    return name, address


def has_port(entry: str) -> bool:
    return bool(re.search(f":([0-9]+|{MARK})$", entry))


def names_in(value: str) -> list[str]:
    """The names in a list as they are written, even if Kafka could not parse the list."""
    return re.findall(r"([\w-]+)://", value)


def parse_listener(entry: str) -> Listener | None:
    """None if Kafka could not parse it, or if its name is unknown."""
    name, rest = split_entry(entry)
    endpoint = parse_endpoint(rest)
    if not endpoint or not name.strip() or Unknown.within(name):
        return None
    return Listener(name.upper(), *endpoint, "", entry)


def parse_listeners(value: str) -> list[Listener]:
    """The entries of a list that can be parsed, for a value that a broker has already accepted."""
    return [each for entry in value.split(",") if (each := parse_listener(entry.strip()))]


def parse_endpoint(text: str) -> tuple[str, int | None] | None:
    """The host and the port of `HOST:PORT`. The host may be empty."""
    match = _ENDPOINT.fullmatch(text)
    return match and (match["host"], None if Unknown.within(match["port"]) else int(match["port"]))
