"""Lay one run's report out as lines and tables."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from tram_eval.core.answer import BROKE_OFF
from tram_eval.core.result import more_tokens_advice
from tram_eval.core.tally import Interval
from tram_eval.reading.read_log import PromptSetting
from tram_eval.reports.figures.results import (
    MANY_SKIPPED,
    Audit,
    Check,
    PairAudit,
    Report,
    Score,
    TramScore,
)
from tram_eval.reports.layout import table_columns
from tram_eval.reports.layout.blocks import Block, Line, Row, Table
from tram_eval.reports.layout.table_columns import (
    Mean,
    has_strict,
    percent,
    percent_range,
    points_range,
    shown,
)
from tram_eval.tram.tasks import PAPER_AVERAGES, TASKS


def by_whom(report: Report) -> str:
    named = ", ".join(f"{count:,} by {name}" for name, count in report.reviewers.items())
    return f" ({named})" if named else ""


def by_reviewers(runs: Mapping[str, Report]) -> str:
    names = sorted({name for run in runs.values() for name in run.reviewers})
    return f" by {', '.join(names)}" if names else ""


def agreement(audit: Audit | None) -> str | None:
    if not audit or audit.reviewer_agreement is None:
        return None
    rows = (
        "them"
        if audit.checked_twice == audit.checked
        else f"the {audit.checked_twice:,} that both read"
    )
    kappa = "undefined" if audit.reviewer_kappa is None else f"{audit.reviewer_kappa:.2f}"
    share = percent(audit.reviewer_agreement)
    return f"two reviewers agreed on {share} of {rows} (Cohen's kappa {kappa})"


def _review(report: Report, audit: Audit) -> str:
    """Where an estimate comes from, as the end of a sentence."""
    if len(report.reviewers) == 1 and sum(report.reviewers.values()) >= audit.checked:
        who = by_reviewers({report.name: report})
    else:
        who = by_whom(report) or ("" if audit.checked_twice else " by one reviewer")
    agreed = f"; the {each}" if (each := agreement(audit)) else ""
    rows = f"{audit.checked:,} of the {report.n:,} responses"
    return f", estimated from a review of {rows}{who}{agreed}."


def headline(report: Report) -> Iterator[Line]:
    """The one figure to publish, and what a reader must know of it."""
    audit = report.audit
    figure = audit or report.headline
    name = "Accuracy"
    if report.tram:
        name = f"TRAM mean over {len(report.tram.tasks)} of {len(TASKS)} tasks"
    text = f"{name}: {_with_interval(figure.accuracy, figure.confidence_interval)}"
    if report.skipped_share > MANY_SKIPPED:
        text += f", with {report.skipped_share:.1%} of the records skipped"
    text += left_out([report])
    if not audit:
        yield Line(text, "headline")
        return
    yield Line(text + _review(report, audit), "headline")
    low, high = audit.reading_interval
    rest = f", and reading every row would give {low * 100:.1f} to {high:.1%}" if low < high else ""
    yield Line(
        f"Read by rule, it is {audit.by_rule:.1%}. "
        f"The review changed {audit.changed:,} row(s){rest}."
    )


def audit_table(runs: Mapping[str, Report]) -> Iterator[Table]:
    audits = [(title, run.audit) for title, run in runs.items() if run.audit]
    if audits:
        title = f"After a drawn review{by_reviewers(runs)}"
        yield table_columns.table_of(title, table_columns.AUDITS, audits)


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
    checked = f"{check.column} (filter {check.filter})" if check.filter else check.column
    ours = (report.audit if report.audit and not report.tram else report).accuracy
    yield Line(
        f"Checked against {checked}: its {kind} is {check.their_accuracy:.1%}, and ours {ours:.1%}."
    )
    yield from guessing(check)
    # The table would add up to a score with only the drawn rows corrected.
    if round(sum(check.gap.values()), 12) and not for_paper and not report.audit:
        yield _gap_table(check)


def guessing(check: Check | None, opening: str = "") -> Iterator[Line]:
    if check and check.guessed:
        yield Line(
            f"{opening}{check.column} appears to guess. It has letters for {check.guessed:,} "
            "responses that stop before an answer, and those are right about as often as chance."
        )


class GroupRow(NamedTuple):
    name: str
    style: str
    score: Score | Mean | None  # None for the name of a section.


def _with_interval(value: float, interval: Interval) -> str:
    return f"{value:.1%} (95% interval {percent_range(interval)})"


def missing_tasks(tram: TramScore) -> Iterator[Line]:
    if tram.missing_tasks:
        titles = ", ".join(TASKS[name].title for name in tram.missing_tasks)
        yield Line(f"This is part of TRAM. The mean leaves out: {titles}.")


def papers_averages(report: Report) -> Iterator[Line]:
    if report.tram and not report.tram.missing_tasks:
        averages = " and ".join(f"{value:.1%} for {who}" for who, value in PAPER_AVERAGES.items())
        yield Line(
            f"TRAM's paper has averages of {averages}. These are second-hand, from a review of it, "
            "and come from other prompts."
        )


def prompts_of(report: Report) -> str:
    return "; ".join(str(PromptSetting(**each)) for each in report.prompt_settings)


def group_rows(report: Report, with_estimate: bool = True) -> Iterator[GroupRow]:
    """A review's estimate takes the place of the averages, which hold only its corrections."""

    def nested(scores: Mapping[str, Score]) -> Iterator[GroupRow]:
        for name in sorted(scores) if report.show_categories else ():
            yield GroupRow(name, "nested", scores[name])

    if tram := report.tram:
        family = None
        for name, task in tram.tasks.items():
            if family != task.family:
                family = task.family
                yield GroupRow(family, "section", None)
            yield GroupRow(TASKS[name].title, "", task)
            yield from nested(task.categories)
    else:
        for name in sorted(report.groups):
            yield GroupRow(name, "", report.groups[name])
            yield from nested(report.subgroups.get(name, {}))

    if with_estimate and (audit := report.audit):
        mean = Mean(audit.accuracy, audit.confidence_interval)
        if tram:
            yield GroupRow("Mean over tasks, estimated", "total", mean)
        else:
            whole = replace(
                report, accuracy=mean.accuracy, confidence_interval=mean.confidence_interval
            )
            yield GroupRow("All, estimated", "total", whole)
        return
    if tram:
        mean = Mean(tram.accuracy, tram.confidence_interval)
        yield GroupRow("Mean over tasks (macro)", "total", mean)
    elif report.macro_accuracy is not None and report.macro_confidence_interval:
        mean = Mean(report.macro_accuracy, report.macro_confidence_interval)
        yield GroupRow("Macro average (groups)", "total", mean)
    unit = "questions" if report.questions < report.n else "rows"
    yield GroupRow(f"Micro average ({unit})", "total", report)


