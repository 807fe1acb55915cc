"""Where options are named: one alone, or a list such as "A, C or D"."""

import itertools
import re
from typing import NamedTuple

from tram_eval.core.robust.reply import Reply
from tram_eval.core.robust.words.roles import Role, grammar

_CLOSING = re.compile(
    r"""(?:[*_`$"'>ªº]|[\\ ]{0,2}[)\]}]|\\right|\^\{?\\circ"""
    r"|</(?:[biu]|strong|em|span|code)>){0,12}"
)


class Mention(NamedTuple):
    letters: str  # Several where they are run together, and none past the last option.
    start: int
    end: int  # Past its closing markup, and past its option's text if that follows.
    is_marked: bool = False  # "(B)", "**B**", "option B", "B. Tuesday".
    is_slight: bool = False  # A small letter or a number, which is as often a part or a value.
    has_text: bool = False
    is_text: bool = False  # Named by its text alone.
    is_uncertain: bool = False  # The label could stand for another place.

    @property
    def is_plain(self) -> bool:
        return self.is_marked and not self.is_slight


def past_markup(text: str, at: int) -> int:
    return match.end() if (match := _CLOSING.match(text, at)) else at


class Choice(NamedTuple):
    """The options that are named together, and whether "or" joins them."""

    mentions: tuple[Mention, ...]
    is_either: bool = False

    @property
    def letters(self) -> str:
        if len(self.mentions) == 1:
            return "".join(sorted(self.mentions[0].letters))
        return "".join(sorted({letter for each in self.mentions for letter in each.letters}))


# A role, a start, an end and any options named. A plain tuple is built five times as fast.
Token = tuple[str, int, int, Choice | None]

_ASIDE = "(?: open prose{1,5} close)?"
_JOINT = f"{_ASIDE}(?: [comma and or noun]{{0,4}} | answer colon)"
_LISTS = grammar(
    f"(?<= box) label (?: {_ASIDE} [comma and or line]{{0,2}} box label)+"
    f"| label (?: {_JOINT} label | [comma and or]{{1,2}} beyond)+"
    "| text (?: [comma and or about]{0,3} text)+"
)
_FILLER_WORD = re.compile(r"\s[a-z]{2}")
_THEN_AN_OPTION = Role.COMMA + Role.OPTION
_CHOSEN_BEFORE = grammar("[link choose box field] noun? $")
_IS_DENIED = grammar("noun? is? [not wrong]")
_IS_CALLED_WRONG = grammar("noun? (?: is? wrong | is not [right answer])")
_SAYS_MORE = grammar("noun? is? [word undecided not wrong]")


def with_lists_joined(reply: Reply, tokens: list[Token], roles: str) -> list[Token]:
    joined, done = [], 0
    for match in _LISTS.finditer(roles):
        members = [at for at in range(*match.span()) if tokens[at][3]]
        for group in _without_a_new_clause(reply, roles, *_lists_in(reply, roles, tokens, members)):
            first, last = group[0], group[-1]
            choices = filter(None, (tokens[at][3] for at in group))
            mentions = tuple(each for one in choices for each in one.mentions)
            is_either = _is_either(reply, roles[first:last], mentions)
            choice = Choice(mentions, is_either)
            token: Token = (roles[first], tokens[first][1], tokens[last][2], choice)
            if choice.is_either and _are_all(reply, choice.letters):  # The prompt's "A/B/C/D".
                token = (Role.WORD, token[1], token[2], None)
            joined += [*tokens[done:first], token]
            done = last + 1
    return joined + tokens[done:] if done else tokens


def _is_either(reply: Reply, roles: str, mentions: tuple[Mention, ...]) -> bool:
    """So is a range. Where several options may be chosen, a slash only parts them."""
    pairs = itertools.pairwise(mentions)
    joints = [reply.lowered[first.end : second.start] for first, second in pairs]
    if reply.question.multiple and {joint.strip() for joint in joints} == {"/"}:
        return False
    return Role.OR in roles or joints in (["-"], ["~"])


def _are_all(reply: Reply, letters: str) -> bool:
    question = reply.question
    is_whole = letters == question.letters or not (question.has_texts or question.labels)
    return is_whole and len(letters) > 2 and question.letters.startswith(letters)


def _starts_a_text(tokens: list[Token], earlier: int, at: int) -> bool:
    """As the small letter does in "(C) a is true"."""
    label, following = tokens[earlier][3], tokens[at][3]
    if not label or not following:
        return False
    letter = following.mentions[0]
    return label.mentions[0].is_plain and letter.is_slight and not letter.is_marked


def _lists_in(
    reply: Reply, roles: str, tokens: list[Token], members: list[int]
) -> tuple[list[list[int]], list[int]]:
    """Split a run of options into lists. It also gives where the last list has commas."""
    groups, has_word, has_joint = [members[:1]], False, False
    commas: list[int] = []
    for earlier, at in itertools.pairwise(members):
        joint, gap = roles[earlier + 1 : at], reply.lowered[tokens[earlier][2] : tokens[at][1]]
        has_comma = "," in gap or ";" in gap
        is_word = Role.AND in joint or Role.OR in joint or "、" in gap
        is_closed = not joint and ")" in gap + reply.lowered[tokens[earlier][2] - 1]
        is_apart = not joint and (_FILLER_WORD.search(gap) or _starts_a_text(tokens, earlier, at))
        # "Unlike A, option D".
        is_apart = is_apart or (joint == _THEN_AN_OPTION and roles[earlier - 1] == Role.NOT)
        # "Of A and B, B is later"; "(A/B/C) B"; "(C) both A and B".
        if (has_word and has_comma and not is_word) or (has_joint and is_closed) or is_apart:
            groups.append([])
            has_word, has_joint, commas = False, False, []
        else:
            has_word, has_joint = has_word or is_word, has_joint or bool(joint)
            commas += [len(groups[-1])] if has_comma else []
        groups[-1].append(at)
    return groups, commas


def _without_a_new_clause(
    reply: Reply, roles: str, groups: list[list[int]], commas: list[int]
) -> list[list[int]]:
    """As in "The answer is B, and C is too late"."""
    members = groups[0]
    if groups[1:] or not _CHOSEN_BEFORE.search(roles, max(0, members[0] - 2), members[0]):
        return groups
    goes_on = commas and len(members) == 2 and not reply.question.multiple
    clause = _SAYS_MORE if goes_on else _IS_DENIED if commas else _IS_CALLED_WRONG
    cut = commas[0] if commas else 1
    return [members[:cut], members[cut:]] if clause.match(roles, members[-1] + 1) else groups
