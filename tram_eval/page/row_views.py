"""The list of rows, and one row with its evidence and the means to correct it."""

from typing import Any, NamedTuple

from tram_eval.core.answer import LETTERS
from tram_eval.core.robust import count_of
from tram_eval.page.display import said
from tram_eval.page.evidence import Evidence, evidence_of
from tram_eval.page.row_store import asked_in, keys_of
from tram_eval.page.session import View
from tram_eval.page.templating import render
from tram_eval.reports.layout.blocks import Line
from tram_eval.reports.row_files import describe_rows
from tram_eval.review.correction_cells import NO_ANSWER
from tram_eval.scoring.scored import CORRECTED, Scored

_PAGE_SIZE = 15


class _ListedRow(NamedTuple):
    number: int
    verdicts: list[str]
    answer: str | None
    reference: str
    response: str


class _PageOfRows(NamedTuple):
    number: int
    is_last: bool
    position: str
    rows: list[_ListedRow]


class Corrector(NamedTuple):
    letters: str
    multiple: bool
    correction: str  # Empty where the row has none.
    about: dict[str, Any]  # What the browser keeps with an edit.


class _Details(NamedTuple):
    title: str
    facts: list[str]
    corrector: Corrector
    evidence: Evidence
    correction: Line | None


def _listed(row: Scored) -> _ListedRow:
    [fields] = describe_rows(row)
    verdicts = [fields["verdict"]]
    if fields["doubt"]:
        verdicts.append("doubtful")
    if row.differs_from_check(0):
        verdicts.append("read differently")
    if fields["rule"] == CORRECTED:
        verdicts.append("corrected")
    return _ListedRow(
        number=row.earlier,
        verdicts=verdicts,
        answer=fields["answer"],
        reference=fields["reference"],
        response=fields["response"],
    )


def _page_of_rows(view: View) -> _PageOfRows:
    numbers = view.store.passing(view.filters)
    total = len(numbers)
    last_page = max(0, (total - 1) // _PAGE_SIZE)
    page = max(0, min(view.page, last_page))
    first = page * _PAGE_SIZE
    rows = view.rows(numbers[first : first + _PAGE_SIZE])
    return _PageOfRows(
        number=page,
        is_last=page == last_page,
        position=f"{first + 1:,}–{first + len(rows):,} of {total:,}" if rows else "No such rows",
        rows=list(map(_listed, rows)),
    )


def corrector_of(row: Scored) -> Corrector:
    options, labels, multiple = row.question(0)
    correction = ""
    if row.corrected:
        correction = row.corrected[0] or NO_ANSWER
    return Corrector(
        letters=LETTERS[: count_of(options, labels)],
        multiple=multiple,
        correction=correction,
        about={
            "keys": keys_of(row),
            "digest": str(row.digest(0)),
            "id": row.names[0],
            "anchor": row.anchor(0),
            "row": row.earlier,
        },
    )


def score_now(view: View) -> str:
    return f"The run's score is now {view.report.headline.accuracy:.1%}."


def _details(view: View, row: Scored) -> _Details:
    [fields] = describe_rows(row)
    title = f"Row {row.earlier + 1:,}: {fields['verdict']}. The reference is {fields['reference']}."
    if theirs := fields["checked_against"]:
        title += f" The checked column has {theirs}."
    name = f"id {fields['id']}" if fields["id"] else None
    facts = [name, fields["group"], fields["subgroup"], fields["source"]]
    correction = None
    if row.corrected:
        verb = "Corrected to" if fields["rule"] == CORRECTED else "Confirmed as"
        letter = fields["answer"] or "no answer"
        correction = said(f"{verb} {letter}. {score_now(view)}", "question")
    return _Details(
        title=title,
        facts=list(filter(None, facts)),
        corrector=corrector_of(row),
        evidence=evidence_of(asked_in(row), row.extractor, row.uncorrected[0], fields["question"]),
        correction=correction,
    )


def rows_and_details(view: View) -> str:
    details = None
    if view.row is not None and 0 <= view.row < len(view.store):
        [row] = view.rows([view.row])
        details = _details(view, row)
    return render(
        "rows",
        title=view.title,
        page=_page_of_rows(view),
        details=details,
        invitation=said("Pick a row to see its evidence, or to correct it.", "note"),
    )
