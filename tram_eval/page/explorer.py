"""The results of the file tab: the leaderboard, each run's report and rows, and downloads."""

import base64
import io
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import gradio as gr

from tram_eval.page.display import for_visitors, message
from tram_eval.page.downloads import OF_ONE_RUN, label_of, written
from tram_eval.page.row_store import FILTERS
from tram_eval.page.row_views import rows_and_details
from tram_eval.page.session import Expired, Session, View
from tram_eval.page.stamps import QUIET
from tram_eval.page.templating import render
from tram_eval.page.walk import question_of_conflicts, walk, ways_to_review
from tram_eval.reports.figures.results import Comparison, Report
from tram_eval.reports.layout.blocks import Table
from tram_eval.reports.layout.leaderboard import lay_out
from tram_eval.reports.layout.one_run import letter_table
from tram_eval.reports.render import plot
from tram_eval.reports.render.text import to_html
from tram_eval.writing.safe_text import printable, with_local_marks

_UNKEPT = "This browser cannot keep your work over a reload. Download the review before you go."
_ANNOUNCED = "tram.announce(element, watch)"
Updates = dict[Any, Any]


def _figure(comparison: Comparison) -> str:
    drawn = io.BytesIO()
    plot.draw(comparison, drawn, "svg")
    return f"data:image/svg+xml;base64,{base64.b64encode(drawn.getvalue()).decode()}"


def _leaderboard(comparison: Comparison) -> str:
    """The scores and their figure come first, and the warnings right after."""
    blocks = lay_out(comparison)
    _, second_table, *_ = (at for at, block in enumerate(blocks) if isinstance(block, Table))
    return render(
        "leaderboard",
        scores=blocks[:second_table],
        figure=_figure(comparison),
        warnings=map(for_visitors, comparison.warnings),
        rest=blocks[second_table:],
    )


def _report(report: Report) -> str:
    title, score, *rest = lay_out(report)
    warnings = map(for_visitors, report.warnings)
    return to_html([title, score]) + to_html([*rest, letter_table(report)], warnings)


def _diagnosis(view: View) -> str:
    """Each key to check gets a button, which opens its row in the run at hand."""
    diagnosis = view.results.diagnosis
    suspects = []
    for suspect in view.results.suspects[: len(diagnosis.first_suspects)]:
        first_row, *_ = view.store.rows_of([hash(suspect.question)])
        suspects.append((suspect.row["id"], int(first_row)))
    *findings, note = lay_out(diagnosis)
    return render("diagnosis", findings=findings, suspects=suspects, note=note)


@contextmanager
def _viewing(session: Session, run: int | None, filters: Any, state: Any) -> Iterator[View]:
    try:
        results = session.current()
    except Expired as error:
        raise gr.Error(error.message, None, title="Expired", print_exception=False) from None
    run = min(run or 0, len(results.runs) - 1)
    view = View(results, run, filters or [], **(state or {}))
    with results.lock:
        results.take_up(view.work)
        yield view


def _download(name: str, *asked: Any) -> str:
    with _viewing(*asked) as view:
        if view.results.conflicts(view.work):
            raise gr.Error("First choose which corrections to use.", print_exception=False)
        return str(written(name, view))


def _download_buttons(*names: str, **more: Any) -> dict[str, gr.Button]:
    with gr.Row(**more):
        return {name: gr.Button(label_of(name), size="md", min_width=220) for name in names}


class Explorer:
    """One event draws the whole panel from the controls and the browser's state, so all agree."""

    def __init__(self, session: gr.State) -> None:
        with gr.Column(visible=False, elem_id="explorer") as self.panel:
            with gr.Column(visible=False) as self.several:
                self.comparison = gr.HTML(elem_id="comparison", js_on_load=_ANNOUNCED)
                buttons = _download_buttons("comparison.json", "comparison.tex", "figure.svg")
            with gr.Column(visible=False, elem_id="choosing") as self.choosing:
                self.run = gr.Radio([], label="Run to explore", elem_id="run")
            gr.HTML(message(_UNKEPT, "warning"), elem_id="unkept")
            self.report = gr.HTML(elem_id="report", js_on_load=_ANNOUNCED)
            buttons |= _download_buttons("report.json")
            self.diagnosis = gr.HTML(elem_id="diagnosis")
            buttons |= _download_buttons("questions.csv")
            script = "tram.showEvidence(element, watch); tram.explore(element, trigger, watch)"
            self.review = gr.HTML(elem_id="review", js_on_load=script)
            buttons |= _download_buttons("review.csv", elem_id="review-download")
            self.filters = gr.CheckboxGroup(
                list(FILTERS), label="Show only rows that are any of", elem_id="filters"
            )
            self.rows = gr.HTML(js_on_load="tram.showEvidence(element, watch)", elem_id="listing")
            buttons |= _download_buttons("rows.csv")
        file = gr.File(visible=False)

        drawn: list[Any] = [self.comparison, self.report, self.diagnosis, self.review, self.rows]
        self._of_one_run = {name: buttons[name] for name in OF_ONE_RUN}
        drawn += self._of_one_run.values()
        self.outputs = [self.panel, self.several, self.choosing, self.run, self.filters, *drawn]
        request: dict[str, Any] = {
            "inputs": [session, self.run, self.filters, gr.JSON(visible=False)],
            "js": "(session, run, filters) => [session, run, filters, tram.viewOf(run, filters)]",
            **QUIET,
        }
        changes = [self.run.input, self.filters.input, self.review.input]
        gr.on(changes, self.show, outputs=drawn, trigger_mode="always_last", **request)
        for name, button in buttons.items():
            made = button.click(partial(_download, name), outputs=file, **request)
            made.success(None, file, js="(file) => tram.save(file)", **QUIET)

    def hide(self) -> Updates:
        return {self.panel: gr.Column(visible=False)}

    def open(self, session: Session, state: Any) -> Updates:
        titles = session.current().titles
        runs = [(printable(with_local_marks(title)), at) for at, title in enumerate(titles)]
        return self.show(session, 0, [], state) | {
            self.panel: gr.Column(visible=True),
            self.several: gr.Column(visible=len(runs) > 1),
            self.choosing: gr.Column(visible=len(runs) > 1),
            self.run: gr.Radio(runs, value=0),
            self.filters: [],
        }

    def _alone(self, review: str) -> Updates:
        others = (self.comparison, self.report, self.diagnosis, self.rows)
        return {self.review: review} | dict.fromkeys(others, "")

    def show(self, session: Session, run: int, filters: list[str], state: Any) -> Updates:
        with _viewing(session, run, filters, state) as view:
            if conflicts := view.results.conflicts(view.work):
                return self._alone(question_of_conflicts(view, conflicts))
            if view.walk:
                return self._alone(walk(view))
            comparison = view.results.scores.comparison
            updates: Updates = {
                self.review: ways_to_review(view),
                self.comparison: _leaderboard(comparison) if comparison else "",
                self.report: _report(view.report),
                self.diagnosis: _diagnosis(view),
                self.rows: rows_and_details(view),
            }
            for name, button in self._of_one_run.items():
                updates[button] = label_of(name, view.title)
            return updates
