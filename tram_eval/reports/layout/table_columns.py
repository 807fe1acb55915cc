"""The columns of each printed table. To add a column, add a line."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from operator import attrgetter
from statistics import fmean
from typing import Any, Generic, NamedTuple, TypeVar

from tram_eval.core.tally import Interval
from tram_eval.reports.figures.pairs import Contrast
from tram_eval.reports.figures.results import (
    Audit,
    Check,
    Comparison,
    Report,
    Score,
    Standing,
    TramScore,
    are_all_reviewed,
)
from tram_eval.reports.layout.blocks import Bar, Best, Row, Table

_Subject = TypeVar("_Subject")
_Whole = TypeVar("_Whole")


class Mean(NamedTuple):
    """A macro average, which has no counts of its own."""

    accuracy: float
    confidence_interval: Interval
    chance: None = None


@dataclass(frozen=True)
class Column(Generic[_Subject, _Whole]):
    """`cell` gets a row's subject, and `is_shown` the whole result."""

    title: str
    cell: Callable[[_Subject], str | Bar]
    is_shown: Callable[[_Whole], object] = lambda _: True


def shown(
    columns: Iterable[Column[_Subject, _Whole]], whole: _Whole
) -> Sequence[Column[_Subject, _Whole]]:
    return [column for column in columns if column.is_shown(whole)]


def table_of(
    title: str, chosen: Sequence[Column[_Subject, Any]], rows: Iterable[_Subject]
) -> Table:
    cells = [Row([column.cell(row) for column in chosen]) for row in rows]
    return Table(title, [column.title for column in chosen], cells)


def percent(value: float | None) -> str:
    return "–" if value is None else f"{value:.1%}"


def percent_range(interval: Interval) -> str:
    return f"{interval[0] * 100:.1f}–{interval[1]:.1%}"


def p_value(value: float) -> str:
    return "< 0.0001" if value < 0.0001 else f"{value:.3g}"


def points_range(interval: Interval) -> str:
    return " to ".join(map(_points, interval))


def _points(value: float) -> str:
    return f"{round(value * 100, 1) + 0.0:+.1f}"


def _counted(cell: Callable[[Score], str]) -> Callable[[Score | Mean], str]:
    return lambda score: cell(score) if isinstance(score, Score) else ""


def has_strict(report: Report) -> bool:
    """Where strict reads no response, its score of zero says nothing."""
    is_another_score = report.strict_accuracy is not None and report.extractor != "strict"
    return is_another_score and report.strict_answered > 0


_CHANCE: Column[Score | Mean, Report] = Column(
    "Chance", _counted(lambda score: percent(score.chance)), lambda run: run.chance is not None
)
BY_GROUP: Sequence[Column[Score | Mean, Report]] = (
    Column("n", _counted(lambda score: f"{score.n:,}")),
    _CHANCE,
    Column("Strict", _counted(lambda score: percent(score.strict_accuracy)), has_strict),
    Column("Circular", _counted(lambda it: percent(it.circular_accuracy)), attrgetter("rotations")),
    Column("Accuracy", lambda score: percent(score.accuracy)),
    Column("95% interval", lambda score: percent_range(score.confidence_interval)),
    Column("", lambda score: Bar(score.accuracy, score.confidence_interval, score.chance)),
)
UNANSWERED: Column[Score | Mean, Report] = Column(
    "Unanswered", _counted(lambda score: percent(score.unanswered / score.n))
)
# Each run's own column follows these.
SIDE_BY_SIDE: Sequence[Column[Score | Mean, Report]] = (
    Column("n", _counted(lambda score: f"{score.questions:,}")),
    _CHANCE,
)


class Ranked(NamedTuple):
    standing: Standing
    run: Report
    figure: Score | TramScore | Audit  # That it is ranked by.
    is_best: bool


def _headline(row: Ranked) -> str:
    return (Best if row.is_best else str)(percent(row.figure.accuracy))


def _strict_headline(row: Ranked) -> str:
    if not has_strict(row.run):
        return percent(None)
    if not (tram := row.run.tram):
        return percent(row.run.strict_accuracy)
    return percent(fmean(task.strict_accuracy or 0 for task in tram.tasks.values()))


def _circular_headline(row: Ranked) -> str:
    scores = row.run.tram.tasks.values() if row.run.tram else [row.run]
    return percent(fmean(each.circular_accuracy or 0 for each in scores))


def _pass_at_most(run: Report) -> str:
    if not run.pass_at_k:
        return "–"
    k, value = list(run.pass_at_k.items())[-1]
    return f"{percent(value)} @{k}"


def _any_run(field: str) -> Callable[[Comparison], bool]:
    return lambda whole: any(getattr(run, field) for run in whole.runs)


