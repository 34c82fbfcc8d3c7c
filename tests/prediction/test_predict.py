import pytest

from listenerlab import BadInput, Trace
from listenerlab.prediction.predict import predict
from listenerlab.readers.files import read_text
from prediction.projects import ADDRESS, APP, cluster, compose, kafka, outcome

OK, UNSURE, DOWN = "ok", "cannot-tell", "broker-wont-start"
CLOSED, MISMATCH = "bootstrap-unreachable", "protocol-mismatch"
UNREACHABLE, UNRESOLVABLE = "advertised-unreachable", "advertised-unresolvable"
GATEWAY = {"extra_hosts": ["host.docker.internal:host-gateway"]}


@pytest.mark.parametrize(
    ("place", "bootstrap", "expected"),
    [
        ("host", "localhost:9092", OK),
        ("host", "kafka:29092", CLOSED),
        ("host", "localhost:29092", CLOSED),
        ("host", "localhost:1, localhost:9092", OK),
        ("remote", f"{ADDRESS}:9092", UNREACHABLE),
        ("remote", "localhost:9092", CLOSED),
        ("service:app", "KAFKA:29092", OK),
        ("service:app", "kafka:9092", UNREACHABLE),
        ("service:app", "kafka:9093", MISMATCH),
        ("service:app", "localhost:9092", CLOSED),
        ("service:app", "host.docker.internal:9092", CLOSED),
        ("service:kafka", "localhost:9092", OK),
    ],
)
def test_the_usual_two_listeners(place, bootstrap, expected):
    assert outcome(compose(kafka=kafka(), app=APP), place, bootstrap) == expected


@pytest.mark.parametrize(
    ("advertised", "from_host", "from_remote", "from_app"),
    [
        (ADDRESS, OK, OK, OK),
        ("127.0.0.1", OK, UNREACHABLE, UNREACHABLE),
        ("kafka", UNRESOLVABLE, UNRESOLVABLE, OK),
        ("", UNRESOLVABLE, UNRESOLVABLE, OK),
        ("kafak", UNRESOLVABLE, UNRESOLVABLE, UNRESOLVABLE),
        ("host.docker.internal", UNRESOLVABLE, UNRESOLVABLE, OK),
        ("172.17.0.1", OK, UNREACHABLE, OK),
        ("10.1.2.3", UNSURE, UNREACHABLE, UNSURE),
        ("kafka.example.com", UNSURE, UNSURE, UNSURE),
        ("${UNSET}", UNSURE, UNSURE, UNSURE),
        ("${UNSET:-localhost}", OK, UNREACHABLE, UNREACHABLE),
    ],
)
def test_what_an_advertised_host_means_from_each_place(
    advertised, from_host, from_remote, from_app
):
    text = compose(
        kafka=kafka(advertised=f"IN://kafka:29092,OUT://{advertised}:9092"), app=APP | GATEWAY
    )
    assert outcome(text, "host", "localhost:9092") == from_host
    assert outcome(text, "remote", f"{ADDRESS}:9092") == from_remote
    assert outcome(text, "app", "kafka:9092") == from_app
    assert outcome(text, "app", "kafka:29092") == OK


@pytest.mark.parametrize(
    ("port", "from_host", "from_remote"),
    [
        ("127.0.0.1:9092:9092", OK, CLOSED),
        (f"{ADDRESS}:9092:9092", CLOSED, UNREACHABLE),
        ("9090-9095:9090-9095", OK, UNREACHABLE),
        ("9092-9094:9092", UNSURE, UNREACHABLE),
        (9092, CLOSED, CLOSED),
        ("9092:9092/udp", CLOSED, CLOSED),
        ("9092:29092", UNRESOLVABLE, UNRESOLVABLE),
        ("9092:9093", MISMATCH, MISMATCH),
        ("9092:9999", CLOSED, CLOSED),
        ("${PORT}:9092", UNSURE, UNSURE),
        ({"target": 9092, "published": 9092, "host_ip": "127.0.0.1"}, OK, CLOSED),
        ({"target": 9092}, CLOSED, CLOSED),
    ],
)
def test_published_ports(port, from_host, from_remote):
    text = compose(kafka=kafka(ports=[port]))
    assert outcome(text, "host", "localhost:9092") == from_host
    assert outcome(text, "remote", f"{ADDRESS}:9092") == from_remote


@pytest.mark.parametrize(
    ("bound", "expected"),
    [
        ("kafka", OK),
        ("localhost", CLOSED),
        (ADDRESS, DOWN),
        ("app", DOWN),
        ("nobody", DOWN),
        ("172.18.0.2", UNSURE),
        ("${UNSET}", UNSURE),
    ],
)
def test_what_a_container_can_bind(bound, expected):
    text = compose(kafka=kafka(f"IN://:29092,OUT://{bound}:9092"), app=APP)
    assert outcome(text, "host", "localhost:9092") == expected


