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
from tram_eval.settings import DATASETS, Dataset, Settings

_FIRST_WILL_DO = ("finish", "sample", "prompt", "check", "setting", "question", "rotation")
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
    other_reference_columns: tuple[
        str, ...
    ] = ()  # Other columns whose names say that they hold the right answer.
    guessed: frozenset[str] = frozenset()  # The roles that neither user nor tool gave a column.

    @property
    def dataset_labels(self) -> str | None:
        """The column of a benchmark's own labels, where the options are its own too."""
        is_its_layout = self.dataset and self.options == self.dataset.options
        return self.dataset.labels if self.dataset and is_its_layout else None

    def is_spare(self, name: str) -> bool:
        """Whether a column, or a field inside one, plays no role for certain."""
        roles = USUAL_NAMES.keys() - (self.guessed & {"check"})
        taken = {*self.options, *(getattr(self, role) for role in roles)}
        return not name.startswith("\0") and taken.isdisjoint((name, name.partition(".")[0]))

    def used(self) -> dict[str, str]:
        roles = {
            role: getattr(self, role)
            for role in (*SETTING_OF, "subgroup", "rotation")
            if role != "question"
        }
        roles |= {"options": ", ".join(self.options), "check": self.check or self.mark}
        return {role: name for role, name in roles.items() if name and name[0] != "\0"}


class _Finder:
    def __init__(self, names: Record, file: str, settings: Settings, layout: type[Layout]) -> None:
        self.cells = names  # An example from each column.
        self.names = [name for name in names if not name.startswith("\0")]
        self.file, self.settings = file, settings
        self.fixed = {role: name for role, name in layout.columns.items() if name in names}

    def fail(self, role: str, problem: str, candidates: list[str]) -> ColumnError:
        setting = SETTING_OF.get(role, "group_by")
        names = dotted({name: self.cells.get(name) for name in candidates})
        shown = ", ".join(map(repr, list(names)[:40]))
        more = []
        if role == "reference" and not self.settings.references and "could be" not in problem:
            more.append(Hint("Or give the right answers in a file, with {}.", "references"))
            more.append(Hint("Or name the benchmark with {}.", "dataset"))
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
        return getattr(self.settings, SETTING_OF[role]) if role in SETTING_OF else None

    def is_guess(self, role: str) -> bool:
        if role == "reference" and self.settings.references:  # The run may have a key of its own.
            return role not in self.fixed
        is_the_datasets = role == "reference" and self.settings.dataset
        return not (self.asked(role) or role in self.fixed or is_the_datasets)

    def require(self, role: str, name: str) -> str:
        if not (column := self.named(name)):
            raise self.fail(role, f"has no column {name!r}. It has", self.names)
        return column

    def find(self, role: str, elsewhere: bool = False) -> str | None:
        """With `elsewhere`, a column that was asked for may be in the other file of a join."""
        if role in self.settings.without:
            return None
        if (asked := self.asked(role)) and (self.named(asked) or not elsewhere):
            return self.require(role, asked)
        if asked and role != "id":
            return None
        if role in self.fixed:
            return self.fixed[role]
        # A column that was named for one of these is none of the others.
        taken = [self.asked(each) for each in ("response", "reference", "check") if role != "group"]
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
        if not (column := self.find(role, elsewhere)) and role not in self.settings.without:
            raise self.fail(role, f"has no {role} column under a usual name. It has", self.names)
        cell = dotted(self.cells).get(column or "")
        if column and isinstance(cell, dict) and not (is_chat(cell) or "generated_text" in cell):
            fields = ", ".join(map(repr, list(dotted({column: cell}))[1:40]))
            cause = f"In {self.file}, the {role} {column!r} is an object with the fields {fields}."
            raise ColumnError.asking(cause, SETTING_OF[role])
        return column

    def options(self, elsewhere: bool) -> tuple[str, ...]:
        if "options" in self.settings.without:
            return ()
        asked = self.asked("options") or ""
        several = self.settings.option_columns or ([] if self.named(asked) else asked.split(","))
        if several[1:] and (self.named(several[0]) or not elsewhere):
            return tuple(self.require("options", name) for name in several)
        column = self.find("options", elsewhere)
        if self.asked("options") and (not column or not self.lettered(column)):
            return (column,) if column else ()
        lettered = self.lettered(column if self.asked("options") else None)
        if column and lettered and not self.asked("options"):
            problem = "has several columns that could be the options"
            raise self.fail("options", problem, [column, lettered[0]])
        if column and not lettered:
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
        firsts = (
            [first]
            if first
            else [name for name in self.names if start.fullmatch(plain_spelling(name))]
        )
        for name in sorted(firsts, key=plain_spelling):
            series = self.series(name)
            if len(found := tuple(itertools.takewhile(bool, series))) < 2:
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

    def other_reference_columns(
        self, reference: str | None, response: str | None
    ) -> tuple[str, ...]:
        """None, where the user or the log has said which column holds the right answers."""
        asked = self.asked("reference")
        if reference and (asked or self.settings.dataset or "reference" in self.fixed):
            return ()
        usual = (*USUAL_NAMES["reference"], plain_spelling(asked or ""))
        if "reference" in self.fixed:
            return (self.fixed["reference"],)
        return tuple(
            name
            for name in self.names
            if name
            and name not in (reference, response)
            and (plain_spelling(name) in usual or _LIKELY_REFERENCE.fullmatch(plain_spelling(name)))
        )


def option_columns(names: Record) -> tuple[str, ...]:
    return _Finder(names, "The question", Settings(), Layout).options(elsewhere=False)


def find_columns(
    names: Record, file: str, settings: Settings, layout: type[Layout], is_references: bool
) -> Columns:
    finder = _Finder(names, file, settings, layout)
    is_join = settings.references is not None
    has_references = is_references or not is_join
    response = None if is_references else finder.needed("response")

    dataset = DATASETS[settings.dataset] if settings.dataset and has_references else None
    reference = None
    if dataset and not settings.reference_column and "reference" not in settings.without:
        reference = finder.require("reference", dataset.reference)
    elif has_references:
        reference = finder.needed("reference")
    if dataset and not settings.options_column and "options" not in settings.without:
        options = tuple(finder.require("options", name) for name in dataset.options)
    else:
        options = finder.options(is_join)

    key = finder.find("id", is_join)
    if not key and "id" not in settings.without:
        key = layout.fallback_id or finder.named("custom_id")
    if is_join and not key and not is_references:
        key = finder.needed("id", is_join)
    sample = None
    if not is_references and (key or settings.sample_column):
        sample, key = finder.find("sample"), key or finder.needed("id")
    group, subgroup = finder.find("group", is_join), None
    if not settings.group_by and "group" not in settings.without:
        subgroup = finder.find("subgroup")
        group, subgroup = (group, subgroup) if group else (subgroup, None)
    prompt = finder.find("prompt", is_join)
    check = None if is_references else finder.find("check")
    return Columns(
        *(response, reference, options, key, group, subgroup, finder.find("finish"), dataset),
        labels=None if settings.labels else finder.find("labels", is_join),
        multiple=finder.find("multiple", is_join),
        sample=sample,
        rotation=finder.find("rotation") if key else None,
        prompt=prompt,
        question=finder.find("question"),
        setting=finder.find("setting"),
        check=check,
        mark=None if is_references or check else finder.find("mark"),
        other_reference_columns=tuple(
            name for name in finder.other_reference_columns(reference, response) if name != check
        ),
        guessed=frozenset(filter(finder.is_guess, ("response", "reference", "check"))),
    )
