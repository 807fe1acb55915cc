"""Questions that one run of a comparison has, and another lacks."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from collections.abc import Set as AbstractSet
from dataclasses import replace

from tram_eval.core.inputs import show
from tram_eval.core.problems import Hint
from tram_eval.errors import DataError
from tram_eval.reading.logs.layout import NO_RESPONSE
from tram_eval.reading.read_log import COUNT_MISSING, ReadSummary
from tram_eval.reading.steps.cells import FileRows
from tram_eval.reading.steps.checking import Batch

_COMPARE_THE_REST = Hint("To compare only the questions that all have, use {}.", "missing", "skip")


def refuse_partial_runs(
    questions: Mapping[str, AbstractSet[Hashable]], summaries: Iterable[ReadSummary]
) -> None:
    """The runs come by their titles. A record that was skipped has been owned up to."""
    everything = set[Hashable]().union(*questions.values())
    for (title, own), read in zip(questions.items(), summaries, strict=True):
        lacking = len(everything) - len(own)
        if lacking <= read.invalid:
            continue
        key = next(key for other in questions.values() for key in other if key not in own)
        example = f" The first has the id {show(key)}." if isinstance(key, str) else ""
        cause = (
            f"{title} lacks {lacking:,} of the {len(everything):,} questions that the runs have."
        )
        raise DataError(cause + example, COUNT_MISSING, _COMPARE_THE_REST)


def _without_responses(rows: FileRows) -> FileRows:
    n = len(rows)
    return replace(
        rows,
        responses=[""] * n,
        finishes=[NO_RESPONSE] * n,
        logged=[None] * n,
        failed=[None] * n,
        samples=[None] * n,
        checks=[None] * n,
        marks=[None] * n,
        records=[{} for _ in range(n)],
    )


def absent_rows(others: Iterable[Batch], own: AbstractSet[Hashable]) -> Iterator[Batch]:
    """A row with no response for each question, and each rotation, that only other runs have."""
    given: set[Hashable] = set()
    for batch in others:
        rows = batch.rows
        picked = []
        places = []
        for at, (key, rotation) in enumerate(zip(rows.keys, rows.rotations, strict=True)):
            turn = key, rotation.name if rotation else None
            if key not in own and turn not in given:
                given.add(turn)
                picked.append(at)
                places.append(f"absent row {len(given)}")
        if picked:
            yield Batch(_without_responses(rows.picked(picked)), "the run", places)
