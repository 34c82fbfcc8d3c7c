"""The playground, as a reader works it in a browser."""

import base64
import json
import random
import re
import zlib
from pathlib import Path

import pytest
from playwright.sync_api import expect

from incident_repairs import repairs
from listenerlab.book import presets
from listenerlab.views.site import entry
from listenerlab.views.site.playground_form import FILE_LABEL
from listenerlab.workshop.cases import find
from listenerlab.workshop.starts import starts

PLAYGROUND = "book/playground.html"
EXAMPLES = presets.load()
WORKING = "From the book: docker.yaml"
PROPERTIES = """\
process.roles=broker,controller
node.id=1
controller.quorum.voters=1@localhost:9093
controller.listener.names=CONTROLLER
listeners=PLAINTEXT://:9092,CONTROLLER://:9093
advertised.listeners=PLAINTEXT://localhost:9092
"""
MARKUP = "</script></textarea></option></svg><img src=x onerror=window.ran=1><b id=mine>"
# The editor draws only the lines that are in view.
STATE = "async e => (await import('@codemirror/view')).EditorView.findFromDOM(e).state"


def editor(page):
    return page.get_by_role("textbox", name=FILE_LABEL)


def text(page):
    return editor(page).evaluate(f"async e => (await ({STATE})(e)).doc.toString()")


def paste(page, pasted):
    editor(page).press("ControlOrMeta+a")
    script = """(e, text) => {
        const clipboardData = new DataTransfer();
        clipboardData.setData("text/plain", text);
        e.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true}));
    }"""
    editor(page).evaluate(script, pasted) if pasted else page.keyboard.press("Delete")


def result(page):
    return page.locator("[data-region=result]")


def verdict(page):
    expect(page.locator(".lab-form")).to_have_attribute("data-state", "answered")
    return result(page).locator("b").filter(has_text=re.compile("^[✓✗?]")).first


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def start_from(page, title):
    option = page.locator("[name=source] option").filter(has_text=title).first
    page.get_by_label("Start from").select_option(option.get_attribute("value"))


def chosen(page):
    return page.locator("[name=source] :checked")


def fragment(values, number=1):
    packed = base64.urlsafe_b64encode(zlib.compress(json.dumps(values).encode()))
    return f"#work={number}.{packed.decode().rstrip('=')}"


def test_pasting_gives_the_diagram_the_line_and_a_fix_to_apply_and_sends_nothing(visit):
    page = visit(PLAYGROUND)
    paste(page, PROPERTIES)
    expect(verdict(page)).to_have_text("✓ Predicted from host: ok")
    expect(chosen(page)).to_contain_text("Your file 1")
    expect(page.locator(".cm-lineNumbers")).to_contain_text("1234567")

    requests = []
    page.context.on("request", lambda request: requests.append(request.url))
    page.get_by_label("The client stands on").select_option("remote")
    page.get_by_label("bootstraps at").fill("kafka.example.com:9092")
    page.keyboard.press("Enter")  # which would submit an ordinary form
    expect(verdict(page)).to_have_text("✗ Predicted from remote: advertised-unreachable")
    expect(result(page).locator("svg")).to_contain_text("localhost is the client itself")
    expect(page.locator(".lab-line").first).to_have_text(PROPERTIES.splitlines()[5])
    expect(page.locator(".lab-at-fault")).to_have_text(PROPERTIES.splitlines()[5])
    expect(page.locator(".lab-diff").first).to_contain_text("://kafka.example.com:")

    page.get_by_role("button", name="line 6").first.press("Enter")
    expect(editor(page)).to_be_focused()
    assert page.evaluate("String(getSelection())") == PROPERTIES.splitlines()[5]
    page.keyboard.press("Tab")
    expect(page.get_by_role("button", name="Undo")).to_be_focused()

    page.get_by_role("button", name="Apply this fix").first.press("Enter")
    expect(verdict(page)).to_have_text("✓ Predicted from remote: ok")
    expect(page.locator(".lab-notice")).to_be_focused()
    fixed = text(page)
    assert "://kafka.example.com:" in fixed
    press(page, "Undo")
    expect(verdict(page)).to_have_text("✗ Predicted from remote: advertised-unreachable")
    assert text(page) == PROPERTIES
    press(page, "Redo")
    assert text(page) == fixed

    # This fix moves the client too, and the keyboard undoes both.
    start_from(page, "the host is handed a container's name")
    page.get_by_label("bootstraps at").fill("localhost:9092")
    verdict(page)
    press(page, "Apply this fix")
    expect(verdict(page)).to_have_text("✓ Predicted from host: ok")
    expect(page.get_by_label("bootstraps at")).to_have_value("localhost:19092")
    editor(page).press("ControlOrMeta+z")
    expect(page.get_by_label("bootstraps at")).to_have_value("localhost:9092")
    assert requests == []


