"""`labels`, `multiple` and doubt, through every front end."""

import json

import pandas as pd
import pytest
from helpers import cli, counts, read_lines, write_lines, write_run

from tram_accuracy import TRAMAccuracy, __version__, extract_answer
from tram_eval import compare, score
from tram_eval.lm_eval import robust_filter

DAYS = ["Monday", "Tuesday", "Wednesday"]


def details(predictions, references, **more):
    return TRAMAccuracy("robust").compute(
        predictions=predictions, references=references, return_details=True, **more
    )


@pytest.mark.parametrize(
    "labels", ["123", "1,2,3", "(1) (2) (3) (4)", [[1, 2, 3], "123"], pd.Series(["123"] * 2)]
)
def test_ways_to_give_labels(labels):
    result = details(["3", "Answer: 1"], ["C", "2"], labels=labels, options=[DAYS] * 2)
    assert (result["answers"], result["accuracy"]) == (["C", "A"], 0.5)
    assert result["signature"].startswith("extractor:robust|options:yes|labels:1,2,3")


def test_labels_and_multiple_by_row():
    result = details(
        ["2", "ب", "A, C", "A, C"],
        ["B", "B", "AC", "A"],
        labels=["12", "ابج", None, None],
        multiple=[False, False, True, False],
    )
    assert (result["answers"], result["correct"]) == (["B", "B", "AC", None], 3)
    assert (
        result["signature"]
        == f"extractor:robust|options:no|labels:mixed|multiple:some|version:{__version__}"
    )


@pytest.mark.parametrize(
    "reference",
    ["AC", "CA", "a,c", "A and C", ["C", "A"], {"A", "C"}, "['A', 'C']", ["Monday", "Wednesday"]],
)
def test_a_set_is_right_only_where_it_is_equal(reference):
    result = details(
        ["A, C", "A", "A, B, C"],
        [reference] * 3,
        options=[DAYS] * 3,
        multiple=True,
        return_average=False,
    )
    assert result["accuracy"] == [1, 0, 0]


@pytest.mark.parametrize(
    ("reference", "more"),
    [
        ("Tuesday", {"options": [DAYS]}),
        ("tuesday ", {"options": [DAYS]}),
        (2, {"labels": "123"}),
        ("(ii)", {"labels": "I,II,III"}),
        ("Б", {"labels": "АБВ"}),
        ("B", {"options": [["B", "A", "O"]]}),
    ],
)
def test_kinds_of_reference(reference, more):
    assert details(["the second option"], [reference], **more)["accuracy"] == 1


@pytest.mark.parametrize(
    ("reference", "more", "message"),
    [
        (
            "2",
            {"labels": "12", "options": [["2", "4"]]},
            "could mean option A or B. Give its letter",
        ),
        ("B", {"labels": "BCD"}, "could mean option A or B"),
        ("2", {"options": [["2", "4"]]}, "is a number.*labels="),
        ("x", {"options": [["p", "q"]]}, "beyond the row's 2 options"),
        ("AB", {}, "several.*multiple=True"),
        ("D", {"labels": "123"}, "beyond the row's 3 labels"),
        ("A", {"labels": "12", "options": [DAYS]}, "3 options, but 2 labels"),
        ("A", {"labels": "112"}, "different labels"),
        ("A", {"labels": ["1", "2"]}, "one string for all"),
        ("A", {"labels": ["1"]}, "Give a row's labels together"),
        ("A", {"multiple": "maybe"}, "True or False"),
        (
            "A",
            {"labels": "12", "extractor": "strict"},
            "cannot take labels. Use extractor='robust'",
        ),
        ("A", {"multiple": True, "extractor": "cascade"}, "cannot take multiple"),
    ],
)
def test_bad_settings(reference, more, message):
    with pytest.raises(ValueError, match=message):
        details(["A"], [reference], **more)


def test_extract_answer_needs_robust_for_them():
    with pytest.raises(ValueError, match="cannot take labels"):
        extract_answer("1", labels="12")


