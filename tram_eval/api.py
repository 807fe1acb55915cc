"""`score` and `compare` for Python. Their keywords are the commands' flags."""

import functools
import logging
import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from tram_eval.core.problems import refuse_keywords
from tram_eval.errors import UsageError
from tram_eval.pipeline import compare_runs, score_run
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
    *runs: _Path | Iterable[_Path],
    extractor: str = "robust",
    references: _Path | None = None,
    dataset: str | None = None,
    group_by: str | None = None,
    response_column: str | None = None,
    reference_column: str | None = None,
    options_column: str | None = None,
    id_column: str | None = None,
    labels: str | Sequence[str | int] | None = None,
    labels_column: str | None = None,
    multiple: bool = False,
    multiple_column: str | None = None,
    skip_invalid: bool = False,
    categories: bool = False,
    rows: _Path | None = None,
) -> Report:
    """Score one run: a file, several files or a folder. Bad data raises ValueError."""
    return PrintedReport.of(score_run(*_arguments(**locals())))


@_front_end
def compare(
    *runs: _Path | Iterable[_Path],
    extractor: str = "robust",
    references: _Path | None = None,
    dataset: str | None = None,
    group_by: str | None = None,
    response_column: str | None = None,
    reference_column: str | None = None,
    options_column: str | None = None,
    id_column: str | None = None,
    labels: str | Sequence[str | int] | None = None,
    labels_column: str | None = None,
    multiple: bool = False,
    multiple_column: str | None = None,
    skip_invalid: bool = False,
    categories: bool = False,
    rows: _Path | None = None,
) -> Comparison:
    """Compare two or more runs on the questions that they share. Each is a file or a folder."""
    return PrintedComparison.of(compare_runs(*_arguments(**locals())))


def _path(value: object) -> Path:
    if not isinstance(value, str | os.PathLike):
        raise UsageError(f"A run is a path, not {type(value).__name__}. For lists, use compute().")
    return Path(value).expanduser()


def _arguments(
    runs: Iterable[Any], references: _Path | None, rows: _Path | None, **settings: Any
) -> tuple[list[Path], Settings, Path | None]:
    paths: list[Path] = []
    for each in runs:
        is_one = isinstance(each, str) or not isinstance(each, Iterable) or hasattr(each, "shape")
        paths += map(_path, [each] if is_one else each)
    settings["references"] = _path(references) if references else None
    settings["labels"] = labels_setting(settings["labels"])
    return paths, Settings(**settings), _path(rows) if rows else None
