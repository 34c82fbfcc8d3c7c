"""The pipeline on a disk that really fills, at every point of a first run."""

import json
import os
import subprocess
import sys

import pytest

from listenerlab import Stack
from listenerlab.spark.changes import Change, send

pytestmark = [
    pytest.mark.lab,
    pytest.mark.thorough,
    pytest.mark.timeout(900),
    pytest.mark.skipif(os.geteuid() != 0, reason="only root can mount a small disk"),
]

# Java has to see the mounts, so the whole job runs in a process that has mounts of its own.
FILL_AND_CARRY_ON = """
import itertools, json, subprocess, sys
from pathlib import Path
from listenerlab.errors import DiskFull
from listenerlab.spark import Pipeline, read_rows, start_spark

spark = start_spark("local[2]", {"spark.sql.shuffle.partitions": "2"})
for pages in itertools.count(1):
    disk = Path(sys.argv[1], str(pages))
    disk.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={pages * 4}k", "none", disk], check=True)
    job = Pipeline("localhost:9092", "t", disk / "out")
    try:
        job.run(spark)
        break
    except DiskFull as error:
        said = str(error)
    subprocess.run(["mount", "-o", "remount,size=10m", disk], check=True)
    job.run(spark)
    offsets = sorted(read_rows(job.out)["offset"].to_pylist())
    print(json.dumps({"names_it": str(job.out) in said, "offsets": offsets}), flush=True)
"""


def test_a_full_disk_is_named_and_the_same_run_then_carries_on(tmp_path):
    events = [json.dumps({"account": "a", "seq": n}).encode() for n in (1, 2, 1, 3)]
    with Stack("three-listeners"):
        records = [Change("a", event, "new", None) for event in events]
        send(records, "t", {"bootstrap.servers": "localhost:9092"})
        command = ["unshare", "--mount", sys.executable, "-c", FILL_AND_CARRY_ON, tmp_path]
        done = subprocess.run(command, capture_output=True, text=True, timeout=800)
    assert done.returncode == 0, done.stdout + done.stderr[-3000:]
    runs = [json.loads(line) for line in done.stdout.splitlines()]
    assert len(runs) > 10
    assert runs == [{"names_it": True, "offsets": [0, 1, 3]}] * len(runs)
