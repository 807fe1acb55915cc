"""What is known of the question: its options' texts, their labels, and how many may be chosen."""

import functools
import re
import string
from collections.abc import Collection
from typing import NamedTuple

from tram_eval.core.answer import LETTERS, Labels, Options
from tram_eval.core.robust.text.characters import LAYOUT, composed, plain_text

# Labels in their script's usual order. With none declared, each is read by its place here.
USUAL_ORDERS = (
    *("①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮", "❶❷❸❹❺❻❼❽❾❿", "➀➁➂➃➄", "⑴⑵⑶⑷⑸", "ⓐⓑⓒⓓⓔⓕⓖⓗⓘⓙ", "абвгд", "אבגדה"),
    *("কখগঘঙ", "कखगघङ", "अबसद", "กขคงจ", "가나다라마", "㉠㉡㉢㉣㉤", "アイウエオ", "ابجده"),
    ("الف", "ب", "ج", "د", "هـ"),
)
_GREEK_ORDER = "αβγδε"  # Outside Greek text these are symbols.
# Cyrillic and Greek capitals, and the Latin ones that they look like, all in lower case.
_LOOKS_LIKE = dict(zip("авсеαβε", "abceabe", strict=True))
_FOREIGN = "".join(each for order in USUAL_ORDERS for each in order if len(each) == 1) + "се"
FOREIGN_LABELS = _FOREIGN + _FOREIGN.upper() + _GREEK_ORDER.upper()
FIRST_WORD = re.compile(rf"(?:{LAYOUT}|\W){{0,40}}(?:(?:an?|the|on|at|in|between|from) )?(\w+)")
LAST_WORD = re.compile(r"\W{0,12}(\w+)")  # It reads the text backwards.
_UNKNOWN_COUNT = 10  # With no options and no labels, letters run to J.
_OWN_LABEL = re.compile(
    r"\s*(?:[(\[](\w{1,3})[)\]]|(\w{1,3})(?:[)、]|[.:](?!\d))|([①-⑮]))[.:]?\s*(?=[^\s,;])"
)
_CUT_TEXT = 6  # This much of an option shows it, where the reply breaks off.
_BEFORE_TEXT = re.compile(r"""[ \t.:,*_()"$=–—、-]{0,8}(?:\\text\{ ?)?""")
_WORD_OR_LAYOUT = re.compile(rf"{LAYOUT}|([^\W_]+)")
_WORD_GOES_ON = re.compile(r"(?<=[a-z\d])(?:[a-z\d]|[.:,]\d)")


class Labelling(NamedTuple):
    size: int
    places: dict[str, int]  # By token, in lower case. A place may lie past the last option.
    declared: Collection[str]
    uncertain: Collection[str]  # These look like a label of another place.
    characters: str  # A token with no others may be a position, or several labels run together.
    sign: re.Pattern[str]  # It finds a label that needs no cue, in text that keeps its case.

    def set_off(self, cased: str, start: int, end: int, multiple: bool = False) -> list[int]:
        """Where labels stand that need no cue: marked, or at either end of the reply."""
        found = [match.end() - 1 for match in self.sign.finditer(cased, start, end)]
        ends = [first.span(1)] if (first := FIRST_WORD.match(cased[:80].lower())) else []
        if last := LAST_WORD.match(cased[:-25:-1]):
            ends.append((len(cased) - last.end(1), len(cased) - last.start(1)))
        inside = (each for each in ends if start <= each[0] < end)
        return found + [at for at, to in inside if self._is_label(cased[at:to], multiple)]

    def _is_label(self, word: str, multiple: bool) -> bool:
        if (lowered := word.lower()) in self.places:
            return self.places[lowered] < self.size
        return (multiple or word.isupper()) and all(map(self.places.__contains__, lowered))


@functools.lru_cache(maxsize=256)
def labelling_for(labels: Labels, count: int, is_greek: bool) -> Labelling:
    """`count` is the number of options."""
    places = {letter: place for place, letter in enumerate(string.ascii_lowercase)}
    for order in (*USUAL_ORDERS, _GREEK_ORDER * is_greek):
        places |= {label: place for place, label in enumerate(order)}
    places |= {twin: places[_LOOKS_LIKE[twin]] for twin in "все"}
    declared = {plain_text(label).lower(): place for place, label in enumerate(labels or ())}
    uncertain = set() if "в" in declared else {"в"}
    for foreign, latin in _LOOKS_LIKE.items():
        if foreign in declared and latin not in declared and places[latin] != declared[foreign]:
            places[latin] = declared[foreign]
            uncertain.add(latin)
    if all(map(str.isdecimal, declared)) and declared:  # Numbers may come in circles.
        places |= {each: declared.get(str(n), count) for n, each in enumerate(USUAL_ORDERS[0], 1)}
    places |= declared
    inside = "".join(each for each, place in places.items() if len(each) == 1 and place < count)
    sign = _sign(places, declared, count)
    return Labelling(count, places, declared, uncertain, inside + string.digits, sign)


