"""Every statistic in a report, against statsmodels or scikit-learn."""

import itertools
import random
from collections import Counter

import numpy as np
import pytest
import statsmodels.api as sm
from helpers import write_run
from scipy import stats
from sklearn.metrics import f1_score
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint
from statsmodels.stats.weightstats import DescrStatsW

from benchmarks.nulls import DESIGNS, error_rates
from tram_accuracy import TRAMAccuracy
from tram_eval import compare, score
from tram_eval.errors import DataError
from tram_eval.reports.figures.statistics import (
    holm,
    padded_difference,
    paired_difference,
    with_exact_test,
)


def letters(seed, n=200, weights=(6, 3, 1)):
    return random.Random(seed).choices(["A", "B", ""], weights, k=n)


def right(responses):
    return np.array([each == "A" for each in responses], dtype=float)


def test_a_report_equals_the_metric(tmp_path):
    responses, groups = letters(0), random.Random(1).choices("xyz", k=200)
    report = score(write_run(tmp_path / "a.jsonl", responses, task=groups)).to_dict()
    expected = TRAMAccuracy("robust").compute(
        predictions=responses, references=["A"] * 200, groups=groups, return_details=True
    )
    del expected["answers"], expected["rules"], expected["doubts"]  # One for each row.
    for name, group in expected.pop("groups").items():
        assert group.items() <= report["groups"][name].items()
    assert expected.items() <= report.items()


@pytest.mark.parametrize(
    ("groups", "sizes"),
    [
        (["x", "x ", "y"], {"x": 2, "y": 1}),
        (["e\u0301", "é", "y"], {"é": 2, "y": 1}),
        ([1.0, 1, 2], {"1": 2, "2": 1}),
    ],
)
def test_the_metric_and_a_report_agree_on_what_is_one_group(tmp_path, groups, sizes):
    report = score(write_run(tmp_path / "a.jsonl", "ABA", task=groups))
    result = TRAMAccuracy("robust").compute(
        predictions=[*"ABA"], references=[*"AAA"], groups=groups
    )
    assert {name: group["n"] for name, group in result["groups"].items()} == sizes
    assert {name: group.n for name, group in report.groups.items()} == sizes
    assert report.macro_accuracy == result["macro_accuracy"] == 0.75


@pytest.mark.slow
@pytest.mark.parametrize("p_values", [[0.03, 0.02, 0.025], [0.9, 0.6, 0.001], [0.5]])
def test_holm(p_values):
    assert holm(p_values) == pytest.approx(multipletests(p_values, method="holm")[1])


def test_samples_of_one_question_are_not_independent(tmp_path):
    samples = [letters(n, 1 + n % 4, (n % 3, 1, 0)) for n in range(60)]
    report = score(write_run(tmp_path / "a.jsonl", samples))
    flat = right([each for question in samples for each in question])
    clusters = {"groups": [n for n, question in enumerate(samples) for _ in question]}
    weights = [1 / len(question) for question in samples for _ in question]
    model, mean = sm.WLS(flat, np.ones(len(flat)), weights), np.average(flat, weights=weights)
    assert report.accuracy == pytest.approx(mean)
    assert report.stderr == pytest.approx(model.fit(cov_type="cluster", cov_kwds=clusters).bse[0])
    size = (
        mean * (1 - mean) / report.stderr**2 * (stats.norm.ppf(0.975) / stats.t.ppf(0.975, 59)) ** 2
    )
    expected = proportion_confint(mean * size, size, method="wilson")
    assert report.confidence_interval == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("responses", [letters(2, 30), ["A"] * 30])
def test_repeating_a_sample_does_not_narrow_the_interval(tmp_path, responses):
    once = score(write_run(tmp_path / "a.jsonl", responses))
    repeated = score(write_run(tmp_path / "b.jsonl", [[each] * 5 for each in responses]))
    assert repeated.confidence_interval == pytest.approx(once.confidence_interval)


def test_the_macro_interval(tmp_path):
    # The mean of p and q is (p - (1 - q) + 1) / 2, and for two groups the method is Agresti-Caffo.
    run = write_run(tmp_path / "a.jsonl", "A" * 8 + "A" * 9 + "B" * 21, task="x" * 8 + "y" * 30)
    difference = confint_proportions_2indep(8, 8, 21, 30, method="agresti-caffo")
    assert score(run).macro_confidence_interval == pytest.approx((np.array(difference) + 1) / 2)


def test_three_runs(tmp_path):
    runs = {"a": letters(3), "b": letters(4, weights=(4, 3, 3)), "c": letters(5)}
    result = compare([write_run(tmp_path / f"{name}.jsonl", each) for name, each in runs.items()])
    p_values = []
    for pair in result.pairs:
        first, second = right(runs[pair.first]), right(runs[pair.second])
        table = [[0, sum(first > second)], [sum(first < second), 0]]
        p_values.append(mcnemar(table, exact=True).pvalue)
        assert pair.difference == pytest.approx((first - second).mean())
        assert pair.confidence_interval == pytest.approx(
            DescrStatsW(first - second).tconfint_mean()
        )
    assert [pair.p_value_uncorrected for pair in result.pairs] == pytest.approx(p_values)
    corrected = multipletests(p_values, method="holm")[1]
    assert [pair.p_value for pair in result.pairs] == pytest.approx(corrected)


