"""Docker Engine's finer rules, as its source has them."""

import pytest
import yaml

from agreement import stacks
from listenerlab import BadInput
from listenerlab.check import check
from listenerlab.prediction.predict import predict
from listenerlab.readers.files import read_file, read_text
from prediction.projects import ADDRESS, APP, compose, kafka, outcome

OK, UNSURE, CLOSED = "ok", "cannot-tell", "bootstrap-unreachable"


def advertising(host, **fields):
    return kafka(advertised=f"IN://{host}:29092,OUT://localhost:9092", **fields)


@pytest.mark.parametrize(
    ("mode", "key", "value"),
    [
        ("host", "networks", ["default"]),
        ("host", "links", ["kafka"]),
        ("service:kafka", "ports", ["80:80"]),
        ("service:kafka", "expose", ["80"]),
        ("service:kafka", "hostname", "app"),
        ("service:kafka", "extra_hosts", ["a:10.0.0.1"]),
        ("service:kafka", "dns", "10.0.0.1"),
        ("service:kafka", "links", ["kafka"]),
    ],
)
def test_what_a_network_mode_rules_out(mode, key, value):
    app = APP | {"network_mode": mode, key: value}
    with pytest.raises(BadInput, match=f"Docker refuses {key} with the network_mode of app"):
        read_text(compose(kafka=kafka(), app=app))
    assert read_text(compose(kafka=kafka(), app=app | {"profiles": ["off"]}))


def test_the_hosts_network_allows_ports_and_a_hostname():
    broker = advertising("localhost", network_mode="host", hostname="bus", networks=[])
    assert outcome(compose(kafka=broker), "host", "localhost:9092") == OK


@pytest.mark.parametrize(
    ("mode", "expected"), [("project_default", OK), ("elsewhere", CLOSED), ("$UNSET", OK)]
)
def test_a_network_mode_may_name_a_network(mode, expected):
    text = compose(kafka=kafka(), app=APP | {"network_mode": mode})
    assert outcome(text, "app", "kafka:29092") == expected


def test_a_network_mode_gives_no_service_name():
    broker = advertising("bus", network_mode="project_default", container_name="bus")
    text = compose(kafka=broker, app=APP)
    assert outcome(text, "app", "bus:29092") == OK
    assert outcome(text, "app", "kafka:29092") == CLOSED


@pytest.mark.parametrize(
    ("a", "b", "priority", "first"),
    [
        ({}, {}, {}, "a"),
        ({"name": "z"}, {}, {}, "b"),
        ({}, {"external": True}, {}, "b"),
        ({}, {"external": {"name": "z"}}, {}, "a"),
        ({"internal": "yes"}, {}, {}, "b"),
        ({}, {}, {"gw_priority": 1}, "b"),
        ({}, {}, {"priority": 1}, "a"),
    ],
)
def test_which_network_published_ports_lead_to(a, b, priority, first):
    text = compose({"a": a, "b": b}, kafka=kafka(networks={"a": None, "b": priority}))
    assert next(iter(read_text(text).services["kafka"].networks)) == first


def test_an_external_network_keeps_its_own_name():
    broker = advertising("kafka.outer", networks=["outer"])
    text = compose({"outer": {"external": True}}, kafka=broker, app=APP | {"networks": ["outer"]})
    assert outcome(text, "app", "kafka:29092") == OK


def test_the_project_is_named_after_its_folder(tmp_path, monkeypatch):
    below = tmp_path / "_My Café" / "below"
    below.mkdir(parents=True)
    (below.parent / "compose.yaml").write_text(compose(kafka=kafka()))
    monkeypatch.chdir(below)
    attachment = read_file("..", environ={}).services["kafka"].networks["default"]
    assert "mycaf-kafka-1" in attachment.names


def test_only_the_container_itself_knows_its_domainname():
    text = compose(kafka=advertising("bus.test", hostname="bus", domainname="test"), app=APP)
    assert outcome(text, "kafka", "bus.test:29092") == OK
    assert outcome(text, "app", "bus:29092") == "advertised-unresolvable"


