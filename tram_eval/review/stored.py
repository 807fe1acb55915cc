"""Read a review back."""

import re
from collections.abc import Iterator
from pathlib import Path

from tram_eval.core.inputs import is_blank
from tram_eval.errors import DataError
from tram_eval.reading.fields import Record
from tram_eval.reading.formats import read_records
from tram_eval.reading.formats.records import Broken
from tram_eval.reading.opening import open_files
from tram_eval.reading.places import where
from tram_eval.settings import Limits


def plain_name(name: str) -> str:
    return re.sub(r"( \(\d+\)|\.\d+)$", "", name.strip().lower())  # As a repeated header is marked.


def _with_one_correction(item: Record, place: str) -> Record:
    record = {name.strip().lower(): cell for name, cell in item.items()}
    cells = [cell for name, cell in item.items() if plain_name(name) == "correction"]
    filled = {str(cell).strip().lower(): cell for cell in cells if not is_blank(cell)}
    if len(filled) > 1:
        raise DataError(f"{place}: two columns named 'correction' disagree. Keep one.")
    if filled:
        [record["correction"]] = filled.values()
    return record


def stored_rows(path: Path, name: str, limits: Limits) -> Iterator[tuple[Record, str]]:
    """Each record, with its names in lower case, and its place."""
    for file in open_files(path, name, limits):
        for batch in read_records(file, lambda cell: plain_name(cell) in ("digest", "correction")):
            for item, number in zip(batch.items, batch.places, strict=True):
                place = where(file.name, number)
                if not isinstance(item, dict):
                    problem = item.problem if isinstance(item, Broken) else "this is not a record"
                    raise DataError(f"{place}: {problem}.")
                yield _with_one_correction(item, place), place
