"""Join a run to right answers that lie in another file."""

from collections.abc import Container, Iterable
from typing import NamedTuple

from tram_eval.core.answer import Labels, Options
from tram_eval.core.inputs import show
from tram_eval.reading.account import Account
from tram_eval.reading.cells import Fingerprint, Rows


class _Question(NamedTuple):
    reference: str
    options: Options
    labels: Labels
    multiple: bool
    group: str | None
    subgroup: str | None
    prompt: Fingerprint | None


class References:
    def __init__(self, batches: Iterable[Rows]) -> None:
        self._questions: dict[str | None, _Question] = {}
        for rows in batches:
            columns = (
                rows.references,
                rows.options,
                rows.labels,
                rows.multiple,
                rows.groups,
                rows.subgroups,
                rows.prompts,
            )
            self._questions.update(zip(rows.ids, map(_Question, *columns), strict=True))

    def join(self, rows: Rows) -> None:
        """Give each row its question's answer, options and group, or raise ValueError."""
        for at, key in enumerate(rows.ids):
            if (question := self._questions.get(key)) is None:
                raise ValueError(f"The id {show(key)} has no reference in the references file.")
            own, theirs = rows.options[at], question.options
            if own and theirs and [*map(str.strip, own)] != [*map(str.strip, theirs)]:
                raise ValueError("The options differ from those in the references file.")
            rows.references[at], rows.options[at] = question.reference, theirs or own
            rows.labels[at] = rows.labels[at] or question.labels
            rows.multiple[at] = rows.multiple[at] or question.multiple
            rows.prompts[at] = rows.prompts[at] or question.prompt
            if question.group:
                rows.groups[at], rows.subgroups[at] = question.group, question.subgroup

    def count_absent(self, answered: Container[object], account: Account) -> None:
        absent = [key for key in self._questions if key not in answered]
        account.no_response = len(absent)
        if absent:
            account.warn(
                f"{len(absent):,} of {len(self._questions):,} references have no response, and "
                f"are not in the score. The first has the id {show(absent[0])}."
            )
