import os
from pathlib import Path

import pytest
from hypothesis import settings

from listenerlab.book.lanes import SHARED_ENGINE
from quiet_browser import FLAGS

# Seeded and untimed: a property test gives the same answer on a busy machine.
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# The long files go first, so that the two workers end together. The site is made of the notebooks'
# outputs, and what stands between them outlasts the last notebook by many minutes.
ORDER = (
    "build",
    "jupyterlab",
    "workshop",
    "databases",
    "platforms",
    "agreement",
    "stack",
    "book",
    "site",
    "spark",
    "views",
    "cli",
)


def part(item):
    """The test's folder under tests/. A notebook's is "build"."""
    here = Path(__file__).parent
    return item.path.relative_to(here).parts[0] if item.path.is_relative_to(here) else "build"


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Sorts the tests, and says which must share a worker. See listenerlab/book/lanes.py."""
    items.sort(key=lambda item: (*ORDER, part(item)).index(part(item)))
    for item in items:
        if "chromium" in getattr(item, "fixturenames", ()) or part(item) == "site":
            item.add_marker("browser")
        in_the_lab = part(item) in ("build", "site") or item.get_closest_marker("lab")
        if in_the_lab and os.environ.get(SHARED_ENGINE):
            group = "lab"
        else:  # A file's tests share its stack, and the site's tests share one build.
            group = "site" if part(item) == "site" else f"{part(item)}-{item.path.stem}"
        item.add_marker(pytest.mark.xdist_group(group))


@pytest.fixture(scope="module")
def chromium():
    """A headless browser that keeps to the pages it is given."""
    from playwright.sync_api import sync_playwright

    from listenerlab.book import browser

    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=browser.require(), args=FLAGS)
        yield launched
        launched.close()
