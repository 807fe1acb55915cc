"""The columns of each printed table. To add a column, add a line."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from tram_eval.core.tally import Interval
from tram_eval.reports.blocks import Bar
from tram_eval.reports.results import Comparison, Pair, Report, Score, TaskScore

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
    is_shown: Callable[[_Whole], bool] = lambda _: True


def shown(
    columns: Iterable[Column[_Subject, _Whole]], whole: _Whole
) -> Sequence[Column[_Subject, _Whole]]:
    return [column for column in columns if column.is_shown(whole)]


def percent(value: float | None) -> str:
    return "–" if value is None else f"{value:.1%}"


def percent_range(interval: Interval) -> str:
    return f"{interval[0] * 100:.1f}–{interval[1]:.1%}"


def _points(value: float) -> str:
    return f"{round(value * 100, 1) + 0.0:+.1f}"


def _counted(cell: Callable[[Score], str]) -> Callable[[Score | Mean], str]:
    return lambda score: cell(score) if isinstance(score, Score) else ""


def has_strict(report: Report) -> bool:
    return report.strict_accuracy is not None and report.extractor != "strict"


_CHANCE: Column[Score | Mean, Report] = Column(
    "Chance", _counted(lambda score: percent(score.chance)), lambda run: run.chance is not None
)
BY_GROUP: Sequence[Column[Score | Mean, Report]] = (
    Column("n", _counted(lambda score: f"{score.n:,}")),
    _CHANCE,
    Column("Strict", _counted(lambda score: percent(score.strict_accuracy)), has_strict),
    Column("Accuracy", lambda score: percent(score.accuracy)),
    Column("95% interval", lambda score: percent_range(score.confidence_interval)),
    Column("", lambda score: Bar(score.accuracy, score.confidence_interval, score.chance)),
)
# Each run's own column follows these.
SIDE_BY_SIDE: Sequence[Column[Score | Mean, Report]] = (
    Column("n", _counted(lambda score: f"{score.questions:,}")),
    _CHANCE,
)
F1: Sequence[Column[TaskScore, None]] = (
    Column("Macro F1", lambda task: percent(task.macro_f1)),
    Column("Weighted F1", lambda task: percent(task.weighted_f1)),
)


class Compared(NamedTuple):
    run: Report
    left_out: int


RUNS: Sequence[Column[Compared, Comparison]] = (
    Column("Run", lambda row: row.run.name),
    Column("Accuracy", lambda row: percent(row.run.accuracy)),
    Column("95% interval", lambda row: percent_range(row.run.confidence_interval)),
    Column("Strict", lambda row: percent(row.run.strict_accuracy)),
    Column("Unanswered", lambda row: f"{row.run.unanswered:,}"),
    Column("Left out", lambda row: f"{row.left_out:,}"),
    Column("Invalid", lambda row: f"{row.run.skipped:,}"),
)
PAIRS: Sequence[Column[Pair, Comparison]] = (
    Column("Pair", lambda pair: f"{pair.first} less {pair.second}"),
    Column("Difference", lambda pair: _points(pair.difference)),
    Column("95% interval", lambda pair: " to ".join(map(_points, pair.confidence_interval))),
    Column("McNemar p", lambda pair: f"{pair.p_value:.3g}", lambda whole: len(whole.pairs) == 1),
    Column(
        "McNemar p (Holm)", lambda pair: f"{pair.p_value:.3g}", lambda whole: len(whole.pairs) > 1
    ),
    Column("From unanswered", lambda pair: _points(pair.from_unanswered)),
)
