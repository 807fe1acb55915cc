"""Turn a batch of records into checked columns. A bad cell raises ValueError."""

import ast
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, fields
from operator import itemgetter
from typing import Any

from tram_eval.core.answer import LETTERS, Options
from tram_eval.core.inputs import as_letter, as_options, as_response, is_blank, show
from tram_eval.core.problems import Cure, Problem
from tram_eval.core.rows import convert_distinct
from tram_eval.reading.columns import Columns, option_columns
from tram_eval.reading.json_files import parse
from tram_eval.reading.logs import EPOCH, FAILED
from tram_eval.reading.records import Broken, Record
from tram_eval.settings import DATASETS, Dataset

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
# NumPy prints no commas, and Python would join such strings into one.
_PRINTED_ARRAY = re.compile(rf"\[(?:(?:{_QUOTED})\s*)+\]")


@dataclass
class Rows:
    """Checked rows, by column. A response is a list where a question has several samples."""

    ids: list[str | None]
    responses: list[Any]
    references: list[str]
    options: list[Options]
    groups: list[str | None]
    subgroups: list[str | None]
    finishes: list[Any]
    failed: list[bool | None]
    samples: list[Any]

    @classmethod
    def joined(cls, parts: Sequence["Rows"]) -> "Rows":
        names = (each.name for each in fields(cls))
        return cls(*([cell for part in parts for cell in getattr(part, name)] for name in names))


def _nested(record: Any, path: str) -> Any:
    if path in record:
        return record[path]
    for key in path.split("."):
        record = _unprinted(record) if isinstance(record, str) else record
        record = record[int(key)] if isinstance(record, list) and key.isdecimal() else record[key]
    return record


def _column(records: list[Record], name: str | None, required: bool = False) -> list[Any]:
    if name is None:
        return [None] * len(records)
    try:
        return list(map(itemgetter(name), records))
    except KeyError:
        pass
    try:
        if required or "." in name:
            return [_nested(record, name) for record in records]
    except (LookupError, TypeError):
        raise ValueError(f"The record has no {name!r}.") from None
    return [record.get(name) for record in records]


def _unprinted(text: str) -> Any:
    """Read a list or dict that a table holds as JSON, or as Python or NumPy print it."""
    if not isinstance(value := parse(text), Broken):
        return value
    try:
        if _PRINTED_ARRAY.fullmatch(text.strip()):
            return [ast.literal_eval(item) for item in re.findall(_QUOTED, text)]
        # pandas prints the arrays inside a dict as array([...], dtype=object).
        return ast.literal_eval(
            re.sub(r"array\((?=\[)|(?<=\]),\s+dtype=object\)", "", text.strip())
        )
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        raise ValueError(
            f'The cell {show(text)} is not a list. Write it as ["first", "second"].'
        ) from None


def _options(cell: Any) -> Options:
    if isinstance(cell, str):
        cell = _unprinted(cell) if cell.strip() else None
    if isinstance(cell, dict):
        cell = cell.get("text", cell)  # ARC's layout.
    return as_options(cell)


def _spread_options(*cells: Any) -> Options:
    return as_options([None if is_blank(cell) else cell for cell in cells])


def _name(value: Any) -> str | None:
    if is_blank(value):
        return None
    if isinstance(value, list | dict | bytes):
        raise ValueError(f"{show(value)} cannot be an id or a group's name.")
    return str(int(value) if isinstance(value, float) and value.is_integer() else value).strip()


def _group(value: Any) -> str | None:
    name = _name(value)
    return name and unicodedata.normalize("NFC", name)


def _reference(value: Any, dataset: Dataset | None, labels: Any = None) -> str:
    digits = _name(value) if isinstance(value, str | int | float) else None
    digits = digits and digits.removesuffix(".0")
    if labels and digits in (listed := [_name(label) for label in _options(labels) or ()]):
        return LETTERS[listed.index(digits)]
    if not digits or not digits.lstrip("-").isdecimal():
        return as_letter(value)
    if not dataset or dataset.first_index is None:
        numbered = [name for name, each in DATASETS.items() if each.first_index is not None]
        raise Problem(
            f"The reference {show(value)} is a number, which is ambiguous: it could count "
            "from 0 or from 1.",
            Cure(f"Use letters, or set {{}} to one of {', '.join(numbered)}.", "dataset"),
        )
    if not 0 <= (index := int(digits) - dataset.first_index) < len(LETTERS):
        raise ValueError(
            f"The reference {digits} is no option's number, from {dataset.first_index}."
        )
    return LETTERS[index]


def _response(value: Any) -> str | list[str]:
    if isinstance(value, list):
        texts = list(map(as_response, value)) or [""]
        return texts if len(texts) > 1 else texts[0]
    return as_response(value)


def _ids(values: list[Any]) -> list[Any]:
    types = set(map(type, values))
    ids = list(map(str.strip if types == {str} else str if types == {int} else _name, values))
    if not all(ids):
        raise ValueError("The id is missing.")
    return ids


def _options_of(records: list[Record], names: tuple[str, ...]) -> list[Options]:
    if not names:
        return [None] * len(records)
    convert = _spread_options if len(names) > 1 else _options
    return list(map(convert, *(_column(records, name) for name in names)))


def options_in(record: Record) -> Options:
    """One record's options, under their usual names."""
    return _options_of([record], option_columns(record))[0]


def to_rows(records: list[Record], columns: Columns) -> Rows:
    def column(name: str | None, required: bool = False) -> list[Any]:
        return _column(records, name, required)

    responses = column(columns.response, required=True)
    if columns.response and set(map(type, responses)) != {str}:
        responses = list(map(_response, responses))
    references, dataset = column(columns.reference, required=True), columns.dataset
    if dataset and dataset.labels and columns.options == dataset.options:
        pairs = zip(references, column(dataset.labels), strict=True)
        references = [_reference(value, dataset, labels) for value, labels in pairs]
    elif columns.reference:
        references = convert_distinct(lambda value: _reference(value, dataset), references)
    return Rows(
        ids=_ids(column(columns.id)) if columns.id else column(None),
        responses=responses,
        references=references,
        options=_options_of(records, columns.options),
        groups=convert_distinct(_group, column(columns.group)) if columns.group else column(None),
        subgroups=convert_distinct(_group, column(columns.subgroup))
        if columns.subgroup
        else column(None),
        finishes=column(columns.finish),
        failed=column(FAILED if FAILED in records[0] else None),
        samples=column(EPOCH if EPOCH in records[0] else None),
    )
