"""A run is joined to its references, and what both say is compared."""

import pandas as pd
import pytest
from helpers import says

from tram_eval import score
from tram_eval.errors import DataError

DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday"]


CHOSEN, KEY = "ABCD" * 5, "ACCA" * 5


@pytest.fixture
def key():
    return [{"id": n, "answer": "A", "task": "xy"[n % 2], "options": DAYS} for n in range(4)]


ASKED = "Which day follows Monday?\nA. Tuesday\nB. Monday\nAnswer:"


SHOT = "Which day follows Sunday?\nA. Monday\nB. Tuesday\nAnswer: A\n\n"


@pytest.mark.parametrize(
    ("own", "theirs", "cause"),
    [
        ({"prompt": ASKED}, {"options": DAYS[:2]}, "lists 'Tuesday' as option A"),
        ({"options": DAYS[:2]}, {"prompt": ASKED}, "lists 'Tuesday' as option A"),
        ({"prompt": SHOT + ASKED}, {"options": DAYS[:2]}, "lists 'Tuesday' as option A"),
        (
            {"prompt": ASKED},
            {"prompt": "Which day follows Monday?\n(A) Monday\n(B) Tuesday"},
            "lists",
        ),
        ({"prompt": ASKED}, {"question": "Which day follows Friday?"}, "asks"),
        ({"question": "What is 2 + 2?"}, {"question": "What is 2 + 3?"}, "asks"),
        ({"question": "Two and two make"}, {"prompt": ASKED}, "asks"),
        ({"prompt": ASKED}, {"prompt": ASKED.replace("follows", "precedes")}, "asks"),
        ({"prompt": SHOT + ASKED}, {"options": DAYS[1::-1]}, None),
        ({"prompt": SHOT + ASKED}, {"question": "which day  follows Monday"}, None),
        ({"prompt": f"<|user|>Q: {ASKED}"}, {"prompt": f"{SHOT}Question: {ASKED}"}, None),
        ({"prompt": "zero-shot"}, {"question": "Which day follows Monday?"}, None),
        ({"question": "<image 1> Who?"}, {"question": "Who?"}, None),
        ({"question": ASKED}, {"options": DAYS[:2]}, None),
    ],
)
def test_what_is_said_twice_across_a_join(own, theirs, cause):
    run, key = [{"id": 1, "response": "A"} | own], [{"id": 1, "answer": "A"} | theirs]
    if cause:
        with pytest.raises(DataError, match=cause):
            score(run, references=key)
    else:
        assert score(run, references=key).accuracy == 1


FORMS = {
    "letter": list(KEY),
    "from 0": ["ABCD".index(each) for each in KEY],
    "from 1": [str("ABCD".index(each) + 1) for each in KEY],
    "text": [DAYS["ABCD".index(each)] for each in KEY],
    "label and text": [f"{each}. {DAYS['ABCD'.index(each)]}" for each in KEY],
    "nested": [{"x": each.lower()} for each in KEY],
}


@pytest.mark.parametrize("name", ["answer", "label", "loesung"])
@pytest.mark.parametrize("form", ["letter", "from 0", "text"])
def test_a_runs_own_key_against_the_references(name, form):
    run = pd.DataFrame({"id": range(20), "response": says(KEY), name: FORMS[form]})
    key = pd.DataFrame({"id": range(20), "answer": list(KEY), "options": [DAYS] * 20})
    assert score(run, references=key).accuracy == 1
    with pytest.raises(DataError, match="so the two conflict"):
        score(run, references=key.assign(answer=list(CHOSEN)))


def test_a_second_key_is_compared_past_the_first_rows():
    run = [{"id": n, "response": "A" + " " * 300, "loesung": "AB"[n % 2]} for n in range(2000)]
    key = [{"id": n, "answer": "AB"[n % 2 and n < 1999]} for n in range(2000)]
    with pytest.raises(DataError, match="line 2000: 'loesung' is 'B', not A"):
        score(run, references=key)
    assert score(run, references=key, check_against="loesung").n == 2000


@pytest.mark.parametrize(
    ("ids", "joins"),
    [("q2 q0 q1", True), ("r-3 r-1 r-2", True), ("0 1 3", False), ("2 3 4", False), ("0 1", False)],
)
def test_references_with_no_ids(ids, joins):
    run = [{"id": key, "response": letter} for key, letter in zip(ids.split(), "CAB", strict=False)]
    key = [{"answer": letter} for letter in "ABC"]
    if joins:
        assert score(run, references=key).accuracy == 1
    else:
        with pytest.raises(DataError, match="do not number its 3 rows"):
            score(run, references=key, missing="skip")


def test_references_whose_ids_have_an_odd_name():
    run = [{"id": n, "response": "ABC"[n]} for n in range(3)]
    key = [{"nr": n, "answer": "ABC"[n]} for n in (2, 0, 1)]
    with pytest.raises(DataError, match="id_column='nr'"):
        score(run, references=key)
    assert score(run, references=key, id_column="nr").accuracy == 1
