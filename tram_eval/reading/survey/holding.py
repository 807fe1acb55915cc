"""Hold a run's records back until the survey has seen enough of them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from tram_eval.core.problems import Hint
from tram_eval.errors import ColumnError, DataError
from tram_eval.reading.files import Spool
from tram_eval.reading.flattening import FlatBatch, Origin
from tram_eval.reading.survey.deciding import survey
from tram_eval.reading.survey.ids import Questions
from tram_eval.reading.survey.plan import Ambiguity, Plan
from tram_eval.reading.survey.sample import Sample, usual_names
from tram_eval.reading.survey.told import Told

OPENING_ROWS = 5000


def opening_of(batches: Iterable[FlatBatch]) -> Iterator[FlatBatch]:
    rows = 0
    for batch in batches:
        yield batch
        rows += len(batch.records)
        if rows >= OPENING_ROWS:
            return


@dataclass
class _Shape:
    """Files with the same columns, which share one plan."""

    origin: Origin  # Of the first.
    sample: Sample
    plan: Plan | None = None  # The one that its rows have been read by so far.


class Surveyor:
    def __init__(self, is_references: bool, references: Questions | None = None) -> None:
        self._is_references = is_references
        self._references = references
        self._shapes: dict[tuple[object, ...], _Shape] = {}
        self._by_file: dict[Origin, _Shape] = {}

    def _shape_of(self, batch: FlatBatch) -> _Shape:
        origin = batch.origin
        if origin not in self._by_file:
            key = origin.layout, id(origin.reading), origin.has_lists, usual_names(batch.records)
            shape = self._shapes.setdefault(key, _Shape(origin, Sample(origin.has_lists)))
            self._by_file[origin] = shape
        return self._by_file[origin]

    def _survey(self, shape: _Shape) -> Plan | Ambiguity:
        origin = shape.origin
        told = Told(
            file=origin.name,
            reading=origin.reading,
            layout=origin.layout,
            is_references=self._is_references,
            columns=shape.sample.columns(),
        )
        return survey(shape.sample, told, self._references)

    def first_look(self, batches: Sequence[FlatBatch]) -> Plan | Ambiguity:
        """What some batches of one file show."""
        shape = self._shape_of(batches[0])
        for batch in batches:
            shape.sample.add(batch.records)
        return self._survey(shape)

    def _adopt(self, shape: _Shape, outcome: Plan | Ambiguity) -> None:
        if isinstance(outcome, Ambiguity):
            raise ColumnError(outcome.question)
        if outcome.is_unread and (guess := shape.origin.guessed_encoding):
            raise DataError(
                f"No response in {shape.origin.name} can be read, and its encoding was only "
                f"guessed to be {guess}.",
                Hint("Name the right one, such as cp932, gbk or mac_roman, with {}.", "encoding"),
            )
        for role in ("response", "reference"):
            before = shape.plan.columns.get(role) if shape.plan else None
            if before and before != outcome.columns.get(role):
                cause = f"In {shape.origin.name}, the {role} moves from {before!r} to another "
                cause += f"column, {outcome.columns.get(role)!r}. Give it one name in all rows."
                raise DataError(cause)
        shape.plan = outcome

    def _hold(self, batches: Iterator[FlatBatch], spool: Spool) -> list[Origin]:
        """A plan with no rivals needs only the opening. Any other is made from all of the rest."""
        origins, rows = [], 0
        shapes: dict[int, _Shape] = {}
        outcomes: list[Plan | Ambiguity] = []
        for batch in batches:
            shape = self._shape_of(batch)
            shapes[id(shape)] = shape
            shape.sample.add(batch.records)
            spool.add((batch.records, batch.places))
            origins.append(batch.origin)
            ends_the_opening = rows < OPENING_ROWS <= rows + len(batch.records)
            rows += len(batch.records)
            outcomes = list(map(self._survey, shapes.values())) if ends_the_opening else []
            if outcomes and all(isinstance(it, Plan) and not it.has_rivals for it in outcomes):
                break
        outcomes = outcomes or list(map(self._survey, shapes.values()))
        for shape, outcome in zip(shapes.values(), outcomes, strict=True):
            self._adopt(shape, outcome)
        return origins

    def planned(self, batches: Iterable[FlatBatch]) -> Iterator[tuple[FlatBatch, Plan]]:
        rest = iter(batches)
        for batch in rest:
            shape = self._shape_of(batch)
            # A JSON file may bring a column in only after many rows.
            if shape.plan and shape.sample.names.issuperset(set().union(*batch.records)):
                yield batch, shape.plan
                continue
            with Spool() as spool:
                origins = self._hold(chain([batch], rest), spool)
                for origin, (records, places) in zip(origins, spool, strict=True):
                    plan = self._by_file[origin].plan
                    assert plan
                    yield FlatBatch(records, places, origin), plan
