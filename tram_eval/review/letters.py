"""What a correction may say, and how to spell one."""

from contextlib import suppress
from typing import Any

from tram_eval.core.answer import LETTERS, Labels, Options
from tram_eval.core.inputs import show
from tram_eval.core.references import as_reference
from tram_eval.core.robust.question import count_of

NO_ANSWER = "-"
_DASHES = (NO_ANSWER, "'-", "–", "—", "−", "－")  # As spreadsheets and keyboards respell it.


def chosen_letters(
    value: Any, options: Options, labels: Labels, multiple: bool, is_letters: bool = False
) -> str | None:
    """What a correction says. One that cannot be raises ValueError.

    With `is_letters`, what could be a letter or a label is the letter.
    """
    if isinstance(value, str) and value.strip() in _DASHES:
        return None
    possible = LETTERS[: count_of(options, labels)]
    for known in (labels, None) if is_letters else (labels,):
        with suppress(ValueError):
            if set(letters := as_reference(value, options, known, multiple)) <= set(possible):
                return letters
    if str(value).strip().lower() in map(str.lower, (labels or ())[: len(possible)]):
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
    for names in filter(None, (LETTERS, labels, options)) if letters and labels else ():
        text = ",".join(names[LETTERS.index(letter)] for letter in letters or "")
        with suppress(ValueError):
            if chosen_letters(text, options, labels, multiple) == letters:
                return text
    return letters or NO_ANSWER
