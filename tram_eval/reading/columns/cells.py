"""Turn a batch of records into checked columns. A bad cell raises ValueError."""

import ast
import re
import unicodedata
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, fields
from itertools import repeat
from operator import itemgetter
from typing import Any

from tram_eval.core.answer import LETTERS, Labels, Options
from tram_eval.core.extractors import EXTRACTORS
from tram_eval.core.inputs import (
    are_all_text,
    as_flag,
    as_labels,
    as_options,
    as_response,
    is_blank,
    is_conversation,
    show,
)
from tram_eval.core.problems import Cure, message_of
from tram_eval.core.references import AmbiguousReference, as_reference
from tram_eval.core.robust.text.reasoning import opens_reasoning
from tram_eval.core.rows import convert_distinct
from tram_eval.errors import SystematicError
from tram_eval.reading.columns.roles import Columns, option_columns
from tram_eval.reading.formats.json_files import parse
from tram_eval.reading.formats.records import Broken, Record
from tram_eval.reading.logs.known import EPOCH, FAILED
from tram_eval.reading.prompt_setting import Protocol
from tram_eval.settings import DATASETS, Dataset, Settings

_LIST_OPENINGS = ("['", '["')
_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
# NumPy prints no commas, and Python would join such strings into one.
_PRINTED_ARRAY = re.compile(rf"\[(?:(?:{_QUOTED})\s*)+\]")


# All that need be kept of a prompt: its length, its hash, and whether it opens reasoning.
Fingerprint = tuple[int, int, bool]


@dataclass
class Rows:
    """Checked rows, by column. A response is a list where a question has several samples."""

    ids: list[str | None]
    responses: list[Any]
    references: list[str]
    options: list[Options]
    labels: list[Labels]
    multiple: list[bool]
    groups: list[str | None]
    subgroups: list[str | None]
    finishes: list[Any]
    failed: list[bool | None]
    samples: list[Any]
    prompts: list[Fingerprint | None]
    questions: list[str | None]
    protocols: list[Any]  # Plain tuples, each in the order of `Protocol`.
    checks: list[Any]  # Another extractor's cells, and then its letters.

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


def _reference(value: Any, dataset: Dataset | None, stored_labels: Any, *question: Any) -> str:
    """`question` is the row's options, labels and whether it allows several."""
    digits = _name(value) if isinstance(value, str | int | float) else None
    digits = digits and digits.removesuffix(".0")
    if stored_labels and digits in (listed := list(map(_name, _options(stored_labels) or ()))):
        return LETTERS[listed.index(digits)]
    if dataset and dataset.first_index is not None and digits and digits.lstrip("-").isdecimal():
        if not 0 <= (index := int(digits) - dataset.first_index) < len(LETTERS):
            raise ValueError(
                f"The reference {digits} is no option's number, from {dataset.first_index}."
            )
        return LETTERS[index]
    try:
        return as_reference(value, *question)
    except AmbiguousReference as error:
        numbered = ", ".join(
            name for name, each in DATASETS.items() if each.first_index is not None
        )
        raise SystematicError(
            error.message,
            Cure("Or say what the references are with {}.", "reference_as"),
            Cure(f"Or set {{}} to one of {numbered}.", "dataset"),
        ) from None
    except ValueError as error:
        raise error if is_blank(value) else SystematicError(message_of(error)) from None


def _reference_as(kind: str, value: Any, options: Options, labels: Labels, multiple: bool) -> str:
    """Read a reference as the one kind that the user said it is."""
    if is_blank(value) or kind == "letter":
        return _reference(value, None, None, None, None, multiple)
    first = int(kind == "index1")
    numbers = [str(first + at) for at in range(len(LETTERS))]
    known = [each.strip() for each in {"text": options, "label": labels}.get(kind, numbers) or ()]
    parts = value if isinstance(value, list) else [value]
    if multiple and kind != "text" and isinstance(value, str):
        parts = re.findall(r"[^\s,;\[\]'\"]+", value)
    names = [_name(part) or "" for part in parts]
    names = [name if name in known else name.removesuffix(".0") for name in names]
    if not names or (names[1:] and not multiple) or any(known.count(each) != 1 for each in names):
        raise SystematicError(f"The reference {show(value)} is not the {kind} of one option.")
    return "".join(sorted({LETTERS[known.index(name)] for name in names}))


def _labels(cell: Any) -> Labels:
    is_printed = isinstance(cell, str) and cell.lstrip().startswith("[")
    return as_labels(
        _unprinted(cell) if is_printed else str(cell) if isinstance(cell, int) else cell
    )


def _sample(value: Any) -> int | str | None:
    name = None if isinstance(value, list | dict | bytes) else _name(value)
    return int(name) if name and len(name) < 19 and name.isdecimal() else name


def _fingerprint(prompt: Any) -> Fingerprint | None:
    text = prompt.strip() if isinstance(prompt, str) else ""
    return (len(text), hash(text), opens_reasoning(text)) if text else None


