"""What was read from where, and what was passed over."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from tram_eval.core.problems import Cure, Message, message_of
from tram_eval.errors import Conflict, DataError
from tram_eval.reading.formats.records import Place, where
from tram_eval.reading.prompt_setting import PromptSetting

_INVALID, CONFLICTING = "invalid record(s)", "record(s) with conflicting references"


@dataclass
class Account:
    skips_invalid: bool
    columns: dict[str, list[str]] = field(default_factory=dict)
    formats: list[str] = field(default_factory=list)
    prompt_settings: dict[PromptSetting, None] = field(default_factory=dict)  # An ordered set.
    records: int = 0  # Those that gave rows.
    passed_over: Counter[str] = field(default_factory=Counter)  # By kind.
    first_faults: dict[str, Message] = field(default_factory=dict)
    no_response: int = 0
    draw: int | None = None  # The key of the drawn review that is filled in for this run.
    warnings: list[Message] = field(default_factory=list)

    def warn(self, message: str) -> None:
        if message not in self.warnings:
            self.warnings.append(Message(message))

    def note_column(self, role: str, name: str) -> None:
        if name not in (names := self.columns.setdefault(role, [])):
            names.append(name)

    def note_prompt_settings(self, cells: Iterable[tuple[Any, ...] | None]) -> None:
        for cell in filter(None, dict.fromkeys(cells)):
            self.prompt_settings[PromptSetting._make(cell)] = None

    def reject(self, file: str, place: Place, error: ValueError, is_chance: bool = False) -> None:
        """Stop at a bad record, or count it. Skipping is advised only for a chance fault."""
        message = placed(message_of(error), file, place)
        if not self.skips_invalid:
            skip = Cure("To pass over such records, use {}.", "skip_invalid", True)
            raise DataError(message, *[skip] * is_chance)
        kind = CONFLICTING if isinstance(error, Conflict) else _INVALID
        self.passed_over[kind] += 1
        self.first_faults.setdefault(kind, message)

    def nothing_read(self) -> DataError:
        causes = " ".join(self.warnings[-3:])
        if first := next(iter(self.first_faults.values()), None):
            return DataError(first.after(f"{causes} Every record is invalid. The first: "))
        kinds = " and ".join(self.passed_over)
        return DataError(f"The run holds only {kinds}." if kinds else causes)

    def close(self) -> None:
        for kind, count in self.passed_over.items():
            opening, first = f"{count:,} {kind} were skipped.", self.first_faults.get(kind)
            self.warn(first.after(f"{opening} The first: ") if first else opening)


def placed(problem: Message, file: str, place: Place) -> Message:
    cause = problem.cause[0].lower() + problem.cause[1:].rstrip(".")
    return Message(f"{where(file, place)}: {cause}.", *problem.cures)
