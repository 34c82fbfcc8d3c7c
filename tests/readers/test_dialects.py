import pytest

from listenerlab.check import check
from listenerlab.readers.files import read_text
from listenerlab.readers.images import parse_image
from prediction.projects import APP, compose, kafka, outcome

ZOOKEEPER = {"image": "zookeeper:3.9"}
OLD = {"KAFKA_ZOOKEEPER_CONNECT": "zk:2181"}
LOCAL = {"KAFKA_ADVERTISED_LISTENERS": "PLAINTEXT://localhost:9092"}
BOUND = {"KAFKA_LISTENERS": "PLAINTEXT://:9092"}
KRAFT = kafka()["environment"]
BITNAMI = {name.replace("KAFKA_", "KAFKA_CFG_"): value for name, value in KRAFT.items()}
PROPERTIES = "".join(f"{n[6:].lower().replace('_', '.')}={value}\n" for n, value in KRAFT.items())
OK, DOWN, UNSURE = "ok", "broker-wont-start", "cannot-tell"


def from_host(image, environment=None, files=None, **fields):
    broker = {"image": image, "ports": ["9092:9092"], "environment": environment} | fields
    return outcome(compose(kafka=broker, zk=ZOOKEEPER), "host", "localhost:9092", files=files)


@pytest.mark.parametrize(
    ("text", "dialect", "version"),
    [
        ("apache/kafka-native:3.8.1", "apache", (3, 8, 1)),
        ("mirror.test:5000/hub/apache/kafka:4.0.0-rc1@sha256:ab", "apache", (4, 0, 0)),
        ("apache/kafka@sha256:12", "apache", None),
        ("confluentinc/cp-server:7.9.0", "confluent", (3, 9, 0)),
        ("confluentinc/cp-kafka:6.2.1.arm64", "confluent", (2, 8, 1)),
        ("confluentinc/cp-enterprise-kafka:5.5.0", "confluent", (2, 5, 0)),
        ("confluentinc/confluent-local:8.1.0", "confluent-local", (4, 1, 0)),
        ("bitnamilegacy/kafka:3.6.2-debian-12-r5", "bitnami", (3, 6, 2)),
        ("bitnami/kafka:3", "bitnami", (3, 9, 0)),
        ("wurstmeister/kafka:2.12-2.5.0", "wurstmeister", (2, 5, 0)),
        ("wurstmeister/kafka", "wurstmeister", None),
        ("<$REPOSITORY>/cp-kafka:7.5.0", "confluent", (3, 5, 0)),
        ("confluentinc/cp-kafka-connect:latest", None, None),
        ("docker.redpanda.com/redpandadata/console", None, None),
    ],
)
def test_an_image_gives_its_dialect_and_version(text, dialect, version):
    image = parse_image(text)
    assert (image.dialect, image.kafka_version(image.dialect or "")) == (dialect, version)


