"""Drive the page in Chromium, for its benchmark and its tests."""

import shutil
from pathlib import Path

from playwright.sync_api import Browser, Page, Playwright

CHROMIUM = shutil.which("chromium")


def start_chromium(playwright: Playwright) -> Browser:
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    return playwright.chromium.launch(executable_path=CHROMIUM, args=quiet)


def upload(page: Page, box: str, *paths: Path) -> None:
    """Put files in the box "runs", "references" or "corrections", in place of any there."""
    if (clear := page.locator(f"#{box}").get_by_label("Clear")).count():
        clear.click()
    page.locator(f"#{box} input[type=file]").first.set_input_files(paths)
    page.locator(f"#{box} a[download]").first.wait_for()


def press(page: Page, name: str) -> None:
    page.get_by_role("button", name=name, exact=True).click()
