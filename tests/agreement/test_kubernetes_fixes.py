"""Faults that `check` finds in manifests, and its fixes for them, on a real node."""

import pytest

from listenerlab import Kubernetes
from listenerlab.check import check
from listenerlab.check.mending import mend
from listenerlab.errors import LabError
from listenerlab.readers.files import read_file
from manifests import brokers, headless, node_port, thing, written

pytestmark = [pytest.mark.lab, pytest.mark.thorough]

PROBE = {"readinessProbe": {"tcpSocket": {"port": 9092}, "periodSeconds": 1}}
LATE = {"KAFKA_ADVERTISED_LISTENERS": "IN://$(DOMAIN):9092", "DOMAIN": "brokers.data"}


@pytest.fixture(scope="module")
def node():
    with Kubernetes() as node:
        yield node


@pytest.mark.parametrize(
    ("objects", "code", "place"),
    [
        ([brokers(replicas=3, container=PROBE)], "never-ready", "pod:shop"),
        (
            [brokers(replicas=3, container=PROBE, podManagementPolicy="Parallel")],
            "never-ready",
            "pod:shop",
        ),
        ([brokers(env=LATE)], "unexpanded-variable", "pod:shop"),
        ([node_port("out", 30092, 9092), brokers(replicas=2)], "listener-unusable", "laptop"),
    ],
    ids=["in turn", "unpublished", "defined late", "node port"],
)
def test_it_fails_as_it_is_written_and_works_once_it_is_fixed(node, objects, code, place, tmp_path):
    path = tmp_path / "kafka.yaml"
    path.write_text(
        written(thing("Namespace", "data", None), headless(), *objects).replace(":4.1.0", ":4.4.0")
    )
    bootstrap = f"{node.NODE_NAME}:30092" if place == "laptop" else "brokers.data:9092"
    assert check(read_file(path)).findings[0].code == code

    node.clear()
    if place == "laptop":
        node.apply(path)
        assert node.probe(place, bootstrap).outcome == "advertised-unresolvable"
    else:
        node.apply(path, wait=False)
        with pytest.raises(LabError) as failure:
            node.settle(timeout=45)
        print(failure.value)

    assert mend(read_file(path), check).report.findings == ()
    node.clear()
    node.apply(path)
    assert node.round_trip(place, bootstrap).ok
