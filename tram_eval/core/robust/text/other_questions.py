"""Part a reply where it takes up a question, and tell the row's own question from others."""

import bisect
import functools
import re
from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from tram_eval.core.robust.mentions.labelling import labelling_for
from tram_eval.core.robust.question import Question
from tram_eval.core.robust.words.languages.known import LANGUAGES
from tram_eval.core.robust.words.lexicon import any_of, spellings

_LISTED = re.compile(r"(?<!\S)\**[(\[]?(\w\w?)[.)\]、] ?")
_ASKED_BEFORE = re.compile(r"(?:\?|\n\W*(?:options|choices):)\W*$")
_ASKS = re.compile(r"\?[^\w\n]*\n")
_IN_MID_LINE = re.compile(r"\. Q(?:uestion)?: ")
_LIST_REACH = 1500
PREAMBLE = 80  # After no more than this, a question is being restated.


class Whose(Enum):
    OWN = "own"
    OTHER = "other"
    UNKNOWN = "unknown"


class _Turn(NamedTuple):
    """Where a question begins. One with no heading is known by its list of options alone."""

    start: int
    has_heading: bool


class Part(NamedTuple):
    start: int
    end: int
    needs_statement: bool  # It may be cut from its end, or be about another question.
    is_one_of_several: bool = False  # Nothing shows which of the questions was asked.


@functools.cache
def _heading() -> re.Pattern[str]:
    words = any_of(
        form
        for each in LANGUAGES
        for _, entry in each.entries("question")
        for form in spellings(entry)
    )
    return re.compile(
        rf"\n[ \t#*>\[]{{0,9}}(?:{words}|(?P<list>options|choices))"
        r"(?: ?#?\d{1,4})?\** ?(?:[:\]]|(?<=\d)\.|\r?\n)"
    )


@functools.lru_cache(maxsize=64)
def _first_item(label: str) -> re.Pattern[str]:
    return re.compile(rf"\n[ \t#*]{{0,9}}[(\[]?{re.escape(label)}[.)\]]")


def may_have_turns(text: str) -> bool:
    """A first look for a heading, or for a question with a line under it."""
    if ". Q" in text or "\n" not in text:
        return ". Q" in text
    return bool(("?" in text and _ASKS.search(text)) or _heading().search("\n" + text.lower()))


def turns_in(text: str, lowered: str, question: Question) -> list[_Turn]:
    # The line end in front lets a heading open the text, and moves each place past its own.
    found = [
        _Turn(match.start(), True)
        for match in _heading().finditer("\n" + lowered)
        if not match["list"]
    ]
    found += [_Turn(match.start() + 1, True) for match in _IN_MID_LINE.finditer(text)]
    for item in _first_item(question.labels[0].lower() if question.labels else "a").finditer(
        lowered
    ):
        at = item.start()
        is_asked = _ASKED_BEFORE.search(lowered, max(0, at - 40), at)
        if is_asked and len(list(_listed(lowered, at, at + _LIST_REACH, question))) > 1:
            found.append(_Turn(at, False))
    return sorted(found)


def _listed(lowered: str, start: int, end: int, question: Question) -> Iterator[tuple[int, int]]:
    """The place and the end of the first two labels of a list."""
    places, wanted = labelling_for(question.labels, question.count, False).places, 0
    for match in _LISTED.finditer(lowered, start, min(end, start + _LIST_REACH)):
        if places.get(match[1]) == wanted:
            yield wanted, match.end(1)
            if (wanted := wanted + 1) == 2:
                return


def whose(lowered: str, start: int, end: int, question: Question) -> Whose:
    """Go by the options that a question lists."""
    listed = list(_listed(lowered, start, end, question))
    if len(listed) < 2 or not question.given:
        return Whose.UNKNOWN
    for place, at in listed:
        opening = question.option(place)[:20]
        if question.end_of_text(place, lowered, at + 1) or (
            len(opening) == 20 and opening in lowered[at : at + 30]
        ):
            return Whose.OWN
    return Whose.OTHER


def parts_of(text: str, question: Question) -> Iterator[Part]:
    """The stretches that may answer the row's own question, in the order in which to try them.

    With nothing chosen yet, a question is the one that was asked, unless its options differ. Past
    such a question, only one that lists the row's own options counts.
    """
    if not may_have_turns(text):
        yield Part(0, len(text), needs_statement=False)
        return
    lowered = text.lower()
    turns = turns_in(text, lowered, question)
    ends = [turn.start for turn in turns[1:] if turn.has_heading] + [len(lowered)]
    start, is_sure = 0, True
    # What stands before the first heading usually settles it, whatever the questions are.
    is_passed_over = bool(turns) and turns[0].has_heading
    if is_passed_over:
        yield Part(0, turns[0].start, needs_statement=False)
    owners = [whose(lowered, at, ends[bisect.bisect(ends, at)], question) for at, _ in turns]
    shows_own, is_unknown, has_strayed = Whose.OWN in owners, False, False
    for (at, has_heading), owner in zip(turns, owners, strict=True):
        if owner == Whose.OWN and not has_heading and not is_passed_over:
            continue
        if not is_passed_over:
            is_whole = has_heading or owner == Whose.OTHER
            yield Part(start, at, not (is_sure and is_whole), is_unknown)
        has_strayed = has_strayed or (owner == Whose.OTHER and (has_heading or shows_own))
        is_passed_over, is_unknown = has_strayed and owner != Whose.OWN, owner == Whose.UNKNOWN
        is_restated = not has_heading or len(lowered[start:at].strip()) < PREAMBLE
        start, is_sure = at, owner == Whose.OWN or is_restated
    if not is_passed_over:
        yield Part(start, len(lowered), not is_sure)