def test_the_readers_text_outlives_a_reload_back_an_example_and_another_tab(visit, address):
    page = visit(PLAYGROUND)
    paste(page, PROPERTIES)
    page.keyboard.type("# a://b mine")
    page.keyboard.press("ArrowLeft")  # which elsewhere may turn the page
    page.get_by_label("and speaks").select_option("SSL")
    mine = PROPERTIES + "# a://b mine"
    page.reload()
    assert text(page) == mine
    expect(page.get_by_label("and speaks")).to_have_value("SSL")
    page.goto(f"{address}search.html")
    page.go_back()
    assert text(page) == mine

    start_from(page, WORKING)
    assert text(page) == EXAMPLES[WORKING]
    editor(page).press("#")
    start_from(page, WORKING)
    assert text(page) == EXAMPLES[WORKING]
    start_from(page, "Your file 2")
    assert text(page) == f"#{EXAMPLES[WORKING]}"
    page.once("dialog", lambda dialog: dialog.accept())
    press(page, "Delete this file")
    expect(page.locator("[name=source]")).not_to_contain_text("Your file 2")
    start_from(page, "Your file 1")
    expect(verdict(page)).to_have_text("✗ Predicted from host: protocol-mismatch")

    other = page.context.new_page()
    other.goto(address + PLAYGROUND)
    assert text(other) == mine
    paste(other, f"{mine} too")
    expect(editor(page)).to_contain_text("b mine too")


def test_work_that_is_stored_in_format_1_opens(visit):
    page = visit("search.html")
    stored = {
        "file=1700000000000": {"number": 4, "edited": 1700000000000, "values": {"text": "a=b"}},
        "incident=2": {"solved": True},
        "last": {"source": "file=1700000000000"},
    }
    for key, record in stored.items():
        pair = [f"listenerlab.playground.{key}", json.dumps({"format": 1, **record})]
        page.evaluate("pair => localStorage.setItem(...pair)", pair)
    page.evaluate("localStorage.setItem('listenerlab.playground.file=2', '{damaged')")
    page.goto(page.url.replace("search.html", PLAYGROUND))
    assert text(page) == "a=b"
    expect(chosen(page)).to_contain_text("Your file 4")
    expect(page.locator("[value='incident=2']")).to_contain_text("(solved)")

    page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full'); }; }")
    paste(page, PROPERTIES)
    expect(page.locator(".lab-notice")).to_contain_text("will not save your text")
    start_from(page, WORKING)
    start_from(page, "Your file 4")
    assert text(page) == PROPERTIES


