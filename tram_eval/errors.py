"""The errors that a user can cure. The command line exits 1 on bad data and 2 on bad usage."""

from tram_eval.core.problems import Cure, Problem, UsageError

__all__ = ["ColumnError", "DataError", "SystematicError", "UsageError"]


class DataError(Problem):
    """A file cannot be scored as it stands."""


class SystematicError(DataError):
    """Rows with this fault are of one kind, so passing over them would bias the score."""


class ColumnError(DataError):
    """A column must be named, because none or several of the usual names are there."""

    setting = ""
    candidates: tuple[str, ...] = ()
    run = 0  # Which of several runs it is about, from 0.

    @classmethod
    def asking(cls, cause: str, setting: str, candidates: list[str], *more: Cure) -> "ColumnError":
        error = cls(cause, Cure("Name one with {}.", setting), *more)
        error.setting, error.candidates = setting, tuple(candidates)
        return error
