"""Read "the second option", "opción segunda", and the 3 of "options 2 and 3"."""

import re

from tram_eval.core.robust.mentions.choices import Choice, Token
from tram_eval.core.robust.mentions.labels import label_at
from tram_eval.core.robust.mentions.mention import Mention
from tram_eval.core.robust.reply import Reply
from tram_eval.core.robust.words.roles import Role, grammar, roles_named

_JOINTS = roles_named("and or comma")
_OPTION_IS = grammar("option [right final]? link+ $")
_VALUES = re.compile(r"^\W*\d", re.MULTILINE)
_ANOTHER_NUMBER = re.compile(r"\d\d?(?! ?(?!are\b|is\b|and\b|or\b)[a-z%])")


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
