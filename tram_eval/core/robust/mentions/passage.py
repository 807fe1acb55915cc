"""Stretches of a reply as a string of roles, in which a position or a list is one role."""

import re
from collections.abc import Iterable, Sequence
from operator import itemgetter

from tram_eval.core.robust.mentions.labels import label_at
from tram_eval.core.robust.mentions.mention import Choice, Mention, Token, with_lists_joined
from tram_eval.core.robust.reply import Reply
from tram_eval.core.robust.text.sentences import Span
from tram_eval.core.robust.words.roles import Role, grammar, roles_named

_JOINTS = roles_named("and or comma")
_OPTION_IS = grammar("option [right final]? link+ $")
_VALUES = re.compile(r"^\W*\d", re.MULTILINE)
_ANOTHER_NUMBER = re.compile(r"\d\d?(?! ?(?!are\b|is\b|and\b|or\b)[a-z%])")
_role = itemgetter(0)


def numbered_at(reply: Reply, tokens: list[Token], start: int, end: int) -> Mention | None:
    """A number after "the right option is", unless that is a value, or after "options 2 and"."""
    question, text = reply.question, reply.lowered
    if not _ANOTHER_NUMBER.match(text, start):
        return None
    if tokens[-1][0] in _JOINTS:
        follows_one = tokens[-2][0] == Role.LABEL and text[tokens[-2][1]].isdecimal()
        is_position = follows_one and not question.labels
    else:
        is_named = bool(_OPTION_IS.search("".join([token[0] for token in tokens[-4:]])))
        is_position = is_named and question.has_texts and not _VALUES.search(question.all_text)
    return label_at(reply, start, end, Role.OPTION) if is_position else None


def ordinal_at(
    reply: Reply, tokens: list[Token], role: str, start: int, end: int
) -> Mention | None:
    """The token before, which is an ordinal or the word for an option, becomes part of it."""
    (before, first, last, _), text = tokens[-1], reply.lowered
    if before == Role.ORDINALS and role not in (Role.OPTION, Role.ONE):
        return None
    word = text[first:last] if before == Role.ORDINALS else text[start:end]
    if mention := _at_place(reply, word, first, end):
        tokens.pop()
        if tokens[-1][0] in _JOINTS and tokens[-2][0] == Role.ORDINALS:  # "Second or third option".
            _, first, last, _ = tokens[-2]
            if earlier := _at_place(reply, text[first:last], first, last):
                tokens[-2] = (Role.LABEL, first, last, Choice((earlier,)))
    return mention


def _at_place(reply: Reply, word: str, start: int, end: int) -> Mention | None:
    question = reply.question
    place = reply.lexicon.places.get(word, question.count)
    if place >= question.count or (place < 0 and not question.has_texts):
        return None
    return Mention(question.letters[place], start, end, is_marked=True)


class Passage:
    """`roles` has one character for each token, and starts and ends with a line's end."""

    def __init__(self, reply: Reply, spans: Iterable[Span], texts: Sequence[Mention] = ()) -> None:
        self.reply = reply
        tokens = _tokens(reply, spans, list(reversed(texts)))
        roles = "".join(map(_role, tokens))
        self.tokens = with_lists_joined(reply, tokens, roles)
        self.roles = roles if self.tokens is tokens else "".join(map(_role, self.tokens))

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


_BULLETS = set(roles_named("colon comma stop line"))
_RUNS = {Role.WORD, Role.NUMBER}  # Of these, several in a row are one token.
_REFUSALS = {Role.REFUSE, Role.NONE}
_BEFORE_A_NUMBER = set(roles_named("link and or comma open"))
_TELLING = set(roles_named("line label option ordinals"))  # They change how the next token reads.
_NOTHING_MORE = re.compile(r"[ *\r]*(?:\n|</|\Z)")
_ONLY_MARKUP_LEFT = re.compile(r"[ *\r]*\n")
_NUMBERING = re.compile(r"\d\d?[.)] ")


def _tokens(reply: Reply, spans: Iterable[Span], texts: list[Mention]) -> list[Token]:
    text, at = reply.lowered, 0
    tokens: list[Token] = [(Role.LINE, 0, 0, None)]
    for first, last in spans:
        if first > at:  # What lies between says nothing of any option.
            if at and tokens[-1][0] != Role.LINE and _ONLY_MARKUP_LEFT.match(text, at):
                tokens.append((Role.LINE, at, at, None))
            edge = Role.LINE if text[first - 1] == "\n" else Role.STOP
            tokens += [(Role.WORD, at, first, None), (edge, first, first, None)]
        at = max(last, _add_stretch(reply, tokens, max(at, first), last, texts))
    if at < len(text):
        tokens.append((Role.WORD, at, len(text), None))
    if tokens[-1][0] != Role.LINE:
        tokens.append((Role.LINE, len(text), len(text), None))
    return tokens


