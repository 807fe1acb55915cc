import csv
import json
import os
import re

import pytest
from helpers import write_lines, write_run
from playwright.sync_api import expect, sync_playwright

from benchmarks.browser import CHROMIUM, press, start_chromium, upload
from tram_eval import compare, score

expect.set_options(timeout=30_000)
PAYLOAD = '<img src=x onerror="window.ran=1"><i>i</i> **b** [l](x) ${window.ran=1} {{7}} $$x$$'


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        (pytest.fail if os.environ.get("TRAM_REQUIRE_BROWSER") else pytest.skip)(
            "chromium is not on PATH"
        )
    with sync_playwright() as playwright:
        yield start_chromium(playwright)


@pytest.fixture
def page(browser, served):
    context, outside = browser.new_context(), []

    def block(route):
        outside.append(route.request.url)
        route.abort()

    context.route(re.compile(r"^https?://(?!127\.0\.0\.1:)"), block)
    page = context.new_page()
    page.goto(served.local_url)
    yield page
    context.close()
    assert outside == []


@pytest.fixture
def files(page):
    page.get_by_role("tab", name="Score a file").click()
    return page


def score_upload(page, path):
    upload(page, "first", path)
    press(page, "Score")


def pick_row(page, text):
    page.locator("#rows").get_by_text(text).last.click()


def download(page, what):
    with page.expect_download() as started:
        page.get_by_text(f"Download the {what}").click()
    return started.value.path().read_text(encoding="utf-8")


def test_the_widget(page):
    expect(page.get_by_role("heading", name="Citation")).to_be_visible()
    press(page, "Compute")
    expect(page.locator("#result")).to_contain_text("0.6666666666666666")
    expect(page.locator("#verdicts tr").last).to_have_text("2CDwrong")

    def type_into(row, column, text):
        cell = page.locator(f'#table [data-row="{row}"][data-col="{column}"]').last
        cell.dblclick()
        cell.locator("textarea").fill(text)  # No Enter: a visitor may go straight to Compute.

    press(page, "Add a row")
    type_into(3, 1, "<i>7</i>")
    press(page, "Compute")
    expect(page.locator("#verdicts")).to_contain_text(
        "Row 3 (counting from 0): The reference '<i>7"
    )
    expect(page.locator("#result")).not_to_contain_text("0.66")
    type_into(3, 1, "A")
    page.get_by_role("radio", name="robust").check()
    press(page, "Compute")
    expect(page.locator("#result")).to_contain_text("0.5")
    expect(page.locator("#verdicts tr").last).to_have_text("3–Aunanswered")


def test_explaining(page):
    page.get_by_role("tab", name="Explain a response").click()
    for example, letters in {
        "Run-on": ["D", "A", "A"],
        "Think block": ["B", "A", "A"],
        "Refusal": ["No answer", "No answer", "A"],
        "Self-correction": ["C", "B", "B"],
    }.items():
        press(page, example)
        expect(page.locator("#readings .letter")).to_have_text(letters)
    page.get_by_role("textbox", name="Response").fill(f"😀 {PAYLOAD}\nAnswer: D")
    press(page, "Explain")
    expect(page.locator("#readings .robust mark")).to_have_text("Answer: D")
    expect(page.locator("#readings .robust")).to_contain_text(PAYLOAD)
    assert page.evaluate("window.ran") is None


def test_the_example_is_compared_and_downloaded(files, root):
    press(files, "Load an example")
    expect(files.locator("#comparison")).to_contain_text("+41.7")
    expect(files.locator("#report .headline")).to_contain_text("3 of 10 tasks: 83.3%")
    expect(files.locator("#report .bar .chance")).to_have_count(4)
    expect(files.locator("#report")).to_contain_text("Share chosen")
    expected = compare(sorted(root.glob("examples/*.jsonl"))).to_dict()
    assert json.loads(download(files, "report")) == expected
    assert len(list(csv.DictReader(download(files, "rows").splitlines(keepends=True)))) == 24
    files.get_by_role("radio", name="second run").check()
    expect(files.locator("#report .headline")).to_contain_text("41.7%")
    files.set_viewport_size({"width": 390, "height": 800})
    expect(files.locator("#report .bar").first).to_be_visible()
    files.wait_for_function("document.documentElement.scrollWidth <= 390")


