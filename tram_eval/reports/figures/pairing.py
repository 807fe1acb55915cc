"""Line runs up on the questions that they share."""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

from tram_eval.core.inputs import show
from tram_eval.core.problems import Cure, Message
from tram_eval.errors import DataError
from tram_eval.reports.figures.results import MANY_SKIPPED
from tram_eval.scoring.outcomes import Outcomes, Samples

Questions = Counter[tuple[Samples, ...]]  # By what each run made of them.


class Paired(NamedTuple):
    questions: Questions
    conflicts: list[Hashable]
    reordered: int
    compared: set[Hashable]


class Pairing(NamedTuple):
    """All that a comparison needs of it, which does not grow with the runs."""

    questions: Questions
    conflicts: int
    reordered: int
    all_questions: int
    warnings: list[Message]


def _with_one_grouping(question: tuple[Samples, ...]) -> tuple[Samples, ...]:
    """Give every run the first grouping that any has, so that the tables line up."""
    named = next((samples[0] for samples in question if samples[0].group), question[0][0])
    return tuple(
        tuple(outcome._replace(group=named.group, subgroup=named.subgroup) for outcome in samples)
        for samples in question
    )


def paired(runs: Sequence[Outcomes]) -> Paired:
    found, questions = Questions(), Questions()
    conflicts, reordered = [], 0
    shared = [key for key in runs[0].by_question if all(key in run.by_question for run in runs)]
    for key in shared:
        question = tuple(run.by_question[key] for run in runs)
        if len({samples[0].reference for samples in question}) > 1:
            texts = {run.right_texts.get(key) for run in runs}
            if len(texts) > 1 or None in texts:
                conflicts.append(key)
                continue
            reordered += 1
        found[question] += 1
    for question, times in found.items():
        questions[_with_one_grouping(question)] += times
    return Paired(questions, conflicts, reordered, set(shared) - set(conflicts))


def _about_conflicts(runs: Mapping[str, Outcomes], found: Paired, skips: bool) -> Iterator[Message]:
    if not (conflicts := found.conflicts):
        return
    letters = (
        f"{run.by_question[conflicts[0]][0].reference} in {title}" for title, run in runs.items()
    )
    problem = (
        f"{len(conflicts):,} question(s) have conflicting references. The first has the id "
        f"{show(conflicts[0])}: {', '.join(letters)}."
    )
    if not found.questions:
        raise DataError(problem)
    if not skips:
        are_few = len(conflicts) <= MANY_SKIPPED * (len(conflicts) + found.questions.total())
        if not are_few:
            raise DataError(
                f"{problem} Check that the runs number and order their questions alike."
            )
        raise DataError(problem, Cure("To leave them out, use {}.", "skip_invalid", True))
    yield Message(problem + " They were left out.")


def pair_up(runs: Mapping[str, Outcomes], skips_invalid: bool) -> tuple[Pairing, set[Hashable]]:
    """The runs come by their titles. It also gives the ids of the questions that are compared."""
    ids = {title: run.by_question.keys() for title, run in runs.items()}
    for title, own in ids.items():
        if not all(isinstance(key, str) for key in own):
            raise DataError(
                f"{title} has rows with no id to pair by.", Cure("Name one with {}.", "id_column")
            )
    questions, conflicts, reordered, compared = found = paired(list(runs.values()))
    if not compared and not conflicts:
        examples = (f"{show(next(iter(own)))} in {title}" for title, own in ids.items())
        raise DataError(f"The runs share no question. Their ids look like {', '.join(examples)}.")
    warnings = list(_about_conflicts(runs, found, skips_invalid))
    size = len(set().union(*ids.values()))
    return Pairing(questions, len(conflicts), reordered, size, warnings), compared
