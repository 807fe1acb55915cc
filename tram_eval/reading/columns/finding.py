"""Decide which column holds what. Where two could be meant, ask."""

import itertools
import re
import string
from contextlib import suppress
from dataclasses import dataclass

from tram_eval.core.chats import is_chat
from tram_eval.core.inputs import as_options
from tram_eval.core.problems import Hint
from tram_eval.errors import ColumnError
from tram_eval.reading.column_names import SETTING_OF, USUAL_NAMES, plain_spelling
from tram_eval.reading.logs.layout import Layout, Record
from tram_eval.settings import DATASETS, Dataset, Reading

NAME_THE_BENCHMARK = Hint("Or name the benchmark with {}.", "dataset")
_FIRST_WILL_DO = ("finish", "sample", "prompt", "check", "setting", "question", "rotation")
_MAIN_ROLES = ("response", "reference", "options", "id", "group", "sample", "prompt")
_FIRST_OPTION = re.compile(r"(?:option|choice)?_?a")
# Such a series may be something else, so a column of lists goes before it.
_LIKELY_FIRST_OPTION = re.compile(
    r"(?:op|opt|ans|answer|alternative)_?a|(?:option|choice|opt|alternative|ending)_?[01]"
)
_LIKELY_OPTIONS = re.compile(r"(?:answer_|mc_)?(?:options|choices|alternatives|endings)")
_LIKELY_REFERENCE = re.compile(
    r"(?:ground_?truth|gt|truth|gold(?:en)?|expected|true|correct|right|reference|target)"
    r"(?:_?(?:answer|label|letter|option|choice|output))?|(?:answer_?)?key|solution"
)


def examples(records: list[Record]) -> Record:
    """Every column, with its first cell that is not empty."""
    found: Record = {}
    for record in records:
        found |= {name: cell for name, cell in record.items() if not found.get(name)}
    return found


def dotted(record: Record, depth: int = 3) -> Record:
    """A record with its nested fields too, under the names that reach them."""
    flat = dict(record)
    for name, cell in record.items():
        if depth and isinstance(cell, dict):
            flat |= {f"{name}.{key}": inner for key, inner in dotted(cell, depth - 1).items()}
    return flat


@dataclass(frozen=True)
class Columns:
    """The column for each role. `options` is one column of lists, or one column for each letter."""

    response: str | None = None
    reference: str | None = None
    options: tuple[str, ...] = ()
    id: str | None = None
    group: str | None = None
    subgroup: str | None = None
    finish: str | None = None
    dataset: Dataset | None = None
    labels: str | None = None
    multiple: str | None = None
    sample: str | None = None
    rotation: str | None = None
    prompt: str | None = None
    setting: str | None = None  # How the prompts were made.
    question: str | None = None
    check: str | None = None  # Another extractor's letters.
    mark: str | None = None  # Or only whether it took the row for right.
    other_reference_columns: tuple[str, ...] = ()  # Their names say that they hold right answers.
    other_responses: tuple[str | None, ...] = ()  # Those of the file's other runs.
    guessed: frozenset[str] = frozenset()  # The roles that neither user nor tool gave a column.

    @property
    def dataset_labels(self) -> str | None:
        """The column of a benchmark's own labels, where the options are its own too."""
        is_its_layout = self.dataset and self.options == self.dataset.options
        return self.dataset.labels if self.dataset and is_its_layout else None

    def is_spare(self, name: str) -> bool:
        """Whether a column, or a field inside one, plays no role for certain."""
        roles = USUAL_NAMES.keys() - (self.guessed & {"check"})
        taken = {*self.options, *self.other_responses, *(getattr(self, role) for role in roles)}
        return not name.startswith("\0") and taken.isdisjoint((name, name.partition(".")[0]))

    def used(self) -> dict[str, str]:
        """The columns that a report names, by role."""
        names = (*_MAIN_ROLES, "labels", "multiple", "check", "subgroup", "rotation")
        roles = {role: getattr(self, role) for role in names}
        roles |= {"options": ", ".join(self.options), "check": self.check or self.mark}
        return {role: name for role, name in roles.items() if name and name[0] != "\0"}


