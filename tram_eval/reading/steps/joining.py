"""Join a run to right answers that lie in another file."""

import marshal
import re
import unicodedata
from array import array
from collections.abc import Iterable, Mapping
from typing import IO, Any

from tram_eval.core.inputs import show
from tram_eval.core.listed_options import Listed
from tram_eval.core.problems import Hint
from tram_eval.core.rows import check_order, comparable
from tram_eval.errors import ColumnError, Conflict, DataError
from tram_eval.reading.column_roles import ROLES, Join, as_name
from tram_eval.reading.fields import Record, cells_of
from tram_eval.reading.steps.cells import FileRows, Rotation, ids_in
from tram_eval.reading.steps.checking import Checked, PassedOver
from tram_eval.reading.steps.no_rows import is_no_row
from tram_eval.reading.survey.ids import NAME_THE_ID, Known
from tram_eval.reading.survey.profile import Asked


def _fields(*joins: Join) -> list[str]:
    return [role.field for role in ROLES.values() if role.join in joins]


_RUN_FIRST = ["listed", *_fields(Join.RUN_FIRST)]
_REFERENCES_FIRST = _fields(Join.REFERENCES_FIRST, Join.REFERENCES)
_STORED = [*_RUN_FIRST, *_REFERENCES_FIRST]
_COMPARED = ("options", "listed", "prompts", "questions")
_BEFORE_A_QUESTION = re.compile(r"\n|[:：.>\]] ?(?=[^\W\d])")
_NOT_WORDING = re.compile(r"<[^<>]{1,20}>|[\W_]+")
_LAST_NUMBER = re.compile(r"\d{1,9}\Z")


def _wording(text: str) -> str:
    return _NOT_WORDING.sub("", unicodedata.normalize("NFKC", text).casefold())


def _asking(row: dict[str, Any]) -> str:
    """The question, or else the last sentence of the prompt that asks one."""
    before_its_mark = (row["prompts"] or "").replace("？", "?").rpartition("?")[0]
    return row["questions"] or _BEFORE_A_QUESTION.split(before_its_mark[-300:])[-1]


def _check_question(own: dict[str, Any], theirs: dict[str, Any]) -> None:
    """Refuse an id whose two questions differ. A prompt that only instructs is not compared."""
    pair = (own, theirs)
    texts = [(row["prompts"], row["questions"]) for row in pair]
    if texts[0] == texts[1] or not all(map(any, texts)):
        return
    asked = [_asking(row) for row in pair]
    if not any(asked) or not all(it or row["listed"] for it, row in zip(asked, pair, strict=True)):
        return
    wholes = [f"{row['questions'] or ''} {row['prompts'] or ''}" for row in (theirs, own)]
    places = [(text, whole) for text, whole in zip(asked, wholes, strict=True) if text]
    if not any(text in whole or _wording(text) in _wording(whole) for text, whole in places):
        raise Conflict(
            f"The run asks {show(wholes[1].strip())}, but under that id the references file asks "
            f"{show(wholes[0].strip())}. Check that the two files number their questions alike."
        )


def _check_options(own: dict[str, Any], theirs: dict[str, Any]) -> None:
    for row, other in ((own, theirs), (theirs, own)):
        if other["options"] and not row["prompts"]:
            row["listed"] = None  # A question's list gives way to a column.
    if own["prompts"] and theirs["listed"] and theirs["prompts"]:
        check_order(own["listed"], theirs["listed"].options)
    given = own["options"], theirs["options"]
    if all(given) and given[0] != given[1] and comparable(given[0]) != comparable(given[1]):
        raise Conflict("The options differ from those in the references file.")


def _can_be_compared(own: dict[str, Any], theirs: dict[str, Any]) -> bool:
    pair = (own, theirs)
    have_texts = all(_asking(row) or row["listed"] for row in pair)
    return have_texts or all(row["options"] for row in pair)


def _as_id(cell: Any) -> str | None:
    return as_name(cell) if isinstance(cell, str | int | float) else None


class DistinctIds:
    """A file of references has each id once, or once for each rotation."""

    def __init__(self) -> None:
        self._seen: set[int] = set()

    def admit(self, rows: FileRows) -> None:
        """Remember all of a batch's ids, or raise ValueError and remember none."""
        if rows.ids[0] is None:
            return
        fresh = set(map(hash, zip(rows.ids, rows.rotations, strict=True)))
        if len(fresh) < len(rows) or not self._seen.isdisjoint(fresh):
            raise ValueError(
                f"The id {show(rows.ids[0])} is a duplicate of an earlier one. Give each question "
                "an id of its own, in the references and in the run."
            )
        self._seen |= fresh


