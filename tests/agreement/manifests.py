"""Seeded Kubernetes manifests. Each has many listeners, which are drawn independently.

A listener gets a way in, such as a NodePort for each broker, and now and then a slip. The generator
does not know which clients will work, and it never asks the model.
"""

import random
from dataclasses import dataclass, field

import yaml

LISTENERS = 10
HOME, AWAY = "streams", "orders"
SHAPES = ("ordinal", "deployments", "pod-index", "pods", "script")
"""The first, third and last are StatefulSets, which differ in how a pod learns its number."""

_START = "exec /etc/kafka/docker/run"
_ENDINGS = ("", f".{HOME}", f".{HOME}.svc", *[f".{HOME}.svc.cluster.local"] * 3)
_DOWNWARD = {
    "POD_NAME": "metadata.name",
    "POD_NAMESPACE": "metadata.namespace",
    "POD_IP": "status.podIP",
    "HOST_IP": "status.hostIP",
}


@dataclass
class Generated:
    """`bootstraps` are worth trying from every place. `peer` always works from a pod."""

    text: str
    brokers: int
    node: str
    bootstraps: list
    forwards: list
    peer: str = f"peer-0.{HOME}.svc.cluster.local:9000"


@dataclass
class _Plan:
    """In a host or a port, `#` stands for the broker's number."""

    rng: random.Random
    shape: str
    count: int
    node: str
    objects: list = field(default_factory=list)
    listeners: list = field(default_factory=lambda: ["PEER://:9000", "CONTROLLER://:9093"])
    advertised: list = field(default_factory=lambda: [f"PEER://peer-#.{HOME}.svc:9000"])
    ports: list = field(default_factory=list)
    mapped: dict = field(default_factory=dict)
    before: list = field(default_factory=list)
    after: list = field(default_factory=list)
    bootstraps: list = field(default_factory=list)
    forwards: list = field(default_factory=list)

    @property
    def is_a_set(self):
        return self.shape not in ("deployments", "pods")

    def only(self, index):
        """The selector of one broker."""
        if not self.is_a_set:
            return {"app": "broker", "number": str(index)}
        by_name = {"statefulset.kubernetes.io/pod-name": f"broker-{index}"}
        return self.rng.choice([by_name, by_name, {"apps.kubernetes.io/pod-index": str(index)}])

    def add(self, kind, name, namespace=HOME, **rest):
        version = "apps/v1" if kind in ("StatefulSet", "Deployment") else "v1"
        metadata = {"name": name, "namespace": namespace} | rest.pop("metadata", {})
        self.objects.append({"apiVersion": version, "kind": kind, "metadata": metadata, **rest})


def generate(seed, node_name, node_address):
    rng = random.Random(seed)
    shape, count = SHAPES[seed % len(SHAPES)], rng.choice([1, 2, 2, 2])
    plan = _Plan(rng, shape, count, rng.choice([node_address, node_address, node_name]))
    headless = {"clusterIP": "None", "publishNotReadyAddresses": True}
    for name in ("brokers", "spare"):
        spec = {"selector": {"app": "broker"}, "ports": [{"port": 9000}]}
        plan.add("Service", name, spec=headless | spec)
    for index in range(count):
        ports = [{"name": "peer", "port": 9000}, {"name": "controller", "port": 9093}]
        plan.add("Service", f"peer-{index}", spec={"selector": plan.only(index), "ports": ports})
    for number in range(1, LISTENERS + 1):
        _listener(plan, number)
    _workloads(plan)
    text = "---\n".join(yaml.safe_dump(each, sort_keys=False, width=999) for each in plan.objects)
    return Generated(text, count, plan.node, list(dict.fromkeys(plan.bootstraps)), plan.forwards)


