"""Write records as CSV, xlsx or JSON Lines, whole or not at all."""

import csv
import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

from tram_eval.errors import DataError
from tram_eval.writing import safe_text
from tram_eval.writing.whole_files import whole_file, whole_path

Write = Callable[[Mapping[str, Any]], object]
_SHEET_ROWS = 1_048_575
_WIDTHS = {"response": 90, "question": 45, "options": 40, "instructions": 60}


def _texts(record: Mapping[str, Any], columns: Sequence[str]) -> Iterator[str]:
    for cell in map(record.get, columns):
        is_list = isinstance(cell, list)
        yield json.dumps(cell, ensure_ascii=False) if is_list else "" if cell is None else str(cell)


@contextmanager
def _lines(target: Path, _: Sequence[str]) -> Iterator[Write]:
    with whole_file(target) as file:
        yield lambda record: file.write(json.dumps(record) + "\n")


@contextmanager
def _csv(target: Path, columns: Sequence[str]) -> Iterator[Write]:
    with whole_file(target) as file:
        file.write("\ufeff")  # Without it, Excel does not take the file for UTF-8.
        table = csv.writer(file)
        table.writerow(map(safe_text.spreadsheet_cell, columns))
        yield lambda record: table.writerow(
            map(safe_text.spreadsheet_cell, _texts(record, columns))
        )


@contextmanager
def _workbook(target: Path, columns: Sequence[str]) -> Iterator[Write]:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)
    sheet, count = book.create_sheet("Review"), 0
    wrapped = Alignment(vertical="top", wrap_text=True)
    sheet.freeze_panes = "A2"
    for number, name in enumerate(columns, 1):
        sheet.column_dimensions[get_column_letter(number)].width = _WIDTHS.get(name, 12)

    def cell(text: str, is_header: bool = False) -> Any:
        made = WriteOnlyCell(sheet, safe_text.printable(text, keep_lines=True) or None)
        made.data_type, made.alignment = "s", wrapped  # Never a formula.
        if is_header:
            made.font = Font(bold=True)
        return made

    def write(record: Mapping[str, Any]) -> None:
        nonlocal count
        if (count := count + 1) > _SHEET_ROWS:
            raise DataError(f"{target} cannot hold so many rows. Write a .csv or .jsonl file.")
        sheet.append(list(map(cell, _texts(record, columns))))

    with whole_path(target) as path:
        try:
            sheet.append([cell(name, is_header=True) for name in columns])
            yield write
        finally:  # Saving is also what removes openpyxl's own temporary file.
            book.save(path)


_WRITERS = {".csv": _csv, ".xlsx": _workbook, ".jsonl": _lines}
SUFFIXES = tuple(_WRITERS)


def table_file(target: Path, columns: Sequence[str]) -> AbstractContextManager[Write]:
    """In the format that the suffix names. JSON Lines holds each record exactly."""
    return _WRITERS[target.suffix.lower()](target, columns)
