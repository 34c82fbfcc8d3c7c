"""Small Compose files for the model's and the readers' tests."""

import yaml

from listenerlab.check import check
from listenerlab.prediction.predict import predict
from listenerlab.readers.files import read_text
from listenerlab.trace import Trace, judge

ADDRESS = "203.0.113.10"
APP = {"image": "example/app"}


def kafka(
    listeners="IN://:29092,OUT://:9092",
    advertised="IN://kafka:29092,OUT://localhost:9092",
    env=None,
    **fields,
):
    """A KRaft node that works from its network and the host. None in `env` drops a variable."""
    names = [entry.partition(":")[0].strip() for entry in listeners.split(",")]
    settings = {
        "NODE_ID": "1",
        "PROCESS_ROLES": "broker,controller",
        "CONTROLLER_QUORUM_VOTERS": "1@localhost:9093",
        "CONTROLLER_LISTENER_NAMES": "RAFT",
        "INTER_BROKER_LISTENER_NAME": names[0],
        "LISTENERS": f"{listeners},RAFT://:9093",
        "ADVERTISED_LISTENERS": advertised,
        "LISTENER_SECURITY_PROTOCOL_MAP": ",".join(f"{n}:PLAINTEXT" for n in [*names, "RAFT"]),
        "OFFSETS_TOPIC_REPLICATION_FACTOR": "1",
    } | (env or {})
    environment = {f"KAFKA_{key}": value for key, value in settings.items() if value is not None}
    return {
        "image": "apache/kafka:4.1.0",
        "ports": ["9092:9092"],
        "environment": environment,
    } | fields


def cluster(count, advertised="IN://k{n}:29092,OUT://localhost:{port}"):
    """Brokers k1 and up, published from port 9101. The first three are the controllers."""
    voters = ",".join(f"{n}@k{n}:9093" for n in range(1, min(count, 3) + 1))
    services = {}
    for n in range(1, count + 1):
        env = {"NODE_ID": str(n), "CONTROLLER_QUORUM_VOTERS": voters}
        if n > 3:
            env |= {"PROCESS_ROLES": "broker", "LISTENERS": "IN://:29092,OUT://:9092"}
        told = advertised.format(n=n, port=9100 + n)
        services[f"k{n}"] = kafka(advertised=told, env=env, ports=[f"{9100 + n}:9092"])
    return services


def compose(networks=None, **services):
    top = {"services": services} | ({"networks": networks} if networks else {})
    return yaml.safe_dump(top, sort_keys=False, width=1000)


def outcome(text, place, bootstrap, protocol="PLAINTEXT", docker="engine", **reading):
    deployment = read_text(text, docker=docker, **reading)
    trace = predict(deployment, place, bootstrap, host_address=ADDRESS, security_protocol=protocol)
    # The steps alone must lead to the outcome, as they do in an observed Trace.
    assert judge(Trace.from_json(trace.to_json()).steps).outcome == trace.outcome
    return trace.outcome


def findings(text, name="compose.yaml", **reading):
    """The severity, the code and the service of each."""
    report = check(read_text(text, name, **reading))
    return [(each.severity, each.code, each.service) for each in report.findings]


def as_options(service):
    """A service's variables and ports, as `docker run` takes them."""
    variables = (f"-e {name}={value}" for name, value in service["environment"].items())
    return " \\\n  ".join([*(f"-p {port}" for port in service.get("ports", ())), *variables])
