"""Find the column that tells the questions apart."""

from collections.abc import Iterable
from typing import Any, NamedTuple, Protocol

from tram_eval.core.problems import Hint
from tram_eval.errors import ColumnError
from tram_eval.reading import column_names as names
from tram_eval.reading.column_roles import as_name
from tram_eval.reading.survey.agreement import ENOUGH_ROWS, NEARLY_ALL, share_of
from tram_eval.reading.survey.profile import Asked
from tram_eval.reading.survey.sample import Column
from tram_eval.reading.survey.told import Told, names_shown

# These are ids even where they repeat, which is then a fault or has a reason.
_SURE_IDS = ("question_id", "id")
_OF_AN_ID = (
    names.ID
    | names.QUESTION
    | names.Words("q item doc example query task sample case test data row serial questao")
)
_IDENTIFIER = names.Words("id qid uid uuid guid")
_OF_A_REQUEST = names.RAW | names.MODEL | names.Words("request run trace session job batch")
_OF_A_QUESTION = names.QUESTION | names.Words("q qid qnum item questao")
_FEWEST_IDS = 8
_LONGEST_ID = 200
NAME_THE_ID = Hint("Name one with {}.", "id_column")


class Known(NamedTuple):
    """What a file of references says of one question."""

    asked: Asked = Asked()
    reference: str | None = None


class Questions(Protocol):
    """A file of references."""

    def known(self, id_column: str, key: str) -> Known | None: ...


def ids_of(column: Column) -> list[str | None]:
    return [as_name(cell) if _may_be_an_id(cell) else None for cell in column.cells]


def _may_be_an_id(cell: Any) -> bool:
    return type(cell) in (str, int, float) and len(str(cell)) <= _LONGEST_ID


def _says_id(column: Column) -> bool:
    own_name = column.name.rpartition(".")[2]
    if names.ID.are_in(own_name) and _OF_AN_ID.make_up(own_name):
        return True
    is_an_identifier = _IDENTIFIER.are_in(own_name) and not _OF_A_REQUEST.are_in(column.name)
    return is_an_identifier and len(column.cells) >= ENOUGH_ROWS


def _named(columns: Iterable[Column], usual_names: Iterable[str]) -> list[Column]:
    by_spelling = {names.plain_spelling(column.name): column for column in columns}
    return [by_spelling[name] for name in usual_names if name in by_spelling]


def distinct_columns(told: Told) -> list[Column]:
    """Those with another short cell in every row. The ones that are called ids come first."""
    distinct = [each for each in told.free() if each.is_unique and all(ids_of(each))]
    return sorted(distinct, key=lambda column: not _says_id(column))


def _may_number_questions(column: Column) -> bool:
    """Ids may repeat, as in a resumed run. A question's number under its passage is none."""
    ids = ids_of(column)
    is_varied = column.is_unique or len(set(ids)) >= _FEWEST_IDS
    return _says_id(column) and all(ids) and is_varied


def _likelihood(column: Column) -> tuple[bool, bool]:
    return _OF_A_QUESTION.are_in(column.name), column.is_unique


def is_sure_id(told: Told, name: str | None) -> bool:
    usual = (*_SURE_IDS, "custom_id", told.layout.fallback_id)
    return bool(told.column("id")) or names.plain_spelling(name or "") in usual


def _joins(column: Column, references: Questions) -> bool:
    known = [key and references.known(column.name, key) for key in ids_of(column)]
    return share_of(known) >= NEARLY_ALL


def _one_of(columns: list[Column], told: Told) -> str:
    """Where a join hangs on the ids, two that differ cannot be chosen between."""
    first, *others = columns
    differing = [each.name for each in others if ids_of(each) != ids_of(first)]
    if differing and told.is_join:
        hints = (
            Hint(f"If it is {name!r}, use {{}}.", "id_column", name)
            for name in (first.name, *differing)
        )
        raise ColumnError(f"{told.file} has several columns that could be the id.", *hints)
    return first.name


def id_column(told: Told, references: Questions | None) -> str | None:
    if not told.is_open("id"):
        return told.column("id")
    free = told.free()
    sure = _named(free, _SURE_IDS) or _named(free, [told.layout.fallback_id or "custom_id"])
    if told.is_references:
        return _one_of(sure, told) if sure else None
    distinct = distinct_columns(told)
    likely = sure or sorted(filter(_may_number_questions, free), key=_likelihood, reverse=True)
    if references is None:
        return likely[0].name if likely else None
    named = [each for each in free if _says_id(each)]
    for candidates in (sure, named, distinct):
        if joining := [each for each in candidates if _joins(each, references)]:
            return _one_of(joining, told)
    if not (likely := likely or named):
        raise no_id(told, "to join the references by")
    return likely[0].name


def no_id(told: Told, purpose: str) -> ColumnError:
    cause = f"{told.file} has no id column {purpose}. It has: {names_shown(told.columns)}."
    return ColumnError(cause, NAME_THE_ID)
