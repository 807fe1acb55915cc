"""Files to rows to answers to a report: the one path of the commands, Python and the page."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from tram_eval.core.problems import Message
from tram_eval.errors import UsageError
from tram_eval.pipeline.sources import Source, names_of, titles_of, to_compare
from tram_eval.reading.account import Account
from tram_eval.reading.opening import STDIN, list_files
from tram_eval.reading.runs import read_run
from tram_eval.reports.figures.build import build_report
from tram_eval.reports.figures.comparison import Run, build_comparison
from tram_eval.reports.figures.results import Comparison, Report
from tram_eval.reports.render.plot import plot_file
from tram_eval.reports.row_files import ROW_COLUMNS, describe_rows, row_file
from tram_eval.review.corrections import Corrections
from tram_eval.review.drawing import Drawing
from tram_eval.review.review_files import REVIEW_COLUMNS, review_file, review_rows, shuffled
from tram_eval.review.stored import refuse_work
from tram_eval.scoring.outcomes import Outcomes
from tram_eval.scoring.scored import Scored, score_batches
from tram_eval.settings import Settings
from tram_eval.writing.whole_files import refuse_inputs

Watcher = Callable[[Scored], object]


class Scores(NamedTuple):
    reports: list[Report]  # Each on all of its run's rows.
    comparison: Comparison | None


def _guard_work(settings: Settings) -> None:
    for target in filter(None, (settings.rows, settings.review)):
        refuse_work(target, {*ROW_COLUMNS, *REVIEW_COLUMNS}, takes_any=target == settings.rows)


def _guard_inputs(sources: Sequence[Source]) -> None:
    settings = sources[0].settings
    inputs = [path for source in sources for path in (*source.paths, source.settings.references)]
    paths = list(filter(None, [*inputs, settings.corrections]))
    if paths.count(STDIN) > 1:
        raise UsageError("Standard input can be read only once. Give the rest as files.")
    targets = list(filter(None, (settings.rows, settings.review, settings.plot)))
    if len({target.resolve() for target in targets}) < len(targets):
        raise UsageError("Two outputs have one name. Give each a file of its own.")
    files = list_files(paths, warn=lambda _: None) if targets else []
    for target in targets:
        refuse_inputs(target, files)
    _guard_work(settings)


@contextmanager
def _writers(settings: Settings, corrections: Corrections, runs: int) -> Iterator[list[Watcher]]:
    watchers: list[Watcher] = []
    with ExitStack() as files:
        if settings.rows:
            write_row = files.enter_context(row_file(settings.rows))
            watchers.append(lambda scored: list(map(write_row, describe_rows(scored))))
        size, drawings = settings.review_size, dict[str, Drawing]()
        if settings.review:
            write = files.enter_context(
                review_file(settings.review, corrections, names_runs=runs > 1, is_blind=bool(size))
            )
            watchers.append(
                (lambda it: drawings.setdefault(it.run, Drawing(size, settings.seed)).add(it))
                if size
                else (lambda scored: list(map(write, review_rows(scored))))
            )
        yield watchers
        if drawings:
            list(map(write, shuffled(row for each in drawings.values() for row in each.rows())))
        _guard_work(settings)  # Someone may have saved a review meanwhile.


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
        reports.append(report := build_report(name, outcomes.counts(), account, settings))
        if is_comparison:
            questions = outcomes.by_question
            runs.append(Run(name, titles[number], questions, outcomes.right_texts, account, report))
    warnings = list(map(Message, corrections.close([*names, *titles])))
    comparison = build_comparison(runs, sources[0].settings) if runs else None
    (comparison or reports[0]).warnings.extend(warnings)
    return Scores(reports, comparison)


def score_sources(sources: Sequence[Source], *watchers: Watcher) -> Scores:
    """Score each run, and compare them where there are several. Watchers see every batch."""
    _guard_inputs(sources)
    corrections = Corrections(settings := sources[0].settings)
    with _writers(settings, corrections, len(sources)) as writers, plot_file(settings.plot) as draw:
        scores = _score(sources, corrections, *writers, *watchers)
        draw(scores.comparison or scores.reports[0])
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
