"""An incident whose stack is a Compose file."""

from listenerlab.check.incidents.ticket import Requirement
from listenerlab.check.incidents.written import Written, follow
from listenerlab.deployment import Deployment
from listenerlab.prediction.predict import predict
from listenerlab.readers.compose import Project
from listenerlab.readers.sources import Sources
from listenerlab.trace import HOST_MACHINE, Trace


class ComposeFile(Written):
    noun, place_noun = "Compose file", "service"
    path_rule = "Write keys with dots between them, from `services`, `networks` or `configs`."

    def __init__(self, deployment: Deployment) -> None:
        super().__init__(deployment)
        inputs = deployment.inputs
        sources = Sources(inputs.texts, {}, inputs.on_disk)
        self._project = Project(sources, inputs.names, inputs.environ)

    @property
    def places(self) -> list[str]:
        return [HOST_MACHINE, *self.services]

    def at(self, path: str) -> str | None:
        keys, definition = path.split("."), self._project.top
        if keys[0] == "services" and keys[1:2] and keys[1] in self._project.services:
            keys, definition = keys[2:], self._project.services[keys[1]]
        return follow(definition.tree, keys, definition.text)

    def field(self, service: str, *keys: str) -> str:
        definition = self._project.services[service]
        return follow(definition.tree, list(keys), definition.text) or ""

    def environment(self, service: str) -> dict[str, str]:
        found, _ = self._project.environment(self._project.services[service])
        return {name: each.value for name, each in found.items()}

    def predict(self, wanted: Requirement, bootstrap: str) -> Trace:
        running = self.deployment.on("engine")
        return predict(running, wanted.place, bootstrap, security_protocol=wanted.protocol)
