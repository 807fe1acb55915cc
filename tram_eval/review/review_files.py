"""Write the rows that a person should read. Whoever corrects must not know the reference."""

from collections.abc import Container, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tram_eval.core.answer import LETTERS
from tram_eval.reading.logs.layout import Record
from tram_eval.review.corrections import spelled
from tram_eval.review.stored import seal
from tram_eval.scoring.scored import Scored
from tram_eval.writing import safe_text, tables
from tram_eval.writing.whole_files import suffix_among

# Users' programs read these files, so a new column goes last. Only JSON Lines has `labels`.
REVIEW_COLUMNS = (
    *("id", "sample", "run", "response", "options", "labels", "answer", "rule", "doubt"),
    *("digest", "correction", "seal"),
)
_LONGEST_CELL = 30_000  # A spreadsheet's cell holds 32,767 characters.


def review_rows(
    scored: Scored, listed: set[str] | None, contested: Container[Any]
) -> Iterator[Record]:
    """Corrections are carried over, so that one file holds those of every round.

    A response in `listed` is there for another run, which will do unless their corrections differ.
    """
    rows = scored.batch.rows
    for at, answer in enumerate(scored.answers):
        is_corrected, is_disputed = at in scored.corrected, scored.is_disputed(at)
        if not (is_corrected or is_disputed or answer.doubt or not answer.letter):
            continue
        read, digest = scored.uncorrected[at], scored.digest(at)
        if listed is not None:
            if str(digest) in listed and digest[:2] not in contested:
                continue
            listed.add(str(digest))
        yield {
            "id": scored.names[at],
            "sample": rows.samples[at],
            "run": scored.run,
            "response": rows.responses[at],
            "options": rows.options[at],
            "labels": rows.labels[at],
            "answer": read.letter,
            "rule": read.rule,
            "doubt": read.doubt or ("disputed" if is_disputed else None),
            "digest": str(digest),
            "correction": spelled(answer.letter, *scored.question(at)) if is_corrected else "",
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


@contextmanager
def review_file(target: Path, names_runs: bool) -> Iterator[tables.Write]:
    is_exact = suffix_among(target, "review", tables.SUFFIXES) == ".jsonl"
    unused = ["run"] * (not names_runs) + ["labels"] * (not is_exact)
    columns = [name for name in REVIEW_COLUMNS if name not in unused]
    previous = ""

    def write(row: Any) -> None:
        nonlocal previous
        record = {name: row.get(name) for name in columns if name != "labels" or row[name]}
        if not is_exact:
            record["options"] = _lettered(row["options"] or (), row["labels"] or ())
            record = {name: _fitted(cell) for name, cell in record.items()}
        previous = seal(record, previous)
        write_record(record | {"seal": previous})

    with tables.table_file(target, columns) as write_record:
        yield write
