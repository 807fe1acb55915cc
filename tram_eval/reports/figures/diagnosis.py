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
from tram_eval.reports.figures.counts import Counts, Question, count_rows, counts_of_run, shares_of
from tram_eval.reports.figures.positions import position_p_value
from tram_eval.reports.figures.results import Change, Diagnosis, LetterUse, Moves, RunDiagnosis
from tram_eval.scoring.outcomes import Outcome, Samples

FEWEST_RUNS = 3  # To speak against a key.
_NEARLY_ALL = 0.8
_LOSSES = ("wrong", "cut_off", "unanswered")


class Vote(NamedTuple):
    """What most of a question's samples chose."""

    letter: str | None
    is_right: bool
    is_answered: bool
    is_sure: bool


@lru_cache(maxsize=65_536)
def vote_of(samples: Samples) -> Vote:
    """A tie has no letter. Rotations vote on texts, and the letter is the first rotation's."""
    choices = [row.rotated if row.rotated and row.rotated.reference else row for row in samples]
    votes = Counter(each.answer for each in choices if each.answer).most_common(2)
    if not votes or (votes[1:] and votes[0][1] == votes[1][1]):
        return Vote(None, False, bool(votes), False)
    winner, is_right = votes[0][0], votes[0][0] == choices[0].reference
    if choices[0] is samples[0]:
        letter: str | None = winner
    else:
        letter = samples[0].answer if choices[0].answer == winner else None
    sure = sum(it.answer == winner and not samples[at].doubt for at, it in enumerate(choices))
    letter = samples[0].reference if is_right else letter
    return Vote(letter, is_right, True, 2 * sure > len(samples))


def suspicion(question: Question) -> tuple[str, int] | None:
    """The other letter that all runs, or nearly all of many, chose with no doubt, and how many."""
    if len(question) < FEWEST_RUNS or len({samples[0].reference for samples in question}) > 1:
        return None
    votes = map(vote_of, question)
    others = Counter(it.letter for it in votes if it.letter and it.is_sure and not it.is_right)
    agreed = (each for each in others.items() if each[1] >= _NEARLY_ALL * len(question))
    return next(agreed, None)


def _loss(row: Outcome) -> str | None:
    if row.answer:
        return None if row.is_right else "wrong"
    return "cut_off" if row.is_cut_off or row.rule == BROKE_OFF.rule else "unanswered"


def _run(name: str, title: str, counts: Counts) -> RunDiagnosis:
    lost, shares = count_rows(counts, _loss), shares_of(counts, _loss)
    keys = count_rows(counts, lambda row: (row.reference, row.is_right))
    chosen = count_rows(counts, lambda row: row.answer)
    positions = {}
    for letter in sorted({key for key, _ in keys} | chosen.keys() - {None}):
        n = keys[letter, True] + keys[letter, False]
        positions[letter] = LetterUse(n, keys[letter, True] / n if n else None, chosen[letter])
    by_first = shares_of(counts, lambda row: (row.first_answer or row.answer) == row.reference)
    return RunDiagnosis(
        name=name,
        title=title,
        accuracy=float(shares[None]),
        lost={kind: lost[kind] for kind in _LOSSES},
        lost_shares={kind: float(shares[kind]) for kind in _LOSSES},
        positions=positions,
        position_p_value=position_p_value(counts),
        first_commitment_accuracy=float(by_first[True]),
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
    titles: Mapping[str, str], questions: Mapping[Question, int], warnings: list[Message]
) -> Diagnosis:
    """`titles` has each run's by its name, in the runs' order."""
    runs = [_run(it, titles[it], counts_of_run(questions, at)) for at, it in enumerate(titles)]
    changes = [_change(*names, at, questions) for at, names in enumerate(pairwise(titles))]
    suspects = sum(times for question, times in questions.items() if suspicion(question))
    return Diagnosis(sum(questions.values()), runs, changes, suspects, [], warnings)
