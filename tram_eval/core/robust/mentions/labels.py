"""Tell a label from a word, a variable or a value that is spelled like one."""

import re
from typing import NamedTuple

from tram_eval.core.answer import LETTERS
from tram_eval.core.robust.mentions.mention import Mention, past_markup
from tram_eval.core.robust.reply import Reply
from tram_eval.core.robust.text.characters import LATIN, LAYOUT, SPACED, UNSPACED
from tram_eval.core.robust.words.roles import Role, roles_named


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


_FORMULA_BEFORE = re.compile(
    rf"(?:[{LATIN}\d\\^°]|[a-z\d}}]_|[_^]\{{|frac\{{[^{{}}]*\}}\{{"
    rf"|(?!{LAYOUT}|\\boxed|\\fbox)\\[a-z]+\{{|[\w)] ?[+×] ?)\Z"
)
_JOINED_BEFORE = re.compile(r"[a-z\d}$][-/.(\[']\Z")
_ABBREVIATION_BEFORE = re.compile(  # As in "B.C." and "Fig. B".
    r"(?:(?<![\w'])(?:[a-z]|ph)\.-?|(?:\d ?[abd]|\b(?:fig|eq|sec|app|ch|tab|vol|vit|[dm]r))\. )\Z"
)
_FORMULA_AFTER = re.compile(
    r"[°%²³♯♭]|(?<!#.)#(?!#|[a-z]\b)|['\]][$ ]{0,2}=|_[a-z\d{]|'(?![dt][ıiuü]r|[yn]?[ıiuü])[a-z]"
    r"|\.[a-z]\.|[-/][a-z]{2}| - [a-z] ?=|\((?:\w|\d+)[),;|]"
    r"|[$}]{0,2} ?(?:<\s|[+×≈]|= ?\S|\\(?:c[ua]p|times|cdot|[lg]eq?|sub|in\b|approx|to|rightarrow))"
)
_LINE_ENDS = re.compile(r"[^\w\n]*(?:\n|\Z)")
_SUM_AFTER = re.compile(r"[-/:]\d| [-*/x] \d")
_SET_OFF = re.compile(rf"""[ \t]*(?:[^\w \t"$\\{SPACED}]|\Z)|  """)
_SAME_WORD = re.compile(f"[{SPACED}{UNSPACED}]")
_CIRCLED = re.compile("[①-⓿❶-➓㉠-㉻]")
MAY_FOLLOW = roles_named("is because and or but if option not_after counter choose_after")
_BEFORE_A_RUN = roles_named(
    "link box field answer choose line option right stop comma so and but final thing"
)
_BEFORE_UNSPACED = roles_named("is answer option and or choose")
_BEFORE_A_CHOICE = roles_named("option link box field")
_MARKED_CAPITAL = re.compile(r" [(*\[]{1,3}[A-Z]\b")
_WORD_OR_SIGN = re.compile(r" ([a-z]{3,})|_[a-z\d{]|\^| ?[+×]| = ")
_PLACEHOLDERS = "xyz"


def _next_token(reply: Reply, at: int) -> tuple[str, str, int]:
    """The next token, its role and its end."""
    match = reply.lexicon.token.search(reply.lowered, at, at + 40)
    if not match:
        return "", Role.LINE, at
    return match[0], reply.lexicon.role_of(match[0]), match.end()


def label_at(reply: Reply, start: int, end: int, before: str) -> Mention | None:
    """Read a token as a label. `before` is the role before it, or before its bracket."""
    text = reply.lowered
    token = text[start:end]
    if (place := reply.labelling.places.get(token)) is None:
        return _number_at(reply, start, end, before) or _run_at(reply, start, end, before)
    is_small = token.isdecimal() or reply.cased[start].islower()
    if is_small and (place >= reply.question.count or _is_plainly_no_label(reply, token, end)):
        return None
    if _ends_a_formula(text, start, before) or text.startswith("^", end):
        return None
    closed = past_markup(text, end)
    if place >= reply.question.count:
        return _beyond(reply, start, end, closed, before)
    # In "a dog", the option's text follows an article.
    is_article = is_small and token in reply.lexicon.roles and not _is_punctuated(text, end, closed)
    if not is_article and (mention := _with_its_text(reply, place, start, closed)):
        return None if _is_in_an_option(reply, start, end, closed, before) else mention
    spot = _Spot(token, start, end, closed, is_small, before, *_next_token(reply, closed))
    return _bare(reply, place, spot)


