"""Find options' texts in a reply, respelled or nearly word for word. No unit is converted."""

import functools
import itertools
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tram_eval.core.answer import LETTERS
from tram_eval.core.robust.mentions.mention import Mention, past_markup
from tram_eval.core.robust.mentions.times import (
    Value,
    has_a_time,
    may_be_a_time,
    months,
    order_of,
    times_in,
)
from tram_eval.core.robust.question import FIRST_WORD
from tram_eval.core.robust.reply import Reply
from tram_eval.core.robust.text.characters import LATIN, LAYOUT, SPACED, UNSPACED
from tram_eval.core.robust.text.sentences import Span
from tram_eval.core.robust.words.roles import Role

# A number, a word that is long enough to carry meaning, or two characters of an unspaced script.
_TERM = re.compile(rf"(\d+(?:[.,]\d+)*)|([{LATIN}{SPACED}]{{4,}})|(?=([{UNSPACED}]{{2}}))")
_STEM = 6
_FEW_TERMS = 3  # Where no more words than this set an option apart, all must be there.
_LEAST_SHARE = 0.6
_LEAST_LEAD = 0.3
_DENIALS = (Role.NOT, Role.NOT_AFTER, Role.WRONG, Role.NONE)
_NUMBER = r"(?<=frac)\d|\d+(?:(?:,|\{,\}|\\,)\d{3}(?!\d))*(?:\.\d+)*|(?<!\w)\.\d+"
_DEGREES = r"\^ ?\{? ?\\circ(?: ?\}(?<=\{\\circ\}))?|°"
_POWER = r"\^ ?(?:\{ ?[-−]?\d+ ?\}|[-−]?\d+)|⁻?[⁰¹²³⁴-⁹]+"
_INITIALS = r"[a-z](?:\.[a-z]\b)+"
_PIECE = re.compile(
    rf"{_INITIALS}|[{LATIN}]+(?:'s\b)?|{_NUMBER}|{_DEGREES}|{_POWER}"
    rf"|[α-ω](?![{SPACED}])|[{SPACED}]+|[{UNSPACED}]"
    r"|\\[a-z]+|[+=<>^×·√∞±≤≥①-⑮¼-¾⅐-⅞]|(?<![\w)}])(?<![\d}] )[-−](?=\\?\$?[\d\\√π])"
)
_SMALL_NUMBERS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen twenty"
)
_TENS = "thirty forty fifty sixty seventy eighty ninety"
_RESPELLED = {word: str(number) for number, word in enumerate(_SMALL_NUMBERS.split())}
_RESPELLED |= {word: f"{tens}0" for tens, word in enumerate(_TENS.split(), 3)}
_RESPELLED |= {"−": "-", "the": "", "percent": "", "dollars": "", "degree": "°", "degrees": "°"}
_RESPELLED |= {r"\times": "×", r"\cdot": "×", "·": "×", r"\pm": "±", r"\degree": "°"}
_RESPELLED |= {r"\sqrt": "√", "sqrt": "√", r"\pi": "π", "pi": "π", r"\infty": "∞"}
_RESPELLED |= {r"\le": "≤", r"\leq": "≤", r"\ge": "≥", r"\geq": "≥", r"\lt": "<", r"\gt": ">"}
_RESPELLED |= {"bce": "bc", "ce": "ad"}
_RESPELLED |= {each: unicodedata.name(each).split()[-1].lower() for each in "αβγδεθμρστφω"}
_SILENT_MACRO = re.compile(rf"{LAYOUT}|\\(?:boxed|[dt]?frac|circ|operatorname)")
_UNITS = {
    "second": "sec secs",
    "minute": "min mins",
    "hour": "h hr hrs",
    "day": "d",
    "week": "wk wks",
    "month": "mo mos",
    "year": "y yr yrs",
}
_UNIT_OF = {short: unit for unit, shorts in _UNITS.items() for short in shorts.split()}
_SMALLER_UNIT = {("hour", "m"): "minute", ("minute", "s"): "second"}
_BETWEEN_VALUES = {"to", "until", "till", "through", "on", "at"}
_FIRST_NUMBER = re.compile(rf"\D*?({_NUMBER})")
_UNSTEADY = {"", "and", "between", "from", "1", *_UNITS, *_UNIT_OF, *_BETWEEN_VALUES}
_STEADY_WORD = re.compile(rf"(?<![\\{LATIN}])[{LATIN}]{{3,}}|[{SPACED}]{{2,}}|[{UNSPACED}]")
# Part of a longer value is another value: "2 hours 15 minutes", "5 million", "10-12".
_VALUE_GOES_ON = re.compile(
    r"(?:(?<=[a-z]),? and | to |\}? ?(?:[-–+×x*/^=]|\\times|\\cdot) ?| "
    r"|(?<=[a-z]), (?=\d+ ?[hms]))[($\\{]{0,3}\d"
    r"|\}? ?(?:[-+×*/]|\\times|\\cdot) ?(?:\\(?!text|math)[a-z]|[b-z]\b|[√π])"
    r"|(?:[ \\,]{0,2}\\[a-z]+\{ ?| )(?:hundred|thousand|[mb]illion|and a half|b\.?c(?:\.?e)?\b)"
    r"|:\d|\}?[{^²³](?!\{?\\circ)"
    r"|\.\\(?:overline|bar|dot)| ?[¼-¾⅐-⅞]|(?<=\d{3}0)'?s\b"
    r"|\}? ?(?:[√π]|\\(?:sqrt|pi|[dt]?frac|ln|log)\b)"
)
_VALUE_BEGAN = re.compile(
    r"(?:(?:\d|\W[a-z]|\)) ?(?:[-–+×/^]|\\times|\\cdot)|[_^}]\{|\w[_^]|sqrt[{(]?|√|\d:(?=\Z)"
    r"|[≤≥±]|\w >|\b(?:minus|negative|half|twice|(?:twen|thir|for|fif)ty-?)"
    r"|\d(?: to| ?(?:hour|day|week|month|year|minute|h|hr|min)s?,?(?: and)?)?(?= )) ?[($]?\Z"
)
# So is part of a longer list.
_IS_A_LIST = re.compile(r"\S(?:[,;] | and | ?(?:→|->) ?)\S|\d,\d(?!\d\d)")
_TUPLE = re.compile(r"[(\[{]-?\d+(?:,(?!\d{3}) ?-?\d+)+[)\]}]")
_NEXT_ITEM_OF = re.compile(r"[)\]]? ?(?:(?:[,;]|→|->) ?(?:and )?|and )[(\[]?-?(\w+)")
_ITEM_BEFORE = re.compile(r"(\w+)[)\]]? ?(?:[,;]|→|->) ?[(\[]?\Z")
_A_AS_A_LETTER = re.compile(r"(?<![^\W\d])[aA]\b(?! (?!is |and |or )\w|'|\.m)|\w A\b")
_UNSAID_UNIT = re.compile(r" (?:percent|dollars)\b")  # As signs, these are no pieces.
_NO_UNIT_FOLLOWS = re.compile(r"\s*(?:[^\w\s%°]|\Z|\n|because|since|which)")


