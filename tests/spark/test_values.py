"""A value is stored as it was meant, or is a dead letter that names its field."""

import base64
import json
import random
from datetime import UTC, date, datetime, timedelta, timezone
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from listenerlab import BadInput
from listenerlab.spark import steps
from spark.meanings import READERS, Unfit, load, meaning

KINDS = [*(kind for kind in READERS if kind != "DECIMAL"), "DECIMAL(10,2)", "DECIMAL(38,20)"]
# How a column may hold a value: its type, its JSON, the way to the value, and the path's end.
NESTS = {
    "plain": ("{}", "{}", lambda found: found, ""),
    "nested": (
        "STRUCT<a: ARRAY<MAP<STRING, {}>>>",
        '{{"a": [{{"k": {}}}]}}',
        lambda found: dict(found["a"][0])["k"],
        ".a[][]",
    ),
}


@pytest.fixture
def parse(spark, tmp_path):
    def parse(texts, schema, key="id", sequence="id", **options):
        values = [text if isinstance(text, bytes) else text.encode() for text in texts]
        places = {"partition": [0] * len(values), "offset": range(len(values))}
        pq.write_table(pa.table({"key": values, "value": values, **places}), tmp_path / "records")
        records = spark.read.parquet(str(tmp_path / "records"))
        rows = steps.parse(records, schema, key, sequence, **options)
        return rows.toArrow().sort_by("offset").to_pylist()

    return parse


def one_of_each(parse, cases, nest="plain", **options):
    """The stored value, or else the dead letter, for each pair of a type and some JSON."""
    typed, written, inner, path = NESTS[nest]
    names = {kind: f"c{n}" for n, kind in enumerate(dict.fromkeys(kind for kind, _ in cases))}
    schema = ", ".join(["id INT", *(f"{name} {typed.format(k)}" for k, name in names.items())])
    texts = [f'{{"{names[kind]}":{written.format(sent)},"id":1}}' for kind, sent in cases]
    for (kind, sent), row in zip(cases, parse(texts, schema, **options), strict=True):
        if row["reason"]:
            assert row["reason"] == "wrong type", sent
            assert row["detail"].startswith(f"{names[kind]}{path} is "), sent
        yield Unfit if row["reason"] else inner(row["event"][names[kind]])


NOON = datetime(2024, 1, 15, 12, 30, tzinfo=UTC)
KNOWN = {
    ("DECIMAL(10,2)", '"1,50"'): Unfit,
    ("DECIMAL(10,2)", '"1.50"'): Decimal("1.50"),
    ("DECIMAL(10,2)", "1.005"): Decimal("1.01"),
    ("DECIMAL(10,2)", "99999999.995"): Unfit,
    ("DECIMAL(10,2)", "1e-999999999"): Unfit,
    ("DECIMAL(38,20)", "1.2345678901234567890123e2"): Decimal("123.45678901234567890123"),
    ("TINYINT", "200"): Unfit,
    ("TINYINT", "-128"): -128,
    ("FLOAT", "1e39"): Unfit,
    ("DOUBLE", "1e-400"): Unfit,
    ("DATE", '"20240115"'): Unfit,
    ("DATE", '"2024"'): Unfit,
    ("DATE", '"2024-01-15 junk"'): Unfit,
    ("DATE", '"2024-02-30"'): Unfit,
    ("DATE", '"2024-01-15T23:00:00-05:00"'): Unfit,
    ("DATE", '"2024-01-15T00:00:00.000Z"'): date(2024, 1, 15),
    ("DATE", '"1582-10-10"'): date(1582, 10, 10),
    ("TIMESTAMP", "1700000000000"): Unfit,
    ("TIMESTAMP", "1700000000.5"): datetime(2023, 11, 14, 22, 13, 20, 500_000, UTC),
    ("TIMESTAMP", '"12:30"'): Unfit,
    ("TIMESTAMP", '"20240115"'): Unfit,
    ("TIMESTAMP", '"now"'): Unfit,
    ("TIMESTAMP", '"9999-12-31T23:00:00-05:00"'): Unfit,
    ("TIMESTAMP", '"0001-01-01T00:00:00+01:00"'): Unfit,
    ("TIMESTAMP", '"0001-01-01T00:00:00Z"'): datetime(1, 1, 1, tzinfo=UTC),
    ("TIMESTAMP", '"2024-01-15 12:30"'): NOON,
    ("TIMESTAMP", '"2024-01-15 13:30:00+01"'): NOON,
    ("TIMESTAMP", '"2024-01-15T18:00:00.000+0530"'): NOON,
    ("TIMESTAMP", '"2024-01-15 07:30:00 -0500"'): NOON,
    ("TIMESTAMP", '"2024-01-15 12:30:00 UTC"'): NOON,
    ("TIMESTAMP_NTZ", '"2024-01-15T12:30:00+01:00"'): Unfit,
    ("STRING", "12345678901234567890123.0"): "12345678901234567890123.0",
    (
        "STRING",
        '{"b": 1.10, "a": ["1", "", "\\"", "\\\\"]}',
    ): '{"b":1.10,"a":["1","","\\"","\\\\"]}',
    ("STRING", '""'): "",
    ("STRING", '"null"'): "null",
    ("STRING", "null"): None,
    ("STRING", '"\\ud83d\\ude00 \\\\ud83d"'): "\N{GRINNING FACE} \\ud83d",
    ("INTERVAL DAY TO SECOND", '"1 02:03:04"'): timedelta(1, 7384),
    ("INTERVAL DAY TO SECOND", '"1 25:00:00"'): Unfit,
}


