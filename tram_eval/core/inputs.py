"""Check one value that a caller gave. A bad one raises ValueError, with its cure."""

import numbers
import re
import reprlib
import sys
from collections.abc import Iterable, Mapping, Set
from typing import Any

from tram_eval.core.answer import LETTERS, Options

_REFERENCE = re.compile(r"[(\[]?\s*([A-Za-z])\s*[)\]]?\.?")
_NUMBER = re.compile(r"[-+]?\d+(?:\.\d*)?")


def show(value: object) -> str:
    shortener = reprlib.Repr()
    shortener.maxstring = shortener.maxother = 60
    return shortener.repr(value)


def is_missing(value: object) -> bool:
    if isinstance(value, numbers.Real):
        return bool(value != value)
    # By name, because pandas is not ours to import.
    return value is None or type(value).__name__ in ("NAType", "NaTType")


def is_blank(value: object) -> bool:
    return not value.strip() if isinstance(value, str) else is_missing(value)


def as_list(name: str, values: Any) -> list[Any]:
    """Copy a column's pointers, not its text."""
    if type(values) is getattr(sys.modules.get("datasets"), "Column", None):
        return list(values[:])  # Iterating would decode one row at a time.
    is_table = hasattr(values, "columns") or getattr(values, "ndim", 1) == 0
    if is_table or isinstance(values, str | bytes | Mapping) or not isinstance(values, Iterable):
        raise ValueError(
            f"{name} must be a list, not the {type(values).__name__} {show(values)}. "
            "Pass one column, or put a single value in a list."
        )
    if isinstance(values, Set):
        raise ValueError(f"{name} is a set, which has no order. Pass a list.")
    for method in ("to_pylist", "tolist"):
        if hasattr(values, method):
            return list(getattr(values, method)())
    return list(values)


def as_response(value: object) -> str:
    if isinstance(value, str):
        return value
    if is_missing(value):
        return ""
    raise ValueError(
        f"The prediction {show(value)} is {type(value).__name__}, not text. "
        "Pass the response as one string, or None where there is none."
    )


def as_letter(value: object) -> str:
    if isinstance(value, str) and (match := _REFERENCE.fullmatch(value.strip())):
        return match[1].upper()
    if is_blank(value):
        problem = "is missing. Give the right option's letter, or leave the row out"
    elif isinstance(value, numbers.Number) or _NUMBER.fullmatch(str(value).strip()):
        problem = (
            "is a number, which could count from 0 or from 1. Convert it to a letter: "
            '"ABCD"[index] for an index from 0'
        )
    else:
        problem = 'is not a letter. Give the right option\'s letter alone, such as "B"'
    raise ValueError(f"The reference {show(value)} {problem}.")


def as_options(value: Any) -> Options:
    if type(value) in (list, tuple) and 0 < len(value) <= len(LETTERS):
        try:
            "".join(value)  # The quickest proof that every item is text.
        except TypeError:
            pass
        else:
            return tuple(value)
    if is_missing(value):
        return None
    if isinstance(value, Mapping):
        by_letter = {str(key).strip().upper(): text for key, text in value.items()}
        if sorted(by_letter) != list(LETTERS[: len(value)]):
            raise ValueError(
                f"The options {show(value)} are not keyed A, B, C and so on. "
                "Pass a list of their texts in letter order."
            )
        value = [by_letter[letter] for letter in sorted(by_letter)]
    texts = as_list("A row's options", value)
    while texts and is_missing(texts[-1]):  # Tables pad their shorter rows.
        texts.pop()
    if len(texts) > len(LETTERS):
        raise ValueError(f"There are {len(texts)} options. Pass at most 26, one for each letter.")
    for text in texts:
        if not isinstance(text, str | numbers.Real) and not is_missing(text):
            raise ValueError(f"The option {show(text)} is not text. Pass a string for each.")
    return tuple("" if is_missing(text) else str(text) for text in texts) or None


def as_group(value: object) -> str:
    if isinstance(value, str | numbers.Real) and not is_missing(value):
        return str(value)
    raise ValueError(f"The group {show(value)} is not a name. Give every row a string.")


def are_all_text(values: Iterable[Any]) -> bool:
    """`startswith` checks each item's type four times as fast as a loop, and here matches none."""
    try:
        return not "".startswith(tuple(values), 1)
    except TypeError:
        return False
