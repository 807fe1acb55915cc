"""What every tool's layout has in common."""

from collections.abc import Mapping
from pathlib import PurePath
from typing import Any, ClassVar

from tram_eval.reading.io.files import File

Record = dict[str, Any]
# Keys of a flat record that no user's column can collide with.
FAILED = "\0failed"  # Whether the request failed.
REQUEST = "\0request"  # Its id, where a retry may replace a failure.
PART = "\0part"  # Its model and that model's number, where a file may hold several runs.


class LeftOut(Exception):
    """A sound record that is no multiple-choice question of the run. Its text names the kind."""


class Layout:
    """A plain table, and the base of the tools' layouts. An object reads one file."""

    kind = "table"
    columns: ClassVar[Mapping[str, str]] = {}  # By role, where the flat records have them.
    fallback_id: str | None = None
    summaries: tuple[str, ...] = ()  # Patterns of the files that the tool puts beside its logs.
    sole_file: str | None = None  # A name beside which all other files are such summaries.

    def __init__(self, file: File, document: Record | None = None) -> None:
        self.file, self.path, self.document = file, PurePath(file.name), document or {}

    @staticmethod
    def fits(record: Record) -> bool:
        return False

    @staticmethod
    def rows_in(document: Record) -> Any:
        """The records, if this JSON document is the tool's."""
        return None

    def flatten(self, record: Record) -> Record | None:
        """None for a record that repeats another."""
        return record

    def numbered(self, name: str, key: Any, task: str) -> Record:
        """Each file of a run may number its questions anew, so there the id gets its task."""
        return {name: f"{task}/{key}", "task": task} if self.file.has_siblings else {name: key}


def unnested(value: Any) -> Any:
    while isinstance(value, list) and len(value) == 1:
        value = value[0]
    return value
