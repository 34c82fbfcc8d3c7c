"""One streaming query from a Kafka topic to a folder: parse, drop duplicates, enrich, write."""

import re
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from functools import partial
from pathlib import Path

import pyarrow.parquet
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.streaming.query import StreamingQuery

from listenerlab.errors import BadInput, LabError
from listenerlab.kafka.bootstrap import parse_bootstrap
from listenerlab.spark import changes, client, columns, growth, steps
from listenerlab.spark.failures import translated
from listenerlab.spark.folder import Folder
from listenerlab.spark.report import Batch, Counts, batch_of, counted
from listenerlab.spark.session import CORES, start_spark
from listenerlab.spark.values import TIME_UNITS

_STATE = "spark.sql.streaming.stateStore"
_SETTINGS = {
    # The default store keeps every remembered event on the Java heap.
    f"{_STATE}.providerClass": (
        "org.apache.spark.sql.execution.streaming.state.RocksDBStateStoreProvider"
    ),
    f"{_STATE}.rocksdb.changelogCheckpointing.enabled": "true",
    # With the default of 64, each store's memory goes on growing for millions of events.
    f"{_STATE}.rocksdb.writeBufferSizeMB": "16",
    # Counting the store's rows costs a second look-up for each event.
    f"{_STATE}.rocksdb.trackTotalNumberOfRows": "false",
    # Old state can wait for the next real batch, and need not have an empty one to itself.
    "spark.sql.streaming.noDataMicroBatches.enabled": "false",
    "spark.sql.streaming.stopTimeout": "60s",
    "spark.sql.session.timeZone": "UTC",
    # Java does not compile a longer method, and a wide schema would make one.
    "spark.sql.codegen.hugeMethodLimit": "8000",
    "spark.sql.parquet.outputTimestampType": "TIMESTAMP_MICROS",
    "spark.sql.redaction.options.regex": "(?i)url|jaas|keystore",
}
_ATTEMPT = 10
_EXECUTORS_PATIENCE = 120


