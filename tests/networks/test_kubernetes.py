"""Where names and ports lead in a cluster. tests/agreement holds the same rules to a real one."""

import pytest

from listenerlab.errors import BadInput
from manifests import (
    NODE,
    POD_NAME,
    app,
    brokers,
    findings,
    headless,
    node_port,
    service,
    thing,
    trace,
)

DOOR = "brokers.data.svc:9092"
OWN_PORTS = [node_port(f"out-{n}", 31000 + n, pod=f"kafka-{n}") for n in range(3)]
UNRESOLVABLE, UNREACHABLE = "advertised-unresolvable", "advertised-unreachable"


@pytest.mark.parametrize(
    ("host", "at_home", "next_door", "outside"),
    [
        ("kafka-0.brokers", "ok", UNRESOLVABLE, UNRESOLVABLE),
        ("kafka-0.brokers.data", "ok", "ok", UNRESOLVABLE),
        ("kafka-0.brokers.data.svc", "ok", "ok", UNRESOLVABLE),
        ("kafka-0.brokers.data.svc.cluster.local.", "ok", "ok", UNRESOLVABLE),
        ("", "ok", "ok", UNRESOLVABLE),
        ("brokers", "ok", UNRESOLVABLE, UNRESOLVABLE),
        ("kafka-0", UNRESOLVABLE, UNRESOLVABLE, UNRESOLVABLE),
        ("kafka-0.brokers.svc.cluster.local", UNRESOLVABLE, UNRESOLVABLE, UNRESOLVABLE),
        ("kafka-0.brokers.shop.svc", UNRESOLVABLE, UNRESOLVABLE, UNRESOLVABLE),
        ("kafka-0.kafka-headless", UNRESOLVABLE, UNRESOLVABLE, UNRESOLVABLE),
        ("$(POD_IP)", "ok", "ok", UNREACHABLE),
        ("localhost", UNREACHABLE, UNREACHABLE, UNREACHABLE),
        ("kafka.example.com", "cannot-tell", "cannot-tell", "cannot-tell"),
    ],
)
def test_an_advertised_host_from_three_places(host, at_home, next_door, outside):
    cluster = [headless(), node_port("out", 30092, 9092), brokers(f"{host}:9092")]
    assert trace(cluster, "pod:data", DOOR).outcome == at_home
    assert trace(cluster, "pod:shop", DOOR).outcome == next_door
    assert trace(cluster, "remote", f"{NODE}:30092").outcome == outside


def test_a_deployments_pod_has_no_name_in_dns():
    for host in ("", "$(POD_NAME)", "$(POD_NAME).brokers"):
        found = trace([headless(), brokers(f"{host}:9092", kind="Deployment")], "pod:data", DOOR)
        assert found.outcome == UNRESOLVABLE
    named = {"hostname": "one", "subdomain": "brokers"}
    cluster = [headless(), brokers(":9092", kind="Deployment", pod=named)]
    assert trace(cluster, "pod:shop", DOOR).outcome == "ok"


@pytest.mark.parametrize(
    ("front", "port", "outcome", "words"),
    [
        (service("bus", {"port": 80, "targetPort": 9092}), 80, "ok", ""),
        (service("bus", {"port": 80, "targetPort": "in"}), 80, "ok", ""),
        (
            service("bus", {"port": 80, "targetPort": "no"}),
            80,
            "bootstrap-unreachable",
            "called no",
        ),
        (service("bus", 80), 80, "bootstrap-unreachable", "nothing listens on port 80"),
        (service("bus", 80), 9092, "bootstrap-unreachable", "has no port 9092"),
        (service("bus", 9093), 9093, "protocol-mismatch", "RAFT"),
        (service("bus", 9092, selector={"app": "x"}), 9092, "bootstrap-unreachable", "selects no"),
        (
            service("bus", {"port": 9092, "protocol": "UDP"}),
            9092,
            "bootstrap-unreachable",
            "no port",
        ),
        (
            service("bus", {"port": 80, "targetPort": 9092}, clusterIP="None"),
            80,
            "bootstrap-unreachable",
            "",
        ),
        (service("bus", 80, clusterIP="None"), 9092, "ok", ""),
        (
            service("bus", type="ExternalName", externalName="brokers.data.svc.cluster.local"),
            9092,
            "ok",
            "",
        ),
        (
            service("bus", type="ExternalName", externalName="brokers"),
            9092,
            "bootstrap-unreachable",
            "full name",
        ),
        (
            thing("Service", "bus", spec={"ports": [{"port": 9092}]}),
            9092,
            "cannot-tell",
            "selector",
        ),
    ],
)
def test_what_a_service_does_with_a_port(front, port, outcome, words):
    kafka = brokers(container={"ports": [{"name": "in", "containerPort": 9092}]})
    found = trace([headless(), front, kafka], "pod:data", f"bus:{port}")
    assert (found.outcome, words in found.verdict) == (outcome, True), found.verdict


