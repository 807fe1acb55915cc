"""Stretches of a reply as a string of roles, in which a list of options is one role."""

import itertools
import re
from collections.abc import Iterable, Sequence
from operator import itemgetter
from typing import NamedTuple

from tram_eval.core.robust.mentions.labels import Mention, label_at
from tram_eval.core.robust.reply import Reply, Span
from tram_eval.core.robust.words.roles import Role, grammar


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
_role = itemgetter(0)


class Passage:
    """`roles` has one character for each token, and starts and ends with a line's end."""

    def __init__(self, reply: Reply, spans: Iterable[Span], texts: Sequence[Mention] = ()) -> None:
        self.reply = reply
        self.tokens = _tokens(reply, spans, texts)
        self.roles = "".join(map(_role, self.tokens))
        if _LISTS.search(self.roles):
            self.tokens = _joined(reply, self.tokens, self.roles)
            self.roles = "".join(map(_role, self.tokens))

    def choice(self, at: int) -> Choice:
        choice = self.tokens[at][3]
        assert choice
        return choice

    def start(self, at: int) -> int:
        return self.tokens[at][1]

    def end(self, at: int) -> int:
        return self.tokens[at][2]

    def labels(self) -> list[int]:
        return [at for at, role in enumerate(self.roles) if role == Role.LABEL]

    def mention(self, at: int) -> Mention:
        return self.choice(at).mentions[0]

    def before(self, pattern: re.Pattern[str], at: int) -> re.Match[str] | None:
        """`pattern` ends in $."""
        return pattern.search(self.roles, max(0, at - 40), at)

    def after(self, pattern: re.Pattern[str], at: int) -> re.Match[str] | None:
        return pattern.match(self.roles, at + 1)


_BULLETS = (Role.COLON, Role.COMMA, Role.STOP, Role.LINE)
_JOINTS = (Role.AND, Role.OR, Role.COMMA)
_MAY_LEAD_TO_A_POSITION = frozenset((Role.OPTION, Role.ORDINALS, *_JOINTS))
_FILLS_A_SENTENCE = (Role.WORD, Role.NUMBER)
_LINKS = (Role.IS, Role.COLON)
_OPTION_IS = grammar("option [right final]? link+ $")
_VALUES = re.compile(r"^\W*\d", re.MULTILINE)
_NUMBERING = re.compile(r"\d\d?[.)] ")
_ANOTHER_NUMBER = re.compile(r"\d\d?(?! ?(?!are\b|is\b|and\b|or\b)[a-z%])")


def _tokens(reply: Reply, spans: Iterable[Span], texts: Sequence[Mention]) -> list[Token]:
    text, places = reply.lowered, reply.labelling.places
    find_tokens, role_of = reply.lexicon.token.finditer, reply.lexicon.role_of
    tokens: list[Token] = [(Role.LINE, 0, 0, None)]
    could_be_labels = reply.labelling.shape.fullmatch
    waiting = list(reversed(texts))
    at, before = 0, Role.LINE
    for first, last in spans:
        if first > at:  # What lies between says nothing of any option.
            before = Role.LINE if text[first - 1] == "\n" else Role.STOP
            tokens += [(Role.WORD, at, first, None), (before, first, first, None)]
            at = first
        for match in find_tokens(text, at, last):
            role = role_of(token := match[0])
            # Most tokens are plain words and sums, of which a run is one token.
            if (
                (not role or (role == before and role in _FILLS_A_SENTENCE))
                and token not in places
                and not waiting
            ):
                continue
            start, end = match.span()
            if start < at:  # It lies in what was read as a mention.
                continue
            at, mention = end, None
            if before in _MAY_LEAD_TO_A_POSITION or (role == Role.NUMBER and before in _LINKS):
                mention = _position(reply, tokens, role, start, at)
            if not mention and (
                token in places or (role in _FILLS_A_SENTENCE and could_be_labels(token))
            ):
                mention = label_at(
                    reply, start, at, tokens[-2][0] if before == Role.OPEN else before
                )
            while waiting and waiting[-1].start < at:
                named = waiting.pop()
                if not (mention and mention.letters) and named.start >= tokens[-1][2]:
                    mention = named
            if mention:
                before, at = _add_mention(tokens, mention), mention.end
                if end > at and token[-1] == ",":  # "No," is one token.
                    tokens.append((before := Role.COMMA, at, end, None))
            elif not role or (role == before and role in _FILLS_A_SENTENCE):
                continue
            elif before == Role.LINE and (role in _BULLETS or _NUMBERING.match(text, start)):
                at += role == Role.NUMBER
            else:
                if role == Role.STOP and before == Role.LABEL:
                    role = (
                        Role.COMMA
                        if token == ";"
                        else Role.COLON
                        if _heads_an_item(text, tokens, at)
                        else role
                    )
                if role[1:]:  # A key in JSON starts at its quote.
                    start = at - len(token.lstrip("{, \r\n\t"))
                for before in role:
                    tokens.append((before, start, at, None))
        at = max(at, last)
    if at < len(text):
        tokens.append((Role.WORD, at, len(text), None))
    if tokens[-1][0] != Role.LINE:
        tokens.append((Role.LINE, len(text), len(text), None))
    return tokens


