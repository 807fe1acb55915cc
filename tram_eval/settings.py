"""How to read a run, what to write, and what the host supplies.

A field of `Flags` is a flag and a keyword of that name. After a change, run tools/signatures.py.
"""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from numbers import Integral, Real
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from tram_eval.core.answer import Labels
from tram_eval.core.extractors import EXTRACTORS, check_settings
from tram_eval.core.inputs import as_labels
from tram_eval.core.problems import Hint
from tram_eval.core.references import REFERENCE_KINDS, check_kind
from tram_eval.errors import UsageError

MB = 10**6
_KINDS = ", ".join(REFERENCE_KINDS)


@dataclass(frozen=True)
class Dataset:
    """Where a benchmark keeps its options and answer, and the number of its first option."""

    options: tuple[str, ...]
    reference: str
    first_index: int | None = None
    labels: str | None = None  # Their column.
    fixed_labels: Labels = None


DATASETS = {
    "mmlu": Dataset(("choices",), "answer", first_index=0),
    "arc-challenge": Dataset(("choices.text",), "answerKey", first_index=1, labels="choices.label"),
    "gpqa": Dataset(("choices",), "correct_letter"),
    "hellaswag": Dataset(("endings",), "label", first_index=0),
    "winogrande": Dataset(("option1", "option2"), "answer", first_index=1, fixed_labels=("1", "2")),
    "mmlu-pro": Dataset(("options",), "answer"),
}


@dataclass(frozen=True)
class Limits:
    """Far above real use. They keep a damaged or hostile file from filling the memory."""

    record: int = 64 * MB
    document: int = 2000 * MB  # A JSON document is parsed whole.
    # An archive may unpack to `unpacked`, or to `unpacked_ratio` times its size if that is more.
    unpacked: int = 1000 * MB
    unpacked_ratio: int = 100
    unpacked_at_most: int | None = None
    archive_depth: int = 3
    rows: int | None = None


class Help(NamedTuple):
    text: str
    value: str | None = None  # What the help calls the flag's value. A switch has none.
    in_python: str | None = None  # The keyword's type, where Python takes more than the flag.


def _column(of: str, in_python: str | None = None) -> Help:
    return Help(f"The column of {of}.", "COLUMN", in_python)


def _output(text: str) -> Help:
    return Help(text, "FILE", "File | None")


_REFERENCES = Help("The right answers, joined by id.", "FILE", "File | Table | None")
_CORRECTIONS = Help("A filled review, or two copies of one.", "FILE", "File | Table | None")
_LABELS = Help("What the model saw: 1234, I,II,III.", "L", "str | Iterable[str | int] | None")
_BASELINE = Help("Exit with 3 if a run is worse than it.", "NAME", "File | None")
_RESPONSE_COLUMNS = "str | Sequence[str] | None"
_RUNS_COLUMNS = _column("responses, for each run", _RESPONSE_COLUMNS)


# The command line takes the first type of a union. `Reading` converts those that have `Any`.
@dataclass(frozen=True, kw_only=True)
class ReadFlags:
    extractor: Annotated[str, Help(f"One of: {', '.join(EXTRACTORS)}.", "NAME")] = "robust"
    references: Annotated[Path | None, _REFERENCES] = None
    dataset: Annotated[str | None, Help(f"The layout of: {', '.join(DATASETS)}.", "NAME")] = None
    group_by: Annotated[str | None, _column("groups")] = None
    response_column: Annotated[str | Any, _column("responses", _RESPONSE_COLUMNS)] = None
    reference_column: Annotated[str | None, _column("right answers")] = None
    options_column: Annotated[str | None, _column("options, their first, or all: W,X,Y")] = None
    id_column: Annotated[str | None, _column("ids")] = None
    sample_column: Annotated[str | None, _column("sample numbers, where ids repeat")] = None
    prompt_column: Annotated[str | None, _column("prompts")] = None
    reference_as: Annotated[str | None, Help(f"What references are: {_KINDS}.", "KIND")] = None
    labels: Annotated[str | Any, _LABELS] = None
    labels_column: Annotated[str | None, _column("each row's labels")] = None
    multiple: Annotated[bool, Help("Allow several options.")] = False
    multiple_column: Annotated[str | None, _column("whether a row allows several")] = None
    check_against: Annotated[str | None, _column("a harness's own letters")] = None
    encoding: Annotated[str | None, Help("Of text that is not Unicode: cp932.", "NAME")] = None
    corrections: Annotated[list[Path] | None, _CORRECTIONS] = None
    missing: Annotated[str | None, Help("Questions with no row: wrong or skip.", "HOW")] = None
    repeats: Annotated[str | None, Help("Repeated rows: last, samples or separate.", "HOW")] = None
    skip_invalid: Annotated[bool, Help("Pass over bad records, and count them.")] = False


