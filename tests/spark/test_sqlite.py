from datetime import UTC, datetime
from decimal import Decimal

import pytest

from listenerlab import BadInput, LabError
from listenerlab.spark import load


def event(seq, offset=None, **more):
    return {"event": {"account": "a", "seq": seq, **more}, "offset": offset or seq}


def sequence(db):
    return [seq for (seq,) in db.execute("SELECT seq FROM payments ORDER BY rowid")]


def test_rows_go_in_by_offset_across_files_and_batches(folder, add_batch, db, tmp_path):
    # The sequence numbers fall, so that sorting by them would be seen.
    dead = {"event": None, "reason": "tombstone", "offset": 3}
    add_batch([event(6, 4), event(9, 1)], [], [dead, event(8, 2)])
    add_batch([event(4, 6)], [event(5, 5)])
    assert load(folder.path, tmp_path / "b.db") == (5, 0)
    assert sequence(db) == [9, 8, 6, 5, 4]


def test_loading_again_adds_only_what_is_new(folder, add_batch, db, tmp_path):
    assert load(folder.path, tmp_path / "b.db") == (0, 0)
    add_batch([event(1), event(2)])
    assert load(folder.path, tmp_path / "b.db") == (2, 0)
    assert load(folder.path, tmp_path / "b.db") == (0, 0)
    add_batch([event(1, offset=3), event(3, offset=4)])
    assert load(folder.path, tmp_path / "b.db") == (1, 1)
    db.execute("DROP TABLE payments")
    assert load(folder.path, tmp_path / "b.db") == (3, 1)
    assert sequence(db) == [1, 2, 3]


def test_a_batch_that_fails_leaves_nothing_and_is_tried_again(folder, add_batch, db, tmp_path):
    db.execute("CREATE TABLE payments (account, seq CHECK (seq != 3), UNIQUE (account, seq))")
    add_batch([event(1)])
    add_batch([event(2), event(3)])
    with pytest.raises(BadInput, match="CHECK"):
        load(folder.path, tmp_path / "b.db")
    assert sequence(db) == [1]
    db.executescript(
        "ALTER TABLE payments RENAME TO old;"
        "CREATE TABLE payments (account, seq, UNIQUE (account, seq));"
        "INSERT INTO payments SELECT * FROM old"
    )
    assert load(folder.path, tmp_path / "b.db") == (2, 0)


def test_awkward_names_and_types_survive(folder, add_batch, db, tmp_path):
    fields = {
        'x"); --': "é",
        "total": Decimal("0.10"),
        "at": datetime(2026, 1, 2, 3, tzinfo=UTC),
        "tags": ["p", "q"],
        "raw": b"\xff",
    }
    add_batch([event(1, **fields) | {"lookup": {"TOTAL": "theirs"}}])
    load(folder.path, tmp_path / "b.db")
    found = db.execute("SELECT * FROM payments")
    assert [name for name, *_ in found.description] == ["account", "seq", *fields, "lookup_TOTAL"]
    assert found.fetchall() == [
        ("a", 1, "é", "0.10", "2026-01-02 03:00:00.000000", '["p", "q"]', b"\xff", "theirs")
    ]


def test_files_that_cannot_be_used_are_explained(folder, add_batch, tmp_path):
    (tmp_path / "notes.txt").write_text("not a database, " * 20)
    with pytest.raises(BadInput, match="not a database"):
        load(folder.path, tmp_path / "notes.txt")
    with pytest.raises(BadInput, match=r"pipeline\.json"):
        load(tmp_path, tmp_path / "b.db")
    add_batch([event(1)])[0].write_text("torn")
    with pytest.raises(LabError, match="Cannot read a file"):
        load(folder.path, tmp_path / "b.db")
