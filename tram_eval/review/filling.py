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
from typing import Any, NamedTuple

from tram_eval.core.inputs import is_blank
from tram_eval.errors import DataError
from tram_eval.reading.files import zipfile
from tram_eval.review.stored import plain_name
from tram_eval.writing.output_files import atomic_path
from tram_eval.writing.safe_text import printable, spreadsheet_cell

Letters = Mapping[str, str]  # By digest.
_ROW = re.compile(
    r'(?P<tag><row\b[^>]*?\br="(?P<number>\d+)"[^>]*(?<!/)>)(?P<cells>.*?)(?=</row>)', re.DOTALL
)
_CELL = re.compile(r'<c\b[^>]*?\br="(?P<column>[A-Z]+)\d+"[^>]*?(?:/>|>.*?</c>)', re.DOTALL)
_UTF_16 = {b"\xff\xfe": "utf-16-le", b"\xfe\xff": "utf-16-be"}  # By their first bytes.


class _Change(NamedTuple):
    row: int
    column: int
    text: str


def _header_of(grid: Sequence[Sequence[Any]]) -> tuple[int, list[str]] | None:
    """Its row and its names. Someone may have put notes above it."""
    for row, cells in enumerate(grid):
        names = [plain_name(str(cell or "")) for cell in cells]
        if "digest" in names and "correction" in names:
            return row, names
    return None


def _changes(grid: Sequence[Sequence[Any]], letters: Letters, reviewer: str) -> Iterator[_Change]:
    """The cells to set. A missing column `reviewer` is added."""
    header = _header_of(grid)
    if not header:
        return
    header_row, names = header
    if "reviewer" in names:
        reviewer_column = names.index("reviewer")
    else:
        reviewer_column = max(map(len, grid))
        yield _Change(header_row, reviewer_column, "reviewer")
    for row in range(header_row + 1, len(grid)):
        named = list(zip(names, grid[row], strict=False))
        is_open = all(is_blank(cell) for name, cell in named if name == "correction")
        digest = str(dict(named).get("digest")).strip()
        if is_open and digest in letters:
            yield _Change(row, names.index("correction"), letters[digest])
            yield _Change(row, reviewer_column, reviewer)


def _in_lines(text: str, letters: Letters, reviewer: str) -> str:
    """Each record is taken as a table of a header and one row."""
    lines = list(io.StringIO(text, newline=""))
    for at, line in enumerate(lines):
        record = json.loads(line, strict=False) if line.strip() else {}
        grid = [list(record), list(record.values())]
        changes = [change for change in _changes(grid, letters, reviewer) if change.row > 0]
        if changes:
            keys = [*record, "reviewer"]
            record |= {keys[change.column]: change.text for change in changes}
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
    encoding = _UTF_16.get(content[:2], "utf-8")
    text = content.decode(encoding, "surrogateescape")
    mark = "\ufeff" if text.startswith("\ufeff") else ""
    return (mark + fill(text.removeprefix(mark))).encode(encoding, "surrogateescape")


def _in_sheet(xml: str, changes: Iterable[_Change]) -> str:
    from openpyxl.utils import column_index_from_string, get_column_letter

    by_row: dict[str, dict[str, str]] = defaultdict(dict)
    for row, column, text in changes:
        letter = get_column_letter(column + 1)
        number = str(row + 1)
        inside = f"<is><t>{escape(text)}</t></is>"
        by_row[number][letter] = f'<c r="{letter}{number}" t="inlineStr">{inside}</c>'

    def filled(row: re.Match[str]) -> str:
        has_more_than_cells = _CELL.sub("", row["cells"]).strip()
        if row["number"] not in by_row or has_more_than_cells:
            return row.group()
        cells = {cell["column"]: cell.group() for cell in _CELL.finditer(row["cells"])}
        cells |= by_row.pop(row["number"])
        return row["tag"] + "".join(cells[it] for it in sorted(cells, key=column_index_from_string))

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
            part = old.read(member)
            own = changes.get(member.filename)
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
