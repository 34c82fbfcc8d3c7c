"""Edits to a file, described without its syntax. `edits` turns them into text."""

from typing import NamedTuple

from listenerlab.kafka.keys import ADVERTISED, LISTENERS, MAP
from listenerlab.prediction.node import Node
from listenerlab.trace import Origin


class Replace(NamedTuple):
    """Part of one entry. An empty `new` drops an item from a list, with its comma."""

    origin: Origin
    old: str
    new: str


class Remove(NamedTuple):
    origin: Origin


class Add(NamedTuple):
    """A new setting for a service. For a broker, `name` is spelt in its dialect."""

    service: str
    name: str
    value: str


class Append(NamedTuple):
    """A new item in a service's `ports` or `extra_hosts`."""

    service: str
    field: str
    item: str


class Reword(NamedTuple):
    """A listener's entry in a pod's template, whose other parts stay as they are written.

    `suffix` goes after its host, and `after` after all of it.
    """

    origin: Origin
    listener: str
    host: str = ""
    suffix: str = ""
    port: str = ""
    after: str = ""


class Put(NamedTuple):
    """A field of the Kubernetes object that starts `at` this place."""

    at: Origin
    path: tuple[str | int, ...]
    value: str


class Expose(NamedTuple):
    """A variable at the top of a container's `env`, from a `field` of the downward API."""

    service: str
    name: str
    field: str


class MoveDown(NamedTuple):
    """An entry of a container's `env`, to the end of it."""

    service: str
    origin: Origin


class AddObject(NamedTuple):
    """A new document, in the file that has the object `beside` it."""

    beside: Origin
    text: str


Change = Replace | Remove | Add | Append | Reword | Put | Expose | MoveDown | AddObject


class Plan(NamedTuple):
    """A candidate fix. `bootstrap` is set if clients must then use another address."""

    summary: str
    changes: list[Change]
    bootstrap: str | None = None


def written_at(node: Node, key: str) -> Origin | None:
    """None for a default, and for `listeners` that an image derives from the advertised ones."""
    settings = node.broker.settings
    origin = settings[key].origin if key in settings else None
    derived = key == LISTENERS and ADVERTISED in settings and origin == settings[ADVERTISED].origin
    return None if derived else origin


def assign(node: Node, key: str, value: str) -> list[Change]:
    if origin := written_at(node, key):
        return [Replace(origin, node.config.raw(key) or "", value)]
    return [] if node.broker.is_redpanda else [Add(node.name, node.broker.spell(key), value)]


def remove(node: Node, key: str) -> list[Change]:
    return [Remove(origin)] if (origin := written_at(node, key)) else []


def swap(node: Node, key: str, old: str, new: str) -> list[Change]:
    """One entry of a list for another, or for none."""
    if origin := written_at(node, key):
        return [Replace(origin, old, new)]
    entries = (new if entry == old else entry for entry in _effective(node, key))
    return assign(node, key, ",".join(filter(None, entries)))


def extend(node: Node, key: str, new: str) -> list[Change]:
    entries = _effective(node, key)
    return (
        swap(node, key, entries[-1], f"{entries[-1]},{new}") if entries else assign(node, key, new)
    )


def _effective(node: Node, key: str) -> list[str]:
    config = node.config
    if config.raw(key) is not None:
        return [entry for entry in config.entries(key) if entry]
    if key == LISTENERS:
        return ["PLAINTEXT://:9092"]
    if key == ADVERTISED:
        bound = _effective(node, LISTENERS)
        return [entry for entry in bound if entry.partition(":")[0] not in config.controller_names]
    if key == MAP:
        names = {entry.partition(":")[0].upper() for entry in _effective(node, LISTENERS)}
        names |= set(config.controller_names)
        return [
            f"{name}:{protocol}" for name, protocol in config.protocols.items() if name in names
        ]
    return []
