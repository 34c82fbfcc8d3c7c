"""Shows the manifests in compose/kubernetes/, and reads those that a reader writes."""

import re
from collections.abc import Iterable
from typing import Any

import yaml

from listenerlab.errors import BadInput
from listenerlab.stack.paths import COMPOSE
from listenerlab.views.notebook import Code
from listenerlab.views.pod_board import advertised_variables

FOLDER = COMPOSE / "kubernetes"


def manifest(file: str, only: str = "") -> Code:
    """A file as it is written, or `only` those of its objects that have this kind or name."""
    known = sorted(path.name for path in FOLDER.glob("*.yaml"))
    if file not in known:
        raise BadInput(f"There is no manifest {file!r}.", f"Name one of {', '.join(known)}.")
    text = (FOLDER / file).read_text(encoding="utf-8")
    if only:
        parts = re.split(r"^---\n", text, flags=re.M)
        text = "---\n".join(part for part in parts if only in _kind_and_name(yaml.safe_load(part)))
    if not text:
        raise BadInput(f"{file} has no object of the kind or name {only!r}.", "Leave it out.")
    return Code(text, "yaml", f"compose/kubernetes/{file}")


def objects(text: str) -> list[Any]:
    try:
        return [each for each in yaml.safe_load_all(text) if each is not None]
    except yaml.YAMLError as error:
        raise BadInput(f"That is not valid YAML: {error}", "Check its indentation.") from None


def require_only(text: str, kind: str, namespace: str, name: str) -> None:
    """Raise unless the text describes this one object, so that grading changes nothing else."""
    match objects(text):
        case [{"metadata": {"namespace": where}} as one] if where == namespace:
            if _kind_and_name(one) == (kind, name):
                return
    raise BadInput(
        f"Your answer must be one {kind}, named `{name}`, in the namespace `{namespace}`."
    )


def advertised(found: Iterable[Any]) -> set[str]:
    """What the StatefulSets among these objects advertise, as their templates write it."""
    return {entry for each in advertised_variables(found) for entry in each["value"].split(",")}


def _kind_and_name(one: Any) -> tuple[object, object]:
    return one.get("kind"), one.get("metadata", {}).get("name")
