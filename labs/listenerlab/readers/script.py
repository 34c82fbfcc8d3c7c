"""A shell script's containers, its networks, and the clients that it runs itself."""

import re
from pathlib import Path

from listenerlab.catalogue import assumptions
from listenerlab.errors import BadInput
from listenerlab.readers import docker_run, shell
from listenerlab.readers.container import Word
from listenerlab.readers.draft import BRIDGE_MODE, Draft, document
from listenerlab.readers.images import parse_image
from listenerlab.readers.shell import Command
from listenerlab.readers.sources import Sources
from listenerlab.readers.yaml_tree import Tree
from listenerlab.trace import Origin

_ENGINE = re.compile(
    r"(?i)(.*/)?(docker|podman|nerdctl)(\.exe)?|<\$\(?\w*(docker|container|engine)\w*\)?>"
)
_WRAPPERS = (
    "sudo",
    "time",
    "exec",
    "env",
    "command",
    "nohup",
    "winpty",
    "timeout",
    "retry",
    "eval",
)


class Containers:
    """Follows commands in order. `outside` are those that run where the script itself does."""

    def __init__(self, notes: list[str]) -> None:
        self.drafts: dict[str, Draft] = {}
        self.networks: dict[str, dict[str, str]] = {}
        self.outside: list[Word] = []
        self._notes = notes
        self._builds: dict[str, Word] = {}
        self._gone: set[str] = set()
        self._unsure: set[str] = set()

    def follow(self, command: Command) -> None:
        words = command.words
        start = next((n for n, each in enumerate(words[:5]) if _ENGINE.fullmatch(each.text)), None)
        if start is None or (start and words[0].text not in _WRAPPERS):
            self.outside.append(command.line)
            return
        _, words = docker_run.split(words[start + 1 :])
        words = words[1:] if words[:1] and words[0].text == "container" else words
        match [each.text for each in words[:2]]:
            case ["run" | "create", _]:
                self._run(command, words[1:], words[0].text == "create")
            case ["exec", _]:
                self._exec(command, docker_run.split(words[1:])[1])
            case ["rm" | "stop" | "kill", _]:
                self._gone |= {each.text for each in words[1:]} & self.drafts.keys()
            case ["build", _]:
                self._build(words[1:])
            case ["network", "create"]:
                options, names = _anywhere(words[2:], {"d": "driver"})
                wanted = ("subnet", "gateway", "internal")
                given = {name: word.text for name, word in options if name in wanted}
                self.networks |= {each.text: given for each in names[:1]}
            case ["network", "connect"]:
                self._connect(*docker_run.split(words[2:]))
            case ["pod", "create"]:
                self._pod(command, *docker_run.split(words[2:]))
            case ["compose", _]:
                self.outside.append(Word(" ".join(each.text for each in words), command.origin))

    def _run(self, command: Command, words: list[Word], stays: bool) -> None:
        options, rest = docker_run.split(words)
        if not rest:
            return
        image, *arguments = rest
        draft = Draft("", command.origin, {"image": image})
        docker_run.apply(draft, options, command.variables)
        if arguments:
            draft.add("command", *arguments)
        if build := self._builds.get(image.text.removesuffix(":latest")):
            draft.values["build"] = build
        draft.name = draft.text("container_name") or self._free(parse_image(image.text).name)
        self._place(draft, command.certain)
        in_background = any(name == "detach" for name, _ in options)
        if not (stays or in_background):  # The script goes on only once it has ended.
            self._unsure.add(draft.name)

    def _free(self, stem: str) -> str:
        names = (stem if n == 1 else f"{stem}-{n}" for n in range(1, len(self.drafts) + 2))
        return next(name for name in names if name not in self.drafts)

    def _place(self, draft: Draft, certain: bool) -> None:
        """Two containers that cannot run side by side are most often not meant to."""
        ports = docker_run.published(draft)
        for other in list(self.drafts.values()):
            same_name = other.name == draft.name
            if not same_name and not ports & docker_run.published(other):
                continue
            if other.name in self._gone:
                self._set_aside(self.drafts.pop(other.name), draft)
            elif same_name or not certain or other.name in self._unsure:
                self._set_aside(draft, other)
                return
        self.drafts[draft.name] = draft
        self._gone.discard(draft.name)
        if not certain:
            self._unsure.add(draft.name)

    def _set_aside(self, draft: Draft, other: Draft) -> None:
        if draft.origin != other.origin:
            self._notes.append(
                assumptions.SET_ASIDE.format(origin=draft.origin, other=other.origin)
            )

    def _exec(self, command: Command, words: list[Word]) -> None:
        if words and (draft := self.drafts.get(words[0].text)):
            draft.later.append(Word(" ".join(each.text for each in words[1:]), command.origin))

    def _build(self, words: list[Word]) -> None:
        options, contexts = _anywhere(words, {"t": "tag", "f": "file", "q": "quiet"})
        if contexts and not any(name == "file" for name, _ in options):
            tags = (word.text.removesuffix(":latest") for name, word in options if name == "tag")
            self._builds |= dict.fromkeys(tags, contexts[0])

    def _connect(self, options: docker_run.Options, words: list[Word]) -> None:
        if len(words) > 1 and (draft := self.drafts.get(words[1].text)):
            if draft.text("network_mode") == BRIDGE_MODE:
                draft.networks[BRIDGE_MODE] = {}
                del draft.values["network_mode"]
            draft.networks[words[0].text] = {"aliases": [w for n, w in options if n == "alias"]}

    def _pod(self, command: Command, options: docker_run.Options, names: list[Word]) -> None:
        draft = Draft("", command.origin)
        docker_run.apply(draft, [*options, *(("name", each) for each in names[:1])], {})
        draft.name = draft.text("container_name")
        self.drafts[draft.name] = draft


