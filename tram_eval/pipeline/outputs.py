"""A job's files: each is written whole or not at all, and none over an input or someone's work."""

from collections.abc import Container, Hashable, Iterable, Sequence
from contextlib import ExitStack

from tram_eval.core.problems import Message
from tram_eval.errors import UsageError
from tram_eval.pipeline.sources import Source
from tram_eval.reading.files import Spool
from tram_eval.reading.logs.layout import Record
from tram_eval.reading.opening import STDIN, list_files
from tram_eval.reports.figures.results import Comparison, Report
from tram_eval.reports.render.plot import plot_file
from tram_eval.reports.row_files import LEFT_OUT, ROW_COLUMNS, describe_rows, row_file
from tram_eval.review.corrections import Corrections
from tram_eval.review.review_files import REVIEW_COLUMNS, review_file, review_rows, shuffled
from tram_eval.review.sampling import Sampler
from tram_eval.review.stored import refuse_overwriting
from tram_eval.scoring.scored import Scored
from tram_eval.settings import Settings
from tram_eval.writing.output_files import Write, refuse_inputs


def _protect_reviews(settings: Settings) -> None:
    ours = {*ROW_COLUMNS, LEFT_OUT, *REVIEW_COLUMNS}
    for target in filter(None, (settings.rows, settings.review)):
        refuse_overwriting(target, ours, takes_any=target == settings.rows)


def guard_files(sources: Sequence[Source]) -> None:
    settings = sources[0].settings
    inputs = [path for source in sources for path in (*source.paths, source.settings.references)]
    paths = list(filter(None, [*inputs, settings.corrections]))
    if paths.count(STDIN) > 1:
        raise UsageError("Standard input can be read only once. Give the rest as files.")
    targets = list(filter(None, (settings.rows, settings.review, settings.plot)))
    if len({target.resolve() for target in targets}) < len(targets):
        raise UsageError("Two outputs have one name. Give each a file of its own.")
    files = list_files(paths) if targets else []
    for target in targets:
        refuse_inputs(target, files)
    _protect_reviews(settings)


def _write_all(write: Write | None, records: Iterable[Record]) -> None:
    if write:
        for record in records:
            write(record)


class Outputs:
    """The files take their places when `files` closes with no error."""

    def __init__(
        self, files: ExitStack, settings: Settings, corrections: Corrections, is_comparison: bool
    ) -> None:
        self._settings, self._samplers = settings, dict[str, Sampler]()
        self._write_row = self._write_review = self._held = None
        if settings.rows:
            more = [LEFT_OUT] if is_comparison else []
            self._write_row = files.enter_context(row_file(settings.rows, *more))
        if settings.rows and is_comparison:  # Rows wait until it is known which are compared.
            self._held = files.enter_context(Spool())
        if settings.review:
            is_blind = bool(settings.review_size)
            review = review_file(settings.review, corrections, is_comparison, is_blind)
            self._write_review = files.enter_context(review)
        self._draw = files.enter_context(plot_file(settings.plot))

    def add(self, scored: Scored) -> None:
        if self._held:
            self._held.add(list(zip(describe_rows(scored), scored.questions(), strict=True)))
        elif self._write_row:
            _write_all(self._write_row, describe_rows(scored))
        if size := self._settings.review_size:
            self._samplers.setdefault(scored.run, Sampler(size, self._settings.seed)).add(scored)
        else:
            _write_all(self._write_review, review_rows(scored))

    def finish(self, result: Report | Comparison, compared: Container[Hashable]) -> list[Message]:
        """It gives the warnings about the figure."""
        for held in self._held or ():
            _write_all(self._write_row, (row | {LEFT_OUT: it not in compared} for row, it in held))
        if self._samplers:
            drawn = (row for each in self._samplers.values() for row in each.rows())
            _write_all(self._write_review, shuffled(drawn))
        warnings = self._draw(result)
        _protect_reviews(self._settings)  # Someone may have saved a review meanwhile.
        return warnings
