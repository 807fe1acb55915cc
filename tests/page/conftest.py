import os
import re

import pytest
from browsing import SIZES, field, tab
from playwright.sync_api import expect, sync_playwright

from benchmarks.browser import CHROMIUM, start_chromium

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def served():
    """The page, on loopback."""
    from tram_eval.page import build

    page = build()
    page.launch(prevent_thread_lock=True, quiet=True)
    yield page
    page.close()


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        (pytest.fail if os.environ.get("TRAM_REQUIRE_BROWSER") else pytest.skip)(
            "chromium is not on PATH"
        )
    with sync_playwright() as playwright:
        if firefox := os.environ.get("TRAM_FIREFOX"):
            yield playwright.firefox.launch(channel="moz-firefox", executable_path=firefox)
        else:
            yield start_chromium(playwright)


@pytest.fixture
def visit(browser):
    """Open an address. No page may reach outside this machine, or throw."""
    contexts, faults = [], []

    def block(route):
        faults.append(route.request.url)
        route.abort()

    def open_page(address, frame=None, **device):
        contexts.append(browser.new_context(**device))
        contexts[-1].route(re.compile(r"^https?://(?!127\.0\.0\.1:)"), block)
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.goto(address)
        field(page.frame_locator(frame) if frame else page, "Response 1").wait_for()
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def page(visit, served):
    return visit(served.local_url)


@pytest.fixture(params=SIZES, ids=["desktop", "phone"])
def sized(request, visit, served):
    """The page, at each size of screen."""
    return visit(served.local_url, viewport=request.param)


@pytest.fixture
def files(page):
    return tab(page, "Score a file")
