# %% up
assert " Ready " in _

# %% apply
assert all(f"pod/{pod} " in _ for pod in pods) and _.output.count("Running") == 4

# %% same
assert "broker 2 at kafka-2.brokers:9092" in listing
assert _.ok and "3 records" in _.detail

# %% other
confirm(lesson, "other-namespace", _.outcome)
assert sorted(_.advertised) == [f"{pod}.brokers:9092" for pod in pods]
for namespace in ("shop", "streams"):
    endings = cluster.run(f"pod:{namespace}/app", "grep ^search /etc/resolv.conf").output.split()
    assert "svc.cluster.local" in endings
    assert ("streams.svc.cluster.local" in endings) == (namespace == "streams")

# %% full
assert _.ok and "3 records" in _.detail

# %% node-port
from listenerlab.catalogue import reported
from listenerlab.explain import explain

confirm(lesson, "node-port", (listing.ok, sent.ok))
assert "broker 2 at kafka-2.brokers.streams.svc.cluster.local:9092" in listing
as_in_the_index("node-port", sent.output)
assert reported.FROM_OUTSIDE_THE_CLUSTER in explain(sent.output).trace.advice

# %% node-port-why
java = cluster.spawn("laptop", "kafka-topics.sh --bootstrap-server node1.example.test:30092 --list")
log = java.wait_for("ClusterConnectionStates", timeout=60).stop("KILL").output
as_in_the_index("node-port-why", log)
assert explain(log).likely_cause == reported.ADVERTISES_CLUSTER_NAME

# %% forward
dialled = {each.address.host for each in trace.connections if each.broker is not None}
full_names = {f"{pod}.brokers.streams.svc.cluster.local" for pod in pods}
confirm(lesson, "one-forward", "pods" if dialled == full_names else dialled)
assert trace.outcome == "advertised-unresolvable" and "Handling connection" in repr(running)
# With every name led into the forward, one pod answers all the connections.
from listenerlab.lessons.tunnels import in_hosts_file

entries = f"127.0.0.1 {' '.join(full_names)}\n"
with in_hosts_file(cluster, "laptop", entries), port_forwards(cluster, command):
    to_brokers = cluster.probe("laptop", "localhost:9092").connections[1:]
assert len({each.steps[-1].detail for each in to_brokers}) == 1
assert sum(each.failure is None for each in to_brokers) == 1

# %% forwards
assert trace.outcome == "ok" and trip.ok and "3 records" in trip.detail
assert sorted(trace.advertised) == [f"localhost:1909{n}" for n in range(3)]
assert "refused" in cluster.run("pod:streams/app", "nc -vz kafka-0.brokers 9095")
with port_forwards(cluster, "kubectl port-forward -n streams pod/kafka-0 19090:19090") as wrong:
    cluster.run("laptop", "nc -z 127.0.0.1 19090")
    said = wrong.jobs[0][1].wait_for("lost connection").wait()
as_in_the_index("forwards", said.output)
assert "connection refused" in said and not said.ok

# %% shared
assert _.outcome == "wrong-broker" and set(_.advertised) == {f"{cluster.NODE_ADDRESS}:30094"}
answered = set()


def all_have_answered():
    for each in cluster.probe("laptop", "node1.example.test:30094").connections:
        if each.broker == 2:
            answered.add(each.steps[-1].detail)
    return len(answered) == 3


cluster.wait_until("each broker to answer for broker 2", all_have_answered, timeout=90)
confirm(lesson, "shared-port", "any" if all("answered" in each for each in answered) else answered)

# %% own
assert trip.ok and "3 records" in trip.detail
trace = cluster.probe("laptop", "node1.example.test:30094")
assert trace.outcome == "ok"
assert sorted(trace.advertised) == [f"{cluster.NODE_ADDRESS}:3100{n}" for n in range(3)]

# %% widget
widget.wait()
assert widget.trace.outcome == widget.predicted.outcome == "ok" and widget.trip.ok
widget.address.value, widget.place.value = "$(POD_NAME).brokers:9094", "pod:shop"
widget.apply.click()
widget.wait()
assert widget.trace.outcome == widget.predicted.outcome == "advertised-unresolvable"
assert "kafka-0.brokers:9094" in widget.trace.advertised and not widget.trip.ok

# %% one-name
failed = [each.broker for each in _.connections if each.failure]
assert _.outcome == "tls-name-mismatch"
confirm(lesson, "one-name", "second" if _.metadata and sorted(failed) == [0, 1, 2] else "first")

# %% all-names
assert trip.ok and "3 records" in trip.detail
trace = cluster.probe("laptop", "bootstrap.example.test:30443", tls)
assert trace.outcome == "ok"
assert sorted(trace.advertised) == [f"{pod}.example.test:30443" for pod in pods]

# %% solo
confirm(lesson, "solo", "exits" if "Missing required configuration" in log else "starts")
as_in_the_index("solo", log.output)

# %% links
assert "KAFKA_PORT=tcp://10." in variables and "KAFKA_SERVICE_HOST=" in variables
assert "port=tcp://10." in settings
# A headless Service has no address, and adds nothing.
assert "BROKERS_" not in cluster.kubectl("exec -n streams kafka-0 -- env").check()

# %% check
assert _.exit_code == 1 and "advertised-unresolvable" in _ and "kafka-0.brokers" in _

# %% doctor
assert "kafka-2.brokers.streams.svc.cluster.local" in _

# %% one-service
assert "`kafka-0`, `kafka-1`, `kafka-2`" in lesson.verdicts["one-service"].says
one_pod = service.replace("app: kafka", "statefulset.kubernetes.io/pod-name: kafka-1")
for attempt, says in {
    one_pod: "asks it for metadata",
    service.replace("external-1", "external-2"): "must be one Service",
    "kind: [": "not valid YAML",
}.items():
    assert not graded(lesson, "one-service", cluster, attempt)
    assert says in lesson.verdicts["one-service"].says

# %% no-listener
assert lesson.verdicts["no-listener"].evidence.outcome == "wrong-broker"
local = f"{three}kubectl port-forward -n streams pod/kafka-0 9092:9095"
for attempt, says in {
    local: "another listener",
    "kubectl port-forward pod/kafka-0 9092": "not found",
    "kubectl delete pods --all": "is not a `kubectl port-forward`",
}.items():
    assert not graded(lesson, "no-listener", cluster, attempt, hosts)
    assert says in lesson.verdicts["no-listener"].says
assert "svc.cluster.local" not in cluster.run("laptop", "cat /etc/hosts").check()

# %% start-solo
assert "process.roles" in lesson.verdicts["start-solo"].says
assert not graded(lesson, "start-solo", cluster, pod.replace("streams", "shop"))