class _Finder:
    def __init__(self, names: Record, file: str, reading: Reading, layout: type[Layout]) -> None:
        self.cells = names  # An example from each column.
        self.names = [name for name in names if not name.startswith("\0")]
        self.file, self.reading, self.fallback_id = file, reading, layout.fallback_id
        self.fixed = {role: name for role, name in layout.columns.items() if name in names}

    def fail(self, role: str, problem: str, candidates: list[str]) -> ColumnError:
        setting = SETTING_OF.get(role, "group_by")
        names = dotted({name: self.cells.get(name) for name in candidates})
        shown = ", ".join(map(repr, list(names)[:40]))
        more = []
        if role == "reference" and not self.reading.references and "could be" not in problem:
            more.append(Hint("Or give the right answers in a file, with {}.", "references"))
            more.append(NAME_THE_BENCHMARK)
        return ColumnError.asking(f"{self.file} {problem}: {shown}.", setting, *more)

    def named(self, name: str) -> str | None:
        """A column by name, in any case. A dot reaches into a nested field."""
        if name in self.names:
            return name
        alike = [each for each in self.names if plain_spelling(each) == plain_spelling(name)]
        if len(alike) == 1:
            return alike[0]
        return name if name.partition(".")[0] in self.names else None

    def asked(self, role: str) -> str | None:
        return getattr(self.reading, SETTING_OF[role]) if role in SETTING_OF else None

    def is_guess(self, role: str) -> bool:
        if role == "reference" and self.reading.references:  # The run may hold references too.
            return role not in self.fixed
        is_the_datasets = role == "reference" and self.reading.dataset
        return not (self.asked(role) or role in self.fixed or is_the_datasets)

    def require(self, role: str, name: str) -> str:
        if not (column := self.named(name)):
            raise self.fail(role, f"has no column {name!r}. It has", self.names)
        return column

    def find(self, role: str, elsewhere: bool = False) -> str | None:
        """With `elsewhere`, a column that was asked for may be in the other file of a join."""
        if role in self.reading.without:
            return None
        if (asked := self.asked(role)) and (self.named(asked) or not elsewhere):
            return self.require(role, asked)
        if asked and role != "id":
            return None
        if role in self.fixed:
            return self.fixed[role]
        # A column that was named for one of these is none of the others.
        taken = [self.asked(each) for each in ("response", "reference", "check") if role != "group"]
        taken += self.reading.response_columns
        free = set(self.names) - {self.named(name) for name in taken if name}
        found = [
            name
            for name in self.names
            if name in free and plain_spelling(name) in USUAL_NAMES[role]
        ]
        if len(found) > 1 and role not in _FIRST_WILL_DO:
            raise self.fail(role, f"has several columns that could be the {role}", found)
        return found[0] if found else None

    def needed(self, role: str, elsewhere: bool = False) -> str | None:
        if not (column := self.find(role, elsewhere)) and role not in self.reading.without:
            raise self.fail(role, f"has no {role} column under a usual name. It has", self.names)
        cell = dotted(self.cells).get(column or "")
        if column and isinstance(cell, dict) and not (is_chat(cell) or "generated_text" in cell):
            fields = ", ".join(map(repr, list(dotted({column: cell}))[1:40]))
            cause = f"In {self.file}, the {role} {column!r} is an object with the fields {fields}."
            raise ColumnError.asking(cause, SETTING_OF[role])
        return column

    def options(self, elsewhere: bool, dataset: Dataset | None = None) -> tuple[str, ...]:
        if "options" in self.reading.without:
            return ()
        asked = self.asked("options")
        if dataset and not asked:
            return tuple(self.require("options", name) for name in dataset.options)
        with_commas = asked.split(",") if asked and not self.named(asked) else []
        several = self.reading.option_columns or with_commas
        if several[1:] and (self.named(several[0]) or not elsewhere):
            return tuple(self.require("options", name) for name in several)
        column = self.find("options", elsewhere)
        if asked:
            return (self.lettered(column) or (column,)) if column else ()
        return self.usual_options(column)

    def usual_options(self, column: str | None) -> tuple[str, ...]:
        lettered = self.lettered(None)
        if column and lettered:
            problem = "has several columns that could be the options"
            raise self.fail("options", problem, [column, lettered[0]])
        if column:
            return (column,)
        return lettered or self.lettered(None, _LIKELY_FIRST_OPTION) or self.likely_options()

    def likely_options(self) -> tuple[str, ...]:
        """A column under a less usual name, if it does hold options."""
        for name in self.names:
            with suppress(ValueError):
                if _LIKELY_OPTIONS.fullmatch(plain_spelling(name)) and as_options(self.cells[name]):
                    return (name,)
        return ()

    def lettered(
        self, first: str | None, start: re.Pattern[str] = _FIRST_OPTION
    ) -> tuple[str, ...]:
        """The columns "Option A", "Option B" and so on, or those that go on from `first`."""
        usual = [name for name in self.names if start.fullmatch(plain_spelling(name))]
        for name in [first] if first else sorted(usual, key=plain_spelling):
            series = self.series(name)
            found = tuple(itertools.takewhile(bool, series))
            if len(found) < 2:
                continue
            # Bare letters far on, such as "n", are not options.
            if after_gap := list(filter(None, series[len(found) : len(found) + 3])):
                raise ColumnError(
                    f"{self.file} has the options {found[-1]!r} and {after_gap[0]!r}, but no "
                    "column for those between them.",
                    Hint("Name all of the options' columns with {}.", "options_column"),
                )
            return found
        return ()

    def series(self, first: str) -> list[str]:
        """The columns that count on from `first`, with "" for each that is missing."""
        by_plain, plain = {plain_spelling(name): name for name in self.names}, plain_spelling(first)
        endings = {"a": string.ascii_lowercase, "0": range(26), "1": range(1, 27)}
        return [by_plain.get(f"{plain[:-1]}{each}", "") for each in endings.get(plain[-1:], ())]

    def other_references(self, reference: str | None, *taken: str | None) -> tuple[str, ...]:
        """There are none where the user or the log has said which column holds the references."""
        asked = self.asked("reference")
        if reference and (asked or self.reading.dataset or "reference" in self.fixed):
            return ()
        if "reference" in self.fixed:
            return () if self.fixed["reference"] in taken else (self.fixed["reference"],)
        usual = (*USUAL_NAMES["reference"], plain_spelling(asked or ""))
        free = {it: plain_spelling(it) for it in self.names if it not in ("", reference, *taken)}
        return tuple(
            it for it in free if free[it] in usual or _LIKELY_REFERENCE.fullmatch(free[it])
        )

    def reference(self, dataset: Dataset | None) -> str | None:
        if dataset and not self.asked("reference") and "reference" not in self.reading.without:
            return self.require("reference", dataset.reference)
        return self.needed("reference")

    def id_and_sample(self, is_join: bool, is_references: bool) -> tuple[str | None, str | None]:
        key = self.find("id", is_join)
        if not key and "id" not in self.reading.without:
            key = self.fallback_id or self.named("custom_id")
        if is_references:
            return key, None
        if is_join and not key:
            key = self.needed("id", is_join)
        if not (key or self.asked("sample")):
            return None, None
        sample = self.find("sample")
        return key or self.needed("id"), sample

    def group_and_subgroup(self, is_join: bool) -> tuple[str | None, str | None]:
        group = self.find("group", is_join)
        if self.asked("group") or "group" in self.reading.without:
            return group, None
        return (group, self.find("subgroup")) if group else (self.find("subgroup"), None)


