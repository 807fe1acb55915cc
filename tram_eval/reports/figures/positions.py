"""How a model fares at each position, and whether it chooses letters as the keys would explain."""

from typing import Any, NamedTuple

from tram_eval.core.answer import LETTERS
from tram_eval.reports.figures.counts import Counts, chance_of, count_rows, shares_of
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
        chance = chance_of(sizes)
        accuracy = float(right_shares[letter] / shares[letter])
        positions[letter] = Position(rows[letter], accuracy, chance)
    return positions


class _Answered(NamedTuple):
    """The answered rows, as arrays. A letter is its place, from 0."""

    questions: Any  # The number of each row's kind of question.
    keys: Any
    letters: Any
    option_counts: Any  # 0 where it is not known.


def _answered(counts: Counts) -> _Answered | None:
    import numpy

    rows = []
    for number, samples in enumerate(counts):
        for row in samples:
            if row.answer and not row.multiple:
                key = LETTERS.index(row.reference)
                rows.append([number, key, LETTERS.index(row.answer), row.option_count])
    return _Answered(*numpy.array(rows).T) if rows else None


def _one_hot(letters: Any) -> Any:
    import numpy

    return numpy.eye(len(LETTERS))[letters]


def _score_test(residuals: Any, questions: Any, times: Any) -> float:
    """Whether rows' residuals sum to nothing. A question's samples are taken as one."""
    import numpy
    import pandas
    from scipy.stats import chi2

    means = pandas.DataFrame(residuals).groupby(questions).mean()
    weighted = means.to_numpy() * times[means.index, None]
    total = weighted.sum(axis=0)
    covariance = weighted.T @ means.to_numpy()
    freedom = numpy.linalg.matrix_rank(covariance, tol=1e-9)
    if not freedom:
        return 1.0
    # A rare letter that is never chosen seems not to vary, so each gets half a row's variance.
    padded = covariance + numpy.eye(len(covariance)) / 2
    statistic = total @ numpy.linalg.solve(padded, total)
    return max(LEAST_P, float(chi2.sf(statistic, freedom)))


def _residuals(rows: _Answered, times: Any) -> Any:
    """For each row and letter: whether it was chosen, less the chance of that with no bias."""
    import numpy

    letters_in_use = max(rows.keys.max(), 1) + 1
    sizes = numpy.where(rows.option_counts, rows.option_counts, letters_in_use).clip(2)
    is_option = numpy.tri(len(LETTERS))[sizes - 1]
    is_key = _one_hot(rows.keys)
    even_errors = (is_option - is_key) / (sizes - 1)[:, None]
    is_right = (rows.keys == rows.letters)[:, None]
    residuals = numpy.where(is_right, 0, _one_hot(rows.letters) - even_errors)

    # Being right moves a row's choice from the other options to the key.
    pulls = is_key - even_errors
    weights = times[rows.questions] / numpy.bincount(rows.questions)[rows.questions]
    for size in set(sizes):
        # Accuracy differs with the number of options, so each number has its own.
        own = sizes == size
        accuracy = numpy.average(is_right[own], axis=0, weights=weights[own])
        mean_pull = numpy.average(pulls[own], axis=0, weights=weights[own])
        residuals[own] += (is_right[own] - accuracy) * (pulls[own] - mean_pull)
    return residuals


def position_p_value(counts: Counts) -> float | None:
    """A model with no bias is right as often at any position, and errs evenly among the rest."""
    import numpy

    rows = _answered(counts)
    if rows is None:
        return None
    times = numpy.array(list(counts.values()))
    p_value = _score_test(_residuals(rows, times), rows.questions, times)
    if rows.option_counts.all():
        return p_value
    # Rows with no options may differ in their number, which the keys' own spread then shows.
    against_keys = _one_hot(rows.letters) - _one_hot(rows.keys)
    return max(p_value, _score_test(against_keys, rows.questions, times))
