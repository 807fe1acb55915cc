"""The one tally, from which both `compute` and the reports take every accuracy and interval."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from tram_eval.core.version import __version__

Interval = tuple[float, float]
Z_95 = 1.959963984540054
NO_GROUP = "(none)"
_Question = TypeVar("_Question")


class Marks(NamedTuple):
    """How the samples of one question fared."""

    samples: int
    right: int
    unanswered: int


@dataclass(frozen=True)
class Summary:
    accuracy: float
    n: int
    correct: int
    unanswered: int
    stderr: float | None
    confidence_interval: Interval


def _wilson(accuracy: float, n: float) -> Interval:
    pull = Z_95**2 / n
    centre = (accuracy + pull / 2) / (1 + pull)
    reach = math.sqrt(pull * accuracy * (1 - accuracy) + pull**2 / 4) / (1 + pull)
    # At the ends, rounding could leave the accuracy outside its own interval.
    return centre - reach if accuracy > 0 else 0.0, centre + reach if accuracy < 1 else 1.0


def summarise(counts: Mapping[_Question, int], mark: Callable[[_Question], Marks]) -> Summary:
    """The interval is Wilson's, at the size that the error clustered on questions implies."""
    questions: Counter[Marks] = Counter()
    for question, times in counts.items():
        questions[mark(question)] += times
    count = questions.total()
    n, correct, unanswered = (
        sum(marks[at] * times for marks, times in questions.items()) for at in range(3)
    )
    accuracy = correct / n
    if n == count:
        stderr = math.sqrt(accuracy * (1 - accuracy) / (n - 1)) if n > 1 else None
        return Summary(accuracy, n, correct, unanswered, stderr, _wilson(accuracy, n))
    squares = (times * (m.right - accuracy * m.samples) ** 2 for m, times in questions.items())
    variance = math.fsum(squares) / n**2
    if correct in (0, n) or count == 1:  # Nothing shows how alike samples are, so assume wholly.
        effective = float(count)
    else:
        effective = min(n, accuracy * (1 - accuracy) / variance) if variance else n
    stderr = math.sqrt(variance * count / (count - 1)) if count > 1 else None
    return Summary(accuracy, n, correct, unanswered, stderr, _wilson(accuracy, effective))


def by_group(
    counts: Mapping[_Question, int], group: Callable[[_Question], str | None]
) -> dict[str, Counter[_Question]]:
    """Part counts of questions by group. There are no parts where no question has one.

    Outer spaces, Unicode's composed forms and the ".0" of a whole number make no other group. A
    group's name is the shortest spelling that it was given.
    """
    if not (spellings := set(map(group, counts)) - {None}):
        return {}
    names = {
        _group_key(spelling): spelling
        for spelling in sorted(map(str, spellings), key=lambda each: (-len(each), each))
    }
    parts: dict[str, Counter[_Question]] = {}
    for question, times in counts.items():
        name = NO_GROUP if (spelling := group(question)) is None else names[_group_key(spelling)]
        parts.setdefault(name, Counter())[question] += times
    return parts


def _group_key(spelling: str) -> str:
    return re.sub(r"^(-?\d+)\.0$", r"\1", unicodedata.normalize("NFC", spelling.strip()))


def macro_average(parts: Iterable[Summary]) -> float:
    accuracies = [part.accuracy for part in parts]
    return math.fsum(accuracies) / len(accuracies)


def signature(extractor: str, n: int, with_options: int) -> str:
    options = "no" if not with_options else "yes" if with_options == n else "some"
    return f"extractor:{extractor}|options:{options}|version:{__version__}"
