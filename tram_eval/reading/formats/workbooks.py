"""Records from xlsx, with each cell as the spreadsheet shows it."""

import calendar
import datetime as dt
import itertools
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from decimal import ROUND_HALF_UP, Decimal
from typing import Any

from tram_eval.errors import DataError, SheetError
from tram_eval.reading import column_names as names
from tram_eval.reading.files import File
from tram_eval.reading.formats.records import IsColumn, Records
from tram_eval.reading.formats.tables import TITLE_LINES, Line, find_header, read_table
from tram_eval.settings import MB

_DATE_PART = re.compile(
    r'"[^"]*"|\\.|[_*].|\[[^]]*]|AM/PM|y+|m+|d+|h+|s+(?:\.0+)?|.', re.IGNORECASE
)
_NUMBER = re.compile(r"([$€£¥]?)(#,##)?(0+)(?:\.(0+))?( ?%)?")
# These follow the computer's locale, which the file does not record.
_BY_LOCALE = {"mm-dd-yy": "yyyy-mm-dd", "m/d/yy h:mm": "yyyy-mm-dd h:mm"}
_EPOCH = dt.datetime(1899, 12, 30)
_Merged = dict[int, dict[int, int]]  # By first row and column, the last row of a merged cell.
_Sheet = tuple[Any, Any, _Merged]  # Its values, its formulas and its merged cells.
MEMBER = "xl/workbook.xml"
_MERGE = re.compile(rb"""<(?:\w+:)?mergeCell\s+ref=["']([A-Z]+\d+:[A-Z]+\d+)""")


def displayed(value: Any, number_format: str | None) -> str:
    pattern = (number_format or "").partition(";")[0]
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return _number(value, pattern)
    if isinstance(value, dt.timedelta):
        value = _EPOCH + value
    elif isinstance(value, dt.time):
        value = dt.datetime.combine(_EPOCH, value)
    elif type(value) is dt.date:
        value = dt.datetime.combine(value, dt.time())
    if isinstance(value, dt.datetime):
        is_dated = pattern not in ("", "General", "@")
        return _moment(value, _BY_LOCALE.get(pattern, pattern)) if is_dated else str(value)
    return "" if value is None else str(value)


def _number(value: float, pattern: str) -> str:
    if not (match := _NUMBER.fullmatch(re.sub(r'_.|["\\]', "", pattern))) or abs(value) > 1e15:
        return str(int(value) if isinstance(value, float) and value.is_integer() else value)
    currency, thousands, whole, decimals, percent = match.groups("")
    exact = abs(Decimal(str(value))) * (100 if percent else 1)
    rounded = exact.scaleb(len(decimals)).to_integral_value(ROUND_HALF_UP).scaleb(-len(decimals))
    width = len(whole) + len(decimals) + bool(decimals)
    digits = f"{rounded:0{width}{',' if thousands else ''}.{len(decimals)}f}"
    return ("-" if value < 0 else "") + currency + digits + percent


def _moment(value: dt.datetime, pattern: str) -> str:
    parts = _DATE_PART.findall(pattern)
    fields = [(at, part.lower().lstrip("[")[0]) for at, part in enumerate(parts)]
    fields = [(at, kind) for at, kind in fields if kind in "ymdhs"]
    kinds = "".join(kind for _, kind in fields)
    # "m" is the minute beside hours or seconds, and else the month.
    minutes = {fields[match.start()][0] for match in re.finditer("(?<=h)m|m(?=s)", kinds)}
    hour = (value.hour % 12 or 12) if "AM/PM" in pattern.upper() else value.hour
    elapsed = int((value - _EPOCH).total_seconds())
    numbers = {"m": value.month, "d": value.day, "h": hour, "s": value.second}
    words = {
        "yy": f"{value.year % 100:02}",
        "yyyy": str(value.year),
        "mmm": calendar.month_abbr[value.month],
        "mmmm": calendar.month_name[value.month],
        "ddd": calendar.day_abbr[value.weekday()],
        "dddd": calendar.day_name[value.weekday()],
        "am/pm": "AM" if value.hour < 12 else "PM",
        "[h]": str(elapsed // 3600),
        "[hh]": f"{elapsed // 3600:02}",
        "[m]": str(elapsed // 60),
        "[mm]": f"{elapsed // 60:02}",
    }

    def shown(at: int, part: str) -> str:
        if (code := part.lower()) in words:
            return words[code]
        if code[0] in numbers:
            number = value.minute if at in minutes else numbers[code[0]]
            return f"{number:0{min(len(code), 2)}}"
        return "" if code[0] in "[_*" else part.strip('"').removeprefix("\\")

    return "".join(shown(at, part) for at, part in enumerate(parts))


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


def _names_answers(header: set[str]) -> bool:
    usual = list(filter(names.is_usual, header))
    has_keys = any(names.key_rank(name) >= names.THE_ANSWER for name in usual)
    return has_keys or any(map(names.says_response, usual))


def _likely(sheets: dict[str, _Sheet], is_column: IsColumn) -> list[list[str]]:
    """Each set of sheets with like headers that may be the run: the surest, or else the fullest."""
    heads = {
        title: [cells for cells, _ in itertools.islice(_sheet_lines(*sheet), TITLE_LINES)]
        for title, sheet in sheets.items()
    }
    sureness, headers = {}, {}
    for title, head in heads.items():
        known, at = find_header(head, is_column)
        headers[title] = set(filter(None, head[at])) if head else set()
        sureness[title] = known, _names_answers(headers[title])
    best = max(sureness.values())
    likeliest = [title for title in sheets if sureness[title] == best]
    if not best[0]:
        likeliest = [max(heads, key=lambda it: sum(sum(map(bool, cells)) for cells in heads[it]))]

    def is_like(title: str, other: str) -> bool:
        shared = headers[title] & headers[other]
        return title == other or 2 * len(shared) > len(headers[title] | headers[other])

    sets: list[list[str]] = []
    for title in likeliest:
        if not any(title in each for each in sets):
            sets.append([other for other in sheets if is_like(title, other)])
    return sets


def sheets_of(file: File, is_column: IsColumn) -> tuple[list[str], list[list[str]]]:
    """All of a workbook's sheets, and each set of them that may be the run."""
    with _sheets(file) as sheets:
        return list(sheets), _likely(sheets, is_column)


def read_xlsx(file: File, is_column: IsColumn) -> Iterator[Records]:
    with _sheets(file) as sheets:
        is_picked = file.sheet is not None and file.sheet in sheets
        titles, *others = [[str(file.sheet)]] if is_picked else _likely(sheets, is_column)
        if others:
            firsts = ", ".join(repr(each[0]) for each in (titles, *others))
            raise SheetError(
                f"{file.name} has another table on each of {firsts}. Save one to a file."
            )
        for title in titles:
            own = replace(file, name=f"{file.name}/{title}") if titles[1:] else file
            for batch in read_table(own, _sheet_lines(*sheets[title]), is_column):
                yield replace(batch, part=own.name)
