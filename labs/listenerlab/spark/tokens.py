"""Cuts JSON into *tokens*, which say exactly what the producer wrote.

Asked for a type, from_json guesses: "1,50" becomes 150. Asked for text, it gives the same for 5
and "5", and sends 0.1 through a double. A token is text that has lost nothing:

    "abc"        a string, between quotes, with its escapes resolved
    1.50, true   a number or a word, letter for letter
    {...}, [...] an object or an array where the schema has none, which `as_json` restores

JSON's null has no token. The patterns are Java's. They are possessive throughout, so no record
can make them backtrack or overflow the stack.
"""

import re
from collections.abc import Callable

from pyspark.sql import Column
from pyspark.sql import functions as F
from pyspark.sql.types import ArrayType, AtomicType, DataType, MapType, StringType, StructType

_INSIDE = r'(?:[^"\\]++|\\.)*+'
_UNESCAPED = r'[^"\\\x00-\x1f]*+'
_NUMBER = r"-?+(?:0|[1-9][0-9]*+)(?:\.[0-9]++)?+(?:[eE][+-]?+[0-9]++)?+"
_WHOLE_PAIRS = r"(?s)\A(?:[^\\]++|\\u[dD][89abAB]..\\u[dD][c-fC-F]|\\(?!u[dD][89a-fA-F]).?+)*+\z"
# Spark's defaults accept 'single quotes' and NaN, which are not JSON.
_STRICT = {
    "allowSingleQuotes": "false",
    "allowNonNumericNumbers": "false",
    "columnNameOfCorruptRecord": "corrupt",
}
_WIDEST_FLAT = 100  # Java takes a few frames of its stack for each field of the pattern.


def of_object(text: Column, schema: StructType) -> Column:
    """The tokens of an object, nested as the schema is. `member` picks one of them.

    It is null unless the text is one JSON object that has the schema's objects and arrays.
    """
    found = once(_cut(text, schema), lambda cut: F.when(_is_whole(cut), _first(cut)))
    is_flat = len(schema) <= _WIDEST_FLAT and all(
        isinstance(field.dataType, AtomicType) and re.fullmatch(_UNESCAPED, field.name)
        for field in schema
    )
    return F.coalesce(_of_flat_object(text, schema.names), found) if is_flat else found


def has_shape(text: Column, kind: DataType) -> Column:
    """Whether the text is one JSON value, with objects and arrays where the type has them."""
    return once(_cut(text, kind), _is_whole)


def is_unicode(text: Column) -> Column:
    """Spark would store a question mark for bad UTF-8, and for half a pair such as \\ud83d."""
    return F.is_valid_utf8(text) & (~text.contains("\\u") | text.rlike(_WHOLE_PAIRS))


def member(tokens: Column, name: str) -> Column:
    return tokens.getField(f'"{name}"')


def is_string(token: Column) -> Column:
    return token.startswith('"')


def unquoted(token: Column) -> Column:
    """The text of a string's token."""
    return token.substr(F.lit(2), F.length(token) - 2)


def as_json(token: Column) -> Column:
    """The JSON of any token but a string's."""
    marks = r'(")\\"((?:[^"\\]++|\\"(?!")|\\[^"])*+)\\"(")|"([^"]*+)"'
    is_nest = token.startswith("{") | token.startswith("[")
    return F.when(is_nest, F.regexp_replace(token, marks, "$1$2$3$4")).otherwise(token)


def once(column: Column, use: Callable[[Column], Column]) -> Column:
    """`use(column)`. Without this, Spark works `column` out again wherever `use` mentions it."""
    return F.transform(F.array(column), use)[0]


def _of_flat_object(text: Column, names: list[str]) -> Column:
    """A shortcut for the commonest record, with no nesting and no escapes. Others give null."""
    token = f'"{_UNESCAPED}"|{_NUMBER}|true|false|null'
    comma = r'(?:, ?+(?=")|(?=\}))'
    keys = [rf'"\Q{name}\E"' for name in names]
    known = "".join(f"(?:{key}: ?+({token}){comma})?+" for key in keys)
    other = f'(?!{"|".join(keys)})"{_UNESCAPED}": ?+(?:{token}){comma}'
    # A record in the schema's order takes one round of the loop, and any other takes several.
    pairs = f'(?:(?="){known}(?:(?="){other})?+)*+'
    record = rf"(?s)\A(?:\{{{pairs}(\}}(?=\n?+\z)))?+.*+"
    groups = "\t".join(f"${number + 1}" for number in range(len(names) + 1))

    def named(parts: Column) -> Column:
        found = [F.when(~parts[n].isin("", "null"), parts[n]) for n in range(len(names))]
        members = (each.alias(f'"{name}"') for each, name in zip(found, names, strict=True))
        return F.when(parts[len(names)] == "}", F.struct(*members))

    return once(F.split(F.regexp_replace(text, record, groups), "\t"), named)


def _cut(text: Column, kind: DataType) -> Column:
    # from_json keeps a string as it is, so each string and number becomes the string of its token.
    marked = F.regexp_replace(text, f'"({_INSIDE})("?+)', r'"\\"$1\\"$2')
    up_to_a_number = rf'\G((?:"{_INSIDE}"|[^"0-9-]++)*+)({_NUMBER})(?!\s*+:)'
    marked = F.regexp_replace(marked, up_to_a_number, '$1"$2"')
    # from_json stops at the end of the first value, and would accept `{...}} junk`. No marked text
    # has the key "end", so that key comes second only if the text was exactly one value.
    wrapped = F.concat(F.lit('{"all":{"event":'), marked, F.lit(',"end":null}}'))
    outer = StructType().add("all", MapType(StringType(), _shape(kind))).add("corrupt", "string")
    return F.from_json(wrapped, outer, _STRICT)


def _is_whole(cut: Column) -> Column:
    return cut["corrupt"].isNull() & F.get(F.map_keys(cut["all"]), 1).eqNullSafe("end")


def _first(cut: Column) -> Column:
    return F.get(F.map_values(cut["all"]), 0)


def _shape(kind: DataType) -> DataType:
    """`kind`, with a token in place of each plain value."""
    if isinstance(kind, StructType):
        shape = StructType()
        for field in kind:
            shape.add(f'"{field.name}"', _shape(field.dataType))
        return shape
    if isinstance(kind, ArrayType):
        return ArrayType(_shape(kind.elementType))
    if isinstance(kind, MapType):
        return MapType(StringType(), _shape(kind.valueType))
    return StringType()
