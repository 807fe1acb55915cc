"""A job's counts, and the reports that are built from them."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence, Set
from dataclasses import replace
from typing import NamedTuple

from tram_eval.core.problems import Message
from tram_eval.pipeline.absent import refuse_partial_runs
from tram_eval.pipeline.counted_runs import CountedRun, RunCounter, Watcher
from tram_eval.pipeline.run_names import names_of, titles_of
from tram_eval.pipeline.sources import Source
from tram_eval.reading.read_log import ReadSummary
from tram_eval.reports.figures.build import build_report
from tram_eval.reports.figures.circular import rotation_warnings
from tram_eval.reports.figures.comparison import Pairing, Run, build_comparison, pair_up, paired
from tram_eval.reports.figures.counts import Question
from tram_eval.reports.figures.diagnosis import build_diagnosis
from tram_eval.reports.figures.results import Comparison, Diagnosis, Report
from tram_eval.reports.question_table import QuestionLine
from tram_eval.review.corrections import Corrections
from tram_eval.review.progress import Progress, progress_of
from tram_eval.scoring.outcomes import Outcomes, Samples
from tram_eval.settings import Writing

_SHOWN = 10  # Of the keys to check.


class Scores(NamedTuple):
    reports: list[Report]  # Each on all of its run's rows.
    comparison: Comparison | None

    @property
    def whole(self) -> Report | Comparison:
        return self.comparison or self.reports[0]

    def warned(self, warnings: Sequence[Message]) -> "Scores":
        whole = replace(self.whole, warnings=[*self.whole.warnings, *warnings])
        if isinstance(whole, Report):
            return Scores([whole], None)
        return Scores(self.reports, whole)


class RunTotals(NamedTuple):
    name: str
    title: str
    read: ReadSummary
    counts: Counter[Samples]
    sizes: Mapping[str, int]  # Of the sets of rows that a draw could be from.

    def progress(self, corrections: Corrections) -> Progress:
        return progress_of(self.name, self.sizes, self.counts, corrections)


class Totals(NamedTuple):
    runs: Sequence[RunTotals]
    writing: Writing
    pairing: Pairing | None
    warnings: Sequence[Message]  # Of the whole job.
    outcomes: Sequence[Outcomes]  # Only where the settings keep them.

    @property
    def left_out(self) -> Set[Hashable]:
        return self.pairing.left_out if self.pairing else set()

    def amended(self, before: Sequence[Outcomes], after: Sequence[Outcomes]) -> "Totals":
        """Count some questions anew. Both hold all rows of those questions, for each run."""
        runs = []
        for run, old, new in zip(self.runs, before, after, strict=True):
            runs.append(run._replace(counts=run.counts + new.counts() - old.counts()))
        pairing = self.pairing
        if pairing:
            questions = pairing.questions + paired(after).questions - paired(before).questions
            pairing = pairing._replace(questions=questions)
        return self._replace(runs=runs, pairing=pairing)

    def scores(self, corrections: Corrections) -> Scores:
        runs = []
        for run in self.runs:
            progress = run.progress(corrections)
            read = run.read.warned(progress.warnings)
            draw = progress.draw if progress.is_finished else None
            report = build_report(run.name, run.counts, read, self.writing, draw)
            runs.append(Run(name=run.name, title=run.title, read=read, draw=draw, full=report))
        comparison = build_comparison(runs, self.pairing, self.writing) if self.pairing else None
        return Scores([run.full for run in runs], comparison).warned(self.warnings)

    def diagnosis(self, scores: Scores, suspects: Sequence[QuestionLine]) -> Diagnosis:
        questions: Mapping[Question, int]
        if self.pairing:
            questions = self.pairing.questions
        else:
            [run] = self.runs
            questions = {(samples,): times for samples, times in run.counts.items()}
        titles = {run.name: run.title for run in self.runs}
        first_suspects = [each.row for each in suspects[:_SHOWN]]
        return build_diagnosis(titles, questions, first_suspects, scores.whole.warnings)


def _are_columns_of_one_file(sources: Sequence[Source]) -> bool:
    sets_of_rows = set()
    for source in sources:
        reading = source.settings.reading
        sets_of_rows.add((*source.paths, reading.part, reading.only))
    return len(sets_of_rows) == 1


def _paired_up(sources: Sequence[Source], runs: Sequence[CountedRun]) -> Pairing:
    settings = sources[0].settings
    by_title = {title: run.outcomes for title, run in zip(titles_of(sources), runs, strict=True)}
    pairing = pair_up(by_title, settings.reading.skip_invalid, _are_columns_of_one_file(sources))
    if settings.host.shows_scores and not settings.reading.missing:
        questions = {title: outcomes.questions for title, outcomes in by_title.items()}
        refuse_partial_runs(questions, (run.read for run in runs))
    return pairing


def count(sources: Sequence[Source], corrections: Corrections, *watchers: Watcher) -> Totals:
    settings = sources[0].settings
    counted = RunCounter(sources, corrections, watchers).runs(names_of(sources))
    warnings = list(map(Message, corrections.close()))
    pairing = _paired_up(sources, counted) if len(sources) > 1 else None
    left_out = pairing.left_out if pairing else set()
    runs = []
    for run, title in zip(counted, titles_of(sources), strict=True):
        counts = run.outcomes.counts()
        totals = RunTotals(
            name=run.name,
            title=title,
            read=run.read.warned(rotation_warnings(run.outcomes.by_question, counts)),
            counts=counts,
            sizes=run.outcomes.sizes(left_out),
        )
        runs.append(totals)
    return Totals(
        runs=runs,
        writing=settings.writing,
        pairing=pairing,
        warnings=warnings,
        outcomes=[run.outcomes for run in counted] if settings.host.keeps_outcomes else [],
    )
