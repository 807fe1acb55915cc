import json
import re

import pytest
import robust_cases as cases
from hypothesis import given, settings
from hypothesis import strategies as st
from robust_cases import EVERY_CASE, FAULTS

from tram_accuracy import MultipleChoiceAccuracy, TRAMAccuracy, extract_answer
from tram_eval.core.robust.reader import _read_by_rules
from tram_eval.core.robust.text import plain_text
from tram_eval.core.robust.wordings import AFFIRMED, DECLARED

WORDINGS = DECLARED + AFFIRMED


def read(response, options=None):
    return extract_answer(response, "robust", options)


@pytest.mark.parametrize("wording", WORDINGS, ids=lambda wording: wording.name)
def test_each_wording_reads_its_example(wording):
    assert read(wording.example)[:2] == ("B", wording.name)


@pytest.mark.parametrize(("options", "response", "letter"), EVERY_CASE)
def test_with_options(options, response, letter):
    assert read(response, options).letter == letter


@pytest.mark.parametrize(("response", "letter"), [case[1:] for case in cases.LETTERED])
def test_without_options(response, letter):
    assert read(response).letter == letter


@pytest.mark.parametrize("fault", FAULTS, ids=lambda fault: fault["kind"])
def test_known_faults(fault):
    assert read(fault["response"], fault["options"]).letter == fault["label"]


@pytest.mark.parametrize(
    ("response", "reason"),
    [
        (None, "empty"),
        (" \n", "empty"),
        ("<think>The answer is B", "unfinished reasoning"),
        ("The answer is B or C.", "several options"),
        ("Who knows?", "none found"),
    ],
)
def test_reasons_for_no_answer(response, reason):
    assert read(response) == (None, reason, None)


def test_letters_run_to_j_or_to_the_last_option():
    assert [read(f"Answer: {letter}").letter for letter in "JK"] == ["J", None]
    options = [f"{n} days" for n in range(11)]
    result = TRAMAccuracy("robust").compute(predictions=["K"], references=["K"], options=[options])
    assert result == {"accuracy": 1.0}


def test_the_evaluator_reads_choices():
    original = {"correct_letter": "B", "choices": cases.DAYS}
    assert MultipleChoiceAccuracy().score(original, {"response": "Tuesday"})["mc_accuracy"] == 0
    robust = MultipleChoiceAccuracy(extractor="robust")
    assert robust.score(original, {"response": "Tuesday"})["mc_accuracy"] == 1


@given(
    st.sampled_from(
        ["{}", "The answer is {}.", "Answer: {}", "I choose {}.", "{} is correct.", "答案是{}。",
         "It takes a day.\n\n{}", "{}\n\nThe rest are late.", "The answer is A. Wait, it's {}."]
    ),
    st.sampled_from(
        ["{}", "({})", "[{}]", "**{}**", "*{}*", "`{}`", "${}$", "**({})**", '"{}"', "<b>{}</b>",
         r"\boxed{{{}}}", r"$\text{{{}}}$", r"\({}\)", "（{}）"]
    ),
    st.sampled_from("ABCD"),
    st.sampled_from([None, cases.DAYS]),
)  # fmt: skip
@settings(max_examples=1100)
def test_markup_does_not_change_the_answer(frame, markup, letter, options):
    assert read(frame.format(markup.format(letter)), options).letter == letter


@given(st.text(" \t\n\r", max_size=200), st.text(" \t\n\r", max_size=200))
@settings(max_examples=8)
def test_line_ends_and_surrounding_space_do_not_change_the_answer(before, after):
    for options, response, letter in EVERY_CASE:
        for line_end in ("\n", "\r\n"):
            changed = before + response.replace("\n", line_end) + after
            assert read(changed, options).letter == letter, changed


@given(st.randoms(use_true_random=False))
@settings(max_examples=10)
def test_a_text_answer_moves_with_its_option(random):
    for options, response, letter in cases.BY_TEXT:
        if letter and "(B)" not in response:
            shuffled = random.sample(options, len(options))
            chosen = shuffled[ord(read(response, shuffled).letter) - ord("A")]
            assert chosen == options[ord(letter) - ord("A")]


FRAGMENTS = sorted({part for case in EVERY_CASE for part in re.split(r"(?<=[ \n(>])", case[1])})
MIXTURES = st.lists(
    st.sampled_from(FRAGMENTS)
    | st.sampled_from([case[1] + "\n" for case in EVERY_CASE])
    | st.text(st.characters(), max_size=3),
    max_size=8,
).map("".join)


@given(MIXTURES, st.sampled_from([None, cases.DAYS]))
@settings(max_examples=600)
def test_the_span_lies_on_the_evidence(response, options):
    response = "İß " + response  # These change length when their case changes.
    answer = read(response, options)
    assert (answer.span is None) == (answer.letter is None)
    if answer.letter:
        start, end = answer.span
        assert 0 <= start < end <= len(response)
        evidence = plain_text(response)[start:end].upper()
        text = cases.DAYS[ord(answer.letter) - ord("A")].upper() if options else None
        assert re.search(rf"(?<![A-Z])({answer.letter}|{text})(?![A-Z])", evidence)


@given(MIXTURES | st.text(), st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=4), max_size=5))
@settings(max_examples=600)
def test_no_text_raises(response, options):
    assert read(response, options).letter in [None, *"ABCDEFGHIJ"[: len(options) or 10]]


@given(
    MIXTURES, st.sampled_from([". The answer is (B).", "\nThe answer is C", '", "answer_a": "D"}'])
)
@settings(max_examples=400)
def test_the_shortcut_gives_what_the_rules_give(opening, ending):
    options = tuple(cases.DAYS)
    by_rules = _read_by_rules(opening + ending, options)
    assert read(opening + ending, options).letter == by_rules.letter


def test_the_shortcut_on_real_responses(responses):
    for row in responses:
        by_rules = _read_by_rules(row["response"], tuple(row["options"]))
        assert read(row["response"], row["options"]).letter == by_rules.letter, row["id"]


@pytest.mark.parametrize("filler", ["word ", " ", "*", "(", "1", "\n"])
def test_nothing_is_truncated(filler):
    assert read(f"The answer is (B).\n{filler * 200_000}").letter == "B"
    assert read(f"{filler * 200_000}\nAnswer: C").letter == "C"


@pytest.mark.parametrize(
    ("stratum", "agree", "wrong"), [("typical", 0.985, 0.008), ("hard", 0.93, 0.03)]
)
def test_agreement_with_the_labels(shared, stratum, agree, wrong):
    rows = map(json.loads, (shared / "labelled.jsonl").read_bytes().splitlines())
    pairs = [
        (read(row["response"], row["options"]).letter, row["label"])
        for row in rows
        if row["stratum"] == stratum
    ]
    assert sum(ours == label for ours, label in pairs) / len(pairs) >= agree
    assert sum(ours not in (None, label) for ours, label in pairs) / len(pairs) <= wrong
