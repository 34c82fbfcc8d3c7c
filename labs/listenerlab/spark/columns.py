"""The reader's schema and lookup table, checked before a record is read."""

from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
from pyspark.errors import PySparkException
from pyspark.sql.types import AtomicType, DataType, IntegralType, StringType, StructType

from listenerlab.errors import BadInput
from listenerlab.spark.lookup import read_table

_SCHEMA_FORM = (
    'Write it as in SQL: "customer STRING, seq BIGINT, total DECIMAL(9,2)". '
    "Put `backticks` around a name that holds a space or a dot."
)


def checked_schema(ddl: str, named: Mapping[str, str]) -> StructType:
    """The schema, if it has each of the `named` columns. Spark must be running."""
    try:
        schema = StructType.fromDDL(ddl)
    except PySparkException as error:
        said = str(error).strip().splitlines()[0]
        raise BadInput(f"Spark cannot read the schema: {said}", _SCHEMA_FORM) from None
    if not isinstance(schema, StructType) or not schema.fields:
        raise BadInput("The schema names no columns.", _SCHEMA_FORM)
    _check_distinct(schema.names, "The schema")
    for role, name in named.items():
        if name not in schema.names:
            raise BadInput(
                f"The schema has no column {name!r}, which is given as the {role}.",
                f"Choose one of: {', '.join(schema.names)}.",
            )
        if not isinstance(schema[name].dataType, AtomicType):
            raise BadInput(
                f"The {role} {name!r} is {schema[name].dataType.simpleString()}.",
                "Choose a column that holds one plain value.",
            )
    return schema


def read_lookup(path: Path, join_on: str) -> pa.Table:
    """A CSV or Parquet file. A CSV's values stay text, so that 007 does not become 7."""
    table = read_table(path, join_on)
    names = table.column_names
    _check_distinct(names, str(path))
    if join_on not in names or len(names) < 2:
        raise BadInput(
            f"{path} needs the column {join_on!r} and at least one more. It has {names}.",
            "The column to join on must have the same name there as in the schema.",
        )
    return table


def keyed(table: pa.Table, join_on: str, kind: DataType) -> pa.Table:
    """`table` with `join_on` in the event's own type, once every row has a value of its own."""
    if not isinstance(kind, StringType | IntegralType):
        raise BadInput(
            f"Cannot join on {join_on!r}, which is {kind.simpleString()}.",
            "Join on text or on a whole number.",
        )
    try:
        keys = table[join_on].cast(pa.string() if isinstance(kind, StringType) else pa.int64())
    except pa.ArrowException as error:
        raise BadInput(
            f"The lookup table's {join_on!r} is not {kind.simpleString()}: {error}",
            "Correct the table, or the column's type in the schema.",
        ) from None
    if keys.null_count:
        row = pc.index(keys.is_null(), True).as_py() + 1
        raise BadInput(
            f"Row {row} of the lookup table has no {join_on!r}.", "Fill it in or remove the row."
        )
    counts = keys.value_counts()
    if repeated := counts.filter(pc.greater(counts.field("counts"), 1)):
        value, count = repeated[0].as_py().values()
        raise BadInput(
            f"The lookup table has {count} rows whose {join_on!r} is {value!r}, so the join would "
            f"write each such event {count} times.",
            "Keep one row for each value.",
        )
    return table.set_column(table.column_names.index(join_on), join_on, keys)


def _check_distinct(names: Iterable[str], whose: str) -> None:
    for name, count in Counter(name.lower() for name in names).items():
        if count > 1 or not name:
            fault = f"{count} columns called {name!r}" if name else "a column with no name"
            raise BadInput(
                f"{whose} has {fault}.", "Give each its own name. Spark and SQLite ignore case."
            )
