"""Read a review back, tell whether someone has worked on it, and fill in its blank rows."""

import csv
import io
import json
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from tram_eval.core.inputs import is_blank
from tram_eval.errors import DataError, UsageError
from tram_eval.reading.formats import read_records
from tram_eval.reading.formats.records import Broken, where
from tram_eval.reading.logs.layout import Record
from tram_eval.reading.opening import open_files, text_of
from tram_eval.scoring.digest import DIGEST, hashed
from tram_eval.settings import Limits
from tram_eval.writing.output_files import atomic_path, atomic_write
from tram_eval.writing.safe_text import printable, spreadsheet_cell

Letters = Mapping[str, str]  # By digest.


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


def _changes(
    grid: Sequence[Sequence[Any]], letters: Letters, reviewer: str
) -> Iterator[tuple[int, int, str]]:
    """The cells to set, by row and column. A missing column `reviewer` is added."""
    names: list[str] = []
    for row, cells in enumerate(grid):
        if not {"digest", "correction"} <= set(names):
            names = [plain_name(str(cell or "")) for cell in cells]
            if {"digest", "correction"} <= set(names) and "reviewer" not in names:
                names += [""] * (max(map(len, grid)) - len(names)) + ["reviewer"]
                yield row, len(names) - 1, "reviewer"
            continue
        named = list(zip(names, cells, strict=False))
        is_open = all(is_blank(cell) for name, cell in named if name == "correction")
        if is_open and (digest := str(dict(named).get("digest")).strip()) in letters:
            yield row, names.index("correction"), letters[digest]
            yield row, names.index("reviewer"), reviewer


def _fill_lines(path: Path, letters: Letters, reviewer: str) -> None:
    with atomic_write(path) as file:
        for line in io.StringIO(text_of(path), newline=""):
            record = json.loads(line, strict=False) if line.strip() else {}
            grid = [list(record), list(record.values())]
            if changes := [each for each in _changes(grid, letters, reviewer) if each[0]]:
                record |= {[*record, "reviewer"][column]: text for _, column, text in changes}
            file.write(json.dumps(record) + "\n" if changes else line)


def _fill_csv(path: Path, letters: Letters, reviewer: str) -> None:
    lines = list(io.StringIO(text_of(path), newline=""))
    header = next((line for line in lines if "digest" in line.lower()), "")
    separator = max(",;\t|", key=header.count)
    grid = list(csv.reader(lines, delimiter=separator))
    for row, column, text in list(_changes(grid, letters, spreadsheet_cell(reviewer))):
        grid[row] += [""] * (column + 1 - len(grid[row]))
        grid[row][column] = text
    with atomic_write(path) as file:
        file.write("\ufeff")
        csv.writer(file, delimiter=separator).writerows(grid)


def _fill_workbook(path: Path, letters: Letters, reviewer: str) -> None:
    from openpyxl import load_workbook

    book = load_workbook(path)
    for sheet in book.worksheets:
        for row, column, text in _changes(list(sheet.values), letters, printable(reviewer)):
            sheet.cell(row + 1, column + 1, text).data_type = "s"  # Never a formula.
    with atomic_path(path) as partial:
        book.save(partial)


FILLERS = {".csv": _fill_csv, ".xlsx": _fill_workbook, ".jsonl": _fill_lines}
