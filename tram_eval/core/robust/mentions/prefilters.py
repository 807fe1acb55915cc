"""Tell at a glance where no option can be named, so that such text need not be cut into tokens."""

import functools
import re

from tram_eval.core.answer import LETTERS, Labels
from tram_eval.core.robust.mentions.labels import MAY_FOLLOW, label_at
from tram_eval.core.robust.question import FOREIGN_LABELS, LAST_WORD
from tram_eval.core.robust.reply import Reply
from tram_eval.core.robust.words.detection import cues_for
from tram_eval.core.robust.words.lexicon import Lexicon, any_of
from tram_eval.core.robust.words.roles import Role, roles_named

_NAMING = roles_named("option ordinals none refuse")
_BEFORE_AN_OPENING = ("", *roles_named("noun line colon stop open"))
_FIRST_WORDS = re.compile(r"(?:(?:The|We) )?([A-Za-z][a-z]+) [a-z]")
_CAPITAL_BEFORE_TEXT = re.compile(r"\b([A-Z])\b[)\]}*$\"\\]*")
_NEAR = 60


@functools.lru_cache(maxsize=2048)  # Enough for a run that mixes all the languages.
def _possible_label(
    lexicon: Lexicon, labels: Labels, count: int, other_than: str
) -> re.Pattern[str]:
    """For text that keeps its case. It starts before the label, where `re` finds it soonest."""
    inside = "".join(each for each in LETTERS[:count] if labels or [each] != list(other_than))
    capital = f"[{inside}]" if other_than and inside and not labels else "[A-Z]"
    follows = lexicon.words(*MAY_FOLLOW, Role.ABOUT)
    own = "".join(f"|(?i:{re.escape(label)})" for label in labels or ())
    return re.compile(
        rf"[^A-Za-z\d\\^~](?:(?<![a-z]')(?<!\d )(?![aI] (?!{follows})[a-z]{{2}})"
        rf"(?:{capital}|[{inside.lower()}{FOREIGN_LABELS}]|[A-{LETTERS[count - 1]}]{{2,}})"
        rf"(?![A-Za-z^]|_[a-z\d{{]| ?[=+])|\d\d?[번番]|(?<=[:s] )\d\d?[.):](?: \w|\Z){own})"
    )


@functools.lru_cache(maxsize=64)
def _position_or_refusal(lexicon: Lexicon) -> re.Pattern[str]:
    place, option = any_of(lexicon.places), lexicon.words(Role.OPTION)
    return re.compile(
        rf"{place}(?=.{{0,20}}{lexicon.words(Role.OPTION, Role.ONE)})"
        rf"|{option}\W*(?:\w{{1,6}}\W+)?(?:\d|{place})|{lexicon.words(Role.NONE, Role.REFUSE)}"
    )


def may_name(reply: Reply, start: int, end: int, other_than: str = "") -> bool:
    """Whether a stretch could name an option or refuse to. If not, it need not be read."""
    question, lexicon = reply.question, reply.lexicon
    label = _possible_label(lexicon, question.labels, question.count, other_than)
    stretch = reply.cased[start - 1 : end] if start else " " + reply.cased[:end]
    if question.multiple or label.search(stretch):
        return True  # Where several may be chosen, any word may be letters run together.
    has_words = lexicon.languages or not cues_for(lexicon, _NAMING).rarest.isdisjoint(reply.words)
    return bool(has_words and _position_or_refusal(lexicon).search(reply.lowered, start, end))


def may_stop_on_a_label(reply: Reply) -> bool:
    """Whether an English reply's last words could be a label, with or without its option's text."""
    text, question = reply.cased, reply.question
    last_word = match[1][::-1] if (match := LAST_WORD.match(text[:-40:-1])) else ""
    role = reply.lexicon.role_of(last_word.lower()) if last_word else Role.WORD
    if (
        (last_word.isupper() and last_word in question.letters)
        or question.labels
        or (role and role in _NAMING + Role.ONE)
    ):
        return True
    if reply.places(Role.OPTION, max(0, len(text) - _NEAR)):
        return True
    start = max(0, len(text) - 3 * max(map(len, question.given), default=0) - _NEAR)
    labels = _CAPITAL_BEFORE_TEXT.finditer(text, start)
    places = ((LETTERS.index(label[1]), label.end()) for label in labels)
    ends = (question.end_of_text(place, reply.lowered, at) for place, at in places)
    return any(end and not reply.has_words_after(end) for end in ends)


def may_open_with_a_label(reply: Reply, other_than: str = "") -> bool:
    lexicon, labelling, before = reply.lexicon, reply.labelling, Role.LINE
    words = _FIRST_WORDS.match(reply.cased)
    if words and lexicon.role_of(words[1].lower()) == Role.WORD:
        return reply.question.multiple or words[1].lower() in labelling.places
    for match in lexicon.token.finditer(reply.lowered, 0, _NEAR):
        token, role = match[0], lexicon.role_of(match[0])
        may_be_one = token in labelling.places or not token.strip(labelling.characters)
        if may_be_one and (mention := label_at(reply, *match.span(), before)):
            is_a_part = other_than and mention.is_slight and mention.letters == "A"  # "(a) First".
            return mention.letters != other_than and not is_a_part
        if role not in _BEFORE_AN_OPENING and not (role == Role.NUMBER and before == Role.LINE):
            is_position = role == Role.ORDINALS or (before == Role.OPTION and role == Role.NUMBER)
            return reply.cased[0] == "(" or (is_position and may_name(reply, 0, _NEAR))
        before = role if role and role != Role.OPEN else before
    return False
