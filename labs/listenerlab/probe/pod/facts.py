"""What the API server says about a pod."""

import json
from typing import Any

from listenerlab.catalogue.text import listed, quoted
from listenerlab.errors import BadInput
from listenerlab.probe.pod.kubectl import Kubectl, Refused


class Facts:
    """A pod that has a network at this moment. Any other is refused."""

    def __init__(self, kubectl: Kubectl, name: str) -> None:
        self.name, self.full_name = name, f"{kubectl.namespace}/{name}"
        try:
            found = json.loads(kubectl("get", "pod", name, "--output=json"))
        except Refused as refusal:
            raise self._missing(kubectl, refusal) from None
        self.uid: str = found["metadata"]["uid"]
        self.spec: dict[str, Any] = found["spec"]
        self._status: dict[str, Any] = found["status"]
        phase = self._status.get("phase")
        if found["metadata"].get("deletionTimestamp"):
            phase = "Terminating"
        # A client that crashes again and again is Running. One that waits for Kafka in an init
        # container is Pending. Both have their network.
        if phase != "Running" and not (phase == "Pending" and self.running):
            raise BadInput(
                f"The pod {self.full_name} is {phase}, and not running.",
                f"`{kubectl.spelt('describe', 'pod', name)}` says why. Wait until it runs, or name "
                "another pod of the same namespace.",
            )

    @property
    def running(self) -> list[str]:
        """The pod's own containers that run now."""
        states = self.states("containerStatuses") | self.states("initContainerStatuses")
        return [name for name, state in states.items() if "running" in state]

    def states(self, kind: str) -> dict[str, dict[str, Any]]:
        return {each["name"]: each.get("state", {}) for each in self._status.get(kind, ())}

    def _missing(self, kubectl: Kubectl, refusal: Refused) -> BadInput:
        if "(NotFound)" not in refusal.said:
            return refusal
        context = quoted(kubectl.context)
        if f'namespaces "{kubectl.namespace}"' in refusal.said:
            return BadInput(
                f"There is no namespace {kubectl.namespace} in the context {context}.",
                "Find the pod with `kubectl get pods --all-namespaces`. To choose another cluster, "
                "run `kubectl config use-context NAME`.",
            )
        try:
            listing = kubectl("get", "pods", "--field-selector=status.phase=Running", "-o=name")
        except BadInput:
            listing = b""
        running = [each.removeprefix("pod/") for each in listing.decode().split()]
        # A Deployment puts random letters after its own name, and people leave them out.
        alike = [each for each in running if self.name in each] or running
        return BadInput(
            f"There is no pod {self.full_name} in the context {context}.",
            f"Name one that is running, such as {listed(alike)}."
            if alike
            else "Find it with `kubectl get pods --all-namespaces`.",
        )
