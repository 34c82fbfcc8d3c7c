import json
import sqlite3
from contextlib import closing

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from listenerlab.spark import start_spark
from listenerlab.spark.folder import Folder

FACTS = {
    "cluster_id": "cluster-1",
    "topic": "payments",
    "topic_id": "topic-1",
    "schema": "account string, seq bigint",
    "key": "account",
    "sequence": "seq",
    "join_on": None,
    "lookup_columns": None,
}


@pytest.fixture(scope="session")
def spark():
    # These jobs are too short for the optimising compiler to pay.
    quick = {"spark.driver.defaultJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"}
    session = start_spark("local[2]", {"spark.sql.shuffle.partitions": "2", **quick})
    yield session
    session.stop()


@pytest.fixture
def db(tmp_path):
    with closing(sqlite3.connect(tmp_path / "b.db", isolation_level=None)) as connection:
        yield connection


@pytest.fixture
def facts():
    return dict(FACTS)


@pytest.fixture
def folder(tmp_path):
    """An output folder that has been claimed, and has no batches yet."""
    made = Folder(tmp_path / "out")
    with made.locked():
        made.claim(FACTS)
    return made


@pytest.fixture
def add_batch(folder):
    """Adds a batch to `folder`, laid out as format 1 has it. Each argument is one file's rows."""
    listed = []

    def add(*files, time=None):
        number = len(list(folder.checkpoint.glob("offsets/*")))
        time = time or 1000 + number
        note = {"batchWatermarkMs": 0, "batchTimestampMs": time}
        paths = [folder.rows / f"part-{9 - n}-{99 - number}.parquet" for n in range(len(files))]
        entries = [json.dumps({"path": path.as_uri(), "action": "add"}) for path in paths]
        listed.extend(entries)
        compact = number % 10 == 9
        log = f"{number}.compact" if compact else number
        logs = {
            f"checkpoint/offsets/{number}": [json.dumps(note)],
            f"checkpoint/commits/{number}": [],
            f"rows/_spark_metadata/{log}": listed if compact else entries,
        }
        for name, lines in logs.items():
            (folder.path / name).parent.mkdir(parents=True, exist_ok=True)
            (folder.path / name).write_text("\n".join(["v1", *lines]))
        rows = [{"reason": None, "partition": 0, **row} for file in files for row in file]
        table = pa.Table.from_pylist(rows)
        table = table.append_column("batch_time", pa.array([time] * len(rows), pa.timestamp("ms")))
        for path, file in zip(paths, files, strict=True):
            pq.write_table(table[: len(file)], path)
            table = table[len(file) :]
        return paths

    return add
