"""What a dialect needs to know about a container, and what its image's name gives away."""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from listenerlab.catalogue.problem import Problem
from listenerlab.kafka.broker import LATEST_PATCH, Setting, Version
from listenerlab.networks.layout import Port
from listenerlab.readers.decoding import Decode
from listenerlab.trace import Origin

# A dialect, and the images that speak it, under any registry or mirror.
_DIALECTS = {
    "apache": r"apache/kafka(-native)?|listenerlab",
    "confluent": r"cp-(kafka|server|enterprise-kafka)",
    "confluent-local": r"confluent-local",
    "bitnami": r"bitnami(legacy|secure)?[/-]kafka",
    "wurstmeister": r"wurstmeister/kafka",
    "redpanda": r"redpanda(-nightly|-unstable)?",
}
DIALECTS = tuple(_DIALECTS)

# The last releases of images that are no longer made.
_LAST: dict[str, Version] = {"bitnami": (4, 0, 0), "wurstmeister": (2, 8, 1)}
_CONFLUENT = {3: (0, 10), 4: (1, 0), 5: (2, 0), 6: (2, 6), 7: (3, 0), 8: (4, 0)}


class Image(NamedTuple):
    repository: str
    tag: str

    @property
    def name(self) -> str:
        return self.repository.rpartition("/")[2]

    @property
    def dialect(self) -> str | None:
        matching = (
            d
            for d, names in _DIALECTS.items()
            if re.search(rf"(^|[/>])({names})$", self.repository)
        )
        return next(matching, None)

    def kafka_version(self, dialect: str) -> Version | None:
        """None if the tag does not say. A tag such as 3.9 follows that series' last release."""
        if self.tag == "latest" and dialect in _LAST:
            return _LAST[dialect]
        # Scala's version may come first, as in 2.13-2.8.1, or Strimzi's, as in 0.45.0-kafka-3.9.0.
        tag = re.sub(r"^2\.1[0-3]-|^.*kafka-", "", self.tag)
        match = re.match(r"v?([0-9]{1,2})(?:\.([0-9]{1,2}))?(?:\.([0-9]{1,2}))?(?![0-9a-z])", tag)
        if not match:
            return None
        major, minor = int(match[1]), int(match[2] or {"2": 8, "3": 9, "7": 9}.get(match[1], 0))
        patch = int(
            match[3] or (0 if dialect == "bitnami" and (major, minor) >= (3, 9) else LATEST_PATCH)
        )
        if dialect.startswith("confluent"):
            major, first = _CONFLUENT.get(major, (major - 4, 0))
            minor += first
        return major, minor, patch


def parse_image(text: str) -> Image:
    """An image that is pinned by its digest alone has an empty tag."""
    named, pinned, _ = text.strip().lower().partition("@")
    repository, _, tag = named.rpartition(":")
    if not repository or "/" in tag:
        return Image(named, "" if pinned else "latest")
    return Image(repository, tag)


class Mounted(NamedTuple):
    """A file in a container. `text` is None if we cannot read it. It starts after line `offset`."""

    name: str
    text: str | None
    offset: int = 0


class Container(NamedTuple):
    """`words` are its entrypoint and command together. `unread` lists missing env files."""

    name: str
    origin: Origin
    image: Image
    environment: Mapping[str, Setting]
    words: tuple[str, ...]
    command_at: Origin
    mounted: Callable[[str, Decode], Mounted | None] = lambda path, decode: None
    ports: tuple[Port, ...] = ()
    unread: tuple[Problem, ...] = ()

    @property
    def script(self) -> str:
        return " ".join(self.words)

    def value(self, variable: str) -> str:
        return self.environment[variable].value if variable in self.environment else ""
