"""`doctor --from pod:NAMESPACE/NAME`, on a real node. The tests share it, and run in order."""

import json
import os
import re
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from certificates import Authority
from listenerlab import BadInput, Kubernetes, Trace
from listenerlab.probe.pod import Pod, kubectl
from probe.judged import judged

pytestmark = pytest.mark.lab

CA = Authority()
FULL = "front.streams:9092"
# An image with one program and nothing else, as `docker save` would write it.
BARE = r"""
cd "$(mktemp -d)"
tar -chf layer.tar /usr/bin/sleep $(ldd /usr/bin/sleep | grep -o '/[^ ]*')
printf '{"os":"linux","architecture":"%s","rootfs":{"type":"layers","diff_ids":["sha256:%s"]}}' \
    "$(dpkg --print-architecture)" "$(sha256sum < layer.tar | cut -c-64)" > config.json
echo '[{"Config":"config.json","RepoTags":["lab.test/bare:1"],"Layers":["layer.tar"]}]' \
    > manifest.json
tar -c * | ctr -n k8s.io images import -
"""
# The node pulls nothing, so the lab's image stands in for the relay's.
PYTHON = """echo '{"docker.io/library/python:3.13-slim": {}}' | node-images"""


@pytest.fixture(scope="module")
def node():
    broker = CA.issue("secure.test", "*.brokers.streams.svc.cluster.local")
    keystore = {
        "TYPE": "PEM",
        "KEY": broker.key_pem.replace("\n", "\\n"),
        "CERTIFICATE_CHAIN": broker.chain_pem.replace("\n", "\\n"),
    }
    literals = [f"--from-literal=KAFKA_SSL_KEYSTORE_{k}={v}" for k, v in keystore.items()]
    with Kubernetes() as node:
        node.run("node", BARE).check()
        node.run("node", PYTHON).check()
        node.kubectl("create namespace streams").check()
        node.kubectl(["create", "configmap", "keystore", "-n=streams", *literals]).check()
        node.apply(Path(__file__).with_name("pods.yaml"))
        yield node


@pytest.fixture(scope="module")
def variables(node, tmp_path_factory):
    return node.on_the_host(tmp_path_factory.mktemp("kubectl"))


@pytest.fixture
def doctor(variables):
    def run(pod, *arguments, **more):
        command = [sys.executable, "-m", "listenerlab", "doctor", f"--from=pod:{pod}", *arguments]
        env = os.environ | variables | more
        return subprocess.run(command, env=env, capture_output=True, text=True, timeout=120)

    return run


@pytest.fixture
def kubeconfig(variables, tmp_path):
    """Makes a copy of the node's, as changed by `kubectl config` with these arguments."""

    def changed(*commands):
        copy = tmp_path / "kubeconfig"
        copy.write_text(Path(variables["KUBECONFIG"]).read_text())
        env = os.environ | variables | {"KUBECONFIG": str(copy)}
        for each in commands:
            subprocess.run(["kubectl", "config", *each.split()], env=env, check=True, timeout=20)
        return str(copy)

    return changed


def traced(done):
    assert done.stdout, done.stderr
    trace = judged(Trace.from_json(done.stdout))
    assert done.returncode == trace.outcome.exit_status
    return trace


def refused(done, *words):
    assert (done.returncode, done.stdout) == (2, ""), done.stderr
    assert all(each in done.stderr for each in words), done.stderr


def added_to(node, pod):
    namespace, name = pod.split("/")
    found = json.loads(node.kubectl(f"get pod {name} -n {namespace} -o json").check().stdout)
    return found["spec"].get("ephemeralContainers", [])


def test_it_adds_nothing_if_any_container_has_python(node, variables, doctor):
    done = doctor("orders/pair", FULL, "--json")
    assert (traced(done).outcome, traced(done).place) == ("ok", "pod:orders/pair")
    context = re.search(r"current-context: (\S+)", Path(variables["KUBECONFIG"]).read_text())[1]
    assert f"context {context}." in done.stderr
    assert "Nothing is added to the pod: the relay runs in its container tools" in done.stderr
    assert added_to(node, "orders/pair") == []


