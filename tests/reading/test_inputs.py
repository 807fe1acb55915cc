"""Ordinary files that are easy to misread. Those in inputs/ were made for this project."""

import json
from contextlib import suppress
from pathlib import Path

import pandas as pd
import pytest
from datasets import Dataset
from helpers import counts, read_lines, says, write_lines, write_run
from hypothesis import given, settings
from hypothesis import strategies as st

from tram_eval import compare, score
from tram_eval.errors import ColumnError, DataError
from tram_eval.pipeline.jobs import score_run
from tram_eval.reading.preview import preview
from tram_eval.settings import Host, Limits, Reading, Settings, Writing

INPUTS = Path(__file__).parent / "inputs"
PROMPTS = INPUTS / "batch/prompts.jsonl"
ROWS = [{"id": n, "response": says("AB")[n], "reference": "A"} for n in range(2)]


def written(folder, name, text):
    (path := folder / name).write_text(text, encoding="utf-8")
    return path


@pytest.mark.parametrize(
    ("name", "accuracy", "questions", "n"),
    [
        ("answer_is_models.csv", 0, 2, 2),
        ("samples.csv", 4 / 6, 2, 6),
        ("labelled_options.jsonl", 1, 1, 1),
        ("text_reference.jsonl", 1, 1, 1),
        ("pandas_split.json", 0.5, 2, 2),
        ("pandas_string_index.json", 0.5, 2, 2),
        ("one_row_a_sample.jsonl", 6 / 9, 3, 9),
        ("unequal_samples.jsonl", 0.5, 2, 10),
        ("lm_eval_0.4.5_two_filters.jsonl", 0.2, 10, 10),
        ("batch/retry", 1, 36, 36),
        ("batch/n4.jsonl", 0.5, 36, 90),
        ("batch/gemini.jsonl", 1, 36, 36),
    ],
)
def test_the_right_result(name, accuracy, questions, n):
    report = score(INPUTS / name, references=PROMPTS if name.startswith("batch") else None)
    assert (report.accuracy, report.questions, report.n) == (accuracy, questions, n)


@pytest.mark.parametrize(
    ("name", "error"),
    [
        ("stray.tsv", "line 2: a quote"),
        ("short_row.csv", "line 4: the last row is cut off"),
    ],
)
def test_the_right_error(name, error):
    with pytest.raises(DataError, match=error):
        score(INPUTS / name)


@pytest.mark.parametrize("name", ["Expected answer", "key", "solution", "gold_label", "GT"])
def test_a_second_reference_column(tmp_path, name):
    differs = write_run(tmp_path / "a.jsonl", "AB", "AB", **{name: "AC"})
    with pytest.raises(ColumnError) as caught:
        score(differs)
    assert f"reference_column={name!r}" in str(caught.value)
    assert score(differs, reference_column=name).correct == 1
    for harmless in (["(a)", "B"], ["Add the two hours.", None]):
        assert score(write_run(tmp_path / "b.jsonl", "AB", "AB", **{name: harmless})).correct == 2


def test_references_that_conflict_with_the_runs_own(tmp_path):
    references = INPUTS / "renumbered_references.jsonl"
    with pytest.raises(DataError, match=r"line 1: .* conflict"):
        score(INPUTS / "renumbered_run.jsonl", references=references, skip_invalid=True)
    own = write_lines(tmp_path / "a.jsonl", [{"id": 0, "response": "B", "answer": "B"}])
    with pytest.raises(DataError, match="check_against='answer'"):
        score(own, references=references)
    assert score(own, references=references, check_against="answer", missing="skip").correct == 0


@pytest.mark.parametrize(
    "names",
    ["Option 1,Option 2", "option1,option2", "opa,opb", "choice_0,choice_1", "answer_a,answer_b"],
)
def test_options_spread_over_columns(tmp_path, names):
    path = written(
        tmp_path, "a.csv", f"response,reference,{names}\nIt is Friday.,B,Monday,Friday\n"
    )
    assert score(path).correct == 1


def test_a_gap_among_the_options_columns(tmp_path):
    path = written(tmp_path, "a.csv", "response,reference,option1,option2,option4\nz,C,x,y,z\n")
    with pytest.raises(ColumnError, match="'option2' and 'option4'"):
        score(path)
    assert score(path, options_column="option1,option2,option4").correct == 1


@pytest.mark.parametrize(("cell", "chance"), [(["x", "y"], 0.5), ("A. x\nB. y", 0.5), ("z", None)])
def test_a_less_usual_name_gives_options_if_it_holds_them(cell, chance):
    assert score([{"response": "B", "reference": "B", "Alternatives": cell}]).chance == chance


@pytest.mark.parametrize(
    ("kind", "letter"), [("index0", "C"), ("index1", "B"), ("text", "D"), ("label", "A")]
)
def test_saying_what_a_number_is(kind, letter):
    rows = [{"response": "?", "reference": 2, "options": ["5", "4", "3", "2"]}]
    assert list(score(rows, reference_as=kind, labels="2345").letters) == [letter]
    with pytest.raises(DataError, match=r"is not the .* of one option"):
        score([rows[0] | {"reference": -1}], reference_as=kind, labels="2345")


