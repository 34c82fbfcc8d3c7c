"""Client settings from a command line: `-F FILE` and `-X key=value`."""

import re
from collections.abc import Iterable
from pathlib import Path

from listenerlab.errors import BadInput
from listenerlab.readers.decoding import as_kcat, as_properties, load, outline

_ONLY_LIBRDKAFKA = re.compile(
    r"^\s*(ssl\.(ca|certificate|key)\.(location|pem)|sasl\.(username|password|mechanisms))\s*=",
    re.M,
)
_ONLY_JAVA = re.compile(r"^\s*(ssl\.truststore\.|ssl\.keystore\.(type|key)|sasl\.jaas\.)", re.M)
_SETTING = re.compile(r"[a-z][\w-]*(\.[\w-]+)+")
# kcat joins no lines, but people wrap PEM and lists as in Java. What follows tells which it is.
_OWN_LINE = rf"[ \t]*(?:{_SETTING.pattern}[ \t]*=|\w+=\w|#|$)"
_PLAIN_BACKSLASH = re.compile(rf"\\(?!\n(?!{_OWN_LINE}))", re.M)


def gather_settings(files: Iterable[Path], pairs: Iterable[str] = ()) -> dict[str, str]:
    """Merge the files and then the pairs, in order. ClientSettings.parse takes the result."""
    settings: dict[str, str] = {}
    for key, value in [*(entry for path in files for entry in _read(path)), *map(_pair, pairs)]:
        # Moved to the end, so that it also beats the same setting in the other spelling.
        settings.pop(key, None)
        settings[key] = value
    return settings


def _read(path: Path) -> list[tuple[str, str]]:
    from listenerlab.readers.properties import parse_properties  # Slow to load.

    data, name = load(path), str(path)
    keys = outline(data)
    if _ONLY_LIBRDKAFKA.search(keys) and not _ONLY_JAVA.search(keys):
        text = _from_kcat(as_kcat(data, name), name)
    else:
        text = as_properties(data, name)
    entries = [(entry.key, entry.value) for entry in parse_properties(text, name)]
    if entries and not any(_SETTING.fullmatch(key) for key, _ in entries):
        remedy = "Write one key=value a line, such as security.protocol=SSL."
        if "-----BEGIN " in text:
            remedy = "It looks like PEM. Name it in a setting, such as -X ssl.ca.location=FILE."
        raise BadInput(f"{path} holds no client settings.", remedy)
    return entries


def _from_kcat(text: str, name: str) -> str:
    """kcat drops backslashes before `:` and `=`. Any other, as in a Windows path, is kept."""
    if text.startswith("\ufeff"):
        raise BadInput(
            f"{name}:1: the file starts with a byte order mark, so kcat refuses it.",
            "Save it as UTF-8 without a byte order mark (BOM).",
        )
    text = re.sub(r"(?<!\\)\\+(?=[:=])", "", text)
    return _PLAIN_BACKSLASH.sub(r"\\\\", text)


def _pair(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals or not key.strip():
        # Not echoed: it may be a password.
        raise BadInput("-X takes KEY=VALUE.", "For example: -X security.protocol=SSL")
    return key.strip(), value
