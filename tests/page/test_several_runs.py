"""Comparisons in a browser, at both sizes. Their figures are the command line's."""

import json

import pytest
from browsing import download, field, headline, pick_row, score_upload, tab
from helpers import says, write_run
from playwright.sync_api import expect

from benchmarks.browser import press, upload
from tram_eval import compare, diagnose
from tram_eval.reports.layout.leaderboard import lay_out
from tram_eval.reports.render.text import to_html


@pytest.fixture
def files(sized):
    return tab(sized, "Score a file")


@pytest.fixture
def three(tmp_path):
    """All three choose B on the first two questions, whose key is A."""
    letters = {"x": "BBAAAC", "y": "BBAACC", "z": "BBACAA"}
    return [write_run(tmp_path / f"{name}.jsonl", says(each)) for name, each in letters.items()]


def assert_shows(page, place, result):
    """Each line and each row of a table that the command line would print."""
    shown = "".join(page.locator(place).text_content().split())
    parts = page.evaluate(
        """html => [...new DOMParser().parseFromString(html, "text/html").querySelectorAll("p, tr")]
        .map(each => each.textContent)""",
        to_html(lay_out(result)),
    )
    assert [part for part in parts if "".join(part.split()) not in shown] == []


def test_the_keys_to_check_can_be_opened(files, three):
    score_upload(files, *three)
    expect(files.locator("#diagnosis")).to_contain_text("Keys to check: 2 of 2")
    assert_shows(files, "#diagnosis", diagnose(three))
    assert_shows(files, "#comparison", compare(three))
    press(files, "Open 1")
    expect(files.locator("#details")).to_contain_text("Row 2: wrong")
    expect(files.locator("#details .corrector")).to_be_in_viewport()
    press(files, "A")
    expect(files.locator("#diagnosis")).to_contain_text("Keys to check: 1 of 1")


def test_all_files_are_in_sight(files, three):
    # Scoring would scroll to its result, at a moment that the test cannot know.
    upload(files, "runs", *three)
    names = files.locator("#runs .filename")
    expect(names).to_have_count(3)
    files.locator("#runs").evaluate("box => box.scrollIntoView()")
    for name in names.all():
        expect(name).to_be_in_viewport(ratio=0.99)
    tab(files, "Explain a response")
    assert files.get_by_role("button", name="Run-on").bounding_box()["height"] >= 44


def test_two_providers_in_one_file(files, root, tmp_path):
    log = json.loads((root / "tests/reading/inputs/harnesses/promptfoo_results.json").read_bytes())
    results = log["results"]["results"]
    results += [each | {"provider": {"id": "other"}, "promptIdx": 1} for each in results]
    (path := tmp_path / "results.json").write_text(json.dumps(log))
    score_upload(files, path)
    expect(files.locator("#comparison .headline")).to_contain_text("2 runs")
    expect(files.locator("#previews .error")).to_have_count(0)
    assert_shows(files, "#comparison", compare(path))


def test_runs_are_named_and_put_in_order(files, three):
    score_upload(files, *three)
    field(files, "Name").last.fill("base <b>")
    field(files, "Place").last.select_option("1")
    press(files, "Score")
    expect(files.locator("#diagnosis")).to_contain_text("from base <b> to x")
    assert_shows(
        files, "#diagnosis", diagnose({"base <b>": three[2], "x": three[0], "y": three[1]})
    )


def test_everything_of_one_run_names_it(files, three):
    score_upload(files, *three)
    files.get_by_role("radio", name="y", exact=True).check()
    expect(files.locator("#listing")).to_contain_text("Rows of y")
    files.locator("#rows").evaluate("rows => rows.scrollIntoView()")
    expect(files.locator("#run")).to_be_in_viewport()
    expect(files.locator("#review")).to_contain_text("Check the reading of y")
    assert json.loads(download(files, "this report (JSON): y"))["name"] == "y"
    with files.expect_download() as started:
        press(files, "Download these rows (CSV): y")
    assert started.value.suggested_filename == "y-rows.csv"


def test_a_review_of_a_shared_part_says_which_runs_it_needs(files, tmp_path):
    long = write_run(tmp_path / "long.jsonl", says("AB" * 10))
    short = write_run(tmp_path / "short.jsonl", says("AC" * 3))
    field(files, "Questions with no row").click()
    files.get_by_role("option", name="leave out").click()
    score_upload(files, long, short)
    press(files, "Draw a blind review")
    expect(files.locator(".walk")).to_contain_text("long. Row 1 of 6")
    files.keyboard.press("Escape")
    expect(files.locator("#comparison")).to_contain_text("2 runs")
    expect(files.locator("#explorer")).not_to_contain_text("draw again")

    score_upload(files, long)
    expect(files.locator("#review")).to_contain_text("score this run beside “short”")
    expect(files.locator("#explorer")).not_to_contain_text("draw again")
    score_upload(files, long, short)
    expect(files.locator("#review")).to_contain_text("Review the drawn rows (6 of 6 left)")


def test_a_correction_troubles_no_other_run(files, tmp_path):
    score_upload(files, write_run(tmp_path / "first.jsonl", ["Hm."]))
    pick_row(files, "Hm.")
    press(files, "A")
    expect(headline(files)).to_contain_text("100.0%")
    score_upload(files, write_run(tmp_path / "other.jsonl", says("AB")))
    expect(headline(files)).to_contain_text("50.0%")
    expect(files.locator("#files-result")).not_to_contain_text("fit no row")
