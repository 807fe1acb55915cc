"""From rows to answers, and from answers to counts."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat
from operator import eq
from typing import Any, NamedTuple

from tram_eval.core.answer import LETTERS, Answer, Labels, no_answer
from tram_eval.core.extractors import EXTRACTORS, check_reference
from tram_eval.core.problems import message_of
from tram_eval.core.published import strict_letters
from tram_eval.core.tally import Marks
from tram_eval.errors import DataError
from tram_eval.reading.checks import Batch
from tram_eval.reading.finishes import CUT_OFF, meaning_of
from tram_eval.reading.records import where
from tram_eval.settings import Settings
from tram_eval.tram.tasks import F1_TASKS, task_of
from tram_eval.workers import read_batch, with_answers


class Outcome(NamedTuple):
    """All that a report needs of a row. Rows fall into few outcomes, so counts stay small."""

    group: str | None
    subgroup: str | None
    reference: str
    answer: str | None
    reason: str | None  # Why there is no answer.
    option_count: int
    strict_is_right: bool
    is_cut_off: bool
    texts: tuple[str, str | None] | None  # The right and the chosen text, where F1 needs them.
    doubt: str | None
    labels: Labels
    multiple: bool

    @property
    def is_right(self) -> bool:
        return self.answer == self.reference


Samples = tuple[Outcome, ...]  # Those of one question.


def marks_of(samples: Samples) -> Marks:
    each = (Marks.of(row.answer, row.reference, bool(row.doubt)) for row in samples)
    return Marks(*map(sum, zip(*each, strict=True)))


@dataclass
class Scored:
    batch: Batch
    extractor: str
    run: str
    read: list[Answer] | None = None  # None under strict, which seldom needs more than letters.

    @cached_property
    def answers(self) -> list[Answer]:
        answers = self.read or read_batch(self.batch, self.extractor)
        return [
            Answer(None, ending, None)
            if ending not in (None, CUT_OFF) and not answer.letter
            else answer
            for answer, ending in zip(answers, self.endings, strict=True)
        ]

    @cached_property
    def endings(self) -> list[Any]:
        """Why each response did not end of itself, or None."""
        rows = self.batch.rows
        if not any(rows.failed) and not any(rows.finishes):
            return [None] * len(rows.ids)
        return [
            "failed request" if failed else meaning_of(str(finish))
            for failed, finish in zip(rows.failed, rows.finishes, strict=True)
        ]

    @cached_property
    def letters(self) -> list[str | None]:
        return [answer.letter for answer in self.answers]

    def outcomes(self) -> Iterable[tuple[Any, ...]]:
        """Plain tuples in the order of `Outcome`, which are much quicker to build."""
        rows = self.batch.rows
        doubts: Sequence[str | None]
        strict = strict_letters(rows.responses)
        if self.extractor == "strict" and set(self.endings) <= {None, CUT_OFF}:
            letters, doubts = strict, [None] * len(strict)
            reasons = [
                None if letter else no_answer(response).rule
                for letter, response in zip(letters, rows.responses, strict=True)
            ]
        else:
            letters, doubts = self.letters, [answer.doubt for answer in self.answers]
            reasons = [None if answer.letter else answer.rule for answer in self.answers]
        counts = [len(each or ()) for each in rows.options] if any(rows.options) else repeat(0)
        cut_off = map(eq, self.endings, repeat(CUT_OFF))
        strict_verdicts = map(eq, strict, rows.references)
        return zip(
            *(rows.groups, rows.subgroups, rows.references, letters, reasons),
            *(counts, strict_verdicts, cut_off, self.texts(letters), doubts),
            *(rows.labels, rows.multiple),
            strict=False,
        )

    def texts(self, letters: list[str | None]) -> Iterable[tuple[str, str | None] | None]:
        rows = self.batch.rows
        wanted = {group for group in set(rows.groups) if group and task_of(group) in F1_TASKS}
        if not wanted:
            return repeat(None)
        texts = (dict(zip(LETTERS, each or (), strict=False)) for each in rows.options)
        return [
            (text[reference], text.get(letter or ""))
            if reference in text and group in wanted
            else None
            for group, text, reference, letter in zip(
                rows.groups, texts, rows.references, letters, strict=True
            )
        ]

    def questions(self) -> Iterable[Hashable]:
        """A key for each row's question, which its samples share."""
        rows, file, places = self.batch
        return (key or (file, place) for key, place in zip(rows.ids, places, strict=True))


def _readable(batches: Iterable[Batch], extractor: str) -> Iterator[Batch]:
    """Skipping rows whose reference cannot be read would keep only the early letters."""
    readable = set(EXTRACTORS[extractor].letters)
    for batch in batches:
        if not readable.issuperset((rows := batch.rows).references):
            for letters, options, labels, place in zip(
                rows.references, rows.options, rows.labels, batch.places, strict=True
            ):
                try:
                    check_reference(letters, options, labels, extractor)
                except ValueError as error:
                    raise DataError(
                        message_of(error).after(f"{where(batch.file, place)}: ")
                    ) from None
        yield batch


def score_batches(batches: Iterable[Batch], settings: Settings, run: str) -> Iterator[Scored]:
    extractor = settings.extractor
    batches = _readable(batches, extractor)
    for batch, answers in (
        zip(batches, repeat(None)) if extractor == "strict" else with_answers(batches, extractor)
    ):
        yield Scored(batch, extractor, run, answers)
        if settings.on_progress:
            settings.on_progress(len(batch.places))


class Outcomes:
    """Counts of questions by the outcomes of their samples."""

    def __init__(self) -> None:
        self._single: Counter[tuple[Any, ...]] = Counter()
        self._sampled: dict[Hashable, list[tuple[Any, ...]]] = {}
        self._known: dict[tuple[Any, ...], tuple[Any, ...]] = {}

    def add(self, scored: Scored, by_question: bool = False) -> None:
        if not by_question and set(scored.batch.rows.samples) == {None}:
            self._single.update(scored.outcomes())
            return
        for question, outcome in zip(scored.questions(), scored.outcomes(), strict=True):
            self._sampled.setdefault(question, []).append(self._known.setdefault(outcome, outcome))

    def by_question(self) -> dict[Hashable, Samples]:
        named = {plain: Outcome(*plain) for plain in self._known}
        return {key: tuple(map(named.__getitem__, each)) for key, each in self._sampled.items()}

    def counts(self) -> Counter[Samples]:
        counts: Counter[Samples] = Counter()
        counts.update({(Outcome(*plain),): count for plain, count in self._single.items()})
        counts.update(self.by_question().values())
        return counts
