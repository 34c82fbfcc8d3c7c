"""The files that a container finds in its volumes."""

import posixpath
import re
from collections.abc import Callable, Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from listenerlab.catalogue import manifests as words
from listenerlab.kafka.broker import Setting
from listenerlab.readers.container import Mounted, Word
from listenerlab.readers.decoding import Decode
from listenerlab.readers.kubernetes.environment import data_of
from listenerlab.readers.kubernetes.objects import Objects, text
from listenerlab.readers.yaml_tree import Tree


class Volumes(NamedTuple):
    """Those of one `container` of a pod, whose `spec` this is.

    `left_by` gives the text that an init container writes to a path, if that is known.
    """

    spec: Tree
    container: Tree
    namespace: str
    objects: Objects
    left_by: Callable[[Tree, str], str | None] = lambda init, path: None

    @property
    def targets(self) -> tuple[str, ...]:
        return tuple(text(each.get("mountPath")) for each in self._mounts)

    @property
    def _mounts(self) -> list[Tree]:
        return self.container.get("volumeMounts").items

    def found_at(self, path: str, decode: Decode) -> Mounted | None:
        wanted = PurePosixPath(posixpath.normpath(posixpath.join(self._folder, path)))
        for mount in sorted(self._mounts, key=lambda each: -len(text(each.get("mountPath")))):
            target = text(mount.get("mountPath"))
            if target and wanted.is_relative_to(target):
                inside = PurePosixPath(text(mount.get("subPath")), wanted.relative_to(target))
                return self._file(text(mount.get("name")), str(inside), path, wanted.match(target))
        return None

    @property
    def _folder(self) -> str:
        return text(self.container.get("workingDir")) or "/"

    def _file(self, volume: str, inside: str, path: str, is_the_mount: bool) -> Mounted | None:
        for title, files in self._sources(volume):
            if files is None:
                return Mounted(title, None)
            if inside in files and (at := files[inside].origin):
                # The text of a block scalar starts on the line below its key.
                return Mounted(at.file, files[inside].value, at.line - (at.last_line == at.line))
        writers = [
            (init, mount)
            for init in self.spec.get("initContainers").items
            for mount in init.get("volumeMounts").items
            if text(mount.get("name")) == volume and not _only_tidies(init)
        ]
        if writers and (is_the_mount or "/data" not in path) and not any(self._sources(volume)):
            (init, mount), *others = writers
            there = posixpath.join(text(mount.get("mountPath")), inside)
            written = None if others or mount.get("subPath").value else self.left_by(init, there)
            return Mounted(words.FROM_INIT_CONTAINER.format(path=path), written)
        return Mounted(words.ON_A_VOLUME.format(path=path), None) if is_the_mount else None

    def _sources(self, name: str) -> Iterator[tuple[str, dict[str, Setting] | None]]:
        """The ConfigMaps and Secrets in a volume, each with its files if it is in the input."""
        volumes = (
            each for each in self.spec.get("volumes").items if text(each.get("name")) == name
        )
        for volume in volumes:
            for source in (volume, *volume.get("projected").get("sources").items):
                for key, kind in (("configMap", "ConfigMap"), ("secret", "Secret")):
                    tree = source.get(key)
                    if title := text(tree.get("name")) or text(tree.get("secretName")):
                        data = data_of(self.objects, kind, self.namespace, title)
                        yield f"{kind} {title}", data and _placed(data, tree.get("items").items)

    def configs(self) -> Iterator[Word]:
        """The files of its ConfigMaps in which an application may have its Kafka settings."""
        for mount in self._mounts:
            only = text(mount.get("subPath"))
            for title, files in self._sources(text(mount.get("name"))):
                for name, (value, origin) in (files or {}).items():
                    is_config = name.endswith((".properties", ".yaml", ".yml", ".json", ".env"))
                    if origin and is_config and only in ("", name) and title.startswith("Config"):
                        yield Word(value, origin)


def _only_tidies(init: Tree) -> bool:
    """Many an init container only hands the data folder to Kafka's user."""
    script = " ".join(text(each) for key in ("command", "args") for each in init.get(key).items)
    writes = re.search(r"properties|ya?ml|\.sh\b|\b(cp|mv|ln|tar|tee|curl|wget)\b", script)
    return not writes and bool(re.search(r"\b(chown|chmod|rm)\b", script))


def _placed(data: dict[str, Setting], items: list[Tree]) -> dict[str, Setting]:
    chosen = ((text(each.get("path")), text(each.get("key"))) for each in items)
    return {path: data[key] for path, key in chosen if key in data} if items else data
