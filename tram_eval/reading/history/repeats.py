"""What it means that a question is there again: a retry, a copy, a sample or another run."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import PurePath

from tram_eval.core.inputs import show
from tram_eval.core.problems import Hint, Problem
from tram_eval.errors import DataError, SeveralRuns
from tram_eval.reading import column_names as names
from tram_eval.reading.history.sightings import FILE, Sighting, grouped
from tram_eval.reading.places import where

Repeat = Sequence[Sighting]  # The rows of one question, sample and rotation.
_FEW = 0.1  # Of the rows. A benchmark has no more duplicates of its own.
_COUNTED_FILE = re.compile(r"(?i)(?:seed|run|trial|sample|epoch|rep|repeat|round)[\W_]?\d+")
AS_SAMPLES = Hint("If they are samples of one model, use {}.", "repeats", "samples")
AS_SEPARATE = Hint("If each row is a question of its own, use {}.", "repeats", "separate")
_AS_LAST = Hint("If a later row replaces an earlier one, use {}.", "repeats", "last")


@dataclass
class Run:
    """What was counted over all rows."""

    rows: int
    turns: int  # The rows that would be left if each repeat counted once.
    has_ids: bool
    values: Mapping[str, Counter[str]]  # Each column's cells.


@dataclass
class Verdicts:
    """By the rows' numbers."""

    left_out: set[int] = field(default_factory=set)  # As retries or copies.
    skipped: set[int] = field(default_factory=set)
    samples: dict[int, int] = field(default_factory=dict)
    occurrences: dict[int, int] = field(default_factory=dict)  # Of questions that count apart.

    def keep(self, kept: Sequence[Sighting], repeat: Repeat) -> None:
        self.left_out.update({each.number for each in repeat} - {each.number for each in kept})

    def as_samples(self, kept: Sequence[Sighting], repeat: Repeat) -> None:
        self.keep(kept, repeat)
        self.samples.update((each.number, at) for at, each in enumerate(kept, 1))

    def as_separate(self, kept: Sequence[Sighting], repeat: Repeat) -> None:
        self.keep(kept, repeat)
        self.occurrences.update((each.number, at) for at, each in enumerate(kept, 1))


class Unsettled(Problem):
    """The contents do not show what the repeats are."""


def _came(repeat: Repeat) -> list[Sighting]:
    """The responses that came, or else one of the failures."""
    return [each for each in repeat if each.response is not None] or [repeat[-1]]


def _is_one_response(repeat: Repeat) -> bool:
    return len({each.response for each in _came(repeat)}) == 1


def _original(repeat: Repeat, run: Run) -> Sighting:
    """A list of the wrong rows is shorter than the list that it was copied from."""

    def size_of_its_part(each: Sighting) -> tuple[int, int]:
        in_task = run.values["task"][each.traits["task"]] if "task" in each.traits else 0
        return run.values[FILE][each.file], in_task

    return max(_came(repeat), key=size_of_its_part)


def _varies(name: str, repeats: Sequence[Repeat]) -> bool:
    return any(len({each.traits.get(name) for each in _came(it)}) > 1 for it in repeats)


def _settles(name: str, repeats: Sequence[Repeat]) -> bool:
    """Whether a question has one response for each of the column's values."""
    parts = (it for repeat in repeats for it in grouped(repeat, lambda it: it.traits.get(name)))
    return _varies(name, repeats) and all(map(_is_one_response, parts))


def _separates(name: str, repeats: Sequence[Repeat], run: Run) -> bool:
    """Whether it tells the responses apart, with no more values than that takes."""
    is_short = name == FILE or len(run.values[name]) <= max(len(_came(it)) for it in repeats)
    return is_short and _settles(name, repeats)


def _counts_repeats(name: str, repeats: Sequence[Repeat], run: Run) -> bool:
    values = run.values[name]
    if name == FILE:
        uncounted = {_COUNTED_FILE.sub("", each) for each in values}
        return len(uncounted) < len(values) and _settles(name, repeats) and _are_alike(repeats)
    if names.REPEAT.are_in(name) and (names.REPEAT | names.ID).make_up(name):
        return _settles(name, repeats)
    numbers = sorted(int(each) for each in values if each.isdecimal() and len(each) < 9)
    counts_up = len(numbers) == len(values) and all(b == a + 1 for a, b in pairwise(numbers))
    if not counts_up or numbers[0] > 1:
        return False
    # A flag of 0 and 1 may tell two responses apart by luck, but not the rows of every question.
    counters = ([it.traits.get(name) for it in _came(each)] for each in repeats)
    return _separates(name, repeats, run) and all(len(set(it)) == len(it) for it in counters)


def _are_alike(repeats: Sequence[Repeat]) -> bool:
    """Whether each question's files differ in nothing but the count in their names."""
    return all(len({_COUNTED_FILE.sub("", it.file) for it in each}) == 1 for each in repeats)


