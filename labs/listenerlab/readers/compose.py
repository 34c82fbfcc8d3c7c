"""A Compose project as one tree: override files, `include`, `extends` and variables."""

import os.path
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from listenerlab.errors import BadInput
from listenerlab.kafka.broker import Setting
from listenerlab.readers.decoding import as_env, as_raw_env
from listenerlab.readers.sources import Sources
from listenerlab.readers.variables import interpolate, parse_env, parse_raw_env
from listenerlab.readers.yaml_tree import Tree, as_yaml, parse_yaml
from listenerlab.trace import Origin
from listenerlab.trace.unknown import unset

_REPLACED = ("command", "entrypoint")
_SECTIONS = ("services", "include", "networks", "volumes", "configs", "secrets", "version", "name")
_MAX_FILES = 200
_BOOLEANS = {"true": True, "y": True, "yes": True, "on": True}
_BOOLEANS |= {"false": False, "n": False, "no": False, "off": False}


class Definition(NamedTuple):
    """A service's merged tree, and the variables in force where it was first written.

    `scopes` has the variables by file, since an included file has a `.env` of its own. `format` is
    that of the file, which may have been translated into Compose's terms.
    """

    tree: Tree
    variables: Mapping[str, str]
    scopes: Mapping[str, Mapping[str, str]]
    format: str = "compose"

    def scope(self, tree: Tree) -> Mapping[str, str]:
        return self.scopes.get(tree.origin.file, self.variables)

    def text(self, tree: Tree) -> str:
        if isinstance(tree.value, list | dict):
            raise tree.wrong("a single value")
        return interpolate(tree.value, self.scope(tree), tree.origin) if tree.value else ""

    def flag(self, tree: Tree, default: bool = False) -> bool:
        return _BOOLEANS.get(self.text(tree).lower(), default)

    def field(self, key: str) -> str:
        return self.text(tree) if (tree := self.tree.mapping.get(key)) else ""

    def texts(self, tree: Tree) -> list[str]:
        return [self.text(item) for item in tree.items]

    @property
    def depends_on(self) -> tuple[str, ...]:
        waits = self.tree.get("depends_on")
        named = waits.value if isinstance(waits.value, dict) else self.texts(waits)
        linked = (each.partition(":")[0] for each in self.texts(self.tree.get("links")))
        return tuple(dict.fromkeys([*named, *linked]))


