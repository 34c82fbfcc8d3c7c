"""Each of Spark's types, as Spark writes it, through `load`."""

import json

import pytest

from listenerlab.spark import load

VALUES = {
    "0.1F": 0.1,
    "CAST('Infinity' AS DOUBLE)": float("inf"),
    "CAST(0 AS DECIMAL(20,10))": "0.0000000000",
    "CAST(-1e-9 AS DECIMAL(38,9))": "-0.000000001",
    "1234567890123456789012345678901234567.8": "1234567890123456789012345678901234567.8",
    "9223372036854775807": 2**63 - 1,
    "X'00FF'": b"\x00\xff",
    "DATE'0001-01-01'": "0001-01-01",
    "DATE'1582-10-10'": "1582-10-10",
    "DATE'9999-12-31'": "9999-12-31",
    "TIMESTAMP'0001-01-01 00:00:00Z'": "0001-01-01 00:00:00.000000",
    "TIMESTAMP'9999-12-31 23:59:59.999999Z'": "9999-12-31 23:59:59.999999",
    "TIMESTAMP_NTZ'1969-12-31 23:59:59.5'": "1969-12-31 23:59:59.500000",
    "INTERVAL '1 00:00:01' DAY TO SECOND": 86_401_000_000,
    "INTERVAL '1-2' YEAR TO MONTH": 14,
    "array(0.1F, NULL, CAST('NaN' AS FLOAT))": '[0.1, null, "NaN"]',
    "map('é', array(X'00FF'))": '[["é", ["AP8="]]]',
    "named_struct('d', CAST(0 AS DECIMAL(20,10)), 'b', true)": '{"d": "0.0000000000", "b": true}',
    "array(TIMESTAMP'0001-01-01 00:00:00Z')": '["0001-01-01 00:00:00+00:00"]',
    "map(DATE'9999-12-31', 1)": '[["9999-12-31", 1]]',
    """parse_json('{"a":[1,"b",null],"c":{"d":2.5}}')""": '{"a":[1,"b",null],"c":{"d":2.5}}',
    "array(parse_json('[1]'))": '["[1]"]',
}


@pytest.fixture
def write(spark, folder):
    def write(rows, fields):
        session = spark.newSession()
        session.conf.set("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS")
        session.range(rows, numPartitions=1).selectExpr(
            f"struct('a' AS account, id AS seq, {fields}) AS event",
            "CAST(NULL AS STRING) AS reason",
            "2 AS partition",
            "id + 10 AS offset",
            "now() AS batch_time",
        ).write.parquet(str(folder.rows))
        (file,) = folder.rows.glob("*.parquet")
        (folder.rows / "_spark_metadata").mkdir()
        (folder.rows / "_spark_metadata/0").write_text("v1\n" + json.dumps({"path": str(file)}))

    return write


def test_each_type_keeps_its_value(write, folder, db, tmp_path):
    write(1, ", ".join(f"{sql} AS c{number}" for number, sql in enumerate(VALUES)))
    assert load(folder.path, tmp_path / "b.db") == (1, 0)
    assert (
        dict(zip(VALUES, db.execute("SELECT * FROM payments").fetchone()[2:], strict=True))
        == VALUES
    )


def test_variants_of_many_shapes_become_json(write, folder, db, tmp_path):
    sent = [{"a": n, "b": ["x"]} for n in range(20)] + [{"a": "one", "rare": None}, {}, 7, None]
    texts = ", ".join(f"'{json.dumps(value)}'" for value in sent)
    write(len(sent), f"parse_json(array({texts})[id]) AS v")
    load(folder.path, tmp_path / "b.db")
    assert [json.loads(v) for (v,) in db.execute("SELECT v FROM payments")] == sent


def test_a_row_with_an_impossible_value_is_left_out_and_listed(write, folder, db, tmp_path, capsys):
    def time(row):
        return f"timestamp_seconds(if(id = {row}, 1700000000000, 0))"

    write(
        7,
        f"{time(1)} AS at, named_struct('in', array({time(2)})) AS deep, "
        "date_from_unix_date(if(id = 3, -719163, 0)) AS day, "
        "map('k', date_from_unix_date(if(id = 4, 20240115, 0))) AS days, "
        "CAST(if(id = 5, 'NaN', '1') AS DOUBLE) AS x",
    )
    # As the first release left it.
    db.execute("CREATE TABLE payments (account, seq, at, UNIQUE (account, seq))")
    db.execute("INSERT INTO payments VALUES ('a', -1, '<value out of range: 17>')")
    loaded = load(folder.path, tmp_path / "b.db")
    assert (loaded, loaded.left_out) == ((2, 0), 5)
    assert db.execute("SELECT seq FROM payments").fetchall() == [(-1,), (0,), (6,)]
    listed = db.execute("SELECT offset, field FROM listenerlab$left_out").fetchall()
    assert listed == [(11, "at"), (12, "deep"), (13, "day"), (14, "days"), (15, "x")]
    said = capsys.readouterr().err
    assert "partition 2, offset 11, has in 'at'" in said and "'at' is not a real date: 1." in said
    assert load(folder.path, tmp_path / "b.db") == (0, 0)