@pytest.mark.parametrize(
    ("image", "environment", "expected"),
    [
        ("apache/kafka", None, OK),
        ("apache/kafka", {"KAFKA_HEAP_OPTS": "-Xmx1g"}, OK),
        ("apache/kafka", LOCAL, DOWN),
        ("apache/kafka", BITNAMI, DOWN),
        (
            "apache/kafka",
            KRAFT | {"KAFKA_LISTENERS": "IN://:29092,\nOUT://:9092,RAFT://:9093"},
            DOWN,
        ),
        (
            "apache/kafka",
            KRAFT
            | {
                "KAFKA_CONTROLLER_QUORUM_VOTERS": "",
                "KAFKA_CONTROLLER_QUORUM_BOOTSTRAP_SERVERS": "kafka:9093",
            },
            DOWN,
        ),
        ("confluentinc/cp-kafka:7.6.0", OLD | LOCAL, OK),
        ("confluentinc/cp-kafka:7.6.0", OLD | BOUND, DOWN),
        ("confluentinc/cp-kafka:7.6.0", OLD | LOCAL | {"KAFKA_PORT": "9092"}, DOWN),
        (
            "confluentinc/cp-kafka:7.6.0",
            LOCAL | {"KAFKA_ZOOKEEPER_CONNECT": "localhost:2181"},
            DOWN,
        ),
        ("confluentinc/cp-kafka:7.6.0", LOCAL | {"KAFKA_ZOOKEEPER_CONNECT": "zk:2182"}, DOWN),
        (
            "confluentinc/cp-kafka:7.6.0",
            LOCAL | {"KAFKA_ZOOKEEPER_CONNECT": "zk.example.com:2181/a"},
            OK,
        ),
        (
            "confluentinc/cp-kafka:7.6.0",
            OLD | {"KAFKA_ADVERTISED_LISTENERS": "PLAINTEXT://kafka:9092,SSL://kafka:9094"},
            DOWN,
        ),
        ("confluentinc/cp-kafka:latest", OLD | LOCAL, DOWN),
        ("confluentinc/cp-kafka:8.0.0", KRAFT, DOWN),
        ("confluentinc/cp-kafka:8.0.0", KRAFT | {"CLUSTER_ID": "x"}, OK),
        ("confluentinc/confluent-local:7.6.0", None, OK),
        ("bitnami/kafka:3.7", BITNAMI, OK),
        ("bitnami/kafka:3.7", KRAFT, DOWN),
        ("bitnami/kafka:3.7", BITNAMI | OLD, DOWN),
        ("bitnami/kafka:3.7", OLD | LOCAL, OK),
        ("bitnami/kafka:4.0", OLD | LOCAL, DOWN),
        ("bitnami/kafka:2.8.1", OLD | LOCAL, DOWN),
        ("bitnami/kafka:2.8.1", OLD | LOCAL | {"ALLOW_PLAINTEXT_LISTENER": "yes"}, OK),
        ("wurstmeister/kafka", OLD | LOCAL, DOWN),
        ("wurstmeister/kafka", OLD | LOCAL | BOUND, OK),
        ("wurstmeister/kafka", OLD | {"KAFKA_ADVERTISED_HOST_NAME": "localhost"}, OK),
        ("wurstmeister/kafka", OLD | {"HOSTNAME_COMMAND": "hostname -i"}, UNSURE),
        (
            "wurstmeister/kafka",
            OLD
            | BOUND
            | {
                "HOSTNAME_COMMAND": "x",
                "KAFKA_ADVERTISED_LISTENERS": "PLAINTEXT://_{HOSTNAME_COMMAND}:9092",
            },
            UNSURE,
        ),
        ("example/our-broker:1", KRAFT, UNSURE),
        ("example/our-broker:1", LOCAL, UNSURE),
        ("${IMAGE}", KRAFT, UNSURE),
    ],
)
def test_each_images_script(image, environment, expected):
    assert from_host(image, environment) == expected


def test_naming_the_dialect_settles_an_unknown_image():
    assert (
        outcome(
            compose(kafka=kafka(image="example/ours:1")), "host", "localhost:9092", dialect="apache"
        )
        == OK
    )


def test_bitnami_nodes_need_one_cluster_id():
    def pair(**more):
        voters = {"KAFKA_CFG_CONTROLLER_QUORUM_VOTERS": "1@a:9093,2@b:9093"}
        nodes = {
            name: {
                "image": "bitnami/kafka:3.7",
                "environment": BITNAMI | voters | more | {"KAFKA_CFG_NODE_ID": n},
            }
            for n, name in enumerate("ab", 1)
        }
        return [node.starts for node in check(read_text(compose(**nodes))).nodes]

    assert pair() == [False, False]
    assert pair(KAFKA_KRAFT_CLUSTER_ID="x") == [True, True]


@pytest.mark.parametrize(
    ("image", "fields"),
    [
        ("apache/kafka", {"volumes": ["./conf:/mnt/shared/config:ro"]}),
        (
            "apache/kafka",
            {
                "volumes": [
                    {
                        "type": "bind",
                        "source": "./conf/server.properties",
                        "target": "/mnt/shared/config/server.properties",
                    }
                ]
            },
        ),
        (
            "bitnami/kafka:4.0",
            {"volumes": ["${PWD}/conf/server.properties:/bitnami/kafka/config/server.properties"]},
        ),
        (
            "example/plain:1",
            {
                "volumes": ["./conf:/conf"],
                "command": "kafka-server-start.sh /conf/server.properties",
            },
        ),
    ],
)
def test_a_mounted_properties_file(image, fields):
    assert from_host(image, files={"conf/server.properties": PROPERTIES}, **fields) == OK
    assert from_host(image, **fields) == UNSURE