class Project:
    """`top` holds everything but the services, such as `networks` and `configs`."""

    def __init__(self, sources: Sources, names: Sequence[str], environ: Mapping[str, str]) -> None:
        self.sources = sources
        self.services: dict[str, Definition] = {}
        self._parsed: dict[str, list[Tree]] = {}
        self._scopes: dict[str, Mapping[str, str]] = {}
        self._folders: dict[str, Path] = {}
        self._home = environ.get("HOME")
        self._including: list[str] = []
        self.folder = Path(names[0]).parent if names else Path()
        self.top = Definition(Tree({}, Origin("", 1)), environ, self._scopes)
        if names:
            self.top = self._load(names, self.folder, environ, dotenvs(self.folder, environ))

    def add(self, document: Tree, format: str) -> None:
        """Take in the services and networks of another kind of file, in Compose's terms."""
        for name, tree in document.get("services").mapping.items():
            if other := self.services.get(name):
                raise BadInput(
                    f"{tree.origin}: there is already a service {name}, at {other.tree.origin}.",
                    "Rename one of them, or check each file by itself.",
                )
            self.services[name] = self.top._replace(tree=_normal(tree, self.top), format=format)
        networks = document._replace(value={"networks": document.get("networks")})
        self.top = self.top._replace(tree=_merge(self.top.tree, networks))

    def locate(self, at: Tree, path: str) -> str:
        """The file that `path` means at `at`. In an override file it starts from the project."""
        if self._home and path.startswith("~/"):
            path = self._home + path[1:]
        file = at.origin.file
        return os.path.normpath(self._folders.get(file, Path(file).parent) / path)

    def _load(
        self, names: Sequence[str], folder: Path, environ: Mapping[str, str], env_files: list[str]
    ) -> Definition:
        variables = read_variables(self.sources, env_files, environ)
        self._scopes |= dict.fromkeys(names, variables)
        self._folders |= dict.fromkeys(names, folder)
        documents = [document for name in names for document in self._documents(name)]
        for document in documents[1:]:
            _check_is_compose(document)
        # A list or plain text has no services, and the caller says so.
        documents = [d if isinstance(d.value, dict) else d._replace(value={}) for d in documents]
        top = Definition(Tree({}, documents[0].origin), variables, self._scopes)
        services: dict[str, Tree] = {}
        for document in documents:
            for item in document.get("include").items:
                top = top._replace(tree=_merge(self._include(item, top), top.tree))
            for name, tree in _services(document).items():
                tree = self._extended(tree, document, top, 0)
                base = services.get(name) or (name in self.services and self.services[name].tree)
                services[name] = _merge(base, tree) if base else tree
            rest = {
                k: v for k, v in document.mapping.items() if k in ("name", "networks", "configs")
            }
            top = top._replace(tree=_merge(top.tree, document._replace(value=rest)))
        for name, tree in services.items():
            if tree.tag == "!reset":
                self.services.pop(name, None)
            else:
                self.services[name] = self.services.get(name, top)._replace(tree=_pruned(tree))
        return top._replace(tree=_pruned(top.tree))

    def _documents(self, name: str, at: Tree | None = None) -> list[Tree]:
        if name not in self._parsed:
            text = self.sources.read(name, as_yaml)
            if text is None or len(self._parsed) > _MAX_FILES:
                cause = f"{at.origin if at else name}: cannot read {name}."
                raise BadInput(
                    cause, "Check the path, or give the output of `docker compose config`."
                )
            self._parsed[name] = parse_yaml(text, name)
            if not self._parsed[name]:
                self._parsed[name] = parse_yaml("{}", name)
        return self._parsed[name]

    def _include(self, item: Tree, top: Definition) -> Tree:
        long = isinstance(item.value, dict)
        names = [self.locate(item, p) for p in top.texts(item.get("path") if long else item)]
        self._including.append(item.origin.file)
        try:
            return self._included(item, top, names, long)
        finally:
            self._including.pop()

    def _included(self, item: Tree, top: Definition, names: list[str], long: bool) -> Tree:
        if again := next((name for name in names if name in self._including), None):
            raise BadInput(
                f"{item.origin}: this includes {again}, which includes this file in turn.",
                "Compose refuses that. Take one `include` out, or move what both need elsewhere.",
            )
        if not names or names[0] in self._scopes:
            return Tree({}, item.origin)
        for name in names:
            self._documents(name, item)
        directory = top.text(item.get("project_directory")) if long else ""
        folder = Path(self.locate(item, directory)) if directory else Path(names[0]).parent
        own = [self.locate(item, p) for p in top.texts(item.get("env_file"))] if long else []
        tree = self._load(names, folder, top.variables, own or [str(folder / ".env")]).tree
        return tree._replace(value={k: v for k, v in tree.mapping.items() if k != "name"})

    def _extended(self, tree: Tree, document: Tree, top: Definition, depth: int) -> Tree:
        tree, extends = _normal(tree, top), tree.get("extends")
        if extends.value is None:
            return tree
        long = isinstance(extends.value, dict)
        if long and (file := top.text(extends.get("file"))):
            document = self._documents(self.locate(extends, file), extends)[0]
        base = _services(document).get(top.text(extends.get("service") if long else extends))
        if base is None or depth > 20:
            cause = f"{extends.origin}: the service to extend is missing, or extends this one."
            raise BadInput(cause, "Name a service that exists.")
        return _merge(self._extended(base, document, top, depth + 1), tree)

    def environment(self, service: Definition) -> tuple[dict[str, Setting], list[Tree]]:
        """A container's variables, and the env files that could not be read."""
        own, known = {}, {}
        for key, tree in service.tree.get("environment").mapping.items():
            # A bare name passes the variable through.
            value = service.scope(tree).get(key) if tree.value is None else service.text(tree)
            own[key] = Setting(unset(key) if value is None else value, tree.origin)
            if value is not None:
                known[key] = value
        # A file that is named twice is read once, in its first position.
        files = {}
        for item in service.tree.get("env_file").items:
            long = isinstance(item.value, dict)
            files[self.locate(item, service.text(item.get("path") if long else item))] = item
        found: dict[str, Setting] = {}
        missing = []
        for name, item in files.items():
            options = item if isinstance(item.value, dict) else item._replace(value=None)
            outer = known | dict(service.scope(item))
            raw = service.text(options.get("format")) == "raw"
            if (text := self.sources.read(name, as_raw_env if raw else as_env)) is None:
                if service.flag(options.get("required"), default=True):
                    missing.append(item._replace(value=name))
            elif raw:
                found |= parse_raw_env(text, name, outer)
            else:
                found |= parse_env(text, name, outer, found)
        return found | own, missing


