"""Pair runs by id, and test the differences between them."""

import itertools
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import NamedTuple

from tram_eval.core.inputs import show
from tram_eval.core.problems import Cure, Message
from tram_eval.errors import DataError
from tram_eval.reading.account import Account
from tram_eval.reports import statistics
from tram_eval.reports.build import build_report
from tram_eval.reports.results import Comparison, Pair, Report
from tram_eval.scoring import Samples, marks_of
from tram_eval.settings import Settings

_FEW_DISAGREEMENTS = 10


class Run(NamedTuple):
    name: str
    questions: dict[Hashable, Samples]
    account: Account


def _pair(first: Report, second: Report, joint: Counter[tuple[Samples, Samples]]) -> Pair:
    n = joint.total()
    residuals: Counter[float] = Counter()
    wins = losses = 0
    from_unanswered = 0.0
    for (a, b), times in joint.items():
        (_, right_a, blank_a, *_), (_, right_b, blank_b, *_) = marks_of(a), marks_of(b)
        residual = right_a / len(a) - first.accuracy
        residuals[residual - (right_b / len(b) - second.accuracy)] += times
        lead = right_a * len(b) - right_b * len(a)
        wins, losses = wins + times * (lead > 0), losses + times * (lead < 0)
        from_unanswered += times * (right_a * blank_b - right_b * blank_a) / (len(a) * len(b))
    difference, p_value = first.accuracy - second.accuracy, statistics.mcnemar(wins, losses)
    return Pair(
        first=first.name,
        second=second.name,
        difference=difference,
        confidence_interval=statistics.paired_interval(difference, residuals),
        p_value=p_value,
        p_value_uncorrected=p_value,
        first_better=wins,
        second_better=losses,
        from_unanswered=from_unanswered / n,
    )


def _with_one_grouping(question: tuple[Samples, ...]) -> tuple[Samples, ...]:
    """Give every run the first grouping that any has, so that the tables line up."""
    named = next((samples[0] for samples in question if samples[0].group), question[0][0])
    return tuple(
        tuple(outcome._replace(group=named.group, subgroup=named.subgroup) for outcome in samples)
        for samples in question
    )


def _shared_ids(runs: Sequence[Run]) -> list[Hashable]:
    for run in runs:
        if not all(isinstance(key, str) for key in run.questions):
            raise DataError(
                f"{run.name} has rows with no id to pair by.",
                Cure("Name one with {}.", "id_column"),
            )
    shared = [key for key in runs[0].questions if all(key in run.questions for run in runs)]
    if not shared:
        examples = (f"{show(next(iter(run.questions)))} in {run.name}" for run in runs)
        raise DataError(f"The runs share no question. Their ids look like {', '.join(examples)}.")
    return shared


def build_comparison(runs: Sequence[Run], settings: Settings) -> Comparison:
    questions: Counter[tuple[Samples, ...]] = Counter()
    conflicts, warnings = [], []
    for key in _shared_ids(runs):
        question = tuple(run.questions[key] for run in runs)
        if len({outcome.reference for samples in question for outcome in samples}) == 1:
            questions[question] += 1
        else:
            conflicts.append(key)
    if conflicts:
        letters = (f"{run.questions[conflicts[0]][0].reference} in {run.name}" for run in runs)
        problem = (
            f"{len(conflicts):,} question(s) have conflicting references. The first has the id "
            f"{show(conflicts[0])}: {', '.join(letters)}."
        )
        if not questions:
            raise DataError(problem)
        if not settings.skip_invalid:
            raise DataError(problem, Cure("To leave them out, use {}.", "skip_invalid", True))
        warnings.append(Message(problem + " They were left out."))

    aligned = [(_with_one_grouping(question), times) for question, times in questions.items()]
    reports = []
    for at, run in enumerate(runs):
        counts: Counter[Samples] = Counter()
        for question, times in aligned:
            counts[question[at]] += times
        reports.append(build_report(run.name, counts, run.account, settings))
        warnings += [warning.after(f"{run.name}: ") for warning in reports[-1].warnings]
    if len({report.signature for report in reports}) > 1:
        signed = "; ".join(f"{report.name} with {report.signature}" for report in reports)
        warnings.append(
            Message(f"The runs were not read alike, which may make a difference: {signed}.")
        )
    pairs = []
    for a, b in itertools.combinations(range(len(runs)), 2):
        joint: Counter[tuple[Samples, Samples]] = Counter()
        for question, times in aligned:
            joint[question[a], question[b]] += times
        pairs.append(_pair(reports[a], reports[b], joint))
    corrected = statistics.holm([pair.p_value for pair in pairs])
    if any(0 < pair.first_better + pair.second_better < _FEW_DISAGREEMENTS for pair in pairs):
        warnings.append(
            Message("Two runs differ on so few questions that only the p-value is exact.")
        )
    n = questions.total()
    return Comparison(
        n=n,
        runs=reports,
        pairs=[replace(pair, p_value=p) for pair, p in zip(pairs, corrected, strict=True)],
        left_out={run.name: len(run.questions) - n for run in runs},
        conflicts=len(conflicts),
        warnings=warnings,
    )
