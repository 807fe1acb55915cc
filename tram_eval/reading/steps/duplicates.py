"""Refuse a row that was read before."""

from collections.abc import Hashable

from tram_eval.core.inputs import show
from tram_eval.core.problems import Cure, Problem
from tram_eval.errors import Conflict
from tram_eval.reading.columns.cells import FileRows
from tram_eval.reading.steps.hashed_set import Digests

_Asked = tuple[str, str | None, int | None]  # A reference, a group, and a hash of any options.


def _are_one(first: _Asked, other: _Asked) -> bool:
    return first[:2] == other[:2] and len({first[2], other[2]} - {None}) < 2


class SeenIds:
    """The questions read so far."""

    def __init__(self) -> None:
        self._keys = Digests()
        self._sampled: dict[object, _Asked] = {}

    def __contains__(self, key: object) -> bool:
        return key in self._sampled or key in self._keys

    def admit(self, rows: FileRows) -> None:
        """Remember all of a batch's ids, or raise ValueError and remember none."""
        if rows.ids[0] is None:
            return
        fresh: set[Hashable] = set(rows.ids)
        alone = fresh
        sampled: dict[object, _Asked] = {}
        if set(rows.samples) != {None}:
            fresh, alone = set(), set()
            options = (hash(each) if each else None for each in rows.options)
            questions = zip(rows.references, rows.groups, options, strict=True)
            for key, sample, asked in zip(rows.ids, rows.samples, questions, strict=True):
                fresh.add(key if sample is None else (key, sample))
                if sample is None:
                    alone.add(key)
                elif not _are_one(sampled.setdefault(key, self._sampled.get(key, asked)), asked):
                    raise Conflict(
                        f"The samples of the id {show(key)} have different references, groups or "
                        "options. Give each question an id of its own."
                    )
        is_new = self._keys.isdisjoint(fresh) and self._keys.isdisjoint(set(sampled))
        is_new = is_new and alone.isdisjoint(sampled) and self._sampled.keys().isdisjoint(alone)
        if len(fresh) < len(rows.ids) or not is_new:
            raise Problem(
                f"The id {show(rows.ids[0])} is a duplicate of an earlier one.",
                Cure("If the rows are samples, name their numbers with {}.", "sample_column"),
            )
        self._keys.update(fresh)
        self._sampled |= sampled
