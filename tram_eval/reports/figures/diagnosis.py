"""Why scores are what they are: lost points, favoured positions, changes and doubtful keys."""

from collections import Counter
from collections.abc import Mapping
from itertools import pairwise
from operator import attrgetter
from typing import Any, NamedTuple

from tram_eval.core.answer import BROKE_OFF
from tram_eval.core.problems import Message
from tram_eval.core.tally import by_group
from tram_eval.reports.figures.circular import RotationStats
from tram_eval.reports.figures.counts import (
    Counts,
    Question,
    count_rows,
    counts_of_run,
    group_of,
    shares_of,
)
from tram_eval.reports.figures.positions import LOPSIDED, accuracy_by_position, position_p_value
from tram_eval.reports.figures.results import Change, Diagnosis, LetterUse, Moves, RunDiagnosis
from tram_eval.reports.figures.votes import Vote, vote_of
from tram_eval.scoring.option_orders import ABSENT
from tram_eval.scoring.outcomes import Outcome

FEWEST_RUNS = 3  # To speak against a key.
_NEARLY_ALL = 0.8
_LOSSES = ("wrong", "cut_off", "broke_off", "unanswered")


class Suspicion(NamedTuple):
    letter: str
    runs: int  # Those that chose it.


class _Step(NamedTuple):
    """How a question fared in one run, and in the next."""

    group: str | None
    before: Vote
    after: Vote


def suspicion(question: Question) -> Suspicion | None:
    """Another letter than the key, that all runs, or nearly all of many, chose with no doubt."""
    references = {samples[0].choice.reference for samples in question}
    if len(question) < FEWEST_RUNS or len(references) > 1:
        return None
    against = [vote for vote in map(vote_of, question) if vote.is_sure and not vote.is_right]
    for letter, runs in Counter(vote.letter for vote in against).items():
        if letter and ABSENT not in letter and runs >= _NEARLY_ALL * len(question):
            return Suspicion(letter, runs)
    return None


def _loss(row: Outcome) -> str | None:
    if row.answer:
        return None if row.is_right else "wrong"
    if row.is_cut_off:
        return "cut_off"
    return "broke_off" if row.rule == BROKE_OFF.rule else "unanswered"


def _letter_uses(counts: Counts) -> dict[str, LetterUse]:
    by_reference = accuracy_by_position(counts)
    chosen = count_rows(counts, lambda row: row.answer)
    uses = {}
    for letter in sorted(by_reference.keys() | chosen.keys() - {None}):
        if position := by_reference.get(letter):
            uses[letter] = LetterUse(position.n, position.accuracy, chosen[letter])
        else:
            uses[letter] = LetterUse(0, None, chosen[letter])
    return uses


def _run(name: str, title: str, counts: Counts) -> RunDiagnosis:
    lost = count_rows(counts, _loss)
    shares = shares_of(counts, _loss)
    by_first = shares_of(counts, lambda row: (row.first_answer or row.answer) == row.reference)
    return RunDiagnosis(
        name=name,
        title=title,
        accuracy=float(shares[None]),
        lost={kind: lost[kind] for kind in _LOSSES},
        lost_shares={kind: float(shares[kind]) for kind in _LOSSES},
        positions=_letter_uses(counts),
        position_p_value=position_p_value(counts),
        first_commitment_accuracy=float(by_first[True]),
        is_rotated=RotationStats(counts).is_rotated,
    )


def _moves(steps: Mapping[_Step, int]) -> Moves:
    fixed = broken = newly_answered = newly_unanswered = net_where_answered = 0
    for (_, before, after), times in steps.items():
        gain = after.is_right - before.is_right
        if gain > 0:
            fixed += times
        elif gain < 0:
            broken += times
        if before.is_answered and after.is_answered:
            net_where_answered += gain * times
        elif after.is_answered:
            newly_answered += times
        elif before.is_answered:
            newly_unanswered += times
    return Moves(fixed, broken, newly_answered, newly_unanswered, net_where_answered)


def _change(first: str, second: str, at: int, questions: Mapping[Question, int]) -> Change:
    """`at` is the place of the first run."""
    steps: Counter[_Step] = Counter()
    for question, times in questions.items():
        step = _Step(group_of(question), vote_of(question[at]), vote_of(question[at + 1]))
        steps[step] += times
    parts = by_group(steps, attrgetter("group"))
    groups = {name: _moves(parts[name]) for name in sorted(parts)}
    return Change(**vars(_moves(steps)), first=first, second=second, groups=groups)


def build_diagnosis(
    titles: Mapping[str, str],
    questions: Mapping[Question, int],
    first_suspects: list[dict[str, Any]],
    warnings: list[Message],
) -> Diagnosis:
    """`titles` has each run's by its name, in the runs' order."""
    runs = []
    for at, (name, title) in enumerate(titles.items()):
        runs.append(_run(name, title, counts_of_run(questions, at)))
    changes = []
    for at, (first, second) in enumerate(pairwise(titles)):
        changes.append(_change(first, second, at, questions))
    return Diagnosis(
        n=sum(questions.values()),
        runs=runs,
        changes=changes,
        suspect_keys=sum(times for question, times in questions.items() if suspicion(question)),
        first_suspects=first_suspects,
        # The findings tell of the letters.
        warnings=[warning for warning in warnings if LOPSIDED not in warning],
    )
