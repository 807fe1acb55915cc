"""Find the records inside a JSON document."""

from typing import Any

from tram_eval.core.chats import is_chat
from tram_eval.reading.columns.roles import has_role
from tram_eval.reading.formats.records import Broken, IsColumn
from tram_eval.reading.logs.layout import Record


def _is_response(name: str) -> bool:
    return has_role(name, "response")


def _is_table(value: Any) -> bool:
    return isinstance(value, list) and any(isinstance(item, dict) for item in value)


def _holds_responses(value: Any) -> bool:
    return _is_table(value) and isinstance(value[0], dict) and any(map(_is_response, value[0]))


def _with_ids(records: dict[str, Record]) -> list[Record]:
    has_ids = any(name.lower() in ("id", "question_id") for name in next(iter(records.values())))
    return [record if has_ids else {"id": key, **record} for key, record in records.items()]


def _from_columns(document: dict[str, Record]) -> list[Record]:
    index = dict.fromkeys(key for column in document.values() for key in column)
    records = {key: {name: each.get(key) for name, each in document.items()} for key in index}
    return list(records.values()) if all(map(str.isdecimal, index)) else _with_ids(records)


def _from_split(document: Record) -> list[Any]:
    names = list(map(str, document["columns"]))
    records: list[Any] = [
        dict(zip(names, row, strict=True))
        if isinstance(row, list) and len(row) == len(names)
        else Broken(f"the row does not have a cell for each of the {len(names)} columns")
        for row in document["data"]
    ]
    index = document.get("index") or []
    is_named = isinstance(index, list) and all(isinstance(key, str) for key in index)
    if is_named and len(set(index)) == len(records) > 0 and set(map(type, records)) == {dict}:
        return _with_ids(dict(zip(index, records, strict=True)))
    return records


def _from_tasks(tables: dict[str, list[Any]]) -> list[Any]:
    """Tasks may each number their rows from the start, so such ids get the task's name."""
    rows = [(task, row) for task, table in tables.items() for row in table]
    ids = [str(row.get("id")) for _, row in rows if isinstance(row, dict) and "id" in row]
    are_shared = len(set(ids)) < len(ids)
    return [
        {"task": task} | row | ({"id": f"{task}/{row['id']}"} if are_shared and "id" in row else {})
        if isinstance(row, dict)
        else row
        for task, row in rows
    ]


def _side_by_side(document: Record, lists: dict[str, list[Any]], is_column: IsColumn) -> Any:
    """Lists are columns, unless a single id or reference beside them makes the whole one record."""
    others = [name for name in document if name not in lists]
    named = [name for name in lists if is_column(name)]
    is_one_record = any(has_role(name, role) for name in others for role in ("id", "reference"))
    if len(lists) < 2 or is_one_record or (others and len(named) < 2):
        return None
    sizes = {name: len(lists[name]) for name in named or lists}
    if len(set(sizes.values())) > 1:
        told = " and ".join(f"{size:,} in {name!r}" for name, size in sizes.items())
        return [Broken(f"the lists differ in length: {told}")] if named else None
    columns = {name: each for name, each in lists.items() if len(each) in sizes.values()}
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def unwrap(document: Record, is_column: IsColumn) -> list[Any] | None:
    """The records in {"data": [...]}, in each of pandas' layouts, or in a dict by id or task."""
    values = list(document.values())
    replies = (value for name, value in document.items() if _is_response(name))
    if any(isinstance(each, str) or (_is_table(each) and is_chat(each)) for each in replies):
        return None  # One record, whatever else it holds.
    if any(values) and all(isinstance(value, dict) for value in values):
        is_numbered = all(key.isdecimal() for value in values for key in value)
        is_columns = is_numbered or any(map(_is_response, document))
        return _from_columns(document) if is_columns else _with_ids(document)
    lists = {name: value for name, value in document.items() if isinstance(value, list)}
    if {"columns", "data"} <= lists.keys() and not _is_table(document["data"]):
        return _from_split(document)
    tables = {name: each for name, each in lists.items() if _is_table(each)}
    if len(tables) > 1 and all(map(_holds_responses, tables.values())):
        return _from_tasks(tables)
    rows = _side_by_side(document, lists, is_column) if len(tables) < len(lists) else None
    return next(iter(tables.values())) if rows is None and len(tables) == 1 else rows
