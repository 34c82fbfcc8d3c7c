"""What a client can do from a named place in a running stack."""

import io
import json
import tarfile
import time
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from docker.models.containers import Container

from listenerlab.errors import BadInput
from listenerlab.kafka.bootstrap import parse_bootstrap
from listenerlab.probe import probe
from listenerlab.stack import round_trip
from listenerlab.stack.engine import Engine, translated
from listenerlab.stack.job import Job, Result
from listenerlab.trace import HOST_MACHINE, Machine, Trace


class Places(ABC):
    """The client's half of :class:`Stack`. A place is `"host"` or the name of a service."""

    @property
    @abstractmethod
    def engine(self) -> Engine: ...

    @property
    @abstractmethod
    def machines(self) -> tuple[Machine, ...]: ...

    @abstractmethod
    def container(self, service: str, *, running: bool = False) -> Container: ...

    @abstractmethod
    def _tools(self, place: str) -> Container:
        """The running container in which a command at `place` runs."""

    @abstractmethod
    def _must_be_up(self) -> None: ...

    def run(self, place: str, command: str | Sequence[str], *, timeout: float = 60) -> Result:
        """Run a command at `place`, and return what it printed and how it exited.

        A string goes to bash, so pipes work: `run("app", "echo hi | kcat -b kafka0:29092 -P -t
        news")`. A list is passed word for word. On the host, the command runs in a container that
        sees the host's ports, so your machine needs no kcat. At a service that runs an image of
        its own, it runs in a lab container that shares that service's network and volumes.
        """
        return self.spawn(place, command, timeout=timeout).wait()

    def spawn(self, place: str, command: str | Sequence[str], *, timeout: float = 3600) -> Job:
        """Like `run`, but returns at once. For tcpdump, or for load while something breaks.

        The timeout is long because a reader may pause between one cell and the next.
        """
        return Job(self.engine, self._tools(place), place, command, timeout)

    def probe(
        self,
        place: str,
        bootstrap: str,
        settings: Mapping[str, str] | None = None,
        *,
        timeout: float = 4,
    ) -> Trace:
        """Do what a client at `place` does with this bootstrap address, and tell the story.

        `settings` are client settings, such as `{"security.protocol": "SSL"}`. A file that they
        name must be at that place. It writes nothing to the cluster.
        """
        parse_bootstrap(bootstrap)
        if place == HOST_MACHINE:
            self._must_be_up()
            trace = probe(bootstrap, settings, timeout=timeout)
        else:
            options = [f"-X{key}={value}" for key, value in (settings or {}).items()]
            command = ["listenerlab", "doctor", "--json", f"--timeout={timeout}", *options]
            result = self.run(place, [*command, "--", bootstrap], timeout=timeout + 30)
            if not result.stdout:
                raise BadInput(f"The probe could not run in {place}.", result.output)
            trace = Trace.from_json(result.stdout)
        return replace(trace, place=place, machines=self.machines)

    def round_trip(
        self,
        place: str,
        bootstrap: str,
        settings: Mapping[str, str] | None = None,
        *,
        topic: str = "round-trip",
    ) -> round_trip.RoundTrip:
        """Really produce and consume from `place`, with confluent-kafka, on every partition."""
        parse_bootstrap(bootstrap)
        arguments = (place, bootstrap, dict(settings or {}), topic)
        if place == HOST_MACHINE:
            self._must_be_up()
            return round_trip.round_trip(*arguments)
        command = ["python3", "-m", round_trip.__name__, json.dumps(arguments)]
        result = self.run(place, command, timeout=3 * round_trip.PATIENCE).check()
        return round_trip.RoundTrip(**json.loads(result.stdout))

    def write(
        self, place: str, path: str, data: str | bytes, *, mode: int = 0o644, owner: int = 0
    ) -> None:
        """Put a file at the absolute `path` in a container. Kafka runs as the user 1000."""
        content = data.encode() if isinstance(data, str) else data
        entry = tarfile.TarInfo(PurePosixPath(path).name)
        entry.size, entry.mode, entry.mtime = len(content), mode, time.time()
        entry.uid = entry.gid = owner
        buffer = io.BytesIO()
        with tarfile.open(fileobj=buffer, mode="w") as archive:
            archive.addfile(entry, io.BytesIO(content))
        folder = str(PurePosixPath(path).parent)
        self.run(place, ["mkdir", "-p", folder]).check()
        with translated():
            self._tools(place).put_archive(folder, buffer.getvalue())

    def read(self, place: str, path: str) -> bytes:
        """The bytes of a file in a container."""
        with translated():
            chunks, _ = self.container(place).get_archive(path)
            buffer = io.BytesIO(b"".join(chunks))
        with tarfile.open(fileobj=buffer) as archive:
            entry = archive.getmembers()[0]
            if not entry.isfile() or (file := archive.extractfile(entry)) is None:
                raise BadInput(f"{path} in {place} is not a plain file.", "Name the file itself.")
            return file.read()
