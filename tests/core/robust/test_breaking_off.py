"""Replies that stop in mid-sentence, or loop."""

import json

import pytest
from helpers import cli, write_run
from reader_cases import DAYS

from tram_eval.core.extractors import extract_answer


def read(response, options=DAYS, **more):
    return extract_answer(response, "robust", options, **more)


BROKEN = ["The sum of the days is 2 + 1. So the total is 3", "We add a day to it, and then the"]


def test_the_report_says_how_many_broke_off(tmp_path):
    run = write_run(tmp_path / "run.jsonl", BROKEN + ["A"] * 98)
    printed = cli("score", run).stdout
    assert "2 unanswered (broke off 2)" in printed
    assert "2 stop in mid-sentence or loop: allow the model more tokens." in printed
    report = json.loads(cli("score", run, "--format", "json").stdout)
    assert report["unanswered_reasons"] == {"broke off": 2}


def test_compute_suggests_more_tokens(metric, caplog):
    metric.compute(predictions=BROKEN + ["A"] * 8, references=["A"] * 10, extractor="robust")
    assert "2 stop in mid-sentence" in caplog.text
    assert "state a number" not in caplog.text


@pytest.mark.parametrize("turn", ["So it goes. ", "A. Monday\n", "The answer is (C).\n", "x"])
def test_a_loop_reads_alike_however_long_it_is(turn):
    for frame in ("The answer is (B).\n{}", "{}\nAnswer: D", "{}"):
        answers = [read(frame.format(turn * times)) for times in (100, 1001, 20_000)]
        assert len({(each.letter, each.rule, each.doubt) for each in answers}) == 1
