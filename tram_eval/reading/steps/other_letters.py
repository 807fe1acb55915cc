"""The letters that a harness read, which ours are checked against."""

from itertools import repeat

from tram_eval.errors import DataError
from tram_eval.reading.account import Account
from tram_eval.reading.columns.cells import letters_in
from tram_eval.reading.steps.checking import Batch
from tram_eval.settings import Settings


class OtherLetters:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._has_any = False

    def read(self, batch: Batch) -> None:
        rows = batch.rows
        if rows.checks.count(None) < len(rows.checks):
            question = (rows.options, rows.labels, rows.multiple)
            rows.checks = list(map(letters_in, rows.checks, repeat(self._settings), *question))
            self._has_any = self._has_any or any(rows.checks)

    def report(self, account: Account) -> None:
        if self._has_any:
            return
        if column := self._settings.check_against:
            raise DataError(f"The column {column!r} holds no option's letter to check against.")
        account.columns.pop("check", None)
