"""The Kubernetes widget predicts what the chapter teaches, and the real cluster agrees."""

import pytest

from listenerlab import BadInput, Kubernetes, KubernetesWidget
from listenerlab.lessons.manifests import manifest
from listenerlab.views.pod_board import PodBoard

FILES = ("brokers-outside.yaml", "shared-port.yaml", "own-ports.yaml")
TEXTS = [manifest(file).text for file in FILES]
PLACES = {
    "laptop": "node1.example.test:30094",
    "pod:shop": "external.streams:9094",
    "pod:streams": "external:9094",
}
NO_NAME = "advertised-unresolvable"
OUTCOMES = {
    "$(HOST_IP):3100$(KAFKA_NODE_ID)": ["ok"] * 3,
    "$(HOST_IP):30094": ["wrong-broker"] * 3,
    "$(POD_NAME).brokers:9094": [NO_NAME, NO_NAME, "ok"],
    "$(POD_NAME).brokers.streams.svc.cluster.local:9094": [NO_NAME, "ok", "ok"],
    "localhost:1909$(KAFKA_NODE_ID)": ["advertised-unreachable"] * 3,
}


def board(listener="EXTERNAL"):
    return PodBoard("\n---\n".join(TEXTS), listener, list(OUTCOMES), PLACES, Kubernetes.NODE_NAME)


@pytest.mark.parametrize("address", OUTCOMES)
def test_the_model_predicts_each_choice(address):
    assert [board().predict(address, place).outcome for place in PLACES] == OUTCOMES[address]


def test_only_the_chosen_listener_changes():
    lines = board().lines_html("<b>:1").replace("<wbr>", "")
    assert "cluster.local:9092,EXTERNAL://&lt;b&gt;:1,LOCAL://localhost" in lines


def test_a_listener_that_is_not_there_is_named():
    with pytest.raises(BadInput, match="listener named OUTSIDE"):
        board("OUTSIDE").configured("localhost:1")


@pytest.mark.lab
@pytest.mark.thorough
def test_the_real_cluster_agrees_on_every_choice_and_is_started_if_it_is_down():
    cluster = Kubernetes()
    try:
        widget = KubernetesWidget(
            cluster, TEXTS, "EXTERNAL", addresses=list(OUTCOMES), places=PLACES
        )
        for address, outcomes in OUTCOMES.items():
            for place, outcome in zip(PLACES, outcomes, strict=True):
                widget.address.value, widget.place.value = address, place
                widget.apply.click()
                widget.wait()
                assert widget.trace.outcome == widget.predicted.outcome == outcome, widget.choice
                assert widget.status.value == ""
                # Through a shared address, a client is sometimes lucky.
                assert widget.trip.ok == (outcome == "ok") or outcome == "wrong-broker"
    finally:
        cluster.down()