def _protocol(cell: Any) -> tuple[Any, ...] | None:
    with suppress(ValueError):
        protocol = Protocol.of(_unprinted(cell) if isinstance(cell, str) else cell)
        return protocol and tuple(protocol)
    return None


def _response(value: Any) -> str | list[str]:
    if isinstance(value, str) and value.startswith(_LIST_OPENINGS):
        with suppress(ValueError):  # A table holds a list as text.
            listed = _unprinted(value)
            # A model may itself reply ["A", "C"], and means a set of options.
            if isinstance(listed, list) and any(len(as_response(each)) > 3 for each in listed):
                value = listed
    if isinstance(value, list) and not is_conversation(value):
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


def question_in(record: Record) -> dict[str, Any]:
    """A harness's question as the keywords of `extract_answer`."""
    question: dict[str, Any] = {"options": _options_of([record], option_columns(record))[0]}
    # Elsewhere these names may mean something else, such as a mark for each option.
    with suppress(ValueError):
        labels = _labels(record.get("labels"))
        if labels and "0" not in labels and len(labels) >= len(question["options"] or ()):
            question["labels"] = labels
    return question | {"multiple": record.get("multiple") is True}


def _stored_labels(records: list[Record], columns: Columns) -> list[Any]:
    dataset = columns.dataset
    is_its_layout = dataset and columns.options == dataset.options
    return _column(records, dataset.labels if dataset and is_its_layout else None)


def _unless_letters(cell: Any) -> Labels:
    labels = _labels(cell)
    return None if labels and "".join(labels) == LETTERS[: len(labels)] else labels


def _labels_of(records: list[Record], columns: Columns, settings: Settings) -> list[Labels]:
    """The user's labels, or else the benchmark's own."""
    if columns.labels:
        return convert_distinct(_labels, _column(records, columns.labels))
    dataset = columns.dataset
    is_told = settings.labels or settings.labels_column
    if not dataset or is_told or not EXTRACTORS[settings.extractor].reads_the_question:
        return [settings.labels] * len(records)
    return [
        dataset.fixed_labels or _unless_letters(cell) for cell in _stored_labels(records, columns)
    ]


def letters_in(cell: Any, settings: Settings, *question: Any) -> str | None:
    """The options that another extractor's cell names, with numbers read as the references' are."""
    if isinstance(cell, str) and len(cell) == 1 and cell in LETTERS and not question[1]:
        return cell
    if settings.reference_as in ("index0", "index1"):
        with suppress(ValueError):
            return _reference_as(settings.reference_as, cell, *question)
    with suppress(ValueError):
        return _reference(cell, DATASETS.get(settings.dataset or ""), None, *question)
    return None


def _references(records: list[Record], columns: Columns, rows: Rows, kind: str | None) -> list[str]:
    values, dataset = _column(records, columns.reference, required=True), columns.dataset
    if not columns.reference:
        return values
    question = (rows.options, rows.labels, rows.multiple)
    if kind:
        return list(map(_reference_as, repeat(kind), values, *question))
    stored = _stored_labels(records, columns)
    if not any(stored) and not any(rows.labels):
        with suppress(ValueError):  # Nearly always, each is a letter and needs no more.
            return convert_distinct(lambda value: _reference(value, dataset, None), values)
    return list(map(_reference, values, repeat(dataset), stored, *question))


def to_rows(records: list[Record], columns: Columns, settings: Settings) -> Rows:
    def column(
        name: str | None, convert: Callable[[Any], Any] | None = None, default: Any = None
    ) -> list[Any]:
        if name is None:
            return [default] * len(records)
        return (
            convert_distinct(convert, _column(records, name)) if convert else _column(records, name)
        )

    responses = _column(records, columns.response, required=True)
    if columns.response and (
        not are_all_text(responses) or any(map(str.startswith, responses, repeat(_LIST_OPENINGS)))
    ):
        responses = list(map(_response, responses))
    sample = EPOCH if EPOCH in records[0] else columns.sample
    rows = Rows(
        ids=_ids(column(columns.id)) if columns.id else column(None),
        responses=responses,
        references=[],
        options=_options_of(records, columns.options),
        labels=_labels_of(records, columns, settings),
        multiple=column(columns.multiple, as_flag, settings.multiple),
        groups=column(columns.group, _group),
        subgroups=column(columns.subgroup, _group),
        finishes=column(columns.finish),
        failed=column(FAILED if FAILED in records[0] else None),
        samples=list(map(_sample, column(sample))) if sample else column(None),
        prompts=list(map(_fingerprint, column(columns.prompt))) if columns.prompt else column(None),
        questions=column(columns.question, lambda cell: None if is_blank(cell) else str(cell)),
        protocols=column(columns.protocol, _protocol),
        checks=column(columns.check),
    )
    rows.references = _references(records, columns, rows, settings.reference_as)
    return rows