def _anywhere(words: list[Word], short: dict[str, str]) -> tuple[docker_run.Options, list[Word]]:
    """For a command whose options may also follow its arguments."""
    options, arguments = [], []
    while words:
        more, words = docker_run.split(words, short)
        options += more
        arguments += words[:1]
        words = words[1:]
    return options, arguments


def job(name: str, at: Origin, commands: list[Word], text: str) -> Draft:
    """A script or a CI job as a place: it is no broker, whatever its variables say.

    Its `text` may add names to the hosts file.
    """
    draft = Draft(name, at, later=commands)
    draft.set("x-job", "true")
    for line in re.findall(r"(?m)^[^#\n]{0,500}/etc/hosts", text):
        for ip, names in re.findall(r"([0-9]+(?:\.[0-9]+){3})((?:(?: +|\\t)[\w.-]+)+)", line):
            draft.add(
                "extra_hosts", *(Word(f"{e}={ip}", at) for e in names.replace("\\t", " ").split())
            )
    return draft


def _check_spaces(text: str, name: str) -> None:
    """They come along from web pages. In quotes or in a comment, they do no harm."""
    if match := re.search(r"""(?m)^[^#"'\n\xa0]*\xa0""", text):
        at = Origin(name, text.count("\n", 0, match.end()) + 1)
        raise BadInput(
            f"{at}: this line has a no-break space, which a shell takes for a letter.",
            "Replace it with a plain space.",
        )


def translate(name: str, sources: Sources, environ: dict[str, str]) -> Tree:
    found, at = Containers(sources.notes), Origin(name, 1)
    _check_spaces(sources.texts[name], name)
    for command in shell.commands(sources.texts[name], environ, shell.in_file(name)):
        found.follow(command)
    # What a script exports is most often meant for its containers, and not for a client of its own.
    own = [each for each in found.outside if not each.text.startswith(f"{shell.EXPORT} ")]
    itself = job(Path(name).name, at, own, sources.texts[name])
    itself.set("network_mode", "host")
    return document([*found.drafts.values(), itself], found.networks, at)
