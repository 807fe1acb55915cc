"""A prompt that the responses repeat, where no column holds it."""

from collections.abc import Sequence
from os.path import commonprefix

from tram_eval.core.listed_options import ANY_SERIES, listings
from tram_eval.core.robust import read_robust
from tram_eval.reading.survey.agreement import NEARLY_ALL, share_of

_SHORTEST = 100  # Characters.


def _opening_of(texts: set[str]) -> str:
    """It ends with a line, so that it takes no word of the responses."""
    shared = commonprefix(list(texts))  # noqa: RUF071 - These are texts, and not paths.
    return shared[: shared.rfind("\n") + 1] if len(texts) > 1 else ""


def opening_in(text: str, openings: Sequence[str]) -> str | None:
    return next(filter(text.startswith, openings), None)


def without_opening(text: str, openings: Sequence[str]) -> str:
    return text.removeprefix(opening_in(text, openings) or "")


def lists_options(text: str) -> bool:
    return next(listings(text, ANY_SERIES), None) is not None


def shared_openings(texts: Sequence[str]) -> tuple[str, ...]:
    """The long opening that all share, or the worked examples that each subject's responses do."""
    filled = [text for text in texts if text.strip()]
    by_start: dict[str, set[str]] = {}
    for text in filled:
        by_start.setdefault(text[:_SHORTEST], set()).add(text)
    openings = [each for each in map(_opening_of, by_start.values()) if len(each) >= _SHORTEST]
    if len(by_start) > 1:
        openings = list(filter(lists_options, openings))
    if share_of([opening_in(text, openings) for text in filled]) < NEARLY_ALL:
        return ()
    # A model that always opens with the same answer has given it.
    rests = (without_opening(text, openings) for text in filled)
    answers_later = any(read_robust(rest, None, None, False).letter for rest in rests)
    return tuple(openings) if answers_later or lists_options(openings[0]) else ()
