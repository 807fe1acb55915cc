"""Lay out how well runs were read: the audit, and the gap to a harness."""

from collections.abc import Iterator, Mapping
from typing import Any

from tram_eval.reports.figures.results import Check, PairAudit, Report
from tram_eval.reports.layout.blocks import Block, Line, Row, Table
from tram_eval.reports.layout.table_columns import percent, percent_range, points_range


def by_whom(report: Report) -> str:
    named = ", ".join(f"{count:,} by {name}" for name, count in report.reviewers.items())
    return f" ({named})" if named else ""


def audit_lines(report: Report) -> Iterator[Line]:
    if not (audit := report.audit):
        return
    low, high = audit.reading_interval
    rest = f", and reading every row would give {low * 100:.1f} to {high:.1%}" * (low < high)
    yield Line(
        f"Read by rule, {audit.by_rule:.1%}; after checking {audit.checked:,} rows, "
        f"{audit.accuracy:.1%}{rest}.",
        "headline",
    )
    yield Line(
        f"The review{by_whom(report)} changed {audit.changed:,} of them. With the choice of "
        f"questions too, the 95% interval is {percent_range(audit.confidence_interval)}."
    )


def audit_table(runs: Mapping[str, Report]) -> Iterator[Table]:
    rows = [
        Row(
            [
                *(title, percent(audit.by_rule), f"{audit.checked:,}", f"{audit.changed:,}"),
                percent(audit.accuracy),
                *map(percent_range, (audit.reading_interval, audit.confidence_interval)),
            ]
        )
        for title, run in runs.items()
        if (audit := run.audit)
    ]
    reviewers = ", ".join(sorted({name for run in runs.values() for name in run.reviewers}))
    if rows:
        header = ["Run", "By rule", "Checked", "Changed", "Estimate", "All read", "95% interval"]
        yield Table("After a drawn review" + f" (by {reviewers})" * bool(reviewers), header, rows)


def survival(first: str, second: str, audit: PairAudit) -> Line:
    low, high = audit.confidence_interval
    if audit.difference < 0:
        first, second, low, high = second, first, -high, -low
    verdict = "survives" if audit.survives else "does not survive"
    return Line(
        f"After checking, {first} is {abs(audit.difference) * 100:.1f} points ahead of {second}. "
        f"That {verdict} the uncertainty of the reading and of the questions "
        f"(95% interval {points_range((low, high))})."
    )


def _gap_table(check: Check) -> Table:
    kinds = {
        "only_ours": ("Only we read", check.only_ours, check.only_ours_right, 0),
        "only_theirs": ("Only it read", check.only_theirs, 0, check.only_theirs_right),
        "differ": ("Read differently", check.differ, check.ours_right, check.theirs_right),
    }
    lines: list[Any] = [(*each, round(100 * check.gap[kind], 2)) for kind, each in kinds.items()]
    lines.append(("The gap", *map(sum, [*zip(*lines, strict=True)][1:])))
    rows = [
        Row([name, *(f"{each:,}" for each in counts), f"{round(points, 2) + 0.0:+.2f}"])
        for name, *counts, points in lines
    ]
    rows[-1] = rows[-1]._replace(style="total")
    header = ["Rows that", "n", "Ours right", "Its right", "Points"]
    return Table(f"Our score less that of {check.column}", header, rows)


def check_blocks(report: Report, for_paper: bool) -> Iterator[Block]:
    if not (check := report.check):
        return
    kind = "micro average" if report.tram else "score"
    source = f"{check.column} (filter {check.filter})" if check.filter else check.column
    yield Line(
        f"Checked against {source}: its {kind} is {check.their_accuracy:.1%}, "
        f"and ours {report.accuracy:.1%}."
    )
    yield from guessing(check)
    if not for_paper and (check.differ or check.only_ours or check.only_theirs):
        yield _gap_table(check)


def guessing(check: Check | None, opening: str = "") -> Iterator[Line]:
    if check and check.guessed:
        yield Line(
            f"{opening}{check.column} appears to guess. It has letters for {check.guessed:,} "
            "responses that broke off, and those are right about as often as chance."
        )