@pytest.mark.parametrize("nest", NESTS)
def test_known_values(parse, nest):
    assert dict(zip(KNOWN, one_of_each(parse, list(KNOWN), nest), strict=True)) == KNOWN


def sound(kind, chance):
    """JSON that a producer might well write for this type."""
    when = datetime.min + timedelta(microseconds=chance.randrange(10**12, 315 * 10**15))
    zone = timezone(timedelta(minutes=15 * chance.randint(-48, 56)))
    amount = Decimal(chance.randint(-(10**9), 10**9)).scaleb(-chance.randint(2, 25))
    words = "".join(chance.choices('ab 01.e-"\\{}[],:\n\t\x00é\N{GRINNING FACE}', k=4))
    bits = {"TINYINT": 7, "SMALLINT": 15, "INT": 31, "BIGINT": 63}.get(kind, 0)
    edges = [-(2**bits), 2**bits - 1, chance.randrange(-(2**bits), 2**bits)]
    choices = {
        "STRING": [words, True, {words: [words, 1.5, None, {"": ""}]}, amount],
        "BOOLEAN": [True, False],
        "FLOAT": [chance.randint(-99, 99), amount],
        "DOUBLE": [chance.uniform(-1, 1) * 10 ** chance.randint(-300, 300), 7],
        "DECIMAL": [amount, str(amount), chance.randint(-9999, 9999)],
        "DATE": [when.date().isoformat()],
        "TIMESTAMP": [
            when.replace(tzinfo=zone).isoformat(),
            f"{when.isoformat(timespec='milliseconds')}Z",
            str(when),
            chance.randint(-(10**9), 10**10),
            Decimal(chance.randint(-(10**15), 10**16)).scaleb(-6),
        ],
        "TIMESTAMP_NTZ": [when.isoformat(), str(when)],
        "BINARY": [base64.b64encode(chance.randbytes(chance.randrange(9))).decode()],
    }
    value = chance.choice(choices.get(kind.partition("(")[0], edges))
    is_ascii = chance.random() < 0.3
    return str(value) if isinstance(value, Decimal) else json.dumps(value, ensure_ascii=is_ascii)


def damaged(text, chance):
    start = chance.randrange(len(text) + 1)
    put = chance.choice(["", *'0019,.-+eE:TZ "{}[]\\\t', "99", "junk", "٣"])
    return text[:start] + put + text[start + chance.randrange(3) :]


def is_json(text):
    try:
        json.dumps(load(text), ensure_ascii=False).encode()  # Half a surrogate pair cannot be.
    except ValueError:
        return False
    return True


@pytest.mark.parametrize(
    ("nest", "unit"), [("plain", "s"), ("nested", "ms"), ("plain", "us"), ("plain", "ns")]
)
def test_every_type_agrees_with_pythons_parsers(parse, nest, unit):
    chance = random.Random(unit)
    kinds = KINDS if unit in ("s", "ms") else ["TIMESTAMP"]
    must_fit = [(kind, sound(kind, chance)) for kind in kinds for _ in range(100)]
    others = [(kind, sound(chance.choice(KINDS), chance)) for kind in kinds for _ in range(100)]
    others += [(kind, damaged(sent, chance)) for kind, sent in must_fit * 3]
    cases = must_fit + [case for case in others if is_json(case[1])]
    stored = list(one_of_each(parse, cases, nest, time_unit=unit))
    assert Unfit in stored
    for number, ((kind, sent), found) in enumerate(zip(cases, stored, strict=True)):
        try:
            meant = meaning(load(sent), kind, unit)
        except Unfit:
            meant = Unfit
        if isinstance(meant, list | dict):  # By repr, since a Number equals its own text.
            assert repr(typed(load(found))) == repr(typed(meant)), sent
        elif found is not Unfit or number < len(must_fit):
            assert found == meant, (kind, sent)


