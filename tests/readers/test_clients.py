"""Finding clients: in variables, in commands, in health checks, and in applications' files."""

import pytest

from listenerlab.check import check
from listenerlab.errors import BadInput
from listenerlab.readers.files import read_file, read_text
from prediction.projects import APP, compose, findings, kafka

FAILS = [("fault", "client-fails", "app")]
TLS = kafka(env={"LISTENER_SECURITY_PROTOCOL_MAP": "IN:SSL,OUT:SSL,RAFT:SSL"})


def variables(**values):
    return APP | {"environment": values}


@pytest.mark.parametrize(
    "app",
    [
        variables(EVENTS="kafka:9092"),
        variables(EVENTS="localhost:9092"),
        variables(EVENTS="kafak:29092"),
        variables(SEED_BROKERS="kafka:9999"),
        variables(SINK="kafka://kafka:9092"),
        variables(NODES='["kafka:9092"]'),
        variables(KAFKA_HOST="kafka", KAFKA_PORT="9092"),
        variables(CONFIG='{"bus": {"servers": ["kafka:9092"]}}'),
        variables(CONFIG="kafka:\n  brokers:\n    - kafka:9092\n"),
        variables(JAVA_OPTS="-Xmx1g -Dspring.kafka.bootstrap-servers=kafka:9092"),
        APP | {"command": "consume --from kafka:9092"},
        APP | {"command": ["-e", "input { kafka { bootstrap_servers => 'kafka:9092' } }"]},
        APP | {"command": ["python", "-c", "KafkaProducer(bootstrap_servers=['kafka:9092'])"]},
        APP | {"command": ["python", "-c", "Producer({'bootstrap.servers': 'kafka:9092'})"]},
        APP | {"command": ["sh", "-c", "KAFKA_BROKERS=kafka:9092 node app.js"]},
        APP
        | {"entrypoint": "sh -c 'until nc -z kafka 9092; do sleep 1; done; run --bus kafka:9092'"},
        {"image": "quay.io/debezium/connect:3.3"},
    ],
    ids=range(17),
)
def test_a_client_is_found_whatever_it_is_called(app):
    assert findings(compose(kafka=kafka(), app=app)) == FAILS


@pytest.mark.parametrize(
    "app",
    [
        variables(BROKER_URL="redis:6379", MQTT_BROKER="mqtt:1883", DB="db:5432"),
        variables(KAFKA_JMX="kafka:9997", KAFKA_ZOOKEEPER="zk:2181", UI="http://kafka:9092"),
        variables(LISTEN_ADDRESS="localhost:9092", HTTP="0.0.0.0:9092"),
        variables(ADDRESS="localhost:9092") | {"ports": ["8000:9092"]},
        variables(WAIT_HOSTS="kafka:9092"),
        APP | {"command": "wait-for-it.sh kafka:9092 -- echo --bootstrap-server localhost:9092"},
        APP | {"command": """curl -d '{"bootstrap.servers": "localhost:9092"}' connect:8083"""},
        {"image": "postgres:17", "environment": {"KAFKA_BROKERS": "localhost:9092"}},
    ],
    ids=range(8),
)
def test_other_addresses_are_left_alone(app):
    assert findings(compose(kafka=kafka(), app=app)) == []


def test_a_setting_that_may_be_for_the_host_is_a_warning_while_another_works():
    app = variables(KAFKA_BROKERS="kafka:29092", KAFKA_EXTERNAL_BROKERS="localhost:9092")
    assert findings(compose(kafka=kafka(), app=app)) == [("warning", "spare-setting", "app")]


def test_a_bootstrap_setting_that_is_no_address_is_named():
    app = variables(KAFKA_BOOTSTRAP_SERVERS="kafka")
    assert findings(compose(kafka=kafka(), app=app)) == [("warning", "unused-input", "app")]


@pytest.mark.parametrize(
    ("app", "expected"),
    [
        (APP | {"command": "kcat -b kafka:29092 -C"}, ["protocol-mismatch"]),
        (APP | {"command": "kcat -b kafka:29092 -C -X security.protocol=ssl"}, ["ok"]),
        (APP | {"command": "kcat -b kafka:29092 -C -F /unseen.conf"}, ["ok"]),
        (
            APP | {"command": "kafka-topics.sh --bootstrap-server kafka:29092"},
            ["protocol-mismatch"],
        ),
        (
            APP | {"command": "kafka-topics --bootstrap-server kafka:29092 --command-config c"},
            ["ok"],
        ),
        (
            variables(A="-Dbootstrap.servers=kafka:29092 -Dsecurity.protocol=SASL_SSL"),
            ["protocol-mismatch"],
        ),
        (
            variables(
                KAFKA_CLUSTERS_0_BOOTSTRAPSERVERS="kafka:29092",
                KAFKA_CLUSTERS_0_PROPERTIES_SECURITY_PROTOCOL="PLAINTEXT",
                KAFKA_CLUSTERS_1_BOOTSTRAPSERVERS="kafka:29092",
                KAFKA_CLUSTERS_1_PROPERTIES_SECURITY_PROTOCOL="SSL",
            ),
            ["protocol-mismatch", "ok"],
        ),
    ],
    ids=range(7),
)
def test_each_client_speaks_its_own_protocol(app, expected):
    assert [
        each.outcome for each in check(read_text(compose(kafka=TLS, app=app))).clients
    ] == expected


@pytest.mark.parametrize(
    ("tag", "value", "refused"),
    [
        ("7.9.0", "IN://kafka:29092", True),
        ("7.9.0", "PLAINTEXT://kafka:29092", False),
        ("7.9.0", "kafka:29092", False),
        ("5.2.1", "kafka:29092", True),
    ],
)
def test_schema_registry_takes_only_its_protocol_as_a_scheme(tag, value, refused):
    app = variables(SCHEMA_REGISTRY_KAFKASTORE_BOOTSTRAP_SERVERS=value)
    text = compose(kafka=kafka(), app=app | {"image": f"confluentinc/cp-schema-registry:{tag}"})
    found = check(read_text(text)).findings
    assert [each.code for each in found] == ["scheme-refused"] * refused
    assert all(": PLAINTEXT://kafka:29092" in each.fix.diff for each in found)


@pytest.mark.parametrize(
    ("test", "expected"),
    [
        ("nc -z localhost 29092", "fault"),
        (["CMD", "bash", "-c", "echo > /dev/tcp/localhost/29092"], "fault"),
        ("nc -z localhost 29092 || true", "warning"),
        ("nc -z kafka 29092 || exit 1", None),
        ("nc -z localhost 9092", None),
        ("kafka-topics.sh --bootstrap-server localhost:9092 --list", "fault"),
        ("kafka-broker-api-versions.sh --bootstrap-server localhost:9092", None),
        ("kcat -b localhost:9092 -L", None),
        ("curl -f localhost:8090", None),
    ],
)
def test_a_health_check_has_to_get_only_as_far_as_it_goes(test, expected):
    told = "IN://kafka:29092,OUT://localhost:19092"
    broker = kafka(
        "IN://kafka:29092,OUT://:9092", told, ports=["19092:9092"], healthcheck={"test": test}
    )
    report = check(read_text(compose(kafka=broker)))
    assert [each.severity for each in report.findings] == [expected] * bool(expected)
    assert expected != "fault" or report.findings[0].fix.summary == "Bootstrap at kafka:29092."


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
