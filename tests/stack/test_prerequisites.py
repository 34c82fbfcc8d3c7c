"""Each missing prerequisite gets one message, with the cause and the remedy."""

import os
import shutil
import socket
import subprocess
import sys

import pytest
from click.testing import CliRunner

from listenerlab import LabError
from listenerlab.cli import main
from listenerlab.stack import java, prerequisites
from listenerlab.stack.paths import ROOT


@pytest.fixture
def bare_machine(tmp_path):
    """Runs a fresh clone's ./run with only a few programs on PATH."""
    clone, programs = tmp_path / "a clone é", tmp_path / "bin"
    shutil.copytree(ROOT / "labs", clone / "labs")
    for name in ("run", "requirements.txt", "pyproject.toml"):
        shutil.copy(ROOT / name, clone)
    programs.mkdir()
    for name in ("cat", "cksum", "dirname"):
        (programs / name).symlink_to(shutil.which(name))

    def start(**scripts):
        for name, script in scripts.items():
            (programs / name).write_text(f"#!/bin/sh\n{script}\n")
            (programs / name).chmod(0o755)
        command, path = [clone / "run", "start"], {"PATH": str(programs)}
        done = subprocess.run(command, env=path, capture_output=True, text=True, timeout=60)
        assert (done.returncode, len(done.stderr.splitlines())) == (1, 2), done.stderr
        assert not (clone / ".venv").exists()
        return done.stderr

    return start


@pytest.fixture
def program(tmp_path, monkeypatch):
    """Makes a shell script the only program on PATH."""
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))

    def write(name, script):
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)

    return write


def test_python_too_old(bare_machine):
    said = bare_machine(python3='[ "$1" = -V ] && echo Python 3.9.2')
    assert "3.11 or later is needed, and this machine has Python 3.9.2" in said


def test_an_engine_that_is_not_there_is_named_before_anything_is_installed(bare_machine):
    gone = "echo unix:///nowhere/desktop.sock"
    not_root = f"""[ "$1" = -m ] || exec "{sys.executable}" "$@"
        exec "{sys.executable}" -c 'import os, runpy, sys
os.geteuid = lambda: 1000
runpy.run_module(sys.argv.pop(1), run_name="__main__")' "$2" "$3"
    """
    said = bare_machine(python3=not_root, docker=gone)
    assert "No Docker engine answers at /nowhere/desktop.sock" in said
    assert "docker context use" in said


@pytest.mark.parametrize(
    ("script", "version"),
    [
        ("echo 'Unable to locate a Java Runtime.' >&2; exit 1", None),
        ("echo 'openjdk version \"1.8.0_402\"' >&2", 8),
        ("echo 'Picked up _JAVA_OPTIONS: -Xmx1g\nopenjdk version \"21\" 2023-09-19' >&2", 21),
    ],
    ids=["the stub of macOS", "old", "new"],
)
def test_java_counts_only_if_it_runs(program, monkeypatch, script, version):
    monkeypatch.delenv("JAVA_HOME", raising=False)
    program("java", script)
    found = java.installed()
    assert (found and found.version) == version


@pytest.mark.parametrize(
    ("version", "serves"),
    [("1.29.2", False), ("2.23.0", False), ("v2.23.1", True), ("2.29.1-desktop.1", True)],
)
def test_a_compose_that_is_too_old_is_passed_over_with_a_notice(program, version, serves):
    program("docker-compose", f"echo {version}")
    code = """from listenerlab.stack import tools
tools.COMPOSE = tools.Download("compose", "Compose", (), lambda folder: (folder / "x").touch())
print(*tools.compose_command())"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=60)
    assert (done.stdout == "docker-compose\n") == serves, done.stderr
    assert (f"Compose 2.23.1 or later, and this machine has {version}" in done.stderr) != serves


def test_too_little_memory():
    prerequisites.check_memory(4 * prerequisites.GIB)
    with pytest.raises(LabError, match=r"Docker has 1\.9 GiB.\nIn Docker Desktop, raise it"):
        prerequisites.check_memory(2_040_000_000)


def test_too_little_disk(tmp_path):
    with pytest.raises(LabError, match=r"needs 1000000 GiB in .*not yet made"):
        prerequisites.check_disk(tmp_path / "not yet made", 1_000_000)


def test_no_engine_and_no_root(tmp_path, monkeypatch):
    monkeypatch.setattr(prerequisites, "_DEFAULT_SOCKET", tmp_path / "docker.sock")
    error = prerequisites.no_engine(tmp_path / "docker.sock")
    assert error.cause.startswith("No Docker engine answers")
    assert ("sudo" if os.uname().sysname == "Linux" else "Docker Desktop") in error.remedy


def test_port_taken():
    with socket.create_server(("127.0.0.1", 0)) as squatter:
        port = squatter.getsockname()[1]
        result = CliRunner().invoke(main, ["start", "--port", str(port)])
    assert result.exit_code == 1
    assert f"Port {port} is taken" in result.stderr
