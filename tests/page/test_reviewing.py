"""Correcting rows and working through reviews, in a browser."""

import json
import os
import re
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager

import pandas as pd
import pytest
from browsing import download, field, headline, pick_row, score_upload, tab, type_over
from helpers import read_lines, write_lines, write_run
from playwright.sync_api import expect

from benchmarks.browser import press, upload
from tram_eval import compare, score
from tram_eval.page import files_tab
from tram_eval.page.scored_uploads import Results

DISCARD, RESTORE = "Discard what was done here on this run", "Bring back what was discarded"


def saved_review(page, path):
    path.write_text(download(page, "the review"), encoding="utf-8", newline="")
    return path


def correct(page, text, choice, accuracy):
    pick_row(page, text)
    press(page, choice)
    expect(headline(page)).to_contain_text(accuracy)


def explore(page, run, accuracy):
    page.get_by_role("radio", name=run, exact=True).check()
    expect(headline(page)).to_contain_text(accuracy)


@pytest.fixture
def busy(monkeypatch):
    """While it is cleared, the server takes up no work."""
    free, real = threading.Event(), Results.take_up
    free.set()
    monkeypatch.setattr(Results, "take_up", lambda *given: free.wait(60) and real(*given))
    yield free
    free.set()


def test_corrections_go_to_the_command_line_and_back(files, tmp_path, monkeypatch):
    run = write_run(tmp_path / "run.jsonl", ["Hm.", "Take B.", "A", "Who knows?"])
    score_upload(files, run)
    expect(headline(files)).to_contain_text("25.0%")
    with monkeypatch.context() as patch:
        patch.delattr(files_tab, "score_uploads")  # No file is scored again.
        correct(files, "Hm.", "A", "50.0%")
        correct(files, "Take B.", "A", "75.0%")
        correct(files, "Take B.", "Undo", "50.0%")
    expect(files.locator("#report")).to_contain_text("corrected:1")
    review = saved_review(files, tmp_path / "r.csv")
    assert score(run, corrections=review).accuracy == 0.5

    files.reload()
    expect(files.locator("#reloaded")).to_contain_text("must be uploaded again")
    score_upload(tab(files, "Score a file"), run)
    expect(headline(files)).to_contain_text("50.0%")
    press(files, DISCARD)
    expect(headline(files)).to_contain_text("25.0%")
    upload(files, "corrections", review)
    press(files, "Score")
    expect(headline(files)).to_contain_text("50.0%")
    correct(files, "Hm.", "Undo", "25.0%")


def test_a_correction_stays_with_its_question(files, tmp_path):
    def run_about(topic):
        rows = [
            {"question": f"Which {topic} is number {at}?", "response": said, "answer": "A"}
            for at, said in enumerate(["Hm.", "A", "B"])
        ]
        return write_lines(tmp_path / f"{topic}.jsonl", rows)

    score_upload(files, run_about("law"))
    correct(files, "Hm.", "A", "66.7%")
    for topic, accuracy in (("painting", "33.3%"), ("law", "66.7%")):
        files.reload()
        score_upload(tab(files, "Score a file"), run_about(topic))
        expect(headline(files)).to_contain_text(accuracy)


def test_nothing_is_lost_while_the_server_is_busy(files, tmp_path, busy):
    runs = [
        write_run(tmp_path / f"{name}.jsonl", [f"Hm, {name}.", *rest])
        for name, rest in (("x", "AAA"), ("y", "BBA"))
    ]
    score_upload(files, *runs)
    pick_row(files, "Hm, x.")
    busy.clear()
    for name in ("B", "A"):
        press(files, name)
    files.get_by_role("radio", name="y", exact=True).check()
    files.get_by_role("checkbox", name="unanswered").check()
    busy.set()
    expect(files.locator("#rows button")).to_contain_text(["Hm, y."])
    expect(files.locator("#position")).to_have_text("1–1 of 1")
    pick_row(files, "Hm, y.")
    busy.clear()
    press(files, "A")
    busy.set()
    scores = json.loads(download(files, "the comparison"))["runs"]
    assert [each["accuracy"] for each in scores] == [1, 0.5]


def test_a_second_row_is_corrected_while_the_first_is_counted(files, tmp_path, busy):
    score_upload(files, write_run(tmp_path / "run.jsonl", ["Hm.", "Well."]))
    pick_row(files, "Hm.")
    busy.clear()
    press(files, "A")
    files.locator("#rows button").last.click()
    busy.set()
    expect(files.locator("#details .response")).to_have_text("Well.")
    press(files, "A")
    expect(headline(files)).to_contain_text("100.0%")


