"""A set that takes eight bytes a key, however many rows a run has."""

from collections.abc import Hashable, Iterable
from typing import Any

_KEPT_WHOLE = 200_000


class Digests:
    """Past the first few, keys are kept as 64-bit hashes.

    Among five million keys, two share a hash once in a million runs, and not again in the next.
    """

    def __init__(self) -> None:
        self._recent: set[Hashable] = set()
        self._sorted: Any = None

    def __contains__(self, key: Hashable) -> bool:
        return not self.isdisjoint({key})

    def isdisjoint(self, keys: set[Hashable]) -> bool:
        return self._recent.isdisjoint(keys) and not self._count_hashed(keys)

    def count_new(self, keys: set[Hashable]) -> int:
        fresh = keys - self._recent
        return len(fresh) - self._count_hashed(fresh)

    def update(self, keys: set[Hashable]) -> None:
        self._recent |= keys
        if len(self._recent) > _KEPT_WHOLE:
            import numpy

            hashes = _sorted_hashes(self._recent)
            earlier = hashes[:0] if self._sorted is None else self._sorted
            self._sorted = numpy.insert(earlier, earlier.searchsorted(hashes), hashes)
            self._recent = set()

    def _count_hashed(self, keys: set[Hashable]) -> int:
        if self._sorted is None:
            return 0
        hashes = _sorted_hashes(keys)
        nearest = self._sorted.take(self._sorted.searchsorted(hashes), mode="clip")
        return int((nearest == hashes).sum())


def _sorted_hashes(keys: Iterable[Hashable]) -> Any:
    import numpy

    return numpy.sort(numpy.fromiter(map(hash, keys), numpy.int64))
