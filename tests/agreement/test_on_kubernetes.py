"""What the model predicts from manifests, against what clients meet on a real node."""

import pytest

from agreement.comparison import Tally
from agreement.on_kubernetes import observe
from listenerlab import Kubernetes

pytestmark = pytest.mark.lab


@pytest.fixture(scope="module")
def node():
    with Kubernetes() as node:
        yield node


@pytest.mark.parametrize("seed", [0, pytest.param(1, marks=pytest.mark.thorough)])
def test_a_generated_manifest(node, seed):
    tally = Tally()
    observe(node, seed, tally)
    print(tally)
    assert tally.wrong == []
    assert tally.outcomes["ok"] and len(tally.outcomes) > 3
    assert tally.round_trips
