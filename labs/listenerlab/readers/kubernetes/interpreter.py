"""Follows a start script's assignments and branches. Nothing is run.

A condition is true, false, or None if the manifest does not decide it. What is assigned under such
a condition is then marked as computed.
"""

import re
from dataclasses import dataclass
from fnmatch import fnmatchcase

from listenerlab.readers.kubernetes.conditions import all_of, holds, opposite
from listenerlab.readers.kubernetes.expansion import Expander, TooHard, is_open, pieces, split
from listenerlab.readers.kubernetes.script_files import HEREDOC, ScriptFiles
from listenerlab.trace.unknown import computed

_BETWEEN = r"(?P<whole>\[\[ .{0,300}? \]\]|for ?\(\(.{0,100}?\)\))|"
_BETWEEN += r";;|&&|\|\||[;\n]|(?<![<>])&(?!>)|(?<!\S)#.*"
_HEREDOC = re.compile(r"""(?ms)(?<!<)<<-? ?(["']?)(\w+)["']?([^\n]*)\n(.*?)^[ \t]*\2$""")
_COUNTING = re.compile(
    r"\(\( ?(\w+) ?= ?(\S+?) ?; ?\$?\1 ?(<=?) ?(\S+?) ?; ?(?:\1\+\+|\+\+\1) ?\)\)"
)
_ASSIGNMENT = re.compile(r"(\w+)(\+?)=(.*)", re.DOTALL)
_PRINTS = re.compile(r"(echo|printf)\b[^>|]*(>&2)?")
_STARTS_KAFKA = re.compile(r"/docker/run\b|server-start|/run\.sh|start-kafka\.sh|redpanda start")
_LONGEST = 20_000
_MOST_ROUNDS = 50
_MOST_STEPS = 5_000


@dataclass
class _Loop:
    """It starts at command number `start`. If it is `vague`, one more round stands for the rest."""

    start: int
    keyword: str
    rounds: int = 0
    vague: bool = False


@dataclass
class _Block:
    """An `if`, a `case`, a loop or a function. `taken` says whether an earlier branch has run."""

    runs: bool | None
    taken: bool | None = False
    subject: str | None = None
    loop: "_Loop | None" = None
    printed: list[str | None] | None = None
    """What the commands of a group in braces print."""

    def enter(self, is_met: bool | None) -> None:
        self.runs = all_of(opposite(self.taken), is_met)
        self.taken = opposite(all_of(opposite(self.taken), opposite(is_met)))


