"""The last chapter's plot moves while its cell runs. Its own checks see only the last frame."""

import pytest
from playwright.sync_api import expect

pytestmark = [pytest.mark.lab, pytest.mark.thorough]

WATCH = """() => {
    window.frames_seen = new Set();
    setInterval(() => document.querySelectorAll('.jp-RenderedImage img')
        .forEach(image => frames_seen.add(image.src)), 50);
}"""


def test_the_plot_is_redrawn_in_place_until_the_row_is_in_b(lab, tmp_path):
    notebook = lab.open("book/15-two-databases.ipynb")
    cell = notebook.cell("one = follow(")
    cell.locator(".jp-InputPrompt").click()
    notebook.menu("Run", "Run All Above Selected Cell")
    notebook.wait_until_idle(400_000)
    notebook.page.evaluate(WATCH)
    notebook.run("one = follow(")
    assert not notebook.errors(), notebook.errors()
    expect(cell.locator("img")).to_have_count(1)
    expect(cell.locator(".jp-OutputArea")).to_contain_text("12.34 | my payment | south")
    assert notebook.page.evaluate("frames_seen.size") >= 2
    notebook.page.screenshot(path=tmp_path / "plot.png")
