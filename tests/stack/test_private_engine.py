"""A throwaway private engine, beside the one that the other tests use."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

pytestmark = pytest.mark.lab

NAME = f"test{os.getpid()}"
RUN = Path(f"/run/listenerlab-{NAME}")


def listenerlab(*arguments):
    command = [sys.executable, "-m", "listenerlab", *arguments]
    environment = {**os.environ, "LISTENERLAB_ENGINE": NAME}
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=300)


def test_root_gets_an_isolated_engine_that_survives_sigkill_and_others_get_told_why_not():
    if os.geteuid() != 0:
        refused = listenerlab("exec", "true")
        assert refused.returncode == 1
        assert refused.stderr.startswith("listenerlab: No Docker engine answers")
        return
    try:
        routes = listenerlab("exec", "ip", "route", "show", "default")
        assert (routes.returncode, routes.stdout) == (0, ""), routes.stderr
        engine = psutil.Process(int((RUN / "dockerd.pid").read_text()))
        for process in (engine, *engine.children()):
            process.send_signal(signal.SIGKILL)
        psutil.wait_procs([engine], timeout=2)
        # The worst kind of stale: the old process id now belongs to someone else.
        (RUN / "dockerd.pid").write_text(str(os.getpid()))
        subprocess.run(["umount", f"/run/netns/listenerlab-{NAME}"], check=True, timeout=10)
        again = listenerlab("exec", "ip", "-brief", "link")
        assert again.returncode == 0, again.stderr
        assert [line.split()[0] for line in again.stdout.splitlines()] == ["lo", "docker0"]
        assert listenerlab("down", "--engine").returncode == 0
        assert f"listenerlab-{NAME}" not in Path("/proc/self/mounts").read_text()
    finally:
        listenerlab("down", "--engine")
        for folder in (RUN, f"/var/lib/listenerlab-{NAME}"):
            shutil.rmtree(folder, ignore_errors=True)