@dataclass(frozen=True, kw_only=True)
class WriteFlags:
    categories: Annotated[bool, Help("Show the categories under each group.")] = False
    rows: Annotated[Path | None, _output("Write every row: .csv or .jsonl.")] = None
    review: Annotated[Path | None, _output("Write the rows to check: .csv, .xlsx or .jsonl.")] = (
        None
    )
    review_size: Annotated[int | None, Help("Draw so many rows for it, at random.", "N")] = None
    seed: Annotated[int, Help("The seed of that draw.", "S")] = 0
    plot: Annotated[Path | None, _output("Draw the scores: .svg, .pdf or .png.")] = None
    overwrite: Annotated[bool, Help("Replace an output's file, whatever it holds.")] = False


@dataclass(frozen=True, kw_only=True)
class Flags(WriteFlags, ReadFlags):
    pass


@dataclass(frozen=True, kw_only=True)
class SeveralRunsFlags(Flags):
    response_column: Annotated[list[str] | Any, _RUNS_COLUMNS] = None


@dataclass(frozen=True, kw_only=True)
class CompareFlags(SeveralRunsFlags):
    all_pairs: Annotated[bool, Help("Print every pair, not only neighbours.")] = False
    baseline: Annotated[str | None, _BASELINE] = None
    margin: Annotated[float | None, Help("How much worse a run may be.", "POINTS")] = None


@dataclass(frozen=True, kw_only=True)
class DiagnoseFlags(SeveralRunsFlags):
    questions: Annotated[Path | None, _output("Write every question: .xlsx, .csv or .jsonl.")] = (
        None
    )


def with_flags(function: Any, keywords: Iterable[inspect.Parameter]) -> None:
    """Put keywords in the place of a function's `**flags`, for `help` and Typer."""
    signature = inspect.signature(function)
    *own, _ = signature.parameters.values()
    function.__signature__ = signature.replace(parameters=[*own, *keywords])


def _check_encoding(name: str | None) -> None:
    try:
        "".encode(name or "utf-8")
    except (LookupError, TypeError):
        raise UsageError(f"Unknown encoding {name!r}. Use one such as cp1252 or gbk.") from None


