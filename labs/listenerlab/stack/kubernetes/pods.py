"""Pods as places: `pod:NAMESPACE/NAME`, or `pod:NAMESPACE` for a client that is made on demand."""

import re
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from listenerlab.errors import BadInput, LabError
from listenerlab.stack.compose_file import no_such
from listenerlab.stack.job import Job
from listenerlab.stack.kubernetes import images
from listenerlab.stack.kubernetes.node import Node, Resource

PREFIX = "pod:"
CLIENT = "client"
RUNC = ("runc", "--root=/run/containerd/runc/k8s.io")

_PLACE = re.compile(r"pod:([a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?)(?:/([a-z0-9][a-z0-9.-]*))?")
_STARTS_KAFKA = re.compile(r"/docker/run|kafka-server-start")


@dataclass(frozen=True)
class PodContainer:
    pod: Resource
    spec: Resource
    status: Resource

    @property
    def place(self) -> str:
        return place_of(self.pod)

    @property
    def id(self) -> str:
        return str(self.status.get("containerID", "")).rpartition("/")[2]

    @property
    def is_running(self) -> bool:
        return "running" in self.status.get("state", {})

    @property
    def is_broker(self) -> bool:
        """Or a controller. Kafka's image with a command of another kind is only its tools."""
        words = " ".join([*self.spec.get("command", ()), *self.spec.get("args", ())])
        return images.is_kafka(self.spec["image"]) and (
            not words or bool(_STARTS_KAFKA.search(words))
        )

    @property
    def entry(self) -> list[str]:
        """What runs a command in it from the node: `kubectl exec`, less its time and its noise."""
        return [*RUNC, "exec", self.id]

    def log(self, node: Node, *, previous: bool = False) -> str:
        about = self.pod["metadata"]
        command = ("kubectl", "logs", f"-n={about['namespace']}", f"-c={self.spec['name']}")
        return node.attempt(*command, f"--previous={previous}", about["name"])[1]


def place_of(resource: Resource) -> str:
    return f"{PREFIX}{resource['metadata']['namespace']}/{resource['metadata']['name']}"


def containers_of(pod: Resource, kind: str = "container") -> Iterator[PodContainer]:
    """`kind` may also be `initContainer`."""
    statuses = {each["name"]: each for each in pod["status"].get(f"{kind}Statuses", ())}
    for spec in pod["spec"].get(f"{kind}s", ()):
        yield PodContainer(pod, spec, statuses.get(spec["name"], {}))


def spawn(node: Node, place: str, command: str | Sequence[str], timeout: float) -> Job:
    entry = at(node, place).entry
    return Job(node.engine, node.container, place, command, timeout, entry)


def log(node: Node, place: str) -> str:
    return at(node, place, running=False).log(node)


def at(node: Node, place: str, *, running: bool = True) -> PodContainer:
    """The pod's first container, as for `kubectl exec`."""
    if not (parts := _PLACE.fullmatch(place)):
        raise BadInput(f"{place!r} names no pod.", "Write pod:NAMESPACE, or pod:NAMESPACE/NAME.")
    namespace, name = parts.groups()
    if not name:
        return _client(node, namespace)
    if not (found := _find(node, namespace, name)):
        if others := [place_of(pod) for pod in node.get("pods")]:
            raise no_such("pod", place, others)
        raise BadInput(f"There is no pod {place!r}, or any other.", "Apply a manifest first.")
    if running and not found.is_running:
        raise LabError(
            f"{place} is not running.", f"`kubectl describe pod -n {namespace} {name}` says why."
        )
    return found


def _find(node: Node, namespace: str, name: str) -> PodContainer | None:
    named = (pod for pod in node.get("pods", namespace) if _is_called(pod, name))
    return next((each for pod in named for each in containers_of(pod)), None)


def _is_called(pod: Resource, name: str) -> bool:
    """A Deployment's pods get random names, so they also go by the Deployment's."""
    about = pod["metadata"]
    template = about.get("labels", {}).get("pod-template-hash")
    is_of_it = about.get("generateName") == f"{name}-{template}-"
    return bool(about["name"] == name or (is_of_it and "deletionTimestamp" not in about))


def _client(node: Node, namespace: str) -> PodContainer:
    deadline = time.monotonic() + 60
    while not ((found := _find(node, namespace, CLIENT)) and found.is_running):
        if not found:
            node.create(_client_in(namespace))
        if time.monotonic() > deadline:
            raise LabError(
                f"The client in the namespace {namespace} has not started in 60 s.",
                f"`kubectl describe pod -n {namespace} {CLIENT}` says why.",
            )
        time.sleep(0.1)
    return found


def _client_in(namespace: str) -> list[Resource]:
    container = {"name": CLIENT, "image": images.TOOLS, "command": ["tini", "sleep", "infinity"]}
    return [
        {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": namespace}},
        {
            "apiVersion": "v1",
            "kind": "Pod",
            "metadata": {"name": CLIENT, "namespace": namespace},
            "spec": {"containers": [container], "automountServiceAccountToken": False},
        },
    ]
