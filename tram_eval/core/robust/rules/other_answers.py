"""Answers to other questions that no heading sets apart: a recap, or one for each part."""

import itertools
import re
from collections.abc import Sequence
from typing import NamedTuple

from tram_eval.core.robust.rules.candidates import Candidate
from tram_eval.core.robust.words.roles import Role, grammar

_STARTS_STATEMENT = grammar("line (?: [label beyond] [colon stop])? final? $")
_STARTS_HEADING = grammar("line word $")
_PART = re.compile(
    r"\s\(?(?:[b-f]|ii|iii|iv)\)\s|\b[Pp]art \(?(?:[b-fB-F2-6]|ii|II)\b|\b[Ss]econd\b"
)
# A question that shows no second thoughts, with or without its options.
_NEW_QUESTION = grammar(
    "stop? line [^edge revise but so right wrong label]+ asks line (?: label [^line]* line)* word?"
)
_KEY_LINES = 3


class Recap(NamedTuple):
    first: int  # Which statement begins it.
    is_announced: bool


def _is_bare(found: Candidate) -> bool:
    """A line that is a statement and no more."""
    passage = found.passage
    starts_line = _STARTS_HEADING if passage.roles[found.first] == Role.COLON else _STARTS_STATEMENT
    return found.first < found.at and bool(passage.before(starts_line, found.first))


def recap_in(statements: Sequence[Candidate]) -> Recap | None:
    """Find where bare statements follow the reply's own: "Now all the answers:", or an answer key.

    A key that opens the reply is the prompt's examples, answered first, and its last line counts.
    """
    roles = statements[0].passage.roles
    heading = roles.find(Role.RECAP, statements[0].last)
    if heading < 0 and len(statements) < 2:
        return None
    first_bare = len(statements) - len(list(itertools.takewhile(_is_bare, reversed(statements))))
    if heading >= 0:
        first = sum(each.at < heading for each in statements)
        if first_bare <= first + 1:
            return Recap(first, is_announced=True)
    words = roles.find(Role.WORD)
    key = [at for at in range(first_bare, len(statements)) if 0 <= words < statements[at].first]
    changes = itertools.groupby(statements[at].choice.letters for at in key)
    if len(list(changes)) >= _KEY_LINES:
        return Recap(max(key[0], 1), is_announced=False)
    for at, (a, b) in enumerate(itertools.pairwise(statements), 1):
        if _is_bare(a) and _is_bare(b) and _NEW_QUESTION.fullmatch(roles, a.last + 1, b.first):
            return Recap(at, is_announced=False)
    return None


def are_for_parts(statements: Sequence[Candidate]) -> bool:
    """As in "(a) ... The answer is B. (b) ... The answer is D."."""
    passage, last = statements[0].passage, statements[-1]
    is_final = Role.FINAL in passage.roles[last.first - 1 : last.at]
    if is_final or any(each.is_slight for each in last.choice.mentions):
        return False
    return any(
        "" != a.choice.letters != b.choice.letters != ""
        and not a.choice.mentions[0].is_slight
        and not {Role.REVISE, Role.BUT} & set(passage.roles[a.last : b.first])
        and _PART.search(passage.reply.cased, a.end, b.start)
        for a, b in itertools.pairwise(statements)
    )
