"""Test the difference between each two runs."""

import itertools
import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from string import ascii_lowercase
from typing import NamedTuple

from tram_eval.core.tally import Interval, Marks, by_group
from tram_eval.reports.figures import statistics
from tram_eval.reports.figures.audit import reviewed_difference
from tram_eval.reports.figures.counts import Question, group_of
from tram_eval.reports.figures.results import Pair, Report, are_all_reviewed
from tram_eval.reports.figures.statistics import SIGNIFICANT, Difference
from tram_eval.scoring.outcomes import marks_of
from tram_eval.tram.tasks import task_of

_FEW = 10  # Questions. With fewer of a kind, a mean is too far from normal for the plain t-test.


class _Case(NamedTuple):
    """How one question fared in two runs."""

    group: str | None
    first: Marks
    second: Marks

    @property
    def gap(self) -> float:
        first, second = self.first, self.second
        lead = first.right * second.samples - second.right * first.samples
        return lead / (first.samples * second.samples)

    @property
    def gap_from_unanswered(self) -> float:
        first, second = self.first, self.second
        lead = first.right * second.unanswered - second.right * first.unanswered
        return lead / (first.samples * second.samples)


class Contrast(NamedTuple):
    """A pair's difference in the figure that the runs are ranked by."""

    first: str
    second: str
    difference: float
    interval: Interval
    p_value: float
    micro_difference: float
    from_unanswered: float

    @property
    def is_clear(self) -> bool:
        return self.p_value < SIGNIFICANT

    def turned(self) -> "Contrast":
        low, high = self.interval
        return Contrast(
            first=self.second,
            second=self.first,
            difference=-self.difference,
            interval=(-high, -low),
            p_value=self.p_value,
            micro_difference=-self.micro_difference,
            from_unanswered=-self.from_unanswered,
        )


def _in_headline(pair: Pair, is_tram: bool) -> Difference:
    size = pair.macro_difference
    interval = pair.macro_confidence_interval
    if is_tram and size is not None and interval and pair.macro_p_value:
        return Difference(size, interval, pair.macro_p_value)
    return Difference(pair.difference, pair.confidence_interval, pair.p_value)


def contrasts_of(pairs: Sequence[Pair], reports: Sequence[Report]) -> list[Contrast]:
    contrasts = []
    for pair in pairs:
        if (audit := pair.audit) and are_all_reviewed(reports):
            ranking = Difference(audit.difference, audit.confidence_interval, audit.p_value)
        else:
            ranking = _in_headline(pair, bool(reports[0].tram))
        contrast = Contrast(
            first=pair.first,
            second=pair.second,
            difference=ranking.size,
            interval=ranking.interval,
            p_value=ranking.p_value,
            micro_difference=pair.difference,
            from_unanswered=pair.from_unanswered,
        )
        contrasts.append(contrast)
    return contrasts


def _gaps(cases: Counter[_Case]) -> Counter[float]:
    gaps: Counter[float] = Counter()
    for case, times in cases.items():
        gaps[case.gap] += times
    return gaps


def _is_nearly_all_alike(run: Report) -> bool:
    """Whether it has few right answers, or few wrong ones."""
    return run.questions * min(run.accuracy, 1 - run.accuracy) < _FEW


def _pair(first: Report, second: Report, cases: Counter[_Case]) -> Pair:
    gaps = _gaps(cases)
    wins = sum(times for gap, times in gaps.items() if gap > 0)
    losses = sum(times for gap, times in gaps.items() if gap < 0)
    is_sparse = wins + losses < _FEW or any(map(_is_nearly_all_alike, (first, second)))
    if is_sparse or len(gaps) == 1:
        micro = statistics.padded_difference([gaps])
    else:
        micro = statistics.paired_difference(gaps)
    if gaps.keys() <= {-1, 0, 1}:
        micro = statistics.with_exact_test(micro, wins, losses)

    groups = by_group(cases, lambda case: case.group)
    macro = micro if groups else None
    if len(groups) > 1:
        macro = statistics.padded_difference([_gaps(group) for group in groups.values()])

    audit = None
    if first.audit and second.audit:
        in_headline = macro if macro and first.tram else micro
        audit = reviewed_difference(first.audit, second.audit, in_headline)

    from_unanswered = math.fsum(case.gap_from_unanswered * times for case, times in cases.items())
    return Pair(
        first=first.name,
        second=second.name,
        difference=micro.size,
        confidence_interval=micro.interval,
        p_value=micro.p_value,
        p_value_uncorrected=micro.p_value,
        first_better=wins,
        second_better=losses,
        from_unanswered=from_unanswered / cases.total(),
        macro_difference=macro.size if macro else None,
        macro_confidence_interval=macro.interval if macro else None,
        macro_p_value=macro.p_value if macro else None,
        audit=audit,
    )


