"""Which names and ports make doctor speak of Services. test_from_pod.py has a real cluster."""

import re

import pytest

from listenerlab.diagnosis.diagnose import diagnose
from listenerlab.diagnosis.kubernetes import is_cluster_name
from listenerlab.diagnosis.observation import Observation
from listenerlab.kafka.bootstrap import parse_bootstrap
from listenerlab.kafka.client import ClientSettings
from listenerlab.trace import AdvertisedBroker, Cause, Metadata, Stage, Step

DOCKER = re.compile(r"Docker|Compose|container|publishe[sd]")
FULL = "kafka-0.kafka.streams.svc.cluster.local:9092"
POD = "pod:shop/orders-0"
SILENCES = [Cause.UNKNOWN_NAME, Cause.SLOW_DNS, Cause.REFUSED, Cause.DROPPED, Cause.HUNG_UP]


def advice(place, bootstrap, cause, *advertised):
    """The advice if each advertised address ends so, or the bootstrap address if there is none."""
    (first,) = parse_bootstrap(bootstrap)
    brokers = [AdvertisedBroker(n, parse_bootstrap(each)[0]) for n, each in enumerate(advertised)]
    seen = [Observation(b.address, b.id).ended(Stage.CONNECT, cause, "why") for b in brokers]
    entry = Observation(first, None).ended(Stage.CONNECT, cause, "why")
    if brokers:
        steps = (Step(Stage.METADATA, first, True, ""),)
        entry = Observation(first, None, steps, metadata=Metadata(tuple(brokers)))
    return " ".join(diagnose(place, bootstrap, ClientSettings(), [entry, *seen]).advice)


@pytest.mark.parametrize(
    "host",
    [
        "kafka.streams.svc",
        "kafka.streams.svc.cluster.local",
        "kafka.streams.svc.corp.example",
        "10-244-0-7.streams.pod.cluster.local",
        "kafka-0.kafka",
        "kafka-0.kafka.streams",
        "my-cluster-kafka-2.my-cluster-kafka-brokers.streams",
        "broker-1.kafka-headless.streams",
        "kafka-5d8f7c9b6-x2x7z",
    ],
)
def test_a_name_of_kubernetes(host):
    assert is_cluster_name(host)


@pytest.mark.parametrize(
    "host",
    [
        "kafka",
        "kafka-1",
        "kafka-1.test",
        "broker-1.internal",
        "kafka-0.example.com",
        "kafka-0.kafka.io",
        "kafka.svc.example.com",
        "shop-kafka-1.shop_default",
        "ip-10-0-0-1.ec2.internal",
        "b-1.orders.abc123.c2.kafka.eu-west-1.amazonaws.com",
        "10.96.0.1",
    ],
)
def test_any_other_name(host):
    assert not is_cluster_name(host)


@pytest.mark.parametrize("cause", SILENCES)
@pytest.mark.parametrize("place", ["here", "container:app", POD])
@pytest.mark.parametrize("address", [FULL, "kafka-0.kafka:9092", "KAFKA.Streams.SVC.:9092"])
def test_on_such_a_name_it_never_speaks_of_docker(address, place, cause):
    for said in (advice(place, address, cause), advice(place, "192.0.2.1:9092", cause, address)):
        assert re.search("Service|cluster's DNS", said) and not DOCKER.search(said), said


@pytest.mark.parametrize(
    ("place", "bootstrap", "cause", "advertised", "words"),
    [
        ("here", "192.0.2.1:31000", Cause.REFUSED, [], "a Service has this nodePort"),
        ("here", "localhost:32767", Cause.REFUSED, [], "a Service has this nodePort"),
        ("here", "192.0.2.1:31000", Cause.DROPPED, ["10.244.0.7:9092"], "routed only inside"),
        ("here", "localhost:9092", Cause.UNKNOWN_NAME, [FULL], "only the bootstrap connection"),
        ("here", "192.0.2.1:31000", Cause.OTHER_BROKER, ["a.test:9092"] * 2, "only for bootstrap"),
        (POD, "kafka:9092", Cause.OTHER_BROKER, ["kafka:9092"] * 2, "only for bootstrap"),
        (POD, "kafka:9092", Cause.UNKNOWN_NAME, [], "kafka.NAMESPACE.svc.cluster.local"),
        (POD, "kafka:9092", Cause.UNKNOWN_NAME, ["kafka-5d8f7c9b6-x2x7z:9092"], "broker's pod"),
        (POD, "kafka.streams:9092", Cause.UNKNOWN_NAME, ["kafka:9092"], "each one's full name"),
        (POD, "kafka:9092", Cause.REFUSED, ["localhost:9092"], "localhost is that pod"),
        (POD, "kafka.example.com:9092", Cause.UNKNOWN_NAME, [], "asks the cluster's DNS"),
    ],
)
def test_each_situation_has_its_advice(place, bootstrap, cause, advertised, words):
    said = advice(place, bootstrap, cause, *advertised)
    assert words in said and not DOCKER.search(said), said


@pytest.mark.parametrize("cause", SILENCES)
@pytest.mark.parametrize("address", ["kafka:29092", "localhost:32768", "kafka-1.test:9092"])
def test_without_a_sign_of_kubernetes_it_does_not_speak_of_it(address, cause):
    for said in (advice("here", address, cause), advice("here", "kafka:9092", cause, address)):
        assert said and not re.search("Service|kubectl|Kubernetes", said), said


def test_brokers_outside_the_cluster_are_not_told_to_use_services():
    said = advice(POD, "kafka.example.com:9092", Cause.DROPPED, "b-1.example.com:9092")
    assert "security groups" in said and "Service" not in said
