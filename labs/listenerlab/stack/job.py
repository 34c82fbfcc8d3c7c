"""A command that runs in a container, and what came of it."""

import secrets
import shlex
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from docker.models.containers import Container

from listenerlab.errors import LabError
from listenerlab.stack.engine import Engine, translated
from listenerlab.stack.process import last_lines
from listenerlab.views import notebook

_TIMED_OUT = 124  # what timeout(1) exits with


@dataclass(frozen=True, repr=False)
class Result:
    """A finished command. `output` is both streams, in the order that a terminal would show.

    A command that fails is no exception, since many are meant to. Look at `ok`.
    """

    place: str
    command: str
    exit_code: int
    output: str
    stdout: str
    seconds: float

    @property
    def ok(self) -> bool:
        return self.exit_code == 0

    @property
    def timed_out(self) -> bool:
        return self.exit_code == _TIMED_OUT

    def __contains__(self, text: str) -> bool:
        return text in self.output

    def check(self) -> "Result":
        """This result if the command succeeded. Otherwise, raise with what it printed."""
        if not self.ok:
            raise LabError(f"A command failed.\n{self!r}")
        return self

    @property
    def _ending(self) -> str:
        if self.timed_out:
            return f"stopped after {self.seconds:.0f} s"
        return "" if self.ok else f"exit status {self.exit_code} after {self.seconds:.1f} s"

    def __repr__(self) -> str:
        return f"{self.place}$ {self.command}\n{self.output.rstrip()}\n{self._ending}".rstrip()

    def _repr_html_(self) -> str:
        return notebook.terminal(self.place, self.command, self.output, self._ending)


class Job:
    """A command that is still running. Stack.spawn makes one."""

    def __init__(
        self,
        engine: Engine,
        container: Container,
        place: str,
        command: str | Sequence[str],
        timeout: float,
        through: Sequence[str] = (),
    ) -> None:
        """`through` is a command of `container` that runs another at `place`, such as a pod."""
        self._through = through
        self._api = engine.client.api
        self._container = container
        self._place = place
        self._command = command if isinstance(command, str) else shlex.join(command)
        self._pid_file = f"/tmp/.job-{secrets.token_hex(6)}"
        self._chunks: list[tuple[bytes | None, bytes | None]] = []
        self._started = self._ended = time.monotonic()
        self._deadline = self._started + timeout + 10

        # The deadline is kept inside the container, so it holds even if this process dies.
        wrapper = f'echo $$ > {self._pid_file}; exec timeout --kill-after=8 {timeout} "$@"'
        argv = ["sh", "-c", wrapper, "-", "bash", "-o", "pipefail", "-c", self._command]
        with translated():
            self._id = self._api.exec_create(container.id, [*through, *argv])["Id"]
            stream = self._api.exec_start(self._id, stream=True, demux=True)
        self._reader = threading.Thread(target=self._read, args=(stream,), daemon=True)
        self._reader.start()

    def _read(self, stream: Any) -> None:
        try:
            for chunk in stream:
                self._chunks.append(chunk)
        finally:
            self._ended = time.monotonic()
            stream.close()

    @property
    def output(self) -> str:
        """What it has printed so far."""
        return b"".join(out or err or b"" for out, err in self._chunks).decode(errors="replace")

    @property
    def running(self) -> bool:
        return self._reader.is_alive()

    def wait_for(self, text: str, timeout: float = 30) -> "Job":
        """Return once the command has printed `text`."""
        deadline = time.monotonic() + timeout
        while True:
            running = self.running
            if text in self.output:
                return self
            if not running or time.monotonic() > deadline:
                cause = f"`{self._command}` did not print {text!r}. Its output ends:\n"
                raise LabError(cause + last_lines(self.output))
            self._reader.join(0.02)

    def stop(self, signal: str = "TERM") -> Result:
        """Send the command a signal, and wait for it to end. It gets 8 seconds to tidy up.

        The signal may arrive more than once, so a handler for it must take no lock.
        """
        if self.running:
            # timeout(1) leads the process group, so this reaches a whole pipeline.
            script = 'until [ -s "$1" ]; do sleep .01; done; kill -s "$2" -- "-$(cat "$1")"'
            argv = ["timeout", "5", "bash", "-c", script, "-", self._pid_file, signal]
            with translated():
                self._container.exec_run([*self._through, *argv])
        return self.wait()

    def wait(self) -> Result:
        """Wait for the command to end, which it does by its timeout at the latest."""
        self._reader.join(max(self._deadline - time.monotonic(), 0))
        if self.running:
            raise LabError(
                f"`{self._command}` outlived its deadline in {self._place}.",
                "Docker itself seems stuck. Restart it, then call up().",
            )
        with translated():
            # The stream closes a moment before the engine records the exit status.
            settled = time.monotonic() + 5
            while (state := self._api.exec_inspect(self._id))["Running"]:
                if time.monotonic() > settled:
                    raise LabError(f"Docker lost track of `{self._command}`.", "Run it again.")
                time.sleep(0.01)
        stdout = b"".join(out or b"" for out, _ in self._chunks).decode(errors="replace")
        seconds = self._ended - self._started
        return Result(self._place, self._command, state["ExitCode"], self.output, stdout, seconds)
