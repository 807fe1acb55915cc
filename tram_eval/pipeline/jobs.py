"""Files to rows to answers to a report: the one path of the commands, Python and the page."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from tram_eval.errors import UsageError
from tram_eval.pipeline.counted_runs import Watcher
from tram_eval.pipeline.outputs import Outputs, guard_files
from tram_eval.pipeline.run_names import GivenRun, names_of, spellings_of, with_baseline_named
from tram_eval.pipeline.sources import Source
from tram_eval.pipeline.splitting import runs_apart, runs_of
from tram_eval.pipeline.totals import Scores, Totals, count
from tram_eval.reports.figures.results import Comparison, Diagnosis, Report
from tram_eval.reports.question_table import QuestionTable
from tram_eval.review.corrections import Corrections
from tram_eval.settings import Settings


class Job(NamedTuple):
    scores: Scores
    totals: Totals
    corrections: Corrections


@contextmanager
def _running(sources: Sequence[Source], *watchers: Watcher) -> Iterator[tuple[Job, Outputs]]:
    """Score the runs. The job's files take their places when the block ends with no error."""
    settings = sources[0].settings
    guard_files(sources)
    corrections = Corrections.read(settings, spellings_of(sources))
    with ExitStack() as files:
        outputs = Outputs(files, settings, corrections, names_of(sources))
        totals = count(sources, corrections, *outputs.watchers, *watchers)
        yield Job(totals.scores(corrections), totals, corrections), outputs


def score_sources(sources: Sequence[Source], *watchers: Watcher) -> Job:
    """Score each run, and compare them where there are several. Watchers see every batch."""
    with _running(sources, *watchers) as (job, outputs):
        warnings = outputs.finish(job.scores.whole, job.totals.left_out)
        return job._replace(scores=job.scores.warned(warnings))


def score_run(paths: Sequence[Path], settings: Settings, *watchers: Watcher) -> Report:
    if not paths:
        raise UsageError("Give a file or a folder to score.")
    if settings.reading.response_columns:
        raise UsageError("A run has one column of responses. Give several to compare.")
    [report] = score_sources([Source(paths, settings)], *watchers).scores.reports
    return report


def compare_runs(runs: Sequence[GivenRun], settings: Settings) -> Comparison:
    sources = runs_of(runs, settings, wants_several=True)
    if len(sources) == 1:
        sources = runs_apart(sources[0])
    if len(sources) < 2:
        raise UsageError("Give two or more runs to compare, or a folder that holds them.")
    comparison = score_sources(with_baseline_named(sources)).scores.comparison
    assert comparison
    return comparison


def diagnose_runs(runs: Sequence[GivenRun], settings: Settings) -> tuple[Diagnosis, QuestionTable]:
    host = replace(settings.host, keeps_outcomes=True)
    sources = runs_of(runs, replace(settings, host=host))
    if not sources:
        raise UsageError("Give one or more runs to diagnose, or a folder that holds them.")
    if len(sources) == 1:
        sources = runs_apart(sources[0])
    table = QuestionTable(names_of(sources))
    with _running(sources, table.add) as (job, outputs):
        table.close(job.totals.outcomes, job.totals.left_out)
        diagnosis = job.totals.diagnosis(job.scores, table.suspects_in_turns())
        outputs.write_questions(table)
        warnings = outputs.finish(diagnosis, job.totals.left_out)
        return replace(diagnosis, warnings=[*diagnosis.warnings, *warnings]), table
