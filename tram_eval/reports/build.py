"""Build the report of one run from its counts."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from typing import Any

from tram_eval.core.answer import UNFINISHED
from tram_eval.core.extractors import EXTRACTORS
from tram_eval.core.tally import Interval, by_group, macro_average, signature, summarise
from tram_eval.reading.account import Account
from tram_eval.reports import statistics
from tram_eval.reports.results import Report, Score, TaskScore, TramScore
from tram_eval.reports.warnings import about_groups, about_score
from tram_eval.scoring import Outcome, Samples, marks_of
from tram_eval.settings import Settings
from tram_eval.tram.tasks import F1_TASKS, TASKS, split_name, task_of

Counts = Mapping[Samples, int]  # Questions, by the outcomes of their samples.


def _rows(counts: Counts) -> Iterator[tuple[Outcome, int]]:
    return ((outcome, times) for samples, times in counts.items() for outcome in samples)


def _count(counts: Counts, key: Callable[[Outcome], Any]) -> Counter[Any]:
    totals: Counter[Any] = Counter()
    for outcome, times in _rows(counts):
        totals[key(outcome)] += times
    return totals


def _shares(counts: Counts, key: Callable[[Outcome], Any]) -> dict[Any, Fraction]:
    """The share of the run that has each value, where every question weighs the same."""
    rows: Counter[tuple[Any, int]] = Counter()
    for samples, times in counts.items():
        for outcome in samples:
            rows[key(outcome), len(samples)] += times
    shares: dict[Any, Fraction] = defaultdict(Fraction)
    questions = sum(counts.values())
    for (value, size), times in rows.items():
        shares[value] += Fraction(times, size * questions)
    return shares


def _split(counts: Counts, key: Callable[[Outcome], str | None]) -> Mapping[str, Counts]:
    return by_group(counts, lambda samples: key(samples[0]))


def _score(counts: Counts, has_strict: bool) -> Score:
    summary = summarise(counts, marks_of)
    sizes = _shares(counts, lambda outcome: outcome.option_count)
    strict_right = _shares(counts, lambda outcome: outcome.strict_is_right).get(True, 0)
    return Score(
        **vars(summary),
        wrong=summary.n - summary.correct - summary.unanswered,
        questions=sum(counts.values()),
        chance=None if 0 in sizes else float(sum(share / size for size, share in sizes.items())),
        strict_accuracy=float(strict_right) if has_strict else None,
    )


def _scores(parts: Mapping[str, Counts], has_strict: bool) -> dict[str, Score]:
    return {name: _score(part, has_strict) for name, part in parts.items()}


def _mean(scores: Mapping[str, Score]) -> tuple[float, Interval]:
    def effective_size(score: Score) -> float:
        if not score.stderr:
            return score.questions
        return min(score.n, score.accuracy * (1 - score.accuracy) / score.stderr**2 + 1)

    if len(scores) == 1:
        [only] = scores.values()
        return only.accuracy, only.confidence_interval
    mean = macro_average(scores.values())
    sized = [(each.accuracy, effective_size(each)) for each in scores.values()]
    return mean, statistics.interval_of_mean(mean, sized)


def _tram(counts: Counts, has_strict: bool) -> TramScore:
    parts = _split(counts, lambda outcome: task_of(outcome.group or ""))
    tasks = {}
    for name in filter(parts.__contains__, TASKS):
        categories = _split(parts[name], lambda row: split_name(row.group or "")[1] or row.subgroup)
        texts = _count(parts[name], lambda outcome: outcome.texts)
        has_f1 = name in F1_TASKS and None not in texts
        macro_f1, weighted_f1 = statistics.f1_scores(texts) if has_f1 else (None, None)
        tasks[name] = TaskScore(
            **vars(_score(parts[name], has_strict)),
            family=TASKS[name].family,
            categories=_scores(categories, has_strict),
            macro_f1=macro_f1,
            weighted_f1=weighted_f1,
        )
    return TramScore(*_mean(tasks), tasks, [name for name in TASKS if name not in tasks])


def build_report(name: str, counts: Counts, account: Account, settings: Settings) -> Report:
    letters: dict[str, dict[str, int]] = {}
    pairs = _count(counts, lambda outcome: (outcome.reference, outcome.answer or "none"))
    for (reference, answer), times in sorted(pairs.items()):
        letters.setdefault(reference, {})[answer] = times
    labels = set(_count(counts, lambda outcome: outcome.labels))
    multiple = _count(counts, lambda outcome: outcome.multiple)[True]
    is_lettered = not (settings.labels or settings.labels_column or multiple)
    has_strict = is_lettered and set(letters) <= set(EXTRACTORS["strict"].letters)
    score = _score(counts, has_strict)

    parts = _split(counts, lambda outcome: outcome.group)
    groups = _scores(parts, has_strict)
    macro, macro_interval = _mean(groups) if groups else (None, None)
    subgroups = {name: _split(part, lambda row: row.subgroup) for name, part in parts.items()}
    reasons = _count(counts, lambda outcome: outcome.reason)
    cut_off = _count(counts, lambda row: row.is_cut_off or row.reason == UNFINISHED.rule)[True]
    with_options = _count(counts, lambda outcome: outcome.option_count > 0)[True]
    return Report(
        **vars(score),
        name=name,
        signature=signature(settings.extractor, score.n, with_options, labels, multiple),
        extractor=settings.extractor,
        unanswered_reasons={reason: times for reason, times in reasons.most_common() if reason},
        cut_off=cut_off,
        skipped=account.skipped,
        no_response=account.no_response,
        groups=groups,
        macro_accuracy=macro,
        macro_confidence_interval=macro_interval,
        subgroups={name: _scores(part, has_strict) for name, part in subgroups.items() if part},
        tram=_tram(counts, has_strict) if groups and all(map(task_of, groups)) else None,
        letters=letters,
        formats=account.formats,
        columns={role: " and ".join(names) for role, names in account.columns.items()},
        warnings=[
            *account.warnings,
            *about_groups(groups),
            *about_score(score, cut_off, settings.extractor, reasons, with_options > 0),
        ],
        show_categories=settings.categories,
    )
