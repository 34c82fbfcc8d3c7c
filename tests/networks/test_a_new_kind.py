"""A kind of network takes one class and one registration. Nothing else has to know of it."""

from dataclasses import replace

import pytest

from listenerlab.check import check
from listenerlab.networks import KINDS
from listenerlab.networks.layout import Layout
from listenerlab.networks.network import Binding, Dial, End, Interface, Network, Resolution
from listenerlab.prediction.predict import predict
from listenerlab.readers.files import read_text
from listenerlab.trace import Address, Place
from listenerlab.views.report import render
from prediction.projects import compose, kafka

UPSTAIRS, DOWNSTAIRS = Place("floor", "up"), Place("floor", "down")


class Building(Network):
    """Every program is upstairs, and from downstairs its name needs `.up` after it."""

    assumption = "The programs are upstairs."

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.sockets = {}

    def listen(self, socket):
        self.sockets[Place.service(socket.service), socket.port] = socket
        return Binding(True)

    def resolve(self, place, host):
        owner = Place.service(host.removesuffix(".up"))
        if owner in self.programs and (place != DOWNSTAIRS or host.endswith(".up")):
            return Resolution("upstairs", (Interface(owner, "stairs"),))
        return Resolution("nobody on this floor has that name")

    def answer(self, interface, port):
        if socket := self.sockets.get((interface.owner, port)):
            return Dial(End.SOCKET, "it answers", socket.service, socket)
        return Dial(End.REFUSED, "nobody is in")

    def places(self):
        return [*super().places(), UPSTAIRS, DOWNSTAIRS]

    def ways_in(self, place, server, port):
        yield Address(f"{server.name}.up", port)


@pytest.fixture
def deployment(monkeypatch):
    monkeypatch.setitem(KINDS, "building", Building)
    voters = {"CONTROLLER_QUORUM_VOTERS": "1@kafka:9093"}
    broker = kafka(advertised="IN://kafka:29092,OUT://kafka.up:9092", env=voters)
    return replace(read_text(compose(kafka=broker)), layout=Layout("building"))


@pytest.mark.parametrize(
    ("place", "bootstrap", "outcome"),
    [
        ("floor:up", "kafka:29092", "ok"),
        ("floor:down", "kafka:29092", "bootstrap-unreachable"),
        ("floor:down", "kafka.up:29092", "advertised-unresolvable"),
        ("floor:down", "kafka.up:9092", "ok"),
        ("floor:down", "kafka.up:9093", "protocol-mismatch"),
    ],
)
def test_a_client_is_judged_on_it(deployment, place, bootstrap, outcome):
    trace = predict(deployment, place, bootstrap)
    assert (trace.place, trace.outcome) == (place, outcome)
    assert outcome in trace._repr_mimebundle_()["text/html"]


def test_a_report_has_its_places_and_its_assumption(deployment):
    report = check(deployment)
    downstairs = {a.listener: a.outcome for a in report.table if a.place == "floor:down"}
    assert downstairs == {"IN": "advertised-unresolvable", "OUT": "ok"}
    assert report.exit_status == 0
    assert Building.assumption in render(report)