def _terms(text: str) -> set[str]:
    if not text.isascii():
        text = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text))
        text = unicodedata.normalize("NFC", text)
    found = _TERM.findall(text)
    return {number or word.removesuffix("s")[:_STEM] or pair for number, word, pair in found}


def _denies(reply: Reply, text: str) -> bool:
    roles = map(reply.lexicon.role_of, reply.lexicon.token.findall(text))
    return any(role in _DENIALS for role in roles)


def nearly_in(reply: Reply, span: Span, is_bold: bool) -> Iterator[Mention]:
    """The option whose words a stretch mostly has, weighing each by how few options share it.

    Unless it is bold, the stretch must also have few other words.
    """
    stretch, options = reply.lowered[slice(*span)], reply.question.options
    said, terms = _terms(stretch), list(map(_terms, options))
    holders = Counter(term for each in terms for term in each)
    weights = {term: 1 / count if count < len(options) else 0.1 for term, count in holders.items()}
    shares = [
        sum(map(weights.__getitem__, each & said)) / (sum(map(weights.__getitem__, each)) or 1)
        for each in terms
    ]
    *_, second, best = sorted([0.0, *shares])
    place = shares.index(best)
    if best < _LEAST_SHARE or best - second < _LEAST_LEAD:
        return
    telling = [term for term in terms[place] if holders[term] < len(options)]
    has_numbers = all(term in said for term in terms[place] if term[0].isdecimal())
    words = [term for term in telling if not term[0].isdecimal()]
    is_prose = len(words) > _FEW_TERMS or (len(words) > 1 and said.issuperset(words))
    is_prose = is_prose and (is_bold or len(said & terms[place]) > _LEAST_SHARE * len(said))
    if is_prose and has_numbers and _denies(reply, stretch) == _denies(reply, options[place]):
        yield Mention(reply.question.letters[place], *span, is_text=True)


