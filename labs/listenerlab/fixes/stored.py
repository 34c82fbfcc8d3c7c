"""A file as it is stored. An edit leaves its line endings and its encoding as they are."""

import re
from collections.abc import Iterable

from listenerlab.deployment import Saved
from listenerlab.fixes.fix import Hunk

_MARK = "\ufeff"


class Stored:
    def __init__(self, saved: Saved) -> None:
        self.encoding = saved.encoding
        self.errors = "surrogateescape" if saved.encoding == "utf-8" else "strict"
        text = saved.data.decode(self.encoding, self.errors)
        self.mark = _MARK if text.startswith(_MARK) else ""
        pieces = re.split(r"(\r\n?|\n)", text.removeprefix(_MARK))
        self.lines, self.endings = pieces[::2], [*pieces[1::2], ""]

    def patched(self, hunks: Iterable[Hunk]) -> bytes:
        lines = list(map(str.__add__, self.lines, self.endings))
        for hunk in sorted(hunks, key=lambda each: -each.start):
            end = hunk.start + len(hunk.old)
            new = self._with_stray_bytes(hunk)
            lines[hunk.start : end] = map(str.__add__, new, self._new_endings(hunk))
        return (self.mark + "".join(lines)).encode(self.encoding, self.errors)

    def for_a_diff(self, hunk: Hunk) -> list[list[str]]:
        """The old and the new lines, each with its ending."""
        sides = []
        for lines, endings in (
            (hunk.old, self.endings[hunk.start :]),
            (hunk.new, self._new_endings(hunk)),
        ):
            side = [self._in_utf8(line) + end for line, end in zip(lines, endings, strict=False)]
            if side and hunk.old and not hunk.start:
                side[0] = self.mark + side[0]
            sides.append(
                [re.sub(r"\r$", "\n", each) if each[-1:] == "\r" else each for each in side]
            )
        return sides

    def _new_endings(self, hunk: Hunk) -> list[str]:
        near = self.endings[max(hunk.start - 1, 0) : hunk.start + 1]
        usual = next(filter(None, reversed(near)), "\n")
        last = self.endings[hunk.start + len(hunk.old) - 1] if hunk.old else usual
        return [*[usual] * (len(hunk.new) - 1), last]

    def _with_stray_bytes(self, hunk: Hunk) -> list[str]:
        """Bytes that are not UTF-8 were read as U+FFFD. They go back as they were."""
        old = "\n".join(self.lines[hunk.start : hunk.start + len(hunk.old)])
        runs = iter(re.findall("[\udc80-\udcff\ufffd]+", old))
        return [re.sub("\ufffd+", lambda match: next(runs, match[0]), line) for line in hunk.new]

    def _in_utf8(self, line: str) -> str:
        """A properties file is read as ISO-8859-1, and a diff is printed as UTF-8."""
        if self.encoding != "iso-8859-1":
            return line
        return line.encode(self.encoding).decode(errors="replace")
