"""Where a client stands."""

from typing import NamedTuple


class Place(NamedTuple):
    """`str()` gives the spelling of `--from` and of the JSON: `host`, `remote` or `service:app`.

    A kind of network may add a `kind` of its own.
    """

    kind: str
    name: str = ""

    def __str__(self) -> str:
        return f"{self.kind}:{self.name}" if self.name else self.kind

    @staticmethod
    def parse(text: str) -> "Place":
        kind, _, name = text.partition(":")
        return Place(kind, name)

    @staticmethod
    def service(name: str) -> "Place":
        """Inside one of the file's services."""
        return Place("service", name)

    @staticmethod
    def network(name: str) -> "Place":
        """In a container that is not in the file yet, and would join this network."""
        return Place("network", name)

    @staticmethod
    def pod(namespace: str) -> "Place":
        """In a pod that is not in the manifests, and would run in this namespace."""
        return Place("pod", namespace)

    @property
    def is_pod(self) -> bool:
        return self.kind == "pod"

    @property
    def is_service(self) -> bool:
        return self.kind == "service"

    @property
    def is_network(self) -> bool:
        return self.kind == "network"

    @property
    def short(self) -> str:
        """As a Trace and a Stack name it, where a service goes by its name alone."""
        return self.name if self.is_service else str(self)


HOST = Place("host")
"""The machine that runs the brokers, or their containers."""

REMOTE = Place("remote")
"""Any other machine."""
