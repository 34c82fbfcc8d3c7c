"""Which kind of file an incident has."""

from listenerlab.check.incidents.compose_file import ComposeFile
from listenerlab.check.incidents.written import Written
from listenerlab.deployment import Deployment
from listenerlab.errors import BadInput


def is_manifest(deployment: Deployment) -> bool:
    return deployment.inputs.format == "kubernetes"


def written(deployment: Deployment) -> Written:
    if is_manifest(deployment):
        from listenerlab.check.incidents.manifest import Manifest  # Most incidents do without.

        return Manifest(deployment)
    if deployment.inputs.format != "compose":
        raise BadInput(
            f"{deployment.inputs.names[0]} is neither a Compose file nor a Kubernetes manifest.",
            "An incident needs one of the two.",
        )
    return ComposeFile(deployment)
