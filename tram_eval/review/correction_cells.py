"""What a reviewer's cells say, and how to write them so that they read back."""

import re
from contextlib import suppress
from typing import Any

from tram_eval.core.answer import LETTERS, Labels, Options
from tram_eval.core.inputs import is_blank, show
from tram_eval.core.references import as_reference
from tram_eval.core.robust import count_of
from tram_eval.scoring.scored import TwoReadings

NO_ANSWER = "-"
_DASHES = (NO_ANSWER, "'-", "–", "—", "−", "－")  # As spreadsheets and keyboards respell it.
_BOTH_READINGS = re.compile(r"first: ([A-Z]+|-); second: ([A-Z]+|-)")


def chosen_letters(
    value: Any, options: Options, labels: Labels, multiple: bool, is_letters: bool = False
) -> str | None:
    """What a correction says. One that cannot be raises ValueError.

    With `is_letters`, what could be a letter or a label is the letter.
    """
    if isinstance(value, str) and value.strip() in _DASHES:
        return None
    possible = LETTERS[: count_of(options, labels)]
    ways_to_read = (labels, None) if is_letters else (labels,)
    for known in ways_to_read:
        with suppress(ValueError):
            letters = as_reference(value, options, known, multiple)
            if set(letters) <= set(possible):
                return letters
    shown_labels = [label.lower() for label in (labels or ())[: len(possible)]]
    if str(value).strip().lower() in shown_labels:
        raise ValueError(
            f"the correction {show(value)} is one option's letter and another's label. Give the "
            "option in the other way, or its text."
        )
    wanted = "letters" if multiple else "one letter"
    raise ValueError(
        f"the correction {show(value)} is impossible. Give {wanted} "
        f"from A to {possible[-1]}, or {NO_ANSWER} for no answer."
    )


def spelled(letters: str | None, options: Options, labels: Labels, multiple: bool) -> str:
    """A correction that reads back as these letters, of which one may look like a label."""
    if not letters:
        return NO_ANSWER
    if not labels:
        return letters
    places = [LETTERS.index(letter) for letter in letters]
    for names in filter(None, (LETTERS, labels, options)):
        text = ",".join(names[place] for place in places)
        with suppress(ValueError):
            if chosen_letters(text, options, labels, multiple) == letters:
                return text
    return letters


def plain_correction(value: Any) -> str:
    """The same for two cells that differ only in case or in marks."""
    if value in _DASHES:
        return NO_ANSWER
    return re.sub(r"\W", "", str(value or "")).upper()


def readings_cell(readings: TwoReadings | None) -> str:
    if not readings:
        return ""
    first, second = readings
    return f"first: {first or NO_ANSWER}; second: {second or NO_ANSWER}"


def both_readings_in(cell: Any) -> TwoReadings | None:
    if is_blank(cell):
        return None
    if not (match := _BOTH_READINGS.fullmatch(str(cell).strip())):
        raise ValueError("the cell 'readings' is damaged. Fill in only the column 'correction'.")
    first, second = (None if letters == NO_ANSWER else letters for letters in match.groups())
    return first, second
