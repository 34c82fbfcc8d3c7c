"""The images that pods can run: the lab's own, under each name that it stands in for."""

import json
import re
from collections.abc import Iterable

from listenerlab.readers.images import parse_image
from listenerlab.stack import image, jars, stand_ins
from listenerlab.stack.kubernetes.node import Node

KAFKA = f"apache/kafka:{jars.KAFKA_VERSION}"
TOOLS = "debian:12-slim"

_HAPROXY = ["haproxy", "-W", "-db", "-f", "/usr/local/etc/haproxy/haproxy.cfg"]


def usual() -> list[str]:
    """The names that a node has from the start, so that `kubectl run` can use them too."""
    return [KAFKA, *stand_ins.tools()]


def named_in(manifest: str) -> set[str]:
    return set(re.findall(r"""\bimage["']?\s*:\s*["']?([\w./:-]+)""", manifest))


def stands_in_for(name: str) -> bool:
    return stand_ins.image_tag({"image": _short(name)}) == image.DEFAULT


def is_kafka(name: str) -> bool:
    return stand_ins.is_kafka({"image": name})


def provide(node: Node, names: Iterable[str]) -> None:
    """Any other name is left to fail, as it does on a cluster that cannot pull it."""
    wanted = {_full(name): _defaults(_short(name)) for name in names if stands_in_for(name)}
    if wanted:
        node.call("node-images", stdin=json.dumps(wanted))


def _defaults(name: str) -> dict[str, object]:
    """What the real image runs, and as whom."""
    if is_kafka(name):
        return {"User": "appuser", "Cmd": ["/etc/kafka/docker/run"]}
    if entrypoint := stand_ins.entrypoint({"image": name}):
        return {"Entrypoint": entrypoint}
    return {"Cmd": _HAPROXY if parse_image(name).name == "haproxy" else ["bash"]}


def _short(name: str) -> str:
    return name.removeprefix("docker.io/").removeprefix("library/")


def _full(name: str) -> str:
    """As containerd spells it."""
    repository, tag = parse_image(_short(name))
    first, slash, _ = repository.partition("/")
    if not slash:
        return f"docker.io/library/{repository}:{tag}"
    return f"{repository}:{tag}" if re.search("[.:]", first) else f"docker.io/{repository}:{tag}"
