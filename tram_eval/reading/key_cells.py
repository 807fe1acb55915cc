"""Read one cell of right answers, in the form that its column was found to have."""

import re
from contextlib import suppress
from typing import Any

from tram_eval.core.answer import LETTERS, Labels, Options
from tram_eval.core.references import as_reference
from tram_eval.core.rows import comparable

_NUMBER = r"""[('"]?\d{1,2}(?:\.0?)?[)'"]?"""
_NUMBERS = re.compile(rf"\[?{_NUMBER}(?:[,;] ?{_NUMBER})*\]?")
_DIGITS = re.compile(r"(?<![.\d])\d+")


def numbers_in(cell: Any) -> tuple[int, ...]:
    """The numbers in 2, "2.0", "(2)" or [1, 3]. Any other cell has none."""
    if isinstance(cell, bool) or not isinstance(cell, str | int | float | list):
        return ()
    text = str(cell).strip()
    return tuple(map(int, _DIGITS.findall(text))) if _NUMBERS.fullmatch(text) else ()


def as_key(cell: Any, form: str | None, options: Options, labels: Labels, multiple: bool) -> str:
    """A cell of another form than its column's is read as it would be alone."""
    if form == "text":
        with suppress(ValueError):
            return as_reference(cell, options, labels, multiple, form)
    elif form and (numbers := numbers_in(cell)):
        return as_reference(list(numbers), options, labels, multiple, form)
    return as_reference(cell, options, labels, multiple)


def moved_letters(letters: str | None, source: Options, target: Options) -> str | None:
    """The letters of the same options in another order, or None where they are not there once."""
    by_letter = dict(zip(LETTERS, comparable(source), strict=False))
    texts = comparable(target)
    named = [by_letter.get(letter, "") for letter in letters or ""]
    if not named or any(texts.count(text) != 1 for text in named):
        return None
    return "".join(sorted(LETTERS[texts.index(text)] for text in named))
