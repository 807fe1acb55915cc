"""Ways to add up a run's outcomes: by row, by question, and over a question's samples."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any, NamedTuple

from tram_eval.core.tally import by_group
from tram_eval.reading.logs.layout import NO_RESPONSE
from tram_eval.scoring.outcomes import Outcome, Samples
from tram_eval.scoring.scored import FAILED_REQUEST

Counts = Mapping[Samples, int]  # Questions, by the outcomes of their samples.
Question = tuple[Samples, ...]  # What each run made of it.


def counts_of_run(questions: Mapping[Question, int], run: int) -> Counts:
    counts: Counter[Samples] = Counter()
    for question, times in questions.items():
        counts[question[run]] += times
    return counts


def group_of(question: Question) -> str | None:
    """All runs and samples of a paired question have one group."""
    first_run = question[0]
    return first_run[0].group


def count_rows(counts: Counts, key: Callable[[Outcome], Any]) -> Counter[Any]:
    totals: Counter[Any] = Counter()
    for samples, times in counts.items():
        for outcome in samples:
            totals[key(outcome)] += times
    return totals


def count_where(counts: Counts, holds: Callable[[Outcome], object]) -> int:
    return count_rows(counts, lambda row: bool(holds(row)))[True]


def chance_of(shares_by_size: Mapping[int, Fraction]) -> float | None:
    """What guessing scores on questions with so many options. A size of 0 is unknown."""
    if 0 in shares_by_size:
        return None
    right = sum(share / size for size, share in shares_by_size.items())
    return float(right / sum(shares_by_size.values()))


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


def ungrouped_absent(counts: Counts) -> int:
    """The questions with no row and no group, in a run whose other questions have groups."""
    if not count_where(counts, lambda row: row.group and row.rule != NO_RESPONSE):
        return 0
    return count_where(counts, lambda row: not row.group and row.rule == NO_RESPONSE)


class _Tries(NamedTuple):
    samples: int
    right: int

    def chance_to_pass(self, k: int) -> float:
        all_wrong = math.comb(self.samples - self.right, k) / math.comb(self.samples, k)
        return 1 - all_wrong


def pass_at_k(counts: Counts) -> dict[str, float]:
    """The chance that one of k samples is right, for each k that every question can give.

    A request that failed has no right sample, however many were asked for.
    """
    questions: Counter[_Tries] = Counter()
    for samples, times in counts.items():
        if any(row.rule not in (FAILED_REQUEST, NO_RESPONSE) for row in samples):
            right = sum(row.is_right for row in samples)
            questions[_Tries(len(samples), right)] += times

    fewest_samples = min((tries.samples for tries in questions), default=1)
    chances = {}
    for k in range(1, fewest_samples + 1):
        passing = math.fsum(times * tries.chance_to_pass(k) for tries, times in questions.items())
        chances[str(k)] = passing / sum(counts.values())
    return chances
