"""Work through a review, one row at a time. Nothing shows the reference, or a score on the way."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

import numpy

from tram_eval.page.display import framed, message
from tram_eval.page.evidence import boxed, context_of, evidence_of, marked
from tram_eval.page.row_store import asked_in
from tram_eval.page.row_views import corrector, link
from tram_eval.page.session import MOST_DRAWN, View
from tram_eval.reports.layout.blocks import Line
from tram_eval.reports.layout.one_run import headline
from tram_eval.reports.render.text import escape, isolated, sentence, to_html
from tram_eval.review.review_files import RULES, context_of_row

_USUAL_SIZE = 200
_CONFLICTS_SHOWN = 20
_REPLACING = "Replace the drawn review? Your corrections stay, but its estimate goes."
_KEYS = "Keys: a letter; - for no answer; ← back; → skip; Esc to stop."


def _rows_in(view: View, walk: str) -> tuple[Any, Any]:
    """A review's rows, and those of them that are not filled in."""
    if walk == "drawn":
        rows = view.store.drawn(view.results.draw_of(view.run))
    else:
        rows = view.store.passing(["flagged"])
    return rows, numpy.setdiff1d(rows, view.store.passing(["reviewed"]), assume_unique=True)


def _action(
    label: str,
    name: str,
    keys: list[str],
    tokens: list[str],
    more: str = "",
    beside: Sequence[str] = (),
) -> str:
    """A button for one of the actions in `static/explorer.js`, on these edits and runs."""
    about = escape(json.dumps({"keys": keys, "tokens": tokens, "beside": beside}))
    return f'<button data-do="{name}" data-on="{about}" {more}>{label}</button>'


def _cautions(view: View, unapplied: list[str]) -> Iterator[str]:
    if unapplied:
        yield (
            f"{len(unapplied):,} correction(s) made here fit no row as this file is now read. "
            "They are kept, but not applied."
        )
    drawn = view.work.get("draws", {}).get(view.results.tokens[view.run], {})
    if drawn.get("beside") and not view.results.draw_of(view.run):
        others = ", ".join(f"“{title}”" for title in drawn["beside"])
        yield f"To go on with the review that was drawn here, score this run beside {others}."


def ways_to_review(view: View) -> str:
    buttons, token = [], view.results.tokens[view.run]
    walks = {walk: _rows_in(view, walk) for walk in ("flagged", "drawn")}
    for walk, kind in {"flagged": "doubtful and unanswered", "drawn": "drawn"}.items():
        rows, left = walks[walk]
        label = f"Review the {kind} rows ({len(left):,} of {len(rows):,} left)"
        if len(rows):
            buttons.append(link(label, walk=walk, row=None, onward=True))
    unapplied = view.results.unapplied(view.work, view.run)
    keys = view.store.edit_keys(view.work.get("edits", {})) + unapplied
    if keys or token in view.results.drawn:
        buttons.append(_action("Discard what was done here on this run", "discard", keys, [token]))
    if token in view.work.get("discarded", {}):
        buttons.append(_action("Bring back what was discarded", "restore", [], [token]))
    drawn, left = walks["drawn"]
    asking = f'data-ask="{_REPLACING}"' if len(left) < len(drawn) else ""
    of_run = f" of {isolated(view.title)}" if view.title else ""
    others = [title for title in view.results.titles if title != view.title] if view.title else []
    return framed(
        f'<p class="caption">Check the reading{of_run}</p>'
        + "".join(f'<p class="warning">{sentence(each)}</p>' for each in _cautions(view, unapplied))
        + '<p class="buttons"><label>Rows to draw '
        f'<input type="number" required min="1" max="{MOST_DRAWN}" value="{_USUAL_SIZE}"></label>'
        + _action("Draw a blind review", "draw", [], [token], asking, others)
        + '<span class="note">It ends with an estimate of what reading every row would give.</span>'
        f'</p><p class="buttons">{"".join(buttons)}</p>'
    )


def question_of_conflicts(view: View) -> str:
    """Empty, unless work from this tab would override a review that was uploaded after it."""
    edits, tokens = view.results.conflicts(view.work)
    lines = [
        Line(f"Id {edit['id']}: {edit['correction'] or 'undone'} here, and {theirs} in the file.")
        for edit, theirs in list(edits.values())[:_CONFLICTS_SHOWN]
    ]
    if tokens:
        lines.append(Line("A review was drawn here, and the file holds another draw."))
    if not lines:
        return ""
    asking = f"The uploaded review differs from your earlier work here, in {len(edits):,} row(s)."
    file = _action("Use the uploaded review", "discard", list(edits), tokens)
    own = _action("Keep my earlier work", "accept", [], [])
    buttons = framed(f'<p class="buttons">{file}{own}</p>')
    return to_html([Line(asking, "question"), *lines]) + buttons


def _step(label: str, key: str, rows: Any) -> str:
    target = {"row": int(rows[0]), "onward": False} if len(rows) else {}
    return link(label, f'data-key="{key}"', **target)


def _ending(view: View) -> str:
    score = f"The run's score is now {view.report.headline.accuracy:.1%}."
    lines = list(headline(view.report)) if view.walk == "drawn" and view.report.audit else []
    lacking = "Some drawn rows were not in the uploaded file, so there is no estimate."
    said = Line(lacking, "warning") if view.walk == "drawn" else Line(score, "headline")
    return to_html(lines or [said])


def _card(view: View, number: int) -> str:
    [row] = view.rows([number])
    asked, question = asked_in(row), row.batch.rows.questions[0]
    verdict, context = "", context_of(asked, question, boxed(marked(asked.response)))
    if view.walk != "drawn":
        verdict, context = evidence_of(asked, row.extractor, row.uncorrected[0], question)
    rules = "".join(f"<li>{escape(line)}</li>" for line in RULES.splitlines())
    return (
        corrector(row, "It chose:")
        + message(f"{_KEYS} Enter applies several letters." if asked.multiple else _KEYS, "note")
        + message(context_of_row(row, 0), "note")
        + verdict
        + context
        + framed(f'<div class="steps"><p class="caption">How to read</p><ul>{rules}</ul></div>')
    )


def walk(view: View) -> str:
    rows, left = _rows_in(view, view.walk)
    number = view.row
    if view.onward or number is None or number not in rows:
        following = [*left[left > (-1 if number is None else number)][:1], *left[:1]]
        number = int(following[0]) if following else None
    at = len(rows) if number is None else int(numpy.searchsorted(rows, number))
    place = "Done" if number is None else f"Row {at + 1:,} of {len(rows):,}"
    place = f"{isolated(view.title)}. {place}" if view.title else place
    bar = framed(
        f'<p><b role="status">{place}: {len(left):,} left</b></p><p class="buttons">'
        + _step("Back", "ARROWLEFT", rows[:at][::-1])
        + ("" if number is None else link("Skip", 'data-key="ARROWRIGHT"', row=number, onward=True))
        + link("See the report", 'data-key="ESCAPE"', walk="", row=None, onward=False)
        + "</p>"
    )
    return (
        f'<div class="walk">{bar}{_ending(view) if number is None else _card(view, number)}</div>'
    )
