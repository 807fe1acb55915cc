"""Intervals, tests and F1, from counts."""

import math
import sys
from collections import Counter
from collections.abc import Mapping, Sequence

from tram_eval.core.tally import Z_95, Interval

LEAST_P = sys.float_info.min  # No p-value is 0.


def interval_of_mean(mean: float, scores: Sequence[tuple[float, float]]) -> Interval:
    """The 95% interval of the mean of independent accuracies, each given with its sample size.

    This is Price and Bonett's interval. It shares two right and two wrong answers out among the
    groups, so that a small group that is all right or all wrong still adds its uncertainty.
    """
    k = len(scores)
    padded = [((accuracy * n + 2 / k) / (n + 4 / k), n + 4 / k) for accuracy, n in scores]
    centre = math.fsum(p for p, _ in padded) / k
    reach = Z_95 * math.sqrt(math.fsum(p * (1 - p) / n for p, n in padded)) / k
    return max(0.0, min(mean, centre - reach)), min(1.0, max(mean, centre + reach))


def paired_interval(difference: float, residuals: Mapping[float, int]) -> Interval:
    """Student's 95% interval, from counts of each question's departure from the difference."""
    from scipy.stats import t

    n = sum(residuals.values())
    if n == 1:
        return -1.0, 1.0
    variance = math.fsum(times * residual**2 for residual, times in residuals.items()) / (n - 1)
    reach = float(t.ppf(0.975, n - 1)) * math.sqrt(variance / n)
    return max(-1.0, difference - reach), min(1.0, difference + reach)


def mean_of_differences(groups: Sequence[Mapping[float, int]]) -> tuple[float, Interval, float]:
    """The mean over groups of a paired difference, its 95% interval and its p-value.

    Each group counts its questions by their difference. As in Bonett and Price's interval, a win
    and a loss are shared out among the groups. The degrees of freedom are Satterthwaite's, so a
    small group among large ones still widens the interval.
    """
    from scipy.stats import t

    k, means, centres, variances = len(groups), [], [], []
    for gaps in groups:
        n = sum(gaps.values())
        total, squares = (math.fsum(gap**power * gaps[gap] for gap in gaps) for power in (1, 2))
        size = n + 2 / k
        means.append(total / n)
        centres.append(total / size)
        variances.append((((squares + 2 / k) / size - centres[-1] ** 2) / size / k**2, size - 1))
    mean, centre = math.fsum(means) / k, math.fsum(centres) / k
    error = math.sqrt(math.fsum(variance for variance, _ in variances))
    freedom = error**4 / math.fsum(variance**2 / each for variance, each in variances)
    reach = float(t.ppf(0.975, freedom)) * error
    interval = max(-1.0, min(mean, centre - reach)), min(1.0, max(mean, centre + reach))
    return mean, interval, max(LEAST_P, 2 * float(t.sf(abs(centre) / error, freedom)))


def mcnemar(wins: int, losses: int) -> float:
    from scipy.stats import binomtest

    return max(LEAST_P, float(binomtest(wins, wins + losses).pvalue)) if wins + losses else 1.0


def holm(p_values: Sequence[float]) -> list[float]:
    adjusted, highest = [1.0] * len(p_values), 0.0
    for rank, at in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        adjusted[at] = highest = min(1.0, max(highest, p_values[at] * (len(p_values) - rank)))
    return adjusted


def f1_scores(pairs: Mapping[tuple[str, str | None], int]) -> tuple[float, float]:
    """Macro and weighted F1, from counts of (right, chosen). No answer is a miss, not a class."""
    right: Counter[str | None] = Counter()
    chosen: Counter[str | None] = Counter()
    for (truth, choice), times in pairs.items():
        right[truth] += times
        chosen[choice] += times
    labels = [label for label in right | chosen if label is not None]
    f1 = {each: 2 * pairs.get((each, each), 0) / (right[each] + chosen[each]) for each in labels}
    weighted = math.fsum(score * right[label] for label, score in f1.items()) / right.total()
    return math.fsum(f1.values()) / len(f1), weighted
