"""A service's image, variables and commands, from its definition and from its Dockerfile."""

import re
from collections.abc import Iterator
from functools import partial

from listenerlab.catalogue import unknowns
from listenerlab.catalogue.problem import Problem
from listenerlab.kafka.broker import Setting
from listenerlab.networks.layout import Port
from listenerlab.readers.compose import Definition, Project
from listenerlab.readers.container import Container, Word, split_words
from listenerlab.readers.dockerfile import Stage
from listenerlab.readers.images import parse_image
from listenerlab.readers.mounts import found_at, inline_configs, read_build, volumes
from listenerlab.readers.yaml_tree import Tree

# Where the known images keep the scripts that configure Kafka.
_SCRIPTS = r"/etc/(confluent|kafka)/docker\b|/opt/bitnami/scripts|start-kafka\.sh|entrypoint\.sh"
_REWRITES = r"(\b(sed|perl|tee|cp|mv)\b.{0,500}|> ?\S{0,200})\.properties"


def read_container(
    project: Project, name: str, ports: tuple[Port, ...]
) -> tuple[Container, Setting, tuple[str, ...]]:
    """The container, its image as written, and the env files that are missing."""
    definition = project.services[name]
    tree, build = definition.tree, read_build(project, definition)
    environment, missing = project.environment(definition)
    unread = [unknowns.FILE_UNREAD.format(file=each.value).at(each.origin) for each in missing]
    image = Setting(definition.field("image"), tree.get("image").origin)
    entrypoint, command = (
        _words(definition, tree.get("entrypoint")),
        _words(definition, tree.get("command")),
    )
    if build:  # `image` is then only the name that the result is given.
        stage = build.stage
        image, environment = Setting(*stage.base), {**stage.environment, **environment}
        unread += _edits(stage, bool(parse_image(image.value).dialect))
        if entrypoint is None:
            entrypoint, command = stage.entrypoint, stage.command if command is None else command
    words = (*(entrypoint or ()), *(command or ()))
    # Of the two, the one that holds an address is where a finding belongs.
    telling = next((each for each in words if re.search(":[0-9]", each.text)), None)
    legacy_links = "bridge" in (definition.field("network_mode"), *tree.get("networks").mapping)
    links = definition.texts(tree.get("links")) if legacy_links else ()
    container = Container(
        name,
        tree.origin,
        parse_image(image.value),
        environment,
        tuple(each.text for each in words),
        (telling or words[-1]).origin if words else tree.origin,
        partial(found_at, project, definition, build),
        ports,
        tuple(unread),
        _health_check(definition, build.stage.health_check if build else None),
        tuple(filter(None, map(partial(_joined, definition), _hooks(tree)))),
        tuple(link.rpartition(":")[2] for link in links),
        tree.get("build").value is not None,
        tuple(target for *_, target in volumes(definition)),
        tuple(inline_configs(project, definition)),
    )
    return container, image, tuple(str(each.value) for each in missing)


def _edits(stage: Stage, of_kafka: bool) -> Iterator[Problem]:
    sign = rf"{_SCRIPTS}|server\.properties" if of_kafka else _REWRITES
    edits = [each.origin for each in stage.runs if re.search(sign, each.text)]
    edits += [e.origin for e in stage.copies if of_kafka and re.search(_SCRIPTS, e.target)]
    yield from (unknowns.BUILD_EDITS.format().at(origin) for origin in edits[:1])


def _words(definition: Definition, tree: Tree) -> tuple[Word, ...] | None:
    if tree.value is None:
        return None
    if not isinstance(tree.value, str):
        return tuple(Word(text, tree.origin) for text in definition.texts(tree))
    text = definition.text(tree)
    pieces = split_words(text) if len(text) < 50_000 else [text]
    return tuple(Word(each, tree.origin) for each in pieces)


def _hooks(service: Tree) -> list[Tree]:
    return [each.get("command") for each in service.get("post_start").items]


def _joined(definition: Definition, tree: Tree) -> Word | None:
    return Word(" ".join(definition.texts(tree)), tree.origin) if tree.value else None


def _health_check(definition: Definition, of_the_image: Word | None) -> Word | None:
    tree = definition.tree.get("healthcheck")
    if not isinstance(tree.value, dict):
        return of_the_image
    if definition.flag(tree.get("disable")):
        return None
    return _joined(definition, tree.get("test")) or of_the_image
