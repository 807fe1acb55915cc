"""Find the rows in a JSON document: the largest set of like objects that hold answers."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from tram_eval.core.robust import read_robust
from tram_eval.reading import column_names as names
from tram_eval.reading.fields import Record
from tram_eval.reading.marks import as_mark, tells_of_a_failure
from tram_eval.reading.replies import is_reply, texts_in

_LOOKED_AT = 40  # Objects of one kind.
_MOST_KINDS = 20  # At one depth.
_DEEPEST = 8
_MANY = 10
_END_OF_A_TEXT = 500
_OPTION_FIELDS = {"label", "text"}
_MARK_COLUMN = "listed_as_correct"
_OF_ANSWERS = names.ANSWER | names.GOLD


class _Kind(NamedTuple):
    """Like objects."""

    examples: list[Record]
    size: int
    is_sure: bool = False  # They hold answers, and not just numbers that might be.


class _Table(NamedTuple):
    trail: tuple[str, ...]  # The names that lead to it.
    rows: list[Any]


def _shape(key: str) -> str:
    return re.sub(r"[\da-f]{8,}[-\da-f]*|\d+", "0", key)


def _is_by_id(value: Record) -> bool:
    objects = [key for key, each in value.items() if isinstance(each, dict)]
    if len(objects) < 2 or 2 * len(objects) <= len(value):
        return False
    [(_, alike)] = Counter(map(_shape, objects[:_LOOKED_AT])).most_common(1)
    return len(objects) > _LOOKED_AT or (alike > 1 and 2 * alike > len(objects))


def _own_fields(record: Record, depth: int = 2) -> Iterator[tuple[str, Any]]:
    for name, cell in record.items():
        if not isinstance(cell, dict) or is_reply(cell):
            yield name, cell
        elif depth and not _is_by_id(cell):
            inner = _own_fields(cell, depth - 1)
            yield from ((f"{name}.{inner_name}", each) for inner_name, each in inner)


def _is_small_number(cell: Any) -> bool:
    return type(cell) in (int, float) and cell in range(_MANY + 1)


def _is_named_part(name: str, cell: Any) -> bool:
    """Whether the name and the cell together make it part of a question or of its answer."""
    own_name = name.rpartition(".")[2]
    if isinstance(cell, list | dict):
        return names.OPTIONS.make_up(own_name) and len(cell) > 1
    if _is_small_number(cell):
        return _OF_ANSWERS.are_in(own_name) and names.is_usual(own_name)
    if not isinstance(cell, str):
        return False
    is_named = names.says_only_response(own_name) or names.QUESTION.make_up(own_name)
    is_a_key = names.key_rank(own_name) >= names.THE_ANSWER
    return (is_named and " " in cell) or ((is_named or is_a_key) and len(cell) <= 3)


def _choice_in(name: str, cell: Any) -> str | None:
    is_a_column = isinstance(cell, list) and len(cell) > _LOOKED_AT
    if is_a_column or names.PROMPT.are_in(name):
        return None
    try:
        text = texts_in(cell, has_lists=True)[-1]
    except ValueError:
        return None
    return read_robust(text[-_END_OF_A_TEXT:], None, None, False).letter


def _without_like_objects(record: Record) -> Record:
    shapes = {name: frozenset(cell) for name, cell in record.items() if isinstance(cell, dict)}
    counts = Counter(shapes.values())
    return {
        name: it for name, it in record.items() if name not in shapes or counts[shapes[name]] < 2
    }


def _hold_answers(objects: list[Record]) -> bool:
    if len(objects) == 1:
        # A wrapper's settings may have one field that looks like an answer.
        fields = _own_fields(_without_like_objects(objects[0]))
        return sum(_is_named_part(*field) for field in fields) > 1
    columns: dict[str, list[Any]] = {}
    for each in objects:
        for name, cell in _own_fields(each):
            columns.setdefault(name, []).append(cell)
    usual = {name: cells for name, cells in columns.items() if 2 * len(cells) >= len(objects)}
    if any(_is_named_part(name, cells[0]) for name, cells in usual.items()):
        return True
    for name, cells in usual.items():
        choices = list(filter(None, (_choice_in(name, cell) for cell in cells)))
        if 2 * len(choices) >= len(objects) and len(set(choices)) > 1:
            return True
    return False


def _may_hold_answers(objects: list[Record]) -> bool:
    fields = [field for each in objects for field in _own_fields(each)]
    return any(_is_small_number(cell) or _choice_in(name, cell) for name, cell in fields)


def _are_alike(first: Iterable[str], second: Iterable[str]) -> bool:
    own, other = set(first), set(second)
    return 2 * len(own & other) >= max(len(own), len(other))


def _objects_in(value: Any, depth: int = 3) -> Iterator[Record]:
    """Those of a list, of a list of lists, or of an object by id. Options are left out."""
    if not isinstance(value, dict | list) or is_reply(value):
        return
    if isinstance(value, dict) and not _is_by_id(value):
        if value and value.keys() != _OPTION_FIELDS:
            yield value
    elif depth:
        for each in value.values() if isinstance(value, dict) else value:
            yield from _objects_in(each, depth - 1)


def _kinds_among(objects: Iterable[Record]) -> list[_Kind]:
    by_names: dict[frozenset[str], list[Record]] = {}
    for each in objects:
        by_names.setdefault(frozenset(each), []).append(each)
    kinds: list[list[Record]] = []
    for alike in sorted(by_names.values(), key=len, reverse=True)[:_MOST_KINDS]:
        kind = next((kind for kind in kinds if _are_alike(kind[0], alike[0])), None)
        if kind is None:
            kinds.append(alike)
        else:
            kind += alike
    return [_Kind(kind[:_LOOKED_AT], len(kind)) for kind in kinds]


def _rows_among(kind: _Kind, depth: int = _DEEPEST) -> _Kind | None:
    """The outermost objects that hold answers, since a row may have lists of objects too."""
    if _hold_answers(kind.examples):
        return kind._replace(is_sure=True)
    found = [kind] if _may_hold_answers(kind.examples) else []
    cells = (cell for each in kind.examples for cell in each.values())
    nested = (each for cell in cells for each in _objects_in(cell))
    for inner in _kinds_among(nested) if depth else ():
        size = inner.size * kind.size // len(kind.examples)
        rows = _rows_among(inner._replace(size=size), depth - 1)
        if rows and (rows.size > kind.size or kind.size == 1):
            found.append(rows)
    return max(found, key=lambda each: (each.is_sure, each.size), default=None)


def example_row(items: list[Any]) -> Record | None:
    """One of the rows that the items wrap, or None where the items are the rows."""
    objects = [each for each in items if isinstance(each, dict)]
    if not any(next(_objects_in(cell), None) for each in objects for cell in each.values()):
        return None
    found = filter(None, map(_rows_among, _kinds_among(objects)))
    best = max(found, key=lambda each: (each.is_sure, each.size), default=None)
    if best is None or any(best.examples[0] is each for each in objects):
        return None
    return best.examples[0]


def with_id(key: str, record: Any) -> Any:
    if not isinstance(record, dict):
        return record
    has_id = any(name.lower() in ("id", "question_id") for name in record)
    return record if has_id else {"id": key, **record}


def _is_row(value: Any, example: Record) -> bool:
    if not isinstance(value, dict):
        return False
    shared = value.keys() & example.keys()
    # A wrapper may share names with its rows, as "correct" and "model".
    wraps_rows = any(
        _are_alike(each, example)
        for name in value.keys() - shared
        for each in islice(_objects_in(value[name]), 1)
    )
    return 2 * len(shared) >= len(example) and not wraps_rows


def _rows_by_id(value: Record, example: Record) -> list[Any]:
    """An entry under an id like the others' is a row, however little it holds."""
    shapes = {_shape(key) for key, each in value.items() if _is_row(each, example)}
    if not shapes:
        return []
    return [
        with_id(key, each)
        for key, each in value.items()
        if _shape(key) in shapes or (isinstance(each, dict) and tells_of_a_failure(each))
    ]


