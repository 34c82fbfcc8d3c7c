"""The properties files that a start script writes, with `echo`, `cat`, `cp` and `sed`."""

import re
from collections.abc import Callable

from listenerlab.readers.kubernetes.expansion import Expander, TooHard, split
from listenerlab.readers.kubernetes.text_tools import substituted

HEREDOC = "<<heredoc"
"""With a number after it, this stands in a command for one of the script's here-documents."""

_REDIRECTION = re.compile(r"(>>?)(.*)")
_ONLY_READS = re.compile(r"\S*(kafka-(storage|server-start)\S*|\bcat|\bchmod|\bchown|\bgrep|\bls)")
_LONGEST = 100_000


class ScriptFiles:
    """`written` has each file's text, or None once something that we do not follow has touched it.

    `mounted` gives the text of a file that is there from the start.
    """

    def __init__(self, words: Expander, mounted: Callable[[str], str | None]) -> None:
        self.written: dict[str, str | None] = {}
        self.heredocs: list[tuple[str, bool]] = []
        """Each one's text, and whether variables are filled in there."""
        self._words, self._mounted = words, mounted

    def read(self, path: str) -> str | None:
        return self.written[path] if path in self.written else self._mounted(path)

    def follows(self, command: list[str], certain: bool, printed: str | None = None) -> bool:
        """Whether all that it does is now in `written`. A group's output is already `printed`."""
        words, how, target = _redirected(command)
        if not how and words[:1] in (["cp"], ["sed"]) and (words[0] == "cp" or "-i" in words):
            how, target, words = (
                ">",
                words[-1],
                [each for each in words if each not in ("-i", "-f")],
            )
            words = ["cat", *words[1:-1]] if words[0] == "cp" else words
        path = self._words.value(target)
        if not path.endswith(".properties"):
            self._spoil(command)
            return False
        text = self.output(words) if words else printed
        before = self.read(path) if how == ">>" else ""
        if not certain or text is None or before is None:
            self._spoil(["write", target])
            self.written[path] = None
            return False
        if len(before + text) > _LONGEST:
            raise TooHard
        self.written[path] = before + text
        return True

    def _spoil(self, command: list[str]) -> None:
        line = " ".join(map(self._words.value, command))
        if "|" in command or not _ONLY_READS.fullmatch(command[0].strip('"')):
            self.written |= {each: None for each in self.written if each.rpartition("/")[2] in line}

    def output(self, command: list[str]) -> str | None:
        """What a command prints, or None if that is not known."""
        if any(each[0] in "|>" for each in command):
            return None
        program, *words = command
        if program == "cat" and len(words) == 1 and words[0].startswith(HEREDOC):
            number = words[0].removeprefix(HEREDOC)
            if number not in map(str, range(len(self.heredocs))):
                return None
            text, expands = self.heredocs[int(number)]
            return self._words.value(text, quoted=True) if expands else text
        values = [self._words.value(each) for each in words]
        if program == "echo" and not any(each.startswith("-") or "\\" in each for each in values):
            return " ".join(values) + "\n"
        if program == "cat" and len(values) == 1:
            return self.read(values[0])
        if program == "sed" and values and (given := self.read(values[-1])) is not None:
            return substituted(values[:-1], given)
        return None


def _redirected(command: list[str]) -> tuple[list[str], str, str]:
    """The command without its redirection, `>` or `>>` if it has one, and the file."""
    for at, word in enumerate(command):
        if match := _REDIRECTION.fullmatch(word):
            after = [*split(match[2]), *command[at + 1 :]]
            return [*command[:at], *after[1:]], match[1], "".join(after[:1])
    return command, "", ""
