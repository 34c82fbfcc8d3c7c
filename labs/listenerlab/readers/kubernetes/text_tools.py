"""What the usual tools print when a script has them pick a number out of a pod's name.

Each gives None for anything that it does not follow.
"""

import ast
import operator
import re
from collections.abc import Callable

from listenerlab.trace import Unknown

_OPERATORS: dict[type, Callable[[int, int], int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
}


def output(program: str, words: list[str], given: str) -> str | None:
    if program == "echo":
        return " ".join(words[words[:1] == ["-n"] :])
    if program == "seq" and re.fullmatch(r"[0-9]{1,3} [0-9]{1,3}", " ".join(words)):
        return "\n".join(map(str, range(int(words[0]), int(words[1]) + 1)))
    if program == "expr":
        return calculated(" ".join(words))
    if program not in _FILTERS or Unknown.as_host(given + "".join(words)) or len(given) > 300:
        return None
    return _FILTERS[program](" ".join(words), given)


def calculated(sum_: str) -> str | None:
    def worked_out(node: ast.expr) -> int:
        if isinstance(node, ast.BinOp):
            return _OPERATORS[type(node.op)](worked_out(node.left), worked_out(node.right))
        return int(ast.literal_eval(node))

    if not re.fullmatch(r"[0-9 ()*+-]{1,100}", sum_):
        return None
    try:
        return str(worked_out(ast.parse(sum_.strip(), mode="eval").body))
    except (SyntaxError, KeyError, ValueError, TypeError):
        return None


def compiled(pattern: str, extended: bool = True) -> re.Pattern[str] | None:
    """A POSIX pattern, if it is so plain that it means the same to Python and cannot be slow."""
    pattern = pattern.replace("[:digit:]", "0-9")
    if not extended:  # There, these stand for themselves unless they are escaped.
        pattern = re.sub(r"(\\?)([()+?{}|])", lambda m: m[2] if m[1] else f"\\{m[2]}", pattern)
    if re.search(r"\)[*+{]|\[[:\[]|\||\(\?|[*+]\?|\\\w", pattern):
        return None
    try:
        return re.compile(pattern) if sum(map(pattern.count, "*+?{")) <= 3 else None
    except (re.error, OverflowError):
        return None


def _cut(options: str, text: str) -> str | None:
    if not (
        match := re.fullmatch(r"-d ?(.) -f ?([1-9][0-9]?)(-?)|-f ?([1-9])(-?) -d ?(\S)", options)
    ):
        return None
    joint, first = match[1] or match[6], int(match[2] or match[4]) - 1
    fields = text.split(joint)[first : None if match[3] or match[5] else first + 1]
    return joint.join(fields) if joint in text else text


def _awk(options: str, text: str) -> str | None:
    if not (match := re.fullmatch(r"-F ?([^\s\w]) \{ ?print \$(NF|[1-9]) ?;? ?\}", options)):
        return None
    fields = text.split(match[1])
    return fields[-1] if match[2] == "NF" else "".join(fields[int(match[2]) - 1 : int(match[2])])


def _sed(options: str, text: str) -> str | None:
    match = re.fullmatch(r"(-[rE] )?(?:-e )?s/([^/]*)/((?:[\w.-]|\\[1-9])*)/(g?)", options)
    pattern = match and compiled(match[2], bool(match[1]))
    if not (match and pattern) or any(
        int(n) > pattern.groups for n in re.findall(r"\\(.)", match[3])
    ):
        return None
    new = re.sub(r"\\(.)", r"\\g<\1>", match[3])
    return pattern.sub(new, text, count=0 if match[4] else 1)


def substituted(options: list[str], text: str) -> str | None:
    """A file after `sed`, if each of its scripts replaces a plain pattern with plain text."""
    extended = "-E" in options or "-r" in options
    for script in (each for each in options if each not in ("-e", "-E", "-r")):
        parts = script[2:].split(script[1]) if re.match(r"s[/|#@]", script) else []
        if len(parts) != 3 or parts[2] not in ("", "g") or re.search(r"[&\\]", parts[1]):
            return None
        pattern = compiled(parts[0].replace(r"\$", "[$]"), extended)
        lines = text.split("\n")
        is_long = len(text) > 20_000 or max(map(len, lines)) > 600
        if not (pattern and parts[0]) or Unknown.as_host(parts[0]) or is_long:
            return None
        text = "\n".join(pattern.sub(parts[1], each, count=0 if parts[2] else 1) for each in lines)
    return text


def _grep(options: str, text: str) -> str | None:
    match = re.fullmatch(r"(-o|-oE|-Eo|-o -E|-E -o) (\S+)", options)
    pattern = match and compiled(match[2], "E" in match[1])
    return pattern and "\n".join(each[0] for each in pattern.finditer(text) if each[0])


def _tr(options: str, text: str) -> str | None:
    if re.fullmatch(r"(-dc|-cd|-d -c|-c -d) (0-9|\[0-9\]|\[:digit:\])", options):
        return re.sub("[^0-9]", "", text)
    if options == "-d []":
        return text.replace("[", "").replace("]", "")
    match = re.fullmatch(r"([\w.]) ([\w.-])", options)
    return match and text.replace(match[1], match[2])


_FILTERS: dict[str, Callable[[str, str], str | None]] = {
    "rev": lambda options, text: None if options else text[::-1],
    "cut": _cut,
    "awk": _awk,
    "sed": _sed,
    "grep": _grep,
    "tr": _tr,
}
