"""Time a run in Chromium, from upload to report and then a correction, beside `score`."""

import argparse
import itertools
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import Page, sync_playwright

from benchmarks.browser import press, start_chromium, upload
from benchmarks.common import best_times, load_responses
from tram_eval.page import build

_SMALL = 100
_CORRECTIONS = 7


def time_scoring(page: Page, runs: list[Path]) -> float:
    page.get_by_role("tab", name="Score a file").click()
    page.get_by_role("button", name="Load an example").wait_for()
    start = time.perf_counter()
    upload(page, "runs", *runs)
    press(page, "Score")
    page.locator("#report .headline").wait_for()
    return time.perf_counter() - start


def time_correction(page: Page, row: int) -> float:
    """From the click until the report counts it."""
    page.locator("#rows button").nth(row).click()
    page.locator("#details .title", has_text=f"Row {row + 1}:").wait_for()
    (button := page.get_by_role("button", name="No answer")).hover()
    start = time.perf_counter()
    button.dispatch_event("click")
    counted = f"document.querySelector('#report').textContent.includes('corrected:{row + 1}')"
    page.wait_for_function(counted)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", nargs="?", type=Path, help="default: made-up responses")
    parser.add_argument("--rows", type=int, default=500_000, help="the run is repeated up to this")
    parser.add_argument("--runs", type=int, default=1, help="how many such runs to compare")
    given = parser.parse_args()
    records, served = load_responses(given.run), build()
    served.launch(prevent_thread_lock=True, quiet=True)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser, corrections = start_chromium(playwright), []
        for size in (_SMALL, given.rows):
            runs = [Path(folder, f"{size}_{number}.jsonl") for number in range(given.runs)]
            for run in runs:
                with run.open("w") as file:
                    for number, record in zip(range(size), itertools.cycle(records)):
                        print(json.dumps(record | {"id": number}), file=file)
            (page := browser.new_page()).set_default_timeout(3_600_000)
            page.goto(str(served.local_url))
            scoring = time_scoring(page, runs)
            corrections.append(median(time_correction(page, row) for row in range(_CORRECTIONS)))
            page.close()
        command = [sys.executable, "-m", "tram_eval", "compare" if runs[1:] else "score", *runs]
        [plain] = best_times(
            {"": lambda: subprocess.run(command, check=True, capture_output=True)}, 1
        ).values()
    served.close()
    small, large = corrections
    print(f"command line {plain:7.2f} s")
    print(f"page         {scoring:7.2f} s  {scoring / plain:.2f}x the time")
    print(f"a correction {large:7.2f} s  {large / small:.2f}x that in a run of {_SMALL} rows")


if __name__ == "__main__":
    main()
