"""How soon the site's controls answer. It measures the site that `./run site` last built."""

import statistics
import subprocess

from harness import Figure, seconds
from playwright.sync_api import sync_playwright

from listenerlab.book import browser, site
from listenerlab.stack.paths import ROOT
from listenerlab.views.site import entry
from quiet_browser import FLAGS
from site_server import served

# From the input event to the frame that follows the answer, for each option in turn.
TOGGLE = """async (select, rounds) => {
    const form = select.form, times = [], requests = [];
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (text) { requests.push(text); post.call(this, text); };
    for (let round = 0; round < rounds; round++) {
        const started = performance.now();
        select.selectedIndex = (select.selectedIndex + 1) % select.length;
        await new Promise((done, fail) => {
            new MutationObserver((_, observer) => {
                if (form.dataset.state == "failed") fail(new Error("The model gave no answer."));
                if (form.dataset.state == "answered") done(observer.disconnect());
            }).observe(form, {attributeFilter: ["data-state"]});
            select.dispatchEvent(new Event("input", {bubbles: true}));
        });
        await new Promise(done => requestAnimationFrame(() => setTimeout(done)));
        times.push(performance.now() - started);
    }
    Worker.prototype.postMessage = post;
    return {times, requests: requests.filter(Boolean)};
}"""
CONTROLS = [
    ("a chapter's widget", "02-four-settings", "BOB advertises"),
    ("the playground's place", "playground", "The client stands on"),
    ("the playground's presets", "playground", "Start from"),
]


def built_site():
    if not site.HTML.exists():
        subprocess.run([ROOT / "run", "site"], check=True, timeout=3600)
    return site.HTML


def run():
    html = built_site()
    with served(html) as address, sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=browser.require(), args=FLAGS)
        loads = []
        for what, name, label in CONTROLS:
            page = chromium.new_page()  # with an empty cache
            page.goto(f"{address}book/{name}.html")
            control = page.get_by_label(label, exact=True)
            loads += control.evaluate(TOGGLE, 1)["times"]
            measured = control.evaluate(TOGGLE, 60)
            page.close()
            times = measured["times"]
            native = [1000 * seconds(lambda r=r: entry.answer(r)) for r in measured["requests"]]
            yield Figure(
                f"Toggling {what}, median",
                statistics.median(times),
                "ms",
                statistics.median(native),
                "the same answers in native Python, not drawn",
            )
            slow = statistics.quantiles(times, n=20)[-1]
            yield Figure(f"Toggling {what}, 95th percentile", slow, "ms", at_most=100)
        yield Figure("The first answer, over loopback", statistics.median(loads) / 1000, "s")
    size = sum(path.stat().st_size for path in (html / "_static" / "python").iterdir())
    yield Figure("What that downloads, before HTTP compression", size / 1e6, "MB")
