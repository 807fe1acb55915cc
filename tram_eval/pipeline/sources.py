"""One run's files, and how to read them."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from tram_eval.reading.opening import STDIN
from tram_eval.settings import Reading, Settings


class Source(NamedTuple):
    paths: Sequence[Path]
    settings: Settings
    name: str | None = None

    @property
    def can_be_read_twice(self) -> bool:
        """Standard input and pipes cannot."""
        paths = filter(None, (*self.paths, self.settings.reading.references))
        return all(path != STDIN and (path.is_file() or path.is_dir()) for path in paths)

    @property
    def first_reading(self) -> Reading:
        """That of its first file, which on the page has columns of its own."""
        reading = self.settings.reading
        return reading.by_file.get(self.paths[0], reading)
