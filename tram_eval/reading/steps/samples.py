"""Give each sample of a question a row of its own."""

from tram_eval.reading.columns.cells import FileRows
from tram_eval.reading.steps.checking import Batch

FOR_ALL = object()  # Stands in for a letter that another extractor gave several samples together.


def one_response_a_row(batch: Batch) -> Batch:
    rows = batch.rows
    if list not in {*map(type, rows.responses), *map(type, rows.finishes)}:
        return batch
    counts = [len(each) if isinstance(each, list) else 1 for each in rows.responses]
    origins = [(at, number) for at, count in enumerate(counts) for number in range(count)]
    spread = FileRows()
    for name, values in rows.columns.items():
        setattr(spread, name, [values[at] for at, _ in origins])
    for row, (at, number) in enumerate(origins):
        if isinstance(finishes := rows.finishes[at], list):
            spread.finishes[row] = finishes[number] if number < len(finishes) else None
        if counts[at] > 1:
            spread.responses[row] = rows.responses[at][number]
            # One letter for several samples is a vote, or the first's. There is no telling.
            is_each = isinstance(checks := rows.checks[at], list) and len(checks) == counts[at]
            spread.checks[row] = checks[number] if is_each else rows.checks[at] and FOR_ALL
            own = 1 if rows.samples[at] is None else rows.samples[at]
            is_number = isinstance(own, int)
            spread.samples[row] = (
                (own - 1) * counts[at] + number + 1 if is_number else f"{own}.{number + 1}"
            )
    return Batch(spread, batch.file, [batch.places[at] for at, _ in origins])
