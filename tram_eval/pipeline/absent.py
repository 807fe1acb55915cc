"""Questions that one run of a comparison has, and another lacks."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from collections.abc import Set as AbstractSet

from tram_eval.core.inputs import show
from tram_eval.core.problems import Hint
from tram_eval.errors import DataError
from tram_eval.reading.logs.layout import NO_RESPONSE
from tram_eval.reading.read_log import COUNT_MISSING, ReadLog
from tram_eval.reading.steps.checking import Batch

_COMPARE_THE_REST = Hint("To compare only the questions that all have, use {}.", "missing", "skip")


def refuse_partial_runs(
    questions: Mapping[str, AbstractSet[Hashable]], logs: Iterable[ReadLog]
) -> None:
    """The runs come by their titles. A record that was skipped has been owned up to."""
    everything = set[Hashable]().union(*questions.values())
    for (title, own), log in zip(questions.items(), logs, strict=True):
        lacking = len(everything) - len(own)
        if lacking <= log.invalid:
            continue
        key = next(key for other in questions.values() for key in other if key not in own)
        example = f" The first has the id {show(key)}." if isinstance(key, str) else ""
        cause = (
            f"{title} lacks {lacking:,} of the {len(everything):,} questions that the runs have."
        )
        raise DataError(cause + example, COUNT_MISSING, _COMPARE_THE_REST)


def absent_rows(others: Iterable[Batch], own: AbstractSet[Hashable]) -> Iterator[Batch]:
    """A row with no response for each question, and each rotation, that only other runs have."""
    given: set[Hashable] = set()
    for rows, _, _ in others:
        places = []
        for at, (key, rotation) in enumerate(zip(rows.keys, rows.rotations, strict=True)):
            turn = key, rotation and rotation.name
            if key not in own and turn not in given:
                given.add(turn)
                places.append(at)
        if not places:
            continue
        absent = rows.picked(places)
        for name in ("logged", "failed", "samples", "checks", "marks"):
            setattr(absent, name, [None] * len(places))
        absent.responses = [""] * len(places)
        absent.finishes = [NO_RESPONSE] * len(places)
        absent.records = [{} for _ in places]
        numbers = range(len(given) - len(places) + 1, len(given) + 1)
        yield Batch(absent, "the run", [f"absent row {number}" for number in numbers])
