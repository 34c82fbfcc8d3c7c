"""Cards and the error index in JupyterLab, which has none of the site's scripts or styles."""

from playwright.sync_api import expect

from listenerlab.catalogue.log_lines import SECTIONS

FILE = 'kafka0:\n  environment:\n\n    A: "<b>&amp;\'`${x}"\r\n\tB: é\n'
COMMAND = "kcat -b kafka0:29092 -L \\\n  | grep 'broker <1>'"
WORDS = " ".join(["advertised"] * 40)
CELL = f"""
import ipywidgets
from listenerlab.views import notebook

display(notebook.Code({FILE!r}, "yaml", "docker.yaml"))
body = notebook.pre({WORDS!r}) + notebook.paragraph("x" * 300)
html = notebook.terminal("app", {COMMAND!r}, "output") + notebook.card("Words", body)
ipywidgets.HBox([ipywidgets.HTML(html)])
"""
BROKEN_WORDS = """pre => [...pre.textContent.matchAll(/\\S+/g)].filter(word => {
    const range = new Range();
    range.setStart(pre.firstChild, word.index);
    range.setEnd(pre.firstChild, word.index + word[0].length);
    return range.getClientRects().length > 1;
}).length"""


def test_an_output_and_a_widget_copy_their_exact_text_and_keep_words_whole(lab):
    lab.browser.grant_permissions(["clipboard-read", "clipboard-write"])
    notebook = lab.new(CELL)
    notebook.run_all()
    page = notebook.page
    expect(page.locator(".lab-copy")).to_have_count(2, timeout=60_000)

    # A page that is served over plain HTTP has no navigator.clipboard.
    page.evaluate("window.real = navigator.clipboard")
    for clipboard in ("real", "undefined"):
        page.evaluate(
            f"Object.defineProperty(navigator, 'clipboard', {{value: {clipboard}, writable: true}})"
            " && null"
        )
        for button, text in zip(page.locator(".lab-copy").all(), (FILE, COMMAND), strict=True):
            button.click()
            expect(button).to_have_text("Copied")
            assert page.evaluate("real.readText()") == text

    card = page.locator(".widget-html .listenerlab").last
    assert card.locator("pre").evaluate(BROKEN_WORDS) == 0
    assert card.evaluate("e => e.scrollWidth <= e.clientWidth")
    assert page.locator(".widget-hbox").evaluate("e => e.scrollWidth <= e.clientWidth")


def test_the_error_indexs_links_jump_to_their_sections(lab):
    notebook = lab.new("%%markdown\n[Go](reference/errors.md)")
    notebook.run_all()
    notebook.page.get_by_role("link", name="Go", exact=True).click()
    index = notebook.page.locator(".jp-MarkdownViewer")
    for section in SECTIONS:
        # A chapter may have the same name, and its links come further down.
        index.get_by_role("link", name=section.label, exact=True).first.click()
        expect(index.locator("h2", has_text=section.title)).to_be_in_viewport()
