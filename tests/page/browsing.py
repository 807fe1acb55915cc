"""Gestures for the browser tests. They click once, press keys and really paste."""

from playwright.sync_api import expect

from benchmarks.browser import press, upload

PAYLOAD = '<img src=x onerror="window.ran=1"><i>i</i> **b** [l](x) ${window.ran=1} {{7}} $$x$$'
PHONE = {"width": 390, "height": 760}
SIZES = [{"width": 1280, "height": 720}, PHONE]


def field(page, label):
    return page.get_by_label(label, exact=True)


def tab(page, name):
    page.get_by_role("tab", name=name).click()
    return page


def type_over(box, text):
    box.click()
    box.page.keyboard.press("Control+A")
    box.page.keyboard.type(text) if text else box.page.keyboard.press("Delete")


_ON_COPY = """text => document.addEventListener("copy", (event) => {
  event.clipboardData.setData("text/plain", text);
  event.preventDefault();
}, { once: true })"""


def paste_over(box, text):
    """Through the browser's own clipboard, by its own keys."""
    box.click()
    box.evaluate(f"(_, text) => ({_ON_COPY})(text)", text)
    box.page.keyboard.press("Control+C")
    box.page.keyboard.press("Control+A")
    box.page.keyboard.press("Control+V")


def score_upload(page, *paths):
    upload(page, "runs", *paths)
    press(page, "Score")


def pick_row(page, text):
    page.locator("#rows button", has_text=text).last.click()
    expect(page.locator("#details .response")).to_contain_text(text)


def download(page, what):
    with page.expect_download() as started:
        page.get_by_role("button", name=f"Download {what}").click()
    return started.value.path().read_bytes().decode("utf-8-sig")


def headline(page):
    return page.locator("#report .headline").first
