"""What a survey gives: how to read the file, or each way in which it could be read."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from tram_eval.core.answer import Labels
from tram_eval.core.problems import Message
from tram_eval.reading.column_roles import ROLES
from tram_eval.reading.survey.openings import lists_options
from tram_eval.settings import Dataset

LINES, NUMBERS, REPLIES = "lines", "numbers", "replies of an API"  # Forms of a response.


class SecondKey(NamedTuple):
    """A column that must agree with the references in every row."""

    column: str
    form: str | None


class KeyOrder(NamedTuple):
    """The options that the keys count in, where the model saw them in another order."""

    columns: tuple[str, ...]
    separator: str | None


@dataclass(frozen=True, kw_only=True)
class Plan:
    columns: Mapping[str, str]  # By role, but for the options.
    options: tuple[str, ...] = ()  # One column of lists, or one column for each option.
    separator: str | None = None  # Between the options, where a cell holds them as plain text.
    dataset: Dataset | None = None
    response_form: str | None = None
    openings: tuple[str, ...] = ()  # Prompts that the responses repeat, and no column holds.
    labels: Labels = None  # Where the responses show that the options were numbered.
    key_form: str | None = None
    key_order: KeyOrder | None = None
    multiple: bool = False
    check_form: str | None = None
    second_keys: tuple[SecondKey, ...] = ()
    most_keys_are_good: bool = False
    usual_names: frozenset[str] = frozenset()  # The fields that most records have.
    other_ids: tuple[str, ...] = ()  # Columns by which a run might be joined to these rows.
    contexts: tuple[str, ...] = ()  # Passages that belong to the questions.
    shows_prompts: bool = True  # In the place of questions that the rows lack.
    pictures: tuple[str, ...] = ()
    traits: tuple[str, ...] = ()  # Short cells that may name a row's subject, model or sample.
    has_sure_ids: bool = False  # Whether the column of ids is called just that, or was named.
    unused_texts: tuple[str, ...] = ()
    runs: tuple[str, ...] = ()  # Every column that holds some model's responses.
    remarks: tuple[str, ...] = ()  # What the contents left open, though the score is sure.
    is_unread: bool = False  # Whether no sampled response chose an option.
    has_rivals: bool = False  # Whether more rows could make another column the better choice.

    @property
    def dataset_labels(self) -> str | None:
        """The column of a benchmark's own labels, where the options are its own too."""
        is_its_layout = self.dataset and self.options == self.dataset.options
        return self.dataset.labels if self.dataset and is_its_layout else None

    @property
    def opens_with_examples(self) -> bool:
        """Whether a response that keeps its opening would be read by an example's answer."""
        return any(map(lists_options, self.openings))

    def remarked(self, remark: str) -> "Plan":
        return replace(self, remarks=(*self.remarks, remark))

    def named(self) -> dict[str, str]:
        """The columns that a user could name, by role."""
        columns = {**self.columns, "options": ", ".join(self.options)}
        if "check" not in columns and "mark" in columns:
            columns["check"] = columns["mark"]
        found = {role: columns[role] for role in ROLES if columns.get(role)}
        return {role: name for role, name in found.items() if not name.startswith("\0")}


@dataclass(frozen=True, kw_only=True)
class Ambiguity:
    question: Message  # Each of its hints is one complete reading.
    open_roles: frozenset[str]
    settled: Mapping[str, str] = field(default_factory=dict)  # Columns, by role.
    runs: tuple[str, ...] = ()
