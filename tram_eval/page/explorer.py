"""The results of the file tab: the leaderboard, each run's report and rows, and downloads."""

from collections.abc import Callable
from functools import partial, wraps
from typing import Any

import gradio as gr

from tram_eval.core.problems import message_of
from tram_eval.page.display import for_visitors, framed, message
from tram_eval.page.downloads import DOWNLOADS, View, figure, written
from tram_eval.page.pickers import token_of
from tram_eval.page.row_store import FILTERS, PAGE_SIZE
from tram_eval.page.row_views import row_details, row_list
from tram_eval.page.stamps import QUIET, reveal
from tram_eval.page.uploads import Edits, Expired, Session, Superseded
from tram_eval.reports.figures.results import Comparison
from tram_eval.reports.layout.any_result import lay_out
from tram_eval.reports.layout.blocks import Table
from tram_eval.reports.layout.one_run import letter_table
from tram_eval.reports.render.text import to_html
from tram_eval.review.letters import chosen_letters
from tram_eval.writing.safe_text import printable

# Files wait only for each other, never the widget for them.
FILE_QUEUE: dict[str, Any] = {"concurrency_id": "files", "concurrency_limit": 2}
_PICK = message("Pick a row to see its evidence, or to correct it.", "note")
Updates = dict[Any, Any]


def _leaderboard(comparison: Comparison) -> str:
    """The scores and their figure come first, and the warnings right after."""
    blocks = lay_out(comparison)
    cut = [at for at, block in enumerate(blocks) if isinstance(block, Table)][1]
    warnings = map(for_visitors, comparison.warnings)
    return to_html(blocks[:cut]) + framed(figure(comparison)) + to_html(blocks[cut:], warnings)


