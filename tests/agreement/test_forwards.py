"""The addresses at which `check` takes a forward to be open, against the real kubectl."""

import pytest

from listenerlab import Kubernetes
from listenerlab.lessons.forwards import port_forwards
from manifests import brokers, headless, thing, trace, written

pytestmark = [pytest.mark.lab, pytest.mark.thorough]


def test_a_forward_is_open_where_it_is_predicted_to_be():
    cluster = [headless(), brokers(outside="127.0.0.2:9094")]
    outcomes = set()
    with Kubernetes() as node:
        node.apply(written(thing("Namespace", "data", None), *cluster).replace(":4.1.0", ":4.4.0"))
        for address in ("localhost", "127.0.0.2", "0.0.0.0", "localhost,127.0.0.2"):
            command = f"kubectl port-forward -n data kafka-0 9094 --address {address}"
            with port_forwards(node, command):
                for bootstrap in ("localhost:9094", "127.0.0.1:9094", "127.0.0.2:9094"):
                    met = node.probe("laptop", bootstrap).outcome
                    assert trace(cluster, "host", bootstrap, command).outcome == met, command
                    outcomes.add(met)
    assert outcomes == {"ok", "bootstrap-unreachable", "advertised-unreachable"}
