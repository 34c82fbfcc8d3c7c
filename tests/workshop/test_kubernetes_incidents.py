"""The incidents that are manifests, on one real node."""

import pytest
from click.testing import CliRunner

from incident_repairs import repairs
from listenerlab import Incident
from listenerlab.cli import main
from listenerlab.workshop.grading import grade
from listenerlab.workshop.stacks import ManifestStack
from thorough import thorough_unless

pytestmark = pytest.mark.lab

REPAIRS = [each for each in repairs() if each.lab and each.case.is_manifest]


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    """It is the node of a reader who has started incident 17."""
    incident = Incident(17, tmp_path_factory.mktemp("incidents"))
    assert "The place laptop is outside the cluster" in repr(incident.start()).replace("\n", " ")
    assert isinstance(incident.stack, ManifestStack)
    yield incident.stack
    incident.stack.down()


def test_the_first_hint_shows_the_symptom(stack):
    hint = ["at", "pod:billing/invoices", "kcat -b $BOOTSTRAP_SERVERS -L"]
    assert "broker 0 at kafka:9092" in CliRunner().invoke(main, hint).stdout


def is_usual(repair):
    """test_repairs.py grades the others too, from their files."""
    return repair.text == repair.case.solved or (
        repair.text == repair.case.starter and repair.case.number == 17
    )


@pytest.mark.parametrize("repair", thorough_unless(is_usual, REPAIRS), ids=str)
def test_the_real_cluster_grades_it(repair, stack):
    stack.manifest.write_text(repair.text)
    repair.assert_graded(grade(repair.case, stack).marks)
