"""What `check` finds in manifests, and that each fix for it holds when it is applied."""

import json

import pytest
import yaml
from click.testing import CliRunner

from listenerlab.check import check
from listenerlab.check.mending import mend
from listenerlab.cli import main
from listenerlab.readers.files import read_file, read_text
from manifests import (
    FULL,
    app,
    brokers,
    findings,
    headless,
    node_port,
    service,
    written,
)

READY = {"readinessProbe": {"tcpSocket": {"port": 9092}}}
CONFLUENT = {"image": "confluentinc/cp-kafka:7.9.0"}
FAULT, OPEN = ("fault", "listener-unusable"), ("cannot-tell", "listener-open")
LATE = {"KAFKA_ADVERTISED_LISTENERS": "IN://$(DOMAIN):9092", "DOMAIN": "brokers.data"}

MENDABLE = {
    "a short name": ([headless(), brokers("$(POD_NAME).brokers:9092", replicas=3)], "short-name"),
    "a short name, with no namespace": (
        [headless(namespace=None), brokers("$(POD_NAME).brokers:9092", namespace=None)],
        "short-name",
    ),
    "a client that is handed a short name": (
        [headless(), brokers("$(POD_NAME).brokers:9092"), app("brokers.data:9092")],
        "client-fails",
    ),
    "a client that dials a short name": (
        [headless(), brokers(), app("brokers:9092")],
        "client-fails",
    ),
    "localhost": ([headless(), brokers("localhost:9092")], "listener-unusable"),
    "a pod's bare name": (
        [headless(), brokers("$(POD_NAME):9092", replicas=3)],
        "listener-unusable",
    ),
    "no headless Service": ([service("bus", 9092), brokers()], "listener-unusable"),
    "a Deployment with an empty host": (
        [service("bus", 9092), brokers(":9092", kind="Deployment")],
        "listener-unusable",
    ),
    "a NodePort to the brokers' own listener": (
        [headless(), node_port("out", 30092, 9092), brokers(replicas=3)],
        "listener-unusable",
    ),
    "a NodePort that hands out a cluster name": (
        [headless(), node_port("out", 30094), brokers(outside=":9094")],
        "listener-unusable",
    ),
    "a NodePort with no number": (
        [headless(), node_port("out", None), brokers(outside=":9094")],
        "listener-unusable",
    ),
    "one NodePort for all": (
        [headless(), node_port("out", 30094), brokers(outside="$(HOST_IP):30094", replicas=3)],
        "listener-unusable",
    ),
    "a Service called kafka": (
        [headless(), service("kafka", 9092), brokers(container=CONFLUENT, env={"CLUSTER_ID": "a"})],
        "service-link",
    ),
    "a variable that is defined too late": ([headless(), brokers(env=LATE)], "unexpanded-variable"),
    "a shell's spelling": (
        [headless(), brokers("${HOSTNAME}.brokers.data:9092")],
        "unexpanded-variable",
    ),
    "a probe that waits for the quorum": (
        [headless(), brokers(replicas=3, container=READY)],
        "never-ready",
    ),
    "voters that do not resolve": (
        [headless(), brokers(env={"KAFKA_CONTROLLER_QUORUM_VOTERS": "0@broker:9093"})],
        "no-quorum",
    ),
    "a voter behind a Service that lacks its port": (
        [
            headless(),
            service("bus", 9092),
            brokers(
                kind="Deployment",
                inside="bus.data:9092",
                env={"KAFKA_CONTROLLER_QUORUM_VOTERS": "0@bus:9093"},
            ),
        ],
        "no-quorum",
    ),
    "two brokers with no headless Service": (
        [
            service("bus", 9092),
            brokers(
                replicas=2,
                env={
                    "KAFKA_PROCESS_ROLES": "broker",
                    "KAFKA_CONTROLLER_QUORUM_VOTERS": "9@raft.elsewhere.svc:9093",
                    "KAFKA_LISTENERS": "IN://:9092",
                },
            ),
        ],
        "listener-unusable",
    ),
    "too many replicas of the offsets": (
        [headless(), brokers(env={"KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR": None})],
        "offsets-replication",
    ),
}


@pytest.mark.parametrize("flow", [False, True])
@pytest.mark.parametrize("name", MENDABLE)
def test_a_fault_is_found_and_its_fix_leaves_nothing_to_report(name, flow, tmp_path):
    (objects, code), path = MENDABLE[name], tmp_path / "kafka.yaml"
    path.write_text(written(*objects, flow=flow))
    first = check(read_file(path)).findings[0]
    assert (first.code, bool(first.fix)) == (code, True)
    assert "..." not in first.fix.diff, "Nothing in it is a secret."
    mend(read_file(path), check)
    assert check(read_file(path)).findings == ()
    assert all(each["metadata"]["name"] for each in yaml.safe_load_all(path.read_text()))