def test_paging_filtering_and_picking(files, tmp_path):
    responses = [f"Take {n}. Answer: {'AB'[n % 2]}" for n in range(40)] + ["Hm.", "I pick A."]
    score_upload(files, write_run(tmp_path / "run.jsonl", responses))
    position = files.locator("#position")
    expect(position).to_have_text("1–15 of 42")
    for name, shown in (("unanswered", "1–1 of 1"), ("wrong", "1–15 of 20")):
        files.get_by_role("radio", name=name).check()
        expect(position).to_have_text(shown)
    press(files, "Next")
    expect(position).to_have_text("16–20 of 20")
    pick_row(files, "Take 33.")
    expect(files.locator("#details")).to_contain_text("Row 34: wrong")
    expect(files.locator("#details .robust mark")).to_have_text("Answer: B")
    press(files, "Previous")
    expect(position).to_have_text("1–15 of 20")
    files.get_by_role("radio", name="extractors disagree").check()
    expect(position).to_have_text("1–1 of 1")
    expect(files.locator("#rows")).to_contain_text("I pick A.")


def test_a_bad_file_and_then_a_choice_of_columns(files, tmp_path):
    press(files, "Score")
    expect(files.locator("#status")).to_contain_text("Upload a run first")
    (tmp_path / "bad.csv").write_text("response,answer\nA,A\nB,?\n")
    score_upload(files, tmp_path / "bad.csv")
    expect(files.locator("#status")).to_contain_text("bad.csv, line 3: the reference '?' is not")
    files.get_by_label("Skip invalid records").check()
    press(files, "Score")
    expect(files.locator("#report")).to_contain_text("Invalid records skipped: 1")

    (tmp_path / "two.csv").write_text("response,output,answer,label\nA,B,A,B\nA,B,A,C\n")
    score_upload(files, tmp_path / "two.csv")
    expect(files.locator("#report")).to_be_hidden()
    files.get_by_role("radio", name="output").click()
    files.get_by_role("radio", name="label").click()
    expect(files.locator("#report .headline")).to_contain_text("50.0%")
    expect(files.locator("#report")).to_contain_text("response = output; reference = label")


def test_a_references_file(files, tmp_path):
    upload(files, "references", write_lines(tmp_path / "key.jsonl", [{"id": 1, "answer": "B"}]))
    score_upload(files, write_lines(tmp_path / "run.jsonl", [{"id": 1, "response": "B\ud800"}]))
    expect(files.locator("#report .headline")).to_contain_text("100.0%")


def test_text_stays_text(files, tmp_path):
    columns = {"id": [PAYLOAD, 2], "task": [PAYLOAD, "x"], "options": [[PAYLOAD, "y"]] * 2}
    path = write_run(tmp_path / "<img src=x onerror=ran=1>**b**.jsonl", [PAYLOAD, "B"], **columns)
    upload(files, "second", path)
    score_upload(files, path)
    for part in ("#comparison", "#report", "#rows"):
        expect(files.locator(part)).to_contain_text(PAYLOAD)
    pick_row(files, "onerror")
    expect(files.locator("#details .robust")).to_contain_text(PAYLOAD)
    assert files.locator("#explorer").locator("img, i, strong, .katex, a[href=x]").count() == 0
    score_upload(files, write_lines(tmp_path / "columns.jsonl", [{PAYLOAD: 1}]))
    expect(files.locator("#column")).to_contain_text(PAYLOAD)
    assert files.evaluate("window.ran") is None


def test_the_real_runs(files, shared):
    [llama] = shared.glob("runs/*Llama*")
    score_upload(files, llama)
    expect(files.locator("#report .headline")).to_contain_text(f"{score(llama).accuracy:.1%}")
    expect(files.locator("#position")).to_have_text("1–15 of 12,032")
    first, second = sorted(shared.glob("runs/tram_*"))
    upload(files, "second", second)
    score_upload(files, first)
    expect(files.locator("#comparison")).to_contain_text("on the 64 questions")
    files.get_by_role("radio", name="second run").check()
    files.get_by_role("radio", name="unanswered").check()
    pick_row(files, "The final answer is (X)")
    expect(files.locator("#details .robust")).to_contain_text("No answer")
