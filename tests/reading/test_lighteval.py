"""Files that lighteval 0.13.0 wrote, through tools/lighteval_fixtures.py."""

import pandas
import pytest
from helpers import counts, unpacked

from tram_eval import compare, rows, score
from tram_eval.errors import DataError


@pytest.fixture
def details(root, tmp_path):
    return unpacked(root / "tests/reading/inputs/lighteval", tmp_path / "details")


def records_of(path):
    return pandas.read_parquet(path, dtype_backend="pyarrow").to_dict("records")


def test_ids_that_start_again_and_letters_that_are_logged_twice(details):
    report = score(details / "two_splits.parquet")
    assert (counts(report), report.questions) == ((3, 1, 0), 4)
    assert (report.check.their_accuracy, report.check.only_ours) == (0.5, 1)
    assert compare(*[details / "two_splits.parquet"] * 2).n == 4


def test_reasoning_in_marks_that_only_lighteval_knew(details):
    assert "It is Tuesday." in set(rows(details / "two_splits.parquet")["response"])


def test_a_task_with_both_kinds_of_metric(details):
    records = records_of(details / "both_metrics.parquet")
    for each in (records, records[::-1]):
        report = score(each)
        assert (report.n, report.skipped, report.repeated) == (2, 0, 0)


def test_chances_beside_a_generated_text(details):
    """SGLang's records differ from these only in their `logprobs`."""
    records = records_of(details / "two_splits.parquet")
    for record in records:
        record["model_response"]["logprobs"] = [-0.5]
    records[0]["model_response"] |= {"text": [""], "text_post_processed": [""]}
    assert counts(score(records)) == (3, 0, 1)


def test_samples_get_their_own_letters(details):
    [record, *_] = records_of(details / "two_splits.parquet")
    texts = ["Answer: A", "Answer: C"]
    record["model_response"] |= {"text": texts, "text_post_processed": texts}
    record["doc"]["specific"]["extracted_predictions"] = [*"AACC"]
    assert list(rows([record])["checked_against"]) == ["A", "C"]


@pytest.mark.parametrize(
    ("choices", "gold"), [("ABC", 1), ([" A", " B"], [1]), (["B"], 0), (["Sunday", "Tuesday"], 1)]
)
def test_lightevals_choices(choices, gold):
    doc = {"query": "When?\nA. Sunday\nB. Tuesday", "id": "0", "task_name": "quiz|0"}
    record = {"doc": doc | {"choices": choices, "gold_index": gold}}
    report = score([record | {"model_response": {"text": ["On Tuesday.", "A"]}}])
    assert (counts(report), report.questions) == ((1, 1, 0), 1)
    with pytest.raises(DataError, match="log-likelihood"):
        score([record | {"model_response": {"text": [], "logprobs": [-1.0, -2.0]}}])
