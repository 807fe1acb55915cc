"""What rotating the options shows: knowledge, as apart from a taste for one position."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping

from tram_eval.core.inputs import show
from tram_eval.core.problems import Message
from tram_eval.reports.figures.counts import Counts
from tram_eval.reports.figures.positions import accuracy_by_position
from tram_eval.reports.figures.results import Rotations
from tram_eval.scoring.outcomes import Outcome, Samples

_NAMED = 5


def _by_rotation(samples: Samples) -> list[list[Outcome]]:
    rotations = defaultdict(list)
    for row in samples:
        rotations[row.rotated and row.rotated.name].append(row)
    return list(rotations.values())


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
            rotated_rows = [row.rotated for row in samples if row.rotated]
            self._names[samples[0].option_count].update(rotated.name for rotated in rotated_rows)
            self.is_rotated |= any(
                rotated.out_of or rotated.name != rotated_rows[0].name for rotated in rotated_rows
            )
        self._most = len(set().union(*self._names.values()))

    def _due(self, samples: Samples) -> int:
        rotated, options = samples[0].rotated, samples[0].option_count
        usual = max(len(self._names[options]), min(options, self._most), 1)
        return rotated.out_of or usual if rotated else self._most

    def is_whole(self, samples: Samples) -> bool:
        return len(_by_rotation(samples)) >= self._due(samples)

    def accuracy(self, counts: Counts) -> float | None:
        if not self.is_rotated:
            return None
        return _mean(counts, lambda it: self.is_whole(it) * _in_all(it, lambda row: row.is_right))

    def _same_text(self, samples: Samples) -> float:
        def always(text: str) -> float:
            return _in_all(samples, lambda row: bool(row.rotated and row.rotated.answer == text))

        texts = {row.rotated.answer for row in samples if row.rotated and row.rotated.answer}
        return self.is_whole(samples) * math.fsum(map(always, texts))

    def consistency(self, counts: Counts) -> float | None:
        has_texts = all(row.option_count for samples in counts for row in samples)
        return _mean(counts, self._same_text) if self.is_rotated and has_texts else None

    def _chance(self, free: int) -> float | None:
        """The chance of guessing one option in all rotations but the `free` ones."""
        if not all(row.option_count and not row.multiple for each in self._counts for row in each):
            return None
        return _mean(self._counts, lambda it: it[0].option_count ** (free - self._due(it)))

    def figures(self) -> Rotations | None:
        if not self.is_rotated:
            return None
        lacking = sum(times for each, times in self._counts.items() if not self.is_whole(each))
        return Rotations(
            lacking, self._chance(0), self._chance(1), accuracy_by_position(self._counts)
        )


def rotation_warnings(questions: Mapping[Hashable, Samples], counts: Counts) -> Iterator[Message]:
    stats = RotationStats(counts)
    lacking = [
        key for key, each in questions.items() if stats.is_rotated and not stats.is_whole(each)
    ]
    if lacking:
        names = ", ".join(map(show, lacking[:_NAMED])) + (", …" if lacking[_NAMED:] else "")
        yield Message(
            f"{len(lacking):,} question(s) lack a rotation, so they are neither right in all nor "
            f"consistent: {names}."
        )
