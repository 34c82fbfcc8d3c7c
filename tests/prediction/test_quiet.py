"""A fault breaks something that is in the input. All else is a warning, or can be silenced."""

import pytest

from listenerlab.check import check
from listenerlab.readers.files import read_text
from prediction.projects import APP, compose, findings, kafka

CLIENT = APP | {"environment": {"KAFKA_BROKERS": "kafka:29092"}}
WRONG = APP | {"environment": {"KAFKA_BROKERS": "kafka:9092"}}
THREE = "IN://:29092,OUT://:9092,MORE://:9094"
TWO = "IN://kafka:29092,OUT://localhost:9092"


@pytest.mark.parametrize(
    "broker",
    [
        kafka(THREE, TWO),
        kafka(THREE, f"{TWO},MORE://nowhere:9094", ports=["9092:9092", "9094:9094"]),
        kafka(THREE, f"{TWO},MORE://${{LAN_IP}}:9094", ports=["9092:9092", "9094:9094"]),
        kafka(advertised="IN://kafka:29092,OUT://192.168.1.20:9092"),
        kafka(ports=[]),
    ],
    ids=["left-over", "third", "unset", "some-machine", "unpublished"],
)
def test_a_listener_that_nobody_needs_is_a_warning_with_no_diff(broker):
    (finding,) = check(read_text(compose(kafka=broker, app=CLIENT))).findings
    assert (finding.severity, finding.code, finding.fix) == ("warning", "spare-listener", None)


def test_a_published_port_stands_for_a_client_on_the_host():
    text = compose(kafka=kafka(ports=["19092:9092"]), app=CLIENT)
    assert findings(text) == [("fault", "listener-unusable", "kafka")]


def test_a_listener_that_fails_a_client_is_reported_once():
    text = compose(kafka=kafka("OUT://:9092", "OUT://localhost:9092", ports=[]), app=WRONG)
    assert findings(text) == [("fault", "client-fails", "app")]


def test_a_client_that_shares_the_brokers_network_needs_no_published_port():
    app = {"network_mode": "service:kafka", "environment": {"KAFKA_BROKERS": "localhost:9092"}}
    broker = kafka("OUT://:9092", "OUT://localhost:9092", ports=[])
    assert findings(compose(kafka=broker, app=APP | app)) == []


@pytest.mark.parametrize(("image", "expected"), [("example/app", 1), ("postgres:17", 0)])
def test_a_service_that_waits_for_a_broker_it_cannot_use_is_named(image, expected):
    broker = kafka("OUT://:9092", "OUT://localhost:9092")
    text = compose(kafka=broker, worker={"image": image, "depends_on": ["kafka"]})
    assert findings(text) == [("warning", "no-way-in", "worker")] * expected


@pytest.mark.parametrize(
    ("old", "new", "left"),
    [
        ("kafka:9092\n", "kafka:9092  # listenerlab: ignore client-fails\n", ["other"]),
        (
            "      KAFKA_BROKERS",
            "      # listenerlab: ignore bad-id, client-fails\n      # why\n      KAFKA_BROKERS",
            ["other"],
        ),
        ("  app:", "  # listenerlab: ignore client-fails\n  app:", ["other"]),
        ("services:", "# listenerlab: ignore-file client-fails\nservices:", []),
        ("kafka:9092\n", "kafka:9092  # listenerlab: ignore bad-id\n", ["app", "other"]),
        ("  kafka:", "  kafka:  # listenerlab: ignore client-fails", ["app", "other"]),
    ],
)
def test_a_comment_silences_its_code_where_it_stands(old, new, left):
    other = APP | {"environment": {"KAFKA_BROKERS": "kafka:9092"}}
    report = check(read_text(compose(kafka=kafka(), app=WRONG, other=other).replace(old, new, 1)))
    assert [each.service for each in report.findings] == left
    assert report.exit_status == bool(left)
    assert any("Silenced" in each for each in report.assumptions) == (len(left) < 2)


def test_an_open_question_has_a_code_and_can_be_silenced():
    text = compose(kafka=kafka(image="example/ours"))
    (finding,) = check(read_text(text)).findings
    assert (finding.rule, finding.code) == ("unknown", "image-unknown")
    assert check(read_text(text), ignore=["image-unknown"]).exit_status == 0


def test_a_comment_with_a_wrong_code_is_named():
    text = "# listenerlab: ignore-file client-fail\n" + compose(kafka=kafka(), app=WRONG)
    assert findings(text) == [("fault", "client-fails", "app"), ("warning", "unused-input", "")]


def test_a_comment_inside_a_quoted_value_silences_nothing():
    app = APP | {
        "environment": WRONG["environment"] | {"A": "# listenerlab: ignore-file client-fails"}
    }
    assert findings(compose(kafka=kafka(), app=app)) == [("fault", "client-fails", "app")]


def test_a_link_is_a_dependency():
    broker = kafka("OUT://:9092", "OUT://localhost:9092")
    found = findings(compose(kafka=broker, app=APP | {"links": ["kafka:bus"]}))
    assert found == [("warning", "no-way-in", "app")]


@pytest.mark.parametrize(("port", "warnings"), [("29092:9092", 1), ("9999:9999", 0)])
def test_a_port_for_kafka_that_leads_to_no_listener_is_a_warning(port, warnings):
    broker = kafka("IN://:29092", "IN://kafka:29092", ports=[port])
    found = findings(compose(kafka=broker, app=CLIENT))
    assert found == [("warning", "useless-port", "kafka")] * warnings
