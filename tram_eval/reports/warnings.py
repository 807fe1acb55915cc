"""What a reader of a score must be told before publishing it."""

import unicodedata
from collections.abc import Iterable, Iterator, Mapping

from tram_eval.core.advice import about_doubt, about_unanswered
from tram_eval.core.problems import Message
from tram_eval.reports.results import Score

# The shares of rows that earn a warning.
_MANY_UNANSWERED = 0.1
_MANY_CUT_OFF = 0.05


def about_score(
    score: Score, cut_off: int, extractor: str, reasons: Mapping[str, int], has_options: bool
) -> Iterator[Message]:
    if score.unanswered > _MANY_UNANSWERED * score.n:
        yield about_unanswered(score, extractor, reasons, has_options)
    yield from about_doubt(score)
    if cut_off > _MANY_CUT_OFF * score.n:
        yield Message(
            f"{cut_off:,} of {score.n:,} responses were cut off. Allow the model more tokens."
        )


def about_groups(groups: Iterable[str]) -> Iterator[Message]:
    first_spelling: dict[str, str] = {}
    for name in groups:
        plain = unicodedata.normalize("NFKC", name).casefold().strip(" .")
        if (twin := first_spelling.setdefault(plain, name)) != name:
            yield Message(f"The groups {twin!r} and {name!r} look alike, but are counted apart.")
