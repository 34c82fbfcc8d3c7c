import json
from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from listenerlab.spark.changes import changes


@settings(max_examples=20)
@given(st.integers(0, 1000), st.integers(1, 20))
def test_each_account_counts_from_one_and_a_copy_follows_its_original(seed, accounts):
    last, seen = Counter(), set()
    for change in changes(500, seed=seed, accounts=accounts):
        if change.kind == "again":
            assert (change.key, change.value) in seen
        elif change.kind != "bad":
            last[change.key] += 1
            event = json.loads(change.value)
            assert change.row == (change.key, last[change.key], event["pence"])
            assert (event["account"], event["seq"]) == change.row[:2]
            seen.add((change.key, change.value))
    assert seen


def test_a_seed_fixes_the_records_and_they_have_every_flaw():
    record = list(changes(2000, seed=3))
    assert record == list(changes(2000, seed=3)) != list(changes(2000, seed=4))
    assert {change.kind for change in record} == {"new", "late", "again", "bad"}
    assert all(b'"2025-12-25T' in change.value for change in record if change.kind == "late")
