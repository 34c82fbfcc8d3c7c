"""The ephemeral container for a pod that has no Python. Once added, it can never be taken out."""

import json
import os
import secrets
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from listenerlab.catalogue import kubernetes_advice as words
from listenerlab.catalogue.text import quoted
from listenerlab.errors import BadInput
from listenerlab.probe.pod.facts import Facts
from listenerlab.probe.pod.kubectl import Kubectl, Refused
from listenerlab.probe.relay.running import IMAGE_VARIABLE, STOCK_IMAGE, complaint

_PREFIX = "listenerlab-relay-"
_HOURS = 8
# A container's first process ignores SIGTERM unless it has a handler, and would hold up deletion.
_IDLE = f"import os,signal,time;signal.signal(15,lambda*_:os._exit(0));time.sleep({_HOURS * 3600})"
_NOBODY = 65534
_PATIENCE = 180
_STARTING = ("ContainerCreating", "PodInitializing", None)
_OTHER_IMAGE = (
    f"Set {IMAGE_VARIABLE} to an image that has python3, and that this cluster may pull and run."
)


def earlier(pod: Facts) -> list[str]:
    """Those of ours that still run."""
    states = pod.states("ephemeralContainerStatuses").items()
    return [name for name, state in states if name.startswith(_PREFIX) and "running" in state]


def provide(kubectl: Kubectl, pod: Facts, say: Callable[[str], None]) -> str:
    """The name of a running container that has a Python."""
    # With its registry, because some runtimes refuse a short name.
    image = os.environ.get(IMAGE_VARIABLE) or f"docker.io/library/{STOCK_IMAGE}"
    name = _unfinished(pod, image)
    if name:
        say(words.WAITING.format(container=name))
    else:
        _must_be_of_use(kubectl, pod)
        name = _PREFIX + secrets.token_hex(3)
        say(words.ADDING.format(container=name, image=quoted(image), hours=_HOURS))
        _add(kubectl, pod, name, image)
    _await(kubectl, pod.name, name, image)
    return name


def _unfinished(pod: Facts, image: str) -> str | None:
    """One of ours with this image that is on its way or has failed. Another would do no better."""
    states = pod.states("ephemeralContainerStatuses")
    for each in pod.spec.get("ephemeralContainers", ()):
        if each["name"].startswith(_PREFIX) and each["image"] == image:
            ended = states.get(each["name"], {}).get("terminated")
            if not ended or ended.get("reason") == "StartError":
                return str(each["name"])
    return None


def _must_be_of_use(kubectl: Kubectl, pod: Facts) -> None:
    labelled = pod.spec.get("nodeSelector", {}).get("kubernetes.io/os")
    if "windows" in (pod.spec.get("os", {}).get("name"), labelled):
        raise BadInput(
            f"The pod {pod.full_name} runs on Windows, and the relay's image is for Linux.",
            "Name a Linux pod of the same namespace.",
        )
    kubectl.require("create", pod.name, "exec")
    kubectl.require("patch", pod.name, "ephemeralcontainers")


def _add(kubectl: Kubectl, pod: Facts, name: str, image: str) -> None:
    security = {"runAsUser": _user(pod.spec), "readOnlyRootFilesystem": True}
    with TemporaryDirectory(prefix="listenerlab-") as folder:
        custom = Path(folder, "container.json")
        custom.write_text(json.dumps({"securityContext": security}), encoding="utf-8")
        options = (f"--container={name}", f"--image={image}", f"--custom={custom}")
        idle = ("python3", "-I", "-S", "-c", _IDLE)
        try:
            kubectl("debug", pod.name, "--profile=restricted", *options, "--", *idle)
        except Refused as refusal:
            raise _not_added(pod, refusal.said) from None


def _user(spec: dict[str, Any]) -> int:
    """The client's own unless that is root, since a policy such as OpenShift's allows no other."""
    clients = [each for each in spec["containers"] if not each["name"].endswith("-proxy")]
    # A service mesh lets its proxy's user pass by, so that user would not see what a client does.
    users = (each.get("securityContext", {}).get("runAsUser") for each in (*clients[:1], spec))
    return next(filter(None, users), _NOBODY)


def _not_added(pod: Facts, said: str) -> BadInput:
    remedy = (
        "If a policy objects to the image, name an allowed one that has python3 in "
        f"{IMAGE_VARIABLE}. Otherwise name a pod of this namespace that has python3."
    )
    if "PodSecurity" in said:
        remedy = (
            "The relay meets the level `restricted`, but Pod Security judges the whole pod, which "
            "is older than the namespace's rule. Name a pod that meets the rule or has python3."
        )
    elif "unknown flag" in said:
        remedy = "Install kubectl 1.31 or later, or name a pod that has python3."
    return BadInput(f"Nothing was added to {pod.full_name}: {complaint(said.encode())}", remedy)


def _await(kubectl: Kubectl, pod: str, name: str, image: str) -> None:
    deadline = time.monotonic() + _PATIENCE
    while time.monotonic() < deadline:
        state = Facts(kubectl, pod).states("ephemeralContainerStatuses").get(name, {})
        if "running" in state:
            return
        why = state.get("waiting") or state.get("terminated") or {}
        reason = why.get("reason")
        if reason not in _STARTING:
            failed = "pull" if "Image" in str(reason) else "run"
            said = complaint(f"{reason}: {why.get('message', '')}".encode()).rstrip(":")
            raise BadInput(
                f"The cluster cannot {failed} {quoted(image)} for the container {name}: {said}",
                f"{_OTHER_IMAGE} That container stays listed in the pod until the pod is replaced.",
            )
        time.sleep(0.3)
    raise BadInput(
        f"The container {name} did not start within {_PATIENCE} s.",
        f"`{kubectl.spelt('describe', 'pod', pod)}` says why. If the image is still being pulled, "
        "run doctor again, which uses the same container.",
    )