def _add_mention(tokens: list[Token], mention: Mention) -> str:
    if tokens[-1][0] == Role.OPEN and tokens[-1][2] >= mention.start - 3:
        tokens.pop()
    role = Role.TEXT if mention.is_text else Role.LABEL if mention.letters else Role.BEYOND
    tokens.append((role, mention.start, mention.end, Choice((mention,))))
    return role


def _heads_an_item(text: str, tokens: list[Token], end: int) -> bool:
    """The dot of "B. It takes a day" ends no sentence, where the label starts a line."""
    role, _, label_end, choice = tokens[-1]
    if role != Role.LABEL or not choice or choice.mentions[0].has_text or label_end != end - 1:
        return False
    starts_line = tokens[-2][0] == Role.LINE or (
        tokens[-2][0] == Role.OPTION and tokens[-3][0] == Role.LINE
    )
    return starts_line and bool(text[end : end + 40].partition("\n")[0].strip(" *\r"))


def _position(reply: Reply, tokens: list[Token], role: str, start: int, end: int) -> Mention | None:
    """Read "the second option", "opción segunda", and the 3 of "options 2 and 3"."""
    before, first, last, _ = tokens[-1]
    text = reply.lowered
    if before in _LINKS:  # "The right option is 2", unless that is a value.
        is_named = _OPTION_IS.search("".join(map(_role, tokens[-4:])))
        is_position = (
            is_named
            and _ANOTHER_NUMBER.match(text, start)
            and not _VALUES.search(reply.question.all_text)
        )
        return (
            label_at(reply, start, end, Role.OPTION)
            if is_position and reply.question.given
            else None
        )
    if before in _JOINTS:
        follows_number = (
            role == Role.NUMBER and tokens[-2][0] == Role.LABEL and text[tokens[-2][1]].isdecimal()
        )
        is_next = (
            follows_number and not reply.question.labels and _ANOTHER_NUMBER.match(text, start)
        )
        return label_at(reply, start, end, Role.OPTION) if is_next else None
    if before == Role.ORDINALS and role in (Role.OPTION, Role.ONE):
        mention = _at_place(reply, text[first:last], first, end)
    else:
        mention = _at_place(reply, text[start:end], first, end) if before == Role.OPTION else None
    if mention:
        tokens.pop()
        # "The second or third option".
        if tokens[-1][0] in _JOINTS and tokens[-2][0] == Role.ORDINALS:
            _, first, last, _ = tokens[-2]
            if earlier := _at_place(reply, text[first:last], first, last):
                tokens[-2] = (Role.LABEL, first, last, Choice((earlier,)))
    return mention


