"""Which drawn review belongs to a set of rows, and how far it is filled in."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from tram_eval.core.problems import Hint, Message
from tram_eval.review.correction_files import run_name
from tram_eval.review.corrections import Corrections
from tram_eval.scoring.digest import ReviewSample
from tram_eval.scoring.outcomes import Samples
from tram_eval.scoring.scored import Reviewed


class Progress(NamedTuple):
    draw: ReviewSample | None
    is_finished: bool
    warnings: list[Message]


def _reviews(counts: Mapping[Samples, int]) -> Iterator[tuple[Reviewed, int]]:
    for samples, times in counts.items():
        for row in samples:
            if row.reviewed:
                yield row.reviewed, times


def _filled_rows(counts: Mapping[Samples, int]) -> Counter[ReviewSample]:
    filled: Counter[ReviewSample] = Counter()
    for review, times in _reviews(counts):
        for draw in {sampling.draw for sampling in review.samplings}:
            filled[draw] += times
    return filled


def _unsettled(counts: Mapping[Samples, int]) -> list[Message]:
    differing = sum(times for review, times in _reviews(counts) if not review.is_agreed)
    if not differing:
        return []
    cause = f"The two reviewers differ on {differing:,} row(s), which keep our letter."
    return [Message(cause, Hint("To settle them, use {}.", "review"))]


def _is_from_these_rows(draw: ReviewSample, sizes: Mapping[str, int]) -> bool:
    # A draw from before 0.4.0 has no digest of its rows, so only their number is checked.
    has_their_contents = not draw.contents or draw.contents in sizes
    return has_their_contents and draw.population in sizes.values()


def _why_none_fits(draws: Sequence[ReviewSample], corrections: Corrections, rows: int) -> Message:
    for draw in draws:
        # Only a comparison's review names its runs.
        if draw.population < rows and corrections.draws[draw]:
            return Message(
                f"The review was drawn from the {draw.population:,} rows that this run shared with "
                "others. Compare it with those runs again, and the review goes on."
            )
    return Message(
        f"No review was drawn from this run's {rows:,} rows as they are now, so "
        "there is no estimate. If a response has changed since the draw, draw again."
    )


def progress_of(
    name: str, sizes: Mapping[str, int], counts: Mapping[Samples, int], corrections: Corrections
) -> Progress:
    """`sizes` counts rows by their digest: for the whole run, and for its compared part."""
    own_run = run_name(name)
    other_runs = corrections.runs - {own_run}
    filled = _filled_rows(counts)

    def is_finished(draw: ReviewSample) -> bool:
        return filled[draw] == draw.size

    def merit(draw: ReviewSample) -> tuple[bool, bool, int]:
        return is_finished(draw), corrections.draws[draw] == own_run, filled[draw]

    # Another run's draw serves only if all of its responses are this run's too.
    draws = [
        draw
        for draw, run in corrections.draws.items()
        if run not in other_runs or is_finished(draw)
    ]
    fitting = [draw for draw in draws if _is_from_these_rows(draw, sizes)]
    warnings = _unsettled(counts)
    if not fitting:
        if draws:
            warnings.append(_why_none_fits(draws, corrections, max(sizes.values())))
        return Progress(None, False, warnings)

    best = max(fitting, key=merit)
    if not is_finished(best):
        problem = (
            f"{best.size - filled[best]:,} of the {best.size:,} drawn rows are missing or not "
            "filled in, so there is no estimate. Give each a letter, or - for no answer."
        )
        warnings.append(Message(problem))
    return Progress(best, is_finished(best), warnings)
