"""Each question counts once. The files in inputs/questions/ were made for this project."""

import json
import random
from pathlib import Path

import pandas as pd
import pytest
from helpers import assert_case, cli, counts, read_lines, says, unpacked, write_lines

from tram_eval import compare, diagnose, rows, score
from tram_eval.errors import DataError, SeveralRuns
from tram_eval.reading.history import ledger

FILES = Path(__file__).with_name("inputs") / "questions"
CASES = json.loads((FILES / "cases.json").read_bytes())
STOPS = {
    "two_models_in_a_folder": "a.jsonl and b.jsonl answer the same questions",
    "absent_shard": "one of 4 parts, and the run has only 3",
    "compare_a_partial_run": "a lacks 30 of the 40 questions",
    "joined_by_row_in_error": "no better than chance",
}
KEYS = random.Random(0).choices("ABCD", k=40)


def run_of(right, has_ids=True, has_texts=True, **columns):
    """The first `right` of 40 questions are answered rightly."""
    made = []
    for at, key in enumerate(KEYS):
        [response] = says(key if at < right else "BCDA"["ABCD".index(key)])
        row = {"response": response, "answer": key} | columns
        row |= {"id": at} if has_ids else {}
        made.append(row | ({"question": f"What is in box {at}?"} if has_texts else {}))
    return made


def without_ids(run):
    return [{name: cell for name, cell in row.items() if name != "id"} for row in run]


@pytest.mark.slow
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_each_case(case, tmp_path, monkeypatch):
    monkeypatch.chdir(unpacked(FILES / case["name"], tmp_path / "case"))
    assert_case(case, STOPS)


@pytest.mark.parametrize("has_ids", [False, True])
def test_what_the_contents_cannot_settle(has_ids):
    run = run_of(0, has_ids)[:10] + run_of(40, has_ids)
    with pytest.raises(DataError, match=r"line 11: .* again .*line 1\. 10 of 40") as caught:
        score(run)
    told = {hint.value: score(run, repeats=hint.value) for hint in caught.value.message.hints}
    assert {how: (it.accuracy, it.questions, it.repeated) for how, it in told.items()} == {
        "last": (1, 40, 10),
        "samples": (35 / 40, 40, 0),
        "separate": (40 / 50, 50, 0),
    }
    assert "Rows left out as retries or copies: 10" in repr(told["last"])


def test_an_unknown_way_to_take_repeats():
    with pytest.raises(ValueError, match="last, samples or separate"):
        score(run_of(1), repeats="first")


def test_a_benchmarks_own_duplicates_each_count():
    run = run_of(24, has_ids=False)
    run[30:30] = [run[3]]
    run.append(run[17] | {"response": "I do not know."})
    assert (counts(score(run)), score(run).questions) == ((25, 16, 1), 42)
    assert compare(run, run[::-1]).n == 42


@pytest.mark.parametrize("column", ["image", "passage", "prompt", None])
def test_one_text_about_different_things(column):
    run = [row | {"question": "Which is brighter?"} for row in run_of(24, has_ids=False)]
    run = [
        row | ({column: f"the one of number {at}"} if column else {}) for at, row in enumerate(run)
    ]
    report = score(run)
    assert (report.accuracy, report.questions, report.repeated) == (0.6, 40, 0)


def test_a_few_wrong_rows_listed_again(tmp_path):
    run = run_of(39, has_ids=False)
    write_lines(tmp_path / "run/results.jsonl", run)
    write_lines(tmp_path / "run/incorrect.jsonl", run[39:])
    assert score(tmp_path / "run").accuracy == 39 / 40
    run = run_of(38, has_ids=False)
    nested = score(write_lines(tmp_path / "a.json", [{"mistakes": run[38:], "results": run}]))
    assert (nested.accuracy, list(nested.groups)) == (38 / 40, ["results"])