def test_only_the_container_itself_knows_the_first_label_of_its_hostname():
    text = compose(kafka=advertising("bus", hostname="bus.test"), app=APP)
    assert outcome(text, "kafka", "bus:29092") == OK
    assert outcome(text, "app", "bus.test:29092") == "advertised-unresolvable"


@pytest.mark.parametrize(
    ("host", "expected"), [("", OK), ("project-kafka-1", OK), ("kafka", "advertised-unresolvable")]
)
def test_a_link_on_the_default_bridge_brings_the_containers_own_names(host, expected):
    app = APP | {"network_mode": "bridge", "links": ["kafka:bus"]}
    text = compose(kafka=advertising(host, network_mode="bridge"), app=app)
    assert outcome(text, "app", "bus:29092") == expected


@pytest.mark.parametrize(
    ("ip", "dialled", "expected"),
    [
        ("[::]", "127.0.0.1", CLOSED),
        ("[::]", "[::1]", OK),
        ("0.0.0.0", "127.0.0.1", OK),
        ("0.0.0.0", "[::1]", CLOSED),
    ],
)
def test_a_wildcard_publishes_one_ip_version(ip, dialled, expected):
    text = compose(kafka=kafka(ports=[f"{ip}:9092:9092"]))
    assert outcome(text, "host", f"{dialled}:9092") == expected


@pytest.mark.parametrize(("ip", "starts"), [("[::]:", True), ("127.0.0.1:", False), ("", False)])
def test_two_services_may_publish_a_port_for_an_ip_version_each(ip, starts):
    app = APP | {"ports": [f"{ip}9092:80"]}
    text = compose(kafka=kafka(ports=["0.0.0.0:9092:9092"]), app=app)
    assert check(read_text(text)).nodes[0].starts is starts


@pytest.mark.parametrize("port", ["9093-9092:9092", "9092:9092/http"])
def test_ports_that_compose_refuses(port):
    with pytest.raises(BadInput, match="not a port mapping"):
        read_text(compose(kafka=kafka(ports=[port])))


@pytest.mark.parametrize("port", ["9092:9092/", "9092:9092/TCP"])
def test_ports_that_compose_takes(port):
    assert outcome(compose(kafka=kafka(ports=[port])), "host", "localhost:9092") == OK


def test_an_internal_network_is_not_cut_off_from_its_gateway():
    networks = {"a": {"internal": True, "ipam": {"config": [{"subnet": "10.5.0.0/24"}]}}}
    broker = advertising("10.5.0.1", network_mode="host")
    text = compose(networks, kafka=broker, app=APP | {"networks": ["a"]})
    assert outcome(text, "app", "10.5.0.1:29092") == UNSURE
    assert outcome(text, "app", "172.17.0.1:29092") == CLOSED


def test_azures_private_names_are_not_public():
    broker = kafka(advertised="IN://kafka:29092,OUT://vm.internal.cloudapp.net:9092")
    assert outcome(compose(kafka=broker), "remote", f"{ADDRESS}:9092") == "advertised-unresolvable"


def test_a_fix_defines_a_name_in_the_service_that_owns_the_network():
    name = "host.docker.internal"
    sharer = APP | {"network_mode": "service:owner"}
    text = compose(app=sharer, kafka=advertising(name, network_mode="host"), owner=dict(APP))
    (finding,) = check(
        read_text(text, docker="engine"), "app", f"{ADDRESS}:29092", host_address=ADDRESS
    ).findings
    line = text.split("\n").index("  owner:") + 1
    assert f"@@ -{line},0 " in finding.fix.diff
    assert f"{name}:host-gateway" in finding.fix.diff


def test_a_name_on_two_networks_may_miss_a_port_that_is_bound_on_one():
    deployment = read_text(yaml.safe_dump(stacks.generate(15)))
    assert predict(deployment, "service:k1", "k1:9105").outcome == "cannot-tell"
