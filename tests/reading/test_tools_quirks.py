"""What one tool or another does in its own way."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest
from helpers import counts, read_lines, write_lines

from tram_eval import compare, score


def test_vlmevalkits_result_file_and_open_questions(misleading):
    table = pd.read_csv("vlmevalkit_circular.tsv", sep="\t")
    table.loc[len(table)] = {"index": 9, "question": "Why?", "answer": "rain", "prediction": "rain"}
    (run := misleading / "run").mkdir()
    table.to_excel(run / "m_MMBench.xlsx", index=False)
    table.assign(hit=1).to_excel(run / "m_MMBench_exact_matching_result.xlsx", index=False)
    (run / "m_MMBench_exact_matching_result.pkl").write_text("x")
    for given in ([run], sorted(run.glob("*.xlsx"), reverse=True)):
        report = score(*given)
        assert (report.n, report.questions, report.circular_accuracy) == (16, 4, 0.5)
        assert report.warnings == ["1 open question(s) were skipped."]


@pytest.mark.slow
def test_vlmevalkits_result_file_in_another_folder(misleading):
    table = pd.read_csv("vlmevalkit_circular.tsv", sep="\t")
    files = [misleading / "run/a/m_MMBench.xlsx", misleading / "run/b/m_MMBench_gpt_result.xlsx"]
    for path, part in zip(files, (table, table.assign(hit=1)), strict=True):
        path.parent.mkdir(parents=True)
        part.to_excel(path, index=False)
    for given in (files, [misleading / "run"], [shutil.make_archive("both", "zip", "run")]):
        assert score(*given).n == 16
    assert [run.n for run in compare(misleading / "run").runs] == [16, 16]


def test_large_indices_of_other_questions_are_no_rotations(misleading):
    table = pd.read_csv("vlmevalkit_circular.tsv", sep="\t").assign(
        question=list("abcdefghijklmnop")
    )
    assert (score(table).questions, score(table).circular_accuracy) == (16, None)


def test_opencompass_shards_with_repeats_are_one_group(misleading):
    records = list(json.loads(Path("opencompass_repeats.json").read_bytes()).values())
    for shard in range(12):
        write_lines(
            misleading / f"run/quiz_{shard}.json", [dict(enumerate(records[shard * 2 :][:2]))]
        )
    write_lines(misleading / "run/exam_2023.json", [dict(enumerate(records[:2]))])
    groups = score("run").groups
    assert {name: (each.n, each.questions) for name, each in groups.items()} == {
        "quiz": (24, 6),
        "exam_2023": (2, 2),
    }


def test_the_check_names_the_filter_that_reads_most(misleading):
    report = score("lm_eval_two_filters.jsonl")
    assert (report.check.filter, report.check.their_accuracy) == ("flexible-extract", 1)
    assert "(filter flexible-extract)" in repr(report)
    assert score(read_lines(misleading / "lm_eval_two_filters.jsonl")[:4]).check.filter is None


def test_reasoning_that_lm_eval_stripped_or_that_never_ended(misleading):
    first, _, cut = read_lines(misleading / "lm_eval_open_reasoning.jsonl")
    assert counts(score([first | {"resps": [["The answer is B."]]}])) == (1, 0, 0)
    assert score([cut]).unanswered_reasons == {"unfinished reasoning": 1}


@pytest.mark.parametrize(
    ("output", "letter"),
    [
        ("Thinking: Hm.\n\nThe answer is A.\n\nOr not.\n\nB", "B"),
        ("Thinking: The answer is A.\n\nB\n\nOne night passes.\n\nThat is all.", "B"),
        ("Thinking: Hm.\n\nThe answer is A.\n\nTuesday", "B"),
        ("Thinking: Hm.\n\nThe answer is A.\nSignature: e30=\n\nI cannot say.", "none"),
        ("Thinking: The answer is A.\n\n", "none"),
        ("Thinking: one night passes. Answer: B", "B"),
    ],
)
def test_promptfoos_thinking(misleading, output, letter):
    record = read_lines(misleading / "promptfoo_thinking.jsonl")[0] | {
        "response": {"output": output}
    }
    assert score([record]).letters == {"B": {letter: 1}}


def test_a_request_that_failed_in_lmms_eval():
    failure = "[LMMS_EVAL_REQUEST_FAILED after 5 retries] Bad request: (A)"
    record = {"doc_id": 0, "input": "?", "target": "A", "filtered_resps": failure}
    assert score([record]).unanswered_reasons == {"failed request": 1}
