"""A position in a file."""

from typing import NamedTuple


class Origin(NamedTuple):
    """Where an entry is written. `name` is its key as spelt there. Columns count from 0."""

    file: str
    line: int
    name: str = ""
    column: int = 0
    last_line: int = 0
    end_column: int | None = None

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"
