"""The value of a word in a shell script, as far as the script itself decides it."""

import operator
import re
from collections.abc import Callable

from tree_sitter import Node

from listenerlab.errors import BadInput
from listenerlab.readers.variables import MAX_VALUE
from listenerlab.trace.unknown import computed, unset

GAP = "\0"
"""Where a value falls apart into words. An array's items have it between them."""

_EXPANSION = re.compile(r"\$\{?(\w+|[@*])(?:\[[@*]\])?(?:(:?[-=+?])(.*)|)\}?", re.DOTALL)
_HERE = re.compile(r"\b(?:pwd|dirname)\b")
_COUNTING = re.compile(r"(?:seq\s+|\{)([0-9]{1,4})(?:\s+|\.\.)([0-9]{1,4})\}?")
_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul}


class Expander:
    """`run` is given each command substitution, since that may start a container."""

    def __init__(self, text: str, variables: dict[str, str], run: Callable[[Node], None]) -> None:
        self.text, self.variables, self.run = text, variables, run

    def source(self, node: Node) -> str:
        return self.text[node.start_byte : node.end_byte]

    def value(self, node: Node, quoted: bool = False) -> str:
        value = self._value(node, quoted)
        if len(value) > MAX_VALUE:
            raise BadInput("A variable in the script expands to over 100 kB.", "Check for a loop.")
        return value

    def _value(self, node: Node, quoted: bool) -> str:
        written = self.source(node)
        match node.type:
            case "raw_string":
                return written[1:-1]
            case "ansi_c_string":
                return written[2:-1].replace("\\n", "\n")
            case "string":
                inside = node.start_byte + 1, node.end_byte - 1
                return self._joined(node.named_children, *inside, quoted=True)
            case "concatenation" | "command_name" if not _COUNTING.fullmatch(written):
                return self._joined(node.named_children, node.start_byte, node.end_byte, quoted)
            case "array":
                items = (each for each in node.named_children if each.type != "comment")
                return GAP.join(map(self.value, items))
            case "simple_expansion" | "expansion":
                return _split(self._expansion(node), quoted)
            case "command_substitution":
                return _split(self._substitution(node), quoted)
            case "arithmetic_expansion":
                number = self._number(node)
                return computed("arithmetic") if number is None else str(number)
            case "brace_expression" | "concatenation":
                return _counted(written) or written
        return _unescaped(written, quoted)

    def _joined(self, parts: list[Node], start: int, end: int, quoted: bool) -> str:
        pieces = []
        for child in parts:
            if child.type not in ("string_content", "word"):
                pieces += [_unescaped(self.text[start : child.start_byte], quoted)]
                # The parser may count the space before a `$` as part of it.
                written = self.source(child)
                pieces += [
                    written[: len(written) - len(written.lstrip())],
                    self.value(child, quoted),
                ]
                start = child.end_byte
        return "".join([*pieces, _unescaped(self.text[start:end], quoted)])

    def _expansion(self, node: Node) -> str:
        match = _EXPANSION.fullmatch(self.source(node).lstrip())
        if not match:  # It cuts or replaces a part of the value.
            return computed("".join(re.findall(r"\w+", self.source(node))[:1]) or "expansion")
        name, how = match[1].replace("*", "@"), match[2] or ""
        value = self.variables.get(name)
        if value == unset(name):
            value = None
        given = bool(value) if ":" in how else value is not None
        if how[-1:] in ("-", "=", "+") and given == (how[-1] == "+"):
            start = node.end_byte - 1 - len(match[3].removesuffix("}"))
            after = [each for each in node.named_children if each.start_byte >= start]
            value = self._joined(after, start, node.end_byte - 1, quoted=True)
            if how[-1] == "=":
                self.variables[name] = value
        elif how[-1:] == "+":
            value = ""
        return ("" if name == "@" else unset(name)) if value is None else value

    def _substitution(self, node: Node) -> str:
        inner = self.source(node).strip().strip("$()`")
        for child in node.named_children:
            self.run(child)
        if _HERE.search(inner):
            return "."
        inner = re.sub(r"\$\{?(\w+)\}?", lambda match: self.variables.get(match[1], ""), inner)
        program = "".join(re.findall(r"[\w.-]+", inner)[:1])
        return _counted(inner.replace('"', "")) or computed(program or "command")

    def _number(self, node: Node) -> int | None:
        parts = node.named_children
        if node.type in ("arithmetic_expansion", "parenthesized_expression") and len(parts) == 1:
            return self._number(parts[0])
        if node.type == "binary_expression" and len(parts) == 2:
            left, right = map(self._number, parts)
            work = _ARITHMETIC.get(self.text[parts[0].end_byte : parts[1].start_byte].strip())
            return work(left, right) if work and left is not None and right is not None else None
        text = self.value(node, quoted=True)
        text = self.variables.get(text, text) if node.type == "variable_name" else text
        return int(text) if re.fullmatch("[0-9]{1,9}", text) else None


def _split(value: str, quoted: bool) -> str:
    return value if quoted else re.sub(r"\s+", GAP, value)


def _counted(text: str) -> str:
    """The numbers of `{1..3}` or of `seq 1 3`."""
    match = _COUNTING.fullmatch(text)
    return GAP.join(map(str, range(int(match[1]), int(match[2]) + 1))) if match else ""


def _unescaped(text: str, quoted: bool) -> str:
    return re.sub(r'\\\n|\\([$`"\\])' if quoted else r"\\\n|\\(.)", r"\1", text)
