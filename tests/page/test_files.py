"""The tab that scores files, in a browser."""

import csv
import io
import json
import threading

import openpyxl
import pytest
from browsing import (
    PAYLOAD,
    PHONE,
    download,
    field,
    headline,
    pick_row,
    score_upload,
    type_over,
)
from helpers import write_lines, write_run
from playwright.sync_api import expect

from benchmarks.browser import press, upload
from tram_eval import compare, score
from tram_eval.core.problems import Hint, Message
from tram_eval.page import files_tab
from tram_eval.page.display import for_visitors

ODD = {"Response": "Model said", "Reference": "Key"}


@pytest.fixture
def inputs(shared):
    return shared / "inputs"


def pick(page, file, **columns):
    card = page.locator(".upload", has=page.get_by_text(file, exact=True))
    for role, name in columns.items():
        field(card, role).select_option(label=name)


def table(text):
    return list(csv.DictReader(io.StringIO(text, newline="")))


def test_the_example_and_its_downloads(files, root):
    press(files, "Load an example")
    expect(files.locator("#comparison")).to_contain_text("a is 41.7 points ahead of b")
    expect(files.locator("#comparison img.figure")).to_be_visible()
    expect(headline(files)).to_contain_text("3 of 10 tasks: 83.3%")
    expect(files.locator("#status .stale")).to_be_hidden()
    runs = sorted(root.glob("examples/*.jsonl"))
    assert json.loads(download(files, "the comparison")) == compare(runs).to_dict()
    assert "\\toprule" in download(files, "the tables")
    assert "<svg" in download(files, "the figure")
    files.get_by_role("radio", name="b", exact=True).check()
    expect(headline(files)).to_contain_text("41.7%")
    assert json.loads(download(files, "this report")) == score(runs[1]).to_dict()
    files.set_viewport_size(PHONE)
    files.wait_for_function("document.documentElement.scrollWidth <= 390")


def test_filters_pages_rows_and_their_download(files, tmp_path):
    responses = [f"Take {n}. Answer: {'AB'[n % 2]}" for n in range(40)] + ["Hm.", "B? I pick A."]
    responses[33] = "Let us see.\n" * 300 + responses[33]
    columns = {"question": [f"Asked {n}?" for n in range(42)], "pred": ["B", *[None] * 41]}
    score_upload(files, write_run(tmp_path / "run.jsonl", responses, **columns))
    position = files.locator("#position")
    expect(position).to_have_text("1–15 of 42")
    for name, shown in (("unanswered", "1–1 of 1"), ("wrong", "1–15 of 21")):
        files.get_by_role("checkbox", name=name).check()
        expect(position).to_have_text(shown)
    assert [row["response"] for row in table(download(files, "these rows"))] == [
        *responses[1:40:2],
        "Hm.",
    ]
    press(files, "Next")
    expect(position).to_have_text("16–21 of 21")
    pick_row(files, "Take 33.")
    expect(files.locator("#details")).to_contain_text("Row 34: wrong")
    expect(files.locator("#details .asked")).to_have_text("Asked 33?")
    expect(files.locator("#details .response mark")).to_be_in_viewport()
    for name in ("wrong", "unanswered", "read differently", "extractors disagree"):
        files.get_by_role("checkbox", name=name).click()
    expect(files.locator("#rows button")).to_contain_text(["Take 0.", "B? I pick A."])
    expect(position).to_have_text("1–2 of 2")


@pytest.mark.parametrize("name", ["odd.xlsx", "odd_title.xlsx", "odd_notes.xlsx"])
def test_the_pickers_start_from_the_plan(files, inputs, name):
    score_upload(files, inputs / name)
    expect(field(files, "Response").last).to_contain_text("Model said (guessed)")
    expect(files.locator(".upload td").first).to_have_text("1")
    expect(headline(files)).to_contain_text("65.0%")


def test_each_models_column_is_a_run_with_no_pick(files, tmp_path):
    rows = [{"gold": key, "gpt4": f"It is {key}.", "claude": "It is A."} for key in "ABAB"]
    score_upload(files, write_lines(tmp_path / "wide.jsonl", rows))
    expect(files.locator("#comparison")).to_contain_text("gpt4 is 50.0 points ahead of claude")
    expect(field(files, "Response").last).to_contain_text("a run for each of gpt4, claude")


def test_an_encoding_is_named(files, tmp_path):
    (tmp_path / "mac.csv").write_bytes("response,answer\nThe answer is “C”.,C".encode("mac_roman"))
    score_upload(files, tmp_path / "mac.csv")
    expect(files.locator("#status .question")).to_contain_text("with “Encoding”")
    type_over(files.get_by_role("textbox", name="Encoding"), "mac_roman")
    press(files, "Score")
    expect(headline(files)).to_contain_text("100.0%")


