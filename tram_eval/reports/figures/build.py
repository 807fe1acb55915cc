"""Build the report of one run from its counts, with the warnings that its reader needs."""

import math
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence

from tram_eval.core.extractors import EXTRACTORS
from tram_eval.core.problems import Hint, Message
from tram_eval.core.result import doubt_warnings, unanswered_warning
from tram_eval.core.tally import Interval, macro_average, signature, summarise
from tram_eval.reading.read_log import CONFLICTING, PromptSetting, ReadLog
from tram_eval.reports.figures import statistics
from tram_eval.reports.figures.audit import build_audit, build_check
from tram_eval.reports.figures.circular import RotationStats
from tram_eval.reports.figures.counts import (
    Counts,
    count_rows,
    majority_accuracy,
    pass_at_k,
    shares_of,
    split,
)
from tram_eval.reports.figures.results import Audit, Check, Report, Score, TaskScore, TramScore
from tram_eval.scoring.outcomes import Outcome, Samples, marks_of
from tram_eval.scoring.scored import CORRECTED, letters_differ
from tram_eval.settings import Settings
from tram_eval.tram.tasks import F1_TASKS, TASKS, split_name, task_of

# The shares of rows that earn a warning.
_MANY_UNANSWERED = 0.1
_MANY_CUT_OFF = 0.05
_MANY_DISPUTED = 0.02
_TOO_MANY_TO_READ = 300
Hints = Sequence[Hint] | None  # None once a drawn review has settled the reading.


def to_review(rows: int) -> list[Hint]:
    """`rows` is how many a full review would hold."""
    sample = f"That makes {rows:,} rows. To read a sample and estimate the rest, add {{}}."
    drawn = [Hint(sample, "review_size", 200)] * (rows > _TOO_MANY_TO_READ)
    return [Hint("To write them out, use {}.", "review"), *drawn]


def score_warnings(
    score: Score,
    cut_off: int,
    extractor: str,
    reasons: Mapping[str, int],
    has_options: bool,
    hints: Hints,
) -> Iterator[Message]:
    if hints and score.unanswered > _MANY_UNANSWERED * score.n:
        yield Message(unanswered_warning(score, extractor, reasons, has_options), *hints)
    yield from (Message(each, *hints) for each in doubt_warnings(score) if hints)
    if cut_off > _MANY_CUT_OFF * score.n:
        yield Message(
            f"{cut_off:,} of {score.n:,} responses were cut off. Allow the model more tokens."
        )


def check_warnings(check: Check | None, n: int, hints: Hints) -> Iterator[Message]:
    if hints and check and check.differ > _MANY_DISPUTED * n:
        yield Message(
            f"{check.differ:,} of {n:,} responses ({check.differ / n:.1%}) get another letter than "
            f"in {check.column!r}. Ours is the right answer on {check.ours_right:,} of them, and "
            f"theirs on {check.theirs_right:,}.",
            *hints,
        )
    if hints and check and check.only_theirs > _MANY_DISPUTED * n:
        yield Message(
            f"{check.only_theirs:,} of {n:,} responses are unanswered, but have a letter in "
            f"{check.column!r}.",
            *hints,
        )


def letter_warnings(letters: Mapping[str, Mapping[str, int]], questions: int) -> Iterator[Message]:
    """Compare the commonest chosen letter with the commonest right one, on the answered rows."""
    chosen: Counter[str] = Counter()
    right: Counter[str] = Counter()
    for reference, answers in letters.items():
        answered = {letter: times for letter, times in answers.items() if letter != "none"}
        chosen.update(answered)
        right[reference] += sum(answered.values())
    if not (n := chosen.total()):
        return
    [(favourite, times)] = chosen.most_common(1)
    share, usual = times / n, max(right.values()) / n
    by_chance = 3 * math.sqrt(usual * (1 - usual) / min(n, questions))
    if share - usual >= max(0.1, usual / 2, by_chance):
        yield Message(
            f"The chosen letters are lopsided: {favourite} is chosen in {share:.0%} of the "
            f"answered rows, and is right in {right[favourite] / n:.0%}. The model may favour a "
            "position, or copy the prompt's example."
        )


def setting_warnings(prompt_settings: Sequence[PromptSetting]) -> Iterator[Message]:
    if prompt_settings[1:]:
        yield Message(
            f"The rows mix prompts of different settings: {'; '.join(map(str, prompt_settings))}."
        )


def group_warnings(groups: Collection[str]) -> Iterator[Message]:
    others = [name for name in groups if not task_of(name)]
    if 0 < len(others) < len(groups) / 2:
        yield Message(f"There is no TRAM table, as the group {others[0]!r} is none of its tasks.")
    first_spelling: dict[str, str] = {}
    for name in groups:
        plain = unicodedata.normalize("NFKC", name).casefold().strip(" .")
        if (twin := first_spelling.setdefault(plain, name)) != name:
            yield Message(f"The groups {twin!r} and {name!r} look alike, but are counted apart.")


def _score(counts: Counts, has_strict: bool, stats: RotationStats) -> Score:
    summary = summarise(counts, marks_of)
    sizes = shares_of(counts, lambda outcome: outcome.option_count)
    strict_right = shares_of(counts, lambda row: row.strict_answer == row.reference).get(True, 0)
    return Score(
        **vars(summary),
        wrong=summary.n - summary.correct - summary.unanswered,
        questions=sum(counts.values()),
        chance=None if 0 in sizes else float(sum(share / size for size, share in sizes.items())),
        strict_accuracy=float(strict_right) if has_strict else None,
        circular_accuracy=stats.accuracy(counts),
        consistency=stats.consistency(counts),
    )


