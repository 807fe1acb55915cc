"""`score`, `compare` and `rows` for Python, whose results show as tables in a notebook."""

import inspect
import logging
import os
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, ParamSpec, Protocol, TypeVar, cast, overload

from tram_eval.core.problems import refuse_keywords
from tram_eval.errors import UsageError
from tram_eval.pipeline.jobs import compare_runs, score_run
from tram_eval.pipeline.sources import named
from tram_eval.reading.formats.in_memory import as_file, is_table
from tram_eval.reports.figures.results import Comparison, Report
from tram_eval.reports.layout.leaderboard import lay_out
from tram_eval.reports.render.text import STYLE, to_html, to_text
from tram_eval.reports.row_files import with_own_columns
from tram_eval.scoring.scored import Scored
from tram_eval.settings import CompareFlags, Flags, Settings
from tram_eval.writing.safe_text import printable

if TYPE_CHECKING:
    import pandas

Run = str | os.PathLike[str] | Iterable[Any]
_Runs = list[tuple[str | None, Path]]  # Each with its name, if it was given one.
_Keys = ParamSpec("_Keys")
_Result = TypeVar("_Result", covariant=True)


class _Printed:
    def __repr__(self) -> str:
        return to_text(lay_out(cast(Report | Comparison, self)))

    def _repr_html_(self) -> str:
        result = cast(Report | Comparison, self)
        return f"<style>{STYLE}</style>{to_html(lay_out(result), result.warnings)}"


class PrintedReport(_Printed, Report):
    @classmethod
    def of(cls, report: Report) -> Report:
        return cls(**vars(report))


class PrintedComparison(_Printed, Comparison):
    @classmethod
    def of(cls, comparison: Comparison) -> Comparison:
        return replace(cls(**vars(comparison)), runs=list(map(PrintedReport.of, comparison.runs)))


class _Job(Protocol[_Keys, _Result]):
    """An editor takes the keywords from the flags. Python cannot type them after `*runs`."""

    @overload
    def __call__(self, run: Run, /, *_: _Keys.args, **flags: _Keys.kwargs) -> _Result: ...
    @overload
    def __call__(self, a: Run, b: Run, /, *_: _Keys.args, **flags: _Keys.kwargs) -> _Result: ...
    @overload
    def __call__(self, a: Run, b: Run, c: Run, /, *more: Run, **flags: Any) -> _Result: ...


def _taking(
    flags: Callable[_Keys, Any],
) -> Callable[[Callable[[_Runs, Settings], _Result]], _Job[_Keys, _Result]]:
    """Give a job runs and these flags as its arguments."""
    keywords = inspect.signature(flags).parameters

    def front_end(job: Callable[[_Runs, Settings], Any]) -> Any:
        def call(*runs: Run, **given: Any) -> Any:
            refuse_keywords(given, keywords)
            with ExitStack() as folders:
                return job(*_as_files(runs, given, folders))

        runs = inspect.signature(call).parameters["runs"]
        signature = inspect.signature(job).replace(parameters=[runs, *keywords.values()])
        call.__name__, call.__qualname__, call.__doc__ = job.__name__, job.__name__, job.__doc__
        vars(call)["__signature__"] = signature
        return call

    return front_end


@_taking(Flags)
def score(runs: _Runs, settings: Settings) -> Report:
    """Score one run: a file, several files, a folder or a table. Bad data raises ValueError."""
    report = score_run(_one_run(runs), settings)
    _log(report.warnings)
    return PrintedReport.of(report)


@_taking(Flags)
def rows(runs: _Runs, settings: Settings) -> "pandas.DataFrame":
    """One row for each response: how it was read and scored, and then the run's own columns."""
    import pandas

    found: list[dict[str, Any]] = []
    labels: list[Any] = []

    def add(scored: Scored) -> None:
        found.extend(with_own_columns(scored))
        index = settings.indexes.get(scored.batch.file)
        # A table is read as one line for each row. A row that it lacks goes by its id.
        lines = (place if isinstance(place, int) else 1 for place in scored.batch.places)
        labels.extend(scored.names if index is None else (index[line - 1] for line in lines))

    _log(score_run(_one_run(runs), replace(settings, keeps_records=True), add).warnings)
    return pandas.DataFrame(found, index=pandas.Index(labels) if settings.indexes else None)


@_taking(CompareFlags)
def compare(runs: _Runs, settings: Settings) -> Comparison:
    """Compare runs on the questions that they share: files, folders, tables or a dict by name."""
    by_name = [(name, path) if name else named(path) for name, path in runs]
    comparison = compare_runs(by_name, settings)
    _log(comparison.warnings)
    return PrintedComparison.of(comparison)


def _log(warnings: Iterable[str]) -> None:
    for warning in warnings:
        logging.getLogger("tram_accuracy").warning(printable(warning))


def _one_run(runs: _Runs) -> list[Path]:
    if any(name for name, _ in runs):  # Such as a DatasetDict, whose splits are not one run.
        raise UsageError("A run is a path, a DataFrame, a Dataset or a list of dicts, not dict.")
    return [path for _, path in runs]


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


def _as_files(
    runs: Iterable[Any], flags: dict[str, Any], folders: ExitStack
) -> tuple[_Runs, Settings]:
    def located(value: Any, name: str) -> Path:
        if not is_table(value):
            return _path(value)
        flags["hide_folders"] = True
        if hasattr(value, "reset_index") and name.startswith("table"):
            flags.setdefault("indexes", {})[name] = list(value.index)
        return as_file(value, Path(folders.enter_context(tempfile.TemporaryDirectory()), name))

    given = [
        (name, located(run, f"table {number}"))
        for number, (name, run) in enumerate(_each_run(runs), 1)
    ]
    for name in ("references", "corrections"):
        value = flags.get(name)
        flags[name] = located(value, name) if is_table(value) or value else None
    for name in ("rows", "review", "plot"):
        flags[name] = _path(flags[name]) if flags.get(name) else None
    return given, Settings(**flags)
