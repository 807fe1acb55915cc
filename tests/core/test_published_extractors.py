import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tram_accuracy import MultipleChoiceAccuracy, TRAMAccuracy, extract_answer

PUBLISHED = re.compile(r"[Tt]he final answer is (?![^\W_]).([A-D])(?![^\W_]).")
PIECES = ["The final answer is ", "the final answer is ", "he final answer is ", "final answer is "]
PIECES += [*"TtABDEab()\n\r .*\ud800é", "(A)", "(C)", "(D", "The ", "FALSE"]
NEAR_MISSES = st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=12).map("".join)


@pytest.mark.slow
@settings(max_examples=1000)
@given(NEAR_MISSES)
def test_strict_equals_the_published_pattern(text):
    match = PUBLISHED.search(text)
    answer = extract_answer(text)
    assert (answer.letter, answer.span) == ((match[1], match.span()) if match else (None, None))
    result = TRAMAccuracy().compute(predictions=[text], references=["A"], return_details=True)
    assert result["answers"] == [answer.letter]


@pytest.mark.parametrize(
    ("response", "letter"),
    [
        *[(f"The final answer is {word}", None) for word in ("FALSE", "(April)", "5AM", "(A1)")],
        ("The final answer is FALSE. So the final answer is _B_", "B"),
        ("The final answer is B.", None),
        ("The final answer is (B", None),
        ("The final answer is (b).", None),
        ("The final answer is (E).", None),
        ("The final answer is **B**", None),
        ("The final answer is (A). No: the final answer is (B).", "A"),
        ("Bathe final answer is [C]", "C"),
    ],
)
def test_strict_quirks(response, letter):
    assert extract_answer(response).letter == letter


@pytest.mark.parametrize(
    ("response", "letter", "rule"),
    [
        (" j\n", "J", "whole response"),
        ("K", None, "none found"),
        (" \n", None, "empty"),
        ("(A) is out. CHOICE :\n c", "C", "answer or choice"),
        ("The answer is definitely B", "B", "lone letter"),
        ("answerisb", None, "none found"),
        ("Answer: I'd say B", "B", "lone letter"),
        ("The answer is (B), not (A)", "B", "parentheses"),
        ("Not (a). The answer is (B)", "A", "parentheses"),
        ("I pick C", "C", "lone letter"),
        ("I'm a fan of C", "C", "lone letter"),
        ("Option I is right, I think", "I", "lone letter"),
        ("éA 是B then c", None, "none found"),
    ],
)
def test_cascade_steps(response, letter, rule):
    answer = extract_answer(response, "cascade")
    assert (answer.letter, answer.rule) == (letter, rule)
    assert letter is None or response[slice(*answer.span)].upper() == letter


def test_cascade_keeps_context_benchs_letter_on_most_responses(responses):
    answers = [(extract_answer(row["response"], "cascade"), row) for row in responses]
    kept = [it.letter == row["cascade"] for it, row in answers if it.rule == "whole response"]
    assert set(kept) == {True}
    assert sum(it.letter == row["cascade"] for it, row in answers) > 0.9 * len(answers)


@pytest.mark.parametrize(
    ("original", "processed", "score"),
    [
        ({"correct_letter": "B"}, {"response": "The answer is B."}, 1.0),
        ({"correct_letter": " b "}, {"response": "B"}, 1.0),
        ({"correct_letter": "A"}, {"response": "B"}, 0.0),
        ({"correct_letter": "B", "choices": "ignored"}, {"response": "B"}, 1.0),
        *[({"correct_letter": blank}, {"response": "B"}, 0.0) for blank in (None, "", " ")],
        *[({"correct_letter": "B"}, {"response": blank}, 0.0) for blank in (None, "")],
        ({}, {}, 0.0),
    ],
)
def test_context_bench_evaluator(original, processed, score):
    evaluator = MultipleChoiceAccuracy()
    assert evaluator.name == "multiple_choice"
    assert evaluator.score(original, processed) == {"mc_accuracy": score}


@pytest.mark.parametrize(("letter", "cause"), [(1, "is a number"), ("K", "beyond J")])
def test_the_evaluator_refuses_a_letter_that_could_never_score(letter, cause):
    with pytest.raises(ValueError, match=cause):
        MultipleChoiceAccuracy().score({"correct_letter": letter}, {"response": "B"})
