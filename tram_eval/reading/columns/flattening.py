"""One file's records, flattened so that a log reads like a table, with the role of each column."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from tram_eval.core.inputs import show
from tram_eval.reading.account import Account
from tram_eval.reading.columns.roles import Columns, find_columns, is_column
from tram_eval.reading.formats.known import read_records
from tram_eval.reading.formats.records import Broken, Place, Record, Records
from tram_eval.reading.io.files import File
from tram_eval.reading.logs.known import Log, recognise
from tram_eval.settings import Settings


class FlatBatch(NamedTuple):
    records: list[Record]
    columns: Columns
    file: str
    places: Sequence[Place]
    settings: Settings


def flat_records(
    file: File, settings: Settings, account: Account
) -> Iterator[tuple[list[Record], Sequence[Place], Log]]:
    log, file = None, replace(file, sheet=settings.sheet)
    for batch in read_records(file, partial(is_column, settings=settings)):
        if log is None and any(isinstance(item, dict) for item in batch.items):
            log = recognise(batch, file.name, file.has_siblings)
        records, places = _flatten(file.name, batch, log or Log(), account)
        if records and log:
            yield records, places, log


def read_flat(
    file: File, settings: Settings, account: Account, is_references: bool
) -> Iterator[FlatBatch]:
    columns = Columns()
    names: dict[str, Any] = {}
    for records, places, log in flat_records(file, settings, account):
        # A JSON file may bring a column in only after many rows.
        if not names.keys() >= set().union(*records) or not names:
            names |= dict.fromkeys(itertools.chain.from_iterable(records))
            columns = find_columns(names, file.name, settings, log, is_references)
            for role, name in columns.used().items():
                account.note_column(role, name + " (references file)" * is_references)
            if log.kind not in account.formats and not is_references:
                account.formats.append(log.kind)
        yield FlatBatch(records, columns, file.name, places, settings)


def _flatten(
    file: str, batch: Records, log: Log, account: Account
) -> tuple[list[Record], Sequence[Place]]:
    if type(log) is Log and set(map(type, batch.items)) == {dict}:
        return batch.items, batch.places
    records, places = [], []
    for item, place in zip(batch.items, batch.places, strict=True):
        if not isinstance(item, dict):
            stray = f"{show(item)} is not a record with named fields"
            account.reject(file, place, item.problem if isinstance(item, Broken) else stray)
            continue
        try:
            record = log.flatten(item)
        except (LookupError, TypeError, AttributeError) as error:
            account.reject(file, place, f"this record lacks the shape of {log.kind} ({error!r})")
            continue
        if record is not None:
            records.append(record)
            places.append(place)
    return records, places