def test_a_fix_writes_no_namespace_into_manifests_that_name_none(tmp_path):
    path = tmp_path / "kafka.yaml"
    path.write_text(written(*MENDABLE["a short name, with no namespace"][0]))
    mend(read_file(path), check)
    assert check(read_file(path, namespace="elsewhere")).findings == ()


def test_a_fix_in_a_script_is_spelt_for_the_shell(tmp_path):
    script = (
        "export KAFKA_NODE_ID=${HOSTNAME##*-}\n"
        'export KAFKA_ADVERTISED_LISTENERS="IN://${HOSTNAME}:9092"\n'
        "exec /etc/kafka/docker/run\n"
    )
    env = {"KAFKA_NODE_ID": None, "KAFKA_ADVERTISED_LISTENERS": None}
    text = written(
        headless(), brokers(replicas=3, env=env, container={"command": ["sh", "-c", "X"]})
    )
    block = "|\n" + "".join(f"          {line}\n" for line in script.splitlines())
    (path := tmp_path / "kafka.yaml").write_text(text.replace("X\n", block))
    finding = check(read_file(path)).findings[0]
    assert "ADVERTISED" in path.read_text().split("\n")[finding.line - 1]
    mend(read_file(path), check)
    assert '"IN://${POD_NAME}.brokers.data.svc.cluster.local:9092"' in path.read_text()


@pytest.mark.parametrize(
    ("objects", "found"),
    [
        ([brokers(replicas=3)], []),
        ([brokers(outside="localhost:1909$(KAFKA_NODE_ID)", replicas=3)], []),
        ([brokers(outside="localhost:9094", replicas=3)], [("warning", "spare-listener")]),
        ([brokers(container=READY)], []),
        ([service("kafka", 9092), brokers()], []),
        ([service("lb", 9092, type="LoadBalancer"), brokers()], [FAULT]),
        ([service("lb", 9094, type="LoadBalancer"), brokers(outside="k.internal:9094")], [OPEN]),
        (
            [node_port("out", 30092, 9092), brokers(), app("brokers.data:9092")],
            [("warning", "useless-port")],
        ),
        (
            [
                service("out", 9092, {"port": 9094, "nodePort": 30094}, type="NodePort"),
                brokers(outside="$(HOST_IP):30094"),
            ],
            [],
        ),
        (
            [service("bus", 9092, selector={"app": "kafak"}), brokers()],
            [("warning", "useless-port")],
        ),
        (
            [brokers(f"{FULL}:9092", env={"KAFKA_NODE_ID": "0"}, replicas=2)],
            [("fault", "repeated-id"), ("fault", "no-quorum")],
        ),
        (
            [service("bus", 9092), brokers(env={"KAFKA_LISTENERS": "IN://bus:9092,RAFT://:9093"})],
            [("fault", "cannot-bind")],
        ),
        (
            [service("bus", 9092), brokers(env={"KAFKA_CONTROLLER_QUORUM_VOTERS": "0@bus:9093"})],
            [("fault", "no-quorum")],
        ),
    ],
)
def test_what_is_reported(objects, found):
    assert sorted(findings(headless(), *objects)) == sorted(found)


def test_a_quorum_forms_if_pods_start_together_and_are_published_early():
    kafka = brokers(replicas=3, container=READY, podManagementPolicy="Parallel")
    assert findings(headless(publishNotReadyAddresses=True), kafka) == []
    assert set(findings(headless(), kafka)) == {("fault", "never-ready")}


def test_a_forward_stands_for_a_client_on_the_host():
    report = check(read_text(written(headless(), brokers()), port_forwards=["svc/brokers 9092"]))
    (finding,) = report.findings
    assert (finding.severity, finding.fix) == ("fault", None)
    assert "forward each" in finding.remedy


def test_an_open_question_names_the_command_that_would_tell():
    command = {"command": ["sh", "-c", "source /extra/env.sh; exec /etc/kafka/docker/run"]}
    (finding,) = check(read_text(written(headless(), brokers(container=command)))).findings
    assert finding.severity == "cannot-tell"
    assert "kubectl logs -n data kafka-0" in finding.remedy


def run(*arguments, stdin=None):
    return CliRunner().invoke(main, ["check", *map(str, arguments)], input=stdin)


def test_the_command_takes_a_pipe_a_place_and_forwards():
    text = written(headless(), brokers())
    forward = ["--from", "host", "--port-forward", "svc/brokers 9092:9092"]
    for options, status, outcome in (
        ([*forward, "--bootstrap", "localhost:9092"], 1, "advertised-unresolvable"),
        (["--from", "pod:shop", "--bootstrap", "brokers.data:9092"], 0, "ok"),
    ):
        result = run("-", "--json", *options, stdin=text)
        assert (result.exit_code, json.loads(result.stdout)["outcome"]) == (status, outcome)