@pytest.mark.parametrize(
    ("outside", "services", "outcome"),
    [
        (f"{NODE}:30094", [], "wrong-broker"),
        ("$(HOST_IP):30094", [], "wrong-broker"),
        ("$(HOST_IP):3100$(KAFKA_NODE_ID)", OWN_PORTS, "ok"),
        (f"{NODE}:3100$(KAFKA_NODE_ID)", OWN_PORTS, "ok"),
        ("$(HOST_IP):3100$(KAFKA_NODE_ID)", OWN_PORTS[:2], UNREACHABLE),
        (
            "$(HOST_IP):3100$(KAFKA_NODE_ID)",
            [node_port("all", 31000), *OWN_PORTS[1:]],
            "wrong-broker",
        ),
        ("$(HOST_IP):9094", OWN_PORTS, UNREACHABLE),
        ("192.168.49.2:3100$(KAFKA_NODE_ID)", OWN_PORTS, UNREACHABLE),
        ("node.example.com:3100$(KAFKA_NODE_ID)", OWN_PORTS, "cannot-tell"),
    ],
)
def test_three_brokers_behind_node_ports(outside, services, outcome):
    cluster = [headless(), node_port("out", 30094), *services, brokers(outside=outside, replicas=3)]
    assert trace(cluster, "remote", f"{NODE}:30094").outcome == outcome


def test_a_local_node_port_serves_only_brokers_that_keep_apart():
    front = node_port("out", 30094, externalTrafficPolicy="Local")
    apart = {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [{"a": "b"}]}}
    for pod, outcome in (({}, "cannot-tell"), ({"affinity": apart}, "ok")):
        cluster = [headless(), front, brokers(outside="$(HOST_IP):30094", replicas=3, pod=pod)]
        assert trace(cluster, "remote", f"{NODE}:30094").outcome == outcome


def test_a_host_port_leads_to_the_pod_on_that_node():
    ports = {"ports": [{"containerPort": 9094, "hostPort": 19094}]}
    cluster = [headless(), brokers(outside="$(HOST_IP):19094", replicas=3, container=ports)]
    assert trace(cluster, "remote", f"{NODE}:19094").outcome == "ok"


@pytest.mark.parametrize(
    ("spec", "outside", "outcome"),
    [
        ({}, "lb.example.com:9094", "cannot-tell"),
        ({"loadBalancerIP": "198.51.100.7"}, "198.51.100.7:9094", "cannot-tell"),
        ({"externalIPs": ["198.51.100.7"]}, "198.51.100.7:9094", "ok"),
        ({}, ":9094", UNRESOLVABLE),
    ],
)
def test_only_the_cluster_knows_a_balancers_address(spec, outside, outcome):
    cluster = [
        headless(),
        service("lb", 9094, type="LoadBalancer", **spec),
        brokers(outside=outside),
    ]
    found = trace(cluster, "remote", "198.51.100.7:9094", host_address=None)
    assert found.outcome == outcome
    assert ("kubectl get service -n data lb" in " ".join(found.advice)) == (
        outcome == "cannot-tell"
    )


@pytest.mark.parametrize(
    ("passes", "outcome"), [("true", "cannot-tell"), ("false", "protocol-mismatch")]
)
def test_an_ingress_carries_kafka_only_if_it_passes_tls_through(passes, outcome):
    backend = {"service": {"name": "out", "port": {"number": 9094}}}
    rules = [{"host": "k.example.com", "http": {"paths": [{"backend": backend}]}}]
    ingress = thing("Ingress", "k", spec={"rules": rules})
    ingress["metadata"]["annotations"] = {"nginx.ingress.kubernetes.io/ssl-passthrough": passes}
    cluster = [headless(), service("out", 9094), ingress, brokers(outside="k.example.com:443")]
    assert trace(cluster, "remote", "k.example.com:443", host_address=None).outcome == outcome


