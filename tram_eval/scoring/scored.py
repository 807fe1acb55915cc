"""From rows to answers: read, and doubted where the provider says that they were cut off."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import repeat
from typing import Any, NamedTuple

from tram_eval.core.answer import CUT_OFF, UNCLOSED, UNFINISHED, Answer, Labels, Options
from tram_eval.core.robust import has_run_on
from tram_eval.reading.logs.layout import NO_RESPONSE
from tram_eval.reading.steps.checking import Batch
from tram_eval.scoring.digest import Digest, SamplingInfo
from tram_eval.scoring.workers import with_answers

FAILED_REQUEST = "failed request"
_MEANINGS = {
    CUT_OFF: (
        *("length", "max_tokens", "max_output_tokens", "model_length"),
        *("model_context_window_exceeded", "abort", "repetition", "pause_turn", "server_timeout"),
    ),
    NO_RESPONSE: (NO_RESPONSE,),
    "refusal": ("refusal",),
    "content filter": (
        *("content_filter", "content_filtered", "guardrail_intervened"),
        *("safety", "recitation", "blocklist", "prohibited_content", "spii"),
    ),
}
CORRECTED = "corrected"


@lru_cache(maxsize=256)
def meaning_of(reason: str) -> str | None:
    plain = reason.strip().lower().rpartition(".")[2]  # An SDK prints FinishReason.MAX_TOKENS.
    return next((meaning for meaning, names in _MEANINGS.items() if plain in names), None)


def letters_differ(ours: str | None, theirs: str | None) -> bool:
    return bool(ours and theirs and ours != theirs)


def is_to_review(letter: str | None, doubt: str | None, theirs: str | None) -> bool:
    return bool(doubt or not letter or letters_differ(letter, theirs))


TwoReadings = tuple[str | None, str | None]


class Reviewed(NamedTuple):
    """What a reviewed row was before, what its reviewers read, and where that came from."""

    by_rule: str | None
    readings: tuple[str | None, ...]  # One letter for each reviewer.
    reviewer: str
    samplings: tuple[SamplingInfo, ...]  # One for each drawn review that holds it.
    both_readings: TwoReadings | None  # What two reviewers read apart, before any settling.

    @property
    def is_agreed(self) -> bool:
        return len(set(self.readings)) == 1


@dataclass(frozen=True)
class Scored:
    batch: Batch
    extractor: str
    run: str
    earlier: int  # How many of the run's rows came before.
    read: list[Answer] | None  # None under strict, which seldom needs more than letters.
    corrected: dict[int, str | None] = field(default_factory=dict)  # Where reviewers agree.
    reviewed: dict[int, Reviewed] = field(default_factory=dict)
    # Of the rows that were drawn.
    samplings: dict[int, tuple[SamplingInfo, ...]] = field(default_factory=dict)

    def part(self, start: int, end: int | None) -> "Scored":
        """Some of the rows as they were read, before any correction."""
        rows, file, places = self.batch
        batch = Batch(rows.picked(range(len(rows))[start:end]), file, places[start:end])
        read = self.read[start:end] if self.read else None
        return Scored(batch, self.extractor, self.run, self.earlier + start, read)

    @cached_property
    def endings(self) -> list[Any]:
        """Why each response did not end of itself, or None."""
        rows = self.batch.rows
        if not any(rows.failed) and not any(rows.finishes):
            return [None] * len(rows.ids)
        return [
            FAILED_REQUEST if failed else meaning_of(str(finish))
            for failed, finish in zip(rows.failed, rows.finishes, strict=True)
        ]

    @cached_property
    def uncorrected(self) -> list[Answer]:
        answers = self.read or list(self.batch.rows.answers(self.extractor))
        if not any(self.endings):
            return answers
        return [self._ended(at, answer) for at, answer in enumerate(answers)]

    def _ended(self, at: int, answer: Answer) -> Answer:
        ending = self.endings[at]
        if not ending:
            return answer
        if ending != CUT_OFF:
            return answer if answer.letter else Answer(None, ending, None)
        if answer.doubt == UNCLOSED:
            return UNFINISHED
        if answer.doubt or has_run_on(answer, self.batch.rows.responses[at], *self.question(at)):
            return answer
        return answer.doubted(CUT_OFF)

    @cached_property
    def answers(self) -> list[Answer]:
        answers = self.uncorrected.copy()
        for at, letter in self.corrected.items():
            read = answers[at]
            if letter == read.letter:  # A confirmed letter only loses its doubt.
                answers[at] = Answer(letter, read.rule, read.span)
            else:
                answers[at] = Answer(letter, CORRECTED, None)
        return answers

    @cached_property
    def letters(self) -> list[str | None]:
        return [answer.letter for answer in self.answers]

    @cached_property
    def cut_off(self) -> list[bool]:
        return [
            ending == CUT_OFF or answer.rule == UNFINISHED.rule
            for ending, answer in zip(self.endings, self.uncorrected, strict=True)
        ]

    @cached_property
    def names(self) -> list[str]:
        """Each row's id, or else its number in the run."""
        rows = self.batch.rows
        numbers = rows.numbers or range(self.earlier + 1, self.earlier + 1 + len(rows))
        return [key or f"#{number}" for key, number in zip(rows.ids, numbers, strict=True)]

    def anchor(self, at: int) -> str:
        """What a correction of the row holds on to."""
        rows = self.batch.rows
        return rows.ids[at] or rows.anchors[at]

    def question(self, at: int) -> tuple[Options, Labels, bool]:
        rows = self.batch.rows
        return rows.options[at], rows.labels[at], rows.multiple[at]

    @cached_property
    def variants(self) -> list[Any]:
        """What tells the rows of one id apart."""
        rows = self.batch.rows
        if not any(rows.rotations) or any(rows.question_ids):
            return rows.samples
        pairs = zip(rows.samples, rows.rotations, strict=True)
        return [
            f"{sample}, rotation {rotation.name}" if rotation else sample
            for sample, rotation in pairs
        ]

    def differs_from_check(self, at: int) -> bool:
        return letters_differ(self.letters[at], self.batch.rows.checks[at])

    def needs_review(self, at: int) -> bool:
        """Whether a person should read the row, whatever has been corrected since."""
        read = self.uncorrected[at]
        return is_to_review(read.letter, read.doubt, self.batch.rows.checks[at])

    def digest(self, at: int) -> Digest:
        rows = self.batch.rows
        return Digest.of(self.anchor(at), self.variants[at], rows.responses[at], rows.options[at])

    def digest_by_number(self, at: int) -> Digest:
        rows = self.batch.rows
        name = f"#{rows.numbers[at]}"
        return Digest.of(name, self.variants[at], rows.responses[at], rows.options[at])

    def questions(self) -> Sequence[Hashable]:
        """A key for each row's question, which its samples share."""
        return self.batch.rows.keys


def score_batches(
    batches: Iterable[Batch], extractor: str, run: str, earlier: int = 0
) -> Iterator[Scored]:
    read = zip(batches, repeat(None)) if extractor == "strict" else with_answers(batches, extractor)
    for batch, answers in read:
        yield Scored(batch, extractor, run, earlier, answers)
        earlier += len(batch.places)
