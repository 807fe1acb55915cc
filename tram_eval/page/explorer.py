"""The results of the file tab: the leaderboard, each run's report and rows, and downloads."""

import base64
import io
import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import gradio as gr

from tram_eval.page import storage
from tram_eval.page.display import for_visitors, framed, message
from tram_eval.page.row_store import FILTERS
from tram_eval.page.row_views import rows_and_details, suspect_rows
from tram_eval.page.session import Expired, Session, View
from tram_eval.page.stamps import QUIET
from tram_eval.page.walk import question_of_conflicts, walk, ways_to_review
from tram_eval.reports.figures.results import Comparison, Report
from tram_eval.reports.layout.blocks import Table
from tram_eval.reports.layout.leaderboard import lay_out
from tram_eval.reports.layout.one_run import letter_table
from tram_eval.reports.question_table import question_file
from tram_eval.reports.render import plot
from tram_eval.reports.render.latex import to_latex
from tram_eval.reports.render.text import escape, to_html
from tram_eval.reports.row_files import describe_rows, row_file
from tram_eval.review.review_files import review_file, review_rows, reviewed_rows, shuffled
from tram_eval.writing.safe_text import printable, shortened, with_local_marks

_UNKEPT = "This browser cannot keep your work over a reload. Download the review before you go."
_ANNOUNCED = "tram.announce(element, watch)"
_OF_ONE_RUN = ("report.json", "rows.csv")
Updates = dict[Any, Any]


def figure(result: Report | Comparison) -> str:
    """As an image, in which no name can act as markup."""
    drawn = io.BytesIO()
    plot.draw(result, drawn, "svg")
    source = f"data:image/svg+xml;base64,{base64.b64encode(drawn.getvalue()).decode()}"
    return f'<img class="figure" alt="The scores with their 95% intervals" src="{source}">'


def _json(result: Report | Comparison, path: Path) -> None:
    path.write_text(json.dumps(result.to_dict(), indent=2), encoding="utf-8")


def _latex(view: View, path: Path) -> None:
    warnings = map(for_visitors, view.whole.warnings)
    path.write_text(to_latex(lay_out(view.whole, for_paper=True), warnings), encoding="utf-8")


def _rows(view: View, path: Path) -> None:
    wanted = set(view.store.passing(view.filters).tolist())
    with row_file(path) as write:
        for batch in view.store.batches(view.results.corrections):
            for number, row in enumerate(describe_rows(batch), batch.earlier):
                if number in wanted:
                    write(row)


def _review(view: View, path: Path) -> None:
    """Where there is a draw, it is blind, and holds only the drawn rows and the corrections."""
    runs, corrections = view.results.runs, view.results.corrections
    is_blind = any(map(view.results.draw_of, range(len(runs))))
    batches = (batch for run in runs for batch in run.batches(corrections))
    rows = chain.from_iterable(map(reviewed_rows if is_blind else review_rows, batches))
    with review_file(path, corrections, len(runs) > 1, is_blind) as write:
        for row in shuffled(rows) if is_blind else rows:
            write(row)


def _questions(view: View, path: Path) -> None:
    with question_file(path, view.results.names) as write:
        for row in view.results.questions():
            write(row)


# By a file's name: what its button offers, and what writes it.
DOWNLOADS: dict[str, tuple[str, Callable[[View, Path], object]]] = {
    "comparison.json": ("the comparison (JSON)", lambda view, path: _json(view.whole, path)),
    "comparison.tex": ("the tables (LaTeX)", _latex),
    "figure.svg": ("the figure (SVG)", lambda view, path: plot.draw(view.whole, path, "svg")),
    "report.json": ("this report (JSON)", lambda view, path: _json(view.report, path)),
    "questions.csv": ("the questions (CSV)", _questions),
    "rows.csv": ("these rows (CSV)", _rows),
    "review.csv": ("the review, with your corrections (CSV)", _review),
}


def written(name: str, view: View) -> Path:
    run = view.title if name in _OF_ONE_RUN else None
    opening = re.sub(r"[^\w.-]+", "_", run)[:60].strip("._") + "-" if run else ""
    path = storage.new_private_folder() / f"{opening}{name}"
    DOWNLOADS[name][1](view, path)
    return path


def _leaderboard(comparison: Comparison) -> str:
    """The scores and their figure come first, and the warnings right after."""
    blocks = lay_out(comparison)
    cut = [at for at, block in enumerate(blocks) if isinstance(block, Table)][1]
    warnings = map(for_visitors, comparison.warnings)
    return to_html(blocks[:cut]) + framed(figure(comparison)) + to_html(blocks[cut:], warnings)


def _report(report: Report) -> str:
    blocks = [*lay_out(report), letter_table(report)]
    return to_html(blocks[:2]) + to_html(blocks[2:], map(for_visitors, report.warnings))


def _diagnosis(view: View) -> str:
    *blocks, note = lay_out(view.results.diagnosis)
    caption = framed('<p class="caption">Diagnosis</p>')
    return caption + to_html(blocks) + suspect_rows(view) + to_html([note])


@contextmanager
def _viewing(session: Session, run: int | None, filters: Any, state: Any) -> Iterator[View]:
    try:
        results = session.current()
    except Expired as error:
        raise gr.Error(error.message, None, title="Expired", print_exception=False) from None
    view = View(results, min(run or 0, len(results.runs) - 1), filters or [], **(state or {}))
    with results.lock:
        results.take_up(view.work)
        yield view


def _download(name: str, *asked: Any) -> str:
    with _viewing(*asked) as view:
        if any(view.results.conflicts(view.work)):
            raise gr.Error("First choose which corrections to use.", print_exception=False)
        return str(written(name, view))


def _label(name: str, run: str | None = None) -> str:
    label = f"Download {DOWNLOADS[name][0]}"
    return f"{label}: {printable(with_local_marks(shortened(run, 60)))}" if run else label


def _download_buttons(*names: str, **more: Any) -> dict[str, gr.Button]:
    with gr.Row(**more):
        return {name: gr.Button(_label(name), size="md", min_width=220) for name in names}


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
        self._of_one_run = {name: buttons[name] for name in _OF_ONE_RUN}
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

    def show(self, session: Session, run: int, filters: list[str], state: Any) -> Updates:
        with _viewing(session, run, filters, state) as view:
            results, asking = view.results, question_of_conflicts(view)
            kept = view.work.get("draws", {})
            # The browser keeps a draw's rows, so that no later change of columns can redraw them.
            new = {
                token: rows for token, rows in results.drawn.items() if "rows" not in kept[token]
            }
            state = {
                "turn": view.turn,
                "upload": results.upload,
                "asks": bool(asking),
                "drawn": new,
            }
            state["token"] = results.tokens[view.run]
            state["source"] = results.sources[view.run]
            inside = asking or (walk(view) if view.walk else ways_to_review(view))
            review = f'<div data-state="{escape(json.dumps(state))}">{inside}</div>'
            if view.walk or asking:
                hidden = (self.comparison, self.report, self.diagnosis, self.rows)
                return {self.review: review} | dict.fromkeys(hidden, "")
            comparison = view.results.scores.comparison
            return {
                self.review: review,
                self.comparison: _leaderboard(comparison) if comparison else "",
                self.report: _report(view.report),
                self.diagnosis: _diagnosis(view),
                self.rows: rows_and_details(view),
                **{button: _label(name, view.title) for name, button in self._of_one_run.items()},
            }
