"""No two topics in one table and no two fields in one column, in new databases and in old ones."""

import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from listenerlab import BadInput
from listenerlab.spark import load


@pytest.fixture
def feed(tmp_path, facts):
    """Adds a batch of one event to the folder `name`, and loads that folder."""

    def feed(name, seq, lookup=None, fields=(), **differing):
        log = tmp_path / name / "rows/_spark_metadata"
        log.mkdir(parents=True, exist_ok=True)
        manifest = {"format": 1, **facts, **differing}
        (tmp_path / name / "pipeline.json").write_text(json.dumps(manifest))
        number = len(list(log.iterdir()))
        row = {"event": {"account": "a", **dict(fields), "seq": seq}, "reason": None}
        row |= {"partition": 0, "offset": number, **({"lookup": lookup} if lookup else {})}
        time = pa.array([number + 1], pa.timestamp("ms"))
        file = log.with_name(f"{name}-{number}.parquet")
        pq.write_table(pa.Table.from_pylist([row]).append_column("batch_time", time), file)
        (log / str(number)).write_text("v1\n" + json.dumps({"path": file.as_uri()}))
        return lambda: load(tmp_path / name, tmp_path / "b.db")

    return feed


def as_first_released(db, table, columns, rows, ledger):
    db.execute(f"CREATE TABLE {table} ({columns}, UNIQUE (account, seq))")
    db.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", rows)
    db.execute("CREATE TABLE listenerlab_loaded (topic, file, PRIMARY KEY (topic, file))")
    db.executemany("INSERT INTO listenerlab_loaded VALUES (?, ?)", ledger)


def sequence(db, table):
    return [seq for (seq,) in db.execute(f"SELECT seq FROM {table} ORDER BY rowid")]


@pytest.mark.parametrize(
    ("other", "table"),
    [
        ({"topic": "Payments"}, "Payments_2"),
        ({"cluster_id": "cluster-2"}, "payments_2"),
        ({"topic_id": "topic-2"}, "payments_2"),
        ({"topic": "Listenerlab_Loaded"}, "topic_Listenerlab_Loaded"),
        ({"topic": "SQLite_master"}, "topic_SQLite_master"),
    ],
)
def test_another_topic_gets_another_table(feed, db, capsys, other, table):
    assert feed("one", 1)().table == "payments"
    assert feed("two", 1, **other)() == (1, 0)
    assert f"goes to the table {table!r}" in capsys.readouterr().err
    assert feed("two", 2, **other)().table == table
    assert feed("one", 3)() == (1, 0)
    assert (sequence(db, "payments"), sequence(db, table)) == ([1, 3], [1, 2])


def test_the_same_topic_in_a_new_folder_goes_on_in_its_table(feed, db, capsys):
    feed("one", 1, fields={"code": 7})()
    feed("two", 1)
    assert feed("two", 2)() == (1, 1)
    with pytest.raises(BadInput, match=r"'code' .* was loaded as INTEGER, and is TEXT"):
        feed("three", 3, fields={"code": "007"})()
    assert sequence(db, "payments") == [1, 2] and not capsys.readouterr().err


def test_a_dropped_table_frees_its_name(feed, db):
    feed("one", 1)()
    db.execute("DROP TABLE payments")
    assert feed("two", 1, topic_id="topic-2")().table == "payments"


@pytest.mark.parametrize("old", [False, True])
def test_a_new_field_gets_a_column_of_its_own(feed, db, old):
    first = feed("one", 1, {"town": "Ely"})
    if old:
        columns = "account TEXT, seq INTEGER, town TEXT"
        as_first_released(
            db, "payments", columns, [("a", 1, "Ely")], [("payments", "one-0.parquet")]
        )
    else:
        first()
    assert feed("one", 2, {"town": "Ely"}, {"Town": "York", "n": 5})() == (1, 0)
    found = db.execute("SELECT * FROM payments")
    assert [name for name, *_ in found.description] == ["account", "seq", "town", "event_Town", "n"]
    assert found.fetchall() == [("a", 1, "Ely", None, None), ("a", 2, "Ely", "York", 5)]


def test_a_batch_that_fails_adds_no_column(feed, db):
    db.execute("CREATE TABLE payments (account, seq CHECK (seq != 2), UNIQUE (account, seq))")
    feed("one", 1)
    with pytest.raises(BadInput, match="CHECK"):
        feed("one", 2, fields={"n": 5})()
    assert db.execute("SELECT * FROM payments").fetchall() == [("a", 1)]


def test_topics_that_were_merged_are_told_of_and_parted(feed, db, capsys):
    upper, lower = feed("up", 1, topic="Orders"), feed("low", 2, topic="orders")
    ledger = [("Orders", "up-0.parquet"), ("orders", "low-0.parquet")]
    as_first_released(db, "Orders", "account, seq", [("a", 1), ("a", 2)], ledger)
    assert (lower(), upper()) == ((1, 0), (0, 0))
    assert "drop it and load both folders again" in capsys.readouterr().err
    db.execute("DROP TABLE Orders")
    assert (upper(), lower()) == ((1, 0), (0, 0))
    assert (sequence(db, "Orders"), sequence(db, "orders_2")) == ([1], [2])


def test_an_old_table_of_unknown_origin_is_not_joined_in_silence(feed, db, capsys):
    as_first_released(db, "payments", "account, seq", [("a", 1)], [("payments", "gone.parquet")])
    assert feed("one", 1)() == (0, 1)
    assert "rows from another folder" in capsys.readouterr().err
