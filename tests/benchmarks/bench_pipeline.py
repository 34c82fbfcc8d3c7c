"""The pipeline beside a bare copy in the same Spark, and beside a plain Python loop.

All read the same topic from the three TLS brokers, and write Parquet. Spark is started and warmed
up first, and each figure is one run. The loop forgets its duplicates if it crashes; Spark does not.
"""

import json
import os
import shutil
import tempfile
import threading
import time
from collections import deque
from datetime import datetime
from pathlib import Path

import psutil
import pyarrow as pa
import pyarrow.parquet as pq
from confluent_kafka import OFFSET_BEGINNING, Consumer, TopicPartition
from harness import Figure, seconds

from listenerlab import Stack
from listenerlab.spark import Pipeline, start_spark, steps
from listenerlab.spark.changes import SCHEMA, changes, send
from listenerlab.spark.report import Counts

BOOTSTRAP = "localhost:19092,localhost:29092,localhost:30092"
WARM_UP, SMALL, LARGE = 300_000, 1_000_000, 10_000_000
REGIONS = {f"a{n}": f"region-{n % 7}" for n in range(10_000)}
COLUMNS = "account seq pence event_time region reason value partition offset"


def stream(spark, job, transform):
    """The job's own source and the same sink, with `transform` between them."""
    records = spark.readStream.format("kafka").options(**job._source_options()).load()
    writer = transform(records).writeStream.option("checkpointLocation", f"{job.out}/checkpoint")
    query = writer.trigger(availableNow=True).start(f"{job.out}/rows", format="parquet")
    assert query.awaitTermination(1800)
    return sum(batch.numInputRows for batch in query.recentProgress)


def python_loop(job, size):
    """The same job as one would write it by hand: batched reads, a set, and Arrow's writer."""
    Path(job.out).mkdir()
    settings = {"bootstrap.servers": BOOTSTRAP, "group.id": "loop", "enable.auto.commit": False}
    # The default pauses fetching for a second whenever the client's queue is full.
    consumer = Consumer({**settings, "fetch.queue.backoff.ms": 10, **job.settings})
    consumer.assign([TopicPartition(job.topic, n, OFFSET_BEGINNING) for n in range(3)])
    seen, generations, read, written, dead = set(), deque(), 0, 0, 0
    while read < size:
        rows, fresh, goal = [], [], min(size, read + 100_000)
        while read < goal:
            messages = consumer.consume(min(10_000, goal - read), timeout=30)
            assert messages, "The topic ran dry."
            read += len(messages)
            for message in messages:
                place = (message.partition(), message.offset())
                try:
                    event = json.loads(message.value().decode())
                    account, seq, pence = event["account"], event["seq"], event["pence"]
                    if type(seq) is not int or type(pence) is not int:
                        raise TypeError
                    when = datetime.fromisoformat(event["event_time"])
                except (ValueError, KeyError, TypeError, AttributeError) as error:
                    rows.append((*[None] * 5, type(error).__name__, message.value(), *place))
                    dead += 1
                    continue
                if (identity := (account, seq)) not in seen:
                    seen.add(identity)
                    fresh.append(identity)
                    rows.append((*identity, pence, when, REGIONS.get(account), None, None, *place))
        table = pa.table(list(map(pa.array, zip(*rows, strict=True))), COLUMNS.split())
        pq.write_table(table, f"{job.out}/partial")
        os.replace(f"{job.out}/partial", f"{job.out}/{read}.parquet")  # noqa: PTH105
        written += len(fresh)
        generations.append((time.monotonic(), fresh))
        while generations[0][0] < time.monotonic() - job.horizon:
            seen.difference_update(generations.popleft()[1])
    consumer.close()
    return Counts(read, written, read - written - dead, dead)


def peak_mebibytes(spark, work):
    """The most memory that Spark's Java process holds during `work`, RocksDB's included."""
    java, samples, done = (
        psutil.Process(spark.sparkContext._gateway.proc.pid),
        [],
        threading.Event(),
    )

    def sample():
        while not done.wait(0.25):
            samples.append(java.memory_info().rss)

    threading.Thread(target=sample, daemon=True).start()
    try:
        return work(), max(samples) / 2**20
    finally:
        done.set()


