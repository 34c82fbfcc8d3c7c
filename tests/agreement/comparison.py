"""Holds predictions against what clients really meet in a running stack."""

import json
import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from listenerlab.prediction.attempt import attempt
from listenerlab.prediction.predict import trace
from listenerlab.prediction.survey import survey
from listenerlab.prediction.world import World
from listenerlab.readers.files import read_file
from listenerlab.trace import HOST, Address, Place

CLIENTS = Path(__file__).with_name("clients.py").read_text()
# A prediction does not read certificates, so the client is told not to either.
ANY_CERTIFICATE = {
    "security.protocol": "SSL",
    "enable.ssl.certificate.verification": "false",
    "ssl.endpoint.identification.algorithm": "none",
}
MAY_BE_SILENT = ("bootstrap-unreachable", "advertised-unreachable", "cannot-tell")


@dataclass
class Tally:
    """`outcomes` counts the predictions. A `cannot-tell` is neither right nor wrong."""

    outcomes: Counter = field(default_factory=Counter)
    round_trips: int = 0
    false_hopes: int = 0
    wrong: list = field(default_factory=list)

    @property
    def decided(self):
        return self.outcomes.total() - self.outcomes["cannot-tell"]

    def __str__(self):
        return (
            f"{self.decided - len(self.wrong)} of {self.decided} predictions agree, "
            f"{self.round_trips} with a round trip: {dict(self.outcomes)}"
        )


def world_of(path):
    return World(read_file(path, environ={"HOST_GATEWAY": "172.17.0.1"}, docker="engine"))


def _questions(world):
    """Each way into a listener that any place has, to be tried from all of them."""
    found = {}
    for column in survey(world).columns:
        node, listener = column.node, column.listener
        addresses = [cell.address for cell in column.cells.values() if cell.address]
        addresses.append(Address(node.name, listener.port))
        mutual = {"ssl.client.auth", f"listener.name.{listener.name.lower()}.ssl.client.auth"}
        open_tls = listener.protocol == "SSL" and not mutual & node.broker.settings.keys()
        for address in (each for each in addresses if not each.unknown):
            found[address, "PLAINTEXT"] = None
            if open_tls:
                found[address, "SSL"] = None
    for node in world.nodes.values():
        if "controller" in node.config.roles:
            port = node.listener(node.config.controller_names[0]).port
            return [*found, (Address(node.name, port), "PLAINTEXT")]
    return list(found)


def compare(stack, world, tally):
    running = [s for s in stack.config["services"] if stack.container(s).status == "running"]
    questions = _questions(world)
    assert questions

    def ask(name):
        place = HOST if name == "host" else Place.service(name)
        tried = [attempt(world, place, (address,), protocol) for address, protocol in questions]
        seen, visits = set(), []
        for (address, protocol), result in zip(questions, tried, strict=True):
            # One round trip for each listener. Behind a crossed one, timing decides its fate.
            first = result.listener not in seen and not result.crossed and name not in world.nodes
            seen.add(result.listener)
            settings = ANY_CERTIFICATE if protocol == "SSL" else {}
            # A hundred handshakes at once can hold a cold broker up. Only silence costs the wait.
            timeout = 5 if result.outcome in MAY_BE_SILENT else 40
            visits.append((str(address), settings, "agreement" if first else None, timeout))
        output = stack.run(name, ["python3", "-c", CLIENTS, json.dumps(visits)], timeout=180)
        return place, json.loads(output.check().stdout)

    with ThreadPoolExecutor(8) as pool:
        for place, observations in pool.map(ask, ["host", *running]):
            for (address, protocol), observed in zip(questions, observations, strict=True):
                _count(trace(world, place, (address,), protocol), observed, tally)


def _count(predicted, observed, tally):
    tally.outcomes[predicted.outcome.value] += 1
    if predicted.outcome == "cannot-tell":
        return
    tally.round_trips += observed["used"] is not None
    handed = [re.sub(r"<container id of .*>", "ID", each) for each in predicted.advertised]
    if (
        observed["outcome"] != predicted.outcome
        or [re.sub(r"^[0-9a-f]{12}:", "ID:", each) for each in observed["advertised"]] != handed
        or observed["used"] not in (None, predicted.outcome == "ok")
    ):
        said = (predicted.outcome, handed, predicted.verdict)
        tally.wrong.append((predicted.place, str(predicted.bootstrap[0]), said, observed))
