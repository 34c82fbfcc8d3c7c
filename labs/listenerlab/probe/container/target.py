"""The container in which the client runs. It is only looked at."""

import json
import posixpath
import re
import shlex
import subprocess
import tarfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Timer
from typing import Any

from listenerlab.catalogue.text import listed, quoted
from listenerlab.errors import BadInput
from listenerlab.kafka.broker import NEWEST
from listenerlab.kafka.client import ClientSettings
from listenerlab.probe.container import sidecar
from listenerlab.probe.container.docker_cli import docker, program
from listenerlab.probe.dialler import Dialler
from listenerlab.readers.decoding import MAX_BYTES
from listenerlab.readers.surroundings import Surroundings
from listenerlab.trace import Address


class Container:
    """A running container, by its name or its id. Copies of its files are put in `folder`."""

    def __init__(self, name: str, folder: Path) -> None:
        self.name, self._folder = name, folder
        self._facts = self._inspected()

    @classmethod
    @contextmanager
    def at(cls, place: str) -> Iterator["Container"]:
        """The container that `container:NAME` names. The copies last until the block ends."""
        named = re.fullmatch(r"container:([a-zA-Z0-9][\w.-]{0,250})", place, re.ASCII)
        if not named:
            raise BadInput(
                f"--from cannot be '{quoted(place, 60)}'.",
                "Write container:NAME, with a name or an id from `docker ps`, or "
                "pod:NAMESPACE/NAME. To probe from this machine, leave --from out.",
            )
        with TemporaryDirectory(prefix="listenerlab-") as folder:
            yield cls(named[1], Path(folder))

    @property
    def surroundings(self) -> Surroundings:
        pairs = (each.partition("=") for each in self._facts["Config"].get("Env") or ())
        command = " ".join(self._facts.get("Args") or ())
        variables = {name: value for name, _, value in pairs}
        return Surroundings(f"the container {self.name}", variables, command, self._locate)

    @contextmanager
    def dialler(self) -> Iterator[Dialler]:
        with sidecar.relay(self._facts["Id"]) as relayed:
            yield relayed
            # A container that stops takes its network away, which would look like a fault.
            started = self._inspected()["State"]["StartedAt"]
            if relayed.has_ended or started != self._facts["State"]["StartedAt"]:
                raise BadInput(
                    f"The container {self.name}, or the relay beside it, stopped during the check.",
                    "Run doctor again.",
                )

    def with_docker_alone(self, bootstrap: Sequence[Address], settings: ClientSettings) -> str:
        """Kafka's own tool makes both kinds of connection, which `kcat -L` does not."""
        image = f"apache/kafka:{'.'.join(map(str, NEWEST))}"
        servers = shlex.quote(",".join(map(str, bootstrap)))
        tool = f"{image} /opt/kafka/bin/kafka-broker-api-versions.sh --bootstrap-server {servers}"
        if settings.security_protocol != "PLAINTEXT":
            files = f'--volumes-from {self.name}:ro -v "$CLIENT_PROPERTIES:/client.properties:ro"'
            tool = f"{files} {tool} --command-config /client.properties"
        return f"docker run --rm --network container:{self.name} {tool}"

    def _inspected(self) -> dict[str, Any]:
        try:
            facts: dict[str, Any] = json.loads(docker("container", "inspect", self.name))[0]
        except BadInput:
            running = docker("ps", "--format={{.Names}}").decode().split()
            # Compose puts the project's name in front of a service's, and people leave it out.
            alike = [each for each in running if self.name in each] or running
            raise BadInput(
                f"There is no container {self.name}.",
                f"Name one that is running, such as {listed(sorted(alike))}."
                if alike
                else "No container is running on this engine.",
            ) from None
        if facts["State"]["Status"] not in ("running", "paused"):
            raise BadInput(
                f"The container {self.name} is {facts['State']['Status']}, so it has no network.",
                f"Start it. If it exits at once, try `docker logs {self.name} 2>&1 | listenerlab "
                "explain -`, or name another container on the same network.",
            )
        return facts

    def _locate(self, path: str) -> str:
        """A copy of the container's file, or the path itself if the container has no such file."""
        if not path.isprintable() or len(path) > 1000:
            return path
        inside = posixpath.normpath(
            posixpath.join("/", self._facts["Config"].get("WorkingDir") or "", path)
        )
        if (data := self._read(inside)) is None:
            return path
        copy = self._folder / self.name / inside.lstrip("/")
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(data)
        return str(copy)

    def _read(self, path: str) -> bytes | None:
        command = [program(), "cp", "-L", f"{self._facts['Id']}:{path}", "-"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as child:
            deadline = Timer(20, child.kill)
            deadline.start()
            try:
                with suppress(tarfile.TarError), tarfile.open(None, "r|", child.stdout) as archive:
                    first = archive.next()
                    if first and first.isfile() and (file := archive.extractfile(first)):
                        return file.read(MAX_BYTES + 1)
                return None
            finally:
                deadline.cancel()
                child.kill()
