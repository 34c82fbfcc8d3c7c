"""Which table a topic goes to, and which column a field. The database remembers both.

SQLite ignores letter case, and a name says nothing of whose it is. Going by names alone would put
two topics in one table, or two fields in one column.
"""

import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from typing import NamedTuple

import pyarrow as pa

from listenerlab.errors import BadInput
from listenerlab.spark.sqlite_values import affinity

# Its column `topic` holds the table's name, which is nearly always the topic's.
LEDGER = "listenerlab_loaded"
# No topic can have a $ in its name.
LEFT_OUT = "listenerlab$left_out"
_TABLES = "listenerlab$tables"
_COLUMNS = "listenerlab$columns"
_OURS = {
    LEDGER: "topic, file, PRIMARY KEY (topic, file)",
    _TABLES: "name, cluster_id, topic, topic_id, PRIMARY KEY (cluster_id, topic, topic_id)",
    _COLUMNS: "name, part, field, stored_in, affinity, PRIMARY KEY (name, part, field)",
    LEFT_OUT: "name, partition, offset, field, reason, PRIMARY KEY (name, partition, offset)",
}


class Field(NamedTuple):
    """`part` is "event" or "lookup"."""

    part: str
    name: str
    kind: pa.DataType


def fields_of(schema: pa.Schema) -> list[Field]:
    parts = [part for part in ("event", "lookup") if part in schema.names]
    return [Field(part, x.name, x.type) for part in parts for x in schema.field(part).type]


def table_for(
    db: sqlite3.Connection, facts: Mapping[str, str], files: Sequence[str], notes: list[str]
) -> str:
    """The table of the topic that `facts` name. What the user must know is added to `notes`."""
    for name, columns in _OURS.items():
        db.execute(f"CREATE TABLE IF NOT EXISTS {name} ({columns})")
    _forget_dropped(db)
    topic, source = facts["topic"], [facts[x] for x in ("cluster_id", "topic", "topic_id")]
    query = f"SELECT name FROM {_TABLES} WHERE (cluster_id, topic, topic_id) = (?, ?, ?)"
    if known := db.execute(query, source).fetchone():
        return str(known[0])

    if topic.lower() == LEDGER or topic.lower().startswith("sqlite_"):
        table, why = _unused(db, f"topic_{topic}"), "its own name is reserved"
    elif rival := _rival(db, topic, files, notes):
        table, why = _unused(db, topic), f"its own name is taken by {rival}"
    else:
        table, why = topic, ""
    if why:
        notes.append(f"The topic {topic!r} goes to the table {table!r}, since {why}.")
    db.execute(f"INSERT INTO {_TABLES} VALUES (?, ?, ?, ?)", [table, *source])
    return table


def loaded_files(db: sqlite3.Connection, table: str) -> set[str]:
    return {name for (name,) in db.execute(f"SELECT file FROM {LEDGER} WHERE topic = ?", [table])}


def adopt_columns(db: sqlite3.Connection, table: str, fields: Sequence[Field]) -> dict[str, Field]:
    """Record the columns of a table that the user or an earlier release made for `fields`."""
    if _recorded(db, table):
        return {}
    existing, named = _existing(db, table), dict[str, Field]()
    for field in fields:
        named[next(x.lower() for x in _names(field) if x.lower() not in named)] = field
    adopted = {existing[name]: field for name, field in named.items() if name in existing}
    for column, field in adopted.items():
        _record(db, table, field, column)
    return adopted


def columns_for(
    db: sqlite3.Connection, table: str, fields: Sequence[Field], notes: list[str]
) -> list[str]:
    """Each field's column. One that is new gets a name that no other field has had."""
    recorded, existing, columns = _recorded(db, table), _existing(db, table), []
    taken = {column.lower() for column, _ in recorded.values()}

    def is_free(name: str) -> bool:
        # The user may have added an empty column in readiness.
        filled = f"SELECT 1 FROM {quoted(table)} WHERE {quoted(name)} IS NOT NULL"
        return name.lower() not in taken and not (
            name.lower() in existing and db.execute(filled).fetchone()
        )

    for field in fields:
        column, was = recorded.get((field.part, field.name.lower()), ("", ""))
        if not column:
            column = next(filter(is_free, _names(field)))
            taken.add(column.lower())
            _record(db, table, field, column)
            if existing and column != field.name:
                notes.append(
                    f"The {field.part}'s new field {field.name!r} goes to the column {column!r}, "
                    f"since the table {table!r} has a column of that name already."
                )
        elif was != affinity(field.kind):
            raise BadInput(
                f"The column {column!r} of the table {table!r} was loaded as {was}, and is "
                f"{affinity(field.kind)} in this folder. SQLite would convert the values.",
                "Give another database, or rename the table. Loading again is safe.",
            )
        columns.append(column)
    return columns


