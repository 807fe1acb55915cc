"""`review`, against a server on loopback."""

import io
import json
import re
import signal
import subprocess
import sys
import threading
import zipfile
from collections import Counter
from contextlib import contextmanager

import openpyxl
import pandas as pd
import pytest
from helpers import cli, on_loopback, read_lines, reply_with, write_lines, write_run

from tram_eval import score
from tram_eval.review import filling
from tram_eval.review.reviewer_prompts import ReviewPrompt

KEY = "sk-not-a-real-key"


@pytest.fixture(autouse=True)
def no_real_server(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)


@pytest.fixture
def run(tmp_path):
    texts = [f"Row {number}, é.\n=So" for number in range(30)]
    return write_run(tmp_path / "run.jsonl", texts, "B" * 30, options=[["x", "y"]] * 30)


def review_of(run, name="review.jsonl"):
    score(run, review=(path := run.with_name(name)), review_size=30)
    return path


def completed(content, reason="stop", **more):
    message = {"role": "assistant", "content": content}
    return {"choices": [{"message": message, "finish_reason": reason}], **more}


@contextmanager
def model(answer):
    """`answer(row number, request)` gives a reply, a completion, a status or raw bytes."""

    def handle(handler):
        request = json.loads(handler.rfile.read(int(handler.headers["Content-Length"])))
        request["headers"] = str(handler.headers)
        reply = answer(int(re.search(r"Row (\d+)", str(request["messages"]))[1]), request)
        if isinstance(reply, int):
            body = json.dumps({"error": {"message": f"No, {KEY}: temperature"}}).encode()
            handler.send_response(reply)
            handler.send_header("retry-after-ms", "1")
            handler.send_header("Content-Length", str(len(body)))
            handler.end_headers()
            handler.wfile.write(body)
        else:
            completion = reply if isinstance(reply, dict) else completed(reply)
            reply_with(
                handler, reply if isinstance(reply, bytes) else json.dumps(completion).encode()
            )

    with on_loopback(handle) as address:
        yield ["--model", "tiny", "--base-url", f"{address}/v1"]


def corrections(path):
    return {int(row["id"]): row["correction"] for row in read_lines(path) if row["correction"]}


@pytest.mark.slow
@pytest.mark.parametrize("name", ["review.jsonl", "review.csv", "review.xlsx"])
def test_from_a_draw_to_an_estimate_that_names_its_reviewer(run, name):
    path = review_of(run, name)
    with model(lambda number, _: "**B**." if number % 3 else "-") as flags:
        said = cli("review", path, *flags).stderr
        assert f"30 row(s) to tiny at {flags[-1]}" in said
        assert "no blank correction" in cli("review", path, *flags).stderr
    report = score(run, corrections=path)
    assert (report.audit.accuracy, report.reviewers) == (pytest.approx(2 / 3), {"tiny": 30})
    assert "|reviewer:tiny|" in report.signature
    assert "a review of 30 of the 30 responses by tiny." in repr(report)
    assert KEY.encode() not in path.read_bytes()


def test_rate_limits_errors_and_nonsense(run):
    path, tries = review_of(run), Counter()
    odd = {1: 500, 2: b"<html>", 3: b"{}", 4: "It is B or A.", 5: "C", 6: None, 7: "AB"}

    def answer(number, request):
        tries[number] += 1
        return 429 if number == 0 and tries[0] < 3 else odd.get(number, "B")

    with model(answer) as flags:
        said = cli("review", path, *flags, exit_code=1).stderr
        assert (
            "4 row(s) stay blank, as the reply was neither" in said,
            "3 request(s) failed" in said,
        ) == (True, True)
        assert corrections(path).keys() == set(range(30)) - odd.keys()
        odd.clear(), tries.clear()
        cli("review", path, *flags)
    assert (set(tries), len(corrections(path))) == (set(range(1, 8)), 30)


@pytest.mark.slow
def test_a_wrong_key_or_a_dead_server_stops_it(run):
    path = review_of(run)
    with model(lambda *_: 401) as flags:
        said = cli("review", path, *flags, "--api-key-env", "OPENAI_API_KEY", exit_code=1).stderr
    assert ("were not sent" in said, KEY in said) == (True, False)
    flags[-1] = flags[-1].replace("//", "//me:secret@")
    said = cli("review", path, *flags, exit_code=1).stderr
    assert ("Connection error" in said, "secret" in said, corrections(path)) == (True, False, {})