@dataclass(frozen=True)
class Pipeline:
    """Copies JSON events from `topic` to Parquet in the folder `out`, each exactly once::

        Pipeline("localhost:9092", "payments", "out", lookup="accounts.csv").run()

    Two events are the same if they agree in `key` and `sequence`. A copy is dropped if it is read
    within `horizon` seconds of the first. `lookup` is a CSV or Parquet file, joined on the column
    `join_on`, or else on `key`. `settings` are client settings, in librdkafka's or Java's spelling.
    `timeout` is how many seconds a Kafka client waits for a broker. A number in a TIMESTAMP column
    counts `time_unit` since 1970, which is "s", "ms", "us" or "ns".
    """

    bootstrap: str
    topic: str
    out: str | Path
    _: KW_ONLY
    schema: str = changes.SCHEMA
    key: str = "account"
    sequence: str = "seq"
    lookup: str | Path | None = None
    join_on: str | None = None
    settings: Mapping[str, str] = field(default_factory=dict, repr=False)
    horizon: int = 600
    batch_size: int = 2_000_000  # Spark scans all of its state after each batch.
    timeout: int = 30
    time_unit: str = "s"

    def __post_init__(self) -> None:
        parse_bootstrap(self.bootstrap)
        if not re.fullmatch(r"[A-Za-z0-9._-]{1,249}", self.topic):
            raise BadInput(
                f"{self.topic!r} is not the name of one topic.",
                "A name has letters, digits, dots, hyphens and underscores. Run one job a topic.",
            )
        for name, most in {"horizon": 10**9, "batch_size": 10**9, "timeout": 3600}.items():
            if not isinstance(value := getattr(self, name), int) or not 0 < value <= most:
                raise BadInput(
                    f"The {name.replace('_', ' ')} cannot be {value!r}.",
                    f"Give a whole number from 1 to {most:,}.",
                )
        if self.time_unit not in TIME_UNITS:
            raise BadInput(
                f"The time unit cannot be {self.time_unit!r}.",
                f"Give one of: {', '.join(TIME_UNITS)}.",
            )
        if self.join_on and not self.lookup:
            raise BadInput("There is a column to join on, but no lookup table.", "Name the table.")

    def run(
        self,
        spark: SparkSession | Callable[[], SparkSession] = start_spark,
        *,
        follow: bool = False,
        on_batch: Callable[[Batch], object] | None = None,
        stop: threading.Event | None = None,
    ) -> Counts:
        """Read what is new since the last run, and return this run's counts.

        `spark` is a session, or a function that starts one once the listeners have been checked.
        With `follow`, it waits for more records until `stop` is set or it is interrupted.
        """
        with translated(self.settings, self.out):
            folder, options = Folder(self.out), self._source_options()
            join_on = (self.join_on or self.key) if self.lookup else None
            table = join_on and columns.read_lookup(Path(self.lookup or "").expanduser(), join_on)
            client.check_listeners(self.bootstrap, self.settings)
            with folder.locked():
                session = _own_session(spark if isinstance(spark, SparkSession) else spark())
                rows = self._prepare(session, folder, options, join_on, table)
                writer = rows.writeStream.option("checkpointLocation", str(folder.checkpoint))
                if not follow:
                    writer = writer.trigger(availableNow=True)
                query = writer.start(str(folder.rows), format="parquet")
                counts = _watch(query, on_batch, stop or threading.Event())
                folder.set_orphans_aside()
                return counts

    def _source_options(self) -> dict[str, str]:
        # A call that the driver has addressed to a dead leader waits out its whole timeout.
        # Only the next attempt finds the new leader, so many short ones beat one long one.
        attempt = min(self.timeout, _ATTEMPT)
        java = {
            "max.poll.records": "10000",
            **client.java_settings(self.settings),
            "bootstrap.servers": ",".join(map(str, parse_bootstrap(self.bootstrap))),
        }
        # The admin client refuses a call that is shorter than one request.
        call = java.get("default.api.timeout.ms", "")
        request = min(attempt * 1000, int(call)) if call.isdecimal() else attempt * 1000
        java.setdefault("request.timeout.ms", str(request))
        java.setdefault("default.api.timeout.ms", java["request.timeout.ms"])
        # Or the records of an aborted transaction would be copied too.
        java.setdefault("isolation.level", "read_committed")
        return {
            **{f"kafka.{key}": value for key, value in java.items()},
            "subscribe": self.topic,
            "startingOffsets": "earliest",
            "maxOffsetsPerTrigger": str(self.batch_size),
            "fetchOffset.numRetries": str(self.timeout // attempt + 1),
            "kafkaConsumer.pollTimeoutMs": str(self.timeout * 1000),
        }

    def _prepare(
        self,
        spark: SparkSession,
        folder: Folder,
        options: Mapping[str, str],
        join_on: str | None,
        table: pyarrow.Table,
    ) -> DataFrame:
        """Make every check that needs Spark, claim the folder, and plan the query."""
        named = {"key": self.key, "sequence": self.sequence, "join column": join_on or self.key}
        schema = columns.checked_schema(self.schema, named)
        if join_on:
            table = columns.keyed(table, join_on, schema[join_on].dataType)
        java = {k.removeprefix("kafka."): v for k, v in options.items() if k.startswith("kafka.")}
        facts = {
            **client.identify(spark, java, self.topic),
            "schema": growth.described(schema),
            "key": self.key,
            "sequence": self.sequence,
            "join_on": join_on,
            "lookup_columns": join_on and sorted(f"{f.name} {f.type}" for f in table.schema),
        }
        # Planned first, so that a schema which cannot be used is never recorded.
        records = spark.readStream.format("kafka").options(**options).load()
        rows = steps.parse(records, schema, self.key, self.sequence, self.time_unit)
        rows = steps.drop_duplicates(rows, self.key, self.sequence, self.horizon)
        folder.claim(facts, partial(growth.has_grown_from, schema))
        folder.check_clock(self.horizon)
        if not folder.remembers_events():
            # A full disk can leave half a first note, and Spark would refuse the folder for good.
            spark.conf.set("spark.sql.streaming.verifyCheckpointDirectoryEmptyOnStart", "false")
        if not str(spark.sparkContext.master).startswith("local"):
            _check_executors(spark, folder)

        if join_on:
            # Spark reads the table again for each batch. This copy cannot change under it.
            pyarrow.parquet.write_table(
                table, folder.lookup, coerce_timestamps="us", allow_truncated_timestamps=True
            )
            rows = steps.enrich(rows, spark.read.parquet(str(folder.lookup)), join_on)
        return counted(rows)


def _own_session(spark: SparkSession) -> SparkSession:
    """A session on the same Spark, so that our settings do not leak into the caller's."""
    session = spark.newSession()
    given = spark.sparkContext.getConf()
    # The default of 200 would open 200 state stores for each batch.
    stores = spark.sparkContext.defaultParallelism
    if str(spark.sparkContext.master).startswith("local"):
        stores = min(stores, CORES)
    partitions = {"spark.sql.shuffle.partitions": str(stores)}
    for name, value in (_SETTINGS | partitions).items():
        if not given.contains(name):
            session.conf.set(name, value)
    return session


def _check_executors(spark: SparkSession, folder: Folder) -> None:
    """A job with no executors waits for ever, and one with no shared folder loses its output."""
    tag = f"listenerlab-{id(folder)}"
    context = spark.sparkContext
    timer = threading.Timer(_EXECUTORS_PATIENCE, context.cancelJobsWithTag, [tag])
    context.addJobTag(tag)
    timer.start()
    try:
        spark.read.text(str(folder.manifest)).first()
    except Exception as error:
        if timer.finished.is_set() or "cancelled" in str(error):
            raise LabError(
                f"{context.master} gave this job no executor in {_EXECUTORS_PATIENCE} s.",
                "Check that it has workers with free cores and memory, which can reach the driver.",
            ) from None
        if "FILE_NOT_EXIST" not in str(error) and "FileNotFound" not in str(error):
            raise
        raise BadInput(
            f"An executor cannot see {folder.path}.",
            "The output folder must be shared, and mounted at the same path on every machine.",
        ) from None
    finally:
        timer.cancel()
        context.removeJobTag(tag)


def _watch(
    query: StreamingQuery, on_batch: Callable[[Batch], object] | None, stop: threading.Event
) -> Counts:
    """Report each batch until the query ends. Whatever happens, it is stopped afterwards."""
    total, reported = Counts(), -1
    try:
        while True:
            time.sleep(0.1)  # Not stop.wait(): a signal handler that sets it could deadlock.
            if stop.is_set():
                query.stop()
            active = query.isActive
            latest = query.lastProgress
            if latest and (latest.batchId > reported or not active):
                for progress in query.recentProgress:
                    # An idle query reports too, under the number of the batch to come.
                    if progress.batchId > reported and "addBatch" in progress.durationMs:
                        batch, reported = batch_of(progress), progress.batchId
                        total += batch.counts
                        if on_batch:
                            on_batch(batch)
            if not active:
                query.awaitTermination()  # Returns at once, or raises what ended the query.
                return total
    finally:
        query.stop()
