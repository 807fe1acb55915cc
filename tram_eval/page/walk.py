"""Work through a review, one row at a time. Nothing shows the reference, or a score on the way."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy

from tram_eval.page.display import said
from tram_eval.page.evidence import Context, Evidence, blind_context, evidence_of
from tram_eval.page.row_store import asked_in
from tram_eval.page.row_views import Corrector, corrector_of, score_now
from tram_eval.page.scored_uploads import MOST_DRAWN, Conflicts
from tram_eval.page.session import View
from tram_eval.page.templating import render
from tram_eval.reports.layout.blocks import Block, Line
from tram_eval.reports.layout.one_run import headline
from tram_eval.review.review_files import RULES, context_of_row

_DRAWN = "drawn"
_FLAGGED = "flagged"
_CONFLICTS_SHOWN = 20
_KEYS = "Keys: a letter; - for no answer; ← back; → skip; Esc to stop."


class _Review(NamedTuple):
    name: str
    rows: Any  # Their numbers, in order.
    left: Any  # Those that are not filled in.

    @property
    def is_begun(self) -> bool:
        return len(self.left) < len(self.rows)


class _Card(NamedTuple):
    number: int
    corrector: Corrector
    notes: list[Line]
    evidence: Evidence | None  # A drawn review is blind.
    context: Context


def _review(view: View, name: str) -> _Review:
    if name == _DRAWN:
        rows = view.store.drawn(view.results.draw_of(view.run))
    else:
        rows = view.store.passing([_FLAGGED])
    left = numpy.setdiff1d(rows, view.store.passing(["reviewed"]), assume_unique=True)
    return _Review(name, rows, left)


def _state(view: View, asks: bool) -> dict[str, Any]:
    """What `static/explorer.js` needs to know."""
    results = view.results
    kept = view.work.get("draws", {})
    # The browser keeps a draw's rows, so that no later change of columns can redraw them.
    new_draws = {token: rows for token, rows in results.drawn.items() if "rows" not in kept[token]}
    return {
        "turn": view.turn,
        "upload": results.upload,
        "asks": asks,
        "drawn": new_draws,
        "token": results.tokens[view.run],
        "source": results.sources[view.run],
    }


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
    results = view.results
    token = results.tokens[view.run]
    unapplied = results.unapplied(view.work, view.run)
    return render(
        "review_choices",
        state=_state(view, asks=False),
        title=view.title,
        token=token,
        other_runs=[title for at, title in enumerate(results.titles) if at != view.run],
        cautions=_cautions(view, unapplied),
        most_drawn=MOST_DRAWN,
        flagged=_review(view, _FLAGGED),
        drawn=_review(view, _DRAWN),
        edits=view.store.edit_keys(view.work.get("edits", {})) + unapplied,
        has_a_draw=token in results.drawn,
        has_discarded=token in view.work.get("discarded", {}),
    )


def question_of_conflicts(view: View, conflicts: Conflicts) -> str:
    edits = list(conflicts.edits.values())
    asking = f"The uploaded review differs from your earlier work here, in {len(edits):,} row(s)."
    lines = [Line(asking, "question")]
    for edit in edits[:_CONFLICTS_SHOWN]:
        here = edit.here or "undone"
        lines.append(Line(f"Id {edit.id}: {here} here, and {edit.in_the_file} in the file."))
    if conflicts.draws:
        lines.append(Line("A review was drawn here, and the file holds another draw."))
    state = _state(view, asks=True)
    return render("review_conflicts", state=state, lines=lines, conflicts=conflicts)


def _ending(view: View) -> list[Block]:
    if view.walk != _DRAWN:
        return [Line(score_now(view), "headline")]
    if view.report.audit:
        return list(headline(view.report))
    lacking = "Some drawn rows were not in the uploaded file, so there is no estimate."
    return [Line(lacking, "warning")]


def _card(view: View, number: int) -> _Card:
    [row] = view.rows([number])
    asked = asked_in(row)
    [question] = row.batch.rows.questions
    evidence = None
    if view.walk != _DRAWN:
        evidence = evidence_of(asked, row.extractor, row.uncorrected[0], question)
    keys = f"{_KEYS} Enter applies several letters." if asked.multiple else _KEYS
    return _Card(
        number=number,
        corrector=corrector_of(row),
        notes=[said(keys, "note"), said(context_of_row(row, 0), "note")],
        evidence=evidence,
        context=evidence.context if evidence else blind_context(asked, question),
    )


def _row_to_show(view: View, review: _Review) -> int | None:
    """None once all are filled in. After the last open row comes the first that was skipped."""
    if view.row is not None and view.row in review.rows and not view.onward:
        return view.row
    later = review.left if view.row is None else review.left[review.left > view.row]
    following = later if len(later) else review.left
    return int(following[0]) if len(following) else None


def walk(view: View) -> str:
    review = _review(view, view.walk)
    number = _row_to_show(view, review)
    earlier = review.rows if number is None else review.rows[review.rows < number]
    return render(
        "review_walk",
        state=_state(view, asks=False),
        title=view.title,
        review=review,
        place=len(earlier) + 1,
        previous=int(earlier[-1]) if len(earlier) else None,
        card=None if number is None else _card(view, number),
        ending=_ending(view) if number is None else None,
        rules=RULES.splitlines(),
    )
