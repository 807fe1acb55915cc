"""Reasoning, in every family of marks."""

import re

import pytest
from helpers import counts, write_run
from reader_cases import DAYS

import tram_eval
from tram_eval.core.extractors import extract_answer
from tram_eval.core.robust.text.reasoning import FAMILIES


def read(response, options=DAYS, **more):
    return extract_answer(response, "robust", options, **more)


def test_unclosed_reasoning_counts_unless_it_was_cut_off(tmp_path):
    text = "One night passes.\n\nanswer: A"
    columns = {
        "prompt": ["Day?", "Day?<think>"] * 2,
        "finish_reason": ["stop"] * 2 + ["length"] * 2,
    }
    run = write_run(tmp_path / "run.jsonl", ["<think>" + text, text] * 2, **columns)
    rows = tram_eval.rows(run).fillna("")
    assert list(rows["evidence"]) == ["answer: A"] * 2 + [""] * 2
    assert list(rows["doubt"]) == ["unclosed reasoning"] * 2 + [""] * 2
    assert list(rows["rule"])[2:] == ["unfinished reasoning"] * 2
    assert list(rows["cut_off"]) == [False, False, True, True]


MARKS = [
    ("<reason>", "</reason>"),
    ("<|content_thinking|>", "<|end_message|><|message_model|><|content_text|>"),
    (" to=self<|message|>", "<|eom|><|start|>assistant to=user<|message|>"),
    ("<think>", "</think>"),
    ("<seed:think>", "</seed:think>"),
    ("<longcat_think>", "</longcat_think>"),
    ("<reasoning>", "</reasoning>"),
    ("[THINK]", "[/THINK]"),
    ("◁think▷", "◁/think▷"),
    ("<|open|>think<|sep|>", "<|close|>think<|sep|>"),
    ("<|begin_of_thought|>", "<|end_of_thought|>"),
    ("<|im_start|>think\n", "\n<|im_start|>answer\n"),
    ("<|START_THINKING|>", "<|END_THINKING|>"),
    ("<|inner_prefix|>", "<|inner_suffix|>"),
    ("<unused94>thought\n", "<unused95>"),
    ("<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"),
    ("analysis", "assistantfinal"),
    ("<|channel>thought\n", "<channel|>"),
    ("thought\n", "<channel|>"),
    ("Here is my thought process:\n", "\nHere is my response:\n"),
]


def test_each_family_has_an_example():
    for name, family in FAMILIES.items():
        assert any(re.search(family.opens, a) and re.search(family.closes, b) for a, b in MARKS), (
            name
        )


@pytest.mark.parametrize(("opens", "closes"), MARKS)
def test_reasoning_in_any_marks(opens, closes):
    thought = "The answer is A. The holiday adds a day, and so the"
    answer = read(response := f"{opens}{thought} parcel is late.{closes}Wednesday")
    assert (answer.letter, answer.doubt, response[slice(*answer.span)]) == ("C", None, "Wednesday")
    assert read(opens + thought) == (None, "unfinished reasoning", None)
    only = read(f"{opens}So the answer is B.{closes}")
    assert (only.letter, only.doubt) == ("B", "only in reasoning")


@pytest.mark.parametrize(("opens", "closes"), [each for each in MARKS if each[0][0] in "<[◁"])
def test_a_prompt_that_opens_reasoning(tmp_path, opens, closes):
    responses = [f"The answer is B.{closes}A", "So the answer is A. I should think about that.", ""]
    run = write_run(tmp_path / "run.jsonl", responses, prompt=[f"Day {n}?{opens}\n" for n in "123"])
    report = tram_eval.score(run)
    assert counts(report) == (1, 0, 2)
    assert report.unanswered_reasons == {"unfinished reasoning": 1, "empty": 1}
    assert tram_eval.score(run, extractor="cascade").unanswered == 1


@pytest.mark.parametrize("prompt", ["Day?<think>\n\n</think>\n\n", "Use <think> tags. Day?"])
def test_a_prompt_that_leaves_no_reasoning_open(tmp_path, prompt):
    assert tram_eval.score(write_run(tmp_path / "run.jsonl", ["A"], prompt=[prompt])).correct == 1


def test_reasoning_that_a_server_removed_is_named(tmp_path):
    run = write_run(tmp_path / "run.jsonl", ["A. It takes a day."], prompt=["Day?<think>"])
    report = tram_eval.score(run)
    assert "take its opening mark off the prompts" in report.warnings[0]
