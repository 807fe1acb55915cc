"""Tell a label from a word, a variable or a value that is spelled like one."""

import functools
import re
from typing import NamedTuple

from tram_eval.core.answer import LETTERS, Labels
from tram_eval.core.robust.mentions.labelling import FOREIGN_LABELS
from tram_eval.core.robust.reply import Reply
from tram_eval.core.robust.text.characters import LATIN, LAYOUT, SPACED, UNSPACED
from tram_eval.core.robust.words.lexicon import Lexicon, any_of
from tram_eval.core.robust.words.roles import Role


class Mention(NamedTuple):
    """One place where an option is named. It has several letters where they are run together."""

    letters: str
    start: int
    end: int  # Past its closing markup, and past its option's text if that follows.
    is_marked: bool = False  # "(B)", "**B**", "option B", "B. Tuesday".
    is_slight: bool = False  # A small letter or a number, which is as often a part or a value.
    has_text: bool = False
    is_text: bool = False  # Named by its text alone.
    is_uncertain: bool = False  # The label could stand for another place.


class _Spot(NamedTuple):
    """A token that may be a label, and what stands round it."""

    token: str
    start: int
    end: int
    closed: int  # The end of its closing markup.
    is_small: bool
    before: str  # The role before it.
    next: str
    after: str  # The role of the next token.
    next_end: int

    @property
    def is_named(self) -> bool:
        """As in "option B", "B选项" and "3번"."""
        is_called_option = self.after == Role.OPTION and not self.token.isdecimal()
        return self.before == Role.OPTION or self.after == Role.COUNTER or is_called_option


CLOSING = re.compile(
    r"""(?:[*_`$"'>ªº]|[\\ ]{0,2}[)\]}]|\\right|</(?:[biu]|strong|em|span|code)>){0,12}"""
)
_FORMULA_BEFORE = re.compile(
    rf"(?:[{LATIN}\d\\^°]|[a-z\d}}]_|[_^]\{{"
    rf"|(?!{LAYOUT}|\\boxed|\\fbox)\\[a-z]+\{{|[\w)] ?[+×] ?)\Z"
)
_JOINED_BEFORE = re.compile(r"[a-z\d}$][-/.(\[']\Z")
_FORMULA_AFTER = re.compile(
    r"[°%²³]|['\]][$ ]{0,2}=|_[a-z\d{]|'(?![dt][ıiuü]r|[yn]?[ıiuü])[a-z]|\.[a-z]\."
    r"|[-/][a-z]{2}| - [a-z] ?=|\((?:\w|\d+)[),;|]"
    r"|[$}]{0,2} ?(?:<\s|[+×≈]|= ?\S|\\(?:c[ua]p|times|cdot|[lg]eq?|sub|in\b|approx|to|rightarrow))"
)
_LINE_ENDS = re.compile(r"[^\w\n]*(?:\n|\Z)")
_SUM_AFTER = re.compile(r"[-/:]\d| [-*/x] \d")
_SET_OFF = re.compile(rf"""[ \t]*(?:[^\w \t"$\\{SPACED}]|\Z)|  """)
_SAME_WORD = re.compile(f"[{SPACED}{UNSPACED}]")
_CIRCLED = re.compile("[①-⓿❶-➓㉠-㉻]")
_MAY_FOLLOW = Role.IS + Role.BECAUSE + Role.AND + Role.OR + Role.BUT + Role.IF + Role.OPTION
_MAY_FOLLOW += Role.NOT_AFTER + Role.COUNTER + Role.CHOOSE_AFTER
_BEFORE_A_RUN = Role.IS + Role.COLON + Role.BOX + Role.FIELD + Role.ANSWER + Role.CHOOSE + Role.LINE
_BEFORE_A_RUN += Role.OPTION + Role.RIGHT + Role.STOP + Role.COMMA
_BEFORE_A_RUN += Role.SO + Role.AND + Role.BUT + Role.FINAL + Role.THING
_BEFORE_UNSPACED = Role.IS + Role.ANSWER + Role.OPTION + Role.AND + Role.OR + Role.CHOOSE
_MARKED_CAPITAL = re.compile(r" [(*\[]{1,3}[A-Z]\b")
_BEFORE_A_POSITION = (Role.OPTION, Role.COLON, Role.IS)
_BEFORE_A_CHOICE = (*_BEFORE_A_POSITION, Role.BOX, Role.FIELD)
_PLACEHOLDERS = "xyz"


def skip(pattern: re.Pattern[str], text: str, at: int) -> int:
    return match.end() if (match := pattern.match(text, at)) else at


def _next_token(reply: Reply, at: int) -> tuple[str, str, int]:
    """The next token, its role and its end."""
    match = reply.lexicon.token.search(reply.lowered, at, at + 40)
    return (
        (match[0], reply.lexicon.role_of(match[0]), match.end()) if match else ("", Role.LINE, at)
    )


