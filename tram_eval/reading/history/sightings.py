"""What is known of each row whose question is there more than once."""

import re
from collections.abc import Hashable, Iterator, Mapping, Sequence
from pathlib import PurePath
from typing import Any, NamedTuple

from tram_eval.core.robust import texts_of
from tram_eval.reading.fields import cells_of
from tram_eval.reading.history.identity import question_keys
from tram_eval.reading.places import Place
from tram_eval.reading.side_files import stem_of
from tram_eval.reading.steps.cells import FileRows, unrotated
from tram_eval.reading.steps.checking import Batch, Checked

FILE = "\0file"  # It stands for a column, as a row's file may tell it from another too.
_AN_ERROR = re.compile(r"(?i)\W*(?:api\W?|request\W?)?(?:error|exception|failed|timeout)\b")


class Held(NamedTuple):
    """A batch that waits, with the cells that may tell its rows from others."""

    batch: Batch
    traits: Mapping[str, Sequence[str]]  # By column.
    details: Sequence[int | None]  # A hash of each row's prompt and picture.
    has_sure_ids: bool

    @classmethod
    def of(cls, checked: Checked) -> "Held":
        plan, batch = checked.plan, checked.batch
        records = checked.sound_records
        columns = filter(None, (*plan.traits, plan.columns.get("rotation")))
        traits = {name: list(map(_as_text, cells_of(records, name))) for name in columns}
        traits[FILE] = [batch.file] * len(records)
        pictures = (map(_as_text, cells_of(records, name)) for name in plan.pictures)
        details = zip(batch.rows.prompts, *pictures, strict=True)
        return cls(
            batch, traits, [hash(it) if any(it) else None for it in details], plan.has_sure_ids
        )

    def trait(self, name: str) -> Sequence[str]:
        return self.traits.get(name) or [""] * len(self.batch.places)


def _as_text(cell: Any) -> str:
    return "" if cell is None else str(cell).strip()


def scope_name(trait: str, value: str) -> str:
    """What goes before an id, where the ids start again."""
    return stem_of(PurePath(PurePath(value).name)) if trait == FILE else value


class Asking(NamedTuple):
    """What all rows of one question have in common, whatever the rotation."""

    text: int | None
    options: int | None
    reference: str | None
    in_any_order: int | None = None  # A sample's options and right text, which a shuffle keeps.

    def fits(self, other: "Asking") -> bool:
        if not _agree(self.text, other.text):
            return False
        if self.in_any_order is not None and self.in_any_order == other.in_any_order:
            return True
        return _agree(self.options, other.options) and _agree(self.reference, other.reference)


def _agree(first: object, second: object) -> bool:
    """What either lacks is no difference."""
    return first == second or first is None or second is None


class Sighting(NamedTuple):
    number: int  # Among all of the run's rows, from 0.
    question: Hashable
    turn: Hashable  # Its own id, sample and rotation, which tell it from its question's others.
    sample: object
    asking: Asking
    detail: int | None
    response: int | None  # A hash, or None where the request failed or nothing came.
    traits: Mapping[str, str]
    place: Place

    @property
    def file(self) -> str:
        return self.traits[FILE]


def _asking(rows: FileRows, at: int) -> Asking:
    options, reference, question = rows.options[at], rows.references[at], rows.questions[at]
    is_rotated = bool(rows.rotations[at])
    is_a_sample = rows.samples[at] is not None
    texts = texts_of(options, rows.labels[at]) if is_rotated or is_a_sample else []
    sorted_texts = hash(tuple(sorted(texts))) if texts else None
    if is_rotated:  # A rotated question may list its options, so its text is not compared.
        return Asking(None, sorted_texts, unrotated(reference, texts))
    return Asking(
        text=hash((question, rows.passages[at])) if question else None,
        options=hash(options) if options else None,
        reference=reference,
        in_any_order=hash((sorted_texts, unrotated(reference, texts))) if texts else None,
    )


def _response(rows: FileRows, at: int) -> int | None:
    cell = rows.responses[at]
    text = "\0".join(cell) if isinstance(cell, list) else cell
    has_failed = rows.failed[at] or not text.strip(" \n\0") or _AN_ERROR.match(text)
    return None if has_failed else hash(text)


def sightings_in(held: Held, earlier: int, wanted: set[int]) -> Iterator[Sighting]:
    """`wanted` holds the hashes of the questions that repeat."""
    rows = held.batch.rows
    for at, question in enumerate(question_keys(rows)):
        if question is not None and hash(question) in wanted:
            rotation = rows.rotations[at]
            yield Sighting(
                number=earlier + at,
                question=question,
                turn=(rows.ids[at], rows.samples[at], rotation and str(rotation.name)),
                sample=rows.samples[at],
                asking=_asking(rows, at),
                detail=held.details[at],
                response=_response(rows, at),
                traits={name: cells[at] for name, cells in held.traits.items()},
                place=held.batch.places[at],
            )


def grouped(sightings: Sequence[Sighting], key: Any) -> list[list[Sighting]]:
    groups: dict[Hashable, list[Sighting]] = {}
    for each in sightings:
        groups.setdefault(key(each), []).append(each)
    return list(groups.values())
