"""Which files of a folder or an archive are parts of a run, and which only lie beside them."""

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import PurePath

from tram_eval.errors import DataError
from tram_eval.reading import column_names
from tram_eval.reading.fields import Record
from tram_eval.reading.files import File, suffix_of
from tram_eval.reading.formats import SUFFIXES, read_records
from tram_eval.reading.logs import recognise
from tram_eval.reading.logs.helm import Helm
from tram_eval.reading.logs.layout import Layout
from tram_eval.reading.logs.vlmevalkit import VlmEvalKit
from tram_eval.reading.own_files import PROMPTS, is_our_column, kind_of
from tram_eval.settings import MB

_LARGEST_SUMMARY = 20 * MB  # A look into a JSON document parses all of it.
_ENDING = re.compile(rf"(?i)(?:{'|'.join(map(re.escape, SUFFIXES))})\b.*|\.\w*$")
_NUMBERED_PART = re.compile(r"\d+[-_]of[-_](\d+)")
_PART = re.compile(r"(?i)(?<![a-z])(?:part|shard|chunk|rank|worker|gpu|batch|split)[\W_]?(\d{1,6})")
_ANSWER_OR_PROSE = re.compile(r"\W*[A-J]\W*\Z|\S+ \S+ \S+ \S")
FirstRecords = Callable[[PurePath], list[Record]]  # It gives none for a file that must be a run.


def is_hidden(name: PurePath) -> bool:
    return any(part.startswith((".", "~$", "__MACOSX")) for part in name.parts)


def stem_of(name: PurePath) -> str:
    return str(name.with_name(_ENDING.sub("", name.name) or name.name))


def _series(name: PurePath) -> str:
    return re.sub(r"\d+", "0", stem_of(name))


def first_records(files: Iterator[File], name: PurePath, size: int) -> list[Record]:
    suffix = suffix_of(name.name)
    if suffix in (".zip", ".eval") or (suffix == ".json" and size > _LARGEST_SUMMARY):
        return []
    try:
        for file in files:
            for batch in read_records(file, is_our_column):
                is_table = set(map(type, batch.items)) == {dict} and not batch.layout
                layout = type(recognise(batch.items, file))
                return batch.items if is_table and layout in (Layout, VlmEvalKit) else []
    except DataError:  # Reading the run will name the fault.
        pass
    return []


def _may_be_a_run(records: list[Record]) -> bool:
    """Settings are one record, and a summary's cells are numbers and names."""
    usual = list(filter(column_names.is_usual, records[0]))
    has_role = {
        "response": any(map(column_names.says_response, usual)),
        "reference": any(column_names.key_rank(it) >= column_names.THE_ANSWER for it in usual),
        "id": any(column_names.plain_spelling(it) in ("id", "question_id") for it in usual),
    }
    found = {role for role, is_there in has_role.items() if is_there}
    if len(records) == 1:
        return len(found) > 1
    texts = (cell for record in records for cell in record.values() if isinstance(cell, str))
    return bool(found - {"id"}) or any(map(_ANSWER_OR_PROSE.match, texts))


def without_copies(names: Sequence[PurePath], look: FirstRecords) -> list[PurePath]:
    """VLMEvalKit writes NAME's rows again as NAME_JUDGE_result, with its verdicts."""
    stems = {stem_of(PurePath(name.name)) for name in names}

    def is_copy(name: PurePath) -> bool:
        words = stem_of(PurePath(name.name)).split("_")
        if stems.isdisjoint("_".join(words[:end]) for end in range(1, len(words))):
            return False
        first = next(iter(look(name)), {})
        return VlmEvalKit.fits(first) and ("hit" in first or words[-1] == "result")

    return [name for name in names if not is_copy(name)]


def _absent_parts(names: Sequence[PurePath], read: Sequence[PurePath]) -> Iterator[str]:
    stems, series = set(map(stem_of, read)), set(map(_series, read))
    for name in names:
        is_like_a_part = _series(name) in series or suffix_of(name.stem) in SUFFIXES
        if is_like_a_part and stem_of(name) not in stems:
            yield f"{name} looks like a part of the run, but its kind of file cannot be read."
    yield from absent_numbers(read, is_a_folder=True)


def absent_numbers(names: Sequence[PurePath], is_a_folder: bool = False) -> Iterator[str]:
    """Why parts seem to be lacking, by the numbers in the names of those that are there."""
    by_series: dict[str, list[PurePath]] = {}
    for name in names:
        by_series.setdefault(_series(name), []).append(name)
    for series in by_series.values():
        name, count = series[-1], len(series)
        is_a_series = is_a_folder or count > 1 or _PART.search(name.name)
        if whole := _NUMBERED_PART.search(name.name):
            if is_a_series and count < int(whole[1]):
                yield f"{name} is one of {int(whole[1])} parts, and the run has only {count}."
            continue
        parts = (_PART.findall(str(each)) for each in series)
        numbers = {int(found[-1]) for found in parts if found}
        if len(numbers) > 1 and (lacking := _first_lacking(numbers)) is not None:
            yield f"{name} is one of several numbered parts, and number {lacking} is not there."


def _first_lacking(numbers: set[int]) -> int | None:
    """Numbers far apart are rows' offsets, and count no parts."""
    if max(numbers) > 2 * len(numbers) + 1:
        return None
    return next((it for it in range(min(1, *numbers), max(numbers)) if it not in numbers), None)


def _parts_among(names: Sequence[PurePath], look: FirstRecords) -> list[PurePath]:
    """Leave out settings, summaries and our own outputs, unless nothing else is there."""
    columns: dict[PurePath, frozenset[str]] = {}
    runs, prompts = set(), []
    for name in names:
        records = look(name) if names[1:] else []
        own = frozenset(records[0] if records else ())
        if kind_of(own) == PROMPTS:
            prompts.append(name)
        elif not kind_of(own):
            columns[name] = own
            if not records or _may_be_a_run(records):
                runs.add(name)
    # A file that has a part's columns, or a name of its series, is a part whatever it holds.
    headers, series = set(map(columns.get, runs)), set(map(_series, runs))
    parts = [it for it in columns if columns[it] in headers or _series(it) in series]
    return parts or [*columns] or prompts


def run_files(
    names: Sequence[PurePath], where: str, look: FirstRecords, on_gap: Callable[[str], object]
) -> list[PurePath]:
    visible = sorted(name for name in names if not is_hidden(name))
    helm_folders = {name.parent for name in visible if name.name == Helm.file_name}
    visible = [it for it in visible if it.name == Helm.file_name or it.parent not in helm_folders]
    readable = [name for name in visible if suffix_of(name.name) in SUFFIXES]
    if not (chosen := _parts_among(readable, look)):
        endings = ", ".join(sorted(SUFFIXES))
        raise DataError(f"{where} holds no file of responses that ends in {endings}.")
    for cause in _absent_parts(sorted(set(visible) - set(readable)), chosen):
        on_gap(f"In {where}, {cause}")
    return chosen
