"""An attendee's morning: a fresh clone, an empty cache, an empty engine and a kit."""

import os
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

import installing
from listenerlab.stack import engine
from listenerlab.workshop import kit, preflight

pytestmark = [pytest.mark.lab, pytest.mark.timeout(1500)]

IS_ROOT = os.geteuid() == 0
NAME = f"kit{os.getpid()}"
own_engine = pytest.mark.skipif(not IS_ROOT, reason="only root can start an engine to break")


@pytest.fixture(scope="module")
def run():
    """`./run` in that clone, once the kit is loaded. The tests that use it go in order."""
    with tempfile.TemporaryDirectory() as scratch:
        clone, file = Path(scratch, "a clône"), Path(scratch, "kit.zip")
        kit.save(engine.require(), file)
        installing.copy_of_the_tree(clone)
        environment = {
            **os.environ,
            "PYTHON": sys.executable,
            "XDG_CACHE_HOME": f"{scratch}/cache",
            "PIP_NO_INDEX": "1",
            # Compiling two hundred packages would double the time of this test.
            "PIP_COMPILE": "0",
        }
        prefix = []
        # Only root can make an empty engine and take the network away. Others load into their own.
        if IS_ROOT:
            environment["LISTENERLAB_ENGINE"] = NAME
            prefix = ["unshare", "--net"]

        def run(*words, status=0, may_try_to_download=False):
            done = subprocess.run(
                [*prefix, clone / "run", *words],
                cwd=clone,
                env=environment,
                capture_output=True,
                text=True,
                timeout=900,
            )
            assert done.returncode == status, done.stdout + done.stderr[-3000:]
            assert may_try_to_download or "Downloading" not in done.stderr
            return done.stdout + done.stderr

        try:
            run("kit", "load", file)
            yield run
        finally:
            if IS_ROOT:
                run("down", "--all")


def test_a_kit_is_all_that_a_machine_with_no_network_needs(run):
    report = run("preflight", "--databases")
    assert "Ready for the workshop.\n" in report and "ok   Databases   PostgreSQL" in report
    assert "1 passed" in run("exec", "pytest", "--nbmake", "book/01-two-connections.ipynb")


KILL_THE_ENGINE = f"""
import psutil, subprocess, pytest
from listenerlab import LabError, Stack

stack = Stack("three-listeners").up()
stack.run("app", "echo kept | kcat -b kafka0:29092 -P -t t").check()
engine = psutil.Process(int(open("/run/listenerlab-{NAME}/dockerd.pid").read()))
for process in (engine, *engine.children()):
    process.kill()
psutil.wait_procs([engine], timeout=2)
with pytest.raises(LabError, match="Docker stopped answering.*\\nStart it again"):
    stack.run("app", "true")
subprocess.run(["./run", "setup", "--no-spark"], check=True, timeout=300)
stack.up()
# After a crash, the broker answers a moment before it leads the partition again.
read = lambda: stack.run("app", "kcat -b kafka0:29092 -C -t t -e -q").stdout
print(stack.wait_until("the record", read))
stack.down()
"""


@own_engine
def test_a_killed_engine_is_named_and_the_stack_comes_back_with_its_data(run):
    assert "kept\n" in run("exec", "python", "-c", KILL_THE_ENGINE)


@own_engine
def test_a_full_disk_gets_one_message_and_spares_the_readers_file(run, tmp_path):
    script = """
        mount -t tmpfs -o size=64k none "$0" && mkdir "$0/book" && echo mine > "$0/book/index.md"
        ./run start "$0"; echo "status $?"; cat "$0/book/index.md"; ls -A "$0/book" | grep '^[.]'
    """
    said = run("exec", "unshare", "--mount", "sh", "-c", script, tmp_path, status=1)
    assert said.startswith("status 1\nmine\nlistenerlab: A disk is full: ")
    assert len(said.splitlines()) == 4


@own_engine
def test_an_earlier_releases_image_serves_while_there_is_no_network(run):
    """As after a kit from that release: the pins have moved on, and their download fails."""
    code = """from listenerlab.stack import engine, image, packages
later = packages.PINS.with_name("later.txt")
later.write_text(packages.PINS.read_text() + "# A later release")
packages.PINS = later
image.build_the_first(engine.require())"""
    said = run("exec", "python", "-c", code, may_try_to_download=True)
    assert "The image kafka-4.4.0 stays as it is" in said


@own_engine
def test_down_all_leaves_nothing(run):
    cache = run("exec", "python", "-c", "from listenerlab.stack.paths import CACHE; print(CACHE)")
    ours = [Path(top, f"listenerlab-{NAME}") for top in ("/run", "/run/netns", "/var/lib")]
    ours.append(Path(cache.strip()))
    assert [path for path in ours if not path.exists()] == []
    run("down", "--all")
    assert [path for path in ours if path.exists()] == []


def test_preflight_reports_every_fault_that_it_can():
    with socket.create_server(("127.0.0.1", 9092)):
        report = {check.name: check for check in preflight.checks()}
    assert [name for name, check in report.items() if not check.ok] == ["Ports", "Kafka"]
    assert "In use: 9092." in report["Ports"].said
