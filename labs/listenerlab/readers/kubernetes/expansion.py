"""The words of a start script, with its variables filled in. Nothing is run.

`readers/shell.py` follows far more, but its parser is compiled code, which the playground lacks.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from fnmatch import fnmatchcase

from listenerlab.readers.kubernetes import text_tools
from listenerlab.trace import Unknown
from listenerlab.trace.unknown import computed

_CLOSERS = {"$(": ")", "${": "}", "(": ")", '"': '"', "`": "`"}
_PARAMETER = re.compile(r"(\w+(?:\[[0-9]\])?)(?:(##?|%%?|:?[-=]|//?|:)(.*))?", re.DOTALL)
_DEEPEST = 12
_LONGEST = 10_000


class TooHard(Exception):
    """A quote is left open, or the text is nested or repeated beyond reason."""


def _end(text: str, start: int, depth: int = 0) -> int:
    """Where the character, the quotation or the substitution at `start` ends."""
    if text[start] == "\\":
        return start + 2
    if text[start] == "'":
        if (end := text.find("'", start + 1)) < 0:
            raise TooHard
        return end + 1
    opener = next((each for each in _CLOSERS if text.startswith(each, start)), "")
    if not opener or (opener == "(" and not depth):
        return start + 1
    at = start + len(opener)
    while at < len(text) and depth < _DEEPEST:
        if text[at] == _CLOSERS[opener]:
            return at + 1
        at = at + 1 if opener == '"' and text[at] in "'(" else _end(text, at, depth + 1)
    raise TooHard


def pieces(text: str, separator: str) -> Iterator[tuple[str, str]]:
    """What stands between the separators that no quote hides, each with the one before it.

    What the group `whole` of the pattern matches is no separator, and hides any within it.
    """
    pattern, start, at, before = re.compile(separator), 0, 0, ""
    while at < len(text):
        if (match := pattern.match(text, at)) and match.lastgroup == "whole":
            at = match.end()
        elif match:
            yield before, text[start:at]
            start, at, before = match.end(), match.end(), match[0]
        else:
            at = _end(text, at)
    yield before, text[start:]


def split(command: str) -> list[str]:
    return [word for _, word in pieces(command, r"\s+") if word]


class Expander:
    """`host` is what `hostname` prints, by its option. `read` gives a file's text, if it can."""

    def __init__(self, variables: dict[str, str], host: Mapping[str, str]) -> None:
        self.variables, self._host = variables, host
        self.read: Callable[[str], str | None] = lambda path: None

    def value(self, word: str, quoted: bool = False) -> str:
        parts, at = [], 0
        while at < len(word):
            name = re.match(r"\$(\w+)", word[at : at + 200]) if word[at] == "$" else None
            literal = quoted and word[at] == "'"
            end = at + name.end() if name else at + 1 if literal else _end(word, at)
            parts.append(self._variable(name[1]) if name else self._part(word[at:end], quoted))
            at = end
        if len(value := "".join(parts)) > _LONGEST:
            raise TooHard
        return value

    def _variable(self, name: str) -> str:
        # The image may well set it.
        return self.variables.get(name, computed(re.sub(r"\W", "", name)))

    def _part(self, part: str, quoted: bool) -> str:
        if len(part) == 1:
            return part
        if part[0] == "\\":
            return part if quoted and part[1] not in '$`"\\' else part[1]
        if part.startswith("$((") and part.endswith("))"):
            return self._arithmetic(part[3:-2])
        if part.startswith("${"):
            return self._parameter(part[2:-1])
        inner = part.removeprefix("$")[1:-1]
        if part[0] in "'\"":
            return inner if part[0] == "'" else self.value(inner, quoted=True)
        return self._output(inner)

    def _arithmetic(self, written: str) -> str:
        text = re.sub(r"[a-zA-Z_]\w*", lambda m: self._variable(m[0]), self.value(written))
        return text_tools.calculated(text) or computed("arithmetic")

    def _parameter(self, written: str) -> str:
        if not (match := _PARAMETER.fullmatch(written)):
            return computed("expansion")
        name, how, argument = match[1], match[2], self.value(match[3] or "")
        value = self._variable(name)
        if not how:
            return value
        if how[-1] in "-=":
            given = name in self.variables and (value or how[0] != ":")
            return value if given else argument
        if is_open(value + argument) or argument.count("*") > 3 or len(value) > 300:
            return computed(re.sub(r"\W", "", name))
        return _cut(value, how, argument) or computed(re.sub(r"\W", "", name))

    def _output(self, pipeline: str) -> str:
        text: str | None = ""
        file = re.fullmatch(r"(?:< ?|cat )([^\s|]+)", pipeline)
        if file and (held := self.read(self.value(file[1]))) is not None:
            return held.rstrip("\n")
        for _, command in pieces(pipeline, r"\|"):
            program, *words = [self.value(each) for each in split(command)] or [""]
            program = program.rpartition("/")[2]
            if words[-2:-1] == ["<<<"]:
                text, words = words[-1], words[:-2]
            if program == "hostname":
                text = self._host.get("".join(words))
            else:
                text = text_tools.output(program, words, text or "")
            if text is None:
                return computed("".join(re.findall(r"[\w.-]+", program)[:1]) or "command")
        return text or ""


def is_open(value: str) -> bool:
    return bool(Unknown.as_host(value))


def _cut(value: str, how: str, pattern: str) -> str | None:
    """As in ${NAME##*-}, ${NAME%-*}, ${NAME/old/new} and ${NAME:6}."""
    cuts = range(len(value) + 1)
    if how[0] == "#":
        fits = [n for n in cuts if fnmatchcase(value[:n], pattern)] or [0]
        return value[fits[-1 if how == "##" else 0] :]
    if how[0] == "%":
        fits = [n for n in cuts if fnmatchcase(value[n:], pattern)] or [len(value)]
        return value[: fits[0 if how == "%%" else -1]]
    if how == ":":
        match = re.fullmatch(r" *\(?(-?[0-9]{1,3})\)?(?::([0-9]{1,3}))?", pattern)
        return match and value[int(match[1]) :][: int(match[2] or len(value))]
    old, _, new = pattern.partition("/")
    if re.fullmatch(r"[\w.-]+", old):
        return value.replace(old, new, -1 if how == "//" else 1)
    return re.sub("[^0-9]", "", value) if (how, pattern) == ("//", "[^0-9]/") else None
