"""An incident whose stack is a Kubernetes manifest, which the lab's one node runs."""

from listenerlab.check.incidents.ticket import Requirement
from listenerlab.check.incidents.written import Written, follow
from listenerlab.deployment import Deployment, Service
from listenerlab.networks.cluster import Cluster
from listenerlab.networks.lab_node import LAPTOP, NODE_ADDRESS, NODE_NAME
from listenerlab.prediction.predict import predict
from listenerlab.readers.files import read_text
from listenerlab.readers.kubernetes.objects import WORKLOADS, Object, Objects, text
from listenerlab.readers.kubernetes.workloads import template_of
from listenerlab.readers.yaml_tree import Tree
from listenerlab.trace import REMOTE, Trace, Unknown
from listenerlab.trace.unknown import Gap


class Manifest(Written):
    """`workloads` are by their kind, namespace and name. `pods` are by their place."""

    noun, place_noun = "manifest", "pod or namespace"
    path_rule = "Write KIND/NAME, and then keys with dots between them: `Service/kafka.spec.type`."

    def __init__(self, deployment: Deployment) -> None:
        name = deployment.inputs.names[0]
        self._text = deployment.inputs.texts[name]
        # `check` guesses where an object with no namespace is meant to go. In the lab it is known.
        super().__init__(read_text(self._text, name, namespace="default"))
        self._objects = Objects({name: self._text}, "default", [])
        self.cluster = self.deployment.layout.cluster or Cluster()
        self.workloads = {(e.kind, e.namespace, e.name): e for e in self._objects.of(*WORKLOADS)}
        self.pods = {
            f"pod:{pod.namespace}/{pod.workload if pod.ordinal is None else pod.hostname}": pod
            for pod in self.cluster.pods
        }

    @property
    def places(self) -> list[str]:
        namespaces = dict.fromkeys(f"pod:{pod.namespace}" for pod in self.cluster.pods)
        return [LAPTOP, *self.pods, *namespaces]

    def service_at(self, place: str) -> Service | None:
        return self.services[self.pods[place].name] if place in self.pods else None

    def at(self, path: str) -> str | None:
        for each in self._objects.of(path.partition("/")[0]):
            start = f"{each.kind}/{each.name}"
            if f"{path}.".startswith(f"{start}."):
                return follow(each.tree, path.removeprefix(start).split(".")[1:], text)
        return None

    def environment(self, service: str) -> dict[str, str]:
        return {name: each.value for name, each in self.services[service].environment.items()}

    def predict(self, wanted: Requirement, bootstrap: str) -> Trace:
        place = str(REMOTE) if wanted.place == LAPTOP else wanted.place
        # The prediction takes one name for the node, and the lab's has a name and an address.
        node = NODE_ADDRESS if NODE_ADDRESS in self._text else NODE_NAME
        bootstrap = bootstrap.replace(NODE_NAME, node).replace(NODE_ADDRESS, node)
        return predict(
            self.deployment, place, bootstrap, host_address=node, security_protocol=wanted.protocol
        )

    def in_the_lab(self, host: str) -> str:
        unknown = Unknown.as_host(host)
        return NODE_ADDRESS if unknown and unknown.gap is Gap.NODE_ADDRESS else host


def pod_spec(workload: Object) -> Tree:
    return template_of(workload).get("spec")
