"""Write the rows that a person should read. Whoever corrects must not know the reference."""

import csv
import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from tram_eval.core.answer import LETTERS
from tram_eval.errors import DataError, UsageError
from tram_eval.reading.formats.records import Record
from tram_eval.review.corrections import NO_ANSWER, NoCorrectionColumn, filled_rows
from tram_eval.scoring.scored import Scored
from tram_eval.settings import Limits
from tram_eval.writing import safe_text
from tram_eval.writing.whole_files import suffix_among, whole_file, whole_path

# Each column, with its width in a workbook.
_COLUMNS = {
    **{"id": 12, "sample": 8, "run": 16, "response": 90, "options": 40, "answer": 8},
    **{"rule": 14, "doubt": 14, "digest": 8, "correction": 11},
}
_LONGEST_CELL = 30_000  # A spreadsheet's cell holds 32,767 characters.
_SHEET_ROWS = 1_048_575
Write = Callable[[Record], object]


def refuse_corrections(target: Path) -> None:
    """Stop where writing the target would destroy someone's work."""
    if not target.is_file():
        return
    try:
        with suppress(NoCorrectionColumn):
            if not next(filled_rows(target, str(target), Limits()), None):
                return
            raise UsageError(f"{target} holds corrections. Write to another file.")
    except DataError:
        with target.open("rb") as file:  # It may be a review that was saved badly.
            head = file.read(10**6)
        if head.startswith(b"PK") or b"correction" in head.replace(b"\0", b"").lower():
            raise UsageError(f"{target} may hold corrections. Write to another file.") from None


def review_rows(scored: Scored) -> Iterator[Record]:
    """Corrections are carried over, so that one file holds those of every round."""
    rows = scored.batch.rows
    for at, answer in enumerate(scored.answers):
        is_corrected, is_disputed = at in scored.corrected, scored.is_disputed(at)
        if is_corrected or is_disputed or answer.doubt or not answer.letter:
            read = scored.uncorrected[at]
            yield {
                "id": scored.names[at],
                "sample": rows.samples[at],
                "run": scored.run,
                "response": rows.responses[at],
                "options": rows.options[at],
                **({"labels": rows.labels[at]} if rows.labels[at] else {}),
                "answer": read.letter,
                "rule": read.rule,
                "doubt": read.doubt or ("disputed" if is_disputed else None),
                "digest": str(scored.digest(at)),
                "correction": (answer.letter or NO_ANSWER) if is_corrected else "",
            }


def _lettered(options: Sequence[str], labels: Sequence[str]) -> str:
    lines = []
    for at, letter in enumerate(LETTERS[: len(options or labels)]):
        label = f"[shown as {labels[at]}]" if labels else ""
        lines.append(" ".join(filter(None, [f"({letter})", label, *options[at : at + 1]])))
    return "\n".join(lines)


def _fitted(value: Any) -> str:
    text = safe_text.printable("" if value is None else str(value), keep_lines=True)
    # A character beyond the basic plane counts twice there.
    room = _LONGEST_CELL // (1 + (max(text, default="") > "\uffff"))
    if len(text) <= room:
        return text
    gap = f"\n[{len(text) - room:,} characters are left out here]\n"
    return text[: room // 3] + gap + text[room // 3 - room :]


def _cells(row: Record, columns: Sequence[str]) -> list[str]:
    row = row | {"options": _lettered(row["options"] or (), row.get("labels", ()))}
    return [_fitted(row[name]) for name in columns]


@contextmanager
def _lines(target: Path, columns: Sequence[str]) -> Iterator[Write]:
    kept = {*columns, "labels"}
    with whole_file(target) as file:
        yield lambda row: file.write(
            json.dumps({name: cell for name, cell in row.items() if name in kept}) + "\n"
        )


@contextmanager
def _table(target: Path, columns: Sequence[str]) -> Iterator[Write]:
    with whole_file(target) as file:
        table = csv.writer(file)
        table.writerow(columns)
        yield lambda row: table.writerow(map(safe_text.spreadsheet_cell, _cells(row, columns)))


@contextmanager
def _workbook(target: Path, columns: Sequence[str]) -> Iterator[Write]:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Alignment, Font

    book = Workbook(write_only=True)
    sheet, count = book.create_sheet("Review"), 0
    wrapped = Alignment(vertical="top", wrap_text=True)
    sheet.freeze_panes = "A2"
    for letter, name in zip(LETTERS, columns, strict=False):
        sheet.column_dimensions[letter].width = _COLUMNS[name]

    def cell(text: str, is_header: bool = False) -> Any:
        made = WriteOnlyCell(sheet, text or None)
        made.data_type, made.alignment = "s", wrapped  # Never a formula.
        if is_header:
            made.font = Font(bold=True)
        return made

    def write(row: Record) -> None:
        nonlocal count
        if (count := count + 1) > _SHEET_ROWS:
            raise DataError(f"{target} cannot hold so many rows. Write a .csv or .jsonl file.")
        sheet.append(list(map(cell, _cells(row, columns))))

    with whole_path(target) as path:
        try:
            sheet.append([cell(name, is_header=True) for name in columns])
            yield write
        finally:  # Saving is also what removes openpyxl's own temporary file.
            book.save(path)


_WRITERS = {".csv": _table, ".xlsx": _workbook, ".jsonl": _lines}


@contextmanager
def review_file(target: Path, names_runs: bool) -> Iterator[Write]:
    writer = _WRITERS[suffix_among(target, "review", list(_WRITERS))]
    with writer(target, [name for name in _COLUMNS if names_runs or name != "run"]) as write:
        yield write
        refuse_corrections(target)  # Someone may have saved it meanwhile.
