"""Errors and warnings that carry their cause, and apart from it the settings that would help."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple


class Hint(NamedTuple):
    """A sentence with {} where a front end names the setting: as a flag, a keyword or a control."""

    sentence: str
    setting: str
    value: Any = None
    along: tuple["Hint", ...] = ()  # Further settings that must be given with it.


def as_keyword(hint: Hint) -> str:
    return f"{hint.setting}={'' if hint.value is None else repr(hint.value)}"


class Message(str):
    """A cause and its hints. As a string, it names the settings as Python's keywords."""

    cause: str
    hints: tuple[Hint, ...]

    def __new__(cls, cause: str, *hints: Hint) -> "Message":
        if isinstance(cause, Message):
            hints = (*cause.hints, *hints)
            cause = cause.cause
        message = super().__new__(cls, _with_hints(cause, hints, as_keyword, ", "))
        message.cause = cause
        message.hints = hints
        return message

    def __getnewargs__(self) -> tuple[Any, ...]:
        return self.cause, *self.hints

    def after(self, opening: str) -> "Message":
        return Message(opening + self.cause, *self.hints)

    def worded(self, name: Callable[[Hint], str | None], joint: str = " ") -> str:
        """`name` gives None for a setting that a front end lacks, whose hint is then left out."""
        return _with_hints(self.cause, self.hints, name, joint)


def _with_hints(
    cause: str, hints: Iterable[Hint], name: Callable[[Hint], str | None], joint: str
) -> str:
    sentences = [cause]
    for hint in hints:
        names = [name(each) for each in (hint, *hint.along)]
        # A column's name, which comes earlier in the sentence, may hold braces too.
        before, _, after = hint.sentence.rpartition("{}")
        if all(names):
            sentences.append(before + joint.join(map(str, names)) + after)
    return " ".join(sentences)


class Problem(ValueError):
    """An error that the user can mend."""

    def __init__(self, cause: str, *hints: Hint) -> None:
        self.message = Message(cause, *hints)
        super().__init__(self.message)


class DataError(Problem):
    """A file cannot be scored as it stands."""


class Conflict(DataError):
    """Two places are sound, but disagree on a question."""


class UsageError(Problem):
    """The arguments do not make sense."""


def message_of(error: Exception) -> Message:
    return error.message if isinstance(error, Problem) else Message(str(error))


def refuse_keywords(given: Iterable[str], known: Iterable[str]) -> None:
    known = list(known)
    if names := ", ".join(repr(name) for name in given if name not in known):
        raise UsageError(f"Unknown keyword {names}. Use: {', '.join(known)}.")
