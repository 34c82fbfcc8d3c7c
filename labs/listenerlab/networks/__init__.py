"""`Network` and its kinds. This part knows names, routes and ports, and nothing of Kafka."""

from listenerlab.networks.desktop import DesktopNetwork
from listenerlab.networks.docker import DockerNetwork
from listenerlab.networks.host import HostNetwork
from listenerlab.networks.kubernetes import KubernetesNetwork
from listenerlab.networks.network import Network

KINDS: dict[str, type[Network]] = {
    "host": HostNetwork,
    "docker": DockerNetwork,
    "desktop": DesktopNetwork,
    "kubernetes": KubernetesNetwork,
}
"""Each kind of network, under the name that a reader gives it in a Layout."""
