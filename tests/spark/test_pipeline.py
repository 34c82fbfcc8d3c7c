"""The pipeline on a real broker. Its chapters cover TLS, SIGKILL, a dead broker and a cluster."""

import json
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner
from confluent_kafka.admin import AdminClient, NewTopic

from listenerlab import BadInput, LabError, Stack
from listenerlab.cli import main
from listenerlab.spark import Pipeline, client, committed_files, load, read_rows
from listenerlab.spark.changes import Change, changes, send
from listenerlab.spark.report import Counts

BOOTSTRAP = "localhost:9092"
CLIENT = {"bootstrap.servers": BOOTSTRAP}


@pytest.fixture(scope="module")
def stack():
    with Stack("three-listeners") as running:
        yield running


def payments(topic, *numbers):
    values = (json.dumps({"account": "a", "seq": n}).encode() if n else None for n in numbers)
    send([Change("a", value, "new", None) for value in values], topic, CLIENT)


def offsets(spark, out):
    return sorted(row.offset for row in spark.read.parquet(str(out / "rows")).collect())


def pipeline(out, *more, topic="t"):
    arguments = ["pipeline", "--bootstrap", BOOTSTRAP, "--topic", topic, "--out", str(out), *more]
    return CliRunner().invoke(main, arguments)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--topic", "a,b"], "not the name of one topic"),
        (["--horizon", "0"], "horizon cannot be 0"),
        (["--batch-size", "-1"], "batch size cannot be -1"),
        (["--time-unit", "days"], "time unit cannot be 'days'"),
        (["--join-on", "x"], "no lookup table"),
        (["--lookup", "no-such.csv"], "no such file"),
        (["--sqlite", "no-such/b.db"], "no folder"),
        (["--bootstrap", ""], "no bootstrap address"),
        (["-F", "no-such.properties"], "Cannot read"),
    ],
)
def test_unusable_options_are_refused_before_anything_is_made(tmp_path, options, words):
    result = pipeline(tmp_path / "out", *options)
    assert result.exit_code == 2 and words in result.stderr
    assert not (tmp_path / "out").exists()


@pytest.mark.lab
@pytest.mark.usefixtures("stack")
def test_a_repeated_batch_is_neither_late_nor_doubled_and_the_horizon_ends(spark, tmp_path):
    out = tmp_path / "é 100% out"
    job = Pipeline(BOOTSTRAP, "replay", out, horizon=1)

    def crash_before(*logs):
        for log in logs:
            last = max(path.name for path in (out / log).glob("[0-9]"))
            for path in (out / log).glob(f"*{last}*"):
                path.unlink()

    def outlast_the_horizon():
        time.sleep(1.1)  # The passing of time is what is tested.

    payments("replay", 1, 1, None, None)
    assert job.run(spark) == Counts(read=4, written=1, duplicates=1, dead=2)
    outlast_the_horizon()
    payments("replay", 2, 1)
    assert job.run(spark) == Counts(read=2, written=1, duplicates=1)

    crash_before("checkpoint/commits", "rows/_spark_metadata")
    outlast_the_horizon()
    assert job.run(spark) == Counts(read=2, written=1, duplicates=1)
    assert offsets(spark, out) == [0, 2, 3, 4] and list(out.glob("orphans/*.parquet"))

    # The sink has the batch and the checkpoint does not. Event 2 must still be remembered.
    crash_before("checkpoint/commits")
    payments("replay", 2)
    assert job.run(spark) == Counts(read=1, duplicates=1)

    # The end of the next batch forgets event 1, which is what bounds the state.
    payments("replay", 3, 1)
    assert replace(job, batch_size=1).run(spark) == Counts(read=2, written=2)
    assert offsets(spark, out) == [0, 2, 3, 4, 7, 8]
    assert load(out, tmp_path / "b.db") == (3, 1)


@pytest.mark.lab
@pytest.mark.usefixtures("stack")
def test_a_folder_of_release_4a2f773_goes_on_and_gains_fields(spark, tmp_path):
    # That release wrote format-1/ from the first three of these records.
    values = [
        '{"account":"a","seq":1,"who":{"name":"x"}}',
        '{"account":"a","seq":2}',
        "junk",
        '{"account":"a","seq":2}',
        '{"account":"a","at":1700000000000,"seq":3,"who":{"name":"y","age":7}}',
        '{"account":"a","seq":4,"who":{"age":200}}',
    ]
    send([Change("a", value.encode(), "new", None) for value in values], "released", CLIENT)
    shutil.copytree(Path(__file__).with_name("format-1"), tmp_path, dirs_exist_ok=True)
    manifest = tmp_path / "out/pipeline.json"
    ids = client.identify(spark, CLIENT, "released")
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | ids))
    grown = "account STRING, at TIMESTAMP, seq BIGINT, who STRUCT<name: STRING, age: TINYINT>"
    options = {"lookup": tmp_path / "accounts.csv", "horizon": 10**9, "time_unit": "ms"}
    job = Pipeline(BOOTSTRAP, "released", manifest.parent, schema=grown, **options)

    before = manifest.read_text()
    for unusable in ("TIMESTAMP NOT NULL", "VARCHAR(9)"):
        with pytest.raises(BadInput):
            replace(job, schema=grown.replace("TIMESTAMP", unusable)).run(spark)
    assert manifest.read_text() == before
    assert job.run(spark) == Counts(read=3, written=1, duplicates=1, dead=1)
    with pytest.raises(BadInput, match="may add nullable fields"):
        replace(job, schema=json.loads(before)["schema"]).run(spark)

    first, _, junk, third, fourth = read_rows(job.out).sort_by("offset").to_pylist()
    assert (first["event"]["who"], third["event"]["who"]) == (
        {"name": "x", "age": None},
        {"name": "y", "age": 7},
    )
    assert (junk["reason"], junk["detail"]) == ("bad JSON", None)
    assert fourth["detail"] == "who.age is not a whole number that fits TINYINT: 200"
    files = map(str, committed_files(job.out))
    assert spark.read.parquet(*files, mergeSchema=True).where("event.at IS NOT NULL").count() == 1
    assert load(job.out, tmp_path / "b.db") == (1, 0)
    with closing(sqlite3.connect(tmp_path / "b.db")) as db:
        assert db.execute("SELECT seq, at, region FROM released ORDER BY rowid").fetchall() == [
            (1, None, "north"),
            (2, None, "north"),
            (3, "2023-11-14 22:13:20.000000", "north"),
        ]


