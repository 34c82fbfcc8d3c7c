"""A fix is judged as its user would: apply the diff to the file, and check again."""

import json
import re

import pytest
import yaml

from agreement import stacks
from listenerlab.check import check
from listenerlab.fixes.diff import diff
from listenerlab.fixes.fix import Hunk
from listenerlab.readers.files import read_text
from listenerlab.stack.paths import COMPOSE
from listenerlab.views.report import render
from prediction.projects import ADDRESS, APP, cluster, compose, kafka, outcome


def patched(text, diff):
    lines = text.split("\n")
    for hunk in reversed(re.split(r"(?m)^@@ -", diff)[1:]):
        head, *body = hunk.splitlines()
        start, count = map(int, head.split()[0].split(","))
        start -= count > 0
        assert lines[start : start + count] == [line[1:] for line in body if line[0] == "-"]
        lines[start : start + count] = [line[1:] for line in body if line[0] == "+"]
    return "\n".join(lines)


def report_on(text, *client):
    deployment = read_text(text, environ={"HOST_GATEWAY": "172.17.0.1"}, docker="engine")
    return check(deployment, *client, host_address=ADDRESS)


def working(report):
    brokers = {f"service:{node.service}" for node in report.nodes}
    return {
        (a.place, a.listener) for a in report.table if a.outcome == "ok" and a.place not in brokers
    }


def as_list(broker):
    return broker | {"environment": [f"{k}={v}" for k, v in broker["environment"].items()]}


FAULTS = {
    "wrong-port": kafka(ports=["19092:9092"]),
    "not-published": kafka(ports=["1:1"]),
    "ephemeral-port": kafka(ports=["9092"]),
    "port-to-other-listener": kafka(ports=["9092:29092"]),
    "bound-to-loopback": kafka("IN://:29092,OUT://localhost:9092"),
    "bound-to-the-host": kafka(f"IN://:29092,OUT://{ADDRESS}:9092"),
    "not-advertised": kafka(advertised="IN://kafka:29092"),
    "advertises-wildcard": kafka(advertised="IN://kafka:29092,OUT://0.0.0.0:9092"),
    "missing-comma": kafka(advertised="IN://kafka:29092 OUT://localhost:9092"),
    "missing-colon": kafka("IN://29092,OUT://:9092"),
    "no-map": kafka(env={"LISTENER_SECURITY_PROTOCOL_MAP": None}),
    "no-inter-broker": kafka(env={"INTER_BROKER_LISTENER_NAME": None}),
    "two-inter-broker": kafka(env={"SECURITY_INTER_BROKER_PROTOCOL": "PLAINTEXT"}),
    "lower-case-controller": kafka(env={"CONTROLLER_LISTENER_NAMES": "raft"}),
    "controller-not-bound": kafka(env={"LISTENERS": "IN://:29092,OUT://:9092"}),
    "voter-port": kafka(env={"CONTROLLER_QUORUM_VOTERS": "1@kafka:9099"}),
    "voter-id": kafka(env={"NODE_ID": "0"}),
    "misspelt": kafka(env={"INTER_BROKER_LISTENER_NAME": None, "INTERBROKER_LISTENER_NAME": "IN"}),
    "two-faults": kafka(
        env={"LISTENER_SECURITY_PROTOCOL_MAP": None, "INTER_BROKER_LISTENER_NAME": None}
    ),
}


@pytest.mark.parametrize(
    "style",
    [
        lambda broker: compose(kafka=broker),
        lambda broker: compose(kafka=as_list(broker)),
        lambda broker: yaml.safe_dump(
            {"services": {"kafka": broker}}, default_style='"', width=999
        ),
    ],
    ids=["map", "list", "quoted"],
)
@pytest.mark.parametrize("fault", FAULTS)
def test_the_diff_cures_the_fault(fault, style):
    text = style(FAULTS[fault])
    before = report_on(text)
    assert before.exit_status == 1
    cured = patched(text, before.findings[0].fix.diff)
    assert report_on(cured).exit_status == 0
    assert working(before) < working(report_on(cured))
    assert len(set(cured.split("\n")) - set(text.split("\n"))) <= (
        2 if fault == "two-faults" else 1
    )


def test_a_fix_keeps_comments_and_variables():
    text = compose(
        kafka=kafka(
            advertised="IN://kafka:29092,OUT://${WHO:-localhost}:9092", ports=["19092:9092"]
        )
    )
    text = text.replace("}:9092", "}:9092  # ours")
    assert "OUT://${WHO:-localhost}:19092  # ours\n" in report_on(text).findings[0].fix.diff


def test_a_listener_for_docker_desktop_is_not_taken_away():
    told = "IN://kafka:29092,OUT://localhost:9092,DESK://host.docker.internal:9094"
    broker = kafka("IN://:29092,OUT://:9092,DESK://:9094", told, ports=["9092:9092", "9094:9094"])
    text = compose(kafka=broker, app=APP | {"environment": {"KAFKA_BROKERS": "kafka:29092"}})
    (finding,) = report_on(text).findings
    assert (finding.severity, finding.rule, finding.fix) == ("warning", "spare-listener", None)


