"""The standard `evaluate` widget. Its rows are plain fields, as Gradio's table loses keys."""

import json
import uuid
from collections.abc import Iterator
from statistics import fmean
from typing import Any

import gradio as gr

from tram_eval.core.answer import Answer
from tram_eval.core.extractors import extract_answer
from tram_eval.core.problems import message_of
from tram_eval.page.card import metric_card
from tram_eval.page.display import CONTROLS, choice_of_extractor, framed, message
from tram_eval.page.stamps import Inputs, Sent, remember
from tram_eval.page.typed_rows import SCORES, BadRow, TypedRow, accuracy, checked_rows, compute
from tram_eval.reports.layout.blocks import Block, Line, Row, Table
from tram_eval.reports.render.text import to_html
from tram_eval.reports.row_files import verdict

# The README's.
EXAMPLE = [
    ["The final answer is (A).", "A"],
    ["The final answer is (B).", "B"],
    ["**C**, I think.", "C"],
]
_ROWS = """<div class="typed-head"><span></span><span>Response</span><span>Reference</span></div>
<div class="typed"></div>
<p class="buttons"><button type="button" class="add">Add a row</button>
<button type="button" class="clear">Clear all rows</button>
<button type="button" class="undo">Undo</button></p>
<textarea class="paste" rows="2" dir="auto" aria-label="Paste rows here"
placeholder="Paste rows from a spreadsheet here"></textarea>
<p class="buttons news"><span class="said" role="status"></span>
<button type="button" class="split" hidden></button></p>"""


def _share_right(rows: list[TypedRow], answers: list[Answer]) -> float:
    return fmean(each.letter == row.reference for row, each in zip(rows, answers, strict=True))


def _result(rows: list[TypedRow], extractor: str, scores: str) -> Iterator[Block]:
    answers = [extract_answer(row.response, extractor) for row in rows]
    robust = [extract_answer(row.response, "robust") for row in rows]
    yield Line(f"Accuracy: {_share_right(rows, answers):.1%}", "headline")
    yield Line(json.dumps(accuracy(rows, extractor, scores)), "code")
    missed = [other for own, other in zip(answers, robust, strict=True) if not own.letter]
    if readable := sum(bool(each.letter) for each in missed):
        yield Line(
            f"{len(missed):,} of {len(rows):,} responses are unanswered under {extractor}, and "
            f"count as wrong. The robust extractor reads a letter in {readable:,} of them, and "
            f"scores {_share_right(rows, robust):.1%}. To use it, choose robust.",
            "warning",
        )
    elif missed:
        yield Line(
            f"{len(missed):,} of {len(rows):,} responses are unanswered, and count as wrong.",
            "warning",
        )
    header = ["Row", "Read", "Reference", "Verdict", *["robust"] * (extractor != "robust")]
    lines = []
    for row, own, other in zip(rows, answers, robust, strict=True):
        said = verdict(own.letter, row.reference) + f" (doubt: {own.doubt})" * bool(own.doubt)
        cells = [str(row.place + 1), own.letter or "–", row.reference, said, other.letter or "–"]
        lines.append(Row(cells[: len(header)]))
    yield Table(f"What {extractor} read", header, lines, len(header))


def draw(page: gr.Blocks) -> None:
    gr.Markdown("Type or paste responses and their right letters. An empty response is unanswered.")
    with gr.Row():
        with gr.Column(scale=3, min_width=300):
            script = f"tram.typedRows(element, {json.dumps(EXAMPLE)})"
            gr.HTML(framed(_ROWS), js_on_load=script, elem_id="table")
            extractor = choice_of_extractor("strict")
            scores = gr.Radio(list(SCORES), value=SCORES[0], label="Scores")
            button = gr.Button("Compute", variant="primary")
        with gr.Column(scale=2, min_width=280):
            result = gr.HTML(
                message("Press Compute to see the score.", "note"),
                elem_id="widget-result",
                js_on_load="tram.showFault(element, watch)",
            )
    inputs = Inputs("widget", "Compute", [extractor, scores])

    def computed(sent: Sent, extractor: str, scores: str) -> str:
        try:
            rows = checked_rows(sent["own"], extractor, lambda place: f"Row {place + 1}")
            html = to_html(_result(rows, extractor, scores))
        except ValueError as error:
            html = message(message_of(error), controls={"extractor": CONTROLS["extractor"]})
            html = (
                f'<div data-fault="{error.place}">{html}</div>'
                if isinstance(error, BadRow)
                else html
            )
        # A result that equals the last would not be drawn, and so not be brought into view.
        return f"{inputs.stamp(sent)}{html}<!-- {uuid.uuid4()} -->"

    remember(page, "widget", [extractor, scores])
    button.click(computed, outputs=result, trigger_mode="always_last", **inputs.request())
    # For the API's page. A default would show there too, but be scored where no table is sent.
    table: Any = page.fns[gr.api(compute, api_name="compute")["id"]].inputs[0]
    table.example_payload = table.example_value = lambda: EXAMPLE
    gr.Markdown(metric_card(), latex_delimiters=[], container=True)
