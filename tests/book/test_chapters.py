"""The conventions of docs/chapters.md, held against every notebook."""

import re

import nbformat
import pytest

from listenerlab.book import chapters

NOTEBOOKS = sorted(p for p in chapters.BOOK.rglob("*.ipynb") if ".ipynb_checkpoints" not in p.parts)
CHAPTERS = [path for path in NOTEBOOKS if path.name[0].isdigit()]


def each(paths):
    return pytest.mark.parametrize("path", paths, ids=lambda path: path.stem)


def cells(path, kind):
    return [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == kind]


def tagged(path, tag):
    return [cell for cell in cells(path, "code") if tag in cell.metadata.get("tags", ())]


def test_every_page_of_the_contents_exists():
    assert chapters.pages()
    assert [page for page in chapters.pages() if not page.exists()] == []


@each(NOTEBOOKS)
def test_is_in_the_contents_and_so_is_executed(path):
    assert path in chapters.notebooks()


@each(NOTEBOOKS)
def test_holds_no_output_and_skips_nothing(path):
    notebook = nbformat.read(path, 4)
    assert not {"widgets", "execution", "jupytext"} & set(notebook.metadata)
    assert notebook.metadata.kernelspec.name == "python3"
    assert [cell.source for cell in cells(path, "code") if cell.outputs] == []
    assert tagged(path, "skip-execution") + tagged(path, "raises-exception") == []


@each(NOTEBOOKS)
def test_never_sleeps(path):
    assert [c.source for c in cells(path, "code") if re.search(r"\bsleep[( ]\s*\d", c.source)] == []


@each(CHAPTERS)
def test_has_the_shape_of_a_chapter(path):
    prose = "\n".join(cell.source for cell in cells(path, "markdown"))
    assert re.search(r"^\*\*Time:\*\* \d+ minutes, plus \d+ for the exercises\.$", prose, re.M)
    assert (
        prose.index("> **Predict.**") < prose.index("## Exercises") < prose.index("## Key points")
    )
    assert ".down()" in cells(path, "code")[-1].source


@each(CHAPTERS)
def test_meant_failures_are_marked_and_asserted(path):
    marked = [cell for cell in cells(path, "code") if cell.source.startswith("# Meant to fail")]
    assert marked == tagged(path, "meant-to-fail") != []
    assert [c.source for c in marked if not re.search(r"assert |meant_to_fail\(", c.source)] == []


@each(CHAPTERS)
def test_solutions_are_folded_in_jupyterlab_and_on_the_site(path):
    solutions = [cell for cell in cells(path, "code") if cell.source.startswith("# Solution")]
    assert solutions == tagged(path, "solution") != []
    for cell in solutions:
        assert "hide-cell" in cell.metadata.tags
        assert cell.metadata.jupyter.source_hidden
