"""The list of rows, and one row with its evidence and the means to correct it."""

import json
from typing import Any

from tram_eval.core.answer import LETTERS
from tram_eval.core.robust import count_of
from tram_eval.page.display import framed, message
from tram_eval.page.evidence import evidence_of
from tram_eval.page.row_store import asked_in, keys_of
from tram_eval.page.session import View
from tram_eval.reports.render.text import escape, isolated
from tram_eval.reports.row_files import describe_rows
from tram_eval.review.correction_cells import NO_ANSWER
from tram_eval.scoring.scored import CORRECTED, Scored
from tram_eval.writing.safe_text import shortened

_PAGE_SIZE = 15
_ENDING = 95


def link(label: str, more: str = "", /, **changes: Any) -> str:
    """A button that changes the view. With no changes, it is disabled."""
    target = f'data-go="{escape(json.dumps(changes))}"' if changes else "disabled"
    return f"<button {more} {target}>{label}</button>"


def _listed(row: Scored) -> str:
    [fields] = describe_rows(row)
    marks = {
        "doubtful": fields["doubt"],
        "read differently": row.differs_from_check(0),
        "corrected": fields["rule"] == CORRECTED,
    }
    said = ", ".join([fields["verdict"], *filter(marks.get, marks)])
    ending = isolated(shortened(fields["response"], _ENDING, keep_end=True))
    cells = (f"{row.earlier + 1:,}", said, fields["answer"] or "–", fields["reference"], ending)
    inside = "".join(f"<span>{cell}</span>" for cell in cells)
    return link(inside, 'class="listed"', row=row.earlier)


def _row_list(view: View) -> str:
    numbers = view.store.passing(view.filters)
    total, last = len(numbers), (len(numbers) - 1) // _PAGE_SIZE
    page = max(0, min(view.page, last))
    first = page * _PAGE_SIZE
    rows = view.rows(numbers[first : first + _PAGE_SIZE])
    names = ("Row", "Verdict", "Read", "Right", "End of the response")
    head = f'<div class="listed head">{"".join(f"<span>{name}</span>" for name in names)}</div>'
    position = f"{first + 1:,}–{first + len(rows):,} of {total:,}" if rows else "No such rows"
    caption = f'<p class="caption">Rows of {isolated(view.title)}</p>' if view.title else ""
    return framed(
        f'{caption}<div id="rows">{head}{"".join(map(_listed, rows))}</div>'
        '<p class="buttons pager">'
        + (link("Previous", page=page - 1) if page else link("Previous"))
        + f'<span id="position">{position}</span>'
        + (link("Next", page=page + 1) if page < last else link("Next"))
        + "</p>"
    )


def corrector(row: Scored, question: str) -> str:
    """What every row has comes first, so that no button moves from one row to the next."""
    now = (row.corrected[0] or NO_ANSWER) if row.corrected else ""

    def button(label: str, key: str, action: str) -> str:
        pressed = str(bool(key) and key in now).lower()
        return f'<button {action} data-key="{key}" aria-pressed="{pressed}">{label}</button>'

    options, labels, multiple = row.question(0)
    choices = [
        f"<button data-correction {'' if now else 'disabled'}>Undo</button>",
        button("No answer", NO_ANSWER, f'data-correction="{NO_ANSWER}"'),
    ]
    for each in LETTERS[: count_of(options, labels)]:
        choices.append(
            button(each, each, "data-toggle" if multiple else f'data-correction="{each}"')
        )
    if multiple:
        choices.append('<button data-correction data-toggled data-key="ENTER">Apply</button>')
    about = {
        "keys": keys_of(row),
        "digest": str(row.digest(0)),
        "id": row.names[0],
        "anchor": row.anchor(0),
        "row": row.earlier,
    }
    return framed(
        f'<p class="buttons corrector" data-about="{escape(json.dumps(about))}">'
        f"<span>{question}</span>{''.join(choices)}</p>"
    )


def _details(view: View, row: Scored) -> str:
    [fields] = describe_rows(row)
    name = fields["id"] and f"id {fields['id']}"
    about = (name, fields["group"], fields["subgroup"], fields["source"])
    note = " · ".join(isolated(shortened(each, 200)) for each in about if each)
    title = f"Row {row.earlier + 1:,}: {fields['verdict']}. The reference is {fields['reference']}."
    if theirs := fields["checked_against"]:
        title += f" The checked column has {theirs}."
    verdict, context = evidence_of(
        asked_in(row), row.extractor, row.uncorrected[0], fields["question"]
    )
    now = f"The run's score is now {view.report.headline.accuracy:.1%}."
    verb = "Corrected to" if fields["rule"] == CORRECTED else "Confirmed as"
    corrected = f"{verb} {fields['answer'] or 'no answer'}. {now}"
    return (
        corrector(row, "Misread? It chose:")
        + framed(f'<p class="title">{title}</p><p class="note">{note}</p>')
        + verdict
        + (message(corrected, "question") if row.corrected else "")
        + context
    )


def suspect_rows(view: View) -> str:
    """A button for each key to check, which opens its row in the run at hand."""
    buttons = []
    for suspect in view.results.suspects[: len(view.results.diagnosis.first_suspects)]:
        [number, *_] = view.store.rows_of([hash(suspect.question)])
        buttons.append(link(f"Open {isolated(shortened(suspect.row['id'], 40))}", row=int(number)))
    return framed(f'<p class="buttons">{"".join(buttons)}</p>') if buttons else ""


def rows_and_details(view: View) -> str:
    details = message("Pick a row to see its evidence, or to correct it.", "note")
    if view.row is not None and 0 <= view.row < len(view.store):
        details = _details(view, *view.rows([view.row]))
    return f'{_row_list(view)}<div id="details">{details}</div>'
