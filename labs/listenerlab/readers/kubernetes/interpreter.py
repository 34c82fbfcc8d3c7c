"""Follows a start script's assignments and branches. Nothing is run.

A condition is true, false, or None if the manifest does not decide it. What is assigned under such
a condition is then marked as computed.
"""

import re
from dataclasses import dataclass
from fnmatch import fnmatchcase

from listenerlab.readers.kubernetes.expansion import Expander, TooHard, is_open, pieces, split
from listenerlab.readers.kubernetes.text_tools import compiled
from listenerlab.trace.unknown import computed

_BETWEEN = r";;|&&|\|\||[;\n]|(?<![<>])&(?!>)|(?<!\S)#.*"
_HEREDOC = re.compile(r"""(?ms)((?<!<)<<-? ?["']?(\w+)["']?[^\n]*)\n.*?^[ \t]*\2$""")
_ASSIGNMENT = re.compile(r"(\w+)(\+?)=(.*)", re.DOTALL)
_PRINTS = re.compile(r"(echo|printf)\b[^>|]*(>&2)?")
_STARTS_KAFKA = re.compile(r"/docker/run\b|server-start|/run\.sh|start-kafka\.sh|redpanda start")
_LONGEST = 20_000


@dataclass
class _Block:
    """An `if`, a `case`, a loop or a function. `taken` says whether an earlier branch has run."""

    runs: bool | None
    taken: bool | None = False
    subject: str | None = None

    def enter(self, holds: bool | None) -> None:
        self.runs = _all(_not(self.taken), holds)
        self.taken = _not(_all(_not(self.taken), _not(holds)))


class Shell:
    """After `run`, `rest` holds the commands that do more than set variables or print."""

    def __init__(self, words: Expander, exported: set[str]) -> None:
        self.words, self.exported = words, exported
        self.assigned: dict[str, None] = {}
        self.rest: list[str] = []
        self._blocks: list[_Block] = []
        self._exports_all = False
        self._status: bool | None = True

    def run(self, script: str) -> None:
        if len(script) > _LONGEST:
            raise TooHard
        wants_pattern = False
        for before, command in _commands(script):
            words = split(command)
            if words[0] == "case":
                self._blocks.append(_Block(False, subject=self.words.value("".join(words[1:2]))))
                words, wants_pattern = words[3:], True
            if words and words[0] != "esac" and (wants_pattern or before == ";;"):
                words, wants_pattern = self._pattern(" ".join(words)), False
            self._in_brackets(before, words)

    def _in_brackets(self, before: str, words: list[str]) -> None:
        """What a subshell assigns is its own, and is left open."""
        if words and words[0].startswith("("):
            self._blocks.append(_Block(None))
            words = split(" ".join(words)[1:])
        text = " ".join(words)
        closes = bool(re.search(r"\)( *[0-9&]?[<>].*)?$", text)) and text.count(")") > text.count(
            "("
        )
        self._step(before, self._past_keywords(split(text.rpartition(")")[0]) if closes else words))
        if closes and self._blocks:
            self._blocks.pop()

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
            elif first == "for":
                blocks.append(_Block(None))
                self.words.variables.pop("".join(rest[:1]), None)
                return []
            elif first in ("while", "until", "{"):  # Braces are most often a function's.
                blocks.append(_Block(None))
            elif first == "function" or rest[:1] == ["()"]:
                rest = rest[1:]
            elif first in ("then", "else", "elif") and blocks:
                if first == "elif":
                    blocks[-1].runs = _not(blocks[-1].taken)
                else:
                    blocks[-1].enter(self._status if first == "then" else True)
            elif first in ("fi", "esac", "done", "}") and blocks:
                blocks.pop()
                return []
            elif first != "do" and not first.endswith("()"):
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
        """Whether it succeeds."""
        if words[0] in ("[", "[[", "test"):
            return self._test([each for each in words[1:] if each not in ("]", "]]")])
        while words[0] in ("exec", "env") and words[1:]:
            words = words[1:]
        if words[0] == "unset" or words[0] == "-u":
            names, words = (words[1:], []) if words[0] == "unset" else (words[1:2], words[2:])
            for name in names:
                self.words.variables.pop(name, None)
        elif words[0] == "read":
            for name in filter(str.isidentifier, words[1:]):
                self._assign(name, "", "$(read)", certain)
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
        return True if not program or program[0] in ("true", "echo") else None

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


def _commands(script: str) -> list[tuple[str, str]]:
    """Each with the operator before it. A chain of && that starts Kafka must have succeeded."""
    found, pending = [], ""
    for before, command in pieces(_HEREDOC.sub(r"\1", script).replace("\\\n", " "), _BETWEEN):
        pending = before if before in ("&&", "||", ";;") else pending
        if command.strip():
            found.append((pending, command))
            pending = ""
    leads_on = False
    for number, (before, command) in reversed(list(enumerate(found))):
        leads_on = before == "&&" and (leads_on or bool(_STARTS_KAFKA.search(command)))
        found[number] = ("" if leads_on else before, command)
    return found
