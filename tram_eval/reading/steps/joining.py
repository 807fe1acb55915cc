"""Join a run to right answers that lie in another file."""

import marshal
from array import array
from collections.abc import Container, Iterable
from typing import IO, Any, NamedTuple

from tram_eval.core.answer import Labels, Options
from tram_eval.core.inputs import show
from tram_eval.errors import Conflict
from tram_eval.reading.account import Account
from tram_eval.reading.columns.cells import FileRows, Fingerprint
from tram_eval.reading.logs.batches import Batches
from tram_eval.reading.rotations import Rotation

_ERROR_FILE = " OpenAI puts failed requests in a separate error file: score it with the results."


class _Question(NamedTuple):
    reference: str
    options: Options
    from_prompt: bool
    labels: Labels
    multiple: bool
    group: str | None
    subgroup: str | None
    prompt: Fingerprint | None
    prompt_setting: tuple[Any, ...] | None
    text: str | None


class References:
    """The questions lie in a temporary file once they are many, and only their ids in memory."""

    def __init__(self, batches: Iterable[FileRows], store: IO[bytes]) -> None:
        self._store, self._numbers, self._ends = store, dict[str | None, int](), array("q", [0])
        self._rotated: dict[Rotation | None, int] = {}
        for rows in batches:
            questions = zip(
                *(rows.references, rows.options, rows.from_prompt, rows.labels, rows.multiple),
                *(rows.groups, rows.subgroups, rows.prompts, rows.prompt_settings, rows.questions),
                strict=True,
            )
            for key, rotation, question in zip(rows.ids, rows.rotations, questions, strict=True):
                # An id that several rotations share finds none of them by itself.
                self._numbers[key] = 0 if key in self._numbers else len(self._ends)
                if rotation and not rotation.out_of:
                    self._rotated[rotation] = len(self._ends)
                self._ends.append(self._ends[-1] + store.write(marshal.dumps(question)))

    def _question(self, key: str | None, rotation: Rotation | None) -> _Question:
        if not (number := self._rotated.get(rotation) or self._numbers.get(key)):
            which = " for this row's rotation" * (key in self._numbers)
            raise ValueError(f"The id {show(key)} has no reference{which} in the references file.")
        self._store.seek(start := self._ends[number - 1])
        return _Question(*marshal.loads(self._store.read(self._ends[number] - start)))

    def join(self, rows: FileRows) -> None:
        """Give each row its question's answer, options and group, or raise ValueError."""
        for at, question in enumerate(map(self._question, rows.ids, rows.rotations)):
            if (turn := rows.rotations[at]) and not turn.out_of and turn not in self._rotated:
                rows.rotations[at] = None  # Its reference would not move with it.
            own, theirs = rows.options[at], question.options
            is_given = own and not rows.from_prompt[at]
            if theirs and not (is_given and question.from_prompt):
                if own and is_given and [*map(str.strip, own)] != [*map(str.strip, theirs)]:
                    raise Conflict("The options differ from those in the references file.")
                rows.options[at], rows.from_prompt[at] = theirs, question.from_prompt
            rows.references[at] = question.reference
            rows.labels[at] = rows.labels[at] or question.labels
            rows.multiple[at] = rows.multiple[at] or question.multiple
            rows.prompts[at] = rows.prompts[at] or question.prompt
            rows.prompt_settings[at] = rows.prompt_settings[at] or question.prompt_setting
            rows.questions[at] = rows.questions[at] or question.text
            if question.group:
                rows.groups[at], rows.subgroups[at] = question.group, question.subgroup

    def count_absent(self, answered: Container[object], account: Account) -> None:
        absent = [key for key in self._numbers if key not in answered]
        account.no_response = len(absent)
        if absent:
            account.warn(
                f"{len(absent):,} of {len(self._numbers):,} references have no response, and "
                f"are not in the score. The first has the id {show(absent[0])}."
                + _ERROR_FILE
                * (Batches.kind in account.formats)
            )
