"""What several samples of each question are worth together."""

import math
from collections import Counter

from tram_eval.reading.logs.layout import NO_RESPONSE
from tram_eval.reports.figures.counts import Counts
from tram_eval.scoring.endings import FAILED_REQUEST
from tram_eval.scoring.outcomes import Samples


def _worth_of_vote(samples: Samples) -> float:
    choices = [row.turn or row for row in samples]  # Over rotations, the vote is on texts.
    votes = Counter(each.answer for each in choices if each.answer)
    winners = [letter for letter, count in votes.items() if count == max(votes.values())]
    return 1 / len(winners) if choices[0].reference in winners else 0.0


def majority_accuracy(counts: Counts) -> float | None:
    """Unanswered samples do not vote, and a tie is worth its expected value."""
    if any(row.turn and not row.turn.reference for samples in counts for row in samples):
        return None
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
