"""The probe, with each of its Traces put to the judge again."""

import listenerlab.probe
from listenerlab.trace import Trace, judge


def judged(trace):
    """The steps alone must give the outcome, also to someone who has only the JSON."""
    copy = Trace.from_json(trace.to_json())
    assert trace.steps
    assert judge(trace.steps).outcome == trace.outcome
    assert judge(copy.steps).outcome == copy.outcome == trace.outcome
    # Steps are equal without their causes, so compare the JSON as well.
    assert (copy, copy.to_json()) == (trace, trace.to_json())
    return trace


def probe(*arguments, **options):
    return judged(listenerlab.probe.probe(*arguments, **options))
