"""Share a review's rows out among the strata, and within each among TRAM's tasks."""

import math
import random
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

# How much likelier a row is to be drawn than a firm one. Neyman's rule would make this the square
# root of how much more often it is misread.
FIRM, BLANK, UNANSWERED, DOUBTFUL, DISPUTED = 1.0, 0.5, 2.0, 2.5, 4.0
_FEWEST = 3  # A stratum with fewer drawn rows would tell too little, and joins another.


class Cell(NamedTuple):
    """Rows that are alike in how they were read, and in what they weigh."""

    stratum: str
    suspicion: float
    task: str  # Empty outside TRAM.


class Quota(NamedTuple):
    stratum: int
    chance: float
    rows: int


def _shares(total: float, claims: Sequence[float], room: Sequence[int]) -> list[float]:
    """In proportion to the claims. What one has no room for goes to the others."""
    shares, unmet = [0.0] * len(claims), math.fsum(claims)
    for at in sorted(range(len(claims)), key=lambda at: room[at] / claims[at]):
        shares[at] = min(room[at], total * claims[at] / max(unmet, claims[at]))
        total, unmet = total - shares[at], unmet - claims[at]
    return shares


def _rounded(shares: Sequence[float], offset: float) -> list[int]:
    """They keep their sum. With a random offset, each is on average its share."""
    ends = (math.floor(round(end, 6) + offset) for end in accumulate(shares, initial=0.0))
    return [end - start for start, end in pairwise(ends)]


def quotas(sizes: Mapping[Cell, int], wanted: int, chance: random.Random) -> dict[Cell, Quota]:
    """A row's chance follows its weight in the headline, which for TRAM is a mean over tasks."""
    tasks: Counter[str] = Counter()
    for cell, size in sizes.items():
        tasks[cell.task] += size
    claim = {
        cell: size * cell.suspicion / (1 if "" in tasks else tasks[cell.task])
        for cell, size in sizes.items()
    }
    names = sorted({cell.stratum for cell in sizes})
    strata = [sorted(cell for cell in sizes if cell.stratum == name) for name in names]
    while True:
        room = [sum(sizes[cell] for cell in each) for each in strata]
        shares = _shares(wanted, [sum(claim[cell] for cell in each) for each in strata], room)
        # Those that are read whole need no partner.
        unsure = sorted((share, at) for at, share in enumerate(shares) if share < room[at] - 1e-6)
        if not unsure[1:] or unsure[0][0] >= _FEWEST:
            break
        strata[unsure[1][1]] += strata[unsure[0][1]]
        del strata[unsure[0][1]]
    found = {}
    for number, (cells, rows) in enumerate(zip(strata, _rounded(shares, 0.5), strict=True)):
        shares = _shares(rows, [claim[cell] for cell in cells], [sizes[cell] for cell in cells])
        for cell, share, taken in zip(
            cells, shares, _rounded(shares, chance.random()), strict=True
        ):
            found[cell] = Quota(number, round(share / sizes[cell], 12), taken)
    return found
