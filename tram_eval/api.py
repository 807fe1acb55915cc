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
from tram_eval.pipeline import compare_runs, score_run
from tram_eval.reading.in_memory import as_file, is_table
from tram_eval.reports.printed import PrintedComparison, PrintedReport
from tram_eval.reports.results import Comparison, Report
from tram_eval.safe_text import printable
from tram_eval.settings import Settings, labels_setting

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
    skip_invalid: bool = False,
    categories: bool = False,
    rows: _Path | None = None,
) -> Report:
    """Score one run: a file, several files, a folder or a table. Bad data raises ValueError."""
    with _arguments(**locals()) as arguments:
        return PrintedReport.of(score_run(*arguments))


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
    skip_invalid: bool = False,
    categories: bool = False,
    rows: _Path | None = None,
) -> Comparison:
    """Compare two or more runs on the questions that they share: files, folders or tables."""
    with _arguments(**locals()) as arguments:
        return PrintedComparison.of(compare_runs(*arguments))


def _path(value: object) -> Path:
    if not isinstance(value, str | os.PathLike):
        kind = type(value).__name__
        raise UsageError(f"A run is a path, a DataFrame, a Dataset or a list of dicts, not {kind}.")
    return Path(value).expanduser()


@contextmanager
def _arguments(
    runs: Iterable[Any], references: Any, rows: _Path | None, **settings: Any
) -> Iterator[tuple[list[Path], Settings, Path | None]]:
    given: list[Any] = []
    for each in runs:
        is_one = isinstance(each, str | Mapping) or not isinstance(each, Iterable) or is_table(each)
        given += [each] if is_one else each
    with ExitStack() as folders:

        def located(value: Any, name: str) -> Path:
            if not is_table(value):
                return _path(value)
            settings["hide_folders"] = True
            return as_file(value, Path(folders.enter_context(tempfile.TemporaryDirectory()), name))

        paths = [located(each, f"table {number}") for number, each in enumerate(given, 1)]
        if is_table(references) or references:
            settings["references"] = located(references, "references")
        settings["labels"] = labels_setting(settings["labels"])
        yield paths, Settings(**settings), _path(rows) if rows else None
