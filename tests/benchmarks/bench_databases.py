"""From a commit in A until the row can be seen in B, and how many rows a second each order takes.

Both times are PostgreSQL's own commit timestamps, and both databases have the same clock. So a
row's delay covers Debezium, Kafka, Spark and B's transaction, and no polling of ours.
"""

import statistics
from contextlib import contextmanager

from harness import Figure

import replication
from listenerlab import Stack
from listenerlab.lessons.databases import rows, value

RATE, ROWS_A_COMMIT, WARM_UP, SECONDS, BURST = 1000, 10, 20, 30, 60_000
INSERT = f"""INSERT INTO payments (account, amount)
SELECT 'a' || n, n FROM generate_series(1, {ROWS_A_COMMIT}) AS n;"""
# The same source, cluster and JDBC writer, with no parsing, no join, no trigger and no index.
BARE = """
import os, sys
from pyspark.sql import SparkSession
bootstrap, ca, topic, url, checkpoint = sys.argv[1:]
login = {"user": os.environ["DB_USER"], "password": os.environ["DB_PASSWORD"],
         "driver": "org.postgresql.Driver"}
(SparkSession.builder.getOrCreate().readStream.format("kafka")
 .option("kafka.bootstrap.servers", bootstrap).option("kafka.security.protocol", "SSL")
 .option("kafka.ssl.truststore.type", "PEM").option("kafka.ssl.truststore.location", ca)
 .option("subscribe", topic).load().selectExpr("CAST(value AS STRING)")
 .writeStream.option("checkpointLocation", checkpoint)
 .foreachBatch(lambda batch, _: batch.write.jdbc(url, "bare", "append", login))
 .start().awaitTermination())
"""
IDS = {"payments": "id", "bare": "(value::json #>> '{after,id}')::bigint"}


@contextmanager
def running(stack, name, script, table):
    """Yields a function that runs pgbench, and gives each row's commit times in A and in B."""

    def count():
        return value(stack, "db-b", f"SELECT count(*) FROM {table}", name)

    def commits(place, database, table, after):
        at = "extract(epoch FROM pg_xact_commit_timestamp(xmin))"
        query = f"SELECT {IDS[table]} AS id, {at} AS at FROM {table} WHERE {IDS[table]} > {after}"
        return {row["id"]: row["at"] for row in rows(stack, place, query, database)}

    def load(options):
        last, before = value(stack, "db-a", "SELECT max(id) FROM payments"), count()
        stack.run("db-a", f"pgbench -n --client 4 -f /insert.sql {options}", timeout=300).check()
        added = value(stack, "db-a", f"SELECT count(*) FROM payments WHERE id > {last}")
        stack.wait_until("B to catch up", lambda: count() >= before + added, 300)
        in_a, in_b = (
            commits("db-a", "postgres", "payments", last),
            commits("db-b", name, table, last),
        )
        assert in_a.keys() == in_b.keys()
        return [(in_a[key], in_b[key]) for key in in_a]

    job = replication.submit(stack, name, script)
    try:
        if table == "bare":  # It starts at the end of the topic, which its first batch notes.
            noted = f"test -f /checkpoints{script}/{name}/commits/0"
            stack.wait_until("the first batch", lambda: stack.run("driver", noted).ok, 240)
        else:
            in_a = value(stack, "db-a", "SELECT count(*) FROM payments")
            stack.wait_until("the snapshot", lambda: count() == in_a, 240)
        load(steadily(WARM_UP))
        yield load
    finally:
        job.stop()


def steadily(seconds):
    return f"--rate {RATE // ROWS_A_COMMIT} --time {seconds}"


def p95(times):
    return statistics.quantiles([b - a for a, b in times], n=20)[-1]


def offered(times):
    return len(times) / (max(a for a, _ in times) - min(a for a, _ in times))


def throughput(load):
    """Rows a second, from A's first commit of a burst until B's last."""
    times = load(f"--transactions {BURST // ROWS_A_COMMIT // 4}")
    return len(times) / (max(b for _, b in times) - min(a for a, _ in times)), offered(times)


def run():
    steady, burst = {}, {}
    with Stack("two-databases") as stack:
        replication.prepare(stack)
        stack.write("db-a", "/insert.sql", INSERT)
        stack.write("driver", "/bare.py", BARE)
        replication.psql(stack, "db-b", "CREATE TABLE bare (value text)", "by_key")

        def measure(title, *job):
            with running(stack, *job) as load:
                steady[title], burst[title] = load(steadily(SECONDS)), throughput(load)

        replication.add_connector(stack, "by_key")
        measure("four partitions", "by_key", "/replicate.py", "payments")
        measure("the bare copy", "by_key", "/bare.py", "bare")
        # One connector at a time, and no long snapshot for the second.
        stack.run("connect", "curl -sSf -X DELETE connect:8083/connectors/by_key").check()
        replication.psql(stack, "db-a", "TRUNCATE payments;" + INSERT)
        replication.add_connector(stack, "in_order")
        measure("one partition", "in_order", "/replicate.py", "payments")

    bare = p95(steady["the bare copy"])
    for title, target in (("four partitions", 3), ("one partition", None)):
        work = f"Commit in A until commit in B, 95th percentile, {title}"
        yield Figure(work, p95(steady[title]), "s", bare, "a bare copy of four", at_most=target)
    for title, times in steady.items():
        yield Figure(f"  A's real rate, {title}", offered(times), "rows/s", at_least=0.9 * RATE)
    for title, (through, written) in burst.items():
        work = f"A burst of {BURST:,} rows from A to B, {title}"
        yield Figure(work, through, "rows/s", written, "A wrote them at")