def test_a_title_and_a_sheet_of_notes(files, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["About this workbook"])
    sheet = book.create_sheet("Results")
    for cells in (["An evaluation"], [], ["No", "Model said", "Key"], [1, "A", "A"], [2, "A", "B"]):
        sheet.append(cells)
    book.save(tmp_path / "run.xlsx")
    upload(files, "runs", tmp_path / "run.xlsx")
    for reference, accuracy in (("Model said", "100.0%"), ("Key", "50.0%")):
        pick(files, "run.xlsx", Response="Model said", Reference=reference)
        press(files, "Score")
        expect(headline(files)).to_contain_text(accuracy)


def test_a_pick_can_be_changed_and_undone(files, inputs):
    upload(files, "runs", inputs / "flan_odd.xlsx")
    pick(files, "flan_odd.xlsx", **ODD)
    for options, accuracy in (("none", "37.5%"), ("Alternatives (guessed)", "42.2%")):
        pick(files, "flan_odd.xlsx", Options=options)
        press(files, "Score")
        expect(headline(files)).to_contain_text(accuracy)
    pick(files, "flan_odd.xlsx", Group="Topic")
    expect(files.locator("#status .stale")).to_be_visible()


def test_references_with_no_response_are_a_choice(files, tmp_path):
    upload(files, "references", write_run(tmp_path / "key.jsonl", "AAAA"))
    score_upload(files, write_run(tmp_path / "run.jsonl", "AAA"))
    expect(files.locator("#status")).to_contain_text("count as wrong under “Questions with no")
    for choice, shown in (("count as wrong", "75.0%"), ("leave out", "1 missing question(s)")):
        files.get_by_label("Questions with no row").click()
        files.get_by_role("option", name=choice).click()
        press(files, "Score")
        expect(headline(files)).to_contain_text(shown)


def test_two_workbooks_are_paired_by_a_picked_id(files, inputs):
    upload(files, "runs", inputs / "odd.xlsx", inputs / "odd_b.xlsx")
    for name in ("odd.xlsx", "odd_b.xlsx"):
        pick(files, name, Id="Item No", **ODD)
    press(files, "Score")
    expect(files.locator("#comparison")).to_contain_text("45.0 points ahead")
    expect(files.locator("#comparison")).to_contain_text("p = 0.00391")


def test_sheets_many_columns_and_ids_that_differ(files, tmp_path):
    book = openpyxl.Workbook()
    for title, said in (("First", "1"), ("Second", "2")):
        sheet = book.create_sheet(title)
        sheet.append([*(f"{title} {n}" for n in range(70)), "response", "Item", "Topic"])
        sheet.append([*range(70), said, "q", "mine"])
    book.save(tmp_path / "run.xlsx")
    upload(
        files,
        "references",
        write_lines(tmp_path / "key.jsonl", [{"No": "q", "answer": 1, "task": "t"}]),
    )
    score_upload(files, tmp_path / "run.xlsx")
    pick(files, "key.jsonl (references)", Id="No")
    files.get_by_role("combobox", name="Each reference is").click()
    files.get_by_role("option", name="a number, counting from 0").click()
    type_over(files.get_by_role("textbox", name="Labels"), "12")
    press(files, "Score")
    expect(files.locator("#status .question")).to_contain_text("choose it under “Sheet”")
    pick(files, "run.xlsx", Sheet="Second", Id="Item", Group="Topic")
    press(files, "Score")
    expect(headline(files)).to_contain_text("100.0%")
    assert list(json.loads(download(files, "this report"))["groups"]) == ["mine"]


def test_a_bad_file_names_the_control_that_helps(files, tmp_path):
    press(files, "Score")
    expect(files.locator("#status .question")).to_contain_text("Upload a run first")
    (tmp_path / "bad.csv").write_text("response,answer\nA,A\nB")
    score_upload(files, tmp_path / "bad.csv")
    expect(files.locator("#status .error")).to_contain_text("use “Skip invalid records”.")
    files.get_by_label("Skip invalid records").check()
    press(files, "Score")
    expect(files.locator("#report")).to_contain_text("Records skipped: 1")


def test_several_runs_or_parts_of_one(files, tmp_path):
    runs = [write_run(tmp_path / f"r_{name}.jsonl", name * 9) for name in "BAC"]
    score_upload(files, *runs)
    expect(files.locator("#comparison table").first.locator("td.name")).to_have_text([*"ABC"])
    files.get_by_label("The files are parts of one run").check()
    score_upload(files, runs[0], write_run(tmp_path / "more.jsonl", ["A\ud800"], id=[9]))
    expect(headline(files)).to_contain_text("10.0%")
    expect(files.locator("#comparison")).to_be_hidden()


