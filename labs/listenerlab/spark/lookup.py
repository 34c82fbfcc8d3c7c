"""A lookup file as people save it. Whatever could lose or shift a row is refused, with its line."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet

from listenerlab.errors import BadInput

_SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs"}
_QUOTING = 'A value that holds a quote goes in quotes, with its own doubled: "5"" disk".'
_LINE_END = re.compile(r"\r\n?|\n")


class _Row(NamedTuple):
    line: int
    cells: list[str]


def read_table(path: Path, join_on: str) -> pa.Table:
    """A CSV or Parquet file, with the column to join on spelled as `join_on` is."""
    try:
        if path.is_dir() or path.suffix.lower() == ".parquet":
            table = pyarrow.parquet.read_table(path)
        else:
            table = _from_csv(_text(path), str(path), join_on)
    except BadInput:
        raise
    except (OSError, ValueError, pa.ArrowException) as error:
        said = str(error).splitlines()[0][:200] if path.exists() else "there is no such file"
        raise BadInput(
            f"Cannot read the lookup table {path}: {said}.",
            "Give a UTF-8 CSV file with a header line, or a .parquet file.",
        ) from None
    names = table.column_names
    if join_on in names:
        return table  # A checkpoint may be bound to the other names as they stand, spaces and all.
    return table.rename_columns([join_on if _same(x, join_on) else x.strip() for x in names])


def _text(path: Path) -> str:
    with pa.input_stream(path) as stream:  # It unpacks a .gz or a .bz2.
        data = stream.read()
    try:
        return str(data.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        line = len(error.object[: error.start + 1].splitlines())
        raise BadInput(
            f"{path}:{line}: this line is not UTF-8.",
            "Save the file as UTF-8. A spreadsheet calls that CSV UTF-8.",
        ) from None


def _from_csv(text: str, name: str, join_on: str) -> pa.Table:
    lines = io.StringIO(text, newline="").readlines()
    separator = _separator(lines, name, join_on)
    rows, titles = _rows(lines, separator, name), []
    for header in rows:
        named = {place: cell for place, cell in enumerate(header.cells) if cell.strip()}
        if len(named) > 1 and (keys := [p for p in named if _same(named[p], join_on)]):
            break
        titles.append(header)
    else:
        raise _no_header(lines, name, join_on)
    for title in titles:
        if all(place < len(title.cells) and title.cells[place].strip() for place in named):
            raise BadInput(
                f"{name}:{title.line}: this looks like a row of the table, but it is above the "
                f"header on line {header.line}.",
                "Move it below the header, or remove it if it is a title.",
            )
    width = max(named) + 1
    unnamed = [place for place in range(width) if place not in named]
    # Spaces round the key's name show that they are only there to line the columns up.
    padded = named[keys[0]] != join_on and named[keys[0]] != named[keys[0]].strip()
    columns: dict[int, list[str | None]] = {place: [] for place in named}
    _check_not_several(header, width, separator, name)
    for row in rows:
        _check_not_several(row, width, separator, name)
        _check_fits(row, width, unnamed, separator, name)
        cells = [cell.strip() for cell in row.cells] if padded else row.cells
        if not cells[keys[0]]:
            raise BadInput(
                f"{name}:{row.line}: this row has no {join_on!r}.", "Fill it in or remove the row."
            )
        for place, values in columns.items():
            values.append(cells[place] or None)
    return pa.table([pa.array(x, pa.string()) for x in columns.values()], list(named.values()))


def _separator(lines: Sequence[str], name: str, join_on: str) -> str:
    """The sniffer sees only the header, so that no title and no value can mislead it."""
    key = rf'[ "]*{re.escape(join_on)}[ "]*'
    names_key = re.compile(rf"^{key}[,;\t]|[,;\t]{key}([,;\t\r\n]|$)", re.I)
    try:
        header = next(filter(names_key.search, lines), "")
        return csv.Sniffer().sniff(header.rstrip("\r\n"), "".join(_SEPARATORS)).delimiter
    except csv.Error:
        raise _no_header(lines, name, join_on) from None


def _rows(lines: Sequence[str], separator: str, name: str) -> Iterator[_Row]:
    """The rows that are not blank. pyarrow's reader would let a quote run on to the file's end."""
    csv.field_size_limit(2**31 - 1)
    reader, line = csv.reader(lines, delimiter=separator, strict=True), 1
    try:
        for cells in reader:
            if "".join(cells).strip():
                yield _Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        fault = "a quote opens in this row and is never closed"
        if "end of data" not in str(error):
            fault = f"a quote opens in this row, and text follows the one on line {reader.line_num}"
        raise BadInput(f"{name}:{line}: {fault}.", f"Close it or remove it. {_QUOTING}") from None


def _check_not_several(row: _Row, width: int, separator: str, name: str) -> None:
    """Two stray quotes make one value of the rows between them, and that is still valid CSV."""
    if not _LINE_END.search("".join(row.cells)):
        return
    unquoted = (x if _LINE_END.search(x) else x.replace(separator, "_") for x in row.cells)
    lines = _LINE_END.split(separator.join(unquoted))
    filled = [line for line in lines if line.strip(f"{separator} ")]
    if len(filled) > 1 and all(
        line.rstrip(f"{separator} ").count(separator) < width <= line.count(separator) + 1
        for line in filled
    ):
        raise BadInput(
            f"{name}:{row.line}: quotes make one row of lines {row.line} to "
            f"{row.line + len(lines) - 1}, but each of those lines looks like a row of its own.",
            "Remove the stray quotes. If it really is one value, put it on one line or give the "
            "table as a .parquet file.",
        )


def _check_fits(row: _Row, width: int, unnamed: list[int], separator: str, name: str) -> None:
    if len(row.cells) < width or "".join(row.cells[width:]).strip():
        raise BadInput(
            f"{name}:{row.line}: the header has {width} columns, but this row has "
            f"{len(row.cells)}.",
            f"Give it one value for each, with {_SEPARATORS[separator]} between them, or remove "
            f"it. A value that holds {_SEPARATORS[separator]} goes in quotes.",
        )
    for place in unnamed:
        if row.cells[place].strip():
            raise BadInput(
                f"{name}:{row.line}: column {place + 1} has a value here, but no name.",
                "Name it in the header, or remove the column.",
            )


def _no_header(lines: Sequence[str], name: str, join_on: str) -> BadInput:
    first = next((line.strip() for line in lines if line.strip()), "")
    found = f"It begins with {first[:100]!r}." if first else "It is empty."
    return BadInput(
        f"{name} needs the column {join_on!r} and at least one more. {found}",
        "The header must name the column to join on as the schema does, with commas, semicolons "
        "or tabs between the names. Put quotes around a name that holds one of those.",
    )


def _same(cell: str, join_on: str) -> bool:
    return cell.strip().lower() == join_on.strip().lower()
