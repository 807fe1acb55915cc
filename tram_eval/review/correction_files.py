"""Read the corrections in a filled review."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from tram_eval.core.inputs import is_blank
from tram_eval.errors import DataError
from tram_eval.reading.fields import Record
from tram_eval.reading.opening import list_files
from tram_eval.review.correction_cells import both_readings_in
from tram_eval.review.stored import stored_rows
from tram_eval.scoring.digest import Digest, SamplingInfo
from tram_eval.scoring.scored import TwoReadings
from tram_eval.settings import Host
from tram_eval.writing.safe_text import printable


class Correction(NamedTuple):
    digest: Digest
    value: Any  # None for a drawn row that is not filled in.
    id: str
    run: str
    reviewer: str
    sampling: SamplingInfo | None
    place: str
    copy: int = 0  # Which of two reviewers' files it is in.
    response: str | None = None  # As its file shows it.
    is_picked: bool = False  # On the page, where a letter is never a label.
    both_readings: TwoReadings | None = None  # From a file that settles two reviews.


def run_name(name: str) -> str:
    """A run's name, without what a table adds to keep it text."""
    return printable(name).strip().lstrip("'")


def _text_in(record: Record, column: str) -> str:
    cell = record.get(column)
    return "" if is_blank(cell) else str(cell).strip()


def correction_in(record: Record, place: str, copy: int = 0) -> Correction:
    digest = Digest.parse(_text_in(record, "digest"))
    if not digest:
        raise ValueError(
            "the digest is missing or damaged, so nothing shows which response this corrects. "
            "Copy the row from a review file or a rows file."
        )
    drawn = _text_in(record, "draw")
    sampling = SamplingInfo.parse(drawn, digest)
    if drawn and not sampling:
        raise ValueError("the cell 'draw' is damaged, or is another row's. Sort whole rows only.")
    value = record.get("correction")
    response = record.get("response")
    return Correction(
        digest=digest,
        value=None if is_blank(value) else value,
        id=_text_in(record, "id"),
        run=run_name(_text_in(record, "run")),
        reviewer=_text_in(record, "reviewer"),
        sampling=sampling,
        place=place,
        copy=copy,
        response=None if response is None else str(response),
        both_readings=both_readings_in(record.get("readings")),
    )


def corrections_in_file(
    path: Path, copy: int, host: Host, faults: dict[str, str]
) -> Iterator[Correction]:
    """A damaged row is noted in `faults`, by its place."""
    if list_files([path]) != [path]:
        raise DataError(f"{path} is a folder. Give one file of corrections.")
    name = host.shown(path)
    if copy and host.hide_folders:  # Two reviewers' files may have one name.
        name += " (the second)"
    has_rows = has_the_column = False
    for record, place in stored_rows(path, name, host.limits):
        has_rows = True
        has_the_column |= "correction" in record
        if is_blank(record.get("correction")) and is_blank(record.get("draw")):
            continue
        try:
            yield correction_in(record, place, copy)
        except ValueError as error:
            faults[place] = str(error)
    if has_rows and not has_the_column:
        raise DataError(f"{host.shown(path)} has no column 'correction'.")
