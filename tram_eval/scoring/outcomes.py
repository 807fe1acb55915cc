"""From answers to counts, which are all that a report needs."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence, Set
from functools import cached_property
from itertools import repeat
from typing import Any, NamedTuple

from tram_eval.core.answer import LETTERS, Labels
from tram_eval.core.extractors import strict_letters, strict_rules
from tram_eval.core.robust import texts_of
from tram_eval.core.tally import Marks
from tram_eval.reading.steps.cells import FileRows, unrotated
from tram_eval.scoring.digest import Contents
from tram_eval.scoring.option_orders import Choice, Order, new_letters, order_of, relettered
from tram_eval.scoring.scored import Reviewed, Scored
from tram_eval.tram.tasks import F1_TASKS, task_of


class RotatedRow(NamedTuple):
    """A row as one rotation of its question."""

    name: int | str
    out_of: int | None
    reference: str | None  # These two as letters that no rotation changes, given the options.
    answer: str | None


class Outcome(NamedTuple):
    """All that a report needs of one row. Few outcomes differ, so their counts stay small."""

    group: str | None
    subgroup: str | None
    reference: str
    answer: str | None
    rule: str
    doubt: str | None
    is_cut_off: bool
    option_count: int
    strict_answer: str | None
    other_answer: str | None  # In the column that is checked against.
    texts: tuple[str, str | None] | None  # The right and the chosen text, where F1 needs them.
    labels: Labels
    multiple: bool
    reviewed: Reviewed | None
    rotated: RotatedRow | None
    first_answer: str | None  # Where the response stated another before its last.
    mark: bool | None  # Whether the script that wrote the file took the row for right.
    reordered: Choice | None = None  # Its letters in another row's order of the options.

    @property
    def is_right(self) -> bool:
        return self.answer == self.reference

    @property
    def choice(self) -> Choice:
        """Its letters, which can be set beside those of the question's other rows."""
        return self.reordered or Choice(self.reference, self.answer)

    def with_letters(self, letters: Mapping[str, str]) -> "Outcome":
        return self._replace(reordered=relettered(self.choice, letters))


Samples = tuple[Outcome, ...]  # Those of one question.


def marks_of(samples: Samples) -> Marks:
    each = (Marks.of(row.answer, row.reference, bool(row.doubt)) for row in samples)
    return Marks(*map(sum, zip(*each, strict=True)))


def _texts(
    rows: FileRows, letters: Sequence[str | None]
) -> Iterable[tuple[str, str | None] | None]:
    wanted = {group for group in set(rows.groups) if group and task_of(group) in F1_TASKS}
    if not wanted:
        return repeat(None)
    texts = (dict(zip(LETTERS, each or (), strict=False)) for each in rows.options)
    return [
        (text[reference], text.get(letter or "")) if reference in text and group in wanted else None
        for group, text, reference, letter in zip(
            rows.groups, texts, rows.references, letters, strict=True
        )
    ]


def _rotated_row(rows: FileRows, at: int, letter: str | None) -> RotatedRow | None:
    if not (rotation := rows.rotations[at]):
        return None
    texts = texts_of(rows.options[at], rows.labels[at])
    return RotatedRow(
        *rotation[1:], unrotated(rows.references[at], texts), unrotated(letter, texts)
    )


def _outcomes(scored: Scored) -> Iterable[tuple[Any, ...]]:
    """Plain tuples in the order of `Outcome`, which are much quicker to build."""
    rows = scored.batch.rows
    strict = strict_letters(rows.responses)
    doubts: Iterable[str | None]
    firsts: Iterable[str | None] = repeat(None)
    cut_off: Iterable[bool]
    if scored.extractor == "strict" and not any(scored.endings) and not scored.corrected:
        letters, doubts, cut_off = strict, repeat(None), repeat(False)
        rules = strict_rules(letters, rows.responses)
    else:
        letters, cut_off, firsts = scored.letters, scored.cut_off, (a.first for a in scored.answers)
        doubts, rules = (each.doubt for each in scored.answers), [a.rule for a in scored.answers]
    counts = [len(each or ()) for each in rows.options] if any(rows.options) else repeat(0)
    places, nothing = range(len(rows)), repeat(None)
    reviewed = map(scored.reviewed.get, places) if scored.reviewed else nothing
    rotated = map(_rotated_row, repeat(rows), places, letters) if any(rows.rotations) else nothing
    return zip(
        *(rows.groups, rows.subgroups, rows.references, letters, rules, doubts, cut_off, counts),
        *(
            strict,
            rows.checks,
            _texts(rows, letters),
            rows.labels,
            rows.multiple,
            reviewed,
            rotated,
        ),
        firsts,
        rows.marks,
        strict=False,
    )


