"""Predictions against a real node: `python -m agreement.on_kubernetes FIRST_SEED COUNT`."""

import json
import shlex
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from agreement import manifests
from agreement.comparison import CLIENTS, MAY_BE_SILENT, Tally
from agreement.manifests import AWAY, HOME
from listenerlab import Kubernetes
from listenerlab.prediction.predict import predict
from listenerlab.readers.files import read_text

# A Service that picks one of two brokers picks the right one so often once in 65,536 times.
TRIES = 16
TOPIC = "agreement"


def observe(node, seed, tally):
    made = manifests.generate(seed, node.NODE_NAME, node.NODE_ADDRESS)
    for namespace in (HOME, AWAY):
        node.run(f"pod:{namespace}", "true").check()  # which creates the namespace and its client
    node.apply(made.text)
    try:
        # A partition on each broker, or a round trip could miss the one that is out of reach.
        node.wait_until(
            "every broker",
            lambda: len(node.probe(f"pod:{HOME}", made.peer).advertised) == made.brokers,
        )
        assert node.round_trip(f"pod:{HOME}", made.peer, topic=TOPIC).ok
        with ThreadPoolExecutor() as pool:
            places = (f"pod:{HOME}", f"pod:{AWAY}", "remote")
            pairs = [p for each in pool.map(lambda at: _ask(node, made, at), places) for p in each]
        if made.forwards:
            with _forwarding(node, made.forwards):
                pairs += _ask(node, made, "host")
    finally:
        node.delete(made.text)
    for predicted, observed in pairs:
        _count(seed, predicted, observed, tally)


def _ask(node, made, place):
    """Pairs of a prediction and what a client met. `remote` and `host` are both the laptop."""
    forwards, bootstraps = [], made.bootstraps
    if place == "host":  # The other addresses have been tried from there, as `remote`.
        forwards = [f"-n {HOME} {each}" for each in made.forwards]
        bootstraps = [each for each in bootstraps if each.startswith(("localhost:", "127."))]
    deployment = read_text(made.text, port_forwards=forwards)
    predicted = [predict(deployment, place, each, host_address=made.node) for each in bootstraps]
    visits = [
        (bootstrap, {}, TOPIC, 4 if trace.outcome in MAY_BE_SILENT else 20, TRIES)
        for bootstrap, trace in zip(bootstraps, predicted, strict=True)
    ]
    at = place if place.startswith("pod:") else "laptop"
    output = node.run(at, ["python3", "-c", CLIENTS, json.dumps(visits)], timeout=180)
    return list(zip(predicted, json.loads(output.check().stdout), strict=True))


@contextmanager
def _forwarding(node, forwards):
    commands = [["kubectl", "port-forward", "-n", HOME, *shlex.split(each)] for each in forwards]
    jobs = [node.spawn("laptop", command) for command in commands]
    try:
        for job in jobs:
            job.wait_for("Forwarding from")
        yield
    finally:
        for job in jobs:
            job.stop()


def _count(seed, predicted, observed, tally):
    tally.outcomes[predicted.outcome.value] += 1
    if predicted.outcome == "cannot-tell":
        return
    works = predicted.outcome == "ok"
    # A client that lands on the wrong broker dials again, and may be lucky the next time.
    used = None if observed["outcome"] == predicted.outcome == "wrong-broker" else observed["used"]
    tally.round_trips += used is not None
    if (
        observed["outcome"] != predicted.outcome
        or not _same_addresses(predicted, observed["advertised"])
        or used not in (None, works)
    ):
        said = (predicted.outcome.value, predicted.advertised, predicted.verdict)
        tally.wrong.append((seed, predicted.place, str(predicted.bootstrap[0]), said, observed))
        tally.false_hopes += works and not (observed["outcome"] == "ok" and used)


def _same_addresses(predicted, handed):
    """Only the running cluster knows a pod's IP address, so there the port has to do."""
    brokers = predicted.metadata.brokers if predicted.metadata else ()
    return len(brokers) == len(handed) and all(
        real.endswith(f":{each.address.port}")
        if each.address.unknown
        else real == str(each.address)
        for each, real in zip(brokers, handed, strict=True)
    )


def main(first=0, count=20):
    tally = Tally()
    with Kubernetes() as node:
        for seed in range(first, first + count):
            known = len(tally.wrong)
            observe(node, seed, tally)
            print(*tally.wrong[known:], f"Up to seed {seed}: {tally}", sep="\n", flush=True)
    print(f"{tally.false_hopes} clients were predicted to work, and failed.")
    return bool(tally.wrong)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
