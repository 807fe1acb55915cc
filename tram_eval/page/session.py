"""A visitor's session: the scored runs, their corrections, and what is on screen."""

import shutil
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from tram_eval.core.problems import Problem
from tram_eval.page import storage
from tram_eval.page.pickers import token_of
from tram_eval.page.row_store import RowStore
from tram_eval.pipeline.jobs import Scores, score_sources
from tram_eval.pipeline.sources import Source, names_of, titles_of
from tram_eval.reading.logs.layout import Record
from tram_eval.reports.figures.results import Comparison, Report
from tram_eval.review.corrections import Corrections, progress_of
from tram_eval.review.sampling import Sampler
from tram_eval.scoring.digest import ReviewSample
from tram_eval.scoring.outcomes import Outcomes
from tram_eval.scoring.scored import Scored

MOST_DRAWN = 5000
# What was done on the page, which the browser keeps. By a file's token, it holds `edits` (by a
# row's digest), the `size` of a draw, and what was `discarded`.
Work = Mapping[str, Mapping[str, Any]]
Progress = Callable[[int], object]


class _Edit(NamedTuple):
    run: str
    digest: str
    id: str
    correction: str


class Results:
    def __init__(self, sources: Sequence[Source], folder: Path) -> None:
        self.folder, self.names, self.titles = folder, names_of(sources), titles_of(sources)
        self.tokens = [token_of(source.paths[0]) for source in sources]
        self.runs = [RowStore(folder / f"{at}.rows") for at in range(len(sources))]
        by_name = dict(zip(self.names, self.runs, strict=True))
        job = score_sources(sources, lambda scored: by_name[scored.run].add(scored))
        _, self._totals, self._uploaded = job
        self.corrections = self._uploaded
        self._edits: set[_Edit] = set()
        self._draws: dict[tuple[int, int], list[Record]] = {}  # By run and size.
        self.lock = threading.Lock()

    @cached_property
    def scores(self) -> Scores:
        """They are built only when asked for, so that a review's keys stay quick."""
        return self._totals.scores(self.corrections)

    def draw_of(self, run: int) -> ReviewSample | None:
        return progress_of(self.names[run], self._totals.counts[run], self.corrections).draw

    def _drawn(self, run: int, size: int) -> list[Record]:
        sampler = Sampler(min(size, MOST_DRAWN), seed=0)
        for batch in self.runs[run].batches(Corrections([], set(), {})):
            sampler.add(batch)
        return [
            {key: row[key] for key in ("run", "digest", "id", "draw")} for row in sampler.rows()
        ]

    def take_up(self, work: Work) -> None:
        """Each request brings all of the work, so none can be lost or come out of turn."""
        done = [work.get(token, {}) for token in self.tokens]
        edits = {
            _Edit(name, digest, edit["id"], edit["correction"])
            for name, own in zip(self.names, done, strict=True)
            for digest, edit in own.get("edits", {}).items()
        }
        sizes = [(run, int(own["size"])) for run, own in enumerate(done) if own.get("size", 0) > 0]
        draws = {key: self._draws.get(key) or self._drawn(*key) for key in sizes}
        is_redrawn = draws.keys() != self._draws.keys()
        if edits == self._edits and not is_redrawn:
            return
        drawn = [row for rows in draws.values() for row in rows]
        names = {each.id for each in edits ^ self._edits}
        names |= {row["id"] for row in drawn if is_redrawn}
        corrections = self._uploaded.edited((each._asdict() for each in sorted(edits)), drawn)
        self._count_again(names, is_redrawn, corrections)
        self.corrections, self._edits, self._draws = corrections, edits, draws
        vars(self).pop("scores", None)

    def _count_again(self, names: set[str], is_redrawn: bool, corrections: Corrections) -> None:
        """Only the questions of the named rows are counted, so a large run is no slower."""
        questions = [key for run in self.runs for key in run.questions_named(names, is_redrawn)]
        before, after = ([Outcomes(is_compared=True) for _ in self.runs] for _ in range(2))
        for run, old, new in zip(self.runs, before, after, strict=True):
            for row in run.rows(run.rows_of(questions), self.corrections):
                corrected = corrections.apply(row)
                old.add(row)
                new.add(corrected)
                run.note(corrected)
        self._totals = self._totals.amended(before, after)


def score_uploads(sources: Sequence[Source]) -> Results:
    folder = storage.new_private_folder()
    try:
        return Results(sources, folder)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise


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

    def current(self) -> Results:
        if not self.results or not self.results.folder.exists():
            raise Expired
        return self.results

    def begin(self, show: Callable[..., object]) -> Progress:
        """Take over from any scoring in progress. What this gives raises once it is overtaken."""
        self.turn = turn = self.turn + 1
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
    work: Mapping[str, Any] = {}
    turn: int = 0
    page: int = 0
    row: int | None = None
    walk: str = ""  # The review that is being worked through: "flagged" or "drawn".
    onward: bool = False  # Whether to go from `row` to the next that is not filled in.

    @property
    def report(self) -> Report:
        return self.results.scores.reports[self.run]

    @property
    def whole(self) -> Report | Comparison:
        return self.results.scores.whole

    @property
    def store(self) -> RowStore:
        return self.results.runs[self.run]

    def rows(self, numbers: Iterable[int]) -> list[Scored]:
        return list(self.store.rows(numbers, self.results.corrections))