def _at_place(reply: Reply, word: str, start: int, end: int) -> Mention | None:
    question = reply.question
    place = reply.lexicon.places.get(word, question.count)
    if place >= question.count or (place < 0 and not question.given):
        return None
    return Mention(question.letters[place], start, end, is_marked=True)


_JOINT = (
    "(?: open prose{1,5} close)?"
    "(?: [comma and or noun]{0,4} | [comma and or line]{0,2} box | answer colon)"
)
_LISTS = grammar(
    f"label (?: {_JOINT} label | [comma and or]{{1,2}} beyond)+"
    "| text (?: [comma and or about]{0,3} text)+"
)
_FILLER_WORD = re.compile(r"\s[a-z]{2}")
_CHOSEN_BEFORE = grammar("[link answer choose box field] noun? $")
_IS_DENIED = grammar("noun? is? [not wrong]")
_IS_CALLED_WRONG = grammar("noun? (?: is? wrong | is not [right answer])")
_SAYS_MORE = grammar("noun? is? [word undecided not wrong]")


def _joined(reply: Reply, tokens: list[Token], roles: str) -> list[Token]:
    """Make one token of each list, such as "A, C or D"."""
    joined, done = [], 0
    for match in _LISTS.finditer(roles):
        members = [at for at in range(*match.span()) if tokens[at][3]]
        for group in _split(reply, roles, tokens, members):
            first, last = group[0], group[-1]
            mentions = tuple(
                each for at in group if (one := tokens[at][3]) for each in one.mentions
            )
            is_either = Role.OR in roles[first:last] or _is_range(reply, mentions)
            choice = Choice(mentions, is_either)
            token: Token = (roles[first], tokens[first][1], tokens[last][2], choice)
            if choice.is_either and _are_all(reply, choice.letters):  # The prompt's "A/B/C/D".
                token = (Role.WORD, token[1], token[2], None)
            joined += [*tokens[done:first], token]
            done = last + 1
    return joined + tokens[done:]


def _is_range(reply: Reply, mentions: tuple[Mention, ...]) -> bool:
    return len(mentions) == 2 and reply.lowered[mentions[0].end : mentions[1].start] in ("-", "~")


def _are_all(reply: Reply, letters: str) -> bool:
    question = reply.question
    is_whole = letters == question.letters or not (question.given or question.labels)
    return is_whole and len(letters) > 2 and question.letters.startswith(letters)


def _split(reply: Reply, roles: str, tokens: list[Token], members: list[int]) -> list[list[int]]:
    """Part a run of options where a new clause begins."""
    groups, has_word, has_joint = [members[:1]], False, False
    commas: list[int] = []
    for earlier, at in itertools.pairwise(members):
        joint, gap = roles[earlier + 1 : at], reply.lowered[tokens[earlier][2] : tokens[at][1]]
        has_comma = "," in gap or ";" in gap
        is_word = Role.AND in joint or Role.OR in joint or "、" in gap
        is_closed = not joint and ")" in gap + reply.lowered[tokens[earlier][2] - 1]
        is_apart = not joint and _FILLER_WORD.search(gap)
        # "Of A and B, B is later"; "(A/B/C) B"; "(C) both A and B".
        if (has_word and has_comma and not is_word) or (has_joint and is_closed) or is_apart:
            groups.append([])
            has_word, has_joint, commas = False, False, []
        else:
            has_word, has_joint = has_word or is_word, has_joint or bool(joint)
            commas += [len(groups[-1])] * has_comma
        groups[-1].append(at)
    last = groups[-1]
    # "The answer is B, and C is too late".
    if len(groups) == 1 and _CHOSEN_BEFORE.search(roles, max(0, last[0] - 2), last[0]):
        goes_on = commas and len(last) == 2 and not reply.question.multiple
        clause = _SAYS_MORE if goes_on else _IS_DENIED if commas else _IS_CALLED_WRONG
        if clause.match(roles, last[-1] + 1):
            cut = commas[0] if commas else 1
            return [last[:cut], last[cut:]]
    return groups
