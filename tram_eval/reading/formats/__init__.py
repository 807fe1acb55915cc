"""The table of formats. To add one, add its line."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from tram_eval.errors import DataError
from tram_eval.reading.files import File, reading
from tram_eval.reading.formats import json_files, tables, workbooks
from tram_eval.reading.formats.records import IsColumn, Records


class Format(NamedTuple):
    name: str
    suffixes: tuple[str, ...]  # They pick the files of a folder or a zip.
    read: Callable[[File, IsColumn], Iterator[Records]]
    # A format is known by its content: by a member, where it is a zip, or else by `looks_like`.
    members: tuple[str, ...] = ()
    looks_like: Callable[[File], bool] = lambda _: False


# The first that fits is taken, so text comes last.
FORMATS = (
    Format("xlsx", (".xlsx",), workbooks.read_xlsx, members=(workbooks.MEMBER,)),
    Format("an Inspect log", (".eval",), json_files.read_eval, members=json_files.EVAL_HEADERS),
    Format("Parquet", (".parquet",), tables.read_parquet, looks_like=tables.is_parquet),
    Format(
        "JSON Lines, JSON", json_files.SUFFIXES, json_files.read_json, looks_like=json_files.is_json
    ),
    Format("CSV, TSV", (".csv", ".tsv"), tables.read_csv, looks_like=tables.is_text),
)
SUFFIXES = (".zip", *(suffix for each in FORMATS for suffix in each.suffixes))
NAMES = ", ".join(each.name for each in reversed(FORMATS[1:])) + f" or {FORMATS[0].name}"


def is_zipped_format(file: File) -> bool:
    return any(file.has_member(*each.members) for each in FORMATS)


def read_records(file: File, is_column: IsColumn) -> Iterator[Records]:
    with reading(file.name):
        if file.starts_with(b"\xd0\xcf\x11\xe0"):
            raise DataError(
                f"{file.name} is an old .xls workbook, or has a password. Save it as .xlsx."
            )
        for each in FORMATS:
            if file.has_member(*each.members) if file.archive else each.looks_like(file):
                yield from each.read(file, is_column)
                return
    raise DataError(f"{file.name} is not {NAMES}, nor a gzip or zip of one.")
