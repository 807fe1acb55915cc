import copy
import json
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor

import datasets
import evaluate
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from helpers import says
from statsmodels.stats.proportion import proportion_confint

from tram_accuracy import TRAMAccuracy, __version__


def test_plain_results(metric):
    rows = {"predictions": says("ABC"), "references": ["A", "B", "D"]}
    assert metric.compute(**rows) == {"accuracy": 0.6666666666666666}
    assert json.dumps(metric.compute(**rows, return_average=False)) == '{"accuracy": [1, 1, 0]}'


def test_details_and_groups(metric):
    result = metric.compute(
        predictions=[*says("ABC"), "No idea."],
        references=list("ABDA"),
        groups=np.array(["x", "y", "y", "y"]),
        options=[list("wxyz")] * 4,
        return_details=True,
    )
    assert json.loads(json.dumps(result)) == result
    assert (result["n"], result["correct"], result["unanswered"]) == (4, 2, 1)
    assert result["answers"] == ["A", "B", "C", None]
    assert result["signature"] == f"extractor:strict|options:yes|version:{__version__}"
    assert result["macro_accuracy"] == pytest.approx(2 / 3)
    assert result["groups"]["x"]["stderr"] is None
    assert result["groups"]["y"] == {
        "accuracy": 1 / 3,
        "n": 3,
        "correct": 1,
        "unanswered": 1,
        "stderr": pytest.approx(1 / 3),
        "doubtful": 0,
        "accuracy_range": [1 / 3, 1 / 3],
        "confidence_interval": pytest.approx(proportion_confint(1, 3, method="wilson")),
    }


@pytest.mark.parametrize(("right", "n"), [(0, 7), (7, 7), (1, 2), (333, 1000)])
def test_statistics_against_other_libraries(metric, right, n):
    letters = "A" * right + "B" * (n - right)
    result = metric.compute(predictions=says(letters), references=["A"] * n, return_details=True)
    low, high = result["confidence_interval"]
    assert (low, high) == pytest.approx(proportion_confint(right, n, method="wilson"))
    assert 0 <= low <= result["accuracy"] <= high <= 1
    assert result["stderr"] == pytest.approx(pd.Series([c == "A" for c in letters]).sem())


def test_a_group_keeps_the_spelling_that_it_was_given(metric):
    result = metric.compute(predictions=says("AA"), references=["A", "A"], groups=[" x", 1.0])
    assert list(result["groups"]) == [" x", "1.0"]


def test_values_that_python_takes_for_equal_are_other_groups(metric):
    result = metric.compute(predictions=says("AA"), references=["A", "A"], groups=[1, True])
    assert list(result["groups"]) == ["1", "True"]


def test_one_warning_past_half_unanswered(caplog):
    metric = TRAMAccuracy("strict")
    metric.compute(predictions=[*says("A"), "B"], references=["A", "B"])
    assert not caplog.records
    metric.compute(predictions=[*says("A"), "B", "C"], references=["A", "B", "C"])
    [message] = caplog.messages
    assert all(part in message for part in ("2 of 3", "The final answer is (", "robust"))
    assert "cascade" not in message


@pytest.mark.parametrize(
    "container",
    [
        tuple,
        iter,
        np.array,
        pa.array,
        lambda values: pd.Series(values, index=[9, 7, 8]),
        lambda values: pd.Series(values, dtype="string"),
        lambda values: pd.Series(values, dtype="category"),
        lambda values: datasets.Dataset.from_dict({"x": values})["x"],
    ],
)
def test_containers(metric, container):
    result = metric.compute(
        predictions=container(says("ABC")),
        references=container(list("ABD")),
        groups=container(list("xxy")),
        return_average=False,
    )
    assert (result["accuracy"], result["macro_accuracy"]) == ([1, 1, 0], 0.5)


@pytest.mark.parametrize("blank", [None, float("nan"), np.float32("nan"), pd.NA, "", "\ud800"])
@pytest.mark.parametrize("row", [0, 1])
def test_a_blank_prediction_is_unanswered(metric, blank, row):
    predictions = says("AA")
    predictions[row] = blank
    for prediction in predictions:
        metric.add(prediction=prediction, reference="A")
    result = metric.compute(predictions=predictions, references=["A", "A"], return_details=True)
    assert (result["n"], result["correct"], result["unanswered"]) == (4, 2, 2)


