"""Each file in inputs/misleading gets its right score, or an error that names the cause."""

import json
from pathlib import Path

import pytest
from helpers import cli

CASES = json.loads((Path(__file__).with_name("inputs") / "misleading/cases.json").read_bytes())
DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday"]
ERRORS = {
    "absent.jsonl": "1 of 2 references have no response",
    "shards": "part1.jsonl has no rows",
    "inspect_cancelled.json": "'cancelled'",
    "answer_is_models.jsonl": "can be read in 2 ways",
    "rotated_unmoved.jsonl": "the options were shuffled",
    "other_question.jsonl": "asks 'Which month follows May?'",
    "opencompass_likelihood.json": "log-likelihood",
    "no_header.csv": "the header is missing",
}


def report_of(*args):
    return json.loads(cli("score", *args, "--format", "json").stdout)


@pytest.mark.slow
@pytest.mark.parametrize("case", CASES, ids=lambda case: " ".join(case["args"]))
def test_each_case(misleading, case):
    if case["args"][0] in ERRORS and case["error"]:
        assert ERRORS[case["args"][0]] in cli("score", *case["args"], exit_code=1).stderr
    else:
        wanted = {key: case[key] for key in case.keys() - {"args", "error", "why"}}
        assert wanted.items() <= report_of(*case["args"]).items()


@pytest.fixture
def key():
    return [{"id": n, "answer": "A", "task": "xy"[n % 2], "options": DAYS} for n in range(4)]
