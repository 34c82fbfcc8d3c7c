"""What a reader takes from the built site. tests/book/test_recipes.py starts these same texts."""

import json
import os
import subprocess
import sys
from collections import Counter

import pytest
from bs4 import BeautifulSoup

from listenerlab.book import chapters, compose_downloads, repository
from listenerlab.book.notebook_downloads import standalone
from listenerlab.book.plain_downloads import JOB, MANIFESTS

CHAPTERS = [path for path in chapters.notebooks() if path.name[0].isdigit()]
OFFERED = compose_downloads.offered()
TEXTS = dict(OFFERED.values()) | MANIFESTS.offered()
CLIPBOARD = ["clipboard-read", "clipboard-write"]


def article(html, name):
    return BeautifulSoup((html / "book" / f"{name}.html").read_bytes(), "html.parser").article


def copied(page, block):
    page.evaluate("navigator.clipboard.writeText('')")
    block.locator("button.copybtn").click()
    return page.evaluate("navigator.clipboard.readText()")


@pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda path: path.stem)
def test_a_chapter_offers_its_notebook_and_each_stack_or_says_why_not(html, chapter):
    page = article(html, chapter.stem)
    notebook, *files = (html / "book" / a["href"] for a in page.select(".lab-downloads a"))
    assert json.loads(notebook.read_bytes()) == standalone(chapter, repository.address())
    stacks = chapters.stacks(chapter)
    wanted = [OFFERED[s].name for s in stacks if s in OFFERED]
    wanted += MANIFESTS.of_a_chapter(chapter) + JOB.of_a_chapter(chapter)
    assert [file.name for file in files] == wanted
    notes = [a.parent.code.get_text() for a in page.select('.lab-caption [href$="#get-the-book"]')]
    assert notes == [f"{stack}.yaml" for stack in stacks if stack not in OFFERED]


def test_the_only_compose_files_on_the_site_are_those_that_are_tested(html):
    assert sorted((p.name, p.read_text()) for p in html.rglob("*.yaml")) == sorted(TEXTS.items())


def test_the_job_to_take_to_work_is_offered_as_it_is_run(html):
    links = article(html, "15-two-databases").select(".lab-downloads a")[1:]
    files = {a.get_text(): (html / "book" / a["href"]).read_text() for a in links}
    assert files == JOB.offered() and "replicate.py" in files


def test_no_two_downloads_share_a_name(html):
    files = [path for path in html.glob("*downloads/**/*") if path.is_file()]
    assert set(Counter(path.name for path in files).values()) == {1}


def test_each_recipes_copy_button_gives_the_whole_file(visit):
    page = visit("book/reference/recipes.html", permissions=CLIPBOARD)
    page.locator("button.copybtn").first.wait_for(state="attached")
    names = set()
    for block in page.locator(".lab-stack").all():
        names.add(name := block.locator("a[download]").inner_text())
        assert copied(page, block).rstrip("\n") == TEXTS[name].rstrip("\n")
    assert names >= {name for name in TEXTS if name.startswith("recipe-")} != set()


def test_a_command_is_copied_without_its_prompt(visit):
    page = visit("book/reference/doctor.html", permissions=CLIPBOARD)
    lines = copied(page, page.locator(".highlight-console").first).splitlines()
    assert {line.partition(" doctor ")[0] for line in lines} == {"listenerlab"}


def test_the_front_page_says_how_to_get_the_book(html, tmp_path):
    section = article(html, "index").select_one("#get-the-book")
    *fetch, start = section.pre.get_text().splitlines()
    assert start == "./run start"
    if address := repository.address():
        assert fetch[0].split() == ["git", "clone", address, repository.FOLDER]
    elif repository.can_archive():
        archive = html / "book" / section.select_one("a[download]")["href"]
        (tmp_path / archive.name).write_bytes(archive.read_bytes())
        check = f"{sys.executable} -m listenerlab check compose/docker.yaml"
        script = " && ".join([*fetch, "test -x run", check])
        env = {**os.environ, "PYTHONPATH": "labs"}
        subprocess.run(script, shell=True, cwd=tmp_path, env=env, check=True, timeout=60)
    else:
        assert "ask whoever runs the site" in section.get_text()
