"""Read a right answer: a letter, a label, several of them, an option's text or a statement."""

import numbers
import re
from collections.abc import Iterable, Set
from contextlib import suppress
from typing import Any

from tram_eval.core.answer import LABEL_AND_TEXT_DISAGREE, LETTERS, Labels, Options
from tram_eval.core.inputs import as_list, is_blank, parse_literal, show
from tram_eval.core.problems import Hint, Problem, UsageError
from tram_eval.core.robust import count_of, read_robust

_BRACKETED = re.compile(r"[(\[]?\s*(.*?)\s*[)\]]?\.?", re.DOTALL)
_LABEL_AND_TEXT = re.compile(r"\(?[A-Z][.):] ")
_IS_NUMBER = re.compile(r"[-+]?\d+(?:\.\d*)?").fullmatch
_REFERENCE_SEPARATOR = re.compile(r"""(?:[\s,;、，،|/&+'"\[\]]|\band\b)+""")
REFERENCE_KINDS = ("letter", "label", "text", "index0", "index1")
NAME_THE_KIND = Hint("Or say what the references are with {}.", "reference_as")
_LONGEST_STATEMENT = 300  # Characters. A worked solution could be misread.
_NUMBERS = [str(number) for number in range(len(LETTERS) + 1)]


def check_kind(kind: object) -> None:
    if kind is not None and kind not in REFERENCE_KINDS:
        kinds = ", ".join(REFERENCE_KINDS)
        raise UsageError(f"Unknown kind of reference {show(kind)}. Use: {kinds}.")


def as_reference(
    value: Any,
    options: Options = None,
    labels: Labels = None,
    multiple: bool = False,
    kind: str | None = None,
) -> str:
    """The letters of the right options, in order. With a `kind`, it is read as that alone."""
    if kind == "letter":
        return as_reference(value, multiple=multiple)
    value = _out_of_its_list(value, options)
    if is_blank(value):
        raise ValueError(
            f"The reference {show(value)} is missing. Give the right option's letter, or leave "
            "the row out."
        )
    if kind:
        return _of_kind(kind, value, options if kind == "text" else labels, multiple)
    if letter := _one(value, options, labels):
        return letter
    if multiple and (letters := _several(value, options, labels)):
        return letters
    if _is_number(value):
        raise Problem(
            f"The reference {show(value)} is a number, which could count from 0 or from 1. "
            "Convert it to a letter.",
            NAME_THE_KIND,
            Hint("If the model saw numbered options, give their labels with {}.", "labels"),
        )
    if len(_several(value, options, labels)) > 1:
        raise Problem(
            f"The reference {show(value)} is not a letter, but several.",
            Hint("If several options may be right, use {}.", "multiple", True),
        )
    if stated := _stated(value, options, labels, multiple):
        return stated
    raise ValueError(
        f"The reference {show(value)} is not a letter. Give the right option's letter alone, "
        'such as "B".'
    )


def options_named(value: Any, options: Options, labels: Labels, multiple: bool) -> str | None:
    """The letters that a cell gives alone, or by an option's text, or None."""
    with suppress(ValueError):
        value = _out_of_its_list(value, options)
        if letter := _one(value, options, labels):
            return letter
        if isinstance(value, str) and _LABEL_AND_TEXT.match(value):
            return _stated(value, options, labels, multiple)
        if multiple:
            return _several(value, options, labels) or None
    return None


def as_bare_letter(value: Any) -> str:
    if not (letter := _one(value, None, None)):
        raise ValueError
    return letter


def _out_of_its_list(value: Any, options: Options) -> Any:
    is_printed = isinstance(value, str) and value.startswith("[") and value not in (options or ())
    items = parse_literal(value) if is_printed else value
    is_list = isinstance(items, list | tuple) or getattr(items, "ndim", 0) == 1
    return items[0] if is_list and len(items) == 1 else value


