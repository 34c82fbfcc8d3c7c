"""Files from which manifests are still to be made, and the command that makes them."""

import re
import shlex
from pathlib import Path

from listenerlab.errors import BadInput, NotKafka

_PIPE = "| listenerlab check -"
_INSTALL = re.compile(
    r"helm (?:install|upgrade(?: --install| -i)?) +(\w[\w.-]*) +([\w.][\w./:-]*)"
    r"(?:.*?( --version[ =][\w.-]+))?"
)


def values(text: str, name: str) -> NotKafka:
    """The head of such a file often says how it is installed."""
    said = _INSTALL.search(text[:2000])
    chart = f"{said[1]} {said[2]}{said[3] or ''}" if said else "RELEASE CHART"
    file = shlex.quote(name) if name.endswith((".yaml", ".yml")) else "values.yaml"
    return NotKafka(
        f"{name}:1: these are a Helm chart's values, and only the chart knows what they mean.",
        f"Run `helm template {chart} -f {file} {_PIPE}`.",
    )


def chart(folder: Path) -> NotKafka:
    return NotKafka(
        f"{folder} is a Helm chart, from which the manifests are still to be made.",
        f"Run `helm template RELEASE {_argument(folder)} {_PIPE}`.",
    )


def kustomization(file: Path) -> BadInput:
    return BadInput(
        f"{file}:1: Kustomize changes the manifests that this file lists.",
        f"Run `kustomize build {_argument(file.parent)} {_PIPE}`.",
    )


def template(document: str, name: str, line: int) -> BadInput | None:
    """For a document that could not be read. A sound one may hold braces in a ConfigMap."""
    if not (match := re.search(r"\{\{|\{%", document)):
        return None
    line += document.count("\n", 0, match.start()) + 1
    return BadInput(
        f"{name}:{line}: this is a template.",
        f"Check what is made from it, as in `helm template RELEASE CHART {_PIPE}`.",
    )


def _argument(folder: Path) -> str:
    """With `./`, neither program takes it for an option or for a repository's chart."""
    return shlex.quote(str(folder) if str(folder).startswith(("/", ".")) else f"./{folder}")
