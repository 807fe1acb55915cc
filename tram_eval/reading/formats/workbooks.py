"""Records from xlsx, with each cell as the spreadsheet shows it."""

import itertools
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from tram_eval.errors import DataError, SheetError
from tram_eval.reading.formats.number_formats import displayed
from tram_eval.reading.formats.records import IsColumn, Records
from tram_eval.reading.formats.tables import TITLE_LINES, Line, find_header, read_table
from tram_eval.reading.io.files import File
from tram_eval.settings import MB

_Merged = dict[int, dict[int, int]]  # By first row and column, the last row of a merged cell.
_Sheet = tuple[Any, Any, _Merged]  # Its values, its formulas and its merged cells.
MEMBER = "xl/workbook.xml"
_MERGE = re.compile(rb"""<(?:\w+:)?mergeCell\s+ref=["']([A-Z]+\d+:[A-Z]+\d+)""")


def _merged(sheet: Any) -> _Merged:
    """openpyxl drops merges when it streams a sheet, and they stand after the rows."""
    from openpyxl.utils import range_boundaries

    merged: _Merged = {}
    with sheet._get_source() as source:
        tail = b""
        while block := source.read(MB):
            for cells in _MERGE.findall(tail + block):
                column, first, _, last = range_boundaries(cells.decode())
                merged.setdefault(first, {})[column - 1] = last
            tail = block[-100:]
    return merged


def _sheet_lines(values: Any, formulas: Any, merged: _Merged) -> Iterator[Line]:
    from openpyxl.utils.escape import unescape

    def text(cell: Any, formula: Any) -> str:
        # Text that starts with "=" is stored as a formula with no value.
        value = formula if cell.value is None else cell.value
        return unescape(value) if isinstance(value, str) else displayed(value, cell.number_format)

    values.reset_dimensions()  # Some writers declare too few rows.
    formulas.reset_dimensions()
    width = 0
    filling: dict[int, tuple[str, int]] = {}
    for number, pair in enumerate(zip(values.rows, formulas.values, strict=True), 1):
        cells = list(itertools.starmap(text, zip(*pair, strict=True)))
        width = max(width, len(cells))
        cells += [""] * (width - len(cells))
        if any(cells):
            for column, (above, last) in filling.items():
                cells[column] = above if number <= last else cells[column]
        for column, last in merged.get(number, {}).items():
            if column < width:
                filling[column] = cells[column], last
        yield cells, f"row {number}"


@contextmanager
def _sheets(file: File) -> Iterator[dict[str, _Sheet]]:
    import openpyxl

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # About styles and extensions, which do not matter.
            books = [
                openpyxl.load_workbook(file.stream, read_only=True, data_only=data_only).worksheets
                for data_only in (True, False)
            ]
        yield {
            sheet.title: (sheet, twin, _merged(sheet)) for sheet, twin in zip(*books, strict=True)
        }
    except DataError:
        raise
    except Exception as error:  # openpyxl lets its parsers' errors through, of many types.
        raise DataError(f"{file.name} is a damaged workbook: {error}.") from None


def _likely(sheets: dict[str, _Sheet], is_column: IsColumn) -> list[str]:
    """The sheets with the surest header, or where none has a known name, the fullest."""
    heads = {
        title: [cells for cells, _ in itertools.islice(_sheet_lines(*sheet), TITLE_LINES)]
        for title, sheet in sheets.items()
    }
    sureness = {title: find_header(head, is_column)[0] for title, head in heads.items()}
    if best := max(sureness.values()):
        return [title for title in sheets if sureness[title] == best]
    return [max(heads, key=lambda title: sum(sum(map(bool, cells)) for cells in heads[title]))]


def sheets_of(file: File, is_column: IsColumn) -> tuple[list[str], list[str]]:
    """All of a workbook's sheets, and those that may be the run."""
    with _sheets(file) as sheets:
        return list(sheets), _likely(sheets, is_column)


def read_xlsx(file: File, is_column: IsColumn) -> Iterator[Records]:
    with _sheets(file) as sheets:
        first, *more = [file.sheet] if file.sheet in sheets else _likely(sheets, is_column)
        if more:
            titles = ", ".join(map(repr, [first, *more]))
            raise SheetError(f"{file.name} has a table on each of {titles}. Save one to a file.")
        yield from read_table(file, _sheet_lines(*sheets[str(first)]), is_column)
