"""Rows that ask one question with its options in several orders."""

import re
from typing import NamedTuple

from tram_eval.core.answer import LETTERS

_MARK = "-rotation-"
_ROTATED_ID = re.compile(rf"(.+){_MARK}(\d\d?)-of-(\d\d?)")


class Rotation(NamedTuple):
    question: str  # The id that its rotations share.
    name: int | str
    out_of: int | None = None


def rotated_id(question: str, steps: int, out_of: int) -> str:
    """Batch results and harnesses keep little but the id, so it tells all. Users store these."""
    return f"{question}{_MARK}{steps + 1}-of-{out_of}"


def rotations_of(
    ids: list[str], cells: list[int | str | None], question_ids: list[str | None]
) -> list[Rotation | None]:
    def one(key: str, cell: int | str | None, question: str | None) -> Rotation | None:
        if match := _ROTATED_ID.fullmatch(key):
            return Rotation(match[1], int(match[2]) - 1, int(match[3]))
        return None if cell is None else Rotation(question or key, cell)

    has_any = cells.count(None) < len(cells) or _MARK in "\0".join(ids)
    return list(map(one, ids, cells, question_ids)) if has_any else [None] * len(ids)


def unrotated(letters: str | None, texts: list[str]) -> str | None:
    """The same in every rotation: the letters that the texts would have in sorted order."""
    order, by_letter = sorted(texts), dict(zip(LETTERS, texts, strict=False))
    if not letters or not by_letter.keys() >= set(letters):
        return None
    return "".join(sorted(LETTERS[order.index(by_letter[letter])] for letter in letters))
