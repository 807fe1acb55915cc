"""Intervals, tests and F1, from counts."""

import math
import sys
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tram_eval.core.tally import Z_95, Interval

LEAST_P = sys.float_info.min  # No p-value is 0.
SIGNIFICANT = 0.05
Gaps = Mapping[float, int]  # Questions, by the first run's score on each less the second's.


class Difference(NamedTuple):
    """The interval leaves out zero just where the p-value is significant."""

    size: float
    interval: Interval
    p_value: float


def interval_of_mean(mean: float, scores: Sequence[tuple[float, float]]) -> Interval:
    """The 95% interval of the mean of independent accuracies, each given with its sample size.

    This is Price and Bonett's interval. It shares two right and two wrong answers out among the
    groups, so that a small group that is all right or all wrong still adds its uncertainty.
    """
    k = len(scores)
    centres = []
    variances = []
    for accuracy, n in scores:
        padded_n = n + 4 / k
        padded_accuracy = (accuracy * n + 2 / k) / padded_n
        centres.append(padded_accuracy)
        variances.append(padded_accuracy * (1 - padded_accuracy) / padded_n)
    centre = math.fsum(centres) / k
    reach = Z_95 * math.sqrt(math.fsum(variances)) / k
    low = max(0.0, min(mean, centre - reach))
    high = min(1.0, max(mean, centre + reach))
    return low, high


def _students_test(size: float, centre: float, error: float, freedom: float) -> Difference:
    """`centre` is the size itself, or the size after some padding."""
    from scipy.stats import t

    reach = float(t.ppf(0.975, freedom)) * error
    low = max(-1.0, min(size, centre - reach))
    high = min(1.0, max(size, centre + reach))
    if size * centre <= 0:
        return Difference(size, (low, high), 1.0)
    p_value = 2 * float(t.sf(abs(centre) / error, freedom))
    return Difference(size, (low, high), max(LEAST_P, p_value))


def paired_difference(gaps: Gaps) -> Difference:
    """The paired t-test. It needs many questions on which the runs differ, and gaps that vary."""
    n = sum(gaps.values())
    mean = math.fsum(gap * times for gap, times in gaps.items()) / n
    squares = math.fsum((gap - mean) ** 2 * times for gap, times in gaps.items())
    error = math.sqrt(squares / (n - 1) / n)
    return _students_test(mean, mean, error, n - 1)


def padded_difference(groups: Sequence[Gaps]) -> Difference:
    """The mean over groups of a paired difference.

    As in Bonett and Price's interval, a win and a loss are shared out among the groups. They stand
    for the rare gaps that few questions may not show. The degrees of freedom are Satterthwaite's,
    so a small group among large ones still widens the interval.
    """
    k = len(groups)
    padding = 2 / k
    means = []
    centres = []
    variances = []
    inverse_freedoms = []
    for gaps in groups:
        n = sum(gaps.values())
        total = math.fsum(gap * times for gap, times in gaps.items())
        squares = math.fsum(gap**2 * times for gap, times in gaps.items())
        padded_n = n + padding
        centre = total / padded_n
        variance = ((squares + padding) / padded_n - centre**2) / padded_n / k**2
        means.append(total / n)
        centres.append(centre)
        variances.append(variance)
        inverse_freedoms.append(variance**2 / (padded_n - 1))
    error = math.sqrt(math.fsum(variances))
    freedom = error**4 / math.fsum(inverse_freedoms)
    return _students_test(math.fsum(means) / k, math.fsum(centres) / k, error, freedom)


def with_exact_test(difference: Difference, wins: int, losses: int) -> Difference:
    """McNemar's test, for questions that are each won, lost or tied whole."""
    from scipy.stats import binomtest

    p_value = float(binomtest(wins, wins + losses).pvalue) if wins + losses else 1.0
    low, high = difference.interval
    if p_value >= SIGNIFICANT:  # The exact test is the stricter, so the interval gives way.
        low = min(low, 0.0)
        high = max(high, 0.0)
    return Difference(difference.size, (low, high), max(LEAST_P, p_value))


def holm(p_values: Sequence[float]) -> list[float]:
    adjusted = [1.0] * len(p_values)
    smallest_first = sorted(range(len(p_values)), key=p_values.__getitem__)
    highest = 0.0
    for rank, at in enumerate(smallest_first):
        tests_left = len(p_values) - rank
        highest = max(highest, p_values[at] * tests_left)
        adjusted[at] = min(1.0, highest)
    return adjusted


def f1_scores(pairs: Mapping[tuple[str, str | None], int]) -> tuple[float, float]:
    """Macro and weighted F1, from counts of (right, chosen). No answer is a miss, not a class."""
    right: Counter[str | None] = Counter()
    chosen: Counter[str | None] = Counter()
    for (truth, choice), times in pairs.items():
        right[truth] += times
        chosen[choice] += times
    f1 = {}
    for label in right | chosen:
        if label is not None:
            hits = pairs.get((label, label), 0)
            f1[label] = 2 * hits / (right[label] + chosen[label])
    macro = math.fsum(f1.values()) / len(f1)
    weighted = math.fsum(score * right[label] for label, score in f1.items()) / right.total()
    return macro, weighted
