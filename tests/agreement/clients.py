"""Runs at a place: probes many addresses at once, and really uses those that give metadata."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor

from listenerlab.probe import probe
from listenerlab.stack import round_trip


def look(bootstrap, settings, topic, timeout, tries=1):
    """Where chance picks the broker, the right one may answer by luck, hence the `tries`."""
    failed = None
    for _ in range(tries):
        trace = probe(bootstrap, settings, timeout=timeout)
        if "no answer in time" in trace.verdict:  # It was let in, so the broker may only be busy.
            trace = probe(bootstrap, settings, timeout=40)
        was_right = any(step.stage == "identity" and step.ok for step in trace.steps)
        if trace.outcome != "ok":
            failed = trace
        if trace.outcome == "wrong-broker" or not was_right:
            break
    trace = failed or trace
    found = {"outcome": trace.outcome, "advertised": trace.advertised, "verdict": trace.verdict}
    trip = (bootstrap, settings, topic) if topic and trace.metadata else None
    return found | {"used": None}, trip


def use(found, trip):
    result = round_trip.round_trip("", *trip)
    # What an ACL forbids says nothing about listeners, and no file can predict it.
    found["used"] = None if "authorization failed" in result.detail.lower() else result.ok


with ThreadPoolExecutor(16) as pool:
    visits = list(pool.map(lambda each: look(*each), json.loads(sys.argv[1])))
    # Some failures are silent, and last as long as we wait. Success takes well under a second.
    for hopeful, patience in ((True, 30), (False, 3)):
        round_trip.PATIENCE = patience
        trips = [
            (found, trip)
            for found, trip in visits
            if trip and (found["outcome"] == "ok") == hopeful
        ]
        list(pool.map(lambda each: use(*each), trips))
print(json.dumps([found for found, _ in visits]))
