import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pyspark.sql.types import DoubleType, LongType, StringType

from listenerlab import BadInput
from listenerlab.spark.columns import checked_schema, keyed, read_lookup


def lookup(tmp_path, content, kind):
    (tmp_path / "t.csv").write_bytes(content)
    return keyed(read_lookup(tmp_path / "t.csv", "id"), "id", kind).to_pylist()


def test_csv_values_stay_text_and_only_the_key_takes_the_events_type(tmp_path):
    content = b'\xef\xbb\xbfid,code\r\n007,NA\r\n8,"a,\nb"\r\n9,\r\n'
    assert [tuple(row.values()) for row in lookup(tmp_path, content, StringType())] == [
        ("007", "NA"),
        ("8", "a,\nb"),
        ("9", None),
    ]
    assert lookup(tmp_path, content, LongType())[0] == {"id": 7, "code": "NA"}


def test_parquet_keeps_its_types(tmp_path):
    pq.write_table(pa.table({"id": [1], "rate": [0.5]}), tmp_path / "t.parquet")
    table = keyed(read_lookup(tmp_path / "t.parquet", "id"), "id", StringType())
    assert table.to_pylist() == [{"id": "1", "rate": 0.5}]


def test_a_parquet_row_with_no_key_is_refused():
    with pytest.raises(BadInput, match=r"Row 2 .* has no 'id'"):
        keyed(pa.table({"id": ["a", None], "x": [1, 2]}), "id", StringType())


@pytest.mark.parametrize(
    ("content", "kind", "words"),
    [
        (b"id,x\na,1\nb,2\na,3\n", StringType(), "2 rows whose 'id' is 'a'"),
        (b"id,x\n1,1\n01,2\n", LongType(), "2 rows whose 'id' is 1"),
        (b"id,x\na,1\n,2\n", StringType(), ":3: this row has no 'id'"),
        (b"id,x\na,1\n", LongType(), "is not bigint"),
        (b"id,x\n1,1\n", DoubleType(), "Cannot join"),
        (b"key,x\na,1\n", StringType(), "needs the column 'id'"),
        (b"id\na\n", StringType(), "at least one more"),
        (b"id,x,X\na,1,2\n", StringType(), "2 columns called 'x'"),
        (b",id,x\n0,a,1\n", StringType(), "no name"),
    ],
)
def test_a_lookup_table_that_would_spoil_the_join_is_refused(tmp_path, content, kind, words):
    with pytest.raises(BadInput, match=words):
        lookup(tmp_path, content, kind)


@pytest.mark.usefixtures("spark")
@pytest.mark.parametrize(
    ("ddl", "words"),
    [
        ("id STRNG", "cannot read the schema"),
        ("", "schema"),
        ("STRING", "names no columns"),
        ("ID STRING", "no column 'id', which is given as the key"),
        ("id STRING, Id INT", "2 columns"),
        ("id ARRAY<INT>", "one plain value"),
    ],
)
def test_a_schema_that_cannot_be_used_is_refused(ddl, words):
    with pytest.raises(BadInput, match=words):
        checked_schema(ddl, {"key": "id"})
