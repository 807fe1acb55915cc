"""Describe every scored row, and write the descriptions as CSV or JSON Lines."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from itertools import repeat
from pathlib import Path
from typing import Any

from tram_eval.reading.own_files import ROWS, kind_of
from tram_eval.reading.places import where
from tram_eval.scoring.scored import Scored
from tram_eval.writing.output_files import Write, suffix_among, table_file

Description = dict[str, Any]
LEFT_OUT = "left_out"  # Under `compare`: whether the question is not among those compared.
_OWN_PREFIX = "run_"


def verdict(letter: str | None, reference: str) -> str:
    return "unanswered" if letter is None else "right" if letter == reference else "wrong"


def _evidence(scored: Scored) -> Iterator[str | None]:
    for response, answer in zip(scored.batch.rows.responses, scored.answers, strict=True):
        yield response[slice(*answer.span)] if answer.span else None


# Users store these files, so a new column goes last.
ROW_COLUMNS: dict[str, Callable[[Scored], Iterable[Any]]] = {
    "id": lambda scored: scored.batch.rows.ids,
    "sample": lambda scored: scored.batch.rows.samples,
    "group": lambda scored: scored.batch.rows.groups,
    "subgroup": lambda scored: scored.batch.rows.subgroups,
    "reference": lambda scored: scored.batch.rows.references,
    "answer": lambda scored: scored.letters,
    "rule": lambda scored: (answer.rule for answer in scored.answers),
    "evidence": _evidence,
    "verdict": lambda scored: map(verdict, scored.letters, scored.batch.rows.references),
    "source": lambda scored: map(where, repeat(scored.batch.file), scored.batch.places),
    "run": lambda scored: repeat(scored.run, len(scored.letters)),
    "doubt": lambda scored: (answer.doubt for answer in scored.answers),
    "response": lambda scored: scored.batch.rows.responses,
    "cut_off": lambda scored: scored.cut_off,
    "checked_against": lambda scored: scored.batch.rows.checks,
    "digest": lambda scored: map(str, map(scored.digest, range(len(scored.letters)))),
    "options": lambda scored: (each and list(each) for each in scored.batch.rows.options),
    "question": lambda scored: scored.batch.rows.questions,
    "rotation": lambda scored: (each and each.name for each in scored.batch.rows.rotations),
}


def describe_rows(scored: Scored) -> list[Description]:
    rows = zip(*(column(scored) for column in ROW_COLUMNS.values()), strict=True)
    return [dict(zip(ROW_COLUMNS, row, strict=True)) for row in rows]


def with_own_columns(scored: Scored) -> Iterator[Description]:
    """Each row's description, and then the run's own columns."""
    for row, record in zip(describe_rows(scored), scored.batch.rows.records, strict=True):
        for name, cell in record.items():
            free = name
            while free in row or (free != name and free in record):
                free = _OWN_PREFIX + free
            if not name.startswith("\0"):
                row[free] = cell
        yield row


def is_unsealed_row(record: Description) -> bool:
    """As releases before 0.5.0 wrote them, with no column of the user's."""
    return kind_of(record) == ROWS and record.keys() <= {*ROW_COLUMNS, LEFT_OUT}


def row_file(target: Path, *more: str) -> AbstractContextManager[Write]:
    suffix_among(target, "rows", (".csv", ".jsonl"))
    return table_file(target, [*ROW_COLUMNS, *more])