def _add_stretch(
    reply: Reply, tokens: list[Token], at: int, last: int, texts: list[Mention]
) -> int:
    """Add a stretch's tokens, and give their end. `texts` is a stack of options' texts ahead."""
    role_of, before = reply.lexicon.role_of, tokens[-1][0]
    places, characters = reply.labelling.places, reply.labelling.characters
    counts_plainly = not reply.lexicon.languages and not reply.question.labels
    for match in reply.lexicon.token.finditer(reply.lowered, at, last):
        token = match[0]
        role = role_of(token)
        is_idle = not role or (role == before and role in _RUNS)
        is_plain = token not in places and not (texts and texts[-1].start < match.end())
        if (is_idle and is_plain) or (start := match.start()) < at:
            continue
        at = match.end()
        if role == Role.NUMBER and counts_plainly:
            is_plain = is_plain and before not in _BEFORE_A_NUMBER
        elif is_plain:
            is_plain = len(role) == 1 and bool(token.strip(characters))
        if is_plain and before not in _TELLING:
            tokens.append((role, start, at, None))  # Most tokens go no further.
            before = role
            continue
        mention = _label(reply, tokens, role, token, start, at)
        while texts and texts[-1].start < at:
            named = texts.pop()
            is_whole = named.end >= at or role not in _REFUSALS  # The "no" of "no idea" is not.
            if is_whole and not (mention and mention.letters) and named.start >= tokens[-1][2]:
                mention = named
        if mention:
            _add_mention(tokens, mention)
            if at > mention.end and token[-1] == ",":  # "No," is one token.
                tokens.append((Role.COMMA, mention.end, at, None))
            at = mention.end
        elif not is_idle:
            at = _add_word(reply.lowered, tokens, role, start, at)
        before = tokens[-1][0]
    return at


def _label(
    reply: Reply, tokens: list[Token], role: str, token: str, start: int, end: int
) -> Mention | None:
    before, labelling = tokens[-1][0], reply.labelling
    may_be_a_position = before in (Role.OPTION, Role.ORDINALS)
    if may_be_a_position and (found := ordinal_at(reply, tokens, role, start, end)):
        return found
    may_be_a_run = role in _RUNS or reply.cased[start:end].isupper()  # As the "BE" of "is BE".
    if token not in labelling.places and (not may_be_a_run or token.strip(labelling.characters)):
        return None
    may_be_numbered = role == Role.NUMBER and before in _BEFORE_A_NUMBER
    if may_be_numbered and (found := numbered_at(reply, tokens, start, end)):
        return found
    return label_at(reply, start, end, tokens[-2][0] if before == Role.OPEN else before)


def _add_mention(tokens: list[Token], mention: Mention) -> None:
    if tokens[-1][0] == Role.OPEN and tokens[-1][2] >= mention.start - 3:
        tokens.pop()
    role = Role.TEXT if mention.is_text else Role.LABEL if mention.letters else Role.BEYOND
    tokens.append((role, mention.start, mention.end, Choice((mention,))))


def _add_word(text: str, tokens: list[Token], role: str, start: int, end: int) -> int:
    before = tokens[-1][0]
    if before == Role.LINE and (role in _BULLETS or _NUMBERING.match(text, start)):
        return end + (role == Role.NUMBER)
    if role == Role.STOP and before == Role.LABEL:
        if text[start] == ";":
            role = Role.COMMA
        elif _heads_an_item(text, tokens, end):
            role = Role.COLON
    if role[1:]:  # A key in JSON has several roles, and starts at its quote.
        start = end - len(text[start:end].lstrip("{, \r\n\t"))
        tokens += [(each, start, end, None) for each in role]
    else:
        tokens.append((role, start, end, None))
    return end


def _heads_an_item(text: str, tokens: list[Token], end: int) -> bool:
    """The dot of "B. It takes a day" ends no sentence, where the label starts a line."""
    role, _, label_end, choice = tokens[-1]
    if role != Role.LABEL or not choice or choice.mentions[0].has_text or label_end != end - 1:
        return False
    before = tokens[-3][0] if tokens[-2][0] == Role.OPTION else tokens[-2][0]
    return before == Role.LINE and not _NOTHING_MORE.match(text, end)
