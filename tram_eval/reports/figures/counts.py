"""Ways to add up a run's outcomes."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

from tram_eval.core.tally import by_group
from tram_eval.scoring.outcomes import Outcome, Samples

Counts = Mapping[Samples, int]  # Questions, by the outcomes of their samples.


def count_rows(counts: Counts, key: Callable[[Outcome], Any]) -> Counter[Any]:
    totals: Counter[Any] = Counter()
    for samples, times in counts.items():
        for outcome in samples:
            totals[key(outcome)] += times
    return totals


def shares_of(counts: Counts, key: Callable[[Outcome], Any]) -> dict[Any, Fraction]:
    """The share of the run that has each value, where every question weighs the same."""
    rows: Counter[tuple[Any, int]] = Counter()
    for samples, times in counts.items():
        for outcome in samples:
            rows[key(outcome), len(samples)] += times
    shares: dict[Any, Fraction] = defaultdict(Fraction)
    questions = sum(counts.values())
    for (value, size), times in rows.items():
        shares[value] += Fraction(times, size * questions)
    return shares


def split(counts: Counts, key: Callable[[Outcome], str | None]) -> Mapping[str, Counts]:
    return by_group(counts, lambda samples: key(samples[0]))
