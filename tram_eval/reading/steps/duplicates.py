"""Refuse a row that was read before."""

from collections.abc import Hashable

from tram_eval.core.inputs import show
from tram_eval.core.problems import Cure
from tram_eval.errors import SystematicError
from tram_eval.reading.columns.cells import Rows
from tram_eval.reading.steps.hashed_set import Digests


class SeenIds:
    """The questions read so far."""

    def __init__(self) -> None:
        self._keys = Digests()
        self._sampled: dict[object, str] = {}  # The references of questions with samples.

    def __contains__(self, key: object) -> bool:
        return key in self._sampled or key in self._keys

    def admit(self, rows: Rows) -> None:
        """Remember all of a batch's ids, or raise ValueError and remember none."""
        if rows.ids[0] is None:
            return
        fresh: set[Hashable] = set(rows.ids)
        alone = fresh
        sampled: dict[object, str] = {}
        if set(rows.samples) != {None}:
            fresh, alone = set(), set()
            for key, sample, reference in zip(rows.ids, rows.samples, rows.references, strict=True):
                fresh.add(key if sample is None else (key, sample))
                if sample is None:
                    alone.add(key)
                elif sampled.setdefault(key, self._sampled.get(key, reference)) != reference:
                    raise SystematicError(
                        f"The samples of the id {show(key)} have different references. "
                        "Give each question an id of its own."
                    )
        is_new = self._keys.isdisjoint(fresh) and self._keys.isdisjoint(set(sampled))
        is_new = is_new and alone.isdisjoint(sampled) and self._sampled.keys().isdisjoint(alone)
        if len(fresh) < len(rows.ids) or not is_new:
            raise SystematicError(
                f"The id {show(rows.ids[0])} is a duplicate of an earlier one.",
                Cure("If the rows are samples, name their numbers with {}.", "sample_column"),
            )
        self._keys.update(fresh)
        self._sampled |= sampled
