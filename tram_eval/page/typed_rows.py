"""Score rows that were typed into the widget or sent to `/compute`."""

from collections.abc import Callable
from typing import Any, NamedTuple

import gradio as gr

from tram_eval.core.chats import as_response
from tram_eval.core.extractors import EXTRACTORS, check_reference, extractor_named
from tram_eval.core.inputs import is_blank, show
from tram_eval.core.metric import TRAMAccuracy
from tram_eval.core.problems import Problem, message_of
from tram_eval.core.references import as_reference
from tram_eval.page.display import TEXT_LIMIT, for_visitors

SCORES = ("average", "per sample")
_ROW_LIMIT = 5000
_METRIC = TRAMAccuracy()


class TypedRow(NamedTuple):
    place: int  # From 0, counting blank rows too.
    response: str
    reference: str


class BadRow(Problem):
    place = 0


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
        given = table.get("data") if isinstance(table, dict) else table
        rows = checked_rows(given, extractor, "Row {} (counting from 0)".format)
        return accuracy(rows, extractor, scores)
    except ValueError as error:
        # Only programs call this, so the message is never drawn as HTML.
        text = for_visitors(message_of(error), {"extractor": "extractor"})
        raise gr.Error(text, print_exception=False) from None
