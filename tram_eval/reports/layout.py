"""Lay a report or a comparison out as headings, lines and tables, for any renderer to draw."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from tram_eval.core.tally import Interval
from tram_eval.reports import columns
from tram_eval.reports.blocks import Block, Line, Row, Table
from tram_eval.reports.columns import Column, Mean, has_strict, percent_range, shown
from tram_eval.reports.results import Comparison, Report, Score, TramScore
from tram_eval.tram.tasks import TASKS

_Subject = TypeVar("_Subject")


class _GroupRow(NamedTuple):
    name: str
    style: str
    score: Score | Mean | None  # None for the name of a section.


def _with_interval(value: float, interval: Interval) -> str:
    return f"{value:.1%} (95% interval {percent_range(interval)})"


def _missing_tasks(tram: TramScore) -> Iterator[Line]:
    if tram.missing_tasks:
        titles = ", ".join(TASKS[name].title for name in tram.missing_tasks)
        yield Line(f"This is part of TRAM. The mean leaves out: {titles}.")


def _group_rows(report: Report) -> Iterator[_GroupRow]:
    def nested(scores: Mapping[str, Score]) -> Iterator[_GroupRow]:
        for name in sorted(scores) if report.show_categories else ():
            yield _GroupRow(name, "nested", scores[name])

    if tram := report.tram:
        family = None
        for name, task in tram.tasks.items():
            if family != task.family:
                family = task.family
                yield _GroupRow(family, "section", None)
            yield _GroupRow(TASKS[name].title, "", task)
            yield from nested(task.categories)
        mean = Mean(tram.accuracy, tram.confidence_interval)
        yield _GroupRow("Mean over tasks (macro)", "total", mean)
    else:
        for name in sorted(report.groups):
            yield _GroupRow(name, "", report.groups[name])
            yield from nested(report.subgroups.get(name, {}))
        if report.macro_accuracy is not None and report.macro_confidence_interval:
            mean = Mean(report.macro_accuracy, report.macro_confidence_interval)
            yield _GroupRow("Macro average (groups)", "total", mean)
    yield _GroupRow("Micro average (rows)", "total", report)


def _has_table(report: Report) -> bool:
    return bool(
        report.tram or len(report.groups) > 1 or (report.show_categories and report.subgroups)
    )


def _table(title: str, chosen: Sequence[Column[_Subject, Any]], rows: Iterable[_Subject]) -> Table:
    cells = [Row([column.cell(row) for column in chosen]) for row in rows]
    return Table(title, [column.title for column in chosen], cells)


def _group_table(report: Report) -> Table:
    chosen = shown(columns.BY_GROUP, report)
    rows = [
        Row([name, *(column.cell(score) for column in chosen if score)], style)
        for name, style, score in _group_rows(report)
    ]
    title, first = ("TRAM", "Task") if report.tram else ("By group", "Group")
    return Table(title, [first, *(column.title for column in chosen)], rows)


def _f1_table(runs: Sequence[Report]) -> Iterator[Table]:
    names = ["Task", "Run"][: len(runs)]
    rows = [
        Row(
            [
                *(TASKS[name].title, run.name)[: len(names)],
                *(each.cell(task) for each in columns.F1),
            ]
        )
        for run in runs
        for name, task in (run.tram.tasks if run.tram else {}).items()
        if task.macro_f1 is not None
    ]
    if rows:
        header = [*names, *(column.title for column in columns.F1)]
        yield Table("F1 over the options' texts", header, rows, len(names))


def _source(report: Report) -> str:
    named = "; ".join(f"{role} = {name}" for role, name in report.columns.items())
    return f"Columns ({', '.join(report.formats)}): {named}"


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
    if report.doubtful:
        yield Line(
            f"Doubtful: {report.doubtful:,}, which allow an accuracy of "
            f"{percent_range(report.accuracy_range)}."
        )
    strict = report.strict_accuracy if has_strict(report) else None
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
    def cell(score: Score | Mean) -> str:
        low, high = score.confidence_interval
        return f"{score.accuracy * 100:.1f} ({low * 100:.1f}–{high * 100:.1f})"

    chosen, rows = shown(columns.SIDE_BY_SIDE, runs[0]), []
    for across in zip(*map(_group_rows, runs), strict=True):
        name, style, first = across[0]
        shared = (column.cell(first) for column in chosen if first)
        rows.append(Row([name, *shared, *(cell(row.score) for row in across if row.score)], style))
    title, first_title = ("TRAM", "Task") if runs[0].tram else ("By group", "Group")
    header = [first_title, *(column.title for column in chosen), *(run.name for run in runs)]
    return Table(f"{title}: accuracy in % (95% interval)", header, rows)


def _comparison(comparison: Comparison) -> Iterator[Block]:
    runs = comparison.runs
    yield Line(f"{len(runs)} runs on the {comparison.n:,} questions that they share", "headline")
    if comparison.conflicts:
        yield Line(f"Left out for conflicting references: {comparison.conflicts:,}.")
    compared = (columns.Compared(run, comparison.left_out[run.name]) for run in runs)
    yield _table("Scores (micro average)", shown(columns.RUNS, comparison), compared)
    yield _table("Differences, in points", shown(columns.PAIRS, comparison), comparison.pairs)
    if _has_table(runs[0]):
        yield _side_by_side(runs)
    if runs[0].tram:
        yield from _missing_tasks(runs[0].tram)
    yield from _f1_table(runs)
    for run in runs:
        yield Line(f"{run.name}. {_source(run)}. Signature: {run.signature}", "note")


def lay_out(result: Report | Comparison) -> list[Block]:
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