def test_reference_spellings(metric):
    references = ["b", " B ", "(B)", "B.", "B)", np.str_("B")]
    assert metric.compute(predictions=says("B" * 6), references=references) == {"accuracy": 1.0}


@pytest.mark.parametrize(
    "options", [np.array([["x", "y"]]), [{"B": "y", "a": "x"}], [[1, 2.5]], [["x", "y", None]]]
)
def test_option_shapes(metric, options):
    assert metric.compute(predictions=says("B"), references=["B"], options=options)["accuracy"]
    with pytest.raises(ValueError, match="beyond the row's 2 options"):
        metric.compute(predictions=says("C"), references=["C"], options=options)


BAD_CALLS = [
    ({"predictions": ["x", ["y"]]}, r"Row 1 .*\['y'\] is list, not text\. Pass"),
    ({"predictions": ["x", 7]}, r"Row 1 .*7 is int, not text"),
    ({"predictions": ["x", b"y"]}, r"Row 1 .*b'y' is bytes"),
    ({"references": ["A", None]}, r"Row 1 .*None is missing\. Give"),
    ({"references": ["A", float("nan")]}, r"Row 1 .*nan is missing"),
    ({"references": ["A", 1]}, r"Row 1 .*1 is a number.*Convert"),
    ({"references": ["A", "1"]}, r"Row 1 .*'1' is a number"),
    ({"references": ["A", "AB"]}, r"Row 1 .*'AB' is not a letter"),
    ({"references": ["A", ["A", "B"]]}, r"Row 1 .*\['A', 'B'\] is not a letter"),
    ({"references": ["A", "K"]}, r"Row 1 .*'K' is beyond J"),
    ({"options": [["x", "y"], ["x"]]}, r"Row 1 .*'B' is beyond the row's 1 options"),
    ({"options": ["Monday", "Friday"]}, r"Row 0 .*options must be a list"),
    ({"options": [["x"], [["y"], "z"]]}, r"Row 1 .*option \['y'\] is not text"),
    ({"options": [["x"], {"text": "y"}]}, r"Row 1 .*not keyed A, B"),
    ({"options": [["x"], ["y"] * 27]}, r"Row 1 .*27 options"),
    ({"options": []}, "2 predictions, 0 options"),
    ({"groups": ["x", ["y"]]}, r"Row 1 .*\['y'\] is not a name"),
    ({"groups": ["x", "y"]}, "every row or for none"),
    ({"predictions": [], "references": ["A"]}, "0 predictions, 1 references"),
    ({"predictions": "AB"}, "predictions must be a list, not the str"),
    ({"references": {"A": 1, "B": 2}}, "references must be a list, not the dict"),
    ({"references": {"A", "B"}}, "no order"),
    ({"references": None}, "references must be a list"),
    ({"predictions": pd.DataFrame({"a": [1], "b": [2]})}, "Pass one column"),
    ({"return_averag": False}, "Unknown keyword 'return_averag'"),
]
BAD_FOR_COMPUTE = [
    (
        {"references": ["A", "E"]},
        r"Row 1 .*'E' can never be given by the strict.*extractor='robust'",
    ),
    ({"extractor": "loose"}, "Unknown extractor 'loose'.*strict, cascade"),
]


@pytest.mark.parametrize(
    ("method", "change", "message"),
    [("add_batch", *call) for call in BAD_CALLS]
    + [("compute", *call) for call in BAD_CALLS + BAD_FOR_COMPUTE],
)
def test_a_failed_call_names_its_cause_and_changes_nothing(metric, method, change, message):
    metric.add(prediction=says("C")[0], reference="C")
    with pytest.raises(ValueError, match=message):
        getattr(metric, method)(**{"predictions": says("AB"), "references": ["A", "B"]} | change)
    assert len(metric) == 1
    assert metric.compute(return_details=True)["answers"] == ["C"]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"reference": "A"}, "one prediction and one reference"),
        ({"prediction": "A", "predictions": "B", "reference": "A"}, "Give each once"),
        ({"prediction": "A", "reference": "A", "grop": "x"}, "Unknown keyword 'grop'"),
        ({"predictions": ["A"], "references": ["A"]}, "is list, not text"),
    ],
)
def test_a_bad_add(metric, row, message):
    with pytest.raises(ValueError, match=message):
        metric.add(**row)
    assert len(metric) == 0


