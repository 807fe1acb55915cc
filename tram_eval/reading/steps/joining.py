"""Join a run to right answers that lie in another file."""

import marshal
import re
import unicodedata
from array import array
from collections.abc import Iterable
from typing import IO, Any

from tram_eval.core.inputs import show
from tram_eval.core.robust import texts_of
from tram_eval.core.rows import check_order
from tram_eval.errors import ColumnError, Conflict
from tram_eval.reading.columns.cells import FileRows, Rotation
from tram_eval.reading.logs.layout import Record

# What a row takes from its reference where it has none of its own.
_SHARED = ("options", "listed", "labels", "multiple", "prompts", "prompt_settings", "questions")
_STORED = (*_SHARED, "references", "groups", "subgroups")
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
        check_order(own["listed"], theirs["listed"][0])
    given = own["options"], theirs["options"]
    if all(given) and given[0] != given[1] and texts_of(given[0], None) != texts_of(given[1], None):
        raise Conflict("The options differ from those in the references file.")


class References:
    """The questions lie in a temporary file once they are many, and only their ids in memory."""

    def __init__(self, batches: Iterable[FileRows], store: IO[bytes]) -> None:
        self._store, self._ends = store, array("q", [0])
        # By id, or by rotation where several share an id.
        self._numbers: dict[str | Rotation | None, int] = {}
        self._first_records: list[Record] = []
        for rows in batches:
            self._first_records = self._first_records or rows.records
            questions = zip(*(getattr(rows, name) for name in _STORED), strict=True)
            for key, rotation, question in zip(rows.ids, rows.rotations, questions, strict=True):
                self._numbers[rotation if rotation and not rotation.out_of else key] = len(self)
                self._ends.append(self._ends[-1] + store.write(marshal.dumps(question)))
        self._answered = bytearray(len(self))
        self._rotations: dict[str, list[int]] = {}
        for name, number in self._numbers.items():
            if isinstance(name, Rotation):
                self._rotations.setdefault(name.question, []).append(number)

    def __len__(self) -> int:
        return len(self._ends) - 1

    @property
    def have_ids(self) -> bool:
        return None not in self._numbers

    def take_ids(self, ids: set[str]) -> None:
        """Where the references have no ids, the run's must count their rows."""
        by_number = {int(end[0]): key for key in ids if (end := _LAST_NUMBER.search(key))}
        first, count = min(by_number, default=0), len(self)
        if first > 1 or len(ids) != count or by_number.keys() != set(range(first, first + count)):
            raise ColumnError.asking(
                f"The references file has no id column under a usual name, and the run's "
                f"{len(ids):,} ids do not number its {count:,} rows from 0 or from 1.",
                "id_column",
            )
        in_order = [by_number[number] for number in sorted(by_number)]
        for name in self._first_records[0] if self._first_records[1:] else ():
            cells = [str(record.get(name)) for record in self._first_records]
            if len(ids.intersection(cells)) == len(cells) and cells != in_order[: len(cells)]:
                cause = f"The references file has no usual id column, but {name!r} may be one."
                raise ColumnError.asking(cause, "id_column")
        self._numbers = {key: number for number, key in enumerate(in_order)}

    def _question(self, key: str | None, rotation: Rotation | None) -> dict[str, Any]:
        rotated = self._rotations.get(key or "", [])
        number = self._numbers.get(rotation, self._numbers.get(key))
        if number is None and len(rotated) != 1:
            which = " for this row's rotation" if rotated else ""
            raise ValueError(f"The id {show(key)} has no reference{which} in the references file.")
        number = rotated[0] if number is None else number
        self._answered[number] = True
        start = self._ends[number]
        self._store.seek(start)
        stored = marshal.loads(self._store.read(self._ends[number + 1] - start))
        return dict(zip(_STORED, stored, strict=True))

    def join(self, rows: FileRows) -> None:
        """Give each row its question's answer, options and group, or raise ValueError."""
        shared = {name: getattr(rows, name) for name in _SHARED}
        for at, theirs in enumerate(map(self._question, rows.ids, rows.rotations)):
            rotation = rows.rotations[at]
            if rotation and not (
                rotation.out_of or rotation in self._numbers or rows.question_ids[at]
            ):
                rows.rotations[at] = None  # Its reference would not move with it.
            own = {name: column[at] for name, column in shared.items()}
            if any(own.values()):
                _check_question(own, theirs)
                _check_options(own, theirs)
            for name, column in shared.items():
                column[at] = own[name] or theirs[name]
            rows.options[at] = theirs["options"] or own["options"]
            rows.references[at] = theirs["references"]
            if theirs["groups"]:
                rows.groups[at], rows.subgroups[at] = theirs["groups"], theirs["subgroups"]

    def unanswered(self) -> list[Record]:
        """The id and rotation of each reference that no row was joined to."""
        keys = (key for key, number in self._numbers.items() if not self._answered[number])
        return [
            {"id": key.question, "rotation": key.name} if isinstance(key, Rotation) else {"id": key}
            for key in keys
        ]
