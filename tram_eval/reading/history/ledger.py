"""Which questions have come up, in eight bytes a row."""

from array import array
from collections import Counter
from collections.abc import Hashable, Iterable

_MOST_IN_A_SET = 1_000_000  # More would take too much memory.


class Ledger:
    def __init__(self) -> None:
        self._hashes = array("q")

    def __len__(self) -> int:
        return len(self._hashes)

    def add(self, keys: Iterable[Hashable]) -> None:
        self._hashes.extend(map(hash, filter(None, keys)))

    def lacking(self, keys: Iterable[Hashable]) -> set[int]:
        """The hashes of those that have not come up."""
        wanted = set(map(hash, keys))
        return wanted.difference(self._hashes) if wanted else wanted

    def repeated(self) -> set[int]:
        """The hashes that have come up more than once."""
        hashes = self._hashes
        if len(hashes) <= _MOST_IN_A_SET:
            if len(set(hashes)) == len(hashes):
                return set()
            return {each for each, times in Counter(hashes).items() if times > 1}
        import numpy

        ordered = numpy.sort(hashes)
        return set(ordered[1:][ordered[1:] == ordered[:-1]].tolist())
