"""Turn flat records into checked rows. Where a batch fails, find the records at fault."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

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
FOR_ALL = object()  # Stands in for a letter that another extractor gave several samples together.


class Batch(NamedTuple):
    """Rows, and where each came from."""

    rows: FileRows
    file: str
    places: Sequence[Place]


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


def one_response_a_row(batch: Batch) -> Batch:
    """Give each sample of a question a row of its own."""
    rows = batch.rows
    if list not in {*map(type, rows.responses), *map(type, rows.finishes)}:
        return batch
    counts = [len(each) if isinstance(each, list) else 1 for each in rows.responses]
    origins = [(at, number) for at, count in enumerate(counts) for number in range(count)]
    spread = rows.picked([at for at, _ in origins])
    for row, (at, number) in enumerate(origins):
        if isinstance(finishes := rows.finishes[at], list):
            spread.finishes[row] = finishes[number] if number < len(finishes) else None
        if counts[at] > 1:
            spread.responses[row] = rows.responses[at][number]
            # One letter for several samples is a vote, or the first's. There is no telling.
            is_each = isinstance(checks := rows.checks[at], list) and len(checks) == counts[at]
            spread.checks[row] = checks[number] if is_each else rows.checks[at] and FOR_ALL
            own = 1 if rows.samples[at] is None else rows.samples[at]
            is_number = isinstance(own, int)
            spread.samples[row] = (
                (own - 1) * counts[at] + number + 1 if is_number else f"{own}.{number + 1}"
            )
    return Batch(spread, batch.file, [batch.places[at] for at, _ in origins])
