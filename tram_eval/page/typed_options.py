"""Understand options as people type them: by line, on one line or as a list, with any labels."""

import ast
import re
from collections.abc import Sequence
from contextlib import suppress

from tram_eval.core.answer import LETTERS, Labels, Options
from tram_eval.core.robust.mentions.labelling import USUAL_ORDERS
from tram_eval.reading.formats.json_files import parse
from tram_eval.reading.formats.records import Broken

_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x")
_SERIES: Sequence[Sequence[str]] = (
    *(LETTERS.lower(), [str(number) for number in range(1, 27)], _ROMAN),
    *USUAL_ORDERS,
)


def _label(label: str) -> re.Pattern[str]:
    """As "(a)", "a)" or "a.", but not the 1 of "1.5" or "1:30". A circled label needs no mark."""
    mark = r"(?:[)\]、][.:]?|[.:](?![\d]|\w\.))" + "?" * (
        not label.isalpha() and not label.isascii()
    )
    return re.compile(rf"(?:^|(?<![\s,;|])[\s,;|]+)[(\[]?({re.escape(label)}){mark}", re.IGNORECASE)


def _labelled(text: str) -> tuple[Options, Labels]:
    """On several lines a label opens its line, so an option may itself hold "b)"."""
    is_one_line = "\n" not in text
    for series in _SERIES:
        found: list[re.Match[str]] = []
        for label in series:
            matches = _label(label).finditer(text, found[-1].end() if found else 0)
            opening = (each for each in matches if is_one_line or "\n" in each[0] or not found)
            if not (match := next(opening, None)):
                break
            found.append(match)
        if found[1:] and found[0].start() == 0:
            ends = [*(each.start() for each in found[1:]), len(text)]
            options = (
                text[each.end() : end].strip() for each, end in zip(found, ends, strict=True)
            )
            labels = tuple(each[1] for each in found)
            return tuple(options), None if "".join(labels) in LETTERS else labels
    return None, None


def _listed(text: str) -> list[str] | None:
    with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        value = parse(text) if text.startswith("[") else None
        value = ast.literal_eval(text) if isinstance(value, Broken) else value
        if isinstance(value, list):
            return list(map(str, value))
    return None


def understood(text: str) -> tuple[Options, Labels]:
    text = text.strip()
    if listed := _listed(text):
        options, labels = _labelled("\n".join(listed))
        return (
            (options, labels) if options and len(options) == len(listed) else (tuple(listed), None)
        )
    if (labelled := _labelled(text))[0]:
        return labelled
    separator = next(
        (each for each in ("\n", "\t", ";", "|", ", ") if each in text), r",(?!\d{3}\b)"
    )
    parts = re.split(separator.replace("|", r"\|"), text)
    return tuple(filter(None, map(str.strip, parts))) or None, None
