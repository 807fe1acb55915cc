"""The table of extractors."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from tram_eval.core.answer import LETTERS, Answer, Options
from tram_eval.core.inputs import as_options, as_response, show
from tram_eval.core.problems import Cure, Problem, UsageError
from tram_eval.core.published import read_cascade, read_strict, strict_letters
from tram_eval.core.robust.reader import read_robust


class _Extractor(NamedTuple):
    read: Callable[[str, Options], Answer]
    letters: str
    letters_with_options: str

    def can_give(self, letter: str, options: Options) -> bool:
        return letter in (self.letters_with_options if options else self.letters)


EXTRACTORS = {
    "strict": _Extractor(read_strict, LETTERS[:4], LETTERS[:4]),
    "cascade": _Extractor(read_cascade, LETTERS[:10], LETTERS[:10]),
    "robust": _Extractor(read_robust, LETTERS[:10], LETTERS),
}


def extractor_named(name: object) -> _Extractor:
    if not isinstance(name, str) or name not in EXTRACTORS:
        raise UsageError(f"Unknown extractor {show(name)}. Use one of: {', '.join(EXTRACTORS)}.")
    return EXTRACTORS[name]


def extract_answer(
    response: str | None, extractor: str = "strict", options: Iterable[str] | None = None
) -> Answer:
    """Read which option a response chose. `options` holds the option texts in letter order.

    >>> extract_answer("So the final answer is (B).")
    Answer(letter='B', rule='final answer phrase', span=(3, 26))
    """
    return extractor_named(extractor).read(as_response(response), as_options(options))


def read_letters(
    responses: Sequence[str], options: Iterable[Options], extractor: str
) -> list[str | None]:
    if extractor == "strict":
        return strict_letters(responses)
    return [answer.letter for answer in map(EXTRACTORS[extractor].read, responses, options)]


def check_reference(letter: str, options: Options, extractor: str | None) -> None:
    """Refuse a reference that would make its row wrong whatever the response said."""
    if options and LETTERS.index(letter) >= len(options):
        raise ValueError(
            f"The reference {letter!r} is beyond the row's {len(options)} options. "
            "Pass all of the options, or correct the reference."
        )
    able = [name for name, each in EXTRACTORS.items() if each.can_give(letter, options)]
    if not able:
        raise ValueError(
            f"The reference {letter!r} is beyond J. Pass the row's options, and use the robust "
            "extractor."
        )
    if extractor and extractor not in able:
        raise Problem(
            f"The reference {letter!r} can never be given by the {extractor} extractor, which "
            f"reads A to {EXTRACTORS[extractor].letters[-1]}.",
            Cure(f"Set {{}} to {' or '.join(able)}.", "extractor"),
        )
