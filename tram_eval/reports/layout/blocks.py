"""The lines and tables that a result is laid out as, and that every renderer draws."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from tram_eval.core.tally import Interval


class Bar(NamedTuple):
    value: float
    interval: Interval
    chance: float | None


class Best(str):
    """The highest figure among the runs."""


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
    may_split: bool = False  # It has a column for each group, so it can be of any width.

    def widths(self, heading: Callable[[str], int], cell: Callable[[str], int] = len) -> list[int]:
        """In characters, with the gap between columns."""
        rows = [row.cells for row in self.rows if row.style != "section"]
        return [
            2 + max([heading(name), *(cell(str(cells[at])) for cells in rows)])
            for at, name in enumerate(self.header)
        ]

    def parts(self, room: int, widths: Sequence[int]) -> Iterator["Table"]:
        """Tables that are no wider than `room`, each with the names."""
        room -= min(sum(widths[: self.names]), room // 2)
        stretches: list[list[int]] = []
        for at in range(self.names, len(widths)):
            if not stretches or sum(widths[each] for each in (*stretches[-1], at)) > room:
                stretches.append([])
            stretches[-1].append(at)
        for number, stretch in enumerate(stretches):
            kept = [*range(self.names), *stretch]
            yield replace(
                self,
                title=f"{self.title} (continued)" if number else self.title,
                header=[self.header[at] for at in kept],
                rows=[Row([row.cells[at] for at in kept], row.style) for row in self.rows],
            )


class Line(NamedTuple):
    """`style` is "title", "headline", "note" or nothing."""

    text: str
    style: str = ""


Block = Line | Table
