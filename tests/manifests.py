"""Small Kubernetes manifests, built from parts, and ways to ask about them."""

import yaml

from listenerlab.check import check
from listenerlab.prediction.predict import predict
from listenerlab.readers.files import read_text

NODE = "203.0.113.10"
FULL = "$(POD_NAME).brokers.data.svc.cluster.local"
POD_NAME = "statefulset.kubernetes.io/pod-name"
FIELDS = {
    "POD_NAME": "metadata.name",
    "POD_IP": "status.podIP",
    "HOST_IP": "status.hostIP",
    "KAFKA_NODE_ID": "metadata.labels['apps.kubernetes.io/pod-index']",
}


def thing(kind, name, namespace="data", **rest):
    metadata = {"name": name} | ({"namespace": namespace} if namespace else {})
    api = "apps/v1" if kind in ("StatefulSet", "Deployment") else "v1"
    return {"apiVersion": api, "kind": kind, "metadata": metadata, **rest}


def service(name, *ports, namespace="data", selector=None, **spec):
    ports = [{"port": each} if isinstance(each, int) else each for each in ports]
    spec = {"selector": selector or {"app": "kafka"}, "ports": ports, **spec}
    return thing("Service", name, namespace, spec=spec)


def headless(**spec):
    return service("brokers", 9092, clusterIP="None", **spec)


def node_port(name, outer, inner=9094, pod=None, **spec):
    port = {"port": inner, "nodePort": outer} if outer else {"port": inner}
    return service(name, port, **{"type": "NodePort", "selector": pod and {POD_NAME: pod}} | spec)


def brokers(
    inside=f"{FULL}:9092",
    outside=None,
    *,
    replicas=1,
    kind="StatefulSet",
    namespace="data",
    env=(),
    container=(),
    pod=(),
    **spec,
):
    """Listener IN is on 9092, and OUT, if there is one, on 9094. None in `env` drops a variable."""
    out = f",OUT://{outside}" if outside else ""
    voters = (f"{n}@kafka-{n}.brokers:9093" for n in range(replicas))
    settings = {
        "KAFKA_PROCESS_ROLES": "broker,controller",
        "KAFKA_CONTROLLER_QUORUM_VOTERS": ",".join(voters) if replicas > 1 else "0@localhost:9093",
        "KAFKA_CONTROLLER_LISTENER_NAMES": "RAFT",
        "KAFKA_INTER_BROKER_LISTENER_NAME": "IN",
        "KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR": "1",
        "KAFKA_LISTENER_SECURITY_PROTOCOL_MAP": "IN:PLAINTEXT,OUT:PLAINTEXT,RAFT:PLAINTEXT",
        "KAFKA_LISTENERS": "IN://:9092,RAFT://:9093" + (",OUT://:9094" if outside else ""),
        "KAFKA_ADVERTISED_LISTENERS": f"IN://{inside}{out}",
    }
    if kind != "StatefulSet":
        settings["KAFKA_NODE_ID"] = "0"
    settings |= dict(env)
    variables = [
        {"name": name, "valueFrom": {"fieldRef": {"fieldPath": path}}}
        for name, path in FIELDS.items()
        if name not in settings
    ]
    for name, value in settings.items():
        if value is not None:
            variables.append(
                {"name": name, "value" if isinstance(value, str) else "valueFrom": value}
            )
    kafka = {"name": "kafka", "image": "apache/kafka:4.1.0", "env": variables, **dict(container)}
    template = {
        "metadata": {"labels": {"app": "kafka"}},
        "spec": {"containers": [kafka], **dict(pod)},
    }
    own = {"serviceName": "brokers"} if kind == "StatefulSet" else {}
    own["selector"] = {"matchLabels": {"app": "kafka"}}
    return thing(
        kind, "kafka", namespace, spec={**own, "replicas": replicas, **spec, "template": template}
    )


def app(bootstrap, namespace="shop", **pod):
    env = [{"name": "KAFKA_BOOTSTRAP_SERVERS", "value": bootstrap}]
    spec = {"containers": [{"name": "app", "image": "acme/orders", "env": env}], **pod}
    return thing("Deployment", "app", namespace, spec={"replicas": 5, "template": {"spec": spec}})


def written(*objects, flow=False):
    style = None if flow else False
    return yaml.safe_dump_all(objects, sort_keys=False, default_flow_style=style, width=1000)


def read(*objects, **options):
    return read_text(written(*objects), "kafka.yaml", **options)


def trace(objects, place, bootstrap, *forwards, host_address=NODE):
    deployment = read(*objects, port_forwards=forwards)
    return predict(deployment, place, bootstrap, host_address=host_address)


def findings(*objects, **options):
    return [(each.severity, each.code) for each in check(read(*objects, **options)).findings]
