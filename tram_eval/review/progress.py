"""Which drawn review belongs to a set of rows, and how far it is filled in."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tram_eval.core.problems import Hint, Message
from tram_eval.review.corrections import Corrections, run_name
from tram_eval.scoring.digest import ReviewSample
from tram_eval.scoring.outcomes import Samples


class Progress(NamedTuple):
    draw: ReviewSample | None
    is_finished: bool
    warnings: list[Message]


def _unsettled(counts: Mapping[Samples, int]) -> list[Message]:
    reviewed = ((row.reviewed, times) for each, times in counts.items() for row in each)
    differing = sum(times for it, times in reviewed if it and len(set(it.readings)) > 1)
    cause = f"The two reviewers differ on {differing:,} row(s), which keep our letter."
    return [Message(cause, Hint("To settle them, use {}.", "review"))] if differing else []


def _drawn_from_a_part(
    draws: Sequence[ReviewSample], corrections: Corrections, sizes: Mapping[str, int]
) -> ReviewSample | None:
    """Only a comparison's review names its runs."""
    smaller = (draw for draw in draws if draw.population < max(sizes.values()))
    return next((draw for draw in smaller if corrections.draws[draw]), None)


def progress_of(
    name: str, sizes: Mapping[str, int], counts: Mapping[Samples, int], corrections: Corrections
) -> Progress:
    """`sizes` counts rows by their digest: for the whole run, and for its compared part."""
    filled, own = Counter[ReviewSample](), run_name(name)
    for samples, times in counts.items():
        for reviewed in filter(None, (row.reviewed for row in samples)):
            filled.update({each.draw: times for each in reviewed.samplings})
    others, runs = corrections.runs - {own}, corrections.draws
    draws = [it for it in runs if runs[it] not in others or filled[it] == it.size]
    # A draw from before 0.4.0 has no digest of its rows, so only their number is checked.
    draw = max(
        (it for it in draws if it.population in sizes.values() and it.contents in ("", *sizes)),
        key=lambda it: (filled[it] == it.size, runs[it] == own, filled[it]),
        default=None,
    )
    is_finished, warnings = bool(draw and filled[draw] == draw.size), _unsettled(counts)
    if draw and not is_finished:
        problem = (
            f"{draw.size - filled[draw]:,} of the {draw.size:,} drawn rows are missing or not "
            "filled in, so there is no estimate. Give each a letter, or - for no answer."
        )
        warnings.append(Message(problem))
    elif not draw and (part := _drawn_from_a_part(draws, corrections, sizes)):
        problem = (
            f"The review was drawn from the {part.population:,} rows that this run shared with "
            "others. Compare it with those runs again, and the review goes on."
        )
        warnings.append(Message(problem))
    elif not draw and draws:
        problem = (
            f"No review was drawn from this run's {max(sizes.values()):,} rows as they are now, so "
            "there is no estimate. If a response has changed since the draw, draw again."
        )
        warnings.append(Message(problem))
    return Progress(draw, is_finished, warnings)