@pytest.mark.parametrize(
    ("broker", "app", "bootstrap", "expected"),
    [
        ({"networks": ["a"]}, {"networks": ["b"]}, "kafka:29092", CLOSED),
        ({"networks": ["a"]}, {}, "kafka:29092", CLOSED),
        ({"networks": ["a", "b"]}, {"networks": ["b"]}, "kafka:29092", OK),
        ({"networks": {"a": {"aliases": ["bus"]}}}, {"networks": ["a"]}, "bus:29092", OK),
        (
            {"networks": {"a": {"aliases": ["bus"]}, "b": None}},
            {"networks": ["b"]},
            "bus:29092",
            CLOSED,
        ),
        ({"container_name": "bus"}, {}, "bus:29092", OK),
        ({"hostname": "bus"}, {}, "bus:29092", OK),
        ({}, {"links": ["kafka:bus"]}, "bus:29092", OK),
        ({}, {"network_mode": "service:kafka"}, "localhost:9092", OK),
        ({}, {"network_mode": "host"}, "localhost:9092", OK),
        ({}, {"network_mode": "host"}, "kafka:29092", CLOSED),
        ({}, {"network_mode": "none"}, "kafka:29092", CLOSED),
        ({}, {"extra_hosts": {"kafka": "127.0.0.1"}}, "kafka:29092", CLOSED),
        ({"network_mode": "bridge"}, {"network_mode": "bridge"}, "kafka:29092", CLOSED),
        (
            {"network_mode": "bridge"},
            {"network_mode": "bridge", "links": ["kafka"]},
            "kafka:29092",
            OK,
        ),
        ({"network_mode": "host"}, GATEWAY, "host.docker.internal:9092", UNREACHABLE),
        ({}, {"networks": ["outer"]}, "other:29092", UNSURE),
    ],
)
def test_networks_and_names(broker, app, bootstrap, expected):
    networks = {"a": None, "b": None, "outer": {"external": True}}
    assert (
        outcome(compose(networks, kafka=kafka(**broker), app=APP | app), "app", bootstrap)
        == expected
    )


def test_a_broker_that_binds_its_own_name_on_two_networks_is_on_one_of_them():
    broker = kafka("IN://kafka:29092,OUT://:9092", networks=["a", "b"])
    text = compose({"a": None, "b": None}, kafka=broker, app=APP | {"networks": ["b"]})
    assert outcome(text, "app", "kafka:29092") == UNSURE
    assert outcome(text, "host", "localhost:9092") == OK


def test_an_internal_network_publishes_nothing():
    text = compose({"a": {"internal": True}}, kafka=kafka(networks=["a"]))
    assert outcome(text, "host", "localhost:9092") == CLOSED


@pytest.mark.parametrize(
    ("middle", "expected"),
    [
        ({"image": "listenerlab", "command": "forward 9092=kafka:9092"}, OK),
        ({"image": "listenerlab", "command": "forward 9092=middle:9092"}, UNREACHABLE),
        ({"image": "haproxy:lts"}, UNSURE),
        (APP, UNSURE),
        ({"image": "debian", "command": "sleep infinity"}, UNREACHABLE),
        ({"image": "confluentinc/cp-schema-registry"}, UNREACHABLE),
    ],
)
def test_an_advertised_address_that_leads_to_another_service(middle, expected):
    text = compose(
        kafka=kafka(advertised="IN://kafka:29092,OUT://middle:9092"), app=APP, middle=middle
    )
    assert outcome(text, "app", "kafka:9092") == expected


@pytest.mark.parametrize(
    ("listener", "client", "expected"),
    [
        ("SSL", "PLAINTEXT", MISMATCH),
        ("SASL_SSL", "PLAINTEXT", MISMATCH),
        ("SASL_PLAINTEXT", "PLAINTEXT", "auth-required"),
        ("SASL_SSL", "SSL", "auth-required"),
        ("PLAINTEXT", "SSL", MISMATCH),
        ("SSL", "ssl", OK),
    ],
)
def test_security_protocols(listener, client, expected):
    env = {"LISTENER_SECURITY_PROTOCOL_MAP": f"IN:PLAINTEXT,OUT:{listener},RAFT:PLAINTEXT"}
    assert outcome(compose(kafka=kafka(env=env)), "host", "localhost:9092", client) == expected


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({}, OK),
        ({"ADVERTISED_LISTENERS": "IN://k3:29092,OUT://127.0.0.1:9101"}, "wrong-broker"),
        ({"ADVERTISED_LISTENERS": "IN://k3:29092"}, "listener-missing"),
        ({"ADVERTISED_LISTENERS": "IN://k3:29092,OUT://localhost:9999"}, UNREACHABLE),
        ({"NODE_ID": "2"}, DOWN),
        ({"CONTROLLER_QUORUM_VOTERS": "1@k1:9093,2@k2:9099,3@k3:9093"}, UNSURE),
    ],
)
def test_one_broker_of_three_differs(change, expected):
    services = cluster(3)
    services["k3"]["environment"] |= {f"KAFKA_{key}": value for key, value in change.items()}
    assert outcome(compose(**services), "host", "localhost:9101") == expected


