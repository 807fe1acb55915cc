"""A job's files: each is written whole or not at all, and none over an input or someone's work."""

from collections.abc import Container, Hashable, Sequence
from contextlib import ExitStack

from tram_eval.core.problems import Message
from tram_eval.errors import UsageError
from tram_eval.pipeline.sources import Source
from tram_eval.reading.fields import Record
from tram_eval.reading.files import Spool
from tram_eval.reading.opening import STDIN, list_files
from tram_eval.reading.own_files import QUESTIONS, REVIEW, ROWS
from tram_eval.reports.figures.results import Comparison, Report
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
    inputs = [path for source in sources for path in (*source.paths, reading.references)]
    paths = list(filter(None, [*inputs, *(reading.corrections or ())]))
    if paths.count(STDIN) > 1:
        raise UsageError("Standard input can be read only once. Give the rest as files.")
    if outputs := _outputs(writing):
        guard(outputs, list_files(paths), writing.overwrite)


class Outputs:
    """The files take their places when `files` closes with no error."""

    def __init__(
        self, files: ExitStack, settings: Settings, corrections: Corrections, is_comparison: bool
    ) -> None:
        writing = settings.writing
        self._writing, self._is_comparison = writing, is_comparison
        self._write_row = self._write_review = self._held = None
        self._blind: list[Record] | None = None  # A blind review is shuffled, so its rows wait.
        self._samplers: dict[str, Sampler] = {}
        if writing.rows:
            more = [LEFT_OUT] if is_comparison else []
            self._write_row = files.enter_context(row_file(writing.rows, *more))
        if is_comparison and (writing.rows or writing.review_size):
            self._held = files.enter_context(Spool())  # It is not yet known what is compared.
        if writing.review:
            is_blind = bool(writing.review_size) or len(settings.reading.corrections or ()) > 1
            review = review_file(writing.review, corrections, is_comparison, is_blind)
            self._write_review, self._blind = files.enter_context(review), [] if is_blind else None
        self._draw = files.enter_context(plot_file(writing.plot))

    @property
    def wants_rows(self) -> bool:
        return bool(self._writing.rows or self._writing.review)

    def add(self, scored: Scored) -> None:
        if self._held:
            self._held.add(scored)
        else:
            self._write(scored, set())

    def _write(self, scored: Scored, left_out: Container[Hashable]) -> None:
        if self._write_row:
            for row, question in zip(describe_rows(scored), scored.questions(), strict=True):
                more = {LEFT_OUT: question in left_out} if self._is_comparison else {}
                self._write_row(row | more)
        if size := self._writing.review_size:
            sampler = Sampler(size, self._writing.seed, left_out)
            self._samplers.setdefault(scored.run, sampler).add(scored)
        elif self._blind is not None:
            self._blind += reviewed_rows(scored)
        elif self._write_review:
            for row in review_rows(scored):
                self._write_review(row)

    def finish(self, result: Report | Comparison, left_out: Container[Hashable]) -> list[Message]:
        """It gives the warnings about the figure."""
        for scored in self._held or ():
            self._write(scored, left_out)
        if self._write_review and self._blind is not None:
            drawn = (row for each in self._samplers.values() for row in each.rows())
            for row in shuffled([*self._blind, *drawn]):
                self._write_review(row)
        warnings = self._draw(result)
        # Someone may have saved a review meanwhile.
        guard(_outputs(self._writing), (), self._writing.overwrite)
        return warnings
