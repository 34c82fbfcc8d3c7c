"""The services of GitHub's and GitLab's jobs."""

import pytest
import yaml

from listenerlab.check import check
from listenerlab.errors import NotKafka
from listenerlab.readers.files import read_text
from prediction.projects import as_options, findings, kafka, outcome

CLOSED = "bootstrap-unreachable"


def workflow(**jobs):
    jobs = {name: {"runs-on": "ubuntu-latest", "steps": []} | job for name, job in jobs.items()}
    return yaml.safe_dump({"on": "push", "jobs": jobs}, sort_keys=False, width=1000)


def with_kafka(ports=("9092:9092",), **more):
    service = {"image": "apache/kafka:4.1.0", "ports": list(ports), "env": kafka()["environment"]}
    return {"services": {"kafka": service | more}}


@pytest.mark.parametrize(
    ("job", "bootstrap", "expected"),
    [
        (with_kafka(), "localhost:9092", "ok"),
        (with_kafka(), "kafka:29092", CLOSED),
        (with_kafka(ports=["9092"]), "localhost:9092", CLOSED),
        (with_kafka(ports=[], options="-p 9092:9092"), "localhost:9092", "ok"),
        (with_kafka() | {"container": "node:22"}, "kafka:29092", "ok"),
        (with_kafka() | {"container": {"image": "node:22"}}, "localhost:9092", CLOSED),
    ],
)
def test_a_github_job_is_on_the_runner_or_in_a_container(job, bootstrap, expected):
    assert outcome(workflow(test=job), "service:test", bootstrap) == expected


@pytest.mark.parametrize(
    "client",
    [
        {"env": {"KAFKA_BROKERS": "kafka:29092"}},
        {"steps": [{"run": "make test", "env": {"BUS": "kafka:29092"}}]},
        {
            "steps": [
                {"run": "echo ${{ github.sha }}\nexport KAFKA_BROKERS=kafka:29092\nmake test\n"}
            ]
        },
        {
            "steps": [{"run": "kcat -C -b ${{ matrix.host }}:29092"}],
            "strategy": {"matrix": {"host": ["kafka"]}},
        },
    ],
)
def test_the_clients_of_a_github_job_are_found(client):
    assert findings(workflow(test=with_kafka() | client)) == [("fault", "client-fails", "test")]


def test_the_port_that_github_reports_is_the_published_one():
    step = {
        "run": "make",
        "env": {"KAFKA_BROKERS": "localhost:${{ job.services.kafka.ports[9092] }}"},
    }
    (client,) = check(read_text(workflow(test=with_kafka() | {"steps": [step]}))).clients
    assert (client.bootstrap, client.outcome) == ("localhost:9092", "ok")


def test_a_services_health_command_is_tried():
    job = with_kafka(
        options='--health-cmd "kafka-topics.sh --bootstrap-server localhost:9999 --list"'
    )
    assert findings(workflow(test=job)) == [("fault", "health-check-fails", "kafka")]


def test_each_job_has_a_machine_of_its_own():
    moved = with_kafka(ports=["19092:9092"]) | {"env": {"KAFKA_BROKERS": "localhost:9092"}}
    text = workflow(lint={}, one=with_kafka(), two=with_kafka(), three=moved)
    assert {each for each in findings(text) if each[1] == "client-fails"} == {
        ("fault", "client-fails", "three")
    }
    assert "port-taken" not in str(findings(text))
    assert [outcome(text, job, "localhost:9092") for job in ("two", "three")] == ["ok", CLOSED]


def test_a_broker_that_a_step_starts_is_blamed_at_its_own_line():
    run = f"docker run -d -h kafka {as_options(kafka(ports=['19092:9092']))} apache/kafka:4.1.0"
    text = workflow(test={"steps": [{"run": "RUN"}]})
    text = text.replace("RUN", "|\n" + "\n".join(f"        {line}" for line in run.split("\n")))
    finding = check(read_text(text)).findings[0]
    assert "ADVERTISED" in text.split("\n")[finding.line - 1]
    assert "OUT://localhost:19092" in finding.fix.diff


