"""How a model fares at each position, and whether it chooses letters as the keys would explain."""

from typing import Any

from tram_eval.core.answer import LETTERS
from tram_eval.reports.figures.counts import Counts, count_rows, shares_of
from tram_eval.reports.figures.results import Position
from tram_eval.reports.figures.statistics import LEAST_P

LOPSIDED = "The chosen letters are lopsided"


def accuracy_by_position(counts: Counts) -> dict[str, Position]:
    """By the right option's letter. Each question weighs the same, as in the score."""
    rows = count_rows(counts, lambda row: row.reference)
    shares = shares_of(counts, lambda row: row.reference)
    right_shares = shares_of(counts, lambda row: row.reference if row.is_right else None)
    by_size = shares_of(counts, lambda row: (row.reference, row.option_count))
    positions = {}
    for letter in sorted(rows):
        sizes = {size: share for (key, size), share in by_size.items() if key == letter}
        chance = None
        if 0 not in sizes:
            chance = float(sum(share / size for size, share in sizes.items()) / shares[letter])
        accuracy = float(right_shares[letter] / shares[letter])
        positions[letter] = Position(rows[letter], accuracy, chance)
    return positions


def _p_value(residuals: Any, questions: Any, times: Any) -> float:
    """Whether rows' residuals sum to nothing. A question's samples are taken as one."""
    import numpy
    import pandas
    from scipy.stats import chi2

    means = pandas.DataFrame(residuals).groupby(questions).mean()
    weighted = means.to_numpy() * times[means.index, None]
    total, spread = weighted.sum(axis=0), weighted.T @ means.to_numpy()
    if not (freedom := numpy.linalg.matrix_rank(spread, tol=1e-9)):
        return 1.0
    # A rare letter that is never chosen seems not to vary, so each gets half a row's variance.
    statistic = total @ numpy.linalg.solve(spread + numpy.eye(len(spread)) / 2, total)
    return max(LEAST_P, float(chi2.sf(statistic, freedom)))


def position_p_value(counts: Counts) -> float | None:
    """A model with no bias is right as often at any position, and errs evenly among the rest."""
    import numpy

    rows = [
        (number, LETTERS.index(row.reference), LETTERS.index(row.answer), row.option_count)
        for number, samples in enumerate(counts)
        for row in samples
        if row.answer and not row.multiple
    ]
    if not rows:
        return None
    questions, keys, letters, known = numpy.array(rows).T
    times, one_hot = numpy.array(list(counts.values())), numpy.eye(len(LETTERS))
    sizes = numpy.where(known, known, max(keys.max(), 1) + 1).clip(2)
    key, chosen, is_right = one_hot[keys], one_hot[letters], (keys == letters)[:, None]
    others = (numpy.tri(len(LETTERS))[sizes - 1] - key) / (sizes - 1)[:, None]
    residuals = numpy.where(is_right, 0, chosen - others)
    weights = times[questions] / numpy.bincount(questions)[questions]
    for size in set(sizes):
        # Accuracy differs with the number of options, so each number has its own.
        own = sizes == size
        right, pull = (
            each[own] - numpy.average(each[own], axis=0, weights=weights[own])
            for each in (is_right, key - others)
        )
        residuals[own] += right * pull
    p_value = _p_value(residuals, questions, times)
    # Rows with no options may differ in their number, which the keys' own spread then shows.
    return p_value if known.all() else max(p_value, _p_value(chosen - key, questions, times))
