import random

from listenerlab.spark import steps

SCHEMA = "id STRING, n BIGINT, at TIMESTAMP, tags ARRAY<INT>, who STRING NOT NULL"
GOOD = b'{"id":"a","n":1,"who":"x"}'
REASONS = {
    GOOD: None,
    b' {"id":"\xc3\xa9","n":1,"who":"","extra":{},"corrupt":1,"at":null}\n': None,
    b'{"id":"a","n":1,"who":"x","at":"2026-01-01T01:00:00+01:00","tags":[1]}': None,
    None: "tombstone",
    b'{"id":"caf\xe9","n":1,"who":"x"}': "bad UTF-8",
    b"": "bad JSON",
    b"hello": "bad JSON",
    GOOD[:-1]: "bad JSON",
    GOOD + b" junk": "bad JSON",
    GOOD + GOOD: "bad JSON",
    GOOD.replace(b'"', b"'"): "bad JSON",
    b"\x00\x00\x00\x00\x01" + GOOD: "bad JSON",
    b'{"id":"a","n":1,"who":"x","extra":' + b"[" * 5000: "bad JSON",
    b"null": "wrong type",
    b"7": "wrong type",
    b"[" + GOOD + b"]": "wrong type",
    b'{"id":"a","n":"1","who":"x"}': "wrong type",
    b'{"id":"a","n":1.5,"who":"x"}': "wrong type",
    b'{"id":"a","n":99999999999999999999,"who":"x"}': "wrong type",
    b'{"id":"a","n":1,"who":"x","at":"yesterday-ish"}': "wrong type",
    b'{"id":"a","n":1,"who":"x","tags":[1,"b"]}': "wrong type",
    b"{}": "missing id",
    b'{"id":"a","n":null,"who":"x"}': "missing n",
    b'{"id":"a","n":1}': "missing who",
}


def parsed(spark, values, schema=SCHEMA, key="id", sequence="n"):
    # Literals, so that Spark starts no Python worker to read them.
    cells = ("NULL" if value is None else f"X'{value.hex()}'" for value in values)
    records = spark.sql(
        "SELECT X'6b' AS key, value, 0 AS `partition`, `offset` FROM VALUES "
        + ", ".join(f"({cell}, {offset})" for offset, cell in enumerate(cells))
        + " AS records (value, `offset`)"
    )
    return steps.parse(records, schema, key, sequence)


def test_each_record_gets_its_reason(spark):
    rows = parsed(spark, REASONS).collect()
    assert dict(zip(REASONS, (row.reason for row in rows), strict=True)) == REASONS


def test_any_damage_gives_an_event_or_the_same_bytes_and_never_an_error(spark):
    chance, values = random.Random(0), []
    for _ in range(400):
        value = bytearray(chance.choice([value for value in REASONS if value and len(value) < 99]))
        start = chance.randrange(len(value))
        value[start : start + chance.randrange(3)] = chance.choices(b'{}[]",:\\0e-\xff\0', k=2)
        values.append(bytes(value))
    rows = parsed(spark, values).collect()
    assert [row.offset for row in rows] == list(range(400))
    assert {bool(row.reason) for row in rows} == {True, False}
    for row, value in zip(rows, values, strict=True):
        if row.reason:
            assert (row.event, row.key, row.value) == (None, b"k", value)
        else:
            assert None not in (row.event.id, row.event.n, row.event.who) and row.value is None


def test_the_readers_names_may_be_ours_or_need_quotes(spark):
    value = b'{"a.b":"k","x`y":1,"reason":"mine","offset":7,"event":2}'
    schema = "`a.b` STRING, `x``y` INT, reason STRING, offset INT, event INT"
    rows = parsed(spark, [value, value.replace(b'"k"', b'"new"'), None], schema, "a.b", "x`y")
    table = spark.sql("SELECT 'k' AS `a.b`, 1 AS reason, 2 AS match, 3 AS `p.q`")
    found = steps.enrich(rows, table, "a.b").orderBy("offset").collect()
    assert tuple(found[0].event) == ("k", 1, "mine", 7, 2)
    assert found[0].lookup.asDict() == {"reason": 1, "match": 2, "p.q": 3}
    assert [(row.reason, row.lookup) for row in found[1:]] == [(None, None), ("tombstone", None)]
