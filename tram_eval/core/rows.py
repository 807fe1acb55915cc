"""Check whole columns, and name the row that fails."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from tram_eval.core.answer import Labels, Options
from tram_eval.core.extractors import check_reference, check_settings
from tram_eval.core.inputs import (
    are_all_text,
    as_flag,
    as_group,
    as_labels,
    as_list,
    as_options,
    as_response,
)
from tram_eval.core.problems import Problem, message_of
from tram_eval.core.references import as_reference

_ONE_FOR_ALL: dict[str, Callable[[Any], Any]] = {"labels": as_labels, "multiple": as_flag}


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


def _convert_names(convert: Callable[[Any], Any], values: list[Any]) -> list[Any]:
    with suppress(ValueError):  # The slow way below names the row.
        return convert_distinct(convert, values)
    return convert_rows(convert, values)


def _for_each_row(convert: Callable[[Any], Any], value: Any, name: str, n: int) -> list[Any]:
    """One value for all rows, or one for each."""
    is_one = (
        isinstance(value, str) or not isinstance(value, Iterable) or getattr(value, "ndim", 1) == 0
    )
    if is_one:
        return [convert(value)] * n
    if len(values := as_list(name, value)) != n:
        raise ValueError(
            f"The lengths differ: {n} predictions, {len(values)} entries in {name}. Give one entry "
            f"for each row, or one {'string' if name == 'labels' else 'value'} for all."
        )
    return _convert_names(convert, values)


@dataclass
class Rows:
    """Checked rows, by column. `groups` is empty where the rows have none."""

    responses: list[str] = field(default_factory=list)
    references: list[str] = field(default_factory=list)
    options: list[Options] = field(default_factory=list)
    groups: list[str] = field(default_factory=list)
    labels: list[Labels] = field(default_factory=list)
    multiple: list[bool] = field(default_factory=list)

    @classmethod
    def checked(
        cls,
        predictions: Any,
        references: Any,
        options: Any = None,
        groups: Any = None,
        labels: Any = None,
        multiple: Any = False,
    ) -> "Rows":
        given = {"predictions": predictions, "references": references}
        given |= {"options": options} if options is not None else {}
        given |= {"groups": groups} if groups is not None else {}
        columns = {name: as_list(name, values) for name, values in given.items()}
        if len({len(column) for column in columns.values()}) > 1:
            lengths = ", ".join(f"{len(column)} {name}" for name, column in columns.items())
            raise ValueError(f"The lengths differ: {lengths}. Pass one of each for every row.")
        responses, n = columns["predictions"], len(columns["predictions"])
        rows = cls(
            responses if are_all_text(responses) else convert_rows(as_response, responses),
            columns["references"],
            convert_rows(as_options, columns.get("options", ())) or [None] * n,
            _convert_names(as_group, columns.get("groups", [])),
            _for_each_row(as_labels, labels, "labels", n),
            _for_each_row(as_flag, multiple, "multiple", n),
        )
        rows.references = rows._letters()
        return rows

    def _letters(self) -> list[str]:
        if not any(self.labels):
            with suppress(ValueError):  # Nearly always, each is a letter and needs no more.
                return convert_distinct(as_reference, self.references)
        return convert_rows(as_reference, self.references, self.options, self.labels, self.multiple)

    def check_references(self, extractor: str | None, of: str = "") -> None:
        if extractor:
            check_settings(extractor, any(self.labels), any(self.multiple))
        # A row's verdict depends only on its letters, and on how many options and labels it has.
        cases: Iterable[tuple[str, Options, Labels]]
        if any(self.options) or any(self.labels):
            rows = zip(self.references, self.options, self.labels, strict=True)
            cases = {(row[0], len(row[1] or ()), row[2]): row for row in rows}.values()
        else:
            cases = [(letter, None, None) for letter in set(self.references)]
        with suppress(ValueError):  # The slow way below names the row.
            for case in cases:
                check_reference(*case, extractor)
            return
        columns = (self.references, self.options, self.labels, [extractor] * len(self))
        convert_rows(check_reference, *columns, of=of)

    def extend(self, later: "Rows") -> None:
        if self and later and bool(self.groups) != bool(later.groups):
            raise ValueError(
                f"Rows 0 to {len(self) - 1} came {'with' if self.groups else 'without'} groups, "
                "unlike the rows after them. Give groups for every row or for none."
            )
        for name, column in vars(self).items():
            column += getattr(later, name)

    def described(self, **late: Any) -> "Rows":
        """A copy, with the options, groups, labels or `multiple` that the rows came without."""
        given = {
            name: value for name, value in late.items() if value is not None and value is not False
        }
        if twice := [name for name in given if any(getattr(self, name))]:
            raise ValueError(f"The added rows have their own {twice[0]}. Give them once.")
        n, copy = len(self), Rows(*map(list, vars(self).values()))
        for name, value in given.items():
            if name in _ONE_FOR_ALL:
                setattr(copy, name, _for_each_row(_ONE_FOR_ALL[name], value, name, n))
            else:
                setattr(
                    copy,
                    name,
                    getattr(Rows.checked(self.responses, ["A"] * n, **{name: value}), name),
                )
        return copy

    def __len__(self) -> int:
        return len(self.responses)
