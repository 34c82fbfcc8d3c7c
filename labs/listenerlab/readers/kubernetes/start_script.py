"""Follows the shell lines with which a pod works out its own id and addresses. Nothing is run.

A condition is true, false, or None if the manifest does not decide it. What is assigned under such
a condition is then marked as computed.
"""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from fnmatch import fnmatchcase

from listenerlab.kafka.broker import Setting
from listenerlab.networks.cluster import Pod
from listenerlab.readers.container import Container, Word
from listenerlab.readers.decoding import as_script
from listenerlab.readers.kubernetes.expansion import Expander, TooHard, is_open, pieces, split
from listenerlab.readers.kubernetes.text_tools import compiled
from listenerlab.trace import Origin
from listenerlab.trace.unknown import address_of, computed, node_of

_SHELL = re.compile(r"(\S*/)?(ba|a|da|z)?sh")
_BETWEEN = r";;|&&|\|\||[;\n]|(?<![<>])&(?!>)|(?<!\S)#.*"
_HEREDOC = re.compile(r"""(?ms)((?<!<)<<-? ?["']?(\w+)["']?[^\n]*)\n.*?^[ \t]*\2$""")
_ASSIGNMENT = re.compile(r"(\w+)(\+?)=(.*)", re.DOTALL)
_PRINTS = re.compile(r"(echo|printf)\b[^>|]*(>&2)?")
_LONGEST = 20_000


def after_script(
    container: Container, pod: Pod, hostname: str, texts: Mapping[str, str]
) -> Container:
    """The container with the variables that its script exports, and the rest of the script."""
    script = _script_of(container)
    if not script or len(script.text) > _LONGEST:
        return container
    own = {
        "": hostname,
        "-s": hostname,
        "-i": (node_of if pod.host_network else address_of)(pod.name),
    }
    if not pod.host_network:
        own |= {"-f": pod.full_name, "--fqdn": pod.full_name, "-d": pod.full_name.partition(".")[2]}
    given = {name: each.value for name, each in container.environment.items()}
    shell = _Shell(Expander({"HOSTNAME": hostname, **given}, own), set(given))
    with suppress(TooHard):
        shell.run(_HEREDOC.sub(r"\1", script.text).replace("\\\n", " "))
        variables = shell.words.variables
        environment = {k: v for k, v in container.environment.items() if k in variables}
        for name in (each for each in shell.assigned if each in shell.exported & variables.keys()):
            environment[name] = Setting(variables[name], _line_of(name, script.origin, texts))
        words = ("sh", "-c", "\n".join(shell.rest))
        return container._replace(environment=environment, words=words, command_at=script.origin)
    return container


def _script_of(container: Container) -> Word | None:
    """What follows `sh -c`, or else the script in a ConfigMap that the command names."""
    words, at = container.words, container.command_at
    if _SHELL.fullmatch(words[0]):
        options = [each for each in words[1:] if each.startswith("-")]
        words = tuple(each for each in words[1:] if each not in (*options, "pipefail"))
        if words and any("c" in each for each in options) and len(words[0].split()) > 1:
            return Word(words[0], at)
    file = container.mounted(words[0], as_script) if len(words) == 1 and "/" in words[0] else None
    if not (file and file.text):
        return None
    last = file.offset + file.text.count("\n")
    return Word(
        file.text, Origin(file.name, file.offset + 1, "command", 0, max(last, file.offset + 1))
    )


def _line_of(name: str, script: Origin, texts: Mapping[str, str]) -> Origin:
    """The last assignment to a variable, in the lines of the file that hold the script."""
    lines = texts[script.file].split("\n", script.last_line)[script.line - 1 : script.last_line]
    pattern = re.compile(rf"""(?<![\w$]){name}\+?=(?:\\?"[^"]*"|'[^']*'|\$\(.*?\)|[^\s;&])*""")
    for number, line in reversed(list(enumerate(lines, script.line))):
        if not line.lstrip().startswith("#") and (match := pattern.search(line)):
            whole = match[0].count('"') % 2 == 0 and not match[0].endswith("\\")
            end = (number, match.end()) if whole else (script.last_line, script.end_column)
            return Origin(script.file, number, name, match.start(), *end)
    return script._replace(name=name)


@dataclass
class _Block:
    """An `if`, a `case`, a loop or a function. `taken` says whether an earlier branch has run."""

    runs: bool | None
    taken: bool | None = False
    subject: str | None = None

    def enter(self, holds: bool | None) -> None:
        self.runs = _all(_not(self.taken), holds)
        self.taken = _not(_all(_not(self.taken), _not(holds)))


