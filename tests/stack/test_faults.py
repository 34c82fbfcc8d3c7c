"""What befalls a lab. Each fault ends in recovery or in one clear message.

tests/workshop/test_kit.py has those that need an engine of their own to break.
"""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import psutil
import pytest
from jupyter_client.manager import start_new_kernel

from listenerlab import LabError, Stack
from listenerlab.book import copy
from listenerlab.stack import cleanup, engine, image
from listenerlab.stack.engine import LABEL
from listenerlab.stack.process import call

SIGNALS = pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL], ids=["ctrl-c", "kill"])
NAME, BOB = "three-listeners", "kafka0:29092"
WIDGET = 'ListenerWidget(stack, "kafka0", hosts=["kafka0", "localhost"], places={"app": "kafka0"})'


def until(condition):
    deadline = time.monotonic() + 90
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return found


def is_gone(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def descendant(pid, word):
    """The process under `pid` that has this word in its command, once there is one."""

    def find():
        with suppress(psutil.Error):
            children = psutil.Process(pid).children(recursive=True)
            return next((child for child in children if word in child.cmdline()), None)

    return until(find)


def left_of_ours():
    docker, ours = engine.require().client, {"label": LABEL}
    kinds = (docker.networks, docker.volumes)
    return docker.containers.list(all=True, filters=ours) + [
        each for kind in kinds for each in kind.list(filters=ours)
    ]


# A set-up whose download, a real child with a child of its own, stalls the first time.
SET_UP = """
import sys
from listenerlab.stack.downloads import Download
from listenerlab.stack.process import call
script = 'echo half > "$0/jar"; sleep $1; echo whole > "$0/jar"'
fill = lambda folder: call(["sh", "-c", script, folder, sys.argv[1]], timeout=300)
print((Download("thing", "the thing", (), fill).fetch() / "jar").read_text(), end="")
"""


@SIGNALS
def test_an_interrupted_set_up_leaves_no_process_and_resumes(tmp_path, number):
    command, cache = [sys.executable, "-c", SET_UP], {"XDG_CACHE_HOME": str(tmp_path)}
    with subprocess.Popen([*command, "200"], env={**os.environ, **cache}) as first:
        stalled = descendant(first.pid, "sleep")
        first.send_signal(number)
    until(lambda: is_gone(stalled))
    assert call([*command, "0"], timeout=60, env=cache) == "whole\n"


def test_a_deadline_ends_a_programs_children_too(tmp_path):
    with pytest.raises(LabError, match="did not finish"):
        call(["sh", "-c", 'sleep 200 & echo $! > "$0"; wait', tmp_path / "pid"], timeout=2)
    with suppress(psutil.NoSuchProcess):
        child = psutil.Process(int((tmp_path / "pid").read_text()))
        until(lambda: is_gone(child))


def test_a_program_that_dies_in_silence_still_has_a_cause():
    with pytest.raises(LabError, match="said nothing, and was ended by signal 9"):
        call(["sh", "-c", "kill -9 $$"], timeout=20)


@contextmanager
def kernel():
    """A real kernel, and a function that runs code in it and returns the name of any error."""
    manager, client = start_new_kernel()

    def run(code):
        reply = client.execute(code, reply=True, timeout=150)["content"]
        return reply.get("ename") and f"{reply['ename']}: {reply['evalue']}"

    try:
        assert not run(f"from listenerlab import *; stack = Stack({NAME!r})")
        yield manager, client, run
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


@pytest.mark.lab
@SIGNALS
@pytest.mark.parametrize("during", ["up", "apply"])
def test_a_kernel_that_is_interrupted_or_killed_while_compose_works(number, during):
    with kernel() as (manager, client, run):
        work = "stack.up()"
        if during == "apply":
            assert not run(f"stack.up(); widget = {WIDGET}")
            assert not run(f"stack.run('app', 'echo kept | kcat -b {BOB} -P -t t').check()")
            assert not run("widget.listeners['ALICE'].host.value = 'localhost'")
            work = "widget.apply.click(); widget.wait()"
        client.execute(work, stop_on_error=False)
        compose = descendant(manager.provisioner.pid, "--detach")
        # The moment that leaves the most behind: some containers are new, and some are not yet.
        api = engine.require().client.api
        made = {"label": LABEL, "status": "created"}
        until(lambda: api.containers(all=True, filters=made) or is_gone(compose))
        manager.signal_kernel(number)
        until(lambda: is_gone(compose))

        if number == signal.SIGINT:  # The same objects carry on.
            assert not run("widget.wait()" if during == "apply" else "stack.up()")
            assert not run(f"assert stack.round_trip('app', {BOB!r}).ok")
            if during == "apply":
                assert not run(f"assert 'kept' in stack.run('app', 'kcat -b {BOB} -C -t t -e')")
            assert not run("stack.down()")
        else:  # The reader runs the chapter's first cell again.
            with Stack(NAME) as stack:
                assert stack.round_trip("app", BOB).ok
    assert left_of_ours() == []


@pytest.mark.lab
def test_the_readers_own_kafka_keeps_port_9092():
    running = engine.require()
    theirs = running.client.containers.run(
        image.ready(running, image.DEFAULT), detach=True, ports={9092: ("127.0.0.1", 9092)}
    )
    try:
        with pytest.raises(LabError, match=r"needs port 9092.*a Kafka of your own"), Stack(NAME):
            pass
        assert theirs.exec_run("timeout 60 kafka-ready").exit_code == 0
        assert left_of_ours() == []
    finally:
        theirs.remove(force=True)


@pytest.mark.lab
def test_a_second_copy_of_the_book_cannot_touch_the_firsts_stack(tmp_path):
    copy.refresh(tmp_path)
    code = "from listenerlab import Stack\nwith Stack('primer'): pass"

    def second():
        command = [sys.executable, "-c", code]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)

    with Stack("primer") as first:
        before = first.container("alpha").id
        assert "has the stack 'primer', and one runs at a time" in second().stderr
        for service in (*first.config["services"], "host"):  # as when Docker is restarted
            first.kill(service)
        assert "has the stack 'primer'" in second().stderr
        assert first.container("alpha").id == before
    assert second().returncode == 0


@pytest.mark.lab
def test_a_chapter_whose_stack_was_replaced_says_so_and_comes_back():
    first = Stack("primer").up()
    with Stack("dual-stack"):
        with pytest.raises(LabError, match=r"not up in the stack 'primer'.\nCall up"):
            first.run("alpha", "true")
        with first:
            assert first.run("alpha", "true").ok
            assert list(cleanup.running(first.engine)) == ["primer"]


@pytest.mark.lab
def test_a_broker_on_a_full_disk_says_so(tmp_path):
    file = tmp_path / "full.yaml"
    file.write_text(
        """
        services:
          kafka:
            image: apache/kafka:4.4.0
            tmpfs: ["/tmp/kraft-combined-logs:size=8k,uid=1000"]
        """
    )
    with pytest.raises(LabError, match=r"A disk is full: .*No space left on device"), Stack(file):
        pass
