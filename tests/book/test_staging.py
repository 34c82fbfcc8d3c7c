"""Which outputs the staged book keeps, and which notebooks a run of the tests takes in."""

import json
from types import SimpleNamespace

import pytest

from listenerlab import LabError
from listenerlab.book import chapters, execute, site


def edit_code_cells(path, **changes):
    notebook = json.loads(path.read_bytes())
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            cell.update(changes)
    path.write_text(json.dumps(notebook))


@pytest.fixture
def staged(tmp_path):
    chapters.stage(tmp_path / "staged")
    for path in chapters.notebooks(tmp_path / "staged"):
        edit_code_cells(path, execution_count=1)
    assert chapters.unexecuted(tmp_path / "staged") == []
    return tmp_path / "staged"


def test_outputs_are_kept_only_on_request_and_only_for_the_same_code(staged):
    first = chapters.notebooks(staged)[0]
    edit_code_cells(first, source="older = 'code'")
    chapters.stage(staged, keep=True)
    assert chapters.unexecuted(staged) == [first]
    chapters.stage(staged)
    assert chapters.unexecuted(staged) == chapters.notebooks(staged)


def test_a_chapter_that_raised_is_not_published(staged, tmp_path):
    first = chapters.notebooks(staged)[0]
    edit_code_cells(first, outputs=[{"output_type": "error"}])
    with pytest.raises(LabError, match=first.name):
        site.build(staged, tmp_path)


@pytest.mark.parametrize(
    ("arguments", "is_added"),
    [
        (["tests/site"], True),
        (["-x", "tests/site/test_files.py::test_no_control_is_dead"], True),
        (["tests"], True),
        (["tests/prediction"], False),
        (["--ignore", "tests/site"], False),
        (["-k", "tests"], False),
    ],
)
def test_the_site_tests_bring_the_chapters_that_have_not_run(monkeypatch, arguments, is_added):
    missing = chapters.EXECUTED / "book" / "missing.ipynb"
    monkeypatch.setattr(chapters, "stage", lambda keep: None)
    monkeypatch.setattr(chapters, "notebooks", lambda root: [missing])
    monkeypatch.setattr(chapters, "unexecuted", lambda: [missing])
    monkeypatch.setattr(execute.subprocess, "call", lambda command, cwd: command)
    command = execute.run_pytest(SimpleNamespace(on_host=list), arguments)
    assert (str(missing) in command) == is_added
