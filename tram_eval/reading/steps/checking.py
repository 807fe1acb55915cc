"""Turn flat records into checked rows, each read once. Where a batch fails, find the fault."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from tram_eval.core.extractors import UnreadableReference
from tram_eval.core.inputs import show
from tram_eval.core.problems import Hint, Problem, message_of
from tram_eval.core.robust import texts_of
from tram_eval.core.rows import RowProblem
from tram_eval.errors import Conflict, DataError
from tram_eval.reading.fields import Record
from tram_eval.reading.flattening import FlatBatch
from tram_eval.reading.places import Place
from tram_eval.reading.read_log import ReadLog, placed
from tram_eval.reading.steps.cells import BadKey, FileRows, to_rows, unrotated
from tram_eval.reading.steps.no_rows import is_no_row
from tram_eval.reading.survey.plan import Plan

_Asked = tuple[str | None, str | None, int | None]  # A reference, a group, and a hash of options.
Step = Callable[[FileRows], None]  # It completes or checks rows. A bad one raises ValueError.
FOR_ALL = object()  # Stands in for a letter that another extractor gave several samples together.


def _asked(rows: FileRows, at: int) -> _Asked:
    options, reference, group = rows.options[at], rows.references[at], rows.groups[at]
    if not rows.rotations[at]:
        return reference, group, hash(options) if options else None
    texts = texts_of(options, rows.labels[at])
    return unrotated(reference, texts), group, hash(tuple(sorted(texts))) if texts else None


def _are_one(first: _Asked, other: _Asked) -> bool:
    """Whether two samples can be of one question. What either lacks is no difference."""
    return all(a == b or None in (a, b) for a, b in zip(first, other, strict=True))


class SeenQuestions:
    """The questions read so far."""

    def __init__(self) -> None:
        self._keys: set[Hashable] = set()
        self._sampled: dict[object, _Asked] = {}  # The questions with samples or rotations.
        self._texts: Counter[tuple[int, str]] = Counter()  # With no ids: a hash, and a reference.

    def refuse_repeated_set(self) -> None:
        """A few questions may be alike by chance, as over different pictures. All cannot be."""
        times, texts = set(self._texts.values()), {text for text, _ in self._texts}
        if len(times) == 1 < min(times) and len(texts) == len(self._texts) > 1:
            raise DataError(
                f"Each question is there {min(times)} times, and the rows have no ids. Give each "
                "question an id, and remove any copies.",
                Hint("If the rows are samples, also name their numbers with {}.", "sample_column"),
            )

    def admit(self, rows: FileRows) -> None:
        """Remember all of a batch's ids, or raise ValueError and remember none."""
        if rows.ids[0] is None:
            if any(rows.prompts) or any(rows.questions):
                texts = zip(rows.prompts, rows.questions, rows.options, strict=True)
                pairs = zip(texts, rows.references, strict=True)
                self._texts.update((hash(text), key) for text, key in pairs if any(text[:2]))
            return
        fresh: set[Hashable] = set(rows.ids)
        alone = fresh
        sampled: dict[object, _Asked] = {}
        if set(rows.samples) != {None} or any(rows.rotations):
            fresh, alone = set(), set()
            for at, row in enumerate(zip(rows.ids, rows.samples, rows.rotations, strict=True)):
                key, sample, rotation = row
                if sample is None and not rotation:
                    alone.add(key)
                    fresh.add(key)
                    continue
                fresh.add((key, sample, rotation and str(rotation.name)))
                asked = _asked(rows, at)
                for name in {key, rotation.question if rotation else key}:
                    first = sampled.setdefault(name, self._sampled.get(name, asked))
                    if not _are_one(first, asked):
                        raise Conflict(
                            f"The samples of the id {show(name)} have different references, "
                            "groups or options. Give each question an id of its own."
                        )
        is_new = self._keys.isdisjoint(fresh) and self._keys.isdisjoint(sampled)
        is_new = is_new and alone.isdisjoint(sampled) and self._sampled.keys().isdisjoint(alone)
        if len(fresh) < len(rows.ids) or not is_new:
            raise Problem(
                f"The id {show(rows.ids[0])} is a duplicate of an earlier one.",
                Hint("If the rows are samples, name their numbers with {}.", "sample_column"),
            )
        self._keys.update(fresh)
        self._sampled |= sampled


class Batch(NamedTuple):
    """Rows, and where each came from."""

    rows: FileRows
    file: str
    places: Sequence[Place]


class PassedOver(ValueError):
    """A row whose reference was skipped, and has been counted there."""


def _reject(error: ValueError, file: str, place: Place, plan: Plan, log: ReadLog) -> None:
    if isinstance(error, UnreadableReference):
        raise DataError(placed(error.message, file, place)) from None
    is_one_of_a_few = isinstance(error, BadKey) and plan.most_keys_are_good
    names_several = any(hint.setting == "multiple" for hint in message_of(error).hints)
    if is_one_of_a_few and not names_several:
        # The other keys show how the column is read, so no other reading of it is advised.
        log.reject(file, place, ValueError(message_of(error).cause), is_chance=True)
    else:
        log.reject(file, place, error)


def checked(batch: FlatBatch, plan: Plan, steps: Sequence[Step], log: ReadLog) -> Batch:
    file = batch.origin.name

    def check(records: list[Record]) -> FileRows:
        rows = to_rows(records, plan, batch.origin, log.host.keeps_records)
        for step in steps:
            step(rows)
        return rows

    try:
        return Batch(check(batch.records), file, batch.places)
    except ValueError:
        good, places = FileRows(), []
    for record, place in zip(batch.records, batch.places, strict=True):
        try:
            good.extend(check([record]))
            places.append(place)
        except PassedOver:
            pass
        except ValueError as raised:
            if is_no_row(record, plan):
                log.no_rows += 1
                continue
            _reject(
                raised.error if isinstance(raised, RowProblem) else raised, file, place, plan, log
            )
    return Batch(good, file, places)


def one_response_a_row(batch: Batch) -> Batch:
    """Give each sample of a question a row of its own."""
    rows = batch.rows
    if list not in {*map(type, rows.responses), *map(type, rows.finishes)}:
        return batch
    counts = [len(each) if isinstance(each, list) else 1 for each in rows.responses]
    origins = [(at, number) for at, count in enumerate(counts) for number in range(count)]
    spread = rows.picked([at for at, _ in origins])
    for row, (at, number) in enumerate(origins):
        finishes, checks, marks = rows.finishes[at], rows.checks[at], rows.marks[at]
        if isinstance(finishes, list):
            spread.finishes[row] = finishes[number] if number < len(finishes) else None
        if counts[at] > 1:
            spread.responses[row] = rows.responses[at][number]
            # One letter for several samples is a vote, or the first's. There is no telling.
            is_each = isinstance(checks, list) and len(checks) == counts[at]
            spread.checks[row] = checks[number] if is_each else checks and FOR_ALL
            is_each_marked = isinstance(marks, list) and len(marks) == counts[at]
            spread.marks[row] = marks[number] if is_each_marked else None
            own = 1 if rows.samples[at] is None else rows.samples[at]
            if isinstance(own, int):
                spread.samples[row] = (own - 1) * counts[at] + number + 1
            else:
                spread.samples[row] = f"{own}.{number + 1}"
    return Batch(spread, batch.file, [batch.places[at] for at, _ in origins])
