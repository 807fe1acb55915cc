"""Turn flat records into checked rows. Where a batch fails, find the records at fault."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from tram_eval.core.answer import LETTERS
from tram_eval.core.extractors import UnreadableReference
from tram_eval.core.problems import Cure, Problem, message_of
from tram_eval.core.references import SAY_THE_KIND
from tram_eval.core.rows import RowProblem
from tram_eval.errors import DataError
from tram_eval.reading.account import Account, placed
from tram_eval.reading.columns.cells import FileRows, to_rows
from tram_eval.reading.columns.flattening import FlatBatch
from tram_eval.reading.formats.records import Place
from tram_eval.reading.logs.layout import Record

Step = Callable[[FileRows], None]  # It completes or checks rows. A bad one raises ValueError.


class Batch(NamedTuple):
    """Rows, and where each came from."""

    rows: FileRows
    file: str
    places: Sequence[Place]


def drop_partial_options(rows: FileRows) -> None:
    """Options from a prompt that do not reach the reference were not all found."""
    for at, is_found in enumerate(rows.from_prompt if any(rows.from_prompt) else ()):
        if is_found and LETTERS.index(rows.references[at][-1]) >= len(rows.options[at] or ()):
            rows.options[at], rows.from_prompt[at] = None, False


def checked(batch: FlatBatch, steps: Sequence[Step], account: Account) -> Batch:
    def check(records: list[Record]) -> FileRows:
        rows = to_rows(records, batch)
        for step in steps:
            step(rows)
        return rows

    try:
        return Batch(check(batch.records), batch.file, batch.places)
    except ValueError:
        good, places = FileRows(), []
    for record, place in zip(batch.records, batch.places, strict=True):
        try:
            good.extend(check([record]))
            places.append(place)
        except ValueError as raised:
            error = raised.error if isinstance(raised, RowProblem) else raised
            if isinstance(error, UnreadableReference):
                raise DataError(placed(error.message, batch.file, place)) from None
            if SAY_THE_KIND in message_of(error).cures and not batch.columns.dataset:
                error = Problem(
                    message_of(error), Cure("Or name the benchmark with {}.", "dataset")
                )
            account.reject(batch.file, place, error)
    return Batch(good, batch.file, places)
