"""`check` against trying it for real, and on a very large file."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import yaml
from harness import Figure, medians, seconds

from listenerlab import Stack
from listenerlab.prediction.predict import predict
from listenerlab.readers.files import read_text
from listenerlab.stack.paths import COMPOSE

FILE = COMPOSE / "three-listeners.yaml"


def _process(path, status=0):
    command = [Path(sys.executable).with_name("listenerlab"), "check", path]
    # An installed package has its bytecode, whatever this shell says about writing it.
    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": ""}
    done = subprocess.run(command, capture_output=True, timeout=120, env=environment)
    assert done.returncode == status


def _for_real():
    stack = Stack(FILE)
    try:
        return seconds(lambda: stack.up().run("app", "kcat -b kafka0:29092 -L").check())
    finally:
        stack.down()


def large(brokers, clients, faulty=False):
    """If it is `faulty`, every broker advertises the same port, and every client dials that."""
    shared = {
        "KAFKA_CONTROLLER_QUORUM_VOTERS": "1@k1:9093",
        "KAFKA_CONTROLLER_LISTENER_NAMES": "RAFT",
        "KAFKA_INTER_BROKER_LISTENER_NAME": "IN",
        "KAFKA_LISTENER_SECURITY_PROTOCOL_MAP": "IN:PLAINTEXT,OUT:PLAINTEXT,RAFT:PLAINTEXT",
    }
    services = {}
    for n in range(1, brokers + 1):
        told = 9092 if faulty else 9100 + n
        own = {
            "KAFKA_NODE_ID": n,
            "KAFKA_PROCESS_ROLES": "broker,controller" if n == 1 else "broker",
            "KAFKA_LISTENERS": "IN://:29092,OUT://:9092" + (",RAFT://:9093" if n == 1 else ""),
            "KAFKA_ADVERTISED_LISTENERS": f"IN://k{n}:29092,OUT://localhost:{told}",
        }
        broker = {"image": "apache/kafka:4.4.0", "ports": [f"{9100 + n}:9092"]}
        services[f"k{n}"] = broker | {"environment": shared | own}
    for n in range(clients):
        bootstrap = f"k{n % brokers + 1}:{9092 if faulty else 29092}"
        services[f"app{n}"] = {"image": "app", "environment": {"KAFKA_BROKERS": bootstrap}}
    return yaml.safe_dump({"services": services})


def run():
    texts = iter([f"{FILE.read_text()}# {n}\n" for n in range(21)])  # so that none is cached
    (one,) = medians(
        lambda: seconds(lambda: predict(read_text(next(texts)), "app", "kafka0:9092")), rounds=21
    )
    yield Figure("Read a Compose file and predict one client", one * 1000, "ms", at_most=50)

    checked, tried = medians(lambda: seconds(lambda: _process(FILE)), _for_real, rounds=7)
    yield Figure(
        "The whole check process",
        checked,
        "s",
        tried,
        "starting that stack and running kcat -L",
        at_most=1 / 20,
    )

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "compose.yaml")
        path.write_text(large(100, 100))
        (taken,) = medians(lambda: seconds(lambda: _process(path)))
        yield Figure("check on 100 sound brokers and 100 services", taken, "s", at_most=10)
        bomb = "".join(f"x{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 99))
        for what, text in (
            ("an alias bomb", f"x0: &a0 [a]\n{bomb}"),
            ("4.9 MB of values", "x:\n" + "- a\n" * 1_225_000),
        ):
            path.write_text(f"services:\n{text}")
            (taken,) = medians(lambda: seconds(lambda: _process(path, 2)))
            yield Figure(f"check refuses {what}", taken, "s", at_most=2)
