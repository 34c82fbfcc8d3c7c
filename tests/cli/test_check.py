import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from listenerlab.catalogue.rules import RULES
from listenerlab.cli import main
from prediction.projects import ADDRESS, APP, compose, kafka

SOUND = compose(kafka=kafka(), app=APP)


def run(text, *arguments):
    return CliRunner().invoke(main, ["check", "-", *arguments], input=text)


def test_the_table_of_a_sound_file():
    result = run(SOUND)
    rows = [line.split() for line in result.stdout.splitlines()]
    assert result.exit_code == 0
    assert ["host", "no", "[1]", "localhost:9092"] in rows
    assert ["app", "kafka:29092", "no"] in [row[:3] for row in rows]
    unwrapped = " ".join(result.stdout.split())
    assert "Docker Engine on Linux" in unwrapped and "Docker Desktop" in unwrapped


def test_a_fault_names_its_line_and_leaves_the_file_alone(tmp_path):
    path, text = tmp_path / "anything.txt", compose(kafka=kafka(ports=["19092:9092"]))
    path.write_text(text)
    result = CliRunner().invoke(main, ["check", str(path)])
    assert result.exit_code == 1
    assert f"{path}:13: fault in kafka [listener-unusable]" in result.stdout
    assert (
        "+      KAFKA_ADVERTISED_LISTENERS: IN://kafka:29092,OUT://localhost:19092\n"
        in result.stdout
    )
    assert path.read_text() == text


@pytest.mark.parametrize(
    ("place", "bootstrap", "outcome", "status"),
    [
        ("host", "localhost:9092", "ok", 0),
        ("remote", f"{ADDRESS}:9092", "advertised-unreachable", 1),
        ("service:app", "kafka.example.com:9092", "cannot-tell", 3),
    ],
)
def test_one_clients_trace(place, bootstrap, outcome, status):
    arguments = ["--from", place, "--bootstrap", bootstrap, "--host-address", ADDRESS]
    text, data = run(SOUND, *arguments), run(SOUND, *arguments, "--json")
    assert (text.exit_code, data.exit_code) == (status, status)
    assert text.stdout.startswith(f"{outcome}: ") and "\nPredicted from" in text.stdout
    trace = json.loads(data.stdout)
    assert trace["outcome"] == outcome and trace["steps"] and bool(trace["advice"]) == bool(status)


def test_the_whole_report_as_json():
    data = json.loads(run(SOUND, "--json").stdout)
    assert list(data) == ["nodes", "table", "clients", "findings", "assumptions"]


@pytest.mark.parametrize(
    ("text", "arguments", "words"),
    [
        ("apiVersion: apps/v1\nkind: StatefulSet\n", [], "stdin:1: this StatefulSet has no name"),
        (SOUND, ["--from", "host"], "--bootstrap"),
        (
            SOUND,
            ["--from", "moon", "--bootstrap", "a:1"],
            "Choose from host, remote, service:kafka",
        ),
        (SOUND, ["--kafka-version", "7.6"], "Confluent 7.x is Kafka 3.x"),
        (SOUND, ["--dialect", "other"], "apache"),
        (SOUND, ["--profile", "absent"], "No service has the profile"),
        (SOUND, ["more.yaml"], "Cannot read more.yaml"),
        (SOUND, ["--docker", "podman"], "desktop or engine"),
        (SOUND, ["--ignore", "everything"], "No finding has the code"),
        (SOUND, ["--client", "app"], "service:NAME=FILE"),
        (SOUND, ["--client", "service:absent=a.yml"], "Choose from host, service:app"),
        (SOUND, ["--json", "--sarif"], "Choose one"),
        (SOUND, ["--each"], "Leave out --each"),
        (SOUND, ["--fix"], "cannot change standard input"),
        (b"#" * 5_000_001, [], "5 MB"),
    ],
    ids=range(15),
)
def test_unusable_input_exits_with_2(text, arguments, words):
    result = run(text, *arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert words in result.stderr


def test_control_characters_from_a_file_do_not_reach_the_terminal():
    result = run(compose(**{"k\x1b[2J": kafka(advertised="IN://\x1b[2J:1")}))
    assert result.exit_code == 1 and "\\x1b" in result.stdout and "\x1b" not in result.stdout


@pytest.mark.parametrize("text", [SOUND, "docker run -p 9092:9092 -e A=$(date) apache/kafka:4.1.0"])
def test_it_opens_no_socket_starts_no_process_and_loads_nothing_heavy(text):
    script = """
import atexit, sys
seen = set()
sys.addaudithook(lambda event, _: seen.add(event))
heavy = {"docker", "cryptography", "ipywidgets", "confluent_kafka"}
risky = ("socket.", "subprocess.", "os.system", "os.exec")
atexit.register(lambda: print([e for e in seen if e.startswith(risky)], heavy & set(sys.modules)))
from listenerlab.cli import main
main(["check", "-"])
"""
    done = subprocess.run(
        [sys.executable, "-c", script], input=text, capture_output=True, text=True, timeout=60
    )
    assert done.stdout.startswith("No faults.\n") and done.stdout.endswith("\n[] set()\n")


def test_a_security_protocol_without_a_place_applies_to_the_table():
    def outcomes(*arguments):
        data = json.loads(run(SOUND, "--json", *arguments).stdout)
        return {each["outcome"] for each in data["table"] if each["bootstrap"]}

    assert "ok" in outcomes()
    assert outcomes("--security-protocol", "plaintext") == outcomes()
    assert outcomes("--security-protocol", "SSL") == {"protocol-mismatch"}
    assert "speaks SSL" in " ".join(run(SOUND, "--security-protocol", "SSL").stdout.split())
    refused = run(SOUND, "--security-protocol", "TLS")
    assert (refused.exit_code, "SASL_SSL" in refused.stderr) == (2, True)


def test_the_verdict_comes_first_then_the_cause_and_the_fix_and_last_the_notes():
    output = run(compose(kafka=kafka(ports=["19092:9092"], env={"CFG_LISTENERS": "x"}))).stdout
    marks = ("1 fault, 1 warning.", ": fault in kafka", "Fix:", "Where to", ": warning in", "Notes")
    assert output.startswith(marks[0])
    assert sorted(marks, key=output.index) == list(marks)


@pytest.mark.parametrize("code", RULES)
def test_every_code_is_explained_with_the_comment_that_silences_it(code):
    result = CliRunner().invoke(main, ["check", "--explain", code])
    assert RULES[code].when in " ".join(result.stdout.split())
    assert result.stdout.endswith(f"# listenerlab: ignore {code}\n")
