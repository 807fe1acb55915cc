"""Draw a review's rows at random as a run goes by, shared out among strata and TRAM's tasks."""

import heapq
import math
import random
from collections import Counter
from collections.abc import Container, Hashable, Iterator, Mapping, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from tram_eval.core.answer import Answer
from tram_eval.reading.fields import Record
from tram_eval.review.review_files import blind_row
from tram_eval.scoring.digest import Contents, Digest, ReviewSample, SamplingInfo, hashed
from tram_eval.scoring.scored import Scored, letters_differ
from tram_eval.tram.tasks import task_of

# How much likelier a row is to be drawn than one with no doubt. Neyman's rule would make this the
# square root of how much more often it is misread.
NO_DOUBT, BLANK, UNANSWERED, DOUBTFUL, DISPUTED = 1.0, 0.5, 2.0, 2.5, 4.0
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
    """Whole numbers with the shares' sum. With a random offset, each is on average its share."""
    ends = (math.floor(round(end, 6) + offset) for end in accumulate(shares, initial=0.0))
    return [end - start for start, end in pairwise(ends)]


def _strata(
    sizes: Mapping[Cell, int], claims: Mapping[Cell, float], wanted: int
) -> tuple[list[list[Cell]], list[float]]:
    """Each stratum's cells and its share of the draw, once the smallest strata have been joined."""
    names = sorted({cell.stratum for cell in sizes})
    strata = [sorted(cell for cell in sizes if cell.stratum == name) for name in names]
    while True:
        room = [sum(sizes[cell] for cell in each) for each in strata]
        shares = _shares(wanted, [sum(claims[cell] for cell in each) for each in strata], room)
        # A stratum that is read whole may be of any size.
        sampled = sorted((share, at) for at, share in enumerate(shares) if share < room[at] - 1e-6)
        if not sampled[1:] or sampled[0][0] >= _FEWEST:
            return strata, shares
        (_, smallest), (_, second) = sampled[:2]
        strata[second] += strata[smallest]
        del strata[smallest]


def quotas(sizes: Mapping[Cell, int], wanted: int, chance: random.Random) -> dict[Cell, Quota]:
    """A row's chance follows its weight in the headline, which for TRAM is a mean over tasks."""
    tasks: Counter[str] = Counter()
    for cell, size in sizes.items():
        tasks[cell.task] += size
    claims = {it: sizes[it] * it.suspicion / (1 if "" in tasks else tasks[it.task]) for it in sizes}
    strata, shares = _strata(sizes, claims, wanted)
    found = {}
    for number, (cells, rows) in enumerate(zip(strata, _rounded(shares, 0.5), strict=True)):
        own = _shares(rows, [claims[cell] for cell in cells], [sizes[cell] for cell in cells])
        for cell, share, taken in zip(cells, own, _rounded(own, chance.random()), strict=True):
            found[cell] = Quota(number, round(share / sizes[cell], 12), taken)
    return found


def stratum_of(answer: Answer, theirs: str | None, response: str) -> tuple[str, float]:
    if not answer.letter:
        return f"none: {answer.rule}", UNANSWERED if response.strip() else BLANK
    if letters_differ(answer.letter, theirs):
        return "disputed", DISPUTED
    return (answer.doubt, DOUBTFUL) if answer.doubt else ("firm", NO_DOUBT)


class Sampler:
    """One run's draw, from its compared rows. A hash ranks them, so their order plays no part."""

    def __init__(self, size: int, seed: int, left_out: Container[Hashable]) -> None:
        self._size, self._seed, self._left_out = int(size), seed, left_out
        self._contents = Contents()
        self._sizes: Counter[Cell] = Counter()
        self._leaders: dict[Cell, list[tuple[str, int, Record]]] = {}
        self._corrected: dict[str, Record] = {}

    def add(self, scored: Scored) -> None:
        rows = scored.batch.rows
        for at, question in enumerate(scored.questions()):
            if question in self._left_out:
                continue
            self._contents.add(None, scored.digest(at))
            answer = scored.uncorrected[at]
            stratum = stratum_of(answer, rows.checks[at], rows.responses[at])
            cell = Cell(*stratum, task_of(rows.groups[at] or "") or "")
            self._sizes[cell] += 1
            rank = hashed(f"{self._seed}\0{scored.names[at]}\0{scored.variants[at]}", 8)
            leaders = self._leaders.setdefault(cell, [])
            if len(leaders) < self._size or rank > leaders[0][0]:
                push = heapq.heappush if len(leaders) < self._size else heapq.heapreplace
                push(leaders, (rank, scored.earlier + at, blind_row(scored, at)))
        for at in scored.corrected:
            self._corrected[str(scored.digest(at))] = blind_row(scored, at)

    def rows(self) -> Iterator[Record]:
        """The drawn rows, and any others that hold an earlier round's corrections."""
        shares = quotas(self._sizes, self._size, random.Random(str(self._seed)))
        drawn = [
            (row, quota)
            for cell, quota in shares.items()
            for *_, row in heapq.nlargest(quota.rows, self._leaders[cell])
        ]
        key = int(hashed(repr([(row["digest"], quota) for row, quota in drawn]), 4), 16)
        draw = ReviewSample(key, len(drawn), self._sizes.total(), self._contents.without(()))
        others = dict(self._corrected)
        for row, quota in drawn:
            others.pop(row["digest"], None)
            digest = Digest.parse(row["digest"])
            assert digest
            yield row | {"draw": SamplingInfo(draw, quota.stratum, quota.chance).written(digest)}
        yield from others.values()
