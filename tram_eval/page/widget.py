"""The standard `evaluate` widget and `/compute`. Rows are fields, as Gradio's table loses keys."""

import json
import os
import re
import uuid
from collections.abc import Callable, Iterator
from importlib import metadata
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import gradio as gr
from evaluate.utils.gradio import REGEX_YAML_BLOCK

from tram_eval.core.answer import Answer
from tram_eval.core.chats import as_response
from tram_eval.core.extractors import EXTRACTORS, check_reference, extract_answer, extractor_named
from tram_eval.core.inputs import is_blank, show
from tram_eval.core.metric import TRAMAccuracy
from tram_eval.core.problems import Problem, message_of
from tram_eval.core.references import as_reference
from tram_eval.page.display import (
    CONTROLS,
    TEXT_LIMIT,
    choice_of_extractor,
    for_visitors,
    framed,
    message,
)
from tram_eval.page.stamps import Inputs, Sent, remember
from tram_eval.reports.layout.blocks import Block, Line, Row, Table
from tram_eval.reports.render.text import to_html
from tram_eval.reports.row_files import verdict

SCORES = ("average", "per sample")
_ROW_LIMIT = 5000
# The last is what Gradio calls columns that were given no names.
_USUAL_HEADERS = (["prediction", "reference"], ["response", "reference"], ["1", "2"])
_LABELLED = re.compile(r"\(?\w\)?(?:[.):] .*|\.)?", re.DOTALL)  # As "B", "(B)" and "B. Monday".
_METRIC = TRAMAccuracy()
_MANUAL = re.compile(r"^## Manual\n.*?(?=^## )", re.DOTALL | re.MULTILINE)
_ON_A_FIGURE = re.compile(r"(?:^.+\n)+\n!\[.*\n", re.MULTILINE)  # With the paragraph before it.
_LOCAL_LINK = re.compile(r"\[([^\]]+)\]\((?!https?:)([^)]+)\)")
_LINK_IN_BRACKETS = re.compile(rf" \({_LOCAL_LINK.pattern}\.?\)")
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
<button type="button" class="split" hidden></button>
<button type="button" class="header" hidden></button></p>"""


class TypedRow(NamedTuple):
    place: int  # From 0, counting blank rows too.
    response: str
    reference: str


class BadRow(Problem):
    place = 0


def _are_swapped(table: list[list[Any]]) -> bool:
    has_bare_responses = all(len(str(response).strip()) == 1 for response, _ in table)
    references = (str(reference).strip() for _, reference in table)
    is_a_sentence = (not _LABELLED.fullmatch(reference) for reference in references)
    return has_bare_responses and any(is_a_sentence)


def _in_usual_order(table: dict[str, Any]) -> Any:
    """The rows, with the response first wherever the headers have it."""
    rows, headers = table.get("data"), table.get("headers")
    if not headers:
        return rows
    names = (
        [str(each).strip().lower().removesuffix("s") for each in headers]
        if isinstance(headers, list)
        else []
    )
    if names in _USUAL_HEADERS:
        return rows
    if names[::-1] not in _USUAL_HEADERS[:2]:
        raise ValueError(
            f"The headers must be 'predictions' and 'references', not {show(headers)}."
        )
    return (
        [row[::-1] if isinstance(row, list) else row for row in rows]
        if isinstance(rows, list)
        else rows
    )


def checked_rows(table: Any, extractor: str, name: Callable[[int], str]) -> list[TypedRow]:
    """Leave out only rows that are wholly blank. An empty prediction is an unanswered row."""
    extractor_named(extractor)
    if not isinstance(table, list) or not all(isinstance(row, list) for row in table):
        raise ValueError("The table must be a list of rows, each [prediction, reference].")
    size = sum(len(str(cell)) for row in table for cell in row if cell is not None)
    if len(table) > _ROW_LIMIT or size > TEXT_LIMIT:
        raise ValueError(
            f"The table takes {_ROW_LIMIT:,} rows and {TEXT_LIMIT:,} characters at most. "
            "Use the tab Score a file."
        )
    rows = []
    for place, row in enumerate(table):
        if all(map(is_blank, row)):
            continue
        try:
            if len(row) != 2:
                raise ValueError("The table needs two columns: predictions and references.")
            rows.append(TypedRow(place, as_response(row[0]), as_reference(row[1])))
            if (letter := rows[-1].reference) not in EXTRACTORS["robust"].letters:
                raise ValueError(
                    f"The reference {letter!r} is beyond J. For more than ten options, use the tab "
                    "Score a file."
                )
            check_reference(letter, None, None, extractor)
        except ValueError as error:
            fault = BadRow(message_of(error).after(f"{name(place)}: "))
            fault.place = place
            raise fault from None
    if not rows:
        raise ValueError("There are no rows. Give a response and its right letter.")
    if _are_swapped([table[row.place] for row in rows]):
        raise ValueError(
            "The references are sentences, and the responses bare letters. Swap the two columns."
        )
    return rows


def accuracy(rows: list[TypedRow], extractor: str, scores: str = SCORES[0]) -> dict[str, Any]:
    if scores not in SCORES:
        raise ValueError(f"Unknown scores {show(scores)}. Use: {', '.join(SCORES)}.")
    _, predictions, references = zip(*rows, strict=True)
    flags: dict[str, Any] = {"extractor": extractor, "return_average": scores == SCORES[0]}
    return _METRIC.compute(predictions=predictions, references=references, **flags) or {}


def compute(table: dict | list, extractor: str = "strict", scores: str = "average") -> dict:
    """Score rows of [prediction, reference]: a list of them, or {"headers": ..., "data": rows}."""
    try:
        given = _in_usual_order(table) if isinstance(table, dict) else table
        rows = checked_rows(given, extractor, "Row {} (counting from 0)".format)
        return accuracy(rows, extractor, scores)
    except ValueError as error:
        # Only programs call this, so the message is never drawn as HTML.
        text = for_visitors(message_of(error), {"extractor": "extractor"})
        raise gr.Error(text, print_exception=False) from None


def metric_card() -> str:
    # evaluate's parse_readme would open the file in the locale's encoding.
    readme = Path(__file__).parents[2] / "README.md"
    if readme.with_name("app.py").exists():
        text = readme.read_text(encoding="utf-8")
    else:  # An installed wheel keeps the README in its metadata.
        text = metadata.metadata("tram-accuracy")["Description"]
    for part in (REGEX_YAML_BLOCK, _ON_A_FIGURE):
        text = part.sub("", text, count=1)
    if space := os.environ.get("SPACE_ID"):
        return _LOCAL_LINK.sub(rf"[\1](https://huggingface.co/spaces/{space}/blob/main/\2)", text)
    # Anywhere else, nothing serves the repository's files.
    text = _MANUAL.sub("", text, count=1)
    return _LOCAL_LINK.sub(r"\1", _LINK_IN_BRACKETS.sub("", text))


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
    header = ["Row", "Read", "Reference", "Verdict", *([] if extractor == "robust" else ["robust"])]
    lines = []
    for row, own, other in zip(rows, answers, robust, strict=True):
        said = verdict(own.letter, row.reference) + (f" (doubt: {own.doubt})" if own.doubt else "")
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
                js_on_load="tram.showFault(element, watch); tram.announce(element, watch)",
            )
    inputs = Inputs("widget", "Compute", [extractor, scores])

    def computed(sent: Sent, extractor: str, scores: str) -> str:
        try:
            rows = checked_rows(sent["own"], extractor, lambda place: f"Row {place + 1}")
            html = to_html(_result(rows, extractor, scores))
        except ValueError as error:
            html = message(message_of(error), controls={"extractor": CONTROLS["extractor"]})
            if isinstance(error, BadRow):
                html = f'<div data-fault="{error.place}">{html}</div>'
        # A result that equals the last would not be drawn, and so not be brought into view.
        return f"{inputs.stamp(sent)}{html}<!-- {uuid.uuid4()} -->"

    remember(page, "widget", [extractor, scores])
    button.click(computed, outputs=result, trigger_mode="always_last", **inputs.request())
    # The API's page shows this example. As a default, it would be scored where no table is sent.
    table: Any = page.fns[gr.api(compute, api_name="compute")["id"]].inputs[0]
    table.example_payload = table.example_value = lambda: EXAMPLE
    gr.Markdown(metric_card(), latex_delimiters=[], container=True)