def test_a_bare_restricted_pod_gets_one_container_for_every_run(node, doctor, tmp_path):
    first = doctor("orders/bare", FULL, "--json")
    assert traced(first).outcome == "ok"
    (added,) = added_to(node, "orders/bare")
    assert f"adds the ephemeral container {added['name']}, from the image" in first.stderr
    assert added["securityContext"]["runAsUser"] == 4321 and "volumeMounts" not in added

    # The name is in the pod's hosts file, and the CA is on this machine.
    (tmp_path / "ca.pem").write_text(CA.pem)
    secure = ("-Xsecurity.protocol=SSL", f"-Xssl.ca.location={tmp_path}/ca.pem")
    second = doctor("orders/bare", "secure.test:9096", *secure, "--json")
    assert traced(second).outcome == "ok" and "Nothing is added" in second.stderr
    assert added_to(node, "orders/bare") == [added]


def test_a_short_name_works_only_in_its_own_namespace(node, doctor):
    assert traced(doctor("streams/root", "brokers:9094", "--json")).outcome == "ok"
    assert added_to(node, "streams/root")[0]["securityContext"]["runAsUser"] == 65534
    trace = traced(doctor("orders/pair", "brokers.streams:9094", "--json"))
    assert trace.outcome == "advertised-unresolvable"
    assert "add NAMESPACE.svc.cluster.local to dnsConfig.searches" in trace.advice[-1]
    assert "full name in advertised.listeners" in trace.advice[1]
    # doctor sees from the names alone that it is itself running in a pod.
    assert node.probe("pod:default", "brokers.streams:9094").advice == trace.advice

    container = {"name": "app", "image": "debian:12-slim", "command": ["sleep", "infinity"]}
    spec = {"dnsConfig": {"searches": ["streams.svc.cluster.local"]}, "containers": [container]}
    pod = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "advised"}, "spec": spec}
    node.apply(json.dumps(pod, indent=1), "default")
    assert traced(doctor("default/advised", "brokers.streams:9094", "--json")).outcome == "ok"


@pytest.mark.parametrize(
    ("bootstrap", "outcome", "words"),
    [
        ("front.streams:9095", "wrong-broker", "good only for bootstrap"),
        ("front.streams:9097", "bootstrap-unreachable", "when its targetPort is not"),
        ("front.streams:9098", "bootstrap-unreachable", "the Service lists port 9098"),
        ("front:9092", "bootstrap-unreachable", "front.NAMESPACE.svc.cluster.local"),
        ("localhost:9092", "bootstrap-unreachable", "localhost is that pod"),
    ],
)
def test_the_advice_from_a_pod(doctor, bootstrap, outcome, words):
    trace = traced(doctor("orders/pair", bootstrap, "--json", "--timeout=3"))
    assert trace.outcome == outcome and words in " ".join(trace.advice), trace


def test_the_advice_from_outside(node):
    forward = node.spawn("laptop", "kubectl port-forward -n streams svc/front 9092")
    forward.wait_for("Forwarding from")
    for bootstrap, words in (
        (f"{node.NODE_ADDRESS}:30092", "only the pods of that cluster resolve it"),
        (f"{node.NODE_ADDRESS}:30097", "its targetPort is the listener's"),
        ("localhost:9092", "it carries only the bootstrap connection"),
    ):
        advice = " ".join(node.probe("laptop", bootstrap).advice)
        assert words in advice and not re.search("Docker|Compose|container", advice), advice
    forward.stop()


def test_a_pod_that_cannot_be_named_or_found(node, doctor):
    refused(doctor("pair", FULL), "Write pod:NAMESPACE/NAME")
    refused(doctor("nowhere/pair", FULL), "There is no namespace nowhere")
    refused(doctor("orders/pai", FULL), "There is no pod orders/pai", "such as pair.")


def test_unusable_settings_are_refused_before_anything_is_added(node, doctor):
    refused(doctor("orders/untouched", "kafka:port"), "kafka:port")
    refused(doctor("orders/untouched", FULL, "-Xsecurity.protocol=SSL", "-Xssl.ca.location=/no"))
    assert added_to(node, "orders/untouched") == []


