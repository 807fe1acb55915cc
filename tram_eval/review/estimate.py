"""From a drawn review to what reading every row would change: the difference estimator."""

import math
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from tram_eval.core.tally import Interval

_DRAWS = 20_000
_JEFFREYS = 0.5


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


def _unread_gains(rows: Sequence[Checked], random: Any) -> Any:
    """Draws of what a stratum's unread rows would add. It varies even where no read row did.

    Where weights differ, both the read and the unread rows count at Kish's effective number.
    """
    weight = math.fsum(row.unread for row in rows)
    read = weight**2 / math.fsum(row.unread**2 for row in rows)
    unread = max(1, round(weight**2 / math.fsum(row.unread * row.weight for row in rows)))
    gains = (-1, 0, 1) if any(row.had_letter for row in rows) else (0, 1)
    seen = [sum(row.unread for row in rows if row.gain == gain) / weight * read for gain in gains]
    rates = random.dirichlet([count + _JEFFREYS for count in seen], _DRAWS)
    return random.multinomial(unread, rates) @ gains * (weight / unread)


def estimated_gain(checked: Iterable[Checked]) -> tuple[float, Interval]:
    """The change in the headline, with its 95% interval."""
    import numpy

    rows, random = sorted(checked), numpy.random.default_rng(0)
    gain = math.fsum(row.weight * row.gain / row.chance for row in rows)
    draws = numpy.full(_DRAWS, math.fsum(row.weight * row.gain for row in rows))
    for stratum in sorted({row.stratum for row in rows if row.unread}):
        draws += _unread_gains(
            [row for row in rows if row.stratum == stratum and row.unread], random
        )
    low, high = map(float, numpy.quantile(draws, [0.025, 0.975]))
    return gain, (min(low, gain), max(high, gain))
