"""Take a batch of records apart into columns, and hand them to the checks that `compute` uses."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import repeat
from operator import itemgetter
from typing import Any, NamedTuple

from tram_eval.core.answer import LETTERS, Labels
from tram_eval.core.chats import PRINTED_OPENINGS, as_response, is_chat, prompt_text
from tram_eval.core.extractors import EXTRACTORS
from tram_eval.core.inputs import as_labels, as_options, is_blank, parse_literal, show
from tram_eval.core.listed_options import options_listed
from tram_eval.core.references import as_reference
from tram_eval.core.rows import Rows, are_plain_texts, convert_distinct
from tram_eval.reading.columns.finding import Columns, option_columns
from tram_eval.reading.columns.flattening import FlatBatch
from tram_eval.reading.logs.layout import FAILED, LOGGED, QUESTION, Record
from tram_eval.reading.read_log import PromptSetting
from tram_eval.settings import Dataset, Reading

_MARK = "-rotation-"
_ROTATED_ID = re.compile(rf"(.+){_MARK}(\d\d?)-of-(\d\d?)")
_LIST_OPENINGS = ("['", '["', "[{'generated_text'")


class Rotation(NamedTuple):
    question: str  # The id that its rotations share.
    name: int | str
    out_of: int | None = None


def rotated_id(question: str, steps: int, out_of: int) -> str:
    """The rotation is in the id, since batch results keep little else. Users store these ids."""
    return f"{question}{_MARK}{steps + 1}-of-{out_of}"


def rotations_of(
    ids: list[str], cells: list[int | str | None], question_ids: list[str | None]
) -> list[Rotation | None]:
    def one(key: str, cell: int | str | None, question: str | None) -> Rotation | None:
        if match := _ROTATED_ID.fullmatch(key):
            return Rotation(match[1], int(match[2]) - 1, int(match[3]))
        return None if cell is None else Rotation(question or key, cell)

    has_any = cells.count(None) < len(cells) or _MARK in "\0".join(ids)
    return list(map(one, ids, cells, question_ids)) if has_any else [None] * len(ids)


def unrotated(letters: str | None, texts: list[str]) -> str | None:
    """The same in every rotation: the letters that the texts would have in sorted order."""
    order, by_letter = sorted(texts), dict(zip(LETTERS, texts, strict=False))
    if not letters or not by_letter.keys() >= set(letters):
        return None
    return "".join(sorted(LETTERS[order.index(by_letter[letter])] for letter in letters))


@dataclass
class FileRows(Rows):
    """Rows with the columns that only files have. Several samples are a list of responses."""

    ids: list[str | None] = field(default_factory=list)
    logged: list[Any] = field(default_factory=list)  # Each response's cell, as the file has it.
    subgroups: list[str | None] = field(default_factory=list)
    finishes: list[Any] = field(default_factory=list)
    failed: list[bool | None] = field(default_factory=list)
    samples: list[Any] = field(default_factory=list)
    question_ids: list[str | None] = field(default_factory=list)  # Where rows' own ids differ.
    questions: list[str | None] = field(default_factory=list)
    prompt_settings: list[Any] = field(default_factory=list)  # Plain tuples, which can be stored.
    checks: list[Any] = field(default_factory=list)  # Another extractor's cells, then its letters.
    marks: list[Any] = field(default_factory=list)
    rotations: list[Rotation | None] = field(default_factory=list)
    records: list[Any] = field(default_factory=list)  # Only where they are asked for.


def _nested(record: Any, path: str) -> Any:
    if path in record:
        return record[path]
    for key in path.split("."):
        record = parse_literal(record)
        record = record[int(key)] if isinstance(record, list) and key.isdecimal() else record[key]
    return record


def _column(records: list[Record], name: str | None, required: bool = False) -> list[Any]:
    if name is None:
        return [None] * len(records)
    with suppress(KeyError):
        return list(map(itemgetter(name), records))
    try:
        if required or "." in name:
            return [_nested(record, name) for record in records]
    except (LookupError, TypeError):
        raise ValueError(f"The record has no {name!r}.") from None
    return [record.get(name) for record in records]


def _name(value: Any) -> str | None:
    if is_blank(value):
        return None
    if isinstance(value, list | dict | bytes):
        raise ValueError(f"{show(value)} cannot be an id or a group's name.")
    return str(int(value) if isinstance(value, float) and value.is_integer() else value).strip()


def _group(value: Any) -> str | None:
    name = _name(value)
    return name and unicodedata.normalize("NFC", name)


def _ids(values: list[Any]) -> list[Any]:
    types = set(map(type, values))
    ids = list(map(str.strip if types == {str} else str if types == {int} else _name, values))
    if not all(ids):
        raise ValueError("The id is missing.")
    return ids


def ids_in(batch: FlatBatch) -> list[str]:
    """Those that are sound. Checking the rows will name the others."""
    cells = _column(batch.records, batch.columns.id)
    return [name for cell in cells if isinstance(cell, str | int | float) and (name := _name(cell))]


def _sample(value: Any) -> int | str | None:
    name = None if isinstance(value, list | dict | bytes) else _name(value)
    return int(name) if name and len(name) < 19 and name.isdecimal() else name


def _question(cell: Any) -> str | None:
    if is_blank(cell):
        return None
    return cell if isinstance(cell, str) else prompt_text(cell) or str(cell)


def _prompt_setting(cell: Any) -> tuple[Any, ...] | None:
    prompt_setting = PromptSetting.of(parse_literal(cell))
    return prompt_setting and tuple(prompt_setting)


def _response(cell: Any, has_lists: bool) -> str | list[str]:
    if not has_lists and isinstance(cell, str) and cell.startswith(_LIST_OPENINGS):
        listed = parse_literal(cell)
        with suppress(ValueError):
            # A model may itself reply ["A", "C"], and means a set of options.
            if isinstance(listed, list) and any(len(as_response(each)) > 3 for each in listed):
                cell = listed
    if isinstance(cell, list) and not is_chat(cell):
        texts = list(map(as_response, cell)) or [""]
        return texts if len(texts) > 1 else texts[0]
    return as_response(cell)


def _responses(cells: list[Any], has_lists: bool) -> list[Any]:
    is_plain = are_plain_texts(cells, PRINTED_OPENINGS + (() if has_lists else _LIST_OPENINGS))
    return cells if is_plain else list(map(_response, cells, repeat(has_lists)))


def _options(records: list[Record], names: Sequence[str]) -> list[Any] | None:
    if len(names) < 2:
        return _column(records, names[0]) if names else None
    rows = zip(*(_column(records, name) for name in names), strict=True)
    return [[None if is_blank(cell) else cell for cell in cells] for cells in rows]


def question_in(record: Record) -> dict[str, Any]:
    """A harness's question as the keywords of `extract_answer`."""
    [cell] = _options([record], option_columns(record)) or [None]
    question: dict[str, Any] = {"options": as_options(cell)}
    # Elsewhere these names may mean something else, such as a mark for each option.
    with suppress(ValueError):
        labels = as_labels(record.get("labels"))
        if labels and "0" not in labels and len(labels) >= len(question["options"] or ()):
            question["labels"] = labels
    return question | {"multiple": record.get("multiple") is True}


