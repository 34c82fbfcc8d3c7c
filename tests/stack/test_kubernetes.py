"""The Kubernetes node. The tests share one, and go in order: the last takes it down."""

import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from listenerlab import BadInput, BrokerWontStart, Kubernetes, LabError
from listenerlab.cli import main
from listenerlab.stack import cleanup
from listenerlab.stack.kubernetes.node import check_engine

BROKER = Path(__file__).parent / "manifests" / "broker.yaml"
# What a kubelet or kube-proxy sets when it can.
TUNED = (
    *("vm/overcommit_memory", "vm/panic_on_oom", "kernel/panic", "kernel/panic_on_oops"),
    *("kernel/keys/root_maxkeys", "kernel/keys/root_maxbytes", "net/netfilter/nf_conntrack_max"),
)
# With no probe, it could be seen as ready in the moment before it fails.
FAILS = "command: [ls, /x], readinessProbe: {tcpSocket: {port: 1}}"


def kernel_settings():
    files = (Path("/proc/sys", name) for name in TUNED)
    return {file: file.read_text() for file in files if file.exists()}


def pod(name, image, more=""):
    return f"""
        apiVersion: v1
        kind: Pod
        metadata: {{name: {name}, namespace: streams}}
        spec: {{restartPolicy: Never, containers: [{{name: main, image: "{image}", {more}}}]}}
    """


@pytest.fixture(scope="module")
def settings_before():
    return kernel_settings()


@pytest.fixture(scope="module")
def cluster(settings_before):
    with Kubernetes(names=["kafka.example.test"]) as started:
        assert "statefulset.apps/kafka created" in started.apply(BROKER)
        yield started


@pytest.mark.lab
def test_a_short_name_works_only_in_its_own_namespace(cluster):
    assert cluster.round_trip("pod:streams", "brokers:9092").ok
    trace = cluster.probe("pod:shop", "brokers.streams:9092")
    assert trace.outcome == "advertised-unresolvable"
    found = {machine.name: machine.node_id for machine in trace.machines}
    assert (found["pod:shop"], found["pod:streams/kafka-0"]) == (None, 0)


@pytest.mark.lab
def test_the_laptop_comes_in_by_a_node_port_or_a_forward(cluster):
    assert cluster.round_trip("laptop", "kafka.example.test:30094").ok
    forward = cluster.spawn("laptop", "kubectl port-forward -n streams kafka-0 9092")
    forward.wait_for("Forwarding from")
    assert cluster.probe("laptop", "localhost:9092").outcome == "advertised-unresolvable"
    forward.stop()
    [service] = (each for each in cluster.get("services") if each["spec"]["type"] == "NodePort")
    knock = f"nc -z {service['spec']['clusterIP']} 9094"
    assert cluster.run("pod:shop", knock).ok
    assert cluster.run("laptop", knock, timeout=0.5).timed_out


@pytest.mark.lab
def test_an_unknown_name_is_denied_by_the_cluster_itself(cluster):
    code = "import socket; socket.gethostbyname('nowhere.invalid')"
    assert "Name or service not known" in cluster.run("pod:shop", ["python3", "-c", code])
    assert cluster.NODE_ADDRESS in cluster.run("pod:shop", "getent hosts kafka.example.test")


@pytest.mark.lab
def test_a_pod_is_a_place_like_any_other(cluster):
    place = "pod:streams/kafka-0"
    cluster.write(place, "/tmp/new/file", b"\0it's $HOME")
    assert cluster.read(place, "/tmp/new/file") == b"\0it's $HOME"
    assert cluster.spawn(place, "echo on; sleep 99").wait_for("on").stop().exit_code == 143
    said = CliRunner().invoke(main, ["at", place, "id -un; echo $KAFKA_PORT; exit 3"])
    assert said.exit_code == 3 and said.stdout.startswith("appuser\ntcp://10.96.")
    assert "Kafka Server started" in CliRunner().invoke(main, ["logs", place]).stdout
    with pytest.raises(BadInput, match="Did you mean 'pod:streams/kafka-0'"):
        cluster.logs("pod:streams/kafka0")
    with pytest.raises(BadInput, match="names no pod"):
        cluster.run("pod:Streams", "true")


