"""A Kafka process's settings, as its image or its file gives them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from listenerlab.catalogue.problem import Problem
from listenerlab.trace import Origin

Version = tuple[int, int, int]

NEWEST: Version = (4, 4, 0)
LAST_WITH_ZOOKEEPER: Version = (3, 9, 2)
LATEST_PATCH = 99
"""Stands for the last release of a series, as a tag such as 3.9 does."""


class Setting(NamedTuple):
    """A value. It has no origin when it is an image's default."""

    value: str
    origin: Origin | None = None


@dataclass(frozen=True)
class Broker:
    """A Kafka process, broker or controller, as its image would configure it.

    `settings` are keyed as in server.properties. `ignored` holds variables that the image does not
    pass on, under the key that they seem to be meant for. `refusal` is the image's own. With a
    `doubt`, success is not certain; when also `opaque`, the settings are not to be trusted at all.
    `guessed` says that the image is not a known one, so it may add settings of its own. `beside`
    holds the ports of other servers that its image runs, such as a ZooKeeper. `certified`
    has the names in a listener's certificate, by listener, where the input decides them. If an
    operator writes the settings, `entries` has where each listener for clients is asked for, and
    any other listener is the operator's own.
    """

    dialect: str
    version: Version | None
    settings: Mapping[str, Setting]
    prefix: str = ""
    cluster_id: str | None = None
    ignored: Mapping[str, Setting] = field(default_factory=dict)
    refusal: Problem | None = None
    doubt: Problem | None = None
    opaque: bool = False
    guessed: bool = False
    beside: frozenset[int] = frozenset()
    certified: Mapping[str, frozenset[str]] = field(default_factory=dict)
    entries: Mapping[str, Origin] = field(default_factory=dict)

    @property
    def is_redpanda(self) -> bool:
        return self.dialect == "redpanda"

    def spell(self, key: str) -> str:
        """A key as this dialect wants it written: `listeners` or `KAFKA_CFG_LISTENERS`."""
        return self.prefix + key.upper().replace(".", "_") if self.prefix else key

    def origin(self, *keys: str) -> Origin | None:
        """Where the first of `keys` that the file sets is written."""
        origins = (self.settings[key].origin for key in keys if key in self.settings)
        return next(filter(None, origins), None)