def test_a_change_that_would_break_another_place_is_not_offered():
    text = compose(kafka=kafka("OUT://:9092", "OUT://localhost:9092"), app=APP)
    fix = check(read_text(text), "app", "kafka:9092").findings[0].fix
    assert fix.summary == "Add a listener for app, and bootstrap at kafka:19092."
    assert outcome(patched(text, fix.diff), "app", "kafka:19092") == "ok"
    assert outcome(patched(text, fix.diff), "host", "localhost:9092") == "ok"


@pytest.mark.parametrize(
    ("text", "place", "bootstrap"),
    [
        (
            compose(kafka={"image": "apache/kafka", "ports": ["9092:9092"]}, app=APP),
            "app",
            "kafka:19092",
        ),
        (compose(kafka={"image": "apache/kafka"}), "host", "localhost:9092"),
        (compose(**cluster(3, "IN://k{n}:29092,OUT://localhost:9092")), "host", "localhost:9101"),
        (compose(kafka=kafka()), "remote", f"{ADDRESS}:9092"),
        (
            compose(kafka=kafka("A://:9092", "A://host.docker.internal:9092"), app=APP),
            "app",
            "host.docker.internal:9092",
        ),
        (
            "zookeeper.connect=z:1\nlisteners = PLAINTEXT://localhost:9092\n",
            "remote",
            f"{ADDRESS}:9092",
        ),
    ],
)
def test_a_fix_for_one_client(text, place, bootstrap):
    fix = report_on(text, place, bootstrap).findings[0].fix
    assert outcome(patched(text, fix.diff), place, bootstrap) == "ok"


@pytest.mark.parametrize("seed", range(3))
def test_no_fix_for_a_generated_stack_breaks_what_worked(seed):
    text = yaml.safe_dump(stacks.generate(seed), width=9999)
    before = report_on(text)
    fixes = [finding.fix for finding in before.findings if finding.fix]
    assert fixes and working(before)
    for fix in fixes:
        assert working(before) <= working(report_on(patched(text, fix.diff)))


@pytest.mark.parametrize("key", ["LISTENERS", "ADVERTISED_LISTENERS"])
def test_no_fix_crashes_on_a_list_with_a_piece_left_out(key):
    whole = kafka()["environment"][f"KAFKA_{key}"]
    slips = [whole[:at] + whole[at + size :] for at in range(len(whole)) for size in (1, 5)]
    reports = [report_on(compose(kafka=kafka(env={key: slip}))) for slip in slips]
    assert sum(any(each.fix for each in report.findings) for report in reports) > 20


@pytest.mark.parametrize("key", ["listeners", "advertised.listeners"])
def test_a_listener_with_no_address_is_given_the_usual_port(key):
    (finding,) = report_on(f"zookeeper.connect=z:1\n{key}=PLAINTEXT://\n").findings
    assert finding.fix.summary == "Write PLAINTEXT://:9092."


def test_a_lone_properties_file_gets_no_diff_that_a_port_mapping_could_make_harmful():
    text = (
        "zookeeper.connect=localhost:2181\noffsets.topic.replication.factor=1\n"
        "listeners=A://:9092,B://:9192\nadvertised.listeners=A://localhost:9092,B://localhost:9092\n"
        "listener.security.protocol.map=A:PLAINTEXT,B:PLAINTEXT\ninter.broker.listener.name=A\n"
    )
    assert [(e.rule, e.fix) for e in report_on(text).findings] == [("crossed-listeners", None)]


def test_a_fix_leaves_a_client_with_the_address_that_it_has():
    """Moving the published port to OUT would mend OUT, and cut off the host's users of IN."""
    broker = kafka(advertised="IN://localhost:9092,OUT://kafka:9092", ports=["9092:29092"])
    text = compose(kafka=broker, app=APP | {"environment": {"KAFKA_BROKERS": "kafka:29092"}})
    assert outcome(text, "host", "localhost:9092") == "ok"
    cured = patched(text, report_on(text).findings[0].fix.diff)
    assert outcome(cured, "host", "localhost:9092") == "ok"
    assert report_on(cured).exit_status == 0


def test_a_client_is_not_sent_to_another_cluster():
    other = kafka(advertised="IN://other:29092,OUT://localhost:9192", ports=["9192:9092"])
    app = APP | {"environment": {"KAFKA_BROKERS": "kafka:9092"}}
    (finding,) = report_on(compose(other=other, kafka=kafka(), app=app)).findings
    assert finding.fix.summary == "Bootstrap at kafka:29092."


SECRET = "hunter2"
LEAKY = kafka(ports=["19092:9092"], env={"SSL_KEY_PASSWORD": SECRET, "ODD": SECRET})


