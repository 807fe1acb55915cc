"""The errors that a user can cure. The command line exits 1 on bad data and 2 on bad usage."""


class DataError(ValueError):
    """A file cannot be scored as it stands."""


class UsageError(ValueError):
    """The arguments do not make sense."""


class ColumnError(DataError):
    """A column must be named, because none or several of the usual names are there."""

    def __init__(self, message: str, setting: str, candidates: list[str]) -> None:
        super().__init__(message)
        self.setting = setting
        self.candidates = candidates
