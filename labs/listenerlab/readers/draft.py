"""A container from another kind of file, in Compose's terms, so that one reader serves all."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from listenerlab.readers.container import Word
from listenerlab.readers.yaml_tree import Tree
from listenerlab.trace import Origin

BRIDGE_MODE = "bridge"


@dataclass
class Draft:
    """The keys are those of a Compose service. Values are final, with no variables left in them.

    `networks` maps the engine's name for each to that attachment's `aliases` and `ipv4_address`.
    """

    name: str
    origin: Origin
    values: dict[str, Word] = field(default_factory=dict)
    lists: dict[str, list[Word]] = field(default_factory=dict)
    environment: dict[str, Word] = field(default_factory=dict)
    networks: dict[str, dict[str, list[Word]]] = field(default_factory=dict)
    health_check: Word | None = None
    later: list[Word] = field(default_factory=list)

    def set(self, key: str, text: str) -> None:
        self.values[key] = Word(text, self.origin)

    def add(self, key: str, *words: Word) -> None:
        self.lists.setdefault(key, []).extend(words)

    def text(self, key: str) -> str:
        return self.values[key].text if key in self.values else ""

    def tree(self) -> Tree:
        at = self.origin
        fields = {key: _leaf(word, key) for key, word in self.values.items()}
        fields |= {key: _list(words, key, at) for key, words in self.lists.items()}
        fields["environment"] = Tree({k: _leaf(w, k) for k, w in self.environment.items()}, at)
        # Docker's own --env-file knows no quotes and no variables.
        raw = {"format": Tree("raw", at)}
        files = (
            Tree({"path": _leaf(w, ""), **raw}, w.origin) for w in self.lists.get("env_file", ())
        )
        fields["env_file"] = Tree(list(files), at)
        if self.networks:
            fields["networks"] = Tree({n: _attachment(e, at) for n, e in self.networks.items()}, at)
        if self.health_check:
            fields["healthcheck"] = Tree({"test": _leaf(self.health_check, "test")}, at)
        hooks = (Tree({"command": _leaf(each, "command")}, each.origin) for each in self.later)
        return Tree(fields | {"post_start": Tree(list(hooks), at)}, at)


def document(
    drafts: Iterable[Draft], networks: Mapping[str, Mapping[str, str]], at: Origin
) -> Tree:
    """`networks` may give one its `subnet`, its `gateway`, and whether it is `internal`."""
    services = {each.name: each for each in drafts}
    joined: dict[str, Mapping[str, str]] = {n: {} for e in services.values() for n in e.networks}
    declared = {}
    for name, options in {**joined, **networks}.items():
        leaves = {
            key: _leaf(Word(text, at), key) for key, text in {**options, "name": name}.items()
        }
        ipam = Tree({"config": Tree([Tree(dict(leaves), at)], at)}, at)
        declared[name] = Tree(leaves | {"ipam": ipam}, at)
    trees = {name: each.tree() for name, each in services.items()}
    return Tree({"services": Tree(trees, at), "networks": Tree(declared, at)}, at)


def _leaf(word: Word, key: str) -> Tree:
    return Tree(word.text.replace("$", "$$"), word.origin._replace(name=key))


def _list(words: list[Word], key: str, at: Origin) -> Tree:
    if words:
        first, last = words[0].origin, words[-1].origin
        at = first._replace(last_line=last.last_line, end_column=last.end_column)
    return Tree([_leaf(each, "") for each in words], at._replace(name=key))


def _attachment(options: dict[str, list[Word]], at: Origin) -> Tree:
    fields = {"aliases": _list(options.get("aliases", []), "aliases", at)}
    for address in options.get("ipv4_address", ()):
        fields["ipv4_address"] = _leaf(address, "")
    return Tree(fields, at)
