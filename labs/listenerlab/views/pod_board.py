"""The choices of a KubernetesWidget, and what the model expects of each. The site uses it too."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import yaml

from listenerlab.errors import BadInput
from listenerlab.prediction.predict import predict
from listenerlab.readers.files import read_text
from listenerlab.trace import Trace
from listenerlab.views import notebook

ADVERTISED = "KAFKA_ADVERTISED_LISTENERS"


@dataclass(frozen=True)
class PodBoard:
    """`listener` may advertise any of the `addresses`. `places` gives each client's bootstrap
    address. `node` is the name by which the laptop knows a node."""

    manifests: str
    listener: str
    addresses: list[str]
    places: dict[str, str]
    node: str

    def configured(self, address: str) -> str:
        """The manifests with this address: what `predict` reads, and what Apply applies."""
        return str(yaml.safe_dump_all(self._objects(address), sort_keys=False))

    def predict(self, address: str, place: str) -> Trace:
        deployment = read_text(self.configured(address), "manifests.yaml", environ={})
        where = "remote" if place == "laptop" else place
        trace = predict(deployment, where, self.places[place], host_address=self.node)
        return replace(trace, place=place)

    def lines_html(self, address: str) -> str:
        value = next(advertised_variables(self._objects(address)))["value"]
        lines = f"- name: {ADVERTISED}\n  value: {value}"
        return notebook.Code(lines, "yaml", "In the StatefulSet")._repr_html_()

    def client(self, place: str) -> str:
        return f"{place}, and bootstraps at {self.places[place]}"

    def _objects(self, address: str) -> list[Any]:
        objects, start = (
            list(filter(None, yaml.safe_load_all(self.manifests))),
            f"{self.listener}://",
        )
        for variable in advertised_variables(objects):
            entries = variable["value"].split(",")
            if any(entry.startswith(start) for entry in entries):
                changed = (start + address if e.startswith(start) else e for e in entries)
                variable["value"] = ",".join(changed)
                return objects
        raise BadInput(
            f"No StatefulSet in these manifests advertises a listener named {self.listener}.",
            f"Name one that is in {ADVERTISED}.",
        )


def advertised_variables(objects: Iterable[Any]) -> Iterator[dict[str, str]]:
    """The entries of `env` in which the StatefulSets among these objects advertise."""
    for each in objects:
        if each.get("kind") == "StatefulSet":
            for container in each["spec"]["template"]["spec"]["containers"]:
                variables = container.get("env", ())
                yield from (v for v in variables if v["name"] == ADVERTISED and "value" in v)
