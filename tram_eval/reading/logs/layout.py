"""What the tools' layouts have in common, such as the replies of chat APIs."""

from collections.abc import Collection, Mapping
from pathlib import PurePath
from typing import Any, ClassVar

from tram_eval.errors import DataError
from tram_eval.reading.column_roles import ROLES
from tram_eval.reading.fields import Record
from tram_eval.reading.files import File
from tram_eval.reading.replies import Reply

# Keys of a flat record that no user's column can collide with.
FAILED = "\0failed"  # Whether the request failed.
PART = "\0part"  # Its model and that model's number, where a file may hold several runs.
QUESTION = "\0question"  # The id that it shares, where a tool numbers a question's repeats anew.
LOGGED = "\0logged"  # The text that its response was cut out of.
NO_RESPONSE = "no response"  # Stands for a finish reason, in a row that the run lacks.


class LeftOut(Exception):
    """A sound record that is no multiple-choice question of the run. Its text names the kind."""


class Layout:
    """A plain table, and the base of the tools' layouts. An object reads one file."""

    kind = "table"
    columns: ClassVar[Mapping[str, str]] = {}  # By role.
    optional: ClassVar[Collection[str]] = ()  # The roles whose column some files lack.
    fallback_id: str | None = None
    revises = False  # Whether records are to be `revised` once all have been flattened.
    filter: str | None = None  # The one that is checked against, of several.

    def __init_subclass__(cls) -> None:
        if unknown := {*cls.columns, *cls.optional} - ROLES.keys():
            raise TypeError(f"{cls.__name__} names the unknown role {min(unknown)!r}.")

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

    def revised(self, record: Record) -> Record:
        return record

    def check_columns(self, flat: Record) -> None:
        for role, name in self.columns.items():
            if name not in flat and role not in self.optional:
                raise DataError(f"{self.file.name} looks like {self.kind}, but has no {name!r}.")

    def no_text(self, advice: str) -> DataError:
        return DataError(
            f"{self.file.name} is a log-likelihood run: it holds scores for the options, and no "
            f"text to read. {advice}"
        )

    def numbered(self, name: str, key: Any, task: str) -> Record:
        """Each file of a run may number its questions anew, so there the id gets its task."""
        return {name: f"{task}/{key}", "task": task} if self.file.has_siblings else {name: key}


def unnested(value: Any) -> Any:
    while isinstance(value, list) and len(value) == 1:
        value = value[0]
    return value


def as_columns(name: str, replies: list[Reply]) -> Record:
    texts, reasons = [text for text, _ in replies], [reason for _, reason in replies]
    return {name: texts or None, "finish_reason": reasons}