def _sign(places: Collection[str], declared: Collection[str], count: int) -> re.Pattern[str]:
    small = f"a-{string.ascii_lowercase[count - 1]}"
    foreign = "".join(each + each.upper() for each in places if not each[1:] and not each.isascii())
    # One class comes first, which `re` scans for quickly. Each of these then looks back at it.
    capital = (
        r"(?<=[A-Z])(?<![A-Za-z\d\\^°].)(?<![\w}][_(\[].)(?<![_^]\{.)(?<!\d .)"
        r"(?:(?=[)\]:*]|[.!,](?!\w)|[ \r]*(?:\n|\Z|</)| because| ?[^\0-\u036f\u2000-\u2bff])"
        r"|(?<=[\n*(\[>].)(?![\w ^]{2}))"
    )
    bracketed = rf"(?:(?<=[\s*][{small}]\))|(?<=\W\([{small}]\)))(?! [\w$\\])"
    item = (
        rf"(?<=\n)[ *#(-]{{0,6}}(?:[{small}](?:[.:*)]| ?[^\0-\u036f]|\s*\n)"
        rf"|[{small.upper()}]\b(?! [a-z=]))"
    )
    other_script = rf"(?<=[{foreign}])(?<![^\W\d].)(?![^\W\d]{{4}})"
    signs = rf"[{small.upper()})\n{foreign}](?:{capital}|{bracketed}|{item}|{other_script})"
    own = "|".join(map(re.escape, declared))
    return re.compile(rf"{signs}|(?<![A-Za-z\d])(?i:{own})(?![A-Za-z\d])" if own else signs)


def without_own_labels(options: tuple[str, ...], labels: Labels) -> tuple[tuple[str, ...], Labels]:
    """Take the labels off options such as "B. Tuesday". They are the labels, if none are given."""
    second = options[1][:9] if len(options) > 1 else ""  # A look at one spares most rows the rest.
    if second[:4].isalpha() or not _OWN_LABEL.match(plain_text(second)):
        return options, labels
    matches = [_OWN_LABEL.match(plain_text(option)) for option in options]
    own = tuple(match[match.lastindex or 0].lower() for match in matches if match)
    places = labelling_for(labels, len(options), True).places
    in_order = [places.get(label) for label in own] == list(range(len(options)))
    if not in_order and own != tuple(str(number + 1) for number in range(len(options))):
        return options, labels
    texts = tuple(options[at][match.end() :] for at, match in enumerate(matches) if match)
    is_latin = own[1] == "b"
    return texts, labels or (None if is_latin else own)


def texts_of(options: Options, labels: Labels) -> list[str]:
    return [text.strip() for text in (without_own_labels(options, labels)[0] if options else ())]


def count_of(options: Options, labels: Labels) -> int:
    return len(options or labels or ()) or _UNKNOWN_COUNT


@functools.lru_cache(maxsize=64)  # One reading asks for an option many times.
def _as_in_a_reply(text: str) -> str:
    plain = text if text.isascii() else plain_text(composed(text))
    return plain.lower().rstrip(' .。$*_"').lstrip(' $*_"')


Form = tuple[int, Labels, bool, bool]  # All of a question but its options' texts.


class Question:
    def __init__(self, options: Options, labels: Labels, multiple: bool) -> None:
        self._given, labels = without_own_labels(options or (), labels)
        self.count = count = count_of(options, labels)
        self.labels, self.letters = labels and labels[:count], LETTERS[:count]
        self.multiple, self.has_texts = multiple, bool(options)
        self.form = (count, self.labels, multiple, self.has_texts)
        self.were_texts_read = False

    @classmethod
    def of_form(cls, form: Form) -> "Question":
        count, labels, multiple, has_texts = form
        return cls(("",) * count if has_texts else None, labels, multiple)

    def place_of_text(self, label: str) -> int | None:
        """The place of an option that is spelled like a label. Such a reading is never cached."""
        return self._given.index(label) if label in self._given else None

    def is_label(self, text: str) -> bool:
        places = labelling_for(self.labels, self.count, False).places
        return places.get(text.lower().strip("()."), self.count) < self.count

    @property
    def given(self) -> tuple[str, ...]:
        """The options' texts. A reading that never asks for them can be cached for any options."""
        self.were_texts_read = True
        return self._given

    def option(self, place: int) -> str:
        """An option's text as it would stand in a reply in lower case; empty if not known."""
        return _as_in_a_reply(self.given[place]) if place < len(self._given) else ""

    @functools.cached_property
    def options(self) -> list[str]:
        return list(map(_as_in_a_reply, self.given))

    @functools.cached_property
    def all_text(self) -> str:
        """For a cheap look that spares most replies any work on each option."""
        return _as_in_a_reply("\n".join(self.given) + "\n")

    @property
    def are_lettered(self) -> bool:
        """As "Point A" and "Point B" are, so that a bare letter names one."""
        named = zip(self.given, self.letters, strict=False)
        return self.has_texts and all(text.endswith(f" {letter}") for text, letter in named)

    def end_of_text(self, place: int, lowered: str, at: int, exactly: bool = False) -> int | None:
        """Where an option's text ends, if it follows the label that ends at `at`."""
        lead = _BEFORE_TEXT.match(lowered, at)
        start = lead.end() if lead else at
        if lowered[start : start + 1] in "\r\n" or not (option := self.option(place)):
            return None
        if (found := lowered.find(option, at, start + len(option))) >= 0:
            end = found + len(option)
            return None if _WORD_GOES_ON.match(lowered, end) else end
        if exactly or (option[0] != lowered[start] and (option[0] + lowered[start]).isalnum()):
            return None
        rest = lowered[start : start + len(option)]
        is_cut_off = _CUT_TEXT <= len(rest) < len(option) and option.startswith(rest)
        return len(lowered) if is_cut_off else _end_of_words(option, lowered, start)


def _end_of_words(option: str, lowered: str, start: int) -> int | None:
    """Compare the letters and digits alone, since spacing and markup differ."""
    rest = "".join(_WORD_OR_LAYOUT.findall(option))
    for match in _WORD_OR_LAYOUT.finditer(lowered, start, start + 3 * len(option) + 20):
        word = match[1] or ""
        if not rest or not rest.startswith(word) or "\n" in lowered[start : match.start()]:
            return None
        if not (rest := rest[len(word) :]):
            return None if _WORD_GOES_ON.match(lowered, match.end()) else match.end()
    return None
