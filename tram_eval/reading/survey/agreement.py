"""How closely one column of choices follows another."""

import math
from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import pairwise

Letters = Sequence[str | None]  # A row that names no option has None.
_Choices = Sequence[Hashable]

ALL_BUT_SLIPS = 0.98
NEARLY_ALL = 0.9
MOST = 0.7
HALF = 0.5
UNLIKELY = 0.005
ENOUGH_ROWS = 10  # In fewer, two columns may agree throughout by luck.


def share_of(facts: Sequence[object]) -> float:
    return sum(map(bool, facts)) / len(facts) if facts else 0.0


def _pairs(first: _Choices, second: _Choices) -> list[tuple[Hashable, Hashable]]:
    return [pair for pair in zip(first, second, strict=True) if None not in pair]


def agreement(first: _Choices, second: _Choices) -> float:
    """Among the rows on which both have a choice."""
    return share_of([one == other for one, other in _pairs(first, second)])


def chance_of_agreeing(pairs: Counter[tuple[Hashable, Hashable]]) -> float:
    """That two columns with these shares of each choice would agree so often, if unrelated."""
    rows = pairs.total()
    own: Counter[Hashable] = Counter()
    other: Counter[Hashable] = Counter()
    for (first, second), times in pairs.items():
        own[first] += times
        other[second] += times
    alike = sum(own[choice] * other[choice] for choice in own)
    if alike in (0, rows**2):
        return 1.0
    chance = alike / rows**2

    def of_exactly(count: int) -> float:
        ways = math.lgamma(rows + 1) - math.lgamma(count + 1) - math.lgamma(rows - count + 1)
        return math.exp(ways + count * math.log(chance) + (rows - count) * math.log(1 - chance))

    agreeing = sum(times for (first, second), times in pairs.items() if first == second)
    return sum(map(of_exactly, range(agreeing, rows + 1)))


def are_related(first: _Choices, second: _Choices) -> bool:
    return chance_of_agreeing(Counter(_pairs(first, second))) < UNLIKELY


def is_varied(choices: _Choices) -> bool:
    return len(set(choices) - {None}) > 1


def seldom_changes(choices: _Choices) -> bool:
    """As a setting does, or the name of a section."""
    filled = [each for each in choices if each is not None]
    changes = sum(one != other for one, other in pairwise(filled))
    return len(filled) >= ENOUGH_ROWS and changes < len(filled) / 5