def test_a_workflow_with_no_broker_is_not_kafkas():
    with pytest.raises(NotKafka):
        read_text(workflow(test={"services": {"db": {"image": "postgres"}}}))


def pipeline(service, told="kafka", variables=(), **top):
    settings = kafka("A://:9092", f"A://{told}:9092")["environment"] | dict(variables)
    job = {"services": [service, "postgres:17"], "script": ["make test"]}
    return yaml.safe_dump({"variables": settings, "test": job} | top, sort_keys=False)


@pytest.mark.parametrize(
    ("service", "name", "expected"),
    [
        ("apache/kafka:4.1.0", "apache-kafka", "ok"),
        ("apache/kafka:4.1.0", "apache__kafka", "ok"),
        ("apache/kafka:4.1.0", "kafka", CLOSED),
        ("apache/kafka:4.1.0", "localhost", CLOSED),
        ("mirror.test:5000/apache/kafka:4.1.0", "mirror.test-apache-kafka", "ok"),
        ({"name": "apache/kafka:4.1.0", "alias": "kafka, bus"}, "bus", "ok"),
        ({"name": "apache/kafka:4.1.0", "alias": "kafka"}, "apache-kafka", "ok"),
    ],
)
def test_gitlab_names_a_service_by_its_image_and_its_aliases(service, name, expected):
    assert outcome(pipeline(service, name), "service:test", f"{name}:9092") == expected


@pytest.mark.parametrize(("flag", "expected"), [("true", "ok"), ("", "broker-wont-start")])
def test_gitlabs_services_know_names_only_on_a_network_of_the_jobs_own(flag, expected):
    variables = {"KAFKA_CONTROLLER_QUORUM_VOTERS": "1@kafka:9093", "FF_NETWORK_PER_BUILD": flag}
    text = pipeline({"name": "apache/kafka:4.1.0", "alias": "kafka"}, variables=variables)
    assert outcome(text, "service:test", "kafka:9092") == expected


def test_a_gitlab_job_inherits_from_defaults_templates_and_included_files():
    text = """
include: [{local: /ci/kafka.yml}]
default:
  services: [!reference [.kafka, services]]
.wrong:
  variables: {HOST: localhost, KAFKA_BROKERS: "$HOST:9092"}
broken: {extends: .wrong, script: [make]}
sound:
  extends: [.wrong]
  variables: {HOST: kafka}
  script: [make]
alone: {extends: .wrong, inherit: {default: false}, script: [make]}
"""
    settings = kafka("A://:9092", "A://kafka:9092")["environment"]
    service = {"name": "apache/kafka:4.1.0", "alias": "kafka", "variables": settings}
    files = {"ci/kafka.yml": yaml.safe_dump({".kafka": {"services": [service]}})}
    report = check(read_text(text, ".gitlab-ci.yml", files=files))
    assert {each.service: each.outcome for each in report.clients} == {
        "broken": CLOSED,
        "sound": "ok",
    }


@pytest.mark.parametrize(
    ("job", "expected"),
    [
        ({"steps": [{"run": 'echo "BROKERS=kafka:29092" >> "$GITHUB_ENV"'}]}, ["fault"]),
        ({"steps": [{"run": 'echo "BROKERS=kafka:29092"'}]}, []),
        (
            {
                "env": {"BROKERS": "kafka:29092"},
                "steps": [{"run": "make test", "env": {"BROKERS": "localhost:9092"}}],
            },
            ["warning"],
        ),
    ],
    ids=["for later steps", "only printed", "overridden"],
)
def test_a_step_may_set_or_override_a_jobs_variable(job, expected):
    assert [each[0] for each in findings(workflow(test=with_kafka() | job))] == expected
