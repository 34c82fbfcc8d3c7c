"""Carries changes out on Kubernetes manifests, in the style that each is written in."""

import json
import re
from collections.abc import Iterator

from listenerlab.deployment import Service
from listenerlab.fixes.changes import (
    Add,
    AddObject,
    Change,
    Expose,
    MoveDown,
    Put,
    Remove,
    Replace,
    Reword,
)
from listenerlab.fixes.edits import Edit, Editor, NotEditable
from listenerlab.readers.kubernetes.environment import entry_of
from listenerlab.readers.kubernetes.objects import WORKLOADS, Object, objects_in
from listenerlab.readers.kubernetes.workloads import template_of
from listenerlab.readers.yaml_tree import Tree
from listenerlab.trace import Origin

# A part of an entry may be a reference or a command, with colons and spaces of its own.
_PART = r"""(?:\$\(\([^()]*\)\)|\$\([^()]*\)|\$\{[^{}]*\}|`[^`]*`|[^\s,:;"'\\}])*"""


class ManifestEditor(Editor):
    def edits(self, change: Change) -> list[Edit]:
        match change:
            case Reword():
                return [self._reword(change)]
            case Put():
                return [self._put(change)]
            case Expose(service, name, field):
                source = f"valueFrom: {{fieldRef: {{fieldPath: {field}}}}}"
                return [self._variables(self.services[service], [(name, source)], first=True)]
            case MoveDown(service, origin):
                file, (start, end) = origin.file, self._span(origin)
                last = entry_of(self._container(self.services[service]).get("env").items[-1])
                return [
                    self.remove(Remove(origin)),
                    self._after(last, [self.texts[file][start:end]]),
                ]
            case AddObject(beside, text):
                if self.texts[beside.file].lstrip()[:1] in "{[":
                    raise NotEditable
                if not any(e.namespace for e in self._objects(beside.file) if e.origin == beside):
                    text = re.sub(r"\n  namespace: .*", "", text)
                whole = self.texts[beside.file]
                end = len(whole.rstrip("\n"))
                return [(beside.file, end, end, f"\n---\n{text}")]
            case Replace() | Remove():
                return super().edits(change)
        raise NotEditable

    def add(self, service: Service, adds: list[Add]) -> Edit:
        if not all(each.name.isupper() for each in adds):  # They belong in a mounted file.
            return super().add(service, adds)
        pairs = [(each.name, f"value: {json.dumps(each.value)}") for each in adds]
        return self._variables(service, pairs, first=False)

    def _reword(self, change: Reword) -> Edit:
        at = change.origin
        pattern = rf"(?i)(?<![\w-])({re.escape(change.listener)}://)({_PART}):({_PART})"
        if not (match := re.compile(pattern).search(self.texts[at.file], *self._span(at))):
            raise NotEditable
        host, port = change.host or match[2], change.port or match[3]
        return at.file, *match.span(), f"{match[1]}{host}{change.suffix}:{port}{change.after}"

    def _objects(self, file: str) -> Iterator[Object]:
        return objects_in(self.texts[file], file)

    def _put(self, change: Put) -> Edit:
        tree = next((e.tree for e in self._objects(change.at.file) if e.origin == change.at), None)
        for key in change.path[:-1]:
            tree = tree and (tree.items[key] if isinstance(key, int) else tree.get(key))
        if not tree or not tree.mapping:
            raise NotEditable
        entry = f"{change.path[-1]}: {change.value}"
        if old := tree.mapping.get(str(change.path[-1])):
            return change.at.file, *self._span(old.origin), entry
        return self._new_entry(tree, entry)

    def _new_entry(self, mapping: Tree, entry: str) -> Edit:
        """Before a mapping's first entry, or before its last if the first follows a dash."""
        origins = [each.origin for each in mapping.mapping.values()]
        at = origins[-1] if self._lead(origins[0]).strip() else origins[0]
        start, lead = self._span(at)[0], self._lead(at)
        if self.texts[at.file][start] == '"':  # JSON
            raise NotEditable
        if lead.strip(" -") or self.texts[at.file][:start].rstrip().endswith((",", "{")):
            return at.file, start, start, f"{entry}, "
        margin = "\n" + " " * at.column
        return at.file, start, start, entry.replace("\n", margin) + margin

    def _container(self, service: Service) -> Tree:
        for workload in self._objects(service.origin.file):
            spec = template_of(workload).get("spec") if workload.kind in WORKLOADS else None
            for key in ("containers", "initContainers") if spec else ():
                for each in spec.get(key).items if spec else ():
                    if each.get("image").origin == service.image.origin:
                        return each
        raise NotEditable

    def _variables(self, service: Service, pairs: list[tuple[str, str]], first: bool) -> Edit:
        container = self._container(service)
        items = container.get("env").items
        if not items:
            if "env" in container.mapping:
                raise NotEditable
            lines = "".join(f"\n  - name: {name}\n    {rest}" for name, rest in pairs)
            return self._new_entry(container, f"env:{lines}")
        at = entry_of(items[0 if first else -1])
        if self.texts[at.file].startswith("{", self._span(at)[0]):
            written = [f"{{name: {name}, {rest}}}" for name, rest in pairs]
        else:
            written = [f"name: {name}\n{' ' * at.column}{rest}" for name, rest in pairs]
        if first:
            start = self._span(at)[0]
            return at.file, start, start, "".join(each + self._joint(at) for each in written)
        return self._after(at, written)

    def _after(self, at: Origin, items: list[str]) -> Edit:
        text, end, joint = self.texts[at.file], self._span(at)[1], self._joint(at)
        if at.end_column == 0:  # A block scalar has taken its line's end.
            end -= 1
        elif joint != ", ":  # A comment stays on its line.
            end += len(text[end:].partition("\n")[0])
        return at.file, end, end, "".join(joint + each for each in items)

    def _joint(self, at: Origin) -> str:
        if self.texts[at.file].lstrip()[:1] in "{[":  # JSON
            raise NotEditable
        lead = self._lead(at)
        return f"\n{lead}" if lead.strip() == "-" else ", "