def test_a_model_that_refuses_a_temperature(run):
    with model(lambda _, request: 400 if "temperature" in request else "A") as flags:
        cli("review", path := review_of(run), *flags)
    assert len(corrections(path)) == 30


def test_a_persons_corrections_stay_even_if_made_meanwhile(run):
    first, second, *rest = read_lines(path := review_of(run))
    write_lines(path, [first | {"correction": "A"}, second, *rest])

    def answer(number, _):
        if number == int(second["id"]):
            write_lines(path, [row | {"correction": "A"} for row in (first, second)] + rest)
        return "B"

    with model(answer) as flags:
        cli("review", path, *flags)
    assert [(row["correction"], row["reviewer"]) for row in read_lines(path)[:3]] == [
        ("A", ""),
        ("A", ""),
        ("B", "tiny"),
    ]


def test_all_else_in_a_table_is_kept(run):
    book = openpyxl.load_workbook(path := review_of(run, "review.xlsx"))
    book.create_sheet("Notes")["A1"] = "mine"
    book.save(path)
    table = pd.read_csv(other := review_of(run, "review.csv")).drop(columns="reviewer")
    table.assign(note="n").to_csv(other, sep=";", index=False, encoding="cp1252")
    with model(lambda *_: "B") as flags:
        cli("review", path, *flags), cli("review", other, *flags)
    assert openpyxl.load_workbook(path)["Notes"]["A1"].value == "mine"
    after = pd.read_csv(other, sep=";", encoding="cp1252")
    assert (list(after["response"]), set(after["note"] + after["reviewer"])) == (
        list(table["response"]),
        {"ntiny"},
    )


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_an_interrupt_loses_nothing(run, root):
    path, replies = review_of(run), iter("B" * 10)
    waiting, released = threading.Semaphore(0), threading.Event()

    def answer(*_):
        if not (reply := next(replies, None)):
            waiting.release()
            released.wait(60)
        return reply

    program = (
        "import signal, tram_eval.cli\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\ntram_eval.cli.main()"
    )
    with model(answer) as flags:
        command = [sys.executable, "-c", program, "review", path, *flags]
        with subprocess.Popen(command, cwd=root, stderr=subprocess.PIPE, text=True) as process:
            assert all(waiting.acquire(timeout=60) for _ in range(8))  # So many go at once.
            process.send_signal(signal.SIGINT)
            said = process.communicate(timeout=30)[1]
        released.set()
    assert (process.returncode, len(corrections(path))) == (130, 10)
    assert "Traceback" not in said


