"""Fill in a review's blank corrections, and leave all else in its file as it is."""

import csv
import io
import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from html import escape
from pathlib import Path
from typing import Any

from tram_eval.core.inputs import is_blank
from tram_eval.errors import DataError
from tram_eval.reading.files import zipfile
from tram_eval.review.stored import plain_name
from tram_eval.writing.output_files import atomic_path
from tram_eval.writing.safe_text import printable, spreadsheet_cell

Letters = Mapping[str, str]  # By digest.
_ROW = re.compile(r'(<row\b[^>]*?\br="(\d+)"[^>]*(?<!/)>)(.*?)(?=</row>)', re.DOTALL)
_CELL = re.compile(r'<c\b[^>]*?\br="([A-Z]+)\d+"[^>]*?(?:/>|>.*?</c>)', re.DOTALL)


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


def _in_lines(text: str, letters: Letters, reviewer: str) -> str:
    lines = list(io.StringIO(text, newline=""))
    for at, line in enumerate(lines):
        record = json.loads(line, strict=False) if line.strip() else {}
        grid = [list(record), list(record.values())]
        if changes := [each for each in _changes(grid, letters, reviewer) if each[0]]:
            record |= {[*record, "reviewer"][column]: cell for _, column, cell in changes}
            lines[at] = json.dumps(record, ensure_ascii=line.isascii()) + "\n"
    return "".join(lines)


def _in_csv(text: str, letters: Letters, reviewer: str) -> str:
    lines = list(io.StringIO(text, newline=""))
    header = next((line for line in lines if "digest" in line.lower()), "")
    separator = max(",;\t|", key=header.count)
    grid = list(csv.reader(lines, delimiter=separator))
    for row, column, cell in list(_changes(grid, letters, spreadsheet_cell(reviewer))):
        grid[row] += [""] * (column + 1 - len(grid[row]))
        grid[row][column] = cell
    filled = io.StringIO()
    csv.writer(filled, delimiter=separator).writerows(grid)
    return filled.getvalue()


def _in_text(content: bytes, fill: Callable[[str], str]) -> bytes:
    """Bytes of any other encoding pass through unchanged, so that no note is garbled."""
    encoding = {b"\xff\xfe": "utf-16-le", b"\xfe\xff": "utf-16-be"}.get(content[:2], "utf-8")
    text = content.decode(encoding, "surrogateescape")
    mark = "\ufeff" if text.startswith("\ufeff") else ""
    return (mark + fill(text.removeprefix(mark))).encode(encoding, "surrogateescape")


def _in_sheet(xml: str, changes: Iterable[tuple[int, int, str]]) -> str:
    from openpyxl.utils import get_column_letter

    by_row: dict[str, dict[str, str]] = defaultdict(dict)
    for row, column, text in changes:
        name, inside = get_column_letter(column + 1), f"<is><t>{escape(text)}</t></is>"
        by_row[str(row + 1)][name] = f'<c r="{name}{row + 1}" t="inlineStr">{inside}</c>'

    def filled(row: re.Match[str]) -> str:
        if row[2] not in by_row or _CELL.sub("", row[3]).strip():
            return row[0]
        cells = {cell[1]: cell[0] for cell in _CELL.finditer(row[3])} | by_row.pop(row[2])
        return row[1] + "".join(cells[it] for it in sorted(cells, key=lambda it: (len(it), it)))

    xml = _ROW.sub(filled, xml)
    if by_row:
        raise DataError("This workbook's cells cannot be filled in. Save the review as CSV.")
    return re.sub("<dimension [^>]*/>", "", xml)


def _in_workbook(content: bytes, letters: Letters, reviewer: str) -> bytes:
    """Only the cells are replaced. openpyxl's own save would drop formulas' values, and more."""
    from openpyxl import load_workbook

    changes = {}
    for sheet in load_workbook(io.BytesIO(content), read_only=True).worksheets:
        sheet.reset_dimensions()
        grid = list(sheet.values)
        changes[sheet._worksheet_path] = list(_changes(grid, letters, printable(reviewer)))
    filled = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(filled, "w") as new:
        for member in old.infolist():
            part, own = old.read(member), changes.get(member.filename)
            new.writestr(member, _in_sheet(part.decode(), own) if own else part)
    return filled.getvalue()


class _SavedMeanwhile(Exception):
    pass


def fill_in(path: Path, letters: Letters, reviewer: str) -> None:
    """If a person saves the file meanwhile, their version is filled in instead."""
    with suppress(_SavedMeanwhile), atomic_path(path) as partial:
        content = path.read_bytes()
        if content.startswith(b"PK"):
            partial.write_bytes(_in_workbook(content, letters, reviewer))
        else:
            fill = _in_csv if path.suffix.lower() == ".csv" else _in_lines
            partial.write_bytes(_in_text(content, lambda text: fill(text, letters, reviewer)))
        if path.read_bytes() != content:
            raise _SavedMeanwhile
        return
    fill_in(path, letters, reviewer)
