"""What was read from where, how its prompts were made, and what was passed over."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from tram_eval.core.problems import Hint, Message, message_of
from tram_eval.errors import Conflict, DataError
from tram_eval.phrases import listed
from tram_eval.reading.places import Place, where
from tram_eval.settings import Host, Reading

_INVALID = "invalid record(s)"
_CONFLICTING = "record(s) with conflicting references"
SKIP_MISSING = Hint("To score only what is there, use {}.", "missing", "skip")
COUNT_MISSING = Hint("To count what is missing as unanswered, use {}.", "missing", "wrong")


class PromptSetting(NamedTuple):
    shots: int
    cot: bool
    per_category: int | None
    seed: int
    paper: bool
    template: str  # A digest of the wording.

    @classmethod
    def of(cls, cell: Any) -> "PromptSetting | None":
        """None for anything else that a column of this name may hold."""
        if not isinstance(cell, Mapping) or not cell.keys() >= {"shots", "cot", "template"}:
            return None
        values: list[Any] = list(map(cell.get, cls._fields))  # Some writers leave out a null.
        are_plain = all(isinstance(each, int | float | str | None) for each in values)
        return cls(*values) if are_plain else None

    def __str__(self) -> str:
        categories = "of the paper's categories" if self.paper else "category"
        sample = f"{self.per_category} from each {categories} (seed {self.seed})"
        reasoning = "chain of thought" if self.cot else "no chain of thought"
        questions = sample if self.per_category else "all questions"
        return f"{self.shots} shots, {reasoning}, {questions}, template {self.template}"


@dataclass(frozen=True, kw_only=True)
class ReadSummary:
    """What a report says of how its run was read."""

    reading: Reading
    understood: str
    formats: tuple[str, ...]
    columns: Mapping[str, str]  # By role.
    marks: str  # The columns of a script's marks.
    filters: str
    prompt_settings: tuple[PromptSetting, ...]
    records: int
    skipped: int
    conflicts: int  # Skipped too, but counted apart.
    invalid: int  # Those of both kinds that were skipped for a fault.
    repeated: int
    no_response: int
    gaps: tuple[str, ...]
    warnings: tuple[Message, ...]

    def warned(self, warnings: Iterable[Message]) -> "ReadSummary":
        return replace(self, warnings=(*self.warnings, *warnings))


@dataclass
class ReadLog:
    """The notes that the steps of reading take. All later work gets its `summary`."""

    reading: Reading
    host: Host
    has_peers: bool = False  # Whether it is one run of a comparison.
    columns: dict[str, list[str]] = field(default_factory=dict)
    roles: set[str] = field(default_factory=set)  # Those that some file has a column for.
    # These four are ordered sets.
    clauses: dict[str, None] = field(default_factory=dict)  # Each can follow "We read".
    remarks: dict[str, None] = field(default_factory=dict)
    encodings: dict[str, None] = field(default_factory=dict)  # Other than Unicode.
    marks: dict[str, None] = field(default_factory=dict)  # The columns of a script's marks.
    repeated: int = 0  # Rows that were left out as retries or copies.
    is_join_unchecked: bool = False  # It went by row, and nothing bore it out.
    no_rows: int = 0  # Records of settings or totals.
    formats: list[str] = field(default_factory=list)
    prompt_settings: dict[PromptSetting, None] = field(default_factory=dict)  # An ordered set.
    records: int = 0  # Those that gave rows.
    passed_over: Counter[str] = field(default_factory=Counter)  # By kind.
    first_faults: dict[str, Message] = field(default_factory=dict)
    no_response: int = 0
    gaps: list[str] = field(default_factory=list)  # Why the run may lack further questions.
    filters: dict[str, None] = field(default_factory=dict)  # The harness's, in its checked column.
    warnings: list[Message] = field(default_factory=list)

    def warn(self, message: str) -> None:
        if message not in self.warnings:
            self.warnings.append(Message(message))

    @property
    def left_out(self) -> int:
        """Sound records that are no questions of the run."""
        return sum(n for kind, n in self.passed_over.items() if kind not in self.first_faults)

    def note_gap(self, cause: str) -> None:
        """Stop where questions may be lost, unless the user has said what to do without them."""
        if self.reading.missing == "skip":
            self.gaps.append(cause)
        elif self.reading.missing == "wrong" and self.has_peers:
            return  # The other runs show which questions are lost.
        elif not self.reading.references:
            count = Hint("Or give all questions with {}, to count the missing ones.", "references")
            raise DataError(cause, SKIP_MISSING, count)
        elif not self.reading.missing:
            raise DataError(cause, COUNT_MISSING, SKIP_MISSING)

    def note_column(self, role: str, name: str) -> None:
        if name not in (names := self.columns.setdefault(role, [])):
            names.append(name)

    def note_prompt_settings(self, cells: Iterable[tuple[Any, ...] | None]) -> None:
        for cell in filter(None, dict.fromkeys(cells)):
            self.prompt_settings[PromptSetting._make(cell)] = None

    def reject(self, file: str, place: Place, error: ValueError, is_chance: bool = False) -> None:
        """Stop at a bad record, or count it. Skipping is advised only for random damage."""
        message = placed(message_of(error), file, place)
        if not self.reading.skip_invalid:
            skip = Hint("To pass over such records, use {}.", "skip_invalid", True)
            raise DataError(message, skip) if is_chance else DataError(message)
        kind = _CONFLICTING if isinstance(error, Conflict) else _INVALID
        self.passed_over[kind] += 1
        self.first_faults.setdefault(kind, message)

    def nothing_read(self, *causes: str) -> DataError:
        if first := next(iter(self.first_faults.values()), None):
            return DataError(first.after("Every record is invalid. The first: "))
        kinds = " and ".join(self.passed_over)
        return DataError(f"The run holds only {kinds}." if kinds else " ".join(causes))

    def _understood(self) -> str:
        """How the files were read, in plain words."""
        clauses = sorted(self.clauses, key=lambda clause: "the responses" not in clause)
        sentences = [f"We read {listed(clauses)}.", *self.remarks]
        if self.encodings:
            sentences.append(f"The text was read as {' and '.join(self.encodings)}.")
        if self.no_rows:
            sentences.append(f"{self.no_rows:,} record(s) of settings or totals are no rows.")
        return " ".join(sentences)

    def close(self) -> None:
        for kind, count in self.passed_over.items():
            opening = f"{count:,} {kind} were skipped."
            first = self.first_faults.get(kind)
            self.warn(first.after(f"{opening} The first: ") if first else opening)

    def summary(self) -> ReadSummary:
        passed_over = self.passed_over.total()
        return ReadSummary(
            reading=self.reading,
            understood=self._understood(),
            formats=tuple(self.formats),
            columns={role: " and ".join(names) for role, names in self.columns.items()},
            marks=" and ".join(self.marks),
            filters=" and ".join(self.filters),
            prompt_settings=tuple(self.prompt_settings),
            records=self.records,
            skipped=passed_over - self.passed_over[_CONFLICTING],
            conflicts=self.passed_over[_CONFLICTING],
            invalid=passed_over - self.left_out,
            repeated=self.repeated,
            no_response=self.no_response,
            gaps=tuple(self.gaps),
            warnings=tuple(self.warnings),
        )


def placed(problem: Message, file: str, place: Place) -> Message:
    cause = problem.cause[0].lower() + problem.cause[1:].rstrip(".")
    return Message(f"{where(file, place)}: {cause}.", *problem.hints)