def _listener(plan, number):
    rng, port = plan.rng, 9100 + number
    bind = rng.choice([""] * 6 + ["0.0.0.0"] * 3 + ["$(POD_IP)", "$(POD_IP)", "127.0.0.1"])
    plan.listeners.append(f"L{number}://{bind}:{port}")
    plan.ports.append({"name": f"l{number}", "containerPort": port})
    # The Service that all the brokers share.
    kind = rng.choice(["ClusterIP", "NodePort", "NodePort", "LoadBalancer"])
    shared = _service(plan, f"l{number}", number, kind, {"app": "broker"}, 30009 + 10 * number)
    is_sound = _leads_to_a_pod(plan.objects[-1])
    plan.bootstraps.append(f"l{number}{rng.choice(_ENDINGS)}:{shared}")
    if kind != "ClusterIP":
        plan.bootstraps.append(f"{plan.node}:{30009 + 10 * number}")
    ways = [_pod_name, _pod_name, _pod_address, _own_service, _own_service, _node_port, _node_port]
    ways += [_shared, _alias, _forward, _forward]
    if plan.count == 1 or not plan.is_a_set:  # The pods of one set cannot share a node's port.
        ways.append(_host_port)
    host, told = rng.choice(ways)(plan, number, shared)
    first = f"{host}:{told}".replace("#", "0")
    if host and "$" not in first:
        plan.bootstraps.append(first)
    if rng.random() < 0.15:  # A forward to a listener that was not made for one.
        to_the_service = is_sound and rng.random() < 0.6
        target = (
            f"svc/l{number} {{}}:{shared}" if to_the_service else f"{_pod(plan, 0)} {{}}:{port}"
        )
        plan.forwards.append(target.format(18000 + number))
        plan.bootstraps.append(f"localhost:{18000 + number}")
    plan.advertised.append(f"L{number}://{_through_a_variable(plan, number, host)}:{told}")


def _service(plan, name, number, kind, selector, node_port):
    """Adds one in front of a listener, and returns its port."""
    rng, bound = plan.rng, 9100 + number
    port = {"port": rng.choice([bound, bound, 8000 + number])}
    targets = [bound] * 9 + [f"l{number}"] * 6 + [None, None, 9999, "absent", 9093]
    if target := rng.choice(targets):
        port["targetPort"] = target
    spec = {"type": kind, "selector": selector, "ports": [port]}
    if kind != "ClusterIP":
        port["nodePort"] = node_port
        spec |= rng.choice([{}, {}, {"externalTrafficPolicy": "Local"}])
    if kind == "LoadBalancer" and "externalTrafficPolicy" in spec:
        spec["healthCheckNodePort"] = node_port + 1000  # A random one could be a later Service's.
    if rng.random() < 0.05:
        spec["selector"] = selector | {"app": "kafka"}
    plan.add("Service", name, HOME if rng.random() < 0.96 else AWAY, spec=spec)
    return port["port"]


def _leads_to_a_pod(service):
    """kubectl forwards to no other."""
    spec = service["spec"]
    selects = (service["metadata"]["namespace"], spec["selector"]["app"]) == (HOME, "broker")
    return selects and spec["ports"][0].get("targetPort") != "absent"


def _one_each(plan, number, kind):
    """A Service for each broker, all alike. A slip selects every broker, or the other one."""
    slip, state = plan.rng.choice([None] * 6 + ["all", "next"]), plan.rng.getstate()
    for index in range(plan.count):
        plan.rng.setstate(state)
        selector = plan.only((index + (slip == "next")) % plan.count)
        selector = {"app": "broker"} if slip == "all" else selector
        node_port = 30000 + 10 * number + index
        port = _service(plan, f"l{number}-{index}", number, kind, selector, node_port)
    return port


def _pod(plan, index):
    return f"{'deployment' if plan.shape == 'deployments' else 'pod'}/broker-{index}"


