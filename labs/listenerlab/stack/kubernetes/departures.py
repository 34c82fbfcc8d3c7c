"""Pods that are on their way out.

The usual grace is 30 seconds. A broker whose controllers are going too takes all of it, and so does
`sleep`. The lab gives one second.
"""

import time
from collections import defaultdict
from collections.abc import Iterable, Mapping

from listenerlab.errors import LabError
from listenerlab.stack.kubernetes.node import Node, Resource
from listenerlab.stack.kubernetes.pods import RUNC, containers_of

_OWNERS = ("StatefulSet", "ReplicaSet", "Deployment")


class Departures:
    def __init__(self, node: Node) -> None:
        self._node = node
        self._since: dict[str, float] = {}

    def hurry(self, pods: Iterable[Resource]) -> None:
        """Call this again and again with the pods that should be gone."""
        by_namespace = defaultdict(list)
        for pod in pods:
            about = pod["metadata"]
            if "deletionTimestamp" not in about:
                by_namespace[about["namespace"]].append(about["name"])
            elif time.monotonic() > self._since.setdefault(about["uid"], time.monotonic()) + 1:
                # Once the kubelet has begun to wait, it takes no notice of a shorter grace.
                for each in containers_of(pod):
                    if each.is_running:
                        self._node.attempt(*RUNC, "kill", each.id, "KILL")
        for namespace, names in by_namespace.items():
            options = (f"-n={namespace}", "--now", "--wait=false", "--ignore-not-found")
            self._node.call("kubectl", "delete", "pods", *names, *options)

    def wait(self, timeout: float) -> None:
        """Return when all that has been deleted is gone, and so are its pods."""
        deadline = time.monotonic() + timeout
        while True:
            found = self._node.get(",".join(["pods", *_OWNERS]))
            owners = {each["metadata"]["uid"]: each for each in found}
            if not (leaving := [each for each in found if is_deleted(each, owners)]):
                return
            if time.monotonic() > deadline:
                cause = f"Waited {timeout:g} s for {leaving[0]['metadata']['name']} to go."
                raise LabError(cause, "down() removes everything.")
            self.hurry(each for each in leaving if each["kind"] == "Pod")
            time.sleep(0.1)


def is_deleted(resource: Resource, owners: Mapping[str, Resource]) -> bool:
    """Whether it is, or its owner is. `owners` are those that exist, by their uid."""
    about = resource["metadata"]
    own = (each["uid"] for each in about.get("ownerReferences", ()) if each["kind"] in _OWNERS)
    return "deletionTimestamp" in about or any(uid not in owners for uid in own)
