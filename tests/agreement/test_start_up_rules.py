"""The predicted verdict on a configuration, and its reason, against Kafka's own."""

from collections import Counter
from pathlib import Path

import pytest

from agreement.settings import generate
from listenerlab import Stack
from listenerlab.catalogue.rules import VALIDATION
from listenerlab.kafka.launch import launch
from listenerlab.readers.files import read_text

VERSIONS = {"four": "4.4.0", "three": "3.9.2"}
COUNT = 3000
# Neither version that we run has this rule. tests/prediction/test_versions.py covers it.
ONLY_BEFORE_3_9 = {"controller-advertised"}


def configurations(count=COUNT):
    return [generate(seed) for seed in range(count)]


def as_lines(batch):
    return "".join("\t".join(map("=".join, settings.items())) + "\n" for settings in batch)


def refusal(settings, version):
    text = "log.dirs=/data\n" + "".join(f"{key}={value}\n" for key, value in settings.items())
    service = read_text(text, "server.properties", kafka_version=version).services["broker"]
    return launch(service.broker).refusal


def compare(batch, version, output):
    """How often each rule fired, and each configuration on which the two differ."""
    verdicts = [line[9:] for line in output.splitlines() if line.startswith("verdict: ")]
    fired, differences = Counter(), []
    for settings, verdict in zip(batch, verdicts, strict=True):
        problem = refusal(settings, version)
        fired[problem.rule.name if problem else "accepted"] += 1
        words = problem.rule.words if problem else ["accepted"]
        if not any(each in verdict for each in words):
            differences.append((version, settings, problem and problem.rule.name, verdict))
    return fired, differences


@pytest.mark.lab
def test_verdict_and_reason_are_kafkas(tmp_path):
    file = tmp_path / "validation.yaml"
    services = (
        f"  {name}: {{image: 'apache/kafka:{version}', command: sleep infinity}}\n"
        for name, version in VERSIONS.items()
    )
    file.write_text("services:\n" + "".join(services))
    batch, fired = configurations(), Counter()
    with Stack(file) as stack:
        for name in VERSIONS:
            stack.write(name, "/Harness.java", Path(__file__).with_name("Harness.java").read_text())
            stack.write(name, "/settings", as_lines(batch))
        command = "java -XX:TieredStopAtLevel=1 -cp '/opt/kafka/libs/*' /Harness.java /settings"
        jobs = {name: stack.spawn(name, command, timeout=200) for name in VERSIONS}
        for name, job in jobs.items():
            counts, differences = compare(batch, VERSIONS[name], job.wait().check().stdout)
            assert differences == []
            assert counts["accepted"] > COUNT / 5
            fired += counts
    print(f"{fired.total()} verdicts agree; {fired['accepted']} are acceptances")
    assert VALIDATION.keys() - fired.keys() == ONLY_BEFORE_3_9
