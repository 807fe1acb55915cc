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


def are_related(first: _Choices, second: _Choices) -> bool:
    """Whether they agree more often than two such columns would by chance."""
    pairs = _pairs(first, second)
    if not pairs:
        return False
    rows = len(pairs)
    own, other = map(Counter, zip(*pairs, strict=True))
    chance = sum(own[choice] * other[choice] for choice in own) / rows**2
    agreeing = sum(one == two for one, two in pairs)
    at_least_so_many = sum(
        math.comb(rows, count) * chance**count * (1 - chance) ** (rows - count)
        for count in range(agreeing, rows + 1)
    )
    return at_least_so_many < UNLIKELY


def is_varied(choices: _Choices) -> bool:
    return len(set(choices) - {None}) > 1


def seldom_changes(choices: _Choices) -> bool:
    """As a setting does, or the name of a section."""
    filled = [each for each in choices if each is not None]
    changes = sum(one != other for one, other in pairwise(filled))
    return len(filled) >= ENOUGH_ROWS and changes < len(filled) / 5