class Outcomes:
    """Counts of questions by the outcomes of their samples."""

    def __init__(
        self,
        is_compared: bool = False,
        may_have_draw: bool = False,
        has_a_stored_draw: bool = False,
    ) -> None:
        self._is_compared, self._may_have_draw = is_compared, may_have_draw
        self._contents = Contents()
        # Before 0.5.0, a row with no usual id went by its number, and so did a draw of such rows.
        self._by_number = Contents() if has_a_stored_draw else None
        self.rows = 0
        self._single: Counter[tuple[Any, ...]] = Counter()
        self._sampled: dict[Hashable, list[tuple[Any, ...]]] = {}
        self._known: dict[tuple[Any, ...], tuple[Any, ...]] = {}
        self.orders: dict[Hashable, Order] = {}  # That of each question's first row.

    def add(self, scored: Scored) -> None:
        rows = scored.batch.rows
        vars(self).pop("by_question", None)
        self.rows += len(rows)
        for at, question in enumerate(scored.questions() if self._may_have_draw else ()):
            key = question if self._is_compared else None
            self._contents.add(key, scored.digest(at))
            if self._by_number:
                self._by_number.add(key, scored.digest_by_number(at))
        if not self._is_compared and set(scored.variants) == {None} and not any(rows.question_ids):
            self._single.update(_outcomes(scored))
            return
        outcomes = _outcomes(scored)
        if any(rows.options):
            orders = map(order_of, rows.options, rows.labels)
            outcomes = map(self._in_first_order, scored.questions(), outcomes, orders)
        for question, outcome in zip(scored.questions(), outcomes, strict=True):
            self._sampled.setdefault(question, []).append(self._known.setdefault(outcome, outcome))

    def _in_first_order(
        self, question: Hashable, outcome: tuple[Any, ...], order: Order | None
    ) -> tuple[Any, ...]:
        if order is None:
            return outcome
        letters = new_letters(order, self.orders.setdefault(question, order))
        return Outcome(*outcome).with_letters(letters) if letters else outcome

    def in_order(self, question: Hashable, order: Order | None) -> Samples:
        """A question's samples, whose choices are lettered as in that order of its options."""
        samples = self.by_question[question]
        letters = new_letters(self.orders.get(question), order)
        return tuple(row.with_letters(letters) for row in samples) if letters else samples

    @property
    def questions(self) -> Set[Hashable]:
        """Only where they are compared, or have samples."""
        return self._sampled.keys()

    @cached_property
    def by_question(self) -> dict[Hashable, Samples]:
        """Each question's samples."""
        named = {plain: Outcome(*plain) for plain in self._known}
        if any(outcome.rotated for outcome in named.values()):  # Runs pair by the first rotation.
            for each in self._sampled.values():
                each.sort(key=lambda plain: str((named[plain].rotated or "")[:1]))
        return {key: tuple(map(named.__getitem__, each)) for key, each in self._sampled.items()}

    def counts(self) -> Counter[Samples]:
        counts: Counter[Samples] = Counter()
        counts.update({(Outcome(*plain),): count for plain, count in self._single.items()})
        counts.update(self.by_question.values())
        return counts

    def sizes(self, left_out: Set[Hashable]) -> dict[str, int]:
        """The number of rows by their digest: of all rows, and of those that are compared."""
        compared = self.rows - sum(len(self._sampled.get(each, ())) for each in left_out)
        sizes = {}
        for contents in filter(None, (self._contents, self._by_number)):
            sizes[contents.without(left_out)] = compared
            sizes[contents.without(())] = self.rows
        return sizes
