import contextlib
import json

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from listenerlab import BadInput
from listenerlab.check import check
from listenerlab.readers import yaml_tree
from listenerlab.readers.files import read_file, read_text
from listenerlab.readers.variables import interpolate
from listenerlab.trace import Origin
from listenerlab.views.report import render
from prediction.projects import APP, compose, kafka, outcome

SOUND = compose(kafka=kafka(), app=APP)
BROKEN = """\
x-common: &common
  KAFKA_NODE_ID: 1  # ノード
  KAFKA_PROCESS_ROLES: broker,controller
services:
  kafka:
    image: apache/kafka:${TAG:-4.1.0}
    ports: [19092:9092]
    environment:
      <<: *common
      KAFKA_CONTROLLER_LISTENER_NAMES: RAFT
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@kafka:9093
      KAFKA_LISTENERS: >-
        PLAINTEXT://:9092,
        RAFT://:9093
      KAFKA_ADVERTISED_LISTENERS: "PLAINTEXT://localhost:9092"
"""


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.replace("\n", "  \n").rstrip().encode(),
    ],
)
def test_a_file_saved_another_way_gives_the_same_result(saved):
    def essentials(text):
        report = check(read_text(text))
        return report.table, [(f.rule, f.line, f.fix.summary) for f in report.findings]

    assert essentials(saved(BROKEN)) == essentials(BROKEN)
    assert essentials(BROKEN)[1][0][:2] == ("listener-unusable", 15)


def test_the_pure_python_parser_gives_the_same_result(monkeypatch):
    expected = check(read_text(BROKEN))
    monkeypatch.delattr(yaml, "CBaseLoader")
    yaml_tree.parse_yaml.cache_clear()
    assert check(read_text(BROKEN)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("$A ${A} $$A", "a a $A"),
        ("${EMPTY:-x} ${EMPTY-x}|${NONE-x}", "x |x"),
        ("${A:+x}${EMPTY:+y}${EMPTY+z}${NONE+w}", "xz"),
        ("${NONE:-${ALSO:-${A}}}", "a"),
        ("${NONE} ${NONE:?needed} $(id) 5$", "<$NONE> <$NONE> $(id) 5$"),
    ],
)
def test_interpolation(text, expected):
    assert interpolate(text, {"A": "a", "EMPTY": ""}, Origin("f", 1)) == expected


def test_where_variables_come_from():
    def advertised(broker, **reading):
        deployment = read_text(compose(kafka=broker), **reading)
        return deployment.services["kafka"].broker.settings["advertised.listeners"].value

    files = {".env": "WHO=dotenv\n", "k.env": "KAFKA_ADVERTISED_LISTENERS=file-${WHO}\n"}
    assert advertised(kafka(advertised="$WHO"), files=files) == "dotenv"
    assert advertised(kafka(advertised="$WHO"), files=files, environ={"WHO": "shell"}) == "shell"
    assert advertised(kafka(advertised=None, env_file="k.env"), files=files) == "file-dotenv"
    assert advertised(kafka(advertised="own", env_file=["k.env"]), files=files) == "own"


@pytest.mark.parametrize(("required", "expected"), [(True, "cannot-tell"), (False, "ok")])
def test_an_env_file_that_is_missing(required, expected):
    broker = kafka(env_file=[{"path": "absent.env", "required": required}])
    assert outcome(compose(kafka=broker), "host", "localhost:9092") == expected


@pytest.mark.parametrize(
    ("override", "bootstrap", "expected"),
    [
        ("ports: ['19092:9092']", "localhost:19092", "ok"),
        ("ports: !override ['19092:9092']", "localhost:19092", "advertised-unreachable"),
        ("ports: !reset []", "localhost:9092", "bootstrap-unreachable"),
        (
            "environment: [KAFKA_ADVERTISED_LISTENERS=IN://kafka:29092]",
            "localhost:9092",
            "listener-missing",
        ),
    ],
)
def test_an_override_file_is_picked_up(tmp_path, override, bootstrap, expected):
    (tmp_path / "compose.yaml").write_text(SOUND)
    (tmp_path / "compose.override.yml").write_text(f"services:\n  kafka:\n    {override}\n")
    assert check(read_file(tmp_path), "host", bootstrap).trace.outcome == expected


def test_extends_and_include_follow_paths_from_their_own_file():
    files = {
        "infra/all.yaml": compose(kafka={"extends": {"file": "../base/k.yaml", "service": "base"}}),
        "infra/.env": "WHO=kafka\n",
        "base/k.yaml": compose(base=kafka(advertised=None, env_file="k.env")),
        "base/k.env": "KAFKA_ADVERTISED_LISTENERS=IN://${WHO}:29092\n",
    }
    text = "include: [infra/all.yaml]\n" + compose(app=APP)
    assert outcome(text, "app", "kafka:29092", files=files) == "ok"


def test_profiles():
    text = compose(
        kafka=kafka(profiles=["a"]), other=kafka(profiles=["b"]), app=APP | {"profiles": ["c"]}
    )

    def nodes(**reading):
        return [(node.service, node.starts) for node in check(read_text(text, **reading)).nodes]

    assert nodes() == [("kafka", True)]
    assert nodes(environ={"COMPOSE_PROFILES": "b"}) == [("other", True)]
    assert nodes(profiles=["a", "b"]) == [("kafka", True), ("other", False)]
    assert outcome(text, "app", "kafka:29092") == "ok"


