"""Write the rows that a person should read. Whoever corrects must not know the reference."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tram_eval.core.answer import CUT_OFF, LETTERS, Labels
from tram_eval.core.robust import opens_reasoning
from tram_eval.reading.fields import Record
from tram_eval.review.correction_cells import NO_ANSWER, readings_cell, spelled
from tram_eval.review.corrections import Corrections
from tram_eval.scoring.digest import hashed
from tram_eval.scoring.scored import Scored
from tram_eval.writing import safe_text
from tram_eval.writing.output_files import SUFFIXES, Write, suffix_among, table_file

# Users' programs read these files, so a new column goes last.
_FULL = (
    *("id", "sample", "run", "response", "options", "labels", "answer", "rule", "doubt"),
    *("digest", "correction", "reviewer", "question", "multiple", "draw", "seal", "context"),
    "readings",
)
_BLIND = (
    *("id", "sample", "run", "question", "options", "labels", "multiple", "response"),
    *("correction", "reviewer", "instructions", "digest", "draw", "seal", "context"),
    "readings",
)
# JSON Lines has these only where they are known.
_WHERE_KNOWN = ("labels", "multiple", "question", "instructions", "draw", "context", "readings")
_LONGEST_CELL = 30_000  # A spreadsheet's cell holds 32,767 characters.
LEFT_OUT_HERE = re.compile(r"\[[\d,]+ characters are left out here\]")
SEVERAL_ALLOWED = "[several may be chosen]"
RULES = (
    "Give the letter of the option that the response chose, whether or not that option is right.\n"
    "A is the first option, whatever labels the response uses. An option's text counts as well.\n"
    "If the response changes its mind, its last choice counts. A letter goes before a text.\n"
    "Ignore its answers to other questions, and options that it only discusses.\n"
    "Give - if it chooses none: it refuses, stops before choosing, is cut off in its reasoning, "
    'says "A or B", or gives a value that is no option.\n'
    "Give several letters only where several may be chosen."
)


def context_of_row(scored: Scored, at: int) -> str:
    """What we knew of a response, beside its text."""
    facts = []
    if opens_reasoning(scored.batch.rows.prompts[at] or ""):
        facts.append("The prompt opened the reasoning.")
    if scored.endings[at] == CUT_OFF:
        facts.append("The response was cut off.")
    return " ".join(facts)


def blind_row(scored: Scored, at: int) -> Record:
    """Corrections are carried over, so that one file holds those of every round."""
    rows = scored.batch.rows
    correction = reviewer = readings = ""
    if at in scored.corrected:
        correction = spelled(scored.corrected[at], *scored.question(at))
        reviewer = scored.reviewed[at].reviewer
    if at in scored.reviewed:
        readings = readings_cell(scored.reviewed[at].both_readings)
    return {
        "id": scored.names[at],
        "anchor": scored.anchor(at),  # For the page. No file has it.
        "sample": rows.samples[at],
        "run": scored.run,
        "question": rows.questions[at],
        "options": rows.options[at],
        "labels": rows.labels[at],
        "multiple": rows.multiple[at],
        "response": rows.responses[at],
        "digest": str(scored.digest(at)),
        "context": context_of_row(scored, at),
        "correction": correction,
        "reviewer": reviewer,
        "readings": readings,
    }


def _once_for_each_draw(row: Record, scored: Scored, at: int) -> list[Record]:
    if at not in scored.samplings:
        return [row]
    digest = scored.digest(at)
    return [row | {"draw": sampling.written(digest)} for sampling in scored.samplings[at]]


def review_rows(scored: Scored) -> Iterator[Record]:
    """The rows that need a review, are corrected or were drawn, with how we read them."""
    for at, read in enumerate(scored.uncorrected):
        if at in scored.samplings or at in scored.reviewed or scored.needs_review(at):
            doubt = read.doubt or ("disputed" if scored.differs_from_check(at) else None)
            row = blind_row(scored, at) | {"answer": read.letter, "rule": read.rule, "doubt": doubt}
            yield from _once_for_each_draw(row, scored, at)


def reviewed_rows(scored: Scored) -> Iterator[Record]:
    """The rows that were drawn or reviewed. Where two reviewers differ, the correction is blank."""
    for at in sorted(scored.samplings.keys() | scored.reviewed.keys()):
        row = blind_row(scored, at)
        review = scored.reviewed.get(at)
        if review and not review.is_agreed:
            letters = " and ".join(each or NO_ANSWER for each in review.readings)
            row["instructions"] = f"The reviewers gave {letters}."
        yield from _once_for_each_draw(row, scored, at)


def shuffled(rows: Iterable[Record]) -> list[Record]:
    """In an order that tells nothing of the strata. Rows to settle come first, with the rules."""
    ordered = sorted(rows, key=lambda row: ("instructions" not in row, hashed(row["digest"], 8)))
    if ordered:
        first = ordered[0]
        first["instructions"] = f"{first.get('instructions', '')}\n{RULES}".strip()
    return ordered


def options_cell(options: Sequence[str] | None, labels: Labels, multiple: bool) -> str:
    lines = []
    for at, letter in enumerate(LETTERS[: len(options or labels or ())]):
        line = f"({letter})"
        if labels:
            line += f" [shown as {labels[at]}]"
        if options and options[at]:
            line += f" {options[at]}"
        lines.append(line)
    if multiple:
        lines.append(SEVERAL_ALLOWED)
    return "\n".join(lines)


def _fitted(value: Any) -> str:
    text = safe_text.printable("" if value is None else str(value), keep_lines=True)
    room = _LONGEST_CELL
    if max(text, default="") > "\uffff":  # A character beyond the basic plane counts twice there.
        room //= 2
    if len(text) <= room:
        return text
    opening = room // 3
    ending = room - opening
    gap = f"\n[{len(text) - room:,} characters are left out here]\n"
    return text[:opening] + gap + text[-ending:]


def _stored(row: Mapping[str, Any], columns: Sequence[str], is_exact: bool) -> Record:
    if is_exact:
        kept = [name for name in columns if row.get(name) or name not in _WHERE_KNOWN]
        return {name: row.get(name) for name in kept}
    shown = {**row, "options": options_cell(row["options"], row["labels"], row["multiple"])}
    return {name: _fitted(shown.get(name)) for name in columns}


@contextmanager
def review_file(
    target: Path, corrections: Corrections, names_runs: bool, is_blind: bool
) -> Iterator[Write]:
    """A response is listed once for all runs, unless their corrections differ."""
    is_exact = suffix_among(target, "review", SUFFIXES) == ".jsonl"
    is_used = {
        "run": names_runs,
        "labels": is_exact,
        "multiple": is_exact,
        "draw": is_blind or bool(corrections.draws),
        "readings": corrections.has_two_readings,
    }
    possible = _BLIND if is_blind else _FULL
    columns = [name for name in possible if is_used.get(name, True)]
    listed: set[tuple[str, str | None]] = set()

    def write(row: Mapping[str, Any]) -> None:
        if names_runs and not corrections.is_contested(row["digest"]):
            key = row["digest"], row.get("draw")
            if key in listed:
                return
            listed.add(key)
        write_record(_stored(row, columns, is_exact))

    with table_file(target, columns) as write_record:
        yield write
