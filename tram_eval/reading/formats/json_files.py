"""Records from JSON Lines, JSON documents and Inspect's logs."""

import itertools
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

import orjson

from tram_eval.core.chats import is_chat
from tram_eval.errors import DataError
from tram_eval.reading.column_names import has_role
from tram_eval.reading.files import File
from tram_eval.reading.formats.records import (
    Broken,
    IsColumn,
    Place,
    Records,
    in_batches,
    too_large,
)
from tram_eval.reading.logs import LAYOUTS
from tram_eval.reading.logs.inspect_ai import Inspect
from tram_eval.reading.logs.layout import Record
from tram_eval.settings import MB

SUFFIXES = (".jsonl", ".ndjson", ".json")
EVAL_HEADERS = ("header.json", "_journal/start.json")
_TOO_DEEP = "the record is nested past the limit of about 1,000 levels"
_SPACE = re.compile(r"\s*")
_DECODER = json.JSONDecoder(strict=False)


def _is_response(name: str) -> bool:
    return has_role(name, "response")


def _is_table(value: Any) -> bool:
    return isinstance(value, list) and any(isinstance(item, dict) for item in value)


def _holds_responses(value: Any) -> bool:
    return _is_table(value) and isinstance(value[0], dict) and any(map(_is_response, value[0]))


def _with_ids(records: dict[str, Record]) -> list[Record]:
    has_ids = any(name.lower() in ("id", "question_id") for name in next(iter(records.values())))
    return [record if has_ids else {"id": key, **record} for key, record in records.items()]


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
    has_single = any(has_role(name, role) for name in others for role in ("id", "reference"))
    is_one_record = (has_single and "references" not in lists) or (others and len(named) < 2)
    if is_one_record or len(lists) < 2:
        return None
    sizes = {name: len(lists[name]) for name in named or lists}
    if len(set(sizes.values())) > 1:
        told = " and ".join(f"{size:,} in {name!r}" for name, size in sizes.items())
        return [Broken(f"the lists differ in length: {told}")] if named else None
    columns = {name: each for name, each in lists.items() if len(each) in sizes.values()}
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def _from_dicts(document: dict[str, Record]) -> list[Record]:
    """Each of its values is a column, as pandas writes them, or else a record under its id."""
    is_numbered = all(key.isdecimal() for value in document.values() for key in value)
    if not (is_numbered or any(map(_is_response, document))):
        return _with_ids(document)
    index = dict.fromkeys(key for column in document.values() for key in column)
    records = {key: {name: each.get(key) for name, each in document.items()} for key in index}
    return list(records.values()) if all(map(str.isdecimal, index)) else _with_ids(records)


def _from_lists(document: Record, is_column: IsColumn) -> list[Any] | None:
    lists = {name: value for name, value in document.items() if isinstance(value, list)}
    if {"columns", "data"} <= lists.keys() and not _is_table(document["data"]):
        return _from_split(document)
    tables = {name: each for name, each in lists.items() if _is_table(each)}
    if len(tables) > 1 and all(map(_holds_responses, tables.values())):
        return _from_tasks(tables)
    rows = _side_by_side(document, lists, is_column) if len(tables) < len(lists) else None
    return next(iter(tables.values())) if rows is None and len(tables) == 1 else rows


def unwrap(document: Record, is_column: IsColumn) -> list[Any] | None:
    """The records in {"data": [...]}, in each of pandas' layouts, or in a dict by id or task."""
    replies = (value for name, value in document.items() if _is_response(name))
    if any(isinstance(each, str) or (_is_table(each) and is_chat(each)) for each in replies):
        return None  # It is one record, whatever else it holds.
    if any(document.values()) and all(isinstance(each, dict) for each in document.values()):
        return _from_dicts(document)
    return _from_lists(document, is_column)


def parse(text: str | bytes) -> Any:
    with suppress(orjson.JSONDecodeError):
        return orjson.loads(text)
    try:  # Python's own writer emits NaN and lone surrogates, which orjson refuses.
        return json.loads(text.lstrip("\ufeff") if isinstance(text, str) else text, strict=False)
    except RecursionError:
        return Broken(_TOO_DEEP)
    except ValueError as error:
        return Broken(f"this is not valid JSON ({getattr(error, 'msg', error)})", True)


def is_json(file: File) -> bool:
    if file.suffix in (".csv", ".tsv"):
        return False
    return file.suffix in SUFFIXES or file.text[0].lstrip().startswith(("{", "["))


