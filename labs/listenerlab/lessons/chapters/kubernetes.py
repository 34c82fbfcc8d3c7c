"""The questions and exercises of book/11e-kubernetes.ipynb."""

from typing import TYPE_CHECKING

from listenerlab.errors import BrokerWontStart
from listenerlab.lessons import manifests, tunnels
from listenerlab.lessons.content import Choice, Content, Exercise, Failure, Question, Typed, Verdict
from listenerlab.lessons.forwards import port_forwards
from listenerlab.lessons.manifests import manifest

if TYPE_CHECKING:
    from listenerlab import Kubernetes

__all__ = ["CONTENT", "manifest", "port_forwards"]

_BROKERS = "brokers-outside.yaml"
_OUTSIDE = {"external", "external-0", "external-2"}


def _with_the_brokers(cluster: "Kubernetes") -> None:
    """Start the brokers of the file, unless those that run already advertise all that they do."""
    if not cluster.is_up():
        cluster.up()
    wanted = manifests.advertised(manifests.objects(manifest(_BROKERS).text))
    if not wanted <= manifests.advertised(cluster.get("statefulsets", "streams")):
        cluster.apply(_BROKERS)


def _one_service(cluster: "Kubernetes", service: str) -> Verdict:
    manifests.require_only(service, "Service", "streams", "external-1")
    _with_the_brokers(cluster)
    if _OUTSIDE - {each["metadata"]["name"] for each in cluster.get("services", "streams")}:
        cluster.apply("shared-port.yaml", wait=False)
        cluster.apply("own-ports.yaml", wait=False)
    cluster.apply(service + "\n", name="external-1.yaml")
    # A probe alone would pass whenever the Service happened to choose the right pod.
    pods = sorted(
        endpoint["targetRef"]["name"]
        for each in cluster.get("endpointslices", "streams")
        if each["metadata"]["labels"].get("kubernetes.io/service-name") == "external-1"
        for endpoint in each["endpoints"] or ()
    )
    if pods != ["kafka-1"]:
        leads = ", ".join(f"`{pod}`" for pod in pods) or "no pod"
        return Verdict(False, f"The Service for broker 1 leads to {leads}.")
    trace = cluster.probe("laptop", f"{cluster.NODE_NAME}:30094")
    if trace.outcome != "ok":
        return Verdict(False, f"The laptop cannot use the cluster. {trace.verdict}", trace)
    # Every listener of broker 1 answers as broker 1, but only one hands out addresses for outside.
    trace = cluster.probe("laptop", f"{cluster.NODE_NAME}:31001")
    if trace.outcome != "ok":
        says = "Port 31001 leads to broker 1, but a client that asks it for metadata is lost."
        return Verdict(False, f"{says} {trace.verdict}", trace)
    return Verdict(True, "Port 31001 leads to broker 1 alone, and to the right listener.", trace)


def _no_listener(cluster: "Kubernetes", forwards: str, hosts: str) -> Verdict:
    entries = tunnels.hosts_entries(hosts)
    _with_the_brokers(cluster)
    with tunnels.in_hosts_file(cluster, "laptop", entries), port_forwards(cluster, forwards):
        trace = cluster.probe("laptop", "localhost:9092")
    if trace.outcome != "ok":
        return Verdict(False, f"The laptop cannot use the cluster. {trace.verdict}", trace)
    if not all(address.endswith(".svc.cluster.local:9092") for address in trace.advertised):
        return Verdict(False, "That works, but through another listener than INTERNAL.", trace)
    return Verdict(True, "The laptop reaches each broker under its pod's name.", trace)


def _start_solo(cluster: "Kubernetes", pod: str) -> Verdict:
    manifests.require_only(pod, "Pod", "streams", "solo")
    _with_the_brokers(cluster)
    try:
        cluster.apply(pod + "\n", name="solo.yaml")
        trace = cluster.probe("pod:streams/solo", "localhost:9092")
    except BrokerWontStart as refusal:
        return Verdict(False, f"The broker stopped, and gave this reason: {refusal.reason}")
    finally:
        cluster.delete("solo.yaml")
    if trace.outcome != "ok":
        return Verdict(False, f"A client in the pod cannot use the broker. {trace.verdict}", trace)
    return Verdict(True, "The broker started beside the Service `kafka`.", trace)