def label_at(reply: Reply, start: int, end: int, before: str) -> Mention | None:
    """Read a token as a label. `before` is the role before it, or before its bracket."""
    text, question = reply.lowered, reply.question
    token = text[start:end]
    place = reply.labelling.places.get(token)
    # Where the labels are not numbers, a number may still be a position, as in "option 2".
    is_position = place is None and token.isdecimal() and len(token) < 3 and int(token) > 0
    is_position = is_position and "1" not in reply.labelling.declared
    if place is None and not is_position:
        return _run_at(reply, start, end, before)
    place = int(token) - 1 if place is None else place
    is_small = token.isdecimal() or reply.cased[start].islower()
    if place >= question.count and (is_small or token in _PLACEHOLDERS or not question.given):
        return None
    if is_position and before not in _BEFORE_A_POSITION and not _SAME_WORD.match(text, end):
        return None
    if text[end : end + 1] == "^" or _ends_a_formula(text, start, before):
        return None
    closed = skip(CLOSING, text, end)
    if place >= question.count:
        return Mention("", start, closed) if _SET_OFF.match(text, closed) else None

    is_punctuated = closed > end or text[end : end + 1] in ".:、"
    if is_position:
        may_have_text = is_punctuated and before in (Role.COLON, Role.IS)
    else:  # In "a dog", the option's text follows an article.
        may_have_text = is_punctuated or not (is_small and token in reply.lexicon.roles)
    if may_have_text and (text_end := question.end_of_text(place, text, closed)):
        return Mention(LETTERS[place], start, skip(CLOSING, text, text_end), True, has_text=True)
    is_uncertain = token in reply.labelling.uncertain
    if token == "i" and before not in _BEFORE_A_CHOICE and reply.has_numerals:
        return None
    # The commonest form leaves little to ask.
    bracketed = text[start - 1 : end + 1]
    if (
        bracketed == f"({token})"
        and token.isascii()
        and not is_small
        and bracketed not in question.all_text
    ):
        return Mention(LETTERS[place], start, closed, is_marked=True, is_uncertain=is_uncertain)
    if _FORMULA_AFTER.match(text, end) or (token.isdecimal() and _SUM_AFTER.match(text, end)):
        return None
    spot = _Spot(token, start, end, closed, is_small, before, *_next_token(reply, closed))
    if is_position and not spot.is_named:
        return None
    if not _stands_alone(reply, spot) or _is_a_word(reply, spot) or _is_in_an_option(reply, spot):
        return None
    is_marked = spot.is_named or _is_bracketed(text, start, end, closed) or _CIRCLED.match(token)
    return Mention(
        LETTERS[place],
        start,
        spot.next_end if spot.after == Role.COUNTER else closed,
        is_marked=bool(is_marked) or text.endswith("**", 0, start),
        is_slight=is_small and not spot.is_named,
        is_uncertain=is_uncertain,
    )


def _ends_a_formula(text: str, start: int, before: str) -> bool:
    if text[start - 1 : start] in "\n*":
        return False
    if text[start - 1] == " " and text[start - 2 : start - 1] not in "+×":
        return False
    near = max(0, start - 16)
    may_be_joined = before in (Role.WORD, Role.NUMBER)
    return bool(
        _FORMULA_BEFORE.search(text, near, start)
        or (may_be_joined and _JOINED_BEFORE.search(text, near, start))
    )


def _is_a_word(reply: Reply, spot: _Spot) -> bool:
    """As in "A calendar", "I think", "a letra B", "b e c", and "3 days" under numbered labels."""
    own_role = reply.lexicon.roles.get(spot.token)
    is_known = spot.token.isascii() or spot.token in reply.labelling.declared
    if (
        spot.token in reply.lexicon.articles
        and spot.after == Role.OPTION
        and spot.closed == spot.end
    ):
        return True
    if own_role is not None and spot.is_small and _MARKED_CAPITAL.match(reply.cased, spot.end):
        return True
    if spot.closed > spot.end or _SET_OFF.match(reply.lowered, spot.end):
        return False
    if own_role is None and (spot.is_named or (is_known and not spot.is_small)):
        return False
    is_next_label = spot.next in reply.labelling.places and len(spot.next) == len(spot.token)
    is_next_capital = reply.cased[spot.next_end - 1].isupper()
    if own_role is not None and spot.is_small:
        is_joint = own_role in (Role.AND, Role.OR) and spot.before == Role.LABEL
        if is_joint or spot.after == Role.OPTION or (is_next_label and is_next_capital):
            return True
    if spot.after and spot.after in _MAY_FOLLOW + Role.ABOUT * (not spot.is_small):
        return False
    if spot.token.isalpha() and spot.token.isascii() and _SAME_WORD.match(spot.next):
        return False
    if spot.after == Role.ANSWER and spot.before == Role.COLON and not reply.lexicon.languages:
        return False
    # In mid-sentence, the article would not be a capital.
    if spot.token != "i" and not spot.is_small and spot.before in (Role.IS, Role.OPTION, Role.AND):
        return False
    return not (is_next_label and is_next_capital != spot.is_small)


