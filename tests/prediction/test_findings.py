import pytest

from listenerlab.check import check
from listenerlab.readers.files import read_text
from prediction.projects import ADDRESS, APP, cluster, compose, kafka


def report_on(**services):
    return check(read_text(compose(**services)), host_address=ADDRESS)


def rules(report):
    return [(finding.severity, finding.rule) for finding in report.findings]


def test_the_table_says_which_address_to_use_from_where():
    report = report_on(kafka=kafka(), app=APP)
    working = {(a.place, a.listener): a.bootstrap for a in report.table if a.outcome == "ok"}
    assert working == {
        ("host", "OUT"): "localhost:9092",
        ("service:app", "IN"): "kafka:29092",
        ("service:kafka", "IN"): "kafka:29092",
        ("service:kafka", "OUT"): "localhost:9092",
    }
    assert (report.findings, report.exit_status) == ((), 0)


@pytest.mark.parametrize(
    "broker",
    [
        kafka(),
        kafka(advertised="IN://localhost:29092,OUT://localhost:9092"),
        kafka(env={"LISTENER_SECURITY_PROTOCOL_MAP": "IN:SSL,OUT:SASL_SSL,RAFT:SSL"}),
        kafka(
            env={
                "BROKER_RACK": "a",
                "LOG_DIRS": "/d",
                "ZOOKEEPER_CONNECTION_TIMEOUT_MS": "1",
                "CONFLUENT_LICENSE_TOPIC_REPLICATION_FACTOR": "1",
                "DEFAULT_REPLICATION_FACTOR": "1",
                "OFFSETS_TOPIC_NUM_PARTITIONS": "1",
                "INTER_BROKER_PROTOCOL_VERSION": "3.9",
            }
        ),
    ],
    ids=["no-client-yet", "private-inter-broker-listener", "secured", "lookalike-settings"],
)
def test_a_sound_file_has_no_findings(broker):
    assert report_on(kafka=broker).findings == ()


@pytest.mark.parametrize(
    ("broker", "expected", "status"),
    [
        (kafka(ports=[]), ("fault", "listener-unusable"), 1),
        (kafka(advertised="IN://kafka:29092"), ("fault", "listener-unusable"), 1),
        (
            kafka(advertised="IN://kafka:29092,OUT://k.example.com:9092"),
            ("cannot-tell", "unknown"),
            3,
        ),
        (
            kafka(advertised=f"IN://kafka:29092,OUT://{ADDRESS}:9092"),
            ("warning", "public-plaintext"),
            0,
        ),
        (
            kafka(advertised="IN://kafka:9092,OUT://localhost:9092"),
            ("warning", "crossed-listeners"),
            0,
        ),
        (
            kafka(advertised="IN://kafak:29092,OUT://localhost:9092"),
            ("warning", "inter-broker-fails"),
            0,
        ),
        (kafka("IN://:9092", "IN://kafka:9092"), ("warning", "useless-port"), 0),
        (
            kafka(env={"OFFSETS_TOPIC_REPLICATION_FACTOR": None}),
            ("warning", "offsets-replication"),
            0,
        ),
        (kafka(env={"ADVERTISED_LISTENER": "x"}), ("warning", "ignored-setting"), 0),
        (kafka(env={"CFG_LISTENERS": "x"}), ("warning", "ignored-setting"), 0),
        (kafka(env={"ADVERTISED_HOST_NAME": "x"}), ("warning", "ignored-setting"), 0),
    ],
)
def test_each_finding(broker, expected, status):
    report = report_on(kafka=broker)
    assert (rules(report)[0], report.exit_status) == (expected, status)


def test_brokers_that_cannot_reach_each_other_are_a_fault():
    report = report_on(**cluster(2, "IN://localhost:29092,OUT://localhost:{port}"))
    assert set(rules(report)) == {("fault", "inter-broker-fails")}


@pytest.mark.parametrize(
    "client",
    [
        {"environment": {"SPRING_KAFKA_BOOTSTRAP_SERVERS": "kafka:9092"}},
        {"environment": {"KAFKA_CLUSTERS_0_BOOTSTRAPSERVERS": "kafka:9092"}},
        {"environment": {"SCHEMA_REGISTRY_KAFKASTORE_BOOTSTRAP_SERVERS": "PLAINTEXT://kafka:9092"}},
        {"environment": {"KAFKA_BROKERCONNECT": "kafka:9092"}},
        {"environment": {"Kafka__BootstrapServers": "localhost:9092"}},
        {"environment": {"AKHQ_CONFIGURATION": 'properties:\n  bootstrap.servers: "kafka:9092"\n'}},
        {"command": ["sh", "-c", "kafka-topics --bootstrap-server kafka:9092 --list"]},
        {"command": "--kafka.server=kafka:9092"},
        {"image": "edenhill/kcat:1.7.1", "command": "-L -b kafka:9092"},
    ],
)
def test_a_services_own_bootstrap_setting_is_checked_and_fixed(client):
    report = report_on(kafka=kafka(), app=APP | client)
    assert rules(report) == [("fault", "client-fails")]
    assert report.findings[0].fix.summary.endswith("kafka:29092.")


def test_a_client_is_taken_to_speak_the_listeners_protocol_unless_it_says_otherwise():
    broker = kafka(env={"LISTENER_SECURITY_PROTOCOL_MAP": "IN:SSL,OUT:SSL,RAFT:SSL"})
    settings = {"KAFKA_BROKERS": "kafka:29092"}
    assert report_on(kafka=broker, app=APP | {"environment": settings}).exit_status == 0
    settings["KAFKA_SECURITY_PROTOCOL"] = "PLAINTEXT"
    report = report_on(kafka=broker, app=APP | {"environment": settings})
    assert report.clients[0].outcome == "protocol-mismatch"
