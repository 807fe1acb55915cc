"""Ways to add up a run's outcomes: by row, by question, and over a question's samples."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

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


def ungrouped_absent(counts: Counts) -> int:
    """The questions with no row and no group, in a run whose other questions have groups."""
    kinds = count_rows(counts, lambda row: (bool(row.group), row.rule == NO_RESPONSE))
    return kinds[False, True] if kinds[True, False] else 0


def _worth_of_vote(samples: Samples) -> float:
    votes = Counter(row.choice.answer for row in samples if row.answer)
    winners = [letter for letter, count in votes.items() if count == max(votes.values())]
    return 1 / len(winners) if samples[0].choice.reference in winners else 0.0


def majority_accuracy(counts: Counts) -> float:
    """Unanswered samples do not vote, and a tie is worth its expected value."""
    worth = math.fsum(_worth_of_vote(samples) * times for samples, times in counts.items())
    return worth / sum(counts.values())


def pass_at_k(counts: Counts) -> dict[str, float]:
    """The chance that one of k samples is right, for each k that every question can give.

    A request that failed has no right sample, however many were asked for.
    """
    tallies: Counter[tuple[int, int]] = Counter()
    for samples, times in counts.items():
        if any(row.rule not in (FAILED_REQUEST, NO_RESPONSE) for row in samples):
            tallies[len(samples), sum(row.is_right for row in samples)] += times

    def passing(k: int) -> float:
        shares = (
            times * (1 - math.comb(n - right, k) / math.comb(n, k))
            for (n, right), times in tallies.items()
        )
        return math.fsum(shares) / sum(counts.values())

    return {str(k): passing(k) for k in range(1, min((n for n, _ in tallies), default=1) + 1)}