def test_a_record_of_nothing_but_a_failure():
    run = run_of(24)
    failure = {"id": 7, "error": "timeout"}
    assert (score([failure, *run]).accuracy, score([failure, *run]).repeated) == (0.6, 1)
    with pytest.raises(DataError, match="line 1: the record has no 'answer'"):
        score([failure, *run[8:]])


def test_an_empty_sample_is_no_retry():
    run = run_of(40) + run_of(40)
    run[0], run[41] = run[0] | {"response": ""}, run[41] | {"response": "Hm."}
    assert counts(score(run)) == (78, 0, 2)


@pytest.mark.parametrize("name", ["id", "index"])
def test_ids_that_start_again_with_no_subject(name):
    run = [row | {name: at % 10} for at, row in enumerate(run_of(24, has_ids=False))]
    assert (score(run).accuracy, score(run).questions) == (0.6, 40)
    assert compare(run, run[::-1]).n == 40


def test_one_id_with_two_keys_and_nothing_else():
    run = [row | {"id": at % 20} for at, row in enumerate(run_of(24, has_texts=False))]
    with pytest.raises(DataError, match=r"another reference.*repeats='separate'"):
        score(run)
    assert score(run, repeats="separate").accuracy == 0.6


def test_ids_within_subjects_pair_in_any_order():
    run = [row | {"id": at % 10, "topic": f"t{at // 10}"} for at, row in enumerate(run_of(24))]
    assert compare(run, run[::-1]).n == 40
    assert list(rows(run)["id"][9:11]) == ["t0/9", "t1/0"]


@pytest.mark.slow
@pytest.mark.parametrize("has_texts", [False, True])
@pytest.mark.parametrize("has_ids", [False, True])
@pytest.mark.parametrize("kept_in", ["a column", "lists", "sheets", "files"])
def test_two_models_are_never_pooled(tmp_path, kept_in, has_ids, has_texts):
    runs = {"one": run_of(24, has_ids, has_texts), "two": run_of(32, has_ids, has_texts)}
    path = tmp_path / {"sheets": "runs.xlsx", "files": "runs"}.get(kept_in, "runs.json")
    if kept_in == "a column":
        write_lines(path, [row | {"model": name} for name in runs for row in runs[name]])
    elif kept_in == "lists":
        write_lines(path, [runs])
    elif kept_in == "files":
        for name, run in runs.items():
            write_lines(path / f"{name}.jsonl", run)
    else:
        with pd.ExcelWriter(path) as book:
            for name, run in runs.items():
                pd.DataFrame(run).to_excel(book, sheet_name=name, index=False)
    with pytest.raises(SeveralRuns):
        score(path)
    if has_ids or has_texts:
        assert {run.name: run.accuracy for run in compare(path).runs} == {"one": 0.6, "two": 0.8}
        assert [run.name for run in diagnose(path).runs] == ["one", "two"]


def test_files_that_count_seeds_are_samples(tmp_path):
    for seed, right in enumerate([20, 28]):
        write_lines(tmp_path / f"out_seed{seed}.jsonl", run_of(right))
    assert (score(tmp_path).accuracy, score(tmp_path).questions) == (0.6, 40)


@pytest.mark.parametrize(
    ("names", "lacking"),
    [
        ("rank0 rank1 rank3", 2),
        ("shard_2 shard_3", 1),
        ("rank0 rank1", None),
        ("y2019 y2021", None),
    ],
)
def test_a_gap_among_numbered_parts(tmp_path, names, lacking):
    run = iter(run_of(40))
    paths = [write_lines(tmp_path / f"{name}.jsonl", [next(run)]) for name in names.split()]
    for given in (paths, [tmp_path]):
        if lacking:
            with pytest.raises(DataError, match=f"number {lacking} is not there"):
                score(*given)
        assert score(*given, missing="skip" if lacking else None).n == len(paths)


