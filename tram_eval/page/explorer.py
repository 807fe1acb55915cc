"""The results of the file tab: reports, downloads, and the rows to page through."""

from functools import partial
from typing import Any

import gradio as gr

from tram_eval.page.display import for_visitors, message, readings
from tram_eval.page.row_store import FILTERS, PAGE_SIZE, StoredRow
from tram_eval.page.storage import KEPT_MINUTES
from tram_eval.page.uploads import Results
from tram_eval.reports.blocks import Line
from tram_eval.reports.layout import lay_out
from tram_eval.reports.render import to_html
from tram_eval.reports.report_layout import letter_table
from tram_eval.reports.results import Report
from tram_eval.safe_text import printable

_GONE = f"These rows were deleted after {KEPT_MINUTES} minutes. Upload the file again."
_PICK = message("Pick a row to see its whole response, with the evidence.", "note")
_RUNS = ("first run", "second run")
_PREVIEW = 95


def _report_of(results: Results, run: str) -> Report:
    return results.reports[-1 if run == _RUNS[1] else 0]


def _cells(row: StoredRow) -> list[Any]:
    text = " ".join(row.fields["response"][-4 * _PREVIEW :].split())
    ending = printable("…" + text[-_PREVIEW:] if len(text) > _PREVIEW else text)
    return [
        row.number,
        row.fields["verdict"],
        row.fields["answer"] or "–",
        row.fields["reference"],
        ending,
    ]


def _details(row: StoredRow) -> str:
    fields = row.fields
    about = [
        fields["id"] and f"id {fields['id']}",
        fields["group"],
        fields["subgroup"],
        fields["source"],
    ]
    lines = [
        Line(
            f"Row {row.number:,}: {fields['verdict']}. The reference is {fields['reference']}.",
            "title",
        ),
        Line(" · ".join(filter(None, about)), "note"),
        *(
            Line(f"({chr(ord('A') + at)}) {text}", "option")
            for at, text in enumerate(row.options or ())
        ),
    ]
    return to_html(lines) + readings(row.fields["response"], row.options)


class Explorer:
    def __init__(self) -> None:
        self.results = gr.State(None, time_to_live=KEPT_MINUTES * 60)
        self.page = gr.State(1)
        with gr.Column(visible=False, elem_id="explorer") as self.panel:
            self.comparison = gr.HTML(elem_id="comparison")
            self.run = gr.Radio(list(_RUNS), value=_RUNS[0], label="Run to explore")
            self.report = gr.HTML(elem_id="report")
            with gr.Row():
                self.downloads = [
                    gr.DownloadButton(f"Download the {what}", size="md", min_width=220)
                    for what in ("report (JSON)", "rows (CSV)")
                ]
            self.shown = gr.Radio(list(FILTERS), value="all", label="Rows")
            self.table = gr.Dataframe(
                headers=["Row", "Verdict", "Read", "Right", "End of the response"],
                datatype=["number", "str", "str", "str", "str"],
                type="array",
                column_widths=["75px", "115px", "65px", "70px", "870px"],
                max_height=700,
                interactive=False,
                latex_delimiters=[],
                buttons=[],
                elem_id="rows",
            )
            with gr.Row(equal_height=True):
                previous = gr.Button("Previous", size="sm", min_width=80)
                self.position = gr.HTML(min_width=110, scale=2, elem_id="position")
                following = gr.Button("Next", size="sm", min_width=80)
            self.details = gr.HTML(elem_id="details")

        listed = [self.page, self.table, self.position, self.details]
        self.outputs = [self.results, self.panel, self.comparison, self.run, self.report]
        self.outputs += [self.shown, *self.downloads, *listed]
        view = [self.results, self.run, self.shown, self.page]
        quiet: dict[str, Any] = {"api_visibility": "private", "show_progress": "hidden"}
        self.run.input(self.show_run, view[:3], [self.report, *listed], **quiet)
        self.shown.input(self.list_rows, view[:3], listed, **quiet)
        previous.click(partial(self.list_rows, step=-1), view, listed, **quiet)
        following.click(partial(self.list_rows, step=1), view, listed, **quiet)
        self.table.select(self.pick, view[:2], self.details, scroll_to_output=True, **quiet)

    def hide(self) -> dict[Any, Any]:
        return {self.results: None, self.panel: gr.Column(visible=False)}

    def show(self, results: Results) -> dict[Any, Any]:
        comparison = results.comparison
        return {
            self.results: results,
            self.panel: gr.Column(visible=True),
            self.comparison: to_html(lay_out(comparison), map(for_visitors, comparison.warnings))
            if comparison
            else "",
            self.run: gr.Radio(value=_RUNS[0], visible=bool(comparison)),
            self.shown: "all",
            **dict(zip(self.downloads, map(str, results.downloads), strict=True)),
            **self.show_run(results, _RUNS[0], "all"),
        }

    def show_run(self, results: Results | None, run: str, shown: str) -> dict[Any, Any]:
        updates = self.list_rows(results, run, shown)
        if results:
            report = _report_of(results, run)
            blocks = [*lay_out(report), letter_table(report)]
            updates[self.report] = to_html(blocks, map(for_visitors, report.warnings))
        return updates

    def list_rows(
        self, results: Results | None, run: str, shown: str, page: int = 1, step: int = 0
    ) -> dict[Any, Any]:
        if not results or not results.rows.path.exists():
            return {self.details: message(_GONE)}
        rows, page, total = results.rows.page(_report_of(results, run).name, shown, page + step)
        first = (page - 1) * PAGE_SIZE
        position = f"{first + 1:,}–{first + len(rows):,} of {total:,}" if rows else "No such rows"
        return {
            self.page: page,
            self.table: list(map(_cells, rows)),
            self.position: f'<div style="text-align:center">{position}</div>',
            self.details: _PICK if rows else "",
        }

    def pick(self, results: Results | None, run: str, event: gr.SelectData) -> str:
        if not results or not results.rows.path.exists():
            return message(_GONE)
        # By the row's own number, since the visitor may have sorted the table.
        number = str(next(iter(event.row_value or ()), ""))
        row = number.isdecimal() and results.rows.row(_report_of(results, run).name, int(number))
        return _details(row) if row else _PICK
