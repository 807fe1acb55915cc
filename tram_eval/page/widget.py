"""The standard `evaluate` widget and `/compute`. Rows are fields, as Gradio's table loses keys."""

import json
import uuid
from collections.abc import Iterator
from statistics import fmean
from typing import Any

import gradio as gr

from tram_eval.core.answer import Answer
from tram_eval.core.extractors import extract_answer
from tram_eval.core.inputs import show
from tram_eval.core.metric import TRAMAccuracy
from tram_eval.core.problems import message_of
from tram_eval.page.card import metric_card
from tram_eval.page.display import (
    CONTROLS,
    choice_of_extractor,
    for_visitors,
    message,
    said,
)
from tram_eval.page.stamps import Inputs, Sent, remember
from tram_eval.page.templating import render
from tram_eval.page.typed_rows import BadRow, TypedRow, checked_rows, in_usual_order
from tram_eval.reports.layout.blocks import Block, Line, Row, Table
from tram_eval.reports.render.text import to_html
from tram_eval.reports.row_files import verdict

SCORES = ("average", "per sample")
_METRIC = TRAMAccuracy()
# The README's.
EXAMPLE = [
    ["The final answer is (A).", "A"],
    ["The final answer is (B).", "B"],
    ["**C**, I think.", "C"],
]


def accuracy(rows: list[TypedRow], extractor: str, scores: str = SCORES[0]) -> dict[str, Any]:
    if scores not in SCORES:
        raise ValueError(f"Unknown scores {show(scores)}. Use: {', '.join(SCORES)}.")
    _, predictions, references = zip(*rows, strict=True)
    flags: dict[str, Any] = {"extractor": extractor, "return_average": scores == SCORES[0]}
    return _METRIC.compute(predictions=predictions, references=references, **flags) or {}


def compute(table: dict | list, extractor: str = "strict", scores: str = "average") -> dict:
    """Score rows of [prediction, reference]: a list of them, or {"headers": ..., "data": rows}."""
    try:
        given = in_usual_order(table) if isinstance(table, dict) else table
        rows = checked_rows(given, extractor, "Row {} (counting from 0)".format)
        return accuracy(rows, extractor, scores)
    except ValueError as error:
        # Only programs call this, so the message is never drawn as HTML.
        text = for_visitors(message_of(error), {"extractor": "extractor"})
        raise gr.Error(text, print_exception=False) from None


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
    header = ["Row", "Read", "Reference", "Verdict"]
    if extractor != "robust":
        header.append("robust")
    lines = []
    for row, own, other in zip(rows, answers, robust, strict=True):
        outcome = verdict(own.letter, row.reference)
        if own.doubt:
            outcome += f" (doubt: {own.doubt})"
        cells = [str(row.place + 1), own.letter or "–", row.reference, outcome, other.letter or "–"]
        lines.append(Row(cells[: len(header)]))
    yield Table(f"What {extractor} read", header, lines, len(header))


def draw(page: gr.Blocks) -> None:
    gr.Markdown("Type or paste responses and their right letters. An empty response is unanswered.")
    with gr.Row():
        with gr.Column(scale=3, min_width=300):
            script = f"tram.typedRows(element, {json.dumps(EXAMPLE)})"
            gr.HTML(render("typed_rows"), js_on_load=script, elem_id="table")
            extractor = choice_of_extractor("strict")
            scores = gr.Radio(list(SCORES), value=SCORES[0], label="Scores")
            button = gr.Button("Compute", variant="primary")
        with gr.Column(scale=2, min_width=280):
            result = gr.HTML(
                message("Press Compute to see the score.", "note"),
                elem_id="widget-result",
                js_on_load="tram.showFault(element, watch); tram.announce(element, watch)",
            )
    inputs = Inputs("widget", "Compute", [extractor, scores])

    def computed(sent: Sent, extractor: str, scores: str) -> str:
        try:
            rows = checked_rows(sent["own"], extractor, lambda place: f"Row {place + 1}")
            html = to_html(_result(rows, extractor, scores))
        except ValueError as error:
            fault = said(message_of(error), controls={"extractor": CONTROLS["extractor"]})
            if isinstance(error, BadRow):
                html = render("typed_fault", fault=fault, place=error.place)
            else:
                html = to_html([fault])
        # A result that equals the last would not be drawn, and so not be brought into view.
        return f"{inputs.stamp(sent)}{html}<!-- {uuid.uuid4()} -->"

    remember(page, "widget", [extractor, scores])
    button.click(computed, outputs=result, trigger_mode="always_last", **inputs.request())
    # The API's page shows this example. As a default, it would be scored where no table is sent.
    endpoint = gr.api(compute, api_name="compute")
    table: Any = page.fns[endpoint["id"]].inputs[0]
    table.example_payload = table.example_value = lambda: EXAMPLE
    gr.Markdown(metric_card(), latex_delimiters=[], container=True)