def read_variables(
    sources: Sources, env_files: list[str], environ: Mapping[str, str]
) -> dict[str, str]:
    defaults: dict[str, Setting] = {}
    for name in map(os.path.normpath, env_files):
        defaults |= parse_env(sources.read(name, as_env) or "", name, environ, defaults)
    return {key: each.value for key, each in defaults.items()} | dict(environ)


def dotenvs(folder: Path, environ: Mapping[str, str]) -> list[str]:
    """The files that give a project its variables."""
    if chosen := environ.get("COMPOSE_ENV_FILES"):
        return [str(folder / name) for name in chosen.split(",")]
    disabled = environ.get("COMPOSE_DISABLE_ENV_FILE", "").lower() in ("1", "t", "true")
    return [] if disabled else [str(folder / ".env")]


def _check_is_compose(document: Tree) -> None:
    """Anything else would be merged to no effect."""
    keys = document.value if isinstance(document.value, dict) else ["?"]
    has_section = any(key in _SECTIONS or key.startswith("x-") for key in keys)
    if keys and not has_section and not (isinstance(keys, dict) and _services(document)):
        raise BadInput(
            f"{document.origin}: this is not a Compose file, a script or a broker's settings.",
            "If it holds an application's settings, pass it as --client service:NAME=FILE.",
        )


def _services(document: Tree) -> dict[str, Tree]:
    if "services" in document.mapping or "include" in document.mapping:
        return document.get("services").mapping
    # The first Compose format had its services at the top.
    return {
        name: tree
        for name, tree in document.mapping.items()
        if isinstance(tree.value, dict)
        and {"image", "build"} & set(tree.value)
        and name[:2] != "x-"
    }


def _normal(service: Tree, top: Definition) -> Tree:
    """Turns the lists that stand for mappings into mappings, so that they merge by key."""
    fields = dict(service.mapping)
    for field, separators in (("environment", "="), ("networks", ""), ("extra_hosts", "=:")):
        tree = fields.get(field)
        if tree and isinstance(tree.value, str):
            raise tree.wrong("a list or a mapping")
        if tree and isinstance(tree.value, list):
            entries: dict[str, Tree] = {}
            for item in tree.value:
                if not isinstance(item.value, str):
                    raise item.wrong("NAME=value" if separators else "a name")
                # Variables come first: one may hold the separator, as ${HOST:-kafka} does.
                text = top.text(item)
                separator = next((each for each in separators if each in text), None)
                key, _, value = text.partition(separator) if separator else (text, "", None)
                entry = Tree(value and value.replace("$", "$$"), item.origin._replace(name=key))
                if field == "extra_hosts" and key in entries:
                    entry = entry._replace(value=[*entries[key].items, entry])
                entries[key] = entry
            fields[field] = tree._replace(value=entries)
    if hosts := fields.get("extra_hosts"):
        # A name's addresses add up from file to file, as lists do.
        lists = {name: each._replace(value=each.items) for name, each in hosts.mapping.items()}
        fields["extra_hosts"] = hosts._replace(value=lists)
    return service._replace(value=fields)


def _pruned(tree: Tree) -> Tree:
    """Drops what is `!reset`. It has to stay until the last merge, to act on every earlier file."""
    if isinstance(tree.value, dict):
        kept = {key: _pruned(each) for key, each in tree.value.items() if each.tag != "!reset"}
        return tree._replace(value=kept)
    if isinstance(tree.value, list):
        return tree._replace(value=[each for each in tree.value if each.tag != "!reset"])
    return tree


def _merge(base: Tree, over: Tree) -> Tree:
    if over.tag == "!reset":
        return over._replace(value=None)
    if over.tag == "!override" or base.tag == "!reset" or over.origin.name in _REPLACED:
        return over
    if isinstance(base.value, dict) and isinstance(over.value, dict):
        both = {
            k: _merge(base.value[k], v) if k in base.value else v for k, v in over.value.items()
        }
        return over._replace(value=base.value | both)
    if over.origin.name == "env_file":
        return over._replace(value=base.items + over.items)
    if isinstance(base.value, list) and isinstance(over.value, list):
        again = {item.value for item in over.value if isinstance(item.value, str)}
        old = [i for i in base.value if not (isinstance(i.value, str) and i.value in again)]
        return over._replace(value=old + over.value)
    return base if over.value is None and isinstance(base.value, dict | list) else over
