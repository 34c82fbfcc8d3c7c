"""Brokers that are built from a Dockerfile, and images whose names say less than they seem to."""

import pytest

from listenerlab.check import check
from listenerlab.readers.files import read_text
from prediction.projects import APP, compose, findings, kafka, outcome

ZOOKEEPER = {"image": "zookeeper:3.9"}
OLD = {"KAFKA_ZOOKEEPER_CONNECT": "zk:2181", "KAFKA_ADVERTISED_LISTENERS": "PLAINTEXT://kafka:9092"}


def built(dockerfile, build="./bus", files=(), **fields):
    broker = kafka(**{"image": "example/ours", "build": build} | fields)
    return check(
        read_text(compose(kafka=broker), files={"bus/Dockerfile": dockerfile, **dict(files)})
    )


@pytest.mark.parametrize(
    ("dockerfile", "build"),
    [
        ("FROM apache/kafka:3.9.1\nCOPY a.jar /opt/kafka/libs/\n", "bus"),
        ("ARG V=3.9.1\n# note\nfrom --platform=$P \\\n  apache/kafka:${V}\n", "bus"),
        ("ARG V=1\nFROM apache/kafka:$V\n", {"context": "bus", "args": ["V=3.9.1"]}),
        ("FROM apache/kafka:3.9.1 AS a\nFROM maven AS b\nFROM a\nRUN <<E\nFROM x\nE\n", "bus"),
        ("FROM apache/kafka:3.9.1 AS a\nFROM maven\n", {"context": "bus", "target": "a"}),
        ("", {"dockerfile_inline": "FROM apache/kafka:3.9.1\n"}),
    ],
)
def test_a_build_is_the_image_that_it_starts_from(dockerfile, build):
    report = built(dockerfile, build)
    assert (report.nodes[0].dialect, report.nodes[0].version, report.findings) == (
        "apache",
        "3.9.1",
        (),
    )


def test_env_sets_what_the_service_does_not_and_is_blamed_and_fixed_where_it_stands():
    dockerfile = (
        "FROM apache/kafka:4.1.0\nENV PORT 19092\nENV KAFKA_NODE_ID=7 \\\n"
        '    KAFKA_ADVERTISED_LISTENERS="IN://kafka:29092,OUT://localhost:19092"\n'
    )
    (finding,) = built(dockerfile, env={"ADVERTISED_LISTENERS": None}).findings
    assert (finding.code, finding.file, finding.line) == ("listener-unusable", "bus/Dockerfile", 4)
    assert "OUT://localhost:9092" in finding.fix.diff


@pytest.mark.parametrize(
    ("dockerfile", "code"),
    [
        (
            "FROM apache/kafka:4.1.0\nRUN sed -i s/a/b/ /etc/kafka/docker/configure\n",
            "command-edits",
        ),
        ('FROM eclipse-temurin\nCMD ["/start.sh"]\n', "image-unknown"),
        ("FROM eclipse-temurin\nCMD kafka-server-start.sh /etc/own.properties\n", "file-unread"),
    ],
)
def test_a_build_that_hides_its_settings_is_an_open_question_and_no_refusal(dockerfile, code):
    assert [each.code for each in built(dockerfile, environment={}).findings] == [code]


@pytest.mark.parametrize("copy", ["own.properties /srv/own.properties", "*.properties .", ". /srv"])
def test_a_file_that_the_build_copies_is_read(copy):
    dockerfile = f"FROM jre\nWORKDIR /srv\nCOPY {copy}\nCMD kafka-server-start.sh own.properties\n"
    files = {
        "bus/own.properties": "zookeeper.connect=z.example.com:2181\nlisteners=PLAINTEXT://0.0.0.0:9092\n"
    }
    (finding,) = built(dockerfile, files=files, environment={}).findings
    assert (finding.code, finding.file) == ("advertises-wildcard", "bus/own.properties")


@pytest.mark.parametrize(
    "image", ["acme/cp-kafka:8.0.0", "acme/bitnami-kafka:4", "acme/redpanda", "acme/kafka"]
)
def test_a_word_in_a_private_images_name_chooses_no_dialect(image):
    text = compose(zk=ZOOKEEPER, kafka={"image": image, "environment": OLD})
    assert findings(text) == [("cannot-tell", "image-unknown", "kafka")]


def test_an_application_with_a_copied_variable_is_no_broker():
    app = APP | {"environment": {"KAFKA_ADVERTISED_LISTENERS": "PLAINTEXT://kafka:9092"}}
    assert findings(compose(kafka=kafka(), app=app)) == []


@pytest.mark.parametrize(
    ("image", "starts"),
    [
        ("confluentinc/cp-enterprise-kafka", True),
        ("bitnami/kafka:latest", None),
        ("confluentinc/cp-kafka:latest", False),
    ],
)
def test_latest_is_kafka_4_only_for_an_image_that_is_still_published(image, starts):
    prefix = "KAFKA_CFG_" if "bitnami" in image else "KAFKA_"
    settings = {key.replace("KAFKA_", prefix): value for key, value in OLD.items()}
    broker = {"image": image, "environment": settings}
    report = check(read_text(compose(zk=ZOOKEEPER, kafka=broker)))
    assert report.nodes[0].starts is starts
    if not starts:
        assert "ZooKeeper mode was removed" in report.findings[0].message
    if starts is False:
        assert "cp-kafka:7.9.0" in report.findings[0].fix.diff


DEBEZIUM = "quay.io/debezium/kafka"
VOTERS = {"CLUSTER_ID": "x", "KAFKA_CONTROLLER_QUORUM_VOTERS": "1@kafka:9093"}


