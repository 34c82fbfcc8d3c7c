"""The last step: from the pipeline's folder into SQLite, in order, however often it is run."""

import sqlite3
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from listenerlab.errors import BadInput, LabError
from listenerlab.spark import sqlite_names as names
from listenerlab.spark.failures import no_room
from listenerlab.spark.folder import Folder
from listenerlab.spark.sqlite_names import LEDGER, LEFT_OUT, Field, quoted
from listenerlab.spark.sqlite_values import Unfit, stored
from listenerlab.spark.variants import decoded


class _Pair(NamedTuple):
    inserted: int
    skipped: int


class Loaded(_Pair):
    """`skipped` events were in the table already: copies that came after the horizon.

    It is a pair. Beside that, `table` is where the events went, and `left_out` counts those with a
    value that cannot be stored.
    """

    table: str = ""
    left_out: int = 0


def load(out: str | Path, database: str | Path) -> Loaded:
    """Insert the events in `out` into a table that is named after their topic.

    Each batch is one transaction, which also notes that the batch is loaded. Within it, rows go in
    by offset, so each key's events are inserted in the order in which Kafka stored them.
    """
    folder, path = Folder(out), Path(database).expanduser()
    facts, committed = folder.recorded(), folder.committed()
    table, inserted, offered, left_out = facts["topic"], 0, 0, 0
    try:
        with closing(sqlite3.connect(path, timeout=30, isolation_level=None)) as db:
            with _transaction(db) as notes:
                if committed:
                    table = names.table_for(db, facts, [file.name for file in committed], notes)
                    first = names.fields_of(pq.read_schema(committed[0]))
                    _check_old_times(db, table, names.adopt_columns(db, table, first), notes)
                done = names.loaded_files(db, table) if committed else set()
            for files in _batches([file for file in committed if file.name not in done]):
                events = _events(files)
                with _transaction(db) as notes:
                    entries = [(table, file.name) for file in files]
                    db.executemany(f"INSERT OR IGNORE INTO {LEDGER} VALUES (?, ?)", entries)
                    new, unfit = _insert(db, table, facts, events, notes)
                inserted += new
                left_out += unfit
                offered += events.num_rows
    except sqlite3.Error as error:
        cause = f"Cannot load the table {table!r} in {database}: {error}."
        raise no_room(cause, [path], "Loading again is safe.") or BadInput(
            cause,
            "Give a SQLite file that you can write to, in which this table is new or is the "
            "pipeline's own. Loading again is safe.",
        ) from None
    except (OSError, pa.ArrowException) as error:
        cause = f"Cannot read a file in {folder.rows}: {error}"
        raise LabError(cause, "Restore it from a backup. Loading again is safe.") from None
    loaded = Loaded(inserted, offered - inserted - left_out)
    loaded.table, loaded.left_out = table, left_out
    return loaded


@contextmanager
def _transaction(db: sqlite3.Connection) -> Iterator[list[str]]:
    """Yields a list for what the user must be told, once it is committed."""
    notes: list[str] = []
    with db:
        db.execute("BEGIN IMMEDIATE")  # Python would begin none for CREATE or ALTER.
        yield notes
    for note in notes:
        print(note, file=sys.stderr)


def _check_old_times(
    db: sqlite3.Connection, table: str, columns: Mapping[str, Field], notes: list[str]
) -> None:
    """Earlier releases stored whatever Arrow printed for a time that is out of range."""
    for column, field in columns.items():
        if pa.types.is_timestamp(field.kind) or pa.types.is_date(field.kind):
            wrong = f"{quoted(column)} NOT GLOB '[0-9][0-9][0-9][0-9]-*'"
            if rows := db.execute(f"SELECT sum({wrong}) FROM {quoted(table)}").fetchone()[0]:
                notes.append(
                    f"Rows of the table {table!r} whose {column!r} is not a real date: {rows:,}. "
                    "To be rid of them, drop the table and load again."
                )


def _batches(files: Sequence[Path]) -> Iterator[list[Path]]:
    """Spark's list keeps the order of batches but not their bounds. `batch_time` shows those."""

    def batch_time(file: Path) -> object:
        with pq.ParquetFile(file) as parquet:
            first = next(parquet.iter_batches(1, columns=["batch_time"]), None)
        return first and first[0][0].value

    times = {file: time for file in files if (time := batch_time(file))}
    return (list(batch) for _, batch in groupby(times, times.get))


def _events(files: Sequence[Path]) -> pa.Table:
    """A batch's good rows. Spark's shuffle mixed them, so they are put back."""
    rows = pa.concat_tables(map(_read, files))
    rows = rows.filter(pc.is_null(rows["reason"]))
    return rows.sort_by([("partition", "ascending"), ("offset", "ascending")])


def _read(file: Path) -> pa.Table:
    rows = pq.read_table(file)
    chunks = [decoded(chunk) for chunk in rows["event"].chunks]
    return rows.set_column(rows.column_names.index("event"), "event", pa.chunked_array(chunks))


def _insert(
    db: sqlite3.Connection, table: str, facts: Mapping[str, str], events: pa.Table, notes: list[str]
) -> tuple[int, int]:
    """Returns how many events were inserted, and how many left out."""
    fields = names.fields_of(events.schema)
    columns = dict(zip(names.columns_for(db, table, fields, notes), fields, strict=True))
    of_event = {field.name: column for column, field in columns.items() if field.part == "event"}
    unique = ", ".join(dict.fromkeys(quoted(of_event[facts[x]]) for x in ("key", "sequence")))
    names.create_or_widen(db, table, columns, unique)
    statement = (
        f"INSERT INTO {quoted(table)} ({', '.join(map(quoted, columns))}) "
        f"VALUES ({', '.join('?' * len(columns))}) ON CONFLICT ({unique}) DO NOTHING"
    )
    inserted, left_out = 0, list[tuple[int, int, str, str]]()
    for chunk in events.to_batches(50_000):
        inserted += db.executemany(statement, _rows(chunk, fields, left_out)).rowcount
    if left_out:
        entries = ((table, *entry) for entry in left_out)
        db.executemany(f"INSERT OR IGNORE INTO {LEFT_OUT} VALUES (?, ?, ?, ?, ?)", entries)
        partition, offset, field, reason = left_out[0]
        notes.append(
            f"Events left out of the table {table!r}: {len(left_out):,}. The first, at partition "
            f"{partition}, offset {offset}, has in {field!r} {reason}. The table {LEFT_OUT} lists "
            "them all, and Parquet still has them."
        )
    return inserted, len(left_out)


def _rows(
    chunk: pa.RecordBatch, fields: Sequence[Field], left_out: list[tuple[int, int, str, str]]
) -> Iterator[tuple[Any, ...]]:
    """The rows that can be stored. The others are added to `left_out`."""
    parts = dict.fromkeys(field.part for field in fields)
    # In a lookup table, NaN is how pandas writes an empty cell.
    columns = [stored(x, nan_is_null=p == "lookup") for p in parts for x in chunk[p].flatten()]
    unfit: dict[int, tuple[str, str]] = {}
    for field, values in zip(fields, columns, strict=True):
        if Unfit in map(type, values):
            unfit |= {n: (field.name, x.reason) for n, x in enumerate(values) if type(x) is Unfit}
    for row in sorted(unfit):
        left_out.append(
            (chunk["partition"][row].as_py(), chunk["offset"][row].as_py(), *unfit[row])
        )
    rows = zip(*columns, strict=True)
    return (row for number, row in enumerate(rows) if number not in unfit) if unfit else rows