def test_sarif_points_at_the_value(tmp_path):
    (path := tmp_path / "kafka.yaml").write_text(written(headless(), brokers("localhost:9092")))
    (result,) = json.loads(run(path, "--sarif").stdout)["runs"][0]["results"]
    line = result["locations"][0]["physicalLocation"]["region"]["startLine"]
    assert path.read_text().split("\n")[line - 1].strip() == "value: IN://localhost:9092"


def lay_out(top, files):
    for name, text in files.items():
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        (top / name).write_text(text)


def test_a_folder_stands_for_the_manifests_in_and_below_it(tmp_path):
    files = {"kafka/set.yaml": written(brokers()), "kafka/svc.yml": written(headless())}
    lay_out(tmp_path, files | {"app.json": json.dumps(app("brokers:9092")), "notes.yaml": "a: b"})
    assert [each.service for each in check(read_file(tmp_path)).findings] == ["app"]
    lay_out(tmp_path, {"other/set.yaml": written(brokers())})
    assert "one variant" in run(tmp_path).stderr


def test_a_kustomization_is_followed_only_if_it_changes_nothing(tmp_path):
    text = written(headless(namespace=None), brokers("brokers.prod:9092", namespace=None))
    lay_out(
        tmp_path, {"a.yaml": text, "kustomization.yaml": "namespace: prod\nresources: [a.yaml]\n"}
    )
    assert run(tmp_path).exit_code == run(tmp_path / "kustomization.yaml").exit_code == 0
    lay_out(tmp_path, {"kustomization.yaml": "namePrefix: a-\nresources: [a.yaml]\n"})
    result = run(tmp_path)
    assert result.exit_code == 2
    assert f"kustomize build {tmp_path} | listenerlab check -" in result.stderr


@pytest.mark.parametrize(
    ("name", "text", "given"),
    [
        ("values.yaml", "anything: true\n", "values.yaml"),
        (
            "prod.yaml",
            "image:\n  tag: 3.9.0\nlisteners:\n  client:\n    protocol: SSL\n",
            "prod.yaml",
        ),
        ("Chart.yaml", "apiVersion: v2\nname: kafka\n", "."),
        ("set.yaml", "apiVersion: v1\nkind: Pod\nmetadata:\n  name: {{ .Values.a }}\n", "set.yaml"),
    ],
)
def test_a_charts_own_files_get_the_command_to_pipe_in(name, text, given, tmp_path):
    lay_out(tmp_path, {name: text})
    result = run(tmp_path / given)
    assert result.exit_code == 2
    assert "helm template" in result.stderr and "| listenerlab check -" in result.stderr


@pytest.mark.parametrize("name", ["chart.yaml", "values.yaml", "compose.yaml", "rendered"])
def test_manifests_are_known_by_their_content(name, tmp_path):
    lay_out(tmp_path, {name: "Pulled: a/b:1\n---\n" + written(headless(), brokers())})
    assert run(tmp_path / name).exit_code == 0


def test_each_checks_a_folder_once_and_its_variants_apart(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {
        "one/service.yaml": written(headless()),
        "one/set.yaml": written(brokers()),
        "one/ui.yaml": written(app("brokers:9092", "data")).replace("acme/orders", "a/kafka-ui"),
        "two/service.yaml": written(headless()),
        "two/good.yaml": written(brokers()),
        "two/bad.yaml": written(brokers("localhost:9092")),
        "chart/values.yaml": "image:\n  repository: apache/kafka\n",
    }
    lay_out(tmp_path, files)

    def checked(path):
        projects = json.loads(run("--each", path, "--json").stdout)["projects"]
        return {each["file"]: each["exit_status"] for each in projects}

    assert checked(".") == {"one/set.yaml": 0, "two/bad.yaml": 1, "two/good.yaml": 0}
    assert checked("one/service.yaml") == {"one/set.yaml": 0}


def test_brokers_behind_one_balancer_are_told_to_get_a_service_each():
    kafka = brokers(outside="kafka.example.com:9094", replicas=3)
    objects = headless(), service("lb", 9094, type="LoadBalancer"), kafka
    (finding,) = check(read_text(written(*objects))).findings
    assert (finding.severity, finding.fix) == ("fault", None)
    assert "Give each broker a Service" in finding.remedy


def test_a_name_that_kubernetes_would_refuse_is_refused():
    result = run("-", stdin=written(headless(), brokers(serviceName="Brokers")))
    assert result.exit_code == 2
    assert "refuses 'Brokers'" in result.stderr
