import json
import re

import pandas
import pytest
from helpers import cli, write_lines

from tram_eval import score

DAYS = ["Monday", "Tuesday", "Friday"]


def prompts(*flags):
    return list(map(json.loads, cli("prompts", *flags).stdout.splitlines()))


def test_a_table_with_a_column_for_each_option(tmp_path):
    table = {"Question": ["Which day?"], "A": ["Monday"], "B": ["Tuesday"], "Answer": ["B"]}
    pandas.DataFrame(table).to_excel(tmp_path / "own.xlsx", index=False)
    [row] = prompts(tmp_path / "own.xlsx")
    assert (row["id"], row["options"], row["reference"]) == ("0", DAYS[:2], "B")
    assert row["prompt"].endswith("Which day?\n(A) Monday\n(B) Tuesday")
    run = [{"id": row["id"], "response": "Tuesday."}]
    assert score(run, references=tmp_path / "own.xlsx").accuracy == 1


def test_options_that_keep_their_place(tmp_path):
    rows = [
        {"id": "all", "question": "Which?", "options": [*DAYS, "All of the above"], "answer": "D"},
        {"id": "both", "question": "Which?", "options": [*DAYS, "Both A and B"], "answer": "A"},
    ]
    made = prompts(write_lines(tmp_path / "own.jsonl", rows), "--rotate")
    *rotated, fixed = made
    assert [row["options"][0] for row in rotated] == DAYS
    assert {(row["options"][3], row["reference"]) for row in rotated} == {("All of the above", "D")}
    assert fixed["options"] == rows[1]["options"]


def test_a_question_that_lists_its_options_shows_them_once(tmp_path):
    rows = [{"question": "Which day?\nA. Monday\nB. Tuesday\nC. Friday", "answer": "A"}]
    second = prompts(write_lines(tmp_path / "own.jsonl", rows), "--rotate")[1]
    assert second["prompt"].endswith("Which day?\n(A) Tuesday\n(B) Friday\n(C) Monday")
    assert second["reference"] == "C"


@pytest.mark.parametrize("flag", ["--openai-batch", "--anthropic-batch"])
def test_any_id_comes_back_from_a_batch(tmp_path, flag):
    ids = ["7", "law/a_b", "Bio 1.2", "é--x", "tram_1"]
    rows = [{"id": key, "question": f"{key}?", "options": DAYS, "answer": "A"} for key in ids]
    table = write_lines(tmp_path / "own.jsonl", rows)
    references = write_lines(tmp_path / "prompts.jsonl", prompts(table, "--rotate"))
    keys = [each["custom_id"] for each in prompts(table, "--rotate", flag, "m")]
    assert flag == "--openai-batch" or all(re.fullmatch(r"[A-Za-z0-9_-]{1,64}", it) for it in keys)
    reply = {"type": "succeeded", "message": {"content": "A"}}
    report = score([{"custom_id": key, "result": reply} for key in keys], references=references)
    assert (report.questions, report.accuracy, report.circular_accuracy) == (5, 1 / 3, 0)
    assert (report.pass_at_k, report.majority_accuracy) == (None, None)
    assert "pass@" not in repr(report)


def test_what_a_table_lacks_is_named(tmp_path):
    table = write_lines(
        tmp_path / "own.jsonl", [{"ask": "Name a day.", "options": DAYS, "answer": "A"}]
    )
    assert "--question-column" in cli("prompts", table, exit_code=1).output
    assert "Name a day." in prompts(table, "--question-column", "ask")[0]["prompt"]
    assert "are for TRAM" in cli("prompts", table, "--paper", exit_code=2).output


@pytest.mark.parametrize("name", ["passage", "Context", "doc.article"])
def test_a_passage_belongs_in_the_prompt(tmp_path, name):
    row = {name: "Ann left on Friday.", "question": "When?", "options": DAYS, "answer": "C"}
    row |= {"explanation": "She left on Friday, as it says.", "remark": "This came from a diary."}
    done = cli("prompts", write_lines(tmp_path / "own.jsonl", [row]))
    prompt = json.loads(done.stdout)["prompt"]
    assert ": Ann left on Friday.\nQuestion: When?\n(A) Monday" in prompt
    assert "She left" not in prompt + done.stderr
    assert "The text in 'remark' is not in the prompts" in done.stderr


@pytest.mark.parametrize(("after", "kept"), [("Assume a leap year.", True), ("Answer:", False)])
def test_text_after_a_questions_own_list(tmp_path, after, kept):
    row = {"question": f"Which day?\nA. Monday\nB. Tuesday\n{after}", "answer": "A"}
    [made] = prompts(write_lines(tmp_path / "own.jsonl", [row]))
    question = f"Which day?\n{after}" if kept else "Which day?"
    assert made["prompt"].endswith(f"Question: {question}\n(A) Monday\n(B) Tuesday")
