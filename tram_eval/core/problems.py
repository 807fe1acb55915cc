"""Errors and warnings that carry their cause, and apart from it the settings that cure them."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple


class Cure(NamedTuple):
    """A sentence with {} where a front end names the setting: as a flag, a keyword or a control."""

    sentence: str
    setting: str
    value: Any = None


def as_keyword(cure: Cure) -> str:
    return f"{cure.setting}={'' if cure.value is None else repr(cure.value)}"


class Message(str):
    """A cause and its cures. As a string, it names the settings as Python's keywords."""

    cause: str
    cures: tuple[Cure, ...]

    def __new__(cls, cause: str, *cures: Cure) -> "Message":
        if isinstance(cause, Message):
            cures = (*cause.cures, *cures)
            cause = cause.cause
        message = super().__new__(cls, _with_cures(cause, cures, as_keyword))
        message.cause, message.cures = cause, cures
        return message

    def __getnewargs__(self) -> tuple[Any, ...]:
        return self.cause, *self.cures

    def after(self, opening: str) -> "Message":
        return Message(opening + self.cause, *self.cures)

    def worded(self, name: Callable[[Cure], str | None]) -> str:
        """`name` gives None for a setting that a front end lacks, whose cure is then left out."""
        return _with_cures(self.cause, self.cures, name)


def _with_cures(cause: str, cures: Iterable[Cure], name: Callable[[Cure], str | None]) -> str:
    sentences = (cure.sentence.replace("{}", named) for cure in cures if (named := name(cure)))
    return " ".join([cause, *sentences])


class Problem(ValueError):
    """An error that the user can cure."""

    def __init__(self, cause: str, *cures: Cure) -> None:
        self.message = Message(cause, *cures)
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
