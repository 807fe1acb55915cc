import pandas as pd
import pytest
from helpers import counts, says, write_lines, write_run

from tram_eval import compare, score
from tram_eval.errors import ColumnError, DataError


@pytest.fixture
def score_one(tmp_path):
    return lambda record, **flags: score(write_lines(tmp_path / "run.jsonl", [record]), **flags)


@pytest.mark.parametrize(
    ("response", "reference"),
    [
        ("Response", "REFERENCE"),
        ("prediction", "Answer"),
        ("output", "target"),
        ("completion", "gold"),
        ("Generated Text", "label"),
        ("model_outputs", "correct_letter"),
    ],
)
def test_usual_names(score_one, response, reference):
    report = score_one({response: "B", reference: "(b)", "answer_index": 1})
    assert (report.accuracy, report.columns) == (1, {"response": response, "reference": reference})


@pytest.mark.parametrize(
    ("options", "flags"),
    [
        ({"options": ["x", "y"]}, {}),
        ({"Choices": {"B": "y", "A": "x", "C": None}}, {}),
        ({"Option A": "x", "Option B": "y", "Option C": ""}, {}),
        ({"A": "x", "B": "y"}, {}),
        ({"opa": "x", "opb": "y"}, {"options_column": "opa"}),
        ({"q": {"texts": ["x", "y"]}}, {"options_column": "q.texts"}),
    ],
)
def test_options(score_one, options, flags):
    report = score_one({"response": "y", "answer": "B"} | options, **flags)
    assert (report.accuracy, report.chance) == (1, 0.5)


@pytest.mark.parametrize(
    ("extra", "flag", "column"),
    [
        ({"output": "A"}, "response_column", "response"),
        ({"label": "A"}, "reference_column", "answer"),
        ({"Answer": "A"}, "reference_column", "answer"),
    ],
)
def test_where_two_could_be_meant_it_asks(score_one, extra, flag, column):
    record = {"response": "B", "answer": "B"} | extra
    with pytest.raises(DataError, match=f"in 2 ways.*{flag}={column!r}"):
        score_one(record, skip_invalid=True)
    assert score_one(record, **{flag: column}).accuracy == 1


def test_a_repeated_header_is_ambiguous(tmp_path):
    (tmp_path / "a.csv").write_text("response,answer,answer\nA,A,B\n")
    with pytest.raises(DataError, match="in 2 ways"):
        score(tmp_path / "a.csv")


def test_a_flag_gives_its_column_the_role(score_one):
    assert score_one({"answer": "A", "gold": "B"}, response_column="answer").accuracy == 0
    with pytest.raises(DataError, match="no column 'subject'"):
        score_one({"response": "A", "answer": "A"}, group_by="subject")


def test_groups(tmp_path):
    task, category = ["é", "e\u0301", "É", None], ["p", "q", "p", "p"]
    path = write_run(tmp_path / "a.jsonl", "ABAA", task=task, category=category)
    report = score(path)
    assert {name: group.n for name, group in report.groups.items()} == {"é": 2, "É": 1, "(none)": 1}
    assert report.subgroups["é"]["q"].accuracy == 0
    assert "look alike" in report.warnings[0]
    assert list(score(path, group_by="category").groups) == ["p", "q"]
    assert list(score(write_run(path, "ABAA", category=category)).groups) == ["p", "q"]


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "parquet"])
@pytest.mark.parametrize(
    ("dataset", "fields"),
    [
        ("mmlu", {"choices": ["x", "y"], "answer": 1}),
        ("arc-challenge", {"choices": {"text": ["x", "y"], "label": ["A", "B"]}, "answerKey": "B"}),
        ("arc-challenge", {"choices": {"text": ["x", "y"], "label": ["1", "2"]}, "answerKey": "2"}),
        ("gpqa", {"choices": ["x", "y"], "correct_letter": "B", "answer": "y"}),
        ("hellaswag", {"endings": ["x", "y"], "label": "1"}),
        ("winogrande", {"option1": "x", "option2": "y", "answer": "2"}),
        ("mmlu-pro", {"options": ["x", "y"], "answer": "B", "answer_index": 1}),
    ],
)
def test_datasets(tmp_path, suffix, dataset, fields):
    path = write_lines(tmp_path / f"a.{suffix}", [{"response": each} | fields for each in "yx"])
    if suffix != "jsonl":
        table = pd.read_json(path, lines=True, dtype=False)
        getattr(table, f"to_{suffix}")(path)
    assert counts(score(path, dataset=dataset)) == (1, 1, 0)


@pytest.mark.parametrize(
    ("dataset", "fields"),
    [
        ("arc-challenge", {"choices": {"text": ["x", "y"], "label": ["1", "2"]}, "answerKey": "2"}),
        ("winogrande", {"option1": "x", "option2": "y", "answer": "2"}),
    ],
)
def test_a_datasets_numbers_are_labels(dataset, fields):
    responses = ["2", "The answer is (2).", "The final answer is (B).", "Answer: 1"]
    rows = [{"response": each} | fields for each in responses]
    report = score(rows, dataset=dataset)
    assert (counts(report), report.strict_accuracy) == ((3, 1, 0), 0.25)
    assert "labels:1,2" in report.signature
    assert counts(score(rows, dataset=dataset, extractor="strict")) == (1, 0, 3)


def test_numbers_are_ambiguous_without_a_dataset(score_one):
    with pytest.raises(DataError, match=r"index0.*index1.*dataset="):
        score_one({"response": "B", "answer": 1})
    with pytest.raises(DataError, match="not the number, from 0, of one"):
        score_one({"response": "B", "choices": ["x"], "answer": -1}, dataset="mmlu")


def test_letters_beyond_the_extractor_are_never_skipped(tmp_path):
    path = write_run(tmp_path / "a.jsonl", "AE", "AE")
    with pytest.raises(DataError, match=r"line 2: .*never be given by the strict"):
        score(path, extractor="strict", skip_invalid=True)
    assert score(path).strict_accuracy is None


def test_a_question_about_a_column_names_its_file(tmp_path):
    paths = [write_run(tmp_path / "a.jsonl", "A"), write_run(tmp_path / "b.jsonl", "A", gold="B")]
    with pytest.raises(ColumnError) as caught:
        compare(paths)
    assert "b.jsonl can be read in 2 ways" in str(caught.value)


def test_options_in_columns_of_any_name():
    run = [{"response": "It is blue.", "answer": "C", "N": "red", "E": "tan", "S, W": "blue"}]
    assert score([run[0] | {"S": "blue"}], options_column="N, E,S").correct == 1
    assert score([run[0] | {"S, W": ["x", "y", "blue"]}], options_column="S, W").correct == 1
    with pytest.raises(ValueError, match="has no column 'Z'"):
        score(run, options_column="N,Z")


@pytest.mark.parametrize("dataset", [None, "arc-challenge"])
@pytest.mark.parametrize(("extractor", "response"), [("robust", "Tuesday"), ("strict", *says("B"))])
def test_options_follow_their_own_labels(dataset, extractor, response):
    row = {"response": response, "answerKey": "B"}
    choices = {"label": ["B", "A"], "text": ["Tuesday", "Monday"]}
    flags = {"extractor": extractor, "reference_column": "answerKey"}
    assert score([row | {"choices": choices}], dataset=dataset, **flags).correct == 1
    assert (
        score([row | {"choices": pd.DataFrame(choices).to_dict("records")}], **flags).correct == 1
    )
