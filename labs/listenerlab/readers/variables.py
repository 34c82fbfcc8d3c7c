"""Env files, and Compose's `${VAR:-default}`."""

import io
import re
from collections.abc import Mapping

from listenerlab.errors import BadInput
from listenerlab.kafka.broker import Setting
from listenerlab.trace import Origin
from listenerlab.trace.unknown import unset

MAX_VALUE = 100_000
_REFERENCE = re.compile(r"\$(?:(\$)|([A-Za-z_]\w*)|\{([A-Za-z_]\w*)(:?[-+?]|(?=\}))|\{)", re.ASCII)
_BRACE = re.compile(r"[{}]")
_COLON = re.compile(r"(?m)^([ \t]{0,80}(?:export )?[\w.-]{1,200}[ \t]{0,80}):")
_QUOTED = re.compile(r"""(["'])((?:\\.|[^\\])*?)\1""", re.DOTALL)
_ESCAPES = {
    "'": {"'": "'"},
    '"': dict(zip('abfnrtv"\\', '\a\b\f\n\r\t\v"\\', strict=True)) | {"$": "$$"},
}


def interpolate(text: str, variables: Mapping[str, str], at: Origin, depth: int = 0) -> str:
    """As Compose does it, except that an unset variable leaves a mark and not an empty string."""
    if len(text) > MAX_VALUE:
        raise BadInput(f"{at}: this value is over 100 kB.", "Put it in a file of its own.")
    if "$" not in text:
        return text
    pieces, position, length = [], 0, 0
    while match := _REFERENCE.search(text, position):
        pieces.append(text[position : match.start()])
        dollar, bare, braced, operator = match.groups()
        position, word = match.end(), ""
        if not (dollar or bare):
            end = _closing(text, position)
            if not braced or end is None or depth > 20:
                raise BadInput(
                    f"{at}: a ${{...}} is malformed.", "Write $$ for a literal dollar sign."
                )
            position, word = end + 1, text[position:end]
        name = bare or braced
        value = variables.get(name) if name else "$"
        present = bool(value) if operator and ":" in operator else value is not None
        if operator and operator[-1] in "-+" and present == (operator[-1] == "+"):
            value = interpolate(word, variables, at, depth + 1)
        elif operator and operator[-1] == "+":
            value = ""
        elif operator and operator[-1] == "?" and not present:
            value = None
        pieces.append(unset(name) if value is None else value)
        if (length := length + len(pieces[-1]) + 1) > MAX_VALUE:
            raise BadInput(f"{at}: its variables expand to over 100 kB.", "Check for a loop.")
    return "".join([*pieces, text[position:]])


def _closing(text: str, position: int) -> int | None:
    depth = 1
    for brace in _BRACE.finditer(text, position):
        depth += -1 if brace[0] == "}" else 1
        if not depth:
            return brace.start()
    # Compose lets a default hold a brace that is never closed.
    return last if (last := text.rfind("}", position)) >= 0 else None


def check_line_based(text: str, name: str) -> None:
    """The parsers of these formats slow down badly on what no real file holds."""
    length = 0
    for number, line in enumerate(text.split("\n"), 1):
        length += len(line)
        if number > 250_000:
            raise BadInput(f"{name}:{number}: too many lines.", "Give a configuration file.")
        if length > 20_000 and not line.startswith("#"):
            raise BadInput(
                f"{name}:{number}: too long to be a setting.", "Give a configuration file."
            )
        if not line.endswith("\\"):
            length = 0


def parse_env(
    text: str, name: str, outer: Mapping[str, str], earlier: Mapping[str, Setting] | None = None
) -> dict[str, Setting]:
    """In `${...}`, the environment `outer` wins over lines above, and they over `earlier` files."""
    if not text:
        return {}
    from dotenv.parser import parse_stream  # Slow to load, and most projects have no env file.

    check_line_based(text, name)
    text = re.sub(r"[^\S\n]{100,}", " ", text)
    found: dict[str, Setting] = {}
    variables = {key: each.value for key, each in (earlier or {}).items()} | dict(outer)
    end = 0
    # Compose takes `KEY: value` as well. The library only finds the entries, since it unquotes
    # differently and that substitution also reaches into values of several lines.
    for key, value, (source, first), error in parse_stream(io.StringIO(_COLON.sub(r"\1=", text))):
        start, end = end, end + len(source)
        line = first + source[: len(source) - len(source.lstrip())].count("\n")
        at = Origin(name, line, key or "", last_line=line + source.strip().count("\n"))
        if error:
            raise BadInput(
                f"{at}: this is not NAME=value.", "Check its quotes, or start it with #."
            )
        if key and value is not None:
            value = _value(text[start + source.find("=") + 1 : end].strip(), variables, at)
            found[key] = Setting(value, at)
            variables[key] = outer.get(key, value)
        elif key and key in outer:
            found[key] = Setting(outer[key], at)
    return found


def _value(written: str, variables: Mapping[str, str], at: Origin) -> str:
    if not (quoted := _QUOTED.match(written)):
        return interpolate(written.partition(" #")[0].rstrip(), variables, at)
    quote, body = quoted.groups()
    body = re.sub(r"\\(.)", lambda escape: _ESCAPES[quote].get(escape[1], escape[0]), body)
    return body if quote == "'" else interpolate(body, variables, at)


def parse_raw_env(text: str, name: str, outer: Mapping[str, str]) -> dict[str, Setting]:
    """An env file with `format: raw`, where quotes, `$` and a later `#` are part of the value."""
    check_line_based(text, name)
    found = {}
    for number, line in enumerate(text.split("\n"), 1):
        key, equals, value = line.lstrip().partition("=")
        if key and not key.startswith("#") and (equals or key in outer):
            at = Origin(name, number, key, last_line=number)
            found[key] = Setting(value if equals else outer[key], at)
    return found
