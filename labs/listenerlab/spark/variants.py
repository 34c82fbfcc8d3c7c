"""A VARIANT as JSON text. Parquet holds it as bytes, which pyarrow does not decode.

Spark may also "shred" it into typed columns, and chooses those anew for each file.
"""

import json
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

import pyarrow as pa
from pyspark.sql.types import VariantVal


def is_variant(kind: pa.DataType) -> bool:
    # Every field of a user's own struct is nullable in the files.
    return pa.types.is_struct(kind) and any(
        x.name == "metadata" and pa.types.is_binary(x.type) and not x.nullable for x in kind
    )


def as_text(variant: Mapping[str, Any]) -> str:
    return _json(variant, variant["metadata"]) or "null"


def decoded(column: pa.Array) -> pa.Array:
    """The same column with text for each variant, in structs of any depth."""
    if is_variant(column.type):
        return pa.array([x and as_text(x) for x in column.to_pylist()], pa.string())
    if not pa.types.is_struct(column.type) or not column.type.num_fields:
        return column
    names, fields = [x.name for x in column.type], [decoded(x) for x in column.flatten()]
    return pa.StructArray.from_arrays(fields, names, mask=column.is_null())


def _json(part: Mapping[str, Any], metadata: bytes) -> str:
    """Empty for a member that the object does not have."""
    typed, raw = part.get("typed_value"), part.get("value")
    rest = VariantVal(raw, metadata).toJson() if raw else ""
    if isinstance(typed, dict):
        members = ((name, _json(member, metadata)) for name, member in typed.items())
        texts = [f"{json.dumps(name)}:{text}" for name, text in members if text]
        return "{" + ",".join(filter(None, [*texts, rest[1:-1]])) + "}"
    if isinstance(typed, list):
        return "[" + ",".join(_json(element, metadata) for element in typed) + "]"
    if isinstance(typed, Decimal):
        return f"{typed:f}"
    return rest if typed is None else json.dumps(typed, default=str)
