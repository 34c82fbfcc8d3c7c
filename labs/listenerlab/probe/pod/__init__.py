"""Lends the probe a pod's network, resolver and hosts file.

All the containers of a pod share those three, so the relay runs in any that has a Python. If none
has, an ephemeral container is added. Everything goes through the user's own `kubectl`.
"""

from listenerlab.probe.pod.target import Pod

__all__ = ["Pod"]
