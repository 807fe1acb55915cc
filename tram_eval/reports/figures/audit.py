"""How well a run was read: by a drawn review, and against a harness's letters."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from statistics import fmean
from typing import Any, NamedTuple

from tram_eval.core.answer import BROKE_OFF
from tram_eval.core.tally import Z_95, Interval, wilson
from tram_eval.reports.figures.counts import Counts, count_rows, shares_of
from tram_eval.reports.figures.results import (
    Audit,
    Check,
    PairAudit,
    Score,
    TramScore,
)
from tram_eval.reports.figures.statistics import LEAST_P, SIGNIFICANT, Difference
from tram_eval.scoring.digest import ReviewSample
from tram_eval.scoring.outcomes import Outcome
from tram_eval.scoring.scored import Reviewed, TwoReadings

_DRAWS = 20_000
_UNSEEN = 0.75  # Rows. A half covers rare misreadings too seldom, and one is needlessly wide.
_MOST_OF_A_RUN = 0.75
_KINDS = ("only_ours", "only_theirs", "differ")
_TELLING = 20  # Fewer letters cannot show guessing.
_NEAR = 0.03  # So near to chance is "about as often", however many rows there are.
_Reach = tuple[float, float]  # How far an interval goes below its figure, and above.


class Checked(NamedTuple):
    stratum: int
    chance: float  # That it would be drawn.
    weight: float  # Its share of the headline.
    gain: int  # 1 where the reviewer's letter is right and ours was not, -1 for the reverse.
    had_letter: bool

    @property
    def unread(self) -> float:
        """The weight of the unread rows that it stands for."""
        return self.weight * (1 / self.chance - 1)


class _Stratum:
    """Where weights differ, both the read and the unread rows count at Kish's effective number."""

    def __init__(self, rows: Sequence[Checked]) -> None:
        self.weight = weight = math.fsum(row.unread for row in rows)
        self.read = weight**2 / math.fsum(row.unread**2 for row in rows)
        self.unread = max(1, round(weight**2 / math.fsum(row.unread * row.weight for row in rows)))
        gains = (-1, 0, 1) if any(row.had_letter for row in rows) else (0, 1)
        self.shares = {it: sum(r.unread for r in rows if r.gain == it) / weight for it in gains}

    def pull(self, side: int) -> float:
        """How far one more read row could move the estimate down (-1) or up (1)."""
        mean = sum(gain * share for gain, share in self.shares.items())
        return self.weight / self.read * max(side * (gain - mean) for gain in self.shares)

    def unread_gains(self, side: int, random: Any) -> Any:
        """Draws of what its unread rows would add. A side of -1 or 1 adds a row at that end."""
        gains = list(self.shares)
        extreme = max(gains, key=lambda gain: side * gain) if side else None
        counts = [self.shares[gain] * self.read + _UNSEEN * (gain == extreme) for gain in gains]
        rates = random.gamma(counts, size=(_DRAWS, len(gains)))
        rates /= rates.sum(axis=1, keepdims=True)
        return random.multinomial(self.unread, rates) @ gains * (self.weight / self.unread)


def estimated_gain(checked: Iterable[Checked]) -> tuple[float, Interval]:
    """The change in the headline, with its 95% interval.

    As in Clopper and Pearson's interval, each end supposes a further row, misread that way.
    As in Fay and Feuer's, that row is put in the stratum where it weighs most.
    """
    import numpy

    rows, random = sorted(checked), numpy.random.default_rng(0)
    gain = math.fsum(row.weight * row.gain / row.chance for row in rows)
    sampled = (row for row in rows if row.unread)
    strata = [_Stratum(list(own)) for _, own in groupby(sampled, attrgetter("stratum"))]

    def end(side: int) -> float:
        heaviest = max(strata, key=lambda each: each.pull(side), default=None)
        draws = sum(each.unread_gains(side if each is heaviest else 0, random) for each in strata)
        seen = math.fsum(row.weight * row.gain for row in rows)
        return seen + float(numpy.quantile(draws, 0.5 + 0.475 * side))

    return gain, (min(end(-1), gain), max(end(1), gain))


def _case(row: Outcome) -> tuple[str | None, int]:
    """How the two readings differ, and whether ours gains by it."""
    ours, theirs = row.answer, row.other_answer
    kind = "differ" if ours and theirs else "only_ours" if ours else "only_theirs"
    return kind if ours != theirs else None, row.is_right - (theirs == row.reference)


def _guessed(counts: Counts) -> int:
    letters = len(count_rows(counts, lambda row: row.reference))  # For rows with no options.
    cases: Counter[tuple[bool, int]] = Counter()
    for row, times in count_rows(counts, lambda row: row).items():
        if row.other_answer and not row.answer and (row.rule == BROKE_OFF.rule or row.is_cut_off):
            cases[row.other_answer == row.reference, row.option_count or letters] += times
    excess = sum(times * (is_right - 1 / size) for (is_right, size), times in cases.items())
    variance = sum(times * (size - 1) / size**2 for (_, size), times in cases.items())
    is_chance = abs(excess) <= max(2 * math.sqrt(variance), _NEAR * cases.total())
    return cases.total() if cases.total() >= _TELLING and is_chance else 0


