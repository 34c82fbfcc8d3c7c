"""`check --fix`, and diffs that `patch` and `git apply` take."""

import json
import subprocess

import pytest
from click.testing import CliRunner

from listenerlab.cli import main
from prediction.projects import APP, as_options, compose, kafka

BROKER = kafka(ports=["19092:9092"], env={"OFFSETS_TOPIC_REPLICATION_FACTOR": None})
FACTOR = "KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR"
TOLD = "IN://kafka:29092,OUT://localhost:9092"
COMPOSE = "# café\n" + compose(
    kafka=BROKER, app=APP | {"environment": {"KAFKA_BROKERS": "kafka:9092"}}
).replace(TOLD, f"'{TOLD}'  # was localhost:9092")
FIXED = (
    COMPOSE.replace("localhost:9092'", "localhost:19092'")
    .replace("BROKERS: kafka:9092", "BROKERS: kafka:29092")
    .replace("      KAFKA_ADVERTISED", f"      {FACTOR}: '1'\n      KAFKA_ADVERTISED")
)
SAVINGS = {
    "plain": lambda text: text.encode(),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "marked": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "unended": lambda text: text.rstrip().encode(),
}


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*arguments):
    return CliRunner().invoke(main, ["check", *arguments], catch_exceptions=False)


@pytest.mark.parametrize(
    "save", [*SAVINGS.values(), lambda text: text.encode("utf-16")], ids=[*SAVINGS, "utf-16"]
)
def test_only_the_values_at_fault_change(tmp_path, save):
    real, link = tmp_path / "real.yaml", tmp_path / "compose.yaml"
    real.write_bytes(save(COMPOSE))
    real.chmod(0o640)
    link.symlink_to(real)
    result = run("compose.yaml", "--fix")
    assert result.exit_code == 0 and result.stdout.startswith("No faults.\n\nFixed: ")
    assert real.read_bytes() == save(FIXED)
    assert link.is_symlink() and real.stat().st_mode & 0o777 == 0o640
    assert sorted(tmp_path.iterdir()) == [link, real]
    assert "Fixed" not in run("compose.yaml", "--fix").stdout


@pytest.mark.parametrize(
    "tool", [["patch", "-p0"], ["git", "apply", "-p0", "--unidiff-zero"]], ids=["patch", "git"]
)
@pytest.mark.parametrize("saving", SAVINGS)
def test_each_diff_applies_to_the_file_as_it_is_saved(tmp_path, saving, tool):
    path = tmp_path / "compose.yaml"
    path.write_bytes(SAVINGS[saving](COMPOSE))
    for _ in range(3):
        diff = json.loads(run("compose.yaml", "--json").stdout)["findings"][0]["fix"]["diff"]
        assert diff.encode() in run("compose.yaml").stdout_bytes
        subprocess.run(tool, input=diff.encode(), check=True, timeout=30)
    assert path.read_bytes() == SAVINGS[saving](FIXED)


def test_bytes_that_are_not_utf8_and_a_hidden_comment_are_kept(tmp_path):
    path = tmp_path / "kafka.env"
    text = f"KAFKA_ZOOKEEPER_CONNECT=localhost:2181\n{FACTOR}=1\n"
    text += "KAFKA_LISTENERS=PLAINTEXT://9092 # mot de passe: café\n"
    path.write_bytes(text.encode("cp1252"))
    assert "caf" not in run("kafka.env", "--fix").stdout
    assert path.read_bytes() == text.replace("//9092", "//:9092").encode("cp1252")


def test_a_script_stays_a_script(tmp_path):
    path = tmp_path / "run.sh"
    broker = kafka(ports=[], env={"SECURITY_INTER_BROKER_PROTOCOL": "PLAINTEXT"})
    path.write_text(
        f"docker run --name kafka --net n \\\n  {as_options(broker)} \\\n  apache/kafka:4.1.0\n"
    )
    assert run("run.sh", "--fix").exit_code == 0
    subprocess.run(["bash", "-n", path], check=True, timeout=30)
    assert path.read_text().endswith("=1 \\\n  -p 127.0.0.1:9092:9092 \\\n  apache/kafka:4.1.0\n")


def test_every_project_is_fixed_and_what_has_no_fix_still_fails(tmp_path):
    hopeless = compose(kafka=kafka(env={"PROCESS_ROLES": "king"}))
    for name, text in (("a", COMPOSE), ("b", hopeless)):
        (tmp_path / name).mkdir()
        (tmp_path / name / "compose.yaml").write_text(text)
    assert run("--each", ".", "--fix").exit_code == 1
    assert [(tmp_path / name / "compose.yaml").read_text() for name in "ab"] == [FIXED, hopeless]


def test_a_failed_write_leaves_the_file_whole(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    path = tmp_path / "compose.yaml"
    path.write_text(COMPOSE)
    monkeypatch.setattr("os.fsync", full)
    result = run("compose.yaml", "--fix")
    assert result.exit_code == 2 and "No space left" in result.stderr
    assert (path.read_text(), list(tmp_path.iterdir())) == (COMPOSE, [path])
