"""Parquet's values as SQLite is to hold them. One that it cannot hold is marked, never bent."""

import base64
import json
import math
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from listenerlab.spark import variants

_EPOCH = date(1970, 1, 1)
_FIRST_DAY, _LAST_DAY = (date.min - _EPOCH).days, (date.max - _EPOCH).days
_DAY = 86_400_000_000  # in microseconds


@dataclass(frozen=True)
class Unfit:
    """Stands in the place of a value that cannot be stored."""

    reason: str


_OUT_OF_RANGE = Unfit("a date or time outside the years 1 to 9999")


def affinity(kind: pa.DataType) -> str:
    if pa.types.is_integer(kind) or pa.types.is_boolean(kind):
        return "INTEGER"
    if pa.types.is_floating(kind):
        return "REAL"
    return "BLOB" if pa.types.is_binary(kind) else "TEXT"


def stored(column: pa.Array, *, nan_is_null: bool) -> list[Any]:
    """A value or an `Unfit` for each row."""
    kind = column.type
    if pa.types.is_nested(kind):
        return _as_json(column)
    if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
        return _times(column)
    if pa.types.is_decimal(kind):
        # Text stays exact, but Arrow writes a small number with an exponent.
        text = column.cast(pa.string()).to_pylist()
        return [f"{column[n].as_py():f}" if x and "E" in x else x for n, x in enumerate(text)]
    if pa.types.is_floating(kind):
        numbers = (_widened(column) if pa.types.is_float32(kind) else column).to_pylist()
        nan = None if nan_is_null else Unfit("NaN, which SQLite would turn into NULL")
        return [x if x == x else nan for x in numbers]
    return list((column.cast(pa.string()) if affinity(kind) == "TEXT" else column).to_pylist())


def _times(column: pa.Array) -> list[Any]:
    """UTC, in the form that SQLite's functions read."""
    if pa.types.is_date(column.type):
        ticks, first, last = column.cast(pa.int32()), _FIRST_DAY, _LAST_DAY
    elif column.type.unit == "ns":  # These cannot reach that far.
        return list(column.cast(pa.timestamp("ns")).cast(pa.string()).to_pylist())
    else:
        column = column.cast(pa.timestamp("us"))
        ticks, first, last = column.cast(pa.int64()), _FIRST_DAY * _DAY, (_LAST_DAY + 1) * _DAY - 1
    beyond = pc.or_(pc.less(ticks, first), pc.greater(ticks, last))
    text: list[Any] = pc.if_else(beyond, None, column).cast(pa.string()).to_pylist()
    for row in pc.indices_nonzero(beyond).to_pylist():
        text[row] = _OUT_OF_RANGE
    return text


def _widened(floats: pa.Array) -> pa.Array:
    """By way of its digits, or 0.1 would become 0.10000000149011612."""
    return floats.cast(pa.string()).cast(pa.float64())


def _as_json(column: pa.Array) -> list[Any]:
    try:
        values = column.to_pylist()
    except (OverflowError, ValueError) as error:
        if len(column) > 1:
            return [_as_json(column.slice(row, 1))[0] for row in range(len(column))]
        return [_OUT_OF_RANGE if isinstance(error, OverflowError) else Unfit(str(error))]
    plain = _plain(column.type)
    return [None if x is None else json.dumps(plain(x), ensure_ascii=False) for x in values]


def _plain(kind: pa.DataType) -> Callable[[Any], Any]:
    """The function that turns a value of this type into one that JSON has."""
    convert = _not_null(kind)
    return lambda value: None if value is None else convert(value)


def _not_null(kind: pa.DataType) -> Callable[[Any], Any]:
    if variants.is_variant(kind):
        return variants.as_text
    if pa.types.is_struct(kind):
        fields = {field.name: _plain(field.type) for field in kind}
        return lambda struct: {name: fields[name](x) for name, x in struct.items()}
    if pa.types.is_map(kind):
        key, item = _plain(kind.key_type), _plain(kind.item_type)
        return lambda pairs: [[key(k), item(x)] for k, x in pairs]
    if pa.types.is_nested(kind):
        element = _plain(kind.value_type)
        return lambda elements: [element(x) for x in elements]
    if pa.types.is_float32(kind):
        return lambda x: _json_number(_widened(pa.scalar(x, kind)).as_py())
    if pa.types.is_floating(kind):
        return _json_number
    if pa.types.is_decimal(kind):
        return "{:f}".format
    if pa.types.is_binary(kind):
        return lambda data: base64.b64encode(data).decode()
    return str if affinity(kind) == "TEXT" else lambda x: x


def _json_number(number: float) -> float | str:
    """JSON has no NaN and no Infinity. Spark, too, writes them in quotes."""
    return number if math.isfinite(number) else json.dumps(number)
