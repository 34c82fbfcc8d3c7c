"""The judge, on steps alone. No file and no broker is needed to say what they come to."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from listenerlab.trace import Address, Cause, Outcome, Stage, Step, judge
from listenerlab.trace.ruling import ENDINGS, UNDECIDED

DOOR, OTHER_DOOR = Address("kafka", 9092), Address("other", 9092)


def metadata(address=DOOR, cause=None, cluster="a"):
    return Step(Stage.METADATA, address, True, "", cause=cause, cluster=cluster)


def stopped(cause, address=DOOR, broker=None):
    return Step(Stage.CONNECT, address, None if cause in UNDECIDED else False, "", broker, cause)


def at_broker(number, cause=None, address=None, reached=None):
    address = address or Address(f"k{number}", 9092)
    if cause:
        return stopped(cause, address, number)
    return Step(Stage.IDENTITY, address, True, "", number, reached=reached)


@pytest.mark.parametrize(
    ("cause", "at_bootstrap", "at_an_advertised_address"),
    [
        (Cause.UNKNOWN_NAME, "bootstrap-unreachable", "advertised-unresolvable"),
        (Cause.REFUSED, "bootstrap-unreachable", "advertised-unreachable"),
        (Cause.DROPPED, "bootstrap-unreachable", "advertised-unreachable"),
        (Cause.WANTS_TLS, "protocol-mismatch", "protocol-mismatch"),
        (Cause.WRONG_NAME, "tls-name-mismatch", "tls-name-mismatch"),
        (Cause.WANTS_SASL, "auth-required", "auth-required"),
        (Cause.LEFT_OPEN, "cannot-tell", "cannot-tell"),
    ],
)
def test_the_outcome_depends_on_which_connection_failed(
    cause, at_bootstrap, at_an_advertised_address
):
    assert judge([stopped(cause)])[:2] == (at_bootstrap, cause)
    assert judge([metadata(), at_broker(1, cause)])[:2] == (at_an_advertised_address, cause)


IP = Address("10.0.0.1", 9092)
TLS = Step(Stage.TLS, DOOR, True, "")
CASES = {
    "no steps": ([], "cannot-tell", None),
    "all well": ([metadata(), at_broker(1), at_broker(2)], "ok", None),
    "one bootstrap address is enough": (
        [stopped(Cause.REFUSED, OTHER_DOOR), metadata(), at_broker(1)],
        "ok",
        None,
    ),
    "an answer says more than a refusal": (
        [stopped(Cause.REFUSED, OTHER_DOOR), stopped(Cause.WANTS_TLS)],
        "protocol-mismatch",
        Cause.WANTS_TLS,
    ),
    "two clusters": (
        [metadata(), metadata(OTHER_DOOR, cluster="b"), at_broker(1)],
        "wrong-broker",
        Cause.TWO_CLUSTERS,
    ),
    "one address for two brokers, though it is refused": (
        [metadata(), at_broker(1, Cause.REFUSED, DOOR), at_broker(2, Cause.REFUSED, DOOR)],
        "wrong-broker",
        Cause.SHARED_ADDRESS,
    ),
    "two names for one IP address": (
        [metadata(), at_broker(1, reached=IP), at_broker(2, reached=IP)],
        "wrong-broker",
        Cause.SHARED_ADDRESS,
    ),
    "under TLS a proxy can tell two names apart": (
        [TLS, metadata(), at_broker(1, reached=IP), at_broker(2, reached=IP)],
        "ok",
        None,
    ),
    "an impostor outranks a refusal": (
        [metadata(), at_broker(1, Cause.REFUSED), at_broker(2, Cause.OTHER_BROKER)],
        "wrong-broker",
        Cause.OTHER_BROKER,
    ),
    "a refusal outranks a missing listener": (
        [metadata(cause=Cause.LEFT_OUT), at_broker(1, Cause.REFUSED)],
        "advertised-unreachable",
        Cause.REFUSED,
    ),
    "a missing listener outranks a doubt": (
        [metadata(cause=Cause.LEFT_OUT), at_broker(1, Cause.OUT_OF_TIME)],
        "listener-missing",
        Cause.LEFT_OUT,
    ),
    "a remark is no fault": (
        [metadata(), replace(at_broker(1), ok=None, cause=Cause.UNVERIFIED)],
        "ok",
        None,
    ),
    "a failure with no cause is never ok": (
        [metadata(), replace(at_broker(1), ok=False)],
        "cannot-tell",
        None,
    ),
}


@pytest.mark.parametrize(("steps", "outcome", "cause"), CASES.values(), ids=CASES)
def test_the_ruling(steps, outcome, cause):
    assert judge(steps)[:2] == (outcome, cause)


ENDS = st.lists(st.none() | st.sampled_from(sorted(ENDINGS)), min_size=1, max_size=5)


def visits(causes):
    return [metadata(), *(at_broker(number, cause) for number, cause in enumerate(causes))]


@given(ENDS)
def test_ok_needs_every_broker_and_a_doubt_never_hides_a_fault(causes):
    outcome, cause, steps = judge(visits(causes))
    assert (outcome is Outcome.OK) == (not any(causes))
    faults = {each for each in causes if each and each not in UNDECIDED}
    assert (outcome.exit_status == 1) == bool(faults)
    assert [step.cause for step in steps] == ([cause] if any(causes) else [])


@given(ENDS, st.text())
def test_words_and_steps_that_pass_change_nothing(causes, words):
    steps = visits(causes)
    passing = [Step(Stage.RESOLVE, step.address, True, words, step.broker) for step in steps]
    reworded = [replace(step, detail=words) for step in steps]
    assert judge([*passing, *reworded])[:2] == judge(steps)[:2]
