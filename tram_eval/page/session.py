"""A visitor's session, and what is on screen."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from tram_eval.core.problems import Problem
from tram_eval.page import storage
from tram_eval.page.row_store import RowStore
from tram_eval.page.scored_uploads import Results, Work
from tram_eval.reports.figures.results import Comparison, Report
from tram_eval.scoring.scored import Scored

Progress = Callable[[int], object]


class Expired(Problem):
    def __init__(self) -> None:
        super().__init__(storage.EXPIRED)


def refuse_expired(*paths: Path | None) -> None:
    if not all(path.exists() for path in paths if path):
        raise Expired


class Superseded(Exception):
    """The visitor has asked for another score meanwhile."""


@dataclass
class Session:
    results: Results | None = None
    turn: int = 0
    has_expired: bool = False  # Whether the visitor was last told so.

    def current(self) -> Results:
        if not self.results or not self.results.folder.exists():
            raise Expired
        return self.results

    def begin(self, show: Callable[..., object]) -> Progress:
        """Take over from any scoring in progress. What this gives raises once it is overtaken."""
        self.turn += 1
        turn = self.turn
        done = 0

        def advance(rows: int) -> None:
            nonlocal done
            if turn != self.turn:
                raise Superseded
            done += rows
            show((done, None), desc="Scoring", unit="rows")

        return advance


class View(NamedTuple):
    """All from `work` on is the browser's, as `static/explorer.js` keeps it."""

    results: Results
    run: int
    filters: Sequence[str]
    work: Work = MappingProxyType({})
    turn: int = 0
    page: int = 0
    row: int | None = None
    walk: str = ""  # The review that is being worked through: "flagged" or "drawn".
    onward: bool = False  # Whether to go from `row` to the next that is not filled in.

    @property
    def report(self) -> Report:
        return self.results.scores.reports[self.run]

    @property
    def title(self) -> str | None:
        """The run's, where there are several to tell apart."""
        return self.results.titles[self.run] if len(self.results.runs) > 1 else None

    @property
    def whole(self) -> Report | Comparison:
        return self.results.scores.whole

    @property
    def store(self) -> RowStore:
        return self.results.runs[self.run]

    def rows(self, numbers: Iterable[int]) -> list[Scored]:
        return list(self.store.rows(numbers, self.results.corrections))
