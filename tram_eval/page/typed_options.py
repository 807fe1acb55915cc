"""Understand options as people type them: by line, on one line or as a list, with any labels."""

import re
from typing import NamedTuple

from tram_eval.core.answer import LETTERS, Labels, Options
from tram_eval.core.printed import unprinted
from tram_eval.page.display import shortened
from tram_eval.reading.columns.listed_options import Listing, last_listing

_COMMAS = (", ", r",(?! |\d{3}\b)", "[，،]")
_BEFORE_A_YEAR = re.compile(r"([^\W\d]\.? \d\d?(?:st|nd|rd|th)?),(?= \d{4}\b)")
# The first that splits the text is meant.
_SEPARATORS = (r"\n", r"\t", "[;；؛]", r"\|", "、", *_COMMAS)
# Lines that end by asking or by announcing, or a word or two with a colon.
_HEADING = re.compile(r"(?:.*\n)*.*[:：?？؟][* ]*\n|.*[?？؟] |[^\W\d]+(?: [^\W\d]+)?(?:: |：)")
_BLANK = re.compile(r"__|\.{3}|…|[(（] *[)）]")
_LONGEST_NAME = 15
_HOW = "If that is wrong, put each option on a line of its own, after its label."


class Typed(NamedTuple):
    options: Options
    labels: Labels = None  # As they stood before the options.
    doubts: tuple[str, ...] = ()

    @property
    def own_labels(self) -> Labels:
        return None if "".join(self.labels or ()) in LETTERS else self.labels


def _left_out(*texts: str) -> tuple[str, ...]:
    return tuple(
        f"“{shortened(it, 60)}” was not taken for an option." for it in texts if it.strip()
    )


def _labelled(found: Listing) -> Typed:
    *others, last = found.options
    last, _, after = (last, "", "") if "\n" in "".join(others) else last.partition("\n")
    return Typed((*others, last.strip()), found.labels, _left_out(found.before, after))


def _split(text: str) -> tuple[tuple[str, ...], str]:
    for separator in _SEPARATORS:
        pieces = re.split(separator, _BEFORE_A_YEAR.sub("\\1\0", text))  # That comma parts nothing.
        if (parts := tuple(it.strip().replace("\0", ",") for it in pieces if it.strip()))[1:]:
            return parts, separator
    return (text,), ""


def _could_be_a_question(first: str, *others: str) -> bool:
    """One that does not ask still stands out, by a blank to fill or by its length."""
    has_blank = _BLANK.search(first) and not any(map(_BLANK.search, others))
    return bool(has_blank) or len(first) > max(_LONGEST_NAME, 2 * max(map(len, others)))


def _unlabelled(text: str) -> Typed:
    heading = match[0] if (match := _HEADING.match(text)) else ""
    rest = text[len(heading) :].strip()
    # Options may themselves all be questions, or all hold a colon.
    if not _split(rest)[1] or rest.endswith(tuple("?？؟")) or re.search(": |：", rest):
        heading, rest = "", text
    options, separator = _split(rest)
    doubts = _left_out(heading)
    if not separator:
        doubts += (f"The options were taken as a single one. {_HOW}",)
    elif separator in _COMMAS and not all(map(str.isalpha, options)):
        doubts += (f"The options were split at commas, into {len(options)}. {_HOW}",)
    elif not heading and _could_be_a_question(*options):
        doubts += (f"“{shortened(options[0], 60)}” was taken for the first option. {_HOW}",)
    return Typed(options, None, doubts)


def understood(text: str) -> Typed:
    if not (text := text.strip().replace("\r", "")):
        return Typed(None)
    items = tuple(map(str, value)) if isinstance(value := unprinted(text), list) else ()
    found = last_listing("\n".join(items) or text)
    is_sure = found and (found.is_set_off or not _split(text)[1])
    if found and is_sure and len(items) in (0, len(found.options)):
        return _labelled(found)
    return Typed(items) if items else _unlabelled(text)
