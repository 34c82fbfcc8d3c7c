"""The files that a container finds: those that are mounted, and those that its build copies."""

import posixpath
from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from listenerlab.errors import BadInput
from listenerlab.readers.compose import Definition, Project
from listenerlab.readers.container import Mounted, Word
from listenerlab.readers.decoding import Decode, as_script
from listenerlab.readers.dockerfile import Stage, read_dockerfile
from listenerlab.readers.yaml_tree import Tree
from listenerlab.trace import Unknown
from listenerlab.trace.unknown import unset


class Build(NamedTuple):
    """A Dockerfile's final `stage`, and the folder that it copies from."""

    stage: Stage
    context: str


def read_build(project: Project, definition: Definition) -> Build | None:
    """None unless the service is built from a Dockerfile that can be read."""
    tree = definition.tree.get("build")
    if tree.value is None:
        return None
    options = tree if isinstance(tree.value, dict) else Tree({"context": tree}, tree.origin)
    written = definition.text(options.get("context")).replace(unset("PWD"), ".")
    context = project.locate(tree, written or ".")
    given = {}
    arguments = options.get("args")
    if isinstance(arguments.value, list):
        given = dict(each.split("=", 1) for each in definition.texts(arguments) if "=" in each)
    elif isinstance(arguments.value, dict):
        given = {key: definition.text(each) for key, each in arguments.value.items() if each.value}
    with suppress(BadInput):  # It is no text, which is for the build to complain of.
        if (inline := options.get("dockerfile_inline")).value:
            file = Mounted(inline.origin.file, definition.text(inline), inline.origin.line)
        else:
            path = Path(context, definition.text(options.get("dockerfile")) or "Dockerfile")
            name = project.sources.normal(path)
            file = Mounted(name, project.sources.read(name, as_script))
        stage = read_dockerfile(file, given, definition.text(options.get("target")))
        return stage and Build(stage, context)
    return None


def found_at(
    project: Project, definition: Definition, build: Build | None, path: str, decode: Decode
) -> Mounted | None:
    """What a container finds at `path`, if the input puts something there."""
    return _mounted(project, definition, path, decode) or (
        build and _copied(project, build, path, decode)
    )


def volumes(definition: Definition) -> Iterator[tuple[Tree, str, str]]:
    """Each mount, with its source and its target."""
    for item in definition.tree.get("volumes").items:
        if isinstance(item.value, dict):
            source, target = (definition.text(item.get(key)) for key in ("source", "target"))
        else:
            source, target, *_ = (*definition.text(item).split(":"), "")
        if source and target:
            yield item, source, target


def inline_configs(project: Project, definition: Definition) -> Iterator[Word]:
    """The service's `configs` whose content stands in the Compose file."""
    for item in definition.tree.get("configs").items:
        name = definition.text(item.get("source") if isinstance(item.value, dict) else item)
        if (content := project.top.tree.get("configs").get(name).get("content")).value:
            yield Word(project.top.text(content), content.origin._replace(name=name))


def _copied(project: Project, build: Build, path: str, decode: Decode) -> Mounted | None:
    wanted = PurePosixPath(posixpath.normpath(posixpath.join(build.stage.folder, path)))
    for source, target, _ in reversed(build.stage.copies):
        # The image's own variables, such as KAFKA_HOME, may stand for the start of the target.
        if Unknown.within(target):
            tail = target.rpartition(">")[2]
            target = next(
                (str(p) for p in (wanted, wanted.parent) if str(p).endswith(tail)), target
            )
        if not wanted.is_relative_to(target):
            continue
        inside = wanted.relative_to(target)
        if source is None:
            if inside.parts:
                continue
            return Mounted(path, None)
        local = Path(build.context, source.lstrip("/"))
        into_folder = len(inside.parts) == 1 and fnmatchcase(wanted.name, local.name)
        name = project.sources.normal(local.parent / inside if into_folder else local / inside)
        text = project.sources.read(name, decode)
        if text is not None or not inside.parts or wanted.name == local.name:
            return Mounted(name, text)
    return None


def _mounted(project: Project, definition: Definition, path: str, decode: Decode) -> Mounted | None:
    for item in reversed(definition.tree.get("configs").items):
        if isinstance(item.value, dict) and definition.text(item.get("target")) == path:
            config = project.top.tree.get("configs").get(definition.text(item.get("source")))
            if (content := config.get("content")).value is not None:
                return Mounted(content.origin.file, project.top.text(content), content.origin.line)
            name = project.locate(config, project.top.text(config.get("file")))
            return Mounted(name, project.sources.read(name, decode))
    for item, source, target in reversed(list(volumes(definition))):
        if not PurePosixPath(path).is_relative_to(target):
            continue
        source = source.replace(unset("PWD"), ".")
        inside = PurePosixPath(path).relative_to(target)
        name = project.locate(item, f"{source}/{inside}")
        text = project.sources.read(name, decode)
        # A folder or a volume that is there for data need not hold this file.
        on_the_host = source.startswith((".", "/", "~")) or Unknown.within(source.split("/")[0])
        bound = on_the_host and len(inside.parts) == 1
        if text is not None or not inside.parts or (bound and not Path(name).parent.is_dir()):
            return Mounted(name, text)
    return None
