"""listenerlab outside a clone: from a wheel, and from a git URL."""

import json
import os
import pty
import re
import socket
import subprocess
import sys
from importlib.metadata import version
from urllib.request import ProxyHandler, build_opener

import pytest

import installing
from installing import call
from listenerlab.book import chapters, lab
from listenerlab.stack.paths import COMPOSE

ELSEWHERE = {k: v for k, v in os.environ.items() if k not in ("PYTHONPATH", "VIRTUAL_ENV")}


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    """For each source, its URL and an environment with the plain install."""
    found = {}
    for source in (installing.wheel, installing.git_url):
        folder = tmp_path_factory.mktemp(source.__name__)
        url = source(folder / "source")
        found[source.__name__] = url, installing.install(folder / "env", f"listenerlab @ {url}")
    return found


@pytest.fixture(params=["wheel", "git_url"])
def listenerlab(request, plain, tmp_path):
    def run(*words):
        command = [plain[request.param][1] / "listenerlab", *words]
        return subprocess.run(
            command, cwd=tmp_path, env=ELSEWHERE, capture_output=True, text=True, timeout=60
        )

    return run


def test_check_and_doctor_work_with_no_extra(listenerlab):
    client = ["--from", "service:app", "--bootstrap", "kafka0:9092", "--json"]
    checked = listenerlab("check", COMPOSE / "three-listeners.yaml", *client)
    assert json.loads(checked.stdout)["outcome"] == "advertised-unreachable"
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        seen = listenerlab("doctor", f"127.0.0.1:{closed.getsockname()[1]}", "--json")
    assert json.loads(seen.stdout)["outcome"] == "bootstrap-unreachable"


def test_help_and_version_work_and_the_rest_names_the_extra(listenerlab):
    assert listenerlab("--version").stdout == f"listenerlab, version {version('listenerlab')}\n"
    commands = re.findall(r"^  (\w+) ", listenerlab("--help").stdout.partition("Commands")[2], re.M)
    assert {"check", "doctor", "start"} < set(commands)
    for command in commands:
        assert listenerlab(command, "--help").stdout.startswith(f"Usage: listenerlab {command}")
    refused = listenerlab("start")
    assert refused.returncode == 1
    assert "`book` extra" in refused.stderr
    assert "`spark` extra" in listenerlab("pipeline", "--topic=t", "--out=out").stderr


def test_both_sources_give_the_same_install_with_nothing_heavy(plain):
    def ours(bin_folder):
        (site,) = bin_folder.parent.glob("lib/*/site-packages")
        return {
            f.relative_to(site)
            for top in ("listenerlab", "listenerlab_book")
            for f in (site / top).rglob("*")
        }

    (_, from_wheel), (_, from_git) = plain.values()
    assert ours(from_wheel) == ours(from_git) != set()
    installed = {path.name for path in from_wheel.parent.glob("lib/*/site-packages/*")}
    assert "cryptography" in installed
    assert not installed & {"kio", "docker", "confluent_kafka", "jupyterlab", "pyspark", "rich"}


@pytest.mark.parametrize(("setting", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_progress_on_a_terminal_heeds_no_color(setting, coloured):
    code = "from listenerlab.stack.progress import step\nwith step('Work'): pass"
    environment = {k: v for k, v in os.environ.items() if "COLOR" not in k}
    ours, theirs = pty.openpty()
    subprocess.run(
        [sys.executable, "-c", code],
        stderr=theirs,
        env={**environment, "TERM": "xterm", **setting},
        check=True,
        timeout=60,
    )
    shown = os.read(ours, 2**16).decode()
    os.close(ours), os.close(theirs)
    assert "Work (" in shown
    assert bool(re.search(r"\x1b\[[\d;]*3\dm", shown)) == coloured


@pytest.mark.lab
def test_with_the_book_extra_start_copies_chapters_that_run(plain, tmp_path):
    url, _ = plain["wheel"]
    programs = installing.install(tmp_path / "env", f"listenerlab[book] @ {url}", "--no-compile")
    folder = tmp_path / "mon cours d'été $HOME"
    edited = folder / "book" / "00-welcome.ipynb"
    edited.parent.mkdir(parents=True)
    edited.write_text("mine")

    port = lab.choose_port(None)
    command = [programs / "listenerlab", "start", folder, "--no-browser", f"--port={port}"]
    with subprocess.Popen(command, env=ELSEWHERE, stdout=subprocess.PIPE, text=True) as started:
        try:
            token = next(line for line in started.stdout if "?token=" in line).split("=")[1].strip()
            address = f"http://127.0.0.1:{port}/api/contents/book?token={token}"
            listing = json.load(build_opener(ProxyHandler({})).open(address, timeout=30))
        finally:
            started.terminate()
    expected = {path.name for path in chapters.notebooks() if path.parent.name == "book"}
    assert set() < expected <= {entry["name"] for entry in listing["content"]}
    assert edited.read_text() == "mine"

    def inside(*words):
        path = f"{programs}{os.pathsep}{os.environ['PATH']}"
        return call(programs / words[0], *words[1:], cwd=folder, env={**ELSEWHERE, "PATH": path})

    assert "2 passed" in inside(
        "pytest", "--nbmake", "book/01-two-connections.ipynb", "book/incidents.ipynb"
    )
    located = inside("python", "-c", "from listenerlab import Stack; print(Stack('docker').path)")
    assert located.strip() == str(folder.resolve() / "compose" / "docker.yaml")
