"""What the readers of CI files share: a job's script, which is a shell script inside YAML."""

from collections.abc import Mapping

from listenerlab.readers import shell
from listenerlab.readers.shell import Command
from listenerlab.trace import Origin


def commands(
    script: str, at: Origin, file: str, variables: Mapping[str, str], written: str = ""
) -> list[Command]:
    """In a literal block, each word keeps its own line. Otherwise all have the value's.

    `written` is the script as the file has it, if a part has been replaced since.
    """
    rows, lines = script.split("\n"), file.split("\n")[at.line :]
    literal = len(rows) > 1 and all(map(str.endswith, lines, (written or script).split("\n")))
    if not literal or len(lines) < len(rows) - 1:
        return shell.commands(script, variables, lambda *_: at)
    indent = next((len(line) - len(row) for line, row in zip(lines, rows, strict=False) if row), 0)

    def locate(row: int, column: int, last: int, end: int) -> Origin:
        first = at.line + 1
        return Origin(at.file, first + row, "", indent + column, first + last, indent + end)

    return shell.commands(script, variables, locate)
