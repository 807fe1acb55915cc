"""Know an id or a response again, after a table and a spreadsheet have respelled it."""

import math
import re

from tram_eval.writing.safe_text import printable

# An id that a spreadsheet leaves alone: no number, date, truth value or formula, and in ASCII.
_KEPT_AS_TYPED = re.compile(
    r"(?!(?:true|false)$|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\W*\d)"
    r"[a-z#][ -~]*",
    re.IGNORECASE,
)
_LIKE_A_VALUE = re.compile(r"(?i)true|false|(?=.*\d)[ -@]{0,20}(?:[a-z]{1,9}[ -@]{0,20})?")
_GARBLED = re.compile("[Â-ï][^\0-~]|\ufffd")  # As UTF-8 looks in another encoding.
_LONGEST_EXACT_NUMBER = 11  # Digits. A longer one is shown rounded.
_GAP = re.compile(r"\d+charactersareleftouthere")  # The note in a long cell, once it is bare.
# The count of characters may run into digits before it, so these are not compared.
_BESIDE_THE_GAP = 9


def may_be_id(written: str, name: str) -> bool:
    """Whether an id is the row's, or what a spreadsheet makes of it: 7 of 007, or 1.2E+17."""
    if written in ("", name, f"'{name}"):
        return True
    if not re.fullmatch(r"-?\d+", name):
        return not _KEPT_AS_TYPED.fullmatch(name)
    try:
        number = float(written.lstrip("'").replace(",", "."))
    except ValueError:
        return False
    tolerance = 0.01 if len(name) > _LONGEST_EXACT_NUMBER else 0
    return math.isclose(number, float(name), rel_tol=tolerance)


def _bare(text: str, keeps_only_ascii: bool) -> str:
    """Its letters and digits, in lower case."""
    others = r"[^a-z0-9]+" if keeps_only_ascii else r"[\W_]+"
    return re.sub(others, "", printable(text, keep_lines=True).lower())


def may_be_response(written: str, response: str) -> bool:
    if written and _LIKE_A_VALUE.fullmatch(response):
        return may_be_id(written.strip(), response.strip())

    # Another encoding spoils all but ASCII, so the rest is compared only where it must be.
    is_recoded = written.count("?") > response.count("?") or bool(_GARBLED.search(written))
    is_mostly_ascii = 2 * len(response.encode("ascii", "ignore")) > len(response)
    keeps_only_ascii = is_recoded or is_mostly_ascii
    cell = _bare(written, keeps_only_ascii)
    text = _bare(response, keeps_only_ascii)

    if not _GAP.search(cell):
        return cell == text
    before_the_gap, *_, after_the_gap = _GAP.split(cell)
    opening = before_the_gap[:-_BESIDE_THE_GAP]
    return text.startswith(opening) and text.endswith(after_the_gap)