def test_a_review_of_several_runs_serves_a_folder_and_each_run(files, tmp_path):
    (folder := tmp_path / "runs").mkdir()
    first = write_run(folder / "model_x.jsonl", ["Hm.", "Well, x.", "A", "A"])
    second = write_run(folder / "model_y.jsonl", ["Hm.", "Well, y.", "B", "B"])
    score_upload(files, first, second)
    correct(files, "Well, x.", "A", "75.0%")
    only_first = saved_review(files, tmp_path / "first.csv")
    correct(files, "Hm.", "A", "100.0%")
    explore(files, "y", "25.0%")
    correct(files, "Hm.", "B", "0.0%")
    shown = [each["accuracy"] for each in json.loads(download(files, "the comparison"))["runs"]]
    review = saved_review(files, tmp_path / "review.csv")
    assert (
        [each.accuracy for each in compare(folder, corrections=review).runs] == shown == [0.75, 0]
    )

    press(files, DISCARD)
    expect(files.get_by_role("button", name=RESTORE)).to_be_visible()
    upload(files, "corrections", only_first)
    score_upload(files, second)
    expect(files.locator("#status")).to_contain_text("No correction fits a given run")


def test_discarding_is_for_one_file_and_has_a_way_back(files, tmp_path):
    runs = [
        write_run(tmp_path / f"{name}.jsonl", [f"Hm, {name}.", last]) for name, last in ("xA", "yB")
    ]
    score_upload(files, *runs)
    correct(files, "Hm, x.", "A", "100.0%")
    explore(files, "y", "0.0%")
    correct(files, "Hm, y.", "A", "50.0%")
    press(files, DISCARD)
    expect(headline(files)).to_contain_text(": 0.0%")
    explore(files, "x", "100.0%")
    explore(files, "y", ": 0.0%")
    press(files, RESTORE)
    expect(headline(files)).to_contain_text("50.0%")


def test_corrections_that_no_longer_fit_are_kept_and_counted(files, tmp_path):
    score_upload(files, write_run(tmp_path / "run.jsonl", ["Hm."], other=["Well."]))
    correct(files, "Hm.", "A", "100.0%")
    field(files, "Response").last.select_option(label="other")
    press(files, "Score")
    expect(files.locator("#review")).to_contain_text("1 correction(s) made here fit no row")
    press(files, DISCARD)
    expect(files.locator("#review")).not_to_contain_text("fit no row")
    press(files, RESTORE)
    expect(files.locator("#review")).to_contain_text("fit no row")
    field(files, "Response").last.select_option(label="response")
    press(files, "Score")
    expect(headline(files)).to_contain_text("100.0%")


def key(page, name, then):
    page.keyboard.press(name)
    expect(page.locator("#review:not(:has(.behind)) [role=status]")).to_have_text(then)


def test_working_through_the_unsure_rows_by_keys(files, tmp_path):
    responses = ["Hm.", "A", "Well.", "Who knows?"]
    more = {"options": [["red", "tan"]] * 4, "question": [f"Asked {n}?" for n in range(4)]}
    score_upload(files, write_run(tmp_path / "run.jsonl", responses, **more))
    press(files, "Review the doubtful and unanswered rows (3 of 3 left)")
    expect(files.locator(".walk .asked")).to_have_text("Asked 0?")
    expect(files.locator(".walk .option")).to_have_text(["A red", "B tan"])
    key(files, "c", "Row 1 of 3: 3 left")
    key(files, "b", "Row 2 of 3: 2 left")
    key(files, "ArrowRight", "Row 3 of 3: 2 left")
    key(files, "-", "Row 2 of 3: 1 left")
    for place in (3, 2, 1):
        key(files, "ArrowLeft", f"Row {place} of 3: 1 left")
    expect(files.locator(".walk [aria-pressed=true]")).to_have_text("B")
    key(files, "a", "Row 2 of 3: 1 left")
    key(files, "A", "Done: 0 left")
    expect(files.locator(".walk .headline")).to_have_text("The run's score is now 75.0%.")
    files.keyboard.press("Escape")
    expect(headline(files)).to_contain_text("75.0%")


def test_a_key_never_falls_on_a_row_that_was_not_seen(files, tmp_path, busy):
    score_upload(files, write_run(tmp_path / "run.jsonl", ["Hm.", "Well."]))
    press(files, "Review the doubtful and unanswered rows (2 of 2 left)")
    expect(files.locator(".walk .response")).to_have_text("Hm.")
    busy.clear()
    files.keyboard.type("ab")
    busy.set()
    expect(files.locator(".walk [role=status]")).to_have_text("Row 2 of 2: 1 left")
    edits = json.loads(files.evaluate("sessionStorage['tram-review']"))["edits"]
    assert [each["correction"] for each in edits.values()] == ["A"]


