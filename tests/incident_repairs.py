"""Right and wrong repairs of each incident, from workshop/repairs/, for every grader's tests."""

from dataclasses import dataclass
from pathlib import Path
from textwrap import indent

import yaml

from listenerlab.workshop.cases import Case, cases

FOLDER = Path(__file__).parent / "workshop" / "repairs"


@dataclass(frozen=True)
class Repair:
    """`text` is the whole file. A mark that fails a wrong one has `says` in it."""

    case: Case
    name: str
    text: str
    is_right: bool
    says: str = ""
    lab: bool = True

    def __str__(self):
        return f"{self.case.number}-{self.name.replace(' ', '-')}"

    def assert_graded(self, marks):
        failures = [f"{mark.said} ({mark.outcome})" for mark in marks if not mark.ok]
        if self.is_right:
            assert marks and not failures, failures
        elif self.text == self.case.starter:
            assert [m.outcome for m in marks if not m.ok][:1] == [self.case.outcome], failures
        else:
            assert self.says and any(self.says in each for each in failures), failures


def _repair(case, is_right, name, edits=(), add="", solved=False, says="", lab=False):
    text = case.solved if solved else case.starter
    for edit in edits:
        assert edit["from"] in text, (name, edit)
        text = text.replace(edit["from"], edit["to"])
    if case.is_manifest:
        text += add and f"---\n{add}"
    else:
        text = text.replace("services:\n", "services:\n" + indent(add, "  "), 1)
    assert text not in (case.starter, case.solved), name
    return Repair(case, name, text, is_right, says, lab)


def repairs():
    """For each incident: the file untouched, the wrong repairs, its own fix, and other fixes."""
    found = []
    for case in cases():
        data = yaml.safe_load((FOLDER / f"{case.name}.yaml").read_bytes())
        found += [
            Repair(case, "untouched", case.starter, False),
            *(_repair(case, False, **each) for each in data["wrong"]),
            Repair(case, "its own fix", case.solved, True),
            *(_repair(case, True, **each) for each in data["right"]),
        ]
    return found
