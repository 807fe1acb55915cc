"""Look over a whole run that has waited, and decide what each of its rows is."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from os.path import commonpath

from tram_eval.core.inputs import show
from tram_eval.errors import Conflict, DataError
from tram_eval.reading.history import namesakes
from tram_eval.reading.history.identity import Content, question_keys, texts_asked
from tram_eval.reading.history.ledger import Ledger
from tram_eval.reading.history.repeats import AS_SEPARATE, Run, Unsettled, Verdicts, settle
from tram_eval.reading.history.sightings import (
    FILE,
    Held,
    Sighting,
    grouped,
    scope_name,
    sightings_in,
)
from tram_eval.reading.read_log import ReadLog

_MOST_VALUES = 10_000  # A column with more names no subject, model or sample.
Batches = Callable[[], Iterable[Held]]  # It gives them anew each time.


@dataclass
class Judgement:
    scope: str | None = None  # The column or file within which the ids count.
    prefixes: dict[str, str] = field(default_factory=dict)  # By each of its values.
    ignores_ids: bool = False
    ignores_texts: bool = False
    by_detail: set[int] = field(default_factory=set)  # Rows that only prompt or picture sets apart.
    verdicts: Verdicts = field(default_factory=Verdicts)

    def renamed(self, held: Held) -> Held:
        """With the ids that tell the questions apart, or with none."""
        rows = held.batch.rows
        if self.ignores_ids:
            rows.ids = [None] * len(rows)
            rows.rotations = [None] * len(rows)
            rows.question_ids = [None] * len(rows)
        for at, value in enumerate(held.trait(self.scope) if self.scope else ()):
            prefix, rotation = self.prefixes[value], rows.rotations[at]
            rows.ids[at] = rows.ids[at] and f"{prefix}/{rows.ids[at]}"
            rows.question_ids[at] = rows.question_ids[at] and f"{prefix}/{rows.question_ids[at]}"
            if rotation:
                rows.rotations[at] = rotation._replace(question=f"{prefix}/{rotation.question}")
        return held


def _prefixes(scope: str, values: Iterable[str]) -> dict[str, str]:
    """Files of one name in several folders need their paths."""
    short = {value: scope_name(scope, value) for value in values}
    if len(set(short.values())) == len(short):
        return short
    return {value: value.removeprefix(commonpath(list(short))).lstrip("/\\") for value in short}


class _Judge:
    def __init__(self, batches: Batches, repeated: set[int], log: ReadLog) -> None:
        self._batches = batches
        self._log = log
        self.judgement = Judgement()
        self._values: dict[str, Counter[str]] = {}
        self._rows = 0
        self._has_sure_ids = True
        for held in batches():
            self._count(held)
        self._sightings = list(self._gathered(repeated))

    def _count(self, held: Held) -> None:
        self._rows += len(held.batch.places)
        self._has_sure_ids = self._has_sure_ids and held.has_sure_ids
        for name, cells in held.traits.items():
            counts = self._values.setdefault(name, Counter())
            if len(counts) <= _MOST_VALUES or name == FILE:
                counts.update(cells)

    def _renamed_batches(self) -> Iterator[Held]:
        return map(self.judgement.renamed, self._batches())

    def _gathered(self, repeated: set[int]) -> Iterator[Sighting]:
        earlier = 0
        for held in self._renamed_batches():
            yield from sightings_in(held, earlier, repeated)
            earlier += len(held.batch.places)

    def _look_again(self) -> None:
        ledger = Ledger()
        for held in self._renamed_batches():
            ledger.add(question_keys(held.batch.rows))
        self._sightings = list(self._gathered(ledger.repeated()))

    @property
    def _questions(self) -> list[list[Sighting]]:
        return grouped(self._sightings, lambda each: each.question)

    @property
    def _has_ids(self) -> bool:
        return any(isinstance(each.question, str) for each in self._sightings)

    def _scope(self) -> str | None:
        questions = self._questions
        values = {name: it for name, it in self._values.items() if len(it) <= _MOST_VALUES}
        if namesakes.conflicts(questions):
            return namesakes.scope_of(self._sightings, values)
        # With nothing else to go by, two tasks have questions of their own.
        tasks = (len({each.traits.get("task") for each in rows}) > 1 for rows in questions)
        return "task" if any(tasks) and not namesakes.are_the_same_questions(questions) else None

    def _tell_ids_apart(self) -> None:
        judgement = self.judgement
        is_joined = self._log.reading.references is not None
        if not is_joined and (scope := self._scope()):
            judgement.scope = scope
            values = list(self._values[scope])
            if scope != FILE:  # Every row has a file, but some may lack the column.
                values.insert(0, "")
            judgement.prefixes = _prefixes(scope, values)
            return self._look_again()
        if is_joined or not namesakes.conflicts(self._questions):
            return None
        if not self._has_sure_ids or namesakes.texts_tell_apart(self._questions):
            judgement.ignores_ids = True
            self._look_again()
        return None

    def _refuse_conflicts(self) -> None:
        if self._log.reading.repeats == "separate":
            return
        for each in namesakes.conflicts(self._questions):
            cause = (
                f"The id {show(each.question)} is there again with another reference or other "
                "options. Give each question an id of its own."
            )
            self._log.reject(each.file, each.place, Conflict(cause, AS_SEPARATE))
            self.judgement.verdicts.skipped.add(each.number)
        skipped = self.judgement.verdicts.skipped
        self._sightings = [each for each in self._sightings if each.number not in skipped]

    def _texts_are_generic(self) -> bool:
        keys_by_text: Counter[tuple[int, str]] = Counter()
        for held in self._batches():
            rows = held.batch.rows
            asked = zip(texts_asked(rows), rows.passages, rows.options, held.details, strict=True)
            keys_by_text.update(zip(map(hash, asked), rows.references, strict=True))
        return namesakes.is_generic(keys_by_text)

    def _tell_texts_apart(self) -> None:
        if self._texts_are_generic():
            self.judgement.ignores_texts = True
            self._sightings = []
        sightings = []
        for rows in self._questions:
            details = {each.detail for each in rows}
            if len(details) > 1 and None not in details:
                self.judgement.by_detail.update(each.number for each in rows)
                rows = [it._replace(question=with_detail(it.question, it.detail)) for it in rows]
            sightings += rows
        self._sightings = sightings

    def _number_lone_samples(self) -> None:
        """A row with no number is a sample too, where its question's other rows have them."""
        for rows in self._questions:
            if any(each.sample is not None for each in rows):
                lone = (each.number for each in rows if each.sample is None)
                self.judgement.verdicts.samples.update(dict.fromkeys(lone, 0))

    def _settle(self) -> None:
        self._number_lone_samples()
        turns = grouped(self._sightings, lambda each: (each.question, each.turn))
        repeats = [each for each in turns if each[1:]]
        if not repeats:
            return
        surplus = sum(len(each) - 1 for each in repeats)
        run = Run(self._rows, self._rows - surplus, self._has_ids, self._values)
        verdicts = self.judgement.verdicts
        try:
            settle(repeats, run, self._log.reading.repeats, verdicts)
        except Unsettled as problem:
            if not (self._log.reading.skip_invalid and run.has_ids):
                raise DataError(problem.message) from None
            for first, *later in repeats:
                for each in later:
                    duplicate = ValueError(f"The id {show(first.question)} is a duplicate.")
                    self._log.reject(each.file, each.place, duplicate)
                    verdicts.skipped.add(each.number)

    def judge(self) -> Judgement:
        if self._has_ids:
            self._tell_ids_apart()
        if self._has_ids:
            self._refuse_conflicts()
        elif self._sightings:
            self._tell_texts_apart()
        self._settle()
        return self.judgement


def with_detail(question: Hashable, detail: int | None) -> Content:
    return Content(hash((question, detail)))


def judged(batches: Batches, repeated: set[int], log: ReadLog) -> Judgement:
    """`repeated` holds the hashes of the questions that are there more than once."""
    return _Judge(batches, repeated, log).judge() if repeated else Judgement()
