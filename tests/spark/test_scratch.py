import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest

from listenerlab.spark import scratch

# The child stands where Java does: it inherits the descriptors, and writes after Python has gone.
RUN = """
import runpy, subprocess, sys
made = runpy.run_path(sys.argv[1])["Scratch"]()
late = 'cat; sleep 0.2; mkdir -p "$0/late"; echo written'
child = subprocess.Popen(["sh", "-c", late, made.path], stdin=subprocess.PIPE, pass_fds=made.held)
print("ready", flush=True)
sys.stdin.read()
"""


def wait_until_empty(folder):
    deadline = time.monotonic() + 20
    while (left := list(folder.iterdir())) and time.monotonic() < deadline:
        time.sleep(0.02)
    return left == []


@pytest.mark.parametrize(
    ("send", "number"),
    [
        (os.kill, 0),
        (os.kill, signal.SIGTERM),
        (os.kill, signal.SIGKILL),
        (os.killpg, signal.SIGKILL),
    ],
)
def test_the_folder_goes_however_the_run_ends(tmp_path, send, number):
    with subprocess.Popen(
        [sys.executable, "-c", RUN, scratch.__file__],
        env=os.environ | {"TMPDIR": str(tmp_path)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        start_new_session=True,
    ) as run:
        assert run.stdout.readline() == b"ready\n" and list(tmp_path.iterdir())
        send(run.pid, number)
        run.communicate(timeout=20)
    assert wait_until_empty(tmp_path)


def test_the_next_run_removes_only_what_is_surely_abandoned(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    live = scratch.Scratch()
    for name in ("listenerlab-spark-dead", "listenerlab-spark-unmarked", "precious"):
        (tmp_path / name).mkdir()
        (tmp_path / name / ("spark.log" if "unmarked" in name else "in-use")).touch()
    (tmp_path / "listenerlab-spark-link").symlink_to("precious")
    before = set(tmp_path.rglob("*"))
    second = scratch.Scratch()
    gone = {path.relative_to(tmp_path).parts[0] for path in before - set(tmp_path.rglob("*"))}
    assert gone == {"listenerlab-spark-dead"}
    live.release()
    second.release()


def test_spark_keeps_its_files_there(spark):
    folder = spark._jvm.java.lang.System.getProperty("java.io.tmpdir")
    assert Path(folder, "in-use").exists()
