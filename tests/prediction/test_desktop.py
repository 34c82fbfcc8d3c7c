"""Docker Desktop, by its documentation, and what is said when nobody has chosen it or Engine."""

import pytest

from listenerlab.check import check
from listenerlab.prediction.predict import predict
from listenerlab.readers.files import read_text
from prediction.projects import APP, compose, findings, kafka, outcome

NAME = "host.docker.internal"
THROUGH_THE_HOST = kafka("A://:9092", f"A://{NAME}:9092")
CLIENT = APP | {"environment": {"KAFKA_BROKERS": f"{NAME}:9092"}}
FIXED = {"default": {"ipam": {"config": [{"subnet": "10.5.0.0/24"}]}}}
AT_AN_ADDRESS = kafka(
    "A://:9092", "A://10.5.0.5:9092", networks={"default": {"ipv4_address": "10.5.0.5"}}
)
ON_LOOPBACK = THROUGH_THE_HOST | {"ports": ["127.0.0.1:9092:9092"]}
GATEWAY = APP | {"extra_hosts": [f"{NAME}:host-gateway"]}
ON_THE_HOSTS_NETWORK = kafka("A://:9092", "A://localhost:9092", ports=[], network_mode="host")


@pytest.mark.parametrize(
    ("text", "place", "bootstrap", "expected"),
    [
        (
            compose(kafka=THROUGH_THE_HOST, app=APP),
            "app",
            f"{NAME}:9092",
            ("bootstrap-unreachable", "ok", "cannot-tell"),
        ),
        (
            compose(kafka=THROUGH_THE_HOST),
            "host",
            "localhost:9092",
            ("advertised-unresolvable", "cannot-tell", "cannot-tell"),
        ),
        (
            compose(kafka=ON_LOOPBACK, app=GATEWAY),
            "app",
            f"{NAME}:9092",
            ("bootstrap-unreachable", "ok", "cannot-tell"),
        ),
        (
            compose(FIXED, kafka=AT_AN_ADDRESS),
            "host",
            "localhost:9092",
            ("ok", "advertised-unreachable", "ok"),
        ),
        (
            compose(kafka=ON_THE_HOSTS_NETWORK),
            "host",
            "localhost:9092",
            ("ok", "cannot-tell", "ok"),
        ),
        (
            compose(kafka=kafka(), app=APP),
            "app",
            f"{NAME}:9092",
            ("bootstrap-unreachable", "advertised-unreachable", "bootstrap-unreachable"),
        ),
    ],
)
def test_on_engine_on_desktop_and_on_either(text, place, bootstrap, expected):
    kinds = ("engine", "desktop", None)
    assert tuple(outcome(text, place, bootstrap, docker=each) for each in kinds) == expected
    trace = predict(read_text(text), place, bootstrap)
    assert "Docker Desktop" in " ".join([trace.verdict, *trace.advice])


@pytest.mark.parametrize(
    ("docker", "expected"),
    [("engine", "fault"), ("desktop", None), (None, "warning")],
)
def test_a_client_that_only_desktop_serves_is_a_fault_only_on_engine(docker, expected):
    report = check(read_text(compose(kafka=THROUGH_THE_HOST, app=CLIENT), docker=docker))
    own = [each for each in report.findings if each.service == "app"]
    assert [each.severity for each in own] == [expected] * bool(expected)
    assert report.exit_status == (expected == "fault")
    if not docker:
        assert own[0].message.startswith("This fails on Docker Engine")
        assert f"{NAME}:host-gateway" in own[0].fix.diff


def test_a_client_that_fails_on_both_is_a_fault():
    assert findings(compose(kafka=kafka(), app=CLIENT)) == [("fault", "client-fails", "app")]
