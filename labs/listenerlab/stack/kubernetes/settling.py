"""Waiting until the cluster has become what was applied, and saying why when it will not."""

import time
from collections import defaultdict
from collections.abc import Iterator

from listenerlab.errors import BrokerWontStart, LabError
from listenerlab.stack import startup
from listenerlab.stack.kubernetes import images, routes, storage
from listenerlab.stack.kubernetes.departures import Departures, is_deleted
from listenerlab.stack.kubernetes.node import Node, Resource
from listenerlab.stack.kubernetes.pods import PodContainer, containers_of, place_of
from listenerlab.stack.process import last_lines

_KINDS = "pods,statefulsets,deployments,replicasets,services,endpointslices,persistentvolumeclaims"
_NO_IMAGE = ("ErrImagePull", "ImagePullBackOff", "ErrImageNeverPull", "InvalidImageName")
_CANNOT_BE_MADE = ("CreateContainerConfigError", "CreateContainerError", "RunContainerError")
_ASK_THE_BROKER = "kafka-ready && sed -n 's/^node.id=//p' /opt/kafka/config/server.properties"


class Settling:
    """One wait. `answered` has the node id of each broker that has answered, by its container."""

    def __init__(self, node: Node, answered: dict[str, int | None]) -> None:
        self._node = node
        self._answered = answered
        self._leaving = Departures(node)
        self._restarts: dict[tuple[str, str], int] = {}
        self._all: dict[str, list[Resource]] = {}

    @property
    def pods(self) -> list[Resource]:
        return self._all["Pod"]

    def wait(self, timeout: float) -> None:
        deadline = time.monotonic() + timeout
        while awaited := next(self._look(), None):
            if time.monotonic() > deadline:
                raise LabError(
                    f"Waited {timeout:g} s for {awaited}.",
                    "`kubectl get events -A` and the pods' logs may say why.",
                )
            time.sleep(0.2)

    def _look(self) -> Iterator[str]:
        """What is still awaited, the earliest stage first."""
        self._all = defaultdict(list)
        for resource in self._node.get(_KINDS):
            self._all[resource["kind"]].append(resource)
        storage.provide(self._node, self._all["PersistentVolumeClaim"])
        yield from self._departures()
        for pod in self.pods:
            for each in (*containers_of(pod, "initContainer"), *containers_of(pod)):
                self._raise_if_it_failed(each)
        yield from self._arrivals()
        yield from self._brokers()
        for pod in self.pods:
            if pod["status"]["phase"] != "Succeeded" and not _is_ready(pod):
                yield f"{place_of(pod)} to be ready"
        yield from routes.missing(self._node, self._all)

    def _departures(self) -> Iterator[str]:
        """A StatefulSet replaces one pod at a time, or none. The lab replaces them all at once."""
        for owner in (*self._all["StatefulSet"], *self._all["Deployment"]):
            if owner["status"].get("observedGeneration") != owner["metadata"]["generation"]:
                yield f"Kubernetes to notice the change to {owner['metadata']['name']}"
        owners = {
            o["metadata"]["uid"]: o for k in ("StatefulSet", "ReplicaSet") for o in self._all[k]
        }
        leaving = [pod for pod in self.pods if _is_leaving(pod, owners)]
        self._leaving.hurry(leaving)
        yield from (f"{place_of(pod)} to go" for pod in leaving)

    def _arrivals(self) -> Iterator[str]:
        for owner in (*self._all["StatefulSet"], *self._all["Deployment"]):
            counts = (owner["status"].get(key, 0) for key in ("replicas", "updatedReplicas"))
            if set(counts) != {owner["spec"]["replicas"]}:
                yield f"the pods of the {owner['kind']} {owner['metadata']['name']}"
        for pod in self.pods:
            if pod["status"]["phase"] == "Pending":
                said = (each.get("message") for each in pod["status"].get("conditions", ()))
                why = next(filter(None, said), "it is pending")
                yield f"{place_of(pod)} to start ({why})"

    def _brokers(self) -> Iterator[str]:
        for each in (c for pod in self.pods for c in containers_of(pod)):
            if each.is_broker and each.id not in self._answered:
                # Only briefly, since another may exit meanwhile.
                asking = (*each.entry, "timeout", "2", "sh", "-c", _ASK_THE_BROKER)
                ok, said = self._node.attempt(*asking, timeout=10)
                if ok:
                    self._answered[each.id] = int(said) if said.strip().isdecimal() else None
                else:
                    yield f"the broker in {each.place} to reach its controllers and answer"

    def _raise_if_it_failed(self, each: PodContainer) -> None:
        state = each.status.get("state", {})
        waiting = state.get("waiting", {})
        if waiting.get("reason") in _NO_IMAGE:
            raise _no_image(each)
        if waiting.get("reason") in _CANNOT_BE_MADE:
            cause = f"{each.place} cannot start: {waiting.get('message')}"
            raise LabError(cause, "Correct the manifest, and apply it again.")
        restarts, spec = each.status.get("restartCount", 0), each.pod["spec"]
        key = each.pod["metadata"]["uid"], each.spec["name"]
        is_looping = waiting.get("reason") == "CrashLoopBackOff"
        is_looping |= restarts > self._restarts.setdefault(key, restarts)
        ending = state.get("terminated") or (
            is_looping and each.status["lastState"].get("terminated")
        )
        may_end = spec["restartPolicy"] != "Always" or each.spec not in spec["containers"]
        if not ending or (may_end and ending["exitCode"] == 0):
            return
        log = ending.get("message") or each.log(self._node, previous="terminated" not in state)
        if each.is_broker:
            killed = ending.get("reason") == "OOMKilled"
            raise BrokerWontStart(
                each.place, "it ran out of memory" if killed else startup.reason(log)
            )
        raise LabError(
            f"{each.place} has exited with status {ending['exitCode']}. Its log ends:\n"
            + last_lines(log, 4),
            "Correct it or delete it. The rest of the cluster is up.",
        )


def _is_leaving(pod: Resource, owners: dict[str, Resource]) -> bool:
    if is_deleted(pod, owners):
        return True
    for reference in pod["metadata"].get("ownerReferences", ()):
        if reference["kind"] == "StatefulSet":
            latest = owners[reference["uid"]]["status"]["updateRevision"]
            return bool(pod["metadata"]["labels"]["controller-revision-hash"] != latest)
    return False


def _is_ready(pod: Resource) -> bool:
    return any(c["type"] == "Ready" and c["status"] == "True" for c in pod["status"]["conditions"])


def _no_image(each: PodContainer) -> LabError:
    name = each.spec["image"]
    if images.stands_in_for(name) and each.spec["imagePullPolicy"] == "Always":
        remedy = "The node has this one already. Write `imagePullPolicy: IfNotPresent` beside it."
    else:
        remedy = f"Use one that the lab's image stands in for: {', '.join(images.usual())}."
    return LabError(f"{each.place} would pull {name}, and the lab's node pulls nothing.", remedy)
