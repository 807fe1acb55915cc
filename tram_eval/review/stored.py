"""Read a review back, and tell whether someone has worked on it."""

import re
from collections.abc import Collection, Iterator
from hashlib import blake2b
from pathlib import Path

from tram_eval.core.inputs import is_blank
from tram_eval.errors import DataError, UsageError
from tram_eval.reading.fields import Record
from tram_eval.reading.files import zipfile
from tram_eval.reading.formats import read_records
from tram_eval.reading.formats.records import Broken
from tram_eval.reading.opening import open_files
from tram_eval.reading.places import where
from tram_eval.scoring.digest import DIGEST
from tram_eval.settings import Limits

UNSEALED = "s-000000000000"
_CHANGED = "has been changed since it was written"
_SEAL = re.compile(rb"s-[0-9a-f]{12}")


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


def _seal_of(content: bytes) -> bytes:
    return b"s-" + blake2b(content, digest_size=6).hexdigest().encode()


def seal(path: Path) -> None:
    """Put a digest of a file's bytes into its cells `seal`, or into a workbook's zip comment."""
    content = path.read_bytes()
    if content.startswith(b"PK"):
        with zipfile.ZipFile(path, "a") as archive:
            archive.comment = UNSEALED.encode()
        content = path.read_bytes()
    path.write_bytes(content.replace(UNSEALED.encode(), _seal_of(content)))


def _is_as_written(path: Path) -> bool:
    content = path.read_bytes()
    seals = _SEAL.findall(content[-200:])
    return any(_seal_of(content.replace(each, UNSEALED.encode())) == each for each in seals)


def _work_in(target: Path, our_columns: Collection[str], takes_any: bool) -> str | None:
    work, is_review = None, target.suffix.lower() == ".xlsx"
    for record, _ in stored_rows(target, str(target), Limits()):
        if not is_blank(record.get("correction")):
            return "holds corrections"
        is_review = is_review or "seal" in record or record.keys() >= {"correction", "digest"}
        if not any(DIGEST.fullmatch(str(cell)) for cell in record.values()):
            work = work or (None if takes_any else "is no review, or has been changed")
        elif not record.keys() <= {*our_columns}:
            work = _CHANGED
    return work or (_CHANGED if is_review and not _is_as_written(target) else None)


def refuse_overwriting(target: Path, our_columns: Collection[str], takes_any: bool = False) -> None:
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