def _stored_labels(records: list[Record], columns: Columns) -> list[Labels]:
    cells = _column(records, columns.dataset_labels)
    return [each and tuple(sorted(each)) for each in convert_distinct(as_labels, cells)]


def _labels(records: list[Record], columns: Columns, reading: Reading) -> Any:
    """The user's labels, or else the benchmark's own."""
    if columns.labels:
        return _column(records, columns.labels)
    dataset, is_told = columns.dataset, reading.labels or reading.labels_column
    if not dataset or is_told or not EXTRACTORS[reading.extractor].reads_the_question:
        return ",".join(reading.labels or ())
    return [
        dataset.fixed_labels or (None if "".join(stored or ()) in LETTERS else stored)
        for stored in _stored_labels(records, columns)
    ]


def by_dataset(cell: Any, dataset: Dataset | None, stored_labels: Labels = None) -> str | None:
    """The letter that a cell stands for by a benchmark's own labels or numbers."""
    if not dataset or not isinstance(cell, str | int | float):
        return None
    name = (_name(cell) or "").removesuffix(".0")
    if stored_labels and name in stored_labels:
        return LETTERS[stored_labels.index(name)]
    if dataset.first_index is None or not name.lstrip("-").isdecimal():
        return None
    return as_reference(name, kind=f"index{dataset.first_index}")


def _refer(rows: FileRows, records: list[Record], columns: Columns, kind: str | None) -> None:
    cells = _column(records, columns.reference, required=True)
    if not columns.reference:  # The references come from another file.
        rows.references = cells
        return
    if columns.dataset and not kind:
        stored = _stored_labels(records, columns)
        letters = list(map(by_dataset, cells, repeat(columns.dataset), stored))
        cells = [letter or cell for letter, cell in zip(letters, cells, strict=True)]
        kind = "letter" if all(letters) else None
    rows.refer(cells, kind)


def _look_in_questions(rows: FileRows) -> None:
    """Take options from a question's text only as a last resort, as its list may be stale."""
    for at, question in enumerate(rows.questions):
        if not (rows.options[at] or rows.listed[at]):
            rows.listed[at] = options_listed(question, rows.labels[at], may_have_none=True)


def to_rows(records: list[Record], batch: FlatBatch, keeps_records: bool) -> FileRows:
    """A bad cell raises ValueError."""
    columns, reading = batch.columns, batch.reading

    def column(name: str | None, convert: Callable[[Any], Any] | None = None) -> list[Any]:
        cells = _column(records, name)
        return convert_distinct(convert, cells) if name and convert else cells

    responses = _column(records, columns.response, required=True)
    ids = _ids(column(columns.id)) if columns.id else column(None)
    rows = FileRows(
        _responses(responses, batch.has_lists) if columns.response else responses,
        ids=ids,
        logged=column(LOGGED) if LOGGED in records[0] else list(responses),
        subgroups=column(columns.subgroup, _group),
        finishes=column(columns.finish),
        failed=column(FAILED if FAILED in records[0] else None),
        samples=column(columns.sample, _sample),
        question_ids=column(QUESTION if QUESTION in records[0] else None),
        questions=column(columns.question, _question),
        prompt_settings=column(columns.setting, _prompt_setting),
        checks=column(columns.check),
        marks=column(columns.mark),
        rotations=column(None),
        records=list(records) if keeps_records else column(None),
    )
    options = _options(records, columns.options)
    if options and columns.dataset_labels:
        pairs = zip(options, column(columns.dataset_labels), strict=True)
        options = [
            {"text": parse_literal(texts), "label": parse_literal(own)} for texts, own in pairs
        ]
    multiple = column(columns.multiple) if columns.multiple else reading.multiple
    rows.describe(options, labels=_labels(records, columns, reading), multiple=multiple)
    if columns.prompt:
        rows.set_prompts(list(map(prompt_text, column(columns.prompt))))
    rows.groups = column(columns.group, _group)
    if columns.id:
        rows.rotations = rotations_of(ids, column(columns.rotation, _sample), rows.question_ids)
    if "options" in reading.without:
        rows.listed = column(None)
    elif columns.question:
        _look_in_questions(rows)
    _refer(rows, records, columns, reading.reference_as)
    return rows
