"""A first look at a file: its sheets, its first records, and the column guessed for each role."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from tram_eval.errors import ColumnError, DataError
from tram_eval.reading.column_names import SETTING_OF, is_column
from tram_eval.reading.columns.finding import dotted, examples, find_columns
from tram_eval.reading.columns.flattening import flat_records
from tram_eval.reading.files import File
from tram_eval.reading.formats import workbooks
from tram_eval.reading.formats.records import Records
from tram_eval.reading.logs.layout import PART, Layout, Record
from tram_eval.reading.opening import open_files
from tram_eval.reading.read_log import ReadLog
from tram_eval.settings import Host, Reading

_ROLE_OF = {setting: role for role, setting in SETTING_OF.items()}


class Preview(NamedTuple):
    sheets: list[str]
    names: list[str]
    records: list[Record]
    guesses: dict[str, str]  # By role, and for "sheet".
    questions: set[str]  # The roles that a person must settle.


def _guesses(
    names: Record, reading: Reading, layout: type[Layout], is_references: bool
) -> tuple[dict[str, str], set[str]]:
    questions: set[str] = set()
    while True:
        try:
            settled = replace(reading, without=frozenset(questions))
            columns = find_columns(names, "", settled, layout, is_references)
        except ColumnError as error:
            if (role := _ROLE_OF[error.message.hints[0].setting]) in questions:
                raise
            questions.add(role)
        else:
            asked_in = columns.question or columns.prompt or ""
            return columns.used() | {"question": asked_in}, questions


def _sound_records(file: File, reading: Reading, host: Host) -> Iterator[tuple[Records, Layout]]:
    """Bad records are passed over here, since scoring the file will name them."""
    return flat_records(file, reading, ReadLog(replace(reading, skip_invalid=True), host))


def preview(path: Path, reading: Reading, host: Host, is_references: bool) -> Preview:
    for file in open_files(path, host.shown(path), host.limits):
        sheets: list[str] = []
        likely = [""]
        if file.has_member(workbooks.MEMBER):
            sheets, likely = workbooks.sheets_of(file, partial(is_column, reading=reading))
        batches = _sound_records(replace(file, sheet=reading.sheet or likely[0]), reading, host)
        first, layout = next(batches, (Records([], ()), Layout(file)))
        if (records := first.items) or sheets:
            cells = examples(records)
            names = [name for name in dotted(cells) if name[:1] not in "\0"]
            guesses, questions = _guesses(cells, reading, type(layout), is_references)
            questions |= {"sheet"} if likely[1:] else set()
            guesses["sheet"] = likely[0]
            return Preview(sheets, names, [*map(dotted, records[:3])], guesses, questions)
    raise DataError(f"{host.shown(path)} has no rows to score.")


def parts_of(path: Path, reading: Reading, host: Host) -> list[tuple[str, int]]:
    """The runs in a file whose layout may hold several."""
    parts: set[tuple[str, int]] = set()
    for file in open_files(path, host.shown(path), host.limits):
        for batch, _ in _sound_records(file, reading, host):
            if PART not in batch.items[0]:
                return []
            parts.update(record[PART] for record in batch.items)
    return sorted(parts, key=lambda part: part[1])
