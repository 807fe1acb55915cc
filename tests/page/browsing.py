"""Gestures for the browser tests. They click once, press keys and really paste."""

from benchmarks.browser import press, upload

PAYLOAD = '<img src=x onerror="window.ran=1"><i>i</i> **b** [l](x) ${window.ran=1} {{7}} $$x$$'
PHONE = {"width": 390, "height": 760}


def field(page, label):
    return page.get_by_label(label, exact=True)


def tab(page, name):
    page.get_by_role("tab", name=name).click()
    return page


def type_over(box, text):
    box.click()
    box.page.keyboard.press("Control+A")
    box.page.keyboard.type(text) if text else box.page.keyboard.press("Delete")


def paste_over(box, text):
    box.page.evaluate("text => navigator.clipboard.writeText(text)", text)
    box.click()
    box.page.keyboard.press("Control+A")
    box.page.keyboard.press("Control+V")


def score_upload(page, *paths):
    upload(page, "runs", *paths)
    press(page, "Score")


def pick_row(page, text):
    page.locator("#rows button", has_text=text).last.click()


def download(page, what):
    with page.expect_download() as started:
        page.get_by_role("button", name=f"Download {what}").click()
    return started.value.path().read_bytes().decode()
