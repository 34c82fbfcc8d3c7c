"""Whatever is done to a file, the answer is a report or a clear refusal."""

import json
import random
from contextlib import suppress

import pytest

from listenerlab.check import check
from listenerlab.errors import BadInput
from listenerlab.readers.files import read_text
from listenerlab.views import report, sarif
from manifests import app, brokers, headless, node_port, written
from prediction.projects import APP, as_options, compose, kafka
from readers import test_ci_files as ci
from readers.test_app_settings import PROFILES
from readers.test_inspect import container

BROKER = kafka(ports=["19092:9092"])
HEALTH = {"healthcheck": {"test": "nc -z localhost 9999 || exit 1"}}
USER = APP | {
    "post_start": [{"command": """curl -d '{"bootstrap.servers":"a:9092"}' app:1/connectors"""}],
    "links": ["kafka:bus"],
    "command": "kcat -b kafka:9092 -X security.protocol=ssl",
    "environment": {"A": '{"b": ["kafka:9092"]}'},
}
SCRIPT = (
    'N=${1:-net}; L=(-d --rm)\ngo() { docker run "${L[@]}" --network $N "$@"; }\n'
    "docker network create --subnet 10.5.0.0/24 $N\n"
    f"go --name kafka {as_options(BROKER)} apache/kafka\n"
    "for n in 1 2; do if true; then go --name a$n -e B=kafka:$((9091+n)) app; fi; done\n"
)
DOCKERFILE = (
    'ARG V=4.1.0\nFROM apache/kafka:$V AS a\nENV A=1 \\\n B="2"\nCOPY s.sh /\nCMD ["/s.sh"]\n'
)
PROPERTIES = "zookeeper.connect=z:1\nlisteners=A://:9092,PLAINTEXT://:1\nadvertised.listeners=PLAINTEXT://a:1\n"
GITHUB = ci.with_kafka(options="--health-cmd 'nc -z a 9092'") | {
    "strategy": {"matrix": {"v": [{"a": "b"}]}},
    "steps": [{"run": "docker run -e A=${{ matrix.v.a }}:9092 app\n", "env": {"B": "kafka:9092"}}],
}
GITLAB = ci.pipeline(
    {"name": "apache/kafka", "alias": "kafka"}, other={"extends": "test", "script": ["a=b c"]}
)
START = (
    "N=$(hostname | cut -d- -f2); [ $N = 0 ] && export KAFKA_NODE_ID=$((N)); /etc/kafka/docker/run"
)
PODS = brokers(outside="$(HOST_IP):30094", replicas=2, container={"command": ["sh", "-c", START]})
MANIFESTS = written(headless(), node_port("out", 30094), PODS, app("brokers:9092"), flow=True)
# The file that is damaged, its text, and the file that the check starts from if that is another.
SAMPLES = {
    "compose.yaml": (compose(kafka=BROKER | HEALTH, app=USER), None),
    "kafka.yaml": (MANIFESTS, None),
    "run.sh": (SCRIPT, None),
    "server.properties": (PROPERTIES, None),
    "kafka.env": ("".join(f"{k}={v}\n" for k, v in BROKER["environment"].items()), None),
    "workflow.yml": (ci.workflow(test=GITHUB), None),
    ".gitlab-ci.yml": (GITLAB, None),
    "inspect.json": (json.dumps([container("kafka", BROKER, "172.18.0.2")], indent=1), None),
    "Dockerfile": (DOCKERFILE, compose(kafka=BROKER | {"build": "."})),
    "application.yml": (
        PROFILES.replace("localhost", "${A:${B:x}}"),
        compose(kafka=kafka(), app=APP),
    ),
}
PIECES = [
    *"$:/,@{}[]()<>-=#*&!|;\\'\"` \n\t\r0é\0",
    "${",
    "$(",
    "://",
    "- ",
    ": ",
    "null",
    "99999",
    "[]",
    "{}",
]


def damaged(text, chance):
    for _ in range(chance.choice((1, 1, 2, 4))):
        start = chance.randrange(len(text) + 1)
        end = start + chance.choice((0, 1, 3, 12))
        if chance.random() < 0.4:  # The rest of a line, which is most often a whole value.
            start, end = text.find(":", start) + 1, (text + "\n").find("\n", start)
            text = f"{text[:start]} {chance.choice(PIECES)}{text[max(start, end) :]}"
        else:
            text = text[:start] + chance.choice(("", *PIECES)) + text[end:]
    return text


def answer(name, text, project):
    if not project:
        return check(read_text(text, name))
    clients = [f"service:app={name}"] if name == "application.yml" else []
    return check(read_text(project, files={name: text}, clients=clients))


@pytest.mark.parametrize("name", SAMPLES)
def test_a_damaged_file_gets_a_report_or_a_refusal(name, rounds=150, seed=1):
    (text, project), chance, reports = SAMPLES[name], random.Random(seed), 0
    for _ in range(rounds):
        with suppress(BadInput):
            found = answer(name, damaged(text, chance), project)
            assert "Notes" in report.render(found)
            assert json.loads(found.to_json()) and json.loads(sarif.render(found.findings))
            reports += 1
    assert reports > rounds / 5, "So few were readable that little has been tested."