def has_table(report: Report) -> bool:
    return bool(
        report.tram or len(report.groups) > 1 or (report.show_categories and report.subgroups)
    )


def _group_table(report: Report, for_paper: bool) -> Table:
    chosen = [each for each in shown(table_columns.BY_GROUP, report) if each.title or not for_paper]
    chosen += [table_columns.UNANSWERED] if for_paper else []
    rows = [
        Row([name, *(column.cell(score) for column in chosen if score)], style)
        for name, style, score in group_rows(report)
    ]
    title, first = ("TRAM", "Task") if report.tram else ("By group", "Group")
    if not has_table(report):
        title, first, rows = "Accuracy", "Run", [Row([report.name, *rows[-1].cells[1:]])]
    if audit := report.audit:
        what = "the total is estimated" if has_table(report) else "estimated"
        title += f" ({what} from a review of {audit.checked:,} responses)"
    return Table(title, [first, *(column.title for column in chosen)], rows)


def f1_table(runs: Mapping[str, Report]) -> Iterator[Table]:
    names, rows = ["Task", "Run"][: len(runs)], []
    for title, run in runs.items():
        for name, task in (run.tram.tasks if run.tram else {}).items():
            if task.macro_f1 is not None:
                figures = percent(task.macro_f1), percent(task.weighted_f1)
                rows.append(Row([*(TASKS[name].title, title)[: len(names)], *figures]))
    if rows:
        header = [*names, "Macro F1", "Weighted F1"]
        yield Table("F1 over the options' texts", header, rows, len(names))


def source(report: Report) -> str:
    named = "; ".join(f"{role} = {name}" for role, name in report.columns.items())
    return f"Columns ({', '.join(report.formats)}): {named}"


def understanding(report: Report, opening: str = "") -> Iterator[Line]:
    yield Line(opening + report.understood)
    if marks := report.marks:
        yield Line(
            f"{opening}We agree with the file's own marks, in {marks.column!r}, on "
            f"{marks.agreeing:,} of {marks.marked:,} rows."
        )


