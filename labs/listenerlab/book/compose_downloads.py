"""The Compose files that the site offers. Each works alone, with public images."""

import re
from pathlib import Path
from typing import NamedTuple

import yaml

from listenerlab.readers.images import parse_image
from listenerlab.stack import image
from listenerlab.stack.paths import COMPOSE

# The one script of the lab's that a public image can replace.
_FORWARD = re.compile(
    rf"^(?P<indent> +)image: {image.REPOSITORY}\n +command: forward (?P<routes>.+)\n", re.M
)


class ComposeDownload(NamedTuple):
    """`name` is the file's name on the reader's disk."""

    name: str
    text: str


def offered(folder: Path = COMPOSE) -> dict[str, ComposeDownload]:
    """Every recipe and every stack that can work alone, by names such as `recipes/three-nodes`."""
    found = {}
    for path in sorted([*folder.glob("*.yaml"), *folder.glob("recipes/*.yaml")]):
        text = _FORWARD.sub(_with_socat, path.read_text(encoding="utf-8"))
        if _stands_alone(text):
            key = path.relative_to(folder).with_suffix("").as_posix()
            found[key] = ComposeDownload(f"{key.replace('recipes/', 'recipe-')}.yaml", text)
    return found


def _with_socat(forward: re.Match[str]) -> str:
    routes = (route.split("=") for route in forward["routes"].split())
    lines = [
        "image: alpine/socat",
        "entrypoint: [sh, -c]",
        "command:",
        "  - |",
        *(f"    socat TCP4-LISTEN:{port},fork,reuseaddr TCP4:{to} &" for port, to in routes),
        "    wait",
    ]
    return "".join(f"{forward['indent']}{line}\n" for line in lines)


def _stands_alone(text: str) -> bool:
    """Whether the file names neither an image of the lab's nor another file."""
    config = yaml.safe_load(text)
    shared = [*config.get("configs", {}).values(), *config.get("secrets", {}).values()]
    if "include" in config or any("file" in each for each in shared):
        return False
    for service in config["services"].values():
        sources = (v if isinstance(v, str) else v["source"] for v in service.get("volumes", ()))
        if (
            service.keys() & {"build", "env_file", "extends"}
            or parse_image(service["image"]).repository == image.REPOSITORY
            or any(source.startswith(".") for source in sources)
        ):
            return False
    return True
