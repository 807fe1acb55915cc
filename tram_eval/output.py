"""Write files whole or not at all, and never over an input."""

import csv
import json
import os
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from tram_eval import safe_text
from tram_eval.errors import DataError, UsageError
from tram_eval.reading.records import where

if TYPE_CHECKING:  # The metric imports evaluate, which writing prompts does not need.
    from tram_eval.scoring import Scored

ROW_FIELDS = (
    *("id", "sample", "group", "subgroup", "reference", "answer", "rule", "evidence"),
    *("verdict", "source", "run"),
)


def refuse_inputs(target: Path, inputs: Iterable[Path]) -> None:
    if target.exists() and any(path.exists() and target.samefile(path) for path in inputs):
        raise UsageError(f"{target} is one of the inputs. Write to another file.")


@contextmanager
def whole_file(target: Path) -> Iterator[IO[str]]:
    real = target.resolve()
    if real.exists() and not real.is_file():
        raise UsageError(f"{target} is not a plain file. Name a file to write.")
    partial = real.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        with partial.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
            yield file
        os.replace(partial, real)
    except OSError as error:
        raise DataError(f"{target} cannot be written: {error.strerror}.") from None
    finally:
        if partial.exists():
            partial.unlink()


def verdict(letter: str | None, reference: str) -> str:
    return "unanswered" if letter is None else "right" if letter == reference else "wrong"


def describe_rows(scored: "Scored", run: str) -> Iterator[tuple[Any, ...]]:
    """Each row's values, in the order of ROW_FIELDS."""
    rows, file, places = scored.batch
    for at, (letter, rule, span) in enumerate(scored.answers):
        reference = rows.references[at]
        evidence = rows.responses[at][slice(*span)] if span else None
        source = where(file, places[at])
        about = (rows.ids[at], rows.samples[at], rows.groups[at], rows.subgroups[at])
        yield *about, reference, letter, rule, evidence, verdict(letter, reference), source, run


@contextmanager
def row_file(target: Path) -> Iterator[Callable[["Scored", str], None]]:
    """Give a function that writes a batch's rows, as CSV or as JSON Lines."""
    if (suffix := target.suffix.lower()) not in (".csv", ".jsonl"):
        raise UsageError(f"The rows file must end in .csv or .jsonl, and {target} does not.")
    with whole_file(target) as file:
        table = csv.writer(file)
        if suffix == ".csv":
            table.writerow(ROW_FIELDS)

        def write(scored: "Scored", run: str) -> None:
            for row in describe_rows(scored, run):
                if suffix == ".csv":
                    table.writerow(safe_text.spreadsheet_cell(str(cell or "")) for cell in row)
                else:
                    file.write(json.dumps(dict(zip(ROW_FIELDS, row, strict=True))) + "\n")

        yield write