@pytest.mark.parametrize("rows", [{}, {"predictions": [], "references": []}])
def test_no_rows(metric, rows):
    with pytest.raises(ValueError, match="no rows"):
        metric.compute(**rows)


def test_added_rows_wait_for_an_extractor_that_can_score_them(metric):
    metric.add(prediction="E", reference="E")
    with pytest.raises(ValueError, match="Row 0 of those added earlier"):
        metric.compute()
    assert metric.compute(extractor="cascade") == {"accuracy": 1.0}


def test_rows_keep_their_order_options_and_groups(metric):
    metric.add(prediction=says("A")[0], reference="A", groups="x", options=["p", "q"])
    metric.add_batch(predictions=says("B"), references=["A"], groups=["y"])
    metric.add(prediction=says("C")[0], reference="C", group="x")
    result = metric.compute(
        predictions=says("D"), references=["D"], groups=[3], return_details=True
    )
    assert result["answers"] == list("ABCD")
    assert {name: g["correct"] for name, g in result["groups"].items()} == {"x": 2, "y": 0, "3": 1}
    assert "options:some" in result["signature"]
    assert len(metric) == 0


def test_groups_given_late_describe_the_pending_rows(metric):
    metric.add_batch(predictions=says("AB"), references=["A", "A"], options=[["p", "q"]] * 2)
    with pytest.raises(ValueError, match="2 predictions, 1 groups"):
        metric.compute(groups=["x"])
    with pytest.raises(ValueError, match="Give them once"):
        metric.compute(options=[["p"]] * 2)
    assert metric.compute(groups=["x", "y"])["groups"]["y"]["correct"] == 0


def test_a_caller_may_reuse_its_lists(metric):
    predictions = says("A")
    metric.add_batch(predictions=predictions, references=["A"])
    predictions[0] = "changed"
    assert metric.compute() == {"accuracy": 1.0}


def test_threads_share_one_object(metric):
    def own_rows(right):
        letters = "A" * right + "B" * (100 - right)
        return metric.compute(predictions=says(letters), references=["A"] * 100)["accuracy"]

    def add_then_compute(_):
        for prediction in says("A" * 100):
            metric.add(prediction=prediction, reference="A")
        return metric.compute(predictions=says("B"), references=["A"], return_details=True)

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(8) as pool:
            assert list(pool.map(own_rows, range(100))) == [n / 100 for n in range(100)]
            assert sum(r["correct"] for r in pool.map(add_then_compute, range(32))) == 3200
    finally:
        sys.setswitchinterval(interval)


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda m: pickle.loads(pickle.dumps(m))])
def test_a_copy_has_its_own_rows(metric, clone):
    metric.add(prediction=says("A")[0], reference="A")
    assert clone(metric).compute() == {"accuracy": 1.0}
    assert len(metric) == 1


def test_combine():
    both = evaluate.combine({"strict": TRAMAccuracy(), "cascade": TRAMAccuracy("cascade")})
    both.add(prediction="B", reference="B")
    both.add_batch(predictions=says("A"), references=["A"])
    assert both.compute() == {"strict_accuracy": 0.5, "cascade_accuracy": 1.0}


def test_combine_passes_on_what_describes_the_rows():
    class Count(evaluate.Metric):
        _info = TRAMAccuracy._info

        def _compute(self, predictions, references):
            return {"count": len(predictions)}

    both = evaluate.combine([TRAMAccuracy("robust"), Count()])
    days = ["Monday", "Tuesday"]
    both.add_batch(predictions=["Tuesday"], references=["B"], options=[days], groups=["x"])
    both.add(prediction="Monday", reference="A", options=days, group="y")
    result = both.compute()
    assert (result["accuracy"], list(result["groups"]), result["count"]) == (1, ["x", "y"], 2)
