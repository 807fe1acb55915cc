"""The errors that a user can cure. The command line exits 1 on bad data and 2 on bad usage."""

from tram_eval.core.problems import Cure, Problem, UsageError

__all__ = ["ColumnError", "Conflict", "DataError", "SheetError", "UsageError"]


class DataError(Problem):
    """A file cannot be scored as it stands."""


class Conflict(DataError):
    """Two records are sound, but disagree on a question."""


class ColumnError(DataError):
    """A column must be named, because none or several of the usual names are there."""

    @classmethod
    def asking(cls, cause: str, setting: str, *more: Cure) -> "ColumnError":
        return cls(cause, Cure("Name one with {}.", setting), *more)


class SheetError(DataError):
    """Several sheets of a workbook could be the run."""
