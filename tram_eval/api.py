"""`score` and `compare` for Python. Their keywords are the commands' flags."""

import functools
import logging
import os
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from tram_eval.core.problems import refuse_keywords
from tram_eval.errors import UsageError
from tram_eval.pipeline.jobs import Outputs, compare_runs, score_run
from tram_eval.pipeline.sources import named
from tram_eval.reading.formats.in_memory import as_file, is_table
from tram_eval.reports.figures.results import Comparison, Report
from tram_eval.reports.render.notebook import PrintedComparison, PrintedReport
from tram_eval.settings import Settings, labels_setting
from tram_eval.writing.safe_text import printable

_Path = str | os.PathLike[str]
_Given = ParamSpec("_Given")
_Result = TypeVar("_Result", bound=Report | Comparison)


def _front_end(job: Callable[_Given, _Result]) -> Callable[_Given, _Result]:
    """Make an unknown keyword a ValueError that lists the known ones, and log the warnings."""

    @functools.wraps(job)
    def call(*runs: _Given.args, **keywords: _Given.kwargs) -> _Result:
        refuse_keywords(keywords, job.__kwdefaults__ or ())
        result = job(*runs, **keywords)
        for warning in result.warnings:
            logging.getLogger("tram_accuracy").warning(printable(warning))
        return result

    return call


@_front_end
def score(
    *runs: _Path | Iterable[Any],
    extractor: str = "robust",
    references: _Path | Iterable[Any] | None = None,
    dataset: str | None = None,
    group_by: str | None = None,
    response_column: str | None = None,
    reference_column: str | None = None,
    options_column: str | None = None,
    id_column: str | None = None,
    sample_column: str | None = None,
    prompt_column: str | None = None,
    reference_as: str | None = None,
    labels: str | Sequence[str | int] | None = None,
    labels_column: str | None = None,
    multiple: bool = False,
    multiple_column: str | None = None,
    check_against: str | None = None,
    corrections: _Path | Iterable[Any] | None = None,
    skip_invalid: bool = False,
    categories: bool = False,
    rows: _Path | None = None,
    review: _Path | None = None,
    plot: _Path | None = None,
) -> Report:
    """Score one run: a file, several files, a folder or a table. Bad data raises ValueError."""
    with _arguments(**locals()) as (given, settings, outputs):
        if any(name for name, _ in given):  # Such as a DatasetDict, whose splits are not one run.
            raise UsageError(
                "A run is a path, a DataFrame, a Dataset or a list of dicts, not dict."
            )
        return PrintedReport.of(score_run([path for _, path in given], settings, outputs))


@_front_end
def compare(
    *runs: _Path | Iterable[Any],
    extractor: str = "robust",
    references: _Path | Iterable[Any] | None = None,
    dataset: str | None = None,
    group_by: str | None = None,
    response_column: str | None = None,
    reference_column: str | None = None,
    options_column: str | None = None,
    id_column: str | None = None,
    sample_column: str | None = None,
    prompt_column: str | None = None,
    reference_as: str | None = None,
    labels: str | Sequence[str | int] | None = None,
    labels_column: str | None = None,
    multiple: bool = False,
    multiple_column: str | None = None,
    check_against: str | None = None,
    corrections: _Path | Iterable[Any] | None = None,
    skip_invalid: bool = False,
    categories: bool = False,
    rows: _Path | None = None,
    review: _Path | None = None,
    plot: _Path | None = None,
    all_pairs: bool = False,
) -> Comparison:
    """Compare runs on the questions that they share: files, folders, tables or a dict by name."""
    with _arguments(**locals()) as (given, settings, outputs):
        runs_by_name = [(name, path) if name else named(path) for name, path in given]
        return PrintedComparison.of(compare_runs(runs_by_name, settings, outputs))


def _path(value: object) -> Path:
    if not isinstance(value, str | os.PathLike):
        kind = type(value).__name__
        raise UsageError(f"A run is a path, a DataFrame, a Dataset or a list of dicts, not {kind}.")
    return Path(value).expanduser()


def _each_run(runs: Iterable[Any]) -> Iterator[tuple[str | None, Any]]:
    for each in runs:
        if isinstance(each, Mapping) and all(map(_is_run, each.values())):
            yield from ((str(name), run) for name, run in each.items())
        elif isinstance(each, Mapping) or _is_run(each) or not isinstance(each, Iterable):
            yield None, each
        else:
            yield from ((None, run) for run in each)


def _is_run(value: object) -> bool:
    return isinstance(value, str | os.PathLike) or is_table(value)


@contextmanager
def _arguments(
    runs: Iterable[Any], **settings: Any
) -> Iterator[tuple[list[tuple[str | None, Path]], Settings, Outputs]]:
    targets = (settings.pop(name) for name in Outputs._fields)
    outputs = Outputs(*(_path(target) if target else None for target in targets))
    with ExitStack() as folders:

        def located(value: Any, name: str) -> Path:
            if not is_table(value):
                return _path(value)
            settings["hide_folders"] = True
            return as_file(value, Path(folders.enter_context(tempfile.TemporaryDirectory()), name))

        given = [
            (name, located(run, f"table {number}"))
            for number, (name, run) in enumerate(_each_run(runs), 1)
        ]
        for name in ("references", "corrections"):
            value = settings[name]
            settings[name] = located(value, name) if is_table(value) or value else None
        settings["labels"] = labels_setting(settings["labels"])
        yield given, Settings(**settings), outputs
