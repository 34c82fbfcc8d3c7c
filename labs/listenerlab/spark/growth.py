"""A schema as pipeline.json records it, and the one way in which it may change."""

from pyspark.sql.types import ArrayType, DataType, MapType, StructType


def described(schema: StructType) -> str:
    return ", ".join(
        f"{f.name} {f.dataType.simpleString()}{'' if f.nullable else ' not null'}" for f in schema
    )


def has_grown_from(schema: StructType, recorded: str) -> bool:
    """Whether `schema` is the recorded one, with nothing new but nullable fields at any depth.

    The record has no backticks, so it cannot be parsed. It is matched against `schema` instead.
    """
    rest = f"{recorded}, "
    for field in schema:
        after = _after(rest, f"{field.name} ", field.dataType)
        after = _after(after, ", " if field.nullable else " not null, ")
        if after is not None:
            rest = after
        elif not field.nullable:
            return False
    return not rest


def _after(text: str | None, *parts: str | DataType) -> str | None:
    """What follows these parts at the start of `text`, or None if they are not there."""
    for part in parts:
        if text is None:
            break
        match part:
            case str():
                text = text.removeprefix(part) if text.startswith(part) else None
            case ArrayType():
                text = _after(text, "array<", part.elementType, ">")
            case MapType():
                text = _after(text, "map<", part.keyType, ",", part.valueType, ">")
            case StructType():
                text = _after(_after_members(_after(text, "struct<"), part), ">")
            case _:
                text = _after(text, part.simpleString())
    return text


def _after_members(text: str | None, struct: StructType) -> str | None:
    comma = ""
    for field in struct:
        if (after := _after(text, f"{comma}{field.name}:", field.dataType)) is not None:
            text, comma = after, ","
        elif not field.nullable:
            return None
    return text
