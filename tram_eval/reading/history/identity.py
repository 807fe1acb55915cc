"""What a question is. Pairing, samples, repeats, corrections and the page all go by this."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from tram_eval.reading.steps.cells import FileRows


class Content(NamedTuple):
    """A question with no id, by the hash of its text, options and key."""

    digest: int
    occurrence: int = 1  # A benchmark may hold one question several times.


def question_keys(rows: FileRows) -> Sequence[Hashable]:
    """A key for each row's question, or None for a row that is just a row."""
    if rows.ids[0] is None:
        return _contents(rows)
    if not any(rows.rotations) and not any(rows.question_ids):
        return rows.ids
    return [
        rotation.question if rotation else shared or own
        for rotation, shared, own in zip(rows.rotations, rows.question_ids, rows.ids, strict=True)
    ]


def texts_asked(rows: FileRows) -> list[str | None]:
    """The question goes before the prompt, which another run may word otherwise."""
    texts = (own or prompt for own, prompt in zip(rows.questions, rows.prompts, strict=True))
    return [text and text.strip() for text in texts]


def _contents(rows: FileRows) -> list[Content | None]:
    parts = zip(texts_asked(rows), rows.passages, rows.options, rows.references, strict=True)
    return [Content(hash(each)) if each[0] else None for each in parts]