class Shell:
    """After `run`, `rest` holds the commands that do more than set variables or print."""

    def __init__(self, words: Expander, exported: set[str], files: ScriptFiles) -> None:
        self.words, self.exported, self.files = words, exported, files
        self.assigned: dict[str, None] = {}
        self.rest: list[str] = []
        self._blocks: list[_Block] = []
        self._exports_all = False
        self._status: bool | None = True
        self._next = 0
        self._again: _Loop | None = None
        self._in_function = False

    def run(self, script: str) -> None:
        if len(script) > _LONGEST:
            raise TooHard
        wants_pattern, commands = False, _commands(_HEREDOC.sub(self._set_aside, script))
        for _ in range(_MOST_STEPS):
            if self._next == len(commands):
                return
            before, command = commands[self._next]
            self._next += 1
            words = split(command)
            if words[0] == "case":
                self._blocks.append(_Block(False, subject=self.words.value("".join(words[1:2]))))
                words, wants_pattern = words[3:], True
            if words and words[0] != "esac" and (wants_pattern or before == ";;"):
                words, wants_pattern = self._pattern(" ".join(words)), False
            self._in_brackets(before, words)
        raise TooHard

    def _set_aside(self, heredoc: re.Match[str]) -> str:
        self.files.heredocs.append((heredoc[4], not heredoc[1]))
        return f" {HEREDOC}{len(self.files.heredocs) - 1} {heredoc[3]}"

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
        fits = any(each.count("*") < 4 and fnmatchcase(subject, each) for each in choices)
        self._blocks[-1].enter(None if is_open(subject) else fits)
        return split(rest)

    def _past_keywords(self, words: list[str]) -> list[str]:
        blocks = self._blocks
        while words:
            first, rest = words[0], words[1:]
            if first == "if":
                blocks.append(_Block(True))
            elif first in ("for", "while", "until"):
                self._begin_round(first, rest)
                rest = [] if first == "for" else rest
            elif first == "{":
                blocks.append(_Block(None) if self._in_function else _Block(True, printed=[]))
                self._in_function = False
            elif first == "function" or rest[:1] == ["()"] or first.endswith(("()", "(){")):
                self._in_function = True
                rest = ["{", *rest] if first.endswith("{") else rest[not first.endswith("()") :]
            elif first == "do" and blocks and (loop := blocks[-1].loop) and loop.keyword != "for":
                goes_on = self._status if loop.keyword == "while" else opposite(self._status)
                blocks[-1].runs = all_of(blocks[-1].runs, goes_on)
            elif first in ("then", "else", "elif") and blocks:
                if first == "elif":
                    blocks[-1].runs = opposite(blocks[-1].taken)
                else:
                    blocks[-1].enter(self._status if first == "then" else True)
            elif first in ("fi", "esac", "done", "}") and blocks:
                self._close(blocks.pop(), rest)
                return []
            elif first != "do":
                break
            words = rest
        return words

    def _begin_round(self, keyword: str, words: list[str]) -> None:
        loop, self._again = self._again or _Loop(self._next - 1, keyword), None
        runs = None if loop.vague or loop.rounds >= _MOST_ROUNDS else True
        if keyword == "for":
            name, items = self._items(words)
            runs = all_of(runs, None if items is None else loop.rounds < len(items))
            if runs and items and self._runs:
                self.words.variables[name] = items[loop.rounds]
            elif all_of(runs, self._runs) is None:
                self.words.variables[name] = computed("loop")
        self._blocks.append(_Block(runs, loop=loop))

    def _items(self, words: list[str]) -> tuple[str, list[str] | None]:
        """The variable of a `for`, and its values if they are known."""
        if match := _COUNTING.fullmatch(" ".join(words)):
            last = match[4] if match[3] == "<=" else f"{match[4]} - 1"
            words = [match[1], "in", f"$(seq $(({match[2]})) $(({last})))"]
        items = " ".join(map(self.words.value, words[2:]))
        is_plain = words[1:2] == ["in"] and re.fullmatch(r"[\w\s.:@-]*", items)
        has_quotes = any(each[0] in "\"'" for each in words[2:])
        return "".join(words[:1]), items.split() if is_plain and not has_quotes else None

    def _close(self, block: _Block, redirection: list[str]) -> None:
        if (loop := block.loop) and self._runs and (block.runs or block.taken is None):
            loop.rounds += 1
            self._again, self._next = loop, loop.start
        if not redirection or self._runs is False:
            return
        lines = block.printed
        text = None if lines is None or None in lines else "".join(filter(None, lines))
        if not self.files.follows(redirection, bool(self._runs), text):
            self.rest.append(" ".join(map(self._spelt_out, redirection)))

    def _leave_round(self, word: str, certain: bool) -> None:
        """`break` or `continue`. A loop whose `taken` is None has another round to come."""
        block = next((each for each in reversed(self._blocks) if each.loop), None)
        if block and block.loop and block.runs:
            block.loop.vague = not certain
            block.runs = False if certain else None
            block.taken = None if word == "continue" or not certain else True

    @property
    def _runs(self) -> bool | None:
        return all_of(*(each.runs for each in self._blocks))

    def _step(self, before: str, words: list[str]) -> None:
        if not words:
            return
        chained = {"&&": self._status, "||": opposite(self._status)}.get(before, True)
        runs = all_of(chained, self._runs)
        if runs is not False:
            status = self._command(words, certain=bool(runs))
            self._status = status if chained else None

    def _command(self, words: list[str], certain: bool) -> bool | None:
        """Whether it succeeds."""
        if words[0] in ("[", "[[", "test"):
            return holds([each for each in words[1:] if each not in ("]", "]]")], self.words)
        if words[0] in ("break", "continue", ":"):
            if words[0] != ":":
                self._leave_round(words[0], certain and len(words) == 1)
            return True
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
        if program:
            self._program(program, certain)
        return True if not program or program[0] in ("true", "echo") else None

    def _program(self, words: list[str], certain: bool) -> None:
        group = next((e.printed for e in reversed(self._blocks) if e.printed is not None), None)
        if group is not None:
            group.append(self.files.output(words) if certain else None)
        if not (_PRINTS.fullmatch(" ".join(words)) or self.files.follows(words, certain)):
            self.rest.append(" ".join(map(self._spelt_out, words)))

    def _assign(self, name: str, appends: str, written: str, certain: bool) -> None:
        variables = self.words.variables
        if name not in variables and re.match(rf'"?\$\{{?{name}\b', written):
            variables[name] = ""  # A list that is built up starts out empty.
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


def _commands(script: str) -> list[tuple[str, str]]:
    """Each with the operator before it. A chain of && that starts Kafka must have succeeded."""
    found, pending = [], ""
    for before, command in pieces(script.replace("\\\n", " "), _BETWEEN):
        pending = before if before in ("&&", "||", ";;") else pending
        if command.strip():
            found.append((pending, command))
            pending = ""
    leads_on = False
    for number, (before, command) in reversed(list(enumerate(found))):
        leads_on = before == "&&" and (leads_on or bool(_STARTS_KAFKA.search(command)))
        found[number] = ("" if leads_on else before, command)
    return found
