"""What an extractor gives."""

import string
from typing import NamedTuple

LETTERS = string.ascii_uppercase
Options = tuple[str, ...] | None
Labels = tuple[str, ...] | None


class _AnswerFields(NamedTuple):
    letter: str | None
    """The chosen option, or None where there is no answer. Several are their letters in order."""
    rule: str
    """The rule that fired, or the reason that none did."""
    span: tuple[int, int] | None
    """The start and end of the evidence in the response as given."""


class Answer(_AnswerFields):
    """What an extractor read in one response. It unpacks to, and equals, its three fields."""

    doubt: str | None = None
    """Why a person should check the letter."""
    first: str | None = None  # The letter that it stated first, where that is another.

    def __new__(
        cls,
        letter: str | None,
        rule: str,
        span: tuple[int, int] | None,
        doubt: str | None = None,
        first: str | None = None,
    ) -> "Answer":
        answer = tuple.__new__(cls, (letter, rule, span))
        if doubt:
            answer.doubt = doubt
            answer.first = first
        return answer

    def moved(self, span: tuple[int, int] | None) -> "Answer":
        return Answer(self.letter, self.rule, span, self.doubt, self.first)

    def doubted(self, reason: str) -> "Answer":
        """The same answer with a doubt. One that it has already stays."""
        return Answer(self.letter, self.rule, self.span, self.doubt or reason, self.first)


_EMPTY = Answer(None, "empty", None)
NONE_FOUND = Answer(None, "none found", None)
BROKE_OFF = Answer(None, "broke off", None)
NUMBER = Answer(None, "a number", None)
SEVERAL = Answer(None, "several options", None)
UNFINISHED = Answer(None, "unfinished reasoning", None)
# These are doubts.
CUT_OFF = "cut off"
LABEL_AND_TEXT_DISAGREE = "label and text disagree"
HEDGE = "a hedge"
TAKEN_BACK = "taken back"
UNCLOSED = "unclosed reasoning"


def no_answer(response: str) -> Answer:
    return NONE_FOUND if response and not response.isspace() else _EMPTY