class _Spelling(NamedTuple):
    """What the options show of how to read a text."""

    orders: str | None  # Those of day and month that a date may have. None if no option is a time.
    has_letter_a: bool  # As in "Route A", where it is no article.


class Piece(NamedTuple):
    value: Value
    start: int
    end: int


@functools.lru_cache(maxsize=8192)
def _respelled(word: str) -> str:
    if word[0] == "^" or word[-1] in "⁰¹²³⁴⁵⁶⁷⁸⁹":
        power = re.sub(r"[^\d-]", "", unicodedata.normalize("NFKC", word).replace("−", "-"))
        return "°" if "circ" in word else f"^{power}"
    if word[-1].isdecimal():
        number = re.sub(r"[,{}\\]", "", word)
        number = number.rstrip("0").rstrip(".") if number.count(".") == 1 else number
        return number.lstrip("0") or "0"
    if word[0] == "\\" and _SILENT_MACRO.match(word):
        return ""
    word = word.replace(".", "")  # Initials are the same with or without their stops.
    if word in _RESPELLED:
        return _RESPELLED[word]
    return word.lstrip("\\").removesuffix("'s").removesuffix("s") if len(word) > 3 else word


def _is_value(value: Value) -> bool:
    return not isinstance(value, str) or value[0] in "@.0123456789π√∞"


def _raw_pieces(text: str, start: int, end: int, orders: str | None) -> Iterator[Piece]:
    times = times_in(text, start, end, orders) if orders is not None else ()
    for values, first, last in itertools.chain(times, [([], end, end)]):
        for match in _PIECE.finditer(text, start, first):
            if value := _respelled(match[0]):
                yield Piece(value, *match.span())
        yield from (Piece(value, first, last) for value in values)
        start = last


def _pieces(text: str, start: int, end: int, spelling: _Spelling) -> list[Piece]:
    """Spell a text so that "between 8am and 11am" equals "8:00 AM to 11:00 AM"."""
    raw = list(_raw_pieces(text, start, end, spelling.orders))
    pieces: list[Piece] = []
    opened, is_span = None, False
    for piece, following in zip(raw, [*(each.value for each in raw[1:]), "."], strict=False):
        value = piece.value
        earlier = pieces[-1].value if pieces else "-"
        value_follows = following != "." and _is_value(following)
        if value == "an" or (value == "a" and not spelling.has_letter_a):
            if following in _UNITS:
                pieces.append(piece._replace(value="1"))
        elif value in ("between", "from") and value_follows:
            opened, is_span = piece.start, True
        elif value == "and" and value_follows and (is_span or earlier in _UNITS):
            is_span = False
        elif not (value in _BETWEEN_VALUES and value_follows and _is_value(earlier)):
            if isinstance(value, str) and _is_value(earlier):
                unit = pieces[-2].value if len(pieces) > 1 else ""
                value = _UNIT_OF.get(value) or _SMALLER_UNIT.get((str(unit), value), value)
            is_whole_span = following in ("and", "to", "until", "till")
            first = opened if is_whole_span and opened is not None else piece.start
            pieces.append(Piece(value, first, piece.end))
            opened = None
    return pieces if spelling.orders is None else _date_before_time(pieces)


