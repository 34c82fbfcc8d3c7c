"""An engine of our own, for a Linux machine that runs none.

It lives in a network namespace with no route out. Its bridges and firewall rules exist only in
there, and so do its published ports: to the labs, that namespace is "the host".
"""

import os
import shutil
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import psutil

from listenerlab.errors import LabError, full_disk
from listenerlab.stack import debian, locks, namespace, progress
from listenerlab.stack.namespace import ASKED_FOR as ASKED_FOR
from listenerlab.stack.namespace import entering as entering
from listenerlab.stack.namespace import is_inside as is_inside
from listenerlab.stack.process import last_lines

_PID = namespace.FOLDER / "dockerd.pid"
_LOG = namespace.FOLDER / "dockerd.log"
_NEEDS = {
    "dockerd": "docker.io",
    "iptables": "iptables",
    "ip": "iproute2",
    "mount": "mount",
    "nsenter": "util-linux",
}

DATA = Path("/var/lib", namespace.NAME)
URL = f"unix://{namespace.FOLDER}/docker.sock"


def start(answers: Callable[[], bool]) -> None:
    """Start the engine, clearing whatever a killed one left, and wait until it `answers`."""
    debian.install(_NEEDS, "to run a private Docker engine")
    with (
        locks.held(namespace.FOLDER / "lock", "starting the engine", 120),
        progress.step("Starting a private engine"),
    ):
        engine = _running() or _launch()
        deadline = time.monotonic() + 90
        while not answers():
            if not _is_alive(engine) or time.monotonic() > deadline:
                log = last_lines(_LOG.read_text())
                raise full_disk(log) or LabError(
                    f"The private engine did not start:\n{log}",
                    f"The whole log is {_LOG}. {namespace.NEEDS_PRIVILEGE}",
                )
            time.sleep(0.1)


def stop() -> None:
    """Stop the engine. Its images stay in DATA."""
    if engine := _running():
        engine.terminate()
        if psutil.wait_procs([engine], timeout=60)[1] and _is_alive(engine):
            raise LabError("The private engine did not stop.", f"Its process id is {engine.pid}.")
    namespace.remove()


def was_killed() -> bool:
    return os.access(_PID, os.W_OK) and _running() is None


def erase() -> None:
    """Remove the files of an engine that has been stopped."""
    for folder in (DATA, namespace.FOLDER):
        shutil.rmtree(folder, ignore_errors=True)


def _is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def _running() -> psutil.Process | None:
    # A stale file may name a process id that has since gone to someone else.
    with suppress(OSError, ValueError, psutil.Error):
        process = psutil.Process(int(_PID.read_text()))
        if URL in process.cmdline():
            return process
    return None


def _launch() -> psutil.Process:
    for stale in (_PID, namespace.FOLDER / "exec/containerd/containerd.pid"):
        stale.unlink(missing_ok=True)
    namespace.create()

    # Our own, empty file: the machine's daemon.json is meant for the machine's engine.
    config = namespace.FOLDER / "daemon.json"
    config.write_text("{}")
    command = [
        "dockerd",
        *("--config-file", str(config), "--host", URL, "--pidfile", str(_PID)),
        *("--data-root", str(DATA), "--exec-root", str(namespace.FOLDER / "exec")),
    ]
    command = entering(command)
    if Path("/run/containerd/containerd.sock").exists():
        # dockerd would adopt the machine's containerd, and `network_mode: host` would then mean
        # the machine's network. Hidden from it, dockerd starts one inside the namespace.
        hide = 'mount -t tmpfs none /run/containerd && exec "$@"'
        command = ["unshare", "--mount", "--propagation=slave", "sh", "-c", hide, "-", *command]
    with _LOG.open("w") as log:
        return psutil.Popen(
            command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True
        )


if __name__ == "__main__":  # Throws away the engine that LISTENERLAB_ENGINE names.
    if ASKED_FOR:
        stop()
        erase()
