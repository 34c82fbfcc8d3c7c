"""Rules of the versions that tests/agreement cannot run. These were read from Kafka's source."""

import pytest

from listenerlab.check import check
from listenerlab.readers.files import read_text
from prediction.projects import compose, kafka

ADVERTISES_CONTROLLER = {"ADVERTISED_LISTENERS": "IN://kafka:29092,RAFT://kafka:9093"}
CONTROLLER_ON_WILDCARD = {"LISTENERS": "IN://:29092,OUT://:9092,RAFT://0.0.0.0:9093"}
TRAILING_COMMA = {"ADVERTISED_LISTENERS": "IN://kafka:29092,OUT://localhost:9092,"}
DUAL_STACK = {"LISTENERS": "IN://127.0.0.1:9092,OUT://[::1]:9092,RAFT://:9093"}


@pytest.mark.parametrize(
    ("env", "rule", "refused_by", "accepted_by"),
    [
        (ADVERTISES_CONTROLLER, "controller-advertised", "3.8.1", "3.9.0"),
        (CONTROLLER_ON_WILDCARD, "advertises-wildcard", "3.9.0", "3.8.1"),
        (CONTROLLER_ON_WILDCARD, "advertises-wildcard", "3.9.0", "3.9"),
        (TRAILING_COMMA, "empty-entry", "4.2.0", "4.1.1"),
        (DUAL_STACK, "repeated-port", "3.5.2", "3.6.0"),
    ],
)
def test_a_rule_depends_on_the_version(env, rule, refused_by, accepted_by):
    text = compose(kafka=kafka(env=env))
    assert check(read_text(text, kafka_version=refused_by)).findings[0].rule == rule
    assert check(read_text(text, kafka_version=accepted_by)).nodes[0].starts


def test_with_no_version_the_newest_that_accepts_the_file_is_taken_and_named():
    report = check(read_text("zookeeper.connect=localhost:2181\n"))
    assert (report.nodes[0].starts, report.nodes[0].version) == (True, "3.9.2")
    assert any("Kafka 3.9" in note for note in report.assumptions)
    report = check(read_text("zookeeper.connect=localhost:2181\n", kafka_version="4.0"))
    assert "ZooKeeper mode was removed" in report.findings[0].message
