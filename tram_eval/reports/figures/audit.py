"""A score, and a difference of two, as a drawn review corrects them.

The formulas are in docs/figures.md, under "A review's estimate".
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from tram_eval.core.tally import Z_95, Interval, wilson
from tram_eval.reports.figures.counts import Counts
from tram_eval.reports.figures.misreading import Checked, Gain, estimated_gain
from tram_eval.reports.figures.results import Audit, PairAudit, Score, TramScore
from tram_eval.reports.figures.statistics import LEAST_P, SIGNIFICANT, Difference
from tram_eval.scoring.digest import ReviewSample, SamplingInfo
from tram_eval.scoring.outcomes import Outcome
from tram_eval.scoring.scored import Reviewed, TwoReadings

_MOST_OF_A_RUN = 0.75
_ALIKE_SPREAD = 0.1  # Variances within this share of each other give one interval.
_FIRST_REVIEWER = 0
_LAST_REVIEWER = -1


class _Reach(NamedTuple):
    """How far an interval goes on each side of its figure."""

    below: float
    above: float

    @classmethod
    def of(cls, figure: float, interval: Interval) -> "_Reach":
        low, high = interval
        return cls(below=figure - low, above=high - figure)

    def subtracted(self) -> "_Reach":
        """The higher a figure is, the lower is a difference from which it is taken."""
        return _Reach(below=self.above, above=self.below)


class _ReviewedRow(NamedTuple):
    outcome: Outcome
    review: Reviewed
    weight: float  # Its share of the headline.

    def gain(self, letter: str | None) -> int:
        """What that letter would gain over the one that our rules read."""
        reference = self.outcome.reference
        return (letter == reference) - (self.review.by_rule == reference)


class _DrawnRow(NamedTuple):
    row: _ReviewedRow
    sampling: SamplingInfo

    def as_read_by(self, reviewer: int) -> Checked:
        review = self.row.review
        return Checked(
            stratum=self.sampling.stratum,
            chance=self.sampling.chance,
            weight=self.row.weight,
            gain=self.row.gain(review.readings[reviewer]),
            had_letter=bool(review.by_rule),
        )


class _Agreement(NamedTuple):
    share: float | None
    kappa: float | None  # Cohen's.


def _as_share(figure: float) -> float:
    return min(1.0, max(0.0, figure))


def _combined(figure: float, reaches: Sequence[_Reach], lowest: float) -> Interval:
    """Independent uncertainties add by their squares, on each side apart (Zou and Donner)."""
    below = math.hypot(*(reach.below for reach in reaches))
    above = math.hypot(*(reach.above for reach in reaches))
    return max(lowest, figure - below), min(1.0, figure + above)


def _reviewed_rows(parts: Sequence[Counts]) -> Iterator[_ReviewedRow]:
    """The headline is a mean over parts, of a mean over questions, of a mean over samples."""
    for part in parts:
        questions = sum(part.values())
        for samples, times in part.items():
            weight = 1 / (len(parts) * questions * len(samples))
            rows = [_ReviewedRow(row, row.reviewed, weight) for row in samples if row.reviewed]
            yield from rows * times


def _drawn_rows(reviewed: Sequence[_ReviewedRow], draw: ReviewSample) -> Iterator[_DrawnRow]:
    for row in reviewed:
        for sampling in row.review.samplings:
            if sampling.draw == draw:
                yield _DrawnRow(row, sampling)


def _stands_for(draw: ReviewSample, parts: Sequence[Counts]) -> bool:
    """A draw from a whole run serves its compared part only if that is most of the run."""
    rows = sum(len(samples) * times for part in parts for samples, times in part.items())
    return _MOST_OF_A_RUN * draw.population <= rows <= draw.population


def _gain_by_all_reviewers(drawn: Sequence[_DrawnRow]) -> Gain:
    """With two reviewers, the estimate is their mean, and the interval spans both of theirs."""
    reviewers = [_FIRST_REVIEWER]
    if any(len(each.row.review.readings) > 1 for each in drawn):
        reviewers.append(_LAST_REVIEWER)
    gains = [estimated_gain(each.as_read_by(reviewer) for each in drawn) for reviewer in reviewers]
    ends = [end for gain in gains for end in gain.interval]
    return Gain(fmean(gain.estimate for gain in gains), (min(ends), max(ends)))


def _reach_by_questions(
    accuracy: float, headline: Score | TramScore, parts: Sequence[Counts]
) -> _Reach:
    """The headline's own, unless the review moved the score far enough to change it."""
    variance_after = accuracy * (1 - accuracy)
    variance_before = headline.accuracy * (1 - headline.accuracy)
    if math.isclose(variance_after, variance_before, rel_tol=_ALIKE_SPREAD):
        return _Reach.of(headline.accuracy, headline.confidence_interval)
    effective_questions = len(parts) ** 2 / sum(1 / sum(part.values()) for part in parts)
    return _Reach.of(accuracy, wilson(accuracy, effective_questions))


