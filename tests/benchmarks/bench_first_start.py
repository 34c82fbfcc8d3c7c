"""`./run start` from empty caches until chapter 1's brokers answer, beside the first release."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from harness import Figure

import first_reader
import installing
from listenerlab.stack import namespace
from listenerlab.stack.paths import ROOT

RELEASE = "4a2f773"
CELL = "from listenerlab import Stack; Stack('two-brokers').up()"


def released(target):
    installing.call("git", "clone", "--quiet", "--no-checkout", ROOT, target)
    installing.call("git", "checkout", "--quiet", RELEASE, cwd=target)
    shutil.rmtree(target / ".git")


def first_start(make_clone):
    """Seconds, and gigabytes of disk: the clone, its caches and its engine's data."""
    name = f"first{secrets.token_hex(3)}"
    with tempfile.TemporaryDirectory() as scratch:
        clone = Path(scratch, "clone")
        make_clone(clone)
        environment = {
            **os.environ,
            "PYTHON": sys._base_executable,
            "LISTENERLAB_ENGINE": name,
            "XDG_CACHE_HOME": f"{scratch}/cache",
            "MAVEN_OPTS": f"-Dmaven.repo.local={scratch}/m2",
        }
        options = {"cwd": clone, "env": environment, "text": True}
        start = namespace.leaving([clone / "run", "start", "--no-browser"])
        log = Path(scratch, "log")
        began = time.perf_counter()
        with (
            log.open("w") as errors,
            subprocess.Popen(start, stdout=subprocess.PIPE, stderr=errors, **options) as book,
        ):
            try:
                url = next((line.strip() for line in book.stdout if "?token=" in line), None)
                assert url, log.read_text()[-3000:]
                reply = installing.call(
                    *namespace.leaving([sys.executable, first_reader.__file__, url, CELL])
                )
                seconds = time.perf_counter() - began
                assert json.loads(reply)["status"] == "ok", reply
                used = installing.call("du", "-sxcB1", scratch, f"/var/lib/listenerlab-{name}")
            finally:
                book.terminate()
                book.wait(60)
                subprocess.run([clone / "run", "down", "--all"], capture_output=True, **options)
    return seconds, int(used.split()[-2]) / 1e9


def run():
    if os.geteuid() != 0:
        sys.exit("This benchmark starts empty engines of its own, which only root can.")
    seconds, disk = first_start(installing.copy_of_the_tree)
    were, was = first_start(released)
    yield Figure("A first start, until two brokers answer", seconds, "s", were, RELEASE, 1 / 3)
    yield Figure("  disk used by then", disk, "GB", was, RELEASE, 0.5)
