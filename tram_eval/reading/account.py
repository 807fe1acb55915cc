"""What was read from where, and what was passed over."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from tram_eval.core.problems import Cure, Message
from tram_eval.errors import DataError
from tram_eval.reading.formats.records import Place, where
from tram_eval.reading.prompt_setting import Protocol


@dataclass
class Account:
    skips_invalid: bool
    columns: dict[str, list[str]] = field(default_factory=dict)
    formats: list[str] = field(default_factory=list)
    protocols: dict[Protocol, None] = field(default_factory=dict)  # An ordered set.
    skipped: int = 0
    first_skipped: Message | None = None
    no_response: int = 0
    warnings: list[Message] = field(default_factory=list)

    def warn(self, message: str) -> None:
        if message not in self.warnings:
            self.warnings.append(Message(message))

    def note_column(self, role: str, name: str) -> None:
        if name not in (names := self.columns.setdefault(role, [])):
            names.append(name)

    def note_protocols(self, cells: Iterable[tuple[Any, ...] | None]) -> None:
        for cell in filter(None, dict.fromkeys(cells)):
            self.protocols[Protocol._make(cell)] = None

    def reject(self, file: str, place: Place, problem: str, is_chance: bool = True) -> None:
        """Stop at an invalid record, or count it. Skipping is advised only for a chance fault."""
        problem = Message(problem)
        cause = f"{where(file, place)}: {problem.cause[0].lower()}{problem.cause[1:].rstrip('.')}."
        message = Message(cause, *problem.cures)
        if not self.skips_invalid:
            skip = Cure("To pass over such records, use {}.", "skip_invalid", True)
            raise DataError(message, *[skip] * is_chance)
        self.skipped += 1
        self.first_skipped = self.first_skipped or message

    def nothing_read(self) -> DataError:
        causes = " ".join(self.warnings[-3:])
        if self.first_skipped:
            opening = f"{causes} Every record is invalid. The first: "
            return DataError(self.first_skipped.after(opening))
        return DataError(causes)

    def close(self) -> None:
        if self.first_skipped:
            opening = f"{self.skipped:,} invalid record(s) were skipped. The first: "
            self.warn(self.first_skipped.after(opening))
