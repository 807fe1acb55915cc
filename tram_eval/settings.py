"""How to read and score a run."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tram_eval.core.answer import Labels
from tram_eval.core.extractors import check_settings
from tram_eval.core.inputs import as_labels
from tram_eval.errors import UsageError

MB = 10**6
REFERENCE_KINDS = ("letter", "label", "text", "index0", "index1")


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


def labels_setting(value: object) -> Labels:
    try:
        return as_labels(value)
    except ValueError as error:
        raise UsageError(str(error)) from None


@dataclass(frozen=True)
class Settings:
    extractor: str = "robust"
    references: Path | None = None
    dataset: str | None = None
    group_by: str | None = None
    response_column: str | None = None
    reference_column: str | None = None
    options_column: str | None = None
    id_column: str | None = None
    sample_column: str | None = None
    prompt_column: str | None = None
    reference_as: str | None = None
    labels: Labels = None
    labels_column: str | None = None
    multiple: bool = False
    multiple_column: str | None = None
    check_against: str | None = None
    corrections: Path | None = None
    skip_invalid: bool = False
    categories: bool = False
    all_pairs: bool = False
    # The rest have no flags.
    sheet: str | None = None
    question_column: str | None = None
    keeps_questions: bool = False
    without: frozenset[str] = frozenset()  # Roles that no column is to be guessed for.
    by_file: Mapping[Path, "Settings"] = field(default_factory=dict)  # Each file's own columns.
    edits: Sequence[dict[str, Any]] = ()  # Corrections that go before those in the file.
    limits: Limits = field(default_factory=Limits)
    hide_folders: bool = False  # A public page must not show the server's paths.
    on_progress: Callable[[int], object] | None = None  # Gets the size of each batch of rows.

    def shown(self, path: Path) -> str:
        return path.name if self.hide_folders else str(path)

    def __post_init__(self) -> None:
        has_labels, has_multiple = (
            self.labels or self.labels_column,
            self.multiple or self.multiple_column,
        )
        check_settings(self.extractor, bool(has_labels), bool(has_multiple))
        for name in ("labels", "multiple"):
            if getattr(self, name) and getattr(self, f"{name}_column"):
                raise UsageError(
                    f"The setting {name} is given for all rows and as a column. Give one."
                )
        if self.reference_as not in (None, *REFERENCE_KINDS):
            kinds = ", ".join(REFERENCE_KINDS)
            raise UsageError(f"Unknown kind of reference {self.reference_as!r}. Use: {kinds}.")
        if self.dataset is not None and self.dataset not in DATASETS:
            raise UsageError(f"Unknown dataset {self.dataset!r}. Use: {', '.join(DATASETS)}.")
