"""Strimzi's resources. What is expected here is read from the operator's source, and never run."""

import pytest

from listenerlab.check import check
from listenerlab.errors import BadInput
from listenerlab.readers.files import read_text

PLAIN = "{name: plain, port: 9092, type: internal, tls: false}"
NODE = "node1.example.test"


def kafka(*listeners, version="4.1.1", api="v1", metadata="", more="", settings=""):
    entries = "".join(f"\n      - {each}" for each in listeners or [PLAIN])
    return f"""\
apiVersion: kafka.strimzi.io/{api}
kind: Kafka
metadata: {{name: bus, namespace: data, {metadata}}}
spec:
  kafka:
    version: {version}
    {settings}
    listeners:{entries}
  {more}
"""


def pool(name="all", roles="broker, controller", replicas=3, cluster="bus", where="data", ids=""):
    asked = f", annotations: {{strimzi.io/next-node-ids: '{ids}'}}" if ids else ""
    return f"""\
---
apiVersion: kafka.strimzi.io/v1
kind: KafkaNodePool
metadata: {{name: {name}, namespace: {where}, labels: {{strimzi.io/cluster: {cluster}}}{asked}}}
spec: {{replicas: {replicas}, roles: [{roles}]}}
"""


def outside(kind, options="", tls="false", name="out", port=9094):
    return f"{{name: {name}, port: {port}, type: {kind}, tls: {tls}, configuration: {{{options}}}}}"


def read(text, **options):
    return read_text(text, "kafka.yaml", **options)


def outcome(text, place, bootstrap, protocol=None, forwards=()):
    deployment = read(text, port_forwards=forwards)
    report = check(deployment, place, bootstrap, host_address=NODE, security_protocol=protocol)
    return report.trace.outcome


def advertised(text, pod):
    return read(text).services[pod].broker.settings["advertised.listeners"].value.split(",")[0]


def test_only_the_listeners_of_the_resource_are_offered_to_clients():
    tls = "{name: tls, port: 9093, type: internal, tls: true}"
    report = check(read(kafka(PLAIN, tls) + pool()))
    assert report.findings == ()
    assert {(each.listener, each.protocol) for each in report.table} == {
        ("PLAIN-9092", "PLAINTEXT"),
        ("TLS-9093", "SSL"),
    }


@pytest.mark.parametrize(
    ("place", "bootstrap", "expected"),
    [
        ("pod:data", "bus-kafka-bootstrap:9092", "ok"),
        ("pod:shop", "bus-kafka-bootstrap.data:9092", "ok"),
        ("pod:shop", "bus-all-2.bus-kafka-brokers.data.svc:9092", "ok"),
        ("pod:shop", "bus-kafka-bootstrap:9092", "bootstrap-unreachable"),
        ("pod:data", "bus-kafka-bootstrap:9094", "bootstrap-unreachable"),
        ("pod:data", "bus-kafka-0.bus-kafka-brokers:9092", "bootstrap-unreachable"),
        ("remote", "bus-kafka-bootstrap.data.svc:9092", "bootstrap-unreachable"),
    ],
)
def test_an_internal_listener(place, bootstrap, expected):
    assert outcome(kafka() + pool(), place, bootstrap) == expected


def test_a_port_forward_needs_an_advertised_host():
    forward = ["svc/bus-kafka-bootstrap 9092:9092"]
    local = outside("internal", "advertisedHostTemplate: localhost", port=9092)
    for listener, expected in ((PLAIN, "advertised-unresolvable"), (local, "ok")):
        text = kafka(listener) + pool(replicas=1)
        assert outcome(text, "host", "localhost:9092", forwards=forward) == expected


@pytest.mark.parametrize(
    ("listener", "expected"),
    [
        (outside("internal"), "bus-all-1.bus-kafka-brokers.data.svc:9094"),
        (
            outside("internal", "useServiceDnsDomain: true"),
            "bus-all-1.bus-kafka-brokers.data.svc.cluster.local:9094",
        ),
        (outside("cluster-ip"), "bus-all-out-1.data.svc:9094"),
        (outside("cluster-ip", name="external"), "bus-all-1.data.svc:9094"),
        (outside("nodeport"), "<node of bus-all-1>:<$(nodePort)>"),
        (
            outside("nodeport", "brokers: [{broker: 1, nodePort: 31001}]"),
            "<node of bus-all-1>:31001",
        ),
        (outside("loadbalancer"), "<balancer of bus-all-out-1.data>:9094"),
        (outside("route", "hostTemplate: 'b{nodeId}.test'", "true"), "b1.test:443"),
        (
            outside(
                "nodeport",
                "advertisedHostTemplate: '{nodePodName}.test', "
                "advertisedPortTemplate: '9000 + 2 * ({nodeId} + 1)'",
            ),
            "bus-all-1.test:9004",
        ),
        (
            outside(
                "loadbalancer",
                "advertisedHostTemplate: other.test, "
                "brokers: [{broker: 1, advertisedHost: own.test, advertisedPort: 7}]",
            ),
            "own.test:7",
        ),
    ],
)
def test_what_a_broker_advertises(listener, expected):
    assert advertised(kafka(listener) + pool(), "bus-all-1").partition("://")[2] == expected