def option_columns(names: Record) -> tuple[str, ...]:
    return _Finder(names, "The question", Reading(), Layout).options(elsewhere=False)


def find_columns(
    names: Record, file: str, reading: Reading, layout: type[Layout], is_references: bool
) -> Columns:
    finder = _Finder(names, file, reading, layout)
    is_join = reading.references is not None
    has_references = is_references or not is_join
    dataset = DATASETS[reading.dataset] if reading.dataset and has_references else None
    response = None if is_references else finder.needed("response")
    reference = finder.reference(dataset) if has_references else None
    options = finder.options(is_join, dataset)
    key, sample = finder.id_and_sample(is_join, is_references)
    group, subgroup = finder.group_and_subgroup(is_join)
    prompt = finder.find("prompt", is_join)
    check = None if is_references else finder.find("check")
    responses = (response, *map(finder.named, reading.response_columns))
    return Columns(
        *(response, reference, options, key, group, subgroup, finder.find("finish"), dataset),
        labels=None if reading.labels else finder.find("labels", is_join),
        multiple=finder.find("multiple", is_join),
        sample=sample,
        rotation=finder.find("rotation") if key else None,
        prompt=prompt,
        question=finder.find("question"),
        setting=finder.find("setting"),
        check=check,
        mark=None if is_references or check else finder.find("mark"),
        other_reference_columns=finder.other_references(reference, *responses, check),
        other_responses=responses,
        guessed=frozenset(filter(finder.is_guess, ("response", "reference", "check"))),
    )
