"""The node's Debian packages, as they come to a reader with a Docker of their own and a proxy."""

import pytest

import readers_engines
from readers_engines import BASE
from readers_machine import PROXY

pytestmark = [pytest.mark.lab, pytest.mark.thorough]

DOWNLOAD = f"""
from listenerlab.stack import engine, registry
from listenerlab.stack.kubernetes import programs
found = engine.require()
inputs = programs.for_the_image(found, lambda: registry.pull(found, "{BASE}"))
print(*(file.name.partition("_")[0] for file in inputs["kubernetes/debian"].fetch().glob("*.deb")))
print(len(found.client.containers.list(all=True)), "containers")
"""


def test_apt_fetches_them_in_a_container_that_is_then_removed(machine):
    machine.variables["DOCKER_HOST"] = url = readers_engines.start_docker(machine)
    readers_engines.start_registry(machine, url)
    machine.variables |= {"HTTP_PROXY": PROXY, "HTTPS_PROXY": PROXY}
    said = machine.python(DOWNLOAD)
    assert {"containerd", "etcd-server", "runc"} < set(said.split())
    assert said.endswith("\n0 containers\n")
