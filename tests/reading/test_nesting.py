"""Which objects of a file are its rows, and which cell holds a response's text."""

import json

import pytest
from helpers import counts, says, write_lines

from tram_eval import score
from tram_eval.errors import DataError

ROWS = [{"response": text, "answer": "A"} for text in says("AABAC")]
BY_ID = {f"q{at}": row for at, row in enumerate(ROWS)}
STEPS = [{"step": at, "text": says("ABCD")[at]} for at in range(4)]


def scored(tmp_path, *lines, **flags):
    return score(write_lines(tmp_path / "run.json", lines), **flags)


@pytest.mark.parametrize(
    "lines",
    [
        [{"output": "out/run.json", "label": "A", "rows": ROWS}],
        [{"few_shot": [{"answer": "B"}] * 9, "rows": ROWS, "errors": []}],
        [{"scores": [{"name": f"s{n}", "n": n} for n in range(9)], "rows": ROWS}],
        [BY_ID | {"total": 5, "summary": {"accuracy": 0.6}}],
        [dict(zip(["one", "two", "three", "four", "five"], ROWS, strict=True))],
        [{"law": {"0": ROWS[0], "1": ROWS[1]}, "art": dict(enumerate(ROWS[2:]))}],
        [{"subject": "law", "rows": ROWS[:2]}, {"subject": "art", "rows": ROWS[2:]}],
        [{"args": {"seed": 1}, "output": "out/", "prompt": "Pick."}, *ROWS, {"total": 5}],
        [[row | {"thoughts": [{"n": n, "cost": 1} for n in range(9)]} for row in ROWS]],
    ],
    ids=range(9),
)
def test_the_rows_are_found(tmp_path, lines):
    assert counts(scored(tmp_path, *lines)) == (3, 2, 0)


@pytest.mark.parametrize(
    "lines",
    [
        [*ROWS, {"error": "timeout"}],
        [*ROWS, {"answer": "A", "status": "lost", "seconds": 9, "tries": 3}],
        [{"rows": [*ROWS, {"error": "timeout"}]}],
        [{"rows": ROWS, "failed": [{"answer": "A"}]}],
        [BY_ID | {"q7": {"status": "lost"}}],
        [BY_ID | {"q7": None}],
    ],
    ids=range(6),
)
def test_a_question_that_failed_is_never_taken_for_a_summary(tmp_path, lines):
    report = scored(tmp_path, *lines, skip_invalid=True)
    assert (report.correct, report.skipped + report.unanswered) == (3, 1)


def test_lists_of_right_and_wrong_rows_are_marks_and_no_groups(tmp_path):
    report = scored(tmp_path, {"correct": [ROWS[0], ROWS[1], ROWS[3]], "incorrect": ROWS[2::2]})
    assert (report.accuracy, report.groups, report.marks.agreeing) == (0.6, {}, 5)


def test_a_rows_own_objects_are_its_samples(tmp_path):
    samples = {own: [{"text": it, "tokens": 9} for it in says(own)] for own in ("ABA", "BAA")}
    report = scored(tmp_path, [{"answer": "A", "samples": each} for each in samples.values()])
    assert (report.questions, counts(report)) == (2, (4, 2, 0))


def reply(shape, text):
    message = {"role": "assistant", "content": text}
    parts = [{"type": "text", "text": text}]
    return {
        "openai": {"choices": [{"message": message, "finish_reason": "length"}]},
        "choices": [{"text": text, "finish_reason": "length"}],
        "responses": {"status": "incomplete", "output": [{"type": "message", "content": parts}]},
        "anthropic": {"content": parts, "stop_reason": "max_tokens"},
        "gemini": {"candidates": [{"content": {"parts": parts}, "finishReason": "MAX_TOKENS"}]},
        "ollama": {"message": message},
        "sharegpt": [{"from": "human", "value": "Is it B?"}, {"from": "gpt", "value": text}],
    }[shape]


@pytest.mark.parametrize("written", [lambda cell: cell, json.dumps, repr])
@pytest.mark.parametrize("shape", ["openai", "choices", "responses", "anthropic", "gemini"])
def test_an_apis_whole_reply(shape, written):
    report = score([{"x": written(reply(shape, it["response"])), "answer": "A"} for it in ROWS])
    assert (counts(report), report.cut_off) == ((3, 2, 0), 5)


@pytest.mark.parametrize("shape", ["ollama", "sharegpt"])
def test_other_chats(shape):
    assert score([{"x": reply(shape, it["response"]), "answer": "A"} for it in ROWS]).correct == 3


DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday"]


def test_lists_side_by_side(tmp_path):
    def scored(document):
        return score(write_lines(tmp_path / "a.json", [document]))

    lists = {"model": "m", "stop": ["x"], "predictions": ["A", "B"], "references": ["A", "A"]}
    assert (scored(lists).accuracy, scored(lists).questions) == (0.5, 2)
    with pytest.raises(DataError, match="2 in 'predictions' and 3 in 'references'"):
        scored(lists | {"references": list("AAA")})
    assert scored({"responses": ["A", "B"], "options": DAYS[:2], "answer": "A"}).questions == 1
