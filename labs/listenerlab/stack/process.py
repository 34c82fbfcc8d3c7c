"""Other programs, run with a deadline and with their failures turned into LabError."""

import os
import shlex
import signal
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from listenerlab.errors import LabError, full_disk

TRY_AGAIN = "Check the network and the free disk space, then run the same command again."


def call(
    command: Sequence[str | Path],
    *,
    timeout: float,
    remedy: str = TRY_AGAIN,
    env: Mapping[str, str] | None = None,
    lines: int = 8,
    stdin: str | None = None,
    nice: int = 0,
) -> str:
    """Run `command` and return its standard output.

    `env` adds to our own environment. If it fails, the error quotes its last `lines`.
    """
    # The program that matters, where nsenter only chooses its network.
    name = Path(command[2 if command[0] == "nsenter" else 0]).name
    try:
        child = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL if stdin is None else subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            errors="replace",
            env={**os.environ, **(env or {})},
            # Linux shares the processors out by session first, so `nice` counts only within ours.
            start_new_session=not nice,
            process_group=0 if nice else None,
        )
        with child, _on_a_leash(child):
            if nice:
                with suppress(OSError):
                    os.setpriority(os.PRIO_PROCESS, child.pid, nice)
            stdout, stderr = child.communicate(stdin, timeout)
    except subprocess.TimeoutExpired:
        whole = shlex.join(map(str, command))
        raise LabError(f"{name} did not finish within {timeout:g} s: {whole}", remedy) from None
    except OSError as error:
        raise LabError(f"{name} could not be run: {error.strerror}.", remedy) from error
    if child.returncode:
        said = (stdout + stderr).strip() or f"It said nothing, and {_ending(child.returncode)}."
        raise full_disk(said) or LabError(f"{name} failed:\n{last_lines(said, lines)}", remedy)
    return stdout


def _ending(status: int) -> str:
    return f"was ended by signal {-status}" if status < 0 else f"exited with status {status}"


@contextmanager
def _on_a_leash(child: subprocess.Popen[str]) -> Iterator[None]:
    """End `child` and its own children if we are interrupted, time out or are killed.

    Left running, Maven or Compose would race the next attempt. After SIGKILL we can do nothing
    ourselves, so a shell waits for our end of a pipe to close.
    """
    script = f"read _; kill -s TERM -- -{child.pid} 2>/dev/null"
    with subprocess.Popen(
        ["/bin/sh", "-c", script], stdin=subprocess.PIPE, start_new_session=True
    ) as watcher:
        try:
            yield
        except BaseException:
            for number, patience in ((signal.SIGTERM, 15), (signal.SIGKILL, 5)):
                with suppress(ProcessLookupError, PermissionError, subprocess.TimeoutExpired):
                    os.killpg(child.pid, number)
                    child.communicate(timeout=patience)
            raise
        finally:
            watcher.kill()


def answer(command: Sequence[str | Path]) -> str | None:
    """What a quick command prints, or None if it is missing or fails."""
    try:
        return call(command, timeout=20).strip()
    except LabError:
        return None


def last_lines(output: str, count: int = 8) -> str:
    return "\n".join(f"  {line}" for line in output.strip().splitlines()[-count:])
