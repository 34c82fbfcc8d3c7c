"""A Stack whose services are a Kubernetes node and a laptop, and whose places include pods."""

import base64
import os
import secrets
import shlex
import sys
from collections.abc import Sequence
from copy import deepcopy
from functools import cached_property
from pathlib import Path
from typing import Self

from listenerlab.errors import BadInput
from listenerlab.networks import lab_node
from listenerlab.networks.lab_node import LAPTOP
from listenerlab.stack import containers, tools
from listenerlab.stack.compose_file import Config
from listenerlab.stack.job import Job, Result
from listenerlab.stack.kubernetes import images, pods, programs, settling
from listenerlab.stack.kubernetes.departures import Departures
from listenerlab.stack.kubernetes.node import NODE, Node, Resource, check_engine
from listenerlab.stack.lifecycle import Stack
from listenerlab.stack.paths import COMPOSE
from listenerlab.trace import Machine

_MANIFESTS = "/root/manifests"
_APPLIED = (
    "statefulsets,deployments,daemonsets,replicasets,cronjobs,jobs,services,ingresses,"
    "networkpolicies,configmaps,secrets,persistentvolumeclaims,rolebindings,roles"
)
_NOT_THE_CLUSTERS_OWN = (
    "--field-selector=metadata.namespace!=kube-system,metadata.namespace!=kube-public,"
    "metadata.name!=kubernetes,metadata.name!=kube-root-ca.crt"
)