def _pod_name(plan, number, _):
    rng = plan.rng
    pod = rng.choice(["broker-#", "broker-#", "$(POD_NAME)"])
    endings = [f".brokers{each}" for each in _ENDINGS]
    endings += ["", ".brokers.$(POD_NAMESPACE).svc.cluster.local"]
    endings += [f".spare.{HOME}.svc.cluster.local", f".brokers.{AWAY}.svc.cluster.local"]
    plan.bootstraps.append(f"brokers{rng.choice(_ENDINGS)}:{9100 + number}")
    return pod + rng.choice(endings), 9100 + number


def _pod_address(plan, number, _):
    return plan.rng.choice(["", "", "$(POD_IP)", "$(POD_IP)", "localhost"]), 9100 + number


def _own_service(plan, number, _):
    port = _one_each(plan, number, plan.rng.choice(["ClusterIP", "ClusterIP", "LoadBalancer"]))
    told = plan.rng.choice([port] * 5 + [9100 + number])
    return f"l{number}-#{plan.rng.choice(_ENDINGS)}", told


def _node_port(plan, number, _):
    port = _one_each(plan, number, plan.rng.choice(["NodePort", "NodePort", "LoadBalancer"]))
    host = plan.rng.choice(["$(HOST_IP)"] * 4 + [plan.node] * 4 + ["localhost", "$(POD_IP)"])
    plan.bootstraps.append(f"{plan.node}:{30000 + 10 * number}")
    return host, plan.rng.choice([f"{3000 + number}#"] * 7 + [port])


def _shared(plan, number, port):
    inside = (f"l{number}{plan.rng.choice(_ENDINGS)}", port)
    return plan.rng.choice([inside, inside, ("$(HOST_IP)", 30009 + 10 * number)])


def _alias(plan, number, _):
    """ExternalName Services give the other namespace the short names too."""
    port = _one_each(plan, number, "ClusterIP")
    ending = plan.rng.choice([".svc.cluster.local"] * 3 + [""])
    for index in range(plan.count):
        spec = {"type": "ExternalName", "externalName": f"l{number}-{index}.{HOME}{ending}"}
        for namespace in plan.rng.choice([(HOME, AWAY), (HOME, AWAY), (AWAY,)]):
            plan.add("Service", f"alias{number}-{index}", namespace, spec=spec)
    return f"alias{number}-#", port


def _host_port(plan, number, _):
    plan.ports[-1]["hostPort"] = f"{700 + number}#"
    plan.bootstraps.append(f"{plan.node}:{700 + number}0")
    told = plan.rng.choice([f"{700 + number}#"] * 4 + [9100 + number])
    return plan.rng.choice(["$(HOST_IP)", plan.node]), told


def _forward(plan, number, _):
    slip = plan.rng.choice([None] * 5 + ["one", "next", "same"])
    for index in range(1 if slip in ("one", "same") else plan.count):
        pod = _pod(plan, (index + (slip == "next")) % plan.count)
        plan.forwards.append(f"{pod} {1900 + number}{index}:{9100 + number}")
    host = plan.rng.choice(["localhost", "127.0.0.1"])
    return host, f"{1900 + number}{'0' if slip == 'same' else '#'}"


def _through_a_variable(plan, number, host):
    """Moves the end of a name into a variable, which may be given twice."""
    start, dot, end = host.rpartition(".")
    if not dot or "$" in end or plan.rng.random() < 0.5:
        return host
    name, wrong = f"END_{number}", "invalid"
    how = plan.rng.choice(["value", "map", "key", "too late", "overridden"])
    if how == "value":
        plan.before.append({"name": name, "value": end})
    elif how == "key":
        plan.mapped[f"KEY_{number}"] = end
        source = {"configMapKeyRef": {"name": "settings", "key": f"KEY_{number}"}}
        plan.before.append({"name": name, "valueFrom": source})
    elif how == "map":
        plan.mapped[name] = end
    else:  # `env` wins over `envFrom`, but only for what is written after it.
        plan.mapped[name], value = plan.rng.sample([end, wrong], 2)
        (plan.after if how == "too late" else plan.before).append({"name": name, "value": value})
    return f"{start}.$({name})"


