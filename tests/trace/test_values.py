"""Places, unknown values, and a Trace as JSON."""

import json

from hypothesis import given
from hypothesis import strategies as st

from listenerlab.prediction.predict import predict
from listenerlab.readers.files import read_text
from listenerlab.trace import HOST, Address, Place, Trace, Unknown
from listenerlab.trace.unknown import MACHINE_NAME, Gap
from prediction.projects import APP, compose, kafka

NAMES = st.from_regex(r"[A-Za-z0-9_.-]{1,12}", fullmatch=True)


@given(NAMES)
def test_a_place_is_read_back_as_it_is_written(name):
    for place in (HOST, Place.service(name), Place.network(name)):
        assert Place.parse(str(place)) == place


def test_a_service_called_host_is_not_the_host():
    assert Place.parse("service:host") != HOST


@given(st.sampled_from([Gap.UNSET, Gap.COMPUTED]), NAMES, NAMES, NAMES)
def test_an_unknown_is_found_in_the_text_around_it(gap, name, before, after):
    unknown = Unknown(gap, name)
    assert Unknown.within(f"{before}{unknown}{after}") == unknown
    assert not Address(f"{before}{unknown}", 9092).is_known
    assert Address(before + after, 9092).is_known


def test_an_angle_bracket_alone_is_not_an_unknown():
    assert Address("<your-ip>", 9092).unknown is None
    assert Address(str(MACHINE_NAME), 9092).unknown == MACHINE_NAME


def failed():
    return predict(read_text(compose(kafka=kafka(), app=APP)), "app", "kafka:9092")


def with_new_keys(value):
    if isinstance(value, dict):
        return {key: with_new_keys(each) for key, each in value.items()} | {"new": {"key": [1]}}
    return [with_new_keys(each) for each in value] if isinstance(value, list) else value


def test_keys_from_a_later_release_are_passed_over_at_every_depth():
    trace = failed()
    assert trace.metadata and trace.machines
    later = Trace.from_json(json.dumps(with_new_keys(json.loads(trace.to_json()))))
    assert later.to_json() == trace.to_json()


def test_a_cause_from_a_later_release_leaves_the_outcome_readable():
    later = Trace.from_json(failed().to_json().replace('"refused"', '"something-new"'))
    assert (later.outcome, later.steps[-1].cause) == ("advertised-unreachable", None)
