"""A later statement against an earlier one."""

import pytest
from reader_cases import DAYS

from tram_eval.core.extractors import extract_answer


def read(response, options=DAYS, **more):
    return extract_answer(response, "robust", options, **more)


@pytest.mark.parametrize(
    "earlier", ["Answer: B. Tuesday, D. Thursday", "The answers are:\n- B. Tuesday\n- D. Thursday"]
)
def test_the_last_sentence_is_weighed_against_an_earlier_list(earlier):
    assert read(f"{earlier}. The answer is (B).").doubt == "conflicting statements"
