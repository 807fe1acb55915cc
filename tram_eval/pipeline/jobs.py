"""Files to rows to answers to a report: the one path of the commands, Python and the page."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence, Set
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from tram_eval.core.problems import Message
from tram_eval.errors import UsageError
from tram_eval.pipeline.absent import refuse_partial_runs
from tram_eval.pipeline.counted_runs import CountedRun, RunCounter, Watcher
from tram_eval.pipeline.outputs import Outputs, guard_files
from tram_eval.pipeline.sources import (
    Source,
    names_of,
    runs_apart,
    runs_of,
    spellings_of,
    titles_of,
    with_baseline_named,
)
from tram_eval.reading.read_log import ReadLog
from tram_eval.reports.figures.build import build_report
from tram_eval.reports.figures.circular import rotation_warnings
from tram_eval.reports.figures.comparison import Pairing, Run, build_comparison, pair_up, paired
from tram_eval.reports.figures.counts import Question
from tram_eval.reports.figures.diagnosis import build_diagnosis
from tram_eval.reports.figures.results import Comparison, Diagnosis, Report
from tram_eval.reports.question_table import QuestionLine, QuestionTable
from tram_eval.reports.render.plot import plot_file
from tram_eval.review.corrections import Corrections
from tram_eval.review.progress import Progress, progress_of
from tram_eval.scoring.outcomes import Outcomes, Samples
from tram_eval.settings import Settings

_SHOWN = 10  # Of the keys to check.


class Scores(NamedTuple):
    reports: list[Report]  # Each on all of its run's rows.
    comparison: Comparison | None

    @property
    def whole(self) -> Report | Comparison:
        return self.comparison or self.reports[0]

    def warned(self, warnings: Sequence[Message]) -> "Scores":
        whole = replace(self.whole, warnings=[*self.whole.warnings, *warnings])
        return Scores([whole], None) if isinstance(whole, Report) else Scores(self.reports, whole)


class Totals(NamedTuple):
    sources: Sequence[Source]
    logs: Sequence[ReadLog]
    counts: Sequence[Counter[Samples]]
    sizes: Sequence[Mapping[str, int]]  # For each run, the rows that a draw could be from.
    pairing: Pairing | None
    warnings: Sequence[Message]  # Of the whole job.
    outcomes: Sequence[Outcomes]  # Only where the settings keep them.

    def amended(self, before: Sequence[Outcomes], after: Sequence[Outcomes]) -> "Totals":
        """Count some questions anew. Both hold all rows of those questions, for each run."""
        runs = zip(self.counts, before, after, strict=True)
        counts = [whole + new.counts() - old.counts() for whole, old, new in runs]
        if pairing := self.pairing:
            questions = pairing.questions + paired(after).questions - paired(before).questions
            pairing = pairing._replace(questions=questions)
        return self._replace(counts=counts, pairing=pairing)

    @property
    def left_out(self) -> Set[Hashable]:
        return self.pairing.left_out if self.pairing else set()

    def progress(self, run: int, corrections: Corrections) -> Progress:
        name = names_of(self.sources)[run]
        return progress_of(name, self.sizes[run], self.counts[run], corrections)

    def diagnosis(self, scores: Scores, suspects: Sequence[QuestionLine]) -> Diagnosis:
        if self.pairing:
            questions: Mapping[Question, int] = self.pairing.questions
        else:
            questions = {(samples,): times for samples, times in self.counts[0].items()}
        names = dict(zip(names_of(self.sources), titles_of(self.sources), strict=True))
        first_suspects = [each.row for each in suspects[:_SHOWN]]
        return build_diagnosis(names, questions, first_suspects, scores.whole.warnings)

    def scores(self, corrections: Corrections) -> Scores:
        runs, names, titles = [], names_of(self.sources), titles_of(self.sources)
        writing = self.sources[0].settings.writing
        for at, (name, log) in enumerate(zip(names, self.logs, strict=True)):
            progress = self.progress(at, corrections)
            warnings = [*log.warnings, *progress.warnings]
            log = replace(log, draw=progress.is_finished and progress.draw, warnings=warnings)
            report = build_report(name, self.counts[at], log, writing)
            runs.append(Run(name, titles[at], log, report))
        comparison = self.pairing and build_comparison(runs, self.pairing, writing)
        return Scores([run.full for run in runs], comparison).warned(self.warnings)


def _paired_up(sources: Sequence[Source], runs: Sequence[CountedRun]) -> Pairing:
    reading = sources[0].settings.reading
    by_title = dict(zip(titles_of(sources), (run.outcomes for run in runs), strict=True))
    parts = {(*paths, own.reading.part, own.reading.only) for paths, own, _ in sources}
    pairing = pair_up(by_title, reading.skip_invalid, is_one_file=len(parts) == 1)
    if sources[0].settings.host.shows_scores and not reading.missing:
        questions = {title: outcomes.questions for title, outcomes in by_title.items()}
        refuse_partial_runs(questions, (run.log for run in runs))
    return pairing


def _count(sources: Sequence[Source], corrections: Corrections, *watchers: Watcher) -> Totals:
    runs = RunCounter(sources, corrections, watchers).runs(names_of(sources))
    counts = [run.outcomes.counts() for run in runs]
    for run, own in zip(runs, counts, strict=True):
        run.log.warnings += rotation_warnings(run.outcomes.by_question, own)
    warnings = list(map(Message, corrections.close()))
    pairing = _paired_up(sources, runs) if len(sources) > 1 else None
    left_out = pairing.left_out if pairing else set()
    keeps_outcomes = sources[0].settings.host.keeps_outcomes
    return Totals(
        sources=sources,
        logs=[run.log for run in runs],
        counts=counts,
        sizes=[run.outcomes.sizes(left_out) for run in runs],
        pairing=pairing,
        warnings=warnings,
        outcomes=[run.outcomes for run in runs] if keeps_outcomes else [],
    )


def score_sources(
    sources: Sequence[Source], *watchers: Watcher
) -> tuple[Scores, Totals, Corrections]:
    """Score each run, and compare them where there are several. Watchers see every batch."""
    guard_files(sources)
    corrections = Corrections.read(sources[0].settings, spellings_of(sources))
    with ExitStack() as files:
        outputs = Outputs(files, sources[0].settings, corrections, is_comparison=len(sources) > 1)
        writers = [outputs.add] if outputs.wants_rows else []
        totals = _count(sources, corrections, *writers, *watchers)
        scores = totals.scores(corrections)
        return scores.warned(outputs.finish(scores.whole, totals.left_out)), totals, corrections


def score_run(paths: Sequence[Path], settings: Settings, *watchers: Watcher) -> Report:
    if not paths:
        raise UsageError("Give a file or a folder to score.")
    if settings.reading.response_columns:
        raise UsageError("A run has one column of responses. Give several to compare.")
    return score_sources([Source(paths, settings)], *watchers)[0].reports[0]


def compare_runs(runs: Sequence[tuple[str | None, Path]], settings: Settings) -> Comparison:
    """Each run comes with its name, if it was given one."""
    sources = runs_of(runs, settings, wants_several=True)
    if len(sources) == 1:
        sources = runs_apart(sources[0])
    if len(sources) < 2:
        raise UsageError("Give two or more runs to compare, or a folder that holds them.")
    comparison = score_sources(with_baseline_named(sources))[0].comparison
    assert comparison
    return comparison


def diagnose_runs(
    runs: Sequence[tuple[str | None, Path]], settings: Settings
) -> tuple[Diagnosis, QuestionTable]:
    host = replace(settings.host, keeps_outcomes=True)
    sources = runs_of(runs, replace(settings, host=host))
    if not sources:
        raise UsageError("Give one or more runs to diagnose, or a folder that holds them.")
    if len(sources) == 1:
        sources = runs_apart(sources[0])
    guard_files(sources)
    table = QuestionTable(names_of(sources))
    writing = settings.writing
    with plot_file(writing.plot) as draw, table.file(writing.questions) as write:
        no_plot = replace(writing, plot=None)
        unplotted = [it._replace(settings=replace(it.settings, writing=no_plot)) for it in sources]
        scores, totals, _ = score_sources(unplotted, table.add)
        table.close(totals.outcomes, totals.left_out)
        diagnosis = totals.diagnosis(scores, table.suspects_in_turns())
        write()
        return replace(diagnosis, warnings=[*diagnosis.warnings, *draw(diagnosis)]), table
