"""Each chapter's time, and the most memory that its containers hold."""

import subprocess
import sys
import time
from tempfile import TemporaryFile

from harness import Figure, lab_mebibytes

from listenerlab.book import chapters
from listenerlab.stack import engine

# Seconds and GiB. Three chapters run more than the others do.
USUAL = (120, 3)
TARGETS = {"11e-kubernetes": (240, 2), "14-spark-cluster": (120, 5), "15-two-databases": (240, 3)}


def measure(path):
    command = [sys.executable, "-m", "pytest", "--quiet", "--nbmake", path]
    running, started, peak = engine.require(), time.perf_counter(), 0
    with TemporaryFile("w+") as log, subprocess.Popen(command, stdout=log) as chapter:
        while chapter.poll() is None:
            peak = max(peak, lab_mebibytes(running))
            time.sleep(2)
        log.seek(0)
        assert chapter.returncode == 0, f"{path.name} failed:\n{log.read()}"
    longest, limit = TARGETS.get(path.stem, USUAL)
    yield Figure(path.stem, time.perf_counter() - started, "s", at_most=longest)
    yield Figure("  its containers", peak, "MiB", at_most=limit * 1024)


def run():
    for path in chapters.notebooks():
        if path.name[0].isdigit():
            yield from measure(path)
