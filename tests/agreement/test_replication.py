"""The model behind the site's three-broker control, held against the real cluster."""

import time
from contextlib import closing

import pytest
from confluent_kafka import Consumer, Producer, TopicPartition

from listenerlab import BrokerWontStart, Stack
from listenerlab.kafka.replication import Cluster, Write

pytestmark = pytest.mark.lab

TOPIC = "orders"
BOOTSTRAP = "localhost:9101,localhost:9102,localhost:9103"
CLIENT = {"bootstrap.servers": BOOTSTRAP, "broker.address.family": "v4", "log_level": 0}
ERRORS = {
    "NOT_ENOUGH_REPLICAS": Write.REFUSED,
    "REQUEST_TIMED_OUT": Write.TIMES_OUT,
    "_MSG_TIMED_OUT": Write.TIMES_OUT,
}
WALK = [
    # The same two brokers run after the first step and the third, but a leader differs.
    *("kill kafka1", "stop kafka2", "start kafka2"),
    # With no quorum the metadata is frozen, a stop is a kill, and no broker can start.
    *("kill controller", "stop kafka2", "start kafka1", "start controller"),
    # Neither the broker that left first nor one that was killed may lead.
    *("stop kafka3", "start kafka1", "start kafka2", "start kafka3"),
    # One that left second in good order may, without waiting for the last.
    *("stop kafka1", "stop kafka2", "kill kafka3", "start kafka2"),
    # When nobody is eligible, the last leader is chosen.
    *("kill kafka2", "start kafka2", "start kafka3"),
]


def metadata(stack):
    found = stack.probe("host", BOOTSTRAP, timeout=3).metadata
    topics = found.topics if found else ()
    partitions = [p for topic in topics if topic.name == TOPIC for p in topic.partitions]
    return found, sorted(partitions, key=lambda p: p.id)


def observed(stack):
    found, partitions = metadata(stack)
    return found and ({b.id for b in found.brokers}, [(p.leader, set(p.isr)) for p in partitions])


def predicted(model):
    return (model.listed, [(n, model.isr) for n in model.leaders]) if model.running else None


def readable(records):
    """The partitions on which a consumer is shown its record."""
    if not records:
        return set()
    missing = {(r.partition(), r.offset()) for r in records}
    settings = {"group.id": "walk", "enable.auto.commit": False, "fetch.wait.max.ms": 50}
    with closing(Consumer({**CLIENT, **settings})) as consumer:
        consumer.assign([TopicPartition(TOPIC, *place) for place in missing])
        deadline = time.monotonic() + 2
        while missing and time.monotonic() < deadline:
            if record := consumer.poll(0.05):
                missing.discard((record.partition(), record.offset()))
    return {r.partition() for r in records} - {partition for partition, _ in missing}


def observed_writes():
    """What becomes of a record for each partition, with acks=all and with acks=1."""
    patience = {"retries": 0, "message.timeout.ms": 2500, "request.timeout.ms": 1000}
    producers = {a: Producer({**CLIENT, **patience, "acks": -1 if a else 1}) for a in (True, False)}
    reports = {}
    for acks_all, producer in producers.items():

        def note(_, record, acks_all=acks_all):
            reports[record.partition(), acks_all] = record

        for partition in range(3):
            producer.produce(TOPIC, "tea", partition=partition, callback=note)
    for producer in producers.values():
        producer.flush(10)
    seen = readable([r for (_, acks_all), r in reports.items() if not (acks_all or r.error())])

    def fate(acks_all, record):
        if error := record.error():
            return ERRORS.get(error.name(), error.name())
        return Write.STORED if acks_all or record.partition() in seen else Write.HIDDEN

    return {key: fate(key[1], record) for key, record in reports.items()}


def settles(look, wanted, step):
    deadline = time.monotonic() + 30
    while (found := look()) != wanted and time.monotonic() < deadline:
        time.sleep(0.2)
    assert found == wanted, step


def take(step, stack, model):
    verb, service = step.split()
    if service == "controller":
        getattr(stack, verb)(service)
        return model.with_quorum(verb == "start")
    broker = int(service.removeprefix("kafka"))
    if verb == "start" and not model.quorum:
        with pytest.raises(BrokerWontStart):
            stack.start(service)
        assert "unable to register with the controller quorum" in stack.logs(service)
    elif verb == "stop" and model.quorum:
        stack.container(service).stop(timeout=45)  # so that a busy machine does not make it a kill
    else:
        getattr(stack, verb)(service)
    if verb == "start":
        return model.with_broker(broker)
    return model.without_broker(broker, orderly=verb == "stop")


@pytest.mark.parametrize(
    "walk", [WALK[:3], pytest.param(WALK, marks=pytest.mark.thorough)], ids=["brokers", "whole"]
)
def test_the_model_follows_the_real_cluster_through_a_walk_of_failures(walk):
    stack = Stack("three-brokers")
    # Half of the default, to shorten the one step that waits for it.
    stack.set("kafka1", restart=False, KAFKA_INITIAL_BROKER_REGISTRATION_TIMEOUT_MS=30_000)
    minimum = stack.config["services"]["controller"]["environment"]["KAFKA_MIN_INSYNC_REPLICAS"]
    with stack:
        assert stack.round_trip("host", BOOTSTRAP, topic=TOPIC).ok
        model = Cluster.healthy(tuple(p.replicas for p in metadata(stack)[1]), int(minimum))
        settles(lambda: observed(stack), predicted(model), "at first")
        for number, step in enumerate(walk, 1):
            model, where = take(step, stack, model), f"step {number}, {step}"
            settles(lambda: observed(stack), predicted(model), where)
            writes = {(p, a): model.write(p, acks_all=a) for p in range(3) for a in (True, False)}
            settles(observed_writes, writes, where)
            # The writes took time, in which a state that was only passing would have passed.
            settles(lambda: observed(stack), predicted(model), where)
            states = {n: stack.container(f"kafka{n}").status for n in (1, 2, 3)}
            assert {n for n, state in states.items() if state == "running"} == model.running