def _doubts(report: Report) -> Iterator[Line]:
    if report.doubtful and report.audit:
        yield Line(f"Doubtful: {report.doubtful:,}.")
    elif report.doubtful:
        allowed = percent_range(report.accuracy_range)
        kind = "a micro average" if report.tram else "an accuracy"
        yield Line(f"Doubtful: {report.doubtful:,}, which allow {kind} of {allowed}.")
    elif report.extractor == "robust":
        yield Line("Doubtful: none.")
    if BROKE_OFF.rule in report.unanswered_reasons:
        advice = more_tokens_advice(report.unanswered_reasons)
        if not any(advice in warning for warning in report.warnings):
            yield Line(advice)
    if report.cut_off and report.audit:
        yield Line(f"Cut off: {report.cut_off:,}.")
    elif report.cut_off:
        finished = percent(report.finished_accuracy)
        yield Line(f"Cut off: {report.cut_off:,}. Accuracy on the finished rows: {finished}.")


def _samples(report: Report) -> Iterator[Line]:
    if report.pass_at_k:
        most = len(report.pass_at_k)
        passing = ", ".join(
            f"pass@{k} {value:.1%}"
            for k, value in report.pass_at_k.items()
            if int(k) in (5, 10, 100, most) or int(k).bit_count() == 1
        )
        vote = percent(report.majority_accuracy)
        yield Line(f"Over samples: mean {report.accuracy:.1%}, majority vote {vote}, {passing}.")


def _rotations_table(report: Report) -> Iterator[Table]:
    if not (rotated := report.rotations):
        return
    figures = {
        "Right in all": (report.questions, report.circular_accuracy, rotated.circular_chance),
        "Same text in all": (report.questions, report.consistency, rotated.consistency_chance),
    }
    for letter, each in rotated.positions.items():
        figures[f"Right where it is {letter}"] = each.n, each.accuracy, each.chance
    rows = [Row([name, f"{n:,}", *map(percent, shares)]) for name, (n, *shares) in figures.items()]
    yield Table("Over the rotations", ["Figure", "n", "Share", "Chance"], rows)


def left_out(runs: Sequence[Report]) -> str:
    """What a headline must say of questions that have no response, and are not in the score."""
    if absent := max(run.no_response if run.missing == "skip" else 0 for run in runs):
        return f", with {'up to ' if runs[1:] else ''}{absent:,} missing question(s) left out"
    return ", with missing questions left out" if any(run.gaps for run in runs) else ""


def report_blocks(report: Report, for_paper: bool) -> Iterator[Block]:
    yield Line(report.name, "title")
    yield from headline(report)
    if report.tram and not report.audit:
        yield Line(f"Micro average: {_with_interval(report.accuracy, report.confidence_interval)}")
    if report.tram:
        yield from missing_tasks(report.tram)
    yield from map(Line, report.gaps)
    yield from () if for_paper else understanding(report)
    reasons = ", ".join(f"{reason} {n:,}" for reason, n in report.unanswered_reasons.items())
    shared = f" to {report.questions:,} questions" if report.questions < report.n else ""
    yield Line(
        f"{report.n:,} response{'' if report.n == 1 else 's'}{shared}: "
        f"{report.correct:,} right, {report.wrong:,} wrong, "
        f"{report.unanswered:,} unanswered" + (f" ({reasons})" if reasons else "")
    )
    yield from _samples(report)
    yield from _doubts(report)
    strict = report.strict_accuracy if has_strict(report) else None
    shares = {"Strict score": strict, "Chance": report.chance}
    counts = {"Corrected": report.corrected, "Records skipped": report.skipped}
    counts["Rows left out as retries or copies"] = report.repeated
    counts["Skipped for conflicting references"] = report.conflicts
    counts["Questions with no row"] = report.no_response
    counts["Reviewed" + by_whom(report)] = 0 if report.audit else sum(report.reviewers.values())
    facts = [f"{name}: {value:.1%}" for name, value in shares.items() if value is not None]
    if facts := facts + [f"{name}: {count:,}" for name, count in counts.items() if count]:
        yield Line(". ".join(facts) + ".")
    yield from _rotations_table(report)
    yield from check_blocks(report, for_paper)
    if has_table(report) or for_paper:
        yield _group_table(report, for_paper)
    yield from papers_averages(report)
    yield from f1_table({report.name: report})
    if prompts := prompts_of(report):
        yield Line(f"Prompts: {prompts}", "note")
    yield Line(source(report), "note")
    yield Line(f"Signature: {report.signature}", "note")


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
