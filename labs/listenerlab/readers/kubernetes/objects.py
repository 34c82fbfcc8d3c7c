"""The objects in some manifests, each with its kind, its name and its namespace."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from listenerlab.catalogue import manifests as words
from listenerlab.catalogue.text import shown
from listenerlab.errors import BadInput
from listenerlab.networks.names import is_namespace
from listenerlab.readers.kubernetes import charts
from listenerlab.readers.yaml_tree import Tree, parse_manifest
from listenerlab.trace import Origin

WORKLOADS = (
    *("Pod", "StatefulSet", "Deployment", "DaemonSet", "ReplicaSet", "Job", "CronJob"),
    *("ReplicationController", "DeploymentConfig", "Rollout"),
)
_KINDS = {*WORKLOADS, "Service", "ConfigMap", "Secret", "NetworkPolicy", "Ingress", "Route"}
_NAME = re.compile(r"[a-z0-9][a-z0-9.-]{0,252}")
_DOCUMENT = re.compile(r"(?m)^(?=---(?:\s|$))")
_KIND = re.compile(r"""(?m)^kind: *["']?(\w+)""")
_MOST_OBJECTS = 5_000


class Object(NamedTuple):
    """`api` is its apiVersion."""

    kind: str
    name: str
    namespace: str
    api: str
    tree: Tree

    @property
    def spec(self) -> Tree:
        return self.tree.get("spec")

    @property
    def labels(self) -> dict[str, str]:
        return strings(self.tree.get("metadata").get("labels"))

    @property
    def annotations(self) -> dict[str, str]:
        return strings(self.tree.get("metadata").get("annotations"))

    @property
    def origin(self) -> Origin:
        return self.tree.origin


class Objects:
    """`namespace` is that of the objects which name none. If it is not given, it is worked out."""

    def __init__(self, texts: Mapping[str, str], namespace: str | None, notes: list[str]) -> None:
        found = [each for name, text in texts.items() for each in objects_in(text, name)]
        if len(found) > _MOST_OBJECTS:
            cause = f"{found[_MOST_OBJECTS].origin}: there are over {_MOST_OBJECTS:,} objects."
            raise BadInput(cause, "Leave out those that have nothing to do with Kafka.")
        if not namespace and any(not each.namespace for each in found):
            namespace = _intended_namespace(found, texts)
            notes.append(words.NAMESPACE_TAKEN.format(namespace=namespace))
        self._kinds: dict[str, dict[tuple[str, str], Object]] = {}
        for each in found:
            each = each._replace(namespace=each.namespace or namespace or "")
            known = self._kinds.setdefault(each.kind, {})
            if earlier := known.get(key := (each.namespace, each.name)):
                notes.append(
                    words.DEFINED_AGAIN.format(
                        origin=each.origin, kind=each.kind, name=each.name, earlier=earlier.origin
                    )
                )
            known[key] = each

    def of(self, *kinds: str) -> list[Object]:
        return [each for kind in kinds for each in self._kinds.get(kind, {}).values()]

    def find(self, kind: str, namespace: str, name: str) -> Object | None:
        return self._kinds.get(kind, {}).get((namespace, name))


def objects_in(text: str, name: str) -> Iterator[Object]:
    """Those of the kinds that matter. A chart's other documents are not even parsed."""
    line = 0
    for document in _DOCUMENT.split(text):
        kind = _KIND.search(document)
        if _matters(kind[1]) if kind else "kind" in document:
            yield from _parsed(document, name, line)
        line += document.count("\n")


def _matters(kind: str) -> bool:
    return kind in _KINDS or kind.startswith(("Kafka", "Redpanda")) or kind.endswith("List")


@lru_cache(maxsize=512)  # The search for a fix changes one document at a time.
def _parsed(document: str, name: str, line: int) -> tuple[Object, ...]:
    try:
        trees = parse_manifest("\n" * line + document, name)
        return tuple(each for tree in trees for each in _objects(tree))
    except BadInput as error:
        raise charts.template(document, name, line) or error from None


def _objects(tree: Tree) -> Iterator[Object]:
    if isinstance(tree.value, list):
        yield from (each for item in tree.value for each in _objects(item))
    kind = text(tree.get("kind")) if isinstance(tree.value, dict) else ""
    if kind.endswith("List"):
        yield from _objects(tree.get("items"))
    elif _matters(kind):
        metadata = tree.get("metadata")
        name = text(metadata.get("name")) or text(metadata.get("generateName")).rstrip("-")
        namespace = text(metadata.get("namespace"))
        if not name:
            raise BadInput(f"{tree.origin}: this {kind} has no name.", "Set its metadata.name.")
        if not _NAME.fullmatch(name):
            raise _misnamed(metadata.get("name"), name, f"the name of a {kind}")
        if namespace and not is_namespace(namespace):
            raise _misnamed(metadata.get("namespace"), namespace, "a namespace")
        yield Object(kind, name, namespace, text(tree.get("apiVersion")), tree)


def service_name(tree: Tree) -> str:
    """A pod's `subdomain`, or a StatefulSet's `serviceName`."""
    if (name := text(tree)) and not is_namespace(name):
        raise _misnamed(tree, name, "the name of a Service")
    return name


def _misnamed(tree: Tree, name: str, what: str) -> BadInput:
    remedy = "Use small letters, digits and hyphens."
    if re.search(r"[$<{]", name):
        remedy = "Fill it in as you do before `kubectl apply`, and pipe the result to `check -`."
    return BadInput(f"{tree.origin}: Kubernetes refuses {shown(name)!r} as {what}.", remedy)


def _intended_namespace(found: list[Object], texts: Mapping[str, str]) -> str:
    """Files that are applied with `-n` give it away in the full names of their own Services."""
    own = {each.name for each in found if each.kind == "Service" and not each.namespace}
    own |= {f"{e.name}-kafka-bootstrap" for e in found if e.kind == "Kafka" and not e.namespace}
    lines = (e for text in texts.values() for e in text.split("\n") if ".svc" in e)
    pattern = re.compile(r"(?<![a-z0-9-])([a-z0-9-]+)\.([a-z0-9-]+)\.svc\b")
    pairs = (pair for line in lines if line.lstrip()[0] != "#" for pair in pattern.findall(line))
    named = {namespace for service, namespace in pairs if service in own} - own
    named = named or {each.namespace for each in found if each.namespace}
    return named.pop() if len(named) == 1 else "default"


def text(tree: Tree) -> str:
    if isinstance(tree.value, list | dict):
        raise tree.wrong("a single value")
    return tree.value or ""


def strings(tree: Tree) -> dict[str, str]:
    return {key: text(each) for key, each in tree.mapping.items()}


def flag(tree: Tree, default: bool = False) -> bool:
    """kubectl reads YAML 1.1, where `yes` and `on` are true too."""
    return text(tree).lower() in ("true", "yes", "on", "y") if tree.value else default


def number(tree: Tree, default: int | None = None, most: int = 65535) -> int:
    written = text(tree)
    if not written and default is not None:
        return default
    if not re.fullmatch("[0-9]{1,9}", written) or int(written) > most:
        raise BadInput(
            f"{tree.origin}: {tree.origin.name} should be a number up to {most}.",
            "Write one. If it is a placeholder, fill it in and pipe the result to `check -`.",
        )
    return int(written)


def port(tree: Tree, default: int | None = None) -> int | str:
    """A port's number, or its name."""
    written = text(tree)
    return written if re.fullmatch(r"[\w-]*[a-zA-Z][\w-]*", written) else number(tree, default)
