"""What most of a question's samples chose."""

import math
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from tram_eval.reports.figures.counts import Counts
from tram_eval.scoring.outcomes import Samples


class Vote(NamedTuple):
    leaders: frozenset[str]  # The letters with the most votes. Unanswered samples do not vote.
    worth: float  # The chance that a leader, picked at random, is right.
    is_sure: bool  # More than half of the samples chose the one leader with no doubt.

    @property
    def letter(self) -> str | None:
        """A tie has none."""
        return min(self.leaders) if len(self.leaders) == 1 else None

    @property
    def is_right(self) -> bool:
        return self.worth == 1

    @property
    def is_answered(self) -> bool:
        return bool(self.leaders)


@lru_cache(maxsize=65_536)
def vote_of(samples: Samples) -> Vote:
    votes = Counter(row.choice.answer for row in samples if row.choice.answer)
    most = max(votes.values(), default=0)
    leaders = frozenset(letter for letter, count in votes.items() if count == most)
    voters = [row for row in samples if row.choice.answer in leaders]
    worth = 1 / len(leaders) if any(row.is_right for row in voters) else 0.0
    sure_voters = sum(not row.doubt for row in voters)
    return Vote(leaders, worth, is_sure=len(leaders) == 1 and 2 * sure_voters > len(samples))


def majority_accuracy(counts: Counts) -> float:
    worth = math.fsum(vote_of(samples).worth * times for samples, times in counts.items())
    return worth / sum(counts.values())
