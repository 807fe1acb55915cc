"""Nested fields as columns with dotted names."""

from contextlib import suppress
from operator import itemgetter
from typing import Any

from tram_eval.core.inputs import parse_literal
from tram_eval.reading.replies import is_reply

Record = dict[str, Any]
_DEEPEST = 4
_MOST_FIELDS = 50  # An object with more is a table of something, such as tokens and their chances.


def _fields_of(cell: Any) -> Record:
    """A list of objects has their fields, each as a list."""
    if isinstance(cell, str) and cell.startswith(
        "{'"
    ):  # A table holds an object as Python prints it.
        cell = parse_literal(cell)
    if not cell or not isinstance(cell, dict | list) or is_reply(cell):
        return {}
    if isinstance(cell, dict):
        return cell if len(cell) <= _MOST_FIELDS else {}
    if not all(isinstance(each, dict) for each in cell):
        return {}
    return {name: [each.get(name) for each in cell] for name in _fields_of(cell[0])}


def dotted(record: Record, depth: int = _DEEPEST) -> Record:
    """A record with its nested fields too, under the names that reach them."""
    flat = dict(record)
    for name, cell in record.items() if depth else ():
        for inner_name, inner in dotted(_fields_of(cell), depth - 1).items():
            flat.setdefault(f"{name}.{inner_name}", inner)
    return flat


def _inside(cell: Any, path: str) -> Any:
    cell = parse_literal(cell)
    if isinstance(cell, dict) and path in cell:
        return cell[path]
    step, _, rest = path.partition(".")
    if isinstance(cell, list) and not step.isdecimal():
        return [field_of(each, path) for each in cell]
    if isinstance(cell, list):
        return _inside(cell[int(step)], rest) if rest else cell[int(step)]
    # A name may hold a dot of its own, as "gpt-4.1" does.
    for name in cell:
        if path.startswith(f"{name}."):
            return _inside(cell[name], path.removeprefix(f"{name}."))
    raise KeyError(path)


def field_of(record: Any, name: str) -> Any:
    """None where the record lacks it."""
    with suppress(LookupError, TypeError):
        return _inside(record, name)
    return None


def cells_of(records: list[Record], name: str | None, is_required: bool = False) -> list[Any]:
    """A record that lacks a required column raises ValueError."""
    if name is None:
        return [None] * len(records)
    with suppress(KeyError):
        return list(map(itemgetter(name), records))
    if not is_required:
        return [field_of(record, name) for record in records]
    try:
        return [_inside(record, name) for record in records]
    except (LookupError, TypeError):
        raise ValueError(f"The record has no {name!r}.") from None
