"""One run's rows as they were read, on disk, so that a whole TRAM run does not fill the memory."""

import pickle
from array import array
from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy

from tram_eval.page.evidence import Asked
from tram_eval.reading.fields import Record
from tram_eval.reports.row_files import verdict
from tram_eval.review.corrections import Corrections
from tram_eval.scoring.digest import ReviewSample, hashed, row_key
from tram_eval.scoring.scored import CORRECTED, Scored

FILTERS = (
    "wrong",
    "unanswered",
    "doubtful",
    "read differently",
    "corrected",
    "extractors disagree",
)
_BITS = {name: 1 << at for at, name in enumerate((*FILTERS, "flagged", "reviewed"))}


def asked_in(scored: Scored, at: int = 0) -> Asked:
    return Asked(scored.batch.rows.responses[at], *scored.question(at))


def keys_of(row: Scored) -> list[str]:
    """A row's key among a visitor's edits, and the one that it had before its id was picked."""
    digest = row.digest(0)
    with_no_id = row_key(row.batch.rows.anchors[0], row.variants[0])
    return [f"{key}-{digest.response}" for key in (digest.row, with_no_id)]


def _extractors_disagree(scored: Scored, at: int) -> bool:
    """Silence from strict is no disagreement, since it is silent on most real responses."""
    asked = asked_in(scored, at)

    def letter_by(extractor: str) -> str | None:
        answer = scored.uncorrected[at] if extractor == scored.extractor else asked.read(extractor)
        return answer.letter

    robust = letter_by("robust")
    return letter_by("cascade") != robust or letter_by("strict") not in (None, robust)


def _flags(scored: Scored, at: int) -> int:
    holds = {
        verdict(scored.letters[at], scored.batch.rows.references[at]): True,
        "doubtful": scored.answers[at].doubt,
        "read differently": scored.differs_from_check(at),
        "corrected": scored.answers[at].rule == CORRECTED,
        "reviewed": at in scored.corrected,
        "extractors disagree": _extractors_disagree(scored, at),
        "flagged": scored.needs_review(at),
    }
    return sum(_BITS.get(name, 0) for name in holds if holds[name])


class RowStore:
    """Rows count from 0. Memory holds only what finds one: its flags, and three hashes."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._starts: list[int] = []  # Each batch's first row, and its place in the file.
        self._offsets: list[int] = []
        self._flags = bytearray()
        self._names = array("q")
        self._questions = array("q")
        self._anchors = array("q")
        self._draws: dict[int, set[ReviewSample]] = {}  # Of every row that has ever been drawn.
        self._responses = 0  # The sum of their digests.

    @property
    def token(self) -> str:
        """It depends on the responses alone, not on a file's name or on the other columns."""
        return hashed(str(self._responses), 8)

    def __len__(self) -> int:
        return len(self._flags)

    def add(self, scored: Scored) -> None:
        with self._path.open("ab") as file:
            self._starts.append(scored.earlier)
            self._offsets.append(file.tell())
            pickle.dump(scored.part(0, None), file)
        self._names.extend(map(hash, scored.names))
        self._anchors.extend(map(hash, scored.batch.rows.anchors))
        self._questions.extend(map(hash, scored.questions()))
        self._responses += sum(int(hashed(each, 8), 16) for each in scored.batch.rows.responses)
        self.note(scored)

    def note(self, scored: Scored) -> None:
        """Take in how these rows now stand."""
        numbers = range(scored.earlier, scored.earlier + len(scored.letters))
        flags = [_flags(scored, at) for at in range(len(numbers))]
        self._flags[numbers.start : numbers.stop] = flags
        for at, number in enumerate(numbers):
            if at in scored.samplings or number in self._draws:
                self._draws[number] = {each.draw for each in scored.samplings.get(at, ())}

    def _batch(self, at: int) -> Scored:
        with self._path.open("rb") as file:
            file.seek(self._offsets[at])
            batch: Scored = pickle.load(file)
        return batch

    def _batch_holding(self, number: int) -> int:
        return bisect_right(self._starts, number) - 1

    def batches(self, corrections: Corrections) -> Iterator[Scored]:
        return map(corrections.apply, map(self._batch, range(len(self._starts))))

    def rows(self, numbers: Iterable[int], corrections: Corrections) -> Iterator[Scored]:
        """Each as a batch of one."""
        for at, own in groupby(map(int, numbers), self._batch_holding):
            batch = self._batch(at)
            for number in own:
                place = number - batch.earlier
                yield corrections.apply(batch.part(place, place + 1))

    def passing(self, filters: Sequence[str]) -> Any:
        """The rows that pass any of the filters, or with none, all rows."""
        if not filters:
            return numpy.arange(len(self))
        wanted = sum(_BITS[name] for name in set(filters))
        return numpy.flatnonzero(numpy.array(self._flags, numpy.uint8) & wanted)

    def drawn(self, draw: ReviewSample | None) -> Any:
        return numpy.array(sorted(at for at, own in self._draws.items() if draw in own), int)

    def questions_named(self, names: Collection[str], with_drawn: bool) -> list[int]:
        """The hashes of those rows' questions. A row with an id is also known as it was without."""
        hashes = list(map(hash, names))
        found = numpy.isin(self._names, hashes) | numpy.isin(self._anchors, hashes)
        if with_drawn:
            found[list(self._draws)] = True
        return list(numpy.asarray(self._questions)[found])

    def edit_keys(self, edits: Mapping[str, Record]) -> list[str]:
        """Those of a visitor's edits that are for rows of this run."""
        names = [edit.get("anchor") or edit["id"] for edit in edits.values()]
        questions = self.questions_named(names, with_drawn=False)
        rows = self.rows(self.rows_of(questions), Corrections())
        return [key for row in rows for key in keys_of(row) if key in edits]

    def rows_of(self, questions: Sequence[int]) -> Any:
        return numpy.flatnonzero(numpy.isin(self._questions, questions))
