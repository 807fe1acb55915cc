"""Build the report of one run from its counts."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial

from tram_eval.core.extractors import EXTRACTORS
from tram_eval.core.tally import Interval, effective_size, macro_average, signature, summarise
from tram_eval.reading.read_log import CONFLICTING, ReadLog
from tram_eval.reports.figures import statistics
from tram_eval.reports.figures.audit import build_audit, build_check
from tram_eval.reports.figures.cautions import warnings_for
from tram_eval.reports.figures.circular import RotationStats
from tram_eval.reports.figures.counts import (
    Counts,
    count_rows,
    majority_accuracy,
    pass_at_k,
    shares_of,
    split,
    ungrouped_absent,
)
from tram_eval.reports.figures.results import MarkAgreement, Report, Score, TaskScore, TramScore
from tram_eval.scoring.outcomes import Samples, marks_of
from tram_eval.scoring.scored import CORRECTED
from tram_eval.settings import Reading, Writing
from tram_eval.tram.tasks import F1_TASKS, TASKS, split_name, task_of


def _score(counts: Counts, has_strict: bool, rotations: RotationStats) -> Score:
    summary = summarise(counts, marks_of)
    sizes = shares_of(counts, lambda outcome: outcome.option_count)
    strict_right = shares_of(counts, lambda row: row.strict_answer == row.reference).get(True, 0)
    return Score(
        **vars(summary),
        wrong=summary.n - summary.correct - summary.unanswered,
        questions=sum(counts.values()),
        chance=None if 0 in sizes else float(sum(share / size for size, share in sizes.items())),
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


def _tram(counts: Counts, score_of: Callable[[Counts], Score]) -> TramScore:
    parts = _by_task(counts)
    tasks = {}
    for name in filter(parts.__contains__, TASKS):
        categories = split(parts[name], lambda row: split_name(row.group or "")[1] or row.subgroup)
        texts = count_rows(parts[name], lambda outcome: outcome.texts)
        has_f1 = name in F1_TASKS and None not in texts
        macro_f1, weighted_f1 = statistics.f1_scores(texts) if has_f1 else (None, None)
        tasks[name] = TaskScore(
            **vars(score_of(parts[name])),
            family=TASKS[name].family,
            categories=_scores(categories, score_of),
            macro_f1=macro_f1,
            weighted_f1=weighted_f1,
        )
    return TramScore(*_mean(tasks), tasks, [name for name in TASKS if name not in tasks])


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
    labels = set(count_rows(counts, lambda row: row.labels))
    multiple = count_rows(counts, lambda row: row.multiple)[True]
    review = {"corrected": corrected, "reviewer": ",".join(reviewers).replace("|", "/")}
    return signature(
        extractor, with_options.total(), with_options[True], labels, multiple, **review
    )


def _has_strict_score(counts: Counts, reading: Reading) -> bool:
    """Strict reads one letter from A to D, so its score says nothing of other questions."""
    last = EXTRACTORS["strict"].letters[-1]
    fits = count_rows(counts, lambda row: row.reference <= last and not row.multiple)
    return not (reading.labels or reading.labels_column or fits[False])


def _mark_agreement(counts: Counts, log: ReadLog) -> MarkAgreement | None:
    agreeing = count_rows(
        counts, lambda row: None if row.mark is None else row.mark == row.is_right
    )
    marked = agreeing[True] + agreeing[False]
    return MarkAgreement(" and ".join(log.marks), marked, agreeing[True]) if marked else None


def build_report(name: str, counts: Counts, log: ReadLog, writing: Writing) -> Report:
    reading = log.reading
    rotations = RotationStats(counts)
    score_of = partial(_score, has_strict=_has_strict_score(counts, reading), rotations=rotations)
    score = score_of(counts)
    # With a question in no known group, no group's score is known either.
    parts = {} if ungrouped_absent(counts) else split(counts, lambda row: row.group)
    groups = _scores(parts, score_of)
    subgroups = {name: split(part, lambda row: row.subgroup) for name, part in parts.items()}
    macro, macro_interval = _mean(groups) if groups else (None, None)
    tram = _tram(counts, score_of) if groups and all(map(task_of, groups)) else None
    in_headline = list(_by_task(counts).values()) if tram else [counts]
    rules = count_rows(counts, lambda row: row.rule)
    reasons = count_rows(counts, lambda row: None if row.answer else row.rule)
    by_reviewer = count_rows(counts, lambda row: row.reviewed and row.reviewed.reviewer)
    reviewers = {name: by_reviewer[name] for name in sorted(filter(None, by_reviewer))}
    columns = {role: " and ".join(names) for role, names in log.columns.items()}
    checked, passed_over = columns.pop("check", None), log.passed_over.total()
    # Rotations are no tries at one prompt: a model that always says A would pass one of them.
    has_samples = score.questions < score.n and not rotations.is_rotated
    report = Report(
        **vars(score),
        name=name,
        signature=_signature(counts, reading.extractor, rules[CORRECTED], reviewers),
        extractor=reading.extractor,
        unanswered_reasons={reason: times for reason, times in reasons.most_common() if reason},
        cut_off=count_rows(counts, lambda row: row.is_cut_off)[True],
        skipped=passed_over - log.passed_over[CONFLICTING],
        conflicts=log.passed_over[CONFLICTING],
        skipped_share=passed_over / (passed_over + log.records),
        no_response=log.no_response,
        groups=groups,
        macro_accuracy=macro,
        macro_confidence_interval=macro_interval,
        subgroups={name: _scores(part, score_of) for name, part in subgroups.items() if part},
        tram=tram,
        letters=_letters(counts),
        formats=log.formats,
        columns=columns,
        warnings=[],
        show_categories=writing.categories,
        rules=dict(rules.most_common()),
        corrected=rules[CORRECTED],
        strict_answered=count_rows(counts, lambda row: bool(row.strict_answer))[True],
        finished_accuracy=_finished_accuracy(counts),
        majority_accuracy=majority_accuracy(counts) if has_samples else None,
        pass_at_k=pass_at_k(counts) if has_samples else None,
        check=build_check(counts, checked, " and ".join(log.filters)) if checked else None,
        reviewers=reviewers,
        audit=build_audit(in_headline, tram or score, log.draw) if log.draw else None,
        rotations=rotations.figures(),
        missing=reading.missing,
        gaps=log.gaps,
        repeated=log.repeated,
        understood=log.understood(),
        marks=_mark_agreement(counts, log),
        prompt_settings=[each._asdict() for each in log.prompt_settings],
    )
    return replace(report, warnings=list(warnings_for(report, counts, log)))
