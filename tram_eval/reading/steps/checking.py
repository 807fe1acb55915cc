"""Turn flat records into checked rows. Where a batch fails, find the records at fault."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from tram_eval.core.extractors import check_reference
from tram_eval.core.problems import message_of
from tram_eval.errors import SystematicError
from tram_eval.reading.account import Account
from tram_eval.reading.columns.cells import Rows, to_rows
from tram_eval.reading.columns.flattening import FlatBatch
from tram_eval.reading.formats.records import Place, Record

Step = Callable[[Rows], None]  # It completes or checks rows, and raises ValueError for a bad one.


class Batch(NamedTuple):
    """Rows, and where each came from."""

    rows: Rows
    file: str
    places: Sequence[Place]


def references_are_options(rows: Rows) -> None:
    if any(rows.options) or any(rows.labels):
        counts = (len(options or ()) for options in rows.options)
        for letters, count, labels in set(zip(rows.references, counts, rows.labels, strict=True)):
            if count or labels:
                check_reference(letters, ("",) * count, labels, None)


def checked(batch: FlatBatch, steps: Sequence[Step], account: Account) -> Batch:
    def check(records: list[Record]) -> Rows:
        rows = to_rows(records, batch.columns, batch.settings)
        for step in steps:
            step(rows)
        return rows

    try:
        return Batch(check(batch.records), batch.file, batch.places)
    except ValueError:
        good, places = [], []
    for record, place in zip(batch.records, batch.places, strict=True):
        try:
            good.append(check([record]))
        except ValueError as error:
            account.reject(
                batch.file, place, message_of(error), not isinstance(error, SystematicError)
            )
        else:
            places.append(place)
    return Batch(Rows.joined(good), batch.file, places)
