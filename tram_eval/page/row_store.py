"""One visitor's rows, in SQLite, so that a whole TRAM run can be paged without filling memory."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from tram_eval.core.answer import Answer
from tram_eval.page.evidence import Asked
from tram_eval.reading.formats.json_files import parse
from tram_eval.reports.row_files import Description, describe_rows
from tram_eval.scoring.scored import Scored

FILTERS = ("wrong", "unanswered", "doubtful", "disputed", "corrected", "extractors disagree")
PAGE_SIZE = 15


class StoredRow(NamedTuple):
    number: int
    fields: Description
    asked: Asked
    answer: Answer  # Before any correction.
    question: str | None


def _encode(value: Any) -> bytes:
    try:
        return orjson.dumps(value)
    except TypeError:  # A lone surrogate.
        return json.dumps(value).encode()


def _decode(number: int, content: bytes) -> StoredRow:
    fields, options, labels, multiple, (letter, rule, span, doubt), question = parse(content)
    asked = Asked(
        fields["response"], options and tuple(options), labels and tuple(labels), multiple
    )
    return StoredRow(
        number, fields, asked, Answer(letter, rule, span and tuple(span), doubt), question
    )


def _extractors_disagree(asked: Asked, extractor: str, own: Answer) -> bool:
    """Silence from strict is no disagreement, since it is silent on most real responses."""
    robust, cascade, strict = (
        (own if name == extractor else asked.read(name)).letter
        for name in ("robust", "cascade", "strict")
    )
    return len({robust, cascade, strict or robust}) > 1


def _mask(filters: Sequence[str]) -> int:
    return sum(1 << at for at, name in enumerate(FILTERS) if name in filters)


def _entries(scored: Scored, places: Sequence[int]) -> Iterator[tuple[int, bytes, int]]:
    """For each row, the filters that it passes, its content and its number."""
    rows, described = scored.batch.rows, describe_rows(scored)
    for at in places:
        fields, own = described[at], scored.uncorrected[at]
        asked = Asked(rows.responses[at], rows.options[at], rows.labels[at], rows.multiple[at])
        holds = {
            fields["verdict"]: True,
            "doubtful": fields["doubt"],
            "disputed": scored.is_disputed(at),
            "corrected": at in scored.corrected,
            "extractors disagree": _extractors_disagree(asked, scored.extractor, own),
        }
        content = _encode([fields, *asked[1:], [*own, own.doubt], rows.questions[at]])
        yield _mask([name for name in holds if holds[name]]), content, scored.earlier + at + 1


class RowStore:
    def __init__(self, path: Path, runs: Sequence[str]) -> None:
        self.path, self._runs = path, list(runs)
        with closing(sqlite3.connect(path)) as database:
            database.execute("CREATE TABLE rows (filters, content, number, run)")
            database.execute("CREATE INDEX listed ON rows (run, number, filters)")
        self._corrected: set[tuple[str, int]] = set()

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        # Each request may come on another thread. Once the file is swept, this must fail.
        with closing(sqlite3.connect(f"{self.path.as_uri()}?mode=rw", uri=True)) as database:
            database.execute("PRAGMA synchronous = OFF")
            database.execute("PRAGMA journal_mode = OFF")
            with database:
                yield database

    def _write(self, statement: str, scored: Scored, places: Sequence[int]) -> None:
        self._corrected.update((scored.run, scored.earlier + at) for at in scored.corrected)
        if places:
            run = self._runs.index(scored.run)
            with self._database() as database:
                database.executemany(statement, ((*each, run) for each in _entries(scored, places)))

    def add(self, scored: Scored) -> None:
        self._write("INSERT INTO rows VALUES (?, ?, ?, ?)", scored, range(len(scored.letters)))

    def amend(self, scored: Scored) -> None:
        """Take the same rows again, under other corrections."""
        places = [
            at
            for at in range(len(scored.letters))
            if at in scored.corrected or (scored.run, scored.earlier + at) in self._corrected
        ]
        statement = "UPDATE rows SET filters = ?, content = ? WHERE number = ? AND run = ?"
        self._write(statement, scored, places)

    def _select(self, what: str, run: int, filters: Sequence[str], rest: str = "") -> Iterable[Any]:
        """Rows that pass any of the filters, or with none, all rows."""
        passing = f"AND filters & {_mask(filters)}" if filters else ""
        with self._database() as database:
            yield from database.execute(
                f"SELECT {what} FROM rows WHERE run = ? {passing} {rest}", [run]
            )

    def rows(self, run: int, filters: Sequence[str], limit: str = "") -> Iterator[StoredRow]:
        found = self._select("number, content", run, filters, f"ORDER BY number {limit}")
        return (_decode(*each) for each in found)

    def page(self, run: int, filters: Sequence[str], page: int) -> tuple[list[StoredRow], int, int]:
        """The rows of a page, which page that is (from 1), and how many rows the filters keep."""
        [[total]] = self._select("count(*)", run, filters)
        page = max(1, min(page, -(-total // PAGE_SIZE)))
        limit = f"LIMIT {PAGE_SIZE} OFFSET {(page - 1) * PAGE_SIZE}"
        return list(self.rows(run, filters, limit)), page, total

    def row(self, run: int, number: int) -> StoredRow:
        [found] = self._select("number, content", run, (), f"AND number = {int(number)}")
        return _decode(*found)
