"""Check one value that a caller gave, or that a table printed. A bad one raises ValueError."""

import ast
import json
import numbers
import re
import reprlib
import sys
import unicodedata
from collections.abc import Iterable, Mapping, Sequence, Set
from contextlib import suppress
from typing import Any

from tram_eval.core.answer import LETTERS, Labels, Options
from tram_eval.core.listed_options import options_listed

_QUOTED_ITEM = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
# NumPy prints no commas, and Python would join such strings into one.
_PRINTED_ARRAY = re.compile(rf"\[(?:(?:{_QUOTED_ITEM})\s*)+\]")
_INNER_ARRAY = re.compile(r"array\((?=\[)|(?<=\]),\s+dtype=object\)")  # As pandas prints it.
_BETWEEN_DICTS = re.compile(r"(?<=\})\r?\n *(?=\{)")
_ESCAPE = re.compile(r"""(\\[\n\r\\'"abfnrtv0-7xNuU])|\\""")
_LABEL_SEPARATOR = re.compile(r"[\s,;、，،|/]+")
_TRUE = ("true", "yes", "1", "1.0")
_FALSE = ("false", "no", "0", "0.0")


def parse_literal(value: Any) -> Any:
    """What JSON, Python or NumPy printed. Any other value comes back as it is."""
    if not isinstance(value, str):
        return value
    with suppress(ValueError, RecursionError):
        return json.loads(value, strict=False)
    # Python warns of an unknown escape, such as LaTeX's, but keeps it as it is written.
    text = _ESCAPE.sub(lambda match: match[1] or r"\\", value.strip())
    with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        if _PRINTED_ARRAY.fullmatch(text):
            return list(map(ast.literal_eval, re.findall(_QUOTED_ITEM, text)))
        return ast.literal_eval(_BETWEEN_DICTS.sub(",", _INNER_ARRAY.sub("", text)))
    return value


def show(value: object) -> str:
    shortener = reprlib.Repr()
    shortener.maxstring = shortener.maxother = 60
    return shortener.repr(value)


def is_missing(value: object) -> bool:
    if isinstance(value, numbers.Real):
        return bool(value != value)
    # pandas' types are known by name, because the script cannot import pandas.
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


def _in_order_of(labels: Sequence[Any], texts: Sequence[Any]) -> Sequence[Any]:
    """Where options carry labels, those give the order."""
    names = [str(label).strip().upper() for label in labels]
    from_a = list(LETTERS[: len(texts)])
    from_one = [str(at + 1) for at in range(len(texts))]
    for order in (from_a, from_one):
        if sorted(order) == sorted(names):
            return [texts[names.index(name)] for name in order]
    return texts


def as_options(value: Any) -> Options:
    is_plain = type(value) in (list, tuple) and 0 < len(value) <= len(LETTERS)
    if is_plain and are_all_text(value):
        return tuple(value)
    return tuple(_option_texts(value)) or None


def _in_letter_order(value: Any) -> Any:
    """Turn ARC's layout, a labelled text or a dict by letter into a list. A list stays one."""
    if isinstance(value, list) and all(isinstance(it, Mapping) and "text" in it for it in value):
        value = {key: [each.get(key) for each in value] for key in ("label", "text")}
    if isinstance(value, str):
        if listed := options_listed(value, None):
            return listed.options
        raise ValueError(
            f'The options must be a list such as ["first", "second"], not {show(value)}.'
        )
    if not isinstance(value, Mapping):
        return value
    if not isinstance(value.get("text", ""), str):
        labels = () if is_missing(value.get("label")) else as_list("label", value["label"])
        return _in_order_of(labels, as_list("A row's options", value["text"]))
    by_letter = {str(key).strip().upper(): text for key, text in value.items()}
    if sorted(by_letter) != list(LETTERS[: len(value)]):
        raise ValueError(
            f"The options {show(value)} are not keyed A, B, C and so on. "
            "Pass a list of their texts in letter order."
        )
    return [by_letter[letter] for letter in sorted(by_letter)]


def _option_texts(cell: Any) -> list[str]:
    value = parse_literal(cell)
    texts = [] if is_blank(value) else as_list("A row's options", _in_letter_order(value))
    while texts and is_missing(texts[-1]):  # Tables pad their shorter rows.
        texts.pop()
    if len(texts) > len(LETTERS):
        raise ValueError(f"There are {len(texts)} options. Pass at most 26, one for each letter.")
    for text in texts:
        if not isinstance(text, str | numbers.Real) and not is_missing(text):
            raise ValueError(f"The option {show(text)} is not text. Pass a string for each.")
    return ["" if is_missing(text) else str(text) for text in texts]


def as_group(value: object) -> str | None:
    if is_missing(value):
        return None
    if isinstance(value, Iterable) and not isinstance(value, str):
        raise ValueError(f"The group {show(value)} is not a name. Give every row a string.")
    return str(value)


def are_all_text(values: Iterable[Any]) -> bool:
    """`startswith` checks each item's type four times as fast as a loop, and here matches none."""
    try:
        return not "".startswith(tuple(values), 1)
    except TypeError:
        return False


def as_labels(value: Any) -> Labels:
    """The labels that a model saw: a list, or a string such as "1234", "কখগঘ" or "I,II,III"."""
    if is_blank(value):
        return None
    if isinstance(value, str) and value.lstrip().startswith("["):
        value = parse_literal(value)
    if isinstance(value, str | int):
        parts = _LABEL_SEPARATOR.split(str(value).strip())
        items: Sequence[Any] = parts if len(parts) > 1 else _characters(parts[0])
    else:
        items = as_list("A row's labels", value)
    labels = tuple(str(item).strip().strip("()[].") for item in items if not is_blank(item))
    if not labels:
        return None
    is_distinct = len({label.lower() for label in labels}) == len(labels)
    are_words = all(label and not _LABEL_SEPARATOR.search(label) for label in labels)
    if not (2 <= len(labels) <= len(LETTERS) and is_distinct and are_words):
        raise ValueError(
            f"The labels {show(value)} are not 2 to 26 different labels. Give a row's labels "
            'together, as in "1234" or "I,II,III".'
        )
    return labels


def _characters(text: str) -> list[str]:
    """Each character with its combining marks."""
    characters: list[str] = []
    for each in unicodedata.normalize("NFC", text):
        if characters and unicodedata.category(each).startswith("M"):
            characters[-1] += each
        else:
            characters.append(each)
    return characters


def as_flag(value: object) -> bool:
    """Whether a row allows several options."""
    if is_blank(value):
        return False
    word = str(value).strip().lower()
    if word not in _TRUE + _FALSE:
        raise ValueError(
            f"{show(value)} does not say whether several options are allowed. Give True or False."
        )
    return word in _TRUE
