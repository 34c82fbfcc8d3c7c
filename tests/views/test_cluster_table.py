import re

import pytest

from listenerlab.trace import Address, AdvertisedBroker, Metadata, Partition, Topic
from listenerlab.views.cluster_table import Reading, changes, render

BROKERS = {1: "kafka1", 2: "kafka2", 3: "kafka3"}


def reading(leader=1, isr=(1, 2, 3), replicas=(1, 2, 3), listed=(1, 2, 3), running=(1, 2, 3)):
    brokers = tuple(AdvertisedBroker(n, Address("localhost", 9100 + n)) for n in listed)
    topic = Topic("orders", (Partition(0, leader, replicas, isr),))
    return Reading("orders", BROKERS, frozenset(running), Metadata(brokers, (topic,)))


def test_every_replica_is_described_in_words():
    html = render(reading(leader=2, isr=(2,), replicas=(2, 1)))
    assert re.findall(r"<td[^>]*>(.*?)</td>", html) == [
        "✗ out of sync",
        "★ leader",
        "no replica",
        "2",
    ]


@pytest.mark.parametrize(
    ("listed", "running", "state"),
    [
        ([1], [1], "running"),
        ([], [1], "running, not listed"),
        ([1], [], "down, still listed"),
        ([], [], "down"),
    ],
)
def test_docker_and_the_metadata_may_disagree(listed, running, state):
    assert reading(listed=listed, running=running).state(1) == state


@pytest.mark.parametrize(
    ("after", "said"),
    [
        (reading(isr=(2, 1)), []),
        (reading(isr=(1, 2, 3)), ["Partition 0: kafka3 joined the ISR."]),
        (reading(leader=2, isr=(2,)), ["Partition 0: kafka1 left the ISR, kafka2 now leads."]),
        (reading(leader=-1, isr=(1, 2)), ["Partition 0: no broker now leads."]),
    ],
)
def test_changes(after, said):
    assert changes(reading(isr=(1, 2)), after) == said


def test_an_empty_table_says_why():
    assert "No broker answers" in render(Reading("orders", BROKERS, frozenset(), None))
    assert "no topic" in render(Reading("other", BROKERS, frozenset(), reading().metadata))


def test_names_stay_text():
    odd = Reading("<script>", {1: "<script>"}, frozenset(), reading().metadata)
    assert "<script>" not in render(odd, ["<script>"])
