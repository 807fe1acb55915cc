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
from tram_eval.pipeline.jobs import score_sources
from tram_eval.pipeline.run_names import names_of, titles_of
from tram_eval.pipeline.sources import Source
from tram_eval.pipeline.totals import Scores
from tram_eval.reading.fields import Record
from tram_eval.reports.figures.diagnosis import FEWEST_RUNS
from tram_eval.reports.figures.results import Comparison, Diagnosis, Report
from tram_eval.reports.question_table import QuestionLine, QuestionTable
from tram_eval.review.corrections import Corrections
from tram_eval.review.sampling import Sampler
from tram_eval.scoring.digest import Digest, ReviewSample
from tram_eval.scoring.outcomes import Outcomes
from tram_eval.scoring.scored import Scored

MOST_DRAWN = 5000
_SHORTLIST = 300
# What was done on the page, which the browser keeps. `edits` are by row and response. `draws` are
# by a run's token, and hold a `size`, the runs `beside` it and, once drawn, their `rows`. `seen` is
# the digest of the uploaded corrections that the visitor has accepted beside this work.
Work = Mapping[str, Any]
Progress = Callable[[int], object]


class _Edit(NamedTuple):
    digest: str
    id: str
    correction: str
    anchor: str = ""  # A browser may still hold edits that were stored with an id alone.
    source: str = ""  # The token of the upload in which it was made.


class Results:
    def __init__(self, sources: Sequence[Source], folder: Path) -> None:
        self.folder, self.names, self.titles = folder, names_of(sources), titles_of(sources)
        self.runs = [RowStore(folder / f"{at}.rows") for at in range(len(sources))]
        by_name = dict(zip(self.names, self.runs, strict=True))
        job = score_sources(sources, lambda scored: by_name[scored.run].add(scored))
        _, self._totals, self._uploaded = job
        self.corrections, self.upload = self._uploaded, self._uploaded.digest()
        self.tokens = [run.token for run in self.runs]
        self.sources = ["-".join(map(token_of, source.paths)) for source in sources]
        self._shortlist: list[int] | None = None  # Questions that may be among the keys shown.
        self._edits: set[_Edit] = set()
        self.drawn: dict[str, list[Record]] = {}  # By token.
        self._new_draws: dict[tuple[int, int], list[Record]] = {}  # By run and size.
        self.lock = threading.Lock()

    @cached_property
    def scores(self) -> Scores:
        """They are built only when asked for, so that a review's keys stay quick."""
        return self._totals.scores(self.corrections)

    @cached_property
    def diagnosis(self) -> Diagnosis:
        return self._totals.diagnosis(self.scores, self.suspects)

    @cached_property
    def suspects(self) -> list[QuestionLine]:
        """The keys to check. After a correction, only a shortlist is looked at again."""
        if len(self.runs) < FEWEST_RUNS:
            return []
        suspects = self.questions(self._shortlist).suspects_in_turns()
        if self._shortlist is None:
            self._shortlist = [hash(each.question) for each in suspects[:_SHORTLIST]]
        return suspects

    def questions(self, only: Sequence[int] | None = None) -> QuestionTable:
        """`only` holds the hashes of the questions, where not all are wanted."""
        table = QuestionTable(self.names)
        outcomes = [Outcomes(is_compared=True) for _ in self.runs]
        for run, own in zip(self.runs, outcomes, strict=True):
            if only is None:
                batches = run.batches(self.corrections)
            else:
                batches = run.rows(run.rows_of(only), self.corrections)
            for batch in batches:
                own.add(batch)
                table.add(batch)
        table.close(outcomes, self._totals.left_out)
        return table

    def draw_of(self, run: int) -> ReviewSample | None:
        return self._totals.runs[run].progress(self.corrections).draw

    def _draw(self, run: int, size: int) -> list[Record]:
        if (run, size) not in self._new_draws:
            sampler = Sampler(min(size, MOST_DRAWN), 0, self._totals.left_out)
            for batch in self.runs[run].batches(Corrections()):
                sampler.add(batch)
            rows = [
                {"digest": row["digest"], "id": row["anchor"], "draw": row["draw"]}
                for row in sampler.rows()
            ]
            self._new_draws = {(run, size): rows}
        return self._new_draws[run, size]

    def conflicts(self, work: Work) -> tuple[dict[str, tuple[Record, Any]], list[str]]:
        """The edits and the draws that would override a review which was uploaded after them."""
        if work.get("seen") == self.upload:
            return {}, []
        edits = {}
        for key, edit in work.get("edits", {}).items():
            digest = Digest.parse(edit["digest"])
            if digest and (other := self._uploaded.overridden_by(digest, edit["correction"])):
                edits[key] = edit, other.value
        own = {draw for draw in self.corrections.draws if draw not in self._uploaded.draws}
        return edits, list(self.drawn) if own and self._uploaded.draws else []

    def take_up(self, work: Work) -> None:
        """Each request brings all of the work, so none can be lost or come out of turn."""
        edits = {_Edit(**edit) for edit in work.get("edits", {}).values()}
        wanted = work.get("draws", {})
        draws = {
            token: wanted[token].get("rows") or self._draw(run, int(wanted[token]["size"]))
            for run, token in enumerate(self.tokens)
            if token in wanted
        }
        is_redrawn = draws != self.drawn
        if edits == self._edits and not is_redrawn:
            return
        runs = zip(self.names, self.tokens, strict=True)
        drawn = [row | {"run": name} for name, token in runs for row in draws.get(token, ())]
        names = {each.anchor or each.id for each in edits ^ self._edits}
        names |= {row["id"] for row in drawn if is_redrawn}
        corrections = self._uploaded.edited((each._asdict() for each in sorted(edits)), drawn)
        self._count_again(names, is_redrawn, corrections)
        self.corrections, self._edits, self.drawn = corrections, edits, draws
        for name in ("scores", "diagnosis", "suspects"):
            vars(self).pop(name, None)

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
        if self._shortlist is not None:
            self._shortlist += questions

    def unapplied(self, work: Work, run: int) -> list[str]:
        """The keys of edits that were made in this run's upload, and fit none of its rows now."""
        misfits = self.corrections.misfits()
        edits = work.get("edits", {})
        own = (key for key in edits if edits[key].get("source") == self.sources[run])
        return [key for key in own if edits[key]["digest"] in misfits]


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
    has_expired: bool = False  # Whether the visitor was last told so.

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