EACH = [f"pod/kafka-{n} 1909{n}:9094" for n in range(3)]


@pytest.mark.parametrize(
    ("outside", "forwards", "outcome"),
    [
        (":9094", ["svc/out 19090:9094"], UNRESOLVABLE),
        ("localhost:19090", ["svc/out 19090:9094"], "wrong-broker"),
        ("localhost:1909$(KAFKA_NODE_ID)", EACH, "ok"),
        (
            "localhost:1909$(KAFKA_NODE_ID)",
            [f"kubectl port-forward -n data {e} &" for e in EACH],
            "ok",
        ),
        ("localhost:1909$(KAFKA_NODE_ID)", EACH[:1], UNREACHABLE),
        ("localhost:1909$(KAFKA_NODE_ID)", ["sts/kafka 19090:9094", *EACH[1:]], "wrong-broker"),
        ("localhost:1909$(KAFKA_NODE_ID)", [], "bootstrap-unreachable"),
    ],
)
def test_port_forwards(outside, forwards, outcome):
    cluster = [headless(), service("out", 9094), brokers(outside=outside, replicas=3)]
    assert trace(cluster, "host", "localhost:19090", *forwards).outcome == outcome


@pytest.mark.parametrize(
    ("option", "dialled", "works"),
    [
        ("", "127.0.0.1", True),
        ("", "[::1]", True),
        ("", "127.0.0.2", False),
        ("--address 127.0.0.2", "127.0.0.2", True),
        ("--address=127.0.0.2", "localhost", False),
        ("--address 127.0.0.1", "localhost", True),
        ("--address 0.0.0.0", "127.0.0.2", True),
        ("--address 0.0.0.0", "[::1]", False),
        ("--address 'localhost,127.0.0.2'", "127.0.0.2", True),
        ("--address localhost --address 127.0.0.2", "localhost", True),
        ("--address 192.168.7.7", "192.168.7.7", True),
        ("--address 192.168.7.7", "localhost", False),
    ],
)
def test_a_forward_is_open_only_on_its_addresses(option, dialled, works):
    address = f"{dialled}:9094"
    found = trace([headless(), brokers(outside=address)], "host", address, f"kafka-0 9094 {option}")
    assert found.outcome == ("ok" if works else "bootstrap-unreachable")


@pytest.mark.parametrize(("pods", "outcome"), [("012", "ok"), ("021", "wrong-broker")])
def test_forwards_may_share_a_port_on_different_addresses(pods, outcome):
    cluster = [headless(), brokers(outside="127.0.0.1$(KAFKA_NODE_ID):9094", replicas=3)]
    forwards = [f"kafka-{pod} 9094 --address 127.0.0.1{n}" for n, pod in enumerate(pods)]
    assert trace(cluster, "host", "127.0.0.10:9094", *forwards).outcome == outcome


@pytest.mark.parametrize(
    ("bound", "outcome"), [("127.0.0.1", "ok"), ("$(POD_IP)", "bootstrap-unreachable")]
)
def test_a_forward_ends_on_the_pods_loopback(bound, outcome):
    env = {"KAFKA_LISTENERS": f"IN://:9092,RAFT://:9093,OUT://{bound}:9094"}
    cluster = [headless(), brokers(outside="localhost:9094", env=env)]
    assert trace(cluster, "host", "localhost:9094", "kafka-0 9094").outcome == outcome


@pytest.mark.parametrize(
    ("forwards", "words"),
    [
        (["svc/bus 9092"], "no such service"),
        (["svc/brokers 1"], "has no such port"),
        (["svc/brokers"], "cannot use"),
        (["svc/brokers :9092"], "cannot use"),
        (["svc/brokers 99999:9092"], "fixed local port"),
        (["-n shop svc/brokers 9092"], "no such service"),
        (["svc/brokers 9092", "kafka-0 9092"], "twice"),
        (["svc/brokers 9092 --address 127.0.0.2", "kafka-0 9092 --address 0.0.0.0"], "twice"),
        (["svc/brokers 9092 --address laptop"], "refuses to listen on 'laptop'"),
    ],
)
def test_a_forward_that_kubectl_would_refuse_is_refused(forwards, words):
    with pytest.raises(BadInput, match=words):
        trace([headless(), brokers()], "host", "localhost:9092", *forwards)


