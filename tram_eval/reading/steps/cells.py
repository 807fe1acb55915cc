"""Take a batch of records apart into columns, and hand them to the checks that `compute` uses."""

import re
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import repeat
from numbers import Real
from typing import Any, NamedTuple

from tram_eval.core.answer import LETTERS, Labels, Options
from tram_eval.core.chats import PRINTED_OPENINGS
from tram_eval.core.extractors import EXTRACTORS
from tram_eval.core.inputs import as_labels, as_options, parse_literal, show
from tram_eval.core.listed_options import options_listed
from tram_eval.core.problems import Problem, message_of
from tram_eval.core.references import as_bare_letter, as_reference
from tram_eval.core.rows import RowProblem, Rows, are_plain_texts, convert_distinct, convert_rows
from tram_eval.reading.column_roles import ROLES, as_counter, as_name, as_prompt_text
from tram_eval.reading.fields import Record, cells_of
from tram_eval.reading.flattening import Origin
from tram_eval.reading.key_cells import as_key, moved_letters, numbers_in
from tram_eval.reading.logs.layout import FAILED, LOGGED, QUESTION
from tram_eval.reading.replies import LIST_OPENINGS, api_replies, joined, texts_in
from tram_eval.reading.survey.option_columns import options_cell
from tram_eval.reading.survey.plan import LINES, NUMBERS, REPLIES, Plan
from tram_eval.settings import Dataset, Reading

_MARK = "-rotation-"
_ROTATED_ID = re.compile(rf"(.+){_MARK}(\d\d?)-of-(\d\d?)")


class BadKey(Problem):
    """A row's reference names no option."""


class Rotation(NamedTuple):
    question: str  # The id that its rotations share.
    name: int | str
    out_of: int | None = None


def rotated_id(question: str, steps: int, out_of: int) -> str:
    """The rotation is in the id, since batch results keep little else. Users store these ids."""
    return f"{question}{_MARK}{steps + 1}-of-{out_of}"


