"""The checks that keep a chapter true, and that its reader never sees.

Those of book/NAME.ipynb are in tests/chapters/NAME.py, in sections that each begin with the line
`# %% ID`. In the staged copy, a section becomes a hidden cell after the cell with that id. The
same copy runs each exercise's solution. The functions at the end are for the sections to call.
"""

import ast
import re
import shlex
from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent
from typing import TYPE_CHECKING, Any

from listenerlab.errors import LabError
from listenerlab.stack.paths import ROOT

if TYPE_CHECKING:
    from listenerlab.lessons.lesson import Lesson
    from listenerlab.stack.lifecycle import Stack

FOLDER = ROOT / "tests" / "chapters"
HIDDEN = "remove-cell"
"""The tag that keeps a cell off the site."""

Cell = dict[str, Any]

_IMPORTS = f"from {__name__} import as_in_the_index, compose, confirm, graded"


@dataclass(frozen=True)
class Call:
    """`lesson.METHOD("NAME", ...)` in a cell. `code` is the whole call."""

    method: str
    name: str
    code: str


def sections(file: Path) -> dict[str, str]:
    """The code of each section, by its cell's id. A notebook need not have any."""
    text = file.read_text(encoding="utf-8") if file.exists() else ""
    _, *parts = re.split(r"^# %% (\S+)\n", text, flags=re.M)
    ids = parts[::2]
    if len(set(ids)) < len(ids):
        raise LabError(f"{file} has two sections for one cell.", "Join them.")
    return dict(zip(ids, map(str.strip, parts[1::2]), strict=True))


def calls(cell: Cell) -> list[Call]:
    source = "".join(cell["source"])
    if cell["cell_type"] != "code" or "lesson." not in source:
        return []
    return [
        Call(found[1], found[2], code)
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Call)
        and (found := re.match(r"lesson\.(\w+)\('([\w-]+)'", code := ast.unparse(node)))
    ]


def commands(cell: Cell) -> list[str]:
    """The shell commands that a Markdown cell offers to copy."""
    blocks = re.findall(r"^( *```sh\n.*?)^ *```", "".join(cell["source"]), re.M | re.S)
    return [dedent(block).removeprefix("```sh\n") for block in blocks]


def woven(cells: list[Cell], notebook: Path) -> list[Cell]:
    """A notebook's cells, with the hidden ones among them."""
    file = FOLDER / f"{notebook.stem}.py"
    checks = sections(file)
    if lost := checks.keys() - {cell["id"] for cell in cells}:
        raise LabError(
            f"{file} checks cells that {notebook.name} lacks: {', '.join(sorted(lost))}.",
            "Give each section the id of the cell that it follows.",
        )
    result = []
    for cell in cells:
        hidden = _after(cell, checks.get(cell["id"], ""), notebook)
        result += [cell, *(_hidden(f"{cell['id']}-{n}", code) for n, code in enumerate(hidden))]
    return result


def _after(cell: Cell, section: str, notebook: Path) -> list[str]:
    before, after = [], []
    if section and cell["cell_type"] == "markdown":
        section = f"commands = {commands(cell)!r}\n{section}"
    for call in calls(cell):
        if call.method == "grade":
            task = lesson_of(notebook).content.exercises[call.name]
            verdict = f"lesson.verdicts[{call.name!r}]"
            before.append(f"assert not {verdict}.solved, 'It is solved before anything is done.'")
            after.append(
                f"{dedent(task.solution)}\n{call.code}\nassert {verdict}.solved, {verdict}"
            )
        else:
            before.append(f"assert lesson.raised.get({call.name!r}, True), 'It did not raise.'")
    return ["\n".join([_IMPORTS, *before, section]), *after] if before or section else []


def _hidden(name: str, code: str) -> Cell:
    folded = {"source_hidden": True, "outputs_hidden": True}
    return {
        "cell_type": "code",
        "id": f"check-{name}",
        "metadata": {"tags": [HIDDEN], "jupyter": folded},
        "source": code,
        "outputs": [],
        "execution_count": None,
    }


def lesson_of(notebook: Path) -> "Lesson":
    from listenerlab.lessons.lesson import Lesson

    return Lesson(notebook.stem.partition("-")[2])


def confirm(lesson: "Lesson", name: str, observed: object) -> None:
    """Hold the answer that a prediction calls right against what really happened."""
    asked = lesson.content.predictions[name]
    assert asked.is_right(observed), f"{name}: the book says {asked.answer!r}, not {observed!r}."


def graded(lesson: "Lesson", name: str, *given: object) -> bool:
    """Whether an exercise takes this for a solution."""
    lesson.grade(name, *given)
    return lesson.verdicts[name].solved


def as_in_the_index(cell: str, output: str) -> None:
    """Hold the error index's lines that name this cell as their run against what it printed."""
    from listenerlab.catalogue.log_lines import LINES

    lines = [line for line in LINES if cell in line.runs]
    assert lines, f"No line of the error index names {cell!r} as its run."
    for line in lines:
        assert line.is_in(output), f"No {line.text!r} in:\n{output[-4000:]}"


def compose(stack: "Stack", typed: str) -> str:
    """Run `docker compose ...` lines as a reader would type them, on the lab's running stack."""
    from listenerlab.stack.process import call
    from listenerlab.stack.tools import compose_command

    ours = shlex.join([*compose_command(), "--project-name", f"listenerlab-{stack.name}"])
    script = f'docker() {{ shift; {ours} "$@"; }}\n{typed}'
    command = ["bash", "-e", "-o", "pipefail", "-c", script]
    return call(command, timeout=120, env={"DOCKER_HOST": stack.engine.url})
