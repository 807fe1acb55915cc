"""Check the rows that were typed into the widget, or sent to `/compute`."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple, TypeGuard

from tram_eval.core.chats import as_response
from tram_eval.core.extractors import EXTRACTORS, check_reference, extractor_named
from tram_eval.core.inputs import is_blank, show
from tram_eval.core.problems import Problem, message_of
from tram_eval.core.references import as_reference
from tram_eval.page.display import (
    TEXT_LIMIT,
)

_ROW_LIMIT = 5000
_USUAL_HEADERS = (["prediction", "reference"], ["response", "reference"])
_NO_HEADERS = ["1", "2"]  # What Gradio calls columns that were given no names.
_LABELLED = re.compile(r"\(?\w\)?(?:[.):] .*|\.)?", re.DOTALL)  # As "B", "(B)" and "B. Monday".


class TypedRow(NamedTuple):
    place: int  # From 0, counting blank rows too.
    response: str
    reference: str


class BadRow(Problem):
    def __init__(self, cause: str, place: int) -> None:
        super().__init__(cause)
        self.place = place


def _are_swapped(table: list[list[Any]]) -> bool:
    has_bare_responses = all(len(str(response).strip()) == 1 for response, _ in table)
    references = (str(reference).strip() for _, reference in table)
    is_a_sentence = (not _LABELLED.fullmatch(reference) for reference in references)
    return has_bare_responses and any(is_a_sentence)


def in_usual_order(table: dict[str, Any]) -> Any:
    """The rows, with the response first wherever the headers have it."""
    rows = table.get("data")
    headers = table.get("headers")
    if not headers:
        return rows
    names = []
    if isinstance(headers, list):
        names = [str(each).strip().lower().removesuffix("s") for each in headers]
    if names in (*_USUAL_HEADERS, _NO_HEADERS):
        return rows
    if names[::-1] not in _USUAL_HEADERS:
        raise ValueError(
            f"The headers must be 'predictions' and 'references', not {show(headers)}."
        )
    if not _is_a_table(rows):
        return rows
    return [row[::-1] for row in rows]


def _is_a_table(value: Any) -> TypeGuard[list[list[Any]]]:
    return isinstance(value, list) and all(isinstance(row, list) for row in value)


def _checked_row(place: int, cells: list[Any], extractor: str) -> TypedRow:
    if len(cells) != 2:
        raise ValueError("The table needs two columns: predictions and references.")
    response, reference = cells
    row = TypedRow(place, as_response(response), as_reference(reference))
    if row.reference not in EXTRACTORS["robust"].letters:
        raise ValueError(
            f"The reference {row.reference!r} is beyond J. For more than ten options, use the tab "
            "Score a file."
        )
    check_reference(row.reference, None, None, extractor)
    return row


def checked_rows(table: Any, extractor: str, name: Callable[[int], str]) -> list[TypedRow]:
    """Leave out only rows that are wholly blank. An empty prediction is an unanswered row."""
    extractor_named(extractor)
    if not _is_a_table(table):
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
            rows.append(_checked_row(place, row, extractor))
        except ValueError as error:
            raise BadRow(message_of(error).after(f"{name(place)}: "), place) from None
    if not rows:
        raise ValueError("There are no rows. Give a response and its right letter.")
    if _are_swapped([table[row.place] for row in rows]):
        raise ValueError(
            "The references are sentences, and the responses bare letters. Swap the two columns."
        )
    return rows
