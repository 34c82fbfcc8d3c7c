"""Platforms that cannot run here. Each test gives plain Docker the one trait that matters."""

from contextlib import contextmanager

import pytest

import readers_engines

pytestmark = pytest.mark.lab


@pytest.fixture(scope="module", autouse=True)
def docker(machine):
    machine.variables["DOCKER_HOST"] = readers_engines.start_docker(machine)
    readers_engines.load_our_image(machine)


@contextmanager
def meanwhile(machine, change, undo):
    machine.run("sh", "-c", change, root=True)
    try:
        yield
    finally:
        machine.run("sh", "-c", undo, root=True)


def test_welcome_passes_where_networks_are_not_isolated_as_under_orbstack(machine):
    rule = "DOCKER-USER -j ACCEPT"
    with meanwhile(machine, f"iptables -I {rule}", f"iptables -D {rule}"):
        machine.read("00-welcome.ipynb")


LINGERING = """
import socket, threading
from listenerlab import Stack
threading.Timer(5, socket.create_server(("127.0.0.1", 17001)).close).start()
with Stack("primer") as stack:
    stack.wait_until("alpha", lambda: "alpha" in stack.run("host", "nc -4 localhost 17001").stdout)
"""


def test_a_port_that_lingers_as_under_colima_is_waited_for(machine):
    assert "needs port 17001" in machine.python(LINGERING, status=1)
    with meanwhile(machine, "hostname colima", "hostname laptop"):
        machine.python(LINGERING)


def test_a_compose_that_cannot_see_our_temporary_files_as_from_snap(machine):
    confined = "unshare -Urm sh -c 'mount -t tmpfs none /tmp && exec \"$@\"' -"
    real = machine.run("sh", "-c", "ls $HOME/.cache/listenerlab/docker-compose-*/bin/*-compose")
    script = f'#!/bin/sh\nexec {confined} {real.strip()} "$@"'
    folder = machine.write("snap/docker-compose", script, 0o755).parent
    machine.write("snap/docker", "#!/bin/sh\nexit 1", 0o755)  # which has no other Compose to offer
    said = machine.python(
        """
import shutil, tempfile
from listenerlab import Stack
from listenerlab.stack import tools
with tempfile.TemporaryDirectory(dir="/tmp") as folder:
    with Stack(shutil.copy(Stack("primer").path, folder)) as stack:
        stack.set("beta", ports=["17002:7001"])
        print(*tools.compose_command(), *stack.container("beta").ports)
""",
        PATH=f"{folder}:{machine.variables['PATH']}",
    )
    assert said == "docker-compose 7001/tcp\n"


def test_a_legacy_forward_policy_as_in_codespaces_is_named_and_our_remedy_works(machine):
    trial = """from listenerlab.stack import engine, image, trial
found = engine.require()
trial.check(found, found.client.images.get(image.ready(found, image.DEFAULT)))"""
    policy = "iptables-legacy -F FORWARD; iptables-legacy -P FORWARD"
    with meanwhile(machine, f"{policy} DROP", f"{policy} ACCEPT"):
        said = machine.python(trial, status=1)
        assert "Two containers on one Docker network cannot reach each other" in said
        remedy = said.rpartition("`sudo ")[2].partition("`")[0]
        machine.run("sh", "-c", remedy, root=True)
        machine.python(trial)
