"""Score what a visitor uploaded, and score it again as they correct it."""

import shutil
import uuid
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tram_eval.core.problems import Problem
from tram_eval.page import storage
from tram_eval.page.pickers import token_of
from tram_eval.page.row_store import RowStore
from tram_eval.pipeline.jobs import Scores, Watcher, score_sources
from tram_eval.pipeline.sources import Source, names_of, titles_of

# Corrections made on the page, which the browser keeps: by a run's token, then by a row's digest.
Edits = Mapping[str, Mapping[str, Mapping[str, str]]]
Progress = Callable[[int], object]


class Expired(Problem):
    def __init__(self) -> None:
        super().__init__(storage.EXPIRED)


def refuse_expired(*paths: Path | None) -> None:
    if not all(path.exists() for path in paths if path):
        raise Expired


def _scores(
    sources: Sequence[Source], edits: Edits, folder: Path, progress: Progress, watch: Watcher
) -> tuple[Scores, Path]:
    records = [
        {"digest": digest, "run": name, "id": edit["id"], "correction": edit["correction"]}
        for source, name in zip(sources, names_of(sources), strict=True)
        for digest, edit in edits.get(token_of(source.paths[0]), {}).items()
    ]
    edited, review = [], folder / f"{uuid.uuid4().hex}.csv"
    for source in sources:
        refuse_expired(
            folder, *source.paths, source.settings.references, source.settings.corrections
        )
        settings = replace(source.settings, edits=records, on_progress=progress, review=review)
        edited.append(source._replace(settings=settings))
    return score_sources(edited, watch), review


@dataclass(frozen=True)
class Results:
    sources: Sequence[Source]
    scores: Scores
    review: Path
    rows: RowStore

    @property
    def titles(self) -> list[str]:
        return titles_of(self.sources)

    def corrected(self, edits: Edits, progress: Progress) -> "Results":
        """By the command line's own path, so that the two cannot disagree."""
        scores, review = _scores(self.sources, edits, self.review.parent, progress, self.rows.amend)
        self.review.unlink(missing_ok=True)
        return replace(self, scores=scores, review=review)


def score_uploads(sources: Sequence[Source], edits: Edits, progress: Progress) -> Results:
    folder = storage.new_private_folder()
    try:
        store = RowStore(folder / "rows.sqlite", names_of(sources))
        return Results(sources, *_scores(sources, edits, folder, progress, store.add), store)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise


class Superseded(Exception):
    """The visitor has asked for another score meanwhile."""


@dataclass
class Session:
    results: Results | None = None
    turn: int = 0

    def current(self) -> Results:
        if not self.results or not self.results.rows.path.exists():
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
