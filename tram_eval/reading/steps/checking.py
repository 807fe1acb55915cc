"""Turn flat records into checked rows, each read once. Where a batch fails, find the fault."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from tram_eval.core.extractors import UnreadableReference
from tram_eval.core.problems import message_of
from tram_eval.core.rows import RowProblem
from tram_eval.errors import DataError
from tram_eval.reading.fields import Record, field_of
from tram_eval.reading.flattening import FlatBatch
from tram_eval.reading.logs.layout import FAILED
from tram_eval.reading.marks import tells_of_a_failure
from tram_eval.reading.places import Place
from tram_eval.reading.read_log import ReadLog, placed
from tram_eval.reading.steps.cells import BadKey, FileRows, ids_in, to_rows
from tram_eval.reading.steps.no_rows import is_no_row
from tram_eval.reading.survey.plan import Plan

Step = Callable[[FileRows], None]  # It completes or checks rows. A bad one raises ValueError.
FOR_ALL = object()  # Stands in for a letter that another extractor gave several samples together.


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


class Failure(NamedTuple):
    """A record that holds little but an id and an error."""

    id: str
    file: str
    place: Place
    error: ValueError


class Checked(NamedTuple):
    """A batch of records, how they were read, and the rows of those that were sound."""

    flat: FlatBatch
    plan: Plan
    batch: Batch
    failures: Sequence[Failure] = ()

    @property
    def sound_records(self) -> list[Record]:
        if len(self.batch.places) == len(self.flat.places):
            return self.flat.records
        by_place = dict(zip(self.flat.places, self.flat.records, strict=True))
        return [by_place[place] for place in self.batch.places]


def _as_failed(record: Record, plan: Plan) -> Record:
    """A request that failed may have an error in the place of its response."""
    name = plan.columns.get("response")
    has_failed = name and field_of(record, name) is None and tells_of_a_failure(record)
    return record | {name: None, FAILED: True} if name and has_failed else record


def checked(flat: FlatBatch, plan: Plan, steps: Sequence[Step], log: ReadLog) -> Checked:
    file = flat.origin.name

    def check(records: list[Record]) -> FileRows:
        rows = to_rows(records, plan, flat.origin, log.host.keeps_records)
        for step in steps:
            step(rows)
        return rows

    try:
        return Checked(flat, plan, Batch(check(flat.records), file, flat.places))
    except ValueError:
        good, places, failures = FileRows(), [], []
    for given, place in zip(flat.records, flat.places, strict=True):
        record = _as_failed(given, plan)
        try:
            good.extend(check([record]))
            places.append(place)
        except PassedOver:
            pass
        except ValueError as raised:
            error = raised.error if isinstance(raised, RowProblem) else raised
            [key] = ids_in([record], plan)
            if is_no_row(given, plan):
                log.no_rows += 1
            elif key and record is not given:
                failures.append(Failure(key, file, place, error))
            else:
                _reject(error, file, place, plan, log)
    return Checked(flat, plan, Batch(good, file, places), failures)


def count_responses(rows: FileRows) -> int:
    if list not in set(map(type, rows.responses)):
        return len(rows)
    return sum(len(each) if isinstance(each, list) else 1 for each in rows.responses)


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
            if rows.numbers:
                spread.numbers[row] += number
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
