"""YAML as a tree of text that knows its lines. No tag is ever acted on."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import yaml

from listenerlab.errors import BadInput
from listenerlab.readers.decoding import lines_of, not_utf8
from listenerlab.trace import Origin

MAX_DEPTH = 50
MAX_NODES = 100_000
_NULLS = ("", "~", "null", "Null", "NULL")
# What comes along when a file is copied from a web page.
_PASTED = {
    r"(?m)^```": "this is a Markdown fence",
    r"(?m)^ {0,80}([\w.-]{1,80}:|-)?\xa0": "this line has a no-break space",
}


class Tree(NamedTuple):
    """`origin` spans a mapping's entry from its key on. `size` counts aliases as if written out."""

    value: "str | list[Tree] | dict[str, Tree] | None"
    origin: Origin
    tag: str | None = None
    size: int = 1
    depth: int = 0

    @property
    def mapping(self) -> "dict[str, Tree]":
        if self.value is None or isinstance(self.value, dict):
            return self.value or {}
        raise self.wrong("a mapping")

    @property
    def items(self) -> "list[Tree]":
        """A list, or a single value as a list of one."""
        if isinstance(self.value, dict):
            raise self.wrong("a list")
        if isinstance(self.value, list):
            return self.value
        return [] if self.value is None else [self]

    def get(self, key: str) -> "Tree":
        if found := self.mapping.get(key):
            return found
        file, line, _, column, last_line, end_column = self.origin  # _replace is slow
        return Tree(None, Origin(file, line, key, column, last_line, end_column))

    def wrong(self, expected: str) -> BadInput:
        what = self.origin.name or "This"
        return BadInput(f"{self.origin}: {what} should be {expected}.", "Check the indentation.")


class _Reader(yaml.reader.Reader):
    def check_printable(self, data: object) -> None:
        """Left to `parse_yaml`, which can name the line."""


def as_yaml(data: bytes, name: str) -> str:
    """YAML is in UTF-8, or in UTF-16 with a byte order mark. Compose takes nothing else."""
    try:
        text = _Reader(data).buffer
    except yaml.reader.ReaderError as error:
        raise not_utf8(data, name, error.position) from None
    # The reader keeps a byte order mark, and ends the text with a NUL.
    return lines_of(text[:-1].removeprefix("\ufeff"), name)


# The search for a fix comes back to the same few texts, and a browser has no libyaml.
@lru_cache(maxsize=6)
def parse_yaml(text: str, name: str) -> list[Tree]:
    """One tree for each document that is not empty. Callers share them, so change none."""
    return _parse(text, name, "Compose")


def parse_manifest(text: str, name: str) -> list[Tree]:
    """As Helm and kubectl read YAML, where the last value of a repeated key counts."""
    return _parse(text, name, "kubectl")


def _parse(text: str, name: str, reader: str) -> list[Tree]:
    for pattern, what in _PASTED.items():
        if match := re.search(pattern, text):
            line = text.count("\n", 0, match.end()) + 1
            raise BadInput(f"{name}:{line}: {what}, which {reader} cannot read.", "Take it out.")
    try:
        return _Builder(_events(text), name, reader == "Compose").documents()
    except yaml.MarkedYAMLError as error:
        # Not str(error), which quotes the line, and the line may hold a password.
        mark = error.problem_mark or error.context_mark
        if "quoted scalar" in (error.context or ""):
            mark = error.context_mark  # Where the quote opens, and not the end of the file.
        line = mark.line + 1 if mark else 1
        cause = f"{name}:{line}: this is not valid YAML: {error.problem}."
        raise BadInput(cause, "Check the indentation and quotes there, and use no tabs.") from None
    except (yaml.YAMLError, UnicodeError):
        bad = next(
            (
                n
                for n, line in enumerate(text.split("\n"), 1)
                if not line.replace("\t", "").isprintable()
            ),
            1,
        )
        raise BadInput(f"{name}:{bad}: YAML allows no control characters.", "Remove it.") from None


def _events(text: str) -> Iterator[Any]:
    if hasattr(yaml, "CBaseLoader"):
        return iter(yaml.parse(text, Loader=yaml.CBaseLoader))
    from listenerlab.readers import yaml_blocks

    return yaml_blocks.events(text)


class _Builder:
    """Works from the parser's events, so that it can stop before a file does any harm."""

    def __init__(self, events: Iterator[Any], name: str, strict: bool = True) -> None:
        self.events = events
        self.strict = strict
        self.name = name
        self.anchors: dict[str, Tree] = {}
        self.size = 0

    def documents(self) -> list[Tree]:
        starts = (event for event in self.events if isinstance(event, yaml.DocumentStartEvent))
        trees = [self._node(next(self.events), 0) for _ in starts]
        return [tree for tree in trees if tree.value is not None]

    def _node(self, event: Any, depth: int) -> Tree:
        start, before = event.start_mark, self.size
        at = Origin(
            self.name,
            start.line + 1,
            "",
            start.column,
            event.end_mark.line + 1,
            event.end_mark.column,
        )
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise BadInput(
                    f"{at}: an alias has no anchor above it.", "Define it, or quote the *."
                )
            tree = self.anchors[event.anchor]
            self._grow(tree.size, depth + tree.depth, at)
            return tree
        value: str | list[Tree] | dict[str, Tree] | None
        children: list[Tree] = []
        if isinstance(event, yaml.ScalarEvent):
            self._grow(1 + len(event.value) // 100, depth, at)
            value = None if not event.style and event.value in _NULLS else event.value
        else:
            self._grow(1, depth, at)
            while not isinstance(child := next(self.events), yaml.CollectionEndEvent):
                children.append(self._node(child, depth + 1))
            is_list = isinstance(event, yaml.SequenceStartEvent)
            value = children if is_list else _mapping(children, self.strict)
            end: Any = child.end_mark
            at = at._replace(last_line=end.line + 1, end_column=end.column)
        height = max(each.depth for each in children) + 1 if children else 0
        tree = Tree(value, at, event.tag, self.size - before, height)
        if event.anchor:
            self.anchors[event.anchor] = tree
        return tree

    def _grow(self, size: int, depth: int, at: Origin) -> None:
        self.size += size
        if depth > MAX_DEPTH:
            raise BadInput(
                f"{at}: nested more than {MAX_DEPTH} deep.", "Give a Compose file or a manifest."
            )
        if self.size > MAX_NODES:
            cause = f"{at}: with its aliases written out, it has over {MAX_NODES:,} values."
            raise BadInput(cause, "Give a Compose file or a manifest.")


def _mapping(children: list[Tree], strict: bool) -> dict[str, Tree]:
    own: dict[str, Tree] = {}
    merged: dict[str, Tree] = {}
    for key, tree in zip(children[::2], children[1::2], strict=True):
        if not isinstance(key.value, str):
            raise key.wrong("a plain key")
        if key.value == "<<":
            for source in tree.value if isinstance(tree.value, list) else [tree]:
                merged = source.mapping | merged
        elif strict and key.value in own:
            cause = f"{key.origin}: this key is already set on line {own[key.value].origin.line}."
            raise BadInput(cause, "Compose refuses a repeated key. Keep one.")
        else:
            # An alias to a scalar is edited where its anchor is.
            at = start = tree.origin
            if not isinstance(tree.value, str) or at.line >= key.origin.line:
                start = key.origin
            origin = Origin(
                at.file, start.line, key.value, start.column, at.last_line, at.end_column
            )
            own[key.value] = Tree(tree.value, origin, tree.tag, tree.size, tree.depth)
    return merged | own
