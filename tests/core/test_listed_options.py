import pytest

from tram_eval import score
from tram_eval.core.listed_options import options_listed

SHOT = "Which month?\nA. May\nB. June\nC. July\nAnswer: B\n\n"
DAYS = ("Monday", "Tuesday")
ASKED = "When?\nA. Monday\nB. Tuesday\n"


def options_in_prompt(prompt, labels):
    return (options_listed(prompt, labels) or [None])[0]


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
        "When?\nOption A: Monday\nOption B: Tuesday",
        "When? Option A: Monday Option B: Tuesday Answer:",
        "When?\nA – Monday\nB – Tuesday",
        "When? (A) Monday (B) Tuesday A:",
        "When? (A) Monday (B) Tuesday. Think it through with care, and then reply with one letter.",
        "When?\n0) Monday\n1) Tuesday\nAnswer:",
        "When? (1) Monday (2) Tuesday",
        "It falls on\n1. Monday\n2. Tuesday\nAnswer:",
        "It falls on\nA: Monday\nB: Tuesday\nA:",
        "When?\n① Monday\n② Tuesday",
        "A. It rains.\nB. It snows.\nWhen?\n(1) Monday\n(2) Tuesday",
        "Which hold?\n1. It rains.\n2. It snows.\n(A) Monday (B) Tuesday",
        "A: When?\nB: Soon.\nA: Good.\nB: Yes.\nWhen is it?\n(a) Monday\n(b) Tuesday",
        "When?\nA: Monday\nB: Tuesday\nDialogue:\nA: Hello.\nB: Hi.",
        ASKED + "Dialogue:\nA: Shall we?\nB: When?\nA: Soon.\nB: Good.",
        ASKED + "Reply in this format:\nAnswer: A\nThink before you write it down.",
        ASKED + "For example: The answer is (B).<|im_end|>\n<|im_start|>assistant\n",
        ASKED + "Reply (A) if it is the first, or (B) if it is the second.",
        ASKED + 'End with "The answer is (A)".\nLet us think step by step.',
        ASKED + "For example, if it is the first, write A.\nWhich is right?",
        "The day is:\n1. Monday\n2. Tuesday\nAnswer with the number.",
        ASKED + "Rules:\n1. Think.\n2. Answer.",
        ASKED + "Rules:\n(a) think\n(b) answer",
        SHOT + "When?\n1. Monday\n2. Tuesday",
        SHOT + "When? (A) Monday (B) Tuesday",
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
        SHOT.replace("Answer: B", 'Answer: It sounds like "moon". So it is (B).') + "When?",
        SHOT + "The day after Sunday is\nAnswer:",
        SHOT.replace("Answer: B", "Answer: June") + "When?",
        SHOT + "When?\nA. Monday,\nat dawn\nB. Tuesday",
        "A: Hello.\nB: Hi.\nWho spoke first?",
        "Dialogue:\nA: Hello.\nB: Hi.\nA: Bye.\nB: Bye.",
        "Put these in order: (1) Dawn. (2) Dusk.",
        "Which hold?\nI. It rains.\nII. It snows.",
        SHOT + "When?\nE. Monday\nF. Tuesday",
        SHOT.replace("Answer: B", "So the answer is (B).") + "When?",
        "When?\nA. Monday\nB. Tuesday\nD. Friday",
        "When?\nA. Monday,\nat dawn\nB. Tuesday",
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
    assert (report.correct, "options:some" in report.signature) == (2, True)


@pytest.mark.parametrize(
    ("question", "has_options"),
    [
        ("When? (a) Monday (b) Tuesday", True),
        ("When?\n1. Monday\n2. Tuesday", True),
        ("It falls on\n(a) Monday\n(b) Tuesday", True),
        ("It falls on (A) Monday (B) Tuesday", True),
        ("Find (a) the speed, and (b) the time.", False),
        ("How far is it? (a) How fast? (b) How long?", False),
        ("Two things happen.\n1. It rains.\n2. It snows.", False),
    ],
)
def test_a_questions_parts_are_not_its_options(question, has_options):
    assert (
        bool(score([{"question": question, "response": "A", "answer": "A"}]).chance) == has_options
    )