def create_or_widen(
    db: sqlite3.Connection, table: str, columns: Mapping[str, Field], unique: str
) -> None:
    """Create the table, or add the columns that it lacks."""
    existing = _existing(db, table)
    new = [
        f"{quoted(x)} {affinity(f.kind)}" for x, f in columns.items() if x.lower() not in existing
    ]
    if not existing:
        db.execute(f"CREATE TABLE {quoted(table)} ({', '.join(new)}, UNIQUE ({unique}))")
        return
    for column in new:
        db.execute(f"ALTER TABLE {quoted(table)} ADD COLUMN {column}")


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _forget_dropped(db: sqlite3.Connection) -> None:
    """A table that was dropped is to be filled again, and its name is free."""
    for (table,) in db.execute(f"SELECT DISTINCT topic FROM {LEDGER}").fetchall():
        if not _spelling(db, table):
            db.execute(f"DELETE FROM {LEDGER} WHERE topic = ?", [table])
            for ours in (_TABLES, _COLUMNS, LEFT_OUT):
                db.execute(f"DELETE FROM {ours} WHERE name = ?", [table])


def _rival(db: sqlite3.Connection, topic: str, files: Sequence[str], notes: list[str]) -> str:
    """Who else has the table of this name, if anybody. Earlier releases kept only the ledger."""
    loaded = loaded_files(db, topic)
    ours = not loaded.isdisjoint(files)
    query = f"SELECT topic FROM {LEDGER} WHERE topic = ?1 COLLATE NOCASE AND topic != ?1"
    if twin := db.execute(query, [topic]).fetchone():
        if loaded:
            notes.append(
                f"An earlier release put the topics {topic!r} and {twin[0]!r} in the one table "
                f"{_spelling(db, topic)!r}. To part them, drop it and load both folders again."
            )
        if not loaded or _spelling(db, topic) != topic:
            return f"{twin[0]!r}, and SQLite ignores letter case"
    query = f"SELECT topic, cluster_id FROM {_TABLES} WHERE name = ? COLLATE NOCASE"
    if owner := db.execute(query, [topic]).fetchone():
        if owner[0] != topic:
            return f"the topic {owner[0]!r}"
        if not ours:
            return f"another topic of that name, from the cluster {owner[1]}"
    if owner or (loaded and not ours):
        notes.append(
            f"The table {topic!r} also has rows from another folder, and an event that agrees with "
            "one of them in key and sequence is skipped. If that folder held another topic of "
            "this name, load each into a database of its own."
        )
    return ""


def _unused(db: sqlite3.Connection, stem: str) -> str:
    names = (f"{stem}_{number}" if number > 1 else stem for number in count(1))
    claimed = f"SELECT 1 FROM {_TABLES} WHERE name = ? COLLATE NOCASE"
    return next(x for x in names if not (_spelling(db, x) or db.execute(claimed, [x]).fetchone()))


def _spelling(db: sqlite3.Connection, name: str) -> str | None:
    query = "SELECT max(name) FROM sqlite_master WHERE name = ? COLLATE NOCASE"
    return db.execute(query, [name]).fetchone()[0] or None


def _names(field: Field) -> Iterator[str]:
    return (f"{field.part}_" * times + field.name for times in count())


def _existing(db: sqlite3.Connection, table: str) -> dict[str, str]:
    """The table's columns, by their names in lower case."""
    return {x.lower(): x for (x,) in db.execute("SELECT name FROM pragma_table_info(?)", [table])}


def _recorded(db: sqlite3.Connection, table: str) -> dict[tuple[str, str], tuple[str, str]]:
    query = f"SELECT part, field, stored_in, affinity FROM {_COLUMNS} WHERE name = ?"
    return {(part, field): (x, kind) for part, field, x, kind in db.execute(query, [table])}


def _record(db: sqlite3.Connection, table: str, field: Field, column: str) -> None:
    row = [table, field.part, field.name.lower(), column, affinity(field.kind)]
    db.execute(f"INSERT INTO {_COLUMNS} VALUES (?, ?, ?, ?, ?)", row)
