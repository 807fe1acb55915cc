"""What a script writes beside its rows: its marks of right and wrong, its failures, its totals."""

import re
from collections.abc import Collection
from typing import Any

from tram_eval.core.inputs import is_blank
from tram_eval.reading import column_names as names
from tram_eval.reading.fields import Record

_RIGHT = "true 1 1.0 yes y correct right pass passed ✓ ✔ ✅ o ○ 正确 正解"
_WRONG = "false 0 0.0 no n incorrect wrong fail failed ✗ ✘ ❌ x × 错误 不正解"
_MARKS = dict.fromkeys(_RIGHT.split(), True) | dict.fromkeys(_WRONG.split(), False)
_FIGURE = re.compile(r"[\d\s.,/%()]*\d[\d\s.,/%()]*")
_SHARE = re.compile(r"\d[.,]\d*[1-9]|\d ?%|\d/\d")
_LONGEST_LABEL = 40


def as_mark(cell: Any) -> bool | None:
    """None for a cell that says neither right nor wrong."""
    if isinstance(cell, list) and len(cell) == 1:
        cell = cell[0]
    if not isinstance(cell, str | int | float):
        return None
    return _MARKS.get(str(cell).strip(" []'\".").lower())


def tells_of_a_failure(record: Record) -> bool:
    texts = {name: cell for name, cell in record.items() if cell and isinstance(cell, str | dict)}
    by_name = any(map(names.FAILURE.are_in, texts))
    return by_name or any(names.FAILURE.make_up(str(cell)[:20]) for cell in texts.values())


def is_a_total(cells: Collection[Any]) -> bool:
    """As the last row "Accuracy, 0.62" of a table is."""
    filled = [str(cell).strip() for cell in cells if not is_blank(cell)]
    labels = [text for text in filled if not _FIGURE.fullmatch(text)]
    if not labels:
        return any(map(_SHARE.search, filled)) and len(filled) < max(2, len(cells) / 2)
    are_totals = all(len(it) < _LONGEST_LABEL and names.TOTAL.are_in(it) for it in labels)
    return are_totals and any(map(_FIGURE.search, filled))
