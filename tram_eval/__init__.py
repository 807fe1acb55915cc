"""The tools round the TRAM Accuracy metric. `score` and `compare` are public; the modules are not.

Both take the flags of the commands of their names as keywords: `extractor`, `references`,
`dataset`, `group_by`, `response_column`, `reference_column`, `options_column`, `id_column`,
`skip_invalid`, `categories` and `rows`. Bad data raises ValueError.
"""

import logging
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from tram_eval.errors import UsageError
from tram_eval.safe_text import printable
from tram_eval.settings import Settings

if TYPE_CHECKING:  # The pipeline imports evaluate, which `--help` must not wait for.
    from tram_eval.comparison import Comparison
    from tram_eval.report import Report

__all__ = ["compare", "score"]

_Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]
_Result = TypeVar("_Result", "Report", "Comparison")
_KEYWORDS = (
    *("extractor", "references", "dataset", "group_by", "response_column", "reference_column"),
    *("options_column", "id_column", "skip_invalid", "categories", "rows"),
)


def score(*files: _Paths, **flags: Any) -> "Report":
    """Score one run: a file, several files or a folder."""
    from tram_eval.pipeline import score_run

    return _call(score_run, files, flags)


def compare(*runs: _Paths, **flags: Any) -> "Comparison":
    """Compare two or more runs on the questions that they share. Each is a file or a folder."""
    from tram_eval.pipeline import compare_runs

    return _call(compare_runs, runs, flags)


def _path(value: object) -> Path:
    if not isinstance(value, str | os.PathLike):
        raise UsageError(f"A run is a path, not {type(value).__name__}. For lists, use compute().")
    return Path(value).expanduser()


def _call(job: Callable[..., _Result], given: Iterable[_Paths], flags: dict[str, Any]) -> _Result:
    if unknown := [name for name in flags if name not in _KEYWORDS]:
        raise UsageError(f"Unknown keyword {unknown[0]!r}. Use: {', '.join(_KEYWORDS)}.")
    paths: list[Path] = []
    for each in given:
        is_many = (
            isinstance(each, Iterable) and not isinstance(each, str) and not hasattr(each, "shape")
        )
        paths += map(_path, each) if is_many else [_path(each)]  # type: ignore[arg-type]
    flags |= {name: _path(flags[name]) for name in ("references", "rows") if flags.get(name)}
    rows = flags.pop("rows", None)
    result = job(paths, Settings(**flags), rows)
    for warning in result.warnings:
        logging.getLogger("tram_accuracy").warning(printable(warning))
    return result