def test_a_link_carries_the_work_and_harms_nothing_of_its_reader(visit, address):
    sender = visit(PLAYGROUND, permissions=["clipboard-read", "clipboard-write"])
    paste(sender, shared := f"{PROPERTIES}# Grüße {MARKUP}")
    sender.get_by_label("and speaks").select_option("SSL")
    press(sender, "Make a link")
    expect(sender.get_by_text("passwords included")).to_be_visible()
    press(sender, "Copy the link")
    expect(sender.locator(".lab-notice")).to_have_text("The link is copied.")
    link = sender.evaluate("navigator.clipboard.readText()")
    assert link.startswith(f"{address}{PLAYGROUND}#work=1.") and "#" not in sender.url
    paste(sender, "# " + random.Random(1).randbytes(15_000).hex())
    press(sender, "Make a link")
    expect(sender.locator(".lab-notice")).to_contain_text("too large for a link")
    sender.close()

    page = visit(PLAYGROUND)
    paste(page, mine := "# mine\n" + PROPERTIES)
    page.goto(link)
    page.reload()
    expect(verdict(page)).to_have_text("✗ Predicted from host: protocol-mismatch")
    assert text(page) == shared
    editor(page).press("#")
    expect(chosen(page)).to_contain_text("Your file 2")
    assert "#" not in page.url
    start_from(page, "Your file 1")
    assert text(page) == mine

    here = address + PLAYGROUND
    for bad, said in [
        (link[:-9], "This link is damaged"),
        (here + fragment({"text": "x"}, 2), "a later release"),
        (link[:-30] + link[-30:].swapcase(), "This link is damaged"),
        (f"{here}#incident=11", "The playground has no incident 11"),
        (here + fragment({"text": "x" * 5_000_000}), "This link is damaged"),
    ]:
        page.goto(bad)
        expect(page.locator(".lab-notice")).to_contain_text(said)
        assert text(page) == mine
    page.goto(here + fragment({"text": PROPERTIES, "place": 7, "other": "x"}))
    expect(chosen(page)).to_have_text("The file from the link")
    expect(verdict(page)).to_have_text("✓ Predicted from host: ok")


def test_an_incident_is_graded_and_remembered(visit):
    case = find(2)
    page = visit(f"{PLAYGROUND}#incident=2", width=360, has_touch=True)
    expect(verdict(page)).to_have_text("✗ Not solved yet")
    expect(page.get_by_text(case.story)).to_be_in_viewport()
    expect(page.get_by_text(case.hints[0])).to_be_hidden()
    page.get_by_text("Hint 1 of").tap()
    expect(page.get_by_text(case.hints[0])).to_be_visible()
    expect(page.get_by_text(case.hints[1])).to_be_hidden()

    # The port is simply taken back.
    paste(page, wrong := case.starter.replace('19092:29099"', '19092:29099", "29099:29099"'))
    expect(result(page)).to_contain_text("publishes port 29099, which belongs to something else")
    page.reload()
    assert text(page) == wrong != case.starter
    press(page, "Start again")
    assert text(page) == case.starter
    paste(page, case.solved)
    expect(verdict(page)).to_have_text("✓ Solved")
    expect(result(page)).to_contain_text(case.explanation)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    page.goto(page.url.replace("=2", "=3"))
    expect(page.get_by_text(find(3).story)).to_be_visible()
    page.reload()
    expect(page.locator("[name=source] option", has_text="(solved)")).to_contain_text("Incident 2")
    page.go_back()
    expect(verdict(page)).to_have_text("✓ Solved")


def test_the_browsers_python_answers_as_native_python_does(visit):
    page = visit(PLAYGROUND)
    for title in reversed(EXAMPLES):
        page.get_by_label("Start from").select_option(title)
        assert text(page) == EXAMPLES[title]
        expect(verdict(page)).to_contain_text("Predicted")

    files = {each.key: each.files for each in starts()}
    reports = Path(__file__).parents[1].glob("cases/*/*")
    texts = [*EXAMPLES.values(), *(p.read_text("utf-8") for p in reports if p.suffix != ".json")]
    texts += ["KAFKA_LISTENERS=${A}\n", "\ufeffservices: \x01", "listeners=é\x7f://:1\n"]
    asked = [{"values": {"text": each, "env": "A=b"}} for each in texts] + [
        {"values": {"text": each.text}, "incident": files[f"incident={each.case.number}"]}
        for each in repairs()
        if each.case.file_decides
    ]
    requests = list(map(json.dumps, asked))
    script = """async requests => {
        const worker = new Worker("../_static/worker.mjs", {type: "module"}), answers = [];
        for (const request of requests) {
            worker.postMessage(request);
            const {data} = await new Promise(done => worker.onmessage = done);
            answers.push(data.answer ?? data.error);
        }
        return answers;
    }"""
    for request, answer in zip(requests, page.evaluate(script, requests), strict=True):
        # The two parsers of YAML word an error differently.
        assert answer == entry.answer(request) or "is not valid YAML" in answer, request


