"""The difference between two sets of files, shown without their secrets."""

import re
from collections.abc import Mapping
from difflib import SequenceMatcher

# A line that holds more than one value, or any hint of a secret, is never shown whole.
_CROWDED = re.compile(
    r"(?i)pass|pwd|secret|token|jaas|credential|auth|[_.-]key|\s-[pu]\s"
    r"|://[^/\s]*@|(?<!\$)\{|=.*=|\"\s*,\s*\"\D"
)
_WORD = re.compile(r"[\w.:/@\[\]-]+|.")


def diff(before: Mapping[str, str], after: Mapping[str, str]) -> str:
    """A unified diff with no context lines, since a neighbouring line may hold a password."""
    lines = []
    for name, text in before.items():
        if after[name] == text:
            continue
        old, new = text.split("\n"), after[name].split("\n")
        lines += [f"--- {name}", f"+++ {name}"]
        for kind, i, j, k, m in SequenceMatcher(None, old, new).get_opcodes():
            if kind != "equal":
                lines.append(f"@@ -{i + (j > i)},{j - i} +{k + (m > k)},{m - k} @@")
                lines += [f"-{_safe(line, new[k:m])}" for line in old[i:j]]
                lines += [f"+{_safe(line, old[i:j])}" for line in new[k:m]]
    return "".join(f"{line}\n" for line in lines)


def _safe(line: str, counterparts: list[str]) -> str:
    if len(line) < 500 and not _CROWDED.search(line):
        return line
    if not counterparts:
        return "..."
    # What the edit left alone may be a secret. What it put in or took out is not.
    theirs = {word for other in counterparts for word in _WORD.findall(other)}
    changed = [word for word in _WORD.findall(line) if word not in theirs and len(word) > 1]
    return " ".join(["...", *changed, "..."] if changed else ["..."])