def _agreement(pairs: Sequence[TwoReadings]) -> _Agreement:
    if not pairs:
        return _Agreement(None, None)
    share = sum(first == second for first, second in pairs) / len(pairs)
    by_first = Counter(first for first, _ in pairs)
    by_second = Counter(second for _, second in pairs)
    matches = sum(by_first[letter] * by_second[letter] for letter in by_first)
    by_chance = matches / len(pairs) ** 2
    if by_chance == 1:
        return _Agreement(share, None)
    return _Agreement(share, (share - by_chance) / (1 - by_chance))


def build_audit(
    parts: Sequence[Counts], headline: Score | TramScore, draw: ReviewSample
) -> Audit | None:
    reviewed = list(_reviewed_rows(parts))
    drawn = list(_drawn_rows(reviewed, draw))
    if not drawn or not _stands_for(draw, parts):
        return None

    # The headline has the corrections in it, and the estimate starts from the score without them.
    corrections = math.fsum(row.weight * row.gain(row.outcome.answer) for row in reviewed)
    by_rule = headline.accuracy - corrections

    gain = _gain_by_all_reviewers(drawn)
    least_gain, most_gain = gain.interval
    accuracy = _as_share(by_rule + gain.estimate)
    reading_interval = _as_share(by_rule + least_gain), _as_share(by_rule + most_gain)

    by_reading = _Reach.of(accuracy, reading_interval)
    by_questions = _reach_by_questions(accuracy, headline, parts)

    rows = [each.row for each in drawn]
    read_twice = [row.review.both_readings for row in rows if row.review.both_readings]
    agreement = _agreement(read_twice)
    return Audit(
        checked=len(rows),
        changed=sum(row.review.by_rule != row.outcome.answer for row in rows),
        by_rule=_as_share(by_rule),
        accuracy=accuracy,
        reading_interval=reading_interval,
        confidence_interval=_combined(accuracy, [by_reading, by_questions], lowest=0),
        reviewer_agreement=agreement.share,
        reviewer_kappa=agreement.kappa,
        checked_twice=len(read_twice),
    )


def _p_value(difference: float, interval: Interval) -> float:
    """That of a normal error, whose size the interval shows on the side of zero."""
    reach = _Reach.of(difference, interval)
    towards_zero = reach.below if difference > 0 else reach.above
    z = Z_95 * abs(difference) / max(towards_zero, 1e-12)
    return max(LEAST_P, math.erfc(z / math.sqrt(2)))


def reviewed_difference(first: Audit, second: Audit, plain: Difference) -> PairAudit:
    """`plain` is the difference in the headline, whose interval is for the choice of questions."""
    difference = first.accuracy - second.accuracy
    by_first = _Reach.of(first.accuracy, first.reading_interval)
    by_second = _Reach.of(second.accuracy, second.reading_interval).subtracted()
    by_questions = _Reach.of(plain.size, plain.interval)

    low, high = _combined(difference, [by_first, by_second], lowest=-1)
    if low == high:  # With no doubt left of the reading, the plain test has the say.
        interval = plain.interval
        p_value = plain.p_value
    else:
        interval = _combined(difference, [by_first, by_second, by_questions], lowest=-1)
        p_value = _p_value(difference, interval)
    return PairAudit(
        difference=difference,
        reading_interval=(low, high),
        confidence_interval=interval,
        survives=p_value < SIGNIFICANT,
        p_value=p_value,
    )
