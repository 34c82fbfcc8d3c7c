"""`check`, `doctor` and the site's controls, beside the same work by the last release."""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from bench_first_start import RELEASE, released
from bench_site import CONTROLS, TOGGLE, built_site
from harness import Figure, medians, seconds
from playwright.sync_api import sync_playwright

from listenerlab import Stack
from listenerlab.book import browser
from listenerlab.stack.paths import COMPOSE, ROOT
from quiet_browser import FLAGS
from site_server import served

FAULTY = ROOT / "tests/cases/bitnami-published-port-not-advertised"
COMMANDS = [
    ("check on a sound file", ["check", COMPOSE / "three-listeners.yaml"], 0),
    ("check on a file with a fault and a fix", ["check", FAULTY], 1),
    ("doctor on one broker", ["doctor", "localhost:9092"], 0),
]
BUNDLE = "import sys; from listenerlab.book import bundle; bundle.write_archive(sys.argv[1])"


def python(clone, *arguments, status=0):
    # An installed package has its bytecode, whatever this shell says about writing it.
    variables = {**os.environ, "PYTHONPATH": str(clone / "labs"), "PYTHONDONTWRITEBYTECODE": ""}
    command = [sys.executable, *arguments]
    done = subprocess.run(command, env=variables, capture_output=True, timeout=60)
    assert done.returncode == status, done.stderr


def timed(clone, arguments, status):
    return 1000 * seconds(lambda: python(clone, "-m", "listenerlab", *arguments, status=status))


def toggled(chromium, address, name, label):
    page = chromium.new_page()
    page.goto(f"{address}book/{name}.html")
    control = page.get_by_label(label, exact=True)
    control.evaluate(TOGGLE, 1)  # The first answer loads Python.
    times = control.evaluate(TOGGLE, 60)["times"]
    page.close()
    return statistics.median(times)


def figure(work, measure, ours, theirs, rounds):
    now, then = medians(partial(measure, ours), partial(measure, theirs), rounds=rounds)
    return Figure(work, now, "ms", then, f"at {RELEASE}", at_most=1)


def run():
    with tempfile.TemporaryDirectory() as scratch:
        release, its_site = Path(scratch, "release"), Path(scratch, "site")
        released(release)
        with Stack("three-listeners"):
            for work, arguments, status in COMMANDS:
                measure = partial(timed, arguments=arguments, status=status)
                yield figure(work, measure, ROOT, release, 101)

        # The same pages, with the release's Python behind them.
        shutil.copytree(built_site(), its_site)
        python(release, "-c", BUNDLE, its_site / "_static/python/listenerlab.zip")
        with served(built_site()) as ours, served(its_site) as theirs, sync_playwright() as driver:
            chromium = driver.chromium.launch(executable_path=browser.require(), args=FLAGS)
            for what, name, label in CONTROLS:
                measure = partial(toggled, chromium, name=name, label=label)
                yield figure(f"Toggling {what}", measure, ours, theirs, 5)
