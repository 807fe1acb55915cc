"""The list of rows, and one row with its evidence and the means to correct it."""

from collections.abc import Iterable

from tram_eval.core.answer import LETTERS
from tram_eval.core.robust.question import count_of
from tram_eval.page.display import framed, shortened
from tram_eval.page.evidence import context_of, verdict_of
from tram_eval.page.row_store import StoredRow
from tram_eval.review.letters import NO_ANSWER
from tram_eval.scoring.scored import CORRECTED, are_at_odds

_ENDING = 95


def _listed(row: StoredRow) -> str:
    fields = row.fields
    marks = {
        "doubtful": fields["doubt"],
        "disputed": are_at_odds(fields["answer"], fields["checked_against"]),
        "corrected": fields["rule"] == CORRECTED,
    }
    said = ", ".join([fields["verdict"], *filter(marks.get, marks)])
    cells = (f"{row.number:,}", said, fields["answer"] or "–", fields["reference"])
    ending = shortened(fields["response"], _ENDING, keep_end=True)
    inside = "".join(f"<span>{cell}</span>" for cell in (*cells, ending))
    return f'<button type="button" class="listed" data-row="{row.number}">{inside}</button>'


def row_list(rows: Iterable[StoredRow]) -> str:
    names = ("Row", "Verdict", "Read", "Right", "End of the response")
    head = f'<div class="listed head">{"".join(f"<span>{name}</span>" for name in names)}</div>'
    return framed(head + "".join(map(_listed, rows)))


def _corrector(row: StoredRow) -> str:
    is_corrected = row.fields["rule"] == CORRECTED
    now = (row.fields["answer"] or NO_ANSWER) if is_corrected else None

    def button(value: str, label: str) -> str:
        pressed = str(value == now).lower()
        return f'<button data-correction="{value}" aria-pressed="{pressed}">{label}</button>'

    if row.asked.multiple:
        choices = '<input aria-label="Letters"><button data-typed>Apply</button>'
    else:
        choices = "".join(button(each, each) for each in LETTERS[: count_of(*row.asked[1:3])])
    choices += button(NO_ANSWER, "No answer") + button("", "Undo") * is_corrected
    said = (
        f"Corrected to {row.fields['answer'] or 'no answer'}."
        if is_corrected
        else "Misread? It chose:"
    )
    return f'<p class="corrector" data-row="{row.number}"><span>{said}</span>{choices}</p>'


def row_details(row: StoredRow, extractor: str) -> str:
    fields = row.fields
    about = [
        fields["id"] and f"id {fields['id']}",
        *map(fields.get, ("group", "subgroup", "source")),
    ]
    theirs = f" The checked column has {fields['checked_against']}." * bool(
        fields["checked_against"]
    )
    title = (
        f"Row {row.number:,}: {fields['verdict']}. The reference is {fields['reference']}.{theirs}"
    )
    note = shortened(" · ".join(filter(None, about)), 400)
    return (
        framed(f'<p class="title">{title}</p><p class="note">{note}</p>')
        + verdict_of(row.asked, extractor, row.answer)
        + framed(_corrector(row))
        + context_of(row.asked, extractor, row.answer, row.question)
    )
