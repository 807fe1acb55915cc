"""Tables that are in memory, as files, so that they are read and checked like any other."""

import json
from collections.abc import Iterable, Mapping
from itertools import chain, islice
from pathlib import Path
from typing import Any

from tram_eval.core.inputs import is_missing
from tram_eval.errors import DataError


def is_table(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return bool(value) and isinstance(value[0], Mapping)
    return hasattr(value, "columns") or isinstance(getattr(value, "column_names", None), list)


def _records(table: Any) -> Iterable[Any]:
    if hasattr(table, "reset_index"):  # pandas, whose index is a column if it has a name.
        is_column = any(table.index.names) and not set(table.index.names) & set(table.columns)
        table = table.reset_index(drop=not is_column)
        if not table.columns.is_unique:
            raise DataError("The table has two columns of one name. Rename one.")
        return list(table.to_dict("records"))
    for method in ("to_pylist", "to_dicts"):
        if hasattr(table, method):
            return list(getattr(table, method)())
    records: Iterable[Any] = table
    return records


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    return None if is_missing(value) else str(value)


def as_file(table: Any, path: Path) -> Path:
    """As JSON Lines. A lone record goes in a list, or it could pass for a document of records."""
    records = iter(_records(table))
    first = list(islice(records, 2))
    with path.open("w", encoding="ascii") as file:
        for record in chain(first, records) if first[1:] else [first]:
            file.write(json.dumps(record, default=_plain) + "\n")
    return path
