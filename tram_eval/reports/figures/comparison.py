"""Line runs up on the questions that they share, and rank them."""

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

from tram_eval.core.inputs import show
from tram_eval.core.problems import Cure, Message
from tram_eval.errors import DataError
from tram_eval.reading.account import Account
from tram_eval.reports.figures.audit import with_audits
from tram_eval.reports.figures.build import build_report
from tram_eval.reports.figures.pairs import Contrast, build_pairs, tie_marks
from tram_eval.reports.figures.results import MANY_SKIPPED, Comparison, Pair, Report, Standing
from tram_eval.scoring.outcomes import Samples
from tram_eval.settings import Settings

_FEW_DISAGREEMENTS = 10
_MOST_QUESTIONS = 0.95


class Run(NamedTuple):
    name: str
    title: str
    questions: Mapping[Hashable, Samples]
    right_texts: Mapping[Hashable, int | None]
    account: Account
    full: Report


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
                f"{run.title} has rows with no id to pair by.",
                Cure("Name one with {}.", "id_column"),
            )
    shared = [key for key in runs[0].questions if all(key in run.questions for run in runs)]
    if not shared:
        examples = (f"{show(next(iter(run.questions)))} in {run.title}" for run in runs)
        raise DataError(f"The runs share no question. Their ids look like {', '.join(examples)}.")
    return shared


class _Paired(NamedTuple):
    questions: Counter[tuple[Samples, ...]]
    conflicts: list[Hashable]
    reordered: int
    compared: set[Hashable]


def _paired(runs: Sequence[Run]) -> _Paired:
    found: Counter[tuple[Samples, ...]] = Counter()
    conflicts, reordered = [], 0
    for key in (shared := _shared_ids(runs)):
        question = tuple(run.questions[key] for run in runs)
        if len({samples[0].reference for samples in question}) > 1:
            texts = {run.right_texts.get(key) for run in runs}
            if len(texts) > 1 or None in texts:
                conflicts.append(key)
                continue
            reordered += 1
        found[question] += 1
    questions: Counter[tuple[Samples, ...]] = Counter()
    for question, times in found.items():
        questions[_with_one_grouping(question)] += times
    return _Paired(questions, conflicts, reordered, set(shared) - set(conflicts))


def _about_conflicts(runs: Sequence[Run], paired: _Paired, settings: Settings) -> Iterator[Message]:
    if not (conflicts := paired.conflicts):
        return
    letters = (f"{run.questions[conflicts[0]][0].reference} in {run.title}" for run in runs)
    problem = (
        f"{len(conflicts):,} question(s) have conflicting references. The first has the id "
        f"{show(conflicts[0])}: {', '.join(letters)}."
    )
    if not paired.questions:
        raise DataError(problem)
    if not settings.skip_invalid:
        are_few = len(conflicts) <= MANY_SKIPPED * (len(conflicts) + paired.questions.total())
        if not are_few:
            raise DataError(
                f"{problem} Check that the runs number and order their questions alike."
            )
        raise DataError(problem, Cure("To leave them out, use {}.", "skip_invalid", True))
    yield Message(problem + " They were left out.")


def _about_runs(
    runs: Sequence[Run], reports: Sequence[Report], pairs: Sequence[Pair]
) -> Iterator[Message]:
    titled = [(run.title, report) for run, report in zip(runs, reports, strict=True)]
    for title, report in titled:
        yield from (warning.after(f"{title}: ") for warning in report.warnings)
    if (
        len({re.sub(r"\|(corrected|reviewer):[^|]*", "", report.signature) for report in reports})
        > 1
    ):
        signed = "; ".join(f"{title} with {report.signature}" for title, report in titled)
        yield Message(f"The runs were not read alike, which may make a difference: {signed}.")
    asked = {run.title: tuple(run.account.prompt_settings) for run in runs}
    if len(set(filter(None, asked.values()))) > 1:
        told = "; ".join(f"{title} with {each}" for title, own in asked.items() for each in own)
        yield Message(f"The runs' prompts differ: {told}.")
    sizes, shared = {run.title: len(run.questions) for run in runs}, reports[0].questions
    if shared < _MOST_QUESTIONS * (most := max(sizes.values())):
        least = min(sizes, key=sizes.__getitem__)
        cause = f", as {least} has only {sizes[least]:,}" if sizes[least] < most else ""
        yield Message(f"The runs are compared on {shared:,} of up to {most:,} questions{cause}.")
    if any(0 < pair.first_better + pair.second_better < _FEW_DISAGREEMENTS for pair in pairs):
        is_mean = reports[0].tram and len(reports[0].tram.tasks) > 1
        verdict = "their test is rough" if is_mean else "only the p-value is exact"
        yield Message(f"Two runs differ on so few questions that {verdict}.")


def _leaderboard(
    runs: Sequence[Run], reports: Sequence[Report], pairs: Sequence[Pair]
) -> list[Standing]:
    scores = {report.name: report.headline.accuracy for report in reports}
    ranked = sorted(runs, key=lambda run: -scores[run.name])
    is_tram = bool(reports[0].tram)
    marks = tie_marks([run.name for run in ranked], [Contrast.of(each, is_tram) for each in pairs])
    return [
        Standing(run.name, run.title, own, run.full.headline.accuracy, len(run.questions))
        for run, own in zip(ranked, marks, strict=True)
    ]


def build_comparison(runs: Sequence[Run], settings: Settings) -> tuple[Comparison, set[Hashable]]:
    """With the ids of the questions that it is on."""
    paired = _paired(runs)
    warnings = list(_about_conflicts(runs, paired, settings))
    reports = []
    for at, run in enumerate(runs):
        counts: Counter[Samples] = Counter()
        for question, times in paired.questions.items():
            counts[question[at]] += times
        reports.append(build_report(run.name, counts, run.account, settings))
    pairs = with_audits(build_pairs(reports, paired.questions), reports)
    n = paired.questions.total()
    comparison = Comparison(
        n=n,
        runs=reports,
        pairs=pairs,
        left_out={run.name: len(run.questions) - n for run in runs},
        conflicts=len(paired.conflicts),
        warnings=[*warnings, *_about_runs(runs, reports, pairs)],
        leaderboard=_leaderboard(runs, reports, pairs),
        all_questions=len(set().union(*(run.questions for run in runs))),
        reordered=paired.reordered,
        show_all_pairs=settings.all_pairs,
    )
    return comparison, paired.compared
