"""Finds a service's container by our label, so that it works from any process."""

from datetime import datetime
from ipaddress import IPv4Interface
from typing import Any

from docker.models.containers import Container
from docker.utils import version_lt

from listenerlab.errors import LabError
from listenerlab.stack.compose_file import no_such
from listenerlab.stack.engine import Engine, labels, translated
from listenerlab.trace import HOST_MACHINE

_SERVICE = "com.docker.compose.service"


def of(engine: Engine, stack: str = "") -> list[dict[str, Any]]:
    """The services' containers in `stack`, or else in whichever stack is up. Never none."""
    with translated():
        listed = engine.client.api.containers(all=True, filters={"label": labels(stack)})
    if found := [each for each in listed if _SERVICE in each["Labels"]]:
        return found
    if stack:
        raise LabError(f"The stack {stack!r} is not up.", "Call up() first.")
    raise LabError("No stack is up.", "Start one from a chapter, or start an incident.")


def find(engine: Engine, service: str, stack: str = "", *, running: bool = False) -> Container:
    """The container of `service` in `stack`, or else in whichever stack is up."""
    with translated():
        named = [*labels(stack), f"{_SERVICE}={service}"]
        if not (listed := engine.client.api.containers(all=True, filters={"label": named})):
            if stack:
                raise LabError(f"{service} is not up in the stack {stack!r}.", "Call up() first.")
            others = (each["Labels"][_SERVICE] for each in of(engine))
            raise no_such("service", service, sorted({HOST_MACHINE, *others}))
        container = engine.client.containers.get(listed[0]["Id"])
    if running and container.status != "running":
        raise LabError(
            f"{service} is not running.", "Its log may say why. Start it, and try again."
        )
    return container


def addresses(listed: dict[str, Any]) -> dict[str, IPv4Interface]:
    """Those of a container that `of` has listed, by network. Podman gives null for none."""
    joined = (listed["NetworkSettings"]["Networks"] or {}).items()
    return {
        network: IPv4Interface((there["IPAddress"], there["IPPrefixLen"]))
        for network, there in joined
        if there["IPAddress"]
    }


def published(container: Container) -> list[tuple[str, int]]:
    """The addresses on the host at which its TCP ports are published."""
    tcp = (bound or () for port, bound in container.ports.items() if port.endswith("/tcp"))
    return [(each["HostIp"], int(each["HostPort"])) for bound in tcp for each in bound]


def log(container: Container) -> str:
    """What the container has written since it was last started."""
    started = datetime.fromisoformat(container.attrs["State"]["StartedAt"]).timestamp()
    with translated():
        # Before API 1.46, the engine notes the start a moment after the process is under way.
        assert container.client
        early = 0.5 if version_lt(container.client.api.api_version, "1.46") else 0
        return container.logs(since=max(started - early, 1)).decode(errors="replace")
