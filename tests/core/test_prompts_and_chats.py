"""What `compute` takes beside plain texts and letters. Files and the reward take the same."""

import numpy as np
import pandas as pd
import pytest
from helpers import says

from tram_accuracy import TRAMAccuracy
from tram_eval import reward, score
from tram_eval.core.inputs import as_options

DAYS = ["Monday", "Tuesday"]
ASKED = "Which day?\nA. Monday\nB. Tuesday"
MIXED = {"predictions": says("A" * 6) + ["The final answer is A."] * 4, "references": ["A"] * 10}


def test_a_first_call_shows_what_robust_would_read(metric, caplog):
    assert metric.compute(**MIXED) == metric.compute(**MIXED) == {"accuracy": 0.6}
    [message] = caplog.messages
    for part in ("4 of 10", "'The final answer is A.'", 'extractor="robust"'):
        assert part in message


def test_the_sample_is_spread_over_the_rows(metric, caplog):
    metric.compute(predictions=says("A" * 900) + ["A"] * 100, references=["A"] * 1000)
    assert "10 of 100 sampled" in caplog.text


def test_no_advice_where_strict_was_named_or_agrees(caplog):
    TRAMAccuracy("strict").compute(**MIXED)
    TRAMAccuracy().compute(**MIXED, extractor="strict")
    TRAMAccuracy().compute(predictions=says("A"), references=["A"])
    assert not caplog.messages


def said(text, role="assistant"):
    return {"role": role, "content": text}


EXAMPLE = [said("An example?", "user"), said("The answer is A.")]
ASKING = [*EXAMPLE, said("Which day?", "user")]
CALL = said("The answer is A.") | {"tool_calls": [{"id": "1"}]}
THOUGHT = {"text": "The answer is A.", "thought": True}


@pytest.mark.parametrize(
    ("response", "letter"),
    [
        ([*ASKING, said("B")], "B"),
        (np.array([*ASKING, said("B")]), "B"),
        (ASKING, None),
        ([], None),
        (ASKING[:1], None),
        ([*ASKING, said("")], None),
        ([*ASKING, said(None)], None),
        ([*ASKING, CALL, said("A", "tool")], None),
        ([*ASKING, CALL, said("A", "tool"), said("B")], "B"),
        ([*ASKING, said("B", "model")], "B"),
        ({"role": "model", "parts": [THOUGHT, {"text": "B"}]}, "B"),
        (said([{"reasoningContent": {"reasoningText": THOUGHT}}, {"text": "B"}]), "B"),
        ([{"generated_text": "B"}], "B"),
        ({"generated_text": "B"}, "B"),
        ([{"generated_text": [*ASKING, said("B")]}], "B"),
        ('{"role": "a doctor", "answer": "B"}', "B"),
    ],
)
def test_only_a_chats_last_turn_is_its_reply(tmp_path, response, letter):
    table = pd.DataFrame({"response": [response], "answer": ["B"]})
    table.to_csv(path := tmp_path / "a.csv")
    for run in (table, pd.read_csv(path)):
        columns = {"predictions": run["response"], "references": ["B"]}
        assert TRAMAccuracy("robust").compute(**columns, return_details=True)["answers"] == [letter]
    assert score(table).letters == score(path).letters == {"B": {letter or "none": 1}}
    assert reward()([response] * 2, answer=["A", "B"]) == [0, letter == "B"]


@pytest.mark.parametrize("options", [None, DAYS])
@pytest.mark.parametrize(
    "reference",
    ["B. Tuesday", "(B) Tuesday", ["b"], "['b']", "The final answer is (B).", "正确答案:B。"],
)
def test_references_that_state_a_letter(metric, reference, options):
    columns = {"predictions": says("B"), "references": [reference], "options": [options]}
    assert metric.compute(**columns) == {"accuracy": 1}
    assert score([{"response": "B", "answer": reference, "options": options}]).accuracy == 1


@pytest.mark.parametrize("reference", ["A dog", "Vitamin B", "A or B", "A. Tuesday", ["A", "B"]])
def test_references_that_do_not(metric, reference):
    with pytest.raises(ValueError, match=r"is not a letter|another's text"):
        metric.compute(predictions=says("B"), references=[reference], options=[DAYS])


def test_an_options_text_goes_before_a_letter_inside_it(metric):
    options = [["C. elegans", "x", "y"]]
    assert metric.compute(predictions=says("A"), references=["C. elegans"], options=options)[
        "accuracy"
    ]


@pytest.mark.parametrize(
    ("prompt", "response", "letter"),
    [
        (ASKED, "On Tuesday.", "B"),
        ([said(ASKED, "user")], "On Tuesday.", "B"),
        (SHOWN := f"{says('A')[0]}\n{ASKED}", f"{SHOWN} B", "B"),
        ("Which day?\n1. Monday\n2. Tuesday", "2", "B"),
        ("Which day?\n0. Monday\n1. Tuesday", "Answer: 1", "B"),
        (f"{ASKED}\n<think>\n", "The answer is B. Or is it?", None),
        ([said(ASKED, "user"), said("<think>")], "The answer is B. Or is it?", None),
        (f"{ASKED}\n<think>\n", "A?</think>B", "B"),
    ],
)
def test_prompts_are_used_as_a_files_are(prompt, response, letter):
    metric, row = TRAMAccuracy("robust"), {"predictions": [response], "references": ["B"]}
    metric.add_batch(**row)
    assert metric.compute(prompts=[prompt], return_details=True)["answers"] == [letter]
    metric.add(prediction=response, reference="Tuesday", prompt=prompt)
    result = metric.compute(**row, prompts=[prompt], options=[DAYS], return_details=True)
    assert result["answers"] == [letter] * 2
    run = [{"prompt": prompt, "response": response, "answer": "Tuesday"}]
    assert score(run).letters == {"B": {letter or "none": 1}}


def test_bad_prompts(metric):
    row = {"predictions": ["A"], "references": ["A"]}
    with pytest.raises(ValueError, match=r"Row 0 .*lists 'Monday' as option A"):
        metric.add_batch(**row, prompts=[ASKED], options=[DAYS[::-1]])
    with pytest.raises(ValueError, match="neither text nor a chat"):
        metric.compute(**row, prompts=[7])
    with pytest.raises(ValueError, match="1 predictions, 2 prompts"):
        metric.compute(**row, prompts=[ASKED] * 2)


@pytest.mark.filterwarnings("error")
def test_printed_options_with_latex_give_no_warning():
    printed = r"['\sqrt{2}', '\\pi', 'it\'s']"
    assert as_options(printed) == (r"\sqrt{2}", r"\pi", "it's")