def _is_plainly_no_label(reply: Reply, token: str, end: int) -> object:
    """Most small letters are the article or a variable, and are not worth a closer look."""
    if not (match := _WORD_OR_SIGN.match(reply.lowered, end)) or not match[1]:
        return match
    return token == "a" and reply.lexicon.role_of(match[1]) == Role.WORD


def _beyond(reply: Reply, start: int, end: int, closed: int, before: str) -> Mention | None:
    """A label past the last option."""
    text = reply.lowered
    may_be_one = reply.question.has_texts and text[start] not in _PLACEHOLDERS
    if not (may_be_one and _SET_OFF.match(text, closed)):
        return None
    is_a_word = _is_in_an_option(reply, start, end, closed, before)
    return None if is_a_word else Mention("", start, closed)


def _number_at(reply: Reply, start: int, end: int, before: str) -> Mention | None:
    """Where the labels are not numbers, one may still be a position: "option 2", "2. Tuesday"."""
    text, token = reply.lowered, reply.lowered[start:end]
    if before not in _BEFORE_A_CHOICE and not _SAME_WORD.match(text, end):
        return None
    is_position = token.isdecimal() and len(token) < 3 and 0 < int(token) <= reply.question.count
    if not is_position or "1" in reply.labelling.declared or _ends_a_formula(text, start, before):
        return None
    place, closed = int(token) - 1, past_markup(text, end)
    may_have_text = before in (Role.COLON, Role.IS) and _is_punctuated(text, end, closed)
    if may_have_text and (mention := _with_its_text(reply, place, start, closed)):
        return mention
    spot = _Spot(token, start, end, closed, True, before, *_next_token(reply, closed))
    return _bare(reply, place, spot) if spot.is_named and text[end : end + 1] != "^" else None


def _is_punctuated(text: str, end: int, closed: int) -> bool:
    return closed > end or text[end : end + 1] in ".:、"


def _with_its_text(reply: Reply, place: int, start: int, closed: int) -> Mention | None:
    if not (end := reply.question.end_of_text(place, reply.lowered, closed)):
        return None
    return Mention(LETTERS[place], start, past_markup(reply.lowered, end), True, has_text=True)


def _bare(reply: Reply, place: int, spot: _Spot) -> Mention | None:
    """A label with no text of its own, unless it is something else."""
    text, (token, start, end, closed, is_small, *_) = reply.lowered, spot
    is_usual = text[start - 1 : end + 1] == f"({token})" and token.isascii() and not is_small
    if not is_usual and (
        _starts_a_formula(text, spot) or _is_in_a_word(reply, spot) or _is_a_word(reply, spot)
    ):
        return None
    if _is_a_numeral(reply, spot) or _is_in_an_option(reply, start, end, closed, spot.before):
        return None
    is_marked = spot.is_named or _is_bracketed(text, start, end, closed) or _CIRCLED.match(token)
    return Mention(
        LETTERS[place],
        start,
        spot.next_end if spot.after == Role.COUNTER and not is_usual else closed,
        is_marked=bool(is_marked) or text.endswith("**", 0, start),
        is_slight=is_small and not spot.is_named,
        is_uncertain=token in reply.labelling.uncertain,
    )


def _is_a_numeral(reply: Reply, spot: _Spot) -> bool:
    return spot.token == "i" and spot.before not in _BEFORE_A_CHOICE and reply.has_numerals


def _starts_a_formula(text: str, spot: _Spot) -> bool:
    is_sum = spot.token.isdecimal() and _SUM_AFTER.match(text, spot.end)
    return bool(is_sum or _FORMULA_AFTER.match(text, spot.end))


def _ends_a_formula(text: str, start: int, before: str) -> bool:
    if text[start - 1 : start] in "\n*":
        return False
    if text[start - 1] == " " and text[start - 2 : start - 1] not in "+×.":
        return False
    near = max(0, start - 16)
    may_be_joined = before in (Role.WORD, Role.NUMBER)
    return bool(
        _FORMULA_BEFORE.search(text, near, start)
        or _ABBREVIATION_BEFORE.search(text, near, start)
        or (may_be_joined and _JOINED_BEFORE.search(text, near, start))
    )