def _date_before_time(pieces: list[Piece]) -> list[Piece]:
    for at in range(len(pieces) - 1):
        time, day = pieces[at : at + 2]
        if isinstance(day.value, frozenset) and ":" in str(time.value) and "-" in str(day.value):
            date = [each for each in pieces[at + 1 : at + 3] if each.start == day.start]
            pieces[at : at + 1 + len(date)] = [
                Piece(each.value, time.start, day.end) for each in (*date, time)
            ]
    return pieces


@functools.lru_cache(maxsize=2048)
def _key(option: str, spelling: _Spelling) -> tuple[Value, ...]:
    values = [piece.value for piece in _pieces(option, 0, len(option), spelling)] if option else []
    has_preposition = values[1:] and values[0] in ("at", "on") and _is_value(values[1])
    return tuple(values[1:] if has_preposition else values)


def _are_equal(first: Value, second: Value) -> bool:
    if isinstance(first, str):
        return first == second if isinstance(second, str) else first in second
    return second in first if isinstance(second, str) else not first.isdisjoint(second)


def _bare_numbers(keys: Sequence[tuple[Value, ...]], options: Sequence[str]) -> dict[int, Value]:
    """The number that alone sets an option apart, as in "15 km" and "Week 34"."""
    frames = {re.sub(_NUMBER, "", option) for option in options}
    numbers = {}
    for place, key in enumerate(keys):
        values = [value for value in key if _is_value(value)]
        if len(values) != 1 or len(key) == 1 or "-" in key:
            continue
        unit = key[key.index(values[0]) + 1 :]
        is_a_unit = not unit or unit[0] == "°" or str(unit[0]).isalpha()
        if is_a_unit and (len(frames) == 1 or (_is_value(key[0]) and len(key) <= 3)):
            numbers[place] = values[0]
    return numbers


def _could_be_among(option: str, said: set[str]) -> bool:
    """Whether the pieces that any spelling of an option has are there. Few need be respelled."""
    if (number := _FIRST_NUMBER.match(option.partition("^")[0])) and number[1] != "1":
        return _respelled(number[1]) in said
    for match in _STEADY_WORD.finditer(option):
        if (word := _respelled(match[0])) not in said and word not in _UNSTEADY:
            return False
    return not number or not said.isdisjoint(("1", "a", "an"))


def may_open_with_a_text(reply: Reply) -> bool:
    word = match[1] if (match := FIRST_WORD.match(reply.lowered)) else " "
    if word[0].isdecimal() or word in months():
        return True
    options = reply.question.options if word[:4] in reply.question.all_text else ()
    return any(match[1].startswith(word[:4]) for match in map(FIRST_WORD.match, options) if match)


def _has_letter_a(options: Sequence[str]) -> bool:
    twins = (f"B{option[1:]}" for option in options if option.startswith("A "))
    return any(map(_A_AS_A_LETTER.search, options)) or any(twin in options for twin in twins)


