"""Answers to other questions that no heading sets apart: a recap, or one for each part."""

import functools
import itertools
import re
from typing import NamedTuple

from tram_eval.core.robust.mentions.passage import Passage
from tram_eval.core.robust.reply import Reply
from tram_eval.core.robust.rules.search import Commitment
from tram_eval.core.robust.words.roles import Role, grammar

_STARTS_STATEMENT = grammar("line (?: [label beyond] [colon stop])? final? $")
_STARTS_HEADING = grammar("line word $")
_NUMBERED = re.compile(r"(?:^|\n)\W*(?:\w\w?[.)] +)?\Z")
_PART = re.compile(
    r"\s\(?(?:[b-f]|ii|iii|iv)\)\s|\b[Pp]art \(?(?:[b-fB-F2-6]|ii|II)\b|\b[Ss]econd\b"
)
# A question that shows no second thoughts, with or without its options.
_NEW_QUESTION = grammar(
    "line [^edge revise but so right wrong label]+ asks line"
    "(?: label [^line]* line)* (?: word line)?"
)
_KEY_LINES = 3
_A_FEW_WORDS = 40  # Characters.


class Recap(NamedTuple):
    own: list[Commitment]
    rivals: list[Commitment]  # Unless it is announced, it may be no recap.


def _is_bare(reply: Reply, found: Commitment) -> bool:
    """A line that is a statement and no more."""
    starts_line = _STARTS_HEADING if found.wording[0] == Role.COLON else _STARTS_STATEMENT
    if len(found.wording) < 2 or not (match := starts_line.search(found.before)):
        return False
    return match.start() > 0 or bool(
        _NUMBERED.search(reply.cased, max(0, found.offset - 9), found.offset)
    )


def _parted(found: list[Commitment], first: int, is_announced: bool = False) -> Recap:
    """A line of the recap that quotes one of this row's options is about this question."""
    quoting = [each for each in found[first:] if any(m.has_text for m in each.choice.mentions)]
    return Recap(found[:first] + quoting[-1:], [] if is_announced else found.copy())


def recap_in(reply: Reply, found: list[Commitment]) -> Recap | None:
    """Find where bare statements follow the reply's own: "Now all the answers:", or an answer key.

    A key that opens the reply is the prompt's examples, answered first, and its last line counts.
    """
    if found[0].end > len(reply.cased) - 3:
        return None
    is_bare = functools.partial(_is_bare, reply)
    first_bare = len(found) - len(list(itertools.takewhile(is_bare, reversed(found))))
    if headings := reply.places(Role.RECAP, found[0].end):
        first = sum(each.end <= headings[0] for each in found)
        if first_bare <= first + 1:
            return _parted(found, first, is_announced=True)
    if not found[1:]:
        return None
    # The reply's own reasons come before its statement. With none, it opens on the examples.
    starts = [0, *(each.end for each in found)]
    reasoned = (
        at
        for at, each in enumerate(found)
        if each.start - starts[at] > _A_FEW_WORDS
        or Role.WORD in _roles(reply, starts[at], each.start)
    )
    first = (
        len(found)
        if len(found) - first_bare < _KEY_LINES
        else max(first_bare, next(reasoned, len(found)))
    )
    if len(list(itertools.groupby(each.letters for each in found[first:]))) >= _KEY_LINES:
        return _parted(found, max(first, 1))
    for at, (a, b) in enumerate(itertools.pairwise(found), 1):
        is_asked = is_bare(a) and is_bare(b) and "?" in reply.cased[a.end : b.start]
        if is_asked and _NEW_QUESTION.fullmatch(_roles(reply, a.end, b.start)):
            return _parted(found, at)
    return None


def _roles(reply: Reply, start: int, end: int) -> str:
    part = reply.part(start, min(end, start + 600))
    return Passage(part, [(0, len(part.cased))]).roles


def are_for_parts(reply: Reply, found: list[Commitment]) -> bool:
    """As in "(a) ... The answer is B. (b) ... The answer is D."."""
    last = found[-1]
    if Role.FINAL in last.before[-1] + last.wording or any(
        m.is_slight for m in last.choice.mentions
    ):
        return False
    return any(
        "" != a.letters != b.letters != ""
        and not a.choice.mentions[0].is_slight
        and _PART.search(reply.cased, a.end, b.start)
        and not {Role.REVISE, Role.BUT} & set(_roles(reply, a.end, b.start))
        for a, b in itertools.pairwise(found)
    )
