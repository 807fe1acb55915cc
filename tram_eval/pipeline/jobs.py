"""Files to rows to answers to a report: the one path of the commands, Python and the page."""

from collections.abc import Callable, Container, Hashable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from tram_eval.core.problems import Message
from tram_eval.errors import UsageError
from tram_eval.pipeline.outputs import Outputs, guard_files
from tram_eval.pipeline.sources import Source, names_of, titles_of, to_compare
from tram_eval.reading.account import Account
from tram_eval.reading.runs import read_run
from tram_eval.reports.figures.build import build_report
from tram_eval.reports.figures.circular import about_lacking
from tram_eval.reports.figures.comparison import Run, build_comparison
from tram_eval.reports.figures.results import Comparison, Report
from tram_eval.review.corrections import Corrections
from tram_eval.scoring.outcomes import Outcomes
from tram_eval.scoring.scored import Scored, score_batches
from tram_eval.settings import Settings

Watcher = Callable[[Scored], object]


class Scores(NamedTuple):
    reports: list[Report]  # Each on all of its run's rows.
    comparison: Comparison | None
    compared: Container[Hashable]  # The ids of its questions.


def _score(sources: Sequence[Source], corrections: Corrections, *watchers: Watcher) -> Scores:
    names, titles, is_comparison = names_of(sources), titles_of(sources), len(sources) > 1
    reports, runs = [], []
    for number, ((paths, settings, _), name) in enumerate(zip(sources, names, strict=True)):
        outcomes, account = Outcomes(is_comparison), Account(settings.skip_invalid)
        rows = 0
        for scored in score_batches(read_run(paths, settings, account), settings.extractor, name):
            for watch in (corrections.apply, outcomes.add, *watchers):
                watch(scored)
            rows += len(scored.batch.places)
            if settings.on_progress:
                settings.on_progress(len(scored.batch.places))
        corrections.end_run(name, rows, account)
        counts = outcomes.counts()
        account.warnings += about_lacking(outcomes.by_question, counts)
        reports.append(report := build_report(name, counts, account, settings))
        if is_comparison:
            questions = outcomes.by_question
            runs.append(Run(name, titles[number], questions, outcomes.right_texts, account, report))
    warnings = list(map(Message, corrections.close([*names, *titles])))
    comparison, compared = build_comparison(runs, sources[0].settings) if runs else (None, set())
    (comparison or reports[0]).warnings.extend(warnings)
    return Scores(reports, comparison, compared)


def score_sources(sources: Sequence[Source], *watchers: Watcher) -> Scores:
    """Score each run, and compare them where there are several. Watchers see every batch."""
    guard_files(sources)
    corrections = Corrections(settings := sources[0].settings)
    with ExitStack() as files:
        outputs = Outputs(files, settings, corrections, is_comparison=len(sources) > 1)
        scores = _score(sources, corrections, outputs.add, *watchers)
        outputs.finish(scores.comparison or scores.reports[0], scores.compared)
    return scores


def score_run(paths: Sequence[Path], settings: Settings, *watchers: Watcher) -> Report:
    if not paths:
        raise UsageError("Give a file or a folder to score.")
    return score_sources([Source(paths, settings)], *watchers).reports[0]


def compare_runs(runs: Sequence[tuple[str | None, Path]], settings: Settings) -> Comparison:
    """Each run comes with its name, if it was given one."""
    comparison = score_sources(to_compare(runs, settings)).comparison
    assert comparison
    return comparison
