"""Bytes to text. Each format is decoded in the one way that its real reader decodes it."""

import codecs
import re
from collections.abc import Callable
from pathlib import Path

from listenerlab.errors import BadInput

MAX_BYTES = 5_000_000

Decode = Callable[[bytes, str], str]
"""From a file's bytes, and its name for error messages, to text whose lines end in `\\n`."""


def load(path: str | Path) -> bytes:
    try:
        with Path(path).open("rb") as file:
            return limited(file.read(MAX_BYTES + 1), str(path))
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}.", "Check the path.") from None


def limited(data: bytes, name: str) -> bytes:
    if len(data) > MAX_BYTES:
        raise BadInput(f"{name} is larger than 5 MB.", "Give a configuration file.")
    return data


def outline(data: bytes) -> str:
    """Only the ASCII in a file. It shows what format the file is, and so how to decode it."""
    return _unix(data.replace(b"\0", b"").decode("ascii", "ignore"))


def as_properties(data: bytes, name: str) -> str:
    """Kafka hands the bytes to Java's Properties.load, which takes them for ISO-8859-1."""
    return lines_of(data.decode("iso-8859-1"), name)


def as_env(data: bytes, name: str) -> str:
    """Compose drops a byte order mark, and lets bytes that are not UTF-8 pass."""
    text = _fed_lines(data.decode("utf-8-sig", "replace"), name, "Compose")
    if mark := re.search("(?m)^\ufeff", text):
        line = text.count("\n", 0, mark.start()) + 1
        raise BadInput(
            f"{name}:{line}: this line starts with a stray byte order mark, so Compose refuses it.",
            "Type the line again, and save the file as UTF-8.",
        )
    return text


def as_raw_env(data: bytes, name: str) -> str:
    """With `format: raw`, Compose refuses bytes that are not UTF-8, even in a comment."""
    try:
        return _fed_lines(data.decode("utf-8").removeprefix("\ufeff"), name, "Compose")
    except UnicodeDecodeError as error:
        raise not_utf8(data, name, error.start) from None


def as_script(data: bytes, name: str) -> str:
    """A shell reads bytes, and all that we look for in a script is ASCII."""
    return lines_of(data.decode("utf-8-sig", "replace"), name)


def as_kcat(data: bytes, name: str) -> str:
    """kcat passes bytes on as they are, so one that is not UTF-8 is kept for the password."""
    return _fed_lines(data.decode("utf-8", "surrogateescape"), name, "kcat")


def encoding(data: bytes, decode: Decode) -> str:
    """The codec with which an edit is written back into a file that `decode` has accepted."""
    if decode is as_properties:
        return "iso-8859-1"
    # Only YAML may be in UTF-16, and then it starts with the mark.
    return {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}.get(
        data[:2], "utf-8"
    )


def lines_of(text: str, name: str) -> str:
    if "\0" in text:
        raise _not_text(name)
    return _unix(text)


def _fed_lines(text: str, name: str, reader: str) -> str:
    """For a reader that, unlike Java and YAML, ends a line only at a line feed."""
    lines = lines_of(text, name)
    if alone := re.search(r"\r[ \t]*\S", text):
        line = text.count("\n", 0, alone.start()) + 1
        raise BadInput(
            f"{name}:{line}: this line ends in a carriage return alone, so {reader} reads the "
            "next line as part of it.",
            "Save the file as UTF-8, with LF or CRLF line endings.",
        )
    return lines


def not_utf8(data: bytes, name: str, position: int) -> BadInput:
    """The error for a decoder that stopped at this position."""
    if b"\0" in data:
        return _not_text(name)
    line = data.count(b"\n", 0, position) + 1
    return BadInput(
        f"{name}:{line}: this line is not UTF-8, so the program that reads the file refuses it.",
        "Save the file as UTF-8.",
    )


def _not_text(name: str) -> BadInput:
    return BadInput(
        f"{name} is not a text file, or is in UTF-16 or UTF-32, which its real reader cannot use.",
        "Give a configuration file, and save it as UTF-8.",
    )


def _unix(text: str) -> str:
    return re.sub("\r\n?", "\n", text)