@pytest.mark.lab
def test_kubectl_works_from_the_host(cluster, tmp_path):
    def kubectl(*words):
        variables = cluster.on_the_host(tmp_path)
        return subprocess.run(
            ["kubectl", *words], env=variables, capture_output=True, text=True, timeout=30
        ).stdout

    assert kubectl("exec", "-n", "streams", "kafka-0", "--", "hostname") == "kafka-0\n"
    assert kubectl("auth", "can-i", "get", "pods", "--as", "somebody") == "no\n"


@pytest.mark.lab
@pytest.mark.parametrize(
    ("manifest", "error", "says"),
    [
        (pod("solo", "apache/kafka:4.4.0"), BrokerWontStart, 'Missing required .*"process.roles"'),
        (pod("web", "registry.invalid/nginx:1"), LabError, "pulls nothing.\nUse one that"),
        (pod("job", "debian:12-slim", FAILS), LabError, "status 2(.|\n)*No such"),
    ],
    ids=["broker", "image", "command"],
)
def test_a_pod_that_fails_is_named_with_its_reason(cluster, manifest, error, says):
    with pytest.raises(error, match=says):
        cluster.apply(manifest)
    assert "deleted" in cluster.delete(manifest)
    cluster.settle()


@pytest.mark.lab
def test_a_manifest_that_cannot_be_used_is_refused(cluster):
    with pytest.raises(BadInput, match=r'unknown field "spec.containers.*comand"'):
        cluster.apply(pod("typo", "debian:12-slim", "comand: [ls]"))
    with pytest.raises(BadInput, match=r"There is no manifest 'nothing.yaml'"):
        cluster.apply("nothing.yaml")


@pytest.mark.lab
@pytest.mark.thorough
def test_a_changed_broker_is_replaced_and_keeps_its_volume(cluster):
    cluster.run("pod:streams", "echo kept | kcat -b brokers:9092 -P -t news").check()
    cluster.apply(BROKER.read_text().replace("0.brokers:", "0.brokers.streams:"))
    assert (
        cluster.run("pod:shop", "kcat -b brokers.streams:9092 -C -t news -c 1 -q").stdout
        == "kept\n"
    )


@pytest.mark.lab
def test_clear_does_not_wait_out_a_grace_that_has_begun(cluster):
    cluster.apply(pod("deaf", "debian:12-slim", "command: [sleep, infinity]"))
    cluster.kubectl("delete pod -n streams deaf --grace-period=3600 --wait=false").check()
    cluster.clear()
    assert [each["metadata"]["name"] for each in cluster.get("all")] == ["kubernetes"]


@pytest.mark.lab
def test_it_leaves_nothing_behind(cluster, settings_before):
    assert kernel_settings() == settings_before
    node = cluster.container("node").id
    cluster.down()
    assert cleanup.remove(cluster.engine) == 0
    for depth in range(1, 4):
        assert list(Path("/sys/fs/cgroup").glob("*/" * depth + f"*{node}*")) == []


@pytest.mark.parametrize(
    ("trait", "says"),
    [
        ({"is_rootless": True}, "is rootless.\nUse Docker Engine as root"),
        ({"remaps_users": True}, "remaps users"),
    ],
)
def test_an_engine_that_cannot_run_it_is_refused_in_plain_words(trait, says):
    plain = {"is_rootless": False, "remaps_users": False}
    with pytest.raises(LabError, match=says):
        check_engine(SimpleNamespace(**plain | trait))


@pytest.mark.parametrize("names", ["kafka.example.test", ["kafka.example.com"]])
def test_the_node_takes_only_reserved_names(names):
    with pytest.raises(BadInput, match=r"end in \.test"):
        Kubernetes(names)
