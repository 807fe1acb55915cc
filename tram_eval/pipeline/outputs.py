"""A job's files: each is written whole or not at all, and none over an input or someone's work."""

from collections.abc import Container, Hashable, Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path

from tram_eval.core.problems import Message
from tram_eval.errors import UsageError
from tram_eval.pipeline.counted_runs import Watcher
from tram_eval.pipeline.sources import Source
from tram_eval.reading.fields import Record
from tram_eval.reading.files import Spool
from tram_eval.reading.opening import STDIN, list_files
from tram_eval.reading.own_files import QUESTIONS, REVIEW, ROWS
from tram_eval.reports.figures.results import Comparison, Diagnosis, Report
from tram_eval.reports.question_table import question_file
from tram_eval.reports.render.plot import plot_file
from tram_eval.reports.row_files import LEFT_OUT, describe_rows, is_unsealed_row, row_file
from tram_eval.review.corrections import Corrections
from tram_eval.review.review_files import (
    review_file,
    review_rows,
    reviewed_rows,
    shuffled,
)
from tram_eval.review.sampling import Sampler
from tram_eval.scoring.scored import Scored
from tram_eval.settings import Settings, Writing
from tram_eval.writing.guard import PLOT, Output, guard
from tram_eval.writing.output_files import Write


def _outputs(writing: Writing) -> list[Output]:
    paths = {
        ROWS: writing.rows,
        REVIEW: writing.review,
        QUESTIONS: writing.questions,
        PLOT: writing.plot,
    }
    return [
        Output(path, kind, is_unsealed_row if kind == ROWS else None)
        for kind, path in paths.items()
        if path
    ]


def guard_files(sources: Sequence[Source]) -> None:
    reading = sources[0].settings.reading
    writing = sources[0].settings.writing
    paths: list[Path] = []
    for source in sources:
        paths += source.paths
        if reading.references:  # Each run reads them again.
            paths.append(reading.references)
    paths += reading.corrections or ()
    if paths.count(STDIN) > 1:
        raise UsageError("Standard input can be read only once. Give the rest as files.")
    if outputs := _outputs(writing):
        guard(outputs, list_files(paths), writing.overwrite)


class _ReviewWriter:
    def __init__(self, write: Write, writing: Writing, is_blind: bool) -> None:
        self._write = write
        self._writing = writing
        self._is_blind = is_blind
        # A blind review is shuffled, so its rows wait in one of these.
        self._samplers: dict[str, Sampler] = {}
        self._waiting: list[Record] = []

    def add(self, scored: Scored, left_out: Container[Hashable]) -> None:
        if size := self._writing.review_size:
            if scored.run not in self._samplers:
                self._samplers[scored.run] = Sampler(size, self._writing.seed, left_out)
            self._samplers[scored.run].add(scored)
        elif self._is_blind:
            self._waiting += reviewed_rows(scored)
        else:
            for row in review_rows(scored):
                self._write(row)

    def finish(self) -> None:
        for sampler in self._samplers.values():
            self._waiting += sampler.rows()
        for row in shuffled(self._waiting):
            self._write(row)


class Outputs:
    """All files are opened at the start, so that a bad name fails before any run is read.

    They take their places when `files` closes with no error.
    """

    def __init__(
        self, files: ExitStack, settings: Settings, corrections: Corrections, runs: Sequence[str]
    ) -> None:
        writing = settings.writing
        self._writing = writing
        self._is_comparison = len(runs) > 1

        self._write_row: Write | None = None
        if writing.rows:
            more = [LEFT_OUT] if self._is_comparison else []
            self._write_row = files.enter_context(row_file(writing.rows, *more))

        self._review: _ReviewWriter | None = None
        if writing.review:
            has_two_reviewers = len(settings.reading.corrections or ()) > 1
            is_blind = bool(writing.review_size) or has_two_reviewers
            review = review_file(writing.review, corrections, self._is_comparison, is_blind)
            self._review = _ReviewWriter(files.enter_context(review), writing, is_blind)

        self._write_question: Write | None = None
        if writing.questions:
            self._write_question = files.enter_context(question_file(writing.questions, runs))

        self._draw = files.enter_context(plot_file(writing.plot))

        # These rows wait until it is known which questions are compared.
        self._held: Spool | None = None
        if self._is_comparison and (writing.rows or writing.review_size):
            self._held = files.enter_context(Spool())

    @property
    def watchers(self) -> list[Watcher]:
        """There is none where no file wants rows, and a run can then be read faster."""
        return [self._add] if self._write_row or self._review else []

    def _add(self, scored: Scored) -> None:
        if self._held:
            self._held.add(scored)
        else:
            self._write(scored, set())

    def _write(self, scored: Scored, left_out: Container[Hashable]) -> None:
        if self._write_row:
            for row, question in zip(describe_rows(scored), scored.questions(), strict=True):
                more = {LEFT_OUT: question in left_out} if self._is_comparison else {}
                self._write_row(row | more)
        if self._review:
            self._review.add(scored, left_out)

    def write_questions(self, rows: Iterable[Record]) -> None:
        if self._write_question:
            for row in rows:
                self._write_question(row)

    def finish(
        self, result: Report | Comparison | Diagnosis, left_out: Container[Hashable]
    ) -> list[Message]:
        """It gives the warnings about the figure."""
        for scored in self._held or ():
            self._write(scored, left_out)
        if self._review:
            self._review.finish()
        warnings = self._draw(result)
        # Someone may have saved a review meanwhile.
        guard(_outputs(self._writing), (), self._writing.overwrite)
        return warnings
