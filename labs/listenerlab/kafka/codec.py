"""Kafka's encoding of a message, given the table of its fields.

An answer cannot be trusted, so no room is reserved for what it claims to hold, and reading it
watches the clock.
"""

import struct
from collections.abc import Iterator
from time import monotonic
from types import SimpleNamespace
from typing import Any, NamedTuple

_FIXED = {
    "bool": struct.Struct("?"),
    "int8": struct.Struct("b"),
    "int16": struct.Struct(">h"),
    "int32": struct.Struct(">i"),
    "int64": struct.Struct(">q"),
    "uuid": struct.Struct("16s"),
}
# What holds the length of each other type, before the compact form. Only `string?` may be null.
_LENGTH = {"string": "int16", "string?": "int16", "bytes": "int32", "array": "int32"}
_VARINT_BITS = 35


class Array(NamedTuple):
    of: "Kind"


class Field(NamedTuple):
    """`since` and `until` are the first and the last version that have it."""

    name: str
    kind: "Kind"
    since: int = 0
    until: int = 2**15


Struct = tuple[Field, ...]
Kind = str | Array | Struct


def _present(fields: Struct, version: int) -> Iterator[Field]:
    return (field for field in fields if field.since <= version <= field.until)


class Encoder(NamedTuple):
    """A struct is given as a mapping, which may hold fields that this version lacks."""

    version: int
    flexible: bool

    @property
    def no_tags(self) -> bytes:
        """What ends a struct that has no tagged fields."""
        return b"\0" if self.flexible else b""

    def write(self, kind: Kind, value: Any) -> bytes:
        if isinstance(kind, Array):
            items = (self.write(kind.of, item) for item in value or ())
            return self._length("array", -1 if value is None else len(value)) + b"".join(items)
        if not isinstance(kind, str):
            fields = (self.write(f.kind, value[f.name]) for f in _present(kind, self.version))
            return b"".join([*fields, self.no_tags])
        if kind in _FIXED:
            return _FIXED[kind].pack(value)
        data: bytes = value if kind == "bytes" else value.encode(errors="replace")
        return self._length(kind, len(data)) + data

    def _length(self, kind: str, length: int) -> bytes:
        if not self.flexible:
            return _FIXED[_LENGTH[kind]].pack(length)
        rest, varint = length + 1, bytearray()
        while rest > 0x7F:
            rest, low = divmod(rest, 0x80)
            varint.append(low | 0x80)
        return bytes([*varint, rest])


class Decoder:
    """Raises ValueError on bad bytes, and TimeoutError at the deadline.

    To `locate` is to give each struct an `ends`, which holds the offset at which each field ends.
    """

    def __init__(
        self, frame: bytes, version: int, flexible: bool, deadline: float, locate: bool = False
    ) -> None:
        self._locate = locate
        self._frame = frame
        self._offset = 0
        self._version = version
        self._flexible = flexible
        self._deadline = deadline

    def read(self, kind: Kind) -> Any:
        """A struct is read as an object with its fields, and a null array as an empty one."""
        if isinstance(kind, Array):
            count = self._length("array")
            if monotonic() > self._deadline:
                raise TimeoutError
            return tuple([self.read(kind.of) for _ in range(count)])
        if not isinstance(kind, str):
            return self._struct(kind)
        if fixed := _FIXED.get(kind):
            return fixed.unpack(self._take(fixed.size))[0]
        length = self._length(kind)
        if length == -1 and kind == "string?":
            return None
        data = self._take(length)
        return data if kind == "bytes" else data.decode()

    def _struct(self, fields: Struct) -> SimpleNamespace:
        values, ends = {}, {}
        for field in _present(fields, self._version):
            values[field.name], ends[field.name] = self.read(field.kind), self._offset
        if self._flexible:
            self._skip_tagged_fields()
        return SimpleNamespace(**values, ends=ends) if self._locate else SimpleNamespace(**values)

    def _length(self, kind: str) -> int:
        length: int = self._varint() - 1 if self._flexible else self.read(_LENGTH[kind])
        if not -1 <= length <= len(self._frame) - self._offset:
            raise ValueError("a length that its frame cannot hold")
        return length

    def _skip_tagged_fields(self) -> None:
        for _ in range(self._varint()):
            self._varint()
            self._take(self._varint())
            if monotonic() > self._deadline:
                raise TimeoutError

    def _varint(self) -> int:
        value = 0
        for shift in range(0, _VARINT_BITS, 7):
            (byte,) = self._take(1)
            value |= (byte & 0x7F) << shift
            if byte < 0x80:
                return value
        raise ValueError("a number that does not end")

    def _take(self, size: int) -> bytes:
        data = self._frame[self._offset : self._offset + size]
        if len(data) != size:
            raise ValueError("a value that is null or cut off")
        self._offset += size
        return data