def node_ports(extra="", tls="false", bootstrap=""):
    brokers = ", ".join(f"{{broker: {n}, nodePort: 3100{n}}}" for n in range(3))
    options = f"bootstrap: {{nodePort: 30346, {bootstrap}}}, brokers: [{brokers}], {extra}"
    return kafka(PLAIN, outside("nodeport", options, tls)) + pool()


def test_node_ports_work_from_outside():
    assert outcome(node_ports(), "remote", f"{NODE}:30346") == "ok"


def test_no_node_is_in_the_certificate_unless_it_is_named():
    named = f"advertisedHostTemplate: {NODE}"
    for text, expected in (
        (node_ports(tls="true"), "tls-name-mismatch"),
        (node_ports(tls="true", bootstrap=f"alternativeNames: [{NODE}]"), "tls-name-mismatch"),
        (node_ports(named, "true"), "ok"),
    ):
        assert outcome(text, "remote", f"{NODE}:30346", "SSL") == expected


def test_the_names_in_a_certificate_of_ones_own_are_not_judged():
    own = "brokerCertChainAndKey: {secretName: own, certificate: tls.crt, key: tls.key}"
    assert outcome(node_ports(own, "true"), "remote", f"{NODE}:30346", "SSL") == "ok"


def test_a_finding_points_at_the_entry_of_its_listener():
    text = node_ports("advertisedPortTemplate: '31000'")
    (finding,) = check(read(text)).findings
    assert finding.severity == "fault"
    assert "name: out" in text.splitlines()[finding.line - 1]
    assert finding.fix is None


def test_an_ingress_depends_on_its_controller():
    options = "bootstrap: {host: bus.example.test}, hostTemplate: 'b{nodeId}.example.test'"
    text = kafka(outside("ingress", options, "true")) + pool()
    assert outcome(text, "remote", "bus.example.test:443", "SSL") == "cannot-tell"
    assert outcome(text, "pod:data", "bus-kafka-out-bootstrap:9094", "SSL") == "tls-name-mismatch"


@pytest.mark.parametrize(
    ("tls", "authentication", "expected"),
    [
        ("false", "{type: scram-sha-512}", "SASL_PLAINTEXT"),
        ("true", "{type: oauth}", "SASL_SSL"),
        ("true", "{type: tls}", "SSL"),
        ("true", "{type: custom}", "SSL"),
        ("false", "{type: custom, sasl: true}", "SASL_PLAINTEXT"),
    ],
)
def test_the_protocol_of_a_listener(tls, authentication, expected):
    entry = f"{{name: a, port: 9092, type: internal, tls: {tls}, authentication: {authentication}}}"
    assert {each.protocol for each in check(read(kafka(entry) + pool())).table} == {expected}


def test_network_policy_peers_leave_the_answer_open_for_others():
    guarded = PLAIN.replace("}", ", networkPolicyPeers: [{podSelector: {}}]}")
    for place, expected in (("pod:data", "ok"), ("pod:shop", "cannot-tell")):
        assert outcome(kafka(guarded) + pool(), place, "bus-kafka-bootstrap.data:9092") == expected


@pytest.mark.parametrize(
    ("pools", "pods"),
    [
        (
            pool("z", "controller", 1) + pool("a", "broker", 2),
            ["bus-a-0", "bus-a-1", "bus-z-2"],
        ),
        (
            pool("a", "controller", 3, ids="[11-10]") + pool("b", "broker", 1, ids="nonsense"),
            ["bus-a-11", "bus-a-10", "bus-a-0", "bus-b-1"],
        ),
        (pool(replicas=2) + "status: {nodeIds: [4, 7]}", ["bus-all-4", "bus-all-7"]),
    ],
)
def test_ids_are_given_across_the_pools(pools, pods):
    deployment = read(kafka() + pools)
    assert list(deployment.services) == pods
    assert check(deployment).exit_status == 0


@pytest.mark.parametrize("version", ["3.7.1", "3.8.0", "3.9.0", "3.9.1", "4.0.0", "''"])
@pytest.mark.parametrize("pools", [pool(), pool("a", "controller") + pool("b", "broker")], ids=len)
def test_every_version_accepts_what_the_operator_writes(version, pools):
    asked = "annotations: {strimzi.io/kraft: enabled, strimzi.io/node-pools: enabled}"
    text = kafka(version=version, api="v1beta2", metadata=asked) + pools
    assert check(read(text)).findings == ()


def test_a_gap_in_an_advertised_host_is_left_open():
    text = kafka(outside("internal", "advertisedHostTemplate: '${strimzienv:ZONE}.test'")) + pool()
    assert outcome(text, "pod:data", "bus-kafka-bootstrap:9094") == "cannot-tell"


