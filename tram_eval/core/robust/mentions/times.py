"""Read dates and times of day as values, however they are spelled."""

import functools
import re
from collections.abc import Iterable, Iterator

from tram_eval.core.robust.words.languages import LANGUAGES

# A value that could be several, such as "9:30" or "03/04", is the set of them.
Value = str | frozenset[str]
_ORDINAL_DAYS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth "
    "fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
_DAYS = {word: number for number, word in enumerate(_ORDINAL_DAYS.split(), 1)}
_DAYS |= {f"twenty-{word}": 20 + number for word, number in list(_DAYS.items())[:9]}
_DAYS |= {"thirtieth": 30, "thirty-first": 31}
_NUMERIC_DATE = re.compile(r"(?<![\d./-])(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)(?![\d/-]|\.\d)")
_HALF = r"[ap]\.?\s?m\b\.?|in the (?:morning|afternoon|evening)|at night"
_TIME_SIGN = re.compile(
    rf"\d(?::\d|[-/.]\d\d?[-/.]\d|[月월]| ?(?:{_HALF}|o'clock|uhr))|noon|mid[dn]"
)
_MONTH_FIRST, _DAY_FIRST = "m", "d"


@functools.cache
def months() -> dict[str, int]:
    return {name: at + 1 for each in LANGUAGES for name, at in each.in_order("months").items()}


@functools.cache
def _pattern() -> re.Pattern[str]:
    month = rf"(?:{'|'.join(sorted(months(), key=len, reverse=True))})\b\.?"
    day = rf"(?:\d\d?(?:st|nd|rd|th|er|º)?|{'|'.join(reversed(_DAYS))})\b"
    year = r"\d{3,4}\b(?![:.]\d)"
    return re.compile(
        r"(?<![a-z\d:.,])(?:"
        r"(?P<iso>\d{4})[-/.](?P<iso_month>\d\d?)[-/.](?P<iso_day>\d\d?)(?![\d/-])"
        r"|(?:(?P<east>\d{3,4})[年년] ?)?(?P<east_month>\d\d?)[月월] ?(?P<east_day>\d\d?)[日일号]"
        r"|(?P<one>\d\d?)(?P<mark>[-/.])(?P<two>\d\d?)(?P=mark)(?P<year>\d{4}|\d\d)(?![\d/-]|\.\d)"
        rf"|(?P<day>{day})(?:\.? |-| of | de )(?P<month>{month})"
        rf"(?:(?:,? | de | of )(?P<late>{year})|-(?P<short>\d\d\d?\d?)\b)?"
        rf"|(?P<named>{month}) (?:the )?(?P<nth>{day})(?![:.]\d| ?[ap]\.?m\b)"
        rf"(?:,? (?P<last>{year}))?"
        rf"|(?P<hour>\d\d?)(?:(?::|[.h](?=\d\d ?(?:[ap]\.?m\b|uhr)))"
        r"(?P<minute>\d\d)(?::(?P<second>\d\d))?(?!\d)"
        rf"|(?P<sharp> o'clock| uhr)|(?= ?(?:{_HALF}))"
        r"|(?= ?(?:[-–]|to|and|until) ?\d\d?(?::\d\d)? ?[ap]\.?m\b))"
        rf"(?: ?(?P<half>{_HALF})| uhr| noon)?"
        r"|(?:12 )?(?P<noon>noon|midday|midnight)\b)"
    )


def has_a_time(text: str, words: Iterable[str]) -> bool:
    return bool(_TIME_SIGN.search(text)) or not months().keys().isdisjoint(words)


@functools.lru_cache(maxsize=2048)
def may_be_a_time(option: str) -> bool:
    return has_a_time(option, re.findall(r"[^\W\d]{3,}", option))


def order_of(options: Iterable[str]) -> str:
    """The orders of day and month that all of the options' dates allow."""
    pairs = [(int(a), int(b)) for text in options for a, _, b, _ in _NUMERIC_DATE.findall(text)]
    month_at = {_MONTH_FIRST: 0, _DAY_FIRST: 1}
    return "".join(order for order, at in month_at.items() if all(it[at] <= 12 for it in pairs))


def _date(orders: dict[str, tuple[int, int]], year: str | None) -> list[Value]:
    """A reading names the order that it assumes, so two numeric dates never match crosswise."""
    day = frozenset(f"@{order}{m}-{d}" for order, (m, d) in orders.items() if m <= 12 and d <= 31)
    if not year:
        return [day]
    return [day, frozenset((f"19{year}", f"20{year}")) if len(year) == 2 else year.lstrip("0")]


def _clock(hour: int, rest: str, half: str | None, is_padded: bool) -> Value:
    if half and hour <= 12:
        is_early = (half[0] == "a" and half != "at night") or "morning" in half
        return f"@{hour % 12 + (0 if is_early else 12)}:{rest}"
    if hour > 12 or hour == 0 or is_padded:
        return f"@{hour}:{rest}"
    return frozenset((f"@{hour}:{rest}", f"@{(hour + 12) % 24}:{rest}"))


def times_in(
    text: str, start: int, end: int, orders: str
) -> Iterator[tuple[list[Value], int, int]]:
    """Each date or time, as one value or as a day and its year, with its start and end."""
    for match in _pattern().finditer(text, start, end):
        yield _values(match, orders), *match.span()


def _values(match: re.Match[str], orders: str) -> list[Value]:
    if match["noon"]:
        return ["@0:00" if match["noon"] == "midnight" else "@12:00"]
    if hour := match["hour"]:
        second = "" if match["second"] in (None, "00") else f":{match['second']}"
        rest = (match["minute"] or "00") + second
        return [_clock(int(hour), rest, match["half"], hour[0] == "0")]
    if match["one"]:
        one, two = int(match["one"]), int(match["two"])
        readings = {_MONTH_FIRST: (one, two), _DAY_FIRST: (two, one)}
        if max(one, two) <= 12:
            return _date({order: readings[order] for order in orders or readings}, match["year"])
        month, day, year = min(one, two), max(one, two), match["year"]
    elif number := match["iso_month"] or match["east_month"]:
        month, day = int(number), int(match["iso_day"] or match["east_day"])
        year = match["iso"] or match["east"]
    else:
        spelled = match["day"] or match["nth"]
        month = months()[(match["month"] or match["named"]).rstrip(".")]
        day = _DAYS.get(spelled) or int(spelled.rstrip("stndrhe" + "º"))
        year = match["late"] or match["short"] or match["last"]
    return _date(dict.fromkeys((_MONTH_FIRST, _DAY_FIRST), (month, day)), year)