def test_a_fault_in_a_mounted_file_is_fixed_there():
    text = compose(
        kafka={
            "image": "apache/kafka",
            "ports": ["9092:9092"],
            "volumes": ["./c:/mnt/shared/config"],
        }
    )
    files = {"c/server.properties": PROPERTIES.replace("localhost:9092", "localhost:9000")}
    finding = check(read_text(text, files=files)).findings[0]
    assert (finding.file, finding.line) == ("c/server.properties", 7)
    assert "+advertised.listeners=IN://kafka:29092,OUT://localhost:9092\n" in finding.fix.diff


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("sleep 5 && /etc/kafka/docker/run", OK),
        ("/etc/kafka/docker/run & sleep 9; kafka-topics.sh --create --topic a; wait", OK),
        (
            "export KAFKA_ADVERTISED_LISTENERS=IN://kafka:29092,OUT://kafka:9092; "
            "/etc/kafka/docker/run",
            "advertised-unresolvable",
        ),
        (
            'export KAFKA_ADVERTISED_LISTENERS="IN://kafka:29092,OUT://$$(hostname -i):9092"; '
            "/etc/kafka/docker/run",
            UNSURE,
        ),
        ("sed -i s/a/b/ /etc/kafka/docker/configure && /etc/kafka/docker/run", UNSURE),
        ("echo a=b >> /mnt/shared/config/server.properties; /etc/kafka/docker/run", UNSURE),
        ("/scripts/absent.sh", UNSURE),
        ("sleep 9 && /opt/go", UNSURE),
        ("/opt/kafka-prepare-and-run", UNSURE),
        ("test -f /k || echo 'Run make-keys.sh'; /etc/kafka/docker/run", OK),
        ("/scripts/start.sh", OK),
    ],
)
def test_a_broker_with_a_command(script, expected):
    files = {"start.sh": "#!/bin/sh\n# no sed here\nexec /etc/kafka/docker/run\n"}
    fields = {"command": ["bash", "-c", script], "volumes": [".:/scripts"]}
    assert from_host("apache/kafka", KRAFT, files, **fields) == expected


def test_overrides_on_the_command_line():
    script = (
        "bin/kafka-server-start.sh config/server.properties --override zookeeper.connect=zk:2181 "
        "--override advertised.listeners=$${KAFKA_ADVERTISED_LISTENERS}"
    )
    assert (
        from_host("quay.io/strimzi/kafka:0.40.0-kafka-3.7.0", LOCAL, command=["sh", "-c", script])
        == OK
    )


@pytest.mark.parametrize(
    "fields",
    [
        {"command": "kafka-topics --bootstrap-server kafka:29092 --list"},
        {"entrypoint": ["/bin/sh", "-c"], "command": "./create.sh"},
        {"command": "sleep infinity", "environment": KRAFT},
        {"entrypoint": "/bin/bash", "environment": KRAFT},
    ],
)
def test_a_kafka_image_with_another_command_is_a_client(fields):
    report = check(
        read_text(compose(kafka=kafka(), tool={"image": "confluentinc/cp-kafka:7.6.0"} | fields))
    )
    assert ([node.service for node in report.nodes], report.exit_status) == (["kafka"], 0)


@pytest.mark.parametrize(
    ("fields", "from_the_host", "from_app"),
    [
        ({}, OK, "advertised-unreachable"),
        ({"command": "redpanda start --advertise-kafka-addr=kafka"}, "advertised-unresolvable", OK),
        (
            {
                "command": [
                    "redpanda",
                    "start",
                    "--kafka-addr a://0.0.0.0:1,b://0.0.0.0:9092",
                    "--advertise-kafka-addr",
                    "a://kafka:1,b://localhost:9092",
                ]
            },
            OK,
            "advertised-unreachable",
        ),
        (
            {"environment": {"REDPANDA_ADVERTISE_KAFKA_ADDRESS": "kafka:9092"}},
            "advertised-unresolvable",
            OK,
        ),
        ({"command": "redpanda start --advertise-kafka-addr 0.0.0.0:9092"}, DOWN, DOWN),
        ({"volumes": ["./r.yaml:/etc/redpanda/redpanda.yaml"]}, "advertised-unresolvable", OK),
    ],
)
def test_redpanda(fields, from_the_host, from_app):
    text = compose(
        kafka={"image": "redpandadata/redpanda:v24.1.1", "ports": ["9092:9092"]} | fields, app=APP
    )
    files = {"r.yaml": "redpanda:\n  advertised_kafka_api:\n    - {address: kafka, port: 9092}\n"}
    assert outcome(text, "host", "localhost:9092", files=files) == from_the_host
    assert outcome(text, "app", "kafka:9092", files=files) == from_app


@pytest.mark.parametrize("variables", [KRAFT, BITNAMI])
def test_a_bare_env_file(variables):
    text = "".join(f'export {name}="{value}"  # why\n' for name, value in variables.items())
    assert outcome(text, "host", "localhost:9092") == OK