def _with_holms_correction(pairs: Sequence[Pair]) -> list[Pair]:
    micro = iter(statistics.holm([pair.p_value for pair in pairs]))
    macro = iter(statistics.holm([pair.macro_p_value for pair in pairs if pair.macro_p_value]))
    reviewed = iter(statistics.holm([pair.audit.p_value for pair in pairs if pair.audit]))
    corrected = []
    for pair in pairs:
        macro_p_value = next(macro) if pair.macro_p_value else None
        if audit := pair.audit:
            p_value = next(reviewed)
            audit = replace(audit, p_value=p_value, survives=p_value < SIGNIFICANT)
        corrected.append(
            replace(pair, p_value=next(micro), macro_p_value=macro_p_value, audit=audit)
        )
    return corrected


def build_pairs(reports: Sequence[Report], questions: Mapping[Question, int]) -> list[Pair]:
    """`questions` counts the shared questions by each run's samples."""
    marked: Counter[tuple[str | None, tuple[Marks, ...]]] = Counter()
    for question, times in questions.items():
        group = group_of(question)
        if group and reports[0].tram:
            group = task_of(group)
        marked[group, tuple(map(marks_of, question))] += times
    pairs = []
    for first, second in itertools.combinations(range(len(reports)), 2):
        cases: Counter[_Case] = Counter()
        for (group, marks), times in marked.items():
            cases[_Case(group, marks[first], marks[second])] += times
        pairs.append(_pair(reports[first], reports[second], cases))
    return _with_holms_correction(pairs)


def regressions(contrasts: Sequence[Contrast], baseline: str, margin: float) -> list[Contrast]:
    """Each run that is surely more than `margin` points behind, as its contrast to the baseline."""
    both_ways = [*contrasts, *(each.turned() for each in contrasts)]
    to_baseline = [each for each in both_ways if each.second == baseline]
    return [each for each in to_baseline if 100 * each.interval[1] < -margin]


def _ties(ranked: Sequence[str], alike: Mapping[str, set[str]]) -> list[set[str]]:
    """Each alike pair that is in no tie yet starts one, which takes in all the runs that it can."""
    ties: list[set[str]] = []
    for first, second in itertools.combinations_with_replacement(ranked, 2):
        stands_alone = first == second and not alike[first]
        if second not in alike[first] and not stands_alone:
            continue
        tie = {first, second}
        if any(tie <= earlier for earlier in ties):
            continue
        for name in ranked:
            if tie <= alike[name]:
                tie.add(name)
        ties.append(tie)
    return ties


def _mark(number: int) -> str:
    """After z come a', b' and so on."""
    rounds, place = divmod(number, len(ascii_lowercase))
    return ascii_lowercase[place] + "'" * rounds


def tie_marks(ranked: Sequence[str], contrasts: Sequence[Contrast]) -> list[str]:
    """Letters for each run, such that two share one just where they cannot be told apart."""
    alike = {name: set(ranked) - {name} for name in ranked}
    for contrast in contrasts:
        if contrast.is_clear:
            alike[contrast.first].remove(contrast.second)
            alike[contrast.second].remove(contrast.first)
    marks = dict.fromkeys(ranked, "")
    for number, tie in enumerate(_ties(ranked, alike)):
        for name in tie:
            marks[name] += _mark(number)
    return list(marks.values())
