"""Records from CSV, TSV, xlsx and Parquet."""

import csv
import datetime
import io
import itertools
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from tram_eval.errors import DataError
from tram_eval.reading.files import File, seekable
from tram_eval.reading.records import Broken, IsColumn, Place, Records, in_batches, too_large

_Line = tuple[list[str], Place]
_BINARY = re.compile(r"[\0-\x08\x0e-\x1a]")
_TITLE_LINES = 30  # How far down the header is looked for.


def _find_header(lines: list[list[str]], is_column: IsColumn) -> tuple[int, int]:
    """How sure it is (0 to 2) that a line is the header, and which line."""
    known = [min(2, sum(map(is_column, cells))) for cells in lines]
    if any(known):
        return max(known), known.index(max(known))
    return 0, next((at for at, cells in enumerate(lines) if "".join(cells).strip()), 0)


def _records(header: list[str], lines: Iterable[_Line]) -> Iterator[tuple[Any, Place, int]]:
    seen: Counter[str] = Counter()
    names = []
    for name in (cell.strip() for cell in header):
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    for cells, place in lines:
        text = "".join(cells)
        if not text or text.isspace():
            continue
        if len(cells) > len(names) and "".join(cells[len(names) :]).strip():
            problem = f"the row has {len(cells)} cells, but the header has {len(names)}"
            yield Broken(problem + " (a cell that holds the separator needs quotes)"), place, 0
        else:
            yield dict(zip(names, cells, strict=False)), place, len(text)


def _csv_lines(file: File, blocks: Iterable[str], separator: str) -> Iterator[_Line]:
    def lines() -> Iterator[str]:
        for block in blocks:
            if len(block) >= file.limits.record:
                raise too_large(file, start)
            yield from io.StringIO(block.replace("\0", "\ufffd"), newline="")  # 3.10 refuses NUL.

    csv.field_size_limit(max(csv.field_size_limit(), file.limits.record))
    reader = csv.reader(lines(), delimiter=separator, skipinitialspace=True, strict=True)
    start = 1
    try:
        for cells in reader:
            yield cells, start
            start = reader.line_num + 1
    except csv.Error as error:
        if "field limit" in str(error):
            raise too_large(file, start) from None
        # There is no telling how many rows a stray quote swallowed, so this cannot be skipped.
        raise DataError(
            f"{file.name}, line {start}: a quote is left open or is out of place ({error}). "
            'Inside a quoted cell, write a quote as "".'
        ) from None


def is_text(file: File) -> bool:
    head = file.text[0][:4096]
    return len(_BINARY.findall(head)) <= max(2, len(head) // 50)


def read_csv(file: File, is_column: IsColumn) -> Iterator[Records]:
    first, rest = file.text
    opening = (line[:20_000] for line in io.StringIO(first, newline=None) if line.strip(",;\t\n "))
    head = list(itertools.islice(opening, _TITLE_LINES)) or [""]
    guesses = []
    for separator in ",;\t|":
        split = [
            next(csv.reader([line.replace("\0", "")], delimiter=separator), []) for line in head
        ]
        sureness, at = _find_header(split, is_column)
        guesses.append((sureness, len(split[at]), separator))
    separator = max(guesses, key=lambda guess: guess[:2])[2]
    blocks = itertools.chain([first], rest)
    yield from _table(file, _csv_lines(file, blocks, separator), is_column)


def _table(file: File, lines: Iterator[_Line], is_column: IsColumn) -> Iterator[Records]:
    filled = (line for line in lines if "".join(line[0]).strip())
    head = list(itertools.islice(filled, _TITLE_LINES))
    if head:
        _, at = _find_header([cells for cells, _ in head], is_column)
        if at:
            file.warn(f"In {file.name}, {at} line(s) above the header were taken as a title.")
        yield from in_batches(_records(head[at][0], itertools.chain(head[at + 1 :], lines)), file)


def _cell_text(value: Any) -> str:
    from openpyxl.utils.escape import unescape

    if isinstance(value, str):
        return str(unescape(value))
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime.time) and not value.second:
        return value.strftime("%H:%M")
    return "" if value is None else str(value)


def _sheet_lines(values: Any, formulas: Any) -> Iterator[_Line]:
    """Text that starts with "=" is stored as a formula with no value, so fall back on that."""
    values.reset_dimensions()  # Some writers declare too few rows.
    formulas.reset_dimensions()
    width = 0
    for number, pair in enumerate(zip(values.values, formulas.values, strict=True), 1):
        cells = [_cell_text(b if a is None else a) for a, b in zip(*pair, strict=True)]
        width = max(width, len(cells))
        yield cells + [""] * (width - len(cells)) if cells else [], f"row {number}"


def read_xlsx(file: File, is_column: IsColumn) -> Iterator[Records]:
    import openpyxl

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # About styles and extensions, which do not matter.
            books = [
                openpyxl.load_workbook(file.stream, read_only=True, data_only=data_only).worksheets
                for data_only in (True, False)
            ]
        sheets = list(zip(*books, strict=True))
        heads = [itertools.islice(_sheet_lines(*sheet), _TITLE_LINES) for sheet in sheets]
        sureness = [_find_header([cells for cells, _ in head], is_column)[0] for head in heads]
        runs = [
            sheet for sheet, sure in zip(sheets, sureness, strict=True) if sure == max(sureness)
        ]
        if len(runs) > 1 and max(sureness):
            titles = ", ".join(repr(sheet[0].title) for sheet in runs)
            raise DataError(f"{file.name} has a table on each of {titles}. Save one to a file.")
        yield from _table(file, _sheet_lines(*runs[0]), is_column)
    except DataError:
        raise
    except Exception as error:  # openpyxl lets its parsers' errors through, of many types.
        raise DataError(f"{file.name} is a damaged workbook: {error}.") from None


def is_parquet(file: File) -> bool:
    return file.starts_with(b"PAR1")


def read_parquet(file: File, _: IsColumn) -> Iterator[Records]:
    import pyarrow
    import pyarrow.parquet

    try:
        with seekable(file) as stream:
            table = pyarrow.parquet.ParquetFile(stream, buffer_size=2**20, pre_buffer=False)
            if len(set(names := table.schema_arrow.names)) < len(names):
                raise DataError(f"{file.name} has two columns of one name. Rename one.")
            done = 0
            # A page can repeat one huge value, so only small batches are decoded at a time.
            for batch in table.iter_batches(batch_size=256, use_threads=False):
                file.allowance.spend(batch.nbytes, file.name)
                places = [f"row {done + number}" for number in range(1, len(batch) + 1)]
                if batch.nbytes > file.limits.record:
                    for at, place in enumerate(places):
                        if batch.slice(at, 1).nbytes > file.limits.record:
                            raise too_large(file, place)
                done += len(batch)
                yield Records(batch.to_pylist(), places)
    except (pyarrow.ArrowException, UnicodeError, OverflowError) as error:
        raise DataError(f"{file.name} is a damaged Parquet file: {error}.") from None