@pytest.mark.parametrize(
    "voters",
    [
        "1@localhost:9093,2@localhost:9093,3@localhost:9093",
        "1@k1:29092,2@k2:29092,3@k3:29092",
        "1@a:9093,2@b:9093,3@c:9093",
    ],
)
def test_voters_that_lead_nowhere_elect_nobody(voters):
    services = cluster(3)
    for service in services.values():
        service["environment"]["KAFKA_CONTROLLER_QUORUM_VOTERS"] = voters
    assert outcome(compose(**services), "host", "localhost:9101") == DOWN


def test_two_clusters_in_one_file_are_kept_apart():
    other = kafka(advertised="IN://other:29092,OUT://localhost:9092", ports=["9192:9092"])
    text = compose(kafka=kafka(), other=other, broken=kafka(env={"NODE_ID": "x"}, ports=[]))
    assert outcome(text, "host", "localhost:9092") == OK
    assert outcome(text, "host", "localhost:9192") == "wrong-broker"
    assert outcome(text, "kafka", "kafka:29092,other:29092") == "wrong-broker"


def test_a_port_that_two_services_publish_stops_the_broker():
    assert (
        outcome(compose(app=APP | {"ports": ["9092:80"]}, kafka=kafka()), "host", "localhost:9092")
        == DOWN
    )


@pytest.mark.parametrize(
    ("settings", "from_host", "from_remote"),
    [
        ("", OK, UNSURE),
        ("listeners=PLAINTEXT://localhost:9092", OK, CLOSED),
        (f"listeners=PLAINTEXT://{ADDRESS}:9092", CLOSED, OK),
        (f"advertised.listeners=PLAINTEXT://{ADDRESS}:9092", OK, OK),
        ("advertised.listeners=PLAINTEXT://db1.ec2.internal:9092", UNSURE, UNRESOLVABLE),
        ("advertised.listeners=PLAINTEXT://localhost:9093", UNREACHABLE, UNREACHABLE),
        ("advertised.listeners=PLAINTEXT://${env:NAME}:9092", UNSURE, UNSURE),
        (f"advertised.host.name={ADDRESS}", OK, OK),
    ],
)
def test_a_broker_directly_on_the_host(settings, from_host, from_remote):
    text = f"zookeeper.connect=localhost:2181\n{settings}\n"
    assert outcome(text, "host", "localhost:9092") == from_host
    assert outcome(text, "remote", f"{ADDRESS}:9092") == from_remote


def test_the_trace_tells_both_connections_and_what_would_work():
    trace = predict(read_text(compose(kafka=kafka(), app=APP)), "service:app", "kafka:9092")
    assert [(step.broker, step.stage, step.ok) for step in trace.steps] == [
        (None, "resolve", True),
        (None, "connect", True),
        (None, "metadata", True),
        (1, "resolve", True),
        (1, "connect", False),
    ]
    assert (trace.place, trace.predicted, trace.advertised) == ("app", True, ["localhost:9092"])
    assert [(m.name, m.node_id) for m in trace.machines] == [
        ("host", None),
        ("kafka", 1),
        ("app", None),
    ]
    assert "From app, kafka:29092 works." in trace.advice
    assert Trace.from_json(trace.to_json()) == trace


def test_cannot_tell_says_what_would_settle_it():
    text = compose(kafka=kafka(advertised="IN://kafka:29092,OUT://${WHO}:9092"))
    assert "Set WHO" in predict(read_text(text), "host", "localhost:9092").advice[0]
    named = read_text(text, environ={"WHO": "kafka.example.com"})
    assert "--host-address kafka.example.com" in predict(named, "host", "localhost:9092").advice[0]
    assert predict(named, "host", "localhost:9092", host_address="kafka.example.com").outcome == OK


def test_without_a_host_address_a_remote_client_is_taken_to_dial_the_right_machine():
    assert (
        predict(read_text(compose(kafka=kafka())), "remote", "192.0.2.7:9092").outcome
        == UNREACHABLE
    )


@pytest.mark.parametrize(
    ("place", "options", "words"),
    [
        ("service:ap", {}, "service:app"),
        ("host", {"host_address": "localhost"}, "as others see it"),
        ("host", {"host_address": "10.0.0.1:9092"}, "without a port"),
        ("host", {"security_protocol": "TLS"}, "SASL_SSL"),
    ],
)
def test_unusable_arguments(place, options, words):
    with pytest.raises(BadInput, match=words):
        predict(read_text(compose(kafka=kafka(), app=APP)), place, "localhost:9092", **options)
