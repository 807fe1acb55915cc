"""Files to rows to answers to a report: the one path of the commands, Python and the page."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from tram_eval.comparison import Comparison, Run, build_comparison
from tram_eval.errors import UsageError
from tram_eval.output import refuse_inputs, row_file
from tram_eval.reading.files import STDIN, SUFFIXES, list_files
from tram_eval.reading.runs import Account, RunReader
from tram_eval.report import Report, build_report
from tram_eval.scoring import Scored, Tally, score_batches
from tram_eval.settings import Settings

Watcher = Callable[[Scored, str], None]  # Sees each scored batch, with its run's name.


def _name(paths: Sequence[Path]) -> str:
    name = "standard input" if paths[0] == STDIN else paths[0].name or paths[0].resolve().name
    for suffix in (".gz", *SUFFIXES):
        name = name.removesuffix(suffix) or name
    return name + (f" and {len(paths) - 1} more" if paths[1:] else "")


def run_names(runs: Sequence[Sequence[Path]], settings: Settings) -> list[str]:
    """Short names where they differ; else the paths, or else numbers."""
    short = list(map(_name, runs))
    for names in (short, short if settings.hide_folders else [str(paths[0]) for paths in runs]):
        if len(set(names)) == len(runs):
            return names
    return [f"{name} ({number})" for number, name in enumerate(short, 1)]


def read_run(
    paths: Sequence[Path], name: str, settings: Settings, watch: Watcher | None, by_question: bool
) -> tuple[Tally, Account]:
    reader, tally = RunReader(paths, settings), Tally()
    for scored in score_batches(reader):
        tally.add(scored, by_question)
        if watch:
            watch(scored, name)
    return tally, reader.account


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
    name = _name(paths)
    with _rows_to(rows, paths, settings) as watch:
        tally, account = read_run(paths, name, settings, watch, by_question=False)
        return build_report(name, tally.counts(), account, settings)


def compare_runs(paths: Sequence[Path], settings: Settings, rows: Path | None = None) -> Comparison:
    if len(paths) < 2:
        raise UsageError("Give two or more runs to compare.")
    if settings.references == STDIN:
        raise UsageError("The references are read for each run, so give them as a file.")
    runs = []
    with _rows_to(rows, paths, settings) as watch:
        for path, name in zip(paths, run_names([[path] for path in paths], settings), strict=True):
            tally, account = read_run([path], name, settings, watch, by_question=True)
            runs.append(Run(name, tally.by_question(), account))
        return build_comparison(runs, settings)
