"""`check` on a whole repository, and on one very large file with a fault in every broker."""

import os
import subprocess
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path

from bench_check import large
from bench_first_start import RELEASE, released
from harness import Figure, medians, seconds

from listenerlab.stack import tools
from listenerlab.stack.paths import ROOT

FILES, KAFKAS = 10_000, 200
# What else a repository holds. Some of it mentions Kafka, and so has to be looked at.
OTHERS = {
    "main.py": "import os\n" * 200,
    "Consumer.java": "import org.apache.kafka.clients.consumer.KafkaConsumer;\n" * 80,
    "README.md": "Start Kafka first.\n" * 50,
    "index.ts": "export const a = 1;\n" * 150,
    "data.json": '{"a": 1}\n',
    "deployment.yaml": "apiVersion: apps/v1\nkind: Deployment\n" + "# filler\n" * 60,
    "application.yml": "spring:\n  kafka:\n    bootstrap-servers: localhost:9092\n",
    "build.sh": "#!/bin/sh\nmake\n",
    "messages.properties": "greeting=Hello\n" * 40,
    "style.css": "a { color: red }\n" * 100,
}


def fill(folder):
    """The Kafka files are the reported cases, of which many have a fault and a fix to look for."""
    cases = sorted(ROOT.glob("tests/cases/*/compose.yaml"))
    cases = [each for each in cases if len(list(each.parent.iterdir())) == 2]
    files = [folder / f"project{n}" / "compose.yaml" for n in range(KAFKAS)]
    for path, case in zip(files, cycle(cases)):
        path.parent.mkdir()
        path.write_bytes(case.read_bytes())
    for number, (name, text) in enumerate(islice(cycle(OTHERS.items()), FILES - KAFKAS)):
        path = folder / f"project{number % KAFKAS}" / f"part{number // 1000}" / f"{number}-{name}"
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
    return files


def checked(*arguments, code=ROOT):
    """The peak memory in MiB of one run, which has to find a fault."""
    variables = {**os.environ, "PYTHONDONTWRITEBYTECODE": "", "PYTHONPATH": str(code / "labs")}
    command = [sys.executable, "-m", "listenerlab", "check", *arguments]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, env=variables)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    assert process.returncode == 1
    return usage.ru_maxrss / 1024


def by_compose(files):
    for path in files:
        command = [*tools.compose_command(), "--file", path, "config"]
        subprocess.run(command, capture_output=True, check=True, timeout=60)


def run():
    with tempfile.TemporaryDirectory() as scratch:
        (tree := Path(scratch, "tree")).mkdir()
        files = fill(tree)
        ours, theirs = medians(
            lambda: seconds(lambda: checked("--each", tree)),
            lambda: seconds(lambda: by_compose(files)),
        )
        work, baseline = "--each on 10,000 files", "docker compose config on its 200 Kafka files"
        yield Figure(work, ours, "s", theirs, baseline, at_most=0.1)
        yield Figure("Its peak memory", checked("--each", tree), "MiB", at_most=200)

        released(release := Path(scratch, "release"))
        whole, half = Path(scratch, "whole.yaml"), Path(scratch, "half.yaml")
        whole.write_text(large(100, 800, faulty=True))
        half.write_text(large(50, 400, faulty=True))
        now, smaller, then = medians(
            lambda: seconds(lambda: checked(whole)),
            lambda: seconds(lambda: checked(half)),
            lambda: seconds(lambda: checked(whole, code=release)),
        )
        work = "100 faulty brokers and 800 services"
        yield Figure(work, now, "s", then, f"at {RELEASE}", at_most=0.1)
        yield Figure(work, now, "s", smaller, "half as many of each", at_most=2)
