"""One visitor's rows, in SQLite, so that a whole TRAM run can be paged without filling memory."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from tram_eval.core.extractors import EXTRACTORS
from tram_eval.reading.json_files import parse
from tram_eval.reports.row_files import Description, describe_rows
from tram_eval.safe_text import printable
from tram_eval.scoring import Scored

FILTERS = {
    "all": "1",
    "wrong": "verdict = 'wrong'",
    "unanswered": "verdict = 'unanswered'",
    "extractors disagree": "disagree",
}
PAGE_SIZE = 15


class StoredRow(NamedTuple):
    number: int
    fields: Description
    options: list[str] | None


def _encode(value: Any) -> bytes:
    try:
        return orjson.dumps(value)
    except TypeError:  # A lone surrogate.
        return json.dumps(value).encode()


def _disagreements(scored: Scored) -> Iterator[bool]:
    """Silence from strict is no disagreement, since it is silent on most real responses."""
    rows = scored.batch.rows
    question = (rows.options, rows.labels, rows.multiple)
    letters = {
        name: scored.letters
        if name == scored.extractor
        else [each.letter for each in map(extractor.read, rows.responses, *question)]
        for name, extractor in EXTRACTORS.items()
    }
    for strict, *others in zip(letters.pop("strict"), *letters.values(), strict=True):
        yield len({strict or others[0], *others}) > 1


class RowStore:
    def __init__(self, path: Path) -> None:
        self.path = path
        with closing(sqlite3.connect(path)) as database:
            database.execute("CREATE TABLE rows (run, number, verdict, disagree, content)")
            database.execute("CREATE INDEX listed ON rows (run, number, verdict, disagree)")
        self._sizes: dict[str, int] = {}

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        # Each request may come on another thread. Once the file is swept, this must fail.
        with closing(sqlite3.connect(f"{self.path.as_uri()}?mode=rw", uri=True)) as database:
            database.execute("PRAGMA synchronous = OFF")
            database.execute("PRAGMA journal_mode = OFF")
            with database:
                yield database

    def add(self, scored: Scored) -> None:
        described = describe_rows(scored)
        rows, first = scored.batch.rows, self._sizes.get(scored.run, 0) + 1
        self._sizes[scored.run] = first - 1 + len(described)
        contents = zip(described, rows.options, strict=True)
        values = (
            (printable(scored.run), number, content[0]["verdict"], disagree, _encode(content))
            for number, (content, disagree) in enumerate(
                zip(contents, _disagreements(scored), strict=True), first
            )
        )
        with self._database() as database:
            database.executemany("INSERT INTO rows VALUES (?, ?, ?, ?, ?)", values)

    def page(self, run: str, shown: str, page: int) -> tuple[list[StoredRow], int, int]:
        """The rows of a page, which page that is (from 1), and how many rows the filter keeps."""
        matching, name = f"FROM rows WHERE run = ? AND {FILTERS[shown]}", printable(run)
        with self._database() as database:
            [total] = database.execute(f"SELECT count(*) {matching}", [name]).fetchone()
            page = max(1, min(page, -(-total // PAGE_SIZE)))
            found = database.execute(
                f"SELECT number, content {matching} ORDER BY number LIMIT ? OFFSET ?",
                [name, PAGE_SIZE, (page - 1) * PAGE_SIZE],
            )
            return [StoredRow(at, *parse(content)) for at, content in found], page, total

    def row(self, run: str, number: int) -> StoredRow | None:
        with self._database() as database:
            query = "SELECT number, content FROM rows WHERE run = ? AND number = ?"
            found = database.execute(query, [printable(run), number]).fetchone()
        return StoredRow(found[0], *parse(found[1])) if found else None
