"""The letters that a harness read, which ours are checked against."""

from contextlib import suppress
from typing import Any

from tram_eval.core.answer import LETTERS, Labels, Options
from tram_eval.core.inputs import as_flag
from tram_eval.core.references import as_reference
from tram_eval.errors import DataError
from tram_eval.reading.account import Account
from tram_eval.reading.columns.cells import by_dataset
from tram_eval.reading.steps.checking import FOR_ALL, Batch
from tram_eval.settings import DATASETS, Settings


def _if_marked(mark: Any, reference: str) -> str | None:
    """A tool that logs only its verdict read the reference where that is "right"."""
    with suppress(ValueError):
        return reference if as_flag(mark) else None
    return None


class OtherLetters:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._has_any = self._has_votes = False

    def _letters(self, cell: Any, options: Options, labels: Labels, multiple: bool) -> str | None:
        """Numbers are read as the references' are."""
        if isinstance(cell, str) and len(cell) == 1 and cell in LETTERS and not labels:
            return cell
        if (kind := self._settings.reference_as) in ("index0", "index1"):
            with suppress(ValueError):
                return as_reference(cell, options, labels, multiple, kind)
        with suppress(ValueError):
            letter = by_dataset(cell, DATASETS.get(self._settings.dataset or ""))
            return letter or as_reference(cell, options, labels, multiple)
        return None

    def read(self, batch: Batch) -> None:
        rows = batch.rows
        self._has_votes = self._has_votes or FOR_ALL in rows.checks
        if rows.checks.count(None) < len(rows):
            question = (rows.options, rows.labels, rows.multiple)
            rows.checks = list(map(self._letters, rows.checks, *question))
        elif rows.marks.count(None) < len(rows):
            rows.checks = list(map(_if_marked, rows.marks, rows.references))
        self._has_any = self._has_any or any(rows.checks)

    def report(self, account: Account) -> None:
        if self._has_any and self._has_votes:
            account.warn(
                "The checked column has one letter for several samples of some questions. Those "
                "count as unread by it, so its score here is too low."
            )
        if self._has_any:
            return
        if column := self._settings.check_against:
            raise DataError(f"The column {column!r} holds no option's letter to check against.")
        account.columns.pop("check", None)
