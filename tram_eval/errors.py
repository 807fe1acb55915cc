"""The errors that a user can mend. The command line exits 1 on bad data and 2 on bad usage."""

from collections.abc import Sequence

from tram_eval.core.problems import Conflict, DataError, UsageError

__all__ = [
    "ColumnError",
    "Conflict",
    "DataError",
    "Faults",
    "SeveralRuns",
    "SheetError",
    "UsageError",
]
_MOST_FAULTS = 300


class Faults(DataError):
    """Several faults, told at once so that one pass can mend them."""

    each: Sequence[str] = ()

    @classmethod
    def of(cls, faults: Sequence[str]) -> "Faults":
        told, more = list(faults[:_MOST_FAULTS]), len(faults) - _MOST_FAULTS
        if more > 0:
            told.append(f"There are {more:,} more.")
        error = cls(" ".join(told))
        error.each = told
        return error


class ColumnError(DataError):
    """Neither the contents nor the names show which column plays a role."""


class SeveralRuns(DataError):
    """The rows are those of several runs, which a column or their files tell apart."""

    column = ""
    values: Sequence[str] = ()


class SheetError(DataError):
    """Several sheets of a workbook could be the run."""
