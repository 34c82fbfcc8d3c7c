"""What some objects put into the cluster."""

from dataclasses import dataclass, field

from listenerlab.deployment import Service
from listenerlab.kafka.broker import Setting
from listenerlab.networks.cluster import PODS, KubeService, Pod, Route
from listenerlab.networks.layout import Attachment
from listenerlab.readers.kubernetes.environment import links_to
from listenerlab.trace import Origin

FORMAT = "kubernetes"


@dataclass
class Made:
    """`containers` are by name. The first of each pod has the pod's name."""

    pods: list[Pod] = field(default_factory=list)
    containers: dict[str, Service] = field(default_factory=dict)
    services: list[KubeService] = field(default_factory=list)
    routes: list[Route] = field(default_factory=list)
    _links: dict[str, dict[str, Setting]] = field(default_factory=dict)

    def links_in(self, namespace: str) -> dict[str, Setting]:
        """The variables that a namespace's Services give its pods. Add every Service first."""
        if namespace not in self._links:
            near = (each for each in self.services if each.namespace == namespace)
            self._links[namespace] = {name: Setting(value) for name, value in links_to(near)}
        return self._links[namespace]

    def free_name(self, name: str, namespace: str) -> str:
        """Two namespaces, or two kinds of workload, may have pods of one name."""
        longer = (f"{name}.{namespace}{number or ''}" for number in range(len(self.pods) + 1))
        return next(each for each in (name, *longer) if each not in self.containers)

    def add(self, pod: Pod, origin: Origin) -> Service:
        """Add a pod and its first container, which has nothing in it yet."""
        sole = (e for e in self.services if e.type != "ExternalName" and e.selects(pod))
        name = pod.full_name if pod.subdomain else next((e.full_name for e in sole), pod.name)
        networks = {PODS: Attachment(frozenset({name}))}
        self.pods.append(pod)
        self.containers[pod.name] = Service(pod.name, origin, networks, format=FORMAT)
        return self.containers[pod.name]