def _tables_in(
    value: Any, example: Record, trail: tuple[str, ...], shared: Record, has_peers: bool
) -> Iterator[_Table]:
    """A wrapper that is one of several, as for a subject, shares its own fields with its rows."""
    if not isinstance(value, dict | list) or len(trail) > 2 * _DEEPEST:
        return
    if isinstance(value, list):
        rows = value if any(_is_row(each, example) for each in value) else []
        parts = [("", each) for each in value]
    else:
        rows = _rows_by_id(value, example)
        parts = [(name, each) for name, each in value.items() if not names.EXAMPLES.are_in(name)]
    if rows:
        yield _Table(trail, [shared | each if isinstance(each, dict) else each for each in rows])
        return
    if has_peers and isinstance(value, dict):
        shared = shared | {name: it for name, it in value.items() if isinstance(it, str | int)}
    are_peers = isinstance(value, list) and len(value) > 1
    for name, part in parts:
        yield from _tables_in(part, example, (*trail, name), shared, are_peers)


def _telling_names(tables: list[_Table]) -> list[list[str]]:
    """For each table, the names on its trail that not all tables have."""
    common = set.intersection(*(set(table.trail) for table in tables))
    return [[name for name in table.trail if name and name not in common] for table in tables]


def _names_a_verdict(name: str) -> bool:
    return as_mark(name) is not None and (names.CORRECT | names.WRONG).make_up(name)


def _labelled(tables: list[_Table]) -> Iterator[Any]:
    """What tells the tables apart is a task, an id or a mark."""
    trails = _telling_names(tables)
    size = sum(len(table.rows) for table in tables) / len(tables)
    are_numbered = all(re.search(r"\d", "".join(trail)) for trail in trails)
    are_ids = are_numbered and len(tables) > max(_MANY, 3 * size)
    for table, trail in zip(tables, trails, strict=True):
        marks = [name for name in trail if _names_a_verdict(name)]
        label = "/".join(name for name in trail if name not in marks)
        columns: Record = {_MARK_COLUMN: as_mark(marks[0])} if marks else {}
        if label:
            columns["id" if are_ids else "task"] = label
        yield from (columns | row if isinstance(row, dict) else row for row in table.rows)


def rows_inside(item: Any, example: Record, has_peers: bool) -> list[Any]:
    """An item that wraps no rows is given back, for the checks of rows to judge."""
    tables = list(_tables_in(item, example, (), {}, has_peers))
    if not tables:
        is_an_empty_wrapper = isinstance(item, dict) and [] in item.values()
        return [] if is_an_empty_wrapper else [item]
    return list(_labelled(tables))
