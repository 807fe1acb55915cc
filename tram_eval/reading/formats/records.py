"""Raw records, as the formats hand them on."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from tram_eval.errors import DataError
from tram_eval.reading.files import File
from tram_eval.reading.logs.layout import Layout
from tram_eval.reading.places import Place, where
from tram_eval.settings import MB

IsColumn = Callable[[str], bool]  # Knows a column's name, which finds a header under a title.
_BATCH_ROWS = 1000


@dataclass(frozen=True)
class Broken:
    """Stands in for a record that could not be parsed."""

    problem: str
    is_chance: bool = False  # Nothing suggests that such records differ from the rest.


@dataclass(frozen=True)
class Records:
    """A batch from one file. `layout` is set where the document round the records shows it."""

    items: list[Any]
    places: Sequence[Place]
    layout: Layout | None = None
    has_lists: bool = True  # Where the format has none, a cell may hold one as text.
    part: str | None = None  # What messages call it, where a workbook has it on a sheet.


def too_large(file: File, place: Place) -> DataError:
    limit = file.limits.record / MB
    return DataError(f"{where(file.name, place)}: the record is over the limit of {limit:g} MB.")


def in_batches(
    sized: Iterable[tuple[Any, Place, int]], file: File, layout: Layout | None = None
) -> Iterator[Records]:
    """Gather items, each with its place and size, into batches that stay small in memory."""
    items, places, total = [], [], 0
    for item, place, size in sized:
        if size > file.limits.record:
            raise too_large(file, place)
        items.append(item)
        places.append(place)
        total += size
        if len(items) == _BATCH_ROWS or total > 4 * MB:
            yield Records(items, places, layout)
            items, places, total = [], [], 0
    if items:
        yield Records(items, places, layout)
