"""The pipeline on a real broker. Its chapters cover TLS, SIGKILL, a dead broker and a cluster."""

import json
import signal
import subprocess
import sys
import time
from dataclasses import replace

import pytest
from click.testing import CliRunner
from confluent_kafka.admin import AdminClient, NewTopic

from listenerlab import BadInput, LabError, Stack
from listenerlab.cli import main
from listenerlab.spark import Pipeline, committed_files, load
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
