"""How often each test that we print finds a difference where there is none.

It also counts how often each interval misses the truth. Both should stay near 5%.
"""

import argparse
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from tram_eval.core.tally import Interval
from tram_eval.reading.read_log import ReadLog
from tram_eval.reports.figures.build import build_report
from tram_eval.reports.figures.counts import Question, counts_of_run
from tram_eval.reports.figures.pairs import build_pairs, contrasts_of, regressions, tie_marks
from tram_eval.reports.figures.positions import position_p_value
from tram_eval.reports.figures.results import Report
from tram_eval.reports.figures.statistics import SIGNIFICANT
from tram_eval.scoring.outcomes import Outcome, RotatedRow, Samples
from tram_eval.settings import Host, Reading, Writing

_LETTERS = "ABCD"


class Model(NamedTuple):
    """All models of a design have the same chance of being right on a question."""

    samples: Sequence[int] = (1,)  # A question gets one of these numbers.
    repeats_itself: bool = False
    is_rotated: bool = False


class Design(NamedTuple):
    models: Sequence[Model]
    groups: Sequence[tuple[int, float]] = ((200, 0.6),)  # Each one's size and true accuracy.


_ONCE = Model()
_SAMPLED = Model([4])
_STUBBORN = Model([4], repeats_itself=True)
_ROTATED = Model([4], is_rotated=True)
_UNEVEN_GROUPS = ((8, 0.5), (30, 0.9), (60, 0.3), (150, 0.7))
DESIGNS = {
    "One sample": Design([_ONCE, _ONCE]),
    "One sample, 20 questions": Design([_ONCE, _ONCE], [(20, 0.6)]),
    "One sample, nearly all right": Design([_ONCE, _ONCE], [(200, 0.98)]),
    "Four samples": Design([_SAMPLED, _SAMPLED]),
    "Four samples, and one run repeats itself": Design([_STUBBORN, _SAMPLED], [(200, 0.8)]),
    "The same, 20 questions": Design([_STUBBORN, _SAMPLED], [(20, 0.8)]),
    "The same, 90% right": Design([_STUBBORN, _SAMPLED], [(120, 0.9)]),
    "The same, nearly all right": Design([_STUBBORN, _SAMPLED], [(100, 0.98)]),
    "One sample against 16": Design([_ONCE, Model([16])], [(100, 0.85)]),
    "Sixteen samples, 10 questions": Design([Model([16])] * 2, [(10, 0.6)]),
    "Unequal numbers of samples": Design([Model([1, 2, 8]), Model([1, 3])]),
    "Rotations": Design([_ROTATED, _ROTATED._replace(repeats_itself=True)], [(200, 0.8)]),
    "Rotations against one order": Design([_ROTATED, _ONCE], [(200, 0.8)]),
    "Groups": Design([_ONCE, _ONCE], _UNEVEN_GROUPS),
    "Groups and samples": Design([_STUBBORN, _SAMPLED], _UNEVEN_GROUPS),
    "Four runs": Design([_ONCE, _SAMPLED, _STUBBORN, _ROTATED], [(200, 0.8)]),
}


def _outcome(group: str, key: int, chosen: int, turn: int | None) -> Outcome:
    """`key` and `chosen` count the options in their first order."""
    rotated = None
    if turn is not None:
        rotated = RotatedRow(turn, len(_LETTERS), _LETTERS[key], _LETTERS[chosen])
    return Outcome(
        group=group,
        subgroup=None,
        reference=_LETTERS[key - (turn or 0)],
        answer=_LETTERS[chosen - (turn or 0)],
        rule="statement",
        doubt=None,
        is_cut_off=False,
        option_count=len(_LETTERS),
        strict_answer=None,
        other_answer=None,
        texts=None,
        labels=None,
        multiple=False,
        reviewed=None,
        rotated=rotated,
        first_answer=None,
        mark=None,
    )


def _samples(model: Model, group: str, key: int, ease: float, draw: random.Random) -> Samples:
    def choose() -> int:
        return key if draw.random() < ease else (key + draw.randint(1, 3)) % len(_LETTERS)

    count = draw.choice(model.samples)
    chosen = [choose()] * count if model.repeats_itself else [choose() for _ in range(count)]
    turns = range(count) if model.is_rotated else [None] * count
    return tuple(_outcome(group, key, *each) for each in zip(chosen, turns, strict=True))


def _questions(design: Design, draw: random.Random) -> Counter[Question]:
    questions: Counter[Question] = Counter()
    for number, (size, accuracy) in enumerate(design.groups):
        for _ in range(size):
            ease = draw.betavariate(4 * accuracy, 4 * (1 - accuracy))
            key = draw.randrange(len(_LETTERS))
            group = f"group {number}"
            questions[tuple(_samples(it, group, key, ease, draw) for it in design.models)] += 1
    return questions


def _misses(interval: Interval | None, truth: float) -> bool:
    return interval is not None and not interval[0] <= truth <= interval[1]


def _errors_of_one_run(design: Design, report: Report) -> Iterator[tuple[str, bool]]:
    sizes, accuracies = zip(*design.groups, strict=True)
    micro = sum(size * accuracy for size, accuracy in design.groups) / sum(sizes)
    yield "Accuracy", _misses(report.confidence_interval, micro)
    if len(sizes) > 1:
        yield "Macro average", _misses(report.macro_confidence_interval, fmean(accuracies))


def _errors(design: Design, draw: random.Random) -> Iterator[tuple[str, bool]]:
    """Each printed figure, and whether it was wrong in one simulation."""
    questions = _questions(design, draw)
    reports = []
    for at in range(len(design.models)):
        counts = counts_of_run(questions, at)
        log = ReadLog(Reading(), Host(), records=questions.total(), clauses={"simulations": None})
        report = build_report(f"run {at}", counts, log.summary(), Writing())
        reports.append(report)
        yield from _errors_of_one_run(design, report)
        yield "Positions", (position_p_value(counts) or 1) < SIGNIFICANT
    pairs = build_pairs(reports, questions)
    contrasts = contrasts_of(pairs, reports)
    names = [report.name for report in reports]
    for pair in pairs:
        yield "Difference, p", pair.p_value_uncorrected < SIGNIFICANT
        yield "Difference, interval", _misses(pair.confidence_interval, 0)
        is_clear = pair.p_value_uncorrected < SIGNIFICANT
        yield "Disagreement", is_clear != _misses(pair.confidence_interval, 0)
        if len(design.groups) > 1:
            yield "Macro difference, p", (pair.macro_p_value or 1) < SIGNIFICANT
            yield "Macro difference, interval", _misses(pair.macro_confidence_interval, 0)
    yield "Ties", set(tie_marks(names, contrasts)) != {"a"}
    for baseline in names:
        worse = regressions(contrasts, baseline, margin=0)
        yield "Gate", bool(worse)


def error_rates(design: Design, times: int) -> dict[str, float]:
    draw = random.Random(0)
    errors: dict[str, list[bool]] = {}
    for _ in range(times):
        for figure, is_wrong in _errors(design, draw):
            errors.setdefault(figure, []).append(is_wrong)
    return {figure: fmean(each) for figure, each in errors.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--times", type=int, default=1000)
    times = parser.parse_args().times
    for name, design in DESIGNS.items():
        rates = error_rates(design, times)
        print(f"{name}: " + "; ".join(f"{it} {rate:.1%}" for it, rate in rates.items()), flush=True)


if __name__ == "__main__":
    main()