def read_json(file: File, is_column: IsColumn) -> Iterator[Records]:
    """Go by the content, since a .json file often holds lines and a .jsonl file an array."""
    first, rest = file.text
    second = next(rest, "")
    blocks = itertools.chain([first, second], rest)
    line, *later = re.split(r"[\r\n]", first.lstrip(), maxsplit=1)
    line, is_one_line = line.strip(), not (second.strip() or (later and later[0].strip()))
    if file.suffix in (".jsonl", ".ndjson"):
        is_document = line == "{" or (line[:1] == "[" and (is_one_line or line[-1] != "]"))
    else:
        has_two = line[:1] == "{" and later and later[0].lstrip()[:1] == "{" and line[-1] != "["
        is_document = not has_two and (is_one_line or not isinstance(parse(line), dict))
    return _read_document(file, blocks, is_column) if is_document else _read_lines(file, blocks)


def _read_lines(file: File, blocks: Iterable[str]) -> Iterator[Records]:
    number = 1
    for block in blocks:
        if "\r" in block:
            block = block.replace("\r\n", "\n").replace("\r", "\n")
        if not block or block.isspace():
            number += block.count("\n")
            continue
        lines = block.split("\n")
        if not lines[-1]:
            lines.pop()
        places: Any = range(number, number + len(lines))
        number += len(lines)
        if len(lines[-1]) >= file.limits.record:
            raise too_large(file, places[-1])
        try:
            items = list(map(orjson.loads, lines))
        except orjson.JSONDecodeError:
            places = [place for place, line in zip(places, lines, strict=True) if line.strip()]
            items = [parse(line) for line in lines if line.strip()]
        yield Records(items, places)


def _read_document(file: File, blocks: Iterable[str], is_column: IsColumn) -> Iterator[Records]:
    parts, size = [], 0
    for block in blocks:
        parts.append(block)
        if (size := size + len(block)) > file.limits.document:
            limit = file.limits.document / MB
            raise DataError(f"{file.name} is JSON of over {limit:,.0f} MB. Save it as JSON Lines.")
    text = "".join(parts)
    del parts
    values = _values(file, text)
    opening = list(itertools.islice(values, 2))
    if len(opening) == 1 and text[_skip_space(text, 0)] == "{":
        document = opening[0][0]
        for layout in LAYOUTS:
            if (rows := layout.rows_in(document)) is not None:
                if not isinstance(rows, list):
                    raise DataError(f"{file.name} is damaged: its records are not a list.")
                yield from in_batches(_sized(file, rows, len(text)), file, layout(file, document))
                return
        if (inner := unwrap(document, is_column)) is not None:
            yield from in_batches(_sized(file, inner, len(text)), file)
            return
    yield from in_batches(itertools.chain(opening, values), file)


def _skip_space(text: str, at: int) -> int:
    return match.end() if (match := _SPACE.match(text, at)) else at


def _values(file: File, text: str) -> Iterator[tuple[Any, Place, int]]:
    """An array's items, or values one after another, each with the line that it starts on."""
    at = _skip_space(text, 0)
    is_array = text.startswith("[", at)
    at = _skip_space(text, at + is_array)
    line, counted = 1, 0
    try:
        for number in itertools.count(1):
            if is_array and text.startswith("]", at):
                if _skip_space(text, at + 1) < len(text):
                    raise json.JSONDecodeError("Text after the array", text, at + 1)
                return
            if not is_array and at == len(text):
                return
            line, counted = line + text.count("\n", counted, at), at
            value, end = _DECODER.raw_decode(text, at)
            yield value, f"line {line}, record {number}", end - at
            at = _skip_space(text, end)
            if is_array and not text.startswith((",", "]"), at):
                raise json.JSONDecodeError("Expecting ',' or ']'", text, at)
            at = _skip_space(text, at + text.startswith(",", at))
    except RecursionError:
        raise DataError(f"{file.name}, line {line}: {_TOO_DEEP}.") from None
    except ValueError as error:
        line, cause = getattr(error, "lineno", line), getattr(error, "msg", error)
        raise DataError(f"{file.name}, line {line}: this is not valid JSON ({cause}).") from None


def _sized(file: File, items: list[Any], total: int) -> Iterator[tuple[Any, Place, int]]:
    """Number a document's records. They need measuring only if it is larger than one may be."""
    for number, item in enumerate(items, 1):
        yield item, f"record {number}", len(str(item)) if total > file.limits.record else 0


def read_eval(file: File, _: IsColumn) -> Iterator[Records]:
    # Inspect appends to its archive, so the last member of a name is the one that counts.
    members = file.archive.NameToInfo

    def load(name: str) -> tuple[Any, Place, int]:
        if (size := members[name].file_size) > file.limits.record:
            raise too_large(file, name)
        return parse(file.archive.read(members[name])), name, size

    header = load(next(filter(members.__contains__, EVAL_HEADERS)))[0]
    names = [name for name in members if name.startswith("samples/") and name.endswith(".json")]
    yield from in_batches(map(load, names), file, Inspect(file, header))