def _says_expiry(handler: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(handler)
    def guarded(*args: Any, **kwargs: Any) -> Any:
        try:
            return handler(*args, **kwargs)
        except Expired as error:
            gr.Warning(error.message, duration=None, title="Expired")
            return gr.skip()

    return guarded


def _view(session: Session, run: int | None, filters: list[str] | None) -> View:
    results = session.current()
    return View(results, min(run or 0, len(results.sources) - 1), filters or [])


def _download_buttons(*names: str) -> dict[str, gr.Button]:
    with gr.Row():
        return {name: gr.Button(DOWNLOADS[name].label, size="md", min_width=220) for name in names}


class Explorer:
    def __init__(self, session: gr.State, edits: gr.JSON) -> None:
        self.page, self.edits = gr.State(1), edits
        with gr.Column(visible=False, elem_id="explorer") as self.panel:
            with gr.Column(visible=False) as self.several:
                self.comparison = gr.HTML(elem_id="comparison")
                buttons = _download_buttons("comparison.json", "comparison.tex", "figure.svg")
                self.run = gr.Radio([], label="Run to explore")
            self.report = gr.HTML(elem_id="report")
            buttons |= _download_buttons("report.json")
            self.filters = gr.CheckboxGroup(
                list(FILTERS), label="Show only rows that are any of", elem_id="filters"
            )
            self.table = gr.HTML(elem_id="rows", js_on_load="tram.pickRows(element, trigger)")
            with gr.Row(equal_height=True):
                previous = gr.Button("Previous", size="sm", min_width=80)
                self.position = gr.HTML(min_width=110, scale=2, elem_id="position")
                following = gr.Button("Next", size="sm", min_width=80)
            buttons |= _download_buttons("rows.csv", "review.csv")
            script = "tram.showEvidence(element, watch); tram.correctRows(element, trigger)"
            self.details = gr.HTML(elem_id="details", js_on_load=script)
        file = gr.File(visible=False)

        listed = [self.page, self.table, self.position, self.details]
        reports = [self.comparison, self.report]
        self.outputs = [self.panel, self.several, self.run, self.filters, *reports, *listed]
        view = [session, self.run, self.filters]
        latest: dict[str, Any] = {"trigger_mode": "always_last", **QUIET}
        gr.on(
            [self.run.input, self.filters.input],
            self.show_run,
            view,
            [self.report, *listed],
            **latest,
        )
        for button, step in ((previous, -1), (following, 1)):
            button.click(partial(self.turn, step), [*view, self.page], listed, **QUIET)
        self.table.click(self.pick, view, self.details, **latest).then(**reveal("#details"))
        self.corrected = self.details.submit(
            self.correct,
            [*view, self.page, edits],
            [edits, *reports, *listed],
            show_progress_on=self.details,
            api_visibility="private",
            **FILE_QUEUE,
        )
        for name, button in buttons.items():
            made = button.click(partial(self.download, name), view, file, **QUIET)
            made.success(None, file, js="(file) => tram.save(file)", **QUIET)

    def hide(self) -> Updates:
        return {self.panel: gr.Column(visible=False)}

    def show(self, session: Session) -> Updates:
        view = _view(session, 0, [])
        runs = [(printable(title), at) for at, title in enumerate(view.results.titles)]
        return (
            self._reports(view)
            | self._rows(view, 1)
            | {
                self.panel: gr.Column(visible=True),
                self.several: gr.Column(visible=len(runs) > 1),
                self.run: gr.Radio(runs, value=0),
                self.filters: [],
            }
        )

    def _report(self, view: View) -> Updates:
        blocks = [*lay_out(view.report), letter_table(view.report)]
        return {
            self.report: to_html(blocks[:2])
            + to_html(blocks[2:], map(for_visitors, view.report.warnings))
        }

    def _reports(self, view: View) -> Updates:
        comparison = view.results.scores.comparison
        return self._report(view) | {
            self.comparison: _leaderboard(comparison) if comparison else ""
        }

    def _rows(self, view: View, page: int) -> Updates:
        rows, page, total = view.results.rows.page(view.run, view.filters, page)
        first = (page - 1) * PAGE_SIZE
        position = f"{first + 1:,}–{first + len(rows):,} of {total:,}" if rows else "No such rows"
        return {
            self.page: page,
            self.table: row_list(rows),
            self.position: position,
            self.details: _PICK * bool(rows),
        }

    @_says_expiry
    def show_run(self, session: Session, run: int, filters: list[str]) -> Updates:
        view = _view(session, run, filters)
        return self._report(view) | self._rows(view, 1)

    @_says_expiry
    def turn(self, step: int, session: Session, run: int, filters: list[str], page: int) -> Updates:
        return self._rows(_view(session, run, filters), page + step)

    @_says_expiry
    def pick(self, session: Session, run: int, filters: list[str], event: gr.EventData) -> str:
        view = _view(session, run, filters)
        return row_details(view.results.rows.row(view.run, event.row), view.report.extractor)

    def download(self, name: str, session: Session, run: int, filters: list[str]) -> str:
        try:
            return str(written(name, _view(session, run, filters)))
        except Expired as error:
            raise gr.Error(error.message, None, title="Expired", print_exception=False) from None

    @_says_expiry
    def correct(
        self,
        session: Session,
        run: int,
        filters: list[str],
        page: int,
        edits: Edits | None,
        event: gr.EventData,
        progress: gr.Progress = gr.Progress(),  # noqa: B008
    ) -> Any:
        view, value, edits = (
            _view(session, run, filters),
            str(event.correction).strip(),
            edits or {},
        )
        row, token = (
            view.results.rows.row(view.run, event.row),
            token_of(view.results.sources[view.run].paths[0]),
        )
        edit = {row.fields["digest"]: {"id": row.fields["id"] or "", "correction": value}}
        edits = {**edits, token: {**edits.get(token, {}), **edit}}
        try:
            if value:
                chosen_letters(value, *row.asked[1:], is_letters=True)
            session.results = view.results.corrected(edits, session.begin(progress))
        except Superseded:
            return gr.skip()
        except Expired:
            raise
        except ValueError as error:
            said = message(message_of(error).after("Not corrected: "))
            return {self.details: said + row_details(row, view.report.extractor)}
        view = view._replace(results=session.results)
        now = f"The run's score is now {view.report.headline.accuracy:.1%}."
        details = row_details(view.results.rows.row(view.run, row.number), view.report.extractor)
        return (
            self._reports(view)
            | self._rows(view, page)
            | {
                self.edits: edits,
                self.details: message(now, "question") + details,
            }
        )
