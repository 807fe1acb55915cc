"""Understand options as people type them: by line, on one line or as a list, with any labels."""

import re

from tram_eval.core.answer import LETTERS, Labels, Options
from tram_eval.core.printed import unprinted
from tram_eval.reading.columns.listed_options import last_listing


def understood(text: str) -> tuple[Options, Labels]:
    text = text.strip()
    items = list(map(str, value)) if isinstance(value := unprinted(text), list) else []
    found = last_listing("\n".join(items) or text)
    if found and found.is_set_off and len(items) in (0, len(found.options)):
        return found.options, None if "".join(found.labels) in LETTERS else found.labels
    separator = next(
        (each for each in ("\n", "\t", ";", "|", ", ") if each in text), r",(?!\d{3}\b)"
    )
    parts = re.split(separator.replace("|", r"\|"), text)
    return tuple(items or filter(None, map(str.strip, parts))) or None, None
