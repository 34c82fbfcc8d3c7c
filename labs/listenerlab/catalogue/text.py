"""Turns facts into pieces of a sentence, and makes other people's text safe to quote."""

import re
from collections.abc import Iterable

from listenerlab.trace import HOST, REMOTE, Place

_SECRET = re.compile(r"(?is)(=|passw|secret|token|jaas|credential|(?<=://)(?=[^/@]*@)).+")
# A host may be called anything, but `password:1234` is no address.
_HOST = (
    r"(?:[\w.-]|\$\(\w++\)|<?\$\{?\w++(?::?-[\w.-]*+)?[}>]?|\[[0-9a-f:]+\])*+"
    r"(?<!password)(?<!secret)(?<!pass)"
)
_PORT = r"(?:[0-9]{1,5}|<?\$\{?\w+(?::?-[0-9]*)?[}>]?)"
_PROTOCOL = r"(?:SASL_)?(?:PLAINTEXT|SSL)"
_ADDRESS = (  # Seldom needed, and slow to compile.
    r"(?i)(?<![\w.$-])(?:(?![\w.-]*(?:passw|pwd|secret|token|credential|[_.-]key[=:]))"
    r"[\w.-]+(?:=|: )[\"']?)?"
    rf"(?:(?:[\w-]+://)?{_HOST}(?::{_PORT}){{1,2}}|[\w-]+[:=]{_PROTOCOL})(?=$|[\s,\"'\]\\])"
    r"|(?<![\w.-])[\w.-]*listener[._]names?(?:=|: )[\"']?[\w-]+"
)
_PLACES = {HOST: "the host", REMOTE: "a remote machine"}


def printable(text: str) -> str:
    """Spell out control characters, which a peer or a file could use to drive a terminal."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def quoted(text: str, limit: int = 200) -> str:
    """A peer's words, made short and safe to show."""
    return printable(text[:limit]) + ("..." if len(text) > limit else "")


def shown(text: str) -> str:
    """Text from a file, fit to quote: a value may have swallowed the password on the next line."""
    text = re.sub(r"(?s)(?<=\s[#!]).+", " ...", text)  # Java keeps a comment in the value.
    start = re.sub(r"[^\s,/@:]+:[^\s/]*@", "...@", text[:2000])[:120]
    if not _SECRET.search(start) or re.fullmatch(r"[A-Z_]+", start):  # such as a listener's name
        return start
    # The space stands for a last value that was taken out.
    is_suspect = _SECRET.search(without_addresses(text[:2000]) + " ")
    return _SECRET.sub(r"\1...", start) if is_suspect else start


def without_addresses(text: str) -> str:
    """What is left to be wary of. Addresses and listeners' names are no secrets, however spelt."""
    return re.sub(_ADDRESS, "", text)


def listed(items: list[str], limit: int = 6) -> str:
    """`a`, `a and b`, `a, b and c`, or the first few and a count of the rest."""
    if len(items) > limit:
        items = [*items[: limit - 1], f"{len(items) - limit + 1} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def counted(number: int, noun: str) -> str:
    """`1 broker`, or `3 brokers`."""
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def brokers_named(ids: Iterable[int | None]) -> str:
    """`broker 1`, or `brokers 1 and 2`."""
    numbers = [str(number) for number in sorted({node for node in ids if node is not None})]
    return f"brokers {listed(numbers)}" if len(numbers) > 1 else f"broker {listed(numbers)}"


def label(place: Place) -> str:
    """A place as a sentence names it."""
    if place.is_network:
        return f"a new container on {place.name}"
    if place.is_pod and "/" not in place.name:
        return f"a pod in namespace {place.name}"
    return _PLACES.get(place) or place.short
