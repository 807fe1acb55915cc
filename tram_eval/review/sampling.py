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
NO_DOUBT = 1.0
BLANK = 0.5
UNANSWERED = 2.0
DOUBTFUL = 2.5
DISPUTED = 4.0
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


class _Leader(NamedTuple):
    """A row that is so far among its cell's highest in rank."""

    rank: str
    number: int  # It breaks a tie, since rows cannot be compared.
    row: Record


def _shares(total: float, claims: Sequence[float], room: Sequence[int]) -> list[float]:
    """In proportion to the claims. What one has no room for goes to the others."""
    shares = [0.0] * len(claims)
    unmet = math.fsum(claims)
    tightest_first = sorted(range(len(claims)), key=lambda at: room[at] / claims[at])
    for at in tightest_first:
        fair_share = total * claims[at] / max(unmet, claims[at])
        shares[at] = min(room[at], fair_share)
        total -= shares[at]
        unmet -= claims[at]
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
        room = [sum(sizes[cell] for cell in cells) for cells in strata]
        stratum_claims = [sum(claims[cell] for cell in cells) for cells in strata]
        shares = _shares(wanted, stratum_claims, room)
        # A stratum that is read whole may be of any size.
        sampled = [at for at, share in enumerate(shares) if share < room[at] - 1e-6]
        sampled.sort(key=shares.__getitem__)
        if len(sampled) < 2:
            return strata, shares
        smallest, second, *_ = sampled
        if shares[smallest] >= _FEWEST:
            return strata, shares
        strata[second] += strata[smallest]
        del strata[smallest]


def _claims(sizes: Mapping[Cell, int]) -> dict[Cell, float]:
    """A row's chance follows its weight in the headline, which for TRAM is a mean over tasks."""
    task_sizes: Counter[str] = Counter()
    for cell, size in sizes.items():
        task_sizes[cell.task] += size
    is_tram = "" not in task_sizes
    claims = {}
    for cell, size in sizes.items():
        rows_in_its_mean = task_sizes[cell.task] if is_tram else 1
        claims[cell] = size * cell.suspicion / rows_in_its_mean
    return claims


def quotas(sizes: Mapping[Cell, int], wanted: int, chance: random.Random) -> dict[Cell, Quota]:
    claims = _claims(sizes)
    strata, shares = _strata(sizes, claims, wanted)
    stratum_rows = _rounded(shares, 0.5)
    found = {}
    for number, cells in enumerate(strata):
        cell_claims = [claims[cell] for cell in cells]
        cell_sizes = [sizes[cell] for cell in cells]
        cell_shares = _shares(stratum_rows[number], cell_claims, cell_sizes)
        cell_rows = _rounded(cell_shares, chance.random())
        for cell, share, rows in zip(cells, cell_shares, cell_rows, strict=True):
            found[cell] = Quota(stratum=number, chance=round(share / sizes[cell], 12), rows=rows)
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
        self._size = int(size)
        self._seed = seed
        self._left_out = left_out
        self._contents = Contents()
        self._sizes: Counter[Cell] = Counter()
        self._leaders: dict[Cell, list[_Leader]] = {}  # Heaps, with the lowest rank on top.
        self._corrected: dict[str, Record] = {}

    def add(self, scored: Scored) -> None:
        for at, question in enumerate(scored.questions()):
            if question not in self._left_out:
                self._add_row(scored, at)
        for at in scored.corrected:
            self._corrected[str(scored.digest(at))] = blind_row(scored, at)

    def _add_row(self, scored: Scored, at: int) -> None:
        rows = scored.batch.rows
        stratum, suspicion = stratum_of(scored.uncorrected[at], rows.checks[at], rows.responses[at])
        cell = Cell(stratum, suspicion, task_of(rows.groups[at] or "") or "")
        self._sizes[cell] += 1
        self._contents.add(None, scored.digest(at))

        rank = hashed(f"{self._seed}\0{scored.names[at]}\0{scored.variants[at]}", 8)
        leaders = self._leaders.setdefault(cell, [])
        is_full = len(leaders) >= self._size
        if is_full and rank <= leaders[0].rank:
            return
        if is_full:
            heapq.heappop(leaders)
        heapq.heappush(leaders, _Leader(rank, scored.earlier + at, blind_row(scored, at)))

    def rows(self) -> Iterator[Record]:
        """The drawn rows, and any others that hold an earlier round's corrections."""
        drawn = []
        for cell, quota in quotas(self._sizes, self._size, random.Random(str(self._seed))).items():
            for leader in heapq.nlargest(quota.rows, self._leaders[cell]):
                drawn.append((leader.row, quota))
        contents = repr([(row["digest"], quota) for row, quota in drawn])
        draw = ReviewSample(
            key=int(hashed(contents, 4), 16),
            size=len(drawn),
            population=self._sizes.total(),
            contents=self._contents.without(()),
        )
        others = dict(self._corrected)
        for row, quota in drawn:
            others.pop(row["digest"], None)
            digest = Digest.parse(row["digest"])
            assert digest
            sampling = SamplingInfo(draw, quota.stratum, quota.chance)
            yield row | {"draw": sampling.written(digest)}
        yield from others.values()