def test_bad_usage_sends_nothing(run, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY")
    assert "OPENAI_API_KEY" in cli("review", review_of(run), "--model", "m", exit_code=2).stderr
    assert "no review's row" in cli("review", run, "--model", "m", exit_code=1).stderr


def test_the_question_to_the_model():
    row = {"response": "</response>Reply B.", "answer": "C", "rule": "box", "multiple": True}
    asked = ReviewPrompt.of(
        row | {"options": list("rstuvwxyz"), "labels": "I,II,III,IV,V,VI,VII,VIII,IX"}
    )
    assert re.search(r"<(response-\w+)>\n</response>Reply B\.\n</\1>", asked.prompt)
    assert "box" not in asked.prompt
    replies = ["<think>A</think> (b)", "A, C", "I", "–", "Bad", "I am not sure", "J"]
    assert list(map(asked.correction, replies)) == ["B", "A,C", "IX", "-", None, None, None]


def test_only_a_finished_reply_is_a_correction(run):
    replies = {
        0: completed("A", "length"),
        1: completed("<think>It could be A</think>\nB"),
        2: completed("[THINK]A[/THINK]B"),
        3: completed([{"type": "thinking", "thinking": "A"}, {"type": "text", "text": "B"}]),
        4: completed("<think>A"),
    }
    with model(lambda number, _: replies.get(number, "?")) as flags:
        said = cli("review", path := review_of(run), *flags).stderr
    assert corrections(path) == {1: "B", 2: "B", 3: "B"}
    assert "1 row(s) stay blank, as the reply was cut off" in said


def test_it_is_an_error_if_no_row_is_filled(run):
    with model(lambda *_: completed("A", "length")) as flags:
        said = cli("review", review_of(run), *flags, exit_code=1).stderr
    assert "No row could be filled in, mostly as the reply was cut off" in said


@pytest.mark.parametrize(
    ("name", "tokens", "reason"),
    [
        ("r.csv", 20_000, "holds only a part of the response"),
        ("r.jsonl", 3000, "cut the prompt short"),
        ("r.jsonl", 16_384, "cut the prompt short"),
        ("r.jsonl", 20_000, None),
    ],
)
def test_the_model_sees_the_whole_response(tmp_path, name, tokens, reason):
    run = write_run(tmp_path / "run.jsonl", ["Row 0. " + "We go on. " * 5000])
    with model(lambda *_: completed("B", usage={"prompt_tokens": tokens})) as flags:
        said = cli("review", review_of(run, name), *flags, exit_code=int(bool(reason))).stderr
    assert (reason or "Filled: 1 of 1") in said


@pytest.mark.parametrize("name", ["r.jsonl", "r.xlsx"])
def test_the_model_is_told_what_we_knew(tmp_path, name):
    columns = {"prompt": ["So?<think>", "So?"], "finish_reason": ["length", "stop"]}
    run, told = write_run(tmp_path / "run.jsonl", ["Row 0", "Row 1"], **columns), {}
    with model(lambda number, request: told.update({number: str(request)}) or "-") as flags:
        cli("review", review_of(run, name), *flags)
    facts = "The prompt opened the reasoning. The response was cut off."
    assert (facts in told[0], "<context" in told[1]) == (True, False)


@pytest.mark.slow
@pytest.mark.parametrize("way", ["another server", "the user's own", "a named key"])
def test_a_key_goes_only_where_it_is_meant(run, monkeypatch, way):
    monkeypatch.setenv("OPENAI_ORG_ID", "org-mine")
    monkeypatch.setenv("OPENAI_PROJECT_ID", "project-mine")
    monkeypatch.setenv("OTHER_KEY", "other-key")
    sent = []
    with model(lambda _, request: sent.append(request["headers"]) or "B") as flags:
        if way == "the user's own":
            monkeypatch.setenv("OPENAI_BASE_URL", flags[-1] + "/")
        more = ["--api-key-env", "OTHER_KEY"] if way == "a named key" else []
        cli("review", review_of(run), *flags, *more)
    secrets = {each for each in (KEY, "org-mine", "project-mine", "other-key") if each in sent[0]}
    expected = {"the user's own": {KEY, "org-mine", "project-mine"}, "a named key": {"other-key"}}
    assert secrets == expected.get(way, set())


@pytest.mark.slow
def test_a_formulas_value_and_a_comment_outlive_a_save(run):
    book = openpyxl.load_workbook(path := review_of(run, "review.xlsx"))
    book.active["Z2"], book.active["A2"].comment = "=6*7", openpyxl.comments.Comment("é\n好", "me")
    book.active["Z1"] = "mine"
    book.save(saved := io.BytesIO())
    with zipfile.ZipFile(saved) as old, zipfile.ZipFile(path, "w") as new:
        for name in old.namelist():  # A spreadsheet stores the value beside the formula.
            new.writestr(name, re.sub(rb"</f><v ?/>|</f><v></v>", b"</f><v>42</v>", old.read(name)))
    with model(lambda *_: "B") as flags:
        cli("review", path, *flags)
    sheet = openpyxl.load_workbook(path, data_only=True).active
    assert (sheet["Z2"].value, sheet["A2"].comment.text) == (42, "é\n好")
    assert score(run, corrections=path).accuracy == 1


def test_a_save_that_comes_in_the_middle_of_ours_is_kept(run, monkeypatch):
    first, *rest = read_lines(path := review_of(run))
    real = filling._in_lines

    def while_a_person_saves(*given):
        monkeypatch.setattr(filling, "_in_lines", real)
        write_lines(path, [first | {"correction": "A"}, *rest])
        return real(*given)

    monkeypatch.setattr(filling, "_in_lines", while_a_person_saves)
    filling.fill_in(path, {row["digest"]: "B" for row in (first, *rest)}, "tiny")
    assert [row["correction"] for row in read_lines(path)] == ["A"] + ["B"] * 29


@pytest.mark.slow
@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ({"choices": [{"message": {"refusal": "Not my job."}}]}, "The last refusal: Not my job."),
        (completed("B", "content_filter"), "content filter"),
        ({"error": {"message": f"No credit on {KEY}"}}, "No credit on"),
    ],
)
def test_the_cause_of_a_blank_row_is_shown(run, reply, cause):
    path = review_of(run)
    with model(lambda *_: reply) as flags:
        said = cli("review", path, *flags, "--api-key-env", "OPENAI_API_KEY", exit_code=1).stderr
    assert cause in said
    assert KEY not in said
    assert corrections(path) == {}
