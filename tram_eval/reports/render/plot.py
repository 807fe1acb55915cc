"""Draw scores with their intervals, by run or by group, and a diagnosis."""

import importlib.util
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from operator import add
from pathlib import Path
from typing import IO, Any, NamedTuple

from tram_eval.core.problems import Message
from tram_eval.core.tally import Interval
from tram_eval.errors import UsageError
from tram_eval.reports.figures.results import (
    Comparison,
    Diagnosis,
    Report,
    RunDiagnosis,
    ranking_figure,
)
from tram_eval.reports.layout.findings import LOSSES
from tram_eval.reports.layout.one_run import group_rows, has_table
from tram_eval.writing.output_files import atomic_path, suffix_among
from tram_eval.writing.safe_text import printable
from tram_eval.writing.seals import seal_picture

Drawn = Report | Comparison | Diagnosis
_MOST_POINTS = 150
_LONGEST_NAME = 48
_ONE_AT_A_TIME = threading.Lock()  # matplotlib's style is global.
_COLOUR = "#c62f35"
_LOSS_COLOURS = (_COLOUR, "#e8a33d", "#f3d59b", "grey")
_STYLE = {
    "font.size": 9,
    "text.parse_math": False,
    "svg.fonttype": "none",  # Text stays text.
    "svg.hashsalt": "tram",  # The same scores give the same file.
    "pdf.fonttype": 42,  # Many publishers refuse Type 3.
}
_NO_DATE: dict[str, Any] = {"svg": {"Date": None, "Creator": None}, "pdf": {"CreationDate": None}}


class _Point(NamedTuple):
    name: str
    value: float
    interval: Interval
    chance: float | None = None
    is_total: bool = False
    marks: str = ""


def _points(result: Report | Comparison) -> list[_Point]:
    if isinstance(result, Comparison):
        scores = ((each, ranking_figure(run, result.runs)) for each, run in result.ranked())
        marks = {each.name: each.marks if result.runs[2:] else "" for each in result.leaderboard}
        return [
            _Point(each.title, score.accuracy, score.confidence_interval, marks=marks[each.name])
            for each, score in scores
        ]
    if not has_table(result):
        figure = result.audit or result
        return [_Point(result.name, figure.accuracy, figure.confidence_interval, result.chance)]
    return [
        _Point(name, score.accuracy, score.confidence_interval, score.chance, style == "total")
        for name, style, score in group_rows(result)
        if score
    ]


def _label(name: str) -> str:
    name, half = printable(name), _LONGEST_NAME // 2
    return name if len(name) <= _LONGEST_NAME else f"{name[:half]}…{name[1 - half :]}"


def _axis_title(result: Report | Comparison, points: list[_Point]) -> str:
    is_mean = isinstance(result, Comparison) and result.runs[0].tram
    lines = [f"{'Mean accuracy over tasks' if is_mean else 'Accuracy'} (%), with 95% intervals"]
    if any(point.chance for point in points):
        lines.append("Grey marks show chance")
    if any(point.marks for point in points):
        lines.append("Runs that share a letter cannot be told apart")
    return "\n".join(lines)


def _figure(points: list[_Point], title: str) -> Any:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(4, 0.25 * len(points) + 0.15))
    axes = figure.add_axes((0, 0, 1, 1))
    for at, point in enumerate(points):
        colour = "black" if point.is_total else _COLOUR
        axes.plot([100 * each for each in point.interval], [at, at], "|-", color=colour, ms=5, lw=1)
        axes.plot(100 * point.value, at, "D" if point.is_total else "o", color=colour, ms=4.5)
        if point.chance:
            axes.plot(100 * point.chance, at, "|", color="grey", ms=11, mew=1.5, zorder=1)
        figures = f"{point.value * 100:.1f}  {point.marks}".strip()
        axes.text(1.02, at, figures, va="center_baseline", transform=axes.get_yaxis_transform())
    low, high = axes.get_xlim()
    axes.set(xlim=(max(-1, low), min(101, high)), ylim=(len(points) - 0.4, -0.6), xlabel=title)
    axes.set_yticks(range(len(points)), [_label(point.name) for point in points])
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x", color="0.9")
    axes.set_axisbelow(True)
    axes.spines[["top", "right", "left"]].set_visible(False)
    return figure


def _diagnosis_figure(runs: Sequence[RunDiagnosis]) -> Any:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6, 3.2 + 0.45 * len(runs)), layout="constrained")
    losses, letters = figure.subplots(2, height_ratios=[0.9 + 0.3 * len(runs), 2.2])
    places, start = range(len(runs)), [0.0] * len(runs)
    for (kind, title), colour in zip(LOSSES.items(), _LOSS_COLOURS, strict=True):
        points = [100 * run.lost_shares[kind] for run in runs]
        losses.barh(places, points, left=start, color=colour, label=title)
        start = list(map(add, start, points))
    losses.set_yticks(places, [_label(run.title) for run in runs])
    losses.set(xlabel="Points lost", ylim=(len(runs) - 0.4, -0.6))
    losses.legend(ncols=2, frameon=False, loc="lower center", bbox_to_anchor=(0.5, 1))
    names = sorted({letter for run in runs for letter in run.positions})

    def shares(run: RunDiagnosis, field: str) -> list[float]:
        counts = [getattr(run.positions.get(letter), field, 0) for letter in names]
        return [100 * each / max(1, sum(counts)) for each in counts]

    drawn = [letters.bar(names, shares(runs[0], "n"), color="0.88")]
    drawn += [letters.plot(names, shares(run, "chosen"), "o-", ms=4, lw=1)[0] for run in runs]
    letters.set(ylabel="Chosen (%)")
    labels = ["References", *(_label(run.title) for run in runs)]
    figure.legend(drawn, labels, ncols=2, frameon=False, loc="outside lower center")
    return figure


def draw(result: Drawn, file: Path | IO[Any], kind: str) -> list[Message]:
    """Draw it as "svg", "pdf" or "png", and say what the figure lacks."""
    from matplotlib import style

    points, lacks = [] if isinstance(result, Diagnosis) else _points(result), []
    if len(points) > _MOST_POINTS:
        lacks.append(f"The figure shows only {_MOST_POINTS} of its {len(points):,} lines.")
        points = sorted(points, key=lambda point: not point.is_total)[:_MOST_POINTS]
    with (
        _ONE_AT_A_TIME,
        style.context(["default", _STYLE]),
        warnings.catch_warnings(record=True) as caught,
    ):
        warnings.simplefilter("always")
        if isinstance(result, Diagnosis):
            figure = _diagnosis_figure(result.runs)
        else:
            figure = _figure(points, _axis_title(result, points))
        figure.savefig(file, format=kind, dpi=200, bbox_inches="tight", metadata=_NO_DATE.get(kind))
    if kind != "svg" and any("Glyph" in str(each.message) for each in caught):
        lacks.append("The figure's font lacks some letters of the names. Draw it as SVG.")
    return list(map(Message, lacks))


@contextmanager
def plot_file(target: Path | None) -> Iterator[Callable[[Drawn], list[Message]]]:
    """It fails at once, before a long run is scored, where the figure could not be written."""
    if target is None:
        yield lambda _: []
        return
    kind = suffix_among(target, "plot", (".svg", ".pdf", ".png"))[1:]
    if not importlib.util.find_spec("matplotlib"):
        raise UsageError('A plot needs matplotlib. In the clone, run: pip install ".[plot]"')
    with atomic_path(target) as path:
        yield lambda result: draw(result, path, kind)
        seal_picture(path, f".{kind}")
