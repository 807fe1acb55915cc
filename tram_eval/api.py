"""The commands as Python functions, whose results show as tables in a notebook."""

import inspect
import logging
import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import fields, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from tram_eval.core.problems import refuse_keywords
from tram_eval.errors import UsageError
from tram_eval.pipeline.jobs import compare_runs, diagnose_runs, score_run, score_sources
from tram_eval.pipeline.run_names import GivenRun, named
from tram_eval.pipeline.splitting import runs_of
from tram_eval.reading.formats.in_memory import as_file, is_table
from tram_eval.reports.figures.results import Comparison, Diagnosis, Report
from tram_eval.reports.layout.leaderboard import lay_out
from tram_eval.reports.question_table import QuestionTable
from tram_eval.reports.render.text import STYLE, to_html, to_text
from tram_eval.reports.row_files import with_own_columns
from tram_eval.scoring.scored import Scored
from tram_eval.settings import CompareFlags, DiagnoseFlags, Flags, Host, Settings, with_flags
from tram_eval.writing.safe_text import printable

if TYPE_CHECKING:
    import pandas

File = str | os.PathLike[str]
Table = Iterable[Any]  # A DataFrame, a Dataset, or a list of dicts or of files.
Run = File | Table
_Runs = list[GivenRun]


class _Job(NamedTuple):
    runs: _Runs
    settings: Settings
    indexes: Mapping[str, list[Any]]  # Each DataFrame's, by the name of its file.


class _Printed:
    def __repr__(self) -> str:
        return to_text(lay_out(cast(Any, self)))

    def _repr_html_(self) -> str:
        result = cast(Any, self)
        return f"<style>{STYLE}</style>{to_html(lay_out(result), result.warnings)}"


class PrintedReport(_Printed, Report):
    pass


class PrintedComparison(_Printed, Comparison):
    pass


class PrintedDiagnosis(_Printed, Diagnosis):
    _table: QuestionTable

    @cached_property
    def questions(self) -> "pandas.DataFrame":
        """One row for each question, with the keys to check first."""
        import pandas

        return pandas.DataFrame(iter(self._table), columns=self._table.columns)


def score(*runs: Run, **flags: Any) -> Report:
    """Score one run: a file, several files, a folder or a table. Bad data raises ValueError."""
    with _as_files(runs, flags, Flags) as job:
        report = score_run(_one_run(job.runs), job.settings)
    _log(report.warnings)
    return PrintedReport(**vars(report))


def rows(*runs: Run, **flags: Any) -> "pandas.DataFrame":
    """One row for each response: how it was read, and the run's own columns. A dict holds runs."""
    import pandas

    found: list[dict[str, Any]] = []
    labels: list[Any] = []

    def add(scored: Scored) -> None:
        found.extend(with_own_columns(scored))
        index = job.indexes.get(scored.batch.file)
        # A table is read as one line for each row. A row that it lacks goes by its id.
        lines = (place if isinstance(place, int) else 1 for place in scored.batch.places)
        labels.extend(scored.names if index is None else (index[line - 1] for line in lines))

    with _as_files(runs, flags, Flags) as job:
        host = replace(job.settings.host, keeps_records=True, shows_scores=False)
        settings = replace(job.settings, host=host)
        if any(name for name, _ in job.runs) or settings.reading.response_columns:
            _log(score_sources(runs_of(job.runs, settings), add).scores.whole.warnings)
        else:
            _log(score_run(_one_run(job.runs), settings, add).warnings)
    return pandas.DataFrame(found, index=pandas.Index(labels) if job.indexes else None)


def compare(*runs: Run, **flags: Any) -> Comparison:
    """Compare runs on the questions that they share: files, folders, tables or a dict by name."""
    with _as_files(runs, flags, CompareFlags) as job:
        comparison = compare_runs(_with_names(job.runs), job.settings)
    _log(comparison.warnings)
    reports: list[Report] = [PrintedReport(**vars(run)) for run in comparison.runs]
    return replace(PrintedComparison(**vars(comparison)), runs=reports)


def diagnose(*runs: Run, **flags: Any) -> PrintedDiagnosis:
    """Say why the scores are what they are, for one run or for several in their order."""
    with _as_files(runs, flags, DiagnoseFlags) as job:
        diagnosis, table = diagnose_runs(_with_names(job.runs), job.settings)
    _log(diagnosis.warnings)
    printed = PrintedDiagnosis(**vars(diagnosis))
    vars(printed)["_table"] = table
    return printed


FLAGS_OF = {score: Flags, rows: Flags, compare: CompareFlags, diagnose: DiagnoseFlags}
for function, taken in FLAGS_OF.items():
    with_flags(function, inspect.signature(taken).parameters.values())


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


def _with_names(files: _Runs) -> _Runs:
    return [run if run.name else named(run.path) for run in files]


def _is_given(value: object) -> bool:
    return is_table(value) or bool(value)


def _is_run(value: object) -> bool:
    return isinstance(value, str | os.PathLike) or is_table(value)


@contextmanager
def _as_files(runs: Iterable[Any], flags: dict[str, Any], known: type[Flags]) -> Iterator[_Job]:
    """Tables in memory become temporary files, so that all runs take one path."""
    refuse_keywords(flags, (each.name for each in fields(known)))
    tables: list[str] = []
    indexes: dict[str, list[Any]] = {}

    def located(value: Any, name: str) -> Path:
        if not is_table(value):
            return _path(value)
        tables.append(name)
        if hasattr(value, "reset_index") and name.startswith("table"):
            indexes[name] = list(value.index)
        return as_file(value, Path(folders.enter_context(tempfile.TemporaryDirectory()), name))

    with ExitStack() as folders:
        numbered = enumerate(_each_run(runs), 1)
        given = [
            GivenRun(name, located(run, f"table {number}")) for number, (name, run) in numbered
        ]
        references, reviews = flags.get("references"), flags.get("corrections")
        flags["references"] = located(references, "references") if _is_given(references) else None
        if is_table(reviews) or not isinstance(reviews, list | tuple):
            reviews = [reviews]
        flags["corrections"] = [located(it, "corrections") for it in reviews if _is_given(it)]
        for name in ("rows", "review", "plot", "questions"):
            flags[name] = _path(flags[name]) if flags.get(name) else None
        host = Host(hide_folders=bool(tables))
        yield _Job(given, Settings.of(flags, host), indexes)
