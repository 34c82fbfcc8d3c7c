"""Lends the probe a container's network, resolver and hosts file.

The relay runs in a second container, which shares those three with the first. Everything goes
through the `docker` command, so the plain install is enough.
"""

from listenerlab.probe.container.target import Container

__all__ = ["Container"]
