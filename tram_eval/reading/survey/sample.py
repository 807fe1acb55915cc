"""Rows at random from a whole run, since its first subject may be unusual."""

from collections import Counter
from dataclasses import dataclass
from random import Random
from typing import Any

from tram_eval.core.inputs import is_blank
from tram_eval.reading.fields import Record, dotted
from tram_eval.reading.marks import is_a_total

_MOST_ROWS = 200
_MOST_VALUES = 64  # A column with more is no key, so its rare values do not matter.
_LONGEST_VALUE = 60


@dataclass(frozen=True)
class Column:
    """The sampled cells of one column, and what was counted over all of its cells."""

    name: str
    cells: list[Any]
    values: list[Any]  # Each that it holds, where those are few and short.
    is_unique: bool  # In the sample.
    has_lists: bool  # Whether its format has lists of its own.

    @property
    def filled(self) -> list[Any]:
        return [cell for cell in self.cells if not is_blank(cell) and cell != []]


def usual_names(records: list[Record]) -> frozenset[str]:
    counts = Counter(name for record in records for name in record)
    return frozenset(name for name, count in counts.items() if 2 * count >= len(records))


def _are_distinct(cells: list[Any]) -> bool:
    return len(set(map(str, cells))) == len(cells)


class Sample:
    def __init__(self, has_lists: bool) -> None:
        self.names: set[str] = set()
        self._has_lists = has_lists
        self._drawn: list[Record] = []
        self._first_with_a_name: list[Record] = []
        self._share = 1.0
        self._random = Random(0)
        self._values: dict[str, dict[str, Any]] = {}  # By column, then as each is printed.

    def add(self, records: list[Record]) -> None:
        for record in records:
            if not self.names.issuperset(record):
                self._meet_names(record)
        self._drawn += self._some(records, self._share)
        while len(self._drawn) > _MOST_ROWS:
            self._drawn = self._some(self._drawn, 1 / 2)
            self._share /= 2
        self._count_values(records)

    def _some(self, records: list[Record], share: float) -> list[Record]:
        count = int(len(records) * share + self._random.random())
        return [records[at] for at in sorted(self._random.sample(range(len(records)), count))]

    def _meet_names(self, record: Record) -> None:
        for name in record.keys() - self.names:
            self._values[name] = {}
        self.names.update(record)
        if len(self._first_with_a_name) < _MOST_ROWS:
            self._first_with_a_name.append(record)

    def _count_values(self, records: list[Record]) -> None:
        for name, values in list(self._values.items()):
            for record in records:
                printed = str(record.get(name))
                values[printed] = record.get(name)
                if len(printed) > _LONGEST_VALUE or len(values) > _MOST_VALUES:
                    del self._values[name]
                    break

    def rows(self) -> list[Record]:
        """A rare column is there too. Settings and totals are left out."""
        drawn_names = set().union(*self._drawn)
        rare = [each for each in self._first_with_a_name if not drawn_names.issuperset(each)]
        records = self._drawn + rare
        usual = usual_names(records)
        rows = [
            record
            for record in records
            if 2 * len(usual.intersection(record)) > len(usual) and not is_a_total(record.values())
        ]
        return rows or records

    def columns(self) -> dict[str, Column]:
        rows = list(map(dotted, self.rows()))
        columns = {}
        for name in dict.fromkeys(name for row in rows for name in row if name):
            cells = [row.get(name) for row in rows]
            columns[name] = Column(
                name=name,
                cells=cells,
                values=list(self._values.get(name, {}).values()),
                is_unique=_are_distinct(cells),
                has_lists=self._has_lists,
            )
        return columns