def _stated(value: Any, options: Options, labels: Labels, multiple: bool) -> str | None:
    """As in "A. Monday" or "The answer is (A).". A reading in doubt will not do."""
    if not isinstance(value, str) or len(value) > _LONGEST_STATEMENT + len("".join(options or ())):
        return None
    answer = read_robust(value, options, labels, multiple)
    if answer.doubt == LABEL_AND_TEXT_DISAGREE:
        raise ValueError(
            f"The reference {show(value)} has one option's label and another's text. "
            "Check the order of the options."
        )
    return None if answer.doubt else answer.letter


def _of_kind(kind: str, value: Any, shown: Options, multiple: bool) -> str:
    numbered = {"index0": _NUMBERS[:-1], "index1": _NUMBERS[1:]}
    known = numbered.get(kind) or [each.strip() for each in shown or ()]
    if isinstance(value, str) and multiple and kind != "text":
        value = re.findall(r"[^\s,;\[\]'\"]+", value)
    is_one = isinstance(value, str) or not isinstance(value, Iterable)
    texts = (str(part).strip() for part in ([value] if is_one else value))
    names = [text if text in known else text.removesuffix(".0") for text in texts]
    if kind in numbered and len(set(names)) < len(names):
        raise ValueError(
            f"The reference {show(value)} repeats an index, so it holds a mark for each option, "
            "and not indices. Give the right options' numbers or letters."
        )
    has_a_right_count = len(names) == 1 or (multiple and len(names) > 1)
    if not has_a_right_count or any(known.count(name) != 1 for name in names):
        wanted = f"number, from {known[0]}," if kind in numbered else kind
        raise ValueError(f"The reference {show(value)} is not the {wanted} of one option.")
    return "".join(sorted({LETTERS[known.index(name)] for name in names}))


def _is_number(value: object) -> bool:
    return isinstance(value, numbers.Number) or bool(_IS_NUMBER(str(value).strip()))


def _places_of_text(text: str, options: tuple[str, ...]) -> list[int]:
    exact = [at for at, option in enumerate(options) if option.strip() == text]
    return exact or [at for at, it in enumerate(options) if it.strip().lower() == text.lower()]


def _one(value: Any, options: Options, labels: Labels) -> str:
    if not isinstance(value, str | numbers.Real) or isinstance(value, bool):
        return ""
    text = str(value).strip()
    bracketed = _BRACKETED.fullmatch(text)
    inside = bracketed[1] if bracketed else text
    bare = inside.removesuffix(".0").lower()
    count = len(options or labels or LETTERS)
    is_letter = len(bare) == 1 and bare.isascii() and bare.isalpha()
    by_label = [at for at, label in enumerate((labels or ())[:count]) if label.lower() == bare]
    if is_letter:  # It is never an option's text, though an option may be a letter.
        place = LETTERS.index(bare.upper())
        by_other = [place] if place < count or not by_label else []
    elif _is_number(value) and not by_label:
        return ""
    else:
        by_other = _places_of_text(text, options or ())
    places = sorted({*by_label, *by_other})
    if len(places) > 1:
        meanings = " or ".join(LETTERS[at] for at in places)
        hint = "Give the option's text" if is_letter else "Give its letter, A for the first"
        raise Problem(
            f"The reference {show(value)} could mean option {meanings}. {hint}.", NAME_THE_KIND
        )
    return LETTERS[places[0]] if places else ""


def _several(value: Any, options: Options, labels: Labels) -> str:
    if isinstance(value, str | numbers.Real):
        parts = list(filter(None, _REFERENCE_SEPARATOR.split(str(value))))
        parts = list(parts[0]) if len(parts) == 1 else parts
        # A word such as "bad" is no set, and "BAD" is none where there are three options.
        may_be_a_word = len(parts) == len(str(value).strip()) and not str(value).isupper()
        if may_be_a_word and not (options or labels) and parts != sorted(parts):
            return ""
    else:
        parts = sorted(value) if isinstance(value, Set) else as_list("A reference", value)
    letters = [_one(part, options, labels) for part in parts]
    is_a_set = all(letters) and len(set(letters)) == len(letters)
    count = count_of(options, labels)
    is_inside = all(letter in LETTERS[:count] for letter in letters)
    return "".join(sorted(letters)) if is_a_set and is_inside else ""
