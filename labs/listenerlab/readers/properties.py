"""Java properties, with line numbers."""

import re
from typing import NamedTuple

from listenerlab.errors import BadInput

_TRIMMED = "".join(map(chr, range(33)))  # by Java's String.trim
# What Java, which reads ISO-8859-1, makes of a byte order mark and of a no-break space.
_MARK = "\xef\xbb\xbf"
_NO_BREAK = re.compile("(?<![\x80-\xff])(?:\xc2?\xa0)+")
# A blank line, a comment or KEY=VALUE, in printable ASCII and with no backslash.
_PLAIN = re.compile(r" *(?:#[ -~]*|([A-Za-z0-9._-]+)=([ -\[\]-~]*))?")


class Property(NamedTuple):
    key: str
    value: str
    line: int
    last_line: int


def parse_properties(text: str, name: str) -> list[Property]:
    """Every entry in order. As in Java, the last of a repeated key is the one that counts.

    Values lose their trailing spaces, as they do in Kafka. `name` is for error messages.
    """
    lines = [_PLAIN.fullmatch(each) for each in text.split("\n")]
    if all(lines):  # The library takes longer to load than most files take to check.
        return [Property(m[1], m[2].strip(), n, n) for n, m in enumerate(lines, 1) if m and m[1]]
    import javaproperties

    entries, line = [], 1
    try:
        for element in javaproperties.parse(text):
            length = element.source.removesuffix("\n").count("\n") + 1
            if isinstance(element, javaproperties.KeyValue):
                entry = Property(
                    element.key, element.value.strip(_TRIMMED), line, line + length - 1
                )
                if not _is_a_spoilt_comment(entry):
                    entries.append(_visible(entry, name))
            line += length
    except javaproperties.InvalidUEscapeError:
        # The text is not echoed: it may be part of a password.
        raise BadInput(
            f"{name}:{line}: \\u is not followed by four hexadecimal digits.",
            "In a properties file, write a backslash as \\\\, or use / in paths.",
        ) from None
    return entries


def _is_a_spoilt_comment(entry: Property) -> bool:
    """Behind such a character, a comment is a key that nothing reads, and so does no harm."""
    line = _NO_BREAK.sub("", f"{entry.key}{entry.value}".removeprefix(_MARK))
    return line[:1] in ("", "#", "!")


def _visible(entry: Property, name: str) -> Property:
    """Refuses a setting that looks right in an editor, and that Java reads as another one."""
    if entry.key.startswith(_MARK):
        raise BadInput(
            f"{name}:{entry.line}: the file starts with a byte order mark. Java takes that for "
            "part of the first key, so Kafka ignores this setting.",
            "Save it as UTF-8 without a byte order mark (BOM).",
        )
    if _NO_BREAK.search(entry.key) or _NO_BREAK.match(entry.value):
        raise BadInput(
            f"{name}:{entry.line}: this line has a no-break space, which Kafka takes for a letter.",
            "Type an ordinary space in its place.",
        )
    return entry
