"""Read a review back, and tell whether someone has worked on it."""

import re
from collections.abc import Collection, Iterator
from pathlib import Path

from tram_eval.core.inputs import is_blank
from tram_eval.errors import DataError, UsageError
from tram_eval.reading.formats.known import read_records
from tram_eval.reading.formats.records import Broken, where
from tram_eval.reading.logs.layout import Record
from tram_eval.reading.opening import open_files
from tram_eval.scoring.digest import DIGEST, hashed
from tram_eval.settings import Limits


def plain_name(name: str) -> str:
    return re.sub(r"( \(\d+\)|\.\d+)$", "", name.strip().lower())  # As a repeated header is marked.


def _with_one_correction(item: Record, place: str) -> Record:
    record = {name.strip().lower(): cell for name, cell in item.items()}
    cells = [cell for name, cell in item.items() if plain_name(name) == "correction"]
    filled = {str(cell).strip().lower(): cell for cell in cells if not is_blank(cell)}
    if len(filled) > 1:
        raise DataError(f"{place}: two columns named 'correction' disagree. Keep one.")
    return record | {"correction": filled.popitem()[1]} if filled else record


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


def seal(record: Record, previous: str) -> str:
    """It changes with any word of this row or of those above, whatever the file's format."""
    cells = (str(cell) for name, cell in record.items() if name != "seal" and cell is not None)
    return "s" + hashed(previous + re.sub(r"\W+", "", "".join(cells)), 4)


def _work_in(target: Path, our_columns: Collection[str], takes_any: bool) -> str | None:
    previous, work = "", None
    for record, _ in stored_rows(target, str(target), Limits()):
        if not is_blank(record.get("correction")):
            return "holds corrections"
        if not any(DIGEST.fullmatch(str(cell)) for cell in record.values()):
            work = work or (None if takes_any else "is no review, or has been changed")
            continue
        previous = seal(record, previous) if "seal" in record else ""
        if record.get("seal", "") != previous or not record.keys() <= {*our_columns}:
            work = "has been changed since it was written"
    return work


def refuse_work(target: Path, our_columns: Collection[str], takes_any: bool = False) -> None:
    """Stop where writing would destroy someone's work. `takes_any` allows a file not ours."""
    if not target.is_file():
        return
    try:
        work = _work_in(target, our_columns, takes_any)
    except DataError:
        with target.open("rb") as file:  # It may be a review that was saved badly.
            head = file.read(10**6).replace(b"\0", b"").decode("latin-1").lower()
        may_be_ours = head.startswith("pk") or "correction" in head or DIGEST.search(head)
        work = "may hold corrections" if may_be_ours else None
    if work:
        raise UsageError(f"{target} {work}. Write to another file.")