def _count_if_any(title: str, field: str) -> Column[Ranked, Comparison]:
    return Column(title, lambda row: f"{getattr(row.run, field):,}", _any_run(field))


def _of_check(cell: Callable[[Check], str]) -> Callable[[Ranked], str]:
    return lambda row: cell(row.run.check) if row.run.check else "–"


def _empty(run: Report) -> int:
    return run.unanswered_reasons.get("empty", 0)


def _of_audit(cell: Callable[[Audit], str]) -> Callable[[Ranked], str]:
    return lambda row: cell(row.run.audit) if row.run.audit else "–"


def _is_reviewed(whole: Comparison) -> bool:
    return are_all_reviewed(whole.runs)


def _shows_micro(whole: Comparison) -> bool:
    """A review estimates only the mean over TRAM's tasks."""
    return bool(whole.runs[0].tram) and not _is_reviewed(whole)


def _shows_range(whole: Comparison) -> bool:
    return any(run.doubtful for run in whole.runs) and not _is_reviewed(whole)


def _is_partial(whole: Comparison) -> bool:
    return whole.all_questions > whole.n + whole.conflicts


RUNS: Sequence[Column[Ranked, Comparison]] = (
    Column("Run", lambda row: row.standing.title),
    Column("Accuracy", _headline),
    Column("95% interval", lambda row: percent_range(row.figure.confidence_interval)),
    Column("Ties", lambda row: row.standing.marks, lambda whole: len(whole.runs) > 2),
    Column("By rule", _of_audit(lambda audit: percent(audit.by_rule)), _is_reviewed),
    Column("Checked", _of_audit(lambda audit: f"{audit.checked:,}"), _is_reviewed),
    Column("Strict", _strict_headline, lambda whole: any(map(has_strict, whole.runs))),
    Column("Circular", _circular_headline, lambda whole: all(run.rotations for run in whole.runs)),
    Column("Micro", lambda row: percent(row.run.accuracy), _shows_micro),
    Column("Majority", lambda row: percent(row.run.majority_accuracy), _any_run("pass_at_k")),
    Column("Pass", lambda row: _pass_at_most(row.run), _any_run("pass_at_k")),
    Column("Full score", lambda row: percent(row.standing.full_accuracy), _is_partial),
    Column("Questions", lambda row: f"{row.standing.full_questions:,}", _is_partial),
)
RUN_UNANSWERED: Column[Ranked, Comparison] = Column(
    UNANSWERED.title, lambda row: UNANSWERED.cell(row.run)
)
# How well each run was read. A paper has no room for these.
READING: Sequence[Column[Ranked, Comparison]] = (
    Column("Run", lambda row: row.standing.title),
    Column("Unanswered", lambda row: f"{row.run.unanswered:,}"),
    Column("Empty", lambda row: f"{_empty(row.run):,}", lambda whole: any(map(_empty, whole.runs))),
    _count_if_any("No row", "no_response"),
    Column("Doubtful", lambda row: f"{row.run.doubtful:,}"),
    Column("Micro range", lambda row: percent_range(row.run.accuracy_range), _shows_range),
    Column("Read differently", _of_check(lambda check: f"{check.differ:,}"), _any_run("check")),
    Column("Harness", _of_check(lambda check: percent(check.their_accuracy)), _any_run("check")),
    _count_if_any("Cut off", "cut_off"),
    _count_if_any("Corrected", "corrected"),
    _count_if_any("Skipped", "skipped"),
    _count_if_any("Repeated", "repeated"),
    _count_if_any("Conflicts", "conflicts"),
)
PAIRS: Sequence[Column[Contrast, Comparison]] = (
    Column("Pair", lambda pair: f"{pair.first} less {pair.second}"),
    Column("Difference", lambda pair: _points(pair.difference)),
    Column("95% interval", lambda pair: points_range(pair.interval)),
    Column("p", lambda pair: p_value(pair.p_value), lambda whole: len(whole.pairs) == 1),
    Column("p (Holm)", lambda pair: p_value(pair.p_value), lambda whole: len(whole.pairs) > 1),
    Column("Micro", lambda pair: _points(pair.micro_difference), _shows_micro),
    Column("From unanswered", lambda pair: _points(pair.from_unanswered)),
)
AUDITS: Sequence[Column[tuple[str, Audit], None]] = (
    Column("Run", lambda row: row[0]),
    Column("By rule", lambda row: percent(row[1].by_rule)),
    Column("Checked", lambda row: f"{row[1].checked:,}"),
    Column("Changed", lambda row: f"{row[1].changed:,}"),
    Column("Estimate", lambda row: percent(row[1].accuracy)),
    Column("95% interval", lambda row: percent_range(row[1].confidence_interval)),
)
