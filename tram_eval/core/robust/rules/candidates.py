"""What a rule finds, and the finder that most rules use."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from tram_eval.core.robust.mentions.mention import Choice, Mention
from tram_eval.core.robust.mentions.passage import Passage
from tram_eval.core.robust.reply import TracedCandidate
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

    @property
    def mention(self) -> Mention:
        """Where it names its first option."""
        return self.choice.mentions[0]

    @property
    def starts_a_line(self) -> bool:
        return self.passage.roles[self.first - 1] == Role.LINE

    def before(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """What stands before its choice."""
        return self.passage.before(pattern, self.at)

    def after(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        return pattern.match(self.passage.roles, self.at + 1)


Finder = Callable[[Passage], Iterable[Candidate]]
Veto = Callable[[Candidate], object]
NO_OPTION = Choice(())

# Words of the option that are not quite its text may lie between the labels of a list.
_NEXT_IN_SENTENCE = grammar("[prose colon comma is]{0,24}? ([comma and or]{1,2}) noun? (label)")
_NEXT_DOTTED = grammar("[stop colon] prose{1,24}? ([comma and or]{1,2}) (label) (?= stop [^line])")
_NEXT_IN_ROW = grammar("word () (label)")
_NEXT_IN_LINES = grammar("[^line label]{0,80} (line) (?:right | noun)? (label)")
_STARTS_LINE = grammar("line (?:right | noun)? $")
_IS_DISCUSSED = grammar("noun? (?: is? [not wrong not_after] | is [word undecided maybe] | maybe)")
_ENDS_WRONG = grammar("[^line label]{0,60} [wrong not_after] [is stop close]{0,3} line")


def one_token(passage: Passage, at: int) -> Candidate:
    return Candidate(passage, at, at, at, passage.choice(at))


def stands(found: Candidate, rule: str, vetoes: Iterable[Veto]) -> bool:
    """Whether no veto stops it. Every candidate passes here, and so into the trace."""
    stopped_by = None
    for veto in vetoes:
        if veto(found):
            stopped_by = veto.__name__
            break
    reply = found.passage.reply
    if trace := reply.trace:
        span = reply.placed(found.start, found.end)
        parts = tuple(reply.placed(each.start, each.end) for each in found.choice.mentions)
        letters = found.choice.letters
        trace.candidates.append(
            TracedCandidate(*span, trace.tier, rule, letters, parts, stopped_by)
        )
    return not stopped_by


def matching(pattern: str) -> Finder:
    """Find a pattern over roles, whose last group that matches is the choice.

    A choice that follows its cue takes in the options that are listed after it.
    """
    compiled = grammar(pattern)

    def find(passage: Passage) -> list[Candidate]:
        first = compiled.search(passage.roles)
        if not first:  # Most rules find nothing in most replies.
            return []
        return [_candidate(passage, it) for it in compiled.finditer(passage.roles, first.start())]

    return find


def _candidate(passage: Passage, match: re.Match[str]) -> Candidate:
    at = match.start(match.lastindex or 0)
    first = min(at, match.start() + (match[0][0] in Role.LINE + Role.STOP + Role.ASKS))
    found = Candidate(passage, first, at, match.end() - 1, passage.tokens[at][3] or NO_OPTION)
    return with_listed(found) if first < at and passage.roles[at] == Role.LABEL else found


def with_listed(found: Candidate) -> Candidate:
    """Take in the options that are listed after it, in its sentence or on the next lines."""
    passage, at, choice = found.passage, found.at, found.choice
    if passage.roles.find(Role.LABEL, at + 1) < 0:
        return found
    while step := _next_in_sentence(passage, at, choice) or _next_in_lines(found, at):
        following = step.end() - 1
        later = passage.choice(following)
        if later.letters <= choice.letters[-1] or passage.after(_IS_DISCUSSED, following):
            break
        is_either = choice.is_either or later.is_either or Role.OR in step[1]
        at, choice = following, Choice(choice.mentions + later.mentions, is_either)
    return found._replace(last=max(at, found.last), choice=choice) if at != found.at else found


def _next_in_sentence(passage: Passage, at: int, choice: Choice) -> re.Match[str] | None:
    step = passage.after(_NEXT_IN_SENTENCE, at) or passage.after(_NEXT_IN_ROW, at)
    if step and choice.mentions[-1].is_marked:
        return step if passage.mention(step.end() - 1).is_marked else None
    return passage.after(_NEXT_DOTTED, at) if passage.reply.question.multiple else None


def _next_in_lines(found: Candidate, at: int) -> re.Match[str] | None:
    """The next line's label, if it is written alike and neither line ends on "wrong"."""
    passage, has_text = found.passage, found.mention.has_text
    multiple = passage.reply.question.multiple
    is_an_item = found.before(_STARTS_LINE) or (multiple and has_text)
    if not is_an_item or not (step := passage.after(_NEXT_IN_LINES, at)):
        return None
    if found.after(_ENDS_WRONG) or passage.after(_ENDS_WRONG, step.end() - 1):
        return None
    is_announced = multiple and found.first < found.at and passage.roles[found.at - 1] == Role.LINE
    return step if is_announced or passage.mention(step.end() - 1).has_text == has_text else None
