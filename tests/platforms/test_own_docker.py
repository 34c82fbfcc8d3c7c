"""The route that most readers take: a fresh clone, and a Docker of their own behind a context.

This reader has had bad luck. They have left Docker Desktop, whose credential helper is still named
in config.json. They set a default platform for another project. Their company has a proxy and a
mirror. They have no Maven, and their `java` is the stub that macOS has. The tests go in order.
"""

import json
import os
import re
import shutil
import sys

import pytest

import first_reader
import installing
import readers_engines
from readers_engines import BASE, REGISTRY
from readers_machine import ADDRESS, PROXY

pytestmark = [pytest.mark.lab, pytest.mark.timeout(1500)]


@pytest.fixture(scope="module")
def book(machine):
    """Runs a cell in the JupyterLab that `./run start` has opened."""
    url = readers_engines.start_docker(machine)
    readers_engines.start_registry(machine, url)
    machine.run("docker", "context", "create", "mine", "--docker", f"host={url}")
    proxies = {"default": {"httpProxy": PROXY, "httpsProxy": PROXY}}
    config = {"currentContext": "mine", "credsStore": "desktop", "proxies": proxies}
    machine.write(".docker/config.json", config)
    machine.write("bin/java", "#!/bin/sh\necho Unable to locate a Java Runtime. >&2; exit 1", 0o755)
    if mvn := shutil.which("mvn"):
        machine.run("mount", "--bind", "/dev/null", mvn, root=True)
    other = "amd64" if os.uname().machine == "aarch64" else "arm64"
    machine.variables |= {
        "DOCKER_DEFAULT_PLATFORM": f"linux/{other}",
        "HTTPS_PROXY": PROXY,
        "LISTENERLAB_BASE_IMAGE": BASE,
    }
    machine.give(installing.copy_of_the_tree(machine.home / "clone"))

    log = machine.start("book", "clone/run", "start", "--no-browser")
    machine.wait_for("grep", "-Eq", r"\?token=|^(listenerlab|run): ", log, log=log, patience=900)
    address = re.search(r"http\S+\?token=\S+", log.read_text())
    assert address and "Warning" not in log.read_text(), log.read_text()

    def run(cell):
        reply = json.loads(machine.run(sys.executable, first_reader.__file__, address[0], cell))
        assert reply["status"] == "ok", reply["evalue"]
        return reply

    return run


def prepared(machine):
    images = machine.run("docker", "images", "--format={{.Tag}}", "listenerlab").split()
    folders = [*machine.home.glob(".cache/listenerlab/*"), *machine.home.glob("clone/.venv/bin/*")]
    return " ".join([*images, *(path.name for path in folders)])


def test_start_prepares_the_first_chapter_and_no_more(machine, book):
    book("""
from listenerlab import Stack
with Stack("three-listeners") as stack:
    assert stack.round_trip("host", "localhost:9092").ok
    assert stack.round_trip("app", "kafka0:29092").ok
    for place in ("host", "app", "kafka0"):
        assert not stack.run(place, "env | grep -i '_proxy=.'").ok
""")
    assert all(name in prepared(machine) for name in ("kafka-4", "openjdk", "maven"))
    assert not re.search("kafka-3|spark|kubernetes", prepared(machine))
    assert "m2-repository" in prepared(machine) and not (machine.home / ".m2/repository").exists()
    asked = " ".join(machine.proxied())
    assert all(name in asked for name in ("debian", "maven", "conda"))


def test_a_later_chapter_prepares_what_it_needs_with_a_progress_bar(machine, book):
    shown = book("from listenerlab import Stack\nwith Stack('zookeeper'): pass")["shown"]
    assert any(line.startswith("<progress") and "Kafka 3.9" in line for line in shown)
    assert "kafka-3" in prepared(machine)


@pytest.mark.thorough
def test_the_chapter_that_speaks_http_passes_and_never_meets_the_proxy(machine, book):
    machine.read("10-lets-encrypt.ipynb")
    assert machine.refused_by_the_proxy() == []


def test_a_service_that_is_no_broker_is_pulled_and_run_as_it_is(machine, book):
    for words in (["tag", BASE], ["push"], ["rmi"]):
        machine.run("docker", "--config=/none", "-H", readers_engines.DOCKER, *words, UI)
    machine.write("theirs.yaml", THEIRS)
    said = machine.python("""
from listenerlab import Stack
with Stack("theirs.yaml") as stack:
    print(stack.container("kafka-ui").attrs["Config"]["Image"])
    print(stack.probe("kafka-ui", "kafka:9092").outcome)
""")
    assert said.endswith(f"{UI}\nadvertised-unreachable\n")


UI = f"{REGISTRY}/kafbat/kafka-ui"
THEIRS = f"""
services:
  kafka: {{image: "apache/kafka:4.4.0"}}
  kafka-ui: {{image: "{UI}", command: sleep infinity, init: true}}
"""


def test_an_error_in_the_middle_of_a_pull_is_reported(machine, book):
    name, content = f"{REGISTRY}/torn", machine.write("layer/file", os.urandom(999).hex())
    docker = ["docker", "--config=/none", "-H", readers_engines.DOCKER]
    machine.run("tar", "-cf", "layer.tar", content)
    before = set(machine.folder.glob("registry/**/data"))
    for words in (["import", "layer.tar"], ["push"], ["rmi"]):
        machine.run(*docker, *words, name)
    [layer] = (
        blob
        for blob in set(machine.folder.glob("registry/**/data")) - before
        if not blob.read_bytes().startswith(b"{")
    )
    layer.write_bytes(bytes(layer.stat().st_size))
    machine.write("torn.yaml", {"services": {"torn": {"image": name}}})
    said = machine.python("from listenerlab import Stack; Stack('torn.yaml').up()", status=1)
    assert re.search(f"torn needs {ADDRESS}.*cannot be had: .*verification failed", said)
