"""What `check` assumes of `docker inspect` and of health checks, against the real programs."""

import json

import pytest
import yaml

from listenerlab import Stack
from listenerlab.check import check
from listenerlab.prediction.predict import predict
from listenerlab.readers.files import read_text
from listenerlab.stack.engine import LABEL

pytestmark = pytest.mark.lab

# From inside the broker, HOST answers at localhost:9092 and then sends the client nowhere.
TOLD = "DOCKER://kafka0:29092,HOST://localhost:19092"


@pytest.fixture(scope="module")
def stack():
    stack = Stack("docker")
    stack.set("kafka0", restart=False, KAFKA_ADVERTISED_LISTENERS=TOLD)
    with stack:
        yield stack


def test_the_engines_own_description_predicts_what_the_probe_meets(stack):
    api = stack.engine.client.api
    containers = [api.inspect_container(each) for each in api.containers(filters={"label": LABEL})]
    deployment = read_text(json.dumps(containers, indent=4), "stdin", dialect="apache")
    outcomes = set()
    for place in ("app", "host"):
        for bootstrap in ("kafka0:29092", "kafka0:9092", "localhost:9092"):
            predicted = predict(deployment, place, bootstrap)
            assert predicted.outcome == stack.probe(place, bootstrap).outcome, predicted.verdict
            outcomes.add(predicted.outcome)
    assert len(outcomes) == 3


@pytest.mark.parametrize(
    ("command", "passes"),
    [
        ("nc -z localhost 9092", True),
        ("nc -z localhost 19092", False),
        ("kcat -b localhost:9092 -L", True),
        ("kcat -b DOCKER://kafka0:29092 -L", False),
        ("kcat -b plaintext://kafka0:29092 -L", True),
        ("kafka-broker-api-versions.sh --bootstrap-server localhost:9092", True),
        ("kafka-topics.sh --list --bootstrap-server kafka0:29092", True),
        ("kafka-topics.sh --list --bootstrap-server localhost:9092", False),
    ],
)
def test_a_health_check_passes_when_it_is_predicted_to(stack, command, passes):
    config = yaml.safe_load(stack.path.read_text())
    broker = config["services"]["kafka0"]
    broker["environment"]["KAFKA_ADVERTISED_LISTENERS"] = TOLD
    broker["healthcheck"] = {"test": command}
    (predicted,) = check(read_text(yaml.safe_dump(config))).clients
    # Kafka's tools keep trying for a minute, which is longer than any health check is given.
    observed = stack.run("kafka0", f"timeout {60 if passes else 12} {command}", timeout=90)
    assert (predicted.outcome == "ok", observed.ok) == (passes, passes), observed.output