def rotations_of(
    ids: list[Any], cells: list[int | str | None], question_ids: list[str | None]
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
    passages: list[int | None] = field(default_factory=list)  # A hash of what it is about.
    # These three are filled in once each question is known to count once.
    keys: list[Hashable] = field(default_factory=list)  # Of the questions, which samples share.
    numbers: list[int] = field(default_factory=list)  # From 1, with the rows that were left out.
    anchors: list[str] = field(default_factory=list)  # For corrections, where there is no id.
    records: list[Any] = field(default_factory=list)  # Only where they are asked for.


def _ids(values: list[Any]) -> list[Any]:
    types = set(map(type, values))
    ids = list(map(str.strip if types == {str} else str if types == {int} else as_name, values))
    if not all(ids):
        raise ValueError("The id is missing.")
    return ids


def ids_in(records: list[Record], plan: Plan) -> list[str | None]:
    """None for an id that is not sound. Checking the rows will name it."""
    cells = cells_of(records, plan.columns.get("id"))
    return [as_name(cell) if isinstance(cell, str | int | float) else None for cell in cells]


def _number_as_text(cell: Any) -> Any:
    """A script writes 2.0 for the label 2, and -1 where it found none."""
    if numbers := numbers_in(cell):
        return ", ".join(map(str, numbers))
    return "" if isinstance(cell, Real) or str(cell).startswith("-") else cell


def _response(cell: Any, form: str | None, has_lists: bool) -> str | list[str]:
    texts = texts_in(_number_as_text(cell) if form == NUMBERS else cell, has_lists)
    if form == LINES:
        return joined(texts)
    return texts if texts[1:] else texts[0]


def _responses(cells: list[Any], plan: Plan, has_lists: bool) -> list[Any]:
    openings = PRINTED_OPENINGS if has_lists else PRINTED_OPENINGS + LIST_OPENINGS
    if not plan.response_form and are_plain_texts(cells, openings):
        return cells
    return [_response(cell, plan.response_form, has_lists) for cell in cells]


def _finishes(own: list[Any], cells: list[Any]) -> list[Any]:
    """An API's reply says why it ended."""
    replies = map(api_replies, cells)
    return [
        [reason for _, reason in each] if each else finish
        for each, finish in zip(replies, own, strict=True)
    ]


def _options(records: list[Record], plan: Plan) -> list[Any] | None:
    if not plan.options:
        return None
    columns = [cells_of(records, name) for name in plan.options]
    if plan.dataset_labels:
        pairs = zip(columns[0], cells_of(records, plan.dataset_labels), strict=True)
        return [{"text": parse_literal(texts), "label": parse_literal(own)} for texts, own in pairs]
    if len(columns) == 1 and not plan.separator:
        return columns[0]
    return [options_cell(cells, plan.separator) for cells in zip(*columns, strict=True)]


def _passages(records: list[Record], plan: Plan) -> list[int | None]:
    if not plan.contexts:
        return [None] * len(records)
    columns = (map(str, cells_of(records, name)) for name in plan.contexts)
    return list(map(hash, zip(*columns, strict=True)))


def _stored_labels(records: list[Record], plan: Plan) -> list[Labels]:
    cells = cells_of(records, plan.dataset_labels)
    return [each and tuple(sorted(each)) for each in convert_distinct(as_labels, cells)]


def _labels(records: list[Record], plan: Plan, reading: Reading) -> Any:
    """The user's labels, or else the benchmark's own, or those that the responses show."""
    if "labels" in plan.columns and not reading.labels:
        return cells_of(records, plan.columns["labels"])
    dataset, is_told = plan.dataset, reading.labels or reading.labels_column
    if plan.labels and not is_told:
        return ",".join(plan.labels)
    if not dataset or is_told or not EXTRACTORS[reading.extractor].reads_the_question:
        return ",".join(reading.labels or ())
    return [
        dataset.fixed_labels or (None if "".join(stored or ()) in LETTERS else stored)
        for stored in _stored_labels(records, plan)
    ]


def by_dataset(cell: Any, dataset: Dataset | None, stored_labels: Labels = None) -> str | None:
    """The letter that a cell stands for by a benchmark's own labels or numbers."""
    if not dataset or not isinstance(cell, str | int | float):
        return None
    name = (as_name(cell) or "").removesuffix(".0")
    if stored_labels and name in stored_labels:
        return LETTERS[stored_labels.index(name)]
    if dataset.first_index is None or not name.lstrip("-").isdecimal():
        return None
    return as_reference(name, kind=f"index{dataset.first_index}")


def _as_keys(rows: FileRows, cells: list[Any], plan: Plan) -> list[str]:
    """A key may be written in the labels or the texts that its prompt lists."""
    listed = [each or (None, None) for each in rows.listed]
    options = [own or each[0] for own, each in zip(rows.options, listed, strict=True)]
    # The plan's labels are the responses' numbers, which a script may have counted anew.
    told = [None] * len(rows) if plan.labels else rows.labels
    labels = [own or each[1] for own, each in zip(told, listed, strict=True)]
    with suppress(ValueError):
        if not plan.key_form and not any(told):
            return convert_distinct(as_bare_letter, cells)
    return convert_rows(as_key, cells, repeat(plan.key_form), options, labels, rows.multiple)


def _moved_key(cell: Any, form: str | None, source: Any, target: Options, multiple: bool) -> str:
    options = as_options(source)
    letters = as_key(cell, form, options, None, multiple)
    if not (moved := moved_letters(letters, options, target)):
        raise ValueError(f"The reference {show(cell)} is not one of the options that were shown.")
    return moved


def _moved_keys(rows: FileRows, records: list[Record], plan: Plan, kind: str | None) -> list[str]:
    assert plan.key_order
    cells = cells_of(records, plan.columns["reference"])
    columns = (cells_of(records, name) for name in plan.key_order.columns)
    sources = [options_cell(each, plan.key_order.separator) for each in zip(*columns, strict=True)]
    shown = rows.options_or_listed()
    form = kind or plan.key_form
    return convert_rows(_moved_key, cells, repeat(form), sources, shown, rows.multiple)


def _refer(rows: FileRows, records: list[Record], plan: Plan, kind: str | None) -> None:
    cells = cells_of(records, plan.columns.get("reference"), is_required=True)
    if "reference" not in plan.columns:  # The references come from another file.
        rows.references = cells
        return
    if plan.dataset and not kind:
        stored = _stored_labels(records, plan)
        letters = list(map(by_dataset, cells, repeat(plan.dataset), stored))
        cells = [letter or cell for letter, cell in zip(letters, cells, strict=True)]
        kind = "letter" if all(letters) else None
    has_listed_labels = any(each[1] for each in filter(None, rows.listed))
    try:
        if plan.key_order:
            rows.references = _moved_keys(rows, records, plan, kind)
        elif not kind and (plan.key_form or has_listed_labels):
            rows.references = _as_keys(rows, cells, plan)
        else:
            rows.refer(cells, kind)
    except RowProblem as problem:
        raise BadKey(message_of(problem.error)) from None


def _look_in_questions(rows: FileRows) -> None:
    """Take options from a question's text only as a last resort, as its list may be stale."""
    for at, question in enumerate(rows.questions):
        if not (rows.options[at] or rows.listed[at]):
            rows.listed[at] = options_listed(question, rows.labels[at], may_have_none=True)


def to_rows(records: list[Record], plan: Plan, origin: Origin, keeps_records: bool) -> FileRows:
    """A bad cell raises ValueError."""
    reading = origin.reading

    def column(role: str, parse: Callable[[Any], Any] | None = None) -> list[Any]:
        cells = cells_of(records, plan.columns.get(role), is_required=role == "response")
        return convert_distinct(parse, cells) if parse and role in plan.columns else cells

    def internal(name: str) -> list[Any]:
        return cells_of(records, name if name in records[0] else None)

    cells = column("response")
    rows = FileRows(
        responses=cells,
        ids=_ids(column("id")) if "id" in plan.columns else column("id"),
        logged=internal(LOGGED) if LOGGED in records[0] else list(cells),
        failed=internal(FAILED),
        question_ids=internal(QUESTION),
        passages=_passages(records, plan),
        rotations=[None] * len(records),
        records=list(records) if keeps_records else [None] * len(records),
    )
    if "response" in plan.columns:
        rows.responses = _responses(cells, plan, origin.has_lists)
    multiple = (
        column("multiple") if "multiple" in plan.columns else reading.multiple or plan.multiple
    )
    rows.describe(
        _options(records, plan), labels=_labels(records, plan, reading), multiple=multiple
    )
    for role in ROLES.values():
        if role.parse:
            setattr(rows, role.field, column(role.name, role.parse))
    if plan.response_form == REPLIES:
        rows.finishes = _finishes(rows.finishes, cells)
    if "prompt" in plan.columns:
        rows.set_prompts(list(map(as_prompt_text, column("prompt"))))
    if "id" in plan.columns:
        rows.rotations = rotations_of(rows.ids, column("rotation", as_counter), rows.question_ids)
    if "options" in reading.without:
        rows.listed = [None] * len(records)
    elif "question" in plan.columns:
        _look_in_questions(rows)
    _refer(rows, records, plan, reading.reference_as)
    return rows