def test_each_missing_permission(node, doctor, kubeconfig):
    node.kubectl("create serviceaccount reader -n orders").check()
    token = node.kubectl("create token reader -n orders").check().stdout.strip()
    file = kubeconfig(f"set-credentials me --token={token}", "set-context --current --user=me")
    for verb, resource in (("get", "pods"), ("create", "pods/exec"), ("patch", "pods/ephemeral")):
        refused(doctor("orders/untouched", FULL, KUBECONFIG=file), f"may not {verb} {resource}")
        assert added_to(node, "orders/untouched") == []
        resource = resource.replace("ephemeral", "ephemeralcontainers")
        node.kubectl(f"create role {verb} -n orders --verb={verb} --resource={resource}").check()
        grant = f"rolebinding {verb} -n orders --role={verb} --serviceaccount=orders:reader"
        node.kubectl(f"create {grant}").check()
    assert traced(doctor("orders/untouched", FULL, "--json", KUBECONFIG=file)).outcome == "ok"


def test_pod_security_refuses_a_pod_that_is_older_than_its_rule(node, doctor):
    node.kubectl("label namespace legacy pod-security.kubernetes.io/enforce=restricted").check()
    refused(doctor("legacy/root", FULL), "violates PodSecurity", "judges the whole pod")
    assert added_to(node, "legacy/root") == []


def test_no_kubectl_no_context_and_no_login(doctor, kubeconfig, tmp_path):
    refused(doctor("orders/pair", FULL, PATH=str(tmp_path)), "needs the kubectl command")
    file = kubeconfig("unset current-context")
    refused(doctor("orders/pair", FULL, KUBECONFIG=file), "no current context", "use-context")
    file = kubeconfig("set-credentials me --token=stale", "set-context --current --user=me")
    refused(doctor("orders/pair", FULL, KUBECONFIG=file), "not logged in")


@pytest.mark.parametrize("is_silent", [False, True])
def test_an_api_server_that_refuses_or_is_silent(variables, kubeconfig, monkeypatch, is_silent):
    with socket.socket() as server:
        server.bind(("127.0.0.1", 0))
        if is_silent:
            server.listen()
            monkeypatch.setattr(kubectl, "PATIENCE", 2)
        cluster = f"set-cluster gone --server=https://127.0.0.1:{server.getsockname()[1]}"
        file = kubeconfig(cluster, "set-context --current --cluster=gone")
        for name, value in (variables | {"KUBECONFIG": file}).items():
            monkeypatch.setenv(name, value)
        with pytest.raises(BadInput, match="cannot reach the API server of the context"):
            Pod("pod:orders/pair", print)


# From here on the cluster has pods that never get well, so nothing may wait for it to settle.


def test_a_pod_that_is_not_running(node, doctor):
    nowhere = json.dumps({"spec": {"nodeSelector": {"disk": "none"}}})
    node.kubectl(["run", "waiting", "--image=debian:12-slim", f"--overrides={nowhere}"]).check()
    refused(doctor("default/waiting", FULL), "is Pending", "describe pod waiting")


def test_a_client_that_waits_in_an_init_container(node, doctor):
    waits = {"name": "wait", "image": "debian:12-slim", "command": ["sleep", "infinity"]}
    overrides = json.dumps({"spec": {"initContainers": [waits]}})
    node.kubectl(["run", "early", "--image=debian:12-slim", f"--overrides={overrides}"]).check()
    started = "--for=jsonpath={.status.initContainerStatuses[0].started}=true"
    node.kubectl(["wait", "pod/early", started]).check()
    assert traced(doctor("default/early", FULL, "--json")).outcome == "ok"


def test_a_client_that_keeps_crashing(node, doctor):
    node.kubectl("run crashing --image=lab.test/bare:1 -- /usr/bin/sleep never").check()
    node.kubectl("wait pod/crashing --for=jsonpath={.status.phase}=Running").check()
    assert traced(doctor("default/crashing", FULL, "--json")).outcome == "ok"


@pytest.mark.parametrize(
    ("image", "verb"),
    [
        ("registry.invalid/python:3", "pull"),
        pytest.param("lab.test/bare:1", "run", marks=pytest.mark.thorough),
    ],
)
def test_an_image_that_will_not_do_is_added_only_once(node, doctor, image, verb):
    node.kubectl(f"run {verb} --image=lab.test/bare:1 -- /usr/bin/sleep infinity").check()
    node.kubectl(f"wait pod/{verb} --for=condition=Ready").check()
    for _ in range(2):
        done = doctor(f"default/{verb}", FULL, LISTENERLAB_PYTHON_IMAGE=image)
        refused(done, f"cannot {verb} {image}", "Set LISTENERLAB_PYTHON_IMAGE")
    assert len(added_to(node, f"default/{verb}")) == 1
