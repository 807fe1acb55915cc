"""The one tally, from which both `compute` and the reports take every accuracy and interval."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Set
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple, TypeVar

from tram_eval.core.answer import Labels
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
    doubtful_right: int = 0
    doubtful_wrong: int = 0

    @classmethod
    def of(cls, letter: str | None, reference: str, is_doubtful: bool) -> "Marks":
        is_right = letter == reference
        return cls(
            samples=1,
            right=is_right,
            unanswered=letter is None,
            doubtful_right=is_doubtful and is_right,
            doubtful_wrong=is_doubtful and not is_right,
        )


@dataclass(frozen=True)
class Summary:
    accuracy: float
    n: int
    correct: int
    unanswered: int
    stderr: float | None
    confidence_interval: Interval
    doubtful: int
    accuracy_range: Interval  # With every doubtful row wrong, and with every one right.


def wilson(accuracy: float, n: float) -> Interval:
    pull = Z_95**2 / n
    centre = (accuracy + pull / 2) / (1 + pull)
    reach = math.sqrt(pull * accuracy * (1 - accuracy) + pull**2 / 4) / (1 + pull)
    # At the ends, rounding could leave the accuracy outside its own interval.
    low = centre - reach if accuracy > 0 else 0.0
    high = centre + reach if accuracy < 1 else 1.0
    return low, high


def summarise(counts: Mapping[_Question, int], mark: Callable[[_Question], Marks]) -> Summary:
    """Each question weighs the same, however many samples it has.

    The interval is Wilson's, at the size that the error clustered on questions implies.
    """
    questions: Counter[Marks] = Counter()
    for question, times in counts.items():
        questions[mark(question)] += times

    def total(count: Callable[[Marks], int]) -> int:
        return sum(count(marks) * times for marks, times in questions.items())

    def mean(count: Callable[[Marks], int]) -> float:
        shares = (Fraction(count(each) * times, each.samples) for each, times in questions.items())
        return float(sum(shares) / questions.total())

    n = total(lambda marks: marks.samples)
    accuracy = mean(lambda marks: marks.right)
    stderr, size = _error_and_size(questions, accuracy, n)
    return Summary(
        accuracy=accuracy,
        n=n,
        correct=total(lambda marks: marks.right),
        unanswered=total(lambda marks: marks.unanswered),
        stderr=stderr,
        confidence_interval=wilson(accuracy, size),
        doubtful=total(lambda marks: marks.doubtful_right + marks.doubtful_wrong),
        accuracy_range=(
            mean(lambda marks: marks.right - marks.doubtful_right),
            mean(lambda marks: marks.right + marks.doubtful_wrong),
        ),
    )


def _error_and_size(
    questions: Counter[Marks], accuracy: float, n: int
) -> tuple[float | None, float]:
    count = questions.total()
    if count == 1:
        return None, 1
    if n == count:
        return math.sqrt(accuracy * (1 - accuracy) / (n - 1)), n
    if accuracy in (0, 1):  # Nothing shows how alike samples are, so assume wholly.
        return 0.0, count
    squares = math.fsum(
        times * (marks.right / marks.samples - accuracy) ** 2 for marks, times in questions.items()
    )
    variance = squares / count**2
    stderr = math.sqrt(variance * count / (count - 1))
    # The size if all samples were independent: n, or less where questions have unequal numbers.
    inverse_sizes = sum(Fraction(times, marks.samples) for marks, times in questions.items())
    most = float(count**2 / inverse_sizes)
    if not variance:
        return stderr, most
    return stderr, min(most, effective_size(accuracy, stderr, count))


def effective_size(accuracy: float, stderr: float, questions: int) -> float:
    """How many independent answers the samples of some questions are worth: one each, or more.

    As in Korn and Graubard's interval, they are worth less where few questions gave the error.
    """
    freedom = questions - 1
    # The series of Student's quantile, since scipy is too heavy for a plain score.
    first_term = (Z_95**3 + Z_95) / (4 * freedom)
    second_term = (5 * Z_95**5 + 16 * Z_95**3 + 3 * Z_95) / (96 * freedom**2)
    student = Z_95 + first_term + second_term
    return max(questions, accuracy * (1 - accuracy) / stderr**2 * (Z_95 / student) ** 2)


def by_group(
    counts: Mapping[_Question, int], group: Callable[[_Question], str | None]
) -> dict[str, Counter[_Question]]:
    """Part counts of questions by group. There are no parts where no question has one.

    Outer spaces, Unicode's composed forms and the ".0" of a whole number make no other group. A
    group's name is the shortest spelling that it was given.
    """
    spellings = {spelling for spelling in map(group, counts) if spelling is not None}
    if not spellings:
        return {}
    shortest_last = sorted(spellings, key=lambda spelling: (-len(spelling), spelling))
    names = {_group_key(spelling): spelling for spelling in shortest_last}
    parts: dict[str, Counter[_Question]] = {}
    for question, times in counts.items():
        spelling = group(question)
        name = NO_GROUP if spelling is None else names[_group_key(spelling)]
        parts.setdefault(name, Counter())[question] += times
    return parts


def _group_key(spelling: str) -> str:
    return re.sub(r"^(-?\d+)\.0$", r"\1", unicodedata.normalize("NFC", spelling.strip()))


def macro_average(parts: Iterable[Summary]) -> float:
    accuracies = [part.accuracy for part in parts]
    return math.fsum(accuracies) / len(accuracies)


def signature(
    extractor: str, n: int, with_options: int, labels: Set[Labels], multiple: int, **more: object
) -> str:
    """`labels` are those of the rows, and `multiple` is how many rows allow several options."""

    def share(count: int) -> str:
        if count == 0:
            return "no"
        return "yes" if count == n else "some"

    parts = {"extractor": extractor, "options": share(with_options)}
    if labels - {None}:
        longest = max(filter(None, labels), key=len)
        are_alike = all(each and each == longest[: len(each)] for each in labels)
        parts["labels"] = ",".join(longest) if are_alike else "mixed"
    if multiple:
        parts["multiple"] = share(multiple)
    parts |= {name: str(value) for name, value in more.items() if value}
    parts["version"] = __version__
    return "|".join(f"{name}:{value}" for name, value in parts.items())
