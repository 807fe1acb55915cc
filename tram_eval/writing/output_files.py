"""Write a file whole or not at all, and write records as a table."""

import csv
import json
import os
import shutil
import stat
import uuid
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from tram_eval.errors import DataError, UsageError
from tram_eval.phrases import listed
from tram_eval.writing import safe_text
from tram_eval.writing.seals import UNSEALED, seal_table

Write = Callable[[Mapping[str, Any]], object]
_SHEET_ROWS = 1_048_575
_WIDTHS = {"response": 90, "question": 45, "options": 40, "instructions": 60}


@contextmanager
def atomic_path(target: Path) -> Iterator[Path]:
    """An empty file to write, which takes the target's place if all goes well."""
    real = target.resolve()
    if real.exists() and not real.is_file():
        raise UsageError(f"{target} is not a plain file. Name a file to write.")
    partial = real.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        partial.touch()
        if real.exists():  # Before any row is in it.
            partial.chmod(real.stat().st_mode | stat.S_IWUSR)
        yield partial
        if real.exists():
            shutil.copymode(real, partial)
        os.replace(partial, real)
    except OSError as error:
        raise DataError(f"{target} cannot be written: {error.strerror}.") from None
    finally:
        if partial.exists():
            partial.unlink()


def _as_text(path: Path) -> IO[str]:
    return path.open("w", encoding="utf-8", errors="backslashreplace", newline="")


@contextmanager
def atomic_write(target: Path) -> Iterator[IO[str]]:
    with atomic_path(target) as path, _as_text(path) as file:
        yield file


def suffix_among(target: Path, kind: str, suffixes: Sequence[str]) -> str:
    if (suffix := target.suffix.lower()) not in suffixes:
        known = listed(suffixes, "or")
        raise UsageError(f"The {kind} file must end in {known}, and {target} does not.")
    return suffix


def _texts(record: Mapping[str, Any], columns: Sequence[str]) -> Iterator[str]:
    for cell in map(record.get, columns):
        is_list = isinstance(cell, list)
        yield json.dumps(cell, ensure_ascii=False) if is_list else "" if cell is None else str(cell)


@contextmanager
def _lines(path: Path, _: Sequence[str]) -> Iterator[Write]:
    with _as_text(path) as file:
        yield lambda record: file.write(json.dumps(record) + "\n")


@contextmanager
def _csv(path: Path, columns: Sequence[str]) -> Iterator[Write]:
    with _as_text(path) as file:
        file.write("\ufeff")  # Without it, Excel does not take the file for UTF-8.
        table = csv.writer(file)
        table.writerow(map(safe_text.spreadsheet_cell, columns))
        yield lambda record: table.writerow(
            map(safe_text.spreadsheet_cell, _texts(record, columns))
        )


@contextmanager
def _workbook(path: Path, columns: Sequence[str]) -> Iterator[Write]:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)
    sheet, count = book.create_sheet("Rows"), 0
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
            raise DataError("A workbook cannot hold so many rows. Write a .csv or .jsonl file.")
        sheet.append(list(map(cell, _texts(record, columns))))

    try:
        sheet.append([cell(name, is_header=True) for name in columns])
        yield write
    finally:  # Saving is also what removes openpyxl's own temporary file.
        book.save(path)


_WRITERS = {".csv": _csv, ".xlsx": _workbook, ".jsonl": _lines}
SUFFIXES = tuple(_WRITERS)


@contextmanager
def table_file(target: Path, columns: Sequence[str]) -> Iterator[Write]:
    """In the format that the suffix names, and sealed."""
    suffix = target.suffix.lower()
    has_its_seal = "seal" in columns or suffix == ".xlsx"
    with atomic_path(target) as path:
        with _WRITERS[suffix](path, columns if has_its_seal else [*columns, "seal"]) as write:
            yield lambda record: write({**record, "seal": UNSEALED})
        seal_table(path)
