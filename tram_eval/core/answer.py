"""What an extractor gives."""

import string
from typing import NamedTuple

LETTERS = string.ascii_uppercase
Options = tuple[str, ...] | None


class Answer(NamedTuple):
    """What an extractor read in one response."""

    letter: str | None
    """The chosen option, or None where there is no answer."""
    rule: str
    """The rule that fired, or the reason that none did."""
    span: tuple[int, int] | None
    """The start and end of the evidence in the response as given."""


_EMPTY = Answer(None, "empty", None)
NONE_FOUND = Answer(None, "none found", None)
UNFINISHED = Answer(None, "unfinished reasoning", None)


def no_answer(response: str) -> Answer:
    return NONE_FOUND if response and not response.isspace() else _EMPTY