CONTENT = Content(
    predictions={
        "other-namespace": Question(
            "How far does the client in `shop` get?",
            {
                "bootstrap-unreachable": Choice(
                    "It cannot connect, because namespaces are separate networks",
                    "A namespace groups names. Any pod can reach any other, unless somebody has "
                    "added a NetworkPolicy that forbids it.",
                ),
                "advertised-unresolvable": Choice(
                    "It gets the metadata, and then fails",
                    "The brokers advertise names with no namespace in them.",
                ),
                "ok": Choice(
                    "It can produce and consume",
                    "The bootstrap name has the namespace in it. The names that the client dials "
                    "next come from the brokers, and do not.",
                ),
            },
            answer="advertised-unresolvable",
        ),
        "node-port": Question(
            "Which of the two commands works?",
            {
                (True, False): Choice(
                    "Only the listing",
                    "The listing needs only the node port. The producer must resolve a pod's name.",
                ),
                (True, True): Choice(
                    "Both, now that the names are complete",
                    "A full name works from every pod. The laptop does not ask the cluster's DNS.",
                ),
                (False, False): Choice(
                    "Neither of them",
                    "The node port does lead to a broker, and any broker can list the others.",
                ),
            },
            answer=(True, False),
        ),
        "one-forward": Question(
            "Which address does the laptop dial after it has the metadata?",
            {
                "localhost": Choice(
                    "`localhost:9092` again",
                    "It would if the brokers advertised that. They know nothing of the forward.",
                ),
                "service": Choice(
                    "The address of the Service `kafka`",
                    "The Service is only in the command for `kubectl`. The client never hears of "
                    "it.",
                ),
                "pods": Choice(
                    "The full name of a pod",
                    "The forward ends at INTERNAL, which gives everyone the same addresses.",
                ),
            },
            answer="pods",
        ),
        "shared-port": Question(
            "Which broker answers the connection that is meant for broker 2?",
            {
                "own": Choice(
                    "Broker 2, because the client asks for it",
                    "The Service chooses before the client has sent anything. It sees only an "
                    "address and a port.",
                ),
                "first": Choice(
                    "The one that answered at bootstrap",
                    "A Service chooses again for each connection, unless it is set to remember "
                    "clients. Even that would lead to only one of the three brokers.",
                ),
                "any": Choice(
                    "Any of the three",
                    "All three advertise one address, and the Service chooses at random.",
                ),
            },
            answer="any",
        ),
        "one-name": Question(
            "How far does the laptop get?",
            {
                "second": Choice(
                    "It gets the metadata, and then rejects each broker's certificate",
                    "It checks the name on every connection, and the later ones use other names.",
                ),
                "neither": Choice(
                    "It can produce and consume, as the bootstrap name is in the certificate",
                    "That name is for the first connection only. The client then dials "
                    "`kafka-0.example.test`, and looks for that name.",
                ),
                "first": Choice(
                    "It stops at the proxy, which has no certificate",
                    "The proxy needs none. It passes the handshake on to a broker.",
                ),
            },
            answer="second",
        ),
        "solo": Question(
            "What happens to the pod `solo`?",
            {
                "starts": Choice(
                    "Its broker starts with the defaults, as in Docker",
                    "It would in an empty namespace. Here, Kubernetes gives the pod variables that "
                    "are in no manifest.",
                ),
                "exits": Choice(
                    "Its broker stops, and says that a setting is missing",
                    "Kubernetes has added variables that begin with `KAFKA_`, so the image does "
                    "not use its defaults.",
                ),
                "port": Choice(
                    "Its broker stops, because the other brokers have port 9092",
                    "Each pod has an IP address of its own, and so its own port 9092.",
                ),
            },
            answer="exits",
        ),
    },
    failures={
        **dict.fromkeys(
            ("other-namespace", "node-port", "one-forward", "shared-port", "one-name", "check"),
            Failure(),
        ),
        "solo": Failure(BrokerWontStart, "process.roles"),
    },
    exercises={
        "one-service": Exercise(
            _one_service,
            hint="A Service makes two choices: `selector` chooses the pods, and `targetPort` "
            "chooses the listener. Which port does EXTERNAL bind?",
            solution='''
                service = """
                apiVersion: v1
                kind: Service
                metadata: {name: external-1, namespace: streams}
                spec:
                  type: NodePort
                  selector: {statefulset.kubernetes.io/pod-name: kafka-1}
                  ports:
                    - {port: 9094, targetPort: 9094, nodePort: 31001}
                """
            ''',
            explanation="The selector chose all three pods. The wrong `targetPort` is harder to "
            "notice, because broker 1 does answer there. But a client refreshes its metadata "
            "through any broker, and that listener would hand it the pods' names.",
        ),
        "no-listener": Exercise(
            _no_listener,
            hint="The client dials port 9092 for every broker, so the forwards must differ in "
            "their local address. On Linux, `127.0.0.2` and `127.0.0.3` are your own machine too.",
            solution='''
                forwards = """
                kubectl port-forward -n streams pod/kafka-0 9092:9092
                kubectl port-forward -n streams pod/kafka-1 9092:9092 --address 127.0.0.2
                kubectl port-forward -n streams pod/kafka-2 9092:9092 --address 127.0.0.3
                """
                hosts = """
                127.0.0.1 kafka-0.brokers.streams.svc.cluster.local
                127.0.0.2 kafka-1.brokers.streams.svc.cluster.local
                127.0.0.3 kafka-2.brokers.streams.svc.cluster.local
                """
            ''',
            explanation="Nothing ever dialled ports 9093 and 9094, so all three names led to "
            "broker 0. Now each name has an address of its own, with the advertised port open on "
            "it. This changes only one machine, so it suits a short investigation.",
        ),
        "start-solo": Exercise(
            _start_solo,
            hint="One field in the pod's `spec` stops Kubernetes from adding variables for "
            "Services.",
            solution='''
                pod = """
                apiVersion: v1
                kind: Pod
                metadata: {name: solo, namespace: streams}
                spec:
                  enableServiceLinks: false
                  restartPolicy: Never
                  containers:
                    - {name: kafka, image: "apache/kafka:4.4.0"}
                """
            ''',
            explanation="With no `KAFKA_` variable, the image uses its defaults again. They "
            "advertise `localhost`, so this broker serves only clients in its own pod. Services "
            "are still found through DNS, so few programs miss the links.",
        ),
    },
    self_check=[
        Question(
            "One broker has run for a year behind a LoadBalancer Service, whose address it "
            "advertises. You raise `replicas` to 3, and some producers report that the broker is "
            "not the leader. What do you change?",
            {
                "sticky": Choice(
                    "Make the Service keep each client on one pod",
                    "A client needs the leader of every partition, and those are on all three.",
                ),
                "each": Choice(
                    "Give each broker a Service and an address of its own",
                    "The shared address is then only for bootstrap.",
                ),
                "retries": Choice(
                    "Raise the producers' `retries`, until the new brokers have caught up",
                    "The brokers are well. The same address will go on leading to any of them.",
                ),
            },
            answer="each",
        ),
        Typed(
            "A StatefulSet named `bus` has `serviceName: peers`, in the namespace `data`. The "
            "cluster's domain is `cluster.local`. What is the full name of its first pod?",
            answer="bus-0.peers.data.svc.cluster.local",
            why="It is the pod, the headless Service, the namespace, `svc` and the domain.",
            mistakes={
                "bus-0.data.svc.cluster.local": "That would be a Service named `bus-0`. A pod's "
                "name goes in front of its headless Service's.",
                "peers.data.svc.cluster.local": "That is the Service, which stands for all the "
                "pods.",
                "bus-1.peers.data.svc.cluster.local": "A StatefulSet counts from 0.",
            },
        ),
        Question(
            "Behind an SNI proxy, you add a fourth broker and its route. It uses the same "
            "certificate as the others, which lists their names. What do clients see?",
            {
                "all": Choice(
                    "Every connection fails",
                    "The certificate still has the bootstrap name and the first three brokers'.",
                ),
                "none": Choice(
                    "No fault, because the proxy checks the certificate for them",
                    "A passthrough proxy checks nothing. Each client checks the name that it "
                    "dialled.",
                ),
                "new": Choice(
                    "Only the new broker's partitions fail",
                    "Its advertised name is not in the certificate, so clients reject it.",
                ),
            },
            answer="new",
        ),
        Question(
            "A pod with Confluent's image ran well until its node was restarted. Now it prints "
            "`port is deprecated` and exits, although its manifest sets no port. What has changed?",
            {
                "service": Choice(
                    "A Service named `kafka` was made after the pod first started",
                    "The new container got that Service's variables, and `KAFKA_PORT` is one.",
                ),
                "address": Choice(
                    "The pod has a new IP address, which does not match what it advertises",
                    "A broker does not check what it advertises, and this message comes before "
                    "Kafka starts.",
                ),
                "taken": Choice(
                    "Another pod has taken its port",
                    "Each pod has its own ports, and that error would be about binding.",
                ),
            },
            answer="service",
        ),
    ],
)
