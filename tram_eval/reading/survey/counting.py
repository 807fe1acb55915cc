"""Settle whether numbers count from 0 or from 1, in the keys and in the responses."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from tram_eval.core.answer import LETTERS, Labels
from tram_eval.reading.survey.agreement import (
    ENOUGH_ROWS,
    NEARLY_ALL,
    agreement,
    are_related,
    share_of,
)
from tram_eval.reading.survey.keys import marks_among, model_choices
from tram_eval.reading.survey.profile import COUNTINGS, Profile, Way
from tram_eval.reading.survey.script_marks import best_confirming, fits

_USUAL_SIZE = 5


class Counting(NamedTuple):
    response: Way
    key: Way

    @property
    def is_related(self) -> bool:
        return are_related(self.response.letters, self.key.letters)

    @property
    def accuracy(self) -> float:
        return agreement(self.response.letters, self.key.letters)


def _highest(numbers: Sequence[tuple[int, ...]] | None) -> int:
    return max((it for each in numbers or () for it in each if it <= len(LETTERS)), default=0)


def _by_mark(
    countings: list[Counting], response: Profile, key: Profile, profiles: Sequence[Profile]
) -> list[Counting]:
    marks = marks_among(profiles, response, key)
    distances = {}
    for at, counting in enumerate(countings if marks else ()):
        chosen = [counting.response.letters]
        if not response.spoken_numbers:
            chosen = model_choices(response, key, profiles)
        found = fits(marks, chosen, counting.key.letters)
        if fit := best_confirming(found) or next((it for it in found if it.says_all_right), None):
            distances[at] = fit.distance
    best = min(distances.values(), default=None)
    return [countings[at] for at in distances if distances[at] == best] or countings


def _as_shown(countings: list[Counting], response: Profile, key: Profile) -> list[Counting]:
    if response.spoken_numbers and key.numbers:
        from_zero = [it for it in countings if it.key.form == "index0" and it.key.is_shown]
        form = "index0" if from_zero else "index1"
        alike = [it for it in countings if it.response.form == it.key.form == form]
        has_zero = any(0 in numbers for numbers in response.spoken_numbers)
        # Numbers that end alike count alike. A 0 among the responses alone then means no answer.
        end_alike = _highest(response.spoken_numbers) == _highest(key.numbers)
        if alike and (end_alike or has_zero == bool(from_zero)):
            return alike
    for side in range(len(Counting._fields)):
        countings = [it for it in countings if it[side].is_shown] or countings
    return countings


def countings_of(
    response: Profile | None, key: Profile, key_ways: list[Way], profiles: Sequence[Profile]
) -> list[Counting]:
    """One, or each that the contents leave open."""
    if response is None:
        ways = [way for way in key_ways if way.is_shown] or key_ways
        return [Counting(Way(None, [None] * len(way.letters)), way) for way in ways]
    countings = [Counting(*pair) for pair in product(response.response_ways, key_ways)]
    if response.spoken_numbers and not key.numbers:
        # The numbers may be values. In prose they are labels only where they follow the key.
        fitting = [it for it in countings if _are_inside(it, response)]
        fitting = [it for it in fitting if response.numbers or it.is_related]
        countings = fitting or [Counting(Way(None, response.read), way) for way in key_ways]
    if len(countings) == 1:
        return countings
    confirmed = _by_mark(countings, response, key, profiles)
    shown = _as_shown(confirmed, response, key)
    best = max(each.accuracy for each in shown)
    better = [it for it in confirmed if it.is_related and it.accuracy > best]
    return shown + better


def _size(counting: Counting, response: Profile) -> int:
    """How many options there are, or else how many the keys show."""
    last = max("".join(filter(None, counting.key.letters)), default="B")
    return max(asked.size for asked in response.asked) or LETTERS.index(last) + 1


def _are_inside(counting: Counting, response: Profile) -> bool:
    size = _size(counting, response)
    if len(counting.key.letters) < ENOUGH_ROWS:
        size = max(size, _USUAL_SIZE)
    pairs = zip(counting.response.letters, response.spoken_numbers or (), strict=True)
    are_inside = [letters and letters[-1] in LETTERS[:size] for letters, own in pairs if any(own)]
    return share_of(are_inside) >= NEARLY_ALL


def number_labels(counting: Counting, response: Profile) -> Labels:
    """The labels that the model must have seen, where it chose by number."""
    if counting.response.form not in COUNTINGS:
        return None
    first = COUNTINGS[counting.response.form]
    by_responses = _highest(response.spoken_numbers) - first + 1
    count = max(asked.size for asked in response.asked) or max(
        2, _size(counting, response), by_responses
    )
    return tuple(str(first + place) for place in range(count))