class _Shell:
    def __init__(self, words: Expander, exported: set[str]) -> None:
        self.words, self.exported = words, exported
        self.assigned: dict[str, None] = {}
        self.rest: list[str] = []
        self._blocks: list[_Block] = []
        self._exports_all = False
        self._status: bool | None = True

    def run(self, script: str) -> None:
        wants_pattern = False
        for before, command in pieces(script, _BETWEEN):
            words = split(command)
            wants_pattern |= before == ";;"
            if words and wants_pattern and words[0] != "esac":
                words, wants_pattern = self._pattern(command), False
            wants_pattern = (wants_pattern and not words) or words[:1] == ["case"]
            if words[:1] == ["case"]:
                self._blocks.append(_Block(False, subject=self.words.value("".join(words[1:2]))))
                if words[3:]:
                    words, wants_pattern = self._pattern(" ".join(words[3:])), False
                else:
                    continue
            self._step(before, self._past_keywords(words))

    def _pattern(self, command: str) -> list[str]:
        patterns, _, rest = command.partition(")")
        if not self._blocks or (subject := self._blocks[-1].subject) is None:
            raise TooHard
        choices = (self.words.value(each.strip("( ")) for each in patterns.split("|"))
        holds = any(each.count("*") < 4 and fnmatchcase(subject, each) for each in choices)
        self._blocks[-1].enter(None if is_open(subject) else holds)
        return split(rest)

    def _past_keywords(self, words: list[str]) -> list[str]:
        blocks = self._blocks
        while words:
            first, rest = words[0], words[1:]
            if first == "if":
                blocks.append(_Block(True))
            elif first in ("for", "while", "until", "function") or "()" in (first[-2:], *rest[:1]):
                blocks.append(_Block(None))
                return words if first in ("while", "until") else []
            elif first == "{" and not (blocks and blocks[-1].runs is None):
                blocks.append(_Block(None if self._status is not True else True))
            elif first in ("then", "else", "elif") and blocks:
                if first == "elif":
                    blocks[-1].runs = _not(blocks[-1].taken)
                else:
                    blocks[-1].enter(self._status if first == "then" else True)
            elif first in ("fi", "esac", "done", "}") and blocks:
                blocks.pop()
                return []
            elif first not in ("do", "{"):
                break
            words = rest
        return words

    def _step(self, before: str, words: list[str]) -> None:
        if not words:
            return
        chained = {"&&": self._status, "||": _not(self._status)}.get(before, True)
        runs = _all(chained, *(each.runs for each in self._blocks))
        if runs is not False:
            status = self._command(words, certain=bool(runs))
            self._status = status if chained else None

    def _command(self, words: list[str], certain: bool) -> bool | None:
        """A command that is not a test is taken to succeed, unless it is all that an `if` asks."""
        if words[0] in ("[", "[[", "test"):
            return self._test([each for each in words[1:] if each not in ("]", "]]")])
        while words[0] in ("exec", "env") and words[1:]:
            words = words[1:]
        if words[0] == "unset" or words[0] == "-u":
            names, words = (words[1:], []) if words[0] == "unset" else (words[1:2], words[2:])
            for name in names:
                self.words.variables.pop(name, None)
        elif words[0] == "set":
            self._exports_all |= bool(re.search(r"-\w*a|allexport", " ".join(words)))
            return True
        declares = words[:1] in (["export"], ["declare"], ["local"], ["readonly"])
        exports = words[:1] == ["export"] or (declares and "-x" in words)
        names = []
        for word in words[declares:]:
            if match := _ASSIGNMENT.fullmatch(word):
                self._assign(match[1], match[2], match[3], certain)
            elif not declares:
                break
            names.append(match[1] if match else word)
        program = [] if declares else words[len(names) :]
        if exports or program or self._exports_all:
            self.exported.update(names)
        if program and not _PRINTS.fullmatch(" ".join(program)):
            self.rest.append(" ".join(map(self._spelt_out, program)))
        is_condition = self._blocks and self._blocks[-1].subject is None and program
        return None if is_condition and program[0] not in ("true", "echo") else True

    def _assign(self, name: str, appends: str, written: str, certain: bool) -> None:
        variables = self.words.variables
        value = (variables.get(name, "") if appends else "") + self.words.value(written)
        variables[name] = value if certain or variables.get(name) == value else computed(name)
        self.assigned[name] = None

    def _spelt_out(self, word: str) -> str:
        if not re.search(r"[$`]", word) or "'" in (value := self.words.value(word)):
            return word
        key, equals, rest = value.partition("=")
        if equals and re.fullmatch(r"[\w.-]+", key):
            return f"{key}='{rest}'"
        return value

    def _test(self, words: list[str]) -> bool | None:
        if len(words) == 2 and words[0] in ("-z", "-n"):
            name = words[1].strip('"${}:-')
            value = self.words.value(words[1])
            if re.fullmatch(r"\w+", name) and name not in self.words.variables:
                value = ""
            return None if is_open(value) else bool(value) == (words[0] == "-n")
        if len(words) != 3:
            return None
        left, right = self.words.value(words[0]), self.words.value(words[2])
        if is_open(left + right) or len(left) > 300:
            return None
        if words[1] == "=~":
            pattern = compiled(right if words[2].startswith("$") else words[2])
            match = pattern and pattern.search(left)
            for number, group in enumerate((match[0], *match.groups("")) if match else ()):
                self.words.variables[f"BASH_REMATCH[{number}]"] = group
            return pattern and bool(match)
        same = left == right if "*" not in right else None
        return {"=": same, "==": same, "-eq": same, "!=": _not(same), "-ne": _not(same)}.get(
            words[1]
        )


def _not(holds: bool | None) -> bool | None:
    return None if holds is None else not holds


def _all(*each: bool | None) -> bool | None:
    return False if False in each else None if None in each else True
