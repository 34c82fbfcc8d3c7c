"""`explain` speaks of Services when the address is a name inside Kubernetes, and only then."""

import pytest

from explain.lines import librdkafka, refused
from listenerlab.catalogue import reported as words
from listenerlab.explain import explain

FULL = "kafka-0.brokers.streams.svc.cluster.local"


def unresolved(host, node=0):
    said = f"Failed to resolve '{host}:9092': Name or service not known"
    return librdkafka(f"{host}:9092/{node}", said)


@pytest.mark.parametrize("host", [FULL, f"{FULL}.", "shop-kafka-0.shop-kafka-brokers.shop.svc"])
def test_an_advertised_name_of_the_cluster(host):
    found = explain(unresolved(host))
    assert found.outcome == "advertised-unresolvable"
    assert found.likely_cause == words.ADVERTISES_CLUSTER_NAME
    assert found.trace.advice == (words.FROM_OUTSIDE_THE_CLUSTER, words.CHECK_THE_PODS_NAME)
    assert "--from pod:" in found.confirm_note


@pytest.mark.parametrize("host", ["kafka-0.brokers", "kafka-12.kafka-headless"])
def test_a_name_that_lacks_its_namespace(host):
    found = explain(unresolved(host))
    assert found.likely_cause == words.ADVERTISES_SHORT_NAME
    assert found.trace.advice[0] == words.ADVERTISE_THE_FULL_NAME


def test_a_bootstrap_name_is_not_blamed_on_the_brokers():
    found = explain(unresolved("kafka.streams.svc", "bootstrap"))
    assert found.outcome == "bootstrap-unreachable"
    assert found.trace.advice == (words.CHECK_THE_SERVICES_NAME,)


def test_a_service_that_refuses():
    found = explain(refused(-1, "kafka.streams.svc.cluster.local/10.96.0.7:9092"))
    assert found.trace.advice == (words.CHECK_THE_SERVICE,)


def test_a_broker_that_cannot_reach_another_is_not_sent_outside():
    said = refused(0, f"{FULL}/10.244.0.5:9093").partition("] ")[2]
    found = explain(f"2026-03-01 10:00:00,000 WARN [RaftManager id=1] {said}")
    assert found.trace.advice == (words.CHECK_THE_PEER, words.CHECK_THE_SERVICE)


@pytest.mark.parametrize("host", ["kafka-0.internal", "kafka.svc.example.test", "brokers", "svc"])
def test_other_names_get_no_word_of_kubernetes(host):
    said = explain(unresolved(host)).to_json()
    assert "advertised-unresolvable" in said and "Kubernetes" not in said and "pod" not in said


@pytest.mark.parametrize(("setting", "may_be_a_link"), [("port", True), ("advertised.port", False)])
def test_confluents_refusal_of_a_port(setting, may_be_a_link):
    found = explain(f"{setting} is deprecated. Please use KAFKA_ADVERTISED_LISTENERS instead.\n")
    assert found.outcome == "broker-wont-start"
    assert ("enableServiceLinks" in found.trace.advice[0]) == may_be_a_link
