"""Build the report of one run from its counts."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial

from tram_eval.core.extractors import EXTRACTORS
from tram_eval.core.tally import Interval, effective_size, macro_average, signature, summarise
from tram_eval.reading.read_log import ReadSummary
from tram_eval.reports.figures import statistics
from tram_eval.reports.figures.audit import build_audit
from tram_eval.reports.figures.cautions import warnings_for
from tram_eval.reports.figures.circular import RotationStats
from tram_eval.reports.figures.counts import (
    Counts,
    chance_of,
    count_rows,
    count_where,
    pass_at_k,
    shares_of,
    split,
    ungrouped_absent,
)
from tram_eval.reports.figures.harness_check import build_check
from tram_eval.reports.figures.results import MarkAgreement, Report, Score, TaskScore, TramScore
from tram_eval.reports.figures.votes import majority_accuracy
from tram_eval.scoring.digest import ReviewSample
from tram_eval.scoring.outcomes import Outcome, Samples, marks_of
from tram_eval.scoring.scored import CORRECTED
from tram_eval.settings import Reading, Writing
from tram_eval.tram.tasks import F1_TASKS, TASKS, split_name, task_of


def _score(counts: Counts, has_strict: bool, rotations: RotationStats) -> Score:
    summary = summarise(counts, marks_of)
    strict_right = shares_of(counts, lambda row: row.strict_answer == row.reference)[True]
    return Score(
        **vars(summary),
        wrong=summary.n - summary.correct - summary.unanswered,
        questions=sum(counts.values()),
        chance=chance_of(shares_of(counts, lambda row: row.option_count)),
        strict_accuracy=float(strict_right) if has_strict else None,
        circular_accuracy=rotations.accuracy(counts),
        consistency=rotations.consistency(counts),
    )


def _scores(parts: Mapping[str, Counts], score_of: Callable[[Counts], Score]) -> dict[str, Score]:
    return {name: score_of(part) for name, part in parts.items()}


def _mean(scores: Mapping[str, Score]) -> tuple[float, Interval]:
    def size(score: Score) -> float:
        if not score.stderr:
            return score.questions
        return min(score.n, effective_size(score.accuracy, score.stderr, score.questions))

    if len(scores) == 1:
        [only] = scores.values()
        return only.accuracy, only.confidence_interval
    mean = macro_average(scores.values())
    sized = [(each.accuracy, size(each)) for each in scores.values()]
    return mean, statistics.interval_of_mean(mean, sized)


def _by_task(counts: Counts) -> Mapping[str, Counts]:
    return split(counts, lambda outcome: task_of(outcome.group or ""))


def _category_of(row: Outcome) -> str | None:
    _, in_the_name = split_name(row.group or "")
    return in_the_name or row.subgroup


def _task(name: str, counts: Counts, score_of: Callable[[Counts], Score]) -> TaskScore:
    texts = count_rows(counts, lambda row: row.texts)
    macro_f1 = weighted_f1 = None
    if name in F1_TASKS and None not in texts:
        macro_f1, weighted_f1 = statistics.f1_scores(texts)
    return TaskScore(
        **vars(score_of(counts)),
        family=TASKS[name].family,
        categories=_scores(split(counts, _category_of), score_of),
        macro_f1=macro_f1,
        weighted_f1=weighted_f1,
    )


def _tram(counts: Counts, score_of: Callable[[Counts], Score]) -> TramScore:
    parts = _by_task(counts)
    tasks = {name: _task(name, parts[name], score_of) for name in TASKS if name in parts}
    accuracy, interval = _mean(tasks)
    missing = [name for name in TASKS if name not in tasks]
    return TramScore(accuracy, interval, tasks, missing)


def _finished_accuracy(counts: Counts) -> float | None:
    finished: Counter[Samples] = Counter()
    for samples, times in counts.items():
        if kept := tuple(row for row in samples if not row.is_cut_off):
            finished[kept] += times
    return summarise(finished, marks_of).accuracy if finished else None


def _letters(counts: Counts) -> dict[str, dict[str, int]]:
    letters: dict[str, dict[str, int]] = {}
    pairs = count_rows(counts, lambda outcome: (outcome.reference, outcome.answer or "none"))
    for (reference, answer), times in sorted(pairs.items()):
        letters.setdefault(reference, {})[answer] = times
    return letters


def _signature(counts: Counts, extractor: str, corrected: int, reviewers: Iterable[str]) -> str:
    with_options = count_rows(counts, lambda row: row.option_count > 0)
    return signature(
        extractor,
        n=with_options.total(),
        with_options=with_options[True],
        labels=set(count_rows(counts, lambda row: row.labels)),
        multiple=count_where(counts, lambda row: row.multiple),
        corrected=corrected,
        reviewer=",".join(reviewers).replace("|", "/"),
    )


def _has_strict_score(counts: Counts, reading: Reading) -> bool:
    """Strict reads one letter from A to D, so its score says nothing of other questions."""
    if reading.labels or reading.labels_column:
        return False
    last = EXTRACTORS["strict"].letters[-1]
    return not count_where(counts, lambda row: row.reference > last or row.multiple)


def _mark_agreement(counts: Counts, column: str) -> MarkAgreement | None:
    marked = count_where(counts, lambda row: row.mark is not None)
    agreeing = count_where(counts, lambda row: row.mark == row.is_right)
    return MarkAgreement(column, marked, agreeing) if marked else None


def _subgroups(
    groups: Mapping[str, Counts], score_of: Callable[[Counts], Score]
) -> dict[str, dict[str, Score]]:
    subgroups = {}
    for name, group in groups.items():
        if parts := split(group, lambda row: row.subgroup):
            subgroups[name] = _scores(parts, score_of)
    return subgroups


def _unanswered_reasons(counts: Counts) -> dict[str, int]:
    reasons = count_rows(counts, lambda row: None if row.answer else row.rule)
    return {reason: times for reason, times in reasons.most_common() if reason}


def _reviewers(counts: Counts) -> dict[str, int]:
    rows = count_rows(counts, lambda row: row.reviewed.reviewer if row.reviewed else None)
    return {name: rows[name] for name in sorted(filter(None, rows))}


def build_report(
    name: str, counts: Counts, read: ReadSummary, writing: Writing, draw: ReviewSample | None = None
) -> Report:
    """`draw` is the drawn review that is filled in for this run."""
    reading = read.reading
    rotations = RotationStats(counts)
    score_of = partial(_score, has_strict=_has_strict_score(counts, reading), rotations=rotations)
    score = score_of(counts)
    # Rotations are no tries at one prompt: a model that always says A would pass one of them.
    has_samples = score.questions < score.n and not rotations.is_rotated

    # With a question in no known group, no group's score is known either.
    parts = {} if ungrouped_absent(counts) else split(counts, lambda row: row.group)
    groups = _scores(parts, score_of)
    macro, macro_interval = _mean(groups) if groups else (None, None)
    is_tram = bool(groups) and all(map(task_of, groups))
    tram = _tram(counts, score_of) if is_tram else None

    audit = None
    if draw:
        in_headline = list(_by_task(counts).values()) if tram else [counts]
        audit = build_audit(in_headline, tram or score, draw)

    rules = count_rows(counts, lambda row: row.rule)
    reviewers = _reviewers(counts)
    columns = dict(read.columns)
    checked_column = columns.pop("check", None)
    passed_over = read.skipped + read.conflicts
    report = Report(
        **vars(score),
        name=name,
        signature=_signature(counts, reading.extractor, rules[CORRECTED], reviewers),
        extractor=reading.extractor,
        unanswered_reasons=_unanswered_reasons(counts),
        cut_off=count_where(counts, lambda row: row.is_cut_off),
        skipped=read.skipped,
        conflicts=read.conflicts,
        skipped_share=passed_over / (passed_over + read.records),
        no_response=read.no_response,
        groups=groups,
        macro_accuracy=macro,
        macro_confidence_interval=macro_interval,
        subgroups=_subgroups(parts, score_of),
        tram=tram,
        letters=_letters(counts),
        formats=list(read.formats),
        columns=columns,
        warnings=[],
        show_categories=writing.categories,
        rules=dict(rules.most_common()),
        corrected=rules[CORRECTED],
        strict_answered=count_where(counts, lambda row: row.strict_answer),
        finished_accuracy=_finished_accuracy(counts),
        majority_accuracy=majority_accuracy(counts) if has_samples else None,
        pass_at_k=pass_at_k(counts) if has_samples else None,
        check=build_check(counts, checked_column, read.filters) if checked_column else None,
        reviewers=reviewers,
        audit=audit,
        rotations=rotations.figures(),
        missing=reading.missing,
        gaps=list(read.gaps),
        repeated=read.repeated,
        understood=read.understood,
        marks=_mark_agreement(counts, read.marks),
        prompt_settings=[each._asdict() for each in read.prompt_settings],
    )
    warnings = warnings_for(report, counts, read, has_a_draw=bool(draw))
    return replace(report, warnings=list(warnings))