def typed(value):
    if isinstance(value, dict):
        return {key: typed(each) for key, each in value.items()}
    return [*map(typed, value)] if isinstance(value, list) else (type(value).__name__, value)


@pytest.mark.parametrize("more", ["", ", tags ARRAY<INT>"], ids=["flat", "nested"])
def test_a_record_is_bad_json_exactly_when_python_says_so(parse, more):
    chance = random.Random(1)
    good = ['{"id":1,"s":"a b","x":-1.5e3}', '{"s": "a", "": true, "id": 3, "s": null}']
    good += [' { "s" : "\\"", "y": [1, {}], "id": 20 } ']
    texts = [damaged(chance.choice(good), chance) for _ in range(3000)]
    endings = ["}", "}}", "]", ',"x":1', ',"event":{"id":2}', ',"end":null}}', "{}", ",", "\x00"]
    texts += [text + ending for text in good for ending in endings]
    texts += ['{1:2,"id":1}', '{"id":01}', '{"id":1,}', '}\t1\t"a"', '{"id":1,"s":NaN}']
    rows = parse(texts, f"id INT, s STRING{more}")
    assert sum(row["reason"] is None for row in rows) > 100
    for text, row in zip(texts, rows, strict=True):
        assert (row["reason"] == "bad JSON") != is_json(text), text
        if row["reason"] is None:
            assert (row["event"]["id"], row["event"]["s"]) == (
                int(load(text)["id"]),
                load(text).get("s"),
            )


def test_a_dead_letter_says_where_and_why(parse):
    schema = "id DECIMAL(5,1), n FLOAT, who STRUCT<name: STRING NOT NULL>, m MAP<STRING, INT>"
    wanted = {
        '"id":1.25': "id is not a number that fits DECIMAL(5,1) without rounding: 1.25",
        '"n":16777217': "n is not a number that fits FLOAT without rounding: 16777217",
        f'"n":"{"x" * 99}"': f'n is not a number that fits FLOAT without rounding: "{"x" * 59}',
        '"who":"{\\"name\\":1}"': "who does not have the shape struct<name:string>",
        '"who":{}': "who.name is missing",
        '"m":[1]': "m does not have the shape map<string,int>",
        '"m":{"a":1,"a":2}': "m has a key twice",
    }
    texts = [f'{{"id":1.20,"n":1,{pair}}}' for pair in wanted]
    more = ['{"id":1.20,"n":1}', "[]", '{"id":1,"n":1,"who":{"name":"\\ud83d"}}']
    *rows, good, array, half = parse(texts + more, schema, sequence="n")
    for row, said in zip(rows, wanted.values(), strict=True):
        assert (row["reason"], row["detail"]) == ("wrong type", said)
    assert (good["reason"], good["detail"]) == (None, None)
    assert (array["detail"], half["reason"]) == ("the value is not an object", "bad UTF-8")


def test_long_and_deep_records_neither_hang_nor_stop_the_job(parse):
    many = ",".join(f'"k{n}":{n}' for n in range(50_000))
    texts = {
        f'{{{many},"id":1}}': None,
        f'{{"id":1,"s":{{{many}}}}}': None,
        '{"id":1,"s":"' + '\\"\\u00e9' * 100_000 + '"}': None,
        '{"id":1,"s":"' + '\\"' * 400_000: "bad JSON",
        '{"id":1,"s":' + "9" * 500_000 + ":}": "bad JSON",
        '{"id":1,"s":' + "[" * 500_000: "bad JSON",
        '{"id":' + "9" * 500_000 + "}": "wrong type",
    }
    assert [row["reason"] for row in parse(texts, "id INT, s STRING")] == list(texts.values())


def test_a_variant_keeps_what_it_can_hold(spark):
    sent = ['"a\\"b"', '{"b":[1.5,"1"]}', "1e2", "9" * 39, '{"a":1e999}', '{"a":1,"a":2}']
    texts = ", ".join("X'" + f'{{"id":1,"v":{each}}}'.encode().hex() + "'" for each in sent)
    records = spark.sql(f"SELECT X'' key, explode(array({texts})) value, 0 `partition`, 0 `offset`")
    rows = steps.parse(records, "id INT, v VARIANT", "id", "id").selectExpr("to_json(event.v) v")
    assert [row.v for row in rows.collect()] == [*sent[:2], "100.0", None, None, None]


@pytest.mark.parametrize("kind", ["VARCHAR(9)", "VOID", "ARRAY<CHAR(1)>", "MAP<INT, INT>"])
def test_a_type_with_no_rule_is_refused(parse, kind):
    with pytest.raises(BadInput, match="STRING"):
        parse(["{}"], f"id INT, other {kind}")
