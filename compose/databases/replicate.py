"""Applies Debezium's changes to database B, enriched and in order. See b.sql.

Arguments: BOOTSTRAP CA_FILE TOPIC JDBC_URL CHECKPOINT_FOLDER
Variables: DB_USER and DB_PASSWORD, on the driver
"""

import os
import sys
from pathlib import Path

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

COLUMNS = ["id", "account", "amount", "note", "paid_at"]
# Values stay text until B reads them, so Spark cannot round or shift one.
ENVELOPE = """op STRING, before MAP<STRING, STRING>, after MAP<STRING, STRING>,
    source STRUCT<lsn: BIGINT, ts_us: BIGINT>"""


def changes(records: DataFrame) -> DataFrame:
    """A row for each change. `problem` says why B must not apply it."""
    op, source = F.col("event.op"), F.col("event.source")
    row = F.when(op == "d", F.col("event.before")).otherwise(F.col("event.after"))
    names, values = F.sort_array(F.map_keys(row)), F.map_values(row)
    is_change = op.isin("r", "c", "u", "d") & source.lsn.isNotNull()
    left_out = F.array_contains(values, "__debezium_unavailable_value")
    problem = (
        F.when(op == "t", "the table was truncated in A")
        .when(~(is_change & row["id"].isNotNull()) | op.isNull(), "not a change")
        .when(names != F.lit(sorted(COLUMNS)), "the columns have changed in A")
        .when(left_out, "a long value is missing: set REPLICA IDENTITY FULL")
        # Debezium and PostgreSQL write such years in different ways.
        .when(row["paid_at"].rlike(r"^([+-]\d|0000)"), "paid_at is not in the years 1 to 9999")
    )
    good = F.col("problem").isNull()
    return (
        records.where("value IS NOT NULL")  # A tombstone only follows a delete.
        .withColumn("event", F.from_json(F.col("value").cast("string"), ENVELOPE))
        .withColumn("problem", problem)
        .select(
            *(F.when(good, row[name]).alias(name) for name in COLUMNS),
            F.when(good, op).alias("op"),
            source.lsn.alias("lsn"),
            F.timestamp_micros(F.when(good, source.ts_us)).alias("committed_at"),
            "problem",
            F.concat_ws(":", "topic", "partition", "offset").alias("origin"),
            F.when(~good, F.col("value")).alias("record"),
        )
    )


def main(bootstrap: str, ca: str, topic: str, url: str, checkpoint: str) -> None:
    spark = SparkSession.builder.appName(f"replicate {topic}").getOrCreate()
    login = {
        "user": os.environ["DB_USER"],
        "password": os.environ["DB_PASSWORD"],
        "driver": "org.postgresql.Driver",
        "stringtype": "unspecified",  # B reads text as its column's type.
    }
    accounts = spark.read.jdbc(url, "accounts", properties=login)

    def write(batch: DataFrame, _: int) -> None:
        # A broadcast join needs no shuffle. So each Kafka partition stays one
        # task, which writes its rows in order and in one transaction.
        enriched = changes(batch).join(F.broadcast(accounts), "account", "left")
        enriched.write.jdbc(url, "inbox", mode="append", properties=login)

    records = (
        spark.readStream.format("kafka")
        .option("kafka.bootstrap.servers", bootstrap)
        .option("kafka.security.protocol", "SSL")
        .option("kafka.ssl.truststore.type", "PEM")
        # The certificate itself, so that the executors need no file.
        .option("kafka.ssl.truststore.certificates", Path(ca).read_text())
        # If no known broker answers, go back to the bootstrap addresses.
        .option("kafka.metadata.recovery.strategy", "rebootstrap")
        .option("subscribe", topic)
        .option("startingOffsets", "earliest")
        .option("maxOffsetsPerTrigger", 100_000)
        .load()
    )
    stream = records.writeStream.option("checkpointLocation", checkpoint)
    stream.foreachBatch(write).start().awaitTermination()


if __name__ == "__main__":
    main(*sys.argv[1:])
