"""The step from checked rows to rows in which each question counts once."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import accumulate

from tram_eval.reading.files import Spool
from tram_eval.reading.history.anchors import Anchors
from tram_eval.reading.history.identity import Content, question_keys
from tram_eval.reading.history.judging import Judgement, judged, with_detail
from tram_eval.reading.history.ledger import Ledger
from tram_eval.reading.history.sightings import Held
from tram_eval.reading.history.twins import Twins
from tram_eval.reading.read_log import ReadLog
from tram_eval.reading.steps.cells import FileRows
from tram_eval.reading.steps.checking import Batch, Checked, Failure
from tram_eval.reading.survey.plan import Plan

_FIRST_CHECK = 1000  # Rows.


class HasRepeats(Exception):
    """A run that was streamed has a question twice, and must be read again with care."""


class _Book:
    """What both ways of reading note of every batch."""

    def __init__(self, log: ReadLog) -> None:
        self.ledger = Ledger()
        self._log = log
        self._twins = Twins()
        self._failures: list[Failure] = []

    def add(self, checked: Checked) -> Sequence[Hashable]:
        self._failures += checked.failures
        keys = question_keys(checked.batch.rows) if checked.batch.places else []
        self.ledger.add(keys)
        if keys and keys[0] is None and not self._log.reading.repeats:
            self._twins.add(checked)
        return keys

    def close(self) -> None:
        """A record of nothing but a failure is no loss if its request was tried again."""
        self._twins.refuse()
        never_came = self.ledger.lacking(each.id for each in self._failures)
        for each in self._failures:
            if hash(each.id) in never_came:
                self._log.reject(each.file, each.place, each.error)
            else:
                self._log.repeated += 1


def _or_places(keys: Sequence[Hashable], batch: Batch) -> list[Hashable]:
    """A row that is just a row is known by where it stands."""
    if all(keys):
        return list(keys)
    return [key or (batch.file, place) for key, place in zip(keys, batch.places, strict=True)]


def streamed(checked: Iterable[Checked], log: ReadLog) -> Iterator[tuple[Batch, Plan]]:
    """Most runs have each question once, and need not wait. Any other raises HasRepeats."""
    book, next_check = _Book(log), _FIRST_CHECK
    for each in checked:
        keys = book.add(each)
        if len(book.ledger) >= next_check:
            next_check *= 8
            if book.ledger.repeated():
                raise HasRepeats
        if keys:
            each.batch.rows.keys = _or_places(keys, each.batch)
            yield each.batch, each.plan
    if book.ledger.repeated():
        raise HasRepeats
    book.close()


def _numbers(rows: FileRows, first: int) -> list[int]:
    """Each row's number from 1, where every sample counts, and then the next batch's first."""
    counts = (len(cell) if isinstance(cell, list) else 1 for cell in rows.responses)
    return list(accumulate(counts, initial=first))


def _counted_apart(key: Hashable, occurrence: int) -> Hashable:
    if isinstance(key, Content):
        return key._replace(occurrence=occurrence)
    return key if occurrence == 1 else f"{key} ({occurrence})"


def _apply(judgement: Judgement, held: Held, earlier: int) -> None:
    rows, verdicts = held.batch.rows, judgement.verdicts
    keys = [None] * len(rows) if judgement.ignores_texts else question_keys(rows)
    rows.keys = _or_places(keys, held.batch)
    for at, number in enumerate(range(earlier, earlier + len(rows))):
        if number in judgement.by_detail:
            rows.keys[at] = with_detail(rows.keys[at], held.details[at])
        if occurrence := verdicts.occurrences.get(number):
            rows.keys[at] = _counted_apart(rows.keys[at], occurrence)
            rows.ids[at] = rows.ids[at] and str(_counted_apart(rows.ids[at], occurrence))
        if (sample := verdicts.samples.get(number)) is not None:
            own = rows.samples[at]
            rows.samples[at] = sample if own is None else f"{own}.{sample}"


def _without(batch: Batch, dropped: set[int], earlier: int) -> Batch:
    kept = [at for at in range(len(batch.places)) if earlier + at not in dropped]
    if len(kept) == len(batch.places):
        return batch
    return Batch(batch.rows.picked(kept), batch.file, [batch.places[at] for at in kept])


def held_back(checked: Iterable[Checked], log: ReadLog) -> Iterator[tuple[Batch, Plan]]:
    """The rows wait in a temporary file until all have been seen. Their order stays."""
    book, anchors, plans = _Book(log), Anchors(), []
    with Spool() as spool:
        for each in checked:
            if book.add(each):
                anchors.note(each.batch.rows)
                spool.add(Held.of(each))
                plans.append(each.plan)
            if log.host.on_progress:
                log.host.on_progress(0)
        book.close()
        judgement = judged(spool.__iter__, book.ledger.repeated(), log)
        log.repeated += len(judgement.verdicts.left_out)
        dropped = judgement.verdicts.left_out | judgement.verdicts.skipped
        log.records -= len(dropped)
        earlier, next_number = 0, 1
        for held, plan in zip(map(judgement.renamed, spool), plans, strict=True):
            rows = held.batch.rows
            *rows.numbers, next_number = _numbers(rows, next_number)
            _apply(judgement, held, earlier)
            batch = _without(held.batch, dropped, earlier)
            earlier += len(rows)
            if batch.places:
                batch.rows.anchors = anchors.of(batch.rows, judgement.ignores_texts)
                yield batch, plan