@pytest.mark.parametrize("extractor", ["strict", "cascade", "robust"])
@pytest.mark.parametrize("is_joined", [False, True])
def test_responses_that_repeat_their_prompt(extractor, is_joined):
    run = rows = read_lines(INPUTS / "echo.jsonl")
    if is_joined:
        run = [{"id": row["id"], "response": row["generated_text"]} for row in rows]
    report = score(run, extractor=extractor, references=rows if is_joined else None)
    assert counts(report) == (9, 0, 0)
    assert report.warnings[0].startswith("9 response(s) begin with their prompt")


@pytest.mark.parametrize(
    "rows",
    [
        [ROWS[0], ROWS[0] | {"response": "B"}, ROWS[1]],
        [ROWS[0] | {"sample": 0}, ROWS[0] | {"sample": 1, "reference": "B"}],
        [ROWS[0], ROWS[1] | {"reference": "Paris"}],
        [ROWS[0], ROWS[1] | {"reference": 2}],
    ],
)
def test_skipping_is_not_advised_where_it_would_bias(rows):
    with pytest.raises(DataError, match="line 2") as caught:
        score(rows)
    assert "skip_invalid" not in str(caught.value)


def test_every_share_weighs_questions_alike():
    report = score(INPUTS / "unequal_samples.jsonl")
    assert report.accuracy_range == (0.5, 0.5)
    rows = [ROWS[0] | {"response": says("AAA")}, ROWS[1]]
    assert score(rows).strict_accuracy == 0.5
    assert compare(rows, ROWS).pairs[0].difference == 0


def test_a_reply_that_looks_like_a_list_is_one_reply():
    assert score([{"response": '["A", "C"]', "reference": "A"}]).n == 1


def test_why_a_response_ended():
    report = score(INPUTS / "batch/responses.jsonl", references=PROMPTS)
    assert (report.correct, report.cut_off, report.unanswered_reasons["refusal"]) == (29, 6, 1)
    reasons = ["MAX_TOKENS", "Length", "SAFETY", "content_filter", "refusal"]
    rows = [{"response": "", "reference": "A", "finish_reason": each} for each in reasons]
    for extractor in ("strict", "robust"):
        report = score(rows, extractor=extractor)
        assert report.cut_off == 2
        assert report.unanswered_reasons == {"empty": 2, "content filter": 2, "refusal": 1}


def test_a_retry_may_come_before_its_failure():
    files = sorted((INPUTS / "batch/retry").iterdir(), reverse=True)
    assert counts(score(files, references=PROMPTS)) == (36, 0, 0)


def test_lines_of_prose_and_ragged_rows_are_no_fault(tmp_path):
    prose = "A, as it is first, is right\nB, though near, is not\nAnswer: A"
    text = f'reference,response,note\nA,"{prose}"\nB,B\n'
    assert counts(score(written(tmp_path, "a.csv", text))) == (2, 0, 0)


@pytest.mark.parametrize("orient", ["split", "records", "index", "columns", "table"])
def test_pandas_layouts(tmp_path, orient):
    pd.DataFrame(ROWS, index=["x", "y"]).to_json(tmp_path / "a.json", orient=orient)
    assert counts(score(tmp_path / "a.json")) == (1, 1, 0)


def test_rows_by_task(tmp_path):
    report = score(written(tmp_path, "a.json", json.dumps({"x": ROWS, "y": ROWS[:1]})))
    assert {name: each.accuracy for name, each in report.groups.items()} == {"x": 0.5, "y": 1}


def test_the_record_limit_holds_inside_a_document(tmp_path):
    rows = [ROWS[0], ROWS[1] | {"response": "x" * 500}]
    path = written(tmp_path, "a.json", json.dumps({"data": rows}))
    with pytest.raises(DataError, match="record 2: the record is over the limit"):
        score_run([path], Settings(host=Host(limits=Limits(record=400))))


@pytest.mark.parametrize(
    "table",
    [list, pd.DataFrame, Dataset.from_list, lambda rows: pd.DataFrame(rows).set_index("id")],
)
def test_tables_in_memory(table):
    rows = [*ROWS, {"id": 2, "response": None, "reference": "A"}]
    assert counts(score(table(rows))) == (1, 1, 1)
    assert compare(table(rows), table(ROWS[::-1]), missing="skip").n == 2


WORDS = """id sample response reference key options option1 option2 prompt columns data index role
content custom_id candidates finish_reason doc doc_id resps ground_truth
pred setting question digest correction"""
NAMES = st.sampled_from(WORDS.split())
LEAVES = st.sampled_from([None, True, 0, 1.5, "", "A", "assistant", "['A b c', 1]", '"', "a\n1,B"])
VALUES = st.recursive(
    LEAVES, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(NAMES, inner, max_size=3)
)
RECORDS = st.lists(st.dictionaries(NAMES, VALUES, max_size=4).map(ROWS[0].__or__), max_size=2)
CSV = st.text("AB1,,\"\n\n\r\t[' ", max_size=30).map("id,reference,response\n".__add__)


@pytest.mark.slow
@settings(max_examples=600)
@given((VALUES | RECORDS).map(json.dumps) | CSV)
def test_any_input_gives_a_score_or_a_clear_error(tmp_path_factory, text):
    path = written(tmp_path_factory.getbasetemp(), "fuzzed", text)
    review = path.with_name("review.csv")
    with suppress(DataError):
        score(ROWS, corrections=path)
    try:
        preview(path, Reading(), Host(), is_references=False)
        outcome = score_run([path], Settings(writing=Writing(review=review))).accuracy
    except DataError as error:
        outcome = str(error)
    assert "fuzzed" in outcome if isinstance(outcome, str) else 0 <= outcome <= 1
