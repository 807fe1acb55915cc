"""Records from JSON Lines, JSON documents and Inspect's logs."""

import itertools
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

import orjson

from tram_eval.errors import DataError
from tram_eval.reading import column_names as names
from tram_eval.reading.fields import Record
from tram_eval.reading.files import File
from tram_eval.reading.formats.nesting import example_row, rows_inside, with_id
from tram_eval.reading.formats.records import Broken, IsColumn, Records, in_batches, too_large
from tram_eval.reading.logs import LAYOUTS, recognise
from tram_eval.reading.logs.inspect_ai import Inspect
from tram_eval.reading.logs.layout import Layout
from tram_eval.reading.own_files import kind_of
from tram_eval.reading.places import Place
from tram_eval.settings import MB

SUFFIXES = (".jsonl", ".ndjson", ".json")
EVAL_HEADERS = ("header.json", "_journal/start.json")
_TOO_DEEP = "the record is nested past the limit of about 1,000 levels"
_SPACE = re.compile(r"\s*")
_OPENING = 40  # The items that show whether they are rows, or wrap them.
_Sized = tuple[Any, Place, int]
_DECODER = json.JSONDecoder(strict=False)


def _is_table(value: Any) -> bool:
    return isinstance(value, list) and any(isinstance(item, dict) for item in value)


def _from_split(document: Record) -> list[Any]:
    header = list(map(str, document["columns"]))
    records: list[Any] = [
        dict(zip(header, row, strict=True))
        if isinstance(row, list) and len(row) == len(header)
        else Broken(f"the row does not have a cell for each of the {len(header)} columns")
        for row in document["data"]
    ]
    index = document.get("index") or []
    is_named = isinstance(index, list) and all(isinstance(key, str) for key in index)
    if is_named and len(set(index)) == len(records) > 0 and set(map(type, records)) == {dict}:
        return list(map(with_id, index, records))
    return records


def _is_one_question(document: Record, lists: Mapping[str, list[Any]]) -> bool:
    """A single id or reference beside lists makes them one question's samples and options."""
    singles = [name for name in document if name not in lists and names.is_usual(name)]
    has_a_key = any(names.key_rank(name) >= names.THE_ANSWER for name in singles)
    has_an_id = any(names.plain_spelling(name) in ("id", "question_id") for name in singles)
    return (has_a_key or has_an_id) and "references" not in lists


def _side_by_side(document: Record, is_column: IsColumn) -> list[Any] | None:
    """Lists that are columns."""
    lists = {name: value for name, value in document.items() if isinstance(value, list)}
    if len(lists) < 2 or _is_one_question(document, lists):
        return None
    named = [name for name in lists if is_column(name) and not _is_table(lists[name])]
    if len(named) < 2 and any(map(_is_table, lists.values())):
        return None
    sizes = {name: len(lists[name]) for name in (named if named[1:] else lists)}
    if len(set(sizes.values())) > 1:
        told = " and ".join(f"{size:,} in {name!r}" for name, size in sizes.items())
        return [Broken(f"the lists differ in length: {told}")] if named[1:] else None
    columns = {name: each for name, each in lists.items() if len(each) in sizes.values()}
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def _from_columns(document: Record, is_column: IsColumn) -> list[Any] | None:
    """Each of its values is a column by the rows' labels, as pandas writes them."""
    columns = list(document.values())
    if not all(isinstance(each, dict) and each for each in columns):
        return None
    index = dict.fromkeys(key for column in columns for key in column)
    is_numbered = all(map(str.isdecimal, index))
    is_named = sum(map(is_column, document)) > 1 and columns[0].keys() == index.keys()
    holds_records = all(isinstance(cell, dict) for each in columns for cell in each.values())
    if holds_records or not (is_numbered or is_named):
        return None
    records = {key: {name: each.get(key) for name, each in document.items()} for key in index}
    return list(records.values() if is_numbered else itertools.starmap(with_id, records.items()))


def _from_pairs(document: Record, is_column: IsColumn) -> list[Any] | None:
    """An object from each question's id to its answer."""
    are_cells = not any(isinstance(each, dict) or _is_table(each) for each in document.values())
    if not are_cells or len(document) < 2 or any(map(is_column, document)):
        return None
    are_ids = all(re.search(r"\d", key) for key in document)
    are_short = all(len(str(each)) <= 3 for each in document.values())
    if not (are_ids or are_short):
        return None
    return [{"id": key, "value": each} for key, each in document.items()]


def unwrap(document: Record, is_column: IsColumn) -> list[Any] | None:
    """The records of a document that holds none as an object: pandas' layouts, lists or pairs."""
    columns, data = document.get("columns"), document.get("data")
    if isinstance(columns, list) and isinstance(data, list) and not _is_table(data):
        return _from_split(document)
    for form in (_from_pairs, _from_columns, _side_by_side) if document else ():
        if (records := form(document, is_column)) is not None:
            return records
    return None


def _example_row(items: list[Any], file: File) -> Record | None:
    """A tool's records and our own are rows, whatever they hold."""
    if any(isinstance(each, dict) and kind_of(each) for each in items[:1]):
        return None
    is_a_tools = (
        any(isinstance(it, dict) for it in items) and type(recognise(items, file)) is not Layout
    )
    return None if is_a_tools else example_row(items)


def _unnested(values: Iterable[_Sized], file: File) -> Iterator[_Sized]:
    rest = iter(values)
    opening = list(itertools.islice(rest, _OPENING))
    example = _example_row([item for item, _, _ in opening], file)
    has_peers = len(opening) > 1
    for item, place, size in itertools.chain(opening, rest):
        if example is None:
            yield item, place, size
            continue
        outer = f"line {place}" if isinstance(place, int) else place
        for row, inner, row_size in _sized(file, rows_inside(item, example, has_peers), size):
            yield row, f"{outer}, inner {inner}" if has_peers else inner, row_size


def _unnested_lines(batches: Iterator[Records], file: File) -> Iterator[Records]:
    """Lines are nearly always the rows, and then their batches are handed on as they are."""
    opening = list(itertools.islice(batches, 1))
    whole = itertools.chain(opening, batches)
    if not opening or _example_row(opening[0].items[:_OPENING], file) is None:
        return whole
    lines = (pair for batch in whole for pair in zip(batch.items, batch.places, strict=True))
    return in_batches(_unnested(((item, place, 0) for item, place in lines), file), file)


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
    if is_document:
        return _read_document(file, blocks, is_column)
    return _unnested_lines(_read_lines(file, blocks), file)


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
    yield from in_batches(_unnested(itertools.chain(opening, values), file), file)


def _skip_space(text: str, at: int) -> int:
    return match.end() if (match := _SPACE.match(text, at)) else at


def _values(file: File, text: str) -> Iterator[_Sized]:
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


def _sized(file: File, items: list[Any], total: int) -> Iterator[_Sized]:
    """Number a document's records. They need measuring only if it is larger than one may be."""
    for number, item in enumerate(items, 1):
        yield item, f"record {number}", len(str(item)) if total > file.limits.record else 0


def read_eval(file: File, _: IsColumn) -> Iterator[Records]:
    # Inspect appends to its archive, so the last member of a name is the one that counts.
    members = file.archive.NameToInfo

    def load(name: str) -> _Sized:
        if (size := members[name].file_size) > file.limits.record:
            raise too_large(file, name)
        return parse(file.archive.read(members[name])), name, size

    header = load(next(filter(members.__contains__, EVAL_HEADERS)))[0]
    samples = [name for name in members if name.startswith("samples/") and name.endswith(".json")]
    yield from in_batches(map(load, samples), file, Inspect(file, header))
