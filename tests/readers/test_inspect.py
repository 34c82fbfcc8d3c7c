"""The output of `docker inspect`. tests/agreement/test_inputs.py reads that of a real engine."""

import json

import pytest

from listenerlab.check import check
from listenerlab.errors import BadInput
from listenerlab.readers.files import read_text
from prediction.projects import APP, findings, kafka, outcome

WRONG = APP | {"environment": {"KAFKA_BROKERS": "kafka:9092"}}


def container(service, written, ip, status="running"):
    ports = [each.split(":") for each in written.get("ports", ())]
    bindings = {
        f"{inner}/tcp": [{"HostIp": ip, "HostPort": outer} for ip in ("0.0.0.0", "::")]
        for outer, inner in ports
    }
    network = {"Aliases": [service], "IPAddress": ip, "IPPrefixLen": 16, "Gateway": "172.18.0.1"}
    is_kafka = "kafka" in written["image"]
    return {
        "Id": ip.replace(".", "") * 9,
        "State": {"Status": status},
        "Name": f"/shop-{service}-1",
        "HostConfig": {"NetworkMode": "shop_default", "PortBindings": bindings, "Links": None},
        "Config": {
            "Hostname": (ip.replace(".", "") * 9)[:12],
            "Image": written["image"],
            "Env": [f"{k}={v}" for k, v in written.get("environment", {}).items()],
            "Entrypoint": ["/__cacert_entrypoint.sh"] if is_kafka else None,
            "Cmd": ["/etc/kafka/docker/run"] if is_kafka else None,
        },
        "NetworkSettings": {"Ports": bindings, "Networks": {"shop_default": network}},
    }


BOTH = [container("kafka", kafka(), "172.18.0.2"), container("app", WRONG, "172.18.0.3")]


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(BOTH, indent=4),
        "\n".join(map(json.dumps, BOTH)),
        "\n".join(json.dumps([each], indent=4) for each in BOTH),
    ],
    ids=["list", "lines", "two-commands"],
)
def test_a_running_client_is_tried_and_the_fix_is_no_diff(text):
    (finding,) = check(read_text(text, "stdin")).findings
    assert (finding.code, finding.service, finding.fix) == ("client-fails", "shop-app-1", None)
    assert "Bootstrap at kafka:29092" in finding.remedy


@pytest.mark.parametrize("place", ["service:shop-app-1", "service:app"])
def test_a_container_is_known_by_its_name_and_its_service_and_has_its_real_address(place):
    assert outcome(json.dumps(BOTH), place, "172.18.0.2:29092") == "ok"


def test_a_zookeeper_that_was_not_inspected_is_taken_to_be_there():
    settings = {
        "KAFKA_ZOOKEEPER_CONNECT": "zk:2181",
        "KAFKA_ADVERTISED_LISTENERS": "PLAINTEXT://kafka:9092",
    }
    broker = container(
        "kafka", {"image": "apache/kafka:3.9.1", "environment": settings}, "172.18.0.2"
    )
    assert check(read_text(json.dumps([broker]))).exit_status == 0


@pytest.mark.parametrize(
    ("broker", "code"),
    [(kafka(), "not-running"), (kafka(advertised="IN://0.0.0.0:29092"), "advertises-wildcard")],
)
def test_a_broker_that_has_exited_is_a_fault_with_its_reason_if_we_know_it(broker, code):
    text = json.dumps([container("kafka", broker, "", "exited")])
    assert findings(text) == [("fault", code, "shop-kafka-1")]


def test_an_old_broker_beside_a_running_one_is_left_out_and_named():
    report = check(read_text(json.dumps([BOTH[0], container("old", kafka(), "", "exited")])))
    assert report.findings == () and "shop-old-1" in " ".join(report.assumptions)


@pytest.mark.parametrize("text", ["[]\n", '[{"Name": "bridge", "Id": "ab", "Driver": "bridge"}]'])
def test_anything_but_containers_is_refused(text):
    with pytest.raises(BadInput, match="describes no container"):
        read_text(text, "stdin")
