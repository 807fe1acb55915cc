"""Refuse a row that was read before."""

from collections.abc import Hashable

from tram_eval.core.inputs import show
from tram_eval.reading.cells import Rows


class SeenIds:
    def __init__(self) -> None:
        self._keys: set[Hashable] = set()

    def admit(self, rows: Rows) -> None:
        """Remember all of a batch's ids, or raise ValueError and remember none."""
        if rows.ids[0] is None:
            return
        has_samples = rows.samples[0] is not None
        fresh = set(zip(rows.ids, map(str, rows.samples), strict=True) if has_samples else rows.ids)
        if len(fresh) < len(rows.ids) or not self._keys.isdisjoint(fresh):
            raise ValueError(f"The id {show(rows.ids[0])} is a duplicate of an earlier one.")
        self._keys |= fresh

    def questions(self) -> set[Hashable]:
        return {key[0] if isinstance(key, tuple) else key for key in self._keys}
