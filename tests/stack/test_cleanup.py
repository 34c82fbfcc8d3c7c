import secrets

import pytest
from click.testing import CliRunner

from listenerlab import Stack
from listenerlab.cli import main
from listenerlab.stack import cleanup, image
from listenerlab.stack.engine import LABEL

pytestmark = pytest.mark.lab

IDLE = """
services:
  idle: {image: listenerlab, command: sleep infinity, volumes: ["data:/data"]}
volumes: {data: }
"""


def idle_stack(folder, name):
    (folder / f"{name}.yaml").write_text(IDLE)
    return Stack(folder / f"{name}.yaml")


def test_a_new_stack_replaces_the_running_one(tmp_path, capsys):
    folder = tmp_path / "a path with spaces and é"
    folder.mkdir()
    idle_stack(folder, "first").up()
    with idle_stack(folder, "second") as second:
        assert list(cleanup.running(second.engine)) == ["second"]
    assert "Removing the stack 'first'" in capsys.readouterr().err


def test_down_removes_all_that_is_ours_and_nothing_else(tmp_path):
    stack = idle_stack(tmp_path, "ours").up()
    docker = stack.engine.client
    # The stranger's things have names like ours, run our image and have joined our network.
    name = f"listenerlab-ours-{secrets.token_hex(4)}"
    network, volume = docker.networks.create(name), docker.volumes.create(name)
    container = docker.containers.run(
        image.ready(stack.engine, image.DEFAULT), "sleep 300", name=name, network=name, detach=True
    )
    try:
        docker.networks.get("listenerlab-ours_default").connect(container)
        ours = {"label": LABEL}
        for kind in (docker.containers, docker.networks, docker.volumes):
            assert kind.list(filters=ours)
        assert CliRunner().invoke(main, ["down"]).exit_code == 0
        assert docker.containers.list(all=True, filters=ours) == []
        assert docker.networks.list(filters=ours) == docker.volumes.list(filters=ours) == []
        assert docker.containers.get(name).status == "running"
        assert (docker.networks.get(name), docker.volumes.get(name)) == (network, volume)
    finally:
        container.remove(force=True)
        network.remove()
        volume.remove()
