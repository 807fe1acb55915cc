"""What reading every row would add to a score, estimated from the rows that were drawn.

The names follow the formulas in docs/figures.md, under "A review's estimate".
"""

import math
from collections.abc import Iterable, Sequence
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple

from tram_eval.core.tally import Interval

_SIMULATIONS = 20_000
_UNSEEN = 0.75  # Rows. A half covers rare misreadings too seldom, and one is needlessly wide.
_DOWN = -1
_UP = 1
_QUANTILES = {_DOWN: 0.025, _UP: 0.975}


class Checked(NamedTuple):
    """A drawn row that a reviewer has read."""

    stratum: int
    chance: float  # That it would be drawn.
    weight: float  # Its share of the headline.
    gain: int  # 1 where the reviewer's letter is right and ours was not, -1 for the reverse.
    had_letter: bool

    @property
    def unread_weight(self) -> float:
        """The weight of the unread rows that it stands for."""
        return self.weight * (1 / self.chance - 1)


class Gain(NamedTuple):
    """A change in the headline, with its 95% interval."""

    estimate: float
    interval: Interval


class _Stratum:
    """Where weights differ, both the read and the unread rows count at Kish's effective number."""

    def __init__(self, rows: Sequence[Checked]) -> None:
        self.unread_weight = math.fsum(row.unread_weight for row in rows)

        squares_of_read = math.fsum(row.unread_weight**2 for row in rows)
        self.read_rows = self.unread_weight**2 / squares_of_read

        squares_of_unread = math.fsum(row.unread_weight * row.weight for row in rows)
        self.unread_rows = max(1, round(self.unread_weight**2 / squares_of_unread))

        # A row with no letter is wrong already, so it cannot lose.
        can_lose = any(row.had_letter for row in rows)
        possible_gains = (-1, 0, 1) if can_lose else (0, 1)
        self.share_of_gain: dict[int, float] = {}
        for gain in possible_gains:
            weight = sum(row.unread_weight for row in rows if row.gain == gain)
            self.share_of_gain[gain] = weight / self.unread_weight

    def _furthest_gain(self, side: int) -> int:
        return max(self.share_of_gain) if side == _UP else min(self.share_of_gain)

    def pull(self, side: int) -> float:
        """How far one more read row could move the estimate to that side."""
        mean_gain = sum(gain * share for gain, share in self.share_of_gain.items())
        distance = side * (self._furthest_gain(side) - mean_gain)
        return self.unread_weight / self.read_rows * distance

    def simulated_gains(self, unseen_side: int | None, random: Any) -> Any:
        """What its unread rows add in each simulation. A side gets the unseen misreading."""
        counts = {gain: share * self.read_rows for gain, share in self.share_of_gain.items()}
        if unseen_side:
            counts[self._furthest_gain(unseen_side)] += _UNSEEN
        # Gamma variates over their sum follow Dirichlet's distribution, and allow a count of zero.
        rates = random.gamma(list(counts.values()), size=(_SIMULATIONS, len(counts)))
        rates /= rates.sum(axis=1, keepdims=True)
        rows_by_gain = random.multinomial(self.unread_rows, rates)
        net_rows = rows_by_gain @ list(counts)
        return net_rows * (self.unread_weight / self.unread_rows)


def _bound_of_unread(strata: Sequence[_Stratum], side: int, random: Any) -> float:
    """One end of the interval of what the unread rows add.

    As in Clopper and Pearson's interval, it supposes a further row, misread that way.
    As in Fay and Feuer's, that row is put in the stratum where it weighs most.
    """
    import numpy

    heaviest = max(strata, key=lambda stratum: stratum.pull(side), default=None)
    totals = 0
    for stratum in strata:
        unseen_side = side if stratum is heaviest else None
        totals += stratum.simulated_gains(unseen_side, random)
    return float(numpy.quantile(totals, _QUANTILES[side]))


def estimated_gain(checked: Iterable[Checked]) -> Gain:
    import numpy

    rows = sorted(checked)
    estimate = math.fsum(row.weight * row.gain / row.chance for row in rows)
    gain_of_read = math.fsum(row.weight * row.gain for row in rows)

    # A stratum that was read whole leaves no doubt.
    sampled = [row for row in rows if row.unread_weight]
    strata = [_Stratum(list(own)) for _, own in groupby(sampled, attrgetter("stratum"))]

    random = numpy.random.default_rng(0)
    low = gain_of_read + _bound_of_unread(strata, _DOWN, random)
    high = gain_of_read + _bound_of_unread(strata, _UP, random)
    return Gain(estimate, (min(low, estimate), max(high, estimate)))
