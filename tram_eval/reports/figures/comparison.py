"""Rank runs on the questions that they share."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tram_eval.core.problems import Message
from tram_eval.reading.account import Account
from tram_eval.reports.figures.audit import with_audits
from tram_eval.reports.figures.build import build_report
from tram_eval.reports.figures.pairing import Pairing
from tram_eval.reports.figures.pairs import Contrast, build_pairs, tie_marks
from tram_eval.reports.figures.results import Comparison, Pair, Report, Standing
from tram_eval.scoring.outcomes import Samples
from tram_eval.settings import Settings

_FEW_DISAGREEMENTS = 10
_MOST_QUESTIONS = 0.95


class Run(NamedTuple):
    name: str
    title: str
    account: Account
    full: Report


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
    sizes, shared = {run.title: run.full.questions for run in runs}, reports[0].questions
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
        Standing(run.name, run.title, own, run.full.headline.accuracy, run.full.questions)
        for run, own in zip(ranked, marks, strict=True)
    ]


def build_comparison(runs: Sequence[Run], paired: Pairing, settings: Settings) -> Comparison:
    reports = []
    for at, run in enumerate(runs):
        counts: Counter[Samples] = Counter()
        for question, times in paired.questions.items():
            counts[question[at]] += times
        reports.append(build_report(run.name, counts, run.account, settings))
    pairs = with_audits(build_pairs(reports, paired.questions), reports)
    n = paired.questions.total()
    return Comparison(
        n=n,
        runs=reports,
        pairs=pairs,
        left_out={run.name: run.full.questions - n for run in runs},
        conflicts=paired.conflicts,
        warnings=[*paired.warnings, *_about_runs(runs, reports, pairs)],
        leaderboard=_leaderboard(runs, reports, pairs),
        all_questions=paired.all_questions,
        reordered=paired.reordered,
        show_all_pairs=settings.all_pairs,
    )