@pytest.mark.parametrize("scores_again", [False, True])
def test_a_file_that_is_replaced_while_it_is_scored(files, tmp_path, monkeypatch, scores_again):
    started, finish, ended, real = *(threading.Event() for _ in range(3)), files_tab.score_uploads

    def slow(sources, *rest):
        if sources[0].paths[0].name != "old.jsonl":
            return real(sources, *rest)
        started.set()
        assert finish.wait(60)
        try:
            return real(sources, *rest)
        finally:
            ended.set()

    monkeypatch.setattr(files_tab, "score_uploads", slow)
    score_upload(files, write_run(tmp_path / "old.jsonl", "A"))
    while not started.is_set():
        files.wait_for_timeout(50)
    upload(files, "runs", write_run(tmp_path / "new.jsonl", "AB"))
    if scores_again:
        press(files, "Score")
        expect(headline(files)).to_contain_text("50.0%")
    finish.set()
    assert ended.wait(60)
    files.wait_for_timeout(500)
    expect(headline(files)).to_contain_text("50.0%" if scores_again else "100.0%")
    expect(files.locator("#status .stale")).to_be_visible(visible=not scores_again)


def test_options_in_oddly_named_columns(files, tmp_path):
    long = "What the model said, at temperature zero, when it was asked for the second time"
    names = ["North", "East, or so", "South", "West"]
    row = {
        long: "It is blue.",
        "Key": 3,
        **dict(zip(names, ["red", "tan", "blue", "pink"], strict=True)),
    }
    upload(files, "runs", write_lines(tmp_path / "run.jsonl", [row]))
    pick(files, "run.jsonl", Response=long, Reference="Key")
    assert field(files, "Response").last.evaluate("it => it.scrollWidth <= it.clientWidth")
    expect(field(files, "Option B")).to_be_hidden()
    roles = ["Options", "Option B", "Option C", "Option D"]
    pick(files, "run.jsonl", **dict(zip(roles, names, strict=True)))
    files.get_by_role("combobox", name="Each reference is").click()
    files.get_by_role("option", name="a number, counting from 1").click()
    press(files, "Score")
    expect(headline(files)).to_contain_text("100.0%")
    pick(files, "run.jsonl", **{"Option B": "no column of its own"})
    press(files, "Score")
    expect(files.locator("#status")).to_contain_text("in order, with no gap")


def test_a_cure_names_its_choice_as_the_control_does():
    said = for_visitors(Message("No.", Hint("Use {}.", "reference_as", "index1")))
    assert said == "No. Use a number, counting from 1 under “Each reference is”."


def test_text_stays_text(files, tmp_path):
    columns = {name: [PAYLOAD, "x"] for name in ("id", "task", "question", PAYLOAD)}
    name = "<img src=x onerror=ran=1>**b**.jsonl"
    path = write_run(tmp_path / name, [PAYLOAD, "B"], options=[[PAYLOAD, "y"]] * 2, **columns)
    score_upload(files, path, write_run(tmp_path / "b.jsonl", "AB", **columns))
    for part in ("#comparison", "#report", "#rows"):
        expect(files.locator(part)).to_contain_text(PAYLOAD)
    pick_row(files, "onerror")
    expect(files.locator("#details .response")).to_contain_text(PAYLOAD)
    expect(files.locator("#previews")).to_contain_text(PAYLOAD[:40])
    assert (
        files.locator("#explorer, #previews")
        .locator("img:not(.figure), i, .katex, a[href=x]")
        .count()
        == 0
    )
    assert files.evaluate("window.ran") is None


def test_a_real_run(files, shared):
    [llama] = shared.glob("runs/*Llama*")
    score_upload(files, llama)
    expect(headline(files)).to_contain_text(f"{score(llama).accuracy:.1%}")
    expect(files.locator("#position")).to_have_text("1–15 of 12,032")


def test_a_column_for_each_model_and_their_diagnosis(files, tmp_path):
    letters = {"one": "BA", "two": "BB", "three": "BA"}
    rows = [
        {"question": PAYLOAD, "Key": "A"}
        | {name: f"It is {own[at]}." for name, own in letters.items()}
        for at in range(2)
    ]
    rows[1]["question"] = "Another?"
    upload(files, "runs", write_lines(tmp_path / "wide.jsonl", rows))
    pick(files, "wide.jsonl", Response="one", Reference="Key")
    expect(field(files, "Model 3")).to_be_hidden()
    pick(files, "wide.jsonl", **{"Model 2": "two", "Model 3": "three"})
    press(files, "Score")
    expect(files.locator("#diagnosis")).to_contain_text("After two, three fixes 1 of the")
    expect(files.locator("#diagnosis")).to_contain_text("On 1 question(s), the runs agree")
    first, second = table(download(files, "the questions"))
    assert (first["question"], first["suspect_key"], second["right"]) == (PAYLOAD, "B", "2")