@dataclass(frozen=True, kw_only=True)
class Reading(ReadFlags):
    """How to read a run: the flags, checked, and what only a front end's controls can say."""

    sheet: str | None = None
    response_columns: Sequence[str] = ()  # All that were named, where a file has one for each run.
    part: tuple[str, int] | None = None  # The one run to read, of a file that holds several.
    only: tuple[str, str] | None = None  # Or the column and the value that its rows have.
    option_columns: tuple[str, ...] = ()  # One for each option. A name may hold a comma.
    question_column: str | None = None
    without: frozenset[str] = frozenset()  # Roles that no column is to be guessed for.
    by_file: Mapping[Path, "Reading"] = field(default_factory=dict)  # Each file's own columns.

    def __post_init__(self) -> None:
        if isinstance(columns := self.response_column, list | tuple):
            object.__setattr__(self, "response_columns", tuple(columns) if columns[1:] else ())
            object.__setattr__(self, "response_column", columns[0] if len(columns) == 1 else None)
        try:
            object.__setattr__(self, "labels", as_labels(self.labels))
        except ValueError as error:
            raise UsageError(str(error)) from None
        has_labels = bool(self.labels or self.labels_column)
        check_settings(self.extractor, has_labels, bool(self.multiple or self.multiple_column))
        for name in ("labels", "multiple"):
            if getattr(self, name) and getattr(self, f"{name}_column"):
                raise UsageError(
                    f"The setting {name} is given for all rows and as a column. Give one."
                )
        check_kind(self.reference_as)
        _check_encoding(self.encoding)
        reviews = [each.resolve() for each in self.corrections or ()]
        if len(reviews) > 2 or len(set(reviews)) < len(reviews):
            raise UsageError("Give one file of corrections, or one from each of two reviewers.")
        if self.missing not in (None, "wrong", "skip"):
            raise UsageError(f"The setting missing is wrong or skip, not {self.missing!r}.")
        if self.repeats not in (None, "last", "samples", "separate"):
            raise UsageError(
                f"The setting repeats is last, samples or separate, not {self.repeats!r}."
            )
        if self.dataset is not None and self.dataset not in DATASETS:
            raise UsageError(f"Unknown dataset {self.dataset!r}. Use: {', '.join(DATASETS)}.")


@dataclass(frozen=True, kw_only=True)
class Writing(WriteFlags):
    """What to write and to show."""

    all_pairs: bool = False
    baseline: str | None = None
    margin: float | None = None
    questions: Path | None = None

    def __post_init__(self) -> None:
        self._check_margin()
        self._check_review_size()

    def _check_margin(self) -> None:
        margin = self.margin
        if margin is None:
            return
        if not isinstance(margin, Real) or isinstance(margin, bool) or not 0 <= margin < 100:
            raise UsageError(f"A margin is a number of points from 0 to under 100, not {margin!r}.")
        if self.baseline is None:
            raise UsageError("A margin needs a baseline.", Hint("Name it with {}.", "baseline"))

    def _check_review_size(self) -> None:
        size = self.review_size
        if size is None:
            return
        if not isinstance(size, Integral) or isinstance(size, bool) or int(size) < 1:
            raise UsageError(f"A review's size is a number of rows from 1 up, not {size!r}.")
        if not self.review:
            raise UsageError("A drawn review needs a file.", Hint("Name it with {}.", "review"))


@dataclass(frozen=True, kw_only=True)
class Host:
    """What the command line, Python or the page supplies, and no user sets."""

    limits: Limits = field(default_factory=Limits)
    hide_folders: bool = False  # A public page must not show the server's paths.
    keeps_records: bool = False
    keeps_outcomes: bool = False
    shows_scores: bool = True  # Without scores, nothing is wrong with runs of different questions.
    may_draw_later: bool = False  # The page draws a review after it has scored.
    on_progress: Callable[[int], object] | None = None  # Gets the size of each batch of rows.

    def shown(self, path: Path) -> str:
        return path.name if self.hide_folders else str(path)


@dataclass(frozen=True)
class Settings:
    """All three, for the parts that run a whole job."""

    reading: Reading = field(default_factory=Reading)
    writing: Writing = field(default_factory=Writing)
    host: Host = field(default_factory=Host)

    @classmethod
    def of(cls, flags: Mapping[str, Any], host: Host) -> "Settings":
        of_writing = {each.name for each in fields(Writing)}
        reading = Reading(**{name: flags[name] for name in flags.keys() - of_writing})
        writing = Writing(**{name: flags[name] for name in flags.keys() & of_writing})
        return cls(reading, writing, host)

    def read_with(self, **changes: Any) -> "Settings":
        """Change how all files are read, also those that have columns of their own."""
        by_file = {path: replace(own, **changes) for path, own in self.reading.by_file.items()}
        return replace(self, reading=replace(self.reading, by_file=by_file, **changes))
