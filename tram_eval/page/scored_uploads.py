"""The scored runs of an upload, kept up to date with what the visitor corrects and draws."""

import shutil
import threading
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from tram_eval.page import storage
from tram_eval.page.picks import token_of
from tram_eval.page.row_store import RowStore
from tram_eval.pipeline.jobs import score_sources
from tram_eval.pipeline.run_names import names_of, titles_of
from tram_eval.pipeline.sources import Source
from tram_eval.pipeline.totals import Scores
from tram_eval.reading.fields import Record
from tram_eval.reports.figures.diagnosis import FEWEST_RUNS
from tram_eval.reports.figures.results import Diagnosis
from tram_eval.reports.question_table import QuestionLine, QuestionTable
from tram_eval.review.corrections import Corrections
from tram_eval.review.sampling import Sampler
from tram_eval.scoring.digest import Digest, ReviewSample
from tram_eval.scoring.outcomes import Outcomes

MOST_DRAWN = 5000
_SHORTLIST = 300
# What was done on the page, which the browser keeps. `edits` are by row and response. `draws` are
# by a run's token, and hold a `size`, the runs `beside` it and, once drawn, their `rows`. `seen` is
# the digest of the uploaded corrections that the visitor has accepted beside this work.
Work = Mapping[str, Any]


class _Edit(NamedTuple):
    digest: str
    id: str
    correction: str
    anchor: str = ""  # A browser may still hold edits that were stored with an id alone.
    source: str = ""  # The token of the upload in which it was made.


class Override(NamedTuple):
    id: str
    here: str
    in_the_file: Any


class Conflicts(NamedTuple):
    """The work that would override a review which was uploaded after it."""

    edits: dict[str, Override]  # By an edit's key.
    draws: list[str]  # Runs' tokens.

    def __bool__(self) -> bool:
        return bool(self.edits or self.draws)


class Results:
    def __init__(self, sources: Sequence[Source], folder: Path) -> None:
        self.folder = folder
        self.names = names_of(sources)
        self.titles = titles_of(sources)
        self.runs = [RowStore(folder / f"{at}.rows") for at in range(len(sources))]
        by_name = dict(zip(self.names, self.runs, strict=True))
        job = score_sources(sources, lambda scored: by_name[scored.run].add(scored))
        self._totals = job.totals
        self._uploaded = job.corrections
        self.corrections = job.corrections  # With the visitor's own, once those are taken up.
        self.upload = job.corrections.digest()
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

    def conflicts(self, work: Work) -> Conflicts:
        if work.get("seen") == self.upload:
            return Conflicts({}, [])
        edits = {}
        for key, edit in work.get("edits", {}).items():
            digest = Digest.parse(edit["digest"])
            if digest and (other := self._uploaded.overridden_by(digest, edit["correction"])):
                edits[key] = Override(edit["id"], edit["correction"], other.value)
        drawn_here = self.corrections.draws.keys() - self._uploaded.draws.keys()
        has_two_draws = drawn_here and self._uploaded.draws
        return Conflicts(edits, list(self.drawn) if has_two_draws else [])

    def _draws_in(self, work: Work) -> dict[str, list[Record]]:
        """Each draw's rows, by its run's token. One that was only asked for is drawn now."""
        draws = {}
        for run, token in enumerate(self.tokens):
            if wanted := work.get("draws", {}).get(token):
                draws[token] = wanted.get("rows") or self._draw(run, int(wanted["size"]))
        return draws

    def take_up(self, work: Work) -> None:
        """Each request brings all of the work, so none can be lost or come out of turn."""
        edits = {_Edit(**edit) for edit in work.get("edits", {}).values()}
        draws = self._draws_in(work)
        is_redrawn = draws != self.drawn
        if edits == self._edits and not is_redrawn:
            return

        drawn_rows = []
        for name, token in zip(self.names, self.tokens, strict=True):
            drawn_rows += [row | {"run": name} for row in draws.get(token, ())]
        changed_rows = {edit.anchor or edit.id for edit in edits ^ self._edits}
        if is_redrawn:
            changed_rows |= {row["id"] for row in drawn_rows}

        corrections = self._uploaded.edited([edit._asdict() for edit in sorted(edits)], drawn_rows)
        self._count_again(changed_rows, is_redrawn, corrections)
        self.corrections = corrections
        self._edits = edits
        self.drawn = draws
        for cached in ("scores", "diagnosis", "suspects"):
            vars(self).pop(cached, None)

    def _count_again(self, names: set[str], is_redrawn: bool, corrections: Corrections) -> None:
        """Only the named rows' questions are counted. All of TRAM would take seconds for a key."""
        questions = [key for run in self.runs for key in run.questions_named(names, is_redrawn)]
        before = [Outcomes(is_compared=True) for _ in self.runs]
        after = [Outcomes(is_compared=True) for _ in self.runs]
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
