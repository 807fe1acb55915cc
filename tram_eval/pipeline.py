"""Files to rows to answers to a report: the one path of the commands, Python and the page."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from tram_eval.comparison import Comparison, Run, build_comparison
from tram_eval.errors import UsageError
from tram_eval.output import refuse_inputs, row_file
from tram_eval.reading.files import STDIN, list_files
from tram_eval.reading.runs import RunReader
from tram_eval.report import Report, build_report
from tram_eval.scoring import Scored, Tally, score_batches
from tram_eval.settings import Settings

Watcher = Callable[[Scored, str], None]  # Sees each scored batch, with its run's name.
_SUFFIXES = (
    ".gz",
    ".zip",
    ".jsonl",
    ".ndjson",
    ".json",
    ".csv",
    ".tsv",
    ".parquet",
    ".xlsx",
    ".eval",
)


def _name(path: Path) -> str:
    name = "standard input" if path == STDIN else path.name or path.resolve().name
    for suffix in _SUFFIXES:
        name = name.removesuffix(suffix) or name
    return name


def run_names(paths: Sequence[Path], settings: Settings) -> list[str]:
    """Short names where they differ; else the paths, or else numbers."""
    for names in (
        [_name(path) for path in paths],
        [] if settings.hide_folders else [str(path) for path in paths],
    ):
        if len(set(names)) == len(paths):
            return names
    return [f"{_name(path)} ({number})" for number, path in enumerate(paths, 1)]


def read_run(
    paths: Sequence[Path], name: str, settings: Settings, watch: Watcher | None, by_question: bool
) -> tuple[Tally, RunReader]:
    reader, tally = RunReader(paths, settings), Tally()
    for scored in score_batches(reader):
        tally.add(scored, by_question)
        if watch:
            watch(scored, name)
    return tally, reader


@contextmanager
def _rows_to(
    target: Path | None, paths: Sequence[Path], settings: Settings
) -> Iterator[Watcher | None]:
    inputs = [*paths, *filter(None, [settings.references])]
    if inputs.count(STDIN) > 1:
        raise UsageError("Standard input can be read only once.")
    if target is None:
        yield None
        return
    refuse_inputs(target, list_files(inputs, warn=lambda _: None))
    with row_file(target) as write:
        yield write


def score_run(paths: Sequence[Path], settings: Settings, rows: Path | None = None) -> Report:
    if not paths:
        raise UsageError("Give a file or a folder to score.")
    name = _name(paths[0]) + (f" and {len(paths) - 1} more" if paths[1:] else "")
    with _rows_to(rows, paths, settings) as watch:
        tally, reader = read_run(paths, name, settings, watch, by_question=False)
        return build_report(name, tally.counts(), reader.account, settings)


def compare_runs(paths: Sequence[Path], settings: Settings, rows: Path | None = None) -> Comparison:
    if len(paths) < 2:
        raise UsageError("Give two or more runs to compare.")
    if settings.references == STDIN:
        raise UsageError("The references are read for each run, so give them as a file.")
    runs = []
    with _rows_to(rows, paths, settings) as watch:
        for path, name in zip(paths, run_names(paths, settings), strict=True):
            tally, reader = read_run([path], name, settings, watch, by_question=True)
            runs.append(Run(name, tally.by_question(), reader.account))
        return build_comparison(runs, settings)
