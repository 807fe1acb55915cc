"""Line runs up on the questions that they share, and rank them."""

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

from tram_eval.core.inputs import show
from tram_eval.core.problems import Hint, Message
from tram_eval.errors import DataError
from tram_eval.reading.history.identity import Content
from tram_eval.reading.read_log import ReadSummary
from tram_eval.reports.figures.build import build_report
from tram_eval.reports.figures.counts import Question, counts_of_run
from tram_eval.reports.figures.pairs import (
    Contrast,
    build_pairs,
    contrasts_of,
    regressions,
    tie_marks,
)
from tram_eval.reports.figures.results import (
    MANY_SKIPPED,
    Comparison,
    Report,
    Standing,
    ranking_figure,
)
from tram_eval.scoring.digest import ReviewSample
from tram_eval.scoring.option_orders import texts_at
from tram_eval.scoring.outcomes import Outcomes
from tram_eval.settings import Writing

Questions = Counter[Question]
_MOST_QUESTIONS = 0.95
_OF_A_REVIEW = re.compile(r"\|(corrected|reviewer):[^|]*")  # In a signature.


class Paired(NamedTuple):
    questions: Questions
    conflicts: list[Hashable]
    reordered: int
    compared: set[Hashable]


class Pairing(NamedTuple):
    """What a comparison needs of the paired runs."""

    questions: Questions
    conflicts: int
    reordered: int
    left_out: set[Hashable]  # The questions that some run has, and that are not compared.
    warnings: list[Message]


def _with_one_grouping(question: Question) -> Question:
    """Give every run the first grouping that any has, so that the tables line up."""
    first_rows = [samples[0] for samples in question]
    named = next((row for row in first_rows if row.group), first_rows[0])
    regrouped = []
    for samples in question:
        rows = (row._replace(group=named.group, subgroup=named.subgroup) for row in samples)
        regrouped.append(tuple(rows))
    return tuple(regrouped)


def _have_one_key(runs: Sequence[Outcomes], key: Hashable, question: Question) -> bool:
    """The options' texts decide where they can, and else the letters."""
    are_reordered = any(samples[0].reordered for samples in question)
    if not are_reordered and len({samples[0].reference for samples in question}) == 1:
        return True
    right_texts = set()
    letters = set()
    for run in runs:
        row = run.by_question[key][0]
        letters.add(row.reference)
        if order := run.orders.get(key):
            right_texts.add(texts_at(row.choice.reference, order))
    if all(key in run.orders for run in runs):
        return len(right_texts) == 1
    return len(letters) == 1 and len(right_texts) <= 1


def paired(runs: Sequence[Outcomes]) -> Paired:
    found = Questions()
    questions = Questions()
    conflicts = []
    reordered = 0
    shared = [key for key in runs[0].by_question if all(key in run.by_question for run in runs)]
    for key in shared:
        first_order = next((run.orders[key] for run in runs if key in run.orders), None)
        question = tuple(run.in_order(key, first_order) for run in runs)
        if not _have_one_key(runs, key, question):
            conflicts.append(key)
            continue
        reordered += len({samples[0].reference for samples in question}) > 1
        found[question] += 1
    for question, times in found.items():
        questions[_with_one_grouping(question)] += times
    return Paired(questions, conflicts, reordered, set(shared) - set(conflicts))


def _conflict_warnings(
    runs: Mapping[str, Outcomes], found: Paired, skips: bool
) -> Iterator[Message]:
    conflicts = found.conflicts
    if not conflicts:
        return
    first = conflicts[0]
    letters = [f"{run.by_question[first][0].reference} in {title}" for title, run in runs.items()]
    problem = (
        f"{len(conflicts):,} question(s) have conflicting references. The first has the id "
        f"{show(first)}: {', '.join(letters)}."
    )
    if not found.questions:
        raise DataError(problem)
    if not skips and len(conflicts) > MANY_SKIPPED * (len(conflicts) + found.questions.total()):
        raise DataError(f"{problem} Check that the runs number and order their questions alike.")
    if not skips:
        raise DataError(problem, Hint("To leave them out, use {}.", "skip_invalid", True))
    yield Message(problem + " They were left out.")


def _nothing_shared(firsts: Mapping[str, Hashable]) -> DataError:
    if not all(isinstance(key, str) for key in firsts.values()):
        return DataError(
            "The runs share no question. Rows with no id pair only where their texts, options and "
            "references are the same, so give every run the same ids."
        )
    examples = ", ".join(f"{show(key)} in {title}" for title, key in firsts.items())
    return DataError(f"The runs share no question. Their ids look like {examples}.")