def texts_in(reply: Reply, spans: Sequence[Span]) -> list[Mention]:
    """Each place where one option's text stands whole, in order. Twins give both their letters."""
    text, options = reply.lowered, reply.question.options
    stretches = "\n".join([text[start:end] for start, end in spans])
    said = set(map(_respelled, set(_PIECE.findall(stretches))))
    has_time = any(map(may_be_a_time, options)) and has_a_time(stretches, said)
    likely = [_could_be_among(each, said) or (has_time and may_be_a_time(each)) for each in options]
    if not any(likely):
        return []
    orders = order_of(options) if any(map(may_be_a_time, options)) else None
    spelling = _Spelling(orders, _has_letter_a(reply.question.given))
    keys = [_key(option, spelling) if likely[at] else () for at, option in enumerate(options)]
    found: dict[Span, list[int]] = {}
    numbers = _bare_numbers(keys, options)
    for span in spans:
        pieces = _pieces(text, *span, spelling)
        for place, key in enumerate(keys):
            for where in _places_of(key, pieces) if key else ():
                found.setdefault(where, []).append(place)
        for place, number in numbers.items():
            for where in _places_of((number,), pieces):
                is_bare = _NO_UNIT_FOLLOWS.match(text, past_markup(text, where[1]))
                if is_bare and all(len(keys[each]) > 1 for each in found.get(where, ())):
                    found.setdefault(where, []).append(place)
    return list(_whole(reply, found, keys))


def _places_of(key: Sequence[Value], pieces: Sequence[Piece]) -> Iterator[Span]:
    for at, (value, start, _) in enumerate(pieces[: len(pieces) - len(key) + 1]):
        if value == key[0] or (not isinstance(value, str) or not isinstance(key[0], str)):
            stretch = pieces[at : at + len(key)]
            is_whole = len(stretch) == len(key) and not (at and pieces[at - 1].value == "-")
            if is_whole and all(map(_are_equal, key, (each.value for each in stretch))):
                yield start, stretch[-1].end


def _is_part_of_more(reply: Reply, start: int, end: int, place: int, is_value: bool) -> object:
    text, question, near = reply.lowered, reply.question, max(0, start - 24)
    if is_value and (_VALUE_GOES_ON.match(text, end) or _VALUE_BEGAN.search(text, near, start)):
        return True
    if question.multiple:
        return False
    if not _IS_A_LIST.search(question.options[place]):
        tuples = _TUPLE.finditer(text, near, end + 24)
        return is_value and any(each.start() < start < each.end() for each in tuples)
    items = (_NEXT_ITEM_OF.match(text, end), _ITEM_BEFORE.search(text, near, start))
    lists = filter(_IS_A_LIST.search, question.options)
    known = {word for each in lists for word in re.findall(r"(?:^|[,;→>] ?| and )\W?(\w+)", each)}
    return any(item[1].isdecimal() or item[1] in known for item in items if item)


def _whole(
    reply: Reply, found: dict[Span, list[int]], keys: Sequence[tuple[Value, ...]]
) -> Iterator[Mention]:
    """Leave out what is part of a longer value or option. Of twins, take one that is exact."""
    text, done = reply.lowered, 0
    for (start, end), places in sorted(found.items(), key=lambda item: (item[0][0], -item[0][1])):
        is_value = any(map(_is_value, keys[places[0]]))
        if end <= done or _is_part_of_more(reply, start, end, places[0], is_value):
            continue
        done = end = unit.end() if (unit := _UNSAID_UNIT.match(text, end)) else end
        exactness = {place: _exactness(reply, place, start, end) for place in places}
        best = [place for place in exactness if exactness[place] == max(exactness.values())]
        letters = "".join(LETTERS[place] for place in best)
        mention = Mention(letters, start, past_markup(text, end), is_slight=is_value, is_text=True)
        yield mention._replace(is_marked=bool(exactness[best[0]][0]), is_uncertain=len(best) > 1)


def _exactness(reply: Reply, place: int, start: int, end: int) -> tuple[int, bool]:
    """The option's length if it stands there letter for letter, and whether its case fits too."""
    option, near = reply.question.options[place], slice(max(0, start - 4), end + 3)
    is_cased_alike = reply.question.given[place] in reply.cased[near]
    return len(option) if option in reply.lowered[near] else 0, is_cased_alike
