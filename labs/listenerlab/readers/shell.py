"""The commands that a shell script would run, with its variables filled in. Nothing is run.

tree-sitter parses the script. We follow its assignments, loops and functions, and every branch.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Mapping
from itertools import accumulate
from typing import NamedTuple

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

from listenerlab.errors import BadInput
from listenerlab.readers.container import Word
from listenerlab.readers.shell_words import GAP, Expander
from listenerlab.trace import Origin, Unknown
from listenerlab.trace.unknown import computed

EXPORT = "export"

_LONGEST = 500_000
_MOST_STEPS = 50_000
_DEEPEST = 60
_MOST_ROUNDS = 50
# The parser stumbles on a comment in backquotes, and a prompt comes along from web pages.
_NOISE = re.compile(r"(?m)`\s?#[^`\n]*`|^[ \t]*\$ (?=\w)")
_STARTS_A_CONTAINER = re.compile(r"(?m)^[^#\n]*\b(?:docker|podman)(?: container)? run\b")
_OTHER_SHELL = re.compile(r"(?m)^[^#\n]*\b(?:docker|podman) run\b.* [`^][ \t]*$")
_BRANCHES = ("elif_clause", "else_clause", "case_item")

Locate = Callable[[int, int, int, int], Origin]
"""From the row and column where something starts and ends, each counted from 0."""


class Command(NamedTuple):
    """`variables` are those in force, with any that stand in front of the command.

    A command is `certain` unless it is in a branch, or in a function that nothing calls.
    """

    words: list[Word]
    assignments: list[str]
    variables: Mapping[str, str]
    origin: Origin
    certain: bool

    @property
    def line(self) -> Word:
        return Word(" ".join([*self.assignments, *(each.text for each in self.words)]), self.origin)


def in_file(name: str) -> Locate:
    return lambda row, column, last, end: Origin(name, row + 1, "", column, last + 1, end)


def commands(text: str, variables: Mapping[str, str], locate: Locate) -> list[Command]:
    if len(text) > _LONGEST:
        cause = f"{locate(0, 0, 0, 0)}: this script is larger than 500 kB."
        raise BadInput(cause, "Give only the part that starts the containers.")
    shell = _Shell(_NOISE.sub(lambda match: " " * len(match[0]), text), variables, locate)
    if other := _OTHER_SHELL.search(text):
        raise BadInput(
            f"{shell.origin(other.start(), other.end())}: this line is continued as in PowerShell "
            "or cmd, and only a POSIX shell's scripts are read.",
            "End each continued line with a backslash, or use `docker inspect NAME | check -`.",
        )
    # With one byte for each character, the parser's offsets are those of the text.
    tree = Parser(Language(tree_sitter_bash.language())).parse(
        shell.text.encode("ascii", "replace")
    )
    shell.run(tree.root_node)
    shell.certain = False
    for name, body in list(shell.functions.items()):
        if name not in shell.called:
            shell.run(body)
    return shell.found


class _Shell:
    def __init__(self, text: str, variables: Mapping[str, str], locate: Locate) -> None:
        self.text, self.locate = text, locate
        self.starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
        self.variables = {**variables, "PWD": "."}
        self.words = Expander(text, self.variables, self.run)
        self.found: list[Command] = []
        self.functions: dict[str, Node] = {}
        self.called: set[str] = set()
        self.calls: list[str] = []
        self.certain, self.steps, self.depth = True, 0, 0

    def origin(self, start: int, end: int) -> Origin:
        row, last = (bisect_right(self.starts, each) - 1 for each in (start, end))
        return self.locate(row, start - self.starts[row], last, end - self.starts[last])

    def run(self, node: Node) -> None:
        self.steps += 1
        self.depth += 1
        try:
            if self.steps > _MOST_STEPS or self.depth > _DEEPEST:
                raise RecursionError
            self._run(node)
        except RecursionError:
            cause = f"{self.origin(node.start_byte, node.end_byte)}: too much to follow here."
            raise BadInput(cause, "Give only the part that starts the containers.") from None
        self.depth -= 1

    def _run(self, node: Node) -> None:
        match node.type:
            case "command":
                self._command(node)
            case "variable_assignment":
                name, value = self._assignment(node)
                self.variables[name] = value
            case "declaration_command" if node.children[0].type == "export":
                self._export(node)
            case "function_definition":
                name_node, body = map(node.child_by_field_name, ("name", "body"))
                if name_node and body:
                    self.functions[self.words.source(name_node)] = body
            case "for_statement":
                self._loop(node)
            case "if_statement" | "case_statement":
                self._branches(node)
            case "heredoc_body" | "comment":
                pass
            case "ERROR":
                self._check(node)
                self._children(node)
            case _:
                self._children(node)

    def _children(self, node: Node) -> None:
        # A chain of && nests to the left, and may be long.
        chain = [node]
        while chain[-1].type == "list" and chain[-1].named_children:
            chain.append(chain[-1].named_children[0])
        if len(chain) > 1:
            self.run(chain.pop())
        for link in reversed(chain):
            for child in link.named_children[link.type == "list" :]:
                self.run(child)

    def _check(self, node: Node) -> None:
        """Only a container that we would misread makes a syntax error our business."""
        whole = sum(self._starts(each) for each in node.named_children if not each.is_error)
        if self._starts(node) > whole:
            self._refuse(node)

    def _starts(self, node: Node) -> int:
        return len(_STARTS_A_CONTAINER.findall(self.words.source(node)))

    def _refuse(self, node: Node) -> None:
        raise BadInput(
            f"{self.origin(node.start_byte, node.end_byte)}: this is not valid shell.",
            "Check its quotes and brackets. `bash -n` shows what is wrong.",
        )

    def _assignment(self, node: Node) -> tuple[str, str]:
        name_node, value_node = map(node.child_by_field_name, ("name", "value"))
        name = self.words.source(name_node) if name_node else ""
        value = self.words.value(value_node, value_node.type != "array") if value_node else ""
        if any(each.type == "+=" for each in node.children):
            joint = GAP if value_node and value_node.type == "array" else ""
            value = self.variables.get(name, "") + joint + value
        return name, value

    def _export(self, node: Node) -> None:
        """The programs that follow inherit these, so each counts as a command's assignment."""
        for each in node.named_children:
            if each.type == "variable_assignment":
                name, value = self._assignment(each)
                self.variables[name] = value
                at = self.origin(each.start_byte, each.end_byte)
                words = [Word(EXPORT, at), Word(f"{name}={value}", at)]
                self.found.append(Command(words, [], dict(self.variables), at, self.certain))

    def _loop(self, node: Node) -> None:
        name, body = map(node.child_by_field_name, ("variable", "body"))
        items = GAP.join(map(self.words.value, node.children_by_field_name("value"))).split(GAP)
        if name and body:
            for item in items if len(items) <= _MOST_ROUNDS else [computed("loop")]:
                self.variables[self.words.source(name)] = item or computed("loop")
                self.run(body)

    def _branches(self, node: Node) -> None:
        """Afterwards, a variable is known only if the branches that give it a value agree."""
        children = node.named_children
        branches = [[each for each in children if each.type not in _BRANCHES]]
        branches += [[each] for each in children if each.type in _BRANCHES]
        before, was_certain = dict(self.variables), self.certain
        results = [] if children and children[-1].type == "else_clause" else [before]
        self.certain = False
        for branch in branches:
            self.variables.clear()
            self.variables.update(before)
            for each in branch:
                self.run(each)
            results.append(dict(self.variables))
        self.certain = was_certain
        for name in {name for result in results for name in result}:
            values = {result[name] for result in results if name in result}
            values = {each for each in values if not Unknown.within(each)} or values
            self.variables[name] = values.pop() if len(values) == 1 else computed(name)

    def _command(self, node: Node) -> None:
        if node.has_error and self._starts(node):
            self._refuse(node)
        assigned = dict(
            self._assignment(e) for e in node.children if e.type == "variable_assignment"
        )
        words = self._fields(node)
        if not words:
            return
        if (name := words[0].text) in self.functions and name not in self.calls:
            self._call(name, [each.text for each in words[1:]])
        elif name == "read":
            self.variables.update({each.text: computed("read") for each in words[1:]})
        else:
            assignments = [f"{key}={value}" for key, value in assigned.items()]
            at = self.origin(node.start_byte, node.end_byte)
            self.found.append(
                Command(words, assignments, self.variables | assigned, at, self.certain)
            )

    def _fields(self, node: Node) -> list[Word]:
        spans: list[tuple[str, int, int]] = []
        for each in (
            *node.children_by_field_name("name"),
            *node.children_by_field_name("argument"),
        ):
            value, start = self.words.value(each), each.start_byte
            if spans and self.text[spans[-1][2] : start] in ("", "\\\n"):  # It is all one word.
                earlier, start, _ = spans.pop()
                value = earlier + value
            spans.append((value, start, each.end_byte))
        return [
            Word(piece, self.origin(start, end))
            for value, start, end in spans
            for piece in value.split(GAP)
            if piece or self.text[start:end] in ('""', "''")
        ]

    def _call(self, name: str, arguments: list[str]) -> None:
        outer = {key: value for key, value in self.variables.items() if key.isdigit() or key == "@"}
        own = {str(n): each for n, each in enumerate(arguments, 1)} | {"@": GAP.join(arguments)}
        self._swap(outer, own)
        self.called.add(name)
        self.calls.append(name)
        self.run(self.functions[name])
        self.calls.pop()
        self._swap(own, outer)

    def _swap(self, old: Mapping[str, str], new: Mapping[str, str]) -> None:
        for key in old:
            self.variables.pop(key, None)
        self.variables.update(new)