def _is_a_word(reply: Reply, spot: _Spot) -> bool:
    """As in "A calendar", "I think", "a letra B", "b e c", and "3 days" under numbered labels."""
    own_role = reply.lexicon.roles.get(spot.token)
    is_closed = spot.closed > spot.end
    if spot.token in reply.lexicon.articles and spot.after == Role.OPTION and not is_closed:
        return True
    if own_role is not None and spot.is_small and _MARKED_CAPITAL.match(reply.cased, spot.end):
        return True
    if is_closed or _SET_OFF.match(reply.lowered, spot.end):
        return False
    is_known = spot.token.isascii() or spot.token in reply.labelling.declared
    if own_role is None and (spot.is_named or (is_known and not spot.is_small)):
        return False
    is_next_label = spot.next in reply.labelling.places and len(spot.next) == len(spot.token)
    is_next_capital = reply.cased[spot.next_end - 1].isupper()
    if own_role is not None and spot.is_small:
        is_joint = own_role in (Role.AND, Role.OR) and spot.before == Role.LABEL
        if is_joint or spot.after == Role.OPTION or (is_next_label and is_next_capital):
            return True
    is_listed = is_next_label and is_next_capital != spot.is_small
    return not is_listed and not _stands_as_a_label_does(reply, spot)


def _stands_as_a_label_does(reply: Reply, spot: _Spot) -> bool:
    """Whether what is round a letter is unusual for a word: "A is", "A选项", "and A then"."""
    if spot.after and spot.after in (MAY_FOLLOW if spot.is_small else MAY_FOLLOW + Role.ABOUT):
        return True
    if spot.token.isalpha() and spot.token.isascii() and _SAME_WORD.match(spot.next):
        return True
    if spot.after == Role.ANSWER and spot.before == Role.COLON and not reply.lexicon.languages:
        return True
    # In mid-sentence, the article would not be a capital.
    is_capital = spot.token != "i" and not spot.is_small
    return is_capital and spot.before in (Role.IS, Role.OPTION, Role.AND)


def _is_bracketed(text: str, start: int, end: int, closed: int) -> bool:
    """True of "(B)", "[B]" and "B)", but not of "(O - E)"."""
    if ")" not in text[end:closed] and "]" not in text[end:closed]:
        return False
    earlier = text[max(0, start - 40) : start]
    is_inside = earlier.rfind("(") > earlier.rfind(")") or earlier.rfind("[") > earlier.rfind("]")
    return not is_inside or earlier.rstrip(' *"$').endswith(("(", "["))


def _is_in_a_word(reply: Reply, spot: _Spot) -> bool:
    """Whether a label of another script is part of a word, or a name in the options."""
    text, token = reply.lowered, spot.token
    if token.isascii():
        return False
    options = "" if token in reply.labelling.declared else reply.question.all_text
    if token in options and (not token.isalpha() or token in re.findall(r"\w+", options)):
        return True
    if not _SAME_WORD.match(token):
        return False
    # Korean is spaced, and its third label ends most sentences.
    may_touch = spot.before in _BEFORE_UNSPACED and not "가" <= token <= "힣"
    if spot.start and _SAME_WORD.match(text, spot.start - 1) and not may_touch:
        return True
    return bool(_SAME_WORD.match(text, spot.end)) and not (spot.after and spot.after in MAY_FOLLOW)


def _is_in_an_option(reply: Reply, start: int, end: int, closed: int, before: str) -> bool:
    """As in "B cells" and "both A and B". A label that ends its statement is always a label."""
    text, question = reply.lowered, reply.question
    follows_a_word = before in (Role.WORD, Role.AND)
    if not question.has_texts or (not follows_a_word and _LINE_ENDS.match(text, closed)):
        return False
    options = question.all_text
    if text[start : end + 2] not in options and text[start - 2 : end] not in options:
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
    if before not in _BEFORE_A_RUN or not 2 <= len(token) == len(set(token)):
        return None
    places = [reply.labelling.places.get(each, question.count) for each in token]
    if max(places) >= question.count or token in question.options:
        return None
    in_order, closed = places == sorted(places), past_markup(text, end)
    if not reply.cased[start:end].isupper() and not (question.multiple and in_order):
        return None
    may_follow = MAY_FOLLOW + Role.RIGHT + Role.WRONG
    is_set_off = _SET_OFF.match(text, closed) or _next_token(reply, closed)[1] in may_follow
    if not is_set_off or _FORMULA_AFTER.match(text, end):
        return None
    return Mention("".join(LETTERS[place] for place in places), start, closed, is_slight=True)
