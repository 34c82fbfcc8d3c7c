"""Whatever a broker or a file says, it stays text."""

from xml.etree import ElementTree

from hypothesis import given
from hypothesis import strategies as st

from listenerlab.trace import (
    Address,
    AdvertisedBroker,
    Machine,
    Metadata,
    Outcome,
    Partition,
    Stage,
    Step,
    Topic,
    Trace,
)
from listenerlab.views import diagram, listing, notebook, text

words = st.text(max_size=80) | st.sampled_from(
    ["<script>x</script>", '"><img>', "\x1b[2J", "localhost"]
)
ids = st.integers(0, 9)


def some(strategy, least=0):
    return st.lists(strategy, min_size=least, max_size=8).map(tuple)


addresses = st.builds(Address, words, st.integers(1, 65535))
partitions = st.builds(Partition, ids, ids, some(ids), some(ids), st.none() | words)
traces = st.builds(
    Trace,
    words,
    some(addresses, 1),
    st.sampled_from(Outcome),
    words,
    some(
        st.builds(
            Step,
            st.sampled_from(Stage),
            addresses,
            st.none() | st.booleans(),
            words,
            st.none() | ids,
        )
    ),
    some(words),
    st.none()
    | st.builds(
        Metadata,
        some(st.builds(AdvertisedBroker, ids, addresses)),
        some(st.builds(Topic, words, some(partitions))),
    ),
    st.booleans(),
    some(st.builds(Machine, words, some(words, 1), st.none() | ids)),
)


@given(traces)
def test_any_trace_survives_json_and_every_view(trace):
    assert Trace.from_json(trace.to_json()) == trace
    for plain in (text.render(trace), listing.render(trace)):
        assert plain.replace("\n", "").isprintable()
    tags = {element.tag for element in ElementTree.fromstring(notebook.trace_html(trace)).iter()}
    assert tags <= {"div", "b", "svg", "rect", "path", "text", "details", "summary", "pre"}


def test_the_diagram_shows_the_networks_and_both_connections():
    first, second = Address("gateway.test", 9092), Address("localhost", 9092)
    trace = Trace(
        "laptop",
        (first,),
        Outcome.ADVERTISED_UNREACHABLE,
        "",
        (Step(Stage.METADATA, first, True, ""), Step(Stage.CONNECT, second, False, "refused", 0)),
        metadata=Metadata((AdvertisedBroker(0, second),)),
        machines=(Machine("laptop", ("lan",)), Machine("kafka0", ("default",), 0)),
    )
    assert {e.text for e in ElementTree.fromstring(diagram.render(trace))} >= {
        "network: lan",
        "the Compose network",
        "1. Bootstrap: dial gateway.test:9092",
        "Metadata: broker 0 is at localhost:9092",
        "2. Broker 0: dial localhost:9092",
        "localhost is the client itself",
        "Failed: refused",
    }
    assert text.render(trace).startswith("Observed from laptop")
