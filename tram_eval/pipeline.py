"""Files to rows to answers to a report: the one path of the commands, Python and the page."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from tram_eval.errors import ColumnError, UsageError
from tram_eval.output import refuse_inputs
from tram_eval.reading.account import Account
from tram_eval.reading.formats import SUFFIXES
from tram_eval.reading.opening import STDIN, list_files
from tram_eval.reading.runs import read_run
from tram_eval.reports.build import build_report
from tram_eval.reports.comparison import Run, build_comparison
from tram_eval.reports.results import Comparison, Report
from tram_eval.reports.row_files import Description, describe_rows, row_file
from tram_eval.scoring import Outcomes, Scored, score_batches
from tram_eval.settings import Settings

Watcher = Callable[[Scored, list[Description]], None]


class Source(NamedTuple):
    """One run's files, and how to read them."""

    paths: Sequence[Path]
    settings: Settings


class Scores(NamedTuple):
    reports: list[Report]  # Each on all of its run's rows.
    comparison: Comparison | None


def _name(paths: Sequence[Path]) -> str:
    name = "standard input" if paths[0] == STDIN else paths[0].name or paths[0].resolve().name
    for suffix in (".gz", *SUFFIXES):
        name = name.removesuffix(suffix) or name
    return name + (f" and {len(paths) - 1} more" if paths[1:] else "")


def _run_names(sources: Sequence[Source]) -> list[str]:
    """Short names where they differ; else the paths, or else numbers."""
    short = [_name(source.paths) for source in sources]
    long = short if sources[0].settings.hide_folders else [str(each.paths[0]) for each in sources]
    for names in (short, long):
        if len(set(names)) == len(sources):
            return names
    return [f"{name} ({number})" for number, name in enumerate(short, 1)]


@contextmanager
def _rows_to(target: Path | None, sources: Sequence[Source]) -> Iterator[Watcher | None]:
    inputs = [path for paths, settings in sources for path in (*paths, settings.references) if path]
    if inputs.count(STDIN) > 1:
        raise UsageError("Standard input can be read only once. Give the rest as files.")
    if target is None:
        yield None
        return
    refuse_inputs(target, list_files(inputs, warn=lambda _: None))
    with row_file(target) as write:
        yield lambda _, described: write(described)


def _read(
    source: Source, name: str, watchers: Sequence[Watcher], by_question: bool
) -> tuple[Outcomes, Account]:
    outcomes, account = Outcomes(), Account(source.settings.skip_invalid)
    for scored in score_batches(read_run(*source, account), source.settings, name):
        outcomes.add(scored, by_question)
        described = describe_rows(scored) if watchers else []
        for watch in watchers:
            watch(scored, described)
    return outcomes, account


def score_sources(
    sources: Sequence[Source], rows: Path | None = None, watch: Watcher | None = None
) -> Scores:
    """Score each run, and compare them where there are several. `watch` sees every batch."""
    reports, runs, is_comparison = [], [], len(sources) > 1
    with _rows_to(rows, sources) as write:
        watchers = [each for each in (write, watch) if each]
        for number, (source, name) in enumerate(zip(sources, _run_names(sources), strict=True)):
            try:
                outcomes, account = _read(source, name, watchers, is_comparison)
            except ColumnError as error:
                error.run = number
                raise
            reports.append(build_report(name, outcomes.counts(), account, source.settings))
            if is_comparison:
                runs.append(Run(name, outcomes.by_question(), account))
        return Scores(reports, build_comparison(runs, sources[0].settings) if runs else None)


def score_run(paths: Sequence[Path], settings: Settings, rows: Path | None = None) -> Report:
    if not paths:
        raise UsageError("Give a file or a folder to score.")
    return score_sources([Source(paths, settings)], rows).reports[0]


def compare_runs(paths: Sequence[Path], settings: Settings, rows: Path | None = None) -> Comparison:
    if len(paths) < 2:
        raise UsageError("Give two or more runs to compare.")
    comparison = score_sources([Source([path], settings) for path in paths], rows).comparison
    assert comparison
    return comparison
