"""Which drawn review is a run's, and whether it is filled in."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from tram_eval.core.problems import Message
from tram_eval.review.corrections import Corrections, run_name
from tram_eval.review.tickets import Draw
from tram_eval.scoring.outcomes import Samples


class Progress(NamedTuple):
    draw: Draw | None
    finished: int | None  # The draw's key, once every row of it is filled in.
    warnings: list[Message]


def progress_of(name: str, counts: Mapping[Samples, int], corrections: Corrections) -> Progress:
    rows, filled, own = 0, Counter[Draw](), run_name(name)
    for samples, times in counts.items():
        rows += len(samples) * times
        for reviewed in filter(None, (row.reviewed for row in samples)):
            filled.update({ticket.draw: times for ticket in reviewed.tickets})
    others = corrections.runs - {own}
    draws = {
        draw: run
        for draw, run in corrections.draws.items()
        if run not in others or filled[draw] == draw.size
    }
    draw = max(
        (each for each in draws if each.population == rows),
        key=lambda it: (filled[it] == it.size, draws[it] == own, filled[it]),
        default=None,
    )
    if draw and filled[draw] == draw.size:
        return Progress(draw, draw.key, [])
    if draw:
        problem = (
            f"{draw.size - filled[draw]:,} of the {draw.size:,} drawn rows are missing or not "
            "filled in, so there is no estimate. Give each a letter, or - for no answer."
        )
    else:
        problem = f"No review was drawn from this run's {rows:,} rows, so there is no estimate."
    return Progress(draw, None, [Message(problem)] * bool(corrections.draws))
