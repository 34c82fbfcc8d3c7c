"""A .gitlab-ci.yml, by the rules of GitLab's Docker executor."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from listenerlab.catalogue import assumptions
from listenerlab.errors import BadInput
from listenerlab.readers import jobs, script
from listenerlab.readers.container import Word
from listenerlab.readers.draft import BRIDGE_MODE, Draft, document
from listenerlab.readers.images import parse_image
from listenerlab.readers.sources import Sources
from listenerlab.readers.yaml_tree import Tree, as_yaml, parse_yaml
from listenerlab.trace.unknown import unset

_NOT_JOBS = (
    *("default", "include", "before_script", "after_script", "image", "services", "variables"),
    *("stages", "cache", "workflow", "spec", "types"),
)
_DEFAULTS = ("image", "services", "before_script")
_DEEPEST = 11
_VARIABLE = re.compile(r"\$(?:(\$)|(\w+)|\{(\w+)\})")
# Every service is handed all of the job's variables. To any but these, they mean nothing.
_OF_KAFKA = re.compile("kafka|redpanda|zookeeper|confluent|debezium|landoop|lensesio")


def translate(name: str, sources: Sources) -> Iterator[tuple[str, Tree]]:
    """Each job that has services."""
    top = _with_includes(name, Path(name).parent, sources, set())
    for key, tree in top.items():
        if key not in _NOT_JOBS and not key.startswith(".") and isinstance(tree.value, dict):
            fields = _with_defaults(_extended(tree, top, 0), top)
            if any(_items(fields.get("services"), top)):
                sources.notes.append(assumptions.GITLAB)
                yield key, _job(key, tree, fields, top, sources)


def _with_includes(name: str, root: Path, sources: Sources, seen: set[str]) -> dict[str, Tree]:
    """Files of the same repository are read. Any other kind of include is not."""
    seen.add(name)
    documents = parse_yaml(sources.read(name, as_yaml) or "", name)
    own = documents[-1].mapping if documents else {}
    found: dict[str, Tree] = {}
    include = own.get("include")
    for item in (
        ([include] if isinstance(include.value, dict) else include.items) if include else ()
    ):
        path = item.get("local").value if isinstance(item.value, dict) else item.value
        other = sources.normal(root / path.lstrip("/")) if isinstance(path, str) else ""
        if other and other not in seen and len(seen) < 150 and sources.read(other, as_yaml):
            found = _merged(found, _with_includes(other, root, sources, seen))
        elif other not in seen:
            sources.notes.append(assumptions.INCLUDE_UNREAD.format(origin=item.origin))
    return _merged(found, own)


def _merged(base: Mapping[str, Tree], over: Mapping[str, Tree]) -> dict[str, Tree]:
    """Mappings are merged by key, and a list replaces a list."""
    found = dict(base)
    for key, tree in over.items():
        old = found[key].value if key in found else None
        both = isinstance(old, dict) and isinstance(tree.value, dict)
        found[key] = (
            tree._replace(value=_merged(found[key].mapping, tree.mapping)) if both else tree
        )
    return found


def _extended(tree: Tree, top: Mapping[str, Tree], depth: int) -> dict[str, Tree]:
    parents = tree.get("extends").items
    if depth + len(parents) > _DEEPEST:
        raise BadInput(f"{tree.origin}: `extends` goes too deep, or in a circle.", "Take one out.")
    found: dict[str, Tree] = {}
    for parent in parents:
        if isinstance(parent.value, str) and parent.value in top:
            found = _merged(found, _extended(top[parent.value], top, depth + len(parents)))
    return _merged(found, tree.mapping)


def _with_defaults(own: dict[str, Tree], top: Mapping[str, Tree]) -> dict[str, Tree]:
    def inherited(kind: str, offered: Mapping[str, Tree]) -> dict[str, Tree]:
        choice = own["inherit"].get(kind) if "inherit" in own else None
        if choice and isinstance(choice.value, list):
            return {k: e for k, e in offered.items() if k in [each.value for each in choice.value]}
        return {} if choice and choice.value == "false" else dict(offered)

    usual = {key: top[key] for key in _DEFAULTS if key in top}
    usual |= top["default"].mapping if "default" in top else {}
    fields = inherited("default", usual) | own
    if "variables" in top:
        shared = inherited("variables", top["variables"].mapping)
        written = _referred(own["variables"], top).mapping if "variables" in own else {}
        fields["variables"] = top["variables"]._replace(value=shared | written)
    return fields


def _referred(tree: Tree, top: Mapping[str, Tree]) -> Tree:
    """What `!reference [job, key]` stands for."""
    if tree.tag != "!reference":
        return tree
    found = Tree(dict(top), tree.origin)
    for step in tree.items:
        found = found.get(str(step.value))
    return found


def _items(tree: Tree | None, top: Mapping[str, Tree], depth: int = 0) -> Iterator[Tree]:
    """A list, with the lists inside it written out."""
    tree = tree and _referred(tree, top)
    if tree and isinstance(tree.value, list) and depth < 4:
        for each in tree.value[:200]:
            yield from _items(each, top, depth + 1)
    elif tree and isinstance(tree.value, str | dict):
        yield tree


def _variables(
    tree: Tree | None, top: Mapping[str, Tree], outer: dict[str, Word]
) -> dict[str, Word]:
    written = {}
    for key, each in _referred(tree, top).mapping.items() if tree else ():
        each = _referred(each, top)
        each = each.get("value") if isinstance(each.value, dict) else each
        written[key] = Word(each.value if isinstance(each.value, str) else "", each.origin)
    known = outer | written
    return {key: _expanded(word, known) for key, word in written.items()}


def _expanded(word: Word, known: Mapping[str, Word], depth: int = 0) -> Word:
    def value(match: re.Match[str]) -> str:
        name = match[2] or match[3]
        if match[1] or name not in known or depth > 2:
            return match[1] or unset(name)
        return _expanded(known[name], known, depth + 1).text[:2000]

    return word._replace(text=_VARIABLE.sub(value, word.text, count=20))


def _job(
    key: str, tree: Tree, fields: dict[str, Tree], top: dict[str, Tree], sources: Sources
) -> Tree:
    variables = _variables(fields.get("variables"), top, {})
    found = script.Containers(sources.notes)
    values = {name: word.text for name, word in variables.items()}
    lines = [*_items(fields.get("before_script"), top), *_items(fields.get("script"), top)]
    for line in lines:
        if isinstance(line.value, str):
            for command in jobs.commands(
                line.value, line.origin, sources.texts[line.origin.file], values
            ):
                found.follow(command)
                if not command.assignments:  # All of a job's lines run in one shell.
                    values = dict(command.variables)
    job = script.job(key, tree.origin, found.outside, "\n".join(str(each.value) for each in lines))
    job.environment = variables
    drafts = {key: job}
    shared = values.get("FF_NETWORK_PER_BUILD", "").lower() in ("true", "1", "t")
    names = {key: [Word("build", tree.origin)]}
    for item in _items(fields.get("services"), top):
        draft, known_as = _service(item, variables, top)
        taken = {word.text for words in names.values() for word in words}
        if free := [word for word in known_as if word.text not in taken]:
            draft.name = f"{free[0].text}-service" if free[0].text in drafts else free[0].text
            drafts[draft.name], names[draft.name] = draft, free
    for name, draft in drafts.items():
        if shared:
            draft.networks["job"] = {"aliases": names[name]}
        else:  # Only the job is told of the services. They know no name, not even their own.
            draft.networks[BRIDGE_MODE] = {"aliases": names[name] if name != key else []}
            job.add(
                "links",
                *([Word(f"{name}:{names[name][0].text}", draft.origin)] if name != key else []),
            )
    job.add("depends_on", *(Word(name, tree.origin) for name in drafts if name != key))
    return document(drafts.values(), {}, tree.origin)


def _service(
    item: Tree, variables: dict[str, Word], top: dict[str, Tree]
) -> tuple[Draft, list[Word]]:
    """The service, and its host names: any aliases, and two that are made from its image."""
    fields = item.value if isinstance(item.value, dict) else {"name": item}
    image, alias = (
        _expanded(Word(str(each.value or ""), each.origin), variables)
        for each in (fields.get(key, item._replace(value="")) for key in ("name", "alias"))
    )
    draft = Draft("", item.origin, {"image": image})
    if _OF_KAFKA.search(f"{image.text} {alias.text}"):
        draft.environment |= variables
    draft.environment |= _variables(fields.get("variables"), top, variables)
    for key in ("entrypoint", "command"):
        if key in fields:
            draft.add(
                key,
                *(Word(str(each.value or ""), fields[key].origin) for each in fields[key].items),
            )
    path = re.sub(r":[0-9]+/", "/", parse_image(image.text).repository)
    names = [*alias.text.replace(",", " ").split(), path.replace("/", "-"), path.replace("/", "__")]
    return draft, [Word(name, item.origin) for name in dict.fromkeys(names)]