def build_check(counts: Counts, column: str, filters: str) -> Check:
    rows, shares = count_rows(counts, _case), shares_of(counts, _case)
    return Check(
        column=column,
        **{kind: sum(rows[kind, gain] for gain in (-1, 0, 1)) for kind in _KINDS},
        ours_right=rows["differ", 1],
        theirs_right=rows["differ", -1],
        their_accuracy=float(shares_of(counts, lambda it: it.other_answer == it.reference)[True]),
        only_ours_right=rows["only_ours", 1],
        only_theirs_right=rows["only_theirs", -1],
        gap={kind: float(shares[kind, 1] - shares[kind, -1]) for kind in _KINDS},
        guessed=_guessed(counts),
        filter=filters or None,
    )


def _reach(figure: float, interval: Interval) -> _Reach:
    return figure - interval[0], interval[1] - figure


def _within(figure: float, lowest: float, *reaches: _Reach) -> Interval:
    """Independent uncertainties add by their squares, on each side apart (Zou and Donner)."""
    below, above = (math.hypot(*side) for side in zip(*reaches, strict=True))
    return max(lowest, figure - below), min(1.0, figure + above)


def _by_choice_of_questions(accuracy: float, headline: Score | TramScore, size: float) -> _Reach:
    """The headline's own interval, unless the review moved the score far enough to change it."""
    spread, own = (each * (1 - each) for each in (accuracy, headline.accuracy))
    if math.isclose(spread, own, rel_tol=0.1):
        return _reach(headline.accuracy, headline.confidence_interval)
    return _reach(accuracy, wilson(accuracy, size))


def _reviewed_rows(parts: Sequence[Counts]) -> Iterator[tuple[Outcome, Reviewed, float]]:
    """Each with its share of the headline, which is the mean over the parts."""
    for part in parts:
        questions = sum(part.values())
        for samples, times in part.items():
            weight = 1 / (len(parts) * questions * len(samples))
            yield from [(row, row.reviewed, weight) for row in samples if row.reviewed] * times


def _agreement(pairs: Sequence[TwoReadings]) -> tuple[float | None, float | None]:
    """The share of rows on which two reviewers agree, and Cohen's kappa."""
    if not pairs:
        return None, None
    share = sum(first == second for first, second in pairs) / len(pairs)
    first, second = map(Counter, zip(*pairs, strict=True))
    by_chance = sum(first[letter] * second[letter] for letter in first) / len(pairs) ** 2
    return share, (share - by_chance) / (1 - by_chance) if by_chance < 1 else None


def build_audit(
    parts: Sequence[Counts], headline: Score | TramScore, draw: ReviewSample
) -> Audit | None:
    """The headline has the corrections in it. With two reviewers, the interval spans both."""
    reviewed = list(_reviewed_rows(parts))
    gains = (it * (row.is_right - (was.by_rule == row.reference)) for row, was, it in reviewed)
    by_rule = headline.accuracy - math.fsum(gains)
    drawn = [(*each, it) for each in reviewed for it in each[1].samplings if it.draw == draw]
    rows = sum(len(samples) * times for part in parts for samples, times in part.items())
    # A draw from a whole run serves its compared part only if that is most of the run.
    if not drawn or not _MOST_OF_A_RUN * draw.population <= rows <= draw.population:
        return None

    def checked(reviewer: int) -> Iterator[Checked]:
        for row, was, weight, (_, stratum, chance) in drawn:
            gain = (was.readings[reviewer] == row.reference) - (was.by_rule == row.reference)
            yield Checked(stratum, chance, weight, gain, bool(was.by_rule))

    reviewers = (0, -1) if any(was.readings[1:] for _, was, *_ in drawn) else (0,)
    estimates, intervals = zip(*(estimated_gain(checked(at)) for at in reviewers), strict=True)
    ends = (0, fmean(estimates), min(map(min, intervals)), max(map(max, intervals)))
    by_rule, accuracy, low, high = [min(1.0, max(0.0, by_rule + each)) for each in ends]
    size = len(parts) ** 2 / sum(1 / sum(part.values()) for part in parts)
    reaches = _reach(accuracy, (low, high)), _by_choice_of_questions(accuracy, headline, size)
    changed = sum(was.by_rule != row.answer for row, was, *_ in drawn)
    twice = [was.both_readings for _, was, *_ in drawn if was.both_readings]
    agreement, kappa = _agreement(twice)
    overall = _within(accuracy, 0, *reaches)
    return Audit(
        checked=len(drawn),
        changed=changed,
        by_rule=by_rule,
        accuracy=accuracy,
        reading_interval=(low, high),
        confidence_interval=overall,
        reviewer_agreement=agreement,
        reviewer_kappa=kappa,
        checked_twice=len(twice),
    )


def reviewed_difference(first: Audit, second: Audit, plain: Difference) -> PairAudit:
    """`plain` is the difference in the headline, whose interval is for the choice of questions."""
    size = first.accuracy - second.accuracy
    by_first = _reach(first.accuracy, first.reading_interval)
    # The second run is subtracted, so its reach above lowers the difference.
    below, above = _reach(second.accuracy, second.reading_interval)
    by_second = above, below
    by_questions = _reach(plain.size, plain.interval)
    reading = _within(size, -1, by_first, by_second)
    if reading[0] == reading[1]:  # With no doubt left of the reading, the plain test has the say.
        interval = plain.interval
        p_value = plain.p_value
    else:
        interval = _within(size, -1, by_first, by_second, by_questions)
        towards_zero = size - interval[0] if size > 0 else interval[1] - size
        z = Z_95 * abs(size) / max(towards_zero, 1e-12)
        p_value = max(LEAST_P, math.erfc(z / math.sqrt(2)))
    return PairAudit(size, reading, interval, p_value < SIGNIFICANT, p_value)