@pytest.mark.parametrize("has_ids", [False, True])
def test_a_run_that_lacks_questions_of_another(tmp_path, has_ids):
    whole = [row | {"task": "xy"[at // 20]} for at, row in enumerate(run_of(30, has_ids))]
    runs = {"whole": whole, "part": [whole[0] | {"response": None}, *whole[1:25]]}
    for job in (compare, diagnose):
        with pytest.raises(DataError, match="part lacks 15 of the 40"):
            job(runs)
    wrong = compare(runs, missing="wrong", rows=tmp_path / "rows.jsonl")
    part = wrong.runs[1]
    assert (wrong.n, part.no_response, part.macro_accuracy) == (40, 15, 0.6)
    assert {name: each.accuracy for name, each in part.groups.items()} == {"x": 0.95, "y": 0.25}
    assert len(read_lines(tmp_path / "rows.jsonl")) == 80
    assert len(diagnose(runs, missing="wrong").questions) == 40
    skipped = compare(runs, missing="skip")
    assert (skipped.n, skipped.runs[1].accuracy) == (25, 24 / 25)
    assert "Empty" in repr(skipped)


def test_a_missing_question_of_no_known_group_gives_no_scores_by_group():
    run = [row | {"task": "xy"[at // 20]} for at, row in enumerate(run_of(30))][:30]
    keys = [{"id": at, "answer": key, "area": "xy"[at // 20]} for at, key in enumerate(KEYS)]
    report = score(run, references=keys, missing="wrong")
    assert (report.accuracy, report.groups, report.macro_accuracy) == (0.75, {}, None)
    assert "groups of 10 missing question(s) are not known" in " ".join(report.warnings)
    assert score(run, references=keys, missing="wrong", group_by="area").macro_accuracy == 0.75


def test_a_run_with_ids_pairs_with_one_that_has_none(tmp_path):
    assert compare(run_of(24), without_ids(run_of(32))[::-1]).pairs[0].second_better == 8


def test_a_join_by_row_must_be_borne_out():
    keys = [{"answer": row["answer"], "question": row["question"]} for row in run_of(0)]

    def replies(run, *names):
        return [{name: row[name] for name in ("id", "response", *names)} for row in run]

    assert score(replies(run_of(24)), references=keys).accuracy == 0.6
    with pytest.raises(DataError, match="no better than chance"):
        score(replies(run_of(10)), references=keys)
    assert score(replies(run_of(10), "question"), references=keys).accuracy == 0.25


def test_a_late_repeat_in_a_large_run(monkeypatch):
    monkeypatch.setattr(ledger, "_MOST_IN_A_SET", 10)
    run = [{"id": at, "response": "A" + " " * 300, "answer": "AB"[at % 2]} for at in range(3000)]
    report = score([*run, run[0]], extractor="cascade")
    assert (report.n, report.repeated) == (3000, 1)


def test_standard_input_with_repeats():
    lines = "".join(json.dumps(row) + "\n" for row in run_of(24) + run_of(24)[:9])
    assert json.loads(cli("score", "-", "--format=json", stdin=lines).stdout)["accuracy"] == 0.6


@pytest.mark.parametrize("has_texts", [False, True])
def test_a_correction_belongs_to_its_question(tmp_path, has_texts):
    def file_of(topic, *responses):
        run = [{"response": response, "answer": "A"} for response in responses]
        for at, row in enumerate(run if has_texts else ()):
            row["question"] = f"What of {topic} {at}?"
        return run

    own, unrelated = file_of("law", "Hm.", "A", "B"), file_of("art", "Hm.", "B", "A")
    score(own, review=tmp_path / "review.jsonl")
    corrections = [row | {"correction": "A"} for row in read_lines(tmp_path / "review.jsonl")]
    assert score(own, corrections=corrections).correct == 2
    if has_texts:
        assert score(own[::-1], corrections=corrections).correct == 2
    with pytest.raises(DataError, match="no scored row"):
        score(unrelated, corrections=corrections)


def test_a_set_that_is_there_twice_with_no_ids():
    run = [{"prompt": f"{n}?", "response": "A", "reference": "A"} for n in range(3)]
    assert (score(run * 2).n, score(run * 2).repeated) == (3, 3)
    assert score([*run, run[0]]).warnings == []
