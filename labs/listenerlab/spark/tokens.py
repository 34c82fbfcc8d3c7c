"""Cuts a JSON object into *tokens*, which say exactly what the producer wrote.

Asked for a type, from_json guesses: "1,50" becomes 150. Asked for text, it gives the same for 5
and "5", and sends 0.1 through a double. A token is text that has lost nothing:

    "abc"        a string, between quotes, with its escapes resolved
    1.50, true   anything else, letter for letter
    {...}, [...] an object or an array where the schema has none, which `as_json` restores

JSON's null has no token. The patterns are Java's. They are possessive throughout, so no record
can make them backtrack or overflow the stack.
"""

import re

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import ArrayType, DataType, MapType, StringType, StructField, StructType

_SPACE = r"[ \t\r\n]*+"
_INSIDE = r'(?:[^"\\]++|\\.)*+'
_UNESCAPED = r'[^"\\\x00-\x1f]*'
_NUMBER = r"-?+(?:0|[1-9][0-9]*+)(?:\.[0-9]++)?+(?:[eE][+-]?+[0-9]++)?+"
_SIMPLE = rf'"{_UNESCAPED}+"|{_NUMBER}|true|false|null'
_WHOLE_PAIRS = r"(?s)\A(?:[^\\]++|\\u[dD][89abAB]..\\u[dD][c-fC-F]|\\(?!u[dD][89a-fA-F]).?+)*+\z"
# Spark's defaults accept 'single quotes' and NaN, which are not JSON.
_STRICT = {
    "allowSingleQuotes": "false",
    "allowNonNumericNumbers": "false",
    "columnNameOfCorruptRecord": "corrupt",
}
# Each key is compared with each column, so for a wider schema from_json is as quick.
_WIDEST_FLAT = 40


def cut(records: DataFrame, text: Column, schema: StructType) -> DataFrame:
    """Add the column `whole`, and for the schema's nth field the column `token{n}`.

    `whole` says that the text is one JSON object, with objects and arrays where the schema has
    them. A field of such a type is the same nest of tokens.
    """
    flat = records.withColumn("flat", _flat(text, schema))
    is_flat = F.col("flat")[0] == "}"
    parsed = flat.withColumn("parsed", F.when(~is_flat, _parsed(text, _shape(schema))))
    columns = {"whole": is_flat | _is_whole(F.col("parsed"))}
    for number, field in enumerate(schema):
        token = member(F.get(F.map_values("parsed.all"), 0), field.name)
        if not _is_nested(field.dataType):
            quick = F.get("flat", number + 1)
            token = F.when(~is_flat, token).when(~quick.isin("", "null"), quick)
        columns[f"token{number}"] = token
    return parsed.withColumns(columns)


def has_shape(text: Column, schema: StructType) -> Column:
    """`whole` for another schema."""
    return _is_whole(_parsed(text, _shape(schema)))


def is_json(text: Column) -> Column:
    """Whether the text is one JSON value of any kind."""
    return _is_whole(_parsed(text, StringType()), or_null=True)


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


def _flat(text: Column, schema: StructType) -> Column:
    """A short cut for the commonest record: an object with no nesting and no escapes.

    Gives "}" and then each field's token, or something else first if the record is not of that kind.
    """
    names = schema.names
    if (
        len(names) > _WIDEST_FLAT
        or any(_is_nested(field.dataType) for field in schema)
        or not all(re.fullmatch(_UNESCAPED, name) for name in names)
    ):
        return F.array(F.lit(""))
    colon = f'"{_SPACE}:{_SPACE}'
    known = [rf"\Q{name}\E{colon}({_SIMPLE})" for name in names]
    pair = f'"(?:{"|".join(known)}|{_UNESCAPED}+{colon}(?:{_SIMPLE})){_SPACE}'
    pairs = rf'(?:{pair}(?:,{_SPACE}(?=")|(?=\}})))++'
    record = rf"(?s)\A(?:{_SPACE}\{{{_SPACE}{pairs}(\}}(?={_SPACE}\z)))?+.*+"
    groups = [f"${number}" for number in (len(names) + 1, *range(1, len(names) + 1))]
    return F.split(F.regexp_replace(text, record, "\t".join(groups)), "\t")


def _parsed(text: Column, shape: DataType) -> Column:
    """Any record, by from_json, once each string and number has become the string of its token."""
    marked = F.regexp_replace(text, f'"({_INSIDE})("?+)', r'"\\"$1\\"$2')
    up_to_a_number = rf'\G((?:"{_INSIDE}"|[^"0-9-]++)*+)({_NUMBER})(?!{_SPACE}:)'
    marked = F.regexp_replace(marked, up_to_a_number, '$1"$2"')
    # from_json stops at the end of the first value, and would accept `{...}} junk`. No marked text
    # has the key "end", so that key comes second only if the record was exactly one value.
    wrapped = F.concat(F.lit('{"all":{"event":'), marked, F.lit(',"end":null}}'))
    outer = [StructField("all", MapType(StringType(), shape)), StructField("corrupt", StringType())]
    return F.from_json(wrapped, StructType(outer), _STRICT)


def _is_whole(parsed: Column, *, or_null: bool = False) -> Column:
    found = parsed["all"]
    is_one = parsed["corrupt"].isNull() & F.get(F.map_keys(found), 1).eqNullSafe("end")
    return is_one if or_null else is_one & F.get(F.map_values(found), 0).isNotNull()


def _shape(kind: DataType) -> DataType:
    """`kind`, with a token in place of each plain value."""
    if isinstance(kind, StructType):
        return StructType([StructField(f'"{f.name}"', _shape(f.dataType)) for f in kind])
    if isinstance(kind, ArrayType):
        return ArrayType(_shape(kind.elementType))
    if isinstance(kind, MapType):
        return MapType(StringType(), _shape(kind.valueType))
    return StringType()


def _is_nested(kind: DataType) -> bool:
    return isinstance(kind, StructType | ArrayType | MapType)