@pytest.mark.parametrize(
    "text",
    [
        compose(kafka=LEAKY),
        json.dumps({"services": {"kafka": LEAKY}}),
        yaml.safe_dump({"services": {"kafka": LEAKY}}, default_flow_style=True, width=250),
        compose(kafka=LEAKY).replace("localhost:9092", f"localhost:9092 # password: {SECRET}"),
        compose(kafka=as_list(kafka())).replace(
            "localhost:9092", f"localhost:9092\n      - KAFKA_X={SECRET}"
        ),
        compose(kafka=LEAKY).replace("localhost:9092", f"localhost:9092 # {SECRET} gets you in"),
        f"zookeeper.connect=z:1\nlisteners=PLAINTEXT://:9092 # {SECRET} gets you in\n",
        f"KAFKA_ZOOKEEPER_CONNECT=z:1\nKAFKA_LISTENERS=PLAINTEXT://9092 # pw {SECRET}\n",
        compose(kafka=kafka(advertised=f"IN://me:{SECRET}@kafka:29092")),
        compose(kafka=kafka(), app=APP | {"command": f"run --brokers kafka:9092 --pass {SECRET}"}),
        compose(
            kafka=kafka(), app=APP | {"environment": {"KAFKA_URL": f"k://me:{SECRET}@kafka:9092"}}
        ),
        f"zookeeper.connect=z:1\nlisteners=PLAINTEXT://:9092,\\\nssl.key.password={SECRET}\n",
        f"zookeeper.connect=z:1\nlisteners=A://:9092\\\nssl.key.password: {SECRET}\n",
    ],
)
def test_no_secret_is_printed(text):
    assert SECRET in text
    report = report_on(text)
    assert SECRET not in render(report) + report.to_json()


def test_behind_a_gateway_the_fix_advertises_the_address_that_the_client_came_by():
    text, client = (COMPOSE / "cloud.yaml").read_text(), ("laptop", "vm.cloud.test:9092")
    (finding,) = report_on(text, *client).findings
    assert "PLAINTEXT://vm.cloud.test:9092" in finding.fix.summary
    assert report_on(patched(text, finding.fix.diff), *client).trace.outcome == "ok"


@pytest.mark.parametrize(
    "line",
    [
        "  KAFKA_ADVERTISED_LISTENERS: AUTH://oauth-broker:9092,TOKEN://compass.example.com:9093",
        "  KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: AUTH:SASL_SSL,SECRETS:PLAINTEXT",
        "  KAFKA_INTER_BROKER_LISTENER_NAME: TOKEN",
        "  - AUTH_SERVICE_KAFKA_BROKERS=tokenizer:9092",
        "  - --override listeners=A://:9092 --override advertised.listeners=A://${HOST:-kafka}:9092",
        '  ports: ["9092:9092", "${PORT}:9093"]',
        "  KAFKA_LISTENERS: A://:9092  # no authentication, to bypass the proxy",
    ],
)
def test_a_line_with_no_secret_is_shown_whole(line):
    assert diff([Hunk("f", 0, (), (line,))]).endswith(f"\n+{line}\n")


@pytest.mark.parametrize(
    "rest", ["password:1234", "--token 1234", "AUTH=1234", "k://me:1234@b:1", "A=x B=1234"]
)
def test_a_masked_line_keeps_its_indentation(rest):
    change = Hunk("f", 0, (f"    run kafka:1 {rest}",), (f"    run kafka:2 {rest}",))
    assert diff([change]).endswith("\n-    ... kafka:1 ...\n+    ... kafka:2 ...\n")


def test_a_host_that_sounds_like_a_secret_is_named_in_full():
    app = APP | {"environment": {"KAFKA_BROKERS": "secrets-bus:9092"}}
    assert "KAFKA_BROKERS is secrets-bus:9092." in render(
        report_on(compose(kafka=kafka(), app=app))
    )


def test_an_env_file_takes_its_variables_from_the_dotenv_beside_it():
    text = "KAFKA_ZOOKEEPER_CONNECT=z:1\nKAFKA_ADVERTISED_LISTENERS=PLAINTEXT://${WHO}:9092\n"
    client = "host", "localhost:9092"
    assert outcome(text, *client, name="kafka.env") == "cannot-tell"
    assert outcome(text, *client, name="kafka.env", files={".env": "WHO=localhost"}) == "ok"
    assert outcome(f"WHO=localhost\n{text}", *client, name=".env") == "ok"


@pytest.mark.parametrize(
    "text",
    [
        compose(kafka=kafka(), app=APP | {"environment": {"BROKERS": f"me:{SECRET}@kafka:9092"}}),
        compose(kafka=kafka(), app=APP | {"environment": {"A": f"kafka://me:{SECRET}@kafka:9092"}}),
        compose(kafka=kafka(), app=APP | {"command": f"mysql -p{SECRET}; a --brokers kafka:9092"}),
        f"docker run -p 19092:9092 -e LICENCE={SECRET} apache/kafka:4.1.0\n",
    ],
    ids=["before an address", "in a URL", "joined to a flag", "in a variable of any name"],
)
def test_no_secret_is_printed_from_the_line_of_an_address(text):
    report = check(read_text(text))
    assert report.findings and SECRET not in render(report) + report.to_json()


def test_a_slip_is_not_renamed_to_a_key_that_is_set_already():
    (finding,) = check(read_text(compose(kafka=kafka(env={"LISTENER": "IN://:1"})))).findings
    assert (finding.code, finding.fix) == ("ignored-setting", None)
