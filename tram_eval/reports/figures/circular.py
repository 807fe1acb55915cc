"""What rotating the options shows: knowledge, as apart from a taste for one position."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping

from tram_eval.core.inputs import show
from tram_eval.core.problems import Message
from tram_eval.reports.figures.counts import Counts, count_where
from tram_eval.reports.figures.positions import accuracy_by_position
from tram_eval.reports.figures.results import Rotations
from tram_eval.scoring.outcomes import Outcome, Samples

_NAMED = 5


def _by_rotation(samples: Samples) -> list[list[Outcome]]:
    rotations = defaultdict(list)
    for row in samples:
        name = row.rotated.name if row.rotated else None
        rotations[name].append(row)
    return list(rotations.values())


def _text_chosen(row: Outcome) -> str | None:
    return row.rotated.answer if row.rotated else None


def _mean(counts: Counts, value: Callable[[Samples], float]) -> float:
    total = math.fsum(value(samples) * times for samples, times in counts.items())
    return total / sum(counts.values())


def _in_all(samples: Samples, holds: Callable[[Outcome], bool]) -> float:
    """With several samples of a rotation, the chance that it holds for one of each."""
    return math.prod(sum(map(holds, rows)) / len(rows) for rows in _by_rotation(samples))


class RotationStats:
    """The rotations of a run, which show how many each question should have."""

    def __init__(self, counts: Counts) -> None:
        self._counts = counts
        self._names: dict[int, set[int | str]] = defaultdict(set)  # By the number of options.
        self.is_rotated = False  # A column of that name may also mean something else.
        for samples in counts:
            rotations = [row.rotated for row in samples if row.rotated]
            names = {rotation.name for rotation in rotations}
            self._names[samples[0].option_count] |= names
            if len(names) > 1 or any(rotation.out_of for rotation in rotations):
                self.is_rotated = True
        self._most = len(set().union(*self._names.values()))

    def _due(self, samples: Samples) -> int:
        """How many rotations the question should have."""
        row = samples[0]
        if not row.rotated:
            return self._most
        if row.rotated.out_of:
            return row.rotated.out_of
        among_its_like = len(self._names[row.option_count])
        one_for_each_option = min(row.option_count, self._most)
        return max(among_its_like, one_for_each_option, 1)

    def is_whole(self, samples: Samples) -> bool:
        return len(_by_rotation(samples)) >= self._due(samples)

    def _always_right(self, samples: Samples) -> float:
        if not self.is_whole(samples):
            return 0.0
        return _in_all(samples, lambda row: row.is_right)

    def accuracy(self, counts: Counts) -> float | None:
        return _mean(counts, self._always_right) if self.is_rotated else None

    def _always_one_text(self, samples: Samples) -> float:
        def always(text: str) -> float:
            return _in_all(samples, lambda row: _text_chosen(row) == text)

        if not self.is_whole(samples):
            return 0.0
        texts = set(filter(None, map(_text_chosen, samples)))
        return math.fsum(map(always, texts))

    def consistency(self, counts: Counts) -> float | None:
        has_texts = all(row.option_count for samples in counts for row in samples)
        return _mean(counts, self._always_one_text) if self.is_rotated and has_texts else None

    def _chance(self, free: int) -> float | None:
        """The chance of guessing one option in all rotations but the `free` ones."""

        def of_question(samples: Samples) -> float:
            return samples[0].option_count ** (free - self._due(samples))

        if count_where(self._counts, lambda row: row.multiple or not row.option_count):
            return None
        return _mean(self._counts, of_question)

    def figures(self) -> Rotations | None:
        if not self.is_rotated:
            return None
        return Rotations(
            lacking=sum(times for each, times in self._counts.items() if not self.is_whole(each)),
            circular_chance=self._chance(free=0),
            consistency_chance=self._chance(free=1),
            positions=accuracy_by_position(self._counts),
        )


def rotation_warnings(questions: Mapping[Hashable, Samples], counts: Counts) -> Iterator[Message]:
    stats = RotationStats(counts)
    if not stats.is_rotated:
        return
    lacking = [key for key, samples in questions.items() if not stats.is_whole(samples)]
    if lacking:
        names = ", ".join(map(show, lacking[:_NAMED]))
        if len(lacking) > _NAMED:
            names += ", …"
        yield Message(
            f"{len(lacking):,} question(s) lack a rotation, so they are neither right in all nor "
            f"consistent: {names}."
        )
