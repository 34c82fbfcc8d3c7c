"""These tests build the real site from the executed chapters, and read it in Chromium."""

import os
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from listenerlab.book import site
from site_server import served


@pytest.fixture(scope="session")
def html():
    """The built site. LISTENERLAB_SITE names one to test in place of building it."""
    ready = os.environ.get("LISTENERLAB_SITE")
    return Path(ready).resolve() if ready else site.build()


@pytest.fixture(scope="session")
def address(html):
    with served(html) as url:
        yield url


@pytest.fixture
def visit(chromium, address):
    """Opens a page. The test then fails on any outside request, failed request or console error."""
    contexts, complaints = [], []

    def refuse(route):
        complaints.append(f"outside request: {route.request.url}")
        route.abort()

    def on_response(response):
        if response.status >= 400:
            complaints.append(f"{response.status}: {response.url}")

    def open_page(path, *, width=1280, height=800, **options):
        context = chromium.new_context(viewport={"width": width, "height": height}, **options)
        contexts.append(context)
        context.set_default_timeout(60_000)
        context.route(re.compile(f"^(?!{re.escape(address)})"), refuse)
        context.on("response", on_response)
        context.on("console", lambda m: m.type == "error" and complaints.append(m.text))
        context.on("weberror", lambda error: complaints.append(str(error.error)))
        page = context.new_page()
        page.goto(address + path)
        return page

    open_page.complaints = complaints
    expect.set_options(timeout=60_000)
    yield open_page
    expect.set_options(timeout=None)
    for context in contexts:
        context.close()
    assert complaints == []
