"""The node's container, as the lab itself uses it: to ask the cluster, and to reach into a pod."""

import json
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from docker.errors import APIError
from docker.models.containers import Container

from listenerlab.errors import LabError, full_disk
from listenerlab.stack import containers
from listenerlab.stack.engine import Engine, translated
from listenerlab.stack.kubernetes import programs
from listenerlab.stack.process import last_lines

STACK = "kubernetes"
NODE = "node"

Resource = dict[str, Any]
"""An object as the API server gives it."""

_ELSEWHERE = f"Use Docker Engine as root or Docker Desktop, {programs.OR_THE_SITE}"


def check_engine(engine: Engine) -> None:
    """Say so before anything is downloaded, if the node is known not to run here."""
    if engine.is_rootless or engine.remaps_users:
        kind = "is rootless" if engine.is_rootless else "remaps users (userns-remap)"
        raise LabError(
            f"The Kubernetes node must manage mounts and cgroups as root, and this engine {kind}.",
            _ELSEWHERE,
        )


@dataclass(frozen=True)
class Node:
    engine: Engine

    @property
    def container(self) -> Container:
        return containers.find(self.engine, NODE, STACK, running=True)

    def wait_until_ready(self, timeout: float) -> None:
        deadline = time.monotonic() + timeout
        container = containers.find(self.engine, NODE, STACK)
        while container.status == "running" and time.monotonic() < deadline:
            with translated():
                try:
                    script = "until [ -e /run/ready ]; do sleep 0.05; done"
                    if container.exec_run(["timeout", "2", "sh", "-c", script]).exit_code == 0:
                        return
                except APIError:  # It is exiting.
                    time.sleep(0.1)
                container.reload()
        if container.status == "running":
            raise LabError(
                f"The Kubernetes node is not ready after {timeout:g} s.",
                "Its logs may say why: run('node', 'tail /var/lib/node/logs/*'). On a slow "
                "machine, call up(timeout=300).",
            )
        said = containers.log(container)
        raise full_disk(said) or LabError(
            f"The Kubernetes node cannot run on this engine. Its log ends:\n{last_lines(said, 5)}",
            f"It needs SYS_ADMIN, NET_ADMIN and a cgroup namespace of its own. {_ELSEWHERE}",
        )

    def attempt(self, *command: str, timeout: float = 60) -> tuple[bool, str]:
        """Whether the command succeeded, with its output if so and its complaint if not."""
        with translated():
            ran: Any = self.container.exec_run(["timeout", str(timeout), *command], demux=True)
        status, (out, err) = ran
        said = (out or b"") + (err or b"" if status else b"")
        return status == 0, said.decode(errors="replace")

    def call(self, *command: str, stdin: str | None = None) -> str:
        piped = () if stdin is None else ("sh", "-c", 'printf %s "$0" | "$@"', stdin)
        ok, said = self.attempt(*piped, *command)
        if not ok:
            raise LabError(
                f"{command[0]} failed on the Kubernetes node:\n{last_lines(said)}",
                "down() and then up() give a new cluster.",
            )
        return said

    def get(self, kinds: str, namespace: str = "") -> list[Resource]:
        where = f"--namespace={namespace}" if namespace else "--all-namespaces"
        items: list[Resource] = json.loads(self.call("kubectl", "get", kinds, where, "-o=json"))[
            "items"
        ]
        return items

    def create(self, resources: Sequence[Resource]) -> None:
        """Make those that are not there yet."""
        listed = json.dumps({"apiVersion": "v1", "kind": "List", "items": resources})
        # Under a name of our own, so that what the reader has applied is left as it is.
        options = ("--server-side", "--field-manager=listenerlab", "--validate=false")
        self.call("kubectl", "apply", *options, "-f-", stdin=listed)
