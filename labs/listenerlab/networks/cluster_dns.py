"""The names that CoreDNS serves for a cluster's Services and pods."""

import re
from collections.abc import Iterable

from listenerlab.catalogue import manifests as words
from listenerlab.networks.cluster import DOMAIN, Cluster, KubeService, Pod, searches_in
from listenerlab.trace import Unknown


class ClusterDns:
    """`selected` has each Service's pods, by its key."""

    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        self.namespaces = {pod.namespace for pod in cluster.pods}
        self.namespaces |= {service.namespace for service in cluster.services}
        self._services = {service.name for service in cluster.services}
        self._own = self._services | {pod.workload for pod in cluster.pods}
        self.selected: dict[str, list[Pod]] = {}
        self._records: dict[str, KubeService | Pod] = {}
        for service in cluster.services:
            self.selected[service.key] = pods = list(filter(service.selects, cluster.pods))
            self._records[service.full_name] = service
            # CoreDNS does this for a Service that is not headless too.
            named = (pod for pod in pods if pod.subdomain == service.name)
            self._records |= {pod.full_name.lower(): pod for pod in named}

    def look_up(self, name: str, searches: Iterable[str]) -> KubeService | Pod | None:
        """A name that ends in a dot is whole already."""
        tried = [name[:-1]] if name.endswith(".") else [*(f"{name}.{e}" for e in searches), name]
        return next((self._records[each] for each in tried if each in self._records), None)

    def anywhere(self, name: str) -> KubeService | Pod | None:
        """What the name means to a pod in any namespace of the input."""
        found = (self.look_up(name, searches_in(each)) for each in sorted(self.namespaces))
        return next(filter(None, found), None)

    def is_internal(self, name: str) -> bool:
        """Whether it can only be meant for the cluster's DNS. No top-level domain has a hyphen."""
        last = name.rpartition(".")[2]
        if name.endswith((".svc", f".{DOMAIN}", ".svc.cluster")) or Unknown.as_host(name):
            return True
        hyphen = "-" in last and not last.startswith("xn--")
        return "." not in name or hyphen or last in self._services or last in self.namespaces

    def is_of_the_input(self, name: str) -> bool:
        """Whether it starts with the name of a Service, of a workload or of one of its pods."""
        first = name.partition(".")[0]
        return first in self._own or re.sub(r"-[0-9]+$", "", first) in self._own

    def is_left_out(self, name: str) -> bool:
        """Whether its Service has to be in some other file, if it exists at all."""
        if Unknown.as_host(name):
            return False
        labels = name.removesuffix(f".{DOMAIN}").removesuffix(".svc").split(".")
        foreign = len(labels) > 1 and ".svc" in name and labels[-1] not in self.namespaces
        if foreign and not any(map(self.is_of_the_input, labels)):
            return True
        return not self._services

    def why_not(self, name: str) -> str:
        """Why a name has no record in any namespace."""
        first, _, rest = name.partition(".")
        pod = next((each for each in self._cluster.pods if each.hostname == first), None)
        if Unknown.as_host(first) or (pod and not rest):
            return words.POD_NAME_ALONE
        if pod and (wanted := rest.partition(".")[0]) != pod.subdomain:
            return words.NOT_ITS_SUBDOMAIN.format(pod=pod.name, service=wanted)
        if pod and pod.full_name not in self._records:
            exists = f"{pod.subdomain}.{pod.namespace}" in self.selected
            why = words.NOT_SELECTED if exists else words.NO_SERVICE_FOR_POD
            return why.format(pod=pod.name, service=pod.subdomain, namespace=pod.namespace)
        like = pod or next((e for e in self._cluster.services if e.name == first), None)
        return words.MEANT.format(name=like.full_name) if like else words.NO_SUCH_SERVICE
