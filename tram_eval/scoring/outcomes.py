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


_Plain = tuple[Any, ...]  # The fields of an `Outcome`. Such a tuple is much quicker to build.


def marks_of(samples: Samples) -> Marks:
    each = [Marks.of(row.answer, row.reference, bool(row.doubt)) for row in samples]
    by_field = zip(*each, strict=True)
    return Marks(*map(sum, by_field))


def _texts_of_row(rows: FileRows, at: int, letter: str | None) -> tuple[str, str | None] | None:
    text_of = dict(zip(LETTERS, rows.options[at] or (), strict=False))
    reference = rows.references[at]
    if reference not in text_of:
        return None
    return text_of[reference], text_of.get(letter or "")


def _texts(rows: FileRows, letters: Sequence[str | None]) -> Iterable[Any]:
    groups_with_f1 = {group for group in set(rows.groups) if group and task_of(group) in F1_TASKS}
    if not groups_with_f1:
        return repeat(None)
    return [
        _texts_of_row(rows, at, letters[at]) if group in groups_with_f1 else None
        for at, group in enumerate(rows.groups)
    ]


def _rotated_row(rows: FileRows, at: int, letter: str | None) -> RotatedRow | None:
    rotation = rows.rotations[at]
    if not rotation:
        return None
    texts = texts_of(rows.options[at], rows.labels[at])
    return RotatedRow(
        name=rotation.name,
        out_of=rotation.out_of,
        reference=unrotated(rows.references[at], texts),
        answer=unrotated(letter, texts),
    )


def _answer_columns(scored: Scored, strict: list[str | None]) -> dict[str, Any]:
    """Strict's letters say all, unless an ending or a correction changes an answer."""
    if scored.extractor == "strict" and not any(scored.endings) and not scored.corrected:
        return {
            "answer": strict,
            "rule": strict_rules(strict, scored.batch.rows.responses),
            "doubt": repeat(None),
            "is_cut_off": repeat(False),
            "first_answer": repeat(None),
        }
    return {
        "answer": scored.letters,
        "rule": [answer.rule for answer in scored.answers],
        "doubt": [answer.doubt for answer in scored.answers],
        "is_cut_off": scored.cut_off,
        "first_answer": [answer.first for answer in scored.answers],
    }


def _outcomes(scored: Scored) -> Iterable[_Plain]:
    """It builds a column for each field. One that no row has is repeated, which costs nothing."""
    rows = scored.batch.rows
    strict = strict_letters(rows.responses)
    columns = _answer_columns(scored, strict)
    letters = columns["answer"]
    columns |= {
        "group": rows.groups,
        "subgroup": rows.subgroups,
        "reference": rows.references,
        "option_count": repeat(0),
        "strict_answer": strict,
        "other_answer": rows.checks,
        "texts": _texts(rows, letters),
        "labels": rows.labels,
        "multiple": rows.multiple,
        "reviewed": repeat(None),
        "rotated": repeat(None),
        "mark": rows.marks,
        "reordered": repeat(None),
    }
    if any(rows.options):
        columns["option_count"] = [len(options or ()) for options in rows.options]
    if scored.reviewed:
        columns["reviewed"] = map(scored.reviewed.get, range(len(rows)))
    if any(rows.rotations):
        columns["rotated"] = [_rotated_row(rows, at, letter) for at, letter in enumerate(letters)]
    return zip(*(columns[name] for name in Outcome._fields), strict=False)


def _by_rotation(outcome: Outcome) -> str:
    return repr(outcome.rotated.name) if outcome.rotated else ""


class Outcomes:
    """Counts of questions by the outcomes of their samples."""

    def __init__(
        self,
        is_compared: bool = False,
        may_have_draw: bool = False,
        has_a_stored_draw: bool = False,
    ) -> None:
        self._is_compared = is_compared
        self._may_have_draw = may_have_draw
        self._contents = Contents()
        # Before 0.5.0, a row with no usual id went by its number, and so did a draw of such rows.
        self._by_number = Contents() if has_a_stored_draw else None
        self.rows = 0
        self._single: Counter[_Plain] = Counter()  # Of questions that need not be told apart.
        self._sampled: dict[Hashable, list[_Plain]] = {}  # By question.
        self._known: dict[_Plain, _Plain] = {}  # Equal outcomes share one tuple.
        self.orders: dict[Hashable, Order] = {}  # That of each question's first row.

    def add(self, scored: Scored) -> None:
        rows = scored.batch.rows
        vars(self).pop("by_question", None)
        self.rows += len(rows)
        if self._may_have_draw:
            self._add_contents(scored)

        outcomes = _outcomes(scored)
        has_samples = set(scored.variants) != {None} or any(rows.question_ids)
        if not self._is_compared and not has_samples:
            self._single.update(outcomes)
            return
        if any(rows.options):
            orders = map(order_of, rows.options, rows.labels)
            outcomes = map(self._in_first_order, scored.questions(), outcomes, orders)
        for question, outcome in zip(scored.questions(), outcomes, strict=True):
            shared = self._known.setdefault(outcome, outcome)
            self._sampled.setdefault(question, []).append(shared)

    def _add_contents(self, scored: Scored) -> None:
        for at, question in enumerate(scored.questions()):
            # Only a comparison leaves questions out.
            key = question if self._is_compared else None
            self._contents.add(key, scored.digest(at))
            if self._by_number:
                self._by_number.add(key, scored.digest_by_number(at))

    def _in_first_order(self, question: Hashable, outcome: _Plain, order: Order | None) -> _Plain:
        if order is None:
            return outcome
        first_order = self.orders.setdefault(question, order)
        letters = new_letters(order, first_order)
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
                each.sort(key=lambda plain: _by_rotation(named[plain]))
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
