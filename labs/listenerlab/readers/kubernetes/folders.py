"""The manifests in a folder."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from listenerlab.errors import BadInput
from listenerlab.readers.decoding import load, outline
from listenerlab.readers.formats import MANIFEST
from listenerlab.readers.kubernetes import charts
from listenerlab.readers.kubernetes.objects import Object, objects_in, text
from listenerlab.readers.yaml_tree import as_yaml, parse_manifest

KUSTOMIZATIONS = ("kustomization.yaml", "kustomization.yml", "Kustomization")
_ENDINGS = (".yaml", ".yml", ".json")
_MOST_FILES = 2000


def manifests_in(folder: Path) -> tuple[list[Path], str | None]:
    """Those that a kustomization lists, with its namespace, or else all in and below the folder."""
    if (folder / "Chart.yaml").is_file():
        raise charts.chart(folder)
    for name in KUSTOMIZATIONS:
        if (folder / name).is_file():
            return listed_by(folder / name)
    found = list(_below(folder))
    holders: dict[tuple[str, str, str], Path] = {}
    for path in found:
        for each in _objects_of(path):
            if (first := holders.setdefault(each[:3], path)).parent != path.parent:
                raise BadInput(
                    f"{each.origin}: {first} defines {each.kind} {each.name} too.",
                    "Give the folder of one variant, or use --each to check them all.",
                )
    return found, None


def applied_with(file: Path) -> tuple[list[Path], str | None]:
    """A manifest and those beside it, less any that is another variant of what they define."""
    for name in KUSTOMIZATIONS:
        if (file.parent / name).is_file():
            listed, namespace = listed_by(file.parent / name)
            if file.resolve() in map(Path.resolve, listed):
                return listed, namespace
    found, defined = [file], _defined_in(file)
    for other in (each for each in beside(file) if each != file):
        with suppress(BadInput):  # It is reported by itself, if it has to do with Kafka.
            if defined.isdisjoint(own := _defined_in(other)):
                found.append(other)
                defined |= own
    return found, None


def beside(file: Path) -> list[Path]:
    files = sorted(each for each in file.parent.iterdir() if each.name.endswith(_ENDINGS))
    return list(filter(is_manifest, files))


def _objects_of(path: Path) -> Iterator[Object]:
    return objects_in(as_yaml(load(path), str(path)), os.path.normpath(path))


def _defined_in(path: Path) -> set[tuple[str, str, str]]:
    return {each[:3] for each in _objects_of(path)}


def listed_by(file: Path) -> tuple[list[Path], str | None]:
    """The files and the namespace of a kustomization that has no more to say than that."""
    trees = parse_manifest(as_yaml(load(file), str(file)), str(file))
    if len(trees) != 1 or trees[0].mapping.keys() - {
        "apiVersion",
        "kind",
        "resources",
        "namespace",
    }:
        raise charts.kustomization(file)
    paths = [file.parent / text(each) for each in trees[0].get("resources").items]
    namespace = text(trees[0].get("namespace"))
    if not paths or not all(os.path.isfile(each) for each in paths):  # noqa: PTH113 (never raises)
        raise charts.kustomization(file)
    for path in paths if namespace else ():
        if any(each.namespace not in ("", namespace) for each in _objects_of(path)):
            raise charts.kustomization(file)
    return paths, namespace or None


def _below(top: Path) -> Iterator[Path]:
    seen = 0
    for folder, folders, files in os.walk(top):
        is_made = "Chart.yaml" in files or any(name in files for name in KUSTOMIZATIONS)
        folders[:] = [] if is_made else sorted(e for e in folders if not e.startswith("."))
        seen += len(files)
        if seen > _MOST_FILES:
            raise BadInput(
                f"{top} has no Compose file, and over {_MOST_FILES:,} other files.",
                "Give the folder of the manifests, or use --each.",
            )
        paths = (Path(folder, name) for name in sorted(files) if name.endswith(_ENDINGS))
        yield from filter(is_manifest, () if is_made else paths)


def is_manifest(path: Path) -> bool:
    with suppress(BadInput):
        return path.is_file() and bool(re.search(MANIFEST, outline(load(path))))
    return False
