"""Tell a file's format, and read its records."""

from collections.abc import Iterator

from tram_eval.reading import json_files, tables
from tram_eval.reading.files import File, is_workbook, reading, text_blocks
from tram_eval.reading.records import Records


def read_records(file: File, is_column: tables.IsColumn) -> Iterator[Records]:
    """`is_column` knows a column's name when it sees one, which finds a header under a title."""
    with reading(file.name):
        if file.archive and is_workbook(file.archive):
            yield from tables.read_xlsx(file, is_column)
        elif file.archive:
            yield from json_files.read_eval(file)
        elif file.starts_with(b"PAR1"):
            yield from tables.read_parquet(file)
        else:
            blocks = text_blocks(file)
            first = next(blocks, "")
            is_json = file.suffix in (".json", ".jsonl", ".ndjson") or (
                file.suffix not in (".csv", ".tsv") and first.lstrip().startswith(("{", "["))
            )
            if is_json:
                yield from json_files.read_json(file, first, blocks)
            else:
                yield from tables.read_csv(file, first, blocks, is_column)