def several_runs(name: str, run: Run, file: str, is_sure: bool = True) -> SeveralRuns:
    values = list(run.values[name])
    if name == FILE:
        first, second = (PurePath(each).name for each in values[:2])
        cause = f"{first} and {second} answer the same questions, so they may be several runs."
    else:
        cause = f"{file} holds several runs: {name!r} is {show(values[0])} or {show(values[1])}."
        if not is_sure:
            cause = cause.replace("holds several", "may hold several", 1)
    error = SeveralRuns(f"{cause} To rank them, use compare.", AS_SAMPLES, AS_SEPARATE)
    error.column, error.values = name, values
    return error


def _is_even(repeats: Sequence[Repeat], run: Run) -> bool:
    return len(repeats) == run.turns and len(set(map(len, repeats))) == 1


def _is_a_block(numbers: list[int]) -> bool:
    return len(numbers) > 1 and max(numbers) - min(numbers) < len(numbers)


def _are_copies(repeats: Sequence[Repeat], run: Run) -> bool:
    """With no ids, a few rows here and there are the benchmark's own duplicates."""
    came = [rows for rows in map(_came, repeats) if rows[1:]]
    if run.has_ids or sum(map(len, came)) - len(came) > max(1, _FEW * run.rows):
        return True
    by_file = Counter(each.file for rows in came for each in rows if rows[0].file != rows[-1].file)
    fill_a_file = any(count == run.values[FILE][file] for file, count in by_file.items())
    # A run that starts again asks neighbours again in their order.
    starts = {(first.number, second.number) for first, second, *_ in repeats}
    is_in_step = any((first + 1, second + 1) in starts for first, second in starts)
    return (
        fill_a_file
        or is_in_step
        or any(_is_a_block([rows[at].number for rows in came]) for at in (0, -1))
    )


def _unsettled(differing: Sequence[Repeat], run: Run) -> Unsettled:
    first, second = _came(differing[0])[:2]
    what = f"the id {show(first.question)}" if run.has_ids else "the question"
    return Unsettled(
        f"{where(second.file, second.place)}: {what} is there again with another response, after "
        f"{where(first.file, first.place)}. {len(differing):,} of {run.turns:,} questions are so.",
        _AS_LAST,
        AS_SAMPLES,
        AS_SEPARATE,
    )


def _as_told(repeats: Sequence[Repeat], how: str, verdicts: Verdicts) -> None:
    for repeat in repeats:
        if how == "last":
            verdicts.keep(_came(repeat)[-1:], repeat)
        elif how == "samples":
            verdicts.as_samples(repeat, repeat)
        else:
            verdicts.as_separate(repeat, repeat)


def _as_counted_samples(repeats: Sequence[Repeat], name: str, verdicts: Verdicts) -> None:
    for repeat in repeats:
        parts = grouped(repeat, lambda each: each.traits.get(name))
        verdicts.as_samples([_came(part)[0] for part in parts], repeat)


def _refuse_other_runs(repeats: Sequence[Repeat], run: Run) -> None:
    """A column or a file that tells differing responses apart may name a model or a setting."""
    for name in run.values:
        if _separates(name, repeats, run) and len(repeats) > _FEW * run.turns:
            raise several_runs(name, run, repeats[0][0].file, is_sure=False)


def _refuse_unmoved_references(repeats: Sequence[Repeat], run: Run) -> None:
    """All rows of a repeat have one reference, which cannot be right for each order of options."""
    for name in filter(names.REORDERING.are_in, run.values):
        if _varies(name, repeats):
            raise DataError(
                f"A question is there again under another {name!r}, but its reference has not "
                "moved. Give each row its own options and reference.",
                Hint("If the options kept their order, use {}.", "repeats", "samples"),
            )


def settle(repeats: Sequence[Repeat], run: Run, how: str | None, verdicts: Verdicts) -> None:
    """`how` is what the user said of the repeats."""
    if how:
        return _as_told(repeats, how, verdicts)
    for name in filter(names.names_a_model, run.values):
        if _varies(name, repeats):
            raise several_runs(name, run, repeats[0][0].file)
    _refuse_unmoved_references(repeats, run)
    if counter := next((it for it in run.values if _counts_repeats(it, repeats, run)), None):
        return _as_counted_samples(repeats, counter, verdicts)
    differing = [each for each in repeats if not _is_one_response(each)]
    if differing:
        _refuse_other_runs(repeats, run)
        for kept in (repeats, list(map(_came, repeats))):
            if _is_even(kept, run):
                for samples, repeat in zip(kept, repeats, strict=True):
                    verdicts.as_samples(samples, repeat)
                return None
        surplus = sum(len(_came(each)) - 1 for each in differing)
        if run.has_ids or surplus > max(1, _FEW * run.rows):
            raise _unsettled(differing, run)
    are_copies = _are_copies(list(filter(_is_one_response, repeats)), run)
    has_retries = any(len(_came(it)) < len(it) and _came(it)[0].response for it in repeats)
    for repeat in repeats:
        if not (are_copies or has_retries):
            verdicts.as_separate(repeat, repeat)
        elif are_copies and _is_one_response(repeat):
            verdicts.keep([_original(repeat, run)], repeat)
        else:
            verdicts.as_separate(_came(repeat), repeat)
    return None