def test_correcting_a_set(files, tmp_path):
    files.get_by_role("checkbox", name="Several answers").check()
    score_upload(files, write_run(tmp_path / "run.jsonl", ["Hm.", "Well."], ["AC", "BD"]))
    pick_row(files, "Hm.")
    for name in ("C", "A", "Apply"):
        press(files, name)
    expect(headline(files)).to_contain_text("50.0%")
    press(files, "Review the doubtful and unanswered rows (1 of 2 left)")
    expect(files.locator(".walk .response")).to_have_text("Well.")
    files.keyboard.type("abda")
    key(files, "Enter", "Done: 0 left")
    expect(files.locator(".walk .headline")).to_contain_text("100.0%")


@pytest.mark.parametrize("is_uploaded", [False, True])
def test_a_drawn_review_is_blind_and_ends_with_the_estimate(files, tmp_path, is_uploaded):
    responses = [f"Take {n}. " + ("Answer: B", "Answer: A", "Hm.")[n % 3] for n in range(60)]
    run = write_run(tmp_path / "run.jsonl", responses)
    score(run, review=(drawn := tmp_path / "drawn.jsonl"), review_size=6)
    if is_uploaded:
        upload(files, "corrections", drawn)
    score_upload(files, run)
    if is_uploaded:
        press(files, "Review the drawn rows (6 of 6 left)")
    else:
        type_over(field(files, "Rows to draw"), "6")
        press(files, "Draw a blind review")
    for done in range(1, 7):
        expect(files.locator(".walk .response")).to_be_visible()
        expect(files.locator("#previews")).to_be_hidden()
        expect(
            files.locator("#explorer").locator("mark, .chosen, .letter, .headline, .listed")
        ).to_have_count(0)
        assert "reference" not in files.locator("#explorer").inner_text().lower()
        key(files, "a", f"Row {done + 1} of 6: {6 - done} left" if done < 6 else "Done: 0 left")
        if done == 3:
            half = saved_review(files, tmp_path / "half.csv")
            assert "rule" not in half.read_text("utf-8").partition("\n")[0]
            assert "3 of the 6 drawn rows" in score(run, corrections=half).warnings[0]
    by_hand = write_lines(drawn, [row | {"correction": "A"} for row in read_lines(drawn)])
    report = score(run, corrections=saved_review(files, tmp_path / "review.csv"))
    assert report.audit == score(run, corrections=by_hand).audit
    assert report.audit.changed
    assert files.locator(".walk .headline").inner_text() in repr(report)
    press(files, "See the report")
    assert json.loads(download(files, "this report")) == report.to_dict()


def draw(page, size):
    type_over(field(page, "Rows to draw"), str(size))
    press(page, "Draw a blind review")


@contextmanager
def own_server(root, port):
    env = os.environ | {"GRADIO_SERVER_PORT": str(port)}
    command = [sys.executable, "-u", "app.py"]
    with subprocess.Popen(command, cwd=root, env=env, stdout=subprocess.PIPE) as server:
        try:
            yield re.search(r"http://[\d.:]+", server.stdout.readline().decode())[0]
        finally:
            server.terminate()


def test_a_review_outlives_the_server_the_files_names_and_their_order(visit, root, tmp_path):
    texts = [f"Take {n}. " + ("Answer: B", "Hm.")[n % 2] for n in range(20)]
    halves = [range(10), range(10, 20)]
    parts, renamed = (
        [
            write_run(tmp_path / f"{name}.jsonl", texts[it[0] : it[-1] + 1], id=it)
            for name, it in pairs
        ]
        for pairs in (zip("ab", halves, strict=True), zip("zy", halves, strict=True))
    )
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with own_server(root, port) as address:
        page = tab(visit(address), "Score a file")
        page.get_by_role("checkbox", name="parts of one run").check()
        score_upload(page, *parts)
        draw(page, 4)
        expect(page.locator(".walk .response")).to_be_visible()
        for done in (1, 2):
            key(page, "a", f"Row {done + 1} of 4: {4 - done} left")
    with own_server(root, port):
        page.reload()
        expect(page.get_by_role("tab", name="Score a file")).to_have_attribute(
            "aria-selected", "true"
        )
        score_upload(page, *renamed[::-1])
        press(page, "Review the drawn rows (2 of 4 left)")
        expect(page.locator(".walk .response")).to_be_visible()
        key(page, "a", re.compile("of 4: 1 left"))
        key(page, "a", "Done: 0 left")
        report = score(*parts, corrections=saved_review(page, tmp_path / "review.csv"))
        assert page.locator(".walk .headline").inner_text() in repr(report)