def test_added_rows_keep_them(metric):
    metric.add(prediction="2", reference="2", labels=["1", "2"])
    metric.add_batch(predictions=["A, B"], references=["AB"], multiple=True)
    with pytest.raises(ValueError, match="cannot take labels"):
        metric.compute()
    with pytest.raises(ValueError, match="their own labels"):
        metric.compute(labels="12", extractor="robust")
    assert metric.compute(extractor="robust") == {"accuracy": 1}
    metric.add(prediction="1, 2", reference="A")
    assert metric.compute(extractor="robust", labels="12", multiple=True, return_details=True)[
        "answers"
    ] == ["AB"]


def test_doubt_gives_a_range_and_a_warning(tmp_path, caplog):
    responses = ["Maybe the answer is A.", *["Maybe the answer is B."] * 2, *"A" * 7]
    result = details(responses, ["A"] * 10)
    assert (result["doubtful"], result["accuracy_range"]) == (3, [0.7, 1.0])
    assert "from 70.0% to 100.0%" in caplog.text
    report = score(write_run(tmp_path / "a.jsonl", responses), rows=tmp_path / "rows.jsonl")
    assert (report.doubtful, report.accuracy_range) == (3, (0.7, 1.0))
    assert "Doubtful: 3, which allow an accuracy of 70.0–100.0%" in repr(report)
    assert read_lines(tmp_path / "rows.jsonl")[0]["doubt"] == "a guess"


@pytest.mark.parametrize(("doubtful", "warnings"), [(2, 0), (3, 1)])
def test_the_warning_past_two_points(tmp_path, doubtful, warnings):
    responses = ["Maybe the answer is A."] * doubtful + ["A"] * (100 - doubtful)
    assert len(score(write_run(tmp_path / "a.jsonl", responses)).warnings) == warnings


@pytest.mark.parametrize(
    ("response", "keyword", "flag"),
    [
        ("Answer: 2", "labels=", "--labels"),
        ("Answer: A, B", "multiple=True", "--multiple"),
        ("Tuesday", "pass the options", "pass the options"),
    ],
)
def test_a_warning_names_the_likely_cure(tmp_path, caplog, response, keyword, flag):
    details([response], ["A"])
    assert keyword in caplog.text
    assert "strict" not in caplog.text
    assert flag in cli("score", write_run(tmp_path / "a.jsonl", [response])).stderr


def test_the_commands(tmp_path):
    path = write_run(tmp_path / "a.jsonl", ["1 and 3", "2"], ["1,3", "A"])
    report = json.loads(
        cli("score", path, "--labels", "123", "--multiple", "--format", "json").stdout
    )
    assert (report["correct"], report["n"], report["strict_accuracy"]) == (1, 2, None)
    assert "labels:1,2,3|multiple:yes" in report["signature"]
    assert compare(path, path, labels=[1, 2, 3], multiple=True).runs[0].correct == 1
    cli("score", path, "--labels", "123", "--extractor", "strict", exit_code=2)
    cli("score", path, "--labels", "11", exit_code=2)
    cli("score", path, "--labels", "12", "--labels-column", "x", exit_code=2)
    cli("score", path, "--multiple-column", "absent", exit_code=1)


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "parquet"])
def test_columns_of_them(tmp_path, suffix):
    table = pd.DataFrame(
        {
            "id": [1, 2],
            "response": ["2", "A, B"],
            "answer": ["2", "AB"],
            "seen": [["1", "2"], None],
            "many": [False, True],
        }
    )
    path, keywords = tmp_path / f"a.{suffix}", {"labels_column": "seen", "multiple_column": "many"}
    table.to_json(path, orient="records", lines=True) if suffix == "jsonl" else getattr(
        table, f"to_{suffix}"
    )(path)
    assert counts(score(path, **keywords)) == (2, 0, 0)
    run = write_lines(tmp_path / "run.jsonl", table[["id", "response"]].to_dict("records"))
    assert counts(score(run, references=path, **keywords)) == (2, 0, 0)


def test_the_lm_eval_filter_takes_them_from_the_doc():
    docs = [{"labels": ["1", "2"]}, {"multiple": True}, {"labels": [0, 1], "choices": ["x", "y"]}]
    assert robust_filter([["2"], ["A, C"], ["1"]], docs) == [["B"], ["AC"], ["[invalid]"]]


def test_the_run_that_recaps_its_examples(shared):
    assert score(*shared.glob("published/*Qwen*"), skip_invalid=True).accuracy >= 0.465
