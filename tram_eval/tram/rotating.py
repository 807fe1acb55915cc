"""Ask a question once for each rotation of its options."""

import re
from collections.abc import Iterator, Sequence

from tram_eval.core.answer import LETTERS
from tram_eval.reading.rotations import rotated_id
from tram_eval.tram.published_files import Question

_ALL_BEFORE = re.compile(
    r"\W*(?:all|none|neither|both|any|either)(?: of)?(?: the)? "
    r"(?:above|preceding|previous|foregoing)\b",
    re.IGNORECASE,
)
_BY_PLACE = re.compile(
    r"(?<![\w.])\(?[A-J]\)?(?:,| and| or| nor| &) \(?[A-J]\)?(?![\w.]\w|\w)"
    r"|\([a-j]\)(?:,| and| or| nor) \([a-j]\)|^\W*(?i:only) \(?[A-J]\b|^\(?[A-J]\)? only"
    r"|\b(?i:options?|choices?|answers?|same as) \(?[A-J]\b"
    r"|(?i:\b(?:first|second|third|last|previous|next) (?:two )?(?:option|choice|answer)s?\b)"
    r"|(?i:\bof the (?:above|below|following)\b|\b(?:options?|choices?) (?:above|below)\b)"
)


def movable(options: Sequence[str]) -> int:
    """How many options, from the first, can change places and still mean what they did."""
    count = len(options)
    while count > 1 and _ALL_BEFORE.match(options[count - 1]):
        count -= 1
    refers = any(_BY_PLACE.search(text) or _ALL_BEFORE.match(text) for text in options[:count])
    return 1 if refers else count


def rotations(question: Question) -> Iterator[tuple[int, Question]]:
    count, right = movable(question.options), LETTERS.index(question.reference)
    for steps in range(count):
        order = [*range(steps, count), *range(steps), *range(count, len(question.options))]
        yield (
            steps,
            question._replace(
                id=rotated_id(question.id, steps, count),
                options=tuple(question.options[at] for at in order),
                reference=LETTERS[order.index(right)],
            ),
        )
