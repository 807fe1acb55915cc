"""The lines and tables that a result is laid out as, and that every renderer draws."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tram_eval.core.tally import Interval


class Bar(NamedTuple):
    value: float
    interval: Interval
    chance: float | None


class Row(NamedTuple):
    """`style` is "section" for a name that spans the table, "total", "nested" or nothing."""

    cells: Sequence[str | Bar]
    style: str = ""


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Row]
    names: int = 1  # How many columns, from the left, hold names and not numbers.


class Line(NamedTuple):
    """`style` is "title", "headline", "note" or nothing."""

    text: str
    style: str = ""


Block = Line | Table
