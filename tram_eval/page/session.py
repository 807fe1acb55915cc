"""What the server holds for one tab of a browser."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from tram_eval.core.problems import Problem
from tram_eval.page import storage
from tram_eval.page.results import Results

Progress = Callable[[int], object]


class Expired(Problem):
    def __init__(self) -> None:
        super().__init__(storage.EXPIRED)


def refuse_expired(*paths: Path | None) -> None:
    if not all(path.exists() for path in paths if path):
        raise Expired


class Superseded(Exception):
    """The visitor has asked for another score meanwhile."""


@dataclass
class Session:
    results: Results | None = None
    turn: int = 0

    def current(self) -> Results:
        if not self.results or not self.results.folder.exists():
            raise Expired
        return self.results

    def begin(self, show: Callable[..., object]) -> Progress:
        """Take over from any scoring in progress. What this gives raises once it is overtaken."""
        self.turn = turn = self.turn + 1
        done = 0

        def advance(rows: int) -> None:
            nonlocal done
            if turn != self.turn:
                raise Superseded
            done += rows
            show((done, None), desc="Scoring", unit="rows")

        return advance
