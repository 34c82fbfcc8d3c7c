"""What a dialect, or the search for clients, needs to know about a container."""

import shlex
from collections.abc import Callable, Mapping
from typing import NamedTuple

from listenerlab.catalogue.problem import Problem
from listenerlab.kafka.broker import Setting
from listenerlab.networks.layout import Port
from listenerlab.readers.decoding import Decode
from listenerlab.readers.images import Image
from listenerlab.trace import Origin


class Word(NamedTuple):
    """A piece of text, and where it is written."""

    text: str
    origin: Origin


def split_words(text: str) -> list[str]:
    """As a shell would, or else at its spaces if a quote is left open."""
    try:
        return shlex.split(text)
    except ValueError:
        return text.split()


class Mounted(NamedTuple):
    """A file in a container. `text` is None if we cannot read it. It starts after line `offset`."""

    name: str
    text: str | None
    offset: int = 0


class Container(NamedTuple):
    """`words` are its entrypoint and command together, and `later` are commands run in it after.

    `unread` says why its settings cannot be trusted, as when an env file is missing. `linked` holds
    the names of its links on Docker's default bridge, for which Docker used to set variables.
    `targets` are the paths of its mounts, and `configs` the files that are written out for it.
    """

    name: str
    origin: Origin
    image: Image
    environment: Mapping[str, Setting]
    words: tuple[str, ...]
    command_at: Origin
    mounted: Callable[[str, Decode], Mounted | None] = lambda path, decode: None
    ports: tuple[Port, ...] = ()
    unread: tuple[Problem, ...] = ()
    health_check: Word | None = None
    later: tuple[Word, ...] = ()
    linked: tuple[str, ...] = ()
    is_built: bool = False
    targets: tuple[str, ...] = ()
    configs: tuple[Word, ...] = ()

    @property
    def script(self) -> str:
        return " ".join(self.words)

    def value(self, variable: str) -> str:
        return self.environment[variable].value if variable in self.environment else ""

    def first(self, *variables: str, default: str = "") -> Setting:
        """The first that is set and not empty, as `${A:-${B:-default}}` would choose."""
        given = (self.environment[name] for name in variables if self.value(name))
        return next(given, Setting(default))
