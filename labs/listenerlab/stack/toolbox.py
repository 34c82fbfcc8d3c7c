"""The container in which a command runs when it is to run at some place.

A lab image has the tools. Two kinds of place have none: the host, which may lack kcat, and a
service that runs an image of its own. Each gets a toolbox, a lab container that sees the network
as that place does. It is started by the first command that needs it.
"""

from typing import Any

from docker.models.containers import Container

from listenerlab.errors import LabError
from listenerlab.stack import cleanup, containers, image, locks, namespace
from listenerlab.stack.engine import LABEL, OWNER, Engine, labels, translated
from listenerlab.stack.layers import FINGERPRINT
from listenerlab.stack.paths import CACHE
from listenerlab.trace import HOST_MACHINE

TOOLBOX = "listenerlab.toolbox"
"""A label whose value says whose network the toolbox has."""

# Ports are published for IPv4, and on a host with IPv6 kcat would take ::1 half of the time.
_ON_THE_HOST = "mkdir -p ~/.config && echo broker.address.family=v4 > ~/.config/kcat.conf"
# Makes each of the rules ADDRESS:PORT=ADDRESS:PORT hold, and no other. Services' names are unknown
# on a host, so it also takes Docker's resolver away.
_PUBLISH = """
pgrep -x dnsmasq > /dev/null || LAB_RESOLVER=127.0.0.53 lab-init true 2> /dev/null
echo nameserver 127.0.0.53 > /etc/resolv.conf
[ "$(cat /published 2> /dev/null)" = "$*" ] && exit
pkill -f '^socat -lp published' && timeout 5 sh -c 'while pgrep -f "^socat -lp pub"; do :; done'
for rule; do
  here=${rule%=*}
  socat -lp published "TCP-LISTEN:${here##*:},bind=${here%:*},fork,reuseaddr,nodelay" \\
    "TCP4:${rule#*=},nodelay" < /dev/null &> /dev/null &
  timeout 5 sh -c 'until ss -Hltn "src $0" | grep -q .; do :; done' "$here"
done
echo "$*" > /published
"""


def at(engine: Engine, place: str, stack: str = "") -> Container:
    """The running container for commands at `place`, in `stack` or else in whichever is up."""
    if place == HOST_MACHINE:
        return _on_the_host(engine, containers.of(engine, stack))
    service = containers.find(engine, place, stack, running=True)
    if FINGERPRINT in service.labels:
        return service
    # A service that is started again has a new network, and so needs a new toolbox.
    whose = f"{service.id} {service.attrs['State']['StartedAt']}"
    shared = {"network_mode": f"container:{service.id}", "volumes_from": [service.id]}
    return _toolbox(engine, service.labels, whose, shared)


def _on_the_host(engine: Engine, members: list[dict[str, Any]]) -> Container:
    marks = members[0]["Labels"]
    if engine.shares_host_network:
        return _toolbox(engine, marks, HOST_MACHINE, {"network_mode": "host"})

    # This engine refuses the host's network, or has one that is not the reader's. The toolbox
    # joins the stack's networks instead, and offers the published ports on its own loopback.
    rules, networks = set(), set()
    for member in members:
        joined = containers.addresses(member)
        for port in member["Ports"] if joined and member["State"] == "running" else ():
            if port.get("PublicPort") and port["Type"] == "tcp":
                bound = "[::1]" if ":" in port.get("IP", "") else "127.0.0.1"
                target = f"{joined[min(joined)].ip}:{port['PrivatePort']}"
                rules.add(f"{bound}:{port['PublicPort']}={target}")
                networks.add(min(joined))
    box = _toolbox(engine, marks, HOST_MACHINE, {"network_mode": min(networks, default="bridge")})
    with translated():
        for network in networks - box.attrs["NetworkSettings"]["Networks"].keys():
            engine.client.api.connect_container_to_network(str(box.id), network)
        status, said = box.exec_run(["bash", "-c", _PUBLISH, "-", *sorted(rules)])
    if status:
        raise LabError(f"The host's toolbox could not offer the published ports: {said!r}")
    return box


def _toolbox(engine: Engine, marks: dict[str, str], whose: str, where: dict[str, Any]) -> Container:
    ours = {LABEL: marks[LABEL], OWNER: marks[OWNER], TOOLBOX: whose}
    wanted: list[str] = [f"{key}={value}" for key, value in ours.items()]
    with (
        locks.held(CACHE / f"{namespace.NAME}-toolbox.lock", "starting a toolbox", 120),
        translated(),
    ):
        for running in engine.client.containers.list(filters={"label": wanted}):
            return running
        # Not rebuilt if it is there: the stack's containers would be replaced at the next up().
        name = f"{image.REPOSITORY}:{image.DEFAULT}"
        box = engine.client.containers.create(
            name if image.is_built(engine) else image.ready(engine, image.DEFAULT),
            ["sleep", "infinity"],
            labels=ours,
            cap_add=["NET_RAW"],  # for tcpdump
            use_config_proxy=False,
            **where,
        )
        box.start()
        if whose == HOST_MACHINE:
            box.exec_run(["sh", "-c", _ON_THE_HOST])
        box.reload()
        return box


def release(engine: Engine, stack: str) -> None:
    """Remove the services' toolboxes, since Podman will not replace a container that has one."""
    with translated():
        ours: dict[str, Any] = {"label": [*labels(stack), TOOLBOX]}
        for box in engine.client.containers.list(all=True, filters=ours, ignore_removed=True):
            if box.labels[TOOLBOX] != HOST_MACHINE:
                cleanup.remove_container(box)
