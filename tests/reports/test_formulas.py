"""The formulas of docs/figures.md, on figures that can be worked out on paper."""

import math
import random
from dataclasses import fields

import pytest
from helpers import read_lines, says, write_lines, write_run
from scipy import stats
from sklearn.metrics import cohen_kappa_score
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_confint

from tram_eval import diagnose, score
from tram_eval.reports.figures.audit import reviewed_difference
from tram_eval.reports.figures.results import Audit
from tram_eval.reports.figures.statistics import Difference, holm


def audit(accuracy, below, above):
    unused = dict.fromkeys(each.name for each in fields(Audit))
    interval = accuracy - below, accuracy + above
    return Audit(**unused | {"accuracy": accuracy, "reading_interval": interval})


@pytest.mark.parametrize("sign", [1, -1])
def test_a_reviewed_difference_is_lowest_where_the_second_run_is_highest(sign):
    better = audit(0.7, below=0.03, above=0.06)
    worse = audit(0.5, below=0.08, above=0.04)
    plain = Difference(sign * 0.2, tuple(sorted([sign * 0.08, sign * 0.44])), 0.01)
    found = reviewed_difference(*[better, worse][::sign], plain)
    # The right triangles are 3-4-5 and 6-8-10, and with the questions 5-12-13 and 10-24-26.
    assert found.reading_interval == pytest.approx(sorted([sign * 0.15, sign * 0.30]))
    assert found.confidence_interval == pytest.approx(sorted([sign * 0.07, sign * 0.46]))
    standard_error = 0.13 / stats.norm.ppf(0.975)
    assert found.p_value == pytest.approx(2 * stats.norm.sf(0.2 / standard_error))


def reviewed(run, path, letters):
    """A review of every row, which gives each the letter at its id."""
    score(run, review=path, review_size=len(letters))
    rows = [row | {"correction": letters[int(row["id"])]} for row in read_lines(path)]
    return write_lines(path, rows)


def test_two_reviewers_have_cohens_kappa(tmp_path):
    run = write_run(tmp_path / "run.jsonl", says("A" * 10))
    readings = ["AAAAAABBB-", "AAAABBBBA-"]
    reviews = [reviewed(run, tmp_path / f"{at}.jsonl", each) for at, each in enumerate(readings)]
    found = score(run, corrections=reviews).audit
    assert found.reviewer_agreement == pytest.approx(0.7)
    assert found.reviewer_kappa == pytest.approx(cohen_kappa_score(*map(list, readings)))


def test_a_mean_over_tasks_counts_their_effective_questions(tmp_path):
    tasks = ["duration"] * 20 + ["frequency"] * 60
    run = write_run(tmp_path / "run.jsonl", says("A" * 80), task=tasks)
    reviews = [
        reviewed(run, tmp_path / "first.jsonl", "A" * 80),
        reviewed(run, tmp_path / "second.jsonl", "AB" * 40),
    ]
    found = score(run, corrections=reviews).audit
    assert (found.accuracy, found.reading_interval) == (
        pytest.approx(0.75),
        pytest.approx((0.5, 1)),
    )
    questions = 2**2 / (1 / 20 + 1 / 60)
    low, _ = proportion_confint(0.75 * questions, questions, method="wilson")
    assert found.confidence_interval[0] == pytest.approx(0.75 - math.hypot(0.25, 0.75 - low))


@pytest.mark.parametrize("seed", range(10))
def test_holms_correction_keeps_the_order(seed):
    draw = random.Random(seed)
    p_values = [draw.uniform(0.01, 0.05) for _ in range(6)]
    assert holm(p_values) == pytest.approx(multipletests(p_values, method="holm")[1])


@pytest.mark.parametrize(("samples", "suspects"), [("BBCD", 0), ("BBBC", 1)])
def test_a_run_speaks_against_a_key_only_with_more_than_half_of_its_samples(samples, suspects):
    run = [{"id": 1, "response": says(samples), "reference": "A"}]
    assert diagnose(dict.fromkeys("xyz", run)).suspect_keys == suspects


@pytest.mark.parametrize(("right", "guessed"), [(25, 100), (33, 100), (34, 0), (16, 0)])
def test_a_harness_guesses_if_it_is_within_two_standard_errors_of_chance(right, guessed):
    row = {"response": "Let me count the", "reference": "A", "options": list("wxyz")}
    run = [row | {"id": at, "theirs": "A" if at < right else "B"} for at in range(100)]
    assert score(run, check_against="theirs").check.guessed == guessed
