"""Records from CSV, TSV and Parquet."""

import csv
import io
import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from statistics import median_low
from typing import Any

from tram_eval.errors import DataError
from tram_eval.reading.files import File, seekable
from tram_eval.reading.formats.records import Broken, IsColumn, Records, in_batches, too_large
from tram_eval.reading.marks import is_a_total
from tram_eval.reading.places import Place, where

Line = tuple[list[str], Place]
_END: Line = ([], 0)
_BINARY = re.compile(r"[\0-\x08\x0e-\x1a]")
TITLE_LINES = 30  # How far down the header is looked for.


def find_header(lines: list[list[str]], is_column: IsColumn) -> tuple[int, int]:
    """How sure it is (0 to 2) that a line is the header, and which line."""
    known = [min(2, sum(map(is_column, cells))) for cells in lines]
    if any(known):
        return max(known), known.index(max(known))
    # A title has fewer cells than the table under it.
    filled = [sum(bool(cell.strip()) for cell in cells) for cells in lines]
    usual = median_low([*filter(None, filled)] or [0])
    return 0, next((at for at, count in enumerate(filled) if count and 2 * count > usual), 0)


def _repeats(header: list[str], cells: list[str]) -> bool:
    """Files that were joined keep their headers, and perhaps their byte order marks."""
    return cells[1:] == header[1:] and cells[0].lstrip("\ufeff").strip('"') == header[0]


def _records(header: list[str], lines: Iterable[Line]) -> Iterator[tuple[Any, Place, int]]:
    seen: Counter[str] = Counter()
    names = []
    for name in (cell.strip() for cell in header):
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    # Some writers leave out blank cells at a row's end, so only a last row that is the shortest
    # of all was cut off.
    shortest = max(at for at, name in enumerate(header, 1) if name.strip())
    rows = (line for line in lines if not _repeats(header, line[0]))
    for (cells, place), following in itertools.pairwise(itertools.chain(rows, [_END])):
        is_cut_off = following is _END and len(cells) < shortest and not is_a_total(cells)
        shortest = min(shortest, len(cells))
        if is_cut_off:
            yield Broken(f"the last row is cut off after {len(cells)} cell(s)", True), place, 0
        elif len(cells) > len(names) and "".join(cells[len(names) :]).strip():
            problem = f"the row has {len(cells)} cells, but the header has {len(names)}"
            yield Broken(problem + " (a cell that holds the separator needs quotes)"), place, 0
        else:
            yield dict(zip(names, cells, strict=False)), place, sum(map(len, cells))


def _shape(cell: str) -> str:
    return re.sub(r"[^\W\d]{2,}", "aa", re.sub(r"[^\W\d]", "a", re.sub(r"\d+", "0", cell)))


def _swallows_rows(cells: list[str], separator: str) -> bool:
    """Whether each line of a quoted cell has the look of a row, as between two stray quotes."""
    at = next((at for at, cell in enumerate(cells) if "\n" in cell or "\r" in cell), 0)
    # Each short cell, by its place from the row's start or, after the quoted cell, from its end.
    short = {
        place if place < at else place - len(cells): cell
        for place, cell in enumerate(cells)
        if place != at and len(cell.split(maxsplit=1)) == 1
    }

    def is_row(line: str) -> bool:
        parts = re.split(re.escape(separator) + "(?! )", line)  # Prose has a space after a comma.
        return len(parts) >= len(cells) and all(
            _shape(parts[place]) == _shape(cell) for place, cell in short.items()
        )

    lines = list(filter(None, separator.join(cells).splitlines()))
    return bool(short and lines[1:]) and all(map(is_row, lines))


def _csv_lines(file: File, blocks: Iterable[str], separator: str) -> Iterator[Line]:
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
            if reader.line_num > start and _swallows_rows(cells, separator):
                raise csv.Error(f"it hides the rows down to line {reader.line_num}")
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
    head = [line.replace("\0", "") for line in itertools.islice(opening, TITLE_LINES)] or [""]
    guesses = []
    for separator in ",;\t|":
        split = [next(csv.reader([line], delimiter=separator), []) for line in head]
        sureness, at = find_header(split, is_column)
        guesses.append((sureness, len(split[at]), separator))
    separator = max(guesses, key=lambda guess: guess[:2])[2]
    blocks = itertools.chain([first], rest)
    yield from read_table(file, _csv_lines(file, blocks, separator), is_column)


def _opens_with_a_row(lines: list[list[str]], header: int, is_column: IsColumn) -> bool:
    """Whether a line down to the header has an answer in it, as the rows below it have."""
    names = lines[header]
    is_named = any(len(name) > 1 and name.count(" ") < 2 and is_column(name) for name in names)
    is_numbered = names == list(map(str, range(len(names))))  # As pandas names columns.
    below = [line for line in lines[header + 1 :] if len(line) == len(names) and line != names]
    for line in lines[: header if is_named or is_numbered else header + 1]:
        columns = zip(line, *below, strict=True) if len(line) == len(names) else ()
        for cell, *under in columns:
            is_alike = set(map(_shape, filter(None, under))) == {_shape(cell)}
            if is_alike and (cell in under or re.fullmatch(r"[A-J\d]", cell)):
                return True
    return False


def read_table(file: File, lines: Iterator[Line], is_column: IsColumn) -> Iterator[Records]:
    filled = (line for line in lines if "".join(line[0]).strip())
    head = list(itertools.islice(filled, TITLE_LINES))
    if head:
        opening = [cells for cells, _ in head]
        _, at = find_header(opening, is_column)
        if _opens_with_a_row(opening, at, is_column):
            raise DataError(
                f"{where(file.name, head[0][1])}: the header is missing, since this line holds a "
                "row. Put the columns' names above it, such as response and reference."
            )
        records = _records(head[at][0], itertools.chain(head[at + 1 :], filled))
        yield from (replace(each, has_lists=False) for each in in_batches(records, file))


def is_parquet(file: File) -> bool:
    return file.starts_with(b"PAR1")


def read_parquet(file: File, _: IsColumn) -> Iterator[Records]:
    import pyarrow
    import pyarrow.parquet

    try:
        with seekable(file) as stream:
            table = pyarrow.parquet.ParquetFile(stream, buffer_size=2**20, pre_buffer=False)
            if len(set(table.schema_arrow.names)) < len(table.schema_arrow.names):
                raise DataError(f"{file.name} has two columns of one name. Rename one.")
            done = 0
            # A page can repeat one huge value, so only small batches are decoded at a time.
            for batch in table.iter_batches(batch_size=256, use_threads=False):
                file.unpack_limit.spend(batch.nbytes, file.name)
                places = [f"row {done + number}" for number in range(1, len(batch) + 1)]
                if batch.nbytes > file.limits.record:
                    for at, place in enumerate(places):
                        if batch.slice(at, 1).nbytes > file.limits.record:
                            raise too_large(file, place)
                done += len(batch)
                yield Records(batch.to_pylist(), places)
    except (pyarrow.ArrowException, UnicodeError, OverflowError) as error:
        raise DataError(f"{file.name} is a damaged Parquet file: {error}.") from None
