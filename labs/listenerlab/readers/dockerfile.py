"""A Dockerfile, for what it starts from, sets, copies and runs. Nothing is built."""

import json
import posixpath
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from listenerlab.errors import BadInput
from listenerlab.kafka.broker import Setting
from listenerlab.readers.container import Mounted, Word, split_words
from listenerlab.readers.variables import check_line_based, interpolate
from listenerlab.trace import Origin

_HEREDOC = re.compile(r"""<<-?["']?(\w+)""")


class Copy(NamedTuple):
    """`source` is in the build's context, or None if it comes from another image."""

    source: str | None
    target: str
    origin: Origin


class Stage(NamedTuple):
    """`base` is the image that the first of its chain of stages starts from."""

    base: Word
    environment: Mapping[str, Setting] = {}
    entrypoint: tuple[Word, ...] | None = None
    command: tuple[Word, ...] | None = None
    copies: tuple[Copy, ...] = ()
    runs: tuple[Word, ...] = ()
    folder: str = "/"
    health_check: Word | None = None


def read_dockerfile(file: Mounted, given: Mapping[str, str], target: str) -> Stage | None:
    """The stage `target`, or else the last. `given` are the build's arguments."""
    stages: dict[str, Stage] = {}
    outer: dict[str, str] = {}
    arguments, name = outer, None
    for verb, rest, at in _instructions(file):
        if verb == "FROM":
            words = [w for w in _expanded(rest, outer, at).split() if not w.startswith("--")]
            if not words:
                return None
            name, arguments = words[2].lower() if len(words) > 2 else f"#{len(stages)}", {}
            stages[name] = stages.get(words[0].lower()) or Stage(Word(words[0], at))
        elif verb == "ARG":
            for key, equals, default in (word.partition("=") for word in split_words(rest)):
                fallback = _expanded(default, arguments, at) if equals else outer.get(key)
                if (value := given.get(key, fallback)) is not None:
                    arguments[key] = value
        elif name:
            stages[name] = _after(stages[name], verb, rest, at, arguments)
    return stages.get(target.lower() or name or "")


def _after(stage: Stage, verb: str, rest: str, at: Origin, arguments: Mapping[str, str]) -> Stage:
    if verb in ("CMD", "ENTRYPOINT"):
        words = tuple(Word(each, at) for each in _exec_form(rest) or ("sh", "-c", rest))
        return stage._replace(command=words) if verb == "CMD" else stage._replace(entrypoint=words)
    if verb == "HEALTHCHECK":
        test = "".join(re.split(r"(?i)(?<!\S)CMD\s+", rest, maxsplit=1)[1:])
        check = Word(" ".join(_exec_form(test)) or test, at)
        return stage._replace(health_check=check if test else None)
    if verb == "RUN":
        return stage._replace(runs=(*stage.runs, Word(rest, at)))
    variables = {**arguments, **{key: each.value for key, each in stage.environment.items()}}
    parts = [_expanded(each, variables, at) for each in _exec_form(rest) or split_words(rest)]
    if verb == "ENV" and parts:
        old_form = "=" not in parts[0]
        pairs = [(parts[0], " ".join(parts[1:]))] if old_form else [p.split("=", 1) for p in parts]
        new = {p[0]: Setting(p[1], at._replace(name=p[0])) for p in pairs if len(p) == 2}
        return stage._replace(environment={**stage.environment, **new})
    if verb == "WORKDIR" and parts:
        return stage._replace(folder=posixpath.join(stage.folder, parts[0]))
    paths = [part for part in parts if not part.startswith("--")]
    if verb in ("COPY", "ADD") and len(paths) > 1:
        foreign = any(part.startswith(("--from", "<<")) for part in parts)
        target = posixpath.normpath(posixpath.join(stage.folder, paths[-1]))
        copies = (Copy(None if foreign else each, target, at) for each in paths[:-1])
        return stage._replace(copies=(*stage.copies, *copies))
    return stage


def _instructions(file: Mounted) -> Iterator[tuple[str, str, Origin]]:
    text = file.text or ""
    check_line_based(text, file.name)
    lines = enumerate(text.split("\n"), file.offset + 1)
    pending: list[str] = []
    first = 0
    for number, line in lines:
        if line.lstrip()[:1] in ("", "#"):
            continue
        first = first if pending else number
        pending.append(line.rstrip().removesuffix("\\"))
        if line.rstrip().endswith("\\"):
            continue
        verb, rest, *_ = (*"".join(pending).split(None, 1), "", "")
        pending = []
        if heredoc := _HEREDOC.search(rest):
            for _, body in lines:
                if body.strip() == heredoc[1]:
                    break
                rest += f"\n{body}" if verb.upper() == "RUN" else ""
        yield verb.upper(), rest, Origin(file.name, first, verb, last_line=number)


def _exec_form(rest: str) -> list[str]:
    with suppress(ValueError, RecursionError):
        if isinstance(words := json.loads(rest), list):
            return list(map(str, words))
    return []


def _expanded(text: str, variables: Mapping[str, str], at: Origin) -> str:
    with suppress(BadInput):  # Docker has forms, such as ${NAME%suffix}, that Compose lacks.
        return interpolate(text, variables, at)
    return text
