"""Join a run to right answers that lie in another file."""

import marshal
from array import array
from collections.abc import Container, Iterable
from typing import IO, Any, NamedTuple

from tram_eval.core.answer import Labels, Options
from tram_eval.core.inputs import show
from tram_eval.reading.account import Account
from tram_eval.reading.columns.cells import Fingerprint, Rows
from tram_eval.reading.logs.known import BatchResults

_ERROR_FILE = " OpenAI puts failed requests in a separate error file: score it with the results."


class _Question(NamedTuple):
    reference: str
    options: Options
    labels: Labels
    multiple: bool
    group: str | None
    subgroup: str | None
    prompt: Fingerprint | None
    protocol: tuple[Any, ...] | None
    text: str | None


class References:
    """The questions lie in a temporary file once they are many, and only their ids in memory."""

    def __init__(self, batches: Iterable[Rows], store: IO[bytes]) -> None:
        self._store, self._numbers, self._ends = store, dict[str | None, int](), array("q", [0])
        for rows in batches:
            questions = zip(
                *(rows.references, rows.options, rows.labels, rows.multiple),
                *(rows.groups, rows.subgroups, rows.prompts, rows.protocols, rows.questions),
                strict=True,
            )
            for key, question in zip(rows.ids, questions, strict=True):
                self._numbers[key] = len(self._ends)
                self._ends.append(self._ends[-1] + store.write(marshal.dumps(question)))

    def _question(self, key: str | None) -> _Question:
        if not (number := self._numbers.get(key)):
            raise ValueError(f"The id {show(key)} has no reference in the references file.")
        self._store.seek(start := self._ends[number - 1])
        return _Question(*marshal.loads(self._store.read(self._ends[number] - start)))

    def join(self, rows: Rows) -> None:
        """Give each row its question's answer, options and group, or raise ValueError."""
        for at, question in enumerate(map(self._question, rows.ids)):
            own, theirs = rows.options[at], question.options
            if own and theirs and [*map(str.strip, own)] != [*map(str.strip, theirs)]:
                raise ValueError("The options differ from those in the references file.")
            rows.references[at], rows.options[at] = question.reference, theirs or own
            rows.labels[at] = rows.labels[at] or question.labels
            rows.multiple[at] = rows.multiple[at] or question.multiple
            rows.prompts[at] = rows.prompts[at] or question.prompt
            rows.protocols[at] = rows.protocols[at] or question.protocol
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
                * (BatchResults.kind in account.formats)
            )