def test_runs_of_several_samples_are_paired_by_question(tmp_path):
    runs = [[letters(100 * k + n, k) for n in range(40)] for k in (2, 3)]
    [pair] = compare([write_run(tmp_path / f"{len(run[0])}.jsonl", run) for run in runs]).pairs
    gaps = np.array([right(a).mean() - right(b).mean() for a, b in zip(*runs, strict=True)])
    assert pair.confidence_interval == pytest.approx(DescrStatsW(gaps).tconfint_mean())
    assert (pair.first_better, pair.second_better) == (sum(gaps > 0), sum(gaps < 0))


def test_a_run_against_itself(tmp_path):
    path = write_run(tmp_path / "a.jsonl", letters(6))
    result = compare(path, path)
    assert [run.name for run in result.runs] == ["a (1)", "a (2)"]
    assert (result.pairs[0].difference, result.pairs[0].p_value) == (0, 1)


def test_pairing_by_id(tmp_path):
    first = write_run(tmp_path / "a.jsonl", "AAAABA", "AAAAAA", task="xxxyyy")
    second = write_run(
        tmp_path / "b.jsonl", ["A", "A", "B", "", "", "B"], "AAAAAB", id=[9, 3, 2, 1, 0, 5]
    )
    with pytest.raises(DataError, match=r"conflicting references\. The first has the id '5'"):
        compare(first, second, missing="skip")
    result = compare(first, second, skip_invalid=True, missing="skip")
    assert (result.n, result.conflicts, result.left_out) == (4, 1, {"a": 2, "b": 2})
    assert (result.pairs[0].difference, result.pairs[0].from_unanswered) == (0.75, 0.5)
    assert [run.groups["x"].correct for run in result.runs] == [3, 0]


def test_runs_that_cannot_be_paired(tmp_path):
    first = write_run(tmp_path / "a.jsonl", "A")
    with pytest.raises(DataError, match="share no question"):
        compare(first, write_run(tmp_path / "b.jsonl", "A", id=["other"]))
    (tmp_path / "c.csv").write_text("response,answer\nA,A\n")
    with pytest.raises(DataError, match="no id and no question to pair by"):
        compare(first, tmp_path / "c.csv")


def test_f1_is_over_the_options_texts(tmp_path):
    draw = random.Random(7)
    relations = ["BEFORE", "AFTER", "IS_INCLUDED", "IS-INCLUDED", "ENDS"]
    options = [draw.sample(relations, 3) for _ in range(200)]
    references = [
        next(x for x in draw.sample("ABC", 3) if row["ABC".index(x)] != "ENDS") for row in options
    ]
    responses = draw.choices(["A", "B", "C", ""], k=200)
    path = write_run(
        tmp_path / "a.jsonl", responses, references, options=options, task=["relation"] * 200
    )
    truth, chosen = (
        [row["ABC".index(x)] if x else "" for row, x in zip(options, column, strict=True)]
        for column in (references, responses)
    )
    task = score(path).tram.tasks["relation"]
    for average, ours in (("macro", task.macro_f1), ("weighted", task.weighted_f1)):
        assert ours == pytest.approx(f1_score(truth, chosen, labels=relations, average=average))


def test_samples_that_alternate_are_worth_no_more_than_independent_ones(tmp_path):
    report = score(write_run(tmp_path / "a.jsonl", [["A", "B"]] * 19 + [["A", "A"]]))
    assert report.confidence_interval == pytest.approx(proportion_confint(21, 40, method="wilson"))


def test_repeated_samples_hardly_move_the_macro_interval(tmp_path):
    responses, groups = letters(8), "xy" * 100
    once = score(write_run(tmp_path / "a.jsonl", responses, task=groups))
    repeated = score(
        write_run(tmp_path / "b.jsonl", [[each] * 5 for each in responses], task=groups)
    )
    assert repeated.macro_confidence_interval == pytest.approx(once.macro_confidence_interval)


def test_a_comparison_takes_groups_and_warnings_from_any_run(tmp_path):
    plain = write_run(tmp_path / "a.jsonl", "AA")
    result = compare(plain, write_run(tmp_path / "b.jsonl", ["A", ""], task="xy"))
    assert [list(run.groups) for run in result.runs] == [["x", "y"]] * 2
    assert result.warnings[0].startswith("b: 1 of 2 responses")


def test_the_p_value_of_samples_is_for_the_mean_difference(tmp_path):
    """The first run wins more questions, but by less, so the second is ahead."""
    first = write_run(tmp_path / "a.jsonl", [[*"AAAA"]] * 60 + [[*"BBBB"]] * 25)
    second = write_run(tmp_path / "b.jsonl", [[*"AAAB"]] * 85)
    [pair] = compare(first, second).pairs
    gaps = DescrStatsW([0.25] * 60 + [-0.75] * 25)
    assert pair.p_value == pytest.approx(gaps.ttest_mean()[1])
    assert pair.confidence_interval == pytest.approx(gaps.tconfint_mean())


@pytest.mark.parametrize("n", [30, 1000])
def test_the_exact_test_and_its_interval_agree(n):
    for wins, losses in itertools.product(range(16), repeat=2):
        gaps = +Counter({1: wins, -1: losses, 0: n - wins - losses})
        plain = [paired_difference(gaps)] if wins + losses >= 10 else []
        for each in (padded_difference([gaps]), *plain):
            _, (low, high), p_value = with_exact_test(each, wins, losses)
            assert (p_value < 0.05) == (not low <= 0 <= high)


@pytest.mark.slow
@pytest.mark.parametrize(
    "name",
    ["The same, 20 questions", "The same, nearly all right", "Groups and samples", "Rotations"],
)
def test_no_test_finds_much_under_its_null(name):
    rates = error_rates(DESIGNS[name], 60)
    assert rates.pop("Disagreement") == 0
    assert max(rates.values()) <= 0.12  # The limit of 7%, and the noise of so few simulations.
