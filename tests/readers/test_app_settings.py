"""An application's own files, given with --client, and what overrides them."""

import pytest

from listenerlab.check import check
from listenerlab.errors import BadInput
from listenerlab.readers.files import read_file, read_text
from prediction.projects import APP, compose, kafka
from readers.test_clients import TLS, variables


def with_file(name, text, broker=None, place="service:app", **environment):
    project = compose(kafka=broker or kafka(), app=variables(**environment))
    return check(read_text(project, files={name: text}, clients=[f"{place}={name}"]))


PROFILES = """
spring.kafka.bootstrap-servers: localhost:9092
---
spring:
  config: {activate: {on-profile: docker}}
  kafka: {bootstrap-servers: ["kafka:29092"]}
"""
SPRING = "spring.kafka.bootstrap-servers"


@pytest.mark.parametrize(
    ("name", "text", "environment", "tried", "unused"),
    [
        ("client.properties", "bootstrap.servers=kafka:9092", {}, ["kafka:9092"], 0),
        ("a.properties", f"{SPRING}=${{BUS:localhost}}:29092", {}, ["localhost:29092"], 0),
        (
            "a.properties",
            f"{SPRING}=${{BUS:localhost}}:29092",
            {"BUS": "kafka"},
            ["kafka:29092"],
            0,
        ),
        (
            "a.properties",
            f"{SPRING}=localhost:9092",
            {"SPRING_KAFKA_BOOTSTRAP_SERVERS": "kafka:29092"},
            ["kafka:29092"],
            1,
        ),
        ("a.properties", "spring.kafka.consumer.group-id=g", {}, ["localhost:9092"], 0),
        (
            "a.properties",
            "%prod.kafka.bootstrap.servers=kafka:29092\nkafka.bootstrap.servers=a:1",
            {},
            ["kafka:29092"],
            0,
        ),
        ("a.yml", PROFILES, {}, ["localhost:9092"], 1),
        ("a.yml", PROFILES, {"SPRING_PROFILES_ACTIVE": "docker"}, ["kafka:29092"], 0),
        (
            "a.json",
            '{"config": {"history.kafka.bootstrap.servers": "kafka:9092"}}',
            {},
            ["kafka:9092"],
            0,
        ),
        ("a.env", "BROKERS=kafka:29092", {}, ["kafka:29092"], 0),
        ("a.yml", "server: {port: 8080}", {}, [], 1),
    ],
    ids=range(11),
)
def test_an_applications_file_is_read_as_the_application_reads_it(
    name, text, environment, tried, unused
):
    report = with_file(name, text, **environment)
    assert [each.bootstrap for each in report.clients] == tried
    assert [each.file for each in report.findings if each.code == "unused-input"] == [name] * unused


def test_a_fault_is_blamed_and_fixed_in_the_applications_file():
    (finding,) = with_file(
        "a.yml", "spring:\n  kafka:\n    bootstrap-servers: kafka:9092\n"
    ).findings
    assert (finding.service, finding.file, finding.line) == ("app", "a.yml", 3)
    assert finding.fix.diff.endswith("+    bootstrap-servers: kafka:29092\n")


@pytest.mark.parametrize(
    ("more", "expected"), [("", "protocol-mismatch"), ("security.protocol=SSL", "ok")]
)
def test_a_file_speaks_plaintext_unless_it_says_otherwise(more, expected):
    report = with_file("c.properties", f"bootstrap.servers=localhost:9092\n{more}", TLS, "host")
    assert [each.outcome for each in report.clients] == [expected]


def test_an_applications_file_is_never_merged_as_if_it_were_compose(tmp_path):
    (tmp_path / "compose.yaml").write_text(compose(kafka=kafka()))
    (tmp_path / "a.yml").write_text("server:\n  port: 8080\n")
    with pytest.raises(BadInput, match="--client"):
        read_file(tmp_path / "compose.yaml", tmp_path / "a.yml")


@pytest.mark.parametrize(
    "app",
    [
        variables(SPRING_APPLICATION_JSON=f'{{"{SPRING}": "kafka:29092"}}'),
        variables(JAVA_TOOL_OPTIONS=f"-Xmx1g -D{SPRING}=kafka:29092"),
        APP | {"command": f"--{SPRING}=kafka:29092"},
        variables(JAVA_OPTS="-Dspring.profiles.active=docker"),
        APP | {"command": ["java", "-jar", "app.jar", "--spring.profiles.active=docker"]},
        variables(SPRING_PROFILES_ACTIVE="live", SPRING_PROFILES_GROUP_LIVE="metrics,docker"),
        variables(SPRING_PROFILES_INCLUDE="docker"),
        variables(SPRING_PROFILES_ACTIVE="beside"),
    ],
    ids=range(8),
)
def test_springs_default_for_the_host_is_no_fault_where_something_overrides_it(app):
    files = {"application.yml": PROFILES, "application-beside.properties": f"{SPRING}=kafka:29092"}
    text, given = compose(kafka=kafka(), app=app), ["service:app=application.yml"]
    report = check(read_text(text, files=files, clients=given))
    assert [(each.bootstrap, each.outcome) for each in report.clients] == [("kafka:29092", "ok")]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.yml", f"version: @project.version@\n{SPRING}: kafka:9092\n"),
        (
            "a.json",
            '{"Url": "http://a", // note\n/* and\nmore */ "BootstrapServers": "kafka:9092"}',
        ),
        ("a.yml", "spring.cloud.stream.kafka.binder.brokers: kafka\n"),
    ],
    ids=["a Maven token", "comments in JSON", "no port"],
)
def test_what_the_applications_own_reader_accepts_is_accepted(name, text):
    assert [each.bootstrap for each in with_file(name, text).clients] == ["kafka:9092"]
