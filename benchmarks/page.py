"""Time a run from upload to report in Chromium, beside `tram-accuracy score` on the same file."""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.browser import press, start_chromium, upload
from benchmarks.common import best_times, load_responses
from tram_eval.page import launch


def time_page(run: Path) -> float:
    served, times = launch(prevent_thread_lock=True, quiet=True), []
    with sync_playwright() as playwright:
        browser = start_chromium(playwright)
        for _ in range(3):
            page = browser.new_page()
            page.goto(str(served.local_url))
            page.get_by_role("tab", name="Score a file").click()
            page.get_by_role("button", name="Load an example").wait_for()
            start = time.perf_counter()
            upload(page, "runs", run)
            press(page, "Score")
            page.locator("#report .headline").wait_for(timeout=600_000)
            times.append(time.perf_counter() - start)
            page.close()
    served.close()
    return min(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", nargs="?", type=Path, help="default: 12,032 made-up responses")
    run = parser.parse_args().run
    with tempfile.TemporaryDirectory() as folder:
        if run is None:
            run = Path(folder, "run.jsonl")
            run.write_text("\n".join(map(json.dumps, load_responses(None)[:12_032])))
        command = [sys.executable, "-m", "tram_eval", "score", str(run)]
        times = best_times(
            {"cli": lambda: subprocess.run(command, check=True, capture_output=True)}
        )
        seconds = time_page(run)
    print(f"command line {times['cli']:6.2f} s")
    print(f"page         {seconds:6.2f} s  {seconds / times['cli']:.2f}x the time")


if __name__ == "__main__":
    main()
