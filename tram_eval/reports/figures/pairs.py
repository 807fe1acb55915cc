"""Test the difference between each two runs."""

import itertools
import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from tram_eval.core.tally import Interval, Marks, by_group
from tram_eval.reports.figures import statistics
from tram_eval.reports.figures.results import Pair, Report
from tram_eval.scoring.outcomes import Samples, marks_of
from tram_eval.tram.tasks import task_of

SIGNIFICANT = 0.05
_Joint = Counter[tuple[str | None, Marks, Marks]]  # Questions by group, and by each run's marks.


class Contrast(NamedTuple):
    """A pair's difference in the headline figure."""

    first: str
    second: str
    difference: float
    interval: Interval
    p_value: float
    micro_difference: float
    from_unanswered: float

    @classmethod
    def of(cls, pair: Pair, is_macro: bool) -> "Contrast":
        micro = pair.difference, pair.confidence_interval, pair.p_value
        macro = pair.macro_difference, pair.macro_confidence_interval, pair.macro_p_value
        figures = macro if is_macro else micro
        return cls._make((pair.first, pair.second, *figures, micro[0], pair.from_unanswered))

    @property
    def is_clear(self) -> bool:
        return self.p_value < SIGNIFICANT

    def turned(self) -> "Contrast":
        low, high = self.interval
        return Contrast(
            *(self.second, self.first, -self.difference, (-high, -low), self.p_value),
            *(-self.micro_difference, -self.from_unanswered),
        )


def _gaps(joint: _Joint) -> Counter[float]:
    gaps: Counter[float] = Counter()
    for (_, a, b), times in joint.items():
        gaps[(a.right * b.samples - b.right * a.samples) / (a.samples * b.samples)] += times
    return gaps


def _pair(first: Report, second: Report, joint: _Joint) -> Pair:
    gaps, difference = _gaps(joint), first.accuracy - second.accuracy
    wins, losses = (sum(times for gap, times in gaps.items() if gap * sign > 0) for sign in (1, -1))
    from_unanswered = math.fsum(
        times * (a.right * b.unanswered - b.right * a.unanswered) / (a.samples * b.samples)
        for (_, a, b), times in joint.items()
    )
    residuals = {gap - difference: times for gap, times in gaps.items()}
    interval = statistics.paired_interval(difference, residuals)
    p_value = statistics.mcnemar(wins, losses)
    macro: tuple[float | None, Interval | None, float | None] = None, None, None
    parts = by_group(joint, lambda case: case[0])
    if len(parts) > 1:
        macro = statistics.mean_of_differences(list(map(_gaps, parts.values())))
    elif parts:
        macro = difference, interval, p_value
    return Pair(
        *(first.name, second.name, difference, interval, p_value, p_value, wins, losses),
        from_unanswered / joint.total(),
        *macro,
    )


def build_pairs(
    reports: Sequence[Report], questions: Mapping[tuple[Samples, ...], int]
) -> list[Pair]:
    """`questions` counts the shared questions by each run's samples."""
    marked: Counter[tuple[str | None, tuple[Marks, ...]]] = Counter()
    for question, times in questions.items():
        group = question[0][0].group
        group = task_of(group) if group and reports[0].tram else group
        marked[group, tuple(map(marks_of, question))] += times
    pairs = []
    for a, b in itertools.combinations(range(len(reports)), 2):
        joint: _Joint = Counter()
        for (group, marks), times in marked.items():
            joint[group, marks[a], marks[b]] += times
        pairs.append(_pair(reports[a], reports[b], joint))
    micro = statistics.holm([pair.p_value for pair in pairs])
    macro = statistics.holm([pair.macro_p_value or 1 for pair in pairs])
    return [
        replace(pair, p_value=p_value, macro_p_value=pair.macro_p_value and macro_p_value)
        for pair, p_value, macro_p_value in zip(pairs, micro, macro, strict=True)
    ]


def tie_marks(ranked: Sequence[str], contrasts: Sequence[Contrast]) -> list[str]:
    """Letters for each run, such that two share one just where they cannot be told apart."""
    alike = {name: set(ranked) - {name} for name in ranked}
    for each in contrasts:
        if each.is_clear:
            alike[each.first].remove(each.second)
            alike[each.second].remove(each.first)
    # Each pair that shares no letter yet starts one, which takes in all the runs that it can.
    ties: list[list[str]] = []
    shared: dict[str, set[str]] = {name: set() for name in ranked}
    for first, second in itertools.combinations_with_replacement(ranked, 2):
        is_tied = second in alike[first] or not (first != second or alike[first])
        if is_tied and second not in shared[first]:
            tie = [first, second]
            for name in ranked:
                if alike[name].issuperset(tie):
                    tie.append(name)
            ties.append(tie)
            for name in tie:
                shared[name].update(tie)
    letters = [chr(ord("a") + at % 26) + "'" * (at // 26) for at in range(len(ties))]
    return [
        "".join(letter for letter, tie in zip(letters, ties, strict=True) if name in tie)
        for name in ranked
    ]
