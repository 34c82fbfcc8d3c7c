"""The difference between two sets of files, and how to show it without their secrets."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher

from listenerlab.catalogue.text import without_addresses
from listenerlab.deployment import Saved
from listenerlab.fixes.fix import Hunk
from listenerlab.fixes.stored import Stored

# Addresses apart, a line with any hint of a secret is never shown whole.
_HINT = re.compile(
    r"(?i)(?<!by)pass(?!through)|pwd|secret|token|jaas|credential|auth\S*[=:]|-auth|[_.-]key"
    r"|\s-[ua]\s|\s-p\s+[^\s\\-]|\s-p[^\s\d]|[^\s:]:[^/\s]*@|://[^/\s]*@"
)
# Nor is one that holds several values, if any but Kafka's own could be a secret.
_CROWDED = re.compile(r"(?<!\$)\{|=.*=|\"\s*,\s*\"[^\d\"]|\srun\s.*=")
_OTHER_VALUE = re.compile(
    r"""(?<![\w.-])(?!KAFKA_)[\w.-]++["']?(?:=|: )["']?[^\s"'\[{,}]|[a-z][0-9]|[0-9][a-z]"""
)
# A manifest's line in flow style with one variable, one field of the pod or one port, and no more.
_VARIABLE = re.compile(r"""\s*- \{ ?name: (\w+), value: ("[^"\\]*"|'[^']*'|[^\s,{}]*) ?\}""")
_OF_THE_POD = re.compile(
    r"""\s*(- \{name: \w+, )?valueFrom: \{fieldRef: \{fieldPath: [\w./'"\[\]-]+\}+"""
    r"|\s*(- |ports: \[)\{ ?((name|protocol|port|targetPort|nodePort): [\w-]{1,15},? ?)+\}\]?"
)
_COMMENT = re.compile(r"(?<=\s)#.*")
# In a comment: a word about logging in, or one that is no plain word and no small number.
_TELLING = re.compile(
    r"(?i)(?<!by)pass(?!through)|\bpw|secret|token|cred|\blog.?in|admin|user|root|\bkey|\bpin\b|[=@!$%&*/:]"
    r"|[a-z][0-9]|[0-9][a-z]|[0-9]{6}|\w{16}|(?-i:[a-z][A-Z])"
)
_NO_NEWLINE = "\n\\ No newline at end of file\n"
_WORD = re.compile(r"[\w.:/\[\]-]+|.")  # An @ parts a password from the address after it.


def hunks(before: Mapping[str, str], after: Mapping[str, str]) -> Iterator[Hunk]:
    for name, text in before.items():
        if after[name] != text:
            old, new = text.split("\n"), after[name].split("\n")
            pairs = enumerate(zip(old, new, strict=False))
            same = next((number for number, (one, other) in pairs if one != other), 0)
            for kind, i, j, k, m in SequenceMatcher(None, old[same:], new[same:]).get_opcodes():
                if kind != "equal":
                    lines = tuple(old[same + i : same + j]), tuple(new[same + k : same + m])
                    yield Hunk(name, same + i, *lines)


def diff(changes: Iterable[Hunk], saved: Mapping[str, Saved] | None = None) -> str:
    """A unified diff with no context lines, since a neighbouring line may hold a password.

    Its lines end as those of the `saved` files do, or `patch` would not find them.
    """
    lines, file, shift, stored = [], None, 0, None
    for hunk in changes:
        name, start, old, new = hunk
        if name != file:
            lines += [f"--- {name}\n", f"+++ {name}\n"]
            file, shift = name, 0
            stored = Stored(saved[name]) if saved and name in saved else None
        lines.append(
            f"@@ -{start + bool(old)},{len(old)} +{start + shift + bool(new)},{len(new)} @@\n"
        )
        masked = hunk._replace(
            old=tuple(_safe(line, new) for line in old), new=tuple(_safe(line, old) for line in new)
        )
        sides = stored.for_a_diff(masked) if stored else [[f"{e}\n" for e in s] for s in masked[2:]]
        for sign, side in zip("-+", sides, strict=True):
            lines += [sign + each + ("" if each.endswith("\n") else _NO_NEWLINE) for each in side]
        shift += len(new) - len(old)
    return "".join(lines)


def _safe(line: str, counterparts: Sequence[str]) -> str:
    if (comment := _COMMENT.search(line)) and _TELLING.search(without_addresses(comment[0][:2000])):
        bare = [_COMMENT.sub("", each) for each in counterparts]
        return _safe(line[: comment.start()], bare) + "# ..."
    if len(line) < 2000 and not _may_hold_a_secret(line):
        return line
    # What the edit left alone may be a secret. What it put in or took out is not.
    theirs = {word for other in counterparts for word in _WORD.findall(other)}
    changed = [word for word in _WORD.findall(line) if word not in theirs and len(word) > 1]
    indent = line.removesuffix(line.lstrip())
    return indent + " ".join(["...", *changed, "..."] if changed and counterparts else ["..."])


def _may_hold_a_secret(line: str) -> bool:
    if _OF_THE_POD.fullmatch(line):
        return False
    if variable := _VARIABLE.fullmatch(line):
        line = f"{variable[1]}={variable[2]}"
    if not (_HINT.search(line) or _CROWDED.search(line)):
        return False
    rest = without_addresses(line)
    return bool(_HINT.search(rest) or (_CROWDED.search(line) and _OTHER_VALUE.search(rest)))
