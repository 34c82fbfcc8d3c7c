"""The pipeline's three steps. Each is DataFrame operations only, so no row passes through Python.

They share one shape of row. A usable record has an `event` and no `reason`. A dead letter has a
`reason`, and its `key` and `value` as they came. If a field did not fit, `detail` names it.
"""

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import StructType

from listenerlab.spark import fields


def parse(
    records: DataFrame, schema: str | StructType, key: str, sequence: str, time_unit: str = "s"
) -> DataFrame:
    """Turn each Kafka record into an event or a dead letter. No record is left out.

    `key`, `sequence` and any column that the schema marks NOT NULL must have a value. A number in a
    TIMESTAMP column counts `time_unit` since 1970: "s", "ms", "us" or "ns".
    """
    columns = StructType.fromDDL(schema) if isinstance(schema, str) else schema
    assert isinstance(columns, StructType)
    text = F.col("value").cast("string")
    rows = records.withColumn("read", fields.read(text, columns, (key, sequence), time_unit))
    dead = F.col("read.reason").isNotNull()
    return rows.select(
        F.when(~dead, F.col("read.event")).alias("event"),
        "read.reason",
        F.when(dead, F.col("key")).alias("key"),
        F.when(dead, F.col("value")).alias("value"),
        "partition",
        "offset",
        "read.detail",
    )


def drop_duplicates(rows: DataFrame, key: str, sequence: str, horizon: int) -> DataFrame:
    """Drop an event whose key and sequence were seen in the last `horizon` seconds.

    The clock is the job's own. A watermark on the event's time would drop late events as well.
    In a stream, current_timestamp() is the start of the batch. The checkpoint holds it, so a batch
    that is repeated after a crash has the same time, and is not late either.
    """
    identity = {
        "id_key": _field(key),
        "id_sequence": _field(sequence),
        # Dead letters have no key and no sequence. This keeps them from all counting as one.
        "id_dead": F.when(F.col("reason").isNotNull(), F.concat_ws(":", "partition", "offset")),
    }
    return (
        rows.withColumns({**identity, "batch_time": F.current_timestamp()})
        .withWatermark("batch_time", f"{horizon} seconds")
        .dropDuplicatesWithinWatermark(list(identity))
        .drop(*identity)
    )


def enrich(rows: DataFrame, table: DataFrame, join_on: str) -> DataFrame:
    """Add the column `lookup`: the row of `table` that has the event's value of `join_on`.

    It is null if there is none. `join_on` must be unique in `table`, or events would multiply.
    """
    others = [table[_quoted(name)] for name in table.columns if name != join_on]
    right = table.select(table[_quoted(join_on)].alias("match"), F.struct(*others).alias("lookup"))
    return rows.join(F.broadcast(right), _field(join_on) == F.col("match"), "left").drop("match")


def _field(name: str) -> Column:
    return F.col("event").getField(name)


def _quoted(name: str) -> str:
    return f"`{name.replace('`', '``')}`"