def _is_bracketed(text: str, start: int, end: int, closed: int) -> bool:
    """True of "(B)", "[B]" and "B)", but not of "(O - E)"."""
    if ")" not in text[end:closed] and "]" not in text[end:closed]:
        return False
    earlier = text[max(0, start - 40) : start]
    is_inside = earlier.rfind("(") > earlier.rfind(")") or earlier.rfind("[") > earlier.rfind("]")
    return not is_inside or earlier.rstrip(' *"$').endswith(("(", "["))


def _stands_alone(reply: Reply, spot: _Spot) -> bool:
    """Whether a label of another script is neither part of a word nor a name in the options."""
    text, token = reply.lowered, spot.token
    if token.isascii():
        return True
    options = "" if token in reply.labelling.declared else reply.question.all_text
    if token in options and (not token.isalpha() or token in re.findall(r"\w+", options)):
        return False
    if not _SAME_WORD.match(token):
        return True
    # Korean is spaced, and its third label ends most sentences.
    may_touch = spot.before in _BEFORE_UNSPACED and not "가" <= token <= "힣"
    if spot.start and _SAME_WORD.match(text, spot.start - 1) and not may_touch:
        return False
    return not _SAME_WORD.match(text, spot.end) or bool(spot.after and spot.after in _MAY_FOLLOW)


def _is_in_an_option(reply: Reply, spot: _Spot) -> bool:
    """As in "B cells" and "both A and B". A label that ends its statement is always a label."""
    text, question, start, end = reply.lowered, reply.question, spot.start, spot.end
    ends_statement = _LINE_ENDS.match(text, spot.closed) and spot.before != Role.WORD
    if not question.given or (ends_statement and spot.before != Role.AND):
        return False
    if all(
        near not in question.all_text for near in (text[start : end + 2], text[start - 2 : end])
    ):
        return False
    return any(
        text.find(option, max(0, end - len(option)), start + len(option)) >= 0
        for option in question.options
        if len(option) > end - start + 2
    )


def _run_at(reply: Reply, start: int, end: int, before: str) -> Mention | None:
    """Labels run together, as in "ACD"."""
    text, question = reply.lowered, reply.question
    token = text[start:end]
    if before not in _BEFORE_A_RUN or len(set(token)) < len(token):
        return None
    places = [reply.labelling.places.get(each, question.count) for each in token]
    if max(places) >= question.count or token in question.options:
        return None
    in_order, closed = places == sorted(places), skip(CLOSING, text, end)
    if not reply.cased[start:end].isupper() and not (question.multiple and in_order):
        return None
    is_set_off = (
        _SET_OFF.match(text, closed)
        or _next_token(reply, closed)[1] in _MAY_FOLLOW + Role.RIGHT + Role.WRONG
    )
    if not is_set_off or _FORMULA_AFTER.match(text, end):
        return None
    return Mention("".join(LETTERS[place] for place in places), start, closed, is_slight=True)


@functools.lru_cache(maxsize=256)
def possible_label(lexicon: Lexicon, labels: Labels) -> re.Pattern[str]:
    """Find, in text that keeps its case, all that could be read as a label or a position.

    It finds more, but where it finds nothing the text need not be cut into tokens.
    """
    follows = lexicon.words(*_MAY_FOLLOW, Role.ABOUT)
    place, option = any_of(lexicon.places), lexicon.words(Role.OPTION, Role.ONE)
    own = "".join(f"|{re.escape(label)}" for label in labels or ())
    return re.compile(
        rf"(?<![A-Za-z\d\\^])(?<![a-z]')"
        rf"(?:(?![aI] (?!{follows})[a-z]{{2}})(?:[A-Z]+|[a-z{FOREIGN_LABELS}])"
        rf"(?![A-Za-z^]|_[a-z\d{{]| ?[=+])|(?<=[:s] )\d\d?[.):] \w|\d[번番]"
        rf"|(?i:{place}.{{0,20}}{option}|{option}\W*(?:\w+\W+)?(?:\d|{place}){own}))"
    )


def may_name(cased: str, start: int, end: int, label: re.Pattern[str], ignored: str) -> bool:
    """Whether a stretch could name an option, other than by one of the `ignored` Latin letters."""
    return any(
        len(match[0]) > 1 or match[0].upper() not in ignored
        for match in label.finditer(cased, start, end)
    )