@pytest.mark.parametrize("dump", [yaml.safe_dump, json.dumps])
def test_the_first_compose_format_and_json(dump):
    assert outcome(dump({"kafka": kafka()}), "host", "localhost:9092") == "ok"
    assert outcome(dump({"services": {"kafka": kafka()}}), "host", "localhost:9092") == "ok"


LAUGHS = "services:\nx0: &a0 [a, a]\n" + "".join(
    f"x{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 60)
)
DOUBLING = "KAFKA_NODE_ID=1\nA=xxxxxxxx\n" + "A=$A$A\n" * 60
EXTENDING = "services:\n  a: {extends: b}\n  b: {extends: a}\n"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", ":1: it has no Compose services"),
        ("# Notes\n\nSee the wiki.\n", ":1: "),
        (
            "---\napiVersion: v1\nkind: ConfigMap\ndata:\n  a: |\n    node.id=1\n",
            ":2: this ConfigMap has no name",
        ),
        ("# client\nbootstrap.servers=a:1\n", ":2: these are a client's settings"),
        (compose(app=APP), ":2: none of the services is a Kafka broker"),
        ("services:\n  kafka:\n\timage: a\n", ":3: this is not valid YAML"),
        ("services:\n  kafka:\n    image: 'a\n\n\n", ":3: this is not valid YAML"),
        ("services:\n  kafka:\n    image: \x07\n", ":3: YAML allows no control"),
        ("services:\n  kafka: {}\n  kafka: {}\n", ":3: this key is already set on line 2"),
        ("services:\n  kafka: *nothing\n", ":2: an alias has no anchor"),
        ("services:\n  - kafka\n", ":1: services should be a mapping"),
        ("services:\n  k:\n    environment:\n      - A: b\n", ":4: This should be NAME=value"),
        (compose(kafka=kafka(ports=["9092;9092"])), ":5: this is not a port mapping"),
        (compose(kafka=kafka(ports=["99999:9092"])), ":5: this is not a port mapping"),
        (compose(kafka=kafka(networks=["absent"])), "network absent, which is not defined"),
        (compose(kafka=kafka(network_mode="service:kafka")), "leads to no service"),
        (compose(kafka=kafka(image="${TAG")), r":3: a \$\{...\} is malformed"),
        ("include: [absent.yaml]\n", ":1: cannot read absent.yaml"),
        (EXTENDING, "extends this one"),
        (compose(kafka=kafka(advertised="a" * 200_000)), "over 100 kB"),
        (SOUND + "".join(f"  s{n}: {{}}\n" for n in range(1000)), "too many services"),
        (f"```yaml\n{SOUND}```", ":1: this is a Markdown fence"),
        (SOUND.replace("image: ", "image:\xa0"), ":3: this line has a no-break space"),
        ("services: " + "[" * 60 + "]" * 60, "nested more than"),
        ("services: " + "[" * 100_000, "nest"),
        (LAUGHS, "aliases written out"),
        (DOUBLING, "expand to over"),
        ("node.id=1\na=" + "b\\\n" * 100_000, "too long to be a setting"),
    ],
    ids=lambda value: value[:30],
)
def test_unusable_input_is_refused_with_its_cause_and_line(text, cause):
    with pytest.raises(BadInput, match=cause) as raised:
        read_text(text)
    assert raised.value.remedy


def test_nothing_in_a_file_is_run(tmp_path):
    marker = tmp_path / "ran"
    text = SOUND + f"x-tag: !!python/object/apply:os.system ['touch {marker}']\n"
    assert outcome(text, "host", "localhost:9092", files={".env": f"A=$(touch {marker})"}) == "ok"
    assert not marker.exists()


KEYS = [
    "image",
    "ports",
    "environment",
    "networks",
    "network_mode",
    "extra_hosts",
    "links",
    "command",
    "entrypoint",
    "volumes",
    "configs",
    "env_file",
    "extends",
    "profiles",
    "deploy",
    "hostname",
    "target",
    "source",
    "published",
    "aliases",
    "default",
]
WORDS = [
    "",
    "kafka",
    "host",
    "9092",
    "1-3:1-3",
    "a:b",
    "$X",
    "${",
    "KAFKA_LISTENERS=A://:1",
    "/mnt/shared/config",
    "redpanda start",
    "[::1]",
]
VALUES = st.recursive(
    st.none() | st.sampled_from(WORDS) | st.text(max_size=6),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=2)
    ),
    max_leaves=4,
)


@given(st.dictionaries(st.sampled_from(KEYS), VALUES, max_size=2), st.booleans())
def test_any_shape_of_service_gets_a_report_or_a_clear_refusal(fields, on_broker):
    text = compose(kafka=kafka() | (fields if on_broker else {}), app=APP | fields)
    with contextlib.suppress(BadInput):
        assert "Notes" in render(check(read_text(text)))


@given(st.data())
def test_any_slip_of_the_keyboard_gets_a_report_or_a_clear_refusal(data):
    start = data.draw(st.integers(0, len(BROKEN)))
    typed = data.draw(st.text("$:/,@{}[]<>-'\" \n0xé", max_size=2))
    text = BROKEN[:start] + typed + BROKEN[start + data.draw(st.integers(0, 12)) :]
    with contextlib.suppress(BadInput):
        assert "Notes" in render(check(read_text(text)))
