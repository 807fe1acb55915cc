"""Fill blank corrections in where they stand, and leave all else in the file as it is."""

import csv
import io
import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from tram_eval.core.inputs import is_blank
from tram_eval.reading.opening import text_of
from tram_eval.review.stored import plain_name
from tram_eval.writing.safe_text import printable, spreadsheet_cell
from tram_eval.writing.whole_files import whole_file, whole_path

Letters = Mapping[str, str]  # By digest.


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
    with whole_file(path) as file:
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
    with whole_file(path) as file:
        file.write("\ufeff")
        csv.writer(file, delimiter=separator).writerows(grid)


def _fill_workbook(path: Path, letters: Letters, reviewer: str) -> None:
    from openpyxl import load_workbook

    book = load_workbook(path)
    for sheet in book.worksheets:
        for row, column, text in _changes(list(sheet.values), letters, printable(reviewer)):
            sheet.cell(row + 1, column + 1, text).data_type = "s"  # Never a formula.
    with whole_path(path) as partial:
        book.save(partial)


FILLERS = {".csv": _fill_csv, ".xlsx": _fill_workbook, ".jsonl": _fill_lines}
