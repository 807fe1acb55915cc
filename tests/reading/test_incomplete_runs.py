"""Runs that lack some of their questions."""

import re
import shlex

import pytest
from helpers import cli

from tram_eval import compare, score
from tram_eval.errors import DataError

DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday"]


def advice(*args):
    """The flags that the error names, in its order."""
    said = cli("score", *args, exit_code=1).stderr
    return [shlex.split(each) for each in re.findall(r"(--[\w-]+ \S+)\.(?:\s|$)", said)]


def test_the_advice_for_a_run_with_gaps(misleading):
    for run in ("shards", "inspect_cancelled.json"):
        [skip] = advice(run)
        assert "missing questions left out" in cli("score", run, *skip).stdout.splitlines()[1]


@pytest.fixture
def key():
    return [{"id": n, "answer": "A", "task": "xy"[n % 2], "options": DAYS} for n in range(4)]


def test_references_with_no_response(key):
    run = [{"id": n, "response": "A"} for n in range(3)]
    with pytest.raises(DataError, match=r"1 of 4 .*'3'.*missing='wrong'.*missing='skip'"):
        score(run, references=key)
    for extractor in ("robust", "cascade"):
        wrong = score(run, references=key, missing="wrong", extractor=extractor)
        assert (wrong.accuracy, wrong.groups["y"].accuracy) == (0.75, 0.5)
        assert (wrong.unanswered_reasons, wrong.skipped_share) == ({"no response": 1}, 0)
    skipped = score(run, references=key, missing="skip")
    assert skipped.accuracy == 1
    assert "1 missing question(s) left out" in repr(skipped).splitlines()[1]
    assert compare(run, run[:2], references=key, missing="wrong").n == 4
    assert "left out" in repr(compare(run, run[:2], references=key, missing="skip")).split("\n")[0]
    with pytest.raises(ValueError, match="wrong or skip"):
        score(run, references=key, missing="drop")


def test_a_missing_rotation_is_a_missing_reference():
    key = [{"id": 1, "rotation": n, "answer": "AB"[n]} for n in range(2)]
    run = [{"id": 1, "rotation": 0, "response": "A"}]
    with pytest.raises(DataError, match="1 of 2 references"):
        score(run, references=key)
    assert score(run, references=key, missing="wrong").accuracy == 0.5


def test_references_count_what_an_unfinished_run_lacks(misleading, key):
    flags = {"references": key, "missing": "wrong"}
    assert score("inspect_cancelled.json", **flags).accuracy == 0.25
    with pytest.raises(DataError, match="did not finish"):
        score("inspect_cancelled.json", missing="wrong")