@pytest.mark.parametrize(
    ("image", "environment", "place", "bootstrap", "expected"),
    [
        (f"{DEBEZIUM}:2.7", {"ZOOKEEPER_CONNECT": "zk:2181"}, "app", "kafka:9092", "ok"),
        (
            f"{DEBEZIUM}:2.7",
            {"ZOOKEEPER_CONNECT": "zk:2181"},
            "kafka",
            "localhost:9092",
            "bootstrap-unreachable",
        ),
        (
            f"{DEBEZIUM}:2.7",
            {"ZOOKEEPER_CONNECT": "zk:2181"},
            "remote",
            "203.0.113.10:9092",
            "advertised-unreachable",
        ),
        (
            f"{DEBEZIUM}:2.7",
            {"KAFKA_ZOOKEEPER_CONNECT": "zk:2181"},
            "app",
            "kafka:9092",
            "broker-wont-start",
        ),
        (
            "debezium/kafka",
            {"ZOOKEEPER_CONNECT": "zk:2181", "ADVERTISED_HOST_NAME": "localhost"},
            "app",
            "kafka:9092",
            "advertised-unreachable",
        ),
        (f"{DEBEZIUM}:2.7", VOTERS, "app", "kafka:9092", "ok"),
        (f"{DEBEZIUM}:3.3", VOTERS, "app", "kafka:9092", "ok"),
        (
            "spotify/kafka",
            {"ADVERTISED_HOST": "localhost", "ADVERTISED_PORT": "9092"},
            "host",
            "localhost:9092",
            "ok",
        ),
        (
            "johnnypark/kafka-zookeeper",
            {"ADVERTISED_HOST": "kafka"},
            "host",
            "localhost:9092",
            "advertised-unresolvable",
        ),
        (
            "lensesio/fast-data-dev",
            {"ADV_HOST": "127.0.0.1"},
            "app",
            "kafka:9092",
            "advertised-unreachable",
        ),
        ("ches/kafka", {"ZOOKEEPER_IP": "zk"}, "app", "kafka:9092", "ok"),
        ("bashj79/kafka-kraft", {}, "host", "localhost:9092", "ok"),
        (
            "moeenz/docker-kafka-kraft",
            {"KRAFT_CONTAINER_HOST_NAME": "kafka"},
            "app",
            "kafka:9092",
            "ok",
        ),
    ],
)
def test_each_image_reads_its_own_variables(image, environment, place, bootstrap, expected):
    broker = {"image": image, "environment": environment, "ports": ["9092:9092"]}
    assert outcome(compose(zk=ZOOKEEPER, kafka=broker, app=APP), place, bootstrap) == expected


@pytest.mark.parametrize(
    ("tag", "starts"), [("latest-ubi9", False), ("latest.arm64", False), ("latest-ubi8", True)]
)
def test_latest_may_name_its_base_or_its_processor(tag, starts):
    broker = {"image": f"confluentinc/cp-kafka:{tag}", "environment": OLD}
    report = check(read_text(compose(kafka=broker, zk=ZOOKEEPER)))
    assert report.nodes[0].starts is starts
    assert starts or report.findings[0].fix.diff.endswith("confluentinc/cp-kafka:7.9.0\n")


def test_a_tag_that_is_an_unset_variable_is_named():
    report = check(read_text(compose(kafka=kafka(image="apache/kafka:${BUS_TAG}"))))
    assert any(each.startswith("BUS_TAG is not set") for each in report.assumptions)


def test_an_application_that_shares_the_brokers_env_file_is_a_client():
    variables = kafka()["environment"] | {"KAFKA_BROKERS": "kafka:9092"}
    files = {".env": "".join(f"{name}={value}\n" for name, value in variables.items())}
    shared = {"env_file": ".env", "environment": {}}
    text = compose(kafka=kafka(**shared), app=APP | shared)
    assert findings(text, files=files) == [("fault", "client-fails", "app")]
    alone = compose(kafka=kafka(**APP | shared))
    assert findings(alone, files=files) == [("cannot-tell", "image-unknown", "kafka")]


SOUND = "zookeeper.connect=zk:2181\nadvertised.listeners=PLAINTEXT://localhost:9092\n"


@pytest.mark.parametrize("edit", ["sed -i s/localhost/kafka/", "echo listeners=$A >>"])
def test_a_build_that_rewrites_the_file_that_it_copied_is_an_open_question(edit):
    dockerfile = (
        f"FROM debian\nCOPY server.properties /\nRUN {edit} /server.properties\n"
        "CMD kafka-server-start.sh /server.properties\n"
    )
    report = built(dockerfile, files={"bus/server.properties": SOUND}, environment={})
    assert [each.code for each in report.findings] == ["command-edits"]


def test_a_file_that_is_mounted_into_an_unknown_image_is_read_but_not_trusted():
    mount = "./s.properties:/etc/k/server.properties"
    broker = {"image": "example/kafka", "ports": ["9092:9092"], "volumes": [mount]}
    report = check(read_text(compose(kafka=broker, zk=ZOOKEEPER), files={"s.properties": SOUND}))
    assert report.nodes[0].starts is None and report.findings[0].code == "image-unknown"
    assert {each.listener for each in report.table} == {"PLAINTEXT"}


@pytest.mark.parametrize(
    ("fields", "faults"), [({}, 1), ({"healthcheck": {"disable": True}}, 0)], ids=["on", "off"]
)
def test_the_health_check_of_a_dockerfile_is_tried(fields, faults):
    dockerfile = "FROM apache/kafka:4.1.0\nHEALTHCHECK --retries=9 CMD nc -z localhost 29092\n"
    bound = kafka("IN://kafka:29092,OUT://:9092")["environment"]
    found = built(dockerfile, environment=bound, **fields).findings
    assert [(e.code, e.file) for e in found] == [("health-check-fails", "bus/Dockerfile")] * faults