def pair_up(runs: Mapping[str, Outcomes], skips_invalid: bool, is_one_file: bool) -> Pairing:
    """The runs come by their titles. Columns of one file need no ids, as they pair by row."""
    ids = {title: run.by_question.keys() for title, run in runs.items()}
    for title, own in ids.items():
        if not is_one_file and not all(isinstance(key, str | Content) for key in own):
            raise DataError(
                f"{title} has rows with no id and no question to pair by.",
                Hint("Name the ids with {}.", "id_column"),
            )
    found = paired(list(runs.values()))
    if not found.compared and not found.conflicts:
        raise _nothing_shared({title: next(iter(own)) for title, own in ids.items()})
    return Pairing(
        questions=found.questions,
        conflicts=len(found.conflicts),
        reordered=found.reordered,
        left_out=set().union(*ids.values()) - found.compared,
        warnings=list(_conflict_warnings(runs, found, skips_invalid)),
    )


class Run(NamedTuple):
    name: str
    title: str
    read: ReadSummary
    draw: ReviewSample | None  # The drawn review that is filled in for it.
    full: Report


def _about_signatures(reports: Mapping[str, Report]) -> Iterator[Message]:
    signatures = {title: report.signature for title, report in reports.items()}
    readings = {_OF_A_REVIEW.sub("", signature) for signature in signatures.values()}
    if len(readings) > 1:
        signed = "; ".join(f"{title} with {signature}" for title, signature in signatures.items())
        yield Message(f"The runs were not read alike, which may make a difference: {signed}.")


def _about_prompts(runs: Sequence[Run]) -> Iterator[Message]:
    known = {run.read.prompt_settings for run in runs if run.read.prompt_settings}
    if len(known) > 1:
        told = [f"{run.title} with {each}" for run in runs for each in run.read.prompt_settings]
        yield Message(f"The runs' prompts differ: {'; '.join(told)}.")


def _about_sizes(runs: Sequence[Run], shared: int) -> Iterator[Message]:
    most = max(run.full.questions for run in runs)
    if shared >= _MOST_QUESTIONS * most:
        return
    smallest = min(runs, key=lambda run: run.full.questions)
    cause = ""
    if smallest.full.questions < most:
        cause = f", as {smallest.title} has only {smallest.full.questions:,}"
    yield Message(f"The runs are compared on {shared:,} of up to {most:,} questions{cause}.")


def _run_warnings(runs: Sequence[Run], reports: Sequence[Report]) -> Iterator[Message]:
    by_title = {run.title: report for run, report in zip(runs, reports, strict=True)}
    for title, report in by_title.items():
        yield from (warning.after(f"{title}: ") for warning in report.warnings)
    yield from _about_signatures(by_title)
    yield from _about_prompts(runs)
    yield from _about_sizes(runs, reports[0].questions)


def _leaderboard(
    runs: Sequence[Run], reports: Sequence[Report], contrasts: Sequence[Contrast]
) -> list[Standing]:
    scores = {report.name: ranking_figure(report, reports).accuracy for report in reports}
    ranked = sorted(runs, key=lambda run: -scores[run.name])
    marks = tie_marks([run.name for run in ranked], contrasts)
    return [
        Standing(
            name=run.name,
            title=run.title,
            marks=own_marks,
            full_accuracy=run.full.headline.accuracy,
            full_questions=run.full.questions,
        )
        for run, own_marks in zip(ranked, marks, strict=True)
    ]


def build_comparison(runs: Sequence[Run], paired: Pairing, writing: Writing) -> Comparison:
    reports = []
    for at, run in enumerate(runs):
        counts = counts_of_run(paired.questions, at)
        reports.append(build_report(run.name, counts, run.read, writing, run.draw))
    pairs = build_pairs(reports, paired.questions)
    contrasts = contrasts_of(pairs, reports)
    margin = worse = None
    if writing.baseline is not None:
        margin = writing.margin or 0.0
        worse = [each.first for each in regressions(contrasts, writing.baseline, margin)]
    n = paired.questions.total()
    return Comparison(
        n=n,
        runs=reports,
        pairs=pairs,
        left_out={run.name: run.full.questions - n for run in runs},
        conflicts=paired.conflicts,
        warnings=[*paired.warnings, *_run_warnings(runs, reports)],
        leaderboard=_leaderboard(runs, reports, contrasts),
        all_questions=n + len(paired.left_out),
        reordered=paired.reordered,
        show_all_pairs=writing.all_pairs,
        baseline=writing.baseline,
        margin=margin,
        regressions=worse,
    )
