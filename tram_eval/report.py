"""The typed report of one run, which every renderer and the page show."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass
from typing import Any

import tram_accuracy as metric
from tram_eval import statistics
from tram_eval.reading.runs import Account
from tram_eval.scoring import Outcome, count_right
from tram_eval.settings import Settings
from tram_eval.statistics import Interval
from tram_eval.tram.tasks import F1_TASKS, TASKS, split_name, task_of

FORMAT_VERSION = 1
NO_GROUP = "(none)"
# The shares of rows that earn a warning.
_MANY_UNANSWERED = 0.1
_MANY_CUT_OFF = 0.05
Counts = Mapping[tuple[Outcome, ...], int]  # Questions, by the outcomes of their samples.


class Shown:
    """A result that prints as text, shows as tables in a notebook and converts to JSON."""

    def to_dict(self) -> dict[str, Any]:
        """What `--format json` prints."""
        return {"format_version": FORMAT_VERSION} | _listed(asdict(self))  # type: ignore[call-overload]

    def _blocks(self) -> Any:
        from tram_eval.layout import lay_out

        return lay_out(self)

    def __repr__(self) -> str:
        from tram_eval.render import to_text

        return to_text(self._blocks())

    def _repr_html_(self) -> str:
        from tram_eval.render import STYLE, to_html

        return f"<style>{STYLE}</style>{to_html(self._blocks(), getattr(self, 'warnings', ()))}"


def _listed(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _listed(each) for key, each in value.items()}
    return list(map(_listed, value)) if isinstance(value, list | tuple) else value


@dataclass(frozen=True)
class Score:
    accuracy: float
    n: int
    correct: int
    wrong: int
    unanswered: int
    stderr: float | None
    confidence_interval: Interval
    questions: int
    chance: float | None
    strict_accuracy: float | None


@dataclass(frozen=True)
class TaskScore(Score):
    family: str
    categories: dict[str, Score]
    macro_f1: float | None
    weighted_f1: float | None


@dataclass(frozen=True)
class TramScore:
    """TRAM's own table. `accuracy` is the mean over the tasks that the run has."""

    accuracy: float
    confidence_interval: Interval
    tasks: dict[str, TaskScore]
    missing_tasks: list[str]


@dataclass(frozen=True, repr=False)
class Report(Shown, Score):
    name: str
    signature: str
    extractor: str
    unanswered_reasons: dict[str, int]
    cut_off: int
    skipped: int
    no_response: int
    groups: dict[str, Score]
    macro_accuracy: float | None
    macro_confidence_interval: Interval | None
    subgroups: dict[str, dict[str, Score]]
    tram: TramScore | None
    letters: dict[str, dict[str, int]]  # For each right letter, how often each was chosen.
    formats: list[str]
    columns: dict[str, str]
    warnings: list[str]
    show_categories: bool


def _rows(counts: Counts) -> Iterator[tuple[Outcome, int]]:
    return ((outcome, times) for samples, times in counts.items() for outcome in samples)


def _count(counts: Counts, key: Callable[[Outcome], Any]) -> Counter[Any]:
    totals: Counter[Any] = Counter()
    for outcome, times in _rows(counts):
        totals[key(outcome)] += times
    return totals


def _split(counts: Counts, key: Callable[[Outcome], str | None]) -> dict[str, Counts]:
    """Part the questions by name. There are no parts where no question has a name."""
    parts: dict[str | None, Counter[tuple[Outcome, ...]]] = {}
    for samples, times in counts.items():
        parts.setdefault(key(samples[0]), Counter())[samples] += times
    if None in parts and len(parts) > 1:
        parts.setdefault(NO_GROUP, Counter()).update(parts[None])
    return {name: part for name, part in parts.items() if name is not None}


def _score(counts: Counts, has_strict: bool) -> Score:
    questions: Counter[tuple[int, int]] = Counter()
    for samples, times in counts.items():
        questions[len(samples), count_right(samples)] += times
    verdicts = _count(counts, lambda outcome: outcome.answer and outcome.is_right)
    sizes, n = _count(counts, lambda outcome: outcome.option_count), verdicts.total()
    strict_right = _count(counts, lambda outcome: outcome.strict_is_right)[True]
    stderr, interval = statistics.clustered(questions)
    return Score(
        accuracy=verdicts[True] / n,
        n=n,
        correct=verdicts[True],
        wrong=verdicts[False],
        unanswered=verdicts[None],
        stderr=stderr,
        confidence_interval=interval,
        questions=questions.total(),
        chance=None if 0 in sizes else sum(times / size for size, times in sizes.items()) / n,
        strict_accuracy=strict_right / n if has_strict else None,
    )


def _scores(parts: dict[str, Counts], has_strict: bool) -> dict[str, Score]:
    return {name: _score(part, has_strict) for name, part in parts.items()}


def _mean(scores: Mapping[str, Score]) -> tuple[float, Interval]:
    def effective_size(score: Score) -> float:
        if not score.stderr:
            return score.questions
        return min(score.n, score.accuracy * (1 - score.accuracy) / score.stderr**2 + 1)

    if len(scores) == 1:
        [only] = scores.values()
        return only.accuracy, only.confidence_interval
    return statistics.mean_of([(each.accuracy, effective_size(each)) for each in scores.values()])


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


def _warnings(score: Score, cut_off: int, extractor: str) -> Iterator[str]:
    if score.unanswered > _MANY_UNANSWERED * score.n and extractor != "robust":
        yield metric._unanswered_warning(score.unanswered, score.n, extractor)
    elif score.unanswered > _MANY_UNANSWERED * score.n:
        yield (
            f"{score.unanswered:,} of {score.n:,} responses ({score.unanswered / score.n:.1%}) are "
            "unanswered, and count as wrong. Read some of them before you publish the score."
            + (" Without the options, no answer in words can be read." if not score.chance else "")
        )
    if cut_off > _MANY_CUT_OFF * score.n:
        yield f"{cut_off:,} of {score.n:,} responses were cut off. Allow the model more tokens."


def _near_twins(groups: Iterable[str]) -> Iterator[str]:
    first_spelling: dict[str, str] = {}
    for name in groups:
        plain = unicodedata.normalize("NFKC", name).casefold().strip(" .")
        if (twin := first_spelling.setdefault(plain, name)) != name:
            yield f"The groups {twin!r} and {name!r} look alike, but are counted apart."


def build_report(name: str, counts: Counts, account: Account, settings: Settings) -> Report:
    letters: dict[str, dict[str, int]] = {}
    pairs = _count(counts, lambda outcome: (outcome.reference, outcome.answer or "none"))
    for (reference, answer), times in sorted(pairs.items()):
        letters.setdefault(reference, {})[answer] = times
    has_strict = set(letters) <= set(metric._EXTRACTORS["strict"].letters)
    score = _score(counts, has_strict)

    parts = _split(counts, lambda outcome: outcome.group)
    groups = _scores(parts, has_strict)
    macro, macro_interval = _mean(groups) if groups else (None, None)
    subgroups = {name: _split(part, lambda row: row.subgroup) for name, part in parts.items()}
    reasons = _count(counts, lambda outcome: outcome.reason)
    cut_off = _count(counts, lambda row: row.is_cut_off or row.reason == metric._UNFINISHED.rule)[
        True
    ]
    with_options = _count(counts, lambda outcome: outcome.option_count > 0)[True]
    return Report(
        **vars(score),
        name=name,
        signature=metric._signature(settings.extractor, score.n, with_options),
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
            *_near_twins(groups),
            *_warnings(score, cut_off, settings.extractor),
        ],
        show_categories=settings.categories,
    )