def test_work_outlives_a_change_of_columns(files, tmp_path):
    texts = ["Hm.", "red", "tan", "A", "B", "Well."]
    score_upload(files, write_run(tmp_path / "run.jsonl", texts, offered=[["red", "tan"]] * 6))
    correct(files, "Hm.", "A", "33.3%")
    draw(files, 3)
    press(files, "See the report")
    before = pd.read_csv(saved_review(files, tmp_path / "before.csv"))["draw"]
    field(files, "Options").last.select_option(label="offered")
    press(files, "Score")
    expect(headline(files)).to_contain_text("50.0%")
    after = pd.read_csv(saved_review(files, tmp_path / "after.csv"))["draw"]
    assert set(after.dropna()) == set(before.dropna())
    correct(files, "Hm.", "B", "33.3%")
    correct(files, "Hm.", "A", "50.0%")
    correct(files, "Hm.", "Undo", "33.3%")


@pytest.mark.parametrize(
    ("choice", "accuracy"),
    [("Use the uploaded review", "50.0%"), ("Keep my earlier work", "100.0%")],
)
def test_earlier_work_does_not_override_an_upload_unasked(files, tmp_path, choice, accuracy):
    run = write_run(tmp_path / "run.jsonl", ["Hm.", "A"])
    score(run, review=(review := tmp_path / "review.jsonl"))
    write_lines(review, [row | {"correction": "B"} for row in read_lines(review)])
    score_upload(files, run)
    correct(files, "Hm.", "A", "100.0%")
    upload(files, "corrections", review)
    press(files, "Score")
    expect(files.locator("#review")).to_contain_text("Id 0: A here, and B in the file.")
    expect(files.locator("#report .headline")).to_have_count(0)
    press(files, choice)
    expect(headline(files)).to_contain_text(f": {accuracy}")


def test_a_finished_draw_is_replaced_only_when_asked(files, tmp_path):
    score_upload(files, write_run(tmp_path / "run.jsonl", [f"Hm, {n}." for n in range(9)]))
    draw(files, 1)
    expect(files.locator(".walk .response")).to_be_visible()
    key(files, "a", "Done: 0 left")
    press(files, "See the report")
    files.once("dialog", lambda dialog: dialog.dismiss())
    draw(files, 5)
    expect(files.locator("#review")).to_contain_text("(0 of 1 left)")
    files.once("dialog", lambda dialog: dialog.accept())
    draw(files, 5)
    expect(files.locator(".walk [role=status]")).to_contain_text("of 5")


def test_a_warning_leads_to_its_rows_after_a_draw(files, tmp_path):
    score_upload(files, write_run(tmp_path / "run.jsonl", [f"Hm, {n}." for n in range(9)]))
    draw(files, 2)
    press(files, "See the report")
    expect(files.locator("#report")).to_contain_text("To review them, use “Check the reading”.")
    expect(files.locator("#review")).to_contain_text(
        re.compile(r"Check the reading.*unanswered rows \(9 of 9 left\)")
    )


def test_the_letters_stay_in_their_places(files, tmp_path):
    texts, options = ["Hm.\n" * 80, "Well.", "So."], [list("vwxyz"), list("xy"), list("xyz")]
    score_upload(files, write_run(tmp_path / "run.jsonl", texts, options=options))
    press(files, "Review the doubtful and unanswered rows (3 of 3 left)")
    expect(files.locator(".walk .response")).to_be_focused()
    places = []
    for name, then in (("a", "2 of 3: 2"), ("a", "3 of 3: 1"), ("ArrowLeft", "2 of 3: 1")):
        key(files, name, f"Row {then} left")
        files.wait_for_timeout(100)
        places.append([files.locator(f".walk [data-key='{it}']").bounding_box() for it in "B-"])
    assert places[0] == places[1] == places[2]


def test_two_reviewers_on_the_page(files, tmp_path):
    run = write_run(tmp_path / "run.jsonl", [f"Hm, {n}." for n in range(20)])
    score(run, review=(drawn := tmp_path / "drawn.jsonl"), review_size=4)
    copies = [
        write_lines(
            tmp_path / f"{said}.jsonl",
            [row | {"correction": it} for row, it in zip(read_lines(drawn), said, strict=True)],
        )
        for said in ("AABB", "AABA")
    ]
    upload(files, "corrections", *copies)
    score_upload(files, run)
    expect(files.locator("#report")).to_contain_text("agreed on 75.0%")
    assert json.loads(download(files, "this report")) == score(run, corrections=copies).to_dict()
