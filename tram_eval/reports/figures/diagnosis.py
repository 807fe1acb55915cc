"""Why scores are what they are: lost points, favoured positions, changes and doubtful keys."""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import lru_cache
from itertools import pairwise
from operator import itemgetter
from typing import Any, NamedTuple

from tram_eval.core.answer import BROKE_OFF
from tram_eval.core.problems import Message
from tram_eval.core.tally import by_group
from tram_eval.reports.figures.circular import RotationStats
from tram_eval.reports.figures.counts import Counts, Question, count_rows, counts_of_run, shares_of
from tram_eval.reports.figures.positions import LOPSIDED, accuracy_by_position, position_p_value
from tram_eval.reports.figures.results import Change, Diagnosis, LetterUse, Moves, RunDiagnosis
from tram_eval.scoring.option_orders import ABSENT
from tram_eval.scoring.outcomes import Outcome, Samples

FEWEST_RUNS = 3  # To speak against a key.
_NEARLY_ALL = 0.8
_LOSSES = ("wrong", "cut_off", "broke_off", "unanswered")


class Vote(NamedTuple):
    """What most of a question's samples chose."""

    letter: str | None
    is_right: bool
    is_answered: bool
    is_sure: bool


@lru_cache(maxsize=65_536)
def vote_of(samples: Samples) -> Vote:
    """A tie has no letter."""
    votes = Counter(row.choice.answer for row in samples if row.answer).most_common(2)
    if not votes:
        return Vote(None, is_right=False, is_answered=False, is_sure=False)
    if len(votes) > 1 and votes[0][1] == votes[1][1]:
        return Vote(None, is_right=False, is_answered=True, is_sure=False)
    winner = votes[0][0]
    voters = [row for row in samples if row.choice.answer == winner]
    sure = sum(not row.doubt for row in voters)
    return Vote(winner, voters[0].is_right, is_answered=True, is_sure=2 * sure > len(samples))


def suspicion(question: Question) -> tuple[str, int] | None:
    """The other letter that all runs, or nearly all of many, chose with no doubt, and how many."""
    references = {samples[0].choice.reference for samples in question}
    if len(question) < FEWEST_RUNS or len(references) > 1:
        return None
    against = [vote for vote in map(vote_of, question) if vote.is_sure and not vote.is_right]
    others = Counter(vote.letter for vote in against if vote.letter and ABSENT not in vote.letter)
    agreed = (each for each in others.items() if each[1] >= _NEARLY_ALL * len(question))
    return next(agreed, None)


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


def _moves(pairs: Mapping[tuple[Any, Vote, Vote], int]) -> Moves:
    def count(holds: Callable[[Vote, Vote], object]) -> int:
        return sum(times for (_, first, second), times in pairs.items() if holds(first, second))

    return Moves(
        fixed=count(lambda a, b: b.is_right and not a.is_right),
        broken=count(lambda a, b: a.is_right and not b.is_right),
        newly_answered=count(lambda a, b: b.is_answered and not a.is_answered),
        newly_unanswered=count(lambda a, b: a.is_answered and not b.is_answered),
        net_where_answered=count(lambda a, b: a.is_answered and b.is_right > a.is_right)
        - count(lambda a, b: b.is_answered and a.is_right > b.is_right),
    )


def _change(first: str, second: str, at: int, questions: Mapping[Question, int]) -> Change:
    pairs: Counter[tuple[str | None, Vote, Vote]] = Counter()
    for question, times in questions.items():
        pairs[question[0][0].group, vote_of(question[at]), vote_of(question[at + 1])] += times
    groups = {name: _moves(part) for name, part in by_group(pairs, itemgetter(0)).items()}
    return Change(
        **vars(_moves(pairs)), first=first, second=second, groups=dict(sorted(groups.items()))
    )


def build_diagnosis(
    titles: Mapping[str, str],
    questions: Mapping[Question, int],
    first_suspects: list[dict[str, Any]],
    warnings: list[Message],
) -> Diagnosis:
    """`titles` has each run's by its name, in the runs' order."""
    runs = [_run(it, titles[it], counts_of_run(questions, at)) for at, it in enumerate(titles)]
    changes = [_change(*names, at, questions) for at, names in enumerate(pairwise(titles))]
    suspects = sum(times for question, times in questions.items() if suspicion(question))
    # The findings tell of the letters.
    others = [warning for warning in warnings if LOPSIDED not in warning]
    return Diagnosis(sum(questions.values()), runs, changes, suspects, first_suspects, others)
