import csv
import gzip
import io

import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from listenerlab import BadInput
from listenerlab.spark.columns import read_lookup

CLEAN = pa.table({"id": ["#a", "b"], "note": ["'1,5", "x;y'"]})
in_one_folder = settings(
    max_examples=200, suppress_health_check=[HealthCheck.function_scoped_fixture]
)


def read(tmp_path, content, name="t[1].csv"):
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return read_lookup(tmp_path / name, "id")


@pytest.mark.parametrize(
    "content",
    [
        "id,note\n#a,\"'1,5\"\nb,x;y'",
        "id;note\r\n#a;'1,5\r\nb;\"x;y'\"\r\n",
        "id\tnote\r#a\t'1,5\rb\tx;y'\r",
        "id\tnote\n#a\t'1,5\nb\tx;y'\n",
        "\ufeffSorted by id, 2026\n\nID;note\n#a;'1,5\nb;\"x;y'\"\n",
        "Id,,,\n,,,\nid,note,,\n#a,\"'1,5\",,\n,,,\n  \nb,x;y'\n\n",
        "sep=;\n;id;note\r\n;#a;'1,5;\n;b;\"x;y'\"\n",
        " Id \t note\n #a \t '1,5\n b  \t x;y'\n",
    ],
)
def test_however_it_was_saved_the_table_is_the_same(tmp_path, content):
    assert read(tmp_path, content) == CLEAN


def test_a_packed_file_and_a_parquet_header_in_another_case(tmp_path):
    packed = gzip.compress(b"id,note\n#a,\"'1,5\"\nb,x;y'\n")
    assert read(tmp_path, packed, "t.csv.gz") == CLEAN
    pq.write_table(CLEAN.rename_columns(["ID ", "note"]), tmp_path / "t.parquet")
    assert read_lookup(tmp_path / "t.parquet", "id") == CLEAN


@pytest.mark.parametrize(
    "content",
    [
        "id, Name \na, Ann\n",
        "id,x;y;z\na,1;2;3\n",
        '"long\nname",id\n5" disk,a\n"",b\n',
        'id,address\na,"1 High St, Flat 2\nEly, Cambs"\n',
        "id,x\n",
        pytest.param("id,x\na," + "long" * 50_000, id="long"),
    ],
)
def test_what_pyarrow_reads_properly_is_read_alike(tmp_path, content):
    # Folders are bound to the columns that pyarrow's reader gave.
    found = read(tmp_path, content)
    text = dict.fromkeys(found.column_names, pa.string())
    assert found == pyarrow.csv.read_csv(
        io.BytesIO(content.encode()),
        parse_options=pyarrow.csv.ParseOptions(newlines_in_values=True),
        convert_options=pyarrow.csv.ConvertOptions(column_types=text, strings_can_be_null=True),
    )


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ('id,x\na,"1\nb,2\n', ":2: a quote .* never closed"),
        ("id\tx\na\t1\n".encode("utf-16"), ":1: this line is not UTF-8"),
        ('id,x\na,1\n\nb,"2', ":4: a quote .* never closed"),
        ('id,x\na,"1\nb,2\nc,"3\n', ":2: a quote .* line 4"),
        ('id,x\na,"1\nb,2\nc,3"\nd,4\n', "one row of lines 2 to 4"),
        ('id,"x\na,1"\nb,2\n', "one row of lines 1 to 2"),
        ("id,x\na,1\nb,2,3\nc,4,5\n", ":3: the header has 2 columns, but this row has 3"),
        ("id;x\na;1\nTotal\n", ":3: the header has 2 columns, but this row has 1"),
        ("a,1\nid,x\nz,2\n", ":1: .* above the header on line 2"),
        (b"id,x\na,1\n\xe9,2\n", ":3: this line is not UTF-8"),
        ("id|x\na|1\n", r"begins with 'id\|x'"),
        ("", "It is empty"),
    ],
)
def test_what_is_in_doubt_is_refused_with_its_line(tmp_path, content, words):
    with pytest.raises(BadInput, match=words):
        read(tmp_path, content)


@in_one_folder
@given(
    values=st.lists(st.tuples(*[st.text("aé ,;\t\"'#\\", max_size=5)] * 2), max_size=4),
    separator=st.sampled_from(",;\t"),
    ending=st.sampled_from(["\n", "\r\n"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    title=st.sampled_from([[], [["Accounts; by id, 2026"], []]]),
    spare=st.integers(0, 2),
    key=st.sampled_from(["id", "ID"]),
)
def test_any_table_comes_back(tmp_path, values, separator, ending, quoting, title, spare, key):
    rows = [[x, f"k{number}", y] for number, (x, y) in enumerate(values)]
    file = io.StringIO()
    writer = csv.writer(file, delimiter=separator, lineterminator=ending, quoting=quoting)
    writer.writerows(row + [""] * spare for row in [*title, ["x", key, "y"], *rows])
    expected = [{"x": x or None, "id": name, "y": y or None} for x, name, y in rows]
    assert read(tmp_path, file.getvalue()).to_pylist() == expected


@in_one_folder
@given(st.data())
def test_stray_quotes_never_cost_a_row(tmp_path, data):
    text = "id,x,y\na,1,\nb,,2\nc,3,4\nd,,\n"
    for _ in range(data.draw(st.integers(1, 3))):
        place = data.draw(st.integers(0, len(text)))
        text = f'{text[:place]}"{text[place:]}'
    try:
        rows = read(tmp_path, text).num_rows
    except BadInput as refusal:
        assert refusal.remedy
    else:
        assert rows == 4
