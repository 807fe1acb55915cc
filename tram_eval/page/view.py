"""What a visitor is looking at."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from tram_eval.page.results import Results
from tram_eval.page.row_store import RowStore
from tram_eval.reports.figures.results import Comparison, Report
from tram_eval.scoring.scored import Scored


class View(NamedTuple):
    """All from `work` on is the browser's, as `static/explorer.js` keeps it."""

    results: Results
    run: int
    filters: Sequence[str]
    work: Mapping[str, Any] = {}
    turn: int = 0
    page: int = 0
    row: int | None = None
    walk: str = ""  # The review that is being worked through: "unsure" or "drawn".
    onward: bool = False  # Whether to go from `row` to the next that is not filled in.

    @property
    def report(self) -> Report:
        return self.results.scores.reports[self.run]

    @property
    def whole(self) -> Report | Comparison:
        return self.results.scores.comparison or self.report

    @property
    def store(self) -> RowStore:
        return self.results.runs[self.run]

    def rows(self, numbers: Iterable[int]) -> list[Scored]:
        return list(self.store.rows(numbers, self.results.corrections))
