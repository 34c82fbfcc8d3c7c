"""The tests in a start script. Each is true, false, or None if the manifest does not decide it."""

import operator
import re
from fnmatch import fnmatchcase

from listenerlab.readers.kubernetes.expansion import Expander, is_open
from listenerlab.readers.kubernetes.text_tools import compiled

_ORDER = {"-eq": operator.eq, "-ne": operator.ne, "-lt": operator.lt, "-le": operator.le}
_ORDER |= {"-gt": operator.gt, "-ge": operator.ge}


def opposite(holds: bool | None) -> bool | None:
    return None if holds is None else not holds


def all_of(*each: bool | None) -> bool | None:
    return False if False in each else None if None in each else True


def holds(words: list[str], expander: Expander) -> bool | None:
    """`words` are what stands between the brackets."""
    for joint in ("||", "-o", "&&", "-a"):
        if joint in words[1:] and len(words) < 40:
            at = words.index(joint, 1)
            sides = holds(words[:at], expander), holds(words[at + 1 :], expander)
            if joint in ("&&", "-a"):
                return all_of(*sides)
            return opposite(all_of(*map(opposite, sides)))
    if words[:1] == ["!"] and len(words) < 5:
        return opposite(holds(words[1:], expander))
    if len(words) == 2 and words[0] in ("-z", "-n"):
        value = _value(words[1], expander, r"\w+")
        return None if is_open(value) else bool(value) == (words[0] == "-n")
    if len(words) == 2 and words[0] in ("-f", "-e"):
        # We predict a first start, and Kafka has yet to write this file.
        return False if expander.value(words[1]).endswith("/meta.properties") else None
    return _compared(words[0], words[1], words[2], expander) if len(words) == 3 else None


def _value(word: str, expander: Expander, unset_by_images: str) -> str:
    name = word.strip('"${}:-')
    is_unset = (
        "$" in word and re.fullmatch(unset_by_images, name) and name not in expander.variables
    )
    return "" if is_unset else expander.value(word)


def _compared(first: str, how: str, second: str, expander: Expander) -> bool | None:
    left, right = _value(first, expander, r"KAFKA_CFG_\w+"), expander.value(second)
    if is_open(left + right) or len(left) > 300:
        return None
    if how == "=~":
        pattern = compiled(right if second.startswith("$") else second)
        match = pattern and pattern.search(left)
        for number, group in enumerate((match[0], *match.groups("")) if match else ()):
            expander.variables[f"BASH_REMATCH[{number}]"] = group
        return pattern and bool(match)
    if how in _ORDER:
        are_numbers = all(re.fullmatch("-?[0-9]{1,9}", each) for each in (left, right))
        return bool(_ORDER[how](int(left), int(right))) if are_numbers else None
    same: bool | None = left == right
    if "*" in right:  # Only a star outside the quotes is a wildcard.
        is_plain = re.fullmatch(r'\*?"?[\w.-]+"?\*?', second)
        same = fnmatchcase(left, right) if is_plain else None
    return {"=": same, "==": same, "!=": opposite(same)}.get(how)
