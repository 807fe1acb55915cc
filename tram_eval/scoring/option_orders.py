"""Tell which option is which where rows show one question's options in different orders."""

from array import array
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from tram_eval.core.answer import LETTERS, Labels, Options
from tram_eval.core.robust import texts_of

Order = bytes  # A hash of each option's text. They are packed, since every question keeps one.
ABSENT = "?"  # An option that the other order lacks.


class Choice(NamedTuple):
    reference: str
    answer: str | None


def order_of(options: Options, labels: Labels) -> Order | None:
    texts = texts_of(options, labels)
    return array("q", map(hash, texts)).tobytes() if any(texts) else None


def _hashes(order: Order) -> list[int]:
    return array("q", order).tolist()


def _letters_by_option(order: Order) -> dict[tuple[int, int], str]:
    """Options of one text are told apart by how many such came before."""
    hashes = _hashes(order)
    return {(text, hashes[:at].count(text)): LETTERS[at] for at, text in enumerate(hashes)}


@lru_cache(maxsize=1024)
def new_letters(order: Order | None, target: Order | None) -> Mapping[str, str] | None:
    """Each option's letter in the target. None where no option has moved, as in a translation."""
    if not order or not target or order == target:
        return None
    in_target = _letters_by_option(target)
    own = _letters_by_option(order)
    letters = {letter: in_target.get(option, ABSENT) for option, letter in own.items()}
    has_moved = any(new not in (old, ABSENT) for old, new in letters.items())
    return letters if has_moved else None


def relettered(choice: Choice, letters: Mapping[str, str]) -> Choice:
    def anew(chosen: str) -> str:
        return "".join(sorted(letters.get(letter, ABSENT) for letter in chosen))

    return Choice(anew(choice.reference), choice.answer and anew(choice.answer))


def texts_at(letters: str, order: Order) -> frozenset[int]:
    by_letter = zip(LETTERS, _hashes(order), strict=False)
    return frozenset(text for letter, text in by_letter if letter in letters)
