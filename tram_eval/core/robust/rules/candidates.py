"""What a rule finds, and the finder that most rules use."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from tram_eval.core.robust.mentions.passage import Choice, Passage
from tram_eval.core.robust.words.roles import Role, grammar


class Candidate(NamedTuple):
    """A possible commitment. `first`, `at` and `last` are tokens; `at` names the options."""

    passage: Passage
    first: int
    at: int
    last: int
    choice: Choice  # With no mention, it is a refusal.

    @property
    def start(self) -> int:
        return self.passage.start(self.first)

    @property
    def end(self) -> int:
        return self.passage.end(self.last)


Finder = Callable[[Passage], Iterable[Candidate]]
NO_OPTION = Choice(())

# Words of the option that are not quite its text may lie between the labels of a list.
_NEXT_IN_SENTENCE = grammar("[prose colon comma is]{0,24}? ([comma and or]{1,2}) noun? (label)")
_NEXT_DOTTED = grammar("[stop colon] prose{1,24}? ([comma and or]{1,2}) (label) (?= stop [^line])")
_NEXT_IN_ROW = grammar("word () (label)")
_NEXT_IN_LINES = grammar("[^line label]{0,80} line (?:right | noun)? (label)")
_STARTS_LINE = grammar("line (?:right | noun)? $")
_IS_DISCUSSED = grammar("noun? (?: is? [not wrong not_after] | is [word undecided maybe] | maybe)")
_ENDS_WRONG = grammar("[^line label]{0,60} [wrong not_after] [is stop close]{0,3} line")


def matching(pattern: str) -> Finder:
    """Find a pattern over roles, whose last group that matches is the choice.

    A choice that follows its cue takes in the options that are listed after it.
    """
    compiled = grammar(pattern)

    def find(passage: Passage) -> list[Candidate]:
        if not compiled.search(passage.roles):  # Most rules find nothing in most replies.
            return []
        return [_candidate(passage, match) for match in compiled.finditer(passage.roles)]

    return find


def _candidate(passage: Passage, match: re.Match[str]) -> Candidate:
    at = match.start(match.lastindex or 0)
    first = min(at, match.start() + (match[0][0] in Role.LINE + Role.STOP + Role.ASKS))
    found = Candidate(passage, first, at, match.end() - 1, passage.tokens[at][3] or NO_OPTION)
    return with_listed(found) if first < at and passage.roles[at] == Role.LABEL else found


def with_listed(found: Candidate) -> Candidate:
    passage, at, choice = found.passage, found.at, found.choice
    if passage.roles.find(Role.LABEL, at + 1) < 0:
        return found
    multiple = passage.reply.question.multiple
    in_lines = passage.before(_STARTS_LINE, at) or (multiple and choice.mentions[0].has_text)
    in_lines = in_lines and not passage.after(_ENDS_WRONG, at)
    while True:
        joint = passage.after(_NEXT_IN_SENTENCE, at) or passage.after(_NEXT_IN_ROW, at)
        joint = joint if choice.mentions[-1].is_marked else None
        if is_dotted := multiple and not joint and passage.roles[at + 1] in Role.STOP + Role.COLON:
            joint = passage.after(_NEXT_DOTTED, at)
        if not (match := joint or (passage.after(_NEXT_IN_LINES, at) if in_lines else None)):
            break
        following = match.end() - 1
        later = passage.choice(following)
        if later.letters <= choice.letters[-1] or passage.after(_IS_DISCUSSED, following):
            break
        if joint and not (is_dotted or later.mentions[0].is_marked):
            break
        is_unlike = later.mentions[0].has_text != choice.mentions[0].has_text
        is_announced = (
            multiple and found.first < found.at and passage.roles[found.at - 1] == Role.LINE
        )
        if not joint and (
            passage.after(_ENDS_WRONG, following) or (is_unlike and not is_announced)
        ):
            break
        is_either = choice.is_either or later.is_either or bool(joint and Role.OR in joint[1])
        at, choice = following, Choice(choice.mentions + later.mentions, is_either)
    return found._replace(last=max(at, found.last), choice=choice) if at != found.at else found