@pytest.mark.lab
def test_a_topic_that_is_missing_or_made_again_is_refused(stack, spark, tmp_path):
    job, admin = Pipeline(BOOTSTRAP, "twice", tmp_path / "out"), AdminClient(CLIENT)
    with pytest.raises(BadInput, match="no topic 'twice'"):
        job.run(spark)
    payments("twice", 1)
    with pytest.raises(BadInput, match="STRING"):
        replace(job, schema="account VARCHAR(9), seq INT").run(spark)
    job.run(spark)
    before = committed_files(job.out)

    admin.delete_topics(["twice"])["twice"].result(30)
    admin.create_topics([NewTopic("twice", 1)])["twice"].result(30)
    payments("twice", 1, 2)
    with pytest.raises(BadInput, match="an earlier topic of the same name"):
        job.run(spark)
    assert committed_files(job.out) == before
    assert (
        job.out.joinpath("pipeline.json")
        .read_text()
        .count(stack.probe("host", BOOTSTRAP).metadata.cluster_id)
    )


@pytest.mark.lab
def test_the_command_follows_a_topic_until_ctrl_c(stack, spark, tmp_path):
    (tmp_path / "shops.csv").write_text("shop id,town\n1,Ely\n")
    schema = "`shop id` INT, who STRING, n INT"
    orders = [b'{"who":"x","n":1,"shop id":1}', b'{"who":"x","n":2,"shop id":2}']
    records = [Change("x", value, "new", None) for value in orders]
    send(records[:1], "orders", CLIENT)
    command = [sys.executable, "-m", "listenerlab", "pipeline", "--follow", "--topic=orders"]
    command += ["--out=out", f"-Xbootstrap.servers={BOOTSTRAP}", f"--schema={schema}", "--key=who"]
    command += ["--sequence=n", "--lookup=shops.csv", "--join-on=shop id", "--sqlite=b.db"]
    log = tmp_path / "log"
    with log.open("w") as file:
        process = subprocess.Popen(command, cwd=tmp_path, stdout=file, stderr=file)

    def loaded(times):
        assert process.poll() is None, log.read_text()
        return log.read_text().count("b.db: 1 inserted") == times

    try:
        stack.wait_until("the first batch", lambda: loaded(1), timeout=120)
        with pytest.raises(LabError, match="Another run"):
            Pipeline(BOOTSTRAP, "orders", tmp_path / "out").run(spark)
        send(records[1:], "orders", CLIENT)
        stack.wait_until("the second batch", lambda: loaded(2))
        process.send_signal(signal.SIGINT)
        assert process.wait(90) == 130
    finally:
        process.kill()
    assert log.read_text().splitlines()[-2:] == [
        "This run: 2 read = 2 written + 0 duplicates + 0 dead letters (1 with no lookup row)",
        "Stopped. The same command carries on from here.",
    ]
    assert {path.name for path in tmp_path.iterdir()} == {"shops.csv", "log", "out", "b.db"}


@pytest.mark.lab
def test_faulty_listeners_stop_it_before_spark_and_a_login_reaches_spark(stack, spark, tmp_path):
    send(changes(10), "locked", CLIENT)
    stack.set(
        "kafka0",
        KAFKA_LISTENER_SECURITY_PROTOCOL_MAP="BOB:PLAINTEXT,FRED:SASL_PLAINTEXT,"
        "ALICE:PLAINTEXT,CONTROLLER:PLAINTEXT",
        KAFKA_SASL_ENABLED_MECHANISMS="PLAIN",
        KAFKA_LISTENER_NAME_FRED_PLAIN_SASL_JAAS_CONFIG="org.apache.kafka.common.security.plain."
        "PlainLoginModule required user_me='hunter \"2';",
    )
    login = {"security.protocol": "SASL_PLAINTEXT", "sasl.mechanisms": "PLAIN"}
    login |= {"sasl.username": "me", "sasl.password": 'hunter "2'}
    job = Pipeline(BOOTSTRAP, "locked", tmp_path / "out", settings=login)

    with pytest.raises(LabError, match="auth-failed") as refusal:
        replace(job, settings=login | {"sasl.password": "hunter3"}).run(pytest.fail)
    assert "hunter" not in str(refusal.value) + repr(job) and not job.out.exists()

    assert job.run(spark).read == 10
    files = [path for path in job.out.rglob("*") if path.is_file()]
    assert files and not any(b"hunter" in path.read_bytes() for path in files)
