"""`check --each`, `--sarif`, and the hook for pre-commit."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest
from click.testing import CliRunner

import installing
from listenerlab.cli import main
from listenerlab.stack import sarif_schema
from listenerlab.stack.paths import ROOT
from prediction.projects import APP, as_options, compose, kafka

SOUND, BROKEN = compose(kafka=kafka()), compose(kafka=kafka(ports=["19092:9092"]))
MOUNTING = {
    "image": "apache/kafka:4.1.0",
    "ports": ["19092:9092"],
    "volumes": ["./conf/server.properties:/mnt/shared/config/server.properties"],
}
MAPPED = "".join(
    f"{key.removeprefix('KAFKA_').lower().replace('_', '.')}={value}\n"
    for key, value in kafka(advertised="IN://kafka:29092,OUT://localhost:19092")[
        "environment"
    ].items()
)
NOT_KAFKAS = {
    "web/compose.yaml": compose(app=APP | {"environment": {"KAFKA_BROKERS": "kafka:9092"}}),
    "chart/values.yaml": "image: bitnami/kafka\nlisteners: {{ .Values.x }}\n",
    "chart/templates/kafka.yaml": "{{- if .Values.on }}\nkind: Pod\nimage: kafka\n{{- end }}\n",
    "k8s/kafka.yaml": "apiVersion: v1\nkind: Service\nmetadata: {name: kafka}\n",
    "src/application.properties": "spring.kafka.bootstrap-servers=localhost:9092\n",
    "src/connect.properties": "bootstrap.servers=kafka:9092\nlisteners=http://:8083\n",
    ".travis.yml": "services:\n  - docker\nscript: ./kafka.sh\n",
    "build.sh": "#!/bin/sh\necho kafka\ndocker run --rm maven\n",
    "kafka.yml": "\0\1\2 kafka",
    "node_modules/lib/compose.yaml": BROKEN,
}


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def with_files(files, *arguments):
        for name, text in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(text)
        return CliRunner().invoke(main, ["check", *arguments], catch_exceptions=False)

    return with_files


def statuses(result):
    return {each["file"]: each["exit_status"] for each in json.loads(result.stdout)["projects"]}


def test_each_project_is_judged_alone(run):
    script = f"docker run -h kafka {as_options(kafka())} apache/kafka:4.1.0\n"
    files = {
        "a/compose.yaml": SOUND,
        "b/compose.yaml": BROKEN,
        "b/stack.yml": SOUND,
        "c/go.sh": script,
    }
    result = run(files | NOT_KAFKAS, "--each", ".", "a", "--json")
    assert statuses(result) == {name: int(text == BROKEN) for name, text in files.items()}
    assert (result.exit_code, result.stderr) == (1, "")
    assert run({}, "--each").stdout.startswith("1 fault in 4 projects.\n\nb/compose.yaml:13: fault")


@pytest.mark.parametrize("paths", [["."], list(NOT_KAFKAS)[:-1]], ids=["folder", "files"])
def test_what_is_not_kafkas_is_passed_over_in_silence(run, paths):
    result = run(NOT_KAFKAS, "--each", *paths)
    assert (result.exit_code, result.output) == (0, "No faults. No file defines a Kafka broker.\n")


def test_only_a_fault_fails_and_a_file_that_cannot_be_read_is_named(run):
    files = {
        "a/compose.yaml": compose(kafka=kafka(image="ours")),
        "b/compose.yaml": SOUND + "\t- x",
    }
    result = run(files, "--each", ".")
    assert result.exit_code == 0 and "[image-unknown]" in result.stdout
    assert "b/compose.yaml:16: warning [unreadable]" in result.stdout
    assert run({}, "--each", "absent").exit_code == 2


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (
            {
                "compose.yaml": BROKEN,
                "compose.override.yaml": compose(kafka={"ports": ["9092:9092"]}),
            },
            {"compose.yaml": 0},
        ),
        (
            {
                "compose.yaml": "include: [bus.yaml]\nservices:\n  kafka: {ports: ['9092:9092']}",
                "bus.yaml": BROKEN,
            },
            {"compose.yaml": 0},
        ),
        (
            {"compose.yaml": compose(kafka=MOUNTING), "conf/server.properties": MAPPED},
            {"compose.yaml": 0},
        ),
        (
            {
                "compose.yaml": SOUND,
                "compose.ci.yaml": compose(kafka={"environment": {"KAFKA_NODE_ID": "2"}}),
            },
            {"compose.yaml": 0, "compose.ci.yaml": 1},
        ),
    ],
    ids=["override", "included", "mounted", "overlay"],
)
def test_a_part_of_a_project_is_judged_with_that_project(run, files, expected):
    assert statuses(run(files, "--each", ".", "--json")) == expected
    part = list(files)[1]
    assert statuses(run({}, "--each", part, "--json")).items() <= expected.items()


def test_a_properties_file_is_checked_in_the_container_that_mounts_it(run):
    assert run({"conf/server.properties": MAPPED}, "conf/server.properties").exit_code != 0
    result = run({"compose.yaml": compose(kafka=MOUNTING)}, "conf/server.properties")
    assert result.exit_code == 0 and "compose.yaml puts" in result.stdout


def test_files_that_include_each_other_are_refused(run):
    result = run(
        {"a.yaml": "include: [b.yaml]\n" + SOUND, "b.yaml": "include: [a.yaml]\n"}, "a.yaml"
    )
    assert result.exit_code == 2 and "b.yaml:1: this includes a.yaml" in result.stderr


@pytest.mark.parametrize("each", [[], ["--each"]])
@pytest.mark.parametrize(
    "text", [SOUND, compose(kafka=kafka(ports=["1:9092"], env={"CFG_LISTENERS": "x"}))]
)
def test_sarif_is_valid_and_its_paths_are_relative(run, tmp_path, each, text):
    result = run({"my app/compose.yaml": text}, *each, str(tmp_path / "my app"), "--sarif")
    log = json.loads(result.stdout)
    jsonschema.validate(
        log, json.loads((sarif_schema.SCHEMA.require() / sarif_schema.FILE).read_text())
    )
    (only,) = log["runs"]
    assert [e["level"] for e in only["results"]] == ([] if text == SOUND else ["error", "warning"])
    assert result.exit_code == (text != SOUND)
    for found in only["results"]:
        assert only["tool"]["driver"]["rules"][found["ruleIndex"]]["id"] == found["ruleId"]
        place = found["locations"][0]["physicalLocation"]
        assert place["artifactLocation"]["uri"] == "my%20app/compose.yaml"


def test_pre_commit_installs_the_hook_and_stops_a_fault(tmp_path):
    hooks, project = installing.copy_of_the_tree(tmp_path / "hooks"), tmp_path / "project"
    shutil.copy(ROOT / ".pre-commit-hooks.yaml", hooks)
    revision = installing.commit_everything(hooks)
    project.mkdir()
    config = {
        "repos": [{"repo": str(hooks), "rev": revision, "hooks": [{"id": "listenerlab-check"}]}]
    }
    (project / ".pre-commit-config.yaml").write_text(json.dumps(config))
    (project / "compose.yaml").write_text(BROKEN)
    installing.commit_everything(project)
    variables = {**os.environ, **installing.offline(), "PRE_COMMIT_HOME": str(tmp_path / "home")}

    def pre_commit():
        command = [sys.executable, "-m", "pre_commit", "run", "--all-files"]
        return subprocess.run(
            command, cwd=project, env=variables, capture_output=True, text=True, timeout=300
        )

    failed = pre_commit()
    assert failed.returncode == 1 and "compose.yaml:13: fault" in failed.stdout, failed.stdout
    (project / "compose.yaml").write_text(SOUND)
    assert pre_commit().returncode == 0


@pytest.mark.parametrize("placeholder", ["{{ id }}", "${BROKER_ID}", "@ID@", "<%= id %>"])
def test_a_template_is_named_and_not_judged(run, placeholder):
    result = run({"server.properties": f"{MAPPED}node.id={placeholder}\n"}, "--each", ".")
    assert result.exit_code == 0 and "this is a template" in result.stdout
    assert "server.properties: Not read." in result.stdout


def test_a_properties_file_is_checked_in_the_container_that_a_script_starts(run):
    script = f"docker run -p 19092:9092 -v {MOUNTING['volumes'][0]} apache/kafka:4.1.0\n"
    result = run({"run.sh": script, "conf/server.properties": MAPPED}, "conf/server.properties")
    assert "crossed-listeners" not in result.stdout and "run.sh puts" in result.stdout
