"""Finding clients: in variables, in commands, in health checks, and in scripts."""

import pytest

from listenerlab.check import check
from listenerlab.readers.files import read_text
from prediction.projects import APP, cluster, compose, findings, kafka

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
        {"image": "confluentinc/cp-kafka-connect:7.9.0", "environment": {"BROKERS": "kafka:29092"}},
        variables(SINK="kafka://writer:pw@kafka:9092/orders?acks=1"),
        APP | {"command": "replicate --sink=kafka://kafka:9092/orders"},
        APP | {"command": ["./consume", "kafka:9092", "orders"]},
        APP | {"command": "kcat -C -b kafka -t orders"},
        variables(BUS="kafka") | {"command": ["sh", "-c", "kcat -C -b $${BUS}:9092"]},
        variables(KAFKA_BROKERS="kafka:29092", AUDIT="kafka:9092"),
        variables(PULSAR_BROKER_LIST="kafka:9092"),
    ],
    ids=range(25),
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
        variables(PULSAR_BROKER_LIST="pulsar:6650", COUCHBASE_BOOTSTRAP_SERVERS="db:11210"),
        variables(KAFKA_CLUSTERS_0_NAME="localhost:9092"),
        APP | {"command": ["sh", "-c", "until kcat -b kafka:9092 -L; do sleep 1; done"]},
        APP | {"command": "./await-ready kafka:9092"},
        APP | {"command": "openssl s_client -connect kafka:9092"},
        {"image": "example/tcp-proxy", "command": ["9092", "kafka:9092"]},
    ],
    ids=range(14),
)
def test_other_addresses_are_left_alone(app):
    assert findings(compose(kafka=kafka(), app=app)) == []


@pytest.mark.parametrize(
    "app",
    [
        variables(KAFKA_BROKERS="kafka:29092", KAFKA_EXTERNAL_BROKERS="localhost:9092"),
        variables(KAFKA_BROKERS="kafka:29092", GRPC_ENDPOINT="localhost:9092"),
        variables(KAFKA_BROKERS="kafka:9092") | {"command": "run --kafka-brokers=kafka:29092"},
    ],
    ids=["for the host", "its own port", "overridden"],
)
def test_a_setting_that_may_not_be_used_is_a_warning_while_another_works(app):
    assert findings(compose(kafka=kafka(), app=app)) == [("warning", "spare-setting", "app")]


@pytest.mark.parametrize(("bootstrap", "faults"), [("localhost:9092", 1), ("kafka:29092", 0)])
def test_a_connector_dials_from_the_worker_that_it_is_posted_to(bootstrap, faults):
    worker = variables(BOOTSTRAP_SERVERS="kafka:29092") | {"ports": ["18083:8083"]}
    body = f'{{"config": {{"history.kafka.bootstrap.servers": "{bootstrap}"}}}}'
    setup = APP | {
        "network_mode": "host",
        "command": f"curl -d '{body}' localhost:18083/connectors",
    }
    text = compose(kafka=kafka(), app=worker, setup=setup)
    assert findings(text, docker="engine") == FAILS * faults


@pytest.mark.parametrize(
    ("script", "severity"),
    [("{}", "fault"), ('if [ -n "$FRESH" ]; then\n  {}\nfi', "warning")],
    ids=["always", "in a branch"],
)
def test_a_mounted_script_is_followed_and_blamed(script, severity):
    app = APP | {"volumes": ["./init.sh:/init.sh"], "command": "bash /init.sh"}
    text = "PORT=9092\n" + script.format("kafka-topics.sh --bootstrap-server kafka:$PORT --list")
    (found,) = check(read_text(compose(kafka=kafka(), app=app), files={"init.sh": text})).findings
    assert (found.severity, found.service, found.file) == (severity, "app", "init.sh")


@pytest.mark.parametrize("content", ["kafka: {brokers: [kafka:9092]}", "brokers=kafka:9092"])
def test_a_config_that_is_written_out_in_the_file_is_searched(content):
    text = compose(kafka=kafka(), app=APP | {"configs": ["own"]})
    assert findings(f"{text}configs:\n  own:\n    content: |\n      {content}\n") == FAILS


def test_a_brokers_metrics_reporter_that_fails_is_a_warning():
    reporter = {"METRIC_REPORTERS": "R", "CONFLUENT_METRICS_REPORTER_BOOTSTRAP_SERVERS": "bus:1"}
    assert findings(compose(kafka=kafka(env=reporter))) == [("warning", "spare-setting", "kafka")]


def test_a_clients_missing_env_file_is_named():
    report = check(read_text(compose(kafka=kafka(), app=APP | {"env_file": "app.env"})))
    assert any(each.startswith("app.env is missing") for each in report.assumptions)


def test_where_no_diff_can_be_made_the_advice_names_an_address_that_works():
    app = variables(KAFKA_HOST="kafka", KAFKA_PORT="9092")
    (finding,) = check(read_text(compose(kafka=kafka(), app=app))).findings
    assert not finding.fix and "bootstrap at kafka:29092 (listener IN" in finding.remedy


@pytest.mark.parametrize(
    ("more", "expected"),
    [({}, "protocol-mismatch"), ({"volumes": ["./ui.yml:/ui.yml"]}, "ok"), (APP, "ok")],
    ids=["variables alone", "a file too", "an unknown image"],
)
def test_a_known_java_client_speaks_plaintext_unless_told_otherwise(more, expected):
    app = variables(KAFKA_CLUSTERS_0_BOOTSTRAPSERVERS="kafka:29092") | {"image": "kafbat/kafka-ui"}
    (client,) = check(read_text(compose(kafka=TLS, app=app | more))).clients
    assert client.outcome == expected


@pytest.mark.parametrize(("tag", "faults"), [("3.9.1", 0), ("4.4.0", 1)])
def test_another_broker_may_answer_a_health_check_before_kafka_4_4(tag, faults):
    brokers = cluster(2)
    # k2 is sent to localhost:9101 for k1, and binds that port itself.
    brokers["k2"]["environment"] |= {
        "KAFKA_LISTENERS": "IN://:9101,OUT://:9092,RAFT://:9093",
        "KAFKA_ADVERTISED_LISTENERS": "IN://k2:9101,OUT://localhost:9102",
    }
    brokers["k2"]["healthcheck"] = {"test": "kafka-topics.sh --bootstrap-server localhost:9092"}
    text = compose(**{n: each | {"image": f"apache/kafka:{tag}"} for n, each in brokers.items()})
    assert findings(text).count(("fault", "health-check-fails", "k2")) == faults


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
