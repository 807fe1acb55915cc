"""The letters that a script or a harness read, which ours are checked against."""

from contextlib import suppress
from itertools import repeat
from typing import Any

from tram_eval.core.answer import LETTERS, Labels, Options
from tram_eval.core.robust import count_of
from tram_eval.errors import DataError
from tram_eval.reading.key_cells import as_key
from tram_eval.reading.read_log import ReadLog
from tram_eval.reading.steps.cells import FileRows
from tram_eval.reading.steps.checking import FOR_ALL
from tram_eval.reading.survey.plan import Plan


def _letters(
    cell: Any, form: str | None, options: Options, labels: Labels, multiple: bool
) -> str | None:
    if isinstance(cell, str) and len(cell) == 1 and cell in LETTERS and not labels:
        # Scripts write N, X or Z where they found no letter.
        return cell if cell in LETTERS[: count_of(options, labels)] else None
    with suppress(ValueError):
        return as_key(cell, form, options, labels, multiple)
    return None


class ScriptLetters:
    def __init__(self) -> None:
        self._has_any = False
        self._has_votes = False

    def read(self, rows: FileRows, plan: Plan) -> None:
        self._has_votes = self._has_votes or FOR_ALL in rows.checks
        if "mark" in plan.columns:
            rows.marks = [mark if isinstance(mark, bool) else None for mark in rows.marks]
        if "check" in plan.columns:
            question = (rows.options, rows.labels, rows.multiple)
            rows.checks = list(map(_letters, rows.checks, repeat(plan.check_form), *question))
        elif "mark" in plan.columns:
            # A tool that logs only its verdict read the reference where that is "right".
            pairs = zip(rows.marks, rows.references, strict=True)
            rows.checks = [reference if mark else None for mark, reference in pairs]
        self._has_any = self._has_any or any(rows.checks)

    def report(self, log: ReadLog) -> None:
        if self._has_any and self._has_votes:
            log.warn(
                "The checked column has one letter for several samples of some questions. Those "
                "count as unread by it, so its score here is too low."
            )
        if self._has_any:
            return
        if column := log.reading.check_against:
            raise DataError(f"The column {column!r} holds no option's letter to check against.")
        log.columns.pop("check", None)
