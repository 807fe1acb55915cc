"""One file's records, flattened so that a log reads like a table."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from tram_eval.core.inputs import show
from tram_eval.errors import DataError
from tram_eval.reading.column_roles import is_column
from tram_eval.reading.fields import Record
from tram_eval.reading.files import File, Spool
from tram_eval.reading.formats import read_records
from tram_eval.reading.formats.records import Broken, Records
from tram_eval.reading.logs import recognise
from tram_eval.reading.logs.layout import PART, Layout, LeftOut
from tram_eval.reading.places import Place
from tram_eval.reading.read_log import ReadLog
from tram_eval.settings import Reading


@dataclass(eq=False)
class Origin:
    """The file that records came from."""

    name: str
    reading: Reading
    layout: type[Layout] = Layout
    has_lists: bool = True  # Whether its format has lists of its own.
    guessed_encoding: str | None = None


class FlatBatch(NamedTuple):
    records: list[Record]
    places: Sequence[Place]
    origin: Origin


def flat_records(file: File, reading: Reading, log: ReadLog) -> Iterator[tuple[Records, Layout]]:
    layout = None
    for batch in read_records(file, partial(is_column, reading=reading)):
        if layout is None and any(isinstance(item, dict) for item in batch.items):
            layout = batch.layout or recognise(batch.items, file)
        records, places = _flatten(batch, layout or Layout(file), reading, log)
        if records and layout:
            yield replace(batch, items=records, places=places), layout


def _revised(batches: Iterator[tuple[Records, Layout]]) -> Iterator[tuple[Records, Layout]]:
    """Hold a file's records back where its layout must see them all before it can finish one."""
    for batch, layout in batches:
        if not layout.revises:
            yield batch, layout
            continue
        with Spool() as spool:
            for each, _ in itertools.chain([(batch, layout)], batches):
                spool.add(each)
            for each in spool:
                yield replace(each, items=list(map(layout.revised, each.items))), layout


def read_flat(file: File, reading: Reading, log: ReadLog) -> Iterator[FlatBatch]:
    origin = Origin(file.name, reading)
    parts: set[tuple[str, int]] = set()

    def note_encoding(encoding: str) -> None:
        log.encodings[encoding] = None
        origin.guessed_encoding = None if reading.encoding else encoding

    file = replace(file, sheet=reading.sheet, encoding=reading.encoding, on_encoding=note_encoding)
    for batch, layout in _revised(flat_records(file, reading, log)):
        records = batch.items
        layout.check_columns(records[0])
        if PART in records[0]:
            parts.update(record[PART] for record in records)
        if len(parts) > 1:
            raise DataError(
                f"{file.name} holds several runs, by different providers or prompts, so it has no "
                "one score. Give it to compare."
            )
        if layout.filter:
            log.filters[layout.filter] = None
        if batch.part and batch.part != origin.name:
            origin = replace(origin, name=batch.part)
        origin.layout = type(layout)
        origin.has_lists = batch.has_lists
        yield FlatBatch(records, batch.places, origin)


def _flatten(
    batch: Records, layout: Layout, reading: Reading, log: ReadLog
) -> tuple[list[Record], Sequence[Place]]:
    if type(layout) is Layout and set(map(type, batch.items)) == {dict}:
        return batch.items, batch.places
    records, places, file = [], [], batch.part or layout.file.name
    for item, place in zip(batch.items, batch.places, strict=True):
        if not isinstance(item, dict | Broken):
            item = Broken(f"{show(item)} is not a record with named fields", is_chance=True)
        if isinstance(item, Broken):
            log.reject(file, place, ValueError(item.problem), item.is_chance)
            continue
        try:
            record = layout.flatten(item)
        except LeftOut as kind:
            log.passed_over[str(kind)] += 1
        except DataError:
            raise
        except (LookupError, TypeError, AttributeError, ValueError) as error:
            problem = ValueError(f"this record lacks the shape of {layout.kind} ({error!r})")
            log.reject(file, place, problem)
        else:
            if record is not None and reading.part in (None, record.get(PART, reading.part)):
                records.append(record)
                places.append(place)
    return records, places
