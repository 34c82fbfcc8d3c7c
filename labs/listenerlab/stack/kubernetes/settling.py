"""Waiting until the cluster has become what was applied, and saying why when it will not."""

import re
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator

from listenerlab.errors import BrokerWontStart, LabError
from listenerlab.stack import startup
from listenerlab.stack.kubernetes import images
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
        self._provide_storage()
        yield from self._departures()
        for pod in self.pods:
            for each in (*containers_of(pod, "initContainer"), *containers_of(pod)):
                self._raise_if_it_failed(each)
        yield from self._arrivals()
        yield from self._brokers()
        for pod in self.pods:
            if pod["status"]["phase"] != "Succeeded" and not _is_ready(pod):
                yield f"{place_of(pod)} to be ready"
        yield from self._routes()

    def _departures(self) -> Iterator[str]:
        """A StatefulSet replaces one pod at a time, or none. The lab replaces them all at once."""
        for owner in (*self._all["StatefulSet"], *self._all["Deployment"]):
            if owner["status"].get("observedGeneration") != owner["metadata"]["generation"]:
                yield f"Kubernetes to notice the change to {owner['metadata']['name']}"
        owners = {
            o["metadata"]["uid"]: o for k in ("StatefulSet", "ReplicaSet") for o in self._all[k]
        }
        leaving = [pod for pod in self.pods if _is_leaving(pod, owners)]
        hurry(self._node, leaving)
        yield from (f"{place_of(pod)} to go" for pod in leaving)

    def _arrivals(self) -> Iterator[str]:
        for owner in (*self._all["StatefulSet"], *self._all["Deployment"]):
            counts = (owner["status"].get(key, 0) for key in ("replicas", "updatedReplicas"))
            if set(counts) != {owner["spec"]["replicas"]}:
                yield f"the pods of the {owner['kind']} {owner['metadata']['name']}"
        for pod in self.pods:
            if pod["status"]["phase"] == "Pending":
                said = (c.get("message", "") for c in pod["status"].get("conditions", ()))
                yield f"{place_of(pod)} to start" + "".join(
                    f" ({m})" for m in [*filter(None, said)][:1]
                )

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

    def _routes(self) -> Iterator[str]:
        rules = self._node.call("iptables-save", "-t", "nat")
        for service in self._all["Service"]:
            about, spec = service["metadata"], service["spec"]
            name = f"{about['namespace']}/{about['name']}"
            if not spec.get("selector") or spec["type"] == "ExternalName":
                continue
            slices = [
                each
                for each in self._all["EndpointSlice"]
                if [o["uid"] for o in each["metadata"].get("ownerReferences", ())] == [about["uid"]]
            ]
            listed = {ip for each in slices for ip in _addresses(each)}
            # A pod that lacks a named port is listed too, in a slice with no ports.
            if listed != {pod["status"]["podIP"] for pod in self.pods if _selects(service, pod)}:
                yield f"the endpoints of the Service {name}"
            if spec["clusterIP"] != "None" and not _is_routed(service, slices, rules):
                yield f"kube-proxy's rules for the Service {name}"

    def _raise_if_it_failed(self, each: PodContainer) -> None:
        state = each.status.get("state", {})
        waiting = state.get("waiting", {})
        if waiting.get("reason") in _NO_IMAGE:
            raise _no_image(each)
        if waiting.get("reason") in _CANNOT_BE_MADE:
            cause = f"{each.place} cannot start: {waiting.get('message')}"
            raise LabError(cause, "Correct the manifest, and apply it again.")
        restarts = each.status.get("restartCount", 0)
        before = self._restarts.setdefault(
            (each.pod["metadata"]["uid"], each.spec["name"]), restarts
        )
        ending = state.get("terminated")
        if previous := not ending and (
            restarts > before or waiting.get("reason") == "CrashLoopBackOff"
        ):
            ending = each.status["lastState"].get("terminated")
        is_meant_to_end = (
            each.pod["spec"]["restartPolicy"] != "Always"
            or each.spec not in each.pod["spec"]["containers"]
        )
        if not ending or (is_meant_to_end and ending["exitCode"] == 0):
            return
        log = ending.get("message") or each.log(self._node, previous=previous)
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

    def _provide_storage(self) -> None:
        """A cluster's provisioner would do this. Each claim gets a folder on the node."""
        for claim in self._all["PersistentVolumeClaim"]:
            about, spec = claim["metadata"], claim["spec"]
            if "volumeName" not in spec:
                folder = f"/var/lib/node/volumes/{about['uid']}"
                self._node.call("install", "-d", "-m", "777", folder)
                volume = {
                    "capacity": spec["resources"]["requests"],
                    "accessModes": spec["accessModes"],
                    "storageClassName": spec.get("storageClassName", ""),
                    "claimRef": {key: about[key] for key in ("namespace", "name", "uid")},
                    "hostPath": {"path": folder},
                }
                kind = {"apiVersion": "v1", "kind": "PersistentVolume"}
                self._node.create(
                    [{**kind, "metadata": {"name": f"pvc-{about['uid']}"}, "spec": volume}]
                )


