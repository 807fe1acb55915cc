import pytest

from tram_eval import score
from tram_eval.reading.columns.listed_options import options_in_prompt

SHOT = "Which month?\nA. May\nB. June\nC. July\nAnswer: B\n\n"
DAYS = ("Monday", "Tuesday")


@pytest.mark.parametrize(
    "prompt",
    [
        "When?\nA. Monday\nB. Tuesday",
        "When?\n(a) Monday\n(b) Tuesday\nAnswer:",
        "When?\n\n**A.** Monday\n\n**B.** Tuesday\n\nReply with A or B.",
        "When?\n- A: Monday\n- B: Tuesday\nReply with (A) or (B).",
        "When? Choices: (A) Monday (B) Tuesday\nThink step by step.",
        "何时？A．Monday B．Tuesday\n答案：",
        "Q: When?\n(A) Monday\n(B) Tuesday\nA: Let us think.",
        "1. Read.\n2. Think.\nWhen?\r\nA) Monday\r\nB) Tuesday\r\n",
        "When?\nA. Monday\nB. Tuesday<|im_end|>\n<|im_start|>assistant\n",
        SHOT * 2 + "When?\nA. Monday\nB. Tuesday\nAnswer:",
    ],
)
def test_the_last_questions_options(prompt):
    assert options_in_prompt(prompt, None) == DAYS


@pytest.mark.parametrize(
    "prompt",
    [
        "When?",
        "Reply with (A), (B) or (C).",
        "He left point A. He came to point B. When?",
        "Steps:\n1. Read.\n2. Think.",
        SHOT + "When?\nMonday or Tuesday",
        SHOT + "When?\n1. Monday\n2. Tuesday",
        SHOT + "When?\nE. Monday\nF. Tuesday",
        SHOT.replace("Answer: B", "So the answer is (B).") + "When?",
        "A. It rains.\nB. It snows.\nWhich hold?\n(1) A alone\n(2) Both",
        "When?\nA. Monday\nB. Tuesday\nD. Friday",
        "When?\nA. Monday,\nat dawn\nB. Tuesday",
        "When? (A) Monday (B) Tuesday. Think it through with care, and then reply with one letter.",
    ],
)
def test_where_they_cannot_be_told(prompt):
    assert options_in_prompt(prompt, None) is None


def test_other_layouts_and_labels():
    assert options_in_prompt("A. w B. x\nC. y D. z", None) == tuple("wxyz")
    assert options_in_prompt("A. w\nB. x C. y", None) == tuple("wxy")
    assert options_in_prompt("A. w\nB. x\nC. A. and B. both", None)[2] == "A. and B. both"
    assert options_in_prompt("When?\n1. Monday\n2. Tuesday", ("1", "2", "3")) == DAYS


def test_a_run_says_where_its_options_came_from():
    row = {"id": 1, "prompt": "When?\nA. Monday\nB. Tuesday", "response": "On Tuesday."}
    report = score([row | {"answer": "Tuesday"}])
    assert (report.correct, report.columns["options"]) == (1, "taken from the prompts")
    beyond = row | {"id": 2, "answer": "C", "response": "C"}
    report = score([row | {"answer": "B"}, beyond])
    assert (report.correct, "1 prompt(s) do not show them" in report.warnings[0]) == (2, True)
    given = [{"id": 1, "answer": "A", "options": ["Tuesday", "Monday"]}]
    assert score([row], references=given).correct == 1
