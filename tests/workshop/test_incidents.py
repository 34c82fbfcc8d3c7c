"""Each incident fails for its stated reason, its solution passes, and no shortcut does."""

import pytest

from listenerlab import Incident
from listenerlab.stack import cleanup, engine
from listenerlab.workshop.cases import cases, find

pytestmark = pytest.mark.lab


@pytest.fixture(scope="module", autouse=True)
def clean_up():
    yield
    cleanup.remove(engine.require())


def graded(folder, name, *edits):
    incident, text = Incident(name, folder), find(name).starter
    for old, new in edits:
        assert old in text
        text = text.replace(old, new)
    incident.path.write_text(text)
    return incident.verify()


@pytest.mark.parametrize("case", cases(), ids=lambda case: case.name)
def test_it_fails_for_its_reason_and_its_solution_passes(case, tmp_path):
    grade = graded(tmp_path, case.name)
    assert [mark.outcome for mark in grade.marks if not mark.ok][:1] == [case.outcome], grade
    assert "[solved]" not in repr(Incident.list(tmp_path))
    grade = graded(tmp_path, case.name, *case.edits)
    assert grade.passed, grade
    assert "[solved]" in repr(Incident.list(tmp_path))


def test_another_real_fix_passes(tmp_path):
    split_dns = ("[kafka.vpc.internal]", "[kafka.vpc.internal, kafka.shop.test]")
    assert graded(tmp_path, "one-side-or-the-other", split_dns).passed


def test_a_hosts_file_entry_does_not(tmp_path):
    grade = graded(
        tmp_path,
        "one-side-or-the-other",
        ("PLAINTEXT://kafka.shop.test", "PLAINTEXT://kafka.vpc.internal"),
        ("  laptop:\n", '  laptop:\n    extra_hosts: ["kafka.vpc.internal:198.51.100.10"]\n'),
    )
    assert [mark.ok for mark in grade.marks] == [True, False]
    assert "only because the hosts file there lists kafka.vpc.internal" in repr(grade)


@pytest.mark.parametrize(
    ("name", "edit", "says"),
    [
        (
            "second-handshake",
            (
                "KAFKA_NODE_ID",
                'KAFKA_SSL_ENDPOINT_IDENTIFICATION_ALGORITHM: ""\n      KAFKA_NODE_ID',
            ),
            "verification switched off",
        ),
        ("second-handshake", ("CLIENT:SSL", "CLIENT:PLAINTEXT"), "protocol-mismatch"),
        ("one-side-or-the-other", ("networks: [vpc]", "networks: [vpc, internet]"), "has moved"),
        ("container-times-out", ("  orders:", "  other:"), "orders is gone"),
    ],
)
def test_nor_does_changing_the_question(tmp_path, name, edit, says):
    grade = graded(tmp_path, name, edit)
    assert not grade.passed
    assert says in repr(grade)
