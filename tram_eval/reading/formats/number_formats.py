"""A spreadsheet's cell as its number format displays it."""

import calendar
import datetime as dt
import re
from decimal import ROUND_HALF_UP, Decimal
from typing import Any

_DATE_PART = re.compile(
    r'"[^"]*"|\\.|[_*].|\[[^]]*]|AM/PM|y+|m+|d+|h+|s+(?:\.0+)?|.', re.IGNORECASE
)
_NUMBER = re.compile(r"([$€£¥]?)(#,##)?(0+)(?:\.(0+))?( ?%)?")
# These follow the computer's locale, which the file does not record.
_BY_LOCALE = {"mm-dd-yy": "yyyy-mm-dd", "m/d/yy h:mm": "yyyy-mm-dd h:mm"}
_EPOCH = dt.datetime(1899, 12, 30)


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
    digits = f"{rounded:0{width}{',' * bool(thousands)}.{len(decimals)}f}"
    return "-" * (value < 0) + currency + digits + percent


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