def _scores(
    parts: Mapping[str, Counts], has_strict: bool, stats: RotationStats
) -> dict[str, Score]:
    return {name: _score(part, has_strict, stats) for name, part in parts.items()}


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


def _by_task(counts: Counts) -> Mapping[str, Counts]:
    return split(counts, lambda outcome: task_of(outcome.group or ""))


def _tram(counts: Counts, has_strict: bool, stats: RotationStats) -> TramScore:
    parts = _by_task(counts)
    tasks = {}
    for name in filter(parts.__contains__, TASKS):
        categories = split(parts[name], lambda row: split_name(row.group or "")[1] or row.subgroup)
        texts = count_rows(parts[name], lambda outcome: outcome.texts)
        has_f1 = name in F1_TASKS and None not in texts
        macro_f1, weighted_f1 = statistics.f1_scores(texts) if has_f1 else (None, None)
        tasks[name] = TaskScore(
            **vars(_score(parts[name], has_strict, stats)),
            family=TASKS[name].family,
            categories=_scores(categories, has_strict, stats),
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


def _audit(counts: Counts, score: Score, tram: TramScore | None, draw: int | None) -> Audit | None:
    if draw is None:
        return None
    parts = list(_by_task(counts).values()) if tram else [counts]
    return build_audit(parts, tram or score, draw)


def _needs_reading(row: Outcome) -> bool:
    return bool(row.doubt or not row.answer or letters_differ(row.answer, row.other_answer))


def build_report(name: str, counts: Counts, log: ReadLog, settings: Settings) -> Report:
    letters: dict[str, dict[str, int]] = {}
    pairs = count_rows(counts, lambda outcome: (outcome.reference, outcome.answer or "none"))
    for (reference, answer), times in sorted(pairs.items()):
        letters.setdefault(reference, {})[answer] = times
    labels = set(count_rows(counts, lambda outcome: outcome.labels))
    multiple = count_rows(counts, lambda outcome: outcome.multiple)[True]
    is_lettered = not (settings.labels or settings.labels_column or multiple)
    has_strict = is_lettered and set(letters) <= set(EXTRACTORS["strict"].letters)
    stats = RotationStats(counts)
    score = _score(counts, has_strict, stats)

    parts = split(counts, lambda outcome: outcome.group)
    groups = _scores(parts, has_strict, stats)
    macro, macro_interval = _mean(groups) if groups else (None, None)
    subgroups = {name: split(part, lambda row: row.subgroup) for name, part in parts.items()}
    rules = count_rows(counts, lambda row: row.rule)
    reasons = count_rows(counts, lambda row: None if row.answer else row.rule)
    cut_off = count_rows(counts, lambda row: row.is_cut_off)[True]
    columns = {role: " and ".join(names) for role, names in log.columns.items()}
    filters = " and ".join(log.filters)
    check = build_check(counts, columns.pop("check"), filters) if "check" in columns else None
    prompt_settings = list(log.prompt_settings)
    passed_over = log.passed_over.total()
    has_samples = score.questions < score.n
    with_options = count_rows(counts, lambda outcome: outcome.option_count > 0)[True]
    tram = _tram(counts, has_strict, stats) if groups and all(map(task_of, groups)) else None
    audit = _audit(counts, score, tram, log.draw)
    hints = None if audit else to_review(count_rows(counts, _needs_reading)[True])
    by_reviewer = count_rows(counts, lambda row: row.reviewed and row.reviewed.reviewer)
    reviewers = {name: by_reviewer[name] for name in sorted(filter(None, by_reviewer))}
    reviewed = {"corrected": rules[CORRECTED], "reviewer": ",".join(reviewers).replace("|", "/")}
    return Report(
        **vars(score),
        name=name,
        signature=signature(
            settings.extractor, score.n, with_options, labels, multiple, **reviewed
        ),
        extractor=settings.extractor,
        unanswered_reasons={reason: times for reason, times in reasons.most_common() if reason},
        cut_off=cut_off,
        skipped=passed_over - log.passed_over[CONFLICTING],
        conflicts=log.passed_over[CONFLICTING],
        skipped_share=passed_over / (passed_over + log.records),
        no_response=log.no_response,
        groups=groups,
        macro_accuracy=macro,
        macro_confidence_interval=macro_interval,
        subgroups={
            name: _scores(part, has_strict, stats) for name, part in subgroups.items() if part
        },
        tram=tram,
        letters=letters,
        formats=log.formats,
        columns=columns,
        warnings=[
            *log.warnings,
            *group_warnings(groups),
            *setting_warnings(prompt_settings),
            *score_warnings(score, cut_off, settings.extractor, reasons, with_options > 0, hints),
            *check_warnings(check, score.n, hints),
            *letter_warnings(letters, score.questions),
        ],
        show_categories=settings.categories,
        rules=dict(rules.most_common()),
        corrected=rules[CORRECTED],
        strict_answered=count_rows(counts, lambda row: bool(row.strict_answer))[True],
        finished_accuracy=_finished_accuracy(counts),
        majority_accuracy=majority_accuracy(counts) if has_samples else None,
        pass_at_k=pass_at_k(counts) if has_samples else None,
        check=check,
        reviewers=reviewers,
        audit=audit,
        rotations=stats.figures(),
        missing=settings.missing,
        gaps=log.gaps,
        prompt_settings=[each._asdict() for each in prompt_settings],
    )