class Kubernetes(Stack):
    """A real cluster of one node, and a laptop outside it that has kubectl.

    A place is `"laptop"`, `"node"`, `"pod:NAMESPACE/NAME"`, or `"pod:NAMESPACE"` for a client pod
    that is made when it is first used. `names` are further names for the node, ending in `.test`.

    Your own kubeconfig and clusters are never read or changed.
    """

    NODE_NAME = lab_node.NODE_NAME
    NODE_ADDRESS = lab_node.NODE_ADDRESS

    def __init__(self, names: Sequence[str] = ()) -> None:
        super().__init__(programs.NODE / "kubernetes.yaml")
        if isinstance(names, str) or not all(name.endswith(".test") for name in names):
            raise BadInput(
                f"The node cannot be given the names {names!r}.",
                'Give a list of names that end in .test, such as ["kafka-0.example.test"].',
            )
        self._names = list(names)
        self._answered: dict[str, int | None] = {}
        self._brokers: list[Machine] = []
        self._visited: dict[str, Machine] = {}

    @cached_property
    def as_written(self) -> Config:
        config = deepcopy(super().as_written)
        config["services"][NODE]["networks"]["office"]["aliases"] += self._names
        return config

    @property
    def machines(self) -> tuple[Machine, ...]:
        found = {LAPTOP: Machine(LAPTOP, ("office",)), **self._visited}
        return tuple({**found, **{broker.name: broker for broker in self._brokers}}.values())

    def up(self, *services: str, timeout: float = 90) -> Self:
        """Start the node and the laptop, and return once the cluster can run a pod.

        The first call downloads Kubernetes. A later one keeps what has been applied, unless the
        node has stopped meanwhile: a node that starts again has a new, empty cluster.
        """
        check_engine(self.engine)
        super().up(*services, timeout=timeout)
        self._node.wait_until_ready(timeout)
        images.provide(self._node, images.usual())
        return self

    def kubectl(self, arguments: str | Sequence[str], *, timeout: float = 60) -> Result:
        """Run kubectl at the laptop: `kubectl("get pods -o wide")`. A string goes to bash."""
        words = arguments if isinstance(arguments, str) else shlex.join(arguments)
        return self.run(LAPTOP, f"kubectl {words}", timeout=timeout)

    def get(self, kinds: str, namespace: str = "") -> list[Resource]:
        """The objects of a kind, such as `"pods"`, as data: in one namespace, or else in all."""
        return self._node.get(kinds, namespace)

    def apply(
        self,
        manifest: str | Path,
        namespace: str = "",
        *,
        wait: bool = True,
        timeout: float = 120,
        name: str = "",
    ) -> Result:
        """`kubectl apply` a manifest, and then `settle`.

        `manifest` is a file in compose/kubernetes/, a path, or the text itself. Text is put on the
        laptop as `name`.
        """
        file, text = self._hand_over(manifest, name)
        images.provide(self._node, images.named_in(text) - set(images.usual()))
        result = _accepted(self.kubectl(["apply", *_options(file, namespace)]), file)
        if wait:
            self.settle(timeout)
        return result

    def settle(self, timeout: float = 120) -> None:
        """Return once every pod is ready, every broker answers, and every Service leads to them.

        The pods of a StatefulSet that has changed are all replaced at once. A broker that exits
        raises BrokerWontStart with Kafka's own reason, and the rest of the cluster stays up.
        """
        waiting = settling.Settling(self._node, self._answered)
        waiting.wait(timeout)
        self._brokers = [
            Machine(each.place, ("cluster",), self._answered[each.id])
            for pod in waiting.pods
            for each in pods.containers_of(pod)
            if each.is_broker
        ]

    def delete(
        self, manifest: str | Path, namespace: str = "", *, timeout: float = 60, name: str = ""
    ) -> Result:
        """`kubectl delete` what a manifest holds, and wait until its pods have gone."""
        file, _ = self._hand_over(manifest, name)
        command = ["kubectl", "delete", *_options(file, namespace), "--ignore-not-found"]
        deleting = self.spawn(LAPTOP, command, timeout=timeout)
        while deleting.running:  # It waits for a namespace, and that for its pods.
            Departures(self._node).wait(timeout)
        result = _accepted(deleting.wait(), file)
        Departures(self._node).wait(timeout)
        return result

    def clear(self, timeout: float = 60) -> None:
        """Empty every namespace. This is much quicker than a new node."""
        everywhere = ("--all-namespaces", _NOT_THE_CLUSTERS_OWN, "--wait=false")
        self._node.call("kubectl", "delete", _APPLIED, *everywhere)
        self._node.call("kubectl", "delete", "pods", *everywhere, "--now")
        Departures(self._node).wait(timeout)
        self._brokers, self._visited = [], {}

    def spawn(self, place: str, command: str | Sequence[str], *, timeout: float = 3600) -> Job:
        if not place.startswith(pods.PREFIX):
            return super().spawn(place, command, timeout=timeout)
        job = pods.spawn(self._node, place, command, timeout)
        self._visited[place] = Machine(place, ("cluster",))
        return job

    def logs(self, service: str) -> str:
        """What a pod, the node or the laptop has logged since it last started."""
        if not service.startswith(pods.PREFIX):
            return super().logs(service)
        return pods.log(self._node, service)

    def write(
        self, place: str, path: str, data: str | bytes, *, mode: int = 0o644, owner: int = 0
    ) -> None:
        if not place.startswith(pods.PREFIX):
            super().write(place, path, data, mode=mode, owner=owner)
            return
        passing = f"/var/lib/node/{secrets.token_hex(8)}"
        super().write(NODE, passing, data)
        *runc, container = pods.at(self._node, place).entry
        install = ["install", "-D", f"-m{mode:o}", f"-o{owner}", f"-g{owner}", "/dev/stdin", path]
        command = shlex.join([*runc, "--user=0", container, *install])
        self._node.call("sh", "-c", f"cat {passing} | {command} && rm {passing}")

    def read(self, place: str, path: str) -> bytes:
        if not place.startswith(pods.PREFIX):
            return super().read(place, path)
        return base64.b64decode(self.run(place, ["base64", "--", path]).check().stdout)

    def on_the_host(self, folder: Path) -> dict[str, str]:
        """The variables with which a program on this machine finds kubectl and this cluster.

        It writes a kubeconfig into `folder`. kubectl is downloaded if need be.
        """
        host, port = containers.published(self._node.container)[0]
        config = self._node.call("cat", "/run/keys/admin.conf")
        folder.mkdir(parents=True, exist_ok=True)
        (file := folder / "kubeconfig").touch(0o600)
        file.write_text(config.replace(f"{self.NODE_ADDRESS}:6443", f"{host}:{port}"))
        if sys.platform == "linux":
            kubectl = programs.kubectl(self.engine.machine)
        else:
            kubectl = tools.from_conda_forge(f"kubernetes-client={programs.VERSION}")
        return {
            "PATH": f"{kubectl.fetch() / 'bin'}{os.pathsep}{os.environ['PATH']}",
            "KUBECONFIG": str(file),
            "KUBECACHEDIR": str(folder / "cache"),
            "KUBERC": "off",
        }

    @property
    def _node(self) -> Node:
        return Node(self.engine)

    def _hand_over(self, manifest: str | Path, name: str) -> tuple[str, str]:
        """Put a manifest on the laptop, and return its name there and its text."""
        if isinstance(manifest, str) and "\n" in manifest:
            file, text = name or "manifest.yaml", manifest
        else:
            choices = (COMPOSE / "kubernetes" / manifest, Path(manifest))
            if not (path := next(filter(Path.is_file, choices), None)):
                raise BadInput(
                    f"There is no manifest {str(manifest)!r}.",
                    "Give the name of a file in compose/kubernetes/, a path, or the text itself.",
                )
            file, text = name or path.name, path.read_text(encoding="utf-8", errors="replace")
        self.write(LAPTOP, f"{_MANIFESTS}/{file}", text)
        return file, text


def _options(file: str, namespace: str) -> list[str]:
    return [*(["-n", namespace] if namespace else []), "-f", file]


def _accepted(result: Result, file: str) -> Result:
    if not result.ok:
        raise BadInput(
            f"Kubernetes did not accept {file}.\n{result!r}", "Correct it, and try again."
        )
    return result