class References:
    """The questions lie in a temporary file once they are many, and only their ids in memory."""

    def __init__(self, store: IO[bytes]) -> None:
        self._store, self._ends = store, array("q", [0])
        self._answered = bytearray()
        # By id, or by rotation where several share an id.
        self._numbers: dict[str | Rotation | None, int] = {}
        self._rotations: dict[str, list[int]] = {}
        self._by_other_ids: dict[str, dict[str | Rotation | None, int]] = {}  # By their column.
        self.have_ids = True
        self.is_by_row = False
        self.is_borne_out = False  # Whether both files gave some row's question or options.

    def __len__(self) -> int:
        return len(self._answered)

    def add(self, checked: Checked) -> None:
        """A record that was skipped keeps its id and its place, with no question."""
        flat, plan, batch, _ = checked
        rows = batch.rows
        self.have_ids = self.have_ids and "id" in plan.columns
        columns = {name: getattr(rows, name) for name in _STORED}
        # Only a plain tuple can be stored.
        columns["listed"] = [tuple(listed) if listed else None for listed in rows.listed]
        questions = zip(*columns.values(), strict=True)
        good = dict(zip(batch.places, zip(rows.rotations, questions, strict=True), strict=True))
        other_ids = {name: cells_of(flat.records, name) for name in plan.other_ids}
        keys = ids_in(flat.records, plan)
        for at, place in enumerate(flat.places):
            rotation, question = good.get(place, (None, None))
            name = rotation if rotation and not rotation.out_of else keys[at]
            is_a_duplicate = name and name in self._numbers
            if question is None and (is_a_duplicate or is_no_row(flat.records[at], plan)):
                continue
            self._numbers[name] = len(self)
            if isinstance(name, Rotation):
                self._rotations.setdefault(name.question, []).append(len(self))
            for column, cells in other_ids.items():
                self._by_other_ids.setdefault(column, {})[_as_id(cells[at])] = len(self)
            self._ends.append(self._ends[-1] + self._store.write(marshal.dumps(question)))
            self._answered.append(question is None)

    def _distinct_ids(self) -> Mapping[str, Mapping[Any, int]]:
        return {name: ids for name, ids in self._by_other_ids.items() if len(ids) == len(self)}

    def known(self, id_column: str, key: str) -> Known | None:
        numbers = self._numbers if self.have_ids else self._distinct_ids().get(id_column, {})
        rotated = self._rotations.get(key, [])
        if rotated:
            return Known()
        if (number := numbers.get(key)) is None or not (stored := self._stored(number)):
            return None
        listed_options, listed_labels = stored["listed"] or (None, None)
        asked = Asked(
            options=stored["options"] or listed_options,
            labels=stored["labels"] or listed_labels,
            multiple=stored["multiple"],
            prompt=stored["prompts"],
        )
        return Known(asked, stored["references"])

    def _by_row(self, ids: Iterable[str]) -> dict[Any, int] | None:
        """Each id's row, where the ids count the rows from 0 or from 1."""
        by_number = {int(end[0]): key for key in ids if (end := _LAST_NUMBER.search(key))}
        first = min(by_number, default=0)
        if first > 1 or by_number.keys() != set(range(first, first + len(self))):
            return None
        return {key: number - first for number, key in by_number.items()}

    def take_ids(self, id_column: str, ids: set[str]) -> None:
        """With no usual id column, another holds the run's ids, or those count the rows."""
        by_row = self._by_row(ids) if len(ids) == len(self) else None
        holding = {name: own for name, own in self._distinct_ids().items() if own.keys() >= ids}
        if id_column in holding:
            self._numbers = dict(holding[id_column])
            return
        ways = [own for own in (by_row, *holding.values()) if own]
        if not ways:
            raise ColumnError(
                f"The references file has no id column, and the run's {len(ids):,} ids do not "
                f"number its {len(self):,} rows from 0 or from 1.",
                NAME_THE_ID,
            )
        if any(own != ways[0] for own in ways):
            hints = (Hint(f"If {name!r} is, use {{}}.", "id_column", name) for name in holding)
            cause = "The references file has no usual id column, but another may be the id."
            raise ColumnError(cause, *hints)
        self._numbers = dict(ways[0])
        self.is_by_row = not holding

    def _stored(self, number: int) -> dict[str, Any] | None:
        start = self._ends[number]
        self._store.seek(start)
        stored = marshal.loads(self._store.read(self._ends[number + 1] - start))
        if not stored:
            return None
        question = dict(zip(_STORED, stored, strict=True))
        if question["listed"]:
            question["listed"] = Listed(*question["listed"])
        return question

    def _question(self, key: str | None, rotation: Rotation | None) -> dict[str, Any]:
        rotated = self._rotations.get(key or "", [])
        number = (
            self._numbers.get(rotation, self._numbers.get(key))
            if rotation
            else self._numbers.get(key)
        )
        if number is None and rotation and rotation.question in self._numbers:
            raise DataError(
                f"The run's options were rotated, as its id {show(key)} shows, but the references "
                "have them in the first order only.",
                Hint("Give the prompts file that was made with --rotate as {}.", "references"),
            )
        if number is None and len(rotated) != 1:
            which = " for this row's rotation" if rotated else ""
            raise ValueError(f"The id {show(key)} has no reference{which} in the references file.")
        number = rotated[0] if number is None else number
        self._answered[number] = True
        if not (stored := self._stored(number)):
            raise PassedOver
        return stored

    def join(self, rows: FileRows) -> None:
        """Give each row its question's answer, options and group, or raise ValueError."""
        columns = {name: getattr(rows, name) for name in _STORED}
        for at, theirs in enumerate(map(self._question, rows.ids, rows.rotations)):
            rotation = rows.rotations[at]
            if rotation and not (
                rotation.out_of or rotation in self._numbers or rows.question_ids[at]
            ):
                rows.rotations[at] = None  # Its reference would not move with it.
            own = {name: column[at] for name, column in columns.items()}
            if any(map(own.get, _COMPARED)):
                _check_question(own, theirs)
                _check_options(own, theirs)
                self.is_borne_out = self.is_borne_out or _can_be_compared(own, theirs)
            if theirs["groups"]:
                own["subgroups"] = None  # They divide the run's own groups.
            for name in _RUN_FIRST:
                columns[name][at] = own[name] or theirs[name]
            for name in _REFERENCES_FIRST:
                columns[name][at] = own[name] if theirs[name] is None else theirs[name]

    def unanswered(self) -> list[Record]:
        """The id and rotation of each reference that no row was joined to."""
        keys = (key for key, number in self._numbers.items() if not self._answered[number])
        return [
            {"id": key.question, "rotation": key.name} if isinstance(key, Rotation) else {"id": key}
            for key in keys
        ]
