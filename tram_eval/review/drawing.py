"""Draw a review's rows at random as a run goes by, keeping no more than could be needed."""

import heapq
import random
from collections import Counter
from collections.abc import Iterator

from tram_eval.core.answer import Answer
from tram_eval.reading.logs.layout import Record
from tram_eval.review import design
from tram_eval.review.review_files import blind_row
from tram_eval.review.tickets import Draw, Ticket
from tram_eval.scoring.digest import Digest, hashed
from tram_eval.scoring.scored import Scored, are_at_odds
from tram_eval.tram.tasks import task_of


def stratum_of(answer: Answer, theirs: str | None, response: str) -> tuple[str, float]:
    if not answer.letter:
        return f"none: {answer.rule}", design.UNANSWERED if response.strip() else design.BLANK
    if are_at_odds(answer.letter, theirs):
        return "disputed", design.DISPUTED
    return (answer.doubt, design.DOUBTFUL) if answer.doubt else ("firm", design.FIRM)


class Drawing:
    """One run's draw. Rows are ranked by a hash, so their order in the file plays no part."""

    def __init__(self, size: int, seed: int) -> None:
        self._size, self._seed = int(size), seed
        self._sizes: Counter[design.Cell] = Counter()
        self._leaders: dict[design.Cell, list[tuple[str, int, Record]]] = {}
        self._corrected: dict[str, Record] = {}

    def add(self, scored: Scored) -> None:
        rows = scored.batch.rows
        for at, answer in enumerate(scored.uncorrected):
            stratum = stratum_of(answer, rows.checks[at], rows.responses[at])
            self._sizes[cell := design.Cell(*stratum, task_of(rows.groups[at] or "") or "")] += 1
            rank = hashed(f"{self._seed}\0{scored.names[at]}\0{scored.variants[at]}", 8)
            leaders = self._leaders.setdefault(cell, [])
            if len(leaders) < self._size or rank > leaders[0][0]:
                push = heapq.heappush if len(leaders) < self._size else heapq.heapreplace
                push(leaders, (rank, scored.earlier + at, blind_row(scored, at)))
        for at in scored.corrected:
            self._corrected[str(scored.digest(at))] = blind_row(scored, at)

    def rows(self) -> Iterator[Record]:
        """The drawn rows, and any others that hold an earlier round's corrections."""
        quotas = design.quotas(self._sizes, self._size, random.Random(str(self._seed)))
        drawn = [
            (row, quota)
            for cell, quota in quotas.items()
            for *_, row in heapq.nlargest(quota.rows, self._leaders[cell])
        ]
        key = int(hashed(repr([(row["digest"], quota) for row, quota in drawn]), 4), 16)
        draw, others = Draw(key, len(drawn), self._sizes.total()), dict(self._corrected)
        for row, quota in drawn:
            others.pop(row["digest"], None)
            digest = Digest.parse(row["digest"])
            assert digest
            yield row | {"draw": Ticket(draw, quota.stratum, quota.chance).written(digest)}
        yield from others.values()