def live_heap_mebibytes(spark):
    """What Java still needs. The rest of its heap is garbage, until it runs short of room."""
    memory = spark._jvm.java.lang.management.ManagementFactory.getMemoryMXBean()
    memory.gc()
    time.sleep(1)  # Spark lets a batch's broadcast go only after a collection has found it unused.
    memory.gc()
    return memory.getHeapMemoryUsage().getUsed() / 2**20


def measure(spark, job, size, *more):
    """The seconds that each way takes, once it is seen to have done the work, and the memory."""
    table = spark.read.csv(str(job.lookup), header=True)

    def enriched(schema):
        def transform(records):
            return steps.enrich(steps.parse(records, schema, "account", "seq"), table, "account")

        return lambda: stream(spark, job, transform)

    ways = {
        "copy": lambda: stream(spark, job, lambda records: records),
        "enrich": enriched(SCHEMA),
        "pipeline": lambda: peak_mebibytes(spark, lambda: job.run(spark)),
        "loop": lambda: python_loop(job, size),
        # One nested column keeps every record from the shortcut for flat objects.
        "nested": enriched(f"{SCHEMA}, tags ARRAY<STRING>"),
    }
    took, did, heap = {}, {}, {}
    for name in ("copy", "enrich", "pipeline", *more):
        took[name] = seconds(lambda name=name: did.update({name: ways[name]()}))
        heap[name] = live_heap_mebibytes(spark)
        shutil.rmtree(job.out)
    counts, memory = did["pipeline"]
    assert did["copy"] == did["enrich"] == did.get("nested", size) == counts.read == size
    assert did.get("loop", counts) == counts
    return took, {"process at its peak": memory, "live heap afterwards": heap["pipeline"]}


def run():
    stack = Stack("ssl")
    for broker in ("kafka1", "kafka2", "kafka3"):
        # The lab's quick-start JVM encrypts slowly, which would hold back the bare copy most.
        stack.set(broker, restart=False, KAFKA_JVM_PERFORMANCE_OPTS="-XX:+UseSerialGC")
    with stack, tempfile.TemporaryDirectory() as scratch:
        tls = {
            "security.protocol": "SSL",
            "ssl.ca.pem": stack.read("app", "/trust/ca.pem").decode(),
        }
        lookup, out = Path(scratch, "accounts.csv"), Path(scratch, "out")
        lookup.write_text("account,region\n" + "".join(f"{a},{r}\n" for a, r in REGIONS.items()))
        spark, results = start_spark(conf={"spark.driver.memory": "2g"}), []
        # The first round is for the JIT compilers, Kafka's and Spark's.
        for size, more in ((WARM_UP, []), (SMALL, ["loop"]), (LARGE, ["nested"])):
            job = Pipeline(BOOTSTRAP, f"events-{size}", out, lookup=lookup, settings=tls)
            producer = {"bootstrap.servers": BOOTSTRAP, "compression.type": "lz4", **tls}
            send(changes(size, accounts=len(REGIONS)), job.topic, producer)
            results.append(measure(spark, job, size, *more))
        spark.stop()

    _, (small, little), (large, much) = results
    for size, took, name, work, other, target in (
        (SMALL, small, "pipeline", "the whole pipeline", "loop", 1.5),
        (LARGE, large, "enrich", "parse and enrich", "copy", 0.5),
        (LARGE, large, "nested", "the same with a nested schema", "copy", None),
    ):
        rate, its_rate = (size / took[each] / 1000 for each in (name, other))
        baseline = {"loop": "a Python loop", "copy": "a bare copy"}[other]
        work = f"{size:,} events, {work}"
        yield Figure(work, rate, "thousand/s", its_rate, baseline, at_least=target)
    times = (large["pipeline"], "s", small["pipeline"], "a tenth")
    yield Figure("ten times the events", *times, at_most=7.9)
    for part in much:
        yield Figure(f"  the driver's {part}", much[part], "MiB", little[part], "a tenth", 1.1)