def _workloads(plan):
    names = [each.partition(":")[0] for each in plan.listeners]
    voters = (f"{n}@peer-{n}.{HOME}.svc.cluster.local:9093" for n in range(plan.count))
    plan.mapped |= {
        "CLUSTER_ID": "5L6g3nShT-eMCtK--X86sw",
        "KAFKA_PROCESS_ROLES": "broker,controller",
        "KAFKA_CONTROLLER_QUORUM_VOTERS": ",".join(voters),
        "KAFKA_CONTROLLER_LISTENER_NAMES": "CONTROLLER",
        "KAFKA_INTER_BROKER_LISTENER_NAME": "PEER",
        "KAFKA_LISTENER_SECURITY_PROTOCOL_MAP": ",".join(f"{name}:PLAINTEXT" for name in names),
        "KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR": "1",
        "KAFKA_NUM_PARTITIONS": str(plan.count),
        "KAFKA_NUM_NETWORK_THREADS": "1",
    }
    plan.add("ConfigMap", "settings", data=plan.mapped)
    if plan.is_a_set:
        labels = {"app": "broker"}
        spec = {"serviceName": "brokers", "replicas": plan.count, "podManagementPolicy": "Parallel"}
        plan.add("StatefulSet", "broker", spec=spec | _template(labels, _pod_spec(plan, None)))
        return
    named = plan.rng.choice([True, True, False])
    for index in range(plan.count):
        name, labels, spec = f"broker-{index}", plan.only(index), _pod_spec(plan, index)
        spec |= {"hostname": name, "subdomain": "brokers"} if named else {}
        if plan.shape == "pods":
            plan.add("Pod", name, metadata={"labels": labels}, spec=spec)
        else:
            plan.add("Deployment", name, spec=_template(labels, spec))


def _template(labels, spec):
    template = {"metadata": {"labels": dict(labels)}, "spec": spec}
    return {"selector": {"matchLabels": labels}, "template": template}


def _pod_spec(plan, index):
    advertised = ",".join(plan.advertised)
    downward, own, container = dict(_DOWNWARD), {}, {}
    if plan.shape == "pod-index":
        downward["KAFKA_NODE_ID"] = "metadata.labels['apps.kubernetes.io/pod-index']"
        own["KAFKA_ADVERTISED_LISTENERS"] = advertised.replace("#", "$(KAFKA_NODE_ID)")
    elif plan.is_a_set:
        ordinal = "${HOSTNAME##*-}" if plan.shape == "ordinal" else "${POD_NAME##*-}"
        if plan.shape == "script":  # The shell fills the variables in, and not the kubelet.
            advertised = advertised.replace("$(", "${").replace(")", "}")
        advertised = advertised.replace("#", "${KAFKA_NODE_ID}")
        lines = [f"KAFKA_NODE_ID={ordinal}", f'KAFKA_ADVERTISED_LISTENERS="{advertised}"']
        script = "".join(f"export {line}\n" for line in lines) + _START
        container["command"] = [plan.rng.choice(["sh", "bash"]), "-c", script]
    else:
        own["KAFKA_NODE_ID"] = str(index)
        own["KAFKA_ADVERTISED_LISTENERS"] = advertised.replace("#", str(index))
    own["KAFKA_LISTENERS"] = ",".join(plan.listeners)
    env = [{"name": k, "valueFrom": {"fieldRef": {"fieldPath": v}}} for k, v in downward.items()]
    env += [*plan.before, *({"name": k, "value": v} for k, v in own.items()), *plan.after]
    ports = [dict(each) for each in plan.ports]
    for port in (each for each in ports if "hostPort" in each):
        port["hostPort"] = int(port["hostPort"].replace("#", str(index or 0)))
    container |= {"ports": ports, "envFrom": [{"configMapRef": {"name": "settings"}}], "env": env}
    container = {"name": "kafka", "image": "apache/kafka:4.4.0"} | container
    return {"terminationGracePeriodSeconds": 1, "containers": [container]}
