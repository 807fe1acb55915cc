"""Hold a batch's failed requests back, since a retry may come before or after its failure."""

from collections.abc import Container, Iterator

from tram_eval.reading.columns.flattening import FlatBatch
from tram_eval.reading.logs.layout import FAILED, REQUEST


class Failures:
    def __init__(self) -> None:
        self._held: dict[str, FlatBatch] = {}

    def hold(self, batch: FlatBatch) -> FlatBatch:
        """The batch without its failed requests."""
        if FAILED not in batch.records[0]:
            return batch
        records, places = [], []
        for record, place in zip(batch.records, batch.places, strict=True):
            if record[FAILED] and REQUEST in record:
                alone = batch._replace(records=[record], places=[place])
                self._held.setdefault(record[REQUEST], alone)
            else:
                records.append(record)
                places.append(place)
        return batch._replace(records=records, places=places)

    def not_retried(self, answered: Container[object]) -> Iterator[FlatBatch]:
        return (batch for key, batch in self._held.items() if key not in answered)
