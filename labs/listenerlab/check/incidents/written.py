"""An incident's file as it is written, for the parts of a ticket that a Deployment leaves out."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable

from listenerlab.check.incidents.ticket import Requirement
from listenerlab.deployment import Deployment, Service
from listenerlab.kafka.keys import ROLES
from listenerlab.readers.yaml_tree import Tree
from listenerlab.trace import Trace


class Written(ABC):
    """`services` are those that would start, and `brokers` leaves out mere controllers."""

    noun: str
    place_noun: str
    path_rule: str
    """How a ticket writes a path in such a file."""

    def __init__(self, deployment: Deployment) -> None:
        self.deployment = deployment
        self.services = {name: each for name, each in deployment.services.items() if each.active}
        self.brokers = {
            name: broker
            for name, each in self.services.items()
            if (broker := each.broker)
            and not (ROLES in broker.settings and broker.settings[ROLES].value == "controller")
        }

    @property
    @abstractmethod
    def places(self) -> list[str]:
        """Where a ticket may put a client."""

    @abstractmethod
    def at(self, path: str) -> str | None:
        """What is at a path such as `services.gateway.command`, as one text."""

    @abstractmethod
    def environment(self, service: str) -> dict[str, str]: ...

    @abstractmethod
    def predict(self, wanted: Requirement, bootstrap: str) -> Trace: ...

    def service_at(self, place: str) -> Service | None:
        return self.services.get(place)

    def in_the_lab(self, host: str) -> str:
        """What a host in a predicted Trace is on real brokers."""
        return host

    def bootstrap(self, wanted: Requirement) -> str | None:
        """The address, or the list of them, that this client starts from."""
        if source := wanted.bootstrap_from:
            match = re.search(source.pattern, self.at(source.path) or "")
            return match[1] if match else None
        if wanted.bootstrap or not (service := self.service_at(wanted.place)):
            return wanted.bootstrap
        return self.environment(service.name).get("BOOTSTRAP_SERVERS")


def follow(tree: Tree, keys: list[str], text: Callable[[Tree], str]) -> str | None:
    for key in keys:
        if not isinstance(tree.value, dict) or key not in tree.value:
            return None
        tree = tree.value[key]
    return _flat(tree, text)


def _flat(tree: Tree, text: Callable[[Tree], str]) -> str:
    """A command reads the same as a list or as a line, and a mapping's order does not count."""
    if isinstance(tree.value, dict):
        return " ".join(f"{k}: {_flat(tree.value[k], text)}" for k in sorted(tree.value))
    if isinstance(tree.value, list):
        return " ".join(_flat(item, text) for item in tree.value)
    return text(tree)
