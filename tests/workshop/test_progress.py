"""Hints, progress and the reader's files. None of this needs a container."""

import json

import pytest

from listenerlab import BadInput, Incident
from listenerlab.book.chapters import BOOK
from listenerlab.stack.atomic import write_atomically
from listenerlab.workshop.cases import cases as all_cases
from listenerlab.workshop.cases import find

# As the first release wrote it. Every later one must read it whole.
FORMAT_1 = {
    "format": 1,
    "current": "new-port",
    "incidents": {
        "container-times-out": {"hints": 1, "solved": True, "saw_solution": False},
        "new-port": {"hints": 1},
    },
}


def test_the_incidents_cover_the_book():
    cases = all_cases()
    assert [case.number for case in cases] == list(range(1, len(cases) + 1))
    assert len(cases) >= 12
    assert len({case.outcome for case in cases}) >= 8
    assert {case.area for case in cases} == {
        "Docker",
        "cloud",
        "multi-node",
        "SSL",
        "Spark",
        "Kubernetes",
    }
    levels = [case.level for case in cases[:13]]  # A number is stored, so later ones go last.
    assert levels == sorted(levels, key=["easy", "medium", "hard"].index)
    for case in cases:
        assert len(case.hints) >= 3 and case.outcome
        assert "\n+" in case.diff
        assert (BOOK / f"{case.chapter}.ipynb").exists()


def test_format_1_opens_whole_and_keeps_what_it_does_not_know(cli, tmp_path):
    stored = {**FORMAT_1, "a note": "mine"}
    (tmp_path / "progress.json").write_text(json.dumps(stored))
    rows = cli("list").output.splitlines()
    assert (rows[2][-8:], rows[3][-9:]) == ("[solved]", "[started]")
    assert cli("hint").output.startswith("Hint 2 of 3")
    after = {**stored, "incidents": {**stored["incidents"], "new-port": {"hints": 2}}}
    assert json.loads((tmp_path / "progress.json").read_text()) == after


def test_hints_come_one_at_a_time_and_stop(tmp_path):
    shown = [len(Incident(1, tmp_path).hint().paragraphs) for _ in range(4)]
    assert shown == [1, 2, 3, 3]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "[]",
        '{"format": 1}',
        '{"format": 2, "incidents": {}}',
        '{"format": 1, "incidents": {"a": {"hints": "x"}}}',
    ],
)
def test_a_file_that_cannot_be_read_is_named_and_left_alone(cli, tmp_path, text):
    (tmp_path / "progress.json").write_text(text)
    result = cli("hint", "1")
    assert (result.exit_code, "progress.json" in result.stderr) == (2, True)
    assert (tmp_path / "progress.json").read_text() == text


def test_a_write_that_fails_leaves_the_old_file(tmp_path):
    (path := tmp_path / "progress.json").write_text("old")
    with pytest.raises(UnicodeEncodeError):
        write_atomically(path, "new \udc80")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_nothing_overwrites_an_edit_without_asking(cli, tmp_path):
    incident = Incident("new-port", tmp_path)
    incident.path.write_text("my work")
    assert "+" in cli("solution", "2").output
    assert cli("reset", typed="n\n").exit_code == cli("reset").exit_code == 1
    with pytest.raises(BadInput, match="discard_my_edits"):
        incident.reset()
    assert incident.path.read_text() == "my work"
    assert cli("reset", typed="y\n").exit_code == 0
    assert incident.path.read_text() == find(2).starter


def test_a_wrong_name_gets_a_suggestion(cli):
    assert "Did you mean 'new-port'?" in cli("hint", "newport").stderr
    assert "incident start 1" in cli("hint").stderr


def test_a_broken_rule_is_reported_with_no_container_and_solves_nothing(tmp_path):
    incident = Incident(2, tmp_path)
    incident.path.write_text(find(2).starter.replace('29099"]', '29099", "29099:29099"]'))
    assert repr(incident.verify()).splitlines() == [
        "FAIL kafka publishes port 29099, which belongs to something else on the host.",
        "Not solved yet.",
    ]
    assert "[started]" in repr(Incident.list(tmp_path))
