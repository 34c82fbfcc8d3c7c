"""Each Compose incident on real brokers: untouched, wrongly repaired, and rightly in two ways."""

import pytest

from incident_repairs import repairs
from listenerlab import Stack
from listenerlab.stack import cleanup, engine
from listenerlab.workshop import client
from listenerlab.workshop.grading import grade
from thorough import thorough_unless

pytestmark = pytest.mark.lab


class Bench:
    """One Stack for repair after repair, so that Compose restarts only what each one changes."""

    def __init__(self, folder):
        self.path = folder / "incident.yaml"
        self.stack = self.shape = None

    def holding(self, text):
        self.path.write_text(text)
        fresh = Stack(self.path)
        services = fresh.config["services"]
        shape = (
            # Compose neither removes a service nor notices a config's new content.
            list(services),
            fresh.config.get("networks"),
            fresh.config.get("configs"),
            # The data would keep the topic that an earlier broker made with this setting.
            "OFFSETS_TOPIC_REPLICATION_FACTOR" in text,
        )
        # A job that makes the certificates has to run before the broker, and only once.
        if shape != self.shape or any("depends_on" in each for each in services.values()):
            self.stack, self.shape = fresh, shape
        self.stack.as_written = fresh.as_written
        return self.stack


@pytest.fixture(scope="module")
def bench(tmp_path_factory):
    yield Bench(tmp_path_factory.mktemp("incidents"))
    cleanup.remove(engine.require())


def is_usual(repair):
    """test_repairs.py grades the others too, from their files."""
    is_the_books = repair.text in (repair.case.starter, repair.case.solved)
    return is_the_books or not repair.case.file_decides or "AUTO_CREATE_TOPICS" in repair.text


@pytest.mark.parametrize(
    "repair",
    thorough_unless(
        is_usual, (each for each in repairs() if each.lab and not each.case.is_manifest)
    ),
    ids=str,
)
def test_real_brokers_grade_it(repair, bench):
    stack = bench.holding(repair.text)
    repair.assert_graded(grade(repair.case, stack).marks)
    if "AUTO_CREATE_TOPICS" in repair.text:  # These two need such a broker, so they share it.
        ok, said = client.use("localhost:9092", {}, "made-in-another-cluster", is_first=False)
        assert not ok and "another cluster" in said
        assert stack.round_trip("host", "localhost:9092", topic="not-there-yet").ok
