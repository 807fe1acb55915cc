"""`tram-accuracy explain`."""

import pytest
from helpers import cli

RESPONSE = (
    "<think>The answer is D.</think>I would not choose A. The answer is B. Wait, it is C.\n"
    "Hope this helps!\nQuestion: And then?\nAnswer: A"
)


def test_it_prints_the_trace():
    lines = [line.strip() for line in cli("explain", RESPONSE).stdout.splitlines()]
    assert lines[:2] == ["C, by implied letter, from “it is C”", "Doubtful: conflicting statements"]
    assert {
        "reasoning: “<think>The answer is D.</think>”",
        "a pleasantry: “Hope this helps!”",
        "another question: “Question: And then? Answer: A”",
        "A from “choose A”, by own choice (an answer stated outright): ruled out: negated",
        "B from “answer is B”, by answer statement (an answer stated outright): not chosen",
        "But it thinks again, and the choice that follows counts instead.",
    } <= set(lines)
    assert [line[:16] for line in lines if line.endswith(": chosen")] == ["C from “it is C”"]


@pytest.mark.slow
def test_options_labels_and_several_answers():
    options = ["--option", "red", "--option", "green"]
    assert cli("explain", "It is green.", *options).stdout.startswith("B, by concluding text")
    assert "ruled out: negated" in cli("explain", "It is not green.", *options).stdout
    assert cli("explain", "Answer: 1, 3", "--labels", "1234", "--multiple").stdout[:3] == "AC,"
    assert cli("explain", "Answer: A, C").stdout.startswith("No answer: several options")
    assert cli("explain", "-", stdin="Answer: B").stdout.startswith("B, ")
    assert cli("explain", "").stdout.startswith("No answer: empty")


def test_bad_settings_are_named():
    assert "not 2 to 26" in cli("explain", "B", "--labels", "1", exit_code=2).output
    options = ["--option", "x"] * 3
    assert "3 options, but 2" in cli("explain", "B", "--labels", "12", *options, exit_code=2).output


def test_a_response_stays_text_and_a_long_trace_is_cut():
    assert "\x1b" not in cli("explain", "<think>\x1b[2J</think>B").stdout
    many = "".join(f"Step {n}: the answer is {'ABCD'[n % 4]}. " for n in range(100))
    assert "… and 60 more …" in cli("explain", many).stdout