def hurry(node: Node, pods: Iterable[Resource]) -> None:
    """Delete these with a second's grace. A broker whose controllers go too would take all 30."""
    by_namespace = defaultdict(list)
    for about in (pod["metadata"] for pod in pods):
        if about.get("deletionGracePeriodSeconds", 2) > 1:
            by_namespace[about["namespace"]].append(about["name"])
    for namespace, names in by_namespace.items():
        node.call(
            "kubectl",
            "delete",
            "pods",
            f"-n={namespace}",
            *names,
            "--now",
            "--wait=false",
            "--ignore-not-found",
        )


def wait_for_departures(node: Node, timeout: float) -> None:
    deadline = time.monotonic() + timeout
    while True:
        found = node.get("pods,statefulsets,replicasets,deployments")
        owners = {each["metadata"]["uid"]: each for each in found}
        leaving = [
            e for e in found if e["kind"] in ("Pod", "ReplicaSet") and _is_deleted(e, owners)
        ]
        if not leaving:
            return
        if time.monotonic() > deadline:
            raise LabError(
                f"Waited {timeout:g} s for {leaving[0]['metadata']['name']} to go.",
                "down() removes everything.",
            )
        hurry(node, (each for each in leaving if each["kind"] == "Pod"))
        time.sleep(0.1)


def _is_deleted(resource: Resource, owners: dict[str, Resource]) -> bool:
    about = resource["metadata"]
    known = ("StatefulSet", "ReplicaSet", "Deployment")
    own = (o["uid"] for o in about.get("ownerReferences", ()) if o["kind"] in known)
    return "deletionTimestamp" in about or any(uid not in owners for uid in own)


def _is_leaving(pod: Resource, owners: dict[str, Resource]) -> bool:
    if _is_deleted(pod, owners):
        return True
    for reference in pod["metadata"].get("ownerReferences", ()):
        if reference["kind"] == "StatefulSet":
            latest = owners[reference["uid"]]["status"]["updateRevision"]
            return bool(pod["metadata"]["labels"]["controller-revision-hash"] != latest)
    return False


def _is_ready(pod: Resource) -> bool:
    return any(c["type"] == "Ready" and c["status"] == "True" for c in pod["status"]["conditions"])


def _selects(service: Resource, pod: Resource) -> bool:
    return bool(
        pod["metadata"]["namespace"] == service["metadata"]["namespace"]
        and pod["metadata"].get("labels", {}).items() >= service["spec"]["selector"].items()
        and pod["status"]["phase"] == "Running"
    )


def _addresses(endpoint_slice: Resource) -> list[str]:
    ready = (e for e in endpoint_slice["endpoints"] or () if e["conditions"].get("ready"))
    return [endpoint["addresses"][0] for endpoint in ready]


def _is_routed(service: Resource, slices: list[Resource], rules: str) -> bool:
    """kube-proxy labels each rule with its Service's port, and each choice with its endpoint."""
    about = service["metadata"]
    for port in service["spec"]["ports"]:
        label = f"{about['namespace']}/{about['name']}:{port.get('name', '')}".rstrip(":")
        wanted = {
            f"{address}:{target['port']}"
            for each in slices
            for target in each["ports"] or ()
            if target.get("name", "") == port.get("name", "")
            for address in _addresses(each)
        }
        own = [line for line in rules.splitlines() if label in line]
        if wanted != {end for line in own for end in re.findall(rf'"{label} -> (\S+)"', line)}:
            return False
        entrances = filter(None, (port["port"], port.get("nodePort")))
        if wanted and not all(any(f"--dport {n} " in line for line in own) for n in entrances):
            return False
    return True


def _no_image(each: PodContainer) -> LabError:
    name = each.spec["image"]
    if images.stands_in_for(name) and each.spec["imagePullPolicy"] == "Always":
        remedy = "The node has this one already. Write `imagePullPolicy: IfNotPresent` beside it."
    else:
        remedy = f"Use one that the lab's image stands in for: {', '.join(images.usual())}."
    return LabError(f"{each.place} would pull {name}, and the lab's node pulls nothing.", remedy)