def test_another_operators_resource_is_turned_away_with_the_reason():
    with pytest.raises(BadInput, match="only Strimzi's is known"):
        read(kafka().replace("kafka.strimzi.io", "platform.confluent.io"))


def test_zookeeper_mode_needs_no_pool():
    text = kafka(version="3.8.0", api="v1beta2", settings="replicas: 3", more="zookeeper: {}")
    assert check(read(text)).findings == ()
    assert outcome(text, "pod:data", "bus-kafka-2.bus-kafka-brokers:9092") == "ok"


def test_the_three_listeners_of_the_first_versions():
    text = kafka(version="2.4.0", api="v1beta1", settings="replicas: 1", more="zookeeper: {}")
    text = text.replace(f"- {PLAIN}", "{plain: {}, tls: {authentication: {type: scram-sha-512}}}")
    assert outcome(text, "pod:data", "bus-kafka-bootstrap:9093", "SASL_SSL") == "ok"


def test_a_pool_that_may_be_in_another_file_is_an_open_question():
    report = check(read(kafka()))
    assert report.exit_status == 3
    assert "kubectl get kafkanodepools -n data" in report.findings[0].remedy


@pytest.mark.parametrize(
    ("text", "said", "at"),
    [
        (kafka() + pool(cluster="buss"), "do not name that cluster", "buss"),
        (kafka() + pool(where="shop"), "another namespace", "shop"),
        (kafka() + pool(replicas=0), "no replicas", "replicas"),
        (kafka() + pool(roles="worker"), "roles", "worker"),
        (kafka(more="zookeeper: {}"), "no ZooKeeper mode", "zookeeper"),
        (kafka(version="3.8.0", api="v1beta2") + pool(), "two annotations", "name: bus"),
        *(
            (kafka(PLAIN, listener) + pool(), said, listener)
            for listener, said in {
                outside("internal", name="Outside"): "as a listener's name",
                outside("NodePort"): "does not know the type",
                outside("internal", port=9091): "9091 as a listener's port",
                outside("internal", port=9092): "one port",
                outside("internal", name="plain"): "one name",
                "{name: out, port: 9094, type: internal}": "without tls",
                outside("route"): "but no TLS",
                outside("ingress", tls="true"): "without configuration.bootstrap.host",
                outside("tlsroute", "bootstrap: {host: a.test}"): "configuration.parentRefs",
                outside("ingress", "bootstrap: {host: a.test}", "true"): "no host for broker 0",
                outside("nodeport", "bootstrap: {host: a.test}"): "host on a listener of type",
                outside("nodeport", "useServiceDnsDomain: false"): "useServiceDnsDomain",
                outside("internal", "advertisedPortTemplate: '2 ** 9'"): "cannot work out",
                outside(
                    "nodeport",
                    "bootstrap: {nodePort: 31000}, brokers: [{broker: 0, nodePort: 31000}]",
                ): "node port 31000",
            }.items()
        ),
    ],
    ids=lambda each: "" if ":" in each else each,
)
def test_what_the_operator_refuses(text, said, at):
    finding = check(read(text)).findings[0]
    assert (finding.severity, finding.code) == ("fault", "operator-refuses")
    assert said in finding.message
    assert at in text.splitlines()[finding.line - 1]
    assert outcome(text, "pod:data", "bus-kafka-bootstrap:9092") == "broker-wont-start"


@pytest.mark.parametrize(
    ("kind", "spec", "expected"),
    [
        ("KafkaConnect", "{bootstrapServers: 'HERE:9092'}", ["ok"]),
        ("KafkaConnect", "{bootstrapServers: 'HERE:9092', tls: {}}", ["protocol-mismatch"]),
        (
            "KafkaBridge",
            "{bootstrapServers: 'bus-kafka-bootstrap:9092'}",
            ["bootstrap-unreachable"],
        ),
        ("KafkaMirrorMaker2", "{clusters: [{bootstrapServers: 'HERE:9092'}]}", ["ok"]),
        (
            "KafkaMirrorMaker2",
            "{target: {bootstrapServers: 'HERE:9092'}, "
            "mirrors: [{source: {bootstrapServers: 'HERE:9099'}}]}",
            ["ok", "bootstrap-unreachable"],
        ),
    ],
)
def test_the_resources_that_are_clients(kind, spec, expected):
    client = f"""\
---
apiVersion: kafka.strimzi.io/v1
kind: {kind}
metadata: {{name: app, namespace: shop}}
spec: {spec.replace("HERE", "bus-kafka-bootstrap.data")}
"""
    assert [each.outcome for each in check(read(kafka() + pool() + client)).clients] == expected


@pytest.mark.parametrize(
    "text", [kafka("plain") + pool(), kafka() + pool(replicas="many"), kafka("{name: a}") + pool()]
)
def test_a_malformed_resource_is_bad_input_with_its_line(text):
    with pytest.raises(BadInput, match=r"kafka\.yaml:[0-9]+"):
        read(text)
