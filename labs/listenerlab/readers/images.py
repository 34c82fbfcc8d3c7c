"""What an image's name gives away: its dialect, and its version of Kafka."""

import re
from functools import lru_cache
from typing import NamedTuple

from listenerlab.kafka.broker import LATEST_PATCH, Version
from listenerlab.trace import Unknown
from listenerlab.trace.unknown import MARK

# A dialect, and the images that speak it. A mirror may stand in front, but the owner has to match.
_DIALECTS = {
    "apache": r"apache/kafka(-native)?|listenerlab",
    "confluent": r"confluentinc/cp-(kafka|server|enterprise-kafka)",
    "confluent-local": r"confluentinc/confluent-local",
    "bitnami": r"(bitnami(legacy|secure)?|soldevelo)/kafka",
    "wurstmeister": r"wurstmeister/kafka",
    "redpanda": r"(redpandadata|vectorized)/redpanda(-nightly|-unstable)?",
    "debezium": r"debezium/kafka",
    "fast-data-dev": r"(landoop|lensesio)/(fast-data-dev|box)",
    "spotify": r"spotify/kafka",
    "johnnypark": r"johnnypark/kafka-zookeeper",
    "ches": r"ches/kafka",
    "bashj79": r"bashj79/kafka-kraft",
    "moeenz": r"moeenz/docker-kafka-kraft",
}
DIALECTS = tuple(_DIALECTS)
ZOOKEEPER_TAGS = {"confluent": "7.9.0", "bitnami": "3.9.0", "apache": "3.9.1", "debezium": "3.1"}
"""By dialect, a late tag that has Kafka 3."""

# Where the owner is a variable that is not set, these names are still nobody else's.
_OWNERS = {"cp-kafka": "confluentinc", "cp-server": "confluentinc", "redpanda": "redpandadata"}
# Nothing is published under these any more, so `latest` is whatever was pulled at the time.
_RETIRED = re.compile(r"cp-enterprise-kafka$|bitnami(legacy)?/kafka$|^(docker\.io/)?debezium/")
_CONFLUENT = {3: (0, 10), 4: (1, 0), 5: (2, 0), 6: (2, 6), 7: (3, 0), 8: (4, 0)}


class Image(NamedTuple):
    repository: str
    tag: str

    @property
    def name(self) -> str:
        return self.repository.rpartition("/")[2]

    @property
    def dialect(self) -> str | None:
        return _dialect(self.repository)

    @property
    def is_latest(self) -> bool:
        """Confluent adds the base or the processor to the tag. Its builds on UBI 8 have ended."""
        return bool(re.fullmatch(r"latest(-ubi9)?([.-](amd|arm)64)?", self.tag))

    @property
    def is_retired(self) -> bool:
        return bool(_RETIRED.search(self.repository))

    @property
    def numbers(self) -> tuple[int, int | None, int | None] | None:
        """The version in the tag, which need not be Kafka's."""
        # Scala's version may come first, as in 2.13-2.8.1, or Strimzi's, as in 0.45.0-kafka-3.9.0.
        tag = re.sub(r"^2\.1[0-3]-(?=[0-9])|^.*kafka-", "", self.tag)
        match = re.match(r"v?([0-9]{1,2})(?:\.([0-9]{1,2}))?(?:\.([0-9]{1,2}))?(?![0-9a-z])", tag)
        if not match:
            return None
        minor, patch = (None if each is None else int(each) for each in match.groups()[1:])
        return int(match[1]), minor, patch

    def kafka_version(self, dialect: str) -> Version | None:
        """None if the tag does not say. A tag such as 3.9 follows that series' last release."""
        if not self.numbers:
            return None
        major, minor, patch = self.numbers
        if minor is None:
            minor = {2: 8, 3: 9, 7: 9}.get(major, 0)
        if patch is None:
            patch = 0 if dialect == "bitnami" and (major, minor) >= (3, 9) else LATEST_PATCH
        if dialect.startswith("confluent"):
            major, first = _CONFLUENT.get(major, (major - 4, 0))
            minor += first
        return major, minor, patch


@lru_cache(maxsize=256)
def _dialect(repository: str) -> str | None:
    owner, _, name = repository.replace(">", ">/").replace("//", "/").rpartition("/")
    if owner.endswith(">") and Unknown.within(owner) and name in _OWNERS:
        repository = f"{_OWNERS[name]}/{name}"
    matching = (
        d for d, names in _DIALECTS.items() if re.search(rf"(^|[/>])({names})$", repository)
    )
    return next(matching, None)


def parse_image(text: str) -> Image:
    """An image that is pinned by its digest alone has an empty tag."""
    named, pinned, _ = text.strip().lower().partition("@")
    if match := re.fullmatch(rf"(.*/[\w.-]+)({MARK})", named):  # as in apache/kafka${TAG}
        return Image(match[1], match[2])
    repository, _, tag = named.rpartition(":")
    if not repository or "/" in tag:
        return Image(named, "" if pinned else "latest")
    return Image(repository, tag)
