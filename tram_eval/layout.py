"""Lay a report or a comparison out as headings, lines and tables, for any renderer to draw."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tram_eval.comparison import Comparison
from tram_eval.report import Report, Score, Shown, TramScore
from tram_eval.statistics import Interval
from tram_eval.tram.tasks import TASKS


class Bar(NamedTuple):
    value: float
    interval: Interval
    chance: float | None


class Row(NamedTuple):
    """`style` is "section" for a name that spans the table, "total", "nested" or nothing."""

    cells: Sequence[str | Bar]
    style: str = ""


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Row]
    names: int = 1  # How many columns, from the left, hold names and not numbers.


class Line(NamedTuple):
    """`style` is "title", "headline", "note" or nothing."""

    text: str
    style: str = ""


Block = Line | Table


def _percent(value: float | None) -> str:
    return "–" if value is None else f"{value:.1%}"


def _interval(interval: Interval) -> str:
    return f"{interval[0] * 100:.1f}–{interval[1]:.1%}"


def _with_interval(value: float, interval: Interval) -> str:
    return f"{value:.1%} (95% interval {_interval(interval)})"


def _points(value: float) -> str:
    return f"{round(value * 100, 1) + 0.0:+.1f}"


def _missing_tasks(tram: TramScore) -> Iterator[Line]:
    if tram.missing_tasks:
        titles = ", ".join(TASKS[name].title for name in tram.missing_tasks)
        yield Line(f"This is part of TRAM. The mean leaves out: {titles}.")


def _outline(report: Report) -> Iterator[tuple[str, str, Callable[[Report], Score] | None]]:
    """The name and style of each row by group, and how to find its score in a report."""

    def by_group(run: Report) -> Mapping[str, Score]:
        return run.tram.tasks if run.tram else run.groups

    def inside(run: Report, group: str) -> Mapping[str, Score]:
        return run.tram.tasks[group].categories if run.tram else run.subgroups.get(group, {})

    family = None
    for group in by_group(report) if report.tram else sorted(report.groups):
        if report.tram and family != TASKS[group].family:
            family = TASKS[group].family
            yield family, "section", None
        name = TASKS[group].title if report.tram else group
        yield name, "", lambda run, group=group: by_group(run)[group]  # type: ignore[misc]
        for each in sorted(inside(report, group)) if report.show_categories else ():
            yield each, "nested", lambda run, group=group, each=each: inside(run, group)[each]  # type: ignore[misc]


def _has_table(report: Report) -> bool:
    return bool(
        report.tram or len(report.groups) > 1 or (report.show_categories and report.subgroups)
    )


def _macro(report: Report) -> tuple[str, float, Interval]:
    if report.tram:
        return "Mean over tasks (macro)", report.tram.accuracy, report.tram.confidence_interval
    assert report.macro_accuracy is not None
    assert report.macro_confidence_interval
    return "Macro average (groups)", report.macro_accuracy, report.macro_confidence_interval


def _group_table(report: Report) -> Table:
    has_strict = report.strict_accuracy is not None and report.extractor != "strict"
    columns = {"n": True, "Chance": report.chance is not None, "Strict": has_strict}

    def row(name: str, style: str, bar: Bar, n: str = "", strict: float | None = None) -> Row:
        optional = (n, _percent(bar.chance) if n else "", _percent(strict) if n else "")
        shown = [
            cell for cell, is_shown in zip(optional, columns.values(), strict=True) if is_shown
        ]
        return Row([name, *shown, _percent(bar.value), _interval(bar.interval), bar], style)

    def score_row(name: str, style: str, score: Score) -> Row:
        bar = Bar(score.accuracy, score.confidence_interval, score.chance)
        return row(name, style, bar, f"{score.n:,}", score.strict_accuracy)

    rows = [
        score_row(name, style, find(report)) if find else Row([name], style)
        for name, style, find in _outline(report)
    ]
    name, macro, interval = _macro(report)
    rows.append(row(name, "total", Bar(macro, interval, None)))
    rows.append(score_row("Micro average (rows)", "total", report))
    header = [name for name, is_shown in columns.items() if is_shown]
    first = "Task" if report.tram else "Group"
    title = "TRAM" if report.tram else "By group"
    return Table(title, [first, *header, "Accuracy", "95% interval", ""], rows)


def _f1_table(runs: Sequence[Report]) -> Iterator[Table]:
    rows = [
        Row(
            [
                TASKS[name].title,
                *[run.name][: len(runs) - 1],
                _percent(task.macro_f1),
                _percent(task.weighted_f1),
            ]
        )
        for run in runs
        for name, task in (run.tram.tasks if run.tram else {}).items()
        if task.macro_f1 is not None
    ]
    if rows:
        names = ["Task", "Run"][: len(runs)]
        yield Table(
            "F1 over the options' texts", [*names, "Macro F1", "Weighted F1"], rows, len(names)
        )


def _source(report: Report) -> str:
    columns = "; ".join(f"{role} = {name}" for role, name in report.columns.items())
    return f"Columns ({', '.join(report.formats)}): {columns}"


def _report(report: Report) -> Iterator[Block]:
    yield Line(report.name, "title")
    accuracy = _with_interval(report.accuracy, report.confidence_interval)
    if tram := report.tram:
        mean = _with_interval(tram.accuracy, tram.confidence_interval)
        yield Line(f"TRAM mean over {len(tram.tasks)} of {len(TASKS)} tasks: {mean}", "headline")
        yield Line(f"Micro average: {accuracy}")
        yield from _missing_tasks(tram)
    else:
        yield Line(f"Accuracy: {accuracy}", "headline")
    reasons = ", ".join(f"{reason} {n:,}" for reason, n in report.unanswered_reasons.items())
    shared = f" to {report.questions:,} questions" if report.questions < report.n else ""
    yield Line(
        f"{report.n:,} response{'s' * (report.n != 1)}{shared}: "
        f"{report.correct:,} right, {report.wrong:,} wrong, "
        f"{report.unanswered:,} unanswered" + (f" ({reasons})" if reasons else "")
    )
    strict = report.strict_accuracy if report.extractor != "strict" else None
    shares = {"Strict score": strict, "Chance": report.chance}
    counts = {"Cut off": report.cut_off, "Invalid records skipped": report.skipped}
    counts["References with no response"] = report.no_response
    facts = [f"{name}: {value:.1%}" for name, value in shares.items() if value is not None]
    if facts := facts + [f"{name}: {count:,}" for name, count in counts.items() if count]:
        yield Line(". ".join(facts) + ".")
    if _has_table(report):
        yield _group_table(report)
    yield from _f1_table([report])
    yield Line(_source(report), "note")
    yield Line(f"Signature: {report.signature}", "note")


def _side_by_side(runs: Sequence[Report]) -> Table:
    first = runs[0]
    has_chance = first.chance is not None

    def cell(value: float, interval: Interval) -> str:
        return f"{value * 100:.1f} ({interval[0] * 100:.1f}–{interval[1] * 100:.1f})"

    def row(name: str, style: str, scores: Sequence[Score]) -> Row:
        size = [f"{scores[0].questions:,}", _percent(scores[0].chance)][: 1 + has_chance]
        return Row([name, *size, *(cell(s.accuracy, s.confidence_interval) for s in scores)], style)

    rows = [
        row(name, style, list(map(find, runs))) if find else Row([name], style)
        for name, style, find in _outline(first)
    ]
    means = [cell(*_macro(run)[1:]) for run in runs]
    rows.append(Row([_macro(first)[0], *[""] * (1 + has_chance), *means], "total"))
    rows.append(row("Micro average (rows)", "total", runs))
    header = ["Task" if first.tram else "Group", "n", "Chance"][: 2 + has_chance]
    title = f"{'TRAM' if first.tram else 'By group'}: accuracy in % (95% interval)"
    return Table(title, header + [run.name for run in runs], rows)


def _comparison(comparison: Comparison) -> Iterator[Block]:
    runs = comparison.runs
    yield Line(f"{len(runs)} runs on the {comparison.n:,} questions that they share", "headline")
    if comparison.conflicts:
        yield Line(f"Left out for conflicting references: {comparison.conflicts:,}.")
    header = ["Run", "Accuracy", "95% interval", "Strict", "Unanswered", "Left out", "Invalid"]
    rows = [
        Row([
            run.name, _percent(run.accuracy), _interval(run.confidence_interval),
            _percent(run.strict_accuracy), f"{run.unanswered:,}",
            f"{comparison.left_out[run.name]:,}", f"{run.skipped:,}",
        ])
        for run in runs
    ]  # fmt: skip
    yield Table("Scores (micro average)", header, rows)
    p_name = "McNemar p" + (" (Holm)" if len(comparison.pairs) > 1 else "")
    rows = [
        Row([
            f"{pair.first} less {pair.second}", _points(pair.difference),
            " to ".join(map(_points, pair.confidence_interval)), f"{pair.p_value:.3g}",
            _points(pair.from_unanswered),
        ])
        for pair in comparison.pairs
    ]  # fmt: skip
    header = ["Pair", "Difference", "95% interval", p_name, "From unanswered"]
    yield Table("Differences, in points", header, rows)
    if _has_table(runs[0]):
        yield _side_by_side(runs)
    if runs[0].tram:
        yield from _missing_tasks(runs[0].tram)
    yield from _f1_table(runs)
    for run in runs:
        yield Line(f"{run.name}. {_source(run)}. Signature: {run.signature}", "note")


def lay_out(result: Shown) -> list[Block]:
    assert isinstance(result, Report | Comparison)
    return list(_report(result) if isinstance(result, Report) else _comparison(result))


def letter_table(report: Report) -> Table:
    """Right letters against chosen ones. A model that favours a position shows in the last rows."""
    letters = sorted({*report.letters, *(each for row in report.letters.values() for each in row)})
    rows = [
        Row([right, *(f"{chosen.get(each, 0):,}" for each in letters)])
        for right, chosen in report.letters.items()
    ]
    chosen = [sum(row.get(each, 0) for row in report.letters.values()) for each in letters]
    right = [sum(report.letters.get(each, {}).values()) for each in letters]
    for name, totals in (("Share chosen", chosen), ("Share right", right)):
        rows.append(Row([name, *(f"{total / report.n:.0%}" for total in totals)], "total"))
    return Table("Chosen letters (across) against right letters (down)", ["", *letters], rows)
