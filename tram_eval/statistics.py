"""Intervals, tests and F1, from counts."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

import tram_accuracy as metric

Interval = tuple[float, float]


def clustered(questions: Mapping[tuple[int, int], int]) -> tuple[float | None, Interval]:
    """The standard error and 95% interval of an accuracy whose samples share questions.

    `questions` counts the questions that have each pair of (samples, right samples). The interval
    is Wilson's at the effective sample size, so with one sample each it is the metric's own.
    """
    count = sum(questions.values())
    n = sum(samples * times for (samples, _), times in questions.items())
    correct = sum(right * times for (_, right), times in questions.items())
    if n == count:
        summary = metric._summarise(n, correct, 0)
        return summary["stderr"], tuple(summary["confidence_interval"])
    accuracy = correct / n
    squares = (times * (right - accuracy * size) ** 2 for (size, right), times in questions.items())
    variance = math.fsum(squares) / n**2
    if correct in (0, n) or count == 1:  # Nothing shows how alike samples are, so assume wholly.
        effective = float(count)
    else:
        effective = min(n, accuracy * (1 - accuracy) / variance) if variance else n
    low, high = metric._wilson(accuracy, effective)
    return (math.sqrt(variance * count / (count - 1)) if count > 1 else None), (low, high)


def mean_of(scores: Sequence[tuple[float, float]]) -> tuple[float, Interval]:
    """The mean of independent accuracies, each given with its sample size, and its 95% interval.

    This is Price and Bonett's interval. It shares two right and two wrong answers out among the
    groups, so that a small group that is all right or all wrong still adds its uncertainty.
    """
    k = len(scores)
    mean = math.fsum(accuracy for accuracy, _ in scores) / k
    padded = [((accuracy * n + 2 / k) / (n + 4 / k), n + 4 / k) for accuracy, n in scores]
    centre = math.fsum(p for p, _ in padded) / k
    reach = metric._Z_95 * math.sqrt(math.fsum(p * (1 - p) / n for p, n in padded)) / k
    return mean, (max(0.0, min(mean, centre - reach)), min(1.0, max(mean, centre + reach)))


def paired_interval(difference: float, residuals: Mapping[float, int]) -> Interval:
    """Student's 95% interval, from counts of each question's departure from the difference."""
    from scipy.stats import t

    n = sum(residuals.values())
    if n == 1:
        return -1.0, 1.0
    variance = math.fsum(times * residual**2 for residual, times in residuals.items()) / (n - 1)
    reach = float(t.ppf(0.975, n - 1)) * math.sqrt(variance / n)
    return max(-1.0, difference - reach), min(1.0, difference + reach)


def mcnemar(wins: int, losses: int) -> float:
    from scipy.stats import binomtest

    return float(binomtest(wins, wins + losses).pvalue) if wins + losses else 1.0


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