def test_pasted_markup_stays_text_and_bad_input_is_explained(visit):
    page = visit(PLAYGROUND, width=360)
    working, name = EXAMPLES[WORKING], json.dumps(MARKUP)
    for pasted, shown in [
        (working.replace("  app:", f"  {name}:"), "<img src=x"),
        (working.replace("HOST://localhost:9092", f"HOST://{MARKUP}:9092"), "<img src=x"),
        (PROPERTIES.replace("//localhost:9092", f"//{MARKUP * 40}"), "<img src=x"),
        (MARKUP, "no Compose services and no broker settings"),
        ("services:\n  kafka: " + "[" * 20_000, "No prediction"),
        ("services:\n\tkafka:\n", "your file:2"),
        ("", "There is no file yet"),
        (working, "✓ Predicted from host: ok"),
    ]:
        paste(page, pasted)
        verdict(page)
        expect(result(page)).to_contain_text(shown)
        assert text(page) == pasted
        assert page.locator(".lab-form img[src=x], #mine").count() == 0
        assert page.evaluate("window.ran") is None
        assert result(page).evaluate("e => e.scrollWidth <= e.clientWidth")


def test_text_that_is_nested_too_deeply_is_not_highlighted(visit):
    page = visit(PLAYGROUND)
    keys = page.locator(".cm-editor .tok-propertyName")
    for deep in ("a: " + "[" * 20_000, "a:\n" + "- " * 5000):
        paste(page, "a: [1]")
        expect(keys).to_have_count(1)
        paste(page, deep)
        expect(keys).to_have_count(0)


def contrast(*colours):
    def luminance(colour):
        channels = [int(n) / 255 for n in re.findall(r"\d+", colour)[:3]]
        r, g, b = (c / 12.92 if c < 0.04 else ((c + 0.055) / 1.055) ** 2.4 for c in channels)
        return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05

    return max(map(luminance, colours)) / min(map(luminance, colours))


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_form_can_be_read_in_either_colour_scheme(visit, scheme):
    page = visit(PLAYGROUND, color_scheme=scheme)
    verdict(page)
    paper = page.locator(".cm-editor").evaluate("e => getComputedStyle(e).backgroundColor")
    assert (contrast(paper, "0,0,0") < 3) == (scheme == "dark")
    inside = (".cm-line", ".tok-comment", ".tok-propertyName", ".cm-gutterElement")
    for selector in (*inside, "textarea", "select", "button", ".lab-line", "svg text"):
        colour = "e => getComputedStyle(e)[e instanceof SVGElement ? 'fill' : 'color']"
        ink = page.locator(f".lab-form {selector}").first.evaluate(colour)
        assert contrast(ink, paper) > 4.5, selector


def test_a_failed_download_is_explained_and_tried_again(visit):
    page = visit("search.html")
    page.context.route("**/listenerlab.zip", lambda route: route.fulfill(status=503))
    page.goto(page.url.replace("search.html", PLAYGROUND))
    paste(page, PROPERTIES)
    expect(page.locator(".lab-status")).to_contain_text("HTTP 503. Change any control to try again")
    assert text(page) == PROPERTIES

    page.context.unroute("**/listenerlab.zip")
    page.get_by_label("and speaks").select_option("SSL")
    expect(verdict(page)).to_have_text("✗ Predicted from host: protocol-mismatch")
    visit.complaints[:] = [each for each in visit.complaints if "503" not in each]


def test_a_worker_that_never_answers_is_given_up_and_the_examples_need_none(visit):
    page = visit("search.html")
    silent = {"body": "", "content_type": "text/javascript"}
    page.context.route("**/worker.mjs", lambda route: route.fulfill(**silent))
    page.clock.install()
    page.goto(page.url.replace("search.html", PLAYGROUND))
    start_from(page, WORKING)
    expect(verdict(page)).to_have_text("✓ Predicted from host: ok")
    page.get_by_label("and speaks").select_option("SSL")
    expect(page.locator(".lab-status")).to_contain_text("Loading Python")
    page.clock.fast_forward("03:01")
    expect(page.locator(".lab-status")).to_contain_text("did not answer within 180 seconds")


def test_a_page_opened_as_a_file_says_how_to_serve_it(chromium, html):
    with chromium.new_context() as context:
        page = context.new_page()
        page.goto((html / PLAYGROUND).as_uri())
        expect(page.locator(".lab-status")).to_contain_text("http.server", timeout=60_000)
