"""The page as it is hosted: behind a proxy, with files that expire, and in a frame."""

import os
import re
import subprocess
import sys
from contextlib import suppress

import httpx
import pytest
from browsing import SIZES, download, field, paste_over, tab
from helpers import on_loopback
from playwright.sync_api import expect

from benchmarks.browser import press


@pytest.fixture
def proxied(root, tmp_path):
    env = {"GRADIO_ROOT_PATH": "/tram", "TRAM_KEPT_MINUTES": "0.15", "TMPDIR": str(tmp_path)}
    command = [sys.executable, "-u", "app.py"]
    with subprocess.Popen(
        command, cwd=root, env=os.environ | env, stdout=subprocess.PIPE
    ) as server:
        [address] = re.findall(r"http://[\d.:]+", server.stdout.readline().decode())

        def forward(handler):
            if not handler.path.startswith("/tram/"):
                return handler.send_error(404)
            body = handler.rfile.read(int(handler.headers["Content-Length"] or 0))
            headers = {**handler.headers, "X-Forwarded-Host": handler.headers["Host"]}
            url = address + handler.path.removeprefix("/tram")
            request = httpx.stream(
                handler.command, url, headers=headers, content=body, timeout=None
            )
            with suppress(OSError, httpx.HTTPError), request as reply:
                handler.send_response(reply.status_code)
                for name, value in reply.headers.items():
                    if name != "transfer-encoding":
                        handler.send_header(name, value)
                handler.end_headers()
                for block in reply.iter_raw():
                    handler.wfile.write(block)

        try:
            with on_loopback(forward) as outside:
                yield f"{outside}/tram/"
        finally:
            server.terminate()


@pytest.mark.parametrize("viewport", SIZES, ids=["desktop", "phone"])
def test_scoring_downloading_and_expiry(proxied, visit, tmp_path, root, viewport):
    page = visit(proxied, viewport=viewport)
    press(page, "Compute")
    expect(page.locator("#widget-result")).to_contain_text("66.7%")
    press(tab(page, "Score a file"), "Load an example")
    assert "model_a" in download(page, "this report")
    for _ in range(120):
        if not (kept := list(tmp_path.glob("tram-accuracy-*/*/*"))):
            break
        page.wait_for_timeout(500)
    assert kept == []
    page.get_by_role("button", name="Download these rows").click()
    expect(page.get_by_text("these have expired")).to_be_visible()
    press(page, "Score")
    expect(page.locator("#status")).to_contain_text("Upload them again")

    with page.expect_file_chooser() as chooser:
        page.locator("#runs").get_by_role("button", name="Add files").first.click()
    chooser.value.set_files(root / "examples/model_a.jsonl")
    expect(page.locator("#runs a[download]")).to_have_count(1)
    expect(page.get_by_text("these have expired")).to_have_count(0)
    press(page, "Score")
    expect(page.locator("#status")).to_contain_text("Scored 12 responses")


def test_in_a_frame_from_another_port(served, visit):
    def outer(handler):
        handler.send_response(200)
        handler.send_header("Content-Type", "text/html")
        handler.end_headers()
        rights = "allow-scripts allow-same-origin allow-forms allow-downloads"
        frame = f'<iframe src="{served.local_url}" sandbox="{rights}" width="1200" height="680">'
        handler.wfile.write(f"{frame}</iframe>".encode())

    with on_loopback(outer) as address:
        page = visit(address, frame="iframe")
        inside = page.frame_locator("iframe")
        paste_over(field(inside, "Response 1"), "The final answer is (D).\tD\nHm.\tA\n")
        press(inside, "Compute")
        expect(inside.locator("#widget-result .headline")).to_have_text("Accuracy: 50.0%")
        page.reload()
        expect(field(inside, "Response 2")).to_have_value("Hm.")
        press(tab(inside, "Score a file"), "Load an example")
        press(inside, "Review the doubtful and unanswered rows (3 of 3 left)")
        expect(inside.locator(".walk .response")).to_be_visible()
        page.keyboard.press("-")
        expect(inside.locator(".walk [role=status]")).to_have_text("a. Row 2 of 3: 2 left")
        with page.expect_download() as started:
            inside.get_by_role("button", name="Download the review").click()
        assert started.value.suggested_filename == "review.csv"