def test_a_node_port_on_localhost_depends_on_the_cluster():
    cluster = [headless(), node_port("out", 30094), brokers(outside="localhost:30094")]
    assert trace(cluster, "host", "localhost:30094").outcome == "cannot-tell"
    assert trace(cluster, "remote", f"{NODE}:30094").outcome == UNREACHABLE


@pytest.mark.parametrize(
    ("pod", "found"),
    [
        ({}, []),
        ({"hostNetwork": True}, [("fault", "client-fails")]),
        ({"hostNetwork": True, "dnsPolicy": "ClusterFirstWithHostNet"}, []),
        ({"dnsPolicy": "None"}, [("cannot-tell", "client-open")]),
    ],
)
def test_a_pods_dns_policy_counts(pod, found):
    assert findings(headless(), brokers(), app(DOOR, **pod)) == found


@pytest.mark.parametrize(
    ("rules", "outcome"),
    [
        ([{"ports": [{"port": 9092}]}], "ok"),
        ([{}], "ok"),
        ([{"ports": [{"port": 9093}]}], "cannot-tell"),
        ([{"from": [{"podSelector": {}}]}], "cannot-tell"),
        ([{"from": [{"namespaceSelector": {}}]}], "ok"),
        (
            [
                {
                    "from": [
                        {
                            "namespaceSelector": {
                                "matchLabels": {"kubernetes.io/metadata.name": "shop"}
                            }
                        }
                    ]
                }
            ],
            "ok",
        ),
        ([{"from": [{"namespaceSelector": {"matchLabels": {"team": "shop"}}}]}], "cannot-tell"),
        (
            [{"from": [{"namespaceSelector": {}, "podSelector": {"matchLabels": {"a": "b"}}}]}],
            "cannot-tell",
        ),
        ([{"from": [{"ipBlock": {"cidr": "10.0.0.0/8"}}]}], "cannot-tell"),
    ],
)
def test_nobody_is_said_to_get_past_a_network_policy(rules, outcome):
    spec = {"podSelector": {"matchLabels": {POD_NAME: "kafka-0"}}, "ingress": rules}
    policy = thing("NetworkPolicy", "p", spec=spec) | {"apiVersion": "networking.k8s.io/v1"}
    assert trace([headless(), brokers(), policy], "pod:shop", DOOR).outcome == outcome


def test_a_file_with_no_service_leaves_names_open():
    assert trace([brokers()], "pod:data", "brokers:9092").outcome == "cannot-tell"


def test_a_place_may_be_a_namespace_or_one_pod():
    cluster = [headless(), brokers("localhost:9092")]
    assert trace(cluster, "pod:data/kafka-0", DOOR).outcome == "ok"
    for place in ("pod:", "pod:Not_One", "pod:data/nobody"):
        with pytest.raises(BadInput, match="pod:data"):
            trace(cluster, place, DOOR)


def policy(namespace, **spec):
    spec = {"podSelector": {}, **spec}
    return thing("NetworkPolicy", "p", namespace, spec=spec) | {
        "apiVersion": "networking.k8s.io/v1"
    }


def test_a_policy_may_keep_a_client_in():
    for egress, outcome in (([], "cannot-tell"), ([{}], "ok")):
        cluster = [headless(), brokers(), policy("shop", policyTypes=["Egress"], egress=egress)]
        assert trace(cluster, "pod:shop", DOOR).outcome == outcome
        assert trace(cluster, "pod:data", DOOR).outcome == "ok"


def test_a_policy_that_forgets_the_controllers_leaves_the_quorum_open():
    rules = [{"ports": [{"port": 9092}]}]
    cluster = [headless(), brokers(replicas=3)]
    assert findings(*cluster, policy("data", ingress=rules)) == [("cannot-tell", "no-quorum")]
    assert (
        findings(*cluster, policy("data", ingress=[*rules, {"from": [{"podSelector": {}}]}])) == []
    )
