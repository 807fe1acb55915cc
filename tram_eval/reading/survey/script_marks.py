"""A script's mark is true where the model's choice is the key, so it shows which is which."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tram_eval.reading.survey.agreement import HALF, MOST, Letters, are_related, share_of
from tram_eval.reading.survey.profile import Profile

_FEWEST_RIGHT = 5  # Fewer marks cannot contradict a reading.
_NEARLY_ALL_RIGHT = 0.85  # A script misreads some responses, and so do we.


class Fit(NamedTuple):
    """How a column of marks fits one choice of response and key."""

    mark: Profile
    marked_right: list[bool]  # For each row that is marked so: whether the choice is the key.
    marked_wrong: list[bool]
    misses: int

    @classmethod
    def of(cls, mark: Profile, chosen: Letters, key: Letters) -> "Fit":
        rows = list(zip(mark.marks or (), chosen, key, strict=True))
        right = [own == true for said, own, true in rows if said is True and own and true]
        wrong = [own == true for said, own, true in rows if said is False and own and true]
        misses = sum(said != (own == true) for said, own, true in rows if said is not None and true)
        return cls(mark, right, wrong, misses)

    @property
    def confirms(self) -> bool:
        """A mark that never says "wrong" would confirm any column that repeats the responses."""
        if not self.marked_wrong or share_of(self.marked_right) < _NEARLY_ALL_RIGHT:
            return False
        if share_of(self.marked_wrong) > 1 - MOST:
            return False
        said = [True] * len(self.marked_right) + [False] * len(self.marked_wrong)
        is_exact = self.misses == 0 and self.mark.is_named_mark
        return is_exact or are_related(said, self.marked_right + self.marked_wrong)

    @property
    def says_all_right(self) -> bool:
        return self.misses == 0 and not self.marked_wrong and bool(self.marked_right)

    @property
    def faults_the_right_rows(self) -> bool:
        """Whether it says "wrong" mostly where the choice is the supposed key."""
        return self.mark.is_named_mark and share_of(self.marked_wrong) > HALF

    @property
    def passes_the_wrong_rows(self) -> bool:
        is_telling = self.mark.is_named_mark and len(self.marked_right) >= _FEWEST_RIGHT
        return is_telling and bool(self.marked_wrong) and share_of(self.marked_right) < HALF

    @property
    def distance(self) -> tuple[bool, int]:
        """A flag such as "follows_the_hint" fits a column too, so a mark's name goes first."""
        return not self.mark.is_named_mark, self.misses


def fits(marks: Sequence[Profile], all_chosen: Iterable[Letters], key: Letters) -> list[Fit]:
    """For each column of marks, with whichever of the model's columns it fits best."""
    choices = list(all_chosen)
    return [
        min((Fit.of(mark, chosen, key) for chosen in choices), key=lambda fit: fit.misses)
        for mark in marks
    ]


def best_confirming(all_fits: Iterable[Fit]) -> Fit | None:
    confirming = (fit for fit in all_fits if fit.confirms)
    return min(confirming, key=lambda fit: fit.distance, default=None)
