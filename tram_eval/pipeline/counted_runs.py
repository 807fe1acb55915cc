"""Read and score each run of a job, and count its outcomes."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from typing import NamedTuple

from tram_eval.core.problems import Hint
from tram_eval.errors import DataError
from tram_eval.pipeline.absent import absent_rows
from tram_eval.pipeline.sources import Source
from tram_eval.reading.files import Spool
from tram_eval.reading.history.counting_once import HasRepeats
from tram_eval.reading.read_log import ReadLog, ReadSummary
from tram_eval.reading.runs import read_run
from tram_eval.reading.steps.checking import Batch
from tram_eval.reading.survey.agreement import chance_of_agreeing
from tram_eval.reports.figures.counts import Counts, count_rows
from tram_eval.review.corrections import Corrections
from tram_eval.scoring.outcomes import Outcomes
from tram_eval.scoring.scored import Scored, score_batches

Watcher = Callable[[Scored], object]
_UNLIKELY = 0.01
_FEW_ROWS = 20  # Even a good model cannot beat chance so surely in fewer.


class CountedRun(NamedTuple):
    name: str
    read: ReadSummary
    outcomes: Outcomes


def _refuse_a_join_by_luck(name: str, counts: Counts) -> None:
    pairs = count_rows(counts, lambda row: (row.answer, row.reference) if row.answer else None)
    del pairs[None]
    right = sum(times for (answer, reference), times in pairs.items() if answer == reference)
    if pairs.total() < _FEW_ROWS:
        beats_chance = 2 * right > pairs.total()
    else:
        beats_chance = chance_of_agreeing(pairs) < _UNLIKELY
    if not beats_chance:
        raise DataError(
            f"The references have no ids, so {name} was joined to them by row. Its score is no "
            "better than chance, so its rows may be in another order. Give the references a column "
            "'id' with the run's ids, or give the run its questions.",
            Hint("If they have ids under another name, use {}.", "id_column"),
        )


class RunCounter:
    def __init__(
        self, sources: Sequence[Source], corrections: Corrections, watchers: Sequence[Watcher]
    ) -> None:
        self._sources = sources
        self._corrections = corrections
        self._watchers = watchers
        self._settings = sources[0].settings
        self._is_comparison = len(sources) > 1

    def _new_outcomes(self) -> Outcomes:
        host = self._settings.host
        has_a_stored_draw = bool(self._corrections.draws)
        return Outcomes(
            is_compared=self._is_comparison or host.keeps_outcomes,
            may_have_draw=has_a_stored_draw or host.may_draw_later,
            has_a_stored_draw=has_a_stored_draw,
        )

    def _add(
        self, name: str, outcomes: Outcomes, batches: Iterable[Batch], kept: Spool | None = None
    ) -> None:
        extractor = self._settings.reading.extractor
        on_progress = self._settings.host.on_progress
        for scored in score_batches(batches, extractor, name, outcomes.rows):
            corrected = self._corrections.apply(scored)
            outcomes.add(corrected)
            for watch in self._watchers:
                watch(corrected)
            if kept:
                kept.add(scored.batch)
            if on_progress:
                on_progress(len(scored.batch.places))

    def _read(self, name: str, source: Source, kept: Spool | None, may_stream: bool) -> CountedRun:
        reading = source.settings.reading
        log = ReadLog(reading, source.settings.host, has_peers=self._is_comparison)
        outcomes = self._new_outcomes()
        self._add(name, outcomes, read_run(source.paths, reading, log, may_stream), kept)
        if log.is_join_unchecked:
            _refuse_a_join_by_luck(name, outcomes.counts())
        return CountedRun(name, log.summary(), outcomes)

    def _counted(self, name: str, source: Source, kept: Spool | None) -> CountedRun:
        """Where only counts are wanted, nothing is lost by starting again at a repeat."""
        wants_rows = self._watchers or kept or source.settings.reading.corrections
        if not wants_rows and source.can_be_read_twice:
            with suppress(HasRepeats):
                return self._read(name, source, kept, may_stream=True)
        return self._read(name, source, kept, may_stream=False)

    def _with_absent_rows(self, runs: Sequence[CountedRun], kept: Spool) -> Iterator[CountedRun]:
        """A run that shares no question is left as it is, for the pairing to refuse."""
        questions: list[set[Hashable]] = [set(run.outcomes.questions) for run in runs]
        for run, own in zip(runs, questions, strict=True):
            if any(own & other for other in questions if other is not own):
                self._add(run.name, run.outcomes, absent_rows(kept, own))
                absent = len(run.outcomes.questions) - len(own)
                yield run._replace(read=replace(run.read, no_response=absent))
            else:
                yield run

    def runs(self, names: Sequence[str]) -> list[CountedRun]:
        reading = self._settings.reading
        fills_gaps = self._is_comparison and reading.missing == "wrong" and not reading.references
        with ExitStack() as files:
            kept = files.enter_context(Spool()) if fills_gaps else None
            pairs = zip(names, self._sources, strict=True)
            runs = [self._counted(name, source, kept) for name, source in pairs]
            return list(self._with_absent_rows(runs, kept)) if kept else runs
