"""`compute` and `score` check rows alike, and neither gives a wrong number in silence."""

from pathlib import Path

import numpy as np
import pytest
from helpers import cli, counts, read_lines, says, write_lines, write_run
from hypothesis import given, settings
from hypothesis import strategies as st

from tram_accuracy import TRAMAccuracy
from tram_eval import compare, score
from tram_eval.core.problems import message_of
from tram_eval.errors import DataError

SILENT = Path(__file__).with_name("inputs") / "silent"
CHAT = [{"role": "assistant", "content": "B"}]
ARC = {"text": ["x", "Go"], "label": ["A", "B"]}
NUMBERS = ("1", 1, 2.0, 0, [0, 1], [1, 1])
ROW = st.fixed_dictionaries(
    {
        "response": st.sampled_from(
            [*says("AB"), "2", "Go", "A and B", None, '["Hm.", "It is (B)."]', 7, CHAT]
        ),
        "reference": st.sampled_from(
            [*"AAABBC", "(b)", "Go", "K", "AB", *NUMBERS, ["A"], None, True]
        ),
        "options": st.sampled_from(
            [
                None,
                "",
                ["C", "Go", "Rust"],
                "['C' 'Go']",
                {"B": "Go", "A": "x"},
                [1, 2, None],
                "Go",
                ARC,
            ]
        ),
        "group": st.sampled_from(["x", "x", "y", 1, None, ["x"]]),
        "labels": st.sampled_from([None, None, None, "123", 123, "['1', '2', '3']", "11"]),
        "multiple": st.sampled_from([False, False, None, True, "yes"]),
    }
)


def outcome(call):
    try:
        return call()
    except ValueError as error:
        return "asked" if message_of(error).hints else "refused"


@pytest.mark.slow
@settings(max_examples=600)
@given(
    st.lists(ROW, min_size=1, max_size=2),
    st.sampled_from([None, None, "letter", "label", "text", "index0", "index1"]),
)
def test_the_same_result_or_the_same_refusal(rows, kind):
    def computed():
        names = {"response": "predictions", "reference": "references", "group": "groups"}
        columns = {names.get(name, name): [row[name] for row in rows] for name in rows[0]}
        result = TRAMAccuracy("robust").compute(**columns, reference_as=kind, return_details=True)
        return [result.get(key) for key in keys]

    def scored():
        columns = {"labels_column": "labels", "multiple_column": "multiple", "group_by": "group"}
        columns |= {"options_column": "options", "reference_column": "reference"}
        result = score(rows, reference_as=kind, **columns).to_dict()
        return [result[key] for key in keys]

    keys = ("accuracy", "unanswered", "doubtful", "signature", "macro_accuracy")
    by_compute, by_score = outcome(computed), outcome(scored)
    # A file's contents may settle what `compute` must ask, and show that responses are numbers.
    has_numbers = any(row["response"] in ("2", 7) for row in rows)
    has_numbers = has_numbers or (not kind and any(row["reference"] in NUMBERS for row in rows))
    if by_compute == "refused" and not has_numbers:
        assert by_score in ("refused", "asked")
    elif by_compute != "asked" and not has_numbers:
        assert by_score == by_compute


def test_numbers_as_references(metric):
    metric.add(prediction=says("A")[0], reference=np.int64(0), reference_as="index0")
    metric.add_batch(predictions=says("B"), references=np.array([1]), reference_as="index0")
    with pytest.raises(ValueError, match="Give reference_as with them"):
        metric.compute(reference_as="index1")
    assert metric.compute(reference_as="index0") == {"accuracy": 1.0}
    with pytest.raises(ValueError, match="reference_as="):
        metric.compute(predictions=says("B"), references=[1])
    with pytest.raises(ValueError, match="Unknown kind of reference"):
        metric.compute(predictions=says("B"), references=[1], reference_as="index")


def test_a_column_of_texts_in_which_one_is_a_letter(metric, tmp_path):
    first, *rest = rows = read_lines(SILENT / "text_reference_is_a_letter.jsonl")
    parts = write_lines(tmp_path / "a.jsonl", [first]), write_lines(tmp_path / "b.jsonl", rest)
    for run in (rows, parts):
        assert score(run).correct == score(run, reference_as="text").correct == 3
    assert score([first]).letters == {"C": {"A": 1}}
    added = [
        {"prediction": "A", "reference": row["answer"], "options": row["options"]} for row in rows
    ]
    metric.add(**added[0])
    with pytest.raises(ValueError, match="reference_as='text'"):
        metric.add(**added[1])
    assert len(metric) == 1


def test_the_files_that_were_scored_wrongly():
    assert counts(score(SILENT / "reply_is_a_list.jsonl")) == (2, 0, 0)
    assert counts(score(SILENT / "prompt_opens_reasoning.jsonl")) == (1, 0, 1)
    assert score(SILENT / "one_id_two_tasks.jsonl").questions == 3
    assert score(SILENT / "finish_reasons.jsonl").cut_off == 4
    with pytest.raises(DataError, match="repeats an index"):
        score(SILENT / "one_hot.jsonl", reference_as="index0", multiple=True)


@pytest.mark.parametrize("other", [{"options": ["b", "a"]}, {"reference": "B"}])
def test_rows_that_differ_are_no_samples_of_one_question(other):
    row = {"id": 1, "task": "x", "options": ["a", "b"], "reference": "A", "response": "A"}
    rows = [row | {"sample": 0}, row | {"sample": 1} | other, row | {"id": 2, "response": 7}]
    with pytest.raises(DataError, match="id of its own"):
        score(rows[:2])
    report = score(rows, skip_invalid=True)
    assert (report.skipped, report.conflicts, report.skipped_share) == (1, 1, 2 / 3)


@pytest.mark.parametrize(("bad", "is_said"), [(2, False), (3, True)])
def test_the_headline_owns_up_to_many_skipped_records(tmp_path, bad, is_said):
    good = write_run(tmp_path / "a.jsonl", "A" * 100)
    broken = write_run(tmp_path / "b.jsonl", "A" * 100, "?" * bad + "A" * (100 - bad))
    other = write_run(tmp_path / "c.jsonl", "A" * 100, "B" * bad + "A" * (100 - bad))
    assert ("3.0% of the records" in repr(score(broken, skip_invalid=True))) == is_said
    for run in (broken, other):
        headline = repr(compare(good, run, skip_invalid=True)).splitlines()[0]
        assert ("skipped" in headline) == is_said
    assert "skip-invalid" in cli("score", broken, exit_code=1).stderr
    assert ("skip-invalid" in cli("compare", good, other, exit_code=1).stderr) != is_said


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_a_first_accent_that_comes_late(tmp_path, encoding):
    lines = [
        "response,answer,A,B",
        *[f"The answer is B.{' ' * 500},B,x,y"] * 2000,
        "C’est l’été.,B,l’hiver,l’été",
    ]
    (path := tmp_path / "a.csv").write_bytes("\n".join(lines).encode(encoding))
    assert score(path).correct == 2001


def test_a_lone_record_that_holds_a_chat(tmp_path):
    assert score(write_run(tmp_path / "a.json", [CHAT], "B")).correct == 1
