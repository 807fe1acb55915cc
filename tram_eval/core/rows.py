"""Check whole columns, and name the row that fails."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from tram_eval.core.answer import Options
from tram_eval.core.extractors import check_reference
from tram_eval.core.inputs import (
    are_all_text,
    as_group,
    as_letter,
    as_list,
    as_options,
    as_response,
)
from tram_eval.core.problems import Problem, message_of


def convert_rows(convert: Callable[..., Any], *columns: Iterable[Any], of: str = "") -> list[Any]:
    converted: list[Any] = []
    try:
        converted.extend(map(convert, *columns))  # It keeps the rows before one that fails.
    except ValueError as error:
        row = f"Row {len(converted)}{of} (counting from 0): "
        raise Problem(message_of(error).after(row)) from None
    return converted


def convert_distinct(convert: Callable[[Any], Any], values: list[Any]) -> list[Any]:
    """Convert a column of few distinct strings by looking at each string once."""
    try:
        distinct = set(values)
    except TypeError:
        return list(map(convert, values))
    if not are_all_text(distinct - {None}):  # A set takes 1, 1.0 and True for one value.
        return list(map(convert, values))
    converted = {value: convert(value) for value in distinct}
    if all(value == result for value, result in converted.items()):
        return values
    return list(map(converted.__getitem__, values))


def _convert_names(convert: Callable[[Any], str], values: list[Any]) -> list[str]:
    with suppress(ValueError):  # The slow way below names the row.
        return convert_distinct(convert, values)
    return convert_rows(convert, values)


@dataclass
class Rows:
    """Checked rows, by column. `groups` is empty where the rows have none."""

    responses: list[str] = field(default_factory=list)
    references: list[str] = field(default_factory=list)
    options: list[Options] = field(default_factory=list)
    groups: list[str] = field(default_factory=list)

    @classmethod
    def checked(
        cls, predictions: Any, references: Any, options: Any, groups: Any, extractor: str | None
    ) -> "Rows":
        given = {"predictions": predictions, "references": references}
        given |= {"options": options} if options is not None else {}
        given |= {"groups": groups} if groups is not None else {}
        columns = {name: as_list(name, values) for name, values in given.items()}
        if len({len(column) for column in columns.values()}) > 1:
            lengths = ", ".join(f"{len(column)} {name}" for name, column in columns.items())
            raise ValueError(f"The lengths differ: {lengths}. Pass one of each for every row.")
        responses = columns["predictions"]
        if not are_all_text(responses):
            responses = convert_rows(as_response, responses)
        rows = cls(
            responses,
            _convert_names(as_letter, columns["references"]),
            convert_rows(as_options, columns.get("options", ())) or [None] * len(responses),
            _convert_names(as_group, columns.get("groups", [])),
        )
        rows.check_references(extractor)
        return rows

    def check_references(self, extractor: str | None, of: str = "") -> None:
        # A row's verdict depends only on its letter and how many options it has.
        cases: Iterable[tuple[str, Options]]
        if any(self.options):
            pairs = zip(self.references, self.options, strict=True)
            cases = {(pair[0], len(pair[1] or ())): pair for pair in pairs}.values()
        else:
            cases = [(letter, None) for letter in set(self.references)]
        with suppress(ValueError):  # The slow way below names the row.
            for letter, options in cases:
                check_reference(letter, options, extractor)
            return
        extractors = [extractor] * len(self)
        convert_rows(check_reference, self.references, self.options, extractors, of=of)

    def extend(self, later: "Rows") -> None:
        if self and later and bool(self.groups) != bool(later.groups):
            raise ValueError(
                f"Rows 0 to {len(self) - 1} came {'with' if self.groups else 'without'} groups, "
                "unlike the rows after them. Give groups for every row or for none."
            )
        self.responses += later.responses
        self.references += later.references
        self.options += later.options
        self.groups += later.groups

    def __len__(self) -> int:
        return len(self.responses)
